import { type Intake, Reader } from "../../../lib/ingest/reader.js";
import { explain } from "../../../lib/ingest/rejects.js";
import { SettingError } from "../../../lib/model/errors.js";
import { type Reading, readingAt } from "../../../lib/model/reading.js";
import { formatTime } from "../../../lib/model/units.js";
import { parseSettings } from "../../../lib/settings/declare.js";
import { readerSettings } from "../../../lib/ingest/settings.js";
import { note } from "../../shared/editor/controls.js";
import type { Form } from "../../shared/editor/form.js";
import { attempt } from "../../shared/editor/settings.js";
import { evaluate, type JsonataError } from "./expression.js";

const MAX_SHOWN = 5;

const problem = (text: string): JQuery => $("<div class='field-problem'>").text(text);
const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

function cellsOf(reading: Reading, arrival: number): Record<string, string | number | undefined> {
  return {
    Sensor: reading.id,
    Type: reading.sensorType,
    Time: reading.time === arrival ? "on arrival" : formatTime(reading.time),
    Position: "lon" in reading ? `lon ${reading.lon}, lat ${reading.lat}` : `x ${reading.x}, y ${reading.y}`,
    Value: reading.value,
  };
}

function tableOf(rows: ReturnType<typeof cellsOf>[]): JQuery {
  const columns = Object.keys(rows[0]).filter((column) => rows.some((row) => row[column] !== undefined));
  const line = (cell: string, texts: unknown[]): JQuery =>
    $("<tr>").append(texts.map((text = "") => $(cell).text(String(text))));
  return $("<table>").append(
    line("<th>", columns),
    rows.map((row) =>
      line(
        "<td>",
        columns.map((column) => row[column]),
      ),
    ),
  );
}

function outcomeOf({ batches, rejects, skipped, notes }: Intake, arrival: number): JQuery[] {
  const total = batches.reduce((sum, { count }) => sum + count, 0);
  const shown = batches
    .flatMap((batch) => Array.from({ length: Math.min(batch.count, MAX_SHOWN) }, (_, i) => readingAt(batch, i)))
    .slice(0, MAX_SHOWN);
  const counts = [
    counted(total, "reading") + (total > shown.length ? ` (${shown.length} shown)` : ""),
    rejects.length > 0 && counted(rejects.length, "reject"),
    skipped > 0 && `${skipped} skipped on purpose`,
  ];
  return [
    $("<strong>").text(counts.filter(Boolean).join(", ")),
    ...(shown.length > 0 ? [tableOf(shown.map((reading) => cellsOf(reading, arrival)))] : []),
    ...rejects.slice(0, MAX_SHOWN).map((reject) => problem(explain(reject))),
    ...notes.map((text) => $("<div>").text(text)),
  ];
}

/** Adds a box in which a pasted payload is read with the form's settings, by the adapter's own reader. */
export function samplePreview(form: Form): void {
  const payload = $("<textarea rows='3' id='field-sample' spellcheck='false'>").attr(
    "placeholder",
    "Paste a payload to see the readings that it gives. It is not saved.",
  );
  const topic = $("<input type='text' placeholder='Its topic, if that matters' aria-label='Sample topic'>");
  const outcome = note().addClass("field-outcome");
  $("<div class='form-row field-sample'>")
    .append("<label for='field-sample'>Try a sample</label>", payload, topic, outcome)
    .insertBefore(form.row("positions"));

  async function read(text: string): Promise<JQuery[]> {
    const envelope = { arrival: Date.now(), topic: String(topic.val()) || undefined };
    const live = RED.nodes.node(form.get("index"))?.clock !== "replay";
    const reader = attempt(() => new Reader(parseSettings(readerSettings, form.values()), { live }));
    if (reader instanceof SettingError) return [problem(`Put this right first: ${reader.message}`)];
    const expression = form.get("expression").trim();
    return (expression ? evaluate(expression, text, envelope.topic) : Promise.resolve(text)).then(
      (data) => outcomeOf(reader.read(data, envelope), envelope.arrival),
      ({ message }: JsonataError) => [problem(`The expression failed: ${message}`)],
    );
  }

  let turn = 0;
  async function show(): Promise<void> {
    const mine = ++turn;
    const text = String(payload.val());
    const parts = text.trim() ? await read(text) : [];
    if (mine === turn) outcome.empty().append(parts);
  }
  payload.add(topic).on("input", show);
  form.watch(["index", ...Object.keys(form.definition.settings)], show);
}
