import { parseLength } from "../model/units.js";
import { colourSettings } from "./colour.js";
import type { SettingsOf, SettingsTable } from "./declare.js";
import { count, flag, number, readAs, text, within } from "./types.js";

const MAX_FLOOR_PLAN = 4_000_000;
const PICTURE = /^data:image\/(png|jpeg|webp|gif|svg\+xml)[;,]/;

function isTileUrl(url: string): boolean {
  const placed = ["{z}", "{x}"].every((name) => url.includes(name)) && /\{-?y\}/.test(url);
  return /^(https?:\/)?\//.test(url) && placed && !url.replace(/\{([zxysr]|-y)\}/g, "").includes("{");
}

/** What the dashboard map shows, and how. */
export const mapSettings = {
  ...colourSettings,
  showSensors: {
    label: "Sensor dots",
    help: "Starts with a dot at each sensor. Viewers can switch them on and off.",
    type: flag,
    default: "true",
  },
  showContours: {
    label: "Contour lines",
    help: "Starts with lines of equal value. Viewers can switch them on and off.",
    type: flag,
    default: "false",
  },
  floorPlan: {
    label: "Floor plan",
    help: "For a `plan` grid, a picture that covers its extent, as a data URL. White parts let the field through.",
    type: readAs("the data URL of a PNG, JPEG, WebP, GIF or SVG picture of up to 3 MB", (url) =>
      PICTURE.test(url) && url.length <= MAX_FLOOR_PLAN ? url : undefined,
    ),
    unset: "none",
  },
  tiles: {
    label: "Tile URL",
    help: "A base map that each browser fetches, such as `https://tiles.example.com/{z}/{x}/{y}.png`. Viewers can read any key in it.",
    type: readAs("a URL with {z}, {x} and {y}", (url) => (isTileUrl(url) ? url : undefined)),
    unset: "bundled coasts and borders",
    advanced: true,
  },
  attribution: {
    label: "Tile credit",
    help: "The credit that the tiles' provider asks for, as plain text.",
    type: text,
    unset: "none",
    advanced: true,
  },
  opacity: {
    label: "Opacity",
    help: "How much the field hides the base map, from 0.1 to 1.",
    type: number(0.1, 1),
    unset: "0.7 over tiles, otherwise 1",
    advanced: true,
  },
  fade: {
    label: "Fade beyond",
    help: "The field grows faint farther than this length from any reading. `auto` follows the number of sensors; `off` never fades.",
    type: readAs<"auto" | "off" | number>("auto, off or a length such as 500m", (given) =>
      given === "auto" || given === "off" ? given : within(parseLength(given), 0.001, Infinity),
    ),
    default: "auto",
    advanced: true,
  },
  history: {
    label: "History",
    help: "How many recent frames the time slider holds. 1 hides it. A movie always has all its frames.",
    type: count(1, 1000),
    default: "30",
    advanced: true,
  },
  autoplay: {
    label: "Autoplay",
    help: "Plays the frames in a loop without being asked, as for a wall display.",
    type: flag,
    default: "false",
    advanced: true,
  },
} satisfies SettingsTable;

export type MapSettings = SettingsOf<typeof mapSettings>;
