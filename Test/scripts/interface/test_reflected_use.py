"""What reflection says of use, defaults, annotations and vertex formats."""

import json
import re
import tempfile
import unittest
from pathlib import Path

import jsonschema

from harness.compiler import HLSPV, succeed
from scripts.interface.test_reflection import SCHEMA


def reflect(source, *flags):
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "out")
        text = succeed(
            HLSPV, *flags, "-w", "--reflect", "-", "-Fo", out, "-", stdin=source.encode()
        )
    reflection = json.loads(text)
    jsonschema.validate(reflection, SCHEMA)
    return reflection["modules"][0]


def named_parts(thing, path):
    """Each resource and member, by its path."""
    layout = thing.get("layout", thing)
    while "element" in layout:
        layout = layout["element"]
    yield path, thing
    for member in layout.get("members", []):
        yield from named_parts(member, f"{path}.{member['name']}")


def parts(module):
    return dict(part for each in module["resources"] for part in named_parts(each, each["name"]))


def uses(source, *flags):
    found = parts(reflect(source, "-T", "cs_6_6", "--bindings=unique", *flags))
    letters = {path: "r" * part["read"] + "w" * part["written"] for path, part in found.items()}
    return {path: use for path, use in letters.items() if use}


class Use(unittest.TestCase):
    def test_members_of_buffers(self):
        source = """
            struct Light { float3 colour; float range; float2x2 turn; };
            cbuffer Scene { float unused; Light lights[4]; uint count; }
            struct Particle { float3 at; uint hits; float age; float spare; };
            RWStructuredBuffer<Particle> particles[2];
            [noinline] float faded(uint i) { return lights[i].turn[1][count]; }
            [numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {
                particles[1][i].age = faded(i) + particles[0][i].at.y;
                InterlockedAdd(particles[0][0].hits, 1);
                if (false) particles[0][i].spare = unused;
            }"""
        wanted = {
            "Scene": "r",
            "Scene.lights": "r",
            "Scene.lights.turn": "r",
            "Scene.count": "r",
            "particles": "rw",
            "particles.at": "r",
            "particles.hits": "rw",
            "particles.age": "w",
        }
        for flags in [], ["-Zi"], ["-spirv"], ["-fspv-debug=vulkan"]:
            self.assertEqual(uses(source, *flags), wanted, flags)

    def test_a_whole_copy_uses_every_member(self):
        source = """
            struct Inner { float a, b; }; struct Outer { Inner inner; uint c; };
            StructuredBuffer<Outer> from; RWStructuredBuffer<Outer> to;
            [numthreads(1, 1, 1)] void main() { to[0] = from[1]; }"""
        paths = ["", ".inner", ".inner.a", ".inner.b", ".c"]
        wanted = {f"from{path}": "r" for path in paths} | {f"to{path}": "w" for path in paths}
        self.assertEqual(uses(source), wanted)

    def test_images_samplers_and_counters(self):
        source = """
            Texture2D sampled, measured; SamplerState used, idle;
            RWTexture2D<float> loaded, stored; RWTexture2D<uint> counted;
            RWByteAddressBuffer sized, wide; AppendStructuredBuffer<uint> list;
            [numthreads(1, 1, 1)] void main(uint2 at : SV_DispatchThreadID) {
                uint w, h, bytes;
                measured.GetDimensions(w, h);
                sized.GetDimensions(bytes);
                stored[at] = sampled.SampleLevel(used, at, 0).x + loaded[at];
                InterlockedMax(counted[at], w);
                wide.InterlockedAdd64(8, 1);
                list.Append(bytes);
            }"""
        found = uses(source)
        counter = [path for path in found if "counter" in path]
        self.assertEqual([found.pop(path) for path in counter], ["rw", "rw"])
        wanted = {"sampled": "r", "used": "r", "loaded": "r", "stored": "w", "list": "w"}
        self.assertEqual(found, wanted | {"counted": "rw", "wide": "rw"})

    def test_inline_spirv_may_do_anything(self):
        source = """
            [[vk::ext_instruction(62)]] void store([[vk::ext_reference]] uint to, uint value);
            struct Pair { uint a, b; }; RWStructuredBuffer<Pair> pairs;
            [numthreads(1, 1, 1)] void main() { store(pairs[0].a, 1); }"""
        self.assertEqual(uses(source), {"pairs": "rw", "pairs.a": "rw", "pairs.b": "rw"})


