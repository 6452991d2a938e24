import { setImmediate as nextTurn } from "node:timers/promises";
import { promisify } from "node:util";
import { constants, deflate } from "node:zlib";
import { cellsOf, type Frame, type SensorDots } from "../../lib/model/frame.js";
import { SECOND } from "../../lib/model/units.js";
import type { MapSettings } from "../../lib/settings/map.js";
import { fadingOf } from "./fade.js";
import { toPlanes } from "./planes.js";
import type { DotColumns, PackedFrame } from "./protocol.js";

const DOT_BYTES = 32;

/** After the plane filter only runs are left to find, and looking for nothing else is several times faster. */
function shrink(bytes: Uint8Array, strategy = constants.Z_RLE): Promise<Buffer> {
  // One output chunk, or each 16 kB would wait for a turn of a busy event loop.
  return promisify(deflate)(bytes, { strategy, level: 1, chunkSize: bytes.length + 1024 }).then(Buffer.from);
}

/** One band of a frame as a browser gets it. The cells keep every bit. */
export async function pack(frame: Frame, band: string, fade: MapSettings["fade"]): Promise<PackedFrame> {
  const { grid, time, readings, sensorType, validation, sensors } = frame;
  const { projectionOf } = await import("../../lib/geo/crs.js");
  const projection = projectionOf(grid.crs)?.definition;
  const columns = sensors?.ids.length ? dotColumns(frame, sensors) : undefined;
  const fading = async (): Promise<Buffer | undefined> => {
    await nextTurn();
    const faded = band === "value" ? fadingOf(frame, columns, fade) : undefined;
    return faded && shrink(faded);
  };
  const [cells, dots, faded] = await Promise.all([
    shrink(toPlanes(cellsOf(frame.bands[band] as Buffer), grid.columns)),
    sensors && columns && packDots(sensors, columns),
    fading(),
  ]);
  return { grid, projection, time, readings, sensorType, validation, cells, dots, faded };
}

function dotColumns({ grid, time }: Frame, { rows, ids }: SensorDots): DotColumns {
  const table = new DataView(rows.buffer, rows.byteOffset, rows.byteLength);
  const column = (field: number, convert: (value: number) => number): Float32Array =>
    new Float32Array(ids.length).map((_, dot) => convert(table.getFloat64(dot * DOT_BYTES + field * 8, true)));
  return [
    column(0, (x) => x - grid.west),
    column(1, (y) => grid.north - y),
    column(2, (taken) => (time - taken) / SECOND),
    column(3, Number),
  ];
}

async function packDots({ ids, total, flagged = [] }: SensorDots, columns: DotColumns): Promise<PackedFrame["dots"]> {
  const joined = new Float32Array(columns.length * ids.length);
  columns.forEach((column, at) => joined.set(column, at * ids.length));
  const [numbers, names] = await Promise.all([
    shrink(toPlanes(joined, joined.length)),
    shrink(Buffer.from(JSON.stringify(ids)), constants.Z_DEFAULT_STRATEGY),
  ]);
  return { columns: numbers, ids: names, total, flagged };
}
