"""Mesh pipelines, ray queries and ray tracing pipelines on lavapipe."""

import unittest

from harness.compiler import hlsl, link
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
