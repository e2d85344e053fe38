"""Shader Models 6.9 and 6.10 for rays. Lavapipe has no micromaps, clusters or hit objects, so those
modules are validated and read, and not run."""

import re
import unittest

from harness.compiler import diagnostics, hlsl
from harness.gpu import Buffer, Scene, dispatch, floats, require, trace
from harness.values import EMPTY_ENTRY

VULKAN = "-fspv-target-env=vulkan1.3"
CORNERS = (-1, -1, 2, 3, -1, 2, -1, 3, 4)
HEAD = """
    RaytracingAccelerationStructure scene; RWStructuredBuffer<float> results;
    static const RayDesc ray = { float3(0, 0, 0), 0, float3(0, 0, 1), 100 };
    struct [raypayload] Payload { float x : read(caller) : write(closesthit, miss); };
    struct Attributes { float2 uv; };
    void keep(BuiltInTrianglePositions p) {
        float3 corners[] = { p.p0, p.p1, p.p2 };
        for (uint i = 0; i < 9; i++) results[i] = corners[i / 3][i % 3];
    }
"""


def generation(statements, helpers=""):
    return f"""{HEAD}{helpers}
        [shader("raygeneration")] void main() {{ Payload payload = {{0}}; {statements} }}"""


class PositionFetch(unittest.TestCase):
    def setUp(self):
        require("VK_KHR_ray_tracing_position_fetch")

    def test_in_a_query(self):
        source = f"""{HEAD}[numthreads(1, 1, 1)] void main() {{
            RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
            query.TraceRayInline(scene, 0, 0xFF, ray);
            query.Proceed();
            keep(query.CommittedTriangleObjectPositions());
        }}"""
        out = Buffer(36)
        dispatch(hlsl(source, "cs_6_10", VULKAN), {0: Scene(*CORNERS), 1: out})
        self.assertEqual(out.read(), floats(*CORNERS))

    def test_in_a_hit_shader(self):
        hit = """[shader("closesthit")] void hit(inout Payload p, Attributes a) {
            keep(TriangleObjectPositions()); }
            [shader("miss")] void miss(inout Payload p) {}"""
        source = generation("TraceRay(scene, 0, 0xFF, 0, 0, 0, ray, payload);", hit)
        library = hlsl(source, "lib_6_10", VULKAN)
        stages = {"raygeneration": "main", "miss": "miss", "closesthit": "hit"}
        out = Buffer(36)
        trace([library.named(*pair) for pair in stages.items()], {0: Scene(*CORNERS), 1: out})
        self.assertEqual(out.read(), floats(*CORNERS))

    def test_an_older_shader_keeps_its_own_function(self):
        source = "float TriangleObjectPositions() { return 1; }"
        hlsl(f"{source} float main() : SV_Target {{ return TriangleObjectPositions(); }}", "ps")


class Flags(unittest.TestCase):
    def test_those_of_pipelines_and_barriers_have_names(self):
        source = """RWStructuredBuffer<int> results; [numthreads(1, 1, 1)] void main() {
            MEMORY_TYPE_FLAG memory = UAV_MEMORY;
            BARRIER_SEMANTIC_FLAG scope = DEVICE_SCOPE;
            int flags[] = { memory, scope, RAYTRACING_PIPELINE_FLAG_NONE,
                            RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES,
                            RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES,
                            RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS };
            for (int i = 0; i < 6; i++) results[i] = flags[i];
        }"""
        out = Buffer(24)
        dispatch(hlsl(source, "cs_6_9"), {0: out})
        self.assertEqual(out.ints(), [1, 4, 0, 0x100, 0x200, 0x400])


class Clusters(unittest.TestCase):
    def test_a_query_names_its_intersection(self):
        for method, intersection in [("Candidate", 0), ("Committed", 1)]:
            source = f"""{HEAD}[numthreads(1, 1, 1)] void main() {{
                RayQuery<RAY_FLAG_NONE> query;
                query.TraceRayInline(scene, 0, 0xFF, ray);
                query.Proceed();
                results[0] = query.{method}ClusterID() == CLUSTER_ID_INVALID;
            }}"""
            text = hlsl(source, "cs_6_10", VULKAN).text()
            self.assertRegex(text, rf"ClusterIdNV %uint %query %uint_{intersection}\n")
            self.assertRegex(text, r"OpIEqual %bool %\w+ %uint_4294967295\n")

    def test_only_a_hit_shader_has_the_built_in(self):
        hit = '[shader("anyhit")] void main(inout Payload p, Attributes a) { p.x = ClusterID(); }'
        self.assertIn("BuiltIn ClusterIDNV", hlsl(HEAD + hit, "lib_6_10", VULKAN).text())
        refusal = diagnostics(generation("results[0] = ClusterID();"), "lib_6_10", VULKAN)[1]
        self.assertIn("'ClusterID' is not available in", refusal)

    def test_a_hit_object_has_none(self):
        source = generation("dx::HitObject hit; results[0] = hit.GetClusterID();")
        self.assertIn("no equivalent in SPIR-V", diagnostics(source, "lib_6_10", VULKAN)[1])

    def test_an_older_shader_keeps_its_own_names(self):
        source = """
            static const uint CLUSTER_ID_INVALID = 5;
            struct MEMORY_TYPE_FLAG { uint n; };
            uint ClusterID() { MEMORY_TYPE_FLAG f = {2}; return f.n + CLUSTER_ID_INVALID; }
            RWStructuredBuffer<float> results;
            [numthreads(1, 1, 1)] void main() { results[0] = ClusterID(); }"""
        out = Buffer(4)
        dispatch(hlsl(source, "cs"), {0: out})
        self.assertEqual(out.floats(), [7])


