import { Audit, type Audited } from "../engine/quality/audit.js";
import type { Suspect } from "../engine/quality/suspects.js";
import { InputError } from "../model/errors.js";
import { formatTime } from "../model/units.js";
import { parseSettings } from "../settings/declare.js";
import { windowSettings } from "../settings/query.js";
import { validationSettings } from "../settings/validation.js";
import type { CommandDefinition } from "./command.js";
import { replayFile, replaySettings } from "./replay.js";

/** Without those about frames, which a validation has none of. */
const fileSettings = Object.entries(replaySettings).filter(
  ([name]) => name in validationSettings || !(name in windowSettings),
);

export const command: CommandDefinition = {
  summary: "Predict each reading from the other sensors in its window, and print the errors as JSON.",
  arguments: { "<file>": "The readings: CSV, JSON, JSON Lines or GeoJSON. - is stdin." },
  settings: { ...validationSettings, ...Object.fromEntries(fileSettings), mask: validationSettings.mask },
  examples: ["validate readings.csv --window 1h", "validate readings.csv --window 1d --method auto --check"],
  async run(flags, file) {
    const settings = parseSettings(validationSettings, flags);
    const flagged: Suspect[] = [];
    let last: Audited | undefined;
    await replayFile(file, flags, async ({ engine, windows }) => {
      const audit = new Audit(engine.grid, settings, engine.executor);
      await windows(audit.windows, async (window) => {
        last = await audit.add(window);
        flagged.push(...last.newlyFlagged);
      });
    });
    const report = last?.report();
    if (!report?.n) {
      throw new InputError(
        "nothing could be predicted: no window has readings of two sensors within the radius, or a track",
      );
    }
    // Undefined keys are left out. A file has no latest window to speak of, and every suspect in it matters.
    const suspects = report.flagged && flagged.map((suspect) => ({ ...suspect, time: formatTime(suspect.time) }));
    console.log(JSON.stringify({ ...report, latest: undefined, flagged: suspects }, null, 2));
  },
};
