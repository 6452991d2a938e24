import { regionSettings } from "../../../lib/settings/region.js";
import { codeEditor } from "../../shared/editor/code-editor.js";
import { button, toolbar } from "../../shared/editor/controls.js";
import type { Enrich } from "../../shared/editor/form.js";
import { settingOf } from "../../shared/editor/settings.js";
import { checkExpression } from "./expression.js";
import { samplePreview } from "./sample.js";

export const enrich: Enrich = async (form) => {
  samplePreview(form);
  codeEditor(form, "expression", checkExpression, ["and", "or", "in", "function"]);

  // Most sensors send their own position, so the map is fetched only when it is wanted.
  const panel = $("<div class='field-panel field-placer'>").insertAfter(form.row("positions"));
  const open = async (): Promise<void> => {
    panel.empty();
    const { sensorPlacer } = await import("./placer.js");
    if (!form.closed.aborted) sensorPlacer(form, panel);
  };
  const onPlan = settingOf(regionSettings, "extent", RED.nodes.node(form.get("index")) ?? {});
  if (onPlan || form.get("positions")) await open();
  else panel.append(toolbar(button("Place sensors on a map", "map-marker", () => void open())));
};
