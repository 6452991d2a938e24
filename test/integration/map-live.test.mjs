import assert from "node:assert/strict";
import { dashboard, sink } from "../support/flow.mjs";
import { assertNear, mapNode, MapView, NOON, PAGE, rasterOf, useDashboard } from "../support/map.mjs";
import { startNodeRed } from "../support/node-red.mjs";
import { until } from "../support/wait.mjs";

const ROOM = { extent: "0,0,10,10" };
/** A frame that is `value` everywhere, so many seconds after noon. */
const frameOf = (value) => rasterOf(ROOM, [{ x: 1, y: 1, value }], {}, NOON + 1000 * value);

async function assertShows(map, frame, value) {
  await map.shows(frame.time);
  assert.equal(await map.valueAt(await map.at(frame, 5, 5)), value);
}

describe("the dashboard map over time", () => {
  const rig = useDashboard();

  it("goes from waiting to live, stale, empty and cleared", async () => {
    const map = await rig.show({});
    const frame = await frameOf(1);
    map.send({ ...frame, refresh: 60_000 });
    await map.says("state", /Live/);
    await map.says("time", /1 Jan 2025, 12:00:01 UTC/);
    map.send({ ...frame, refresh: 1 });
    await map.says("state", /Stale/);
    await map.says("notice", /out of date/);
    await (await rig.open(map.id)).says("state", /Stale/);

    map.send({ ...(await rasterOf(ROOM, [], {}, NOON + 2000)), refresh: 60_000 });
    await map.says("notice", /No readings in this window/);
    assertNear((await map.look()).rgb(await map.at(frame, 2, 2)), [246, 246, 247], 3);
    rig.red.send(map.id, { reset: true });
    await map.says("notice", /Waiting/);
  });

  it("scrubs through recent frames, holds its place, and returns to the newest", async () => {
    const frames = await Promise.all([1, 2, 3, 4, 5].map(frameOf));
    const map = await rig.show({ history: 3 }, frames[0]);
    frames.slice(1, 4).forEach(map.send);
    await assertShows(map, frames[3], 4);
    await map.part("slider").press("Home");
    await assertShows(map, frames[1], 2);
    await map.part("slider").press("ArrowRight");
    await assertShows(map, frames[2], 3);
    map.send(frames[4]);
    await until(async () => (await map.part("slider").inputValue()) === "0");
    await assertShows(map, frames[2], 3);
    await map.says("state", /Earlier/);
    await map.button("Latest").click();
    await assertShows(map, frames[4], 5);
  });

  it("plays every frame of a movie in a loop", async () => {
    const readings = [0, 1, 2].map((value) => ({ x: 1, y: 1, value, time: NOON - (2 - value) * 20_000 }));
    const movie = await rasterOf(ROOM, readings, { frames: 3 });
    const map = await rig.show({ history: 1 }, movie);
    await map.says("state", /Movie/);
    await map.page.evaluate(() => {
      const time = document.querySelector(".field-map-time");
      window.seen = [];
      const note = () => window.seen.at(-1) === time.dateTime || window.seen.push(time.dateTime);
      new MutationObserver(note).observe(time, { attributes: true });
    });
    await map.button("Play").click();
    await map.page.waitForFunction(() => window.seen.length >= 5);
    await map.button("Pause").click();
    const seen = await map.page.evaluate(() => window.seen.slice(0, 5).map(Date.parse));
    assert.deepEqual(
      seen,
      [0, 1, 2, 0, 1].map((at) => movie.frames[at].time),
    );
  });

  it("skips to the newest frame in a browser that was held up", async () => {
    const frames = await Promise.all(Array.from({ length: 41 }, (_, value) => frameOf(value)));
    const map = await rig.show({}, frames[0]);
    await map.page.evaluate(() => {
      const { $socket } = document.querySelector("#app").__vue_app__._context.provides;
      window.received = 0;
      $socket.onAny((_, sent) => (window.received += sent?.packed || sent?.payload ? 1 : 0));
    });
    const debug = await map.page.context().newCDPSession(map.page);
    await debug.send("Debugger.enable");
    const paused = new Promise((resolve) => debug.once("Debugger.paused", resolve));
    void debug.send("Runtime.evaluate", { expression: "debugger" });
    await paused;
    frames.slice(1).forEach(map.send);
    await rig.red.statuses(map.id).next(({ text }) => text?.includes("12:00:40"));
    await debug.send("Debugger.disable");
    await assertShows(map, frames[40], 40);
    assert.equal(await map.page.evaluate(() => window.received), 1);
  });

  it("keeps two maps apart, and follows deploys and a lost connection without a reload", async () => {
    const [one, two, three] = await Promise.all([1, 2, 3].map(frameOf));
    const first = await rig.show({ width: 6 }, one);
    const second = new MapView(first.page, "second");
    const flow = (title) => [
      ...dashboard(),
      mapNode(first.id, { width: 6, title }),
      mapNode("second", { width: 6 }),
      sink("out"),
    ];
    await rig.red.deploy(flow("Full"));
    await first.says("title", /Full/);
    rig.red.send("second", { payload: two });
    await assertShows(second, two, 2);
    await rig.red.deploy(flow("Partial"), "nodes");
    await first.says("title", /Partial/);
    await assertShows(first, one, 1);

    await first.page.evaluate(() =>
      document.querySelector("#app").__vue_app__._context.provides.$socket.io.engine.close(),
    );
    await first.says("state", /Offline/);
    first.send(three);
    await assertShows(first, three, 3);
    await assertShows(second, two, 2);
  });

  it("fits the region when a hidden map is shown, and sends no clicks while disabled", async () => {
    const frame = await rasterOf({ bounds: "10,50,11,51" }, [{ lon: 10.5, lat: 50.5, value: 7 }]);
    const first = await rig.show({}, frame);
    const fitted = await first.part("field").boundingBox();
    rig.red.send(first.id, { visible: false, enabled: false });
    await first.root.waitFor({ state: "hidden" });
    const map = await rig.open(first.id);
    await map.part("field").waitFor({ state: "attached" });
    rig.red.send(map.id, { visible: true });
    await until(async () => (await map.part("field").boundingBox())?.width === fitted.width);

    const click = (share) => map.page.mouse.click(fitted.x + share * fitted.width, fitted.y + fitted.height / 2);
    await click(0.25);
    rig.red.send(map.id, { enabled: true, class: "enabled" });
    await map.page.locator(".nrdb-ui-widget.enabled").waitFor();
    await click(0.75);
    assert.ok((await rig.red.messages("out").next()).payload.lon > 10.5);
  });

  it("works by finger on a dark phone, and by keyboard", async () => {
    const frame = await rasterOf(ROOM, [
      { x: 1, y: 5, value: 1 },
      { x: 9, y: 5, value: 9 },
    ]);
    const page = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };
    const map = await rig.show({}, frame, { page, colors: { groupBg: "#181d24", bgPage: "#000000" } });
    assert.equal(await map.root.locator(".field-map").getAttribute("data-theme"), "dark");
    assert.ok(await map.page.evaluate(() => document.documentElement.scrollWidth <= 360));
    await map.page.touchscreen.tap(...(await map.at(frame, 9.2, 5.2)));
    await map.says("readout", /s1\s+read 9/);
    assert.equal((await rig.red.messages("out").next()).payload.sensor.id, "s1");

    const pick = async () => (await map.page.keyboard.press("Enter"), (await rig.red.messages("out").next()).payload);
    const middle = await pick();
    assertNear([middle.x, middle.y, middle.value], [5, 5, 5], 0.3);
    await map.page.keyboard.press("ArrowLeft");
    await until(async () => (await pick()).x < 4);
    await map.says("readout", /x 3\.\d m/);
  });

  it("loads under httpAdminRoot and httpNodeRoot, with the editor behind a login", async () => {
    const adminAuth = { type: "credentials", users: [{ username: "admin", password: "unusable", permissions: "*" }] };
    const settings = { httpAdminRoot: "/admin", httpNodeRoot: "/site", adminAuth };
    const red = await startNodeRed({ flows: [...dashboard(), mapNode("map"), sink("out")], settings });
    const page = await rig.browser.open(undefined, PAGE);
    try {
      red.send("map", { payload: await rasterOf({ bounds: "10,50,11,51" }, [{ lon: 10.5, lat: 50.5, value: 7 }]) });
      const outlines = page.waitForResponse(/\/admin\/resources\/.*outlines/);
      await page.goto(`${red.url}/site/dashboard/page`);
      await new MapView(page, "map").says("facts", /1 sensor/);
      assert.equal((await outlines).status(), 200);
    } finally {
      await page.close();
      await red.stop();
    }
    // Dashboard looks for its own icon outside httpNodeRoot.
    assert.deepEqual(
      rig.browser.errors.splice(0).filter((error) => !error.includes("/dashboard/favicon")),
      [],
    );
  });
});
