import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { runCli, scratchFolder, startCli } from "../support/cli.mjs";
import { DOUBLE, MANUAL, programInManual, rowsIn } from "../support/pilots.mjs";
import { endProcess } from "../support/program.mjs";
import { freePort, until } from "../support/wait.mjs";

const FILES = {
  "double.plt": DOUBLE,
  "fast.plt": DOUBLE.replace("1 sec", "50 msec"),
  "scale.plt": "program scale; inputs sum (t) using closest(t); outputs big: 10 * sum at every 50 msec; end",
  "slow.plt": "program slow; inputs sum (t) using closest(t); outputs big: 10 * sum at every 1 sec; end",
  "pump.plt": programInManual("pump"),
  "bad.plt": DOUBLE.replace("2 * a", "2 * c"),
  "a.txt": "#a\n:3:3\n:1:1\n:2:oops\n:2:2",
  "b.txt": "#b\r\n:1:2\r\n:2:5\r\n:3:6\r\n\r\n",
};
const REPLAY = ["double.plt", "--replay", "a.txt", "b.txt"];

describe("spatial-field pilots", () => {
  let cwd;
  const cleanUps = [];
  beforeEach(() => {
    cwd = scratchFolder();
    for (const [name, text] of Object.entries(FILES)) writeFileSync(join(cwd, name), text);
  });
  afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));

  const pilots = (args, options) => runCli(["pilots", ...args], { cwd, ...options });
  const column = (text, name) => rowsIn(text).map((row) => row[name]);

  async function serve(...args) {
    const started = startCli(["pilots", ...args], { cwd });
    cleanUps.push(() => endProcess(started.child));
    const { output } = started;
    const listening = () => /listening on 127\.0\.0\.1:(\d+)/.exec(output.stderr);
    return { ...started, port: Number((await until(listening, () => output.stderr))[1]) };
  }

  async function peer(port) {
    const socket = connect({ port, host: "127.0.0.1", noDelay: true }).on("error", () => {});
    cleanUps.push(() => socket.destroy());
    await once(socket, "connect");
    return socket;
  }

  async function receiver(port) {
    const seen = { text: "", sockets: [] };
    const server = createServer((socket) => seen.sockets.push(socket.on("data", (text) => (seen.text += text))));
    seen.close = () => {
      for (const socket of seen.sockets) socket.destroy();
      server.close();
    };
    cleanUps.push(seen.close);
    await once(server.listen(port, "127.0.0.1"), "listening");
    return seen;
  }

  it("replays files in any order from their first time to their last, and reports a bad line", async () => {
    const { status, stdout, stderr } = await pilots(REPLAY);
    const line = (second, values) => `:1970-01-01 00000${second}000+0000:${values}\r\n`;
    assert.equal(stdout, `#sum,e\r\n${line(1, "3,0")}${line(2, "7,1")}${line(3, "9,0")}\r\n`);
    assert.equal(stderr, 'a.txt, line 4: "oops" is not a number\n');
    assert.equal(status, 0);
  });

  it("writes a chosen range to files, which another program reads from stdin", async () => {
    await pilots([...REPLAY, "--from", 2, "--to", "1970-01-01T00:00:04Z", "--outputs", "o.txt", "--errors", "e.txt"]);
    assert.deepEqual(column(readFileSync(join(cwd, "e.txt"), "utf8"), "e"), [1, 0, 0]);
    const { stdout } = await pilots(["slow.plt", "--replay", "-"], { input: readFileSync(join(cwd, "o.txt")) });
    assert.deepEqual(column(stdout, "big"), [70, 90, 90]);
  });

  it("prints what the manual shows", async () => {
    const [, typed, shown] = /printf '(.*)' \|.*\n([^`]*)/.exec(MANUAL);
    const { stdout } = await pilots(["pump.plt", "--replay", "-"], { input: typed.replaceAll("\\n", "\n") });
    assert.equal(stdout, `${shown}\n`.replaceAll("\n", "\r\n"));
  });

  const REFUSED = [
    [["slow.plt", "--replay", "a.txt"], /"#a" names no input; expected sum[^]*no sample with a time was read/],
    [["bad.plt", "--replay", "a.txt"], /bad.plt, line 4, column 21: unknown name "c"/],
    [["double.plt", "--replay", "a.txt"], /nothing was computed: no data for b/],
    [["double.plt"], /either --replay .* or --input/],
    [[...REPLAY, "--outputs", "./b.txt"], /--outputs: would overwrite/],
    [[...REPLAY, "--errors", "20001"], /--errors: must be host:port or a file/],
    [[...REPLAY, "--from", "noon"], /--from: must be a time/],
    [[...REPLAY, "--follow", "c"], /--follow: "c" is not an input/],
  ];
  for (const [args, problem] of REFUSED) {
    it(`fails for ${args.join(" ")}`, async () => {
      const { status, stderr } = await pilots(args);
      assert.match(stderr, problem);
      assert.equal(status, 1);
    });
  }

  it("chains two live programs over sockets, with the paper's flags", async () => {
    const errorPort = await freePort();
    const errors = await receiver(errorPort);
    const second = await serve("scale.plt", "--input", 0);
    const to = (port) => `127.0.0.1:${port}`;
    const first = await serve("fast.plt", "-input", 0, "-outputs", to(second.port), "-errors", to(errorPort));
    await until(() => /held back: no data for a and b/.test(first.output.stderr));
    (await peer(first.port)).write(`#a\r\n:${Date.now() / 1000}:4\r\n`);
    const b = await peer(first.port);
    for (const character of `#b\r\n:${new Date().toISOString()}:11\r\n`) await sleep(1, b.write(character));
    await until(() => second.output.stdout.includes(":150\r\n") && errors.text.includes(":3\r\n"));

    first.child.kill("SIGTERM");
    assert.equal((await first.finished).status, 0);
    await until(() => errors.text.endsWith("\r\n\r\n"));
    assert.deepEqual(new Set(column(errors.text, "e")), new Set([3]));
    assert.deepEqual(new Set(column(second.output.stdout, "big")), new Set([150]));
  });

  it("chains a replay to a program on the replay clock, which ends with it", async () => {
    const second = await serve("slow.plt", "--input", 0, "--clock", "replay");
    await pilots([...REPLAY, "--outputs", `127.0.0.1:${second.port}`]);
    const { status, stdout } = await second.finished;
    assert.deepEqual([status, column(stdout, "big")], [0, [30, 70, 90]]);
  });

  it("survives bad lines, an endless line and peers that vanish", async () => {
    const { port, output } = await serve("fast.plt", "--input", 0);
    const said = (pattern) => until(() => pattern.test(output.stderr), `${pattern}`);
    (await peer(port)).end("#a,b\n::1,12");
    await said(/line 2: the connection closed before the line's end/);
    (await peer(port)).resetAndDestroy();
    (await peer(port)).end("POST / HTTP/1.1\r\n\r\n#a,b\n::1,99\n");
    await said(/not HTTP/);
    (await peer(port)).write(`#a,b\n:1:1,1\n${"9".repeat(3e6)}\n::1,125\n`);
    await said(/line 2: a at 1970.* recorded data needs the replay clock\n.*line 3: it is over 65,536/);
    await until(() => output.stdout.includes("126,123"));
    assert.deepEqual(new Set(column(output.stdout, "sum")), new Set([126]));
  });

  it("keeps lines for a receiver that is away, and starts each connection with the header", async () => {
    const to = await freePort();
    const { port, output } = await serve("fast.plt", "--input", 0, "--outputs", `127.0.0.1:${to}`);
    (await peer(port)).write("#a,b\n::1,2\n");
    await until(() => /is away/.test(output.stderr) && rowsIn(output.stdout).length > 2);
    const first = await receiver(to);
    await until(() => first.text.includes(":3\r\n"));
    assert.equal(rowsIn(first.text)[0].time, rowsIn(output.stdout)[0].time);
    first.close();
    await until(() => /is connected[^]*is away/.test(output.stderr));
    const second = await receiver(to);
    await until(() => /^#sum\r\n:.*:3\r\n/.test(second.text));
  });
});
