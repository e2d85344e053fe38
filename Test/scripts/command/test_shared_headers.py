"""The jobs of a batch share what a header came to, but only where it means the same to each."""

import itertools

from harness.command import CommandTest
from harness.compiler import Shader
from harness.gpu import Buffer, Uniforms, dispatch, floats

HEADER = """
cbuffer Pose : register(b1) { float4x4 pose; };
RWStructuredBuffer<float> result : register(u0);
"""
MAIN = '#include "pose.hlsli"\n[numthreads(1, 1, 1)] void main() { result[0] = pose._m03; }\n'
# What precedes the header, and the index in memory of the top row's last element.
ORDERS = {
    "unstated": ("", 12),
    "rows": ("#pragma pack_matrix(row_major)\n", 3),
    "columns": ("#pragma pack_matrix(column_major)\n", 12),
}


class SharedHeaders(CommandTest):
    def element_read_by(self, module):
        result = Buffer(4)
        dispatch(Shader("cs", self.read(module)), {0: result, 1: Uniforms(floats(*range(16)))})
        return result.floats()[0]

    def test_a_matrix_has_the_order_that_its_includer_states(self):
        self.write("pose.hlsli", HEADER)
        for name, (pragma, _) in ORDERS.items():
            self.write(f"{name}.hlsl", pragma + MAIN)
        for names in itertools.permutations(ORDERS):
            self.write("list", "".join(f"-T cs_6_0 {n}.hlsl -Fo {n}.spv\n" for n in names))
            self.succeed("batch", "list", "-j1", "--force")
            for name, (_, index) in ORDERS.items():
                self.assertEqual(self.element_read_by(f"{name}.spv"), index, (name, names))

    def test_a_macro_has_the_value_of_its_own_job(self):
        """The header is long enough for a snapshot. Where NAME is a macro, one more expansion
        precedes the header, so the tokens that the first job left are replayed at other places."""
        filler = "".join(f"int f{i}(int x) {{ return x + {i}; }}\n" for i in range(100))
        self.write("value.hlsli", "static const int value = VALUE;\n" + filler)
        self.write(
            "main.hlsl",
            """RWStructuredBuffer<int> result; static const int NAME = 0;
            #include "value.hlsli"
            [numthreads(1, 1, 1)] void main() { result[0] = value; }""",
        )
        jobs = [(1, "IDLE"), *[(1, "NAME")] * 4, (2, "NAME")]
        lines = [
            f"-T cs_6_0 -DVALUE={value} -D{macro}=unused main.hlsl -Fo {i}.spv\n"
            for i, (value, macro) in enumerate(jobs)
        ]
        self.write("list", "".join(lines))
        self.succeed("batch", "list", "-j1", "--force")
        for i, (value, _) in enumerate(jobs):
            result = Buffer(4)
            dispatch(Shader("cs", self.read(f"{i}.spv")), {0: result})
            self.assertEqual(result.ints(), [value], lines[i])
