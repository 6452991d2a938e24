import { nameOf } from "../../../lib/geo/shape.js";
import { alarmSettings, zoneSettings } from "../../../lib/settings/zones.js";
import { note } from "../../shared/editor/controls.js";
import type { Enrich } from "../../shared/editor/form.js";
import { settingOf } from "../../shared/editor/settings.js";

const NAMES_SHOWN = 8;

export const enrich: Enrich = (form) => {
  const found = note().appendTo(form.row("zones"));
  form.watch(["zones", "nameField"], () => {
    const shape = settingOf(zoneSettings, "zones", form.values());
    const property = settingOf(zoneSettings, "nameField", form.values());
    const names =
      typeof shape === "object" ? shape.features.map((feature, i) => nameOf(feature, property) ?? i + 1) : [];
    const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : "";
    found.text(names.length > 0 ? `Found: ${names.slice(0, NAMES_SHOWN).join(", ")}${more}` : "");
  });
  form.watch(["threshold"], () => {
    for (const name of Object.keys(alarmSettings))
      form.row(name).toggleClass("field-idle", !form.get("threshold").trim());
  });
};
