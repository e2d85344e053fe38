"""What each pass must keep: shaders run by default and at -O0, against results worked out here."""

import unittest

from harness.compiler import diagnostics, hlsl
from harness.gpu import Buffer, Sampler, Texture, dispatch, floats, ints

INPUTS = [0, 1, 2, 3, 4, 5, 9, 14]


def source_of(code):
    """`code` defines `uint f(uint x)`. It may use `spare`, and bindings from 2 on."""
    return f"""
        RWStructuredBuffer<uint> data : register(u0);
        RWStructuredBuffer<uint> spare : register(u1);
        {code}
        [numthreads({len(INPUTS)}, 1, 1)]
        void main(uint id : SV_DispatchThreadID) {{ data[id] = f(data[id]); }}"""


class Case(unittest.TestCase):
    def check(self, code, expected, bindings=None, flags=(), **counts):
        """`counts` says how many instructions of each opcode the default module has."""
        for level in (["-O0"], []):
            shader = hlsl(source_of(code), "cs", *flags, *level)
            data = Buffer(ints(*INPUTS))
            dispatch(shader, {0: data, 1: Buffer(256), **(bindings or {})})
            self.assertEqual(data.uints(), [expected(x) & 0xFFFFFFFF for x in INPUTS], level)
        words = shader.text().split()
        self.assertEqual({opcode: words.count(opcode) for opcode in counts}, counts)

    def refuses(self, code, message):
        for level in ([], ["-O0"]):
            status, errors = diagnostics(source_of(code), "cs", *level)
            self.assertEqual(status, 1)
            self.assertIn(message, errors)


class SplitAndPromote(Case):
    def test_nested_parts_become_values(self):
        self.check(
            """struct Inner { uint2 v; uint a[2]; };
            struct Outer { Inner inner[2]; uint last; };
            uint f(uint x) {
                Outer o = (Outer)1;
                int one = 1;
                if (x > 2) o.inner[one].v[x & 1] = x; else o.inner[0].a[one] = 7;
                Outer copy = o;
                return copy.inner[1].v.x * 100 + copy.inner[1].v.y * 10 + copy.inner[0].a[1];
            }""",
            lambda x: 117 if x <= 2 else 101 + x * 10 if x & 1 else x * 100 + 11,
            Function=0,
        )

    def test_an_array_with_a_variable_index_stays_in_memory(self):
        self.check(
            """struct S { uint a[4]; uint b; };
            uint f(uint x) {
                S s = { 1, 2, 3, 4, 5 };
                s.a[x % 4] = 50;
                s.b += s.a[1];
                return s.b + s.a[(x + 1) % 4] * 100;
            }""",
            lambda x: 5 + (50 if x % 4 == 1 else 2) + ((x + 1) % 4 + 1) * 100,
        )

    def test_a_part_whose_address_is_passed_stays_in_memory(self):
        self.check(
            """struct S { uint a; uint2 v; };
            [noinline] void twice(inout uint2 v) { v *= 2; }
            uint f(uint x) {
                S s = { 7, x, 3 };
                uint before = s.v.x;
                twice(s.v);
                return s.a + before * 10 + s.v.x * 1000 + s.v.y * 100000;
            }""",
            lambda x: 7 + x * 10 + 2 * x * 1000 + 600000,
            OpFunctionCall=1,
        )

    def test_variables_that_swap_round_a_loop(self):
        self.check(
            """uint f(uint x) {
                uint a = 1, b = 2, c = 3;
                for (uint i = 0; i < x; i++) { uint t = a; a = b; b = c; c = t; }
                return a * 100 + b * 10 + c;
            }""",
            lambda x: [123, 231, 312][x % 3],
        )

    def test_a_store_in_one_side_is_not_seen_in_the_other(self):
        self.check(
            """uint f(uint x) {
                uint v = 5, sum = 0;
                for (uint i = 0; i < 3; i++) {
                    [branch] if (i == x) v = 20; else sum += v;
                }
                return sum;
            }""",
            lambda x: sum(20 if i > x else 5 for i in range(3) if i != x),
        )

    def test_many_variables_at_many_exits_stay_in_memory(self):
        def size(count):
            variables = "".join(f"uint v{i} = {i};" for i in range(count))
            cases = "".join(f"case {i}: v{i} = 0; break;" for i in range(count))
            total = "".join(f"sum += v{i};" for i in range(count))
            code = f"uint f(uint x) {{ uint sum = 0; {variables} switch (x) {{ {cases} }} {total} return sum; }}"
            if count < 200:
                self.check(code, lambda x: sum(range(count)) - x)
            return len(hlsl(source_of(code), "cs").code)

        self.assertLess(size(600), 5 * size(150))


