import { resolve } from "node:path";
import { formatTime } from "../model/units.js";
import type { Target } from "../settings/pilots.js";
import type { Tick } from "./application.js";
import { type Destination, openDestination } from "./destination.js";
import type { Program } from "./program.js";
import { formatHeader, formatLine } from "./wire.js";

/** Characters that are gathered for one write. */
const BATCH = 32_768;

interface Outlet {
  destination: Destination;
  valuesOf(tick: Tick): number[];
  lines: string;
}

export interface PublisherOptions {
  outputs: Target;
  errors: Target;
  live: boolean;
  /** Hears of changes of mode, of what is held back, and of peers that come and go. */
  note(text: string): void;
}

const keyOf = (target: Target): string => ("path" in target ? resolve(target.path) : `${target.host}:${target.port}`);

/** Writes ticks in the wire format. Outputs and errors that go to the same place make one stream. */
export class Publisher {
  /** The lines that have been written. */
  lines = 0;
  /** Why the last tick held values back. */
  held?: string;

  private constructor(
    private readonly outlets: Outlet[],
    private readonly note: PublisherOptions["note"],
  ) {}

  static async open(program: Program, { outputs, errors, live, note }: PublisherOptions): Promise<Publisher> {
    const outlets: Outlet[] = [];
    const add = async (target: Target, names: string[], valuesOf: Outlet["valuesOf"]): Promise<void> => {
      if (names.length === 0) return;
      const destination = await openDestination(target, formatHeader(names), live ? note : undefined);
      outlets.push({ destination, valuesOf, lines: "" });
    };
    const [outputNames, errorNames] = [program.outputs, program.errors].map((all) => all.map(({ name }) => name));
    if (keyOf(outputs) === keyOf(errors)) {
      const isNew = (_: unknown, i: number): boolean => !outputNames.includes(errorNames[i]);
      const names = outputNames.concat(errorNames.filter(isNew));
      await add(outputs, names, (tick) => tick.outputs.concat(tick.errors.filter(isNew)));
    } else {
      await add(outputs, outputNames, (tick) => tick.outputs);
      await add(errors, errorNames, (tick) => tick.errors);
    }
    return new Publisher(outlets, note);
  }

  /** Settles when all of the ticks have been handed on. */
  async publish(ticks: Iterable<Tick>): Promise<void> {
    for (const tick of ticks) {
      this.remark(tick);
      let isFull = false;
      for (const outlet of this.outlets) {
        const line = formatLine(tick.time, outlet.valuesOf(tick));
        if (line) this.lines++;
        outlet.lines += line;
        isFull ||= outlet.lines.length > BATCH;
      }
      if (isFull) await this.flush();
    }
    await this.flush();
  }

  async close(): Promise<void> {
    await Promise.all(this.outlets.map(({ destination }) => destination.close()));
  }

  private remark({ time, mode, change, held }: Tick): void {
    if (held !== this.held) this.note(`${formatTime(time)} ${held ? `held back: ${held}` : "nothing is held back"}`);
    if (mode && change) this.note(`${formatTime(time)} mode ${mode.number}: ${mode.label}`);
    this.held = held;
  }

  private async flush(): Promise<void> {
    const writes = this.outlets.map((outlet) => {
      const { lines } = outlet;
      outlet.lines = "";
      return lines && outlet.destination.write(lines);
    });
    await Promise.all(writes);
  }
}
