// The tarball, installed outside the checkout: its README's examples, its types and its command.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folderOf, NATIVE, PACKAGE, PIXEL } from "./support.js";

/** @param {string} cwd @param {string} program @param {string[]} words */
function run(cwd, program, ...words) {
  return execFileSync(program, words, { cwd, encoding: "utf8" });
}

function pack() {
  const folder = folderOf();
  return join(folder, run(PACKAGE, "npm", "pack", "--silent", "--pack-destination", folder).trim());
}

const tarball = pack();
const project = folderOf({ "package.json": '{ "type": "module" }', "a.hlsl": PIXEL.source });
run(project, "npm", "install", "--offline", "--no-audit", "--no-fund", tarball);

test("the README's examples have the right types, and print what they say", () => {
  const readme = readFileSync(join(project, "node_modules/hlspv/README.md"), "utf8");
  const code = [...readme.matchAll(/^```js\n(.*?)^```/gms)].map(([, text]) => text).join("");
  const promised = [...code.matchAll(/console\.log\(.*; \/\/ (.*\n)/g)].map(([, line]) => line);
  writeFileSync(join(project, "example.js"), code);
  assert.ok(promised.length);
  assert.equal(run(project, process.execPath, "example.js"), promised.join(""));
  const flags = "--noEmit --strict --allowJs --checkJs --module nodenext example.js";
  run(project, join(PACKAGE, "node_modules/.bin/tsc"), ...flags.split(" "));
});

test("it has the notices of what the WebAssembly holds", () => {
  for (const name of ["emscripten", "musl", "spirv-headers"]) {
    const notice = join(project, `node_modules/hlspv/dist/notices/${name}.txt`);
    assert.match(readFileSync(notice, "utf8"), /Permission is hereby granted/);
  }
});

test("the installed command gives the native bytes, and writes PNG", () => {
  const command = join(project, "node_modules/.bin/hlspv");
  run(project, command, "-T", "ps_6_0", "a.hlsl", "-Fo", "ours.spv");
  run(project, NATIVE, "-T", "ps_6_0", "a.hlsl", "-Fo", "native.spv");
  const read = (/** @type {string} */ name) => readFileSync(join(project, name));
  assert.deepEqual(read("ours.spv"), read("native.spv"));
  run(project, command, "run", "-T", "ps_6_0", "a.hlsl", "--size", "2x2", "--image", "a.png");
  assert.equal(read("a.png").toString("latin1", 1, 4), "PNG");
});
