"""What the tools that read SARIF need of a log."""

import json
import unittest

from harness.command import CommandTest

MISSPELT = "float4 main(float4 colour : C) : SV_Target { /* %s */ return colur; }\n"


class Sarif(CommandTest):
    def log(self, *arguments, **options):
        flags = ["-T", "ps_6_0", "--check", "-fdiagnostics-format=sarif"]
        return json.loads(self.hlspv(*flags, *arguments, **options).stderr)

    def result(self, *arguments, **options):
        return self.log(*arguments, **options)["runs"][0]["results"][0]

    def test_a_log_names_its_schema(self):
        self.write("a.hlsl", MISSPELT % "")
        self.assertRegex(self.log("a.hlsl")["$schema"], r"^https://.*/sarif-schema-2\.1\.0\.json$")

    def test_a_place_in_no_file_has_no_uri(self):
        self.write("a.hlsl", MISSPELT % "")
        for name, result in [
            ("<command line>", self.result("-D1", "a.hlsl")),
            ("<stdin>:1", self.result("-", input=MISSPELT % "")),
        ]:
            with self.subTest(name):
                self.assertNotIn('"uri"', json.dumps(result))
                self.assertIn(name, result["locations"][0]["logicalLocations"][0]["name"])

    def test_no_fix_is_given_at_a_column_that_depends_on_a_code_page(self):
        for encoding, has_fix in ("utf-8", True), ("shift_jis", False):
            with self.subTest(encoding):
                self.write("a.hlsl", (MISSPELT % "明るさ").encode(encoding))
                self.assertEqual("fixes" in self.result("a.hlsl"), has_fix)


if __name__ == "__main__":
    unittest.main()
