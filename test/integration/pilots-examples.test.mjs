import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { closeForm, control, exported, faults, openForm, problem, useEditor } from "../support/editor.mjs";
import { sink } from "../support/flow.mjs";
import { until } from "../support/wait.mjs";

const example = (name) => JSON.parse(readFileSync(new URL(`../../examples/pilots-${name}.json`, import.meta.url)));

describe("PILOTS in Node-RED", () => {
  const suite = useEditor();

  it("runs both examples, whose dashboards name a failure", async () => {
    const nodes = [
      ...new Map([...example("twice"), ...example("flight-plan")].map((node) => [node.id, node])).values(),
    ];
    const taps = ["twice", "flight"].map((name) => {
      nodes.find(({ id }) => id === `${name}-pilots`).wires[0].push(name);
      return { ...sink(name), z: `${name}-tab`, x: 100, y: 400 };
    });
    // Each simulation begins at the second in which its failure is about to show.
    for (const [name, second] of Object.entries({ twice: 7, flight: 17 })) {
      const source = nodes.find(({ id }) => id === `${name}-source`);
      source.func = `context.set("start", context.get("start") ?? Math.floor(Date.now() / 1000) - ${second});\n${source.func}`;
    }
    nodes.find(({ id }) => id === "flight-source").wires[0].push("pitot");
    await suite.red.deploy([...nodes, ...taps, { ...taps[1], id: "pitot" }]);
    const [twice, flight] = await Promise.all(
      ["twice", "flight"].map((path) => suite.visit(`${suite.red.url}/dashboard/${path}`)),
    );
    // The failures come round again, so a slow start only costs time.
    const diagnosis = (page, text) => page.getByText(text).waitFor({ timeout: 90_000 });

    await Promise.all([diagnosis(twice, /has stopped|Out of step/), diagnosis(flight, "Pitot tube failure")]);
    // The counter a has stopped at 8, so only its estimate keeps up with b.
    const estimated = await suite.red.messages("twice").next(({ payload }) => payload.checked_a > 9, 60_000);
    assert.equal(estimated.payload.checked_b, 2 * estimated.payload.checked_a);
    const reported = await suite.red.messages("pitot").next(({ payload }) => payload < 50, 60_000);
    const later = ({ timestamp }) => timestamp >= reported.timestamp;
    const { checked, crab } = (await suite.red.messages("flight").next(later, 60_000)).payload;
    assert.ok(Math.abs(checked - 100) < 2 && crab < -10 && crab > -18, `${checked} knots, ${crab}°`);
    for (const page of [twice, flight]) {
      await until(async () => (await page.locator(".nrdb-ui-chart canvas").count()) === 3, "three charts");
      await page.close();
    }
    assert.doesNotMatch(suite.red.log(), /\[(error|warn)\] \[/);
  });

  it("offers a first program, and marks a fault where it stands", async () => {
    const page = await suite.open([{ id: "pilots", type: "field-pilots" }]);
    const form = await openForm(page, "pilots");
    await form.getByRole("button", { name: "Start from an example" }).click();
    assert.equal(await problem(form, "program"), "");
    const text = await control(form, "program").inputValue();
    await control(form, "program").fill(text.replace("a - b", "a - bb"));
    assert.match(await problem(form, "program"), /line 7, column 12: unknown name "bb"/);
    assert.equal(await form.locator(".field-code-letters .fault").innerText(), "bb");
    await control(form, "program").fill(`/* a /* b */\nend */ ${text} // and`);
    const comments = await form.locator(".field-code-letters .comment").allTextContents();
    assert.equal(comments.join(""), "/* a /* b */end */// and");
    await control(form, "program").fill(text);
    await closeForm(page);
    assert.equal((await exported(page, "pilots")).program, text);
    assert.deepEqual(await faults(page), []);
  });
});
