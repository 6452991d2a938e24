import type { Executor } from "../execute/jobs.js";
import type { GridPaneIndex } from "../index/grid-pane-index.js";
import type { PinnedSnapshot } from "../index/snapshot.js";
import { SettingError } from "../model/errors.js";
import { formatDuration } from "../model/units.js";
import type { WindowSettings } from "../settings/query.js";
import { readingFilter } from "./filters.js";

/** The times (start, end]. */
export interface Span {
  start: number;
  end: number;
  /** Readings at `start` count too. */
  closed?: boolean;
}

/** The stretch of a window that one frame shows, and the readings for it. */
export interface Part extends PinnedSnapshot {
  start: number;
  end: number;
  centre: number;
}

/** A window's readings as they were when it closed. */
export interface PinnedWindow extends Span {
  sensorType?: string;
  /** That of the index. Windows of different generations have no reading in common. */
  generation: number;
  parts: Part[];
  readings: number;
  /** On the live clock, the milliseconds until the next window. */
  refresh?: number;
  release(): void;
}

/** Finer than any sensor's clock, and coarse enough to survive subtraction from a date. */
const INSTANT = 2 ** -8;

export function checkCentre({ centre, frames }: WindowSettings, window: number): void {
  if (typeof centre !== "number" || centre <= window / frames) return;
  const what = frames === 1 ? "the window" : "a frame's part of the window";
  throw new SettingError("centre", `${formatDuration(centre)} lies beyond ${what}, ${formatDuration(window / frames)}`);
}

export function pinWindow(index: GridPaneIndex, settings: WindowSettings, span: Span): PinnedWindow {
  const { frames, centre, wholeWindow } = settings;
  const length = span.end - span.start;
  checkCentre(settings, length);
  const opening = span.closed ? span.start - INSTANT : span.start;
  const { type, series } = index.select(settings.sensorType, opening, span.end);
  const filter = readingFilter(settings, index.grid, series.sensors);
  const edge = (i: number): number => (i === frames ? span.end : span.start + (length * i) / frames);
  const parts = Array.from({ length: frames }, (_, i): Part => {
    const [start, end] = [edge(i), edge(i + 1)];
    const time = centre === "end" ? end : centre === "middle" ? start + (end - start) / 2 : start + centre;
    const pinned = series.snapshot(wholeWindow || i === 0 ? opening : start, wholeWindow ? span.end : end, time);
    if (filter) pinned.snapshot.filter = filter;
    return { ...pinned, start, end, centre: time };
  });
  const readings = readingsIn(parts, settings);
  const release = (): void => parts.forEach((part) => part.release());
  return { ...span, sensorType: type, generation: index.generation, parts, readings, release };
}

function readingsIn(parts: Part[], { wholeWindow }: WindowSettings): number {
  return (wholeWindow ? parts.slice(-1) : parts).reduce((sum, { snapshot }) => sum + snapshot.count, 0);
}

/** Brings a window's counts down to the readings that pass its filter. That takes a pass over them, so threads do it. */
export async function countFiltered(window: PinnedWindow, settings: WindowSettings, executor: Executor): Promise<void> {
  for (const { snapshot } of window.parts)
    if (snapshot.filter) snapshot.count = await executor.run("count", { snapshot });
  window.readings = readingsIn(window.parts, settings);
}