class Micromaps(unittest.TestCase):
    def text(self, flags, *more, own="RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS"):
        source = f"""{HEAD}[numthreads(1, 1, 1)] void main() {{
            RayQuery<{flags}, {own}> query;
            query.TraceRayInline(scene, 0, 0xFF, ray);
        }}"""
        return hlsl(source, "cs_6_9", VULKAN, *more).text()

    def test_the_khr_extension_wants_a_mode(self):
        khr = [f"-fspv-extension=SPV_KHR_{name}" for name in ("ray_query", "opacity_micromap")]
        text = self.text("RAY_FLAG_FORCE_OMM_2_STATE", *khr)
        self.assertIn("OpExecutionModeId %main OpacityMicromapIdKHR %true", text)
        self.assertNotIn("SPV_EXT_opacity_micromap", text)
        self.assertNotIn("Micromap", self.text("RAY_FLAG_NONE", *khr, own="0"))

    def test_dxc_takes_the_flag_by_its_name_before_its_model(self):
        for flag, status in [("RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS", 0), ("1", 1)]:
            source = f"[numthreads(1, 1, 1)] void main() {{ RayQuery<0, {flag}> query; }}"
            self.assertEqual(diagnostics(source, "cs_6_5", VULKAN, "-Werror=not-dxc")[0], status)

    def test_only_forcing_two_states_needs_the_capability(self):
        self.assertNotIn("Micromap", self.text("RAY_FLAG_NONE"))
        forced = self.text("RAY_FLAG_FORCE_OMM_2_STATE")
        self.assertIn("OpCapability RayTracingOpacityMicromap", forced)
        self.assertIn("SPV_EXT_opacity_micromap", forced)
        self.assertRegex(forced, r"OpRayQueryInitializeKHR %\w+ %\w+ %uint_1024 ")


