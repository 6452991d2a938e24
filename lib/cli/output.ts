import { RasterWriter } from "../formats/writer.js";
import { SettingError } from "../model/errors.js";
import type { Raster } from "../model/frame.js";
import { parseSettings } from "../settings/declare.js";
import { writerSettings } from "../settings/writer.js";
import { type Flags, withDefaults } from "./command.js";

export const outputSettings = withDefaults(writerSettings, { out: { unset: "stdout, for a single file" } });

/** Where a command's rasters go: into the folder, with their paths on stdout, or else the one file to stdout. */
export class RasterOutput {
  private readonly writer: RasterWriter;
  private readonly toStdout: boolean;
  private kept?: Buffer;

  constructor(flags: Flags) {
    const settings = parseSettings(outputSettings, flags);
    this.writer = new RasterWriter(settings);
    this.toStdout = settings.out === undefined;
    if (this.toStdout && process.stdout.isTTY) throw new SettingError("out", "name a folder, or send stdout to a file");
  }

  async write(raster: Raster): Promise<void> {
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
