"""`hlspv glslang` gives the project's shaders the locations, bindings and offsets that glslang
gives them. glslang keeps more that is unused, so ours must be among its. Shaders that it
refuses, or turns into an invalid module, are passed over."""

import json
import re
import tempfile
import unittest
from pathlib import Path

from harness.command import CommandTest
from harness.compiler import (
    EXTENSIONS,
    HLSPV,
    ROOT,
    as_glslang,
    glslang,
    needs_current_tools,
    run,
    succeed,
)
from harness.module import LOCATION, Module

SHIFTS = "--stb 10 --ssb 20 --sub 30 --suavb 40 --sib 50 --sbb 60"
FLAG_SETS = [
    "",
    "--amb",
    SHIFTS,
    f"--amb {SHIFTS}",
    f"--amb --hlsl-iomap {SHIFTS}",
    "--amb --stb 10 1 --ssb 20 1",
    "--amb --auto-sampled-textures",
    "--AMB --auto-sampled-textures --scsb 70 --shift-sampler-bindings 20",
    "--auto-map-binding --bindings-per-resource-type",
]

NAMED = {
    "ps": """struct S { float x; }; struct T { float y; };
        cbuffer Camera { float gain; }; float loose; ConstantBuffer<S> one; ConstantBuffer<T> many[2];
        [[vk::push_constant]] ConstantBuffer<S> pushed; StructuredBuffer<S> list; Texture2D image;
        struct In { float4 position : SV_Position; float2 uv : UV; };
        struct Out { float4 colour : SV_Target0; };
        Out main(In input, float extra : EXTRA, out float mask : SV_Target1) {
            Out result;
            result.colour = gain + loose + one.x + many[1].y + pushed.x + list[0].x + image.Load(0);
            mask = input.uv.x + extra;
            return result;
        }""",
    "vs": "float4 main(float4 colour : COLOR) : COLOR { return colour; }",
    "hs": """struct Point { float4 p : P; }; struct Levels { float e[2] : SV_TessFactor; float k : K; };
        Levels levels() { return (Levels)1; }
        [domain("isoline")] [partitioning("integer")] [outputtopology("line")]
        [outputcontrolpoints(4)] [patchconstantfunc("levels")]
        Point main(InputPatch<Point, 4> points, uint i : SV_OutputControlPointID) { return points[i]; }""",
}


def reflected_names(shader):
    """What SPIRV-Cross calls each varying and resource."""
    found = json.loads(succeed("spirv-cross", "-", "--reflect", stdin=shader.code))
    kinds = ["inputs", "outputs", "ubos", "ssbos", "push_constants", "separate_images"]
    return {kind: sorted(item["name"] for item in found.get(kind, [])) for kind in kinds}


