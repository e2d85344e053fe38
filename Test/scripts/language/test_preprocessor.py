"""The preprocessor, through -P: expansion, conditions, includes, and files as people save them."""

import random
import re

from harness.command import CommandTest


def tokens(text):
    """Text without its #line directives, as a list of tokens."""
    code = re.sub(r"(?m)^#line.*", "", text)
    return re.findall(r'"(?:[^"\\]|\\.)*"|[\w.]+|\+\+|--|\S', code)


class Preprocessor(CommandTest):
    def preprocess(self, source, *flags):
        self.write("main.hlsl", source)
        return self.succeed("-P", *flags, "main.hlsl")

    def check(self, source, expected, *flags):
        self.assertEqual(tokens(self.preprocess(source, *flags)), tokens(expected))

    def check_error(self, source, *parts):
        self.write("main.hlsl", source)
        self.refuse(1, ["-P", "main.hlsl"], *parts)


class Expansion(Preprocessor):
    def test_rescanning(self):
        self.check("#define a b\n#define b a + 1\na b", "a + 1  b + 1")
        self.check("#define f(x) x * g\n#define g(x) f(x)\nf(2)(9)", "2 * 9 * g")
        self.check("#define f(x) (x)\n#define h f(\nh 1) f f\n(f(f))", "(1) f ((f))")
        self.check("#define z z[0]\n#define id(x) x\nid(id(z))", "z[0]")
        self.check("#define float half\n#define if(x) x\nfloat if(1)", "half 1")

    def test_arguments(self):
        self.check("#define p(a, b) [a|b]\np((1, 2), ) p(,)", "[(1, 2)|] [|]")
        self.check("#define none() 1\n#define one(a) <a>\nnone() one()", "1 <>")
        self.check("#define f(a) a\nf(1\n#if 0\n2\n#else\n3\n#endif\n)", "1 3")

    def test_a_feature_can_be_tested_in_code(self):
        self.check("__has_feature(hlsl_vk_buffer_pointer) __has_builtin(if)", "1 0")
        self.check("#define H __has_feature\n#define id(x) x\nH(a) id(H(a)) id(H(int))", "0 0 0")
        for broken in "__has_feature", "__has_feature(", "__has_feature(1)", "#if __has_feature(a":
            self.check_error(broken, "'__has_feature' takes a name in parentheses")

    def test_variadic(self):
        self.check("#define v(a, ...) a(__VA_ARGS__)\nv(f) v(g, 1, (2, 3))", "f() g(1, (2, 3))")
        self.check("#define v(a, ...) f(a, ##__VA_ARGS__)\nv(1) v(1,) v(1, 2)", "f(1) f(1) f(1, 2)")
        self.check("#define v(rest...) {rest}\nv(1, 2)", "{1, 2}")

    def test_optional_tokens(self):
        """What C23 and C++20 give for __VA_OPT__."""
        define = "#define f(...) g(0 __VA_OPT__(,) __VA_ARGS__)\n#define NONE\n"
        self.check(define + "f(a, b) f() f(NONE)", "g(0, a, b) g(0) g(0)")
        self.check("#define s(n, ...) n __VA_OPT__(= {(__VA_ARGS__)})\ns(a) s(b, 1)", "a b = {(1)}")
        self.check("#define h(x, y, ...) __VA_OPT__(x ## y,) __VA_ARGS__\nh(a, b, c)", "ab, c")
        self.check("#define h(x, ...) #__VA_OPT__(x##x x##x)\nh(, 0) h(a, 0) h(a)", '"" "aa aa" ""')
        self.check("#define h(x, ...) __VA_OPT__(a x ## x) ## b\nh(, 1) h(c, 1) h()", "a b a ccb b")
        self.check("#define f(a) __VA_OPT__(a)\nf(1)", "__VA_OPT__(1)")
        self.check(define + "f(a) f()", "g(0, a) g(0, )", "-D__VA_OPT__(...)=,")

    def test_long_chains(self):
        for step in ["m{}(x)", "id(m{}(x))"]:
            chain = "".join(f"#define m{i + 1}(x) {step.format(i)}\n" for i in range(1000))
            self.check(f"#define id(x) x\n#define m0(x) [x]\n{chain}m1000(a)", "[a]")
        chain = "".join(f"#define m{i + 1} m{i}\n" for i in range(20000))
        self.check(chain + "m20000", "m0")

    def test_every_token_of_a_long_result_is_handed_on(self):
        """It outgrows the room for tokens twice, and has names that may or may not expand."""
        words = " ".join(f"a{i} f" for i in range(40000))
        source = f"#define f(x) [x]\n#define ALL {words}\n#pragma pack_matrix(row_major)\nALL (1) f"
        self.check(source, f"#pragma pack_matrix(row_major)\n{words[:-1]} [1] f")
        self.check_error("#define M a b @ c\n\nM", ":3:1: error: '@' is not allowed")

    def test_many_steps_for_a_short_result(self):
        source = "#define drop(...)\n#define m0(x) drop(x)\n"
        source += "".join(f"#define m{i + 1}(x) m{i}(x) m{i}(x)\n" for i in range(12))
        self.check(source + "m12(" + "a " * 1000 + ") b", "b")

    def test_a_macro_in_an_argument_keeps_its_line(self):
        source = "#define id(x) x\n#define here __LINE__\n#define f(x) x\n#define g f\n"
        self.check(source + "id(\nhere) id(id(\n\nhere)) g\n__LINE__", "6 8 f 9")

    def test_pasting(self):
        cat = "#define cat(a, b) a ## b\n#define xcat(a, b) cat(a, b)\n#define N 4\n"
        self.check(cat + "cat(float, N) xcat(float, N) cat(float, 2x2)", "floatN float4 float2x2")
        self.check(cat + "cat(, x) cat(x, ) cat(,) cat(+, +) cat(1., 5f)", "x x ++ 1.5f")
        self.check(cat + "cat(a b, c d) cat(N, ) cat(-, 1) cat(/, /)", "a bc d 4 - 1 / /")
        self.check("#define t(a, b, c) a ## b ## c\nt(1,,3) t(,,3) t(,,)", "13 3")

    def test_legacy_pasting_expands_first(self):
        source = "#define N 3\n#define slot(n) t##n #n\nslot(N)"
        self.check(source, 'tN "N"')
        self.check(source, 't3 "N"', "-flegacy-macro-expansion")

    def test_stringizing(self):
        define = "#define s(...) #__VA_ARGS__\n#define xs(a) s(a)\n#define N 4\n"
        self.check(define + "s( a  +\n b/**/c ) s(N) xs(-N) s()", '"a + b c" "N" "-4" ""')
        self.check(define + r"""s("a\n", '"')""", r'''"\"a\\n\", '\"'"''')

    def test_printed_tokens_stay_apart(self):
        self.check("#define M -\n#define id(a) a\n-M id(a)b", "- - a b")

    def test_built_in_macros(self):
        source = '__LINE__ __COUNTER__ __COUNTER__\n#line 40 "a\\\\b.hlsl"\n__LINE__ __FILE__\n'
        self.check(source + "# 7\n__LINE__", '1 0 1 40 "a\\\\b.hlsl" 7')
        source = "__SHADER_TARGET_STAGE __SHADER_TARGET_MINOR __HLSL_VERSION __spirv__"
        self.check(source, "5 2 2018 1", "-T", "cs_6_2", "-HV", "2018")
        self.check("__SHADER_TARGET_MAJOR __SHADER_TARGET_MINOR", "6 10", "-Tcs_6_10")
        flags = ["-enable-16bit-types", "-fspv-target-env=vulkan1.2"]
        self.check("__HLSL_ENABLE_16_BIT __SPIRV_MINOR_VERSION__", "1 5", *flags)

    def test_definitions_from_flags(self):
        flags = ["-DA", "-D", "B=x=y", "-DC=", "-DF(a)=a+a", "-DU", "-UU", "-DL=1\n#error"]
        self.check("A B C F(2) U L", "1 x=y 2+2 U 1", *flags)
        self.check("A", "2", "-DS=\\", "-DA=2")

    def test_pragmas(self):
        source = '#define A 1\n#pragma push_macro("A")\n#undef A\nA\n#pragma pop_macro("A")\nA'
        self.check(
            source + '\n#pragma pop_macro("A")\n#pragma unknown \' "', "A 1 #pragma unknown ' \""
        )
        source = '#define ROWS _Pragma("pack_matrix(row_major)") b\na ROWS c\n'
        self.check(source, "a\n#pragma pack_matrix(row_major)\nb c")

    def test_warnings(self):
        source = "#define A 1\n#define A  1 // same\n#define A 2\n#warning mind\n"
        self.write("main.hlsl", source + '#pragma message("a" "b")\n#pragma pack_matrix(x)')
        errors = self.hlspv("-P", "main.hlsl").stderr
        self.assertEqual(re.findall(r":(\d):\d+: warning", errors), ["3", "4", "5", "6"])

    def test_pragmas_that_silence_warnings(self):
        pragma = "#pragma dxc diagnostic"
        ignore = f'{pragma} ignored "-W#warnings"\n'
        self.write("quiet.h", ignore + "#warning b\n")
        self.write("inner.h", "#warning c\n")
        self.write("later.h", "#warning f\n")
        self.write(
            "main.hlsl",
            f'{pragma} push\n#warning a\n#include "quiet.h"\n#include "inner.h"\n#warning d\n'
            f'{pragma} pop\n#warning e\n#include "later.h"\n{ignore}#warning g\n'
            f'{pragma} warning "-W#warnings"\n#warning h\n',
        )
        errors = self.hlspv("-P", "main.hlsl").stderr
        self.assertEqual(re.findall(r": #warning (.)", errors), ["a", "e", "f", "h"])

    def test_errors(self):
        for source, message in [
            ("#define f(a) a\nf(1, 2)", ":2:1: error: macro 'f' takes 1 argument, but is given 2"),
            ("#define f(a) a\nf(1", "never closed"),
            ("#define f(a, a) a\nf(1, 2)", "already has a parameter 'a'"),
            ("#define f(1) a\nf(1)", "name of a macro parameter"),
            ("#define f(a b) a\nf(1)", "expected ')'"),
            ("#define f(a) #b\nf(1)", "'#' must be followed"),
            ("#define f ## a\nf", "'##' needs a token"),
            ("#define f(...) __VA_OPT__(a\nf()", "followed by parentheses"),
            ("#define f(...) __VA_OPT__(__VA_OPT__())\nf()", "no other inside"),
            ("#define f(...) a __VA_OPT__(## b)\nf()", "'##' needs a token"),
            ("#define 1", "name of a macro"),
            ("#defien A", "did you mean 'define'"),
            ("#error don't do this", "#error don't do this"),
            ("#line x", "decimal number"),
            ("#line 1 2", "name in quotes"),
            ("#version 450", "keep glslang"),
            ("_Pragma(1)", "takes a string"),
            ("a /* b", ":1:3: error: this comment is never closed"),
            ('"abc', "quote is not closed"),
        ]:
            with self.subTest(source):
                self.check_error(source, message)

    def test_limits(self):
        self.check_error("#define f(a) a\n" + "f(" * 3000 + ")" * 3000, "nested in")
        pasting = "#define c(a) a##a\n#define d(a) c(a)\n"
        self.check_error(pasting + "d(" * 40 + "x" + ")" * 40, "limit")
        self.check_error("#if 1\n" * 9999, "nested #if")
        self.check_error("#define A\n" * 600_000, "macro definitions")
        self.check_error('#pragma dxc diagnostic ignored "-Wa"\n' * 9999, "limit")
        self.check_error("#if " + "(" * 9999 + "\n#endif", "limit")


