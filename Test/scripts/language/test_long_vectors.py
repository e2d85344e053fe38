"""Vectors of more than four components give on a device what the same arithmetic gives here."""

import json
import math
import random
import re
import struct

from harness.command import CommandTest
from harness.compiler import diagnostics, hlsl
from harness.gpu import Buffer, dispatch

NETWORK = """
template <int INPUTS, int OUTPUTS>
struct Layer {
    vector<float, INPUTS> weights[OUTPUTS];
    vector<float, OUTPUTS> bias;

    vector<float, OUTPUTS> apply(vector<float, INPUTS> x) {
        vector<float, OUTPUTS> y;
        for (int i = 0; i < OUTPUTS; i++)
            y[i] = dot(weights[i], x);
        return y + bias;
    }
};
struct Network { Layer<9, 14> hidden; Layer<14, 5> last; };

StructuredBuffer<Network> network : register(t0);
ByteAddressBuffer inputs : register(t1);
RWStructuredBuffer<vector<float, 5> > outputs : register(u2);

template <class T, int L> vector<T, L> relu(vector<T, L> x) { return max(x, 0); }

[numthreads(3, 1, 1)]
void main(uint id : SV_GroupIndex) {
    Network n = network[0];
    vector<float, 9> x = inputs.Load<vector<float, 9> >(id * sizeof(vector<float, 9>));
    outputs[id] = tanh(n.last.apply(relu(n.hidden.apply(x))));
}
"""

# Each is of the integer vectors a and b, and of the same components here.
EXPRESSIONS = {
    "a + b * 3 - -a": lambda a, b: 2 * a + 3 * b,
    "(a << 2 | 1) ^ ~b": lambda a, b: (a << 2 | 1) ^ ~b,
    "abs(a) % b + abs(a) / b": lambda a, b: abs(a) % b + abs(a) // b,
    "select(and(a < b, a != 0), a, 7)": lambda a, b: a if a < b and a else 7,
    "clamp(a, -b, b) + sign(a)": lambda a, b: max(-b, min(a, b)) + (a > 0) - (a < 0),
    "floor(a * 0.25f) + mul(2, b)": lambda a, b: a // 4 + 2 * b,
    "countbits(b) + firstbithigh(b)": lambda _, b: b.bit_count() + b.bit_length() - 1,
    "f16tof32(f32tof16(a))": lambda a, _: a,
    "asint(asfloat(b))": lambda _, b: b,
    "!a + (Bools)b": lambda a, _: (not a) + 1,
    "changed(a, b)": lambda a, b: (a + 1) * b,
    "whole_part(b * 0.5f)": lambda _, b: b // 2,
    "WaveActiveSum(a)": lambda a, _: a,
}

OPERATIONS = """
typedef vector<int, N> Ints;
typedef vector<bool, N> Bools;
RWStructuredBuffer<Ints> data : register(u0);

void scale(inout Ints x, Ints factor) { x *= factor; }
[noinline] Ints changed(Ints x, Ints factor) { x++; scale(x, factor); return x; }
Ints whole_part(vector<float, N> x) { vector<float, N> whole; modf(x, whole); return whole; }

[numthreads(1, 1, 1)]
void main() {
    Ints a = data[0], b = data[1];
    %s
}
"""

SHAPES = """
struct Record { int tag; vector<bool, 5> flags; vector<int, 6> numbers; };
RWStructuredBuffer<Record> records : register(u0);
RWByteAddressBuffer bytes : register(u1);
static const vector<int, 6> PRIMES = {2, 3, 5, 7, 11, 13};
groupshared vector<int, 6> common;

[numthreads(1, 1, 1)]
void main() {
    int tag = records[0].tag;
    int pair[2] = {tag, tag + 1};
    vector<int, 6> v = vector<int, 6>(int3(1, 2, 3), pair, PRIMES[tag]);
    v[tag - 1] += PRIMES[5];
    common = tag > 0 ? v : 0;
    InterlockedAdd(common[0], 100);
    records[0].numbers = common;
    records[0].flags = (vector<int, 5>)v > 3;
    records[0].flags[tag - 4] = true;
    records[0].tag = all(v) + 2 * any(v == 99) + 4 * dot(v, PRIMES) + mul(v, v);
    bytes.Store(0, (int3)v);
    bytes.Store(12, (int2x3)v);
    bytes.Store(36, (vector<int, 6>)int3x2(6, 5, 4, 3, 2, 1) - v);
}
"""

FLAGS = ["-fspv-target-env=vulkan1.3", "-Wno-conversion"]


def packed(letter, values):
    return struct.pack(f"{len(values)}{letter}", *values)


