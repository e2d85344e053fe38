"""Each folder includes only what the table of docs/architecture.md allows it."""

import re
import unittest
from collections import Counter
from pathlib import Path, PurePosixPath

from harness.compiler import ROOT

PAGE = (ROOT / "docs/architecture.md").read_text()
ROWS = re.findall(r"(?m)^\| `([\w/]+)/` \|.*\|(.*)\|$", PAGE)
MAY_INCLUDE = {folder: re.findall(r"`(.*?)`", cell) for folder, cell in ROWS}
# These headers of base need no Context and no code of the library, so its clients may use them too.
STANDING_ALONE = set(re.findall(r"`(base/\w+\.h)`", re.search(r"Any folder may.*", PAGE)[0]))
MOST_FILES = 40


def reach(name):
    """A folder's name, and those of all that it brings."""
    row = MAY_INCLUDE.get(f"src/{name}", [])
    return {name}.union(*map(reach, row))


def row_of(path):
    """The deepest folder of the table that holds a path, or None."""
    return next(
        (str(up) for up in map(PurePosixPath, path.parents) if str(up) in MAY_INCLUDE), None
    )


def project_includes(path):
    """The headers of the project that a file names by their folders."""
    names = re.findall(r'(?m)^\s*#\s*include\s*(?:"|<(?=hlspv/))(.+?/.+?)[">]', path.read_text())
    return set(names) - STANDING_ALONE


def sources():
    for top in ["src", "grammar", "include"]:
        yield from (path.relative_to(ROOT) for path in (ROOT / top).rglob("*") if path.is_file())


class Includes(unittest.TestCase):
    def test_every_file_has_a_row_and_every_row_a_file(self):
        self.assertEqual(set(map(row_of, sources())), set(MAY_INCLUDE))

    def test_includes(self):
        for path in sources():
            folder = row_of(path)
            allowed = {folder.partition("/")[2]}.union(*map(reach, MAY_INCLUDE[folder]))
            for header in project_includes(ROOT / path):
                row = row_of(Path("src", header)) or row_of(Path("include", header))
                with self.subTest(f"{path} includes {header}"):
                    self.assertIn(row.partition("/")[2], allowed)

    def test_no_folder_is_crowded(self):
        paths = [*(ROOT / "src").rglob("*.*"), *(ROOT / "Test/scripts").rglob("*.py")]
        folder, count = Counter(path.parent for path in paths).most_common(1)[0]
        self.assertLessEqual(count, MOST_FILES, folder)

    def test_the_parser_and_checker_see_only_the_front_options(self):
        """A cache shares their work between jobs whose other options differ."""
        folders = ["parse", "check", "ast", "types"]
        pending = [p for f in folders for p in (ROOT / "src/front" / f).rglob("*.[ch]")]
        seen = set()
        while pending:
            for header in project_includes(pending.pop()) - seen:
                seen.add(header)
                if (ROOT / "src" / header).exists():
                    pending.append(ROOT / "src" / header)
        self.assertIn("base/language/front_options.h", seen)
        self.assertNotIn("base/language/options.h", seen)
