// compile, link and reflect, and what they do with includes and errors.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { CompileError, load } from "hlspv";
import { bufferOf, folderOf, NATIVE, PACKAGE, PIXEL, TINTED } from "./support.js";

const hlspv = await load();

/** @param {string} tint */
function tinted(tint) {
  return hlspv.compile({ ...TINTED, source: `float4 main() : SV_Target { return ${tint}; }` })
    .spirv;
}

test("files may be a Map", () => {
  const source = '#include "tint.h"\nfloat4 main() : SV_Target { return TINT; }';
  const files = new Map([["tint.h", "#define TINT 3"]]);
  assert.deepEqual(hlspv.compile({ ...TINTED, source, files }).spirv, tinted("3"));
  const { stdout } = hlspv.command(["--version"], files);
  assert.equal(hlspv.command(["@flags"], new Map([["flags", "--version"]])).stdout, stdout);
});

test("its version is the package's", () => {
  const { version } = JSON.parse(readFileSync(join(PACKAGE, "package.json"), "utf8"));
  assert.equal(hlspv.version, version);
});

test("options are the command's flags", () => {
  const source = "#include <tint.h>\nfloat4 paint() : SV_Target { return TINT * GAIN; } // é";
  const folder = folderOf({ "a.hlsl": source, "inc/tint.h": "#define TINT 3" });
  const flags = "-T ps_6_0 -E paint -D GAIN=2 -I inc -fspv-target-env=vulkan1.2 a.hlsl -Fo a.spv";
  execFileSync(NATIVE, flags.split(" "), { cwd: folder });
  const { spirv, stage, entry, target, dependencies } = hlspv.compile({
    path: join(folder, "a.hlsl"),
    profile: "ps_6_0",
    entry: "paint",
    defines: { GAIN: 2 },
    includeFolders: [join(folder, "inc")],
    flags: ["-fspv-target-env=vulkan1.2"],
  });
  assert.deepEqual(bufferOf(spirv), readFileSync(join(folder, "a.spv")));
  assert.deepEqual([stage, entry, target], ["pixel", "paint", "vulkan1.2"]);
  assert.deepEqual(dependencies, [join(folder, "a.hlsl"), join(folder, "inc/tint.h")]);
});

test("a source may be bytes in any encoding, under any name", () => {
  const { spirv } = hlspv.compile(PIXEL);
  for (const encoding of /** @type {const} */ (["utf8", "utf16le"])) {
    const source = Buffer.from(`\uFEFF${PIXEL.source}\r\n`, encoding);
    assert.deepEqual(hlspv.compile({ ...PIXEL, source }).spirv, spirv);
  }
  for (const path of ["-O0", "@list", "a b/é.hlsl"]) {
    assert.deepEqual(hlspv.compile({ ...PIXEL, path }).spirv, spirv);
  }
});

test("what a flag asks to have written is returned", () => {
  const { outputs } = hlspv.compile({ ...PIXEL, flags: ["-Fh", "shader.h", "-Vn", "words"] });
  assert.deepEqual(
    outputs.map(({ path }) => path),
    ["shader.h"],
  );
  assert.match(bufferOf(outputs[0].bytes).toString(), /words\[\]/);
});

test("link matches by semantic, and reflect shows it", () => {
  const vertex = `void main(out float4 p : SV_Position, out float a : A, out float b : B)
    { p = 0; a = 1; b = 2; }`;
  const pixel = "float4 main(float b : B, float a : A) : SV_Target { return a - b; }";
  const stages = [
    { profile: "vs_6_0", source: vertex },
    { profile: "ps_6_0", source: pixel },
  ];
  const { modules, reflection } = hlspv.link({ stages, reflect: true });
  assert.deepEqual(
    modules.map(({ stage }) => stage),
    ["vertex", "pixel"],
  );
  assert.deepEqual(hlspv.reflect({ stages }), reflection);
  const locations = (/** @type {import("hlspv").Reflection} */ { modules }) =>
    modules[modules.length - 1].entries[0].inputs.map(({ location }) => location);
  assert.deepEqual(locations(reflection), [1, 0]);
  assert.deepEqual(locations(hlspv.reflect(stages[1])), [0, 1]);
});

test("stages may share a path only if they share its source", () => {
  const source = `float4 VS(out float4 c : COLOR) : SV_Position { return c = 1; } ${PIXEL.source}`;
  const vertex = { profile: "vs_6_0", entry: "VS", path: "a.hlsl", source };
  const pixel = { ...PIXEL, path: "a.hlsl" };
  const stages = [vertex, { ...pixel, source: Buffer.from(source) }];
  assert.equal(hlspv.link({ stages }).modules.length, 2);
  const edited = { ...pixel, source: source.replace("c = 1", "c = 2") };
  assert.throws(() => hlspv.link({ stages: [vertex, edited] }), /different sources/);
});

