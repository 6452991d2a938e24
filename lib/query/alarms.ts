import type { AlarmSettings } from "../settings/zones.js";
import type { ZoneStatistics } from "./zones.js";

export type State = "clear" | "alarm" | "no-data";

export interface AlarmEvent {
  /** `lost` and `restored` are about the data. */
  event: "enter" | "leave" | "lost" | "restored";
  zone: string;
  state: State;
  /** The measure that was held against the threshold. */
  value: number | null;
  threshold: number;
  time: number;
  /** When the new state began, which is the hold time earlier. */
  since: number;
}

/** One zone's alarm. It is plain data, so that it can outlive a deploy. */
export interface Alarm {
  /** None before the first has lasted for the hold time. */
  state?: State;
  /** Whether an alarm has been raised and not cleared. A gap in the data does not clear it. */
  raised?: boolean;
  /** The time of the last frame. */
  time?: number;
  /** When the state that the frames show began. */
  since?: Partial<Record<State, number>>;
}

export type AlarmRules = AlarmSettings & { threshold: number };

/** Moves an alarm on by one frame. */
function advance(alarm: Alarm, zone: ZoneStatistics, rules: AlarmRules): AlarmEvent | undefined {
  const { time } = zone;
  const value = measureOf(zone, rules);
  const state = judge(value, zone.coverage, alarm.raised, rules);
  // Time runs back when a replay starts again.
  const began = (time >= (alarm.time ?? time) && alarm.since) || {};
  const since = began[state] ?? time;
  // A gap does not restart the wait for an alarm, or data that come and go would never raise one.
  alarm.since = { ...(state === "no-data" && { alarm: began.alarm }), [state]: since };
  alarm.time = time;
  if (time - since < rules.hold) return undefined;
  const event = change(alarm, state);
  return event && { event, zone: zone.zone, state, value, threshold: rules.threshold, time, since };
}

function measureOf(zone: ZoneStatistics, { measure, direction }: AlarmRules): number | null {
  if (measure === "worst") return direction === "above" ? zone.max : zone.min;
  return measure === "mean" ? zone.mean : zone.percentiles[`p${measure}`];
}

function judge(value: number | null, coverage: number, raised: boolean | undefined, rules: AlarmRules): State {
  if (value === null) return "no-data";
  const { threshold, hysteresis, direction } = rules;
  // Cells are Float32, in which a reading of exactly 0.1 is above 0.1.
  const excess = (Math.fround(value) - Math.fround(threshold)) * (direction === "above" ? 1 : -1);
  const margin = raised ? hysteresis.size * (hysteresis.relative ? Math.abs(threshold) : 1) : 0;
  if (excess > -margin) return "alarm";
  return coverage >= rules.coverage ? "clear" : "no-data";
}

/** Each `enter` is followed by exactly one `leave`, whatever gaps lie between them. */
function change(alarm: Alarm, state: State): AlarmEvent["event"] | undefined {
  const { state: before, raised = false } = alarm;
  if (state === before) return undefined;
  alarm.state = state;
  if (state === "no-data") return "lost";
  alarm.raised = state === "alarm";
  if (alarm.raised !== raised) return raised ? "leave" : "enter";
  return before && "restored";
}

/** The alarms of the zones in one stream of frames. */
export class AlarmBoard {
  private readonly alarms: Map<string, Alarm>;
  /** The time of the last frame. */
  private time: number;

  constructor(
    zones: string[],
    private readonly rules: AlarmRules,
    saved: [zone: string, Alarm][] = [],
  ) {
    const before = new Map(saved);
    this.alarms = new Map(zones.map((zone) => [zone, { ...before.get(zone) }]));
    this.time = saved[0]?.[1].time ?? -Infinity;
  }

  save(): [zone: string, Alarm][] {
    return [...this.alarms];
  }

  stateOf(zone: string): State {
    return this.alarms.get(zone)?.state ?? "no-data";
  }

  /** Takes the statistics of each frame of a result. The movies of a sliding window overlap, and a frame counts once. */
  update(frames: ZoneStatistics[][]): AlarmEvent[] {
    const [[{ time: last }]] = frames.slice(-1);
    // A window that is sent again may have more readings. An earlier one begins a new replay.
    const taken = last < this.time ? frames : frames.filter(([{ time }]) => time > this.time || time === last);
    this.time = last;
    return taken.flat().flatMap((zone) => advance(this.alarms.get(zone.zone) as Alarm, zone, this.rules) ?? []);
  }

  /** Frames have stopped coming. */
  starve(time: number): AlarmEvent[] {
    const { threshold } = this.rules;
    return [...this.alarms].flatMap(([zone, alarm]) => {
      alarm.since = undefined;
      const event = change(alarm, "no-data");
      return event ? { event, zone, state: "no-data", value: null, threshold, time, since: this.time } : [];
    });
  }
}