class Conditions(Preprocessor):
    def test_nesting(self):
        self.check("#if 0\n#if 1\na\n#else\nb\n#endif\n#elif 1\nc\n#elif 1/0\nd\n#endif", "c")
        self.check("#ifndef A\na\n#else\nb\n#endif\n  #  ifdef A\nc\n#else\nd\n#endif\n#", "a d")

    def test_what_inactive_regions_hide(self):
        hidden = "it's @ prose\n/*\n#endif\n*/\n\"/*\" '\"' // /*\na \\\n#endif\n#nonsense\n"
        self.check(f"#if 0\n{hidden}/* c */ #else\nb\n#endif", "b")

    def test_values(self):
        for holds in [
            "-1 < 0 && -1 > 0u && 0xFFFFFFFFFFFFFFFF > 0 && 010 == 8 && 0b11 == 3L",
            "-7 / 2 == -3 && -7 % 2 == -1 && -8 >> 1 == -4 && 1 << 40 > 0 && 1 << 64 == 0",
            "7 / -4 == -1 && 7 % -4 == 3 && -7 / -4 == 1 && -7 % -4 == -3",
            "(-9223372036854775807 - 1) / -1 < 0",
            "(1 ? -1 : 0u) > 0 && (0 ? 0u : -1) > 0 && (1 ? -1 : 0) < 0",
            "(0 && 1 / 0) == 0 && (1 || 1 % 0) && (1 ? 2 : 1 / 0) == 2",
            "true && !false && !unknown && 'a' == 97 && '\\n' == 10 && +1 == ~-2",
            "defined A && defined(A) && !defined B && HAS_A && !__has_feature(cxx_rtti)",
            "__has_feature(hlsl_vk_buffer_pointer)",
            '__has_include("main.hlsl") && !__has_include(<no/such.h>)',
        ]:
            with self.subTest(holds):
                self.check(f"#define A\n#define HAS_A defined(A)\n#if {holds}\ny\n#endif", "y")

    def test_precedence_agrees_with_python(self):
        generator = random.Random(1)
        lines = []
        for _ in range(200):
            text = str(generator.randrange(9))
            for _ in range(4):
                text += f" {generator.choice('+-*&|^')} {generator.randrange(9)}"
            lines.append(f"#if ({text}) == {eval(text)}\ny\n#endif\n")
        self.check("".join(lines), "y " * 200)

    def test_errors(self):
        for source, message in [
            ("#if\n#endif", "expected a value"),
            ("#if 1 2\n#endif", "expected an operator"),
            ("#if (1\n#endif", "expected ')'"),
            ("#if 1 ? 2\n#endif", "expected ':'"),
            ("#if 1.5\n#endif", "only with integers"),
            ("#if 99999999999999999999\n#endif", "64 bits"),
            ("#if 'ab'\n#endif", "one character"),
            ("#if 1 / 0\n#endif", "divides by zero"),
            ("#if defined\n#endif", "after 'defined'"),
            ("\n#if 0", ":2:2: error: this conditional has no '#endif'"),
            ("#endif", "has no '#if'"),
            ("#if 1\n#else\n#else\n#endif", "comes after '#else'"),
        ]:
            with self.subTest(source):
                self.check_error(source, message)


