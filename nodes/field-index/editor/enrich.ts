import { polygon } from "leaflet";
import { boundsOf } from "../../../lib/geo/bounds.js";
import { projectionOf } from "../../../lib/geo/crs.js";
import { gridFor } from "../../../lib/geo/region.js";
import { SettingError } from "../../../lib/model/errors.js";
import { type Grid, PLAN } from "../../../lib/model/grid.js";
import { formatBytes, formatLength } from "../../../lib/model/units.js";
import { parseSettings } from "../../../lib/settings/declare.js";
import { regionSettings } from "../../../lib/settings/region.js";
import type { Enrich } from "../../shared/editor/form.js";
import { areaOf, regionMap } from "../../shared/editor/region-map.js";
import { attempt, reportOn } from "../../shared/editor/settings.js";

const BYTES_PER_READING = 40;

function factsOf({ columns, rows, cell, crs }: Grid): JQuery[] {
  const frame = formatBytes(columns * rows * Float32Array.BYTES_PER_ELEMENT);
  return Object.entries({
    Grid: `${columns} × ${rows} cells of ${formatLength(cell)}`,
    Covers: `${formatLength(columns * cell)} × ${formatLength(rows * cell)} in ${crs.replace(/^\+proj=laea.*/, "a local equal-area plane").replace(PLAN, "a plan")}`,
    Memory: `${frame} per band of a frame, and about ${formatBytes(1e6 * BYTES_PER_READING)} per million readings held`,
  }).flatMap(([term, text]) => [$("<dt>", { text: term }), $("<dd>", { text })]);
}

export const enrich: Enrich = (form) => {
  const { map, fit, panel } = regionMap(form);
  const facts = $("<dl class='field-facts' aria-live='polite'>").appendTo(panel);
  const covered = polygon([], { className: "field-region-box", interactive: false }).addTo(map);
  const names = Object.keys(regionSettings);

  form.watch(names, () => {
    const grid = attempt(() => gridFor(parseSettings(regionSettings, form.values())));
    reportOn(form, names, grid);
    facts.empty();
    covered.setLatLngs([]);
    panel.toggleClass("field-no-map", form.get("extent") !== "" && form.get("bounds") === "");
    if (grid instanceof SettingError) return;
    facts.append(factsOf(grid));

    // An extent in a national grid is hard to check by eye, so the map shows where it lies.
    const projection = form.get("extent") && projectionOf(grid.crs);
    const bounds = projection && boundsOf(grid, projection);
    if (!bounds || !bounds.every(Number.isFinite)) return;
    const area = areaOf(bounds);
    covered.setLatLngs([area.getNorthWest(), area.getNorthEast(), area.getSouthEast(), area.getSouthWest()]);
    panel.removeClass("field-no-map");
    fit(area);
  });
};
