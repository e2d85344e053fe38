"""Rules of Vulkan that spirv-val cannot check, because they are about what happens at run time."""

import re
import unittest

from harness.compiler import hlsl, needs_current_tools
from harness.gpu import Buffer, Uniforms, Unwritten, dispatch, ints

VULKAN = "-fspv-target-env=vulkan1.3"


def compute(declarations, body, threads=1):
    return f"""
        [[vk::binding(0)]] RWStructuredBuffer<int> results;
        {declarations}
        [numthreads({threads}, 1, 1)] void main(uint thread : SV_GroupIndex) {{ {body} }}"""


class GuardedReads(unittest.TestCase):
    """A descriptor need be valid only if an invocation accesses it."""

    DECLARATIONS = """
        struct Extra { int bonus; int unless(bool off) { return off ? 0 : bonus; } };
        [[vk::binding(1)]] cbuffer Optional { int bonus; Extra extra; };
        static const int ALIAS = bonus;"""

    def check(self, body):
        source = compute(
            self.DECLARATIONS, f"bool on = results[0]; int n = 5; {body} results[0] = n;"
        )
        for level in ["-O3", "-O0"]:
            with self.subTest(body, level=level):
                shader = hlsl(source, "cs", level)
                before_any_branch = shader.text().partition("OpBranch")[0]
                for pointer in re.findall(
                    r"(%\w+) = OpAccessChain \S+ %Optional", before_any_branch
                ):
                    self.assertNotRegex(before_any_branch, rf"OpLoad \S+ {pointer}\n")
                out = Buffer(4)
                dispatch(shader, {0: out, 1: Unwritten(Uniforms)})
                self.assertEqual(out.ints(), [5])

    @needs_current_tools
    def test_a_statement(self):
        self.check("if (on) n *= bonus;")
        self.check("if (!on) n = 5; else n = extra.bonus;")

    @needs_current_tools
    def test_an_operator_that_short_circuits(self):
        self.check("n = on ? bonus : n;")
        self.check("n += on && bonus;")
        self.check("n *= !on || extra.bonus > 1;")
        self.check("n += on ? ALIAS : 0;")
        self.check("n += extra.unless(!on);")

    @needs_current_tools
    def test_a_local_static(self):
        self.check("if (on) { static int twice = 2 * bonus; n += twice; }")
        self.check("if (on) { static Extra mine = extra; n += mine.bonus++; }")


class PushConstants(unittest.TestCase):
    """Their indices must be the same for all invocations."""

    DECLARATIONS = """
        struct Row { int cells[3]; };
        struct Table { int4 lanes; Row rows[2]; int order[3]; };
        [[vk::push_constant]] Table table;
        static uint shared_index;
        int pick(int cells[3], uint i) { return cells[i]; }
        [noinline] int pick_by_static() { return table.rows[0].cells[shared_index]; }"""
    TABLE = ints(1, 2, 3, 4, 10, 11, 12, 20, 21, 22, 2, 0, 1)

    def code_of(self, body):
        return hlsl(compute(self.DECLARATIONS, body, threads=3), "cs")

    def test_an_index_that_varies_never_reaches_them(self):
        for value, expected in [
            ("table.rows[1].cells[thread]", [20, 21, 22]),
            ("copy.cells[thread]", [10, 11, 12]),
            ("pick(table.rows[1].cells, 2 - thread)", [22, 21, 20]),
            ("table.rows[thread & 1].cells[thread]", [10, 21, 12]),
            ("table.rows[0].cells[table.order[thread]]", [12, 10, 11]),
            ("table.lanes[thread]", [1, 2, 3]),
            ("pick_by_static()", [10, 11, 12]),
        ]:
            with self.subTest(value):
                shader = self.code_of(
                    f"Row copy = table.rows[0]; shared_index = thread; results[thread] = {value};"
                )
                text = shader.text()
                counters = re.findall(r"(%\w+) = OpPhi %uint %uint_0 ", text)
                indices = " ".join(re.findall(r"OpAccessChain \S+ %table (.*)", text)).split()
                self.assertEqual([i for i in indices if "int_" not in i and i not in counters], [])
                out = Buffer(12)
                dispatch(shader, {0: out}, push=self.TABLE)
                self.assertEqual(out.ints(), expected)

    def test_one_that_does_not_is_used_as_it_is(self):
        text = self.code_of("results[thread] = table.rows[0].cells[table.order[0]];").text()
        self.assertNotIn("OpLoopMerge", text)


