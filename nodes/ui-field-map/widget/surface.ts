import { CRS, latLng, type LatLng, type LatLngBounds, latLngBounds } from "leaflet";
import { createProjection } from "../../../lib/geo/projection.js";
import { extentOf, type Grid } from "../../../lib/model/grid.js";
import { Warp } from "../../../lib/raster/warp.js";
import type { Place } from "../protocol.js";

/** Where a grid lies on a Leaflet map. */
export interface Surface {
  crs: CRS;
  bounds: LatLngBounds;
  /** Missing on a plan, whose cells are the picture's pixels. */
  warp?: Warp;
  toMap(x: number, y: number): LatLng;
  fromMap(position: LatLng): Pick<Place, "x" | "y" | "lon" | "lat">;
}

export function surfaceOf(grid: Grid, projection?: string): Surface {
  return projection ? earth(grid, projection) : plan(grid);
}

function plan(grid: Grid): Surface {
  const [west, south, east, north] = extentOf(grid);
  return {
    crs: CRS.Simple,
    bounds: latLngBounds([south, west], [north, east]),
    toMap: (x, y) => latLng(y, x),
    fromMap: ({ lat, lng }) => ({ x: lng, y: lat }),
  };
}

function earth(grid: Grid, definition: string): Surface {
  const projection = createProjection(definition);
  const warp = new Warp(grid, projection);
  const [west, south, east, north] = warp.bounds;
  return {
    crs: CRS.EPSG3857,
    bounds: latLngBounds([south, west], [north, east]),
    warp,
    toMap(x, y) {
      const [lon, lat] = projection.inverse(x, y);
      // Leaflet repeats the world sideways: stay in the copy that the picture is in.
      return latLng(lat || 0, (lon || 0) + 360 * Math.round(((west + east) / 2 - (lon || 0)) / 360));
    },
    fromMap(position) {
      const { lng: lon, lat } = position.wrap();
      const [x, y] = projection.forward(lon, lat);
      return { x, y, lon, lat };
    },
  };
}
