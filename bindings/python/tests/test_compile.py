"""Compiling, linking and reflecting, with the installed package and its command."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from pathlib import Path
from typing import Any

import hlspv
import pytest

GAIN = "float4 main(float4 c : COLOR) : SV_Target { return c * GAIN; }"
PLAIN = "#define GAIN 2\n" + GAIN
INCLUDING = '#include "gain.h"\n' + GAIN
PAIR = """
struct V { float4 p : SV_Position; float fog : FOG; float shine : SHINE; };
V VS(float4 p : POSITION) { V v = {p, p.x, p.y}; return v; }
float PS(float shine : SHINE) : SV_Target { return shine; }
"""


def with_gain(gain: int) -> bytes:
    return hlspv.compile(GAIN, "ps_6_0", defines={"GAIN": gain}).code


def test_gives_the_bytes_of_the_command(tmp_path: Path) -> None:
    source, output = tmp_path / "a b é.hlsl", tmp_path / "a.spv"
    source.write_text(PLAIN)
    installed = Path(sysconfig.get_path("scripts"), "hlspv")
    for command in [str(installed)], [sys.executable, "-m", "hlspv"]:
        subprocess.run([*command, "-T", "ps_6_0", source, "-Fo", output], check=True)
        assert hlspv.compile(source, "ps_6_0").code == output.read_bytes()
    module = hlspv.compile(PLAIN.encode("utf-16"), "ps_6_0", "main")
    assert bytes(module) == output.read_bytes() == with_gain(2)
    assert (module.stage, module.entry) == ("pixel", "main")
    assert hlspv.__version__ == metadata.version("hlspv")


def test_flags_override_defaults() -> None:
    compiler = hlspv.Compiler("-T ps_6_0 -fspv-target-env=vulkan1.1")
    assert compiler.compile(PLAIN).target == "vulkan1.1"
    assert compiler.compile(PLAIN, flags="-O0 -fspv-target-env=vulkan1.3").target == "vulkan1.3"
    assert compiler.compile(PLAIN, flags=["-fspv-target-env=vulkan1.2"]).target == "vulkan1.2"


def test_many_defines() -> None:
    defines = {f"M{i}": f"M{i + 1}" for i in range(100)}
    module = hlspv.compile(GAIN, "ps_6_0", defines={"GAIN": "M0", **defines, "M100": True})
    assert module.code == with_gain(1)


def test_errors_carry_diagnostics() -> None:
    with pytest.raises(hlspv.CompileError, match=r"-é\.hlsl:2:56: error") as caught:
        hlspv.compile("\n" + GAIN, "ps_6_0", name="-é.hlsl")
    first = pickle.loads(pickle.dumps(caught.value)).diagnostics[0]
    assert (first.severity, first.path, first.line, first.column) == ("error", "-é.hlsl", 2, 56)
    assert "GAIN" in first.message
    with pytest.raises(hlspv.UsageError, match="--nonsense"):
        hlspv.compile(PLAIN, "ps_6_0", flags="--nonsense")
    with pytest.raises(hlspv.UsageError, match="absent"):
        hlspv.compile(Path("absent.hlsl"), "ps_6_0")


def test_warnings_stay_with_the_module() -> None:
    module = hlspv.compile("float2 main(float4 c : C) : SV_Target { return c; }", "ps_6_0")
    assert module.diagnostics[0].severity == "warning"
    assert module.diagnostics[0].group
    assert "shader.hlsl:1:" in module.messages


def test_link_and_reflect() -> None:
    stages = [hlspv.Stage(PAIR, "ps_6_0", "PS"), hlspv.Stage(PAIR + " ", "vs_6_0", "VS")]
    vertex, pixel = (each.reflection["entries"][0] for each in hlspv.link(stages, reflect=True))
    [shine] = [each for each in vertex["outputs"] if each["semantic"].startswith("SHINE")]
    assert pixel["inputs"][0]["location"] == shine["location"]
    assert hlspv.reflect(PAIR, "vs_6_0", "VS")["entries"][0]["stage"] == "vertex"


def test_a_path_is_only_a_path(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    for name in "@a.hlsl", "shader.hlsl":
        Path(name).write_text(PLAIN)
    assert hlspv.compile(Path("@a.hlsl"), "ps_6_0").code == with_gain(2)
    assert hlspv.compile(PLAIN, "ps_6_0", name="@b/c.hlsl").code == with_gain(2)
    vertex = hlspv.Stage(PAIR, "vs_6_0", "VS")
    assert len(hlspv.link([vertex, hlspv.Stage(PAIR, "ps_6_0", "PS", "@b.hlsl")])) == 2
    with pytest.raises(ValueError, match="different texts"):
        hlspv.link([vertex, hlspv.Stage(Path("shader.hlsl"), "ps_6_0")])


def test_a_compiler_can_go_to_another_process() -> None:
    compiler = hlspv.Compiler("-T ps_6_0 -D GAIN=3")
    code = compiler.compile(GAIN).code
    assert pickle.loads(pickle.dumps(compiler.compile))(GAIN).code == code == with_gain(3)


def test_the_package_has_its_notices() -> None:
    names = [file.name for file in metadata.files("hlspv") or ()]
    assert names.count("LICENSE.txt") == names.count("spirv-headers.txt") == 1


def test_invoke_writes_nothing(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    result = hlspv.invoke("-T ps_6_0 a.hlsl -Fo a.spv -Fh a.h", files={"a.hlsl": PLAIN})
    assert result.outputs["a.spv"] == result.modules[0].code == with_gain(2)
    assert b"0x03" in result.outputs["a.h"]
    assert not os.listdir()


def test_includes(tmp_path: Path) -> None:
    texts = {"fx/gain.h": "#define GAIN 3"}
    module = hlspv.compile(INCLUDING, "ps_6_0", name="fx/a.hlsl", include=texts.get)
    assert module.code == with_gain(3)
    assert "fx/gain.h" in module.dependencies
    assert hlspv.compile(INCLUDING, "ps_6_0", name="fx/a.hlsl", files=texts).code == with_gain(3)

    source = tmp_path / "a.hlsl"
    source.write_text(INCLUDING)
    (tmp_path / "gain.h").write_text("#define GAIN 4")
    assert hlspv.compile(source, "ps_6_0", include=lambda _: hlspv.ON_DISK).code == with_gain(4)
    with pytest.raises(hlspv.CompileError, match=r"gain\.h"):
        hlspv.compile(source, "ps_6_0", include=lambda _: None)


def test_an_edit_is_seen_unless_rereading_is_off(tmp_path: Path) -> None:
    name, header = str(tmp_path / "a.hlsl"), tmp_path / "gain.h"
    fresh, keeping = hlspv.Compiler(), hlspv.Compiler(reread=False)
    for gain in 5, 6:
        header.write_text(f"#define GAIN {gain}")
        assert fresh.compile(INCLUDING, "ps_6_0", name=name).code == with_gain(gain)
        assert keeping.compile(INCLUDING, "ps_6_0", name=name).code == with_gain(5)


@pytest.mark.parametrize("error", [KeyError("mine"), KeyboardInterrupt()])
def test_an_exception_in_the_callback_propagates(error: BaseException) -> None:
    asked = []

    def include(path: str) -> str:
        asked.append(path)
        raise error

    with pytest.raises(type(error)) as caught:
        hlspv.compile(INCLUDING, "ps_6_0", flags="-I a -I b", include=include)
    assert caught.value is error
    assert len(asked) == 1
    assert hlspv.compile(PLAIN, "ps_6_0").code == with_gain(2)


def test_threads_compile_at_once() -> None:
    everyone = threading.Barrier(4, timeout=60)

    def work(gain: int) -> bytes:
        def include(_: str) -> str:
            everyone.wait()
            return f"#define GAIN {gain} // {len(with_gain(1))}, from within a compilation"

        return hlspv.compile(INCLUDING, "ps_6_0", include=include).code

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(40))) == [with_gain(gain) for gain in range(40)]


def test_a_compilation_releases_the_lock() -> None:
    """With no forced switches, this thread runs during another's call only if that lets it."""
    source = "".join(f"float f{i}(float x) {{ return x + {i}; }}\n" for i in range(300)) + PLAIN
    compiler, is_seen, calls = hlspv.Compiler(), False, 0
    compiler.compile(PLAIN, "ps_6_0")

    def work() -> None:
        nonlocal calls
        while not is_seen and calls < 1000:
            compiler.compile(source, "ps_6_0")
            calls += 1

    interval, thread = sys.getswitchinterval(), threading.Thread(target=work)
    sys.setswitchinterval(1000)
    try:
        thread.start()
        is_seen = True
        thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert 0 < calls < 1000


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_is_flat() -> None:
    def resident_after(rounds: int) -> int:
        for index in range(rounds):
            hlspv.compile(INCLUDING, "ps_6_0", include={"gain.h": f"#define GAIN {index}"}.get)
            if index % 10 == 0:
                with pytest.raises(hlspv.CompileError):
                    hlspv.Compiler().compile(GAIN, "ps_6_0")
                with pytest.raises(ZeroDivisionError):
                    hlspv.compile(INCLUDING, "ps_6_0", include=lambda _: str(1 // 0))
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")

    before = resident_after(1000)
    assert resident_after(10_000) - before < 4 << 20


@pytest.mark.parametrize(
    ("error", "keywords"),
    [
        (TypeError, {"source": None}),
        (TypeError, {"source": 3}),
        (TypeError, {"profile": b"ps_6_0"}),
        (TypeError, {"flags": [1]}),
        (TypeError, {"flags": None}),
        (TypeError, {"defines": ["A"]}),
        (TypeError, {"defines": {"A": None}}),
        (TypeError, {"files": ["a"]}),
        (TypeError, {"files": {"a": "", "b": 1}}),
        (TypeError, {"include": "folder"}),
        (TypeError, {"source": INCLUDING, "include": lambda _: 1}),
        (ValueError, {"entry": "main\0-O0"}),
        (ValueError, {"flags": "-O0\0"}),
        (ValueError, {"name": "a\0.hlsl"}),
        (ValueError, {"files": {"a\0": ""}}),
        (ValueError, {"source": "\ud800"}),
        (ValueError, {"flags": "--version"}),
        (hlspv.CompileError, {"source": ""}),
        (hlspv.CompileError, {"source": PLAIN + "\0 junk"}),
        (hlspv.CompileError, {"source": bytes(range(256))}),
    ],
)
def test_bad_input_raises(error: type[Exception], keywords: dict[str, Any]) -> None:
    arguments: dict[str, Any] = {"source": PLAIN, "profile": "ps_6_0", **keywords}
    with pytest.raises(error) as caught:
        hlspv.compile(**arguments)
    assert str(caught.value)
    assert hlspv.compile(PLAIN, "ps_6_0").code == with_gain(2)


def test_deep_nesting_in_a_thread_with_a_small_stack() -> None:
    def nested(depth: int) -> bytes:
        header = f"#define SAME(x) x\n#define GAIN {'SAME(' * depth}2{')' * depth}"
        return hlspv.compile(INCLUDING, "ps_6_0", include=lambda _: header).code

    hlspv.Sampler()  # NumPy's own import needs more stack.
    shader = f"float main() : SV_Target {{ return {'abs(' * 240}2{')' * 240}; }}"
    usual = threading.stack_size(128 << 10)
    try:
        with ThreadPoolExecutor(1) as pool:
            assert pool.submit(nested, 1000).result() == with_gain(2)
            with pytest.raises(hlspv.CompileError, match="limit"):
                pool.submit(nested, 3000).result()
            picture = pool.submit(lambda: hlspv.run(shader, "ps_6_0", size=(1, 1))).result()
            assert picture["SV_Target"] == 2
    finally:
        threading.stack_size(usual)
