"""An argument is a value: a function cannot tell whether it was given a copy or the place itself."""

import unittest

from harness.compiler import diagnostics, hlsl, needs_current_tools
from harness.gpu import Buffer, dispatch, ints, trace
from scripts.passes.test_side_effects import Case, compute


class Outputs(Case):
    def test_a_bit_field_is_cut_only_when_it_is_copied_out(self):
        for storage, hint in [("", ""), ("static", ""), ("groupshared", ""), ("", "[noinline]")]:
            variable = f"{storage} Bits bits;"
            declarations = f"""
                struct Bits {{ int low : 3; int high : 29; }};
                {variable if storage else ""}
                {hint} void scale(inout int x) {{ x *= 100; data[1] = x; x /= 150; }}"""
            body = f"""
                {"" if storage else variable}
                bits = (Bits)0; bits.low = data[0];
                scale(bits.low);
                data[0] = bits.low;"""
            self.check(compute(declarations, body), [3, 0], [2, 300])

    def test_a_global_keeps_its_value_until_the_function_returns(self):
        for declaration, place in [
            ("static int2 g;", "g"),
            ("groupshared int2 g;", "g"),
            ("groupshared int4 g;", "g.wy"),
            ("groupshared int2x2 g;", "g._21_12"),
            ("RWStructuredBuffer<int2> g : register(u1);", "g[0]"),
            ("RWStructuredBuffer<int4> g : register(u1);", "g[0].zx"),
        ]:
            declarations = f"""{declaration}
                int peek() {{ return {place}.x; }}
                void fill(out int2 v, int seen = peek()) {{ v = 50; v.y = peek() + seen; }}"""
            body = f"{place} = data[0]; fill({place}); data[0] = {place}.x; data[1] = {place}.y;"
            with self.subTest(place=place, declaration=declaration):
                self.check(compute(declarations, body), [4, 0], [50, 8], lambda _: {1: Buffer(16)})

    def test_a_global_is_found_wherever_the_function_names_it(self):
        for statement in [
            "seen = g;",
            "int copy = g; seen = copy;",
            "if (seen = g) {}",
            "if (!seen) seen = g;",
            "if (seen) {} else if (seen = g) {}",
            "if (seen) {} else seen = g;",
            "for (seen = g; false;) {}",
            "while (!(seen = g)) {}",
            "for (; !seen; seen = g) {}",
            "do seen = g; while (false);",
            "switch (seen = g) { default: break; }",
            "switch (seen) { case 1: break; default: seen = g; }",
            "return g;",
        ]:
            declarations = f"""
                static int g;
                int f(inout int x) {{ int seen = 0; x = 9; {statement} return seen; }}"""
            with self.subTest(statement):
                body = "g = data[0]; data[0] = f(g); data[1] = g;"
                self.check(compute(declarations, body), [4, 0], [4, 9])

    def test_a_buffer_that_is_reached_by_another_name(self):
        for declarations, call in [
            (
                "void f(inout int x, RWStructuredBuffer<int> b) { x = 9; x += b[0]; }",
                "data[0], data",
            ),
            (
                "static RWStructuredBuffer<int> b = data; void f(inout int x) { x = 9; x += b[0]; }",
                "data[0]",
            ),
            ("void f(inout int x, inout int y) { x = 9; y += x; }", "data[0], data[data[1]]"),
        ]:
            self.check(compute(declarations, f"f({call});"), [1, 0], [10, 0])

    def test_shared_memory_is_not_written_back_where_only_a_race_would_show_it(self):
        declarations = """
            groupshared int found;
            void claim(inout int winner, int t) { if (data[t]) winner = t; }"""
        body = """
            found = -1;
            GroupMemoryBarrierWithGroupSync();
            claim(found, t);
            GroupMemoryBarrierWithGroupSync();
            data[t] = found;"""
        self.check(compute(declarations, body, 4), [0, 1, 0, 0], [1] * 4)

    def test_an_atomic_or_a_barrier_gets_the_memory_itself(self):
        declarations = """
            groupshared int each[4];
            void add(inout int n) { InterlockedAdd(n, data[1]); }
            void pass_on(inout int n) { add(n); }
            int swap(inout int own, uint t) {
                own = 10 * t;
                GroupMemoryBarrierWithGroupSync();
                return each[3 - t];
            }"""
        body = "pass_on(data[0]); data[2 + t] = swap(each[t], t);"
        self.check(compute(declarations, body, 4), [0, 5, 0, 0, 0, 0], [20, 5, 30, 20, 10, 0])


