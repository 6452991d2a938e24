import { SettingError } from "../../../lib/model/errors.js";
import { formatLength } from "../../../lib/model/units.js";
import { parseSetting } from "../../../lib/settings/declare.js";
import { mapSettings } from "../../../lib/settings/map.js";
import { regionSettings } from "../../../lib/settings/region.js";
import { button, note, toolbar } from "../../shared/editor/controls.js";
import type { Form } from "../../shared/editor/form.js";
import { attempt, settingOf } from "../../shared/editor/settings.js";
import { indexOf } from "../../shared/editor/wiring.js";

/** The longer side in pixels of a picture that had to be made smaller. */
const SHRUNK_SIDE = 2400;
/** A picture may be stretched by this much without anyone seeing it. */
const STRETCH = 1.03;

function dataUrlOf(file: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

function shrunk(picture: HTMLImageElement): string {
  const ratio = Math.min(1, SHRUNK_SIDE / Math.max(picture.width, picture.height));
  const [width, height] = [picture.width, picture.height].map((side) => Math.ceil(side * ratio));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d")?.drawImage(picture, 0, 0, width, height);
  return canvas.toDataURL("image/webp", 0.8);
}

/** A file as the setting's value, made smaller if it is too large as it is. */
async function floorPlanOf(file: File): Promise<string> {
  const picture = Object.assign(new Image(), { src: await dataUrlOf(file) });
  await picture.decode();
  const refused = attempt(() => parseSetting("floorPlan", mapSettings.floorPlan, picture.src)) instanceof SettingError;
  return refused ? shrunk(picture) : picture.src;
}

function describe(form: Form, { naturalWidth: width, naturalHeight: height }: HTMLImageElement): string {
  const size = `${width} × ${height} pixels`;
  const extent = settingOf(regionSettings, "extent", indexOf(form.node) ?? {});
  if (!extent) return `${size}.`;
  const [across, down] = [extent[2] - extent[0], extent[3] - extent[1]];
  const covering = `${size} over ${formatLength(across)} × ${formatLength(down)}.`;
  const stretch = across / down / (width / height);
  if (stretch < STRETCH && stretch > 1 / STRETCH) return covering;
  return `${covering} It will be stretched: an extent ${formatLength((across * height) / width)} high would suit it.`;
}

/** Replaces the `floorPlan` text box with a file picker and a preview. */
export function floorPlanUpload(form: Form): void {
  const picker = $<HTMLInputElement>("<input type='file' accept='image/*'>").hide();
  const remove = button("Remove", "trash", () => form.set("floorPlan", ""));
  const caption = note();
  const preview = $<HTMLImageElement>("<img class='field-floor-plan' alt='The floor plan'>");
  const upload = button("Upload a picture", "upload", () => picker[0].click());
  form
    .control("floorPlan")
    .attr("type", "hidden")
    .after($("<div>").append(toolbar(upload, remove), picker, preview, caption));

  preview.on("load", () => caption.text(describe(form, preview[0])));
  picker.on("change", async () => {
    const file = picker[0].files?.[0];
    if (!file) return;
    picker.val("");
    try {
      form.set("floorPlan", await floorPlanOf(file));
    } catch {
      caption
        .empty()
        .append($("<span class='field-problem'>").text(`${file.name} is not a picture that this browser can read.`));
    }
  });
  form.watch(["floorPlan"], () => {
    const url = settingOf(mapSettings, "floorPlan", form.values());
    remove.toggle(form.get("floorPlan") !== "");
    preview.toggle(url !== undefined).attr("src", url ?? null);
    caption.text("");
  });
}
