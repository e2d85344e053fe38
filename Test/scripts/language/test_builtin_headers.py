"""The headers that come with the compiler. Cooperative matrices are run on lavapipe."""

import itertools
import struct
import tempfile
import unittest
from pathlib import Path

from harness.compiler import HLSPV, diagnostics, hlsl, needs_current_tools, succeed
from harness.gpu import Buffer, dispatch, floats
from harness.values import ValueTest

TARGET = "-fspv-target-env=vulkan1.3"
PRELUDE = """
#include <vk/khr/cooperative_matrix.h>
using namespace vk::khr;
template <class T> using A = CooperativeMatrixA<T, vk::ScopeSubgroup, 8, 8>;
template <class T> using B = CooperativeMatrixB<T, vk::ScopeSubgroup, 8, 8>;
template <class T> using Sum = CooperativeMatrixAccumulator<T, vk::ScopeSubgroup, 8, 8>;
static const vk::CooperativeMatrixLayout ROWS = vk::CooperativeMatrixLayoutRowMajorKHR;
static const vk::CooperativeMatrixLayout COLUMNS = vk::CooperativeMatrixLayoutColumnMajorKHR;
[[vk::binding(0)]] StructuredBuffer<float> given;
[[vk::binding(1)]] globallycoherent RWStructuredBuffer<float> result;
[[vk::binding(2)]] StructuredBuffer<half> halves;
groupshared float tile[64];
"""
GIVEN = [float(i * 7 % 11 - 5) for i in range(128)]
CELLS = list(itertools.product(range(8), repeat=2))


def source(body):
    return f"{PRELUDE}[numthreads(8, 1, 1)] void main() {{\n{body}\n}}"


@needs_current_tools
class CooperativeMatrices(unittest.TestCase):
    def check(self, body, expected):
        for level in ("-O0", "-O3"):
            with self.subTest(level=level):
                result = Buffer(4 * 64)
                shader = hlsl(source(body), "cs", TARGET, "-enable-16bit-types", level)
                halves = Buffer(struct.pack("128e", *GIVEN))
                dispatch(shader, {0: Buffer(floats(*GIVEN)), 1: result, 2: halves})
                self.assertEqual(list(result.floats()), expected)

    def test_a_product(self):
        body = """
            A<half> a = A<half>::Load<ROWS>(halves, 0, 8);
            B<half> b = B<half>::Load<COLUMNS>(halves, 64, 8);
            cooperativeMatrixMultiplyAdd(a, b, Sum<float>::Splat(3)).Store<ROWS>(result, 0, 8);
        """
        self.check(
            body,
            [3 + sum(GIVEN[8 * r + k] * GIVEN[64 + 8 * c + k] for k in range(8)) for r, c in CELLS],
        )

    def test_arithmetic_on_each_component(self):
        body = """
            Sum<float> x = Sum<float>::Load<ROWS>(given, 0, 8), two = Sum<float>::Splat(2);
            ((x * x + x.negate() * 3 - two) / two).CoherentStore<ROWS>(result, 0, 8);
        """
        self.check(body, [(x * x - 3 * x - 2) / 2 for x in GIVEN[:64]])

    def test_components_by_index(self):
        body = """
            Sum<float> x = Sum<float>::Load<ROWS>(given, 0, 8);
            for (uint i = 0; i < x.GetLength(); i++)
                x.Set(max(x.Get(i), 0), i);
            x.Store<ROWS>(result, 0, 8);
        """
        self.check(body, [max(x, 0) for x in GIVEN[:64]])

    def test_through_shared_memory(self):
        body = """
            Sum<float>::Load<ROWS>(given, 0, 8).Store<ROWS>(vk::GetGroupSharedAddress(tile[0]), 8);
            GroupMemoryBarrierWithGroupSync();
            Sum<float>::Load<COLUMNS>(vk::GetGroupSharedAddress(tile[0]), 8)
                .Store<vk::MemoryAccessNontemporalMask, ROWS>(result, 0, 8);
        """
        self.check(body, [GIVEN[8 * c + r] for r, c in CELLS])

    def test_every_conversion_is_valid(self):
        types = ["half", "float", "double", "int16_t", "uint16_t", "int", "uint", "int64_t"]
        body = "".join(
            f"(A<{a}>::Splat(1) / A<{a}>::Splat(2)).cast<{b}>().Store<ROWS>(result, 0, 8);"
            for a, b in itertools.product(types, repeat=2)
        )
        text = hlsl(source(body), "cs", TARGET, "-enable-16bit-types").text()
        for op in [
            "UConvert",
            "SConvert",
            "FConvert",
            "ConvertUToF",
            "ConvertFToS",
            "Bitcast",
            "UDiv",
            "SDiv",
        ]:
            self.assertIn(f"Op{op} ", text)

    def test_signs_and_saturation_are_stated(self):
        body = """
            cooperativeMatrixSaturatingMultiplyAdd(A<int>::Splat(1), B<int>::Splat(2),
                                                   Sum<int>::Splat(3)).Store<ROWS>(result, 0, 8);
        """
        self.assertRegex(
            hlsl(source(body), "cs", TARGET).text(),
            "MatrixASigned.*MatrixBSigned.*MatrixCSigned.*MatrixResultSigned.*Saturating",
        )

    def test_an_older_target_is_refused(self):
        status, text = diagnostics(source(""), "cs")
        self.assertEqual(status, 1)
        self.assertIn("-fspv-target-env=vulkan1.3", text)


