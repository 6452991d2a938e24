import * as d3 from "d3-scale-chromatic";
import type { ScaleName } from "../settings/colour.js";

export const TABLE_SIZE = 256;

/** Official categories. A break belongs to the category below it. */
export interface Categories {
  breaks: number[];
  names: string[];
  unit?: string;
}

interface Palette {
  /** The CSS colour at a position from 0 to 1. */
  at(position: number): string;
  categories?: Categories;
}

function index(categories: Record<string, string>): (breaks: number[], unit?: string) => Palette {
  const colours = Object.values(categories);
  return (breaks, unit) => ({
    at: (position) => colours[Math.min(Math.floor(position * colours.length), colours.length - 1)],
    categories: { breaks, names: Object.keys(categories), unit },
  });
}

/** The US EPA's Air Quality Index, with the breakpoints of 2024. */
const us = index({
  Good: "#00e400",
  Moderate: "#ffff00",
  "Unhealthy for sensitive groups": "#ff7e00",
  Unhealthy: "#ff0000",
  "Very unhealthy": "#8f3f97",
  Hazardous: "#7e0023",
});

/** The European Environment Agency's Air Quality Index, with the hourly bands as revised in 2024. */
const eu = index({
  Good: "#50f0e6",
  Fair: "#50ccaa",
  Moderate: "#f0e641",
  Poor: "#ff5050",
  "Very poor": "#960032",
  "Extremely poor": "#7d2181",
});

const PALETTES: Record<ScaleName, Palette> = {
  viridis: { at: d3.interpolateViridis },
  inferno: { at: d3.interpolateInferno },
  magma: { at: d3.interpolateMagma },
  plasma: { at: d3.interpolatePlasma },
  cividis: { at: d3.interpolateCividis },
  turbo: { at: d3.interpolateTurbo },
  blues: { at: d3.interpolateBlues },
  temperature: { at: (position) => d3.interpolateRdYlBu(1 - position) },
  "blue-red": { at: (position) => d3.interpolateRdBu(1 - position) },
  "brown-teal": { at: d3.interpolateBrBG },
  "us-aqi": us([50, 100, 150, 200, 300]),
  "us-pm25": us([9, 35.4, 55.4, 125.4, 225.4], "µg/m³"),
  "us-pm10": us([54, 154, 254, 354, 424], "µg/m³"),
  "eu-pm25": eu([5, 15, 50, 90, 140], "µg/m³"),
  "eu-pm10": eu([15, 45, 120, 195, 270], "µg/m³"),
  "eu-no2": eu([10, 25, 60, 100, 150], "µg/m³"),
  "eu-o3": eu([60, 100, 120, 160, 180], "µg/m³"),
};

export function categoriesOf(scale: ScaleName): Categories | undefined {
  return PALETTES[scale].categories;
}

/** Opaque RGBA colours at even steps from a scale's low end to its high end. */
export function lookupTable(scale: ScaleName, reverse = false, size = TABLE_SIZE): Uint8Array {
  const table = new Uint8Array(size * 4);
  for (let i = 0; i < size; i++) {
    const css = PALETTES[scale].at((reverse ? size - 1 - i : i) / (size - 1));
    const [digits, radix] = css.startsWith("#") ? [/\w\w/g, 16] : [/\d+/g, 10];
    table.set([...Array.from(css.matchAll(digits), ([channel]) => parseInt(channel, radix)), 255], i * 4);
  }
  return table;
}
