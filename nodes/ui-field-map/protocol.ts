import type { Grid } from "../../lib/model/grid.js";
import type { FrameHeader } from "../../lib/model/frame.js";
import type { Range } from "../../lib/raster/ticks.js";

/*
 * Dashboard's socket has no backpressure, so frames are never pushed. Browsers are told only that there is news; each
 * asks for a frame when it has painted the last one, and so a slow one skips.
 */

/** The socket event that carries a widget's replies. */
export function replyEvent(widgetId: string): string {
  return `field-map:${widgetId}`;
}

export interface Request {
  kind: "view";
  /** Comes back in the reply. */
  token: number;
  band: string;
  /** Asks for the frame nearest to this time. Without it, for the newest. */
  time?: number;
  /** The serial numbers of the frames that the browser already has in this band. */
  held: number[];
}

export interface Reply<Bytes = Uint8Array> {
  token: number;
  /** Missing until the first frame comes. */
  view?: View;
  /** Missing if the browser holds it. */
  packed?: PackedFrame<Bytes>;
}

/** Which frame to show, and what else there is to see. */
export interface View {
  serial: number;
  /** The one asked for, or `value` if the frame lacks that. */
  band: string;
  bands: string[];
  range: Range;
  /** For the dots, whichever band is on show. */
  valueRange: Range;
  /** Of all frames on the slider, oldest first. */
  times: number[];
  movie: boolean;
  /** The milliseconds left until the newest frame is overdue; negative once it is. Missing if no other is due. */
  freshFor?: number;
}

export interface PackedFrame<Bytes = Uint8Array> extends Pick<FrameHeader, "readings" | "sensorType" | "validation"> {
  grid: Grid;
  /** The proj string; missing for a plan. */
  projection?: string;
  time: number;
  /** Deflated byte planes. */
  cells: Bytes;
  /** The deflated bytes of `fadingOf`. Missing where nothing fades. */
  faded?: Bytes;
  dots?: {
    /** Deflated byte planes of four Float32 rows, in the order of `DotColumns`. */
    columns: Bytes;
    /** A deflated JSON list. */
    ids: Bytes;
    total: number;
    /** Positions in the list. */
    flagged: number[];
  };
}

/** Metres from the grid's north-west corner, seconds before the frame's time, and the value. */
export type DotColumns = [east: Float32Array, south: Float32Array, age: Float32Array, value: Float32Array];

/** What a click sends into the flow. */
export interface Place {
  x: number;
  y: number;
  lon?: number;
  lat?: number;
  /** Null where there is no data. */
  value: number | null;
  band: string;
  time: number;
  /** The sensor whose dot was clicked. */
  sensor?: { id: string; value: number };
}

export interface Click {
  kind: "click";
  place: Place;
}
