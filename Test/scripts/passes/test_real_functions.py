"""Functions that are not inlined: when they stay, and what must cross a call."""

import re
import unittest

from harness.compiler import hlsl
from harness.gpu import Buffer, Texture, dispatch, floats, ints

MASK = 0xFFFFFFFF


def compile_with(declarations, body, *flags):
    source = f"""
        RWStructuredBuffer<uint> data : register(u0);
        {declarations}
        [numthreads(1, 1, 1)] void main(uint t : SV_DispatchThreadID) {{ {body} }}"""
    return hlsl(source, "cs", *flags)


def call_tree(depth, leaf):
    levels = (f"uint f{n + 1}(uint x) {{ return f{n}(f{n}(x) ^ {n}); }}" for n in range(depth))
    return f"uint f0(uint x) {{ {leaf} }}" + "".join(levels)


class Case(unittest.TestCase):
    def check(self, declarations, body, given, expected, bindings=None):
        """Returns the default module's text."""
        for flags in (["-O0"], ["-fspv-debug=vulkan"], []):
            shader = compile_with(declarations, body, *flags)
            data = Buffer(ints(*given))
            dispatch(shader, {0: data, **(bindings or {})})
            self.assertEqual(data.uints(), expected, flags)
        return shader.text()


class Growth(Case):
    def test_a_call_tree_grows_with_its_depth_alone(self):
        leaf = "return x * 3 + 1;"
        sizes = [
            len(compile_with(call_tree(depth, leaf), f"data[0] = f{depth}(data[0]);").code)
            for depth in (20, 40)
        ]
        self.assertLess(sizes[1], 3 * sizes[0])

    def test_a_costly_function_computes_the_same_as_a_call(self):
        steps, calls = 40, 80
        mix = "uint mix(uint x, inout uint y) { count++; %s return x; }" % (
            "x = x * 3 + y; y ^= x >> 7;" * steps
        )
        body = "uint x = data[0], y = 1;" + "x = mix(x, y);" * calls
        x, y = 5, 1
        for _ in range(steps * calls):
            x = (x * 3 + y) & MASK
            y ^= x >> 7
        shader = compile_with("static uint count = 2;" + mix, body + "data[0] = x + y + count;")
        self.assertIn("OpFunctionCall", shader.text())
        data = Buffer(ints(5))
        dispatch(shader, {0: data})
        self.assertEqual(data.uints(), [(x + y + 2 + calls) & MASK])

    def test_a_small_tree_is_inlined(self):
        shader = compile_with(call_tree(5, "return x * 3 + 1;"), "data[0] = f5(data[0]);")
        self.assertNotIn("OpFunctionCall", shader.text())


