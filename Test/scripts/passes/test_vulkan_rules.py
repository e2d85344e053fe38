"""Rules of Vulkan that spirv-val cannot check, because they are about what happens at run time."""

import re
import unittest

from harness.compiler import diagnostics, hlsl, needs_current_tools
from harness.gpu import Buffer, Uniforms, Unwritten, dispatch, floats, ints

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
            ("table.rows[thread & 1].cells[2]", [12, 22, 12]),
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

    def test_each_entry_may_have_a_block_of_its_own(self):
        source = """
            struct A { int a; }; struct B { int unused, b; };
            [[vk::push_constant]] A first; [[vk::push_constant]] B second;
            RWStructuredBuffer<int> results;
            [shader("compute")] [numthreads(1, 1, 1)] void one() { results[0] = first.a; }
            [shader("compute")] [numthreads(1, 1, 1)] void two() { results[1] = second.b MORE; }"""
        library, out = hlsl(source, "lib_6_6", VULKAN, "-DMORE="), Buffer(8)
        for entry in ["one", "two"]:
            dispatch(library.named("cs", entry), {0: out}, push=ints(3, 4))
        self.assertEqual(out.ints(), [3, 4])
        status, said = diagnostics(source, "lib_6_6", VULKAN, "-DMORE=+first.a")
        self.assertEqual(status, 1)
        self.assertIn("'two' uses two blocks of push constants", said)


class InlinePointers(unittest.TestCase):
    def test_what_they_point_to_is_laid_out_as_in_a_structured_buffer(self):
        declarations = """
            template <typename T> using Address =
                vk::SpirvOpaqueType<32, vk::Literal<vk::integral_constant<uint, 5349> >, T>;
            template <typename T> [[vk::ext_instruction(120)]] Address<T> at(uint64_t address);
            template <typename T> [[vk::ext_instruction(61)]]
            T load(Address<T> p, [[vk::ext_literal]] uint mask, [[vk::ext_literal]] uint alignment);
            template <typename T> [[vk::ext_instruction(62)]] void store(
                Address<T> p, T value, [[vk::ext_literal]] uint mask, [[vk::ext_literal]] uint n);
            template <typename T> [[vk::ext_instruction(61)]] T load([[vk::ext_reference]] T place);
            struct Pair { bool is_on; float weight; };
            struct Record { Pair pairs[2]; int2x3 grid; float2x2 turn; };
            struct Roots { uint64_t from, to; };
            [[vk::push_constant]] Roots roots;
            [[vk::binding(1)]] StructuredBuffer<Pair> pairs;"""
        body = """
            Record r = load(at<Record>(roots.from), 2, 8);
            results[0] = r.pairs[1].weight; results[1] = r.grid[0][2]; results[2] = r.turn[0][1];
            r.pairs[0] = load(pairs[0]);
            r.grid[1][0] = 99;
            store(at<Record>(roots.to), r, 2, 8);"""

        def record(pair, second_in_grid):
            grid = ints(10, second_in_grid, 12, 13, 14, 15)
            return pair + ints(0) + floats(7) + grid + floats(20, 21, 22, 23)

        pair = ints(1) + floats(5)
        source, target, out = Buffer(record(bytes(8), 11)), Buffer(56), Buffer(12)
        addresses = b"".join(each.address.to_bytes(8, "little") for each in (source, target))
        shader = hlsl(compute(declarations, body), "cs", VULKAN)
        dispatch(shader, {0: out, 1: Buffer(pair)}, push=addresses)
        self.assertEqual(out.ints(), [7, 14, 22])
        self.assertEqual(target.read(), record(pair, 99))


class SpecializedQuads(unittest.TestCase):
    def source(self, threads):
        return f"""
            [[vk::constant_id(0)]] const uint ONE = 1; [[vk::constant_id(1)]] const uint TWO = 2;
            RWStructuredBuffer<float> results;
            [numthreads({threads})] void main(uint i : SV_GroupIndex) {{ results[i] = ddy(1.0 * i); }}"""

    def test_the_defaults_choose_their_shape(self):
        for threads, shape in [
            ("4 * ONE, 1, 1", "Linear"),
            ("4, TWO, 1", "Quads"),
            ("2, ONE + 1, 1", "Quads"),
        ]:
            self.assertIn(
                f"%main DerivativeGroup{shape}", hlsl(self.source(threads), "cs", VULKAN).text()
            )
        self.assertIn(
            "do not form quads", diagnostics(self.source("TWO + 1, 1, 1"), "cs", VULKAN)[1]
        )

    def test_a_row_that_may_become_several_is_refused(self):
        for threads in ["4, ONE, 1", "4, TWO - 1, 1", "4, 1, ONE"]:
            status, said = diagnostics(self.source(threads), "cs", VULKAN)
            self.assertEqual(status, 1)
            self.assertIn("the shape of a quad would depend", said)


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

    def test_one_that_gives_up_after_a_count_stays_too(self):
        for body, loops in [
            ("if (flags[0]) break;", 1),
            ("if (!flags[0]) continue; if (flags[1]) break;", 1),
            ("if (flags[0]) continue; unused += flags[1];", 0),
        ]:
            with self.subTest(body):
                source = compute(
                    "globallycoherent RWStructuredBuffer<uint> flags;",
                    f"uint unused = 0; for (uint k = 0; k < 9999; k++) {{ {body} }}"
                    "results[0] = flags[2];",
                )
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

    def test_the_most_negative_number_and_constant_divisors(self):
        least = -(2**31)
        body = """
            int a = results[0], b = results[1];
            results[0] = a % a; results[1] = b % a; results[2] = a % b;
            results[3] = b % 4; results[4] = b % -4; results[5] = -20 % b;"""
        out = Buffer(ints(least, -7, 9, 9, 9, 9))
        dispatch(hlsl(compute("", body), "cs"), {0: out})
        self.assertEqual(out.ints(), [0, -7, -2, -3, -3, -6])

    def test_of_constants_by_zero_is_zero_as_from_dxc(self):
        body = """
            int a = 7, b = 0; int2 both = int2(-7, 5) % int2(4, b);
            results[0] = a % b; results[1] = both.x; results[2] = both.y;"""
        out = Buffer(ints(9, 9, 9))
        dispatch(hlsl(compute("", body), "cs", "-w"), {0: out})
        self.assertEqual(out.ints(), [0, -3, 0])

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