class Notes(unittest.TestCase):
    def parts(self, declarations):
        return parts(reflect(declarations + " void main() {}", "-T", "ps_6_0"))

    def test_defaults(self):
        found = self.parts("""
            static const float HALF = 0.5; struct Pair { int a; bool b; };
            float2x2 turn = {1, 2, 3, HALF * 8}, plain; uint3 splat = 7.9; Pair pair = {-1, 2};
            float varying = turn._11; cbuffer Block { float table[] = {1.#INF, 2}; }""")
        self.assertEqual(
            {path: part["default"] for path, part in found.items() if "default" in part},
            {
                "$Globals.turn": [1, 2, 3, 4],
                "$Globals.splat": [7, 7, 7],
                "$Globals.pair": [-1, True],
                "Block.table": ["inf", 2],
            },
        )

    def test_annotations(self):
        found = self.parts(r"""
            #define MOST (2 * 4)
            float a : GLOSS < String label = "A \"b\"" "c"; Widget w = slider; int broken = 1 +;
                              float most = MOST; vector<int, 2> range = {-1, 1.5}; float none;
                              float live = a; >= 3, b;
            Texture2D image < string file = "a.png"; >;
            struct Light { float range < float steps[] = {1, 2}; >; }; Light light;""")

        def items(path):
            return [tuple(item.values()) for item in found[path].get("annotations", [])]

        self.assertEqual(
            items("$Globals.a"),
            [
                ("label", "string", 'A "b"c'),
                ("most", "float", [8]),
                ("range", "int2", [-1, 1]),
            ],
        )
        self.assertEqual(found["$Globals.a"]["default"], [3])
        self.assertEqual(items("$Globals.b"), [])
        self.assertEqual(items("image"), [("file", "string", "a.png")])
        self.assertEqual(items("$Globals.light.range"), [("steps", "float[2]", [1, 2])])

    def test_an_annotation_declares_and_instantiates_nothing(self):
        found = self.parts("""
            template <class T> T broken(T x) { return x.absent; }
            template <class T> struct Box { int get() { return T::absent; } };
            static Box<int> box;
            float a < float call = broken(1.0); int method = box.get();
                      const struct Later { int i; } made = {1}; int broken = max(1, 2); >;
            struct Later { float f; };""")
        self.assertEqual(
            found["$Globals.a"]["annotations"], [{"name": "broken", "type": "int", "value": [2]}]
        )


class VertexFormats(unittest.TestCase):
    def formats(self, types):
        parameters = ", ".join(f"{each} p{i} : P{i}X" for i, each in enumerate(types))
        source = f"void main({parameters}, uint id : SV_VertexID) {{}}"
        (entry,) = reflect(source, "-T", "vs_6_2", "-enable-16bit-types")["entries"]
        self.assertNotIn("vertexFormat", entry["inputs"].pop())
        return [each["vertexFormat"] for each in entry["inputs"]]

    def test_every_vector_has_the_number_in_vulkans_header(self):
        header = Path("/usr/include/vulkan/vulkan_core.h").read_text()
        numbers = dict(re.findall(r"(VK_FORMAT_\w+) = (\d+),", header))
        for scalar, suffix in ("float", "SFLOAT"), ("int", "SINT"), ("uint", "UINT"):
            for bits in 16, 32, 64:
                found = self.formats([f"{scalar}{bits}_t{n}" for n in range(1, 5)])
                for n, each in enumerate(found, 1):
                    name = f"VK_FORMAT_{''.join(f'{c}{bits}' for c in 'RGBA'[:n])}_{suffix}"
                    self.assertEqual(each, {"name": name, "value": int(numbers[name])})

    def test_rows_and_bools(self):
        found = self.formats(["float4x3", "int2", "bool2"])
        self.assertEqual(
            [each["name"].removeprefix("VK_FORMAT_") for each in found],
            ["R32G32B32_SFLOAT", "R32G32_SINT", "R32G32_UINT"],
        )
