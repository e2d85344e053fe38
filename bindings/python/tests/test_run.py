"""Running shaders, against values that NumPy works out."""

from __future__ import annotations

import _thread
import contextlib
import copy
import ctypes
import gc
import random
import re
import signal
import subprocess
import threading
from pathlib import Path
from typing import Any

import hlspv
import numpy as np
import pytest
from hlspv._runner import api
from numpy.testing import assert_allclose, assert_array_equal


def kernel(declarations: str, body: str, threads: str = "4, 1, 1") -> str:
    head = f"[numthreads({threads})] void main(uint3 id : SV_DispatchThreadID)"
    return f"{declarations}\n{head} {{ uint i = id.x;\n{body} }}"


SCALE = kernel(
    "float factor; StructuredBuffer<float3> a; RWStructuredBuffer<float3> b; int shift;",
    "b[i] = a[i] * factor + shift;",
)
ROWS = np.arange(12.0).reshape(4, 3)


@pytest.mark.parametrize("flags", ["", "-spirv", "-fvk-use-scalar-layout", "-fvk-use-dx-layout"])
def test_layouts(flags: str) -> None:
    source = kernel(
        """struct Inner { float w; };
        struct S { float a; float3 v; float2x3 m; row_major float2x3 r; int2x2 n; float list[3];
                   Inner inner[2]; bool flag; double d; };
        ConstantBuffer<S> one; RWStructuredBuffer<S> all; RWStructuredBuffer<float> picks;""",
        """float p[] = {one.v.z, one.m[0][2], one.r[1][0], one.n[0][1], one.list[2], one.inner[1].w,
                        all[1].m[1][0], all[1].inner[1].w};
        for (int k = 0; k < 8; k++) picks[k] = p[k];
        all[0] = one;""",
        "1, 1, 1",
    )
    m = np.arange(10, 16).reshape(2, 3)
    one = {"a": 1, "v": [2, 3, 4], "m": m, "r": m + 10, "n": [[5, 6], [7, 8]], "list": [7, 8, 9]}
    one |= {"inner": [{"w": 30}, (31,)], "flag": True, "d": 1e100}
    program = hlspv.Program(source, "cs_6_0", flags=flags)
    structs = np.zeros(2, program.dtype("all"))
    structs["m"][1], structs["inner"]["w"][1] = m + 40, [60, 61]
    results = program.run({"one": one, "all": structs, "picks": hlspv.Zeros(8)})
    assert_array_equal(results["picks"], [4, 12, 23, 6, 9, 31, 53, 61])
    assert results["all"][1] == structs[1]
    for name in one.keys() - {"inner"}:
        assert_array_equal(results["all"][0][name], np.asarray(one[name]))
    assert not structs["a"].any()

    resources = hlspv.reflect(source, "cs_6_0", flags=flags)["resources"]
    layout = next(each["layout"] for each in resources if each["name"] == "one")
    fields: Any = program.dtype("one").fields
    assert [field[1] for field in fields.values()] == [each["offset"] for each in layout["members"]]


def test_ways_to_give_a_shader_and_its_values(tmp_path: Path) -> None:
    module = hlspv.compile(SCALE, "cs_6_0", flags="-spirv")
    (tmp_path / "a.spv").write_bytes(module.code)
    (tmp_path / "a.hlsl").write_text(SCALE)
    for shader in (module, module.code, tmp_path / "a.spv"):
        assert_array_equal(hlspv.run(shader, inputs={"factor": 2, "a": ROWS})["b"], ROWS * 2)
    program = hlspv.Program(tmp_path / "a.hlsl", "cs_6_0", flags="-fvk-use-scalar-layout")
    assert program.dtype("a") == np.dtype(("f4", (3,)))
    for rows in (ROWS.tolist(), np.asfortranarray(ROWS, ">f8"), ROWS.astype("f4").tobytes()):
        assert_array_equal(program.run({"$Globals": (1, 5), "a": rows})["b"], ROWS + 5)


def test_a_module_may_give_two_resources_one_binding() -> None:
    declared = "StructuredBuffer<int> a : register(t0); RWStructuredBuffer<int> b : register(u0);"
    module = hlspv.compile(kernel(declared, "b[i] = -a[i];"), "cs_6_0", flags="-spirv")
    assert_array_equal(hlspv.run(module, inputs={"a": range(4)})["b"], [0, -1, -2, -3])


