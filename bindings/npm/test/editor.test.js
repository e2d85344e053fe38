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
