import { parsePositions } from "../../lib/ingest/reader.js";
import { readerSettings } from "../../lib/ingest/settings.js";
import { text } from "../../lib/settings/types.js";
import type { NodeDefinition } from "../shared/definition.js";

export const definition = {
  type: "field-sensor-adapter",
  label: "sensor adapter",
  uses: { index: "field-index" },
  inputs: 1,
  outputs: ["progress", "rejects", "health"],
  settings: {
    ...readerSettings,
    expression: {
      label: "JSONata",
      help: "An expression over the message. Its result is read in place of `msg.payload`.",
      type: text,
      unset: "none",
      advanced: true,
      multiline: true,
    },
  },
  check({ positions }) {
    if (positions) parsePositions(String(positions));
  },
} satisfies NodeDefinition;