class Includes(Preprocessor):
    def test_search_order(self):
        self.write("a.h", "beside")
        self.write("flag/a.h", "flagged")
        self.write("sub/b.h", '#include "c.h"\n#include "a.h"')
        self.write("sub/c.h", "sibling")
        source = '#include "a.h"\n#define B <sub/b.h>\n#include <a.h>\n#include B\n'
        self.check(source, "beside flagged sibling beside", "-I", "flag")

    def test_once_by_any_path(self):
        self.write("sub/a.h", "#pragma once\na")
        paths = ["sub/a.h", "./sub//a.h", "sub/../sub/a.h", "SUB\\A.H", self.folder / "sub/a.h"]
        self.check("".join(f'#include "{path}"\n' for path in paths), "a")

    def test_guards(self):
        twice = '#include "a.h"\n#include "a.h"\n'
        for header, expected in [
            ("#ifndef G\n#define G\na\n#endif // G\n", "a a"),
            ("#ifndef G\n#define G\na\n#endif\nb", "a b b a b"),
            ("b\n#ifndef G\n#define G\na\n#endif", "b a b b a"),
            ("#ifndef G\n#define G\na\n#else\nb\n#endif", "a b a"),
        ]:
            with self.subTest(header):
                self.write("a.h", header)
                self.check(twice + '#undef G\n#include "a.h"', expected)

    def test_the_exact_case_wins(self):
        self.write("A.h", "wrong")
        self.write("flag/a.h", "right")
        self.check('#include "a.h"', "right", "-Iflag")

    def test_spaces_and_accents(self):
        self.write("caf\u00e9 noir/l'eau.h", "a")
        self.check('#include "caf\u00e9 noir\\l\'eau.h" // comment', "a")

    def test_errors(self):
        self.write("folder/a.h", "#if 1")
        for source, message in [
            ('#include "none.h"', ":1:10: error: cannot find the file 'none.h'"),
            ('#include "folder"', "it is a folder"),
            ('#include "/dev/zero"', "it is a device"),
            ('#include "main.hlsl"', "includes itself"),
            ("#include none", "expected a file's name"),
            ('#include "folder/a.h"\n#endif', "folder/a.h:1:2: error"),
        ]:
            with self.subTest(source):
                self.check_error(source, message)