class Fold(Case):
    def test_known_branches_leave_nothing(self):
        self.check(
            """uint pick(uint mode, uint x) {
                switch (mode) { case 1: return x + 1; case 2: break; default: return 0; }
                while (mode < 2) x++;
                return x * 2;
            }
            uint f(uint x) { uint two = 1; two++; return pick(two, x) + pick(two - 1, x); }""",
            lambda x: 3 * x + 1,
            OpSwitch=0,
            OpLoopMerge=0,
        )

    def test_components_are_traced_through_shuffles(self):
        self.check(
            """uint f(uint x) {
                uint4 a = uint4(1, 2, 3, 4) * x, b = a + 7, v;
                v.wx = a.yz;
                v.y = b.x;
                v.z = 9;
                uint4 w = uint4(v.zy, b.wz.y, v.x);
                return dot(w, uint4(1, 10, 1000, 100000)) + v.w;
            }""",
            lambda x: 9 + (x + 7) * 10 + (3 * x + 7) * 1000 + 3 * x * 100000 + 2 * x,
        )

    def test_constants_give_what_the_gpu_gives(self):
        template = """uint f(uint x) {
            float a = -2.5 + ZERO, b = 7.25 + ZERO;
            int i = -7 + ZERO;
            uint u = 0xFFFFFFF0 + ZERO;
            float reals[] = { floor(a), ceil(a), trunc(b), abs(a), min(a, b), max(a, b),
                              clamp(b, a, 3), dot(float2(a, b), float2(b, 2)), i, fmod(b, 2) };
            int whole[] = { abs(i), min(i, 2), max(i, 2), clamp(i, -3, 3), i >> 1, u >> 28, i / 2,
                            min(u, 2u), clamp(u, 1u, 9u), any(int2(0, i)) + 2 * all(int2(0, i)) };
            return (int)(reals[x % 10] * 8) * 100 + whole[x % 10];
        }"""
        reals = [-3, -2, 7, 2.5, -2.5, 7.25, 3, -3.625, -7, 1.25]
        whole = [7, -7, 2, -3, -4, 15, -3, 2, 9, 1]
        for shift in 0, 5:
            for zero in "0", "(int)spare[0]":
                code = template.replace("ZERO", zero).replace("x %", f"(x + {shift}) %")
                self.check(
                    code,
                    lambda x, s=shift: int(reals[(x + s) % 10] * 8) * 100 + whole[(x + s) % 10],
                )

    def test_branches_between_bools_become_logic(self):
        self.check(
            """uint f(uint x) {
                bool both = false, either = true, odd = x & 1;
                if (x > 2) both = odd;
                if (x > 4) either = odd;
                if (odd) either = true;
                uint number = both;
                return (bool)number + 2 * (either == true) + 4 * ((x & 6 & 6) != 0);
            }""",
            lambda x: (x > 2 and x & 1) + 2 * (x <= 4 or x & 1) + 4 * (x & 6 != 0),
            OpSelectionMerge=0,
        )

    def test_a_long_chain_of_writes_to_components(self):
        steps = "".join(f"v.x += {i};" for i in range(40))
        self.check(
            f"uint f(uint x) {{ uint4 v = uint4(1, 2, 3, 4) * x; {steps} return v.x + v.w * 1000; }}",
            lambda x: x + sum(range(40)) + 4000 * x,
        )

    def test_no_comparison_or_precise_value_assumes_that_a_number_is_not_a_nan(self):
        self.check(
            """uint f(uint x) {
                float n = asfloat(spare[0] + 0x7FC00000);
                precise float product = n * 0, difference = n - n;
                spare[1] = asuint(product);
                spare[2] = asuint(difference);
                return !(n < 1) + 2 * (n != n);
            }""",
            lambda x: 3,
            OpFMul=1,
            OpFSub=1,
        )

    def test_a_small_branch_becomes_a_select_but_a_division_stays_guarded(self):
        self.check(
            "uint f(uint x) { if (x > 2 && x < 9) x *= 3; return x; }",
            lambda x: 3 * x if 2 < x < 9 else x,
            OpSelectionMerge=0,
        )
        self.check(
            "uint f(uint x) { return x ? 90 / x : 1; }",
            lambda x: 90 // x if x else 1,
            OpSelectionMerge=1,
        )


