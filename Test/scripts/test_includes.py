"""Each folder of src/ includes only what the design allows it."""

import re
import unittest

from harness.compiler import ROOT

# What a folder may include. That brings what the included folder may, and base comes with all.
MAY_INCLUDE = {
    "base": ["hlspv"],
    "preprocess": [],
    "types": [],
    "ast": ["types"],
    "check": ["ast"],
    "parse": ["preprocess", "check"],
    "interface": ["types"],
    "collect": ["ast", "interface"],
    "ir": [],
    "lower": ["collect", "ir"],
    "bind": ["lower"],
    "passes": ["ir"],
    "spirv": ["ir"],
    "platform": [],
    "report": ["interface"],
    "files": ["preprocess", "platform"],
    "command": ["files", "ir"],
    "driver": ["parse", "bind", "passes", "spirv", "report", "command"],
}


# These headers of base need no Context and no code of the library, so its clients may use them too.
STANDING_ALONE = {"base/common.h", "base/path.h", "base/quoting.h"}


def reach(folder):
    return {folder, "base", "hlspv"}.union(
        *(reach(other) for other in MAY_INCLUDE[folder] if other != "hlspv")
    )


def allowed(path):
    folder = path.parent.name
    if path.is_relative_to(ROOT / "src"):
        folder = path.relative_to(ROOT / "src").parts[0]
    if folder == "grammar":
        return reach("preprocess")
    if folder == "cli":
        return {folder, "hlspv", "platform"}
    if folder == "shaderc":
        return {folder, "hlspv"}
    if folder in ("hlspv", "platform"):
        return {folder}
    return reach(folder)


def project_includes(path):
    """The headers of the project that a file names, as folder/name."""
    for mark, name in re.findall(
        r'^\s*#\s*include\s*(["<])(.+?)[">]', path.read_text(), re.MULTILINE
    ):
        if mark == '"' or name.startswith("hlspv/"):
            yield name if "/" in name else f"{path.parent.name}/{name}"


class Includes(unittest.TestCase):
    def test_table(self):
        paths = [
            *ROOT.glob("src/**/*.*"),
            *ROOT.glob("grammar/*.re"),
            *ROOT.glob("include/hlspv/*"),
        ]
        self.assertGreater(len(paths), 100)
        for path in paths:
            for header in set(project_includes(path)) - STANDING_ALONE:
                with self.subTest(f"{path.relative_to(ROOT)} includes {header}"):
                    self.assertIn(header.split("/")[0], allowed(path))
