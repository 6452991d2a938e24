import type { SettingsOf, SettingsTable } from "./declare.js";
import { choice, flag, length, text } from "./types.js";

/** Where a probe looks. */
export const probeSettings = {
  points: {
    label: "Points",
    help: "CSV with `lon,lat` or `x,y` and perhaps `id`, or GeoJSON of points and lines, or the path of such a file. A line is a route.",
    type: text,
    unset: "each message brings its own",
    multiline: true,
  },
  route: { label: "Route", help: "Joins the points, in their order, into one route.", type: flag, default: "false" },
  step: {
    label: "Step",
    help: "The greatest distance between the probes along a route.",
    type: length,
    unset: "a cell",
    advanced: true,
  },
  sampling: {
    label: "Sampling",
    help: "How a frame or a GeoTIFF is read: the `cell` that holds the place, or `bilinear` between the four nearest.",
    type: choice(["cell", "bilinear"]),
    default: "cell",
    advanced: true,
  },
} satisfies SettingsTable;

export type ProbeSettings = SettingsOf<typeof probeSettings>;
