// The WebAssembly is the native compiler: small, and byte for byte the same on the shaders in Test/.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { Compiler, type Files } from "../src/compiler";
import { HLSPV, ROOT, SCRATCH, SITE } from "./support";

const TESTS = join(ROOT, "Test");
const wasm = readFileSync(join(SITE, "hlspv.wasm"));

function filesUnder(folder: string): Files {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
  return Object.fromEntries(
    paths
      .filter((path) => statSync(join(folder, path)).isFile())
      .map((path) => [path, readFileSync(join(folder, path))]),
  );
}

/** The command line of each of a shader's cases, as `hlspv golden` finds them. */
function casesOf(name: string, source: string): string[] {
  const lines = [...source.matchAll(/^\uFEFF?\/\/ hlspv:(.*)$/gm)].map((match) => match[1]);
  if (!lines.length && /\.(vert|tesc|tese|geom|frag|comp|task|mesh)$/.test(name)) {
    return [name];
  }
  return lines.map((line) => (line.includes("--stage") ? line : `${line} ${name}`));
}

function hex(bytes: ArrayBufferView): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength).toString("hex");
}

test("it is under 500 kB compressed", (context) => {
  const size = gzipSync(wasm).length;
  context.diagnostic(`${wasm.length} bytes, ${size} with gzip`);
  assert.ok(size < 500_000);
});

test("it gives the native compiler's modules", async (context) => {
  const folder = join(SCRATCH, "modules");
  spawnSync(HLSPV, ["golden", "--modules", folder, TESTS, join(SCRATCH, "no-results")], {
    stdio: "ignore",
  });
  const native = Object.entries(filesUnder(folder)).filter(([path]) => !path.includes("/"));
  const files = filesUnder(TESTS);
  const compiler = await Compiler.load(wasm);

  let compared = 0;
  for (const name of Object.keys(files).filter((path) => !path.includes("/"))) {
    const ours = casesOf(name, new TextDecoder().decode(files[name])).flatMap(
      (line) => compiler.compile(line, files).modules,
    );
    const theirs = native.filter(([path]) => path.replace(/\.\d+\.[^.]+\.spv$/, "") === name);
    assert.deepEqual(
      ours.map(({ bytes }) => hex(bytes)).sort(),
      theirs.map(([, bytes]) => hex(bytes)).sort(),
      name,
    );
    compared += ours.length;
  }
  context.diagnostic(`${compared} modules`);
  assert.ok(compared > 0);
  assert.equal(compared, native.length);
});
