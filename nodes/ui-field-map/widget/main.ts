import leafletStyle from "leaflet/dist/leaflet.css";
import type { MapSettings } from "../../../lib/settings/map.js";
import { element } from "./dom.js";
import { Feed, type Socket } from "./feed.js";
import { FieldMap } from "./field-map.js";
import { isLight } from "./ink.js";
import style from "./style.css";

/** The parts of a Dashboard component's instance that this one uses. */
interface Component {
  id: string;
  props: { settings: MapSettings; height?: number | string | null };
  state: { enabled?: boolean };
  $el: HTMLElement;
  $socket: Socket;
  $vuetify: { theme: { current: { colors: Record<string, string> } } };
  $dataTracker(id: string, onInput: () => void, onLoad: () => void): void;
  $watch<T>(read: () => T, changed: (value: T) => void, options: { immediate: boolean }): void;
  map?: FieldMap;
}

declare const Vue: { h(tag: string, attributes: object): unknown };

function isDark(hex = "#ffffff"): boolean {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
  return !isLight(red, green, blue);
}

/** Vue only gives the map its place on the page: a megabyte of cells has no business in reactive state. */
const FieldMapWidget = {
  name: "FieldMapWidget",
  inject: ["$socket", "$dataTracker"],
  props: ["id", "props", "state"],
  render(this: Component): unknown {
    return Vue.h("div", { class: ["field-map", { "field-map-auto": !Number(this.props.height) }] });
  },
  created(this: Component): void {
    const news = (): void => this.map?.refresh();
    this.$dataTracker(this.id, news, news);
  },
  mounted(this: Component): void {
    const appearance = (): string => {
      const dark = isDark(this.$vuetify.theme.current.colors["group-background"]);
      return JSON.stringify([this.props.settings, dark]);
    };
    const rebuild = (json: string): void => {
      const [settings, dark] = JSON.parse(json) as [MapSettings, boolean];
      this.map?.destroy();
      this.$el.dataset.theme = dark ? "dark" : "light";
      const feed = new Feed(this.$socket, this.id);
      this.map = new FieldMap(this.$el, settings, feed, (place) => this.state.enabled !== false && feed.click(place));
    };
    this.$watch(appearance, rebuild, { immediate: true });
  },
  unmounted(this: Component): void {
    this.map?.destroy();
  },
};

document.head.append(element("style", "", leafletStyle, style));
// Dashboard looks for the component under the names in package.json.
Object.assign(window, { "ui-field-map": { FieldMapWidget } });
