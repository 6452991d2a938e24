import { control, CRS, type LatLngBounds, Map as LeafletMap, tileLayer } from "leaflet";
import leafletStyle from "leaflet/dist/leaflet.css";
import { mapSettings } from "../../../lib/settings/map.js";
import { addOutlines } from "../../ui-field-map/widget/outlines.js";
import type { Form } from "./form.js";
import { settingOf } from "./settings.js";

const STREETS = { url: "https://tile.openstreetmap.org/{z}/{x}/{y}.png", credit: "© OpenStreetMap contributors" };

export interface BaseMap {
  map: LeafletMap;
  /** Shows all of an area, now or when the map next has a size. */
  fit(area: LatLngBounds, margin?: number): void;
}

/** A Leaflet map at the end of `parent`: the Earth with its bundled outlines, or a blank plan in metres. */
export function baseMap(form: Form, parent: JQuery, surface: "earth" | "plan"): BaseMap {
  const earth = surface === "earth";
  const canvas = $("<div>", { class: `field-canvas field-${surface}` });
  parent.append($("<style>").text(leafletStyle), canvas);
  const map = new LeafletMap(canvas[0], {
    ...(earth ? { minZoom: 1, maxZoom: 19 } : { crs: CRS.Simple, minZoom: -12, maxZoom: 12, zoomSnap: 0 }),
    center: [25, 10],
    zoom: 1,
    attributionControl: false,
    zoomControl: false,
    // A zoom still under way when the form closes would outlive the map.
    zoomAnimation: false,
    scrollWheelZoom: false,
  });
  // The wheel scrolls the form until the map has been clicked.
  map.on("focus", () => map.scrollWheelZoom.enable()).on("blur", () => map.scrollWheelZoom.disable());
  control.zoom({ position: "bottomright" }).addTo(map);
  control.scale({ imperial: false }).addTo(map);
  if (earth) {
    addOutlines(map);
    offerStreets(map, parent);
  }

  let refit: (() => void) | undefined;
  const resizes = new ResizeObserver(() => {
    map.invalidateSize();
    refit?.();
  });
  resizes.observe(canvas[0]);
  canvas.on("pointerdown keydown", () => (refit = undefined));
  const remove = (): void => void map.remove();
  form.closed.addEventListener("abort", remove);
  map.on("unload", () => {
    resizes.disconnect();
    form.closed.removeEventListener("abort", remove);
  });

  return {
    map,
    fit(area, margin = 0.25) {
      refit = () => canvas.is(":visible") && map.fitBounds(area.pad(margin), { animate: false });
      refit();
    },
  };
}

/** Outlines cannot find a town, so tiles are offered: those of a map in the flows, if one has any. */
function offerStreets(map: LeafletMap, parent: JQuery): void {
  const own = RED.nodes.filterNodes({ type: "ui-field-map" }).flatMap((node) => {
    const url = settingOf(mapSettings, "tiles", node);
    return url ? [{ url, credit: settingOf(mapSettings, "attribution", node) ?? "" }] : [];
  });
  const { url, credit } = own[0] ?? STREETS;
  const layer = tileLayer(url, { maxZoom: 19, referrerPolicy: "strict-origin" });
  const credits = $("<span>");
  const box = $("<input type='checkbox'>").on("change", () => {
    const shown = box.is(":checked");
    if (shown) layer.addTo(map);
    else layer.remove();
    map.getContainer().classList.toggle("field-tiled", shown);
    credits.text(shown ? credit : "");
  });
  const host = url.split("//")[1]?.split("/")[0] ?? location.host;
  const label = $("<label>").append(box, document.createTextNode(`Fetch a street map from ${host}`));
  $("<div class='field-note field-streets'>").append(label, credits).appendTo(parent);
}
