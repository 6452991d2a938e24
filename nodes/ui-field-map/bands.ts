import type { ColourSettings } from "../../lib/settings/colour.js";

const KNOWN: Partial<Record<string, Partial<ColourSettings>>> = {
  sd: { title: "Standard deviation" },
  distance: { title: "Distance to the nearest reading", unit: "m" },
  age: { title: "Age of the nearest reading", unit: "s" },
};

/** The user's colour settings are about the value. Other bands measure other things, and get a scale of their own. */
export function coloursOf(band: string, settings: ColourSettings): ColourSettings {
  if (band === "value") return settings;
  const automatic = { min: undefined, max: undefined, midpoint: undefined, breaks: undefined };
  return { ...automatic, title: band, unit: undefined, scale: "cividis", log: false, reverse: false, ...KNOWN[band] };
}
