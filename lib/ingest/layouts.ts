import { type Layout, layoutOf } from "./layout.js";
import type { Preset } from "./preset.js";
import * as presets from "./presets/index.js";
import { PRESET_NAMES, type ReaderSettings } from "./settings.js";

/** Keys remembered over all shapes. */
const MAX_KEYS = 20_000;

/** A node in the tree that spells each shape key by key. */
interface Shape {
  layout?: Layout;
  next?: Map<string | Preset | undefined, Shape>;
}

/** Chooses presets, and works out a layout once for each shape of record. */
export class Layouts {
  /** The presets that the settings allow. */
  readonly presets: Preset[];
  private readonly chosen?: Preset;
  private shapes: Shape = {};
  private keys = 0;
  private last?: Layout;
  private lastKnown?: Preset;

  constructor(private readonly settings: ReaderSettings) {
    const { preset } = settings;
    this.chosen = preset === "auto" || preset === "plain" ? undefined : presets[preset];
    this.presets = preset === "auto" ? PRESET_NAMES.map((name) => presets[name]) : this.chosen ? [this.chosen] : [];
  }

  /** The preset that is known before a payload is opened. */
  presetFor(topic: string | undefined): Preset | undefined {
    return this.chosen ?? (topic ? this.presets.find((preset) => preset.topic?.test(topic)) : undefined);
  }

  ofObject(keys: string[], known?: Preset): Layout {
    if (this.last && this.lastKnown === known && sameKeys(this.last.keys, keys)) return this.last;
    if (this.keys > MAX_KEYS) [this.shapes, this.keys] = [{}, 0];
    let shape = this.after(this.shapes, known);
    for (const key of keys) shape = this.after(shape, key);
    this.lastKnown = known;
    return (this.last = shape.layout ??= this.create(keys, false, known));
  }

  ofTable(header: string[], settings = this.settings): Layout {
    return this.create(header, true, this.chosen, settings);
  }

  private after(shape: Shape, step: string | Preset | undefined): Shape {
    let next = shape.next?.get(step);
    if (!next) {
      (shape.next ??= new Map()).set(step, (next = {}));
      this.keys += typeof step === "string" ? 1 + (step.length >> 6) : 1;
    }
    return next;
  }

  private create(keys: string[], rows: boolean, known?: Preset, settings = this.settings): Layout {
    const marked = (preset: Preset): boolean =>
      preset.marks?.some((marks) => marks.every((mark) => keys.includes(mark))) ?? false;
    // A whole plain reading stays one, whatever else it carries.
    const plain = ["id", "value"].every((key) => keys.includes(key)) && (keys.includes("lon") || keys.includes("x"));
    return layoutOf(keys, rows, settings, known ?? (plain ? undefined : this.presets.find(marked)));
  }
}

function sameKeys(a: readonly string[], b: readonly string[]): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}
