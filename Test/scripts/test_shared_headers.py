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