def test_a_byte_address_buffer_is_one_memory_at_any_width() -> None:
    body = "b.Store<half>(4, b.Load<float>(0)); b.Store(8, b.Load(4)); b.InterlockedAdd(12, 1);"
    source = kernel("RWByteAddressBuffer b;", body, "1, 1, 1")
    given = np.array([1.5, 0, 0, 0], "f4").tobytes()
    results = hlspv.run(source, "cs_6_2", {"b": given}, flags="-enable-16bit-types")
    assert list(results) == ["b"]
    assert_array_equal(results["b"].view("u4"), [0x3FC00000, 0x3E00, 0x3E00, 1])
    with pytest.raises(TypeError, match="tobytes"):
        hlspv.run(source, "cs_6_2", {"b": np.ones(4, "f4")}, flags="-enable-16bit-types")


def test_a_program_outlives_an_attempt_to_copy_it() -> None:
    program = hlspv.Program(SCALE, "cs_6_0")
    with pytest.raises(TypeError, match="cannot be copied"):
        copy.deepcopy(program)
    gc.collect()
    assert_array_equal(program.run({"factor": 2, "a": ROWS})["b"], ROWS * 2)


def test_a_name_is_a_resource_before_it_is_a_member() -> None:
    declared = "struct S { int b; }; ConstantBuffer<S> s; RWStructuredBuffer<int> b;"
    results = hlspv.run(kernel(declared, "b[i] += s.b;"), "cs_6_0", {"s": {"b": 5}, "b": range(4)})
    assert_array_equal(results["b"], [5, 6, 7, 8])


def test_bit_fields() -> None:
    declared = """struct B { uint a : 3; uint c : 29; int d : 4; int e : 28; };
    struct S { B bits; float f; }; ConstantBuffer<B> one; RWStructuredBuffer<S> b;"""
    body = "b[i].f = b[i].bits.d + one.e; b[i].bits.c += b[i].bits.a + one.a; b[i].bits.e = -9;"
    program = hlspv.Program(kernel(declared, body, "2, 1, 1"), "cs_6_0")
    given = np.array([((7, 1 << 28, -8, 0), 0), ((1, 2, 7, 0), 0)], program.dtype("b"))
    results = program.run({"b": given, "one": {"a": 4, "c": 1, "e": -100}})
    assert results["b"].tolist() == [((7, (1 << 28) + 11, -8, -9), -108), ((1, 7, 7, -9), -93)]
    with pytest.raises(ValueError, match="4 bits cannot hold"):
        program.run({"d": 8})


def test_counters_constants_addresses_and_printf(capsys: pytest.CaptureFixture[str]) -> None:
    source = kernel(
        """struct P { uint64_t at; }; [[vk::push_constant]] P push;
        [[vk::constant_id(7)]] const float level = 1; AppendStructuredBuffer<float> found;
        struct E { int x; int y; }; StructuredBuffer<E> lists[2];""",
        """int word = vk::RawBufferLoad<int>(push.at + 4);
        found.Append(level * word + lists[1][1].x + lists[0][0].y);
        vk::RawBufferStore<int>(push.at, 9); printf("thread %u\\n", i);""",
        "1, 1, 1",
    )
    inputs = {"at": 1 << 40, 1 << 40: np.array([0, 3], "i4"), "found.counter": 1}
    inputs |= {"found": hlspv.Zeros(3), "lists": [[(1, 20)], {"x": [0, 100], "y": 5}]}
    results = hlspv.run(source, "cs_6_0", inputs, constants={"level": 0.5})
    assert_array_equal(results["found"], [0, 121.5, 0])
    assert_array_equal(results[1 << 40], [9, 3])
    assert results["found.counter"] == 2
    assert capsys.readouterr().out == "thread 0\n"


@pytest.mark.parametrize(
    ("dtype", "scale"), [("f8", 1), ("f2", 1), ("i8", 1), ("u1", 255), ("i1", 127), ("u2", 65535)]
)
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_texture_formats(dtype: str, scale: int, channels: int) -> None:
    source = kernel("Texture2D a; RWTexture2D<float4> b;", "b[id.xy] = a[id.xy];", "3, 2, 1")
    texels = np.arange(6 * channels).reshape(2, 3, channels).astype(dtype)
    expected = np.zeros((2, 3, 4)) + np.array([0, 0, 0, 1])
    expected[..., :channels] = texels / scale
    assert_allclose(hlspv.run(source, "cs_6_0", {"a": texels})["b"], expected, 1e-6)


