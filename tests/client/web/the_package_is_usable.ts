import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import process from "node:process";
import { test } from "node:test";
import { buildFolder, scratchFile, serve, sourceFolder } from "./support/programs.js";

test("the packed library compiles and runs the manual's example, and its mirror is read-only", async (t) => {
  const top = dirname(scratchFile(t, "top"));
  const [library, user] = [join(top, "client/web"), join(top, "user")];
  const packages = join(buildFolder, "web.work/node_modules");
  const inFolder = (cwd: string, program: string, ...words: string[]) =>
    execFileSync(program, words, { cwd, encoding: "utf8" }).trim();

  const filter = (path: string) => !/web\/(node_modules|dist)$/.test(path);
  for (const folder of ["proto", "client/web"]) {
    cpSync(join(sourceFolder, folder), join(top, folder), { recursive: true, filter });
  }
  symlinkSync(packages, join(library, "node_modules"));
  const archive = join(library, inFolder(library, "npm", "pack", "--silent"));

  // As npm would install it, with only the dependencies that it declares.
  const installed = join(user, "node_modules/tickwire");
  mkdirSync(installed, { recursive: true });
  inFolder(installed, "tar", "--strip-components=1", "-xf", archive);
  const manifest = JSON.parse(readFileSync(join(installed, "package.json"), "utf8")) as {
    dependencies: object;
  };
  for (const name of Object.keys(manifest.dependencies)) {
    cpSync(join(packages, name), join(user, "node_modules", name), { recursive: true });
  }

  const server = await serve(t, "tickwire-server run arena --set opponents=0");
  const manual = readFileSync(join(sourceFolder, "docs/guides/browser.md"), "utf8");
  const example = /```ts\n(.*?)```/s.exec(manual)![1]!.replace("localhost:7777", server.tcp);
  const mistake = "// @ts-expect-error\n() => (client.me!.get('Body')!.x = 1);\n";
  writeFileSync(join(user, "example.mts"), example + mistake);
  const flags = ["--strict", "--module", "node16", "--target", "es2022", "example.mts"];
  cpSync(join(sourceFolder, "tests/released/api/version_1_1.ts"), join(user, "released.mts"));
  flags.push("released.mts");
  const tsc = spawnSync(process.execPath, [join(packages, "typescript/bin/tsc"), ...flags], {
    cwd: user,
    encoding: "utf8",
  });
  assert.equal(tsc.stdout, "");
  assert.match(
    inFolder(user, process.execPath, "example.mjs"),
    /^accepted\nann is at [\d.]+, [\d.]+$/,
  );
});

test("no modules import each other in a circle, even for their types", () => {
  const imports = (file: string) =>
    [...readFileSync(file, "utf8").matchAll(/from "(\.[^"]+)\.js"/g)]
      .map(([, path]) => join(dirname(file), `${path!}.ts`))
      .filter((path) => !path.includes("/generated/"));
  const checked = new Set<string>();
  const check = (file: string, way: string[]) => {
    assert.ok(!way.includes(file), [...way, file].join(" imports "));
    if (checked.has(file)) return;
    checked.add(file);
    for (const other of imports(file)) check(other, [...way, file]);
  };
  for (const entry of ["src/index.ts", "src/node.ts", "viewer/main.ts"]) {
    check(join(sourceFolder, "client/web", entry), []);
  }
  assert.ok(checked.size > 80);
});