class Values(Case):
    BUFFERS = """
        struct Pair { int a, b; int spoiled(); int plus(int n) { return a + n; } };
        RWStructuredBuffer<Pair> pairs : register(u1);
        RWByteAddressBuffer raw : register(u2);
        int spoil() { pairs[0].a = 70; raw.Store(0, 70); return 0; }
        int Pair::spoiled() { spoil(); return a; }"""

    def test_a_load_is_read_before_what_follows_it(self):
        for expression in [
            "pairs.Load(0).spoiled()",
            "pairs.Load(0).plus(spoil())",
            "raw.Load<Pair>(0).spoiled()",
            "raw.Load<Pair>(0).plus(spoil())",
            "raw.Load2(0).yx[spoil() + 1]",
            "raw.Load<int2x1>(0)._11_21[spoil()]",
            "pairs.Load(0).a.xx[spoil()]",
            "pairs[0].a.xx[spoil()]",
        ]:
            with self.subTest(expression):
                self.check(
                    compute(self.BUFFERS, f"data[0] = {expression};"),
                    [0],
                    [6],
                    lambda _: {1: Buffer(ints(6, 7)), 2: Buffer(ints(6, 7))},
                )

    def test_a_load_is_read_before_a_barrier_in_its_method(self):
        """Past the barrier, each thread overwrites what another has loaded."""
        declarations = """
            struct Cell { int held; int handed(); };
            int Cell::handed() { AllMemoryBarrierWithGroupSync(); return held; }
            RWStructuredBuffer<Cell> cells : register(u1);
            RWByteAddressBuffer raw : register(u2);"""
        for body in [
            "data[t] = cells.Load(63 - t).handed(); cells[t].held = -1;",
            "data[t] = raw.Load<Cell>(4 * (63 - t)).handed(); raw.Store(4 * t, -1);",
        ]:
            with self.subTest(body):
                self.check(
                    compute(declarations, body, 64),
                    [0] * 64,
                    [*range(63, -1, -1)],
                    lambda _: {1: Buffer(ints(*range(64))), 2: Buffer(ints(*range(64)))},
                )

    def test_another_shader_may_use_any_buffer(self):
        source = """
            struct Note { int seen; };
            struct Cell { int held; int late() { Note n = {0}; CallShader(0, n); return held; } };
            RWStructuredBuffer<Cell> cells : register(u0);
            void early(inout int x) { x = 9; Note n = {0}; CallShader(0, n); x += n.seen; }
            [shader("callable")] void step(inout Note n) { n.seen = cells[0].held++; }
            [shader("raygeneration")] void start() { %s; }"""
        for call, expected in [
            ("cells[1].held = cells.Load(0).late()", [5, 4]),
            ("early(cells[0].held)", [13, 0]),
        ]:
            with self.subTest(call):
                library = hlsl(source % call, "lib", "-fspv-target-env=vulkan1.2")
                cells = Buffer(ints(4, 0))
                shaders = [
                    library.named("raygeneration", "start"),
                    library.named("callable", "step"),
                ]
                trace(shaders, {0: cells})
                self.assertEqual(cells.ints(), expected)

    def test_an_element_is_the_object_itself(self):
        source = compute(self.BUFFERS, "data[0] = pairs[0].spoiled();")
        self.check(source, [0], [70], lambda _: {1: Buffer(ints(6, 7)), 2: Buffer(8)})

    def test_a_swizzle_that_repeats_is_a_value(self):
        declarations = "struct S { void clear(inout int2 v) { v = 0; } };"
        body = "S s; int2 v = data[0]; data[1] = v.xx[v.x++ * 0]; s.clear(v.xx); data[0] = v.x;"
        self.check(compute(declarations, body), [3, 0], [4, 3])

    def test_an_input_beside_a_reference_to_it(self):
        declarations = """
            struct S { int a[2]; };
            int f([[vk::ext_reference]] inout S s, S before) { s.a[0] = 9; return before.a[data[1]]; }"""
        self.check(compute(declarations, "S s = {{2, 2}}; data[0] = f(s, s);"), [0, 0], [2, 0])

    def test_a_method_of_a_load_reads_only_what_it_uses(self):
        declarations = """
            struct Table { int items[300]; int at(int i) { return items[i]; } };
            RWByteAddressBuffer raw : register(u1);"""
        shader = hlsl(compute(declarations, "data[0] = raw.Load<Table>(0).at(data[0]);"), "cs")
        self.assertNotIn("OpLoopMerge", shader.text())
        data = Buffer(ints(299))
        dispatch(shader, {0: data, 1: Buffer(ints(*range(1, 301)))})
        self.assertEqual(data.ints(), [300])