def test_kinds_of_texture() -> None:
    source = kernel(
        """Texture3D<int> volume; Texture2DArray<uint> layers; TextureCube<float> cube;
        Texture2D<float> mips; Buffer<float2> row; SamplerState s; RWBuffer<float> picks;
        [[vk::image_format("rg8")]] RWTexture1D<float2> narrow;""",
        """float p[] = {volume[uint3(3, 1, 0)], layers[uint3(0, 2, 1)], row[1].y,
                        cube.SampleLevel(s, float3(0, -1, 0), 0), mips.SampleLevel(s, 0.5, 1)};
        picks[i] = p[i]; narrow[i] = float2(2, 0.2);""",
        "5, 1, 1",
    )
    block = np.arange(24).reshape(2, 3, 4)
    inputs = {"volume": -block, "layers": block.astype("u1"), "row": [[1, 2], [3, 4]]}
    inputs |= {"cube": np.arange(6.0).reshape(6, 1, 1), "s": hlspv.Sampler("nearest", "clamp")}
    results = hlspv.run(source, "cs_6_0", {**inputs, "mips": hlspv.Mips([np.ones((2, 2)), [[8]]])})
    assert_array_equal(results["picks"], [-7, 20, 4, 3, 8])
    assert_array_equal(results["narrow"], [[255, 51]] * 5)


def test_pixel_shader() -> None:
    source = """Texture2D<float3> picture; SamplerState s;
    void main(float2 uv : UV, float4 p : SV_Position,
              out float3 a : SV_Target0, out uint b : SV_Target1)
    { a = picture.Sample(s, uv).bgr; b = p.x; }"""
    picture = np.random.default_rng(1).integers(0, 256, (2, 4, 3), np.uint8)
    program = hlspv.Program(source, "ps_6_0")
    results = program.run({"picture": picture}, size=(4, 2))
    assert_allclose(results["SV_Target0"], picture[..., ::-1] / 255, atol=1e-6)
    assert_array_equal(results["SV_Target1"], [range(4)] * 2)
    results = program.run({"picture": picture, "SV_Target": picture * 0}, size=(4, 2))
    assert_array_equal(results["SV_Target"], picture[..., ::-1])


def test_triangles() -> None:
    source = """float gain;
    struct V { float4 p : SV_Position; float fog : FOG; float shine : SHINE; };
    V VS(float3 p : POSITION, float2x2 m : M) { V v = {p, 1, gain, m[1][0] * gain}; return v; }
    float PS(float shine : SHINE) : SV_Target { return shine + gain; }"""
    corners = [[-1, -1, 0.5], [0, -1, 0.5], [-1, 1, 0.5], [0, 1, 0.5]]
    inputs = {"position0": corners, "M": [[[1, 2], [3, 4]]] * 4, "gain": 2}
    outputs = hlspv.run(source, "vs_6_0", inputs, entry="VS")
    assert_array_equal(outputs["SV_Position"][:, :3], corners)
    assert_array_equal(outputs["SHINE"], [6] * 4)
    stages = [hlspv.Stage(source, "vs_6_0", "VS"), hlspv.Stage(source, "ps_6_0", "PS")]
    inputs["SV_Depth"] = [[1, 1], [0.25, 1]]
    results = hlspv.run(stages, inputs=inputs, size=(2, 2), topology="triangle-strip")
    assert_array_equal(results["SV_Target"], [[8, 0], [0, 0]])
    assert_array_equal(results["SV_Depth"], [[0.5, 1], [0.25, 1]])


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("index", "int a[2] = {1, 2}; b[i] = a[i];"),
        ("outside", "b[i + 1] = 1;"),
        ("unset", "int x; if (i) x = 1; b[i] = x;"),
        ("race", "b[0] = i;"),
        ("division", "b[i] = 8 / i;"),
    ],
)
def test_faults(kind: Any, body: str) -> None:
    program = hlspv.Program(kernel("RWStructuredBuffer<int> b;", body), "cs_6_0", name="k.hlsl")
    with pytest.raises(hlspv.Fault, match=r"^k\.hlsl:3:\d+, thread \(\d, 0, 0\): ") as caught:
        program.run()
    assert caught.value.kind == kind
    assert (caught.value.other is not None) == (kind == "race")
    assert program.run(allow=[kind])["b"].shape == (4,)


