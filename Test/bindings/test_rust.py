"""The crate: its own tests, and a project outside the checkout that takes its package."""

import re
import tarfile
import tempfile
import unittest
from pathlib import Path

from harness.cargo import cargo, lint
from harness.compiler import HLSPV, ROOT, succeed

CRATE = ROOT / "bindings/rust"
MANIFEST = """
[package]
name = "game"
edition = "2021"

[build-dependencies]
hlspv = {{ path = '{}' }}
"""
MAIN = """
fn main() {
    std::fs::write("sky.spv", include_bytes!(concat!(env!("OUT_DIR"), "/sky.spv"))).unwrap();
}
"""
SKY = '#include "tint.h"\nfloat4 main() : SV_Target { return TINT; }\n'
BUILD_SCRIPT = re.search(r"(?s)```rust,no_run\n(.*?)```", (CRATE / "README.md").read_text())[1]


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


class Checkout(unittest.TestCase):
    def test_lint(self):
        lint(CRATE)

    def test_its_own_tests_and_the_readme(self):
        cargo("test", "--locked", cwd=CRATE)

    def test_a_missing_tool_is_named_in_one_line(self):
        with tempfile.TemporaryDirectory() as folder:
            write(Path(folder), {"Cargo.toml": MANIFEST.format(CRATE), "src/main.rs": MAIN})
            write(Path(folder), {"build.rs": BUILD_SCRIPT})
            said = cargo("build", cwd=folder, status=101, RE2C="absent")
        self.assertRegex(said, r"--- stderr\n.*needs re2c: .*\n*$")


class Package(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        succeed(CRATE / "package", folder)
        (package,) = folder.iterdir()
        with tarfile.open(package) as archive:
            archive.extractall(folder)
        cls.game = folder / "the game"
        write(cls.game, {"Cargo.toml": MANIFEST.format(folder / package.stem), "src/main.rs": MAIN})

    def setUp(self):
        (self.game / "shaders/tint.h").unlink(missing_ok=True)
        files = {"shaders/sky.hlsl": SKY, "shaders/common/tint.h": "#define TINT 1"}
        write(self.game, {"build.rs": BUILD_SCRIPT, **files})

    def play(self, status=0):
        target = self.game / "target"
        return cargo("run", cwd=self.game, status=status, CARGO_TARGET_DIR=target, RE2C="absent")

    def assert_builds_once(self, shader="shaders/sky.hlsl"):
        """The program gets the command's bytes, and is then up to date."""
        self.assertIn("Compiling game", self.play())
        flags = ["-T", "ps_6_0", "-I", "shaders/common", shader, "-Fo", "-"]
        self.assertEqual(
            (self.game / "sky.spv").read_bytes(), succeed(HLSPV, *flags, cwd=self.game)
        )
        self.assertNotIn("Compiling", self.play())

    def test_cargo_watches_headers_and_the_places_before_them(self):
        self.assert_builds_once()
        write(self.game, {"shaders/common/tint.h": "#define TINT 2"})
        self.assert_builds_once()
        write(self.game, {"shaders/tint.h": "#define TINT 3"})
        self.assert_builds_once()

    def test_a_shader_beside_cargos_output_is_not_always_stale(self):
        write(self.game, {"sky.hlsl": SKY, "build.rs": BUILD_SCRIPT.replace("shaders/sky", "sky")})
        self.assert_builds_once("sky.hlsl")

    def test_a_path_is_never_an_instruction(self):
        name = "shaders/a\ncargo:warning=obeyed"
        script = BUILD_SCRIPT.replace("shaders/sky.hlsl", name)
        write(self.game, {"build.rs": script})
        for tint in "12":
            write(self.game, {name: SKY.replace("TINT", tint)})
            self.assert_builds_once(name)
        self.assertNotIn("obeyed", self.play())

    def test_cargo_shows_warnings_and_errors(self):
        write(self.game, {"shaders/common/tint.h": '#warning "dim"\n#define TINT 1'})
        self.assertRegex(self.play(), r"warning: game.*tint\.h:1:\d+: warning: .*dim")
        write(self.game, {"shaders/common/tint.h": ""})
        self.assertRegex(self.play(status=101), r"sky\.hlsl:2:36: error: .*TINT")
