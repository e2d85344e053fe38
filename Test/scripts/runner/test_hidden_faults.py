"""Each fault that a GPU hides is found at its line and thread, and its near misses are silent.

A shader marks the line to be blamed with `// here`, and the earlier access of a race with
`// earlier`.
"""

import re
import textwrap

from harness.command import CommandTest

RESOURCES = """
RWStructuredBuffer<uint> data;
RWStructuredBuffer<uint> results;
globallycoherent RWStructuredBuffer<uint> coherent;
StructuredBuffer<uint> tables[4];
groupshared uint tile[64];
groupshared uint count;
"""


class FaultTest(CommandTest):
    def shader(self, body, threads=64, before=""):
        self.source = (
            f"{RESOURCES}{before}\n[numthreads({threads}, 1, 1)]\n"
            "void main(uint id : SV_DispatchThreadID, uint i : SV_GroupIndex,\n"
            "          uint group : SV_GroupID) {\n"
            f"{textwrap.dedent(body)}\n}}\n"
        )
        self.write("a.hlsl", self.source)

    def arguments(self, flags):
        names = set(re.findall(r"\b(data|results|coherent)[\[,}]", self.source))
        sizes = [word for name in names for word in ("--elements", f"{name}=256")]
        return ["run", "-T", "cs_6_2", "-w", *sizes, *flags, "a.hlsl"]

    def line_of(self, mark):
        return self.source[: self.source.index(mark)].count("\n") + 1

    def finds(self, body, message, thread, *flags, **shape):
        self.shader(body, **shape)
        said = self.refuse(1, self.arguments(flags), message)
        error = re.search(r"a\.hlsl:(\d+):\d+: error: .*", said)
        self.assertEqual(int(error[1]), self.line_of("// here"), said)
        self.assertIn(f"in thread ({thread}, 0, 0)", error[0], said)
        if "// earlier" in self.source:
            self.assertRegex(said, rf"a\.hlsl:{self.line_of('// earlier')}:\d+: note")

    def passes(self, body, *flags, **shape):
        self.shader(body, **shape)
        return self.succeed(*self.arguments(flags))


class Indices(FaultTest):
    def test_an_array(self):
        self.finds("tile[i + 1] = 1; // here", "out of the bounds", 63)
        local = "uint a[3] = {1, 2, 3};\nresults[i] = a[i]; // here"
        self.finds(local, "out of the bounds", 3)
        self.passes(local, threads=3)

    def test_an_index_that_folds_to_a_constant(self):
        for declaration, use in [
            ("uint4 v = i; uint k = 4;", "results[i] = v[k];"),
            ("uint4 v = i; uint k = 4;", "v[k] = 1; results[i] = v.x;"),
            ("uint a[2] = {i, i}; int k = -1;", "results[i] = a[k];"),
            ("uint a[2] = {i, i}; uint k = 2;", "results[i] = a[k];"),
            ("float2x2 m = i; uint k = 2;", "results[i] = m[k].x;"),
            ("uint2 v = i;", "[unroll] for (uint k = 0; k < 3; k++) results[i] += v[k];"),
        ]:
            with self.subTest(use):
                self.finds(f"{declaration}\n{use} // here", "out of the bounds", 0)

    def test_a_constant_argument(self):
        before = "uint pick(uint4 v, uint k) { return v[k]; } // here"
        self.finds("results[i] = pick(i, 4);", "a vector of 4", 0, before=before)

    def test_what_is_not_indexed_in_memory(self):
        for declaration, use, thread in [
            ("uint4 v = i;", "v.zyx[i] = 1; results[i] = v.x;", 3),
            ("uint1 v = i;", "results[i] = v[i];", 1),
            ("RWStructuredBuffer<uint> two[2] = {data, results};", "two[i][i] = 1;", 2),
        ]:
            with self.subTest(use):
                body = f"{declaration}\n{use} // here"
                self.finds(body, "out of the bounds", thread)
                self.passes(body, threads=thread)

    def test_push_constants(self):
        before = "struct P { uint a[4]; }; [[vk::push_constant]] P p;"
        self.finds("results[i] = p.a[i]; // here", "out of the bounds", 4, before=before)

    def test_a_read_past_a_buffer(self):
        body = "results[i] = data[i + 200]; // here"
        self.finds(body, "Direct3D", 56)
        self.passes(body, "--allow", "outside")