class LongVectors(CommandTest):
    def test_a_small_network(self):
        chance = random.Random(1)

        def rows(count, length):
            return [[chance.uniform(-1, 1) for _ in range(length)] for _ in range(count)]

        def apply(layer, x):
            *weights, bias = layer
            return [
                b + sum(w * v for w, v in zip(row, x, strict=True))
                for row, b in zip(weights, bias, strict=True)
            ]

        hidden, last, inputs = rows(14, 9) + rows(1, 14), rows(5, 14) + rows(1, 5), rows(3, 9)
        expected = [
            math.tanh(y) for x in inputs for y in apply(last, [max(h, 0) for h in apply(hidden, x)])
        ]
        for flag in "-O3", "-O0":
            out = Buffer(3 * 5 * 4)
            given = [
                Buffer(packed("f", [v for row in table for v in row]))
                for table in (hidden + last, inputs)
            ]
            dispatch(hlsl(NETWORK, "cs_6_9", flag), dict(enumerate([*given, out])))
            for got, wanted in zip(out.floats(), expected, strict=True):
                self.assertAlmostEqual(got, wanted, places=3)

    def test_operators_and_intrinsics_work_on_each_component(self):
        chance = random.Random(2)
        lines = "".join(f"data[{i + 2}] = {text};" for i, text in enumerate(EXPRESSIONS))
        for length in 5, 7, 8:
            a = [0, *(chance.randint(-50, 50) for _ in range(length - 1))]
            b = [chance.randint(1, 50) for _ in range(length)]
            data = Buffer(packed("i", a + b + [0] * length * len(EXPRESSIONS)))
            dispatch(hlsl(OPERATIONS % lines, "cs_6_9", f"-DN={length}", *FLAGS), {0: data})
            got = data.ints()
            for i, (text, function) in enumerate(EXPRESSIONS.items(), 2):
                with self.subTest(text, length=length):
                    self.assertEqual(got[i * length :][:length], list(map(function, a, b)))

    def test_the_longest(self):
        a, b = list(range(1024)), list(range(2048, 0, -2))
        data = Buffer(packed("i", a + b))
        source = OPERATIONS % "data[0] = a * b + dot(a, b);"
        dispatch(hlsl(source, "cs_6_9", "-DN=1024", *FLAGS), {0: data})
        products = [x * y for x, y in zip(a, b, strict=True)]
        self.assertEqual(data.ints()[:1024], [p + sum(products) for p in products])

    def test_constructors_casts_subscripts_and_memory(self):
        v = [1, 2, 3, 4 + 13, 5, 11]
        tag = 1 + sum(4 * x * p + x * x for x, p in zip(v, [2, 3, 5, 7, 11, 13], strict=True))
        for flags in [], ["-O0", "-fspv-debug=vulkan-with-source"], ["-fvk-use-dx-layout"]:
            record, raw = Buffer(packed("i", [4] + [9] * 11)), Buffer(60)
            dispatch(hlsl(SHAPES, "cs_6_9", *FLAGS, *flags), {0: record, 1: raw})
            self.assertEqual(record.ints(), [tag, 1, 0, 0, 1, 1, 101, *v[1:]])
            by_columns = [v[i] for i in (0, 3, 1, 4, 2, 5)]
            differences = [6 - i - x for i, x in enumerate(v)]
            self.assertEqual(raw.ints(), v[:3] + by_columns + differences)

    def test_the_extension_keeps_them_whole(self):
        """Lavapipe lacks it, so these are only validated and read."""
        flags = [*FLAGS, "-fspv-extension=SPV_EXT_long_vector"]
        lines = "".join(f"data[{i + 2}] = {text};" for i, text in enumerate(EXPRESSIONS))
        for source in NETWORK, SHAPES, OPERATIONS % lines:
            hlsl(source, "cs_6_9", "-DN=7", *flags)
        hlsl(SHAPES, "cs_6_9", *flags, "-fspv-extension=KHR", "-fspv-debug=vulkan")

        self.write("a.hlsl", OPERATIONS % "data[0] = (a + b) * a;")
        command = ["-T", "cs_6_9", "-DN=100", *flags, "a.hlsl", "-Fo", "a.spv"]
        self.assertIn("longVector", self.succeed("explain", *command, "-Fc", "a.txt"))
        text = self.read("a.txt").decode()
        (total,) = re.findall(r"(%\w+) = OpIAdd %v100int", text)
        self.assertIn(f"OpIMul %v100int {total} ", text)

    def test_a_hundred_layers_of_the_longest(self):
        layers = "".join(f"a = max(a * rows[{n % 2}] + 1, 0) % 1000;" for n in range(100))
        source = f"""RWStructuredBuffer<vector<int, 1024> > rows;
            [numthreads(1, 1, 1)] void main() {{ vector<int, 1024> a = rows[0]; {layers} rows[0] = a; }}"""
        self.write("a.hlsl", source)
        self.succeed("-T", "cs_6_9", "a.hlsl", "-Fo", "a.spv")
        self.assertLess(len(self.read("a.spv")), 100 * 1024 * 80)  # bytes for each component

    def test_reports_show_the_layout(self):
        self.write("a.hlsl", SHAPES)
        self.succeed("-T", "cs_6_9", "a.hlsl", "--reflect", "a.json", "--host-header", "a.h")
        (module,) = json.loads(self.read("a.json"))["modules"]
        members = module["resources"][0]["layout"]["element"]["members"]
        self.assertEqual(
            [(m["type"], m["offset"], m["size"]) for m in members],
            [("int", 0, 4), ("vector<bool, 5>", 4, 20), ("vector<int, 6>", 24, 24)],
        )
        self.assertIn(b"int32_t numbers[6];", self.read("a.h"))

    def test_refusals(self):
        declarations = "typedef vector<float, 5> V; struct S { V v; }; static V v;\n"
        for line, said in {
            "V loose;": "constant buffer",
            "cbuffer C { S inner[2]; }": "constant buffer",
            "ConstantBuffer<S> c;": "without long vectors",
            "Buffer<V> b;": "up to four",
            "float f() { return v.x; }": "reached with '[]'",
            "float f() { return length(v); }": "up to four",
            "vector<float, 1025> w;": "from 1 to 1024",
            "float main(V x : A) : SV_Target { return 0; }": "cannot be passed between stages",
        }.items():
            with self.subTest(line):
                status, text = diagnostics(declarations + line, "ps_6_9")
                self.assertEqual(status, 1)
                self.assertRegex(text, r"^test\.hlsl:2:\d+: error: ")
                self.assertIn(said, text)
        self.assertIn("Shader Model 6.9", diagnostics(declarations, "ps_6_8")[1])
