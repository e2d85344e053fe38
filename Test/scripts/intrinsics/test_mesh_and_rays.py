"""Mesh pipelines, ray queries and ray tracing pipelines on lavapipe."""

import struct
import unittest

from harness.compiler import diagnostics, hlsl, link
from harness.gpu import Buffer, Image, Scene, dispatch, draw_mesh, floats, trace

TARGET = "-fspv-target-env=vulkan1.3"

# Ray n starts at (n + 0.25, 0.5, 0) and runs along z. The first meets a triangle at z = 2, the
# second one at z = 3, and the third nothing.
TRIANGLES = (0, 0, 2, 1, 0, 2, 0, 1, 2, 1, 0, 3, 2, 0, 3, 1, 1, 3)
RAYS = """
RaytracingAccelerationStructure scene : register(t0);
RWStructuredBuffer<float4> results : register(u1);
RayDesc ray_for(uint n) { RayDesc ray = { n + 0.25, 0.5, 0, 0, 0, 0, 1, 100 }; return ray; }
"""


def rounded(buffer):
    return [round(value, 4) for value in buffer.floats()]


class Mesh(unittest.TestCase):
    def test_amplification_mesh_and_pixel(self):
        """Each of two mesh groups covers half of the target with two triangles."""
        source = """
        struct Payload { float base; };
        struct Vertex { float unread : UNREAD; float4 at : SV_Position; float value : VALUE; };
        struct Face { uint group : GROUP; };
        groupshared Payload shared_payload;

        [numthreads(1, 1, 1)] void amplify() {
            shared_payload.base = 40;
            DispatchMesh(2, 1, 1, shared_payload);
        }
        [numthreads(4, 1, 1)] [outputtopology("triangle")]
        void build(uint i : SV_GroupIndex, uint group : SV_GroupID, in payload Payload p,
                   out vertices Vertex v[4], out indices uint3 t[2], out primitives Face f[2]) {
            SetMeshOutputCounts(4, 2);
            v[i].at = float4(group + i % 2 - 1.0, i / 2 * 2 - 1.0, 0, 1);
            v[i].value = p.base + group;
            v[i].unread = 99;
            if (i < 2) {
                t[i] = uint3(0, 1, 2) + i;
                f[i].group = group + 7;
            }
        }
        float4 shade(uint group : GROUP, float value : VALUE) : SV_Target {
            return float4(value, group, 0, 1);
        }
        """
        picture = Image(2, 2)
        draw_mesh(link(source, {"as": "amplify", "ms": "build", "ps": "shade"}, TARGET), picture)
        self.assertEqual(rounded(picture), [40, 7, 0, 1, 41, 8, 0, 1] * 2)

    def test_each_thread_changes_a_payload_of_its_own(self):
        source = """
        struct Payload { float step; float values[4]; void advance(float by) { step += by; } };
        struct Vertex { float4 at : SV_Position; float value : VALUE; };
        [numthreads(1, 1, 1)] void amplify() {
            Payload p = { 1, 10, 20, 30, 40 };
            DispatchMesh(1, 1, 1, p);
        }
        [numthreads(3, 1, 1)] [outputtopology("triangle")]
        void build(uint i : SV_GroupIndex, in payload Payload p, out vertices Vertex v[3],
                   out indices uint3 t[1]) {
            SetMeshOutputCounts(3, 1);
            p.advance(i);
            p.values[i] = 0;
            GroupMemoryBarrierWithGroupSync();
            v[i].at = float4(i % 2 * 4 - 1.0, i / 2 * 4 - 1.0, 0, 1);
            v[i].value = p.step - i + p.values[(i + 1) % 3] - 10 * ((i + 1) % 3);
            t[0] = uint3(0, 1, 2);
        }
        float4 shade(float value : VALUE) : SV_Target { return value; }
        """
        picture = Image(1, 1)
        draw_mesh(link(source, {"as": "amplify", "ms": "build", "ps": "shade"}, TARGET), picture)
        self.assertEqual(rounded(picture), [11] * 4)

    def test_outputs_are_assigned_as_whole_arrays(self):
        source = """
        struct Vertex { float4 at : SV_Position; float value : VALUE; };
        struct Face { uint number : NUMBER; };
        void fill(out Vertex v[4]) {
            for (uint i = 0; i < 4; i++) {
                v[i].at = float4(i % 2 * 2 - 1.0, i / 2 * 2 - 1.0, 0, 1);
                v[i].value = i % 2 * 8;
            }
        }
        [numthreads(1, 1, 1)] [outputtopology("triangle")]
        void build(out vertices Vertex v[4], out indices uint3 t[2], out primitives Face f[2]) {
            SetMeshOutputCounts(4, 2);
            Vertex corners[4];
            fill(corners);
            uint3 triangles[2] = { 0, 1, 2, 1, 2, 3 };
            Face faces[2] = { 7, 9 };
            v = corners; t = triangles; f = faces;
        }
        float4 shade(uint number : NUMBER, float value : VALUE) : SV_Target {
            return float4(value, number, 0, 1);
        }
        """
        picture = Image(2, 1)
        draw_mesh(link(source, {"ms": "build", "ps": "shade"}, TARGET), picture)
        self.assertEqual(rounded(picture), [2, 7, 0, 1, 6, 9, 0, 1])

    def test_a_part_of_an_output_is_written_without_reading_the_rest(self):
        source = """
        struct Vertex { float4 at : SV_Position; float pair[2] : PAIR; bool1x2 row : ROW; };
        void give(out float to, float value, uint i) { if (i < 3) to = value; }
        [numthreads(3, 1, 1)] [outputtopology("triangle")]
        void build(uint i : SV_GroupIndex, out vertices Vertex v[3], out indices uint3 t[1]) {
            SetMeshOutputCounts(3, 1);
            v[i].at = float4(i % 2 * 4 - 1.0, i / 2 * 4 - 1.0, 0, 2);
            give(v[i].at.w, 1, i);
            give(v[i].pair[0], 5, i);
            give(v[i].pair[i / 3 + 1], 6, i);
            v[i].row[0][i / 3] = true;
            v[i].row._m01 = false;
            t[0] = uint3(0, 1, 2);
        }
        float4 shade(Vertex v) : SV_Target { return float4(v.pair[0], v.pair[1], v.row[0]); }
        """
        picture = Image(1, 1)
        draw_mesh(link(source, {"ms": "build", "ps": "shade"}, TARGET), picture)
        self.assertEqual(rounded(picture), [5, 6, 1, 0])

    def test_a_pixel_shader_takes_the_struct_that_culls(self):
        """The left triangle is culled, and the right one is told that it was not."""
        source = """
        struct Vertex { float4 at : SV_Position; };
        struct Face { bool is_culled : SV_CullPrimitive; uint number : NUMBER; };
        [numthreads(4, 1, 1)] [outputtopology("triangle")]
        void build(uint i : SV_GroupIndex, out vertices Vertex v[4], out indices uint3 t[2],
                   out primitives Face f[2]) {
            SetMeshOutputCounts(4, 2);
            v[i].at = float4(i % 2 * 2 - 1.0, i / 2 * 2 - 1.0, 0, 1);
            if (i < 2) {
                t[i] = uint3(0, 1, 2) + i;
                f[i].number = i + 7;
            }
            f[0].is_culled = true; // lavapipe aborts on one that is not a constant
            f[1].is_culled = false;
        }
        float4 shade(Face face) : SV_Target { return float4(face.number, face.is_culled, 0, 1); }
        """
        picture = Image(2, 1)
        draw_mesh(link(source, {"ms": "build", "ps": "shade"}, TARGET), picture)
        self.assertEqual(rounded(picture), [0, 0, 0, 0, 8, 0, 0, 1])