def test_a_long_run_meets_its_limit_or_an_interrupt() -> None:
    source = kernel("int n;", "for (int k = 0; k != n;) k += 2;")
    program = hlspv.Program(source, "cs_6_0")
    with pytest.raises(hlspv.Fault) as caught:
        program.run({"n": 1}, max_steps=1000)
    assert caught.value.kind == "limit"
    # A background job of a shell starts with interrupts ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    gc.collect()  # Python drops an interrupt that arrives in a finalizer.
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.05, _thread.interrupt_main).start()
        program.run({"n": 1000}, groups=(65535, 65535), threads=1)
    assert program.run() == {}


@pytest.mark.parametrize(
    ("error", "words", "inputs", "keywords"),
    [
        (ValueError, "does not use 'factr'; it uses .*factor", {"factr": 1}, {}),
        (ValueError, r"shape \(length, 3\)", {"a": np.zeros(12)}, {}),
        (ValueError, r"has shape \(4, 3\), not \(4, 2\)", {"a": np.zeros((4, 2))}, {}),
        (ValueError, "cannot hold", {"shift": 0.5}, {}),
        (ValueError, "cannot hold", {"shift": 1 << 31}, {}),
        (ValueError, "8 bytes, not 1", {"$Globals": b"x"}, {}),
        (ValueError, "no member 'x'", {"$Globals": {"x": 1}}, {}),
        (TypeError, "takes numbers", {"factor": "2"}, {}),
        (TypeError, "is None", {"factor": None}, {}),
        (ValueError, "must give 'b'", {}, {"groups": (65535, 65535)}),
        (ValueError, "groups", {}, {"groups": -1}),
        (TypeError, "float", {}, {"groups": 1.5}),
        (ValueError, "size", {}, {"size": (1, 1)}),
        (ValueError, "one of index", {}, {"allow": ["limit"]}),
        (ValueError, "constant 'x'", {}, {"constants": {"x": 1}}),
        (hlspv.Fault, "wave", {}, {"wave_size": 3}),
        (hlspv.Fault, "outside", {"a": []}, {}),
    ],
)
def test_bad_input_raises(error: type[Exception], words: str, inputs: Any, keywords: Any) -> None:
    with pytest.raises(error, match=words):
        hlspv.run(SCALE, "cs_6_0", {"a": ROWS, **inputs}, **keywords)


def test_what_is_read_must_be_given() -> None:
    with pytest.raises(ValueError, match="reads 'a'"):
        hlspv.run(SCALE, "cs_6_0")


def test_damaged_modules_raise() -> None:
    code = hlspv.compile(SCALE, "cs_6_0").code
    for cut in (b"", code[:5], code[:20], code[:-4], code[4:]):
        with pytest.raises(hlspv.Fault):
            hlspv.Program(cut)
    dice = random.Random(1)
    for _ in range(300):
        damaged = bytearray(code)
        damaged[dice.randrange(len(code) // 4) * 4] = dice.randrange(64)
        with contextlib.suppress(hlspv.Fault, ValueError, TypeError):
            hlspv.run(bytes(damaged), inputs={"a": ROWS}, max_steps=1000)


def test_the_structs_are_those_of_the_header(tmp_path: Path) -> None:
    """The C compiler checks each size, offset and enumerator that api.py states."""
    include = Path(__file__).parents[3] / "include"
    header = (include / "hlspv/run.h").read_text()
    claims = []
    for name, value in vars(api).items():
        if isinstance(value, int) and re.search(rf"\bHLSPV_RUN_{name}\b", header):
            claims.append(f"HLSPV_RUN_{name} == {value}")
        if ctypes.Structure in getattr(value, "__bases__", ()):
            own = f"hlspv_run_{name.lower()}"
            own = own if own in header else f"hlspv_{name.lower()}"
            claims.append(f"sizeof({own}) == {ctypes.sizeof(value)}")
            for field, _ in value._fields_:
                claims.append(f"offsetof({own}, {field}) == {getattr(value, field).offset}")
    for index, kind in enumerate(api.FAULTS):
        claims.append(f"HLSPV_FAULT_{kind.upper().replace('-', '_')} == {index}")
    assert len(api.FAULTS) == len(set(re.findall(r"HLSPV_FAULT_\w+", header)))
    lines = ["#include <hlspv/run.h>", *(f'_Static_assert({each}, "{each}");' for each in claims)]
    (tmp_path / "claims.c").write_text("\n".join(lines) + "\n")
    subprocess.run(["cc", "-fsyntax-only", "-I", include, tmp_path / "claims.c"], check=True)
