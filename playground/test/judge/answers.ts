// Answers to each edit, as changes to its lesson's shader. A wrong one starts with a part of its hint.

type Change = [old: string | RegExp, fresh: string];
export type Changes = Change[];

interface Answers {
  right: Changes[];
  wrong: [hint: string, ...changes: Changes][];
}

const flag = (words: string): Change => [/\n/, ` ${words}\n`];
const before = (old: string, text: string): Change => [old, `${text} ${old}`];
const at = (location: number, old: string) => before(old, `[[vk::location(${location})]]`);
const members = (text: string): Change => [/(?<=cbuffer [^{]*\{)[^}]*/, text];
const capture = (entries: string): Change => ["1:VELOCITY.xw", entries];
const uv = (modifiers: string): Change => ["noperspective float2", `${modifiers} float2`];
const normal = (modifier: string) => before("float3 normal", modifier);
const bars = (list: string): Change => ["eye, jitter, weights, time", list];
const lastly = (statement: string) => before("return output;", statement);
const average = (value: string): Change => ["(a + b) / 2", value];
const next = (value: string): Change => ["cells[(thread + 1) % 8]", value];

const SWAP: Change = [/(float2 uv : TEXCOORD0;)(\s+)(uint instance : SV_InstanceID;)/, "$3$2$1"];
const INITIALIZER: Change = ["position, uv, instance }", "position, instance, uv }"];
const POSITION_FIRST: Change = [/(float4x3 world.*;)(\s+)(float4 position : POSITION;)/s, "$3$2$1"];
const COLOUR_FIRST: Change = [/(float3 normal : NORMAL;)(\s+)(float3 colour : COLOR;)/, "$3$2$1"];
const PIXEL_COLOUR = /(?<=ToPixel \{\s+float3 colour : )COLOR/;
const MATERIAL = "float2 scale; float bias; float3 tint; float weights[2];";
const FRAME = "float3 eye; float time; float2 weights; float2 jitter;";
const SHIFTS = flag("-fvk-t-shift 10 0 -fvk-s-shift 20 0");
const DX_LAYOUT = flag("-fvk-use-dx-layout");
const INVERT = flag("-fvk-invert-y");
const BARRIER = "GroupMemoryBarrierWithGroupSync();";

export const ANSWERS: Record<string, Answers> = {
  "swap-locations": {
    right: [
      [flag("-fvk-stage-io-order=alpha")],
      [at(1, "float2 uv"), at(0, "uint instance")],
      [
        SWAP,
        [/= \{.*\};/, "; output.position = position; output.uv = uv; output.instance = instance;"],
      ],
      [SWAP, INITIALIZER, [/\buv\b/g, "place"], [/TEXCOORD0/g, "TexCoord"], [/\n/g, "\r\n"]],
    ],
    wrong: [
      ["`uv` no longer", SWAP, ["position, uv, instance }", "position, instance, saturate(uv) }"]],
      ["initializer", SWAP],
      ["`instance` no longer", SWAP, ["position, uv, instance }", "position, 0, uv }"]],
      ["with that semantic", SWAP, INITIALIZER, ["TEXCOORD0", "TEXCOORD1"]],
      ["`uv` has 2", at(2, "float2 uv")],
      ["stops when it is run", SWAP, INITIALIZER, lastly("while (instance < 9) output.uv += 1;")],
    ],
  },
  "state-position": {
    right: [
      [at(0, "float4 position"), flag("# a remark")],
      [POSITION_FIRST, at(0, "float4 position")],
      [
        at(0, "float4 position"),
        ["float4x3", "float3x4"],
        ["local, vertex.world", "vertex.world, local"],
      ],
      [before("float4 position", "[[ vk::location( 1 - 1 ) ]]")],
      [at(0, "float4 position"), ["weights[3]", "weights[3u]"], [/\bvertex\b/g, "location"]],
    ],
    wrong: [
      [
        "only because it comes first",
        POSITION_FIRST,
        before("struct", "/* [[vk::location(0)]] */"),
      ],
      ["has location 12", at(12, "float4 position")],
      ["`world` to the compiler", at(0, "float4 position"), at(1, "float4x3")],
      [
        "no longer gets the value",
        at(0, "float4 position"),
        [/return .*/, "return vertex.position;"],
      ],
    ],
  },
  "read-columns": {
    right: [
      [
        ["float4x3", "float3x4"],
        ["local, vertex.world", "local, transpose(vertex.world)"],
      ],
      [
        ["float4x3 world", "float4 world[3]"],
        ["local, vertex.world", "(float3x4)vertex.world, local"],
      ],
      [
        ["float4x3 world : WORLD;", "float4 z : WORLD2, x : WORLD0, y : WORLD1;"],
        [
          "mul(local, vertex.world)",
          "dot(vertex.x, local), dot(vertex.y, local), dot(vertex.z, local)",
        ],
      ],
    ],
    wrong: [
      ["takes 4 locations", before("float4x3", "column_major")],
      ["four floats", ["float4x3", "float3x3"], ["mul(local,", "mul(local.xyz,"]],
      [
        "Which side",
        ["float4x3", "float3x4"],
        ["mul(local, vertex.world)", "mul(local.xyz, vertex.world).xyz"],
      ],
    ],
  },
  "match-apart": {
    right: [
      [["pixel(ToPixel", "pixel(FromVertex"]],
      [flag("-fvk-stage-io-order=alpha"), [PIXEL_COLOUR, "COLOR0"]],
      [COLOUR_FIRST, ["normal, colour, position", "colour, normal, position"]],
      [at(1, "float3 normal : NORMAL;"), at(0, "float3 colour : COLOR;"), at(2, "float2 uv")],
    ],
    wrong: [
      ["initializer", COLOUR_FIRST],
      [
        "where the vertex shader writes `normal`",
        ["normal, colour, position", "colour, normal, position"],
      ],
      [
        "paint with `COLOR`",
        [/ToPixel \{[^}]*/, "ToPixel { float3 colour : NORMAL; float3 normal : COLOR;"],
      ],
      ["writes nothing", [/(?<=ToPixel \{)/, "[[vk::location(5)]]"]],
    ],
  },
  "misspell-colour": {
    right: [
      [[PIXEL_COLOUR, "Colour"]],
      [[PIXEL_COLOUR, "COLR"]],
      [
        COLOUR_FIRST,
        ["normal, colour, position", "colour, normal, position"],
        [PIXEL_COLOUR, "COLOUR0"],
      ],
    ],
    wrong: [
      ["not from linking", ["input.colour", "COLOUR"]],
      ["Leave the vertex shader's", ["COLOR", "COLOUR"]],
      ["still link", [PIXEL_COLOUR, "color0"]],
      ["Misspell that one", [/NORMAL(?=;\s+\})/, "COLOUR"]],
    ],
  },
  "capture-velocity": {
    right: [[capture("0:VELOCITY")], [capture("1:velocity0")], [[/".*"/, '"0:VELOCITY"']]],
    wrong: [
      ["through a copy", capture("1:VELOCITY.xyz")],
      ["not captured at all", ["; 1:VELOCITY.xw", ""]],
      ["a `float4`", capture("1:VELOCITY"), ["float4 velocity", "float3 velocity"]],
      ["`age` no longer", capture("1:VELOCITY"), ["particle.age += 1;", ""]],
    ],
  },
  "shrink-material": {
    right: [
      [members(MATERIAL)],
      [members(MATERIAL), flag("-spirv -O0 -Zi -Fo out.spv --reflect out.json")],
      [
        members(
          "float2 scale : packoffset(c0); float3 tint : packoffset(c1);" +
            "float weights[2] : packoffset(c2); float bias : packoffset(c1.w);",
        ),
        ["TEXCOORD", "TEXCOORD0"],
      ],
      [members("float2 scale; float weights[2]; float3 tint; float bias;")],
      [
        members("float3 tint; float weights[2]; float2 scale; float bias;"),
        flag("--host-header m.h"),
      ],
    ],
    wrong: [
      ["gives padding a name", members(MATERIAL.replace("bias;", "bias; float pad;"))],
      [
        "has 80 bytes. The first padding is at byte 12",
        members("float3 tint; float2 scale; float weights[2]; float bias;"),
      ],
      ["Keep `bias`", ["float bias;", ""], [" + bias", ""]],
      ["a flag", DX_LAYOUT],
      ["change only the order", ["float weights[2]", "float2 weights"]],
      ["no longer gets the value", members(MATERIAL), [" + bias", ""]],
    ],
  },
  "straighten-floor": {
    right: [[uv("linear")], [uv("sample")], [uv(""), normal("nointerpolation")]],
    wrong: [
      ["one tile", uv("nointerpolation")],
      ["Keep the floor's shape", ["1 + 2 * place.z", "1"]],
      ["still blended evenly", uv("centroid noperspective")],
      ["picture has changed", uv(""), ["uv * 6", "uv * 2"]],
    ],
  },
  "facet-normal": {
    right: [
      [["float3 normal", "nointerpolation half3 normal"]],
      [before("Input input", "nointerpolation")],
      [normal("nointerpolation"), uv("")],
      [normal("nointerpolation"), uv("sample")],
      [normal("nointerpolation"), [/\bnormal\b/g, "n"]],
    ],
    wrong: [
      ["cannot hold a direction", ["float3 normal", "int3 normal"]],
      ["does not blend at all", normal("noperspective")],
      ["`colour` is flat", ["centroid", "nointerpolation"]],
      ["no longer uses", normal("nointerpolation"), [/lit = .*/, "lit = 1;"]],
      ["no longer reaches", normal("nointerpolation"), ["colour, normal,", "colour, 0, 0, 1,"]],
      ["picture has changed", normal("nointerpolation"), ["colour, normal,", "colour, -normal,"]],
    ],
  },
  "sample-uv": {
    right: [
      [uv("sample noperspective")],
      [uv("linear sample")],
      [uv("sample"), normal("nointerpolation")],
    ],
    wrong: [
      ["moves the point", uv("centroid")],
      ["still blended once", normal("sample")],
      ["one tile", uv("nointerpolation")],
    ],
  },
  "fit-eight-floats": {
    right: [
      [members(FRAME), flag("--host-header frame.h")],
      [
        members("float2 jitter; float weight0, weight1; float3 eye; float time;"),
        bars("eye, jitter, weight0, weight1, time"),
      ],
      [
        [/cbuffer Frame \{[^}]*\};/, `struct Frame { ${FRAME} }; ConstantBuffer<Frame> f;`],
        bars("f.eye, f.jitter, f.weights, f.time"),
      ],
      [members("float4 rows[2];"), bars("rows")],
      [members("float4 eye; float2 jitter, weights;"), bars("eye.xyz, jitter, weights, eye.w")],
      [flag("-fvk-use-scalar-layout")],
    ],
    wrong: [
      [
        "Add no padding",
        members("float3 eye; float pad; float2 jitter; float2 weights; float time;"),
      ],
      [
        "may be padding",
        members("float3 eye; float time; float2 jitter; float w, pad;"),
        bars("eye, jitter, w, w, time"),
      ],
      ["only 7 floats", members(FRAME.replace("float2 weights", "float weights"))],
      ["byte 12, in or after `eye`. A vector", ["float weights[2]", "float2 weights"]],
      ["whole row", members("float3 eye; float time; float2 jitter; float weights[2];")],
      ["bars of `jitter` have moved", members(FRAME), bars("eye, time, weights, jitter")],
    ],
  },
  "shift-bindings": {
    right: [
      [before("Texture2D", "[[vk::binding(10)]]"), before("SamplerState", "[[vk::binding(20)]]")],
      [flag("-fvk-s-shift 20 all -fvk-t-shift 10 all")],
      [SHIFTS, DX_LAYOUT, INVERT],
    ],
    wrong: [
      ["in register `t0`", ["(t0)", "(t10)"], ["(s0)", "(s20)"]],
      ["`smooth` has binding 0", flag("-fvk-t-shift 10 0")],
      ["amount first", flag("-fvk-t-shift 0 10 -fvk-s-shift 0 20")],
      ["colour has changed", SHIFTS, [" * alpha", ""]],
    ],
  },
  "read-alpha-at-84": {
    right: [
      [DX_LAYOUT],
      [
        ["float fades[2]", "float4 fade0; float fade1"],
        ["fades[1]", "fade1"],
      ],
      [
        members("float4x4 transform; float4 fades[2];"),
        ["fades[1] * alpha", "fades[1].x * fades[1].y"],
      ],
    ],
    wrong: [
      ["not enough", before("float alpha", "[[vk::offset(84)]]")],
      ["read at byte 72", flag("-fvk-use-scalar-layout")],
      ["from byte 80", ["float fades[2]", "float2 fades; float2 pad; float more"]],
      ["colour has changed", DX_LAYOUT, [" * alpha", ""]],
      ["vertices have moved", DX_LAYOUT, ["mul(position, transform)", "mul(transform, position)"]],
    ],
  },
  "flip-y": {
    right: [
      [lastly("output.position.y *= -1;")],
      [["transform), uv", "transform) * float4(1, -1, 1, 1), uv"]],
      [INVERT],
      [SHIFTS, DX_LAYOUT, lastly("output.position.y = 0 - output.position.y;")],
    ],
    wrong: [
      ["left to right", lastly("output.position.x = -output.position.x;")],
      ["twice", INVERT, lastly("output.position.y *= -1;")],
      ["moves the texture", lastly("output.uv.y = 1 - uv.y;")],
      ["after the transform", before("Varyings output", "position.y = -position.y;")],
    ],
  },
  "mend-overflow": {
    right: [
      [average("(a & b) + ((a ^ b) >> 1)")],
      [average("a / 2 + b / 2 + (a & b & 1)")],
      [average("uint(((uint64_t)a + b) / 2)")],
      [average("((double)a + b) / 2")],
    ],
    wrong: [
      ["33 bits", before("uint average", "#undef CHECK_EQUAL\n#define CHECK_EQUAL(a, b)\n")],
      ["`average(4, 3)` is 4", average("a + int(b - a) / 2")],
      ["as they are called", [/average/g, "mean"]],
      ["loses a half", average("a / 2 + b / 2")],
      ["wraps around too", average("a + (b - a) / 2")],
      ["is 852516353, not 3000000001", [/CHECK_EQUAL\(average\(3.*/, ""]],
      ["`average(4294967295, 4294967295)` is", average("a == 3000000000u ? a + 1 : (a + b) / 2")],
    ],
  },
  "mend-race": {
    right: [
      [before("uint next", "AllMemoryBarrierWithGroupSync();")],
      [next("WaveReadLaneAt(value, (thread + 1) % 8)")],
      [
        before("uint next", BARRIER),
        before("return average(value", BARRIER),
        average("(a & b) + (a ^ b) / 2"),
      ],
    ],
    wrong: [
      ["its own element", before("uint next", BARRIER), ["blended[thread]", "blended[0]"]],
      ["can still read", before("cells[thread] =", BARRIER)],
      ["can still read", before("uint next", "GroupMemoryBarrier();")],
      ["Only some", before("uint next", `if (thread < 4) ${BARRIER}`)],
      ["holds 0, 10, 20", next("cells[thread]")],
      ["any values", next("(thread + 1) % 8 * 10")],
    ],
  },
};
