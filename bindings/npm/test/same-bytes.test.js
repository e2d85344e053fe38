// The WebAssembly is the native compiler: small, and byte for byte the same on the shaders in Test/.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { folderOf, NATIVE, PACKAGE, ROOT } from "./support.js";

/** Checks the golden files, and returns the modules. @param {string} program @param {string[]} words */
function goldenModules(program, ...words) {
  const folder = folderOf();
  const flags = ["golden", "--modules", folder, "Test", "baseResults"];
  const { status, stdout, stderr } = spawnSync(program, [...words, ...flags], { cwd: ROOT });
  assert.equal(status, 0, `${stdout}${stderr}`);
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const modules = paths.filter((path) => path.endsWith(".spv"));
  return new Map(modules.map((path) => [path, readFileSync(join(folder, path))]));
}

test("it is under 700 kB compressed", (context) => {
  const wasm = readFileSync(join(PACKAGE, "dist/hlspv.wasm"));
  const size = gzipSync(wasm).length;
  context.diagnostic(`${wasm.length} bytes, ${size} with gzip`);
  assert.ok(size < 700_000);
});

test("it matches the golden files, and gives the native modules", (context) => {
  const native = goldenModules(NATIVE);
  const ours = goldenModules(process.execPath, join(PACKAGE, "dist/bin.js"));
  context.diagnostic(`${native.size} modules`);
  assert.ok(native.size > 0);
  assert.deepEqual([...ours.keys()].sort(), [...native.keys()].sort());
  for (const [path, bytes] of native) {
    assert.ok(ours.get(path)?.equals(bytes), path);
  }
});
