import type { Model } from "../interpolate/method.js";
import { type Trials, WITNESSES } from "./trials.js";

/** How a rival has done against the leader, on the same readings. */
interface Tally {
  rival: Model;
  /** The loss that the rival saved, by witness. */
  gains: number[];
  /** What the leader had to lose. */
  stake: number;
}

/** A model and the evidence for replacing it. It is plain data, and is never changed. */
export interface Race {
  leader: Model;
  tallies: Tally[];
}

/** What a race is judged by. */
export interface Judge {
  trials: Trials;
  /** One for each trial. Lower is better. */
  losses(model: Model): Float64Array;
  /** What a gain is a share of, for a trial with that loss. */
  stake(loss: number): number;
}

/** How many standard errors a rival must gain. */
const MARGIN = 2;
/** A smaller share is not worth a change of map. */
const LEAST_GAIN = 0.005;
const MAX_OPENING_STEPS = 12;
/** Evidence fades to 1/e over this many further trials. */
const MEMORY = 5000;

/** Climbs from a model, by one window's evidence, until no rival is clearly better. */
export function open(leader: Model, rivalsOf: (leader: Model) => Model[], judge: Judge): Race {
  const all = [...judge.trials.readings.keys()];
  let race: Race = { leader, tallies: [] };
  for (let step = 0; step < MAX_OPENING_STEPS; step++) {
    race = advance({ leader, tallies: [] }, rivalsOf(leader), judge, all);
    if (race.leader === leader) break;
    leader = race.leader;
  }
  return race;
}

/** Adds the evidence of the `fresh` trials, and takes one step if all the evidence together is clear. */
export function advance({ leader, tallies: past }: Race, rivals: Model[], judge: Judge, fresh: number[]): Race {
  const kept = Math.exp(-fresh.length / MEMORY);
  const ours = judge.losses(leader);
  const stake = sum(fresh.map((trial) => judge.stake(ours[trial])));
  const tallies = rivals.map((rival): Tally => {
    const earlier = past.find((tally) => JSON.stringify(tally.rival) === JSON.stringify(rival));
    const gains = earlier?.gains.map((gain) => gain * kept) ?? new Array<number>(WITNESSES).fill(0);
    const theirs = judge.losses(rival);
    for (const trial of fresh) gains[judge.trials.witnesses[trial]] += ours[trial] - theirs[trial];
    return { rival, gains, stake: stake + kept * (earlier?.stake ?? 0) };
  });
  const [winner] = tallies.filter(isClear).sort((a, b) => sum(b.gains) - sum(a.gains));
  if (!winner) return { leader, tallies };
  // The old leader keeps its deficit, so that one odd window cannot bring it back.
  return { leader: winner.rival, tallies: [{ ...winner, rival: leader, gains: winner.gains.map((gain) => -gain) }] };
}

/** If the models were equally good, each witness's gain could as well have had the other sign. */
function isClear({ gains, stake }: Tally): boolean {
  return sum(gains) > Math.max(LEAST_GAIN * stake, MARGIN * Math.hypot(...gains));
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
