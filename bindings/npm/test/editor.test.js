// hlspv/editor: traces, completion, hover and entries.
import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "hlspv";
import { Inspector } from "hlspv/editor";

const inspector = new Inspector(await load());
const FLAGS = "-T ps_6_0 -E paint";
const files = {
  "a.hlsl": `struct Surface { float4 colour : COLOR; };
float4 paint(Surface surface) : SV_Target {
  return sin(surface.colour);
}`,
};

test("a listing is traced to the source", () => {
  const { succeeded, listings } = inspector.inspect(FLAGS, files);
  assert.ok(succeeded);
  for (const { text, sourceLines } of [listings.ast, listings.ir, listings.spirv]) {
    assert.equal(sourceLines[text.split("\n").findIndex((line) => /\bsin\b/i.test(line))], 3);
  }
});

test("a declaration is traced to its variable", () => {
  const { text, sourceLines } = inspector.inspect(FLAGS, files).listings.spirv;
  assert.equal(
    sourceLines[text.split("\n").findIndex((line) => /COLOR = OpVariable/.test(line))],
    1,
  );
});

test("a wrong shader is a result", () => {
  const { succeeded, diagnostics, modules } = inspector.inspect(FLAGS, { "a.hlsl": "\nwrong" });
  assert.deepEqual([succeeded, diagnostics[0].line, modules], [false, 2, []]);
});

test("it completes, describes and finds entries", () => {
  const completion = inspector.ask("complete", FLAGS, files, 2, 21);
  assert.deepEqual(
    completion?.items.map(({ text }) => text),
    ["colour"],
  );
  assert.match(inspector.ask("hover", FLAGS, files, 2, 23)?.markdown ?? "", /float4.*colour/);
  assert.deepEqual(inspector.entries(files), [{ stage: "ps", entry: "paint" }]);
});

test("every function is listed, with the likely entries first", () => {
  const source = `struct Point { float3 place : PLACE; };
float twice(float x) { return 2 * x; }
void factors(out float edges[3] : SV_TessFactor) {}
void feed(in Point i, out Point o) { o.place = twice(1) * i.place; }
#ifdef COUNTS
[numthreads(1, 1, 1)] void count() {}
#endif`;
  assert.deepEqual(inspector.entries({ "a.hlsl": source }, "-D COUNTS"), [
    { stage: "cs", entry: "count" },
    { stage: "vs", entry: "feed" },
    { stage: null, entry: "twice" },
    { stage: null, entry: "factors" },
  ]);
});

test("a trace counts the file's own lines, whatever #line says", () => {
  const renumbered = { "a.hlsl": `#line 70 "other.hlsl"\n${files["a.hlsl"]}` };
  const plain = inspector.inspect(FLAGS, files).listings;
  for (const [name, listing] of Object.entries(inspector.inspect(FLAGS, renumbered).listings)) {
    const expected = plain[/** @type {keyof typeof plain} */ (name)].sourceLines;
    assert.ok(expected.some(Boolean), name);
    assert.deepEqual(
      listing.sourceLines,
      expected.map((line) => line && line + 1),
      name,
    );
  }
});
