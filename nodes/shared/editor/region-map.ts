import { divIcon, latLng, type LatLng, type LatLngBounds, latLngBounds, marker, rectangle } from "leaflet";
import type { Box } from "../../../lib/model/grid.js";
import { regionSettings } from "../../../lib/settings/region.js";
import { parseNumbers } from "../../../lib/settings/types.js";
import { type BaseMap, baseMap } from "./base-map.js";
import { button, toolbar } from "./controls.js";
import type { Form } from "./form.js";
import { settingOf } from "./settings.js";

/** A shorter drag, in pixels, is a slip of the hand. */
const LEAST_DRAG = 6;
const TOWN_ZOOM = 10;

/** Leaflet repeats the world sideways, so a region across 180° ends beyond it. */
export function areaOf([west, south, east, north]: Box): LatLngBounds {
  return latLngBounds([south, west], [north, east < west ? east + 360 : east]);
}

/** An area as `bounds`, to about a thousandth of its size. */
function textOf(area: LatLngBounds): string {
  const width = area.getEast() - area.getWest();
  const west = area.getSouthWest().wrap().lng;
  const east = west + width > 180 && width < 180 ? west + width - 360 : west + width;
  const shorter = Math.min(width, area.getNorth() - area.getSouth());
  const digits = Math.min(7, Math.max(1, Math.ceil(2 - Math.log10(shorter))));
  return [west, area.getSouth(), east, area.getNorth()].map((degrees) => Number(degrees.toFixed(digits))).join(",");
}

const cornersOf = (area: LatLngBounds): LatLng[] => [
  area.getNorthWest(),
  area.getNorthEast(),
  area.getSouthEast(),
  area.getSouthWest(),
];

/** Puts a map above the `bounds` setting, on which the region is drawn, resized and moved. */
export function regionMap(form: Form): BaseMap & { panel: JQuery } {
  const panel = $("<div class='field-panel field-region'>").insertBefore(form.row("bounds"));
  const draw = button("Draw region", "pencil-square-o", () => setDrawing(!drawing));
  const place = $("<input type='text' placeholder='Go to latitude, longitude' aria-label='Go to latitude, longitude'>");
  panel.append(toolbar(draw, place));
  const base = baseMap(form, panel, "earth");
  const { map } = base;

  let area = latLngBounds([0, 0], [0, 0]);
  let anchor = latLng(0, 0);
  let drawing = false;
  let written: string | undefined;
  const box = rectangle(area, { className: "field-region-box", interactive: false });
  const handles = ["nwse", "nesw", "nwse", "nesw", "move"].map((kind) =>
    marker(anchor, {
      draggable: true,
      keyboard: false,
      icon: divIcon({ className: `field-handle field-handle-${kind}`, iconSize: [12, 12] }),
    }),
  );

  function show(next: LatLngBounds): void {
    area = next;
    box.setBounds(area).addTo(map);
    [...cornersOf(area), area.getCenter()].forEach((position, at) => handles[at].setLatLng(position).addTo(map));
  }
  function write(next: LatLngBounds): void {
    show(next);
    written = textOf(next);
    if (form.get("extent")) form.set("extent", "");
    form.set("bounds", written);
  }
  function setDrawing(on: boolean): void {
    drawing = on;
    draw.toggleClass("selected", on).attr("aria-pressed", String(on));
    map.getContainer().classList.toggle("field-drawing", on);
    map.dragging[on ? "disable" : "enable"]();
  }

  handles.slice(0, 4).forEach((handle, at) => {
    handle.on("dragstart", () => (anchor = cornersOf(area)[(at + 2) % 4]));
    handle.on("drag", () => write(latLngBounds(anchor, handle.getLatLng())));
  });
  handles[4].on("drag", () => {
    const [to, from] = [handles[4].getLatLng(), area.getCenter()];
    write(
      latLngBounds(cornersOf(area).map(({ lat, lng }) => latLng(lat + to.lat - from.lat, lng + to.lng - from.lng))),
    );
  });

  const surface = map.getContainer();
  surface.addEventListener("pointerdown", (down) => {
    if (!drawing || (down.target as Element).closest(".leaflet-control")) return;
    const start = map.mouseEventToLatLng(down);
    surface.setPointerCapture(down.pointerId);
    surface.onpointermove = (move) => {
      if (Math.min(Math.abs(move.x - down.x), Math.abs(move.y - down.y)) < LEAST_DRAG) return;
      write(latLngBounds(start, map.mouseEventToLatLng(move)));
    };
    surface.onlostpointercapture = () => {
      surface.onpointermove = surface.onlostpointercapture = null;
      setDrawing(false);
    };
  });

  place.on("input", () => {
    const [lat = NaN, lon = NaN] = parseNumbers(String(place.val())) ?? [];
    if (Math.abs(lat) <= 85 && Math.abs(lon) <= 180) map.setView([lat, lon], TOWN_ZOOM, { animate: false });
  });

  form.watch(["bounds"], () => {
    if (form.get("bounds") === written) return;
    written = undefined;
    const bounds = settingOf(regionSettings, "bounds", form.values());
    if (!bounds) return [box, ...handles].forEach((layer) => layer.remove());
    show(areaOf(bounds));
    base.fit(area);
  });
  return { ...base, panel };
}
