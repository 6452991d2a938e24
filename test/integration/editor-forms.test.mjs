/* global RED */
import assert from "node:assert/strict";
import { parseSetting } from "../../dist/lib/settings/declare.js";
import { definitions } from "../../dist/nodes/definitions.js";
import { closeForm, control, exported, faults, openForm, problem, row, useEditor } from "../support/editor.mjs";
import { dashboard } from "../support/flow.mjs";

const INDEX = { id: "field-index", type: "field-index", bounds: "13,52,14,53" };

/** A node as it might be written by hand: only what it cannot do without. */
const bare = ({ type, uses, widget }) =>
  type === INDEX.type ? INDEX : { id: type, type, ...uses, ...(widget && { group: "group" }) };

/** A setting's value, or the problem with it. */
function read(name, setting, given) {
  try {
    return { value: parseSetting(name, setting, given) };
  } catch ({ problem }) {
    return { problem };
  }
}

describe("every node's edit form", () => {
  const editor = useEditor();
  let page;
  before(async () => (page = await editor.open([...dashboard(), ...definitions.map(bare)])));

  it("loads no map, reader or colour scale before a form opens", () => {
    const { fetched } = editor;
    assert.ok(fetched.some((url) => url.endsWith("/field-interpolator.svg")));
    assert.deepEqual(
      fetched.filter((url) => url.includes("/resources/@spatial-field/")),
      [],
    );
  });

  it("takes a flow that leaves out every setting with a default", async () => {
    const needy = definitions.filter(({ settings }) => Object.values(settings).some(({ required }) => required));
    const invalid = (await faults(page)).map((fault) => fault.split(":")[0]);
    assert.deepEqual(invalid.sort(), needy.map(({ type }) => type).sort());
  });

  for (const definition of definitions) {
    const { type, config, label, secrets = [] } = definition;
    const settings = Object.entries(definition.settings).filter(([name]) => !secrets.includes(name));

    describe(type, () => {
      it("has an icon, and help that lists its settings", async () => {
        if (!config) {
          const icon = page.locator(`.red-ui-palette-node[data-palette-type="${type}"] .red-ui-palette-icon`);
          const [, url] = /url\("(.*)"\)/.exec(await icon.evaluate(({ style }) => style.backgroundImage));
          assert.ok(url.endsWith(`/${type}.svg`), url);
          assert.match(await (await fetch(new URL(url, editor.red.editorUrl))).text(), /<svg/);
        }
        await page.evaluate((type) => RED.sidebar.help.show(type), type);
        const help = page.locator(".red-ui-help", { has: page.locator(`h1:text-is("${label}")`) });
        assert.ok((await help.locator("p").first().textContent()).length > 30);
        const listed = await help.locator("dt .property-type").allTextContents();
        for (const [name] of settings) assert.ok(listed.includes(name), name);
      });

      it("folds advanced settings away, names a bad one as it is typed, and saves the defaults", async () => {
        const form = await openForm(page, type);
        const shown = await form
          .locator("[data-setting]:visible")
          .evaluateAll((rows) => rows.map((row) => row.dataset.setting));
        for (const [name, { advanced }] of settings) assert.ok(!advanced || !shown.includes(name), name);
        if (settings.some(([, { advanced }]) => advanced)) await form.locator("summary").first().click();

        const typed = await form
          .locator("[data-setting] > [type=text]:visible")
          .evaluateAll((inputs) => inputs.map(({ id }) => id));
        for (const [name, setting] of settings) {
          const { problem: expected } = read(name, setting, "<b>?#");
          if (!expected || !typed.some((id) => id.endsWith(`-input-${name}`))) continue;
          const before = await control(form, name).inputValue();
          await control(form, name).fill("<b>?#", { force: true });
          assert.equal(await problem(form, name), `${setting.label}: ${expected}`);
          await control(form, name).fill(before, { force: true });
        }
        const required = settings.filter(([, { required }]) => required);
        assert.equal(await form.locator(".field-bad").count(), required.length);
        await closeForm(page);

        const saved = await exported(page, type);
        for (const [name, setting] of settings) {
          assert.ok(name in saved, `${name} is saved`);
          assert.deepEqual(read(name, setting, saved[name]), read(name, setting, bare(definition)[name]), name);
        }
      });
    });
  }
});

describe("edit forms and flows written by hand", () => {
  const editor = useEditor();
  const interpolator = (settings) => [INDEX, { id: "it", type: "field-interpolator", index: INDEX.id, ...settings }];

  it("marks a node with a bad setting, and opens the form at it", async () => {
    const page = await editor.open(interpolator({ k: 0, method: "magic", window: "${WINDOW}" }));
    const [fault] = await faults(page);
    assert.match(fault, /Method: must be one of .*"magic"/);
    assert.match(fault, /Neighbours \(k\): must be all or a whole number/);
    assert.doesNotMatch(fault, /Window/);

    const form = await openForm(page, "it");
    assert.ok(await row(form, "k").isVisible());
    assert.equal(await control(form, "method").inputValue(), "magic");
    await control(form, "k").fill("4");
    await control(form, "method").selectOption("nearest");
    assert.equal(await form.locator("summary span").textContent(), "Neighbours (k)");
    await closeForm(page);
    assert.deepEqual(await faults(page), []);
    const { k, method, window } = await exported(page, "it");
    assert.deepEqual({ k, method, window }, { k: "4", method: "nearest", window: "${WINDOW}" });
  });

  it("keeps lists, switches and a variable in a switch's place, and lets a 0 be cleared", async () => {
    const page = await editor.open(
      interpolator({ bands: ["value", "age"], wholeWindow: "true", check: "${CHECK}", dots: 0 }),
    );
    const form = await openForm(page, "it");
    await form.locator("summary").click();
    await control(form, "dots").fill("");
    await closeForm(page);
    const { bands, wholeWindow, check, dots } = await exported(page, "it");
    assert.deepEqual([String(bands), wholeWindow, check, dots], ["value,age", true, "${CHECK}", ""]);
  });
});
