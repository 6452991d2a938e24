import type { ReaderSettings } from "../settings/reader.js";
import { type Layout, layoutOf } from "./layout.js";
import type { Preset } from "./preset.js";
import { presets } from "./presets/index.js";

const MAX_SHAPES = 1000;

/** Chooses presets, and works out a layout once for each shape of record. */
export class Layouts {
  /** The presets that the settings allow. */
  readonly presets: Preset[];
  private readonly chosen?: Preset;
  private readonly byShape = new Map<string, Layout>();
  private last?: { layout: Layout; known?: Preset };

  constructor(private readonly settings: ReaderSettings) {
    const { preset } = settings;
    this.chosen = preset === "auto" || preset === "plain" ? undefined : presets[preset];
    this.presets = preset === "auto" ? Object.values(presets) : this.chosen ? [this.chosen] : [];
  }

  /** The preset that is known before a payload is opened. */
  presetFor(topic: string | undefined): Preset | undefined {
    return this.chosen ?? (topic ? this.presets.find((preset) => preset.topic?.test(topic)) : undefined);
  }

  ofObject(keys: string[], known?: Preset): Layout {
    const { last } = this;
    if (last && last.known === known && sameKeys(last.layout.keys, keys)) return last.layout;
    const shape = `${known ? this.presets.indexOf(known) : ""}${JSON.stringify(keys)}`;
    let layout = this.byShape.get(shape);
    if (!layout) {
      if (this.byShape.size >= MAX_SHAPES) this.byShape.clear();
      layout = this.create(keys, false, known);
      if (shape.length < 10_000) this.byShape.set(shape, layout);
    }
    this.last = { layout, known };
    return layout;
  }

  ofTable(header: string[], settings = this.settings): Layout {
    return this.create(header, true, this.chosen, settings);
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
