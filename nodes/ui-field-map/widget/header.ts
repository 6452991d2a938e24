import { element, fill } from "./dom.js";
import { formatCount, formatInstant, formatQuantity } from "./format.js";
import type { Showing } from "./scene.js";

/** How far the picture can be trusted to be the present. */
export type State = keyof typeof STATES;

const STATES = {
  waiting: "Waiting",
  live: "Live",
  past: "Earlier",
  movie: "Movie",
  snapshot: "Snapshot",
  stale: "Stale",
  offline: "Offline",
};

/** The title, what the frame was made from, its time and its state. */
export class Header {
  private readonly title = element("div", "title");
  private readonly facts = element("div", "facts");
  private readonly time = element("time", "time");
  private readonly state = Object.assign(element("span", "state"), { role: "status" });
  readonly root = element(
    "div",
    "header",
    element("div", "", this.title, this.state),
    element("div", "", this.facts, this.time),
  );

  show(title: string | undefined, showing?: Showing): void {
    const unit = showing?.scale.unit;
    fill(this.title, title, unit && element("span", "unit", unit));
    fill(this.facts, showing ? factsOf(showing).join(" · ") : "\u00a0");
    fill(this.time, showing && formatInstant(showing.picture.time));
    this.time.dateTime = showing ? new Date(showing.picture.time).toJSON() : "";
  }

  setState(state: State): void {
    if (this.state.dataset.state === state) return;
    this.state.dataset.state = state;
    fill(this.state, STATES[state]);
  }
}

function factsOf({ picture: { readings, dots, validation }, valueScale }: Showing): string[] {
  const sampled = dots && dots.ids.length < dots.total ? ` (${dots.ids.length.toLocaleString()} drawn)` : "";
  return [
    dots ? formatCount(dots.total, "sensor") + sampled : formatCount(readings, "reading"),
    dots?.flagged.length && `${dots.flagged.length} flagged`,
    validation?.n &&
      `RMSE ${formatQuantity(validation.rmse, valueScale.unit, 2)} (n = ${validation.n.toLocaleString()})`,
  ].filter((fact) => typeof fact === "string");
}
