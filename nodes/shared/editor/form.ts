import { parseSetting, type Setting } from "../../../lib/settings/declare.js";
import { flag, parseFlag, text } from "../../../lib/settings/types.js";
import { isVariable, type NodeDefinition } from "../definition.js";
import { problemsOf } from "./problems.js";
import type { EditorNode } from "./red.js";

/**
 * A node adds to its generated form by exporting this, as `enrich`, from `nodes/<type>/editor/enrich.ts`. That file
 * and all it imports are fetched when the form first opens. It is a separate bundle, with its own copy of each class.
 */
export type Enrich = (form: Form) => void | Promise<void>;

/** An open edit form. Node-RED saves what its controls hold. */
export class Form {
  readonly element: JQuery;
  private readonly prefix: string;
  /** The problems given to `report`, by setting. */
  readonly reported = new Map<string, string>();
  private readonly closing = new AbortController();

  constructor(
    readonly definition: NodeDefinition,
    readonly node: EditorNode,
  ) {
    this.prefix = definition.config ? "node-config-input" : "node-input";
    this.element = $(`#${this.prefix}-name`).last().closest(".field-form");
    for (const [name, setting] of Object.entries(definition.settings)) this.fill(name, setting);
    this.element.on("input change", () => this.showProblems());
    this.showProblems();
  }

  /** Aborts when the form closes. */
  get closed(): AbortSignal {
    return this.closing.signal;
  }

  row(name: string): JQuery {
    return this.element.find(`[data-setting="${name}"]`);
  }

  control(name: string): JQuery {
    return this.element.find(`#${this.prefix}-${name}`);
  }

  /** A property as it now stands in the form. */
  get(name: string): string {
    const control = this.control(name);
    return String(control.is(":checkbox") ? control.prop("checked") : (control.val() ?? ""));
  }

  set(name: string, value: string): void {
    this.control(name).val(value).trigger("change");
  }

  /** The node's properties as they would be saved. */
  values(): Record<string, string> {
    const names = Object.keys({ ...this.definition.settings, ...this.definition.uses });
    return Object.fromEntries(names.map((name) => [name, this.get(name)]));
  }

  /** Calls `listener` now, and whenever one of the named properties has changed. */
  watch(names: string[], listener: () => void): void {
    const state = (): string => names.map((name) => this.get(name)).join("\0");
    let last = state();
    this.element.on("input change", () => {
      if (last === (last = state())) return;
      listener();
    });
    listener();
  }

  /** Shows a problem that the setting's type cannot see, or clears it. */
  report(name: string, problem?: string): void {
    if (isVariable(this.get(name))) problem = undefined;
    if (problem === this.reported.get(name)) return;
    if (problem) this.reported.set(name, problem);
    else this.reported.delete(name);
    this.showProblems();
  }

  /** All that is wrong, by setting. */
  problems(): Map<string, string> {
    return new Map([...problemsOf(this.definition, this.values()), ...this.reported]);
  }

  close(): void {
    this.closing.abort();
  }

  /** A flow written by hand may lack a setting, or give it as a number, a list or an object. */
  private fill(name: string, setting: Setting): void {
    if (this.definition.secrets?.includes(name)) return;
    const control = this.control(name);
    const given = this.node[name];
    const written = parseSetting(name, { label: "", help: "", type: text }, given);
    const value = written ?? setting.default ?? "";
    // A variable or a mistake must be seen, not silently replaced.
    if (control.is(":checkbox")) {
      const checked = value === "" ? false : parseFlag(value);
      if (checked === undefined) control.attr("type", "text").val(value);
      else control.prop("checked", checked);
    } else if (control.is("select")) {
      if (control.val(value).val() !== value) control.append(new Option(value, value)).val(value);
    } else if (typeof given !== "string") control.val(written ?? "");
  }

  private showProblems(): void {
    const problems = this.problems();
    const changed: string[] = [];
    for (const [name, setting] of Object.entries(this.definition.settings)) {
      const problem = problems.get(name);
      const row = this.row(name).toggleClass("field-bad", problem !== undefined);
      row.find(".field-problem").text(problem ? `${setting.label}: ${problem}` : "");
      this.control(name).attr("aria-invalid", String(problem !== undefined));
      const idle = ["", setting.default ?? (setting.type === flag ? "false" : "")];
      if (setting.advanced && !idle.includes(this.get(name).trim())) changed.push(setting.label);
    }
    this.element.find(".field-advanced:has(.field-bad)").prop("open", true);
    this.element.find(".field-advanced > summary span").text(changed.join(", "));
  }
}
