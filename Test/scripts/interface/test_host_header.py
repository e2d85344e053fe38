"""A buffer that a program fills through --host-header reaches the shader member for member."""

import re

from harness.command import CommandTest
from harness.compiler import hlsl, succeed
from harness.gpu import Buffer, Uniforms, dispatch

TYPES = """
struct Tail { double d; float f; };
struct Base { float3 origin; };
struct Light : Base { float2 size; float weights[2]; float gain; bool on; row_major float2x3 r; };
struct Scene {
    float time;
    Light lights[2];
    float bias;
    float3x2 m;
    int count;
    Tail tail;
    float after;
    float2 grid[2][2];
    uint low : 3;
    uint high : 5;
    int2x2 cells;
};
"""

LIGHT = [
    *((f"origin[{i}]", f"base.origin[{i}]") for i in range(3)),
    *((name, name) for name in ("size[0]", "size[1]", "weights[0]", "weights[1]", "gain")),
    *((f"r[{row}][{column}]",) * 2 for row in range(2) for column in range(3)),
]
# Each number of a Scene: its path in the shader, and on the host were nothing padded.
LEAVES = [
    *((name, name) for name in ("time", "bias", "count", "tail.d", "tail.f", "after")),
    *((f"lights[{i}].{a}", f"lights[{i}].{b}") for i in range(2) for a, b in LIGHT),
    *((f"m[{row}][{column}]", f"m[{column}][{row}]") for row in range(3) for column in range(2)),
    *(
        (f"cells[{row}][{column}]", f"cells[{column}][{row}]")
        for row in (0, 1)
        for column in (0, 1)
    ),
    *((f"grid[{i}][{j}][1]",) * 2 for i in range(2) for j in range(2)),
]

LAYOUTS = ["-O3", "-fvk-use-dx-layout", "-fvk-use-gl-layout", "-fvk-use-scalar-layout"]

NAMES = """
namespace game { float speed; }
cbuffer match : register(b2, space1) {
    float type, self, restrict, and, linux, padding_at_28, x_last;
    float4 f32;
};
struct Node { vk::BufferPointer<Node> next; uint value; };
struct Push { vk::BufferPointer<Node> first; };
[[vk::push_constant]] Push push;
Texture2D layers[3] : register(t4);
[[vk::constant_id(7)]] const int steps = 1;
float4 main(float4x2 a : WORLD, float4 b : Position) : SV_Position { return b * game::speed; }
"""


class HostStructs:
    """The structs of a C header, to find the member that holds a number."""

    def __init__(self, header):
        self.members = {
            name: {
                member: (kind, [int(n) for n in re.findall(r"\d+", lengths)])
                for kind, member, lengths in re.findall(r"(\w+) (\w+)((?:\[\d+\])*);", body)
            }
            for name, body in re.findall(r"(?s)typedef struct (\w+) \{(.*?)\}", header)
        }

    def path(self, struct, steps):
        """Steps through `value` where an element is padded, and `_last` past an array's end."""
        name, *steps = steps if steps and steps[0] in self.members[struct] else ["value", *steps]
        kind, lengths = self.members[struct][name]
        while f"{name}_last" in self.members[struct] and int(steps[0]) == lengths[0]:
            name, steps = f"{name}_last", steps[1:]
            kind, lengths = self.members[struct][name]
        text = f".{name}" + "".join(f"[{step}]" for step in steps[: len(lengths)])
        return text + (self.path(kind, steps[len(lengths) :]) if kind in self.members else "")


