import { join } from "node:path";
import { Piscina } from "piscina";
import { InputError } from "../model/errors.js";
import { MINUTE } from "../model/units.js";
import type { Task, tasks } from "./tasks.js";

type Tasks = typeof tasks;

let thread: Piscina | undefined;

/** Zones and algebra need no index, so they have no pool. They share this thread, which ends when it is idle. */
export async function aside<Name extends Task>(
  task: Name,
  order: Parameters<Tasks[Name]>[0],
): Promise<ReturnType<Tasks[Name]>> {
  thread ??= new Piscina({
    filename: join(__dirname, "tasks.js"),
    name: "perform",
    minThreads: 0,
    maxThreads: 1,
    idleTimeout: 10 * MINUTE,
  });
  const outcome = (await thread.run({ task, order })) as { result: ReturnType<Tasks[Name]> } | { fault: string };
  if ("fault" in outcome) throw new InputError(outcome.fault);
  return outcome.result;
}
