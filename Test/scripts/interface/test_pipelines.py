"""Whole pipelines on lavapipe: linking, tessellation, geometry streams and transform feedback."""

import tempfile
import unittest
from pathlib import Path

from harness.compiler import glslang, hlsl, link, needs_current_tools
from harness.gpu import Capture, Image, Uniforms, draw, floats

# corner() is a triangle that covers the target.
COMMON = """
float4 corner(uint id) { return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1); }
#define BLEND(member) (w.x * p[0].member + w.y * p[1].member + w.z * p[2].member)
struct Levels { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
#define HULL(function) [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] \\
    [outputcontrolpoints(3)] [patchconstantfunc(function)]
"""


def rounded(picture):
    return [tuple(round(channel, 3) for channel in texel) for texel in picture.texels()]


def render(shaders, width=2, height=2, **more):
    picture = Image(width, height)
    draw(shaders, picture, **more)
    return rounded(picture)


class Linking(unittest.TestCase):
    def test_bit_fields_pass_between_stages_and_are_copied_whole(self):
        source = """
        struct Bits { uint low : 3; int high : 5; };
        struct Corner { float4 at : SV_Position; nointerpolation Bits bits : BITS; };
        void vs(uint id : SV_VertexID, out Corner o) {
            o.at = corner(id); o.bits.low = 13; o.bits.high = -3;
        }
        [maxvertexcount(3)] void gs(triangle Corner input[3], inout TriangleStream<Corner> output) {
            Corner copies[3] = input;
            for (int i = 0; i < 3; i++) { copies[i].bits.high *= 2; output.Append(copies[i]); }
        }
        float4 ps(Corner c) : SV_Target { Bits b = c.bits; return float4(b.low, b.high, 0, 1); }"""
        shaders = link(COMMON + source, {"vs": "vs", "gs": "gs", "ps": "ps"})
        self.assertEqual(render(shaders), [(5, -6, 0, 1)] * 4)

    def test_an_input_takes_the_first_components_of_an_output(self):
        source = """
        void vs(uint id : SV_VertexID, out float4 at : SV_Position, out float4 t[2] : T, out int3 n : N) {
            at = corner(id); t[0] = float4(1, 2, 3, 4); t[1] = float4(5, 6, 7, 8); n = int3(9, 10, 11);
        }
        float4 ps(float2 a : T0, float b : T1, int2 n : N) : SV_Target {
            return float4(a.x, EvaluateAttributeCentroid(a).y, b, n[n.x - 8]);
        }"""
        shaders = link(COMMON + source, {"vs": "vs", "ps": "ps"})
        self.assertEqual(render(shaders), [(1, 2, 5, 10)] * 4)
        self.assertRegex(shaders[1].text(), r"%in_var_T0 = OpVariable %_ptr_Input_v4float")

    def test_five_stages_with_shuffled_structs(self):
        source = """
        struct VOut { float a : A; float4 at : SV_Position; float2 b : B; float c : C0; float x : UNREAD; };
        struct HIn { float c : c; float2 b : B; float4 at : SV_Position; float a : A0; };
        struct HOut { float4 at : WHERE; float2 b : B; float a : A; float c : C; };
        struct Pair { float c : C; float a : A; };
        struct DIn { Pair pair; float4 at : WHERE; float2 b : B; };
        struct POut { Levels levels; float unread : P0; float k : P1; };
        struct PIn { float k : P1; Levels levels; };
        struct DOut { float2 b : B; float c : C; float4 at : SV_Position; float a : A; };
        struct GIn : Pair { float4 at : SV_Position; float2 b : B; };
        struct GOut { float c : C; float4 at : SV_Position; float a : A; float2 b : B; };

        VOut vs(uint id : SV_VertexID) { VOut o = { 1, corner(id), 2, 3, 4, 99 }; return o; }
        POut constants() { POut o = { 2, 2, 2, 2, 99, 100 }; return o; }
        HULL("constants") HOut hs(InputPatch<HIn, 3> p, uint i : SV_OutputControlPointID) {
            HOut o = { p[i].at, p[i].b, p[i].a + 10, p[i].c };
            return o;
        }
        [domain("tri")] DOut ds(PIn k, OutputPatch<DIn, 3> p, float3 w : SV_DomainLocation) {
            DOut o = { BLEND(b) + float2(k.k, 0), BLEND(pair.c), BLEND(at), BLEND(pair.a) };
            return o;
        }
        [maxvertexcount(3)] void gs(triangle GIn v[3], inout TriangleStream<GOut> stream) {
            for (int i = 0; i < 3; i++) {
                GOut o = { v[i].c * 2, v[i].at, v[i].a, v[i].b };
                stream.Append(o);
            }
        }
        float4 ps(float2 b : B, Pair pair) : SV_Target { return float4(pair.a, b, pair.c); }
        """
        shaders = link(COMMON + source, {stage: stage for stage in ("vs", "hs", "ds", "gs", "ps")})
        self.assertEqual(render(shaders, patch=3), [(11, 102, 3, 8)] * 4)

    def test_a_resource_has_one_binding_in_every_stage(self):
        source = """
        cbuffer First { float first; }
        cbuffer Second { float second; }
        float4 vs(uint id : SV_VertexID, out float v : V) : SV_Position { v = second; return corner(id); }
        float4 ps(float v : V) : SV_Target { return float4(v, first, second, 0); }
        """
        bindings = {0: Uniforms(floats(5, 0, 0, 0)), 1: Uniforms(floats(7, 0, 0, 0))}
        shaders = link(COMMON + source, {"vs": "vs", "ps": "ps"})
        self.assertEqual(render(shaders, bindings=bindings), [(7, 5, 7, 0)] * 4)

    def test_glsl_beside_hlsl_by_a_location_map(self):
        vertex = """#version 450
        layout(location = 5) out vec2 uv;
        layout(location = 2) out vec2 tint;
        void main() {
            uv = vec2(1, 2);
            tint = vec2(3, 4);
            gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);
        }"""
        pixel = """float4 main(float2 uv : TEXCOORD, float2 tint : color1) : SV_Target {
            return float4(uv, tint);
        }"""
        locations = Path(self.enterContext(tempfile.TemporaryDirectory()), "locations.txt")
        locations.write_text("TEXCOORD0 5\nCOLOR1 2\n")
        shaders = [glslang(vertex, "vs"), hlsl(pixel, "ps", "--locations", str(locations))]
        self.assertEqual(render(shaders), [(1, 2, 3, 4)] * 4)

    def test_clip_distances_declared_out_of_order(self):
        source = """
        struct Out { float late : SV_ClipDistance1; float4 at : SV_Position; float2 early : SV_ClipDistance0; };
        Out vs(uint id : SV_VertexID) { Out o = { corner(id).x, corner(id), 5, 6 }; return o; }
        float4 ps(float late : SV_ClipDistance1, float2 early : SV_ClipDistance0) : SV_Target {
            return float4(early, late, 1);
        }
        """
        shaders = link(COMMON + source, {"vs": "vs", "ps": "ps"})
        clipped = (0, 0, 0, 0)
        expected = [clipped, clipped, (5, 6, 0.25, 1), (5, 6, 0.75, 1)]
        self.assertEqual(render(shaders, 4, 1), expected)


