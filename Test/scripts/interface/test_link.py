"""What `hlspv link`, --locations, --stream-output and --passthrough-hull decide, and refuse."""

import re
import tempfile
import unittest
from pathlib import Path

from harness.compiler import HLSPV, hlsl, link, run

MESH_TARGET = "-fspv-target-env=vulkan1.2"
HULL = """[domain("tri")] [partitioning("integer")] [outputtopology("triangle_ccw")]
          [outputcontrolpoints(3)] [patchconstantfunc("constants")]"""
DOMAIN = """struct Point { float a : A; };
            [domain("tri")]
            float4 ds(OutputPatch<Point, 3> p) : SV_Position { return p[1].a; }"""


def numbers(shader, decoration="Location"):
    """From the name of each variable with this decoration, without `var_`, to its operand."""
    found = re.findall(rf"OpDecorate %(\w+) {decoration} (\d+)", shader.text())
    return {name.replace("var_", ""): int(number) for name, number in found}


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def assert_refused(self, source, command, *messages):
        (self.folder / "test.hlsl").write_text(source)
        result = run(HLSPV, *command, "-Fo", "out", cwd=self.folder)
        self.assertEqual(result.returncode, 1, result.stderr)
        for message in messages:
            self.assertIn(message, result.stderr.decode())
        self.assertEqual(list(self.folder.glob("out*")), [])

    def assert_unlinkable(self, source, stages, *messages, flags=()):
        """Each stage's entry is named after its profile."""
        command = ["link", *flags]
        for stage in stages.split():
            command += ["--stage", f"{stage}_6_6", stage, "test.hlsl"]
        self.assert_refused(source, command, *messages)


