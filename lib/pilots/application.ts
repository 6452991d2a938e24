import { listOf } from "../expression/tree.js";
import type { PilotsSettings } from "../settings/pilots.js";
import { Inputs, type InputsOptions } from "./inputs.js";
import { byConditions, bySignatures, type ModeFinder } from "./modes.js";
import type { Formula, Mode, Program } from "./program.js";

/** What a program computed at one time. NaN is a value that is not due, or is held back. */
export interface Tick {
  time: number;
  outputs: number[];
  errors: number[];
  /** Undefined while it is held back, and in a program without modes. */
  mode?: Mode;
  /** Present when the mode differs from the last one that was found. */
  change?: { previous?: Mode };
  /** Why values are held back, if any are. */
  held?: string;
}

/** A running program. A clock calls `start`, and then `tick` each time that it reaches `next`. */
export class Application {
  readonly inputs: Inputs;
  /** The time of the next tick; NaN before the start. */
  next = NaN;
  /** The shortest of the program's periods. */
  readonly fastest: number;
  private readonly periods: number[];
  /** For each period, how many have passed from the origin to its next tick. */
  private counts: number[] = [];
  private origin = 0;
  private readonly slots: Float64Array;
  private readonly findMode?: ModeFinder;
  private lastMode?: Mode;

  constructor(
    readonly program: Program,
    settings: PilotsSettings,
    options?: InputsOptions,
  ) {
    const { errors, outputs, signatures, conditions } = program;
    this.inputs = new Inputs(program, settings, options);
    this.periods = [...new Set([...errors, ...outputs].map(({ period }) => period))];
    this.fastest = Math.min(...this.periods);
    this.slots = new Float64Array(program.slots);
    if (signatures.length > 0) this.findMode = bySignatures(signatures, settings.omega, settings.tau);
    if (conditions.length > 0) this.findMode = byConditions(conditions);
  }

  /** Ticks are whole periods from `origin`, and none is before `from`. */
  start(origin: number, from = origin): void {
    this.origin = origin;
    this.counts = this.periods.map((period) => Math.ceil((from - origin) / period));
    this.next = Math.min(...this.periods.map((_, i) => this.timeOf(i)));
  }

  tick(): Tick {
    const { program, slots, next: time } = this;
    this.inputs.select(time, slots);
    const lacking = this.lacking();
    const errors = this.compute(program.errors);
    const mode = this.findMode?.(slots, time, this.isDue);
    if (program.modeSlot !== undefined) slots[program.modeSlot] = mode?.number ?? NaN;
    if (mode) for (const { slot, evaluate } of mode.estimates) slots[slot] = evaluate(slots);
    const outputs = this.compute(program.outputs);

    const unsent = program.errors.find(this.isHeld) ?? program.outputs.find(this.isHeld);
    const name = unsent?.name ?? (this.findMode && !mode ? "the mode" : undefined);
    const held = name && (lacking ?? `${name} is not a number`);
    const change = mode && mode.number !== this.lastMode?.number ? { previous: this.lastMode } : undefined;
    this.lastMode = mode ?? this.lastMode;
    this.advance();
    return { time, outputs, errors, mode, change, held };
  }

  private timeOf(rate: number): number {
    return this.origin + this.counts[rate] * this.periods[rate];
  }

  private readonly isDue = ({ period }: Formula): boolean => this.timeOf(this.periods.indexOf(period)) === this.next;

  private readonly isHeld = (formula: Formula): boolean => Number.isNaN(this.slots[formula.slot]);

  private compute(formulas: Formula[]): number[] {
    return formulas.map((formula) => {
      const value = formula.evaluate(this.slots);
      this.slots[formula.slot] = Number.isFinite(value) ? value : NaN;
      return this.isDue(formula) ? this.slots[formula.slot] : NaN;
    });
  }

  private lacking(): string | undefined {
    if (this.inputs.lost) return "the current position is not known";
    const names = this.inputs.names.filter((_, slot) => Number.isNaN(this.slots[slot]));
    return names.length > 0 ? `no data for ${listOf(names, "and")}` : undefined;
  }

  private advance(): void {
    let next = Infinity;
    for (let rate = 0; rate < this.periods.length; rate++) {
      if (this.timeOf(rate) === this.next) this.counts[rate]++;
      next = Math.min(next, this.timeOf(rate));
    }
    this.next = next;
  }
}