class FilesAsSaved(Preprocessor):
    TEXT = "#define A(x) \\\n  x + 1 // caf\u00e9 \\\n hidden\n#if 0\nno\n#endif\n  A(b) __LINE__\n"

    def test_each_gives_the_same_text(self):
        text = self.TEXT
        clean = self.preprocess(text)
        self.assertEqual(tokens(clean), ["b", "+", "1", "7"])
        for name, saved in {
            "CRLF": text.replace("\n", "\r\n").encode(),
            "CR": text.replace("\n", "\r").encode(),
            "no final newline": text.rstrip().encode(),
            "form feed": text.replace("#if", "\f#if").encode(),
            "Ctrl-Z": text.encode() + b"\x1a",
            "closing NUL": text.encode() + b"\0",
            "UTF-8 mark": text.encode("utf-8-sig"),
            "UTF-16LE": ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
            "UTF-16BE": ("\ufeff" + text).encode("utf-16-be"),
            "code page": text.encode("cp1252"),
            "space after a backslash": text.replace("\\\n", "\\ \n").encode(),
        }.items():
            with self.subTest(name):
                self.assertEqual(self.preprocess(saved), clean)

    def test_utf16_beyond_the_first_plane(self):
        text = '"\u00e9\u65e5\U0001f600"'
        self.assertIn(text, self.preprocess(text.encode("utf-16")))

    def test_a_splice_may_fall_anywhere(self):
        text = '#define LONG_NAME(a) a >>= 1.5e+3f /* c */ "s t"\nLONG_NAME(x) // d\n' + "n" * 99
        expected = tokens(self.preprocess(text))
        for at in range(1, 80):
            with self.subTest(at=at):
                self.assertEqual(tokens(self.preprocess(f"{text[:at]}\\\n{text[at:]}")), expected)

    def test_stray_characters_are_named(self):
        for source, message in [
            ("float\u00a0a;", ":1:6: error: a no-break space is not allowed in code"),
            (b"float\xa0a;", "a no-break space"),
            ("#include \u201ca.h\u201d", "a curly quote"),
            ("a \u2212 b", "replace it with -"),
            ("a\u200b", "delete it"),
            ("a @", "'@' is not allowed"),
            (b"a \x01", "the byte 0x01"),
            ("ab".encode("utf-16-le"), "byte-order mark"),
        ]:
            with self.subTest(source):
                self.check_error(source, message)
