import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readAs } from "../../dist/lib/settings/types.js";
import { definitions } from "../../dist/nodes/definitions.js";
import { registerNode } from "../../dist/nodes/shared/runtime.js";
import { formOf } from "../../dist/tools/form-html.js";
import { helpPageOf } from "../../dist/tools/help-html.js";
import { REFERENCE_PATH, settingsReference } from "../../dist/tools/settings-reference.js";
import { sink } from "../support/flow.mjs";
import { loadFlow, unloadFlow } from "../support/node-red.mjs";

const root = join(import.meta.dirname, "../..");

describe("the nodes' definitions", () => {
  afterEach(unloadFlow);

  it("are one for each folder, named as it is", () => {
    const folders = readdirSync(join(root, "nodes")).filter((name) => name.includes("field-"));
    assert.deepEqual(definitions.map(({ type }) => type).sort(), folders.sort());
  });

  it("are registered without loading the engine or any library", () => {
    const script = `const events = new (require("node:events"))();
      require("./dist/nodes/register.js")({ events, nodes: { registerType: (type) => console.log(type) } });
      console.log(Object.keys(require.cache).join("\\n"))`;
    const lines = execFileSync(process.execPath, ["-e", script], { cwd: root, encoding: "utf8" }).split("\n");
    assert.deepEqual(
      lines.slice(0, definitions.length),
      definitions.map(({ type }) => type),
    );
    assert.deepEqual(
      lines.filter((path) => /node_modules|lib.engine|nodes.*node\.js$/.test(path)),
      [],
    );
  });

  it("are what docs/settings.md says", async () => {
    assert.ok(readFileSync(REFERENCE_PATH, "utf8") === (await settingsReference()), "it is out of date: npm run docs");
  });

  it("each have a row in docs/nodes.md", () => {
    const manual = readFileSync(join(REFERENCE_PATH, "../nodes.md"), "utf8");
    for (const { type } of definitions) assert.ok(manual.includes(`(settings.md#${type})`), type);
  });

  it("may not take a property that Node-RED uses", () => {
    const settings = { x: { label: "X", help: "" } };
    assert.throws(() => formOf({ type: "t", label: "t", settings }), /Node-RED uses the property "x"/);
  });

  it("turn property lists in their help into Node-RED's markup", () => {
    const page = helpPageOf(
      { settings: {} },
      "Does it.\n\n: payload (string | buffer) : The `file`\n  to read.\n\nMore.",
    );
    assert.match(
      page,
      /<dt>payload <span class="property-type">string \| buffer<\/span><\/dt><dd>The <code>file<\/code>\s+to read.<\/dd>/,
    );
    assert.match(page, /<p>More.<\/p>/);
  });
});

describe("what a node keeps", () => {
  afterEach(unloadFlow);

  it("outlives a deploy, but not the node or its subflow's instance", async () => {
    const starts = [];
    const counter = (RED) =>
      registerNode(RED, { type: "counter", settings: {} }, ({ keep }) => {
        starts.push(++keep(() => ({ count: 0 })).count);
        return {};
      });
    const place = { x: 0, y: 0, wires: [] };
    const empty = [
      { id: "tab", type: "tab" },
      { id: "sub", type: "subflow", in: [], out: [] },
      { id: "inner", type: "counter", z: "sub", ...place },
    ];
    const full = [
      ...empty,
      { id: "outer", type: "counter", z: "tab", ...place },
      { id: "instance", type: "subflow:sub", z: "tab", ...place },
    ];
    const flow = await loadFlow(full, { nodes: [counter] });
    for (const nodes of [full, empty, full]) await flow.deploy(nodes);
    assert.deepEqual(starts, [1, 1, 2, 2, 1, 1]);
  });
});

describe("a secret setting", () => {
  afterEach(unloadFlow);
  const type = readAs("8 characters or more", (text) => (text.length >= 8 ? text : undefined));
  const definition = {
    type: "locked",
    label: "locked",
    settings: { password: { label: "Password", help: "", type } },
    secrets: ["password"],
  };
  const locked = (RED) =>
    registerNode(RED, definition, ({ settings }) => ({ input: (_, send) => send({ payload: settings.password }) }));
  const load = (password) =>
    loadFlow([{ id: "it", type: "locked", password: "from the flow", wires: [["out"]] }, sink("out")], {
      nodes: [locked],
      credentials: { it: { password } },
    });

  it("comes from the credential store alone", async () => {
    const flow = await load("from the store");
    flow.send("it", {});
    assert.equal((await flow.messages("out").next()).payload, "from the store");
  });

  it("is not quoted when it is bad", async () => {
    assert.deepEqual((await load("short")).errors("it"), ["password: must be 8 characters or more"]);
  });

  it("is refused, not ignored, when only the flow has it", async () => {
    assert.match((await load("")).errors("it")[0], /^password: belongs in the credential store/);
  });

  it("is typed into a password box", () => {
    assert.match(formOf(definition), /<input type="password" id="node-input-password"/);
  });
});
