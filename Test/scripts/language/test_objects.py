"""Methods on what is const, enums, bit fields, and memory past an array's end."""

import unittest

from harness.compiler import diagnostics, hlsl
from harness.expressions import ExpressionTest
from harness.gpu import Buffer, Uniforms, dispatch, floats, ints

COUNTER = """
struct Counter {
    int count;
    int next() { return ++count; }
    int peek() { return count; }
    int drain(inout Counter other) { int old = other.count; other.count = 0; return old; }
    static int look(inout Counter other) { return other.count++; }
};
template <typename T> struct Tally { T count; T next() { return ++count; } };
int twice(const Counter counter) { counter.next(); return counter.next(); }
static const Counter shared_counter = {20};
"""


class Methods(ExpressionTest):
    def test_a_method_changes_a_const_object_and_no_other(self):
        self.check(
            {
                "fixed.next()": 8,
                "fixed.next() * 1": 9,
                "fixed.count": 9,
                "twice(loose)": 4,
                "loose.count": 2,
                "copy.next()": 3,
                "loose.peek()": 2,
                "(row[1].next(), row[1].count)": 8,
                "(tally.next(), tally.next())": 3,
                "(shared_counter.next(), shared_counter.count)": 21,
                "((0, loose).next(), loose.count)": 3,
            },
            COUNTER,
            """const Counter fixed = {seven}, row[2] = {one, seven};
            Counter loose = {two}; const Counter copy = loose; const Tally<int> tally = {one};""",
        )

    def test_an_object_stays_constant_if_its_methods_only_read(self):
        setup = "const Counter size = {3}; int seen = size.peek(); int sized[size.count];"
        self.check({"sizeof(sized) + seen": 15}, COUNTER, setup)

    def test_a_methods_inout_parameter_takes_any_value(self):
        self.check(
            {
                "helper.drain(fixed)": 7,
                "fixed.count": 0,
                "helper.drain((Counter)two)": 2,
                "Counter::look((Counter)seven)": 7,
            },
            COUNTER,
            "Counter helper = {0}; const Counter fixed = {seven};",
            ["-spirv"],
        )

    def test_a_uniform_is_never_changed(self):
        source = """cbuffer C : register(b1) { Counter given; }; RWStructuredBuffer<int> o : register(u0);
            [numthreads(1, 1, 1)] void main() {
                Counter helper = {0};
                o[0] = given.next(); o[1] = helper.drain(given); o[2] = Counter::look(given); o[3] = given.count;
            }"""
        out = Buffer(16)
        dispatch(hlsl(COUNTER + source, "cs"), {0: out, 1: Uniforms(ints(5))})
        self.assertEqual(out.ints(), [6, 5, 5, 5])


class Enums(ExpressionTest):
    def test_the_values_decide_the_sign_and_the_width(self):
        self.check(
            {
                "(Flags)(one << 31) > LOW": 1,
                "TOP > one": 1,
                "(uint64_t)TOP >> 32": 0,
                "(float)((Small)(one - 1) - B)": -1,
                "(Small)one > -1": 1,
                "(float)-(Small)one": -1,
                "(Small)one - 2 < 0": 1,
                "(float)((Signed)one - PLUS_TWO)": -1,
                "AFTER_MINUS": -1,
                "WIDER >> 32": 4,
                "sizeof(Wide) * 10 + sizeof(Flags)": 84,
            },
            """enum Small { A, B }; enum Flags { LOW = 1, TOP = 1 << 31 };
            enum Signed { MINUS = -2, AFTER_MINUS, PLUS_TWO = 2 }; enum Wide { WIDE = 1 << 33, WIDER = WIDE * 2 };""",
        )

    def test_a_bit_field_has_a_sign_only_if_its_enum_has(self):
        self.check(
            {"pair.plain": 7, "pair.with_sign": -1, "pair.stated": -1},
            """enum Plain { P = 7 }; enum WithSign { S = -1 }; enum Stated : int { T = 7 };
            struct Pair { Plain plain : 3; WithSign with_sign : 3; Stated stated : 3; };""",
            "const Pair pair = {(Plain)seven, (WithSign)seven, (Stated)seven};",
        )


class Words(ExpressionTest):
    def test_a_cast_to_or_from_one_number_moves_whole_words(self):
        self.check(
            {
                "(uint)listed": 0x721,
                "(uint)outer": 0x721,
                "((Nibbles)(0x340 + seven)).middle": 4,
                "((Outer)(0x340 + seven)).inner.high": 3,
                "((Outer)(0x340 + seven)).whole": 0x347,
                "((Nibbles)0x345).low": 5,
                "((int3)listed).z": 7,
            },
            """struct Nibbles { uint low : 4; uint middle : 4; uint high : 4; };
            struct Outer { Nibbles inner; int whole; };""",
            "const Nibbles listed = {one, two, seven}; const Outer outer = {listed, 9};",
        )


class Buffers(unittest.TestCase):
    def test_an_index_past_the_end_is_kept(self):
        source = """struct Open { int count; int items[1]; }; struct Grid { int2 rows[2]; int2 after; };
            RWStructuredBuffer<Open> open; StructuredBuffer<Grid> grid;
            [numthreads(1, 1, 1)] void main() {
                open[0].count = open[0].items[2];
                open[0].items[1] = grid[0].rows[2].y;
            }"""
        open_ = Buffer(ints(0, 1, 2, 3))
        dispatch(hlsl(source, "cs", "-spirv"), {0: open_, 1: Buffer(ints(10, 11, 12, 13, 14, 15))})
        self.assertEqual(open_.ints(), [3, 1, 15, 3])

    def test_the_last_subscript_must_be_in_bounds(self):
        status, text = diagnostics(
            "float main() : A { float a[2][2] = {1, 2, 3, 4}; return a[1][2]; }", "vs"
        )
        self.assertEqual(status, 1)
        self.assertIn("index 2 is out of bounds for 'float[2]'", text)

    def test_one_flag_alone_orders_the_matrices_of_a_byte_address_buffer(self):
        source = """struct S { row_major float2x2 by_rows; column_major float2x2 by_columns; };
            RWStructuredBuffer<float> o; ByteAddressBuffer bytes;
            [numthreads(1, 1, 1)] void main() {
                S s = bytes.Load<S>(0);
                o[0] = bytes.Load<float2x2>(0)._12; o[1] = s.by_rows._12; o[2] = s.by_columns._12;
            }"""
        for flags, wanted in {
            (): [2, 2, 6],
            ("-Zpr",): [2, 2, 6],
            ("-fspv-use-legacy-buffer-matrix-order",): [1, 1, 5],
        }.items():
            with self.subTest(flags):
                out = Buffer(12)
                dispatch(hlsl(source, "cs", *flags), {0: out, 1: Buffer(floats(*range(8)))})
                self.assertEqual(out.floats(), wanted)
