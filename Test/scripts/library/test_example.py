"""examples/render builds from the installed package, and draws the picture that the README shows."""

from PIL import Image, ImageChops, ImageStat

from harness.build import configure_against, install
from harness.command import CommandTest
from harness.compiler import ROOT, succeed
from harness.gpu import lavapipe_environment


class Example(CommandTest):
    def test_it_follows_the_shader_through_reflection(self):
        install(self.folder / "prefix")
        configure_against(self.folder / "prefix", ROOT / "examples/render", self.folder / "build")
        succeed("cmake", "--build", self.folder / "build")

        # Other bindings, offsets, strides and group sizes must give the same picture.
        source = (ROOT / "examples/render/beads.hlsl").read_text()
        for old, new in [
            ("register(b0) {", "register(b5) { float4x4 unused;"),
            ("register(u0)", "register(u2)"),
            ("struct Bead {", "struct Bead { float4 unused;"),
            ("numthreads(8, 8, 1)", "numthreads(16, 3, 1)"),
        ]:
            self.assertIn(old, source)
            source = source.replace(old, new)
        self.write("moved.hlsl", source)

        environment = lavapipe_environment() | {
            "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
            "ASAN_OPTIONS": "detect_leaks=0",  # the driver's are not ours
        }
        program = self.folder / "build/render"
        self.assertEqual(self.succeed("moved.hlsl", "a.png", program=program, env=environment), "")
        with Image.open(self.folder / "a.png") as drawn:
            shown = self.enterContext(Image.open(ROOT / "docs/images/example.png"))
            self.assertEqual(drawn.size, shown.size)
            self.assertLess(max(ImageStat.Stat(ImageChops.difference(drawn, shown)).rms), 1)

        self.write("wrong.hlsl", "void main() { oops; }")
        self.refuse(1, ["wrong.hlsl", "b.png"], "wrong.hlsl:1:", program=program)