class UnsetValues(FaultTest):
    def test_a_branch(self):
        self.finds("uint x; if (i != 5) x = 1;\nif (x) // here\nresults[i] = 1;", "unset", 5)

    def test_a_branch_that_only_chooses_a_value(self):
        self.finds("bool b; uint x = 1;\nif (b) // here\nx = 2;\nresults[i] = x;", "unset", 0)

    def test_an_address(self):
        self.finds("uint x; if (i != 40) x = i;\nresults[x] = 1; // here", "unset", 40)

    def test_a_component(self):
        for value in ("v.z", "dot(v, v)", "dot(v.zx, 1)", "dot(uint4(v, 1), i + 1)"):
            with self.subTest(value):
                body = f"uint3 v; v.x = i; v.y = 2;\nresults[i] = {value}; // here"
                self.finds(body, "unset", 0)
        self.passes("uint3 v; v.x = i; v.y = 2; uint3 w = v * 2; results[i] = w.x + w.y;")

    def test_shared_memory(self):
        body = """
            if (i < 60) tile[i] = i;
            GroupMemoryBarrierWithGroupSync();
            results[i] = tile[i]; // here
        """
        self.finds(body, "unset", 60)
        self.passes(body, threads=60)

    def test_an_out_parameter(self):
        before = "void get(uint i, out uint x) { if (i != 7) x = 1; }"
        self.finds("uint x; get(i, x);\nresults[i] = x; // here", "unset", 7, before=before)

    def test_a_copy_is_no_fault(self):
        before = "struct S { uint a, b; }; S pass(S s) { return s; }"
        self.passes("S s; s.a = i; results[i] = pass(s).a;", before=before)

    def test_bit_fields_that_are_set_one_by_one(self):
        before = "struct S { uint a : 4; uint b : 4; uint c : 4; };"
        self.passes("S s; s.a = i; s.b = 2; results[i] = s.a + s.b;", before=before)


class Division(FaultTest):
    def test_by_zero(self):
        for value in ("7 / x", "7 % x", "x / x", "0 / x", "0 % x", "7 / int(x)", "7 % int(x)"):
            with self.subTest(value):
                self.finds(f"uint x = i - 9;\nresults[i] = {value}; // here", "zero", 9)

    def test_by_a_variable_that_is_always_zero(self):
        self.finds("uint x = 0;\nresults[i] = 7 / x; // here", "zero", 0)

    def test_a_guarded_division(self):
        self.passes("results[i] = i ? 7 / i : 0; data[i] = i && 7 % i;")
        self.passes("results[i] = asuint(1.0 / i);")


