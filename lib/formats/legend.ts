import type { Frame } from "../model/frame.js";
import { rangeOf } from "../raster/range.js";
import { ColourScale } from "../raster/scale.js";
import type { WriterSettings } from "../settings/writer.js";
import { bandOf } from "./format.js";
import { escapeMarkup } from "./markup.js";

const MAX_TEXT = 200;
const BAR_HEIGHT = 12;

export const FONT = `font-family="Inter, Roboto, 'Segoe UI', 'Helvetica Neue', 'Liberation Sans', Arial, sans-serif"`;
export const [INK, GREY] = ["#1c2430", "#5b6676"];

export interface Legend {
  scale: ColourScale;
  title: string;
  unit: string;
  /** Whether there are values below, and above, the ends of a smooth scale. */
  clipped: [below: boolean, above: boolean];
}

/** One scale for all the frames, with its heading. */
export function legendOf(frames: Frame[], settings: WriterSettings): Legend {
  const { band, title } = settings;
  const scale = new ColourScale(settings, rangeOf(frames, settings, band));
  const subject = band === "value" ? frames[0].sensorType : band;
  const clipped: Legend["clipped"] = [false, false];
  const [min, max] = scale.range.map(Math.fround);
  for (const frame of settings.legend && !scale.breaks ? frames : []) {
    const cells = bandOf(frame, band);
    for (let i = 0; i < cells.length; i++) {
      if (cells[i] < min) clipped[0] = true;
      else if (cells[i] > max) clipped[1] = true;
    }
  }
  return { scale, clipped, title: (title ?? subject ?? "").slice(0, MAX_TEXT), unit: scale.unit.slice(0, MAX_TEXT) };
}

/** About how wide text is. Fonts differ, so this errs on the wide side. */
export function textWidth(text: string, size: number): number {
  return (
    [...text].reduce((sum, letter) => sum + (letter > "\u2e7f" ? 1 : /[A-Zmw]/.test(letter) ? 0.75 : 0.55), 0) * size
  );
}

/** Text cut to a width. */
export function fitted(text: string, size: number, width: number): string {
  if (textWidth(text, size) <= width) return text;
  const letters = [...text];
  while (letters.length > 0 && textWidth(`${letters.join("")}…`, size) > width) letters.pop();
  return `${letters.join("")}…`;
}

export function svgText(text: string, x: number, y: number, size: number, anchor = "start"): string {
  return `<text x="${x}" y="${y}" font-size="${size}" fill="${GREY}" text-anchor="${anchor}">${escapeMarkup(text)}</text>`;
}

/** The title and, in grey after it, the unit, on the baseline y = 0. */
export function svgHeading({ title, unit }: Legend, size: number, width: number): string {
  const shortUnit = fitted(unit, size * 0.8, width / 2);
  const shortTitle = fitted(title, size, width - textWidth(shortUnit, size));
  const heading = `<tspan font-weight="bold" fill="${INK}">${escapeMarkup(shortTitle)}</tspan>`;
  const after = `<tspan dx="${title ? size / 2 : 0}" font-size="${size * 0.8}" fill="${GREY}">${escapeMarkup(shortUnit)}</tspan>`;
  return `<text font-size="${size}">${heading}${after}</text>`;
}

/** The colour bar with its labels, from the origin rightwards and down. An end that values pass is pointed. */
export function svgBar({ scale, clipped }: Legend, width: number): { svg: string; height: number } {
  const steps = scale.table.length / 4;
  const bar = Array.from({ length: steps }, (_, i) => {
    // Each step reaches to the bar's end and is covered by the next, which leaves no seams.
    const x = Math.round((i * width) / steps);
    return `<rect x="${x}" width="${width - x}" height="${BAR_HEIGHT}" fill="${scale.colourAt((i + 0.5) / steps)}"/>`;
  });
  const tips = [0, 1]
    .filter((end) => clipped[end])
    .map(
      (end) =>
        `<path d="M${end * width} 0v${BAR_HEIGHT}l${end ? 9 : -9} ${-BAR_HEIGHT / 2}z" fill="${scale.colourAt(end)}"/>`,
    );
  let free = -Infinity;
  const ticks = scale.ticks(Math.min(6, width / 60)).map(({ position, label }) => {
    const x = Math.min(Math.round(position * width), width - 1) + 0.5;
    const half = textWidth(label, 12) / 2;
    const [anchor, start] = x < half ? ["start", x] : x > width - half ? ["end", x - 2 * half] : ["middle", x - half];
    const mark = `<path d="M${x} ${BAR_HEIGHT}v4" stroke="${GREY}"/>`;
    if (start < free) return mark;
    free = start + 2 * half + 4;
    return mark + svgText(label, x, BAR_HEIGHT + 17, 12, anchor);
  });

  const room = width / steps;
  const names = scale.swatches().map(({ name = "" }) => (room >= 56 && name ? wrapped(name, 10, room) : []));
  const captions = names.flatMap((lines, i) =>
    lines.map((line, row) => svgText(line, (i + 0.5) * room, BAR_HEIGHT + 32 + row * 12, 10, "middle")),
  );
  const rows = Math.max(0, ...names.map((lines) => lines.length));
  return { svg: [...bar, ...tips, ...ticks, ...captions].join(""), height: BAR_HEIGHT + 20 + (rows && 3 + rows * 12) };
}

function wrapped(text: string, size: number, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && textWidth(longer, size * 0.9) <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}
