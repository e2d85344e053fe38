"""Runs the examples of the README and docs/, so that the output they quote is today's.

A fence such as ```hlsl name.hlsl writes that file, and one of hlsl with no name must compile under
its `// hlspv:` comment, if it has one. In a ```console fence, each line after `$ ` runs in bash, and
the rest is what it must print. With HLSPV_UPDATE=1 the pages are rewritten instead.
"""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness.compiler import BUILD, ROOT

FENCE = re.compile(r"^```(\w+)(?: (\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?!https?:|#)([^)#]+)")
PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/**/*.md"))]


def shell(command, folder):
    environment = os.environ | {"PATH": f"{BUILD}:{os.environ['PATH']}", "ROOT": str(ROOT)}
    return subprocess.run(
        ["bash", "-c", command],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=120,
        check=False,
    )


class Docs(unittest.TestCase):
    def replay(self, fence, folder):
        """The fence as it should read."""
        language, name, body = fence.groups()
        if name:
            (folder / name).write_text(body)
        if language == "hlsl" and (flags := re.match(r"// hlspv: (.*)", body)):
            self.compile(body, flags[1], name or "shader.hlsl", folder)
        if language != "console":
            return fence[0]
        commands = re.findall(r"^\$ (.*)", body, re.MULTILINE)
        session = "".join(f"$ {line}\n{shell(line, folder).stdout}" for line in commands)
        return f"```console\n{session.rstrip()}\n```"

    def compile(self, source, flags, name, folder):
        (folder / name).write_text(source)
        file = "" if "--stage" in flags else name
        result = shell(f"hlspv {flags.replace('$', chr(92) + '$')} {file} -Fo example", folder)
        self.assertEqual((result.returncode, result.stdout), (0, ""))

    def test_examples(self):
        self.maxDiff = None
        for page in PAGES:
            with self.subTest(page.name), tempfile.TemporaryDirectory() as folder:
                written = page.read_text()
                replayed = FENCE.sub(lambda fence: self.replay(fence, Path(folder)), written)
                if os.environ.get("HLSPV_UPDATE") and replayed != written:
                    page.write_text(replayed)
                else:
                    self.assertEqual(written, replayed)

    def test_links(self):
        for page in PAGES:
            for target in LINK.findall(FENCE.sub("", page.read_text())):
                self.assertTrue((page.parent / target).exists(), f"{page.name} links to {target}")