class Tessellation(unittest.TestCase):
    SOURCE = (
        COMMON
        + """
    struct Point { float4 at : SV_Position; float2 uv : TEXCOORD; };
    Point vs(uint id : SV_VertexID) { Point o = { corner(id), corner(id).xy }; return o; }
    Levels two() { return (Levels)2; }
    HULL("two") Point hs(InputPatch<Point, 3> p, uint i : SV_OutputControlPointID) { return p[i]; }
    [domain("tri")] Point ds(Levels levels, OutputPatch<Point, 3> p, float3 w : SV_DomainLocation) {
        Point o = { BLEND(at), BLEND(uv) };
        return o;
    }
    float4 ps(float2 uv : TEXCOORD) : SV_Target { return float4(uv, 0, 1); }
    """
    )
    GENERATED = ("--passthrough-hull", "3", "--partitioning", "integer")
    GENERATED += ("--output-topology", "triangle_cw")

    def test_generated_hull_draws_as_a_written_one(self):
        written = link(self.SOURCE, {"vs": "vs", "hs": "hs", "ds": "ds", "ps": "ps"})
        flags = (*self.GENERATED, "--tess-levels", "2,2,2,2,2,2")
        generated = link(self.SOURCE, {"vs": "vs", "ds": "ds", "ps": "ps"}, *flags)
        expected = [(x, y, 0, 1) for y in (-0.5, 0.5) for x in (-0.5, 0.5)]
        self.assertEqual(render(written, patch=3), expected)
        self.assertEqual(render(generated, patch=3), expected)

    def triangles(self, levels, **more):
        flags = (*self.GENERATED, "--tess-levels", levels, "--stream-output", "0:TEXCOORD.x")
        captured = Capture(4096)
        shaders = link(self.SOURCE, {"vs": "vs", "ds": "ds"}, *flags)
        draw(shaders, patch=3, captures=[captured], **more)
        return len(captured.floats()) // 3

    def test_higher_levels_give_more_triangles(self):
        # A triangle at level n, with n odd, is split into (3n^2 - 1) / 2; with n even, 3n^2 / 2.
        self.assertEqual(self.triangles("1,1,1,1,1,1"), 1)
        self.assertEqual(self.triangles("3,3,3,3,3,3"), 13)
        self.assertEqual(self.triangles("push:8", push=floats(0, 0, *[4] * 6)), 24)
        self.assertEqual(self.triangles("1,1,1,1,1,1", constants=dict.fromkeys(range(6), 2.0)), 6)

    def test_patch_function_sees_every_control_point(self):
        source = """
        struct Point { float4 at : SV_Position; float value : VALUE; };
        struct Sums { Levels levels; float before : BEFORE; float after : AFTER; };
        Point vs(uint id : SV_VertexID) { Point o = { corner(id), 1 << id }; return o; }
        Sums add(InputPatch<Point, 3> before, OutputPatch<Point, 3> after) {
            Sums sums = { (Levels)1, 0, 0 };
            for (int i = 0; i < 3; i++) {
                sums.before += before[i].value;
                sums.after += after[i].value;
            }
            return sums;
        }
        HULL("add") Point hs(InputPatch<Point, 3> p, uint i : SV_OutputControlPointID) {
            Point o = { p[i].at, p[i].value * 10 + i };
            return o;
        }
        [domain("tri")] float4 ds(Sums sums, OutputPatch<Point, 3> p, float3 w : SV_DomainLocation,
                                  out float2 both : BOTH) : SV_Position {
            both = float2(sums.before, sums.after);
            return BLEND(at);
        }
        float4 ps(float2 both : BOTH) : SV_Target { return float4(both, 0, 0); }
        """
        shaders = link(COMMON + source, {stage: stage for stage in ("vs", "hs", "ds", "ps")})
        self.assertEqual(render(shaders, patch=3), [(7, 73, 0, 0)] * 4)