test("an include folder may be named as a scoped package is", () => {
  const files = { "@fx/tint.h": "#define TINT 4" };
  assert.deepEqual(hlspv.compile({ ...TINTED, files, includeFolders: ["@fx"] }).spirv, tinted("4"));
});

test("an includer takes the place of the disk", () => {
  const path = join(folderOf({ "tint.h": "#define TINT 1" }), "a.hlsl");
  /** @type {import("hlspv").IncludeRequest[]} */
  const requests = [];
  const { spirv } = hlspv.compile({
    ...TINTED,
    path,
    include(request) {
      requests.push(request);
      return "#define TINT 2";
    },
  });
  assert.deepEqual(spirv, tinted("2"));
  const expected = {
    path: join(path, "../tint.h"),
    name: "tint.h",
    includer: path,
    isAngled: false,
  };
  assert.deepEqual(requests, [expected]);
  assert.throws(() => hlspv.compile({ ...TINTED, path, include: () => undefined }), /tint\.h/);
});

test("the cache never hides an edit", () => {
  const folder = folderOf();
  for (const tint of ["1", "2", "1", "3"]) {
    const header = `#define TINT ${tint}`;
    writeFileSync(join(folder, "tint.h"), header);
    assert.deepEqual(hlspv.compile({ ...TINTED, includeFolders: [folder] }).spirv, tinted(tint));
    assert.deepEqual(hlspv.compile({ ...TINTED, files: { "tint.h": header } }).spirv, tinted(tint));
    assert.deepEqual(hlspv.compile({ ...TINTED, include: () => header }).spirv, tinted(tint));
  }
});

test("without rereading, a file is taken from the cache", async () => {
  const keeper = await load({ reread: false });
  const includeFolders = [folderOf()];
  for (const tint of ["1", "2"]) {
    writeFileSync(join(includeFolders[0], "tint.h"), `#define TINT ${tint}`);
    assert.deepEqual(keeper.compile({ ...TINTED, includeFolders }).spirv, tinted("1"));
  }
});

test("an error carries its diagnostics", () => {
  const source = "float4 main(float4 colour : COLOR) : SV_Target {\n  return color;\n}";
  assert.throws(
    () => hlspv.compile({ ...PIXEL, source, path: "wrong.hlsl" }),
    (error) => {
      assert.ok(error instanceof CompileError);
      assert.equal(error.kind, "shader");
      assert.match(error.message, /^wrong\.hlsl:2:10: error: /);
      assert.deepEqual(error.dependencies, ["wrong.hlsl"]);
      const [{ severity, path, line, column, endColumn }] = error.diagnostics;
      assert.deepEqual(
        [severity, path, line, column, endColumn],
        ["error", "wrong.hlsl", 2, 10, 15],
      );
      const fixes = error.diagnostics.flatMap(({ fix }) => fix ?? []);
      assert.deepEqual(fixes, [{ text: "colour", column: 10, endColumn: 15 }]);
      return true;
    },
  );
});

test("a warning comes with the module", () => {
  const source = "float2 main(float4 colour : COLOR) : SV_Target { return colour; }";
  const { diagnostics, messages } = hlspv.compile({ ...PIXEL, source });
  assert.equal(diagnostics[0].severity, "warning");
  assert.ok(messages.includes(diagnostics[0].message));
  const flags = [`-Wno-${diagnostics[0].group}`];
  assert.deepEqual(hlspv.compile({ ...PIXEL, source, flags }).diagnostics, []);
});

test("wrong options are refused", () => {
  const usage = { name: "CompileError", kind: "usage" };
  assert.throws(() => hlspv.compile({ ...PIXEL, flags: ["--no-such-flag"] }), usage);
  assert.throws(() => hlspv.compile({ ...PIXEL, flags: ["--version"] }), usage);
  assert.throws(() => hlspv.compile({ profile: "ps_6_0", path: "absent.hlsl" }), usage);
  assert.throws(() => hlspv.compile({ profile: "ps_6_0" }), TypeError);
  assert.throws(() => hlspv.compile({ ...PIXEL, entry: "main\0other" }), TypeError);
  for (const wrong of /** @type {object[]} */ ([{ defines: { A: undefined } }, { flags: "-O0" }])) {
    assert.throws(() => hlspv.compile({ ...PIXEL, ...wrong }), TypeError);
  }
});
