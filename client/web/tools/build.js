// Builds the files that a server embeds: the viewer, and the library as tickwire.js.
// Usage: npm run build -- FOLDER
// Packages and generated code go to FOLDER.work, so the source tree is only read.
import { execFileSync, execSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import process from "node:process";
import { fileURLToPath, URL } from "node:url";

const [folder, ...extra] = process.argv.slice(2);
if (!folder || extra.length > 0) {
  process.stderr.write("usage: npm run build -- FOLDER\n");
  process.exit(2);
}
const source = fileURLToPath(new URL("..", import.meta.url));
const output = resolve(process.env["INIT_CWD"] ?? "", folder);
const work = `${output}.work`;

for (const name of ["package.json", "package-lock.json", "src", "viewer"]) {
  rmSync(join(work, name), { recursive: true, force: true });
  cpSync(join(source, name), join(work, name), { recursive: true });
}

const lock = join(work, "package-lock.json");
const installed = join(work, "node_modules", ".installed-lock.json");
if (!existsSync(installed) || !readFileSync(installed).equals(readFileSync(lock))) {
  const flags = "--include=dev --ignore-scripts --prefer-offline --no-audit --no-fund";
  execSync(`npm ci --prefix . --loglevel=error ${flags}`, { cwd: work, stdio: "inherit" });
  cpSync(lock, installed);
}

execFileSync(process.execPath, [join(source, "tools/generate.js"), join(source, "../../proto")], {
  cwd: work,
  stdio: "inherit",
});

/** @type {(name: "esbuild") => typeof import("esbuild")} */
const load = createRequire(lock);
await load("esbuild").build({
  absWorkingDir: work,
  entryPoints: {
    tickwire: "src/index.ts",
    viewer: "viewer/main.ts",
    style: "viewer/style.css",
    index: "viewer/index.html",
    icon: "viewer/icon.svg",
  },
  alias: { tickwire: "./tickwire.js" },
  external: ["./tickwire.js"],
  loader: { ".html": "copy", ".svg": "copy" },
  tsconfigRaw: {},
  outdir: output,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  logLevel: "warning",
});
