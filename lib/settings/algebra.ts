import { parseDuration } from "../model/units.js";
import type { SettingsOf, SettingsTable } from "./declare.js";
import { choice, readAs, text, within } from "./types.js";

export const algebraSettings = {
  expression: {
    label: "Expression",
    help: "Computed in each cell. A field's name is its message's topic, and `previous(name)` is its frame before.",
    type: text,
    required: true,
    multiline: true,
  },
  result: {
    label: "Result",
    help: "The result's name: its topic and its sensor type.",
    type: text,
    unset: "the node's name; for `value` alone, the name of the field that came",
  },
  tolerance: {
    label: "Tolerance",
    help: "How far from the first field's time another field's frame may be. `any` suits a stored baseline.",
    type: readAs("any or a duration such as 5min", (text) =>
      text === "any" ? Infinity : within(parseDuration(text), 0, Infinity),
    ),
    default: "1s",
    advanced: true,
  },
  grid: {
    label: "Grid",
    help: "The name of the field whose grid the result has. The others are resampled onto it.",
    type: text,
    unset: "the one with the smallest cells",
    advanced: true,
  },
  sampling: {
    label: "Resampling",
    help: "`bilinear` is smooth. `cell` keeps the values as they are, as classes need.",
    type: choice(["bilinear", "cell"]),
    default: "bilinear",
    advanced: true,
  },
} satisfies SettingsTable;

export type AlgebraSettings = SettingsOf<typeof algebraSettings>;
