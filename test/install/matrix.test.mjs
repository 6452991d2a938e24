// Installs the package as a stranger would, outside the checkout. The git URL gives the last commit.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { definitions } from "../../dist/nodes/definitions.js";
import { parseAsc } from "../support/asc.mjs";
import { launchBrowser } from "../support/browser.mjs";
import { scratchFolder } from "../support/cli.mjs";
import { editorReady, exported, faults } from "../support/editor.mjs";
import { chain, dashboard, sink } from "../support/flow.mjs";
import { MapView, mapNode, PAGE } from "../support/map.mjs";
import { startNodeRed } from "../support/node-red.mjs";

const root = join(import.meta.dirname, "../..");
const { name } = JSON.parse(readFileSync(join(root, "package.json")));
const DASHBOARD = "@flowfuse/node-red-dashboard";
const PLATFORMS = [
  { nodeRed: "4.1", major: 20 },
  { nodeRed: "5", major: 24 },
];

/** Runs a program with the given Node.js first on the path, and with compilers that only fail. */
async function run(node, cwd, program, ...args) {
  const inherited = Object.entries(process.env).filter(
    ([key]) => !/^npm_(?!config_)|^npm_config_(local_prefix|prefix)$/i.test(key),
  );
  const env = {
    ...Object.fromEntries(inherited),
    PATH: dirname(node) + delimiter + process.env.PATH,
    CC: "false",
    CXX: "false",
  };
  const failed = (error) => assert.fail(`${program} ${args.join(" ")}\n${error.stdout}${error.stderr}`);
  return (await promisify(execFile)(program, args, { cwd, env }).catch(failed)).stdout;
}