class HostHeaders(CommandTest):
    def headers(self, source, *flags):
        self.write("a.hlsl", source)
        for name in "my-pass.h", "my_pass.rs":
            self.succeed(*flags, "a.hlsl", "--host-header", name)
        return self.read("my-pass.h").decode()

    def run_program(self, name, text, *compiler):
        self.write(name, text)
        succeed(*compiler, name, "-o", "program", cwd=self.folder)
        return succeed(self.folder / "program")

    def c(self, body):
        text = f'#include "my-pass.h"\n#include <stdio.h>\nint main(void) {{ {body} }}\n'
        flags = ["-Wall", "-Wextra", "-Wpedantic", "-Wpadded", "-Werror"]
        output = self.run_program("main.c", text, "cc", "-std=c11", *flags)
        succeed("c++", "-std=c++11", *flags, "-fsyntax-only", "-xc++", "main.c", cwd=self.folder)
        return output

    def rust(self, body):
        text = f"mod my_pass; fn main() {{ {body} }}"
        return self.run_program("main.rs", text, "rustc", "--edition=2021", "-Dwarnings")

    def test_the_shader_reads_what_the_host_wrote(self):
        reads = "".join(f"o[{i}] = scene.{path};" for i, (path, _) in enumerate(LEAVES))
        for declaration, kind, layouts in [
            ("ConstantBuffer<Scene> scene : register(b1);", Uniforms, LAYOUTS),
            ("StructuredBuffer<Scene> scene : register(t1);", Buffer, LAYOUTS[:2]),
        ]:
            uses = reads + f"o[{len(LEAVES)}] = scene.high;"
            uses = uses.replace("scene.", "scene[1].") if kind is Buffer else uses
            source = f"""{TYPES} {declaration} RWStructuredBuffer<float> o : register(u0);
                [numthreads(1, 1, 1)] void main() {{ {uses} }}"""
            for layout in layouts:
                with self.subTest(f"{declaration} {layout}"):
                    self.round_trip(source, layout, kind)

    def round_trip(self, source, layout, kind):
        structs = HostStructs(self.headers(source, "-T", "cs_6_0", layout))
        paths = [structs.path("my_pass_scene", re.findall(r"\w+", path)) for _, path in LEAVES]
        writes = "".join(f"s[1]{path} = {i + 1};" for i, path in enumerate(paths))
        filled = self.c(
            f"static my_pass_scene s[2]; {writes} s[1].low = 21 << MY_PASS_SCENE_HIGH_SHIFT;"
            "fwrite(s, sizeof s, 1, stdout);"
        )
        out = Buffer(4 * (len(LEAVES) + 1))
        contents = filled if kind is Buffer else filled[len(filled) // 2 :]
        dispatch(hlsl(source, "cs", layout), {0: out, 1: kind(contents)})
        self.assertEqual(out.floats(), [*range(1, len(LEAVES) + 1), 21])
        if "dx" in layout:
            size = self.rust('print!("{}", size_of_val(&[my_pass::scene::default(); 2]));')
            self.assertEqual(int(size), len(filled))

    def test_keywords_stay_usable_and_numbers_are_constants(self):
        self.headers(NAMES, "-T", "vs_6_0", "-fvk-t-shift", "10", "0")
        constants = "MATCH_SET MATCH_BINDING LAYERS_BINDING LAYERS_COUNT STEPS_CONSTANT_ID"
        constants = [*constants.split(), "WORLD_LOCATION", "POSITION_LOCATION"]
        wanted = b"1 2 14 3 7 0 4 "
        prints = "".join(f'printf("%u ", MY_PASS_{name});' for name in constants)
        uses = """static my_pass_match m; static my_pass_Globals g; static my_pass_Node n;
            m.type = m.self = m.restrict_ = m.and_ = m.linux_ = m.padding_at_28 = g.game_speed;
            n.next = n.value;"""
        self.assertEqual(self.c(uses + prints), wanted)
        prints = "".join(f'print!("{{}} ", my_pass::{name});' for name in constants)
        uses = (
            "let m = my_pass::r#match::default(); let _ = m.r#type + m.self_ + m.f32_[3] + m.and;"
        )
        self.assertEqual(self.rust(uses + prints), wanted)

    def test_members_that_a_system_header_defines_as_macros(self):
        source = "cbuffer C { float near, far, OPAQUE; }; float main() : SV_Target { return far; }"
        header = self.headers(source, "-T", "ps_6_0")
        self.write("my-pass.h", "#define near\n#define far\n#define OPAQUE 2\n" + header)
        uses = 'my_pass_C c = {1, 3, 5, {0}}; printf("%g %g %d", c.near_, c.far_, OPAQUE);'
        self.assertEqual(self.c(uses), b"1 3 2")

    def test_a_pipeline_has_each_buffer_once(self):
        self.write(
            "a.hlsl",
            """struct L { float4 c; }; cbuffer B { L l; };
            float4 v() : SV_Position { return l.c; } float4 p() : SV_Target { return l.c; }""",
        )
        stages = ["--stage", "vs_6_0", "v", "a.hlsl", "--stage", "ps_6_0", "p", "a.hlsl"]
        header = self.succeed("link", *stages, "--host-header", "-")
        self.assertEqual(list(HostStructs(header).members), ["shader_L", "shader_B"])
        self.assertEqual(re.findall(r"#define (\w+)", header), ["SHADER_B_SET", "SHADER_B_BINDING"])
