"""The source keeps clear of what MSVC lacks, as far as that can be seen without MSVC.

tools/windows builds with -pedantic -Wvla -Werror, which finds GNU's syntax. These get past that.
"""

import re
import unittest

from harness.compiler import ROOT

COMMENT_OR_STRING = re.compile(
    r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""", re.DOTALL
)
CONDITIONAL = re.compile(
    r"(?ms)^#\s*if[^\n]*(?:__GNUC__|_MSC_VER|_WIN32|__SANITIZE|__has_).*?^#\s*endif"
)

HEADERS = "assert|ctype|errno|float|inttypes|limits|math|setjmp|stdalign|stdarg|stdbool|stddef|stdint|stdio|stdlib|string|time|wchar"
LACKING = {
    "a header that is not C's": rf"#\s*include\s*<(?!(?:{HEADERS})\.h>|hlspv/|spirv/|(?:jansson|png)\.h>)",
    "a word of GCC's": r"\b(?:__attribute__|__builtin_\w+|__extension__|__int128|__typeof__|__asm__|__thread)\b",
    "a type that MSVC's C has not": r"\b(?:max_align_t|ssize_t|_Atomic|_Complex|long double)\b",
    "a function that it has not": r"\b(?:aligned_alloc|alloca|memmem|stpcpy|strn?casecmp|strndup|strtok_r)\(",
    "a qualified array parameter": r"\[\s*(?:static|restrict|const)\b",
    "an enumerator wider than int": r"\benum\b[^;]*?(?:0x[89A-Fa-f][0-9A-Fa-f]{7}|<< (?:3[1-9]|[4-6]\d)\b|UINT32_MAX)",
}


class Portable(unittest.TestCase):
    def test_source(self):
        paths = [*ROOT.glob("src/**/*.*"), *ROOT.glob("include/hlspv/*")]
        paths = [path for path in paths if path.suffix != ".hlsli"]
        self.assertGreater(len(paths), 100)
        for path in paths:
            if path.name.endswith(("posix.c", "windows.c")):
                continue
            text = path.read_text()
            code = CONDITIONAL.sub("", COMMENT_OR_STRING.sub("", text))
            with self.subTest(str(path.relative_to(ROOT))):
                for what, pattern in LACKING.items():
                    self.assertEqual(re.findall(pattern, code), [], what)
                self.assertLess(max(map(len, text.splitlines())), 16380, "its longest string")
