"""What `hlspv explain` says and draws. The playground's tests look at the page in a browser."""

import re
from html.parser import HTMLParser

from harness.command import CommandTest
from harness.compiler import ROOT

SHADER = ROOT / "Test/explain.pipeline.hlsl"
LINKED = ["--stage", "vs_6_0", "vertex", "a.hlsl", "--stage", "ps_6_0", "pixel", "a.hlsl"]

ROWS = """
struct Out { float4 p : SV_Position; float2 t[2] : TEXCOORD0; float2x4 w : WORLD; };
Out vertex() { return (Out)1; }
float4 pixel(float4 w1 : WORLD1,
             float2 b : TEXCOORD1, float2 a : TEXCOORD0) : SV_Target { return w1 + a.x + b.x; }
"""

PADDED = """
struct Light { float3 colour; };
cbuffer Scene {
    Light lights[2];
    float2x2 turn;
    float weights[9];
    float bias;
};
float4 main() : SV_Target { return bias; }
"""


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data

    def all(self, name):
        return [attributes for tag, attributes in self.tags if tag == name]

    def of_class(self, *names):
        return [attributes for _, attributes in self.tags if attributes.get("class") in names]


class Explain(CommandTest):
    def text(self, source, *flags):
        self.write("a.hlsl", source)
        return self.succeed("explain", *flags, *([] if "--stage" in flags else ["a.hlsl"]))

    def page(self, *flags):
        self.assertEqual(self.succeed("explain", *flags, "--html", "page.html"), "")
        return Page(self.read("page.html").decode())

    def test_a_pipeline(self):
        page = self.page(
            "--stage", "vs_6_0", "vertex", SHADER, "--stage", "ps_6_0", "pixel", SHADER
        )
        wires = [path["class"] for path in page.all("path")]
        self.assertEqual(wires, ["builtin", "builtin", "location", "location"])
        # `time` is at byte 4, after four bytes of padding; column 1 holds the offsets.
        cells = [(span["title"], span["style"]) for span in page.all("span") if "title" in span]
        self.assertEqual(
            cells[:2], [("padding", "grid-column:2/span 4"), ("time", "grid-column:6/span 4")]
        )

    def test_each_row_has_its_wire(self):
        wires = re.findall(r"(\S+) -> location (\d) -> (\S+)", self.text(ROWS, *LINKED))
        self.assertEqual(
            wires,
            [("vertex.w[1]", "3", "w1"), ("vertex.t[1]", "1", "b"), ("vertex.t[0]", "0", "a")],
        )
        # A port is 40 pixels high, below a heading: the outputs are p, t[0], t[1], w[0] and w[1].
        ends = [re.findall(r"\d+", path["d"]) for path in self.page(*LINKED).all("path")]
        ports = [(int(numbers[1]) // 40 - 1, int(numbers[-1]) // 40 - 1) for numbers in ends]
        self.assertEqual(ports, [(4, 0), (2, 1), (1, 2)])

    def test_ports_and_members_name_their_lines_and_take_the_focus(self):
        self.write("a.hlsl", ROWS)
        page = self.page(*LINKED)
        lines = [(port["data-line"], port["tabindex"]) for port in page.of_class("port")]
        self.assertEqual(lines, [(line, "0") for line in "222224554"])
        self.assertEqual(page.all("a"), [])

        self.write("a.hlsl", PADDED)
        members = [item for item in self.page("-T", "ps_6_0", "a.hlsl").all("li") if item]
        self.assertEqual([item["data-line"] for item in members], list("422567"))

    def test_padding_at_every_depth(self):
        text = self.text(PADDED, "-T", "ps_6_0")
        padding = [(int(a), int(b)) for a, b in re.findall(r"(\d+) to (\d+) +\(padding", text)]
        self.assertEqual(padding, [(12, 15), (28, 31), (40, 47), (56, 63), (68, 79), (212, 223)])
        self.assertRegex(text, r"bytes 16 to 27 +lights\[1\]\.colour")
        self.assertRegex(text, r"bytes 80 to 207 +weights\[1 to 8\]")
        drawn = self.page("-T", "ps_6_0", "a.hlsl").of_class("padding")
        self.assertEqual(len(drawn), len(padding))

    def test_a_member_after_padding_is_not_said_to_follow_directly(self):
        source = "cbuffer B { float w[2]; float bias; }; float4 main() : SV_Target { return bias; }"
        self.assertRegex(self.text(source, "-T", "ps_6_0"), r"bias: float\n.*keeps the padding")

    def test_a_rule_is_said_once(self):
        source = "float4 main(float a : A, float b : B, float c : C) : SV_Target { return a; }"
        for text in self.text(source, "-T", "ps_6_0"), self.page("-T", "ps_6_0", "a.hlsl").text:
            self.assertEqual(text.count("in order of declaration"), 1)
            self.assertEqual(text.count("by rules 1, 2 and 3"), 2)

    def test_interpolation(self):
        for declaration, wanted in [
            ("float x", "with perspective at the pixel's centre, because that is the default"),
            ("nointerpolation float x", "flat, .* because its modifiers"),
            ("centroid float x", "with perspective at a point that the primitive covers"),
            ("sample noperspective float x", "without perspective at each sample"),
            ("uint x", "flat, .* because only floats"),
        ]:
            source = f"float4 main({declaration} : X) : SV_Target {{ return x; }}"
            self.assertRegex(self.text(source, "-T", "ps_6_0"), wanted)

    def test_patch_constants_are_said_to_follow_the_control_points(self):
        lesson = (ROOT / "docs/lessons/6-tessellation.md").read_text()
        stages = ["--stage", "hs_6_0", "hull", "a.hlsl", "--stage", "ds_6_0", "domain", "a.hlsl"]
        text = self.text(re.search(r"(?s)```hlsl.*?\n(.*?)```", lesson)[1], *stages)
        self.assertRegex(
            text, r"CENTRE -> location 1.*\n.*location 1, because .* after what is per"
        )
        self.assertIn("a triangle domain", text)

    def test_a_name_stays_text(self):
        name = '"><script>&amp;'
        self.write(name, SHADER.read_text())
        page = self.page("-T", "vs_6_0", "-E", "vertex", f"-fspv-entrypoint-name={name}", name)
        self.assertEqual(page.all("script"), [])
        self.assertIn(f"The vertex shader {name}", page.text)
        self.assertEqual(page.of_class("port")[0]["data-file"], name)

    def test_a_semantic_as_a_page(self):
        self.assertIn("pixel inputbuilt-in FragCoord", self.page("--semantic", "SV_Position").text)

    def test_a_misspelt_semantic(self):
        result = self.hlspv("explain", "--semantic", "SV_Postion")
        self.assertNotEqual(result.returncode, 0)
        self.assertIn("did you mean 'SV_Position'?", result.stderr)