class Linking(Case):
    def test_an_array_feeds_separate_inputs_and_the_reverse(self):
        vertex, pixel = link(
            """void vs(out float b1 : B1, out float a[2] : A, out float b0 : B)
               { a[0] = a[1] = b0 = b1 = 1; }
               float4 ps(float b[2] : b, float a1 : A1) : SV_Target { return b[1] + a1; }""",
            {"ps": "ps", "vs": "vs"},
        )
        self.assertEqual(numbers(vertex), {"out_A": 0, "out_B": 2, "out_B1": 3})
        self.assertEqual(numbers(pixel), {"in_A1": 1, "in_b": 2, "out_SV_Target": 0})

    def test_what_nothing_reads_is_dropped_all_the_way_back(self):
        source = """
            struct Both { float a : A; float b : B; };
            Both vs(float x : X) { Both both = {sin(x), x}; return both; }
            [maxvertexcount(1)]
            void gs(point Both both[1], inout PointStream<Both> s) { s.Append(both[0]); }
            float4 ps(Both both) : SV_Target { return both.b; }"""
        stages = {"vs": "vs", "gs": "gs", "ps": "ps"}
        vertex, geometry, _ = link(source, stages)
        self.assertEqual(numbers(vertex), {"in_X": 0, "out_B": 0})
        self.assertEqual(numbers(geometry), {"in_B": 0, "out_B": 0})
        self.assertNotIn(" Sin ", vertex.text())
        vertex, _, _ = link(source, stages, "-fspv-preserve-interface")
        self.assertEqual(numbers(vertex), {"in_X": 0, "out_A": 0, "out_B": 1})

    def test_a_location_on_either_side_holds_for_both(self):
        vertex, pixel = link(
            """void vs([[vk::location(4)]] out float a : A, out float b : B) { a = b = 1; }
               float4 ps(float a : A, [[vk::location(7)]] float b : B) : SV_Target
               { return a + b; }""",
            {"vs": "vs", "ps": "ps"},
        )
        self.assertEqual(numbers(vertex), {"out_A": 4, "out_B": 7})
        self.assertEqual(numbers(pixel), {"in_A": 4, "in_B": 7, "out_SV_Target": 0})

    def test_only_the_last_stage_has_the_layer_and_flips(self):
        vertex, geometry = link(
            """struct V { float4 p : SV_Position; uint layer : SV_RenderTargetArrayIndex; };
               V vs(float4 p : P) { V v = {p, 1}; return v; }
               [maxvertexcount(1)]
               void gs(point V v[1], inout PointStream<V> s) { s.Append(v[0]); }""",
            {"vs": "vs", "gs": "gs"},
            "-fvk-invert-y",
        )
        self.assertEqual(numbers(vertex)["out_SV_RenderTargetArrayIndex"], 0)
        self.assertEqual(numbers(geometry)["in_SV_RenderTargetArrayIndex"], 0)
        for word in ("BuiltIn Layer", "OpFNegate"):
            self.assertNotIn(word, vertex.text())
            self.assertIn(word, geometry.text())

    def test_a_stage_may_read_only_some_distances(self):
        _, pixel = link(
            """void vs(out float2 a : SV_ClipDistance0, out float b : SV_ClipDistance1)
               { a = b = 1; }
               float4 ps(float b : SV_ClipDistance1) : SV_Target { return b; }""",
            {"vs": "vs", "ps": "ps"},
        )
        self.assertRegex(pixel.text(), r"OpAccessChain \S+ %gl_ClipDistance %u?int_2\n")

    def test_a_pixel_input_learns_that_it_is_per_primitive(self):
        _, _, pixel = link(
            """struct Work { uint id; };
               struct V { float4 p : SV_Position; };
               struct P { uint id : ID; };
               [numthreads(1, 1, 1)] void as() { Work w = {5}; DispatchMesh(1, 1, 1, w); }
               [numthreads(1, 1, 1)] [outputtopology("point")]
               void ms(in payload Work w, out vertices V v[1], out indices uint i[1],
                       out primitives P p[1])
               { SetMeshOutputCounts(1, 1); p[0].id = w.id; }
               float4 ps(P p) : SV_Target { return p.id; }""",
            {"as": "as", "ms": "ms", "ps": "ps"},
            MESH_TARGET,
        )
        self.assertIn("OpDecorate %in_var_ID PerPrimitive", pixel.text())

    def test_mismatches_point_at_both_stages(self):
        vertex = "void vs(out float2 a : NORMAL, out float c : SV_ClipDistance) { a = c = 1; }\n"
        for inputs, error, note in [
            ("float2 a : NORMLA", "reads 'NORMLA', which the vertex", "did you mean 'NORMAL'"),
            ("float3 a : NORMAL", "reads 'NORMAL' as a 'float3'", "writes a 'float2'"),
            ("int2 a : NORMAL", "reads 'NORMAL' as a 'int2'", "writes a 'float2'"),
            ("float2 a[2] : NORMAL", "reads 'NORMAL1'", "here is the vertex shader"),
            ("float c : SV_CullDistance", "reads 'SV_CullDistance'", "here is the vertex"),
            ("float c[2] : SV_ClipDistance", "reads 'SV_ClipDistance1'", "here is the vertex"),
        ]:
            with self.subTest(inputs):
                source = vertex + f"void ps({inputs}) {{}}"
                self.assert_unlinkable(source, "vs ps", error, note, "test.hlsl:1", "test.hlsl:2")

    def test_stated_locations_must_agree(self):
        source = """void vs([[vk::location(1)]] out float a : A) { a = 1; }
                    float4 ps([[vk::location(2)]] float a : A) : SV_Target { return a; }"""
        self.assert_unlinkable(source, "vs ps", "read at location 2", "written at location 1")

    def test_a_hull_and_a_domain_shader_must_agree(self):
        source = f"""struct Point {{ float a : A; }};
                     void constants(out float b : B) {{ b = 1; }}
                     {HULL} Point hs() {{ return (Point)0; }}
                     struct Other {{ float b : B; }};
                     [domain("quad")] void ds(OutputPatch<Other, 4> p, float e : SV_TessFactor) {{}}"""
        self.assert_unlinkable(
            source,
            "hs ds",
            "[domain] differs",
            "patches of 4 control points",
            "as a patch constant output",
            "reads 'SV_TessFactor'",
        )

    def test_a_geometry_shader_takes_what_the_tessellator_makes(self):
        geometry = """struct V { float4 p : SV_Position; };
                      [maxvertexcount(1)] void gs(line V v[2], inout PointStream<V> s) {}"""
        self.assert_unlinkable(DOMAIN + geometry, "ds gs", "must take a 'triangle'")
        link(DOMAIN.replace('"tri"', '"isoline"') + geometry, {"ds": "ds", "gs": "gs"})

    def test_payloads_must_agree(self):
        source = """struct A { uint a[2]; }; struct B { float b[2]; };
                    [numthreads(1, 1, 1)] void as() { A a = {1, 2}; DispatchMesh(1, 1, 1, a); }
                    [numthreads(1, 1, 1)] [outputtopology("point")] void ms(in payload B b) {}"""
        self.assert_unlinkable(source, "as ms", "of type 'B'", "passes a 'A'", flags=[MESH_TARGET])

    def test_the_stages_must_make_a_pipeline(self):
        source = DOMAIN + "void vs() {} [numthreads(1, 1, 1)] void cs() {}"
        self.assert_unlinkable(source, "vs ds", "cannot follow the vertex", "--passthrough-hull")
        self.assert_unlinkable(source, "vs vs", "only one vertex shader")
        self.assert_unlinkable(source, "vs cs", "not a stage of a graphics pipeline")


