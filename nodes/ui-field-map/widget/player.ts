import type { View } from "../protocol.js";
import { element, iconButton, setButton } from "./dom.js";
import { formatInstant } from "./format.js";

const STEP_MS = 250;
/** The last frame stays longer, so that one sees where the loop ends. */
const END_MS = 1200;

/** The time slider. */
export class Player {
  /** The time that the viewer has chosen; none while the map follows the newest frame. */
  time?: number;
  private readonly play = iconButton("Play", "play", () => this.toggle());
  private readonly slider = Object.assign(element("input", "slider"), { type: "range", ariaLabel: "Time" });
  private readonly latest = element("button", "latest", "Latest");
  readonly root = element("div", "player", this.play, this.slider, this.latest);
  private times: number[] = [];
  private shown = -Infinity;
  private timer?: number;

  constructor(
    private playing: boolean,
    private readonly changed: () => void,
  ) {
    this.slider.addEventListener("input", () => this.choose(this.slider.valueAsNumber));
    this.latest.addEventListener("click", () => this.choose(this.times.length - 1));
  }

  /** The next step waits for this, so that play is as slow as the link needs and misses no frame. */
  show({ times }: View, shown: number): void {
    this.times = times;
    this.shown = shown;
    this.draw();
    if (this.playing && times.length > 1) {
      this.timer ??= window.setTimeout(() => this.step(), shown === times.at(-1) ? END_MS : STEP_MS);
    }
  }

  stop(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.playing = false;
  }

  private toggle(): void {
    if (this.playing) return this.choose(this.times.indexOf(this.shown));
    this.playing = true;
    this.step();
  }

  private step(): void {
    this.timer = undefined;
    this.seek(this.times.find((time) => time > this.shown) ?? this.times[0]);
  }

  private choose(at: number): void {
    this.stop();
    this.seek(at < this.times.length - 1 ? this.times[at] : undefined);
  }

  private seek(time?: number): void {
    this.time = time;
    this.draw();
    this.changed();
  }

  private draw(): void {
    const { times, slider, time = Infinity } = this;
    const last = times.length - 1;
    const at = Math.min(times.filter((other) => other < time).length, last);
    slider.max = String(last);
    slider.value = String(at);
    slider.ariaValueText = formatInstant(times[at]);
    slider.style.setProperty("--played", `${last > 0 ? (100 * at) / last : 100}%`);
    slider.disabled = this.play.disabled = last < 1;
    this.latest.ariaPressed = String(this.time === undefined);
    if (this.playing) setButton(this.play, "Pause", "pause");
    else setButton(this.play, "Play", "play");
  }
}
