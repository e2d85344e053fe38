// What the Picture pane's worker makes of each kind of shader. These tests need no browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "hlspv";
import { wordsOf } from "../src/flags";
import { type Outcome, perform, type Request } from "../src/picture/perform";
import { goalSource, type Scene, sceneOf } from "../src/picture/scene";

const PAIR = "link --stage vs_6_0 VS shader.hlsl --stage ps_6_0 PS shader.hlsl";

let compiler: ReturnType<typeof load> | undefined;

async function run(line: string, source: string, scene: Scene = {}, more: Partial<Request> = {}) {
  compiler ??= load();
  const values = new Map(Object.entries(scene.values ?? {}));
  const choices = { mesh: scene.mesh ?? "triangle", values, textures: new Map(), groups: "" };
  return perform(await compiler, { source, line, choices, ...more });
}

function runLesson(number: number, changes: Record<string, string> = {}): Promise<Outcome> {
  const { source, text } = LESSONS[number - 1];
  const programOf = (own: string) => ({ source: own, line: own.match(/hlspv:(.*)/)?.[1] ?? "" });
  const scene = sceneOf(text);
  const goal = scene?.beside;
  const beside =
    typeof goal === "object" ? { ...goal, ...programOf(goalSource(source, goal)) } : goal;
  const own = programOf(goalSource(source, { caption: "", changes }));
  return run(own.line, own.source, scene, { beside });
}

function reportsOf({ views }: Outcome): string {
  return views.map(({ report }) => report).join("");
}

function lightnessOf(data: ArrayLike<number>, at: number): number {
  return 0.3 * data[at] + 0.59 * data[at + 1] + 0.11 * data[at + 2];
}

const CURES: Record<number, Record<string, string>> = {
  3: { float4x3: "float3x4", "mul(local, vertex.world)": "mul(vertex.world, local)" },
  5: {
    "ToPixel {": "ToPixel { float3 first : NORMAL;",
    "float3 normal : NORMAL;\n};": "};",
    "input.normal": "input.first",
  },
  9: { noperspective: "linear" },
  10: {
    "float2 jitter;": "float jitter, more;",
    "float weights[2];": "float first, second;",
    "jitter, weights": "jitter, more, first, second",
  },
  11: { "return output;": "output.position.y *= -1; return output;" },
};

for (const [number, cure] of Object.entries(CURES)) {
  test(`the fault of lesson ${number} shows without colour, and goes when it is mended`, async () => {
    const [right, wrong] = (await runLesson(+number)).views.map(
      ({ pictures }) => pictures[0]?.data,
    );
    const plain = right.filter(
      (_, at) => at % 4 === 0 && Math.abs(lightnessOf(right, at) - lightnessOf(wrong, at)) > 40,
    );
    assert.ok(plain.length > 2000, `${plain.length} pixels`);
    const mended = await runLesson(+number, cure);
    assert.equal(mended.differing, 0, reportsOf(mended));
  });
}

test("a race and a failed check are each marked once, with both sides", async () => {
  const { diagnostics, tests } = await runLesson(12);
  assert.deepEqual(
    diagnostics.map(({ severity, message }) => `${severity} ${message.slice(0, 6)}`),
    ["error a race", "note the ot", "error CHECK_", "help left: ", "help right:"],
  );
  assert.match(tests?.report ?? "", /0 passed, 2 failed$/);
});

test("the stages apart are shown only if they differ", async () => {
  const pair = (inputs: string) => `
struct Out { float4 p : SV_Position; float a : A; float b : B; };
Out VS(float4 p : POSITION) { Out o = { p, 0.25, 1 }; return o; }
float4 PS(${inputs}) : SV_Target { return b; }`;
  const captions = async (line: string, inputs: string) => {
    const outcome = await run(line, pair(inputs));
    assert.equal(reportsOf(outcome), "");
    return outcome.views.map(({ caption }) => caption);
  };
  assert.deepEqual(await captions(PAIR, "float b : B"), ["Linked by semantic", "Compiled apart"]);
  for (const flags of ["", "-fvk-invert-y", "-Fo pair --reflect -", "-O3"]) {
    assert.equal((await captions(`${PAIR} ${flags}`, "float a : A, float b : B")).length, 1, flags);
  }
});

test("each kind of uniform gets a control, unless the flags set it or nothing uses it", async () => {
  const outcome = await run(
    "run -T cs_6_0 --set given=7",
    `struct Light { float3 colour; int kind; };
cbuffer Frame { float2x3 m; Light lights[2]; float given; uint constructor; };
cbuffer Unused { float unused; };
struct Push { uint64_t big; };
[[vk::push_constant]] Push push;
[[vk::constant_id(0)]] const bool flag = true;
float gloss = 3;
RWStructuredBuffer<float> result;
RWStructuredBuffer<uint64_t> wide;
[numthreads(1, 1, 1)] void main() {
  result[0] = m[1][1] + lights[1].kind + given + flag + gloss;
  wide[0] = push.big;
}`,
    { values: { "lights[1].kind": "10.5", "push.big": "18446744073709551615" } },
  );
  assert.deepEqual(outcome.inputs.map(({ label, value }) => `${label}=${value}`).sort(), [
    "constructor=1",
    "flag=1",
    "gloss=3",
    "lights[0].colour=1,1,1",
    "lights[0].kind=1",
    "lights[1].colour=1,1,1",
    "lights[1].kind=10",
    "m=1,0,0,0,1,0",
    "push.big=18446744073709551615",
  ]);
  assert.equal(reportsOf(outcome), "");
  const rows = outcome.views[0].tables.map((table) => table.rows);
  assert.deepEqual(rows, [["22"], ["18446744073709551615"]]);
});

