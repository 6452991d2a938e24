import { MAX_POSITIONS, MAX_WORD } from "./limits.js";
import type { Positions } from "./positions.js";
import { quote, Refusal } from "./rejects.js";

const MAX_NAMES = 1000;

const lastLevel = (topic: string): string => topic.slice(topic.lastIndexOf("/") + 1);

/** What a reader has found out about its sensors, to tell the user what is missing. */
export class Roster {
  /** The types that `sensorType` filtered out. */
  readonly otherTypes = new Set<string>();
  private readonly unknown = new Set<string>();
  private readonly topics = new Map<string, string>();

  constructor(private readonly positions: Positions) {}

  /** The id in a topic: whichever has a position of the whole, its parent and its last two levels. */
  sensorOf(topic: string): string {
    const whole = topic.slice(0, MAX_WORD).replace(/\/(position|location|gps)$/, "");
    if (this.positions.get(whole)) return whole;
    const parent = whole.slice(0, Math.max(0, whole.lastIndexOf("/")));
    return [parent, lastLevel(whole), lastLevel(parent)].find((id) => this.positions.get(id)) ?? whole;
  }

  /** The sensors that have sent a value and still have no position. */
  lacking(): string[] {
    for (const id of this.unknown) if (this.positions.get(this.sensorOf(id))) this.unknown.delete(id);
    return [...this.unknown];
  }

  unplaced(id: string | undefined): Refusal {
    if (id === undefined) {
      return new Refusal("no-position", "there is no lon and lat or x and y, and no id to look up in positions");
    }
    if (this.unknown.size < MAX_NAMES) this.unknown.add(id);
    return new Refusal("no-position", `sensor ${quote(id)} has no position; add it to positions`);
  }

  noteOtherType(type: string): void {
    if (this.otherTypes.size < MAX_NAMES) this.otherTypes.add(type);
  }

  /** Values on `a/temperature` and on `a/humidity` are two quantities, which must not share a map. */
  claim(id: string, topic: string): Refusal | undefined {
    const first = this.topics.get(id);
    if (first === undefined && this.topics.size < MAX_POSITIONS) this.topics.set(id, topic);
    if (first === undefined || lastLevel(first) === lastLevel(topic)) return undefined;
    const fix = "subscribe to one, or set typeField to the level that differs, such as topic[-1]";
    return new Refusal(
      "several-topics",
      `sensor ${quote(id)} sends values on ${quote(first)} and ${quote(topic)}; ${fix}`,
    );
  }

  clear(): void {
    for (const names of [this.unknown, this.otherTypes, this.topics]) names.clear();
  }
}
