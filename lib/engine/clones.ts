import type { Tile } from "../model/frame.js";
import type { QuerySettings } from "../settings/query.js";
import type { Share } from "../settings/share.js";
import type { ContinuousQuery, WindowTask } from "./continuous-query.js";
import type { Engine } from "./engine.js";
import { TileMaker } from "./tile-maker.js";
import type { PinnedWindow } from "./window.js";

export interface TileListener {
  tile(tile: Tile): void;
  /** All of a window's tiles are out. The next window waits for a promise returned here. */
  done?(window: PinnedWindow, milliseconds: number): void | Promise<void>;
  fail(error: unknown): void;
}

export interface Subscription {
  query: ContinuousQuery;
  stop(): void;
}

/** Interpolators that split one query's tiles. Being one query, they read one snapshot and skip the same windows. */
class Clones implements WindowTask {
  readonly listeners = new Map<number, TileListener>();
  readonly query: ContinuousQuery;
  private readonly maker: TileMaker;

  constructor(
    engine: Engine,
    settings: QuerySettings,
    private readonly shares: number,
    readonly key: string,
  ) {
    this.maker = new TileMaker(engine.grid, settings, engine.executor);
    this.query = engine.watch(settings, this);
  }

  async run(window: PinnedWindow): Promise<void> {
    const began = performance.now();
    const owner = (tile: number): TileListener | undefined => this.listeners.get((tile % this.shares) + 1);
    await this.maker.make(window, {
      wants: (tile) => owner(tile) !== undefined,
      take: (tile) => owner(tile.parts.index)?.tile(tile),
    });
    const took = performance.now() - began;
    await Promise.all([...this.listeners.values()].map((listener) => listener.done?.(window, took)));
  }

  fail(error: unknown): void {
    for (const listener of this.listeners.values()) listener.fail(error);
  }
}

const clonesOf = new WeakMap<Engine, Set<Clones>>();

/** Sends a listener its share of each window's tiles. */
export function subscribe(
  engine: Engine,
  settings: QuerySettings,
  listener: TileListener,
  { part, of }: Share = { part: 1, of: 1 },
): Subscription {
  const groups = clonesOf.get(engine) ?? new Set();
  clonesOf.set(engine, groups);
  const key = JSON.stringify([settings, of]);
  const clones =
    [...groups].find((group) => group.key === key && !group.listeners.has(part)) ??
    new Clones(engine, settings, of, key);
  groups.add(clones);
  clones.listeners.set(part, listener);
  return {
    query: clones.query,
    stop() {
      clones.listeners.delete(part);
      if (clones.listeners.size > 0) return;
      groups.delete(clones);
      engine.unwatch(clones.query);
    },
  };
}
