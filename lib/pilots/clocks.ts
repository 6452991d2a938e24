import { InputError } from "../model/errors.js";
import { formatTime, SECOND } from "../model/units.js";
import type { Application, Tick } from "./application.js";

/** A replay that would take more has a wrong time in its data. */
const MAX_TICKS = 50_000_000;
/** Ticks that are missed by more than this, as when the machine sleeps, are left out. */
const MAX_DELAY = 10 * SECOND;
const SLICE_MS = 5;

/** Ticks at multiples of each period from the Unix epoch, `lateness` after their time. Returns a way to stop. */
export function runLive(application: Application, lateness: number, onTick: (tick: Tick) => void): () => void {
  let timer: NodeJS.Timeout;
  let stopped = false;
  const now = (): number => Date.now() - lateness;
  const wake = (): void => {
    const ahead = application.next - now();
    if (!(ahead >= -MAX_DELAY && ahead <= application.fastest + MAX_DELAY)) application.start(0, now());
    const deadline = now() + SLICE_MS;
    while (!stopped && application.next <= now() && now() < deadline) onTick(application.tick());
    // A timer does not notice when the wall clock is set, so none is long.
    if (!stopped) timer = setTimeout(wake, Math.min(Math.max(application.next - now(), 0), SECOND));
  };
  timer = setTimeout(wake);
  return () => {
    stopped = true;
    clearTimeout(timer);
  };
}

export interface ReplayRange {
  from?: number;
  to?: number;
}

/**
 * The ticks that the data so far has settled: those that every input has passed, or once it is `complete`, all up to
 * its last time. No one source's clock can move it ahead, and the order in which the sources come does not matter.
 */
export function* replay(application: Application, complete: boolean, { from, to }: ReplayRange = {}): Generator<Tick> {
  const { inputs } = application;
  const passed = complete ? Infinity : inputs.slowest().time;
  const first = Number.isNaN(application.next) ? (from ?? inputs.first) : application.next;
  const last = complete ? (to ?? inputs.last) : Math.min(to ?? Infinity, inputs.last, passed);
  if (!(first <= last && first < passed)) return;
  if ((from === undefined || to === undefined) && (last - first) / application.fastest > MAX_TICKS) {
    const range = `from ${formatTime(first)} to ${formatTime(last)}`;
    throw new InputError(`the data runs ${range}, over ${MAX_TICKS / 1e6} million ticks; is one of its times wrong?`);
  }
  if (Number.isNaN(application.next)) application.start(first);
  while (application.next <= last && application.next < passed) yield application.tick();
}
