import { pacer } from "../formats/pacer.js";
import { projectionOf } from "../geo/crs.js";
import { between, planeOf } from "../geo/placement.js";
import type { Point } from "../geo/projection.js";
import { readTextFile } from "../geo/shape-file.js";
import { crsOf, featuresIn, type Json, listIn, nameOf, parseJson, pointOf } from "../geo/shape.js";
import { Layouts } from "../ingest/layouts.js";
import { isAbsent, isObject } from "../ingest/paths.js";
import { Reader } from "../ingest/reader.js";
import { explain } from "../ingest/rejects.js";
import { InputError } from "../model/errors.js";
import type { Grid } from "../model/grid.js";
import type { Position } from "../model/reading.js";
import { formatLength } from "../model/units.js";
import { conversion } from "../raster/sample.js";
import { parseSettings } from "../settings/declare.js";
import type { ProbeSettings } from "../settings/probe.js";
import { readerSettings } from "../ingest/settings.js";

const MAX_PROBES = 250_000;

/** A place that is probed. One that could not be read keeps its turn, and has a `problem` and no position. */
export type Site = Partial<Record<"lon" | "lat" | "x" | "y", number>> & {
  id?: string;
  problem?: string;
  route?: string;
  /** Metres from its route's start. */
  along?: number;
};

export interface Route {
  name: string;
  /** Its first site. */
  first: number;
  /** The metres of the route that each of its sites stands for. */
  lengths: number[];
}

/** Sites on one grid's plane. */
export interface Places {
  sites: Site[];
  /** x, y, x, y, … with NaN for a site that has no place. */
  coordinates: Float64Array;
  routes: Route[];
}

interface Course {
  name: string;
  lines: Site[][];
}

/** The reader makes readings, so each record is given a value through its topic, and no time or type. */
const AS_PLACES = { value: "topic[0]", timeField: "none", dateField: "none", typeField: "none" };
const NO_ROWS = "there are no points: CSV needs a header such as lon,lat, and then a row for each";
const NO_POSITION = "The point has no lon and lat, or x and y.";

