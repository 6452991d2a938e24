import { RasterWriter } from "../formats/writer.js";
import { SettingError } from "../model/errors.js";
import { framesOf, type Raster } from "../model/frame.js";
import { PLAN } from "../model/grid.js";
import { parseSettings } from "../settings/declare.js";
import { writerSettings } from "../settings/writer.js";
import { type Flags, withDefaults } from "./command.js";

export const outputSettings = withDefaults(writerSettings, { out: { unset: "stdout, for a single file" } });

/** Where a command's rasters go: into the folder, with their paths on stdout, or else the one file to stdout. */
export class RasterOutput {
  private readonly writer: RasterWriter;
  private readonly toStdout: boolean;
  private kept?: Buffer;
  /** The CRS was chosen for the user, and the files cannot say which it is. */
  private crsUntold: boolean;

  constructor(flags: Flags) {
    const settings = parseSettings(outputSettings, flags);
    this.writer = new RasterWriter(settings);
    this.crsUntold = settings.format === "asc" && !flags.crs;
    this.toStdout = settings.out === undefined;
    if (this.toStdout && process.stdout.isTTY) throw new SettingError("out", "name a folder, or send stdout to a file");
  }

  async write(raster: Raster): Promise<void> {
    const { crs } = framesOf(raster)[0].grid;
    if (this.crsUntold && crs !== PLAN) console.error(`An ASCII grid does not hold its CRS, which is ${crs}`);
    this.crsUntold = false;
    for (const { bytes, path } of await this.writer.write(raster)) {
      if (!this.toStdout) console.log(path);
      else if (this.kept) throw new SettingError("out", "there is more than one file to write: name a folder");
      else this.kept = bytes;
    }
  }

  end(): void {
    if (this.kept) process.stdout.write(this.kept);
  }
}
