import { type Job, jobs } from "./jobs.js";

/** What a thread of the pool does with each task. */
export = ({ job, order }: { job: Job; order: never }): unknown => jobs[job](order);
