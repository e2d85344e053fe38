"""The page that `hlspv explain --html` writes. The playground's tests look at it in a browser."""

import tempfile
import unittest
from html.parser import HTMLParser
from pathlib import Path

from harness.compiler import HLSPV, ROOT, run, succeed

SHADER = ROOT / "Test/explain.pipeline.hlsl"


class Page(HTMLParser):
    def __init__(self, *flags):
        super().__init__()
        self.tags, self.text = [], ""
        with tempfile.TemporaryDirectory() as folder:
            succeed(HLSPV, "explain", *flags, "--html", Path(folder, "page.html"))
            self.feed(Path(folder, "page.html").read_text())

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data

    def all(self, name):
        return [attributes for tag, attributes in self.tags if tag == name]


class Explain(unittest.TestCase):
    def test_a_pipeline(self):
        page = Page("--stage", "vs_6_0", "vertex", SHADER, "--stage", "ps_6_0", "pixel", SHADER)
        self.assertEqual(len(page.all("rect")), 2)
        wires = [path["class"] for path in page.all("path")]
        self.assertEqual(wires, ["builtin", "builtin", "location"])
        targets = {"#" + div["id"] for div in page.all("div") if "id" in div}
        self.assertLessEqual({link["href"] for link in page.all("a")}, targets)
        # `time` is at byte 4, after four bytes of padding; column 1 holds the offsets.
        cells = [(span["title"], span["style"]) for span in page.all("span") if "title" in span]
        self.assertEqual(
            cells[:2], [("padding", "grid-column:2/span 4"), ("time", "grid-column:6/span 4")]
        )

    def test_a_name_stays_text(self):
        name = '"><script>&amp;'
        page = Page("-T", "vs_6_0", "-E", "vertex", f"-fspv-entrypoint-name={name}", SHADER)
        self.assertEqual(page.all("script"), [])
        self.assertIn(f"The vertex shader {name}", page.text)

    def test_a_misspelt_semantic(self):
        result = run(HLSPV, "explain", "--semantic", "SV_Postion")
        self.assertNotEqual(result.returncode, 0)
        self.assertIn(b"did you mean 'SV_Position'?", result.stderr)