class Races(FaultTest):
    def test_a_read_after_a_write(self):
        body = "tile[i] = i; // earlier\n{}\nresults[i] = tile[i ^ 1]; // here"
        self.finds(body.format(""), "a race on 'tile'", 0)
        self.passes(body.format("GroupMemoryBarrierWithGroupSync();"))
        self.passes(body.format("AllMemoryBarrierWithGroupSync();"))
        self.passes(body.format(""), "--allow", "race")

    def test_a_write_after_more_reads_than_can_wait_to_be_recorded(self):
        body = """
            tile[i] = count = 0;
            GroupMemoryBarrierWithGroupSync();
            uint sum = tile[i ^ 32]; // earlier
            for (uint k = 0; k < 1100; k++) sum += count;
            {}
            tile[i] = sum; // here"""
        self.finds(body.format(""), "after another thread read it", 0, "--wave-size", "64")
        self.passes(body.format("GroupMemoryBarrierWithGroupSync();"))

    def test_a_write_after_a_read(self):
        body = """
            tile[i] = i;
            GroupMemoryBarrierWithGroupSync();
            results[i] = tile[i ^ 32]; // earlier
            {}
            if (i == 40) tile[i] = 0; // here
        """
        self.finds(body.format(""), "here, in thread (8, 0, 0)", 40)
        self.passes(body.format("DeviceMemoryBarrierWithGroupSync();"))

    def test_an_update_that_is_not_atomic(self):
        self.finds("results[0] += 1; // here", "a race on 'results'", 0)
        self.passes("InterlockedAdd(results[0], 1);", "--dispatch", "3,1,1")

    def test_equal_values(self):
        self.finds("results[0] = i / 3; // here", "here, in thread (2, 0, 0)", 3)
        self.passes("results[0] = 7; data[id] = results[0];", "--dispatch", "3,1,1")
        body = "if (i < 2) count = 1; // earlier\nresults[i] = count; // here"
        self.finds(body, "a race on 'count'", 2)

    def test_a_barrier_for_the_other_memory(self):
        body = "{0}[i] = i; // earlier\n{1}\nresults[i] = {0}[i ^ 32]; // here"
        device, group = "DeviceMemoryBarrierWithGroupSync();", "GroupMemoryBarrierWithGroupSync();"
        self.finds(body.format("tile", device), "no barrier for shared memory", 0)
        self.finds(body.format("data", group), "no barrier for device memory", 0)
        self.passes(body.format("data", device))
        self.passes(body.format("data", "DeviceMemoryBarrier();" + group))

    def test_lanes_of_one_wave(self):
        body = "tile[i] = i; // earlier\n{}\nif (i >= {n}) results[i] = tile[i - {n}]; // here"
        for order in ("GroupMemoryBarrier();", "data[i] = WaveActiveSum(i);"):
            with self.subTest(order):
                self.passes(body.format(order, n=1), threads=32)
                self.finds(body.format(order, n=1), "here, in thread (31, 0, 0)", 32)
                self.finds(body.format(order, n=1), "race", 8, "--wave-size", "8")

    def test_between_groups(self):
        body = "AllMemoryBarrierWithGroupSync();\nresults[{}] = id; // here"
        self.finds(body.format("i"), "after another group wrote", 64, "--dispatch", "2,1,1")
        self.passes(body.format("id"), "--dispatch", "2,1,1")

    def test_each_group_has_its_own_shared_memory(self):
        body = "tile[i ^ group] = id; GroupMemoryBarrierWithGroupSync(); results[id] = tile[i];"
        self.passes(body, "--dispatch", "4,1,1")

    def test_an_atomic_and_a_plain_access(self):
        body = """
            if (i == 0) count = 0; {}
            InterlockedAdd(count, 1); {}
            results[i] = count; {}
        """
        sync = "GroupMemoryBarrierWithGroupSync();"
        self.finds(body.format("// earlier", sync + " // here", ""), "is atomically updated", 1)
        self.finds(body.format(sync, "// earlier", "// here"), "atomically updated it", 0)
        self.passes(body.format(sync, sync, ""))

    def test_a_read_that_looks_ahead_of_an_atomic(self):
        self.passes("if (id > results[0]) InterlockedMax(results[0], id);", "--dispatch", "2,1,1")

    def test_a_storage_image(self):
        before = "RWTexture2D<uint> image;"
        self.finds("image[uint2(i / 2, 0)] = i; // here", "a race on 'image'", 1, before=before)
        self.passes("uint2 p = 0; if (i > image[p]) InterlockedMax(image[p], i);", before=before)

    def test_the_last_group_gathers(self):
        body = """
            {0}[group] = group + 1; // earlier
            {1}
            uint before;
            InterlockedAdd(results[0], 1, before);
            if (before == 2) {{
                results[1] = {0}[0] + {0}[1] + {0}[2]; // here
                results[0] = 0;
            }}
        """
        flags, fence = ("--dispatch", "3,1,1"), "DeviceMemoryBarrier();"
        self.passes(body.format("coherent", fence), *flags, threads=1)
        self.finds(body.format("coherent", ""), "after another group wrote", 2, *flags, threads=1)
        self.finds(body.format("data", fence), "not globallycoherent", 2, *flags, threads=1)

    def test_halves_of_a_word(self):
        before = "RWStructuredBuffer<uint16_t> halves;"
        flags = ("-enable-16bit-types", "--elements", "halves=64")
        self.passes("halves[i] = uint16_t(i);", *flags, before=before)
        self.finds("halves[i / 2] = uint16_t(i); // here", "race", 1, *flags, before=before)