class WaitingLoops(unittest.TestCase):
    def test_a_loop_stays_if_what_it_reads_may_change(self):
        declarations = """
            globallycoherent RWStructuredBuffer<uint> flags, others;
            globallycoherent RWTexture2D<uint> image;
            groupshared uint flag;
            [noinline] bool in_buffer() { return flags[0]; }
            [noinline] bool in_image() { return image[uint2(0, 0)]; }
            [noinline] bool in_group() { return flag; }
            [noinline] bool in_either(bool first) {
                RWStructuredBuffer<uint> chosen = others;
                if (first) chosen = flags;
                return chosen[0];
            }
            [noinline] bool two_calls_down() { return in_buffer(); }
            [noinline] bool is_late() { return vk::ReadClock(vk::DeviceScope) > 1000; }
            [noinline] bool in_plain_buffer() { return results[0]; }
            bool is_mapped() { uint status; image.Load(int2(0, 0), status); return status; }"""
        for condition, loops in [
            ("in_buffer()", 1),
            ("in_image()", 1),
            ("in_group()", 1),
            ("in_either(thread)", 1),
            ("two_calls_down()", 1),
            ("is_late()", 1),
            ("is_mapped()", 1),
            ("vk::ReadClock(vk::SubgroupScope) > 1000", 1),
            ("in_plain_buffer()", 0),
        ]:
            with self.subTest(condition):
                source = compute(declarations, f"while (!({condition})) {{}} results[0] = 1;")
                self.assertEqual(hlsl(source, "cs", "-w").text().count("OpLoopMerge"), loops)


class Remainders(unittest.TestCase):
    """OpSRem and OpSMod take no negative operand without maintenance8."""

    def test_the_sign_is_the_dividends(self):
        pairs = [(-1, 768), (7, -3), (-7, -3), (7, 3), (-(2**31), 10), (-9, 3)]
        body = """
            int a = results[2 * thread], b = results[2 * thread + 1];
            results[2 * thread] = (int2(0, a) % b).y;
            results[2 * thread + 1] = (int64_t)a % b;"""
        shader = hlsl(compute("", body, threads=len(pairs)), "cs")
        self.assertNotRegex(shader.text(), "SRem|SMod")
        out = Buffer(ints(*(number for pair in pairs for number in pair)))
        dispatch(shader, {0: out})
        self.assertEqual(out.ints(), [-1, -1, 1, 1, -1, -1, 1, 1, -8, -8, 0, 0])

    def test_in_a_specialized_length(self):
        declarations = "[[vk::constant_id(0)]] const int N = 1; groupshared int row[4 + N % 3];"
        shader = hlsl(compute(declarations, "row[thread] = 1; results[0] = row[0];"), "cs")
        self.assertNotRegex(shader.text(), "SRem|SMod")


class NonUniform(unittest.TestCase):
    DECLARATIONS = """
        Texture2D<int> textures[];
        static uint kept, indices[4];
        struct Pair { uint a, b; };
        int fetch(uint i) { return textures[i].Load(0); }
        [noinline] int fetch_kept() { return fetch(kept); }
        [noinline] int fetch_given(uint i) { return fetch(i); }
        [noinline] int hand_on(Pair pair) { return fetch_given(pair.b); }
        [noinline] int fetch_either(uint i) {
            Texture2D<int> chosen = textures[0];
            if (kept) chosen = textures[1];
            return chosen.Load(0);
        }
        [noinline] void mark(uint i, out uint index) { index = NonUniformResourceIndex(i); }
        [noinline] void keep(uint i) { kept = NonUniformResourceIndex(i); }
        [noinline] void step(inout uint index) { index++; }
        [noinline] uint get_kept() { return kept; }
        [noinline] Pair pair_of(uint i) { Pair pair = { i, i + 1 }; return pair; }"""

    def marks(self, body):
        """For each fetch, whether its image is NonUniform."""
        body = f"uint i = NonUniformResourceIndex(thread), j = 0; {body}"
        text = hlsl(compute(self.DECLARATIONS, body, threads=4), "cs", VULKAN).text()
        images = re.findall(r"OpImageFetch \S+ (%\w+)", text)
        return [f"OpDecorate {image} NonUniform" in text for image in images]

    def test_the_mark_follows_the_index(self):
        backwards = " ".join(f"v{n} = v{n + 1};" for n in range(12))
        variables = ", ".join(f"v{n} = 0" for n in range(13))
        for body in [
            "kept = i; results[0] = fetch_kept();",
            "keep(thread); results[0] = fetch(kept);",
            "keep(thread); results[0] = fetch(get_kept());",
            "mark(thread, j); results[0] = fetch(j);",
            "step(i); results[0] = fetch(i);",
            "results[0] = fetch(pair_of(i).a);",
            "results[0] = hand_on(pair_of(i));",
            "indices[results[1]] = i; results[0] = fetch(indices[results[2]]);",
            "while (results[0]) { results[0] = fetch_kept(); kept = i; }",
            f"uint {variables}; while (results[0]) {{ results[0] = fetch(v0); {backwards} v12 = i; }}",
            "kept = thread; results[0] = fetch_either(0);",
        ]:
            with self.subTest(body):
                self.assertEqual(self.marks(body), [True])

    def test_another_index_stays_unmarked(self):
        body = "kept = i; step(j); results[0] = fetch(j); results[1] = fetch(get_kept());"
        self.assertEqual(self.marks(body), [False, True])