class StandardHeaders(ValueTest):
    def test_traits_and_slices(self):
        self.check(
            "#include <type_traits>\n#include <vector_utils>\nusing namespace hlsl;",
            {
                "is_same<int, int>::value + 2 * is_same<int, uint>::value": 1,
                "is_signed<float>::value + 2 * is_signed<uint64_t>::value": 1,
                "is_arithmetic<uint>::value + 2 * is_arithmetic<bool>::value": 1,
                "is_vector<int2>::value + 2 * is_vector<int>::value": 1,
                "is_arithmetic_vector<half3>::value + 2 * is_arithmetic_vector<bool2>::value": 1,
                "slice<1, 2>(int4(5, 6, 7, 8)).y": 7,
                "slice<2>(int3(5, 6, 7)).y": 6,
            },
        )

    def test_the_selectors_choose_instructions_by_component(self):
        self.check(
            "#include <vk/opcode_selector.h>\nusing namespace vk::util;",
            {
                "ArithmeticSelector<int>::Div(int2(8, -9), int2(2, 3)).y": -3,
                "ArithmeticSelector<uint>::Div(0xFFFFFFF0u, 0x10000000u)": 15,
                "ArithmeticSelector<float>::Div(1.5f, 0.25f)": 6,
                "ArithmeticSelector<float>::Add(1.5f, 2.5f)": 4,
                "ArithmeticSelector<int>::Sub(int(2), int(7))": -5,
                "ArithmeticSelector<float>::Negate(ArithmeticSelector<float>::Mul(1.5f, 4.0f))": -6,
                "ConversionSelector<float, int>::Convert<int2>(float2(1, -2.75)).y": -2,
                "ConversionSelector<uint, float>::Convert<float>(0x80000000u) / (1 << 30)": 2,
                "ConversionSelector<int, int64_t>::Convert<int64_t>(int(-1)) >> 40": -1,
            },
        )

    def test_a_name_may_have_backslashes(self):
        self.check("#include <vk\\spirv.h>", {"vk::ScopeSubgroup": 3})

    def test_a_file_of_the_same_name_comes_first_and_only_files_are_dependencies(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "enable_if").write_text("#define OWN 1\n")
            Path(folder, "a.hlsl").write_text(
                "#include <enable_if>\n#include <type_traits>\n"
                "[numthreads(OWN, 1, 1)] void main() {}\n"
            )
            succeed(
                HLSPV,
                *["-T", "cs_6_0", "-I", ".", "a.hlsl", "-Fo", "a.spv", "-MD", "-MF", "a.d"],
                cwd=folder,
            )
            rule = Path(folder, "a.d").read_text()
        self.assertIn("enable_if", rule)
        self.assertNotIn("type_traits", rule)
