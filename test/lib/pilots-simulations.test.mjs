// The simulations of Imai and Varela (2012), figures 8, 11 and 12.
import assert from "node:assert/strict";
import { applicationOf, DOUBLE, feed, rowOf } from "../support/pilots.mjs";

function randomFrom(seed) {
  return () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
}

describe("figure 8: the errors of two counters", () => {
  /** Each counter reports about once a second, close to a tick. `countOfA` may lag, or give nothing. */
  function errors(countOfA) {
    const random = randomFrom(8);
    const reports = Array.from({ length: 100 }, (_, i) => i + 1).flatMap((n) => [
      { name: "a", value: countOfA(n), time: n + 0.1 * (random() - 0.95) },
      { name: "b", value: 2 * n, time: n + 0.1 * (random() - 0.95) },
    ]);
    const application = applicationOf(DOUBLE);
    application.start(2000);
    return Array.from({ length: 98 }, () => {
      const now = application.next / 1000;
      for (const { name, value, time } of reports) {
        const isNew = time <= now && time > now - 1;
        if (isNew && value !== undefined) feed(application, `#${name}\n:${time}:${value}`);
      }
      return rowOf(application, application.tick());
    });
  }
  const share = (rows, value) => rows.filter(({ e }) => e === value).length / rows.length;

  it("(a) spikes when a report just misses a tick", () => {
    const rows = errors((n) => n);
    assert.deepEqual(new Set(rows.map(({ e }) => e)), new Set([0, 2, -2]));
    assert.ok(share(rows, 0) > 0.8);
  });

  it("(b) steps up when a falls a second behind", () => {
    const rows = errors((n) => (n < 30 ? n : n - 1));
    assert.ok(share(rows.slice(0, 28), 0) > 0.8);
    assert.ok(share(rows.slice(28), 2) > 0.8);
  });

  it("(c) grows by 2 a second when a stops", () => {
    const rows = errors((n) => (n <= 40 ? n : undefined));
    assert.ok(share(rows.slice(0, 39), 0) > 0.8);
    for (const { time, e } of rows.slice(40)) assert.ok([0, 2].includes(2 * (time - 40) - e), `${e} at ${time}`);
  });
});

describe("figures 11 and 12: a flight of 281 miles at 100 knots, steered by the crab angle", () => {
  const PROGRAM = `program flight;
    inputs
      vw, aw (x, y, z, t) using euclidean(x, y), closest(t), interpolate(z, 2);
      va, aa, vg (x, y, z, t) using euclidean(x, y), closest(t);
    outputs
      crab: asin(vw * sin(aa - aw) / hypot(va + vw * cos(aa - aw), vw * sin(aa - aw))) at every 10 sec;
      mode;
    errors
      e: vg - hypot(va + vw * cos(aa - aw), vw * sin(aa - aw));
    signatures
      s0(K): e = K, abs(K) < 5 "Normal";
      s1(K): e = K, 50 < K < 100 "Pitot tube failure";
  end`;
  const WIND_ANGLE = 1.35;
  const STATIONS = [0, 70, 140, 210, 280].map((x, i) => ({ x, speed: 20 + i / 2 }));

  /** The course runs along x. */
  function fly(readAirSpeed) {
    const application = applicationOf(PROGRAM);
    for (const { x, speed } of STATIONS) {
      const levels = [`${x},0,6000:0-20000:${speed - 4}`, `${x},0,9000:0-20000:${speed + 2}`];
      feed(application, `#vw,aw\n${levels.map((level) => `${level},${WIND_ANGLE}`).join("\n")}`);
    }
    application.start(0);
    const rows = [];
    for (let [x, y, heading, time] = [0, 0, 0, 0]; x < 281 && time < 20_000; time += 10) {
      const wind = STATIONS[Math.round(x / 70)].speed;
      const along = 100 * Math.cos(heading) + wind * Math.cos(WIND_ANGLE);
      const across = 100 * Math.sin(heading) + wind * Math.sin(WIND_ANGLE);
      feed(application, `#x,y,z\n:${time}:${x},${y},8000`);
      feed(
        application,
        `#va,aa,vg\n${x},${y},8000:${time}:${[readAirSpeed(time), heading, Math.hypot(along, across)]}`,
      );
      rows.push({ ...rowOf(application, application.tick()), x, y });
      heading += (rows.at(-1).crab - heading) / 4;
      [x, y] = [x + along / 360, y + across / 360];
    }
    return rows;
  }

  it("keeps its course with no error, and a crab angle that grows a little with the wind", () => {
    const rows = fly(() => 100);
    assert.ok(rows.at(-1).x > 280);
    assert.ok(rows.every(({ e, mode, y }) => Math.abs(e) < 1e-9 && mode === 0 && Math.abs(y) < 0.5));
    const growth = rows.at(-1).crab / rows[10].crab;
    assert.ok(growth > 1.05 && growth < 1.15, String(growth));
  });

  it("shows an iced pitot tube as an error that climbs to about 70 knots, and is steered off course", () => {
    const rows = fly((time) => Math.max(2, Math.min(100, 100 - (time - 5000) / 5)));
    const [before, icing, iced] = [rows.slice(0, 501), rows.slice(501, 540), rows.slice(600)];
    assert.ok(before.every(({ e, mode }) => Math.abs(e) < 1e-9 && mode === 0));
    assert.ok(icing.every(({ e }, i) => e > rows[500 + i].e));
    assert.ok(iced.length > 300);
    for (const { e, mode } of iced) assert.ok(e > 60 && e < 80 && mode === 1, `${e} in mode ${mode}`);
    assert.ok(iced.every(({ crab }) => crab / before.at(-1).crab > 3));
    assert.ok(Math.abs(rows.at(-1).y) > 20);
  });
});