class Mapping(unittest.TestCase):
    @needs_current_tools
    def test_same_as_glslang(self):
        output = Path(self.enterContext(tempfile.TemporaryDirectory()), "module.spv")
        paths = [path for end in EXTENSIONS.values() for path in ROOT.glob(f"Test/*.{end}")]
        paths.remove(ROOT / "Test/stage.streams.geom")  # glslang merges its two streams
        compared = 0
        for path in sorted(path for path in paths if not path.name.startswith("error.")):
            # Only shaders about resources have enough of them to tell the flags apart.
            is_about_resources = path.name.startswith(("binding.", "layout."))
            for flags in FLAG_SETS if is_about_resources else ["--amb"]:
                arguments = ["-D", "-V", "-Od", "-e", "main", *flags.split(), path, "-o", output]
                theirs = run("glslangValidator", *arguments)
                if theirs.returncode or b"WARNING" in theirs.stdout:
                    break
                if run(
                    "spirv-val", "--target-env", "vulkan1.3", "--scalar-block-layout", output
                ).returncode:
                    break
                expected = Module(output.read_bytes()).facts()
                with self.subTest(path.name, flags=flags):
                    succeed(HLSPV, "glslang", *arguments)
                    found = Module(output.read_bytes()).facts()
                    self.assertEqual(found - expected, set(), f"glslang has {sorted(expected)}")
                    compared += len(found)
        self.assertGreater(compared, 200)

    def compare_lines(self, pattern, source, stage):
        theirs, ours = (
            sorted(re.findall(pattern, shader.text()))
            for shader in (glslang(source, stage, "-D", "-e", "main"), as_glslang(source, stage))
        )
        self.assertTrue(theirs)
        self.assertEqual(ours, theirs)

    @needs_current_tools
    def test_guessed_formats(self):
        for texel in "float", "float3", "half4", "min16float2", "min16uint", "int3", "unorm half":
            source = f"RWBuffer<{texel}> b; [numthreads(1, 1, 1)] void main() {{ b[0] = b[1]; }}"
            with self.subTest(texel):
                self.compare_lines(r"OpTypeImage .* (\w+)\n", source, "cs")

    @needs_current_tools
    def test_the_modes_of_a_domain_shader(self):
        source = """[domain("quad")] [partitioning("fractional_odd")] [outputtopology("triangle_ccw")]
            float4 main(float2 uv : SV_DomainLocation) : SV_Position { return uv.xyxy; }"""
        self.compare_lines(r"OpExecutionMode \S+ (.*)", source, "ds")

    @needs_current_tools
    def test_names_on_request(self):
        for stage, source in NAMED.items():
            with self.subTest(stage):
                theirs = reflected_names(glslang(source, stage, "-D", "--amb", "-e", "main"))
                ours = reflected_names(as_glslang(source, stage, "--amb", "--glslang-names"))
                self.assertEqual(ours, theirs)
                self.assertNotEqual(reflected_names(as_glslang(source, stage, "--amb")), theirs)

    @needs_current_tools
    def test_semantics_in_capitals_on_request(self):
        source = "float main(float2 uv : TexCoord, float k : fog2) : SV_Target { return uv.x + k; }"
        for shader in (
            glslang(source, "ps", "-D", "-e", "main", "-fhlsl_functionality1"),
            as_glslang(source, "ps", "-fhlsl_functionality1", "--glslang-names"),
        ):
            recorded = sorted(re.findall(r'UserSemantic "(.*)"', shader.text()))
            self.assertEqual(recorded, ["FOG2", "SV_TARGET", "TEXCOORD"])


class OtherOffsets(CommandTest):
    @needs_current_tools
    def test_a_warning_is_given_exactly_where_they_differ(self):
        for declarations in [
            "cbuffer B { static const float k = 2; float last; };",
            "static const float k = 2; cbuffer B { const float j; float last; };",
            "const float k; float last;",
            "const float k = 2; float last;",
            "struct M { float k; Texture2D t; }; M m; float last;",
            "struct M { Texture2D t; }; M m; float last;",
        ]:
            self.write("a.frag", f"{declarations} float main() : SV_Target {{ return last; }}")
            arguments = ["-D", "-V", "-e", "main", "a.frag", "-o", "a.spv"]
            succeed("glslangValidator", *arguments, cwd=self.folder)
            theirs = Module(self.read("a.spv")).facts()
            said = self.hlspv("glslang", *arguments).stderr
            with self.subTest(declarations):
                differ = Module(self.read("a.spv")).facts() != theirs
                self.assertEqual(said.count("[-Wnot-glslang]"), differ, said)


class Targets(CommandTest):
    def locations(self, outputs):
        self.write("test.frag", f"void main({outputs}) {{ a = 1; b = 2; }}")
        self.succeed("glslang", "-D", "-V", "-e", "main", "test.frag", "-o", "test.spv")
        module = Module(self.read("test.spv"))
        return [module.notes[variable][LOCATION] for variable in module.variables]

    def test_other_outputs_follow_the_highest(self):
        self.assertEqual(self.locations("out float a : COLOR, out float b : SV_Target1"), [2, 1])

    def test_the_index_goes_before_a_stated_location(self):
        outputs = "out float a : SV_Target0, [[vk::location({})]] out float b : SV_Target1"
        self.assertEqual(self.locations(outputs.format(3)), [0, 1])
        self.assertEqual(self.locations(outputs.format("0), vk::index(1")), [0, 0])
