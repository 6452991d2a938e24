import { type FrameHeader, framesOf, type Raster } from "../../model/frame.js";
import { formatTime } from "../../model/units.js";
import { escapeMarkup, unescapeMarkup } from "../markup.js";

/** What TIFF has no tags for, and a reader needs to give the raster back. */
export interface Contents {
  version: 1;
  kind: Raster["kind"];
  crs: string;
  start: number;
  end: number;
  /** The file has every frame of the first band, then every frame of the next. */
  bands: string[];
  frames: Omit<FrameHeader, "grid" | "sensors" | "refresh">[];
}

export function contentsOf(raster: Raster): Contents {
  const frames = framesOf(raster);
  const others = Object.keys(frames[0].bands).filter((name) => name !== "value");
  return {
    version: 1,
    kind: raster.kind,
    crs: frames[0].grid.crs,
    start: raster.start,
    end: raster.end,
    bands: ["value", ...others],
    frames: frames.map(({ time, start, end, readings, sensorType, settings }) => {
      return { time, start, end, readings, sensorType, settings };
    }),
  };
}

/** GDAL's metadata: a name and times for each band, for any GIS, and the contents, for `readGeoTiff`. */
export function packMetadata(contents: Contents): string {
  const { kind, bands, frames } = contents;
  // GDAL unescapes each value twice.
  const item = (name: string, value: string, attributes = ""): string =>
    `<Item name="${name}"${attributes}>${escapeMarkup(escapeMarkup(value))}</Item>`;
  const window = ({ start, end }: { start: number; end: number }, attributes?: string): string =>
    item("WINDOW_START", formatTime(start), attributes) + item("WINDOW_END", formatTime(end), attributes);
  const perBand = bands.flatMap((band, b) =>
    frames.map((frame, f) => {
      const [sample, time] = [` sample="${b * frames.length + f}"`, formatTime(frame.time)];
      const description = item(
        "DESCRIPTION",
        kind === "movie" ? `${band} ${time}` : band,
        `${sample} role="description"`,
      );
      return description + item("TIME", time, sample) + window(frame, sample);
    }),
  );
  const type = frames[0].sensorType ? item("SENSOR_TYPE", frames[0].sensorType) : "";
  const own = item("CONTENTS", JSON.stringify(contents), ' domain="SPATIAL_FIELD"');
  return `<GDALMetadata>${window(contents)}${type}${own}${perBand.join("")}</GDALMetadata>`;
}

/** The contents as parsed JSON, not yet checked. */
export function unpackContents(metadata: string): unknown {
  const text = /<Item name="CONTENTS" domain="SPATIAL_FIELD">([^<]*)</.exec(metadata)?.[1];
  return text && JSON.parse(unescapeMarkup(unescapeMarkup(text)));
}