class PointersInPayloads(unittest.TestCase):
    SHARED = """
        struct Payload { uint index; vk::BufferPointer<float4> to; };
        [[vk::push_constant]] struct { vk::BufferPointer<float4> colour; } push;"""
    MESH = f"""{SHARED}
        struct Vertex {{ float4 at : SV_Position; float4 colour : COLOUR; }};
        groupshared Payload shared_payload;
        [numthreads(1, 1, 1)] void amplify() {{
            shared_payload.to = push.colour;
            DispatchMesh(1, 1, 1, shared_payload);
        }}
        [numthreads(3, 1, 1)] [outputtopology("triangle")]
        void build(uint i : SV_GroupIndex, in payload Payload p, out vertices Vertex v[3],
                   out indices uint3 t[1]) {{
            SetMeshOutputCounts(3, 1);
            v[i].at = float4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1);
            v[i].colour = p.to.Get();
            t[0] = uint3(0, 1, 2);
        }}
        float4 shade(float4 colour : COLOUR) : SV_Target {{ return colour; }}"""

    def test_a_mesh_shader_reads_through_one(self):
        colour, picture = Buffer(floats(5, 6, 7, 8)), Image(1, 1)
        shaders = link(self.MESH, {"as": "amplify", "ms": "build", "ps": "shade"}, TARGET)
        draw_mesh(shaders, picture, push=struct.pack("Q", colour.address))
        self.assertEqual(rounded(picture), [5, 6, 7, 8])

    def test_nvidias_payload_is_a_varying_and_holds_none(self):
        for stage, entry, line in ("as", "amplify", 8), ("ms", "build", 11):
            status, text = diagnostics(self.MESH, stage, "-E", entry)
            self.assertEqual(status, 1)
            self.assertRegex(text, rf"hlsl:{line}:\d+: error: with SPV_NV_mesh_shader, a payload")

    def test_a_callable_shader_writes_through_one(self):
        source = f"""{self.SHARED}
        [shader("raygeneration")] void start() {{
            Payload p = {{ 3, push.colour }};
            CallShader(0, p);
        }}
        [shader("callable")] void add(inout Payload p) {{ p.to.Get() += p.index; }}"""
        library, colour = hlsl(source, "lib", TARGET), Buffer(floats(5, 6, 7, 8))
        shaders = [library.named("raygeneration", "start"), library.named("callable", "add")]
        trace(shaders, {}, push=struct.pack("Q", colour.address))
        self.assertEqual(rounded(colour), [8, 9, 10, 11])


