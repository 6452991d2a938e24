import type { SettingsTable } from "./declare.js";
import { readAs } from "./types.js";

export interface Share {
  part: number;
  of: number;
}

export const shareSettings = {
  share: {
    label: "Share",
    help: "Clones with the same settings and the shares `1/2` and `2/2` split the tiles and feed one grid union.",
    type: readAs<Share>("a share such as 1/2 or 2/2, of at most 64", (text) => {
      const [part, of] = (/^(\d+)\s*\/\s*(\d+)$/.exec(text) ?? []).slice(1).map(Number);
      return part >= 1 && part <= of && of <= 64 ? { part, of } : undefined;
    }),
    default: "1/1",
    advanced: true,
  },
} satisfies SettingsTable;