class Barriers(FaultTest):
    def test_a_branch(self):
        body = "if ({}) GroupMemoryBarrierWithGroupSync(); // here\nresults[i] = i;"
        self.finds(body.format("i < 5"), "reach this barrier", 5)
        self.finds(body.format("i < 32"), "reach this barrier", 32)
        self.finds(body.format("i >= 32"), "reach this barrier", 0)
        self.passes(body.format("group == 0"))
        self.passes("if (i < 5) GroupMemoryBarrier(); results[i] = i;")

    def test_an_early_return(self):
        body = "if (i >= 50) return;\nGroupMemoryBarrierWithGroupSync(); // here\nresults[i] = i;"
        self.finds(body, "reach this barrier", 50)
        self.passes(body, threads=50)
        self.passes(body, "--allow", "barrier")

    def test_two_barriers(self):
        body = """
            if (i < 32)
                GroupMemoryBarrierWithGroupSync(); // here
            else
                GroupMemoryBarrierWithGroupSync();
        """
        self.finds(body, "reach this barrier", 32)

    def test_a_loop(self):
        body = "for (uint k = i; k < {}; k += 64)\nGroupMemoryBarrierWithGroupSync(); // here"
        self.finds(body.format(100), "reach this barrier", 36)
        self.passes(body.format(128))


class DescriptorIndices(FaultTest):
    def test_an_index_that_varies(self):
        body = "results[i] = tables[{}][0]; // here"
        self.finds(body.format("i / 16"), "NonUniformResourceIndex", 16)
        self.passes(body.format("NonUniformResourceIndex(i / 16)"))
        self.passes(body.format("i / 32"))
        self.passes(body.format("i / 16"), "--allow", "non-uniform")

    def test_a_texture(self):
        before = "Texture2D<float> images[2]; SamplerState linear_sampler;"
        body = "results[i] = images[{}].SampleLevel(linear_sampler, 0.5, 0); // here"
        self.finds(body.format("i % 2"), "'images'", 1, before=before)
        self.passes(body.format("NonUniformResourceIndex(i % 2)"), before=before)

    def test_one_index_at_a_time(self):
        self.passes("""
            for (;;) {
                if (WaveReadLaneFirst(i % 4) == i % 4) {
                    results[i] = tables[i % 4][0];
                    break;
                }
            }
        """)


class Lines(FaultTest):
    def test_either_kind_of_debug_information(self):
        self.write("a.hlsli", "\n\nuint share(uint n) { return 100 / n; }\n")
        self.shader("results[i] = share(i);", before='#include "a.hlsli"')
        for kind in ("line", "vulkan"):
            with self.subTest(kind):
                self.succeed("-T", "cs_6_0", f"-fspv-debug={kind}", "a.hlsl", "-Fo", "a.spv")
                self.refuse(1, ["run", "a.spv"], "a.hlsli:3:")


class Printing(FaultTest):
    def test_conversions(self):
        said = self.passes(
            r"""
            printf("<%d %u %04x %5.2f|%-3d|%%>", -1 - int(i), i + 7, 255, 1.5, 4);
            printf("<%v3f %v2u %lu %ul>", float3(1, 2, 0.5), uint2(3, 4), 1ull << 40, 1ull << 33);
            printf("<%f %f %d %s %d>", 1.0 / i, asfloat(~i), true);
            """,
            threads=1,
        )
        self.assertIn("<-1 7 00ff  1.50|4  |%>", said)
        self.assertIn("<1.000000, 2.000000, 0.500000 3, 4 1099511627776 8589934592>", said)
        self.assertIn("<inf nan 1 %s %d>", said)

    def test_only_active_threads_print_in_order(self):
        said = self.passes('if (i % 20 == 1) printf("<%u>", i);')
        self.assertEqual(re.findall(r"<(\d+)>", said), ["1", "21", "41", "61"])


class Tracing(FaultTest):
    def test_each_assignment_of_one_thread(self):
        body = """
            uint sum = 0;
            for (uint k = 0; k < 2; k++)
                sum += i;
            Light light;
            light.colour = float3(1, 2, 3);
            light.colour.y = sum;
            uint slots[4] = {0, 0, 0, 0};
            slots[i % 4] = 9;
            results[i] = slots[sum % 4] + light.colour.y;
        """
        said = self.passes(body, "--trace", "5,0,0", before="struct Light { float3 colour; };")
        expected = [
            "sum = 0",
            "k = 0",
            "sum = 5",
            "k = 1",
            "sum = 10",
            "k = 2",
            "light.colour = (1, 2, 3)",
            "light.colour.y = 10",
            "slots = [0, 0, 0, 0]",
            "slots[1] = 9",
            "results[5] = 10",
        ]
        self.assertRegex(said, "(?s)" + ".*".join(map(re.escape, expected)))
        self.assertNotIn("sum = 6", said)