class PassthroughHull(Case):
    SOURCE = (
        DOMAIN
        + """void vs(out float a : A, out float unread : U, out uint v : SV_ViewportArrayIndex)
             { a = unread = v = 1; }"""
    )

    def generate(self, *flags):
        return link(self.SOURCE, {"vs": "vs", "ds": "ds"}, "--passthrough-hull", "3", *flags)

    def test_it_copies_what_is_read_and_shares_its_modes(self):
        _, hull, domain = self.generate(
            "--partitioning", "fractional_odd", "--output-topology", "point"
        )
        self.assertEqual(numbers(hull), {"in_A": 0, "out_A": 0})
        self.assertNotIn("Viewport", hull.text())
        for mode in ("Triangles", "SpacingFractionalOdd", "PointMode", "OutputVertices 3"):
            self.assertIn(mode, hull.text())
            self.assertIn(mode, domain.text())

    def test_its_levels_are_constants_or_pushed(self):
        _, hull, _ = self.generate("--tess-levels", "1,2,3,4,5,6.5")
        self.assertEqual(sorted(numbers(hull, "SpecId").values()), [0, 1, 2, 3, 4, 5])
        self.assertIn("%inner1 = OpSpecConstant %float 6.5", hull.text())
        _, hull, _ = self.generate("--tess-levels", "push:8")
        self.assertEqual(
            re.findall(r"Offset (\d+)", hull.text()), ["8", "12", "16", "20", "24", "28"]
        )

    def test_bad_flags(self):
        for flags, message in [
            (["--tess-levels", "1,2,3"], "six numbers"),
            (["--tess-levels", "push:6"], "a multiple of 4"),
            (["--partitioning", "even"], "'fractional_even'"),
            (["--output-topology", "triangle"], "'triangle_ccw'"),
        ]:
            with self.subTest(flags):
                flags = ["--passthrough-hull", "3", *flags]
                self.assert_unlinkable(self.SOURCE, "vs ds", message, flags=flags)
        flags = ["--passthrough-hull", "3"]
        self.assert_unlinkable(self.SOURCE, "ds", "needs a vertex shader", flags=flags)