class Rays(unittest.TestCase):
    def test_ray_query(self):
        source = """
        [numthreads(3, 1, 1)] void main(uint n : SV_GroupIndex) {
            RayQuery<RAY_FLAG_NONE> query;
            query.TraceRayInline(scene, RAY_FLAG_NONE, 0xFF, ray_for(n));
            while (query.Proceed())
                if (query.CandidateType() == CANDIDATE_NON_OPAQUE_TRIANGLE)
                    query.CommitNonOpaqueTriangleHit();
            results[n] = -1;
            if (query.CommittedStatus() == COMMITTED_TRIANGLE_HIT)
                results[n] = float4(query.CommittedRayT(), query.CommittedPrimitiveIndex(),
                                    query.CommittedTriangleBarycentrics());
        }
        """
        results = Buffer(48)
        dispatch(hlsl(RAYS + source, "cs", TARGET), {0: Scene(*TRIANGLES), 1: results})
        self.assertEqual(rounded(results), [2, 0, 0.25, 0.5, 3, 1, 0.25, 0.5, -1, -1, -1, -1])

    def test_ray_tracing_pipeline(self):
        """The any-hit shader ignores the first triangle, so only the second ray hits."""
        source = """
        struct Payload { float4 value; };
        struct Number { float value; };
        [[vk::shader_record_ext]] ConstantBuffer<Number> record;

        [shader("raygeneration")] void start() {
            uint n = DispatchRaysIndex().x;
            Payload p = { 0, 0, 0, 0 };
            TraceRay(scene, RAY_FLAG_NONE, 0xFF, 0, 0, 0, ray_for(n), p);
            Number number = { n + 1 };
            CallShader(0, number);
            results[n] = float4(p.value.xyz, number.value);
        }
        [shader("anyhit")] void filter(inout Payload p, BuiltInTriangleIntersectionAttributes hit) {
            if (PrimitiveIndex() == 0) {
                p.value.z = 9;
                IgnoreHit();
            }
        }
        [shader("closesthit")] void shade(inout Payload p, BuiltInTriangleIntersectionAttributes hit) {
            p.value.xyz = float3(RayTCurrent(), hit.barycentrics);
        }
        [shader("miss")] void sky(inout Payload p) { p.value.xy = float2(record.value, WorldRayOrigin().x); }
        [shader("callable")] void square(inout Number n) { n.value *= n.value; }
        """
        library = hlsl(RAYS + source, "lib", TARGET)
        entries = {
            "raygeneration": "start",
            "anyhit": "filter",
            "closesthit": "shade",
            "miss": "sky",
            "callable": "square",
        }
        results = Buffer(48)
        shaders = [library.named(*entry) for entry in entries.items()]
        trace(shaders, {0: Scene(*TRIANGLES), 1: results}, (3, 1), push=floats(-5))
        self.assertEqual(rounded(results), [-5, 0.25, 9, 1, 3, 0.25, 0.5, 4, -5, 2.25, 0, 9])
