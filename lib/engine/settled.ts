/** Like Promise.all, but it fails only once all are over: until then, threads are reading the snapshot. */
export async function settledAll<Promises extends readonly unknown[] | []>(
  promises: Promises,
): Promise<{ -readonly [I in keyof Promises]: Awaited<Promises[I]> }> {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}

/** The same promise, marked as handled: its failure is looked at later. */
export function settled<T>(promise: Promise<T>): Promise<T> {
  promise.catch(() => {});
  return promise;
}
