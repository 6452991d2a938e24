import { divIcon, imageOverlay, type LatLng, latLng, layerGroup, marker, rectangle } from "leaflet";
import { projectionOf } from "../../../lib/geo/crs.js";
import { gridFor } from "../../../lib/geo/region.js";
import { SettingError } from "../../../lib/model/errors.js";
import { type Grid, PLAN } from "../../../lib/model/grid.js";
import type { Position } from "../../../lib/model/reading.js";
import { parseSettings } from "../../../lib/settings/declare.js";
import { mapSettings } from "../../../lib/settings/map.js";
import { regionSettings } from "../../../lib/settings/region.js";
import { baseMap } from "../../shared/editor/base-map.js";
import { button, note, toolbar } from "../../shared/editor/controls.js";
import type { Form } from "../../shared/editor/form.js";
import { attempt, settingOf } from "../../shared/editor/settings.js";
import { mapsOf } from "../../shared/editor/wiring.js";
import { surfaceOf } from "../../ui-field-map/widget/surface.js";
import { type PositionTable, readTable, writeTable } from "./positions-table.js";

/** More labels than this hide the plan, and more dots make the form slow. */
const MAX_LABELS = 40;
const MAX_DOTS = 1000;

/** Fills `panel` with the index's region, on which clicks and drags edit the `positions` setting. */
export function sensorPlacer(form: Form, panel: JQuery): void {
  let shown: string | undefined;
  let placer: Placer | undefined;
  const follow = (): void => {
    const index = RED.nodes.node(form.get("index"));
    const grid = index && attempt(() => gridFor(parseSettings(regionSettings, index)));
    if (shown === (shown = JSON.stringify(grid ?? null))) return;
    placer?.remove();
    placer = undefined;
    panel.empty();
    if (!grid || grid instanceof SettingError) {
      panel.append(note().text("Choose an index with a region to place sensors on it."));
    } else {
      const plans = mapsOf(index).map((map) => settingOf(mapSettings, "floorPlan", map));
      placer = createPlacer(form, panel, grid, plans.find(Boolean));
    }
  };
  // This also fires when the chosen index has been edited.
  form.control("index").on("change", follow);
  follow();
  form.watch(["positions"], () => placer?.draw());
}

interface Placer {
  draw(): void;
  remove(): void;
}

/** `room-7` is followed by `room-8`, or by the first such id that is free. */
function nextId(id: string, table: PositionTable): string {
  const [, stem, digits] = /^(.*?)(\d{1,9})$/.exec(id) ?? [];
  if (digits === undefined) return "";
  for (let count = Number(digits) + 1; ; count++) {
    const next = stem + String(count).padStart(digits.length, "0");
    if (!table.has(next)) return next;
  }
}

function createPlacer(form: Form, panel: JQuery, grid: Grid, floorPlan?: string): Placer {
  const onPlan = grid.crs === PLAN;
  const surface = surfaceOf(grid, projectionOf(grid.crs)?.definition);
  const id = $("<input type='text' placeholder='Sensor id' aria-label='Sensor id' spellcheck='false'>");
  const typed = (): string => String(id.val()).trim();
  const remove = button("Remove", "trash", () => edit((table) => table.delete(typed())));
  const hint = note();
  panel.append(toolbar(id, remove));
  const { map, fit } = baseMap(form, panel, onPlan ? "plan" : "earth");
  panel.append(hint);

  rectangle(surface.bounds, { className: "field-region-edge", interactive: false }).addTo(map);
  if (onPlan && floorPlan) imageOverlay(floorPlan, surface.bounds).addTo(map);
  fit(surface.bounds, 0.04);
  const dots = layerGroup().addTo(map);
  let table: PositionTable | undefined;

  function edit(change: (table: PositionTable) => unknown): void {
    if (!table) return;
    change(table);
    form.set("positions", writeTable(table));
  }

  /** A position in the table's own kind of coordinates, to a centimetre or a decimetre. */
  function positionAt(point: LatLng): Position {
    const { x, y, lon, lat } = surface.fromMap(point);
    const [first] = table?.values() ?? [];
    return lon === undefined || lat === undefined || (first && "x" in first)
      ? { x: Number(x.toFixed(2)), y: Number(y.toFixed(2)) }
      : { lon: Number(lon.toFixed(6)), lat: Number(lat.toFixed(6)) };
  }

  function pointOf(position: Position): LatLng {
    if ("x" in position) return surface.toMap(position.x, position.y);
    const turns = Math.round((surface.bounds.getCenter().lng - position.lon) / 360);
    return latLng(position.lat, position.lon + 360 * turns);
  }

  function showHint(): void {
    const known = table?.has(typed()) ?? false;
    remove.prop("disabled", !known);
    const action = typed()
      ? `Click to ${known ? "move" : "place"} ${typed()}.`
      : "Type a sensor's id, then click where it is.";
    const plan = onPlan && !floorPlan ? " A floor plan uploaded to the field map shows here." : "";
    hint.text(table ? `${action} Drag a dot to move it.${plan}` : "The table above cannot be edited on this map.");
  }

  function draw(): void {
    const read = attempt(() => readTable(form.get("positions")));
    const usable = read instanceof Map && !(onPlan && [...read.values()].some((position) => "lon" in position));
    table = usable ? read : undefined;
    dots.clearLayers();
    for (const [name, position] of [...(table ?? [])].slice(0, MAX_DOTS)) {
      const dot = marker(pointOf(position), {
        draggable: true,
        title: name,
        icon: divIcon({ className: "field-sensor", iconSize: [14, 14] }),
      });
      if ((table?.size ?? 0) <= MAX_LABELS) {
        const label = { permanent: true, direction: "bottom", className: "field-sensor-label" } as const;
        dot.bindTooltip($("<span>").text(name)[0], label);
      }
      dot.on("click", () => id.val(name).trigger("input"));
      dot.on("dragend", () => edit((table) => table.set(name, positionAt(dot.getLatLng()))));
      dots.addLayer(dot);
    }
    showHint();
  }

  map.doubleClickZoom.disable();
  map.on("click", ({ latlng }) => {
    const name = typed();
    if (!name) return void id.trigger("focus");
    edit((table) => id.val(nextId(name, table.set(name, positionAt(latlng)))));
  });
  id.on("input", showHint);
  draw();
  return { draw, remove: () => map.remove() };
}
