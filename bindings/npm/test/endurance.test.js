// Bad input raises an error and the next call works, and memory stays flat.
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { Worker } from "node:worker_threads";
import { load } from "hlspv";
import { PIXEL, TINTED } from "./support.js";

const MEGABYTE = 2 ** 20;
const hlspv = await load({ maxMemory: 64 * MEGABYTE });
const { spirv } = hlspv.compile(PIXEL);

/** @param {Parameters<typeof hlspv.compile>[0]} shader @param {assert.AssertPredicate} expected */
function survives(shader, expected) {
  assert.throws(() => hlspv.compile(shader), expected);
  assert.deepEqual(hlspv.compile(PIXEL).spirv, spirv);
}

/** @param {string} body */
function returning(body) {
  return { ...PIXEL, source: `float main(float x : X) : SV_Target { ${body} }` };
}

test("deep nesting is the compiler's own error", () => {
  const nest = (/** @type {string[]} */ ...[open, middle, close]) =>
    open.repeat(20_000) + middle + close.repeat(20_000);
  for (const body of [
    `return ${nest("(", "x", ")")};`,
    `return ${nest("sin(", "x", ")")};`,
    `return ${nest("- ", "x", "")};`,
    nest("{", "return x;", "}"),
    nest("if (x) ", "return x;", ""),
  ]) {
    survives(returning(body), { kind: "shader" });
  }
  survives({ ...TINTED, include: () => TINTED.source }, { kind: "shader" });
});

test("a thread's stack may run out", async () => {
  const { source } = returning(`return ${"sin(".repeat(200)}x${")".repeat(200)};`);
  // The call is made with ever more of the stack already in use, until it no longer fits.
  const script = `const { parentPort, workerData } = require("node:worker_threads");
    import(workerData.url).then(async ({ load }) => {
      const hlspv = await load();
      const within = (depth) => (depth ? [within(depth - 1)] : hlspv.compile(workerData.deep));
      try {
        for (let depth = 0; ; depth += 100) within(depth);
      } catch (error) {
        parentPort.postMessage([error.kind, hlspv.compile(workerData.plain).spirv]);
      }
    });`;
  const workerData = {
    url: import.meta.resolve("hlspv"),
    deep: { ...PIXEL, source },
    plain: PIXEL,
  };
  const worker = new Worker(script, { eval: true, workerData, resourceLimits: { stackSizeMb: 1 } });
  assert.deepEqual(await once(worker, "message"), [["stack", spirv]]);
});

test("memory may run out, and is then given back", () => {
  survives(returning(`${"x = sin(x) + x;".repeat(300_000)} return x;`), { kind: "memory" });
  assert.ok(hlspv.memorySize < 64 * MEGABYTE);
  const huge = new Uint8Array(100 * MEGABYTE);
  survives({ ...PIXEL, source: huge }, { kind: "memory" });
  survives({ ...TINTED, include: () => huge }, { kind: "memory" });
});

test("the command may run out of memory", () => {
  const source = `RWStructuredBuffer<uint> values;
    [numthreads(1, 1, 1)] void main() { values[0] = 1; }`;
  const words = "run -T cs_6_0 --elements values=30000000 a.hlsl".split(" ");
  const { status, stderr } = hlspv.command(words, { "a.hlsl": source });
  assert.equal(status, 2);
  assert.match(stderr, /memory/);
});

test("what an includer throws is thrown", () => {
  for (const thrown of [new Error("no network"), 7, undefined]) {
    const include = () => {
      throw thrown;
    };
    survives({ ...TINTED, include }, (/** @type {unknown} */ error) => error === thrown);
  }
  // @ts-expect-error: a compilation cannot wait.
  survives({ ...TINTED, include: async () => "" }, TypeError);
  survives({ ...TINTED, include: () => hlspv.compile(PIXEL).messages }, /load another/);
});

test("memory is flat over 10,000 compilations", async (context) => {
  const fresh = await load();
  const sizes = [];
  let failures = 0;
  for (let index = 1; index <= 10_000; index++) {
    const header = index % 10 ? `#define TINT ${index % 100}` : "#error on purpose";
    try {
      fresh.compile({ ...TINTED, include: () => header, reflect: index % 3 === 0 });
    } catch {
      failures++;
    }
    if (index % 1000 === 0) {
      sizes.push(fresh.memorySize / MEGABYTE);
    }
  }
  context.diagnostic(`${sizes.join(", ")} MB`);
  assert.equal(failures, 1000);
  // The cache grows until it first reaches its budget, which takes a few thousand compilations.
  assert.equal(sizes[9], sizes[4]);
});
