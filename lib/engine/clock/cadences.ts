import type { ReadingBatch } from "../../model/reading.js";
import type { WindowSettings } from "../../settings/query.js";
import { Cadence, type CadenceState, SHORTEST_AUTOMATIC_WINDOW } from "./cadence.js";

const MAX_CADENCES = 1000;

export type CadenceStates = [sensorType: string, state: CadenceState][];

/** The cadence of each sensor type, for the queries whose window follows the sensors. */
export class Cadences {
  private readonly byType = new Map<string, Cadence>();

  observe(batch: ReadingBatch, arrival: number): void {
    // Held values last by themselves, however seldom they come.
    if (!batch.hold) this.of(batch.sensorType ?? "")?.observe(batch, arrival);
  }

  windowFor({ window, sensorType }: Partial<WindowSettings>, now: number): number {
    if (window !== undefined) return window;
    const cadences = sensorType === undefined ? [...this.byType.values()] : [this.byType.get(sensorType)];
    return Math.max(SHORTEST_AUTOMATIC_WINDOW, ...cadences.map((cadence) => cadence?.window(now) ?? 0));
  }

  states(now: number): CadenceStates {
    return [...this.byType].map(([type, cadence]) => [type, cadence.state(now)]);
  }

  resume(states: CadenceStates, now: number): void {
    for (const [type, state] of states) this.of(type)?.resume(state, now);
  }

  clear(): void {
    this.byType.clear();
  }

  private of(type: string): Cadence | undefined {
    if (!this.byType.has(type) && this.byType.size < MAX_CADENCES) this.byType.set(type, new Cadence());
    return this.byType.get(type);
  }
}
