import { setImmediate as nextTurn } from "node:timers/promises";

const SLICE_MS = 4;

/** A function to await often in a long loop. It lets the event loop turn every few milliseconds. */
export function pacer(): () => Promise<void> {
  let since = performance.now();
  return async () => {
    if (performance.now() - since < SLICE_MS) return;
    await nextTurn();
    since = performance.now();
  };
}