async function install(node, ...packages) {
  const folder = scratchFolder();
  writeFileSync(join(folder, "package.json"), '{"name": "user", "private": true}');
  await run(node, folder, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", ...packages);
  return folder;
}

const flow = (withDashboard) => [
  { id: "index", type: "field-index", bounds: "10,50,11,51", size: 64, lateness: 0 },
  ...chain(
    { id: "adapter", type: "field-sensor-adapter", index: "index" },
    { id: "interpolator", type: "field-interpolator", index: "index", window: "1min", slide: "1s", k: 4 },
    { id: "union", type: "field-grid-union", wires: [withDashboard ? ["map"] : []] },
    { id: "writer", type: "field-raster-writer" },
    sink("out"),
  ),
  ...(withDashboard ? [...dashboard(), mapNode("map", { wires: [[]] })] : []),
];

describe("the installed package", () => {
  let browser, tarball, packed;

  before(async () => {
    const folder = scratchFolder();
    const [{ filename, files }] = JSON.parse(
      await run(process.execPath, root, "npm", "pack", "--json", "--pack-destination", folder),
    );
    [tarball, packed] = [join(folder, filename), files.map(({ path }) => path)];
    browser = await launchBrowser();
  });
  after(() => browser?.close());

  it("holds only what runs", () => {
    const wanted =
      /^(dist\/(lib|nodes)\/.*\.(js|html|svg)|dist\/lib\/.*\.d\.ts|resources\/.*|examples\/.*\.json|package\.json|README\.md|LICENSE)$/;
    assert.deepEqual(
      packed.filter((path) => !wanted.test(path)),
      [],
    );
  });

  for (const { nodeRed, major } of PLATFORMS) {
    describe(`on Node-RED ${nodeRed} with Node ${major}`, () => {
      const node = process.env[`NODE_${major}`];
      let program;

      before(async () => {
        assert.ok(node, `Set NODE_${major} to the path of Node.js ${major}.`);
        assert.match(await run(node, root, "node", "--version"), new RegExp(`^v${major}\\.`));
        program = join(await install(node, `node-red@${nodeRed}`), "node_modules/node-red/red.js");
      });

      // Each source meets Dashboard on one platform and goes without it on the other.
      for (const source of ["tarball", "git"]) {
        const withDashboard = (source === "tarball") === (major === 20);
        describe(`from ${source}, ${withDashboard ? "with" : "without"} Dashboard`, () => {
          let userDir;

          before(async () => {
            const from = source === "git" ? `git+${pathToFileURL(root)}` : tarball;
            userDir = await install(node, from, ...(withDashboard ? [DASHBOARD] : []));
          });

          it("runs the command", async () => {
            writeFileSync(join(userDir, "readings.csv"), "x,y,value\n0.5,0.5,1\n2.5,0.5,5\n");
            const flags = "raster readings.csv --extent 0,0,3,1 --cell 1 --format asc".split(" ");
            assert.deepEqual(
              parseAsc(await run(node, userDir, "node_modules/.bin/spatial-field", ...flags)).cells,
              [1, 3, 5],
            );
          });

          it("has types that resolve", async () => {
            const lines = [
              `import { type Raster, SpatialField } from "${name}";`,
              `const field = new SpatialField({ extent: [0, 0, 1, 1] });`,
              `export const raster: Promise<Raster> = field.raster({ k: 4 });`,
              "// @ts-expect-error There is no such setting.",
              `void field.raster({ neighbours: 4 });`,
            ];
            writeFileSync(join(userDir, "program.mts"), lines.join("\n"));
            const flags = [
              "--noEmit",
              "--strict",
              "--module",
              "nodenext",
              "--types",
              "node",
              "--typeRoots",
              join(root, "node_modules/@types"),
            ];
            await run(node, userDir, join(root, "node_modules/.bin/tsc"), ...flags, "program.mts");
          });

          for (const guarded of [false, true]) {
            it(`shows its nodes and examples and makes a map${guarded ? ", under other roots and a login" : ""}`, () =>
              checkNodeRed({ node, program, userDir }, withDashboard, guarded));
          }
        });
      }
    });
  }

  async function checkNodeRed(installed, withDashboard, guarded) {
    const password = createRequire(installed.program)("bcryptjs").hashSync("secret", 4);
    const adminAuth = { type: "credentials", users: [{ username: "admin", password, permissions: "*" }] };
    const settings = guarded ? { httpAdminRoot: "/admin", httpNodeRoot: "/site", adminAuth } : {};
    const red = await startNodeRed({ flows: flow(withDashboard), settings, installed });
    const pages = [];
    try {
      red.send("adapter", { payload: { id: "a", lon: 10.5, lat: 50.5, value: 7 } });
      assert.equal(Buffer.from((await red.messages("out").next()).payload).toString("latin1", 1, 4), "PNG");

      const editor = await browser.open(red.editorUrl);
      pages.push(editor);
      if (guarded) {
        await editor.fill("#node-dialog-login-username", "admin");
        await editor.fill("#node-dialog-login-password", "secret");
        await editor.click("#node-dialog-login-submit");
      }
      await editorReady(editor);
      await checkEditor(editor, installed.userDir, withDashboard);

      if (withDashboard) {
        const page = await browser.open(`${red.url}${settings.httpNodeRoot ?? ""}/dashboard/page`, PAGE);
        pages.push(page);
        const map = new MapView(page, "map");
        await map.says("facts", /1 sensor/);
        const { x, y, width, height } = await map.part("field").boundingBox();
        assert.equal(await map.valueAt([x + width / 2, y + height / 2]), 7);
      }
      assert.doesNotMatch(red.log(), /\[error\]|\[warn\].*(spatial-field|field-)/);
    } finally {
      await Promise.all(pages.map((page) => page.close()));
      await red.stop();
    }
    // The editor is refused before the login, and Dashboard looks for its own icon outside httpNodeRoot.
    const expected = (error) => guarded && /status of 401|\/dashboard\/favicon/.test(error);
    assert.deepEqual(
      browser.errors.splice(0).filter((error) => !expected(error)),
      [],
    );
  }

  async function checkEditor(editor, userDir, withDashboard) {
    for (const { type, config } of definitions) {
      assert.ok(
        (await editor.evaluate((type) => window.RED.nodes.getNodeHelp(type), type)).length > 200,
        `help of ${type}`,
      );
      if (config) continue;
      const style = await editor.locator(`[data-palette-type="${type}"] .red-ui-palette-icon`).getAttribute("style");
      const icon = await editor.request.get(new URL(/url\("?(.*?)"?\)/.exec(style)[1], editor.url()).href);
      assert.equal(await icon.text(), readFileSync(join(root, `nodes/${type}/icons/${type}.svg`), "utf8"));
    }
    // Node-RED reserves one-letter properties, and the editor has to put this one back.
    assert.equal((await exported(editor, "interpolator")).k, 4);
    const examples = readdirSync(join(userDir, "node_modules", name, "examples"));
    assert.deepEqual(examples, readdirSync(join(root, "examples")));
    for (const example of examples) {
      const path = `library/examples/flows/${name}/${example.replace(".json", "")}`;
      const nodes = await editor.evaluate((path) => window.$.getJSON(path), path);
      const needsOthers = nodes.some(({ type }) => type === "worldmap" || (!withDashboard && type.startsWith("ui-")));
      if (!needsOthers)
        await editor.evaluate((nodes) => void window.RED.view.importNodes(nodes, { generateIds: true }), nodes);
    }
    assert.deepEqual(await faults(editor), []);
  }
});
