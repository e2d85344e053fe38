"""A base for tests that use the command as a person would, in a folder of their own."""

import subprocess
import tempfile
import unittest
from pathlib import Path

from harness.compiler import HLSPV


class CommandTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return path

    def read(self, name):
        return (self.folder / name).read_bytes()

    def files(self):
        """Every file in the folder, hidden or not."""
        paths = self.folder.rglob("*")
        return sorted(str(path.relative_to(self.folder)) for path in paths if path.is_file())

    def hlspv(self, *arguments, program=HLSPV, **options):
        """Runs the command, whatever its status. The options are those of subprocess.run."""
        return subprocess.run(
            [program, *arguments],
            **{"cwd": self.folder, "stdout": subprocess.PIPE, "input": "", **options},
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="surrogateescape",
            timeout=120,
            check=False,
        )

    def succeed(self, *arguments, **options):
        """Returns the standard output."""
        result = self.hlspv(*arguments, **options)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout

    def refuse(self, status, arguments, *parts, **options):
        """Checks the status, and that the command says each part. Returns all that it said."""
        result = self.hlspv(*arguments, **options)
        said = (result.stdout or "") + result.stderr
        self.assertEqual(result.returncode, status, said)
        for part in parts:
            self.assertIn(part, said)
        return said
