import { colourSettings } from "./colour.js";
import type { SettingsOf, SettingsTable } from "./declare.js";
import { choice, count, flag, number, readAs, text } from "./types.js";

/** The files in lib/formats/encoders. */
export const FORMAT_NAMES = [
  "png",
  "webp",
  "jpeg",
  "gif",
  "geotiff",
  "asc",
  "contours",
  "isobands",
  "worldmap",
] as const;

/** How a frame or a movie becomes files. */
export const writerSettings = {
  format: {
    label: "Format",
    help: "`png`, `webp`, `jpeg` and `gif` are pictures; `webp` and `gif` play a movie. `geotiff` and `asc` hold the values. `contours` and `isobands` are GeoJSON lines and areas. `worldmap` is an overlay for node-red-contrib-web-worldmap.",
    type: choice(FORMAT_NAMES),
    default: "png",
  },
  out: { label: "Folder", help: "Where the files go. It is made if it is missing.", type: text, unset: "no files" },
  keep: {
    label: "Keep",
    help: "How many windows' files stay in the folder. Older files with the same name apart from the time are deleted.",
    type: count(1, 1_000_000),
    unset: "all",
  },
  filename: {
    label: "File name",
    help: "A file's name without its extension. `{time}` is the window's end, `{type}` the sensor type, and `{topic}` the message's topic or else the sensor type. Without `{time}`, each map replaces the last.",
    type: readAs("up to 60 letters, digits, _ . - and {time}, {type} or {topic}, each once", (text) =>
      /^(?![.-])(?:[\w.-]|(\{(?:time|type|topic)\})(?!.*\1))+$/.test(text) && text.length <= 60 ? text : undefined,
    ),
    default: "{time}_{topic}",
    advanced: true,
  },
  legend: {
    label: "Legend",
    help: "Draws the title, the time, the colour legend and a scale bar around a picture, or a legend on worldmap.",
    type: flag,
    default: "false",
  },
  ...colourSettings,
  band: {
    label: "Band",
    help: "The band to draw or write. A GeoTIFF holds them all.",
    type: text,
    default: "value",
    advanced: true,
  },
  pixels: {
    label: "Pixels across",
    help: "The length in a picture of the map's longer side.",
    type: count(16, 8192),
    unset: "a pixel per cell; with a legend, at least 640",
    advanced: true,
  },
  quality: {
    label: "Quality",
    help: "For JPEG and WebP, from 1 to 100. WebP is lossless at 100.",
    type: count(1, 100),
    default: "90",
    advanced: true,
  },
  fps: {
    label: "Frames per second",
    help: "The speed of an animated picture.",
    type: number(0.1, 50),
    default: "4",
    advanced: true,
  },
  opacity: {
    label: "Opacity",
    help: "How much a worldmap overlay hides the map below it, from 0 to 1.",
    type: number(0, 1),
    default: "0.75",
    advanced: true,
  },
} satisfies SettingsTable;

export type WriterSettings = SettingsOf<typeof writerSettings>;
