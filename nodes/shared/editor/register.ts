import { messageOf } from "../../../lib/model/errors.js";
import { credentialsOf, type NodeDefinition } from "../definition.js";
import { type Enrich, Form } from "./form.js";
import { problemsOf } from "./problems.js";
import type { EditorNode } from "./red.js";

const COLOUR = "#7fc8bd";

const openForms = new Map<string, Form>();

/** The last form that was saved for a node. It knows of problems that only a form's heavy parts can find. */
const savedForms = new WeakMap<EditorNode, Pick<Form, "reported"> & { values: Record<string, string> }>();

function problemAt(definition: NodeDefinition, node: EditorNode, name: string): string | undefined {
  const open = openForms.get(node.id);
  if (open) return open.problems().get(name);
  const saved = savedForms.get(node);
  const current = saved && plainSettingsOf(definition).every((key) => String(node[key] ?? "") === saved.values[key]);
  return (current && saved.reported.get(name)) || problemsOf(definition, node).get(name);
}

function plainSettingsOf({ settings, secrets }: NodeDefinition): string[] {
  return Object.keys(settings).filter((name) => !secrets?.includes(name));
}

function propertiesOf(definition: NodeDefinition): Record<string, object> {
  const uses = { ...definition.uses, ...(definition.widget && { group: "ui-group" }) };
  const checked = (name: string): object => ({
    value: "",
    label: definition.settings[name].label,
    // Node-RED takes a text as the reason only from a function of two parameters.
    validate(this: EditorNode, _: unknown, { label }: { label: string }): true | string {
      const problem = problemAt(definition, this, name);
      return problem === undefined || `${label}: ${problem}`;
    },
  });
  return {
    name: { value: "" },
    ...Object.fromEntries(
      Object.entries(uses).map(([name, type]) => [
        name,
        { type, required: !definition.optional?.includes(name), label: name },
      ]),
    ),
    ...(definition.widget && { order: { value: 0 }, width: { value: 0 }, height: { value: 0 } }),
    ...Object.fromEntries(plainSettingsOf(definition).map((name) => [name, checked(name)])),
  };
}

/** Config nodes are chosen from a list, where those without a name are told apart by their first setting. */
function labelOf(definition: NodeDefinition, node: EditorNode): string {
  const first = definition.config && plainSettingsOf(definition).find((name) => node[name]);
  return node.name || (first ? `${definition.label} ${String(node[first]).slice(0, 40)}` : definition.label);
}

/** Dashboard's picker needs a group's width, which a subflow does not know; there the numbers are typed. */
function prepareSize(form: Form): void {
  const picked = $.fn.elementSizer && !RED.nodes.subflow(form.node.z);
  for (const name of picked ? ["width", "height", "order"] : ["sizer"]) form.row(name).hide();
  for (const name of ["width", "height", "order"]) if (!form.get(name)) form.control(name).val(0);
  const inputs = { width: "#node-input-width", height: "#node-input-height", group: "#node-input-group" };
  if (picked) form.control("sizer").elementSizer?.(inputs);
}

async function enrich(form: Form, path?: string): Promise<void> {
  if (path) {
    const url = new URL((RED.settings.apiRootUrl ?? "") + path, document.baseURI);
    const module = (await import(url.href)) as { enrich: Enrich };
    if (!form.closed.aborted) await module.enrich(form);
  }
  form.element.addClass("field-ready");
}

function closeForm(this: EditorNode): void {
  openForms.get(this.id)?.close();
  openForms.delete(this.id);
}

/** Adds a node type to the editor. `enrichment` is where its `editor/enrich.ts` is served, if it has one. */
export function registerType(definition: NodeDefinition, enrichment?: string): void {
  const { k, ...defaults } = propertiesOf(definition);
  RED.nodes.registerType(definition.type, {
    category: definition.config ? "config" : "spatial field",
    ...(!definition.config && {
      color: COLOUR,
      icon: `${definition.type}.svg`,
      align: definition.widget ? "right" : "left",
      inputs: definition.inputs,
      outputs: definition.outputs.length,
      outputLabels: definition.outputs,
    }),
    defaults,
    ...(definition.secrets && { credentials: credentialsOf(definition) }),
    paletteLabel: definition.label,
    label(this: EditorNode): string {
      return labelOf(definition, this);
    },
    labelStyle(this: EditorNode): string {
      return this.name ? "node_label_italic" : "";
    },
    oneditprepare(this: EditorNode): void {
      const form = new Form(definition, this);
      openForms.set(this.id, form);
      if (definition.widget) prepareSize(form);
      enrich(form, enrichment).catch((error: unknown) => {
        console.error(error);
        RED.notify($("<p>").text(`Part of this form did not load: ${messageOf(error)}`), "warning");
      });
    },
    oneditsave(this: EditorNode): void {
      const form = openForms.get(this.id);
      if (!form) return;
      const values = form.values();
      savedForms.set(this, { values, reported: form.reported });
      // Node-RED compares with ==, and would keep a 0 that has been cleared.
      for (const name of plainSettingsOf(definition)) if (this[name] === 0 && values[name] === "") this[name] = "";
      closeForm.call(this);
    },
    oneditcancel: closeForm,
    oneditdelete: closeForm,
  });
  // Registration drops every one-letter property, to keep them for Node-RED's future use. It has no use for `k`,
  // which is the setting's name everywhere else, and a flow would lose its value on the next deploy.
  if (k) defaults.k = k;
}
