import { ColourScale } from "../../../lib/raster/scale.js";
import type { MapSettings } from "../../../lib/settings/map.js";
import { coloursOf } from "../bands.js";
import type { Place, Request, View } from "../protocol.js";
import { element, fill } from "./dom.js";
import type { Feed, Viewer } from "./feed.js";
import { Header, type State } from "./header.js";
import { Legend } from "./legend.js";
import { Player } from "./player.js";
import { opacityOf, Scene, type Showing } from "./scene.js";
import { Toolbar } from "./toolbar.js";
import type { Picture } from "./unpack.js";

/** The longest wait that a timer can hold. */
const MAX_DELAY = 2 ** 31 - 1;

const NOTICES: Partial<Record<State, string>> = {
  waiting: "Waiting for the first map",
  stale: "This map is out of date",
  offline: "No connection to Node-RED",
};

/** The whole widget. */
export class FieldMap implements Viewer {
  private readonly header = new Header();
  private readonly legend = new Legend();
  private readonly notice = element("div", "notice");
  private readonly stage = element("div", "stage");
  private readonly toolbar: Toolbar;
  private readonly player: Player;
  private readonly scales = new Map<string, ColourScale>();
  private scene?: Scene;
  private current?: { view: View; picture: Picture };
  private staleAt = Infinity;
  private staleTimer?: number;

  constructor(
    private readonly root: HTMLElement,
    private readonly settings: MapSettings,
    private readonly feed: Feed,
    private readonly clicked: (place: Place) => void,
  ) {
    this.player = new Player(settings.autoplay, () => feed.refresh());
    this.toolbar = new Toolbar(settings, {
      zoom: (steps) => this.scene?.zoom(steps),
      fit: () => this.scene?.fit(),
      layersChanged: () => this.draw(),
      bandChanged: () => feed.refresh(),
    });
    fill(this.stage, this.toolbar.root, this.notice);
    fill(root, this.header.root, this.stage, this.legend.root, this.player.root);
    this.show();
    feed.start(this);
  }

  refresh(): void {
    this.feed.refresh();
  }

  wanted(): Pick<Request, "band" | "time"> {
    return { band: this.toolbar.band, time: this.player.time };
  }

  show(view?: View, picture?: Picture): void {
    this.current = view && picture && { view, picture };
    this.staleAt = performance.now() + (view?.freshFor ?? Infinity);
    if (!picture || !this.scene?.suits(picture)) {
      this.scene?.destroy();
      this.scene = undefined;
      this.player.time = undefined;
    }
    this.player.root.hidden = !view || (this.settings.history === 1 && !view.movie);
    this.toolbar.root.hidden = this.legend.root.hidden = !view;
    if (view && picture) {
      this.toolbar.offer(view.bands, picture.dots !== undefined);
      this.player.show(view, picture.time);
    }
    this.draw();
  }

  connectionChanged(): void {
    this.drawState();
  }

  destroy(): void {
    clearTimeout(this.staleTimer);
    this.feed.stop();
    this.player.stop();
    this.legend.destroy();
    this.scene?.destroy();
  }

  private draw(): void {
    const { settings, current } = this;
    this.drawState();
    if (!current) return this.header.show(settings.title);
    const { view, picture } = current;
    const { sensors, contours } = this.toolbar;
    const scale = this.scaleOf(view.band, view.range);
    const valueScale = this.scaleOf("value", view.valueRange);
    const showing: Showing = { picture, band: view.band, scale, valueScale, sensors, contours };
    this.header.show(coloursOf(view.band, settings).title ?? picture.sensorType ?? "Value", showing);
    this.legend.show(scale, opacityOf(settings, picture));
    this.legend.markEnds(scale, picture.cells);
    this.scene ??= new Scene(this.stage, picture, settings, this.clicked);
    this.scene.show(showing);
  }

  /** The same object while the range holds, so that the legend is left alone. */
  private scaleOf(band: string, range: View["range"]): ColourScale {
    const last = this.scales.get(band);
    const scale = last?.range.join() === range.join() ? last : new ColourScale(coloursOf(band, this.settings), range);
    this.scales.set(band, scale);
    return scale;
  }

  private drawState(): void {
    const state = this.state();
    const picture = this.current?.picture;
    const empty = picture?.cells.every(Number.isNaN);
    const emptiness =
      picture?.readings === 0 ? "No readings in this window" : "No readings within reach of this region";
    this.root.dataset.state = state;
    this.header.setState(state);
    fill(this.notice, NOTICES[state] ?? (empty && emptiness));

    clearTimeout(this.staleTimer);
    const left = this.staleAt - performance.now();
    if (left > 0) this.staleTimer = window.setTimeout(() => this.drawState(), Math.min(left + 1, MAX_DELAY));
  }

  private state(): State {
    if (!this.feed.connected) return "offline";
    if (!this.current) return "waiting";
    const { view, picture } = this.current;
    if (!view.movie && picture.time !== view.times.at(-1)) return "past";
    if (performance.now() >= this.staleAt) return "stale";
    return view.movie ? "movie" : view.freshFor === undefined ? "snapshot" : "live";
  }
}
