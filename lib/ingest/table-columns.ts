import type { Input } from "./input.js";
import type { Layout } from "./layout.js";
import { MAX_WORD, SLICE } from "./limits.js";
import { isFix } from "./positions.js";
import type { Role } from "./preset.js";
import type { TidyRows } from "./tidy-rows.js";

/** Gathers tidy rows straight into columns, for as long as each is a whole reading as it stands. */
export class TableColumns {
  private count = 0;
  private readonly geographic: boolean;
  /** Where each part is in a row; −1 if the table has none. */
  private readonly at: Record<"x" | "y" | "time" | "value" | "id", number>;
  private readonly x = new Float64Array(SLICE);
  private readonly y = new Float64Array(SLICE);
  private readonly time = new Float64Array(SLICE);
  private readonly value = new Float64Array(SLICE);
  private readonly row = new Uint32Array(SLICE);
  private readonly id: string[] = [];

  /** Nothing, if the table or the settings need a look at each reading. */
  static for(input: Input, layout: Layout): TableColumns | undefined {
    const { settings } = input.reader;
    if (!input.unfiltered || layout.preset || layout.type || layout.date || input.envelope.retained) return undefined;
    if (settings.timeFormat === "arrival") return undefined;
    const needed: Role[] = layout.lon || layout.lat ? ["lon", "lat", "value"] : ["x", "y", "value"];
    const roles = [...needed, ...(["id", "time"] as const).filter((role) => layout[role])];
    return roles.every((role) => layout.keyOf[role] !== undefined) ? new TableColumns(input, layout) : undefined;
  }

  private constructor(
    private readonly input: Input,
    { keys, keyOf, lon }: Layout,
  ) {
    const at = (role: Role): number => keys.indexOf(keyOf[role] as string);
    this.geographic = Boolean(lon);
    this.at = {
      x: at(lon ? "lon" : "x"),
      y: at(lon ? "lat" : "y"),
      time: at("time"),
      value: at("value"),
      id: at("id"),
    };
  }

  /** Takes the row that was scanned last. False if there is no room, or it needs a closer look. */
  add(rows: TidyRows, row: number): boolean {
    const { at, count, input } = this;
    const x = rows.numbers[at.x];
    const y = rows.numbers[at.y];
    const value = rows.numbers[at.value];
    if (count === SLICE || Number.isNaN(x + y + value) || (this.geographic && !isFix(x, y))) return false;
    if (at.id >= 0) {
      const id = rows.others[at.id] as string;
      if (id === "" || id.length > MAX_WORD) return false;
      this.id[count] = id;
    }
    const time = at.time < 0 ? input.envelope.arrival : input.times.read(rows.cell(at.time));
    if (typeof time !== "number") return false;
    this.x[count] = x;
    this.y[count] = y;
    this.time[count] = time;
    this.value[count] = value;
    this.row[count] = row;
    this.count++;
    return true;
  }

  /** Hands what was gathered to the input. */
  flush(): void {
    const { count, geographic } = this;
    if (count === 0) return;
    const [x, y, time, value, row] = [this.x, this.y, this.time, this.value, this.row].map((all) =>
      all.slice(0, count),
    );
    const { sensorType, hold } = this.input.reader.settings;
    const id = this.at.id < 0 ? undefined : this.id.slice(0, count);
    this.input.addBatch({ count, geographic, sensorType, hold: hold || undefined, x, y, time, value, id, row });
    this.count = 0;
  }
}