class StreamOutput(unittest.TestCase):
    @needs_current_tools
    def test_two_streams_go_to_separate_buffers(self):
        source = """
        struct Id { uint id : ID; };
        struct Even { float half_of : EVEN; };
        struct Odd { float2 around : ODD; };
        Id vs(uint id : SV_VertexID) { return (Id)id; }
        [maxvertexcount(1)]
        void gs(point Id v[1], inout PointStream<Even> evens, inout PointStream<Odd> odds) {
            Odd odd = { v[0].id - 1, v[0].id + 1 };
            if (v[0].id % 2)
                odds.Append(odd);
            else
                evens.Append((Even)(v[0].id / 2));
        }
        """
        flags = ("--stream-output", "0:EVEN", "--stream-output", "1:ODD")
        evens, odds = Capture(64), Capture(64)
        shaders = link(source, {"vs": "vs", "gs": "gs"}, *flags)
        draw(shaders, vertices=5, topology="points", captures=[evens, odds])
        self.assertEqual(evens.floats(), [0, 1, 2])
        self.assertEqual(odds.floats(), [0, 2, 2, 4])

    VECTOR = (
        COMMON
        + """
    float4 vs(uint id : SV_VertexID, out float4 v : V, out float4 n : N) : SV_Position {
        v = float4(1, 2, 3, 4);
        n = v + 10 * id;
        return corner(id);
    }
    float4 ps(float4 v : V) : SV_Target { return v; }
    """
    )

    def test_a_mask_with_holes(self):
        captured = Capture(256)
        shaders = link(self.VECTOR, {"vs": "vs", "ps": "ps"}, "--stream-output", "N.xw; V.xw")
        self.assertEqual(render(shaders, captures=[captured]), [(1, 2, 3, 4)] * 4)
        self.assertEqual(captured.floats(), [1, 4, 1, 4, 11, 14, 1, 4, 21, 24, 1, 4])

    def test_gaps_strides_and_built_ins(self):
        flags = ("--stream-output", "0:SV_Position.xy; 0:$SKIP.x; 0:N.z; 1:N.y")
        flags += ("--stream-output-stride", "1", "8")
        first, second = Capture(256), Capture(256)
        draw([hlsl(self.VECTOR, "vs", *flags, entry="vs")], captures=[first, second])
        self.assertEqual(first.floats(), [-1, -1, 0, 3, 3, -1, 0, 13, -1, 3, 0, 23])
        self.assertEqual(second.floats(), [2, 0, 12, 0, 22, 0])
