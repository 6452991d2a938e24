import { formatDuration, SECOND } from "../../../lib/model/units.js";
import type { Place } from "../protocol.js";
import { element } from "./dom.js";
import { formatPlace, formatQuantity } from "./format.js";
import type { Showing } from "./scene.js";

/** What the map says about a place, and about the sensor there. */
export function readoutOf(place: Place, faded: boolean, dot: number | undefined, showing: Showing): HTMLElement[] {
  const { picture, scale, valueScale } = showing;
  const { value } = place;
  const swatch = element("i", "swatch");
  const figure = element("data", "", value === null ? "No data" : formatQuantity(value, scale.unit));
  let category: string | undefined;
  if (value !== null) {
    figure.value = String(value);
    swatch.style.background = scale.colour(value);
    const swatches = scale.swatches();
    category = swatches[Math.floor(scale.position(value) * swatches.length)]?.name;
  }
  const lines = [
    element("div", "value", value !== null && swatch, figure),
    category && element("div", "", category),
    element("div", "aside", formatPlace(place)),
    faded && value !== null && element("div", "aside", "Far from any reading"),
  ];

  if (dot !== undefined && picture.dots) {
    const { ids, flagged, columns } = picture.dots;
    const [, , ages, values] = columns;
    const gap = formatDuration(Number(Math.abs(ages[dot]).toFixed(0)) * SECOND);
    const when = Math.abs(ages[dot]) < 1 ? "" : `, ${gap} ${ages[dot] > 0 ? "earlier" : "later"}`;
    lines.push(
      element(
        "div",
        "sensor",
        element("b", "", ids[dot] || "Sensor"),
        element("div", "aside", `read ${formatQuantity(values[dot], valueScale.unit)}${when}`),
        flagged.includes(dot) && element("div", "flag", "Flagged as suspect"),
      ),
    );
  }
  return lines.filter((line) => line instanceof HTMLElement);
}
