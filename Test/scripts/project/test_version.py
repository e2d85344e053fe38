"""The version stands in hlspv.h. Whatever cannot read it there must agree with it."""

import json
import re
import unittest

import tomllib

from harness.compiler import ROOT

HEADER = (ROOT / "include/hlspv/hlspv.h").read_text()
VERSION = re.search(r'define HLSPV_VERSION "(.*)"', HEADER)[1]


def manifests(*names):
    return [
        path for name in names for folder in ("", "*/", "*/*/") for path in ROOT.glob(folder + name)
    ]


class Version(unittest.TestCase):
    def test_the_number_spells_it(self):
        major, minor, patch = map(int, VERSION.split("."))
        self.assertIn(f"define HLSPV_VERSION_NUMBER {major * 10000 + minor * 100 + patch} ", HEADER)

    def test_the_packages_have_it(self):
        packages = {
            path: json.loads(path.read_text())
            for path in manifests("package.json", "package-lock.json")
        }
        for path in manifests("Cargo.toml", "pyproject.toml"):
            table = tomllib.loads(path.read_text())
            packages[path] = table.get("package") or table.get("project", {})
        versions = {
            path: package["version"]
            for path, package in packages.items()
            if package.get("name") == "hlspv" and "version" in package
        }
        self.assertIn(ROOT / "editors/vscode/package.json", versions)
        self.assertEqual(versions, dict.fromkeys(versions, VERSION))

    def test_the_manual_names_the_files_of_this_release(self):
        for page in [
            ROOT / "README.md",
            *ROOT.glob("docs/*.md"),
            *ROOT.glob("bindings/*/README.md"),
        ]:
            for version in re.findall(r"\bhlspv[-_](\d+\.\d+\.\d+)", page.read_text()):
                self.assertEqual(version, VERSION, page)
