import { createReader } from "../../dist/lib/ingest/reader.js";
import { readingAt } from "../../dist/lib/model/reading.js";

export const ARRIVAL = Date.parse("2024-05-20T12:00:00Z");

/** An intake with its readings one by one, and the codes of its rejects. */
export function opened(intake) {
  const readings = intake.batches.flatMap((batch) =>
    Array.from({ length: batch.count }, (_, i) => readingAt(batch, i)),
  );
  return { ...intake, readings, codes: intake.rejects.map(({ code }) => code) };
}

/** A function that reads payloads with one reader, which is its `reader`. */
export function readerWith({ live, ...options } = {}) {
  const reader = createReader(options, { live });
  const read = (payload, envelope) => opened(reader.read(payload, { arrival: ARRIVAL, ...envelope }));
  return Object.assign(read, { reader });
}

export const read = (payload, options, envelope) => readerWith(options)(payload, envelope);