class HitObjects(unittest.TestCase):
    def operations(self, statements, helpers="", flags=()):
        """Each instruction about hit objects, with its hit object."""
        text = hlsl(generation(statements, helpers), "lib_6_9", VULKAN, *flags).text()
        typed = r"= Op(HitObject\w+)EXT %\w+ %(\w+)"
        plain = r"  Op(HitObject\w+|ReorderThreadWithHitObject)EXT %(\w+)"
        found = re.findall(f"{typed}|{plain}", text)
        return [(a or c, b or d) for a, b, c, d in found]

    def test_trace_reorder_and_invoke(self):
        statements = """
            dx::HitObject hit = dx::HitObject::TraceRay(scene, 0, 0xFF, 0, 1, 0, ray, payload);
            if (is_far(hit)) hit = miss();
            dx::MaybeReorderThread(hit, 1, 1);
            dx::HitObject::Invoke(hit, payload);
            results[0] = payload.x;"""
        helpers = """using namespace dx;
            bool is_far(HitObject h) { return h.GetRayTCurrent() > 9; }
            HitObject miss() { return HitObject::MakeMiss(0, 1, ray); }"""
        order = ["TraceRay", "IsEmpty", "GetRayTMax", "RecordMiss"]
        expected = [f"HitObject{name}" for name in order]
        expected += ["ReorderThreadWithHitObject", "HitObjectExecuteShader"]
        for flags in [(), ("-O0",)]:
            operations = self.operations(statements, helpers, flags)
            self.assertEqual(operations, [(name, "hit") for name in expected])

    def test_a_new_one_is_empty(self):
        operations = self.operations("dx::HitObject hit; results[0] = hit.IsNop();")
        self.assertEqual(operations, [("HitObjectRecordEmpty", "hit"), ("HitObjectIsEmpty", "hit")])

    def test_a_method_asks_only_an_object_that_has_the_answer(self):
        for value, tests, otherwise in [
            (
                "hit.LoadLocalRootTableConstant(4)",
                ["IsEmpty", "GetShaderRecordBufferHandle"],
                "%uint_0",
            ),
            ("hit.GetInstanceID()", ["IsHit", "GetInstanceCustomIndex"], "%uint_0"),
            ("hit.GetRayTMin()", ["IsEmpty", "GetRayTMin"], "%float_0"),
            (
                "hit.GetObjectRayOrigin().x",
                ["IsEmpty", "GetWorldRayOrigin", "IsHit", "GetObjectRayOrigin"],
                None,
            ),
        ]:
            with self.subTest(value):
                statements = f"dx::HitObject hit; results[0] = {value};"
                names = [name for name, _ in self.operations(statements)[1:]]
                self.assertEqual(names, [f"HitObject{name}" for name in tests])
                text = hlsl(generation(statements), "lib_6_9", VULKAN).text()
                self.assertRegex(text, rf"(?s)OpBranchConditional.*OpHitObject{tests[-1]}.*OpPhi")
                if otherwise:
                    self.assertIn(otherwise, re.search("OpPhi.*", text)[0].split())

    def test_what_is_no_hit_has_the_identity_for_a_transform(self):
        statements = "dx::HitObject hit; results[0] = hit.GetWorldToObject3x4()[results[1]][0];"
        text = hlsl(generation(statements), "lib_6_9", VULKAN).text()
        rows = re.findall(r"OpConstantComposite %v4float (.*)", text.replace("%float_", ""))
        self.assertEqual(rows, ["1 0 0 0", "0 1 0 0", "0 0 1 0"])

    def test_one_from_a_query_has_a_kind_or_is_empty(self):
        statements = """RayQuery<0> query; query.TraceRayInline(scene, 0, 0xFF, ray);
            dx::HitObject hit = dx::HitObject::FromRayQuery(query);"""
        text = hlsl(generation(statements), "lib_6_9", VULKAN).text()
        self.assertIn("RecordFromQueryEXT %hit %query %uint_0 %attributes %uint_0\n", text)
        self.assertEqual(self.operations(statements)[1:], [("HitObjectRecordEmpty", "hit")])

    def test_a_stage_that_traces_no_rays_may_only_declare_one(self):
        head = "struct S { dx::HitObject h; int n; }; static dx::HitObject kept;"
        body = "dx::HitObject h; S s; s.n = 1; results[0] = s.n;"
        for entry in [
            '[shader("compute")] [numthreads(1, 1, 1)] void main()',
            '[shader("anyhit")] void main(inout Payload p, Attributes a)',
        ]:
            source = f"{HEAD}{head}{entry} {{ {body} USE }}"
            for flags in [(), ("-O0",)]:
                text = hlsl(source, "lib_6_9", VULKAN, "-DUSE=", *flags).text()
                self.assertNotIn("OpHitObject", text)
            refusal = diagnostics(source, "lib_6_9", VULKAN, "-DUSE=results[1]=kept.IsNop();")[1]
            self.assertIn("'IsNop' is not available in", refusal)

    def test_extensions_that_need_a_later_target_say_so(self):
        for name, capability in [
            ("SPV_EXT_shader_invocation_reorder", 5388),
            ("SPV_NV_shader_invocation_reorder", 5383),
            ("SPV_NV_cluster_acceleration_structure", 5437),
            ("SPV_NV_linear_swept_spheres", 5419),
            ("SPV_KHR_workgroup_memory_explicit_layout", 4428),
        ]:
            source = f"[[vk::ext_capability({capability})]] {EMPTY_ENTRY}"
            self.assertIn("needs SPIR-V 1.4", diagnostics(source, "cs_6_9")[1])
            self.assertIn(name, hlsl(source, "cs_6_9", VULKAN).text())

    def test_every_method(self):
        scalars = [
            "IsMiss",
            "IsHit",
            "GetRayFlags",
            "GetRayTMin",
            "GetGeometryIndex",
            "GetInstanceIndex",
            "GetInstanceID",
            "GetPrimitiveIndex",
            "GetHitKind",
            "GetShaderTableIndex",
        ]
        vectors = [f"Get{a}Ray{b}" for a in ["World", "Object"] for b in ["Origin", "Direction"]]
        ways = ["ObjectToWorld", "WorldToObject"]
        reads = [f"hit.{name}()" for name in scalars] + [f"hit.{name}().z" for name in vectors]
        reads += [f"hit.Get{way}3x4()[2][3] + hit.Get{way}4x3()[3][2]" for way in ways]
        statements = f"""
            RayQuery<0> query;
            query.TraceRayInline(scene, 0, 0xFF, ray);
            Attributes attributes = {{ 1, 2 }};
            dx::HitObject hit = dx::HitObject::FromRayQuery(query, 3, attributes);
            hit.SetShaderTableIndex(2);
            hit.GetAttributes(attributes);
            dx::MaybeReorderThread(1, 2);
            dx::MaybeReorderThread(dx::HitObject::FromRayQuery(query));
            dx::HitObject::Invoke(dx::HitObject(), payload);
            results[0] = attributes.uv.y + hit.LoadLocalRootTableConstant(4) + {"+".join(reads)};"""
        names = {name for name, _ in self.operations(statements)}
        self.assertEqual(len(names), 24, names)

    def test_what_vulkan_cannot_do_is_refused(self):
        for source, message in [
            (generation("dx::HitObject a, b = a; dx::MaybeReorderThread(b);"), "cannot be copied"),
            (generation("", "groupshared dx::HitObject h;"), "only a local or a static"),
            (
                f'{HEAD}[shader("miss")] void m(inout Payload p) {{ dx::MaybeReorderThread(0, 1); }}',
                "not available in miss shaders",
            ),
        ]:
            status, text = diagnostics(source, "lib_6_9", VULKAN)
            self.assertEqual(status, 1)
            self.assertIn(message, text)
