import { TileMaker } from "../engine/tile-maker.js";
import { parseSettings } from "../settings/declare.js";
import { querySettings } from "../settings/query.js";
import { type CommandDefinition, withDefaults } from "./command.js";
import { outputSettings, RasterOutput } from "./output.js";
import { replayFile, replaySettings } from "./replay.js";

const mapSettings = withDefaults(querySettings, { dots: { default: "0" } });

export const command: CommandDefinition = {
  summary: "Interpolate a file of readings into a map for each window.",
  arguments: { "<file>": "The readings: CSV, JSON, JSON Lines or GeoJSON. - is stdin." },
  settings: { ...outputSettings, ...mapSettings, ...replaySettings },
  examples: [
    "raster readings.csv --window 1h --legend --out maps",
    "raster readings.csv --window 2h --at 2024-05-01T12:00Z --format geotiff > noon.tif",
  ],
  async run(flags, file) {
    const settings = parseSettings(mapSettings, flags);
    const output = new RasterOutput(flags);
    await replayFile(file, flags, async ({ engine, windows }) => {
      const maker = new TileMaker(engine.grid, settings, engine.executor);
      await windows(settings, async (window) => output.write(await maker.raster(window)));
    });
    output.end();
  },
};
