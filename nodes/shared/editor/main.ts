// The editor's entry point: registers every node type.
import { messageOf } from "../../../lib/model/errors.js";
import { definitions } from "../../definitions.js";
import { credentialsOf, type NodeDefinition } from "../definition.js";
import { type Enrich, Form } from "./form.js";
import { problemsOf } from "./problems.js";
import type { EditorNode } from "./red.js";

/** Where each node's `editor/enrich.ts` is served, by node type. The build defines it. */
declare const ENRICHMENTS: Partial<Record<string, string>>;

const COLOUR = "#7fc8bd";

const openForms = new Map<string, Form>();

function propertiesOf(definition: NodeDefinition): Record<string, object> {
  const uses = { ...definition.uses, ...(definition.widget && { group: "ui-group" }) };
  const settings = Object.entries(definition.settings).filter(([name]) => !definition.secrets?.includes(name));
  const checked = (name: string, label: string): object => ({
    value: "",
    // Node-RED takes a text as the reason only from a function of two parameters.
    validate(this: EditorNode, value: unknown, options: { label: string }): true | string {
      const values = { ...(openForms.get(this.id)?.values() ?? this), [name]: value };
      const problem = problemsOf(definition, values).get(name);
      return problem === undefined || `${options.label}: ${problem}`;
    },
    label,
  });
  return {
    name: { value: "" },
    ...Object.fromEntries(Object.entries(uses).map(([name, type]) => [name, { type, required: true, label: name }])),
    ...(definition.widget && { order: { value: 0 }, width: { value: 0 }, height: { value: 0 } }),
    ...Object.fromEntries(settings.map(([name, { label }]) => [name, checked(name, label)])),
  };
}

/** Dashboard's picker needs a group's width, which a subflow does not know; there the numbers are typed. */
function prepareSize(form: Form): void {
  const picked = $.fn.elementSizer && !RED.nodes.subflow(form.node.z);
  for (const name of picked ? ["width", "height", "order"] : ["sizer"]) form.row(name).hide();
  for (const name of ["width", "height", "order"]) if (!form.get(name)) form.control(name).val(0);
  const inputs = { width: "#node-input-width", height: "#node-input-height", group: "#node-input-group" };
  if (picked) form.control("sizer").elementSizer?.(inputs);
}

async function enrich(form: Form): Promise<void> {
  const path = ENRICHMENTS[form.definition.type];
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

for (const definition of definitions) {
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
    defaults: propertiesOf(definition),
    ...(definition.secrets && { credentials: credentialsOf(definition) }),
    paletteLabel: definition.label,
    label(this: EditorNode): string {
      return this.name || definition.label;
    },
    labelStyle(this: EditorNode): string {
      return this.name ? "node_label_italic" : "";
    },
    oneditprepare(this: EditorNode): void {
      const form = new Form(definition, this);
      openForms.set(this.id, form);
      if (definition.widget) prepareSize(form);
      enrich(form).catch((error: unknown) => {
        console.error(error);
        RED.notify($("<p>").text(`Part of this form did not load: ${messageOf(error)}`), "warning");
      });
    },
    oneditsave: closeForm,
    oneditcancel: closeForm,
    oneditdelete: closeForm,
  });
}
