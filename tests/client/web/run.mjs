// Runs one suite of this folder against a finished build, with the packages that built its viewer.
// Usage: node tests/client/web/run.mjs BUILD_FOLDER SUITE [NODE_OPTION...]
import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import process from "node:process";
import { fileURLToPath, URL } from "node:url";

const [folder = "", suite = "", ...options] = process.argv.slice(2);
const source = fileURLToPath(new URL("../../..", import.meta.url));
const work = resolve(folder, "web.work");
const bundle = join(work, "tests", `${suite}.mjs`);

/** @type {(name: "esbuild") => {buildSync(options: object): void}} */
const load = createRequire(join(work, "package.json"));
load("esbuild").buildSync({
  entryPoints: [join(source, "tests/client/web", `${suite}.ts`)],
  outfile: bundle,
  alias: {
    tickwire: join(work, "src/index.ts"),
    "tickwire/node": join(work, "src/node.ts"),
    "tickwire-internals": join(work, "src"),
  },
  define: { BUILD_FOLDER: JSON.stringify(resolve(folder)), SOURCE_FOLDER: JSON.stringify(source) },
  external: ["playwright-core"],
  bundle: true,
  format: "esm",
  platform: "node",
  sourcemap: true,
  logLevel: "warning",
});

const { status } = spawnSync(process.execPath, ["--enable-source-maps", ...options, bundle], {
  stdio: "inherit",
});
process.exit(status ?? 1);
