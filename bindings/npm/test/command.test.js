// The command, on files in memory and on real ones.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { load } from "hlspv";
import { PNG } from "pngjs";
import { bufferOf, folderOf, NATIVE, PACKAGE, PIXEL } from "./support.js";

const hlspv = await load();
const EXPECTED = bufferOf(hlspv.compile(PIXEL).spirv);

/** @param {string} cwd @param {string} line @param {string} [input] */
function onDisk(cwd, line, input) {
  const words = [join(PACKAGE, "dist/bin.js"), ...line.split(" ")];
  return spawnSync(process.execPath, words, { cwd, input, encoding: "utf8" });
}

test("run draws the native pixels, from a picture or a PNG", () => {
  const source = `Texture2D image; SamplerState smooth;
    float4 main(float4 at : SV_Position) : SV_Target {
      float4 texel = image.Sample(smooth, at.xy / 23);
      return float4(pow(texel.rg, 2.2), frac(sin(at.x * 12.9898 + at.y) * 43758.5), 1);
    }`;
  const image = new PNG({ width: 3, height: 2 });
  image.data.set(image.data.map((_, index) => index * 37));
  const folder = folderOf({ "a.hlsl": source, "in.png": PNG.sync.write(image) });
  const line = "run -T ps_6_0 a.hlsl --set image=@in.png --size 40x30 --image";
  const pixelsOf = (/** @type {string} */ name) =>
    PNG.sync.read(fs.readFileSync(join(folder, name))).data;
  execFileSync(NATIVE, `${line} native.png`.split(" "), { cwd: folder });

  assert.equal(onDisk(folder, `${line} ours.png`).stderr, "");
  assert.deepEqual(pixelsOf("ours.png"), pixelsOf("native.png"));
  const files = { "a.hlsl": source, "in.png": image };
  const picture = hlspv.command(`${line} out.png`.split(" "), files).pictures.get("out.png");
  assert.deepEqual([picture?.width, picture?.height], [40, 30]);
  assert.deepEqual(picture && bufferOf(picture.data), pixelsOf("native.png"));
});

test("run prints buffers, and stops a shader that never ends", () => {
  const source = `RWStructuredBuffer<uint> values;
    [numthreads(3, 1, 1)] void main(uint id : SV_DispatchThreadID) {
      while (values[id] == 0) {}
      values[id] *= 2;
    }`;
  const run = (/** @type {string} */ flags) =>
    hlspv.command(`run -T cs_6_0 a.hlsl ${flags}`.split(" "), { "a.hlsl": source });
  const endless = run("--set values=1,0,3 --max-steps 10000");
  assert.equal(endless.status, 1);
  assert.match(endless.stderr, /a\.hlsl:3:/);
  assert.deepEqual(JSON.parse(run("--set values=1,2,3 --json").stdout), { values: [2, 4, 6] });
});

test("test walks a folder in memory, and writes its report", () => {
  const check = (/** @type {number} */ sum) =>
    `#include <hlspv/test.h>\nTEST(adds) { CHECK_EQUAL(1 + 1, ${sum}); }`;
  const { status, stdout, stderr, files } = hlspv.command(["test", "--junit", "out/a.xml", "t"], {
    "t/right.hlsl": check(2),
    "./t/deeper/wrong.hlsl": check(3),
  });
  assert.equal(status, 1);
  assert.match(stdout + stderr, /1 passed, 1 failed/);
  assert.deepEqual([...files.keys()], ["out/a.xml"]);
});

test("in memory it sees no disk", () => {
  const path = join(folderOf({ "a.hlsl": PIXEL.source }), "a.hlsl");
  assert.equal(hlspv.command(["-T", "ps_6_0", path]).status, 2);
});

test("on disk it reads its input, and has the native statuses", () => {
  const folder = folderOf({ "wrong.hlsl": "wrong" });
  assert.equal(onDisk(folder, "-T ps_6_0 - -Fo a.spv", PIXEL.source).status, 0);
  assert.equal(onDisk(folder, "-T ps_6_0 wrong.hlsl -Fo a.spv").status, 1);
  const { status, stderr } = onDisk(folder, "-T ps_6_0 - -Fo absent/a.spv", PIXEL.source);
  assert.equal(status, 2);
  assert.match(stderr, /cannot write 'absent\/a\.spv': no such file/);
  assert.deepEqual(fs.readFileSync(join(folder, "a.spv")), EXPECTED);
  assert.deepEqual(fs.readdirSync(folder).sort(), ["a.spv", "wrong.hlsl"]);
});

test("an output keeps its links and its permissions", () => {
  const folder = folderOf({ "a.hlsl": PIXEL.source, soft: "old", hard: "old".repeat(1000) });
  fs.chmodSync(join(folder, "soft"), 0o600);
  fs.symlinkSync("soft", join(folder, "soft.spv"));
  fs.linkSync(join(folder, "hard"), join(folder, "hard.spv"));
  for (const name of ["soft", "hard"]) {
    assert.equal(onDisk(folder, `-T ps_6_0 a.hlsl -Fo ${name}.spv`).stderr, "");
    assert.deepEqual(fs.readFileSync(join(folder, name)), EXPECTED);
  }
  assert.equal(fs.statSync(join(folder, "soft")).mode & 0o777, 0o600);
});

test("batch compiles a list", () => {
  const folder = folderOf({ "a.hlsl": PIXEL.source, list: "-T ps_6_0 a.hlsl -Fo out/a.spv\n" });
  assert.equal(onDisk(folder, "batch list").status, 0);
  assert.deepEqual(fs.readFileSync(join(folder, "out/a.spv")), EXPECTED);
});
