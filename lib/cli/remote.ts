import { Connection } from "../distribute/connection.js";
import { RemoteExecutor } from "../distribute/remote-executor.js";
import type { Executor } from "../execute/jobs.js";
import { InputError } from "../model/errors.js";
import { MINUTE } from "../model/units.js";
import { logProblems, withPassword } from "./service.js";

/** How long a command that has begun waits for Redis or a worker to come back. */
const PATIENCE = MINUTE;

/** The executor for `--redis`. Throws an InputError unless Redis and a worker are there. */
export async function remoteExecutor(url: URL, threads?: number): Promise<Executor> {
  const connection = await Connection.reach(withPassword(url));
  const executor = new RemoteExecutor(connection, { threads, patience: PATIENCE });
  const close = (): Promise<void> => executor.close().finally(() => connection.close());
  await executor.started;
  if (executor.problem) {
    await close();
    throw new InputError(executor.problem);
  }
  logProblems(executor, "The workers are back");
  return { run: (job, order) => executor.run(job, order), close };
}
