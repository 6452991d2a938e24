import assert from "node:assert/strict";
import { closeForm, control, faults, openForm, problem, row, useEditor } from "../support/editor.mjs";
import { box, named, polygon } from "../support/shapes.mjs";

const TOWNS = JSON.stringify(
  named({ Japan: polygon(box(140, 37, 141, 38)), "<b>Iwaki</b>": polygon(box(140, 36, 141, 37)) }),
);

/** The line and the word that a code editor marks. */
const marked = (form) => form.locator(".field-code .fault").allTextContents();

describe("the forms of the nodes that ask questions", () => {
  const editor = useEditor();
  const flow = [
    { id: "index", type: "field-index", bounds: "140,37,141,38" },
    { id: "query", type: "field-query", index: "index" },
    { id: "algebra", type: "field-algebra", expression: "value" },
    { id: "probe", type: "field-probe" },
    { id: "zones", type: "field-zones" },
  ];
  let page;
  before(async () => (page = await editor.open(flow)));

  it("mark a query's fault where it stands, until it is mended", async () => {
    let form = await openForm(page, "query");
    const ask = (rest) => control(form, "query").fill(`SELECT RASTER(sensor.val, sensor.loc, st-idw)\n${rest}`);
    await ask("FORM sensors");
    assert.equal(
      await problem(form, "query"),
      'Query: line 2, column 1: expected ",", "as" or "from", but found "FORM"',
    );
    assert.deepEqual(await marked(form), ["2", "FORM"]);
    await ask("FROM sensors WINDOW 5parsecs");
    assert.match(await problem(form, "query"), /^Query: line 2, column 21: window /);
    assert.deepEqual(await marked(form), ["2", "5parsecs"]);

    await ask("FROM sensors\nWHERE INSIDE(@Japan, sensor.loc)");
    assert.match(await problem(form, "query"), /^Query: line 3, column 14: unknown region @Japan/);
    await closeForm(page);
    assert.match((await faults(page)).join(), /^query: .*line 3, column 14/);

    form = await openForm(page, "query");
    await control(form, "regions").fill(TOWNS);
    assert.deepEqual([await problem(form, "query"), await marked(form)], ["", []]);
    await closeForm(page);
    assert.deepEqual(await faults(page), []);
  });

  it("mark an expression's fault, and name the fields that a sound one needs", async () => {
    const form = await openForm(page, "algebra");
    await control(form, "expression").fill("t -\n  sqr(rh)");
    assert.match(
      await problem(form, "expression"),
      /^Expression: line 2, column 3: unknown function "sqr"; expected abs/,
    );
    assert.deepEqual(await marked(form), ["2", "sqr"]);
    await control(form, "expression").fill("t -\n  sqrt(rh)");
    assert.deepEqual(await marked(form), []);
    await row(form, "expression").getByText("Needs the fields t and rh.").waitFor();
    await closeForm(page, "cancel");
  });

  it("let a probe do without an index, and then hide what only an index needs", async () => {
    assert.deepEqual(await faults(page), []);
    const form = await openForm(page, "probe");
    assert.equal(await row(form, "window").isVisible(), false);
    await control(form, "index").selectOption("index");
    await row(form, "window").waitFor();
    await closeForm(page, "cancel");
  });

  it("list the zones that were pasted, as text", async () => {
    const form = await openForm(page, "zones");
    await control(form, "zones").fill(TOWNS);
    await row(form, "zones").getByText("Found: Japan, <b>Iwaki</b>").waitFor();
    await closeForm(page, "cancel");
  });
});
