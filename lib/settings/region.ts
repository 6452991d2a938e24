import { MAX_GRID_SIDE } from "../model/grid.js";
import type { SettingsOf, SettingsTable } from "./declare.js";
import { box, count, length, readAs } from "./types.js";

export const regionSettings = {
  bounds: {
    label: "Bounds",
    help: "The region as `west,south,east,north` in degrees. It may cross 180° and be up to 5,000 km across.",
    type: box(
      "in degrees, south below north",
      ([west, south, east, north]) =>
        Math.abs(west) <= 180 && Math.abs(east) <= 360 && west !== east && -90 <= south && south < north && north <= 90,
    ),
    unset: "given by `extent`",
  },
  extent: {
    label: "Extent",
    help: "The region as `west,south,east,north` in the metres of `crs`: for a floor plan or a national grid.",
    type: box(
      "in metres, west below east and south below north",
      ([west, south, east, north]) => west < east && south < north,
    ),
    unset: "given by `bounds`",
  },
  crs: {
    label: "CRS",
    help: "The grid's plane: an EPSG code in metres, a proj string, or `plan` for x and y with no place on Earth.",
    type: readAs("plan, an EPSG code (EPSG:32654) or a proj string", (text) => {
      const code = /^(?:epsg:)?\s*(\d+)$/i.exec(text)?.[1];
      if (code) return `EPSG:${code}`;
      return text.toLowerCase() === "plan" ? "plan" : text.includes("+proj=") ? text : undefined;
    }),
    unset: "UTM or a local projection for `bounds`, `plan` for `extent`",
    advanced: true,
  },
  cell: { label: "Cell size", help: "The side of a square cell.", type: length, unset: "given by `size`" },
  size: {
    label: "Cells across",
    help: "The number of cells along the region's longer side, when `cell` is not set.",
    type: count(1, MAX_GRID_SIDE),
    default: "512",
  },
} satisfies SettingsTable;

export type RegionSettings = SettingsOf<typeof regionSettings>;
