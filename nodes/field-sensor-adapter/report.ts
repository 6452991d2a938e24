import type { NodeStatus } from "node-red";
import type { Intake } from "../../lib/ingest/reader.js";
import { explain, RejectTally } from "../../lib/ingest/rejects.js";
import type { Roster } from "../../lib/ingest/roster.js";
import type { Reject } from "../../lib/model/reading.js";
import { MINUTE } from "../../lib/model/units.js";
import { counted } from "../shared/status.js";

/** Each kind of reject is logged once in this time. */
const LOG_INTERVAL = 10 * MINUTE;

function some(names: string[], most = 3): string {
  const shown = names.slice(0, most).map((name) => (name.length > 30 ? `${name.slice(0, 30)}…` : name));
  return shown.join(", ") + (names.length > most ? ` +${names.length - most}` : "");
}

export interface Counts {
  accepted: number;
  rejected: number;
  /** By code. */
  rejects: Record<string, number>;
}

/** What an adapter has done, for its status and the log. */
export class Report {
  private readings = 0;
  private skipped = 0;
  private readonly rejects = new RejectTally();
  private readonly logged = new Map<string, number>();
  private lastReject = -Infinity;

  constructor(
    private readonly roster: Roster,
    private readonly warn: (text: string) => void,
  ) {}

  /** `refused` are those of the intake's readings that the index did not take. */
  add({ batches = [], rejects = [], skipped = 0, notes = [] }: Partial<Intake>, refused: Reject[]): void {
    for (const batch of batches) this.readings += batch.count;
    // Readings that waited through a deploy were counted by the adapter before this one.
    this.readings = Math.max(0, this.readings - refused.length);
    this.skipped += skipped;
    for (const note of notes) if (this.isDue("note")) this.warn(note);
    for (const reject of rejects) this.addReject(reject);
    for (const reject of refused) this.addReject(reject);
  }

  counts(): Counts {
    const rejects = Object.fromEntries(this.rejects.counts().map(({ count, example }) => [example.code, count]));
    return { accepted: this.readings, rejected: this.rejects.total, rejects };
  }

  status(): NodeStatus {
    const [lacking, types] = [this.roster.lacking(), [...this.roster.otherTypes]];
    const reasons = this.rejects.counts().map(({ count, example }) => `${counted(count)} ${example.code}`);
    const text = [
      `${counted(this.readings)} reading${this.readings === 1 ? "" : "s"}`,
      this.skipped > 0 && `${counted(this.skipped)} skipped${types.length > 0 ? ` (${some(types)})` : ""}`,
      reasons.length > 0 && `rejected ${some(reasons)}`,
      lacking.length > 0 && `no position: ${some(lacking, 5)}`,
    ];
    const troubled = lacking.length > 0 || performance.now() - this.lastReject < MINUTE;
    const fill = this.readings > 0 ? (troubled ? "yellow" : "green") : this.rejects.total > 0 ? "red" : "grey";
    return { fill, shape: "dot", text: text.filter(Boolean).join("; ") };
  }

  clear(): void {
    [this.readings, this.skipped, this.lastReject] = [0, 0, -Infinity];
    this.rejects.clear();
    this.roster.clear();
  }

  private addReject(reject: Reject): void {
    this.rejects.add(reject);
    this.lastReject = performance.now();
    if (this.isDue(reject.code)) this.warn(`${reject.code}: ${explain(reject)} The second output has every reject.`);
  }

  private isDue(kind: string): boolean {
    const now = performance.now();
    if (now - (this.logged.get(kind) ?? -Infinity) < LOG_INTERVAL) return false;
    this.logged.set(kind, now);
    return true;
  }
}