class Uncopyable(unittest.TestCase):
    """SPIR-V can copy neither a hit object nor a ray query."""

    FLAGS = ("lib_6_9", "-fspv-target-env=vulkan1.3")

    def source(self, function, call):
        return f"""RWStructuredBuffer<uint> results; using namespace dx; static HitObject kept;
            struct Tracer {{ RayQuery<0> query; uint steps; }};
            {function}
            [shader("raygeneration")] void main() {{
                HitObject hit = HitObject::MakeNop(); Tracer tracer; tracer.steps = 0;
                {call};
                results[0] = hit.GetShaderTableIndex() + kept.IsHit() + tracer.steps;
            }}"""

    def test_a_change_that_would_cross_a_copy_is_refused(self):
        for function, call, line in [
            ("void f(HitObject h) { h.SetShaderTableIndex(7); }", "f(hit)", 3),
            ("void f(HitObject h) { h = HitObject::MakeNop(); }", "f(hit)", 3),
            (
                "void g(inout HitObject h) { h.SetShaderTableIndex(7); } void f(HitObject h) { g(h); }",
                "f(hit)",
                3,
            ),
            ("void f(Tracer t) { t.steps++; }", "f(tracer)", 3),
            (
                "void f(HitObject h) { kept.SetShaderTableIndex(7); results[1] = h.IsHit(); }",
                "f(kept)",
                6,
            ),
            (
                "void f(HitObject h, out HitObject o) { o = HitObject::MakeNop(); results[1] = h.IsHit(); }",
                "f(hit, hit)",
                6,
            ),
        ]:
            status, said = diagnostics(self.source(function, call), *self.FLAGS)
            self.assertEqual(status, 1, function)
            self.assertRegex(said, rf"test.hlsl:{line}:\d+: error: .*cannot be copied")

    @needs_current_tools
    def test_other_uses_compile(self):
        for function, call, instruction in [
            ("void f(HitObject h) { results[1] = h.IsMiss(); }", "f(kept)", "IsMiss"),
            ("void f(inout HitObject h) { h.SetShaderTableIndex(7); }", "f(hit)", "SetShader"),
            (
                "void f(HitObject h) { h.SetShaderTableIndex(7); }",
                "f(HitObject::MakeNop())",
                "SetShader",
            ),
            ("void f(Tracer t) { results[1] = t.query.Proceed(); }", "f(tracer)", "Proceed"),
        ]:
            self.assertIn(instruction, hlsl(self.source(function, call), *self.FLAGS).text())


if __name__ == "__main__":
    unittest.main()
