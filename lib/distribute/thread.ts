import { jobs } from "../execute/jobs.js";
import { pack, perform } from "./parcel.js";

const all = { ...jobs, pack, perform };

/** What a thread of ParcelThreads does with each task. */
export = ({ job, order }: { job: keyof typeof all; order: never }): unknown => all[job](order);