test("the members of a base are set as a list, also under the flags of another command", async () => {
  const { views } = await run(
    "dump --only ir -T cs_6_0",
    `struct Base { float a, b; }; struct Derived : Base { float c; };
     cbuffer Constants { Derived value; }; RWBuffer<float> sum;
     [numthreads(1, 1, 1)] void main() { sum[0] = value.b + value.c; }`,
    { values: { "value.$super": "10, 20" } },
  );
  assert.deepEqual(views[0].tables[0]?.rows, ["21"], views[0].report);
});

test("each target and each storage texture is a picture", async () => {
  const names = async (line: string, source: string) => {
    const outcome = await run(line, source);
    assert.equal(reportsOf(outcome), "");
    return outcome.views[0].pictures.map(({ name }) => name);
  };
  assert.deepEqual(
    await names(
      "-T ps_6_0",
      `void main(out float4 a : sv_target0, out uint b[2] : SV_Target2, out float z : SV_Depth)
       { a = b[0] = b[1] = z = 0; }`,
    ),
    ["SV_Target", "SV_Target2[0]", "SV_Target2[1]", "SV_Depth"],
  );
  assert.deepEqual(
    await names(
      "-T cs_6_0",
      `RWTexture2D<float> two[2], given; RWTexture3D<float4> deep; RWTexture1D<uint> row;
       [numthreads(5, 7, 1)] void main(uint3 i : SV_DispatchThreadID)
       { if (all(i < 9)) { two[1][i.xy] = given[i.xy]; deep[i] = 1; row[i.x] = 1; } }`,
    ),
    ["two[0]", "two[1]", "deep", "row"],
  );
});

test("a vertex shader alone is drawn, with or without a mesh, and lists its outputs", async () => {
  for (const source of [
    "float4 V(float3 p : POSITION0, float2 w : TEXCOORD1) : SV_Position { return float4(p, w.x); }",
    "float4 V(uint i : SV_VertexID) : SV_Position { return float4(i & 1, i >> 1, 0, 1); }",
  ]) {
    const { views } = await run("-Tvs_6_2 -E V -fspv-entrypoint-name=other", source);
    assert.ok(views[0].pictures[0]?.data.includes(255), views[0].report);
    assert.equal(views[1].tables[0].length, 3);
  }
});

test("faults and traces keep the editor's lines after #line", async () => {
  const source = `#line 70 "other.hlsl"
RWBuffer<uint> result;
[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {
  result[0] = 1 / i;
}`;
  const { diagnostics, views } = await run("-T cs_6_0", source, {}, { traced: { place: "0" } });
  assert.deepEqual([diagnostics[0].path, diagnostics[0].line], ["shader.hlsl", 4]);
  assert.deepEqual(views[0].trace, [{ line: 3, text: "i = 0" }]);
});

test("a long trace and a flood of printf are cut short", async () => {
  const source = `float4 main() : SV_Target {
  float sum = 0; // a = b // c
  for (int i = 0; i < 3000; i++) sum += i;
  for (int j = 0; j < 500; j++) printf("line:%d: j = %d", j, j);
  return sum;
}`;
  const { views } = await run("run -T ps_6_0 --size 1x1", source, {}, { traced: { place: "0,0" } });
  assert.deepEqual(views[0].trace[0], { line: 2, text: "sum = 0" });
  assert.equal(views[0].trace.length, 2000);
  assert.match(views[0].report, /^line:0: j = 0\n.*300 more lines.*j = 499$/s);
});

test("what the runner lacks is not run, but its tests are", async () => {
  const tested = "#include <hlspv/test.h>\nTEST(sums) { CHECK_EQUAL(N + 1, 2); }";
  assert.deepEqual((await runLesson(6)).views, []);
  for (const line of ["test -D N=1", "-T lib_6_6 -D N=1", "-Tps_6_0 -Emain -DN=1"]) {
    const { tests } = await run(
      line,
      `${tested}\n[shader("pixel")] float main() : SV_Target { return 1; }`,
    );
    assert.equal(tests?.report, "1 passed, 0 failed", line);
  }
});

test("flags are split as in a response file", () => {
  assert.deepEqual(wordsOf(` -D A="b c" 'd "e"' \\"f\\" "" x#y # z`), [
    "-D",
    "A=b c",
    'd "e"',
    '"f"',
    "",
    "x#y",
  ]);
});
