import { SettingError } from "../../../lib/model/errors.js";
import { ColourScale } from "../../../lib/raster/scale.js";
import { checkColours, type ColourSettings, colourSettings, SCALE_NAMES } from "../../../lib/settings/colour.js";
import { parseSettings } from "../../../lib/settings/declare.js";
import { Legend } from "../../ui-field-map/widget/legend.js";
import widgetStyle from "../../ui-field-map/widget/style.css";
import { note } from "./controls.js";
import type { Form } from "./form.js";
import { attempt, reportOn } from "./settings.js";

const SMOOTH_STOPS = 16;

function gradientOf(scale: ColourScale): string {
  const swatches = scale.swatches();
  const stops =
    swatches.length > 0
      ? swatches.map(({ colour }, at) => `${colour} 0 ${(100 * (at + 1)) / swatches.length}%`)
      : Array.from({ length: SMOOTH_STOPS + 1 }, (_, at) => scale.colourAt(at / SMOOTH_STOPS));
  return `linear-gradient(to right, ${stops.join()})`;
}

/** With no frame to look at, an automatic end of the range takes an example value. */
function exampleScale(settings: ColourSettings): ColourScale {
  const { min, max, midpoint, log } = settings;
  const beyond = (from: number, side: 1 | -1): number => (log ? from * 100 ** side : from + 100 * side);
  const above = midpoint ?? max;
  const low = min ?? (above === undefined ? Number(log) : !log && above > 0 ? 0 : beyond(above, -1));
  return new ColourScale(settings, [low, max ?? beyond(midpoint ?? low, 1)]);
}

/** Shows every colour scale beside the `scale` setting, and the legend that the form's settings give. */
export function scalePreview(form: Form): void {
  const choices = SCALE_NAMES.map((name) => {
    const bar = $("<span>").css("background", gradientOf(exampleScale(parseSettings(colourSettings, { scale: name }))));
    return $("<button>", { type: "button", text: name, value: name })
      .prepend(bar)
      .on("click", () => form.set("scale", name));
  });
  const legend = new Legend();
  const caption = note();
  const preview = $("<div class='field-legend'>").append($("<style>").text(widgetStyle), legend.root, caption);
  form.control("scale").after($("<div class='field-scales'>").append(choices), preview);
  form.closed.addEventListener("abort", () => legend.destroy());

  form.watch(Object.keys(colourSettings), () => {
    for (const choice of choices) choice.attr("aria-pressed", String(choice.val() === form.get("scale")));
    const settings = attempt(() => {
      const read = parseSettings(colourSettings, form.values());
      checkColours(read);
      return read;
    });
    reportOn(form, Object.keys(colourSettings), settings);
    preview.toggleClass("field-stale", settings instanceof SettingError);
    if (settings instanceof SettingError) return;
    const scale = exampleScale(settings);
    legend.show(scale, 1);
    const automatic = !scale.breaks && (settings.min === undefined || settings.max === undefined);
    caption.text([scale.unit, automatic && "Example values: the range follows the data."].filter(Boolean).join(" · "));
  });
}