class Unroll(Case):
    def test_nested_loops_with_every_exit(self):
        def expected(x):
            total = 0
            for i in range(4):
                for j in range(i + 1):
                    if j == x:
                        continue
                    if i + j == x:
                        break
                    if i * j == x:
                        return total + 1000
                    total += i * 4 + j
            return total

        self.check(
            """uint f(uint x) {
                uint total = 0;
                [unroll] for (uint i = 0; i < 4; i++)
                    [unroll] for (uint j = 0; j <= i; j++) {
                        if (j == x) continue;
                        if (i + j == x) break;
                        if (i * j == x) return total + 1000;
                        total += i * 4 + j;
                    }
                return total;
            }""",
            expected,
            OpLoopMerge=0,
        )

    def test_a_bound_beside_an_unknown_condition(self):
        self.check(
            "uint f(uint x) { uint i = 0; [unroll] while (i < 5 && spare[i] + i != x) i++; return i; }",
            lambda x: min(x, 5),
            OpLoopMerge=0,
        )

    def test_a_bound_joined_without_a_branch(self):
        self.check(
            "uint f(uint x) { uint i = 0; [unroll] while (!or(i >= 5, i == x)) i++; return i; }",
            lambda x: min(x, 5),
            OpLoopMerge=0,
        )

    def test_an_index_out_of_range_in_an_iteration_that_never_uses_it(self):
        self.check(
            """uint f(uint x) {
                uint2 v = uint2(x, 10);
                uint a[2] = { 100, 1000 }, sum = 0, count = spare[0] + 2;
                [unroll] for (uint i = 0; i < 4; i++)
                    if (i < count) { v[i]++; sum += v[i] + a[i]; }
                return sum;
            }""",
            lambda x: x + 1112,
        )

    def test_an_unknown_or_huge_bound_stays_a_loop(self):
        loop = "uint f(uint x) { uint s = x; [unroll] for (uint i = 0; i < BOUND; i++) s += i; return s; }"
        self.check(loop.replace("BOUND", "x"), lambda x: x + sum(range(x)), OpLoopMerge=1)
        self.check(loop.replace("BOUND", "9000"), lambda x: x + sum(range(9000)), OpLoopMerge=1)

    def test_a_sorting_network_leaves_no_loop_however_its_counters_step(self):
        network = """uint f(uint x) {
            uint a[32], sum = 0;
            [unroll] for (uint n = 0; n < 32; n++) a[n] = (n * n + x * n) % 37;
            [unroll] for (uint k = 2; k <= 32; k <<= 1)
                [unroll] for (uint j = k >> 1; j > 0; j >>= 1)
                    [unroll] for (uint i = 0; i < 32; i++) {
                        uint l = i ^ j, first = a[i], second = a[l];
                        if (l > i && (first > second) == !(i & k)) { a[i] = second; a[l] = first; }
                    }
            [unroll] for (uint m = 0; m < 32; m++) sum += a[m] * m;
            return sum;
        }"""

        def expected(x):
            return sum(i * v for i, v in enumerate(sorted((n * n + x * n) % 37 for n in range(32))))

        self.check(network, expected, OpLoopMerge=0)

    def test_a_large_triangle_of_loops_leaves_room_for_those_that_an_offset_needs(self):
        code = """Texture2D<float> image : register(t2);
            uint f(uint x) {
                uint a[256];
                for (uint i = 0; i < 256; i++) a[i] = i * x % 251;
                [unroll] for (uint p = 0; p < 256; p++)
                    [unroll] for (uint q = 0; q < 255 - p; q++) {
                        uint first = a[q], second = a[q + 1];
                        if (first > second) { a[q] = second; a[q + 1] = first; }
                    }
                [unroll] for (int v = 0; v < 3; v++)
                    [unroll] for (int u = 0; u <= v; u++) x += image.Load(0, int2(u, v));
                return a[x & 255];
            }"""
        text = hlsl(source_of(code), "cs").text()
        self.assertEqual((text.count("OpLoopMerge"), text.count("ConstOffset")), (3, 6))

    def test_a_doubling_loop_is_not_copied_around_a_loop_that_stays(self):
        code = """uint f(uint x) {
            uint sum = 0, a[2] = { x, 5 };
            [unroll] for (uint k = 2; k <= 8; STEP)
                for (uint j = k / 2; j > 0; j /= 2) sum += (TERM ^ j) * k;
            return sum;
        }"""

        def check(step, term, counters, value, loops):
            def expected(x):
                steps = [(k, k >> n) for k in counters for n in range(1, k.bit_length())]
                return sum((value(x, k) ^ j) * k for k, j in steps)

            self.check(
                code.replace("STEP", step).replace("TERM", term), expected, OpLoopMerge=loops
            )

        check("k *= 2", "x", (2, 4, 8), lambda x, k: x, loops=2)
        check("k += 3", "x", (2, 5, 8), lambda x, k: x, loops=3)
        check("k <<= 1", "a[k / 8]", (2, 4, 8), lambda x, k: [x, 5][k // 8], loops=3)

    def test_a_doubling_loop_is_copied_if_that_may_spare_an_error(self):
        self.check(
            """uint f(uint x) {
                RayQuery<0> first, second;
                uint sum = 0;
                [unroll] for (uint k = 1; k <= 2; k *= 2) {
                    for (uint j = 0; j < x; j++) sum += k;
                    if (k == 4) first = second;
                }
                return sum;
            }""",
            lambda x: 3 * x,
            OpLoopMerge=2,
        )

    def test_a_large_loop_that_a_driver_can_unroll_is_left_to_it(self):
        self.check(
            """uint f(uint x) {
                uint a[4] = { 0, 0, 0, 0 };
                [unroll] for (uint i = 0; i < 400; i++) a[i & 3] += (i ^ x) * x + (i | x);
                return a[0];
            }""",
            lambda x: sum((i ^ x) * x + (i | x) for i in range(0, 400, 4)),
            OpLoopMerge=1,
        )

    def test_only_the_loop_that_an_offset_needs(self):
        self.check(
            """Texture2D<float> row : register(t2);
            static const int offsets[] = { 2, 0, 3 };
            uint f(uint x) {
                float sum = 0;
                for (uint pass = 0; pass < 2; pass++)
                    for (int i = 0; i < 3; i++)
                        sum += row.Load(int3(0, 0, 0), int2(offsets[i], 0)) * x;
                return sum;
            }""",
            lambda x: 2 * 1101 * x,
            {2: Texture(4, 1, floats(1, 10, 100, 1000), texel="f")},
            OpLoopMerge=1,
            ConstOffset=0,
            OpImageFetch=3,
        )

    def test_a_variable_offset_is_refused(self):
        self.refuses(
            """Texture2D<float> t; SamplerState s;
            uint f(uint x) { return t.SampleLevel(s, 0, 0, int2(x, 0)); }""",
            "not known at compile time",
        )


class DriverWork(Case):
    ITEMS = """struct Pair { uint2 v; uint a[2]; };
        struct Item { uint count; Pair pair; };
        StructuredBuffer<Item> items : register(t2);
        Item item_at(uint i) { Item item = items[i]; return item; }\n"""

    def check_items(self, code, expected):
        """Item `i` has the count `i + 1`, the vector (10i, 20i) and the array {100i, 200i}."""
        words = [n for i in range(4) for n in (i + 1, 10 * i, 20 * i, 100 * i, 200 * i)]
        flags = ["-fvk-use-scalar-layout"]
        self.check(self.ITEMS + code, expected, {2: Buffer(ints(*words))}, flags)
        return hlsl(source_of(self.ITEMS + code), "cs", *flags).text()

    def test_a_copy_from_a_buffer_is_read_ahead_of_the_loops_after_it(self):
        text = self.check_items(
            """uint f(uint x) {
                Item item = item_at(x & 3);
                uint sum = 0;
                for (uint i = 0; i < item.count; i++) {
                    Pair pair = item.pair;
                    for (uint j = 0; j <= i; j++) if (j != 1) sum += pair.v.y + pair.a[1];
                }
                return sum;
            }""",
            lambda x: 220 * (x & 3) * sum(j != 1 for i in range(x % 4 + 1) for j in range(i + 1)),
        )
        self.assertNotIn("OpLoad", text.partition("OpLoopMerge")[2])

    def test_what_depends_on_a_loop_is_read_within_it(self):
        self.check_items(
            """uint f(uint x) {
                Item first = items[x & 3];
                uint sum = 0;
                for (uint i = 0; i < first.count; i++) {
                    Item item = items[i];
                    for (uint j = 0; j < item.count; j++) sum += first.pair.a[j & 1] + item.pair.v.x;
                }
                return sum;
            }""",
            lambda x: sum(
                100 * (x & 3) * (1 + j % 2) + 10 * i for i in range(x % 4 + 1) for j in range(i + 1)
            ),
        )

    def test_a_static_copy_that_is_first_used_in_a_loop(self):
        self.check_items(
            """static const Item last = item_at(3);
            static const uint count = last.count;
            uint f(uint x) {
                uint sum = 0;
                for (uint i = 0; i < x; i++) sum += last.pair.v.x;
                for (uint j = 0; j < x; j++) for (uint k = 0; k < 2; k++) sum += count;
                Item item = items[1];
                if (true) return sum;
                while (sum < item.count) sum += item.pair.v.y;
                return 0;
            }""",
            lambda x: 38 * x,
        )

    def test_a_chain_of_conditions_needs_no_first_mask(self):
        code = "uint f(uint x) { uint all = FIRST; all &= x > 2; all &= x < 9; return all; }"
        self.check(code.replace("FIRST", "1"), lambda x: int(2 < x < 9), OpBitwiseAnd=1)
        self.check(code.replace("FIRST", "2"), lambda x: 0, OpBitwiseAnd=2)

    def test_a_clamp_between_a_saturated_value_and_one_is_a_saturation(self):
        code = """uint f(uint x) {
            float value = x == 9 ? asfloat(spare[0] | 0x7FC00000) : x * 0.5 - 1;
            return int(8 * clamp(value, clamp(x * 0.125 - 0.25, LEAST, 1), MOST));
        }"""
        for least, most, maxima in ((0, 1, 1), (-1, 1, 0), (0, 2, 0)):

            def expected(x, least=least, most=most):
                low = min(max(x / 8 - 0.25, least), 1)
                return int(8 * min(low if x == 9 else max(x / 2 - 1, low), most))

            text = code.replace("LEAST", str(least)).replace("MOST", str(most))
            self.check(text, expected, NMax=maxima)


class Resolve(Case):
    BUFFERS = (
        """StructuredBuffer<uint> a : register(t2), b : register(t3), many[3] : register(t4);\n"""
    )

    def bindings(self):
        return {2: Buffer(ints(1)), 3: Buffer(ints(2)), 4: [Buffer(ints(n)) for n in (10, 20, 30)]}

    def test_one_array_needs_no_branch(self):
        self.check(
            self.BUFFERS
            + """uint f(uint x) {
                StructuredBuffer<uint> chosen = many[0];
                for (uint i = 0; i < spare[0] + 2; i++) chosen = many[i + 1];
                return chosen[0] + x;
            }""",
            lambda x: 30 + x,
            self.bindings(),
            OpSwitch=0,
        )

    def test_different_globals_are_branched_around(self):
        self.check(
            self.BUFFERS
            + """struct Holder { StructuredBuffer<uint> all[3]; };
            StructuredBuffer<uint> pick(Holder h, uint x) { if (x > 8) return a; return h.all[x % 3]; }
            uint f(uint x) {
                Holder h = { a, b, many[2] };
                h.all[x & 1] = many[1];
                return pick(h, x)[0];
            }""",
            lambda x: 1 if x > 8 else 20 if x % 3 == x & 1 else [1, 2, 30][x % 3],
            self.bindings(),
        )

    def test_a_choice_of_both_texture_and_sampler(self):
        self.check(
            """Texture2D<float> p : register(t2), q : register(t3);
            SamplerState nearest : register(s4), blend : register(s5);
            uint f(uint x) {
                Texture2D<float> t = p;
                SamplerState s = nearest;
                if (x & 1) t = q;
                if (x & 2) s = blend;
                return round(t.SampleLevel(s, float2(0.375, 0.5), 0));
            }""",
            lambda x: [4, 40, 5, 50][x & 3],
            {
                2: Texture(2, 1, floats(4, 8), texel="f"),
                3: Texture(2, 1, floats(40, 80), texel="f"),
                4: Sampler(),
                5: Sampler(linear=True),
            },
        )

    def test_a_resource_that_was_never_assigned(self):
        self.refuses(
            "uint f(uint x) { Buffer<uint> none; return none[x]; }", "before one is assigned"
        )

    def test_an_unassigned_buffer_may_be_read_but_not_written(self):
        code = "uint f(uint x) { RWStructuredBuffer<uint> none; return none[x]; }"
        status, messages = diagnostics(source_of(code), "cs")
        self.assertEqual(status, 0)
        self.assertIn("warning: this resource is used before", messages)
        self.refuses(code.replace("none[x]", "none[x] = 1"), "error: this resource is used before")

    def test_a_resource_assigned_on_one_path(self):
        self.check(
            self.BUFFERS
            + "uint f(uint x) { StructuredBuffer<uint> c; if (x) c = many[1]; return x ? c[0] : 7; }",
            lambda x: 20 if x else 7,
            self.bindings(),
        )

    def test_non_uniform_reaches_the_access(self):
        code = """Texture2D<float> t[8]; SamplerState s;
            uint f(uint x) {
                uint i = 0, sum = 0;
                while (sum < x) { sum += t[i + 1].SampleLevel(s, 0, 0); i = NonUniformResourceIndex(sum); }
                return sum;
            }"""
        lines = [line.split() for line in hlsl(source_of(code), "cs").text().splitlines()]
        sampled = next(line[0] for line in lines if "OpSampledImage" in line)
        self.assertIn(["OpDecorate", sampled, "NonUniform"], lines)

    def test_only_sampled_textures_are_combined(self):
        code = """Texture2D a, b, c, fetched; SamplerState s;
            uint f(uint x) {
                Texture2D t = a;
                for (uint i = 0; i < x; i++) { [branch] if (spare[i]) t = b; else if (i > 2) t = c; }
                return t.SampleLevel(s, 0, 0).x + fetched[uint2(x, 0)].x + a[uint2(0, x)].x;
            }"""
        words = hlsl(source_of(code), "cs", "--combined-samplers").text().split()
        self.assertEqual([words.count(op) for op in ("OpSampledImage", "OpImage")], [0, 1])


class Precise(Case):
    def test_it_reaches_back_through_branches_and_no_further(self):
        self.check(
            """uint f(uint x) {
                float a = x * 3.0;
                [branch] if (spare[0] == 0) a = a * 2 + 1;
                precise float2 p = float2(a + 5, 0);
                return p.x * 4 + 2;
            }""",
            lambda x: (x * 6 + 6) * 4 + 2,
            NoContraction=4,
        )


class Number(Case):
    def test_equal_work_is_done_once(self):
        self.check(
            """uint f(uint x) {
                uint a = x * (x + 3);
                [branch] if (x > 1) a += (3 + x) * x;
                return a;
            }""",
            lambda x: x * (x + 3) * (2 if x > 1 else 1),
            OpIMul=1,
        )

    def test_a_load_sees_a_store_through_another_index_or_buffer(self):
        shared = Buffer(64)
        self.check(
            """RWStructuredBuffer<uint> p : register(u2), q : register(u3);
            uint f(uint x) {
                uint a[4] = { 1, 2, 3, 4 };
                uint before = a[x & 3];
                a[(x + spare[0]) & 3] = 70;
                p[x] = 1;
                q[x] = 500;
                return before + a[x & 3] + p[x];
            }""".replace(
                "RWStructuredBuffer<uint> p", "globallycoherent RWStructuredBuffer<uint> p"
            ),
            lambda x: (x & 3) + 571,
            {2: shared, 3: shared},
        )

    def test_a_load_is_repeated_after_a_barrier_and_round_a_loop(self):
        self.check(
            """groupshared uint total;
            uint f(uint x) {
                total = 0;
                GroupMemoryBarrierWithGroupSync();
                InterlockedAdd(total, x);
                GroupMemoryBarrierWithGroupSync();
                uint a[2] = { 1, 1 }, sum = a[x & 1];
                for (uint i = 0; i < spare[0] + 3; i++) { sum += a[x & 1]; a[x & 1] *= 2; }
                return total * 100 + sum;
            }""",
            lambda x: sum(INPUTS) * 100 + 8,
        )

    def test_wave_operations_are_neither_merged_nor_hoisted(self):
        code = """uint f(uint x) {
            uint all = WaveActiveSum(x);
            if (x & 1) all += 1000 * WaveActiveSum(x);
            return all;
        }"""
        text = hlsl(source_of(code), "cs", "-fspv-target-env=vulkan1.1").text()
        before, _, after = text.partition("OpSelectionMerge")
        self.assertEqual([part.count("OpGroupNonUniformIAdd") for part in (before, after)], [1, 1])


class Dead(Case):
    CODE = """uint f(uint x) {
        uint unused = 1, written[4];
        for (uint i = 0; i < x; i++) { unused *= x; written[i & 3] = unused; }
        return x;
    }"""

    def test_an_unused_loop_goes(self):
        self.check(self.CODE, lambda x: x, OpLoopMerge=0, OpIMul=0, Function=0)

    def test_it_stays_at_o0(self):
        self.assertIn("OpIMul", hlsl(source_of(self.CODE), "cs", "-O0").text())


class Thin(Case):
    """Each writes to a struct, because only a function with a local to split is thinned."""

    STRUCT = "struct S { float used, unused; };"

    def test_an_unread_member_does_not_keep_a_branch(self):
        self.check(
            self.STRUCT
            + """uint f(uint x) {
                S s = (S)0;
                if (x > 2) { s.used = 5; s.unused = sqrt(x) * sin(x) + cos(x) / exp(x); }
                S copy;
                copy = s;
                return copy.used;
            }""",
            lambda x: 5 if x > 2 else 0,
            OpSelectionMerge=0,
        )

    def test_an_unread_precise_value_still_reaches_back(self):
        self.check(
            self.STRUCT
            + """uint f(uint x) {
                S s;
                s.used = x * 3.0;
                precise float unread = s.used + 1;
                return s.used;
            }""",
            lambda x: x * 3,
            NoContraction=1,
        )

    def test_a_loop_that_waits_stays(self):
        code = """globallycoherent RWStructuredBuffer<uint> ready : register(u2);
            uint f(uint x) { S s = (S)0; while (ready[0] == 0) s.unused++; return s.used; }"""
        self.assertIn("OpLoopMerge", hlsl(source_of(self.STRUCT + code), "cs").text())

    def test_an_unused_read_of_an_unassigned_buffer_is_reported(self):
        code = "uint f(uint x) { StructuredBuffer<uint> none; S s; s.unused = none[0]; return x; }"
        _, messages = diagnostics(source_of(self.STRUCT + code), "cs")
        self.assertIn("warning: this resource is used before", messages)


class Exits(Case):
    def test_early_returns_need_no_switch(self):
        self.check(
            """uint f(uint x) {
                if (x == 1) return spare[0] + 11;
                if (x > 4) { if (x > 9) return spare[1] + 12; return 13; }
                for (uint i = 0; i < x; i++) if (i * i > x) return i;
                return 99;
            }""",
            lambda x: {1: 11, 14: 12, 5: 13, 9: 13, 3: 2, 4: 3}.get(x, 99),
            OpSwitch=0,
        )

    def test_values_that_join_before_a_return(self):
        self.check(
            """uint f(uint x) {
                uint v = 1;
                if (x > 1) v = spare[0] + x; else if (x) return 50; else v = 2;
                [branch] if (x == 3) return 60; else v += spare[1] + 100;
                switch (x) { case 4: return 70; case 5: v++; }
                return v;
            }""",
            lambda x: {0: 102, 1: 50, 3: 60, 4: 70, 5: 106}.get(x, x + 100),
        )

    def test_a_loop_that_only_a_return_leaves(self):
        self.check(
            """uint f(uint x) {
                for (uint i = 0; i < x; i++)
                    if (i == 3)
                        for (uint j = i;; j++) if (j * j > x * 3) return j;
                return 0;
            }""",
            lambda x: {4: 4, 5: 4, 9: 6, 14: 7}.get(x, 0),
        )

    def test_exits_across_loops_and_switches(self):
        def expected(x):
            total = 0
            for i in range(4):
                for j in range(4):
                    kind = (x + i + j) % 7
                    if kind == 0:
                        continue
                    if kind == 1 and i:
                        return total + 5000
                    total += 100 if kind == 2 else 1
                total += 10
            return total * 2

        self.check(
            """uint f(uint x) {
                uint total = 0;
                for (uint i = 0; i < 4; i++) {
                    for (uint j = 0; j < 4; j++) {
                        switch ((x + i + j) % 7) {
                        case 0: continue;
                        case 1: if (i) return total + 5000; break;
                        case 2: total += 99;
                        }
                        total++;
                    }
                    total += 10;
                }
                return total * 2;
            }""",
            expected,
        )