class Noinline(Case):
    def test_only_the_statics_that_it_uses_are_private(self):
        declarations = """
            static uint shared_pair[2] = {1, 2}, own = 3;
            [noinline] uint step() { static uint calls = data[1]; return shared_pair[1] += ++calls; }"""
        body = "own += shared_pair[data[0]]++; step(); data[0] = step() + 100 * own;"
        text = self.check(declarations, body, [1, 10], [500 + 3 + 11 + 12, 10])
        self.assertRegex(text, r"%shared_pair = OpVariable \S+ Private")
        self.assertNotIn("%own", text)

    def test_a_call_that_is_dead_keeps_no_resource(self):
        declarations = "Buffer<uint> unused; [noinline] uint get() { return unused[0]; }"
        for body in ("bool no = false; no = no; if (no) data[0] = get();", "get();"):
            text = compile_with(declarations, body).text()
            self.assertNotIn("%unused", text)

    def test_without_optimization_an_inout_argument_keeps_its_buffer(self):
        source = """RWStructuredBuffer<uint2> counts;
            [noinline] void ignore(inout uint count) {}
            [numthreads(1, 1, 1)] void main() { ignore(counts[3].y); }"""
        self.assertIn("%counts", hlsl(source, "cs", "-O0").text())
        self.assertNotIn("%counts", hlsl(source, "cs").text())

    def test_an_input_is_passed_by_value(self):
        text = self.check(
            "[noinline] uint twice(uint x) { x *= 2; return x; }",
            "uint x = data[0]; data[0] = twice(x) + x;",
            [5],
            [15],
        )
        self.assertIn("OpFunctionParameter %uint", text)

    def test_it_gives_way_for_a_static_resource(self):
        declarations = """
            static RWStructuredBuffer<uint> current;
            [noinline] uint inner() { return current[0] + 1; }
            [noinline] uint outer() { return 2 * inner(); }"""
        self.check(declarations, "current = data; data[0] = outer();", [5], [12])

    def test_it_gives_way_for_a_texel_offset(self):
        declarations = """
            Texture1D<float> row : register(t1);
            [noinline] uint at(int offset) { return row.Load(0, offset); }"""
        row = Texture(2, 1, floats(4, 6), texel="f", shape="1D")
        self.check(declarations, "data[0] = at(1);", [0], [6], {1: row})

    def test_precise_crosses_a_call_both_ways(self):
        def contractions_forbidden(callee, body):
            source = f"[noinline] {callee}"
            return compile_with(source, "float x = data[0];" + body).text().count("NoContraction")

        square = "float f(float x) { return x * x + x; }"
        self.assertEqual(contractions_forbidden(square, "data[0] = f(x * 3);"), 0)
        self.assertEqual(contractions_forbidden(square, "precise float y = f(x); data[0] = y;"), 2)
        through = "void f(float x, out float y) { y = x * x + x; }"
        body = "float y; f(x, y); precise float z = y; data[0] = z;"
        self.assertEqual(contractions_forbidden(through, body), 2)
        exact = "float f(float x) { precise float y = x * x; return y; }"
        self.assertEqual(contractions_forbidden(exact, "data[0] = f(x * 3);"), 2)

    def test_a_non_uniform_index_crosses_a_call_both_ways(self):
        def is_marked(callee, body):
            text = compile_with(f"Buffer<uint> all[4]; [noinline] {callee}", body).text()
            chain = re.search(r"(%\w+) = OpAccessChain \S+ %all", text)[1]
            return f"OpDecorate {chain} NonUniform" in text

        use = "uint f(uint i) { return all[i][0]; }"
        self.assertFalse(is_marked(use, "data[0] = f(data[0]);"))
        self.assertTrue(is_marked(use, "data[0] = f(NonUniformResourceIndex(t));"))
        mark = "uint f(uint i) { return NonUniformResourceIndex(i); }"
        self.assertTrue(is_marked(mark, "data[0] = all[f(t)][0];"))


class Unrolling(Case):
    def test_a_loop_that_would_grow_much_keeps_its_hint(self):
        body = "uint x = data[0]; [unroll] for (uint i = 0; i < 64; i++) { %s } data[0] = x;"
        x = 5
        for i in range(64):
            for _ in range(30):
                x = (x * 3 + i) & MASK
        text = self.check("", body % ("x = x * 3 + i;" * 30), [5], [x])
        self.assertRegex(text, r"OpLoopMerge .* Unroll")

    def test_one_that_indexes_descriptors_is_unrolled_all_the_same(self):
        body = "uint x = 1; [unroll] for (uint i = 0; i < 64; i++) { %s } data[0] = x;"
        shader = compile_with("Buffer<uint> all[64];", body % ("x = x * 3 + all[i][x];" * 30))
        self.assertNotIn("OpLoopMerge", shader.text())

    def test_a_loop_given_up_leaves_room_for_the_next(self):
        body = """
            uint x = data[0];
            [unroll] for (uint i = 0; i < x && i < 50000; i++) { %s }
            [unroll] for (int o = 0; o < 2; o++) x += row.Load(0, o);
            data[0] = x;""" % ("x = x * 3 + i;" * 200)
        self.assertEqual(compile_with("Texture1D<uint> row;", body).text().count("ConstOffset"), 2)


if __name__ == "__main__":
    unittest.main()
