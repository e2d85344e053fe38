"""Random structs have a valid layout under every rule, and glslang's under `hlspv glslang`."""

import random
import re
import tempfile
import unittest
from pathlib import Path

from harness.compiler import HLSPV, hlsl, needs_current_tools, succeed
from harness.module import Module

SEEDS = range(25)
RULES = ([], ["-fvk-use-dx-layout"], ["-fvk-use-gl-layout"], ["-fvk-use-scalar-layout"])

BUFFERS = [
    ("{order} B b;", "b"),
    ("{order} cbuffer Block {{ float2x4 m; B b; }};", "b"),
    ("cbuffer Block {{ {order} B b; }};", "b"),
    ("[[vk::push_constant]] cbuffer Block {{ float f; B b; }};", "b"),
    ("{order} ConstantBuffer<B> b;", "b"),
    ("{order} ConstantBuffer<B> b[2];", "b[1]"),
    ("[[vk::push_constant]] {order} ConstantBuffer<B> b;", "b"),
    ("{order} TextureBuffer<B> b;", "b"),
    ("{order} StructuredBuffer<B> b;", "b[0]"),
]


def random_members(rng, prefix, structs, scalars, fewest):
    members = ""
    for index in range(rng.randint(1, 5)):
        scalar, rows, columns = rng.choice(scalars), rng.randint(1, 4), rng.randint(1, 4)
        matrix = (
            f"{rng.choice(['', 'row_major '])}{scalar}{max(rows, fewest)}x{max(columns, fewest)}"
        )
        kind = rng.choice([scalar, f"{scalar}{rows}", f"{scalar}{columns}", matrix, *structs[-2:]])
        members += f"{kind} {prefix}{index}{rng.choice(['', '', '', '[1]', '[3]'])}; "
    return members


def random_shader(rng, scalars, fewest):
    """`fewest` is the least number of rows and columns of a matrix."""
    source, structs = "", []
    for name in ("A", "B", "C"):
        source += f"struct {name} {{ {random_members(rng, 'm', structs, scalars, fewest)}}};\n"
        structs.append(name)
    return f"""{source}
    cbuffer Block : register(b1) {{ {random_members(rng, "c", structs, scalars, fewest)} C block; }}
    tbuffer Table : register(t2) {{ {random_members(rng, "t", structs, scalars, fewest)} C table; }}
    {random_members(rng, "g", structs, scalars, fewest)} C loose;
    [[vk::push_constant]] cbuffer Pushed {{ {random_members(rng, "p", structs, scalars, fewest)} B pushed; }}
    RWStructuredBuffer<C> wide : register(u3);
    RWStructuredBuffer<B> narrow : register(u4);
    [numthreads(1, 1, 1)] void main() {{ wide[0] = block; wide[1] = table; wide[2] = loose; narrow[0] = pushed; }}
    """


def random_buffer(rng):
    """One buffer, with each way of choosing the order of matrices. `@` stands where a pragma may."""
    scalars = ["float", "float", "float", "half"]
    source, structs = "@typedef row_major float3x2 Named;", ["Named"]
    for name in ("A", "B"):
        source += (
            f"@struct {name} {{ {random_members(rng, 'm', structs, scalars, 2)}float last; }};"
        )
        structs.append(name)
    buffer, use = rng.choice(BUFFERS)
    source += "@" + buffer.format(order=rng.choice(["", "", "row_major", "column_major"]))
    pragmas = ["", "", "", *(f"#pragma pack_matrix({side}_major)" for side in ("row", "column"))]
    source = re.sub("@", lambda _: f"\n{rng.choice(pragmas)}\n", source)
    return f"{source}\nfloat main() : SV_Target {{ return {use}.last; }}\n"


class RandomLayouts(unittest.TestCase):
    def test_valid_under_each_rule(self):
        for seed in SEEDS:
            scalars = ["float", "float", "float", "int", "bool", "half", "double"]
            source = random_shader(random.Random(seed), scalars, 1)
            for rule in RULES:
                with self.subTest(rule, seed=seed, source=source):
                    shader = hlsl(source, "cs", "-enable-16bit-types", *rule)
                    self.assertEqual(len(Module(shader.code).facts()), 6)

    def compare_with_glslang(self, sources, *flags):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        arguments = ["-D", "-V", "-Od", "-e", "main", *flags, "test.hlsl", "-o", "test.spv"]
        for seed, source in enumerate(sources):
            (folder / "test.hlsl").write_text(source)
            facts = []
            for compiler in (["glslangValidator"], [HLSPV, "glslang"]):
                succeed(*compiler, *arguments, cwd=folder)
                facts.append(Module((folder / "test.spv").read_bytes()).facts())
            with self.subTest(seed=seed, source=source):
                self.assertEqual(*facts)

    @needs_current_tools
    def test_same_as_glslang(self):
        scalars = ["float", "float", "int"]
        sources = [random_shader(random.Random(seed), scalars, 2) for seed in SEEDS[:12]]
        self.compare_with_glslang(sources, "-S", "comp")

    @needs_current_tools
    def test_orders_and_halves_as_in_glslang(self):
        sources = [random_buffer(random.Random(seed)) for seed in range(100)]
        self.compare_with_glslang(sources, "-S", "frag", "--hlsl-enable-16bit-types")
