"""Each folder includes only what the table of docs/architecture.md allows it."""

import re
import unittest

from harness.compiler import ROOT

PAGE = (ROOT / "docs/architecture.md").read_text()
ROWS = re.findall(r"(?m)^\| `([\w/]+)/` \|.*\|(.*)\|$", PAGE)
MAY_INCLUDE = {folder: re.findall(r"`(.*?)`", cell) for folder, cell in ROWS}
# These headers of base need no Context and no code of the library, so its clients may use them too.
STANDING_ALONE = set(re.findall(r"`(base/\w+\.h)`", re.search(r"Any folder may.*", PAGE)[0]))


def reach(name):
    """A folder's name, and those of all that it brings."""
    row = MAY_INCLUDE.get(f"src/{name}", [])
    return {name}.union(*map(reach, row))


def project_includes(path):
    """The headers of the project that a file names by their folders."""
    names = re.findall(r'(?m)^\s*#\s*include\s*(?:"|<(?=hlspv/))(.+?/.+?)[">]', path.read_text())
    return set(names) - STANDING_ALONE


class Includes(unittest.TestCase):
    def test_every_folder_has_a_row(self):
        folders = {f"src/{path.name}" for path in ROOT.glob("src/*")}
        self.assertEqual(folders | {"grammar", "include/hlspv"}, set(MAY_INCLUDE))

    def test_includes(self):
        for folder, row in MAY_INCLUDE.items():
            allowed = {folder.split("/")[-1]}.union(*map(reach, row))
            for path in (ROOT / folder).rglob("*.*"):
                for header in project_includes(path):
                    with self.subTest(f"{path.relative_to(ROOT)} includes {header}"):
                        self.assertIn(header.split("/")[0], allowed)