class LocationFile(Case):
    def flags(self, text, encoding="utf-8"):
        path = self.folder / "map.txt"
        path.write_bytes(text.encode(encoding))
        return ["--locations", str(path)]

    def test_files_as_people_save_them(self):
        source = "void main(float a : A, out float c : C, out float b : b0) { b = c = a; }"
        clean = "# shared\nA 5\n\nB 2 # why\nUNUSED 0\n"
        for text, encoding in [
            (clean, "utf-8"),
            (clean.replace("\n", "\r\n") + "\x1a", "utf-8-sig"),
            (clean.replace("\n", "\r").rstrip().lower(), "utf-8"),
            (clean.replace("why", "café"), "cp1252"),
            (clean, "utf-16"),
        ]:
            with self.subTest(text=text, encoding=encoding):
                shader = hlsl(source, "vs", *self.flags(text, encoding))
                self.assertEqual(numbers(shader), {"in_A": 5, "out_b0": 2, "out_C": 1})

    def test_a_patch_constant_may_have_its_own_line(self):
        source = f"""void constants(out float a : A) {{ a = 1; }}
                     {HULL} float main() : A {{ return 2; }}"""
        shader = hlsl(source, "hs", *self.flags("A 3\npatch A 6"))
        self.assertEqual(sorted(numbers(shader).values()), [3, 6])

    def test_refusals(self):
        source = "void main(float a[2] : A, float b : B) {}"
        for text, *messages in [
            ("A 0", "'B' has no location"),
            ("A 0\nA1 5\nB 2", "puts 'A1' at location 1", "map.txt:2"),
            ("A 0\nB 1", "location 1 of 'B' is already taken"),
            ("A 0\na0 1", "'a0' is listed twice"),
            ("A\nB x\nC 1 2 3\nD 99999999999", *(f"map.txt:{n}:1: error" for n in range(1, 5))),
        ]:
            with self.subTest(text):
                command = ["-T", "ps_6_0", "test.hlsl", *self.flags(text)]
                self.assert_refused(source, command, *messages)


class StreamOutput(Case):
    SOURCE = """struct V { float3 a : A; double d : D; };
                [maxvertexcount(1)]
                void main(point V v[1], inout PointStream<V> s, inout PointStream<V> t)
                { s.Append(v[0]); t.Append(v[0]); }"""

    def test_a_captured_part_outlives_its_dropped_output(self):
        vertex, _ = link(
            "void vs(out float4 a : A) { a = 1; } void ps() {}",
            {"vs": "vs", "ps": "ps"},
            "--stream-output",
            "$SKIP; A.yz",
        )
        self.assertEqual(numbers(vertex), {"xfb_A": 0})
        self.assertEqual(numbers(vertex, "Offset"), {"xfb_A": 16})
        self.assertEqual(numbers(vertex, "XfbStride"), {"xfb_A": 24})

    def test_narrow_values_are_widened(self):
        source = "void main(out half2 a : A, out int16_t b : B) { a = b = 1; }"
        shader = hlsl(source, "vs", "-enable-16bit-types", "--stream-output", "A; B")
        self.assertEqual(numbers(shader, "Offset"), {"xfb_A": 0, "xfb_B": 8})

    def test_refusals(self):
        for flags, message in [
            (["B"], "captures 'B', which stream 0 does not hold"),
            (["A.w"], "more of 'A' than a 'float3' has"),
            (["A.yx"], "in the order x, y, z, w"),
            (["4:A"], "a buffer from 0 to 3"),
            (["0:"], "expected a semantic at the end"),
            (["A D"], "expected ';' at 'D'"),
            (["A; D"], "offset 12, which is no multiple of 8"),
            (["A", "--stream-output", "A"], "streams 0 and 1 to buffer 0"),
            (["A", "--stream-output-stride", "0", "8"], "but a vertex takes 12"),
            (["D; A.x"], "12 bytes, which is no multiple of 8"),
        ]:
            with self.subTest(flags):
                command = ["-T", "gs_6_0", "test.hlsl", "--stream-output", *flags]
                self.assert_refused(self.SOURCE, command, message)
        command = ["-T", "ps_6_0", "test.hlsl", "--stream-output", "A"]
        self.assert_refused("void main() {}", command, "needs a vertex, domain or geometry")