/** The text of the `points` setting, which may be a file's path. */
export function loadPoints(points: string): string {
  return /^[{[]|\n/.test(points) ? points : readTextFile(points);
}

/**
 * Takes a point or a list of points, CSV, or GeoJSON. `notation` holds reader settings such as `decimal`. Throws an
 * InputError if no place can be made of it.
 */
export async function readPlaces(
  given: unknown,
  grid: Grid,
  { route, step = grid.cell }: Pick<ProbeSettings, "route" | "step">,
  notation: object = {},
): Promise<Places> {
  const data = typeof given === "string" && /^\s*\{[^]*"coordinates"/.test(given) ? parseJson(given) : given;
  // The reader would take a lone line for a value.
  if (typeof data === "string" && !/[{[]|\S\s*[\r\n]\s*\S/.test(data)) throw new InputError(NO_ROWS);
  const { points, courses } = isGeoJson(data) ? fromGeoJson(data, grid) : await fromRecords(data, notation);
  if (points.length > MAX_PROBES) throw tooMany();
  const faulty = points.find(({ problem }) => problem);
  if (faulty && (route || points.every(({ problem }) => problem))) throw new InputError(faulty.problem);
  if (route && points.length > 0) courses.push({ name: "route", lines: [points.splice(0)] });

  const projection = projectionOf(grid.crs);
  const pause = pacer();
  const project = async (sites: Site[]): Promise<Point[]> => {
    const placed: Point[] = [];
    for (const { lon, lat = NaN, x = NaN, y = NaN } of sites) {
      if (lon !== undefined && !projection) throw new InputError("the grid is a plan, so points need x and y");
      placed.push(lon !== undefined && projection ? projection.forward(lon, lat) : [x, y]);
      if (placed.length % 256 === 0) await pause();
    }
    return placed;
  };
  const [sites, placed, routes] = [points, await project(points), [] as Route[]];
  for (const { name, lines } of courses) {
    const route: Route = { name, first: sites.length, lengths: [] };
    let start = 0;
    for (const line of lines) {
      let along = 0;
      for (const stop of stopsAlong(await project(line), step, MAX_PROBES - sites.length)) {
        const position = positionAt(stop.point, line[0].lon === undefined ? undefined : projection?.inverse);
        sites.push({ route: name, along: start + (along = stop.along), ...position });
        placed.push(stop.point);
        if (route.lengths.push(stop.length) % 256 === 0) await pause();
      }
      start += along;
    }
    routes.push(route);
  }
  const coordinates = new Float64Array(2 * placed.length);
  placed.forEach(([x, y], i) => ((coordinates[2 * i] = x), (coordinates[2 * i + 1] = y)));
  return { sites, coordinates, routes };
}

function tooMany(hint = ""): InputError {
  return new InputError(`over the limit of ${MAX_PROBES.toLocaleString("en")} probes${hint}`);
}

function positionAt([x, y]: Point, inverse?: (x: number, y: number) => Point): Position {
  if (!inverse) return { x, y };
  const [lon, lat] = inverse(x, y).map((degrees) => Math.round(degrees * 1e8) / 1e8);
  return { lon, lat };
}

/** Evenly spaced places from a line's start to its end. */
function* stopsAlong(
  line: Point[],
  step: number,
  most: number,
): Generator<{ point: Point; along: number; length: number }> {
  const ends = [0];
  for (let i = 1; i < line.length; i++)
    ends.push(ends[i - 1] + Math.hypot(line[i][0] - line[i - 1][0], line[i][1] - line[i - 1][1]));
  const total = ends[ends.length - 1];
  if (!(total > 0 && total < Infinity)) throw new InputError("a route needs two different points near the grid");
  const steps = Math.ceil(total / step - 1e-9);
  if (steps >= most) throw tooMany(`: the route is ${formatLength(total)} long, so take a longer step`);
  for (let stop = 0, leg = 1; stop <= steps; stop++) {
    const along = (total * stop) / steps;
    while (leg < line.length - 1 && ends[leg] <= along) leg++;
    const point = between(line[leg - 1], line[leg], (along - ends[leg - 1]) / (ends[leg] - ends[leg - 1]) || 0);
    yield { point, along, length: total / steps / (stop === 0 || stop === steps ? 2 : 1) };
  }
}

function isGeoJson(data: unknown): data is Json {
  const { type, coordinates } = (data ?? {}) as NonNullable<Json>;
  return type === "Feature" || type === "FeatureCollection" || (typeof type === "string" && Array.isArray(coordinates));
}

function fromGeoJson(root: Json, grid: Grid): { points: Site[]; courses: Course[] } {
  const lineOf = (positions: unknown): Point[] => listIn(positions, "a line").map(pointOf);
  const features = featuresIn(root).map((feature) => {
    const { type, coordinates } = (feature?.geometry ?? {}) as NonNullable<Json>;
    const name = nameOf(feature);
    if (type === "Point" || type === "MultiPoint")
      return { name, lines: [lineOf(type === "Point" ? [coordinates] : coordinates)] };
    if (type === "LineString") return { name, lines: [lineOf(coordinates)], isRoute: true };
    if (type === "MultiLineString") return { name, lines: listIn(coordinates, "a line").map(lineOf), isRoute: true };
    throw new InputError("a probe takes GeoJSON points and lines; polygons are for zones");
  });
  const plane = planeOf(
    features.flatMap(({ lines }) => lines),
    crsOf(root),
    grid.crs,
  );
  const convert = plane === undefined ? undefined : conversion(plane, grid.crs);
  const siteOf = ([lon, lat]: Point): Site => (convert ? positionAt(convert(lon, lat)) : { lon, lat });
  return {
    points: features.flatMap(({ name, lines, isRoute }) =>
      isRoute ? [] : lines[0].map((point) => ({ ...(name !== undefined && { id: name }), ...siteOf(point) })),
    ),
    courses: features
      .filter(({ isRoute }) => isRoute)
      .map(({ name, lines }, i) => ({ name: name ?? String(i + 1), lines: lines.map((line) => line.map(siteOf)) })),
  };
}

async function fromRecords(data: unknown, notation: object): Promise<{ points: Site[]; courses: Course[] }> {
  const settings = parseSettings(readerSettings, { ...notation, ...AS_PLACES });
  const slices = new Reader(settings).slices(data, { arrival: 0, topic: "0" });
  const layouts = new Layouts(settings);
  const found: [row: number, site: Site][] = [];
  const pause = pacer();
  for (let done: boolean | undefined = false; !done && found.length <= MAX_PROBES; await pause()) {
    const slice = slices.next();
    done = slice.done;
    for (const { count, geographic, x, y, id, row } of slice.value.batches) {
      for (let i = 0; i < count; i++) {
        const site: Site = id?.[i] === undefined ? {} : { id: String(id[i]) };
        found.push([row?.[i] ?? 0, Object.assign(site, geographic ? { lon: x[i], lat: y[i] } : { x: x[i], y: y[i] })]);
      }
    }
    for (const reject of slice.value.rejects) {
      const unplaced = ["no-position", "no-header"].includes(reject.code);
      const problem = explain(unplaced ? { ...reject, reason: NO_POSITION } : reject);
      found.push([reject.row ?? 0, { ...idIn(reject.source, layouts), problem }]);
    }
  }
  return { points: found.sort((a, b) => a[0] - b[0]).map(([, site]) => site), courses: [] };
}

/** A point that cannot be read may still say which it is. */
function idIn(record: unknown, layouts: Layouts): Pick<Site, "id"> {
  const id = isObject(record) ? layouts.ofObject(Object.keys(record)).id?.(record, undefined) : undefined;
  return isAbsent(id) || isObject(id) ? {} : { id: String(id) };
}
