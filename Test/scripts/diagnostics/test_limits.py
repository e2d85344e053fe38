"""Oversized and over-deep shaders. Each is refused by name. In a Release build that happens within
272 MB of address space, and the deepest accepted input fits a 1 MB stack."""

import os
import re
import resource

from harness.command import CommandTest
from harness.compiler import BUILD, ROOT

ROW = re.compile(r'^LIMIT\((\w+), +(\d+)(?:U << (\d+))?, +"(.*)"\)', re.MULTILINE)
ROWS = ROW.findall((ROOT / "src/base/diagnostic/limits.def").read_text())
MOST = {name: int(number) << int(shift or 0) for name, number, shift, _ in ROWS}
WHAT = {name: what for name, _, _, what in ROWS}

CACHE = (BUILD / "CMakeCache.txt").read_text()
IS_RELEASE = "CMAKE_BUILD_TYPE:STRING=Release\n" in CACHE and "HLSPV_SANITIZE:STRING=\n" in CACHE
MB = 1 << 20


def each(pattern, count):
    """The pattern for each number below the count, which `@` stands for, and `^` for the next."""
    form = pattern.replace("{", "{{").replace("}", "}}").replace("@", "{0}").replace("^", "{1}")
    return "".join(form.format(i, i + 1) for i in range(count))


def shader(body="", before=""):
    return f"RWStructuredBuffer<int> o;\n{before}\n[numthreads(1, 1, 1)] void main() {{ int x = o[1];\n{body}\no[0] = x; }}"


def value(expression, before=""):
    return shader(f"x = {expression};", before)


def calls(step, depth):
    """Functions that each reach the one before through `step`."""
    functions = each(f"int f^(int x) {{ {step} }}\n", depth)
    return value(f"f{depth}(x)", "int f0(int x) { return x * o[x]; }\n" + functions)


def inlined(body, n):
    """As `calls`, with a resource for a parameter, which only inlining can pass."""
    return calls(body, n).replace("(int x)", "(int x, RWStructuredBuffer<int> r = o)")


def passed_on(argument, depth):
    """Functions that each give the one before this part of their `inout` parameter."""
    functions = each(f"void f^(inout int4 v) {{ f@({argument}); }}", depth)
    before = "void f0(inout int4 v) { v.xy = v.zw; }" + functions
    return shader(f"int4 v = x; f{depth}(v); x = v.x;", before)


def structs(members, depth, first="int m;"):
    return (
        f"struct S0 {{ {first} }};"
        + each(f"struct S^ {members};\n", depth)
        + f"typedef S{depth} S;"
    )


def pixel(parameters, before=""):
    return f"// -T ps_6_0\n{before}\nfloat4 main({parameters}) : SV_Target {{ return 1; }}"


# Each makes a shader of a given depth. A first-line comment holds flags.
DEEP = {
    "parentheses": lambda n: value("(" * n + "x" + ")" * n),
    "prefix operators": lambda n: value("~" * n + "x"),
    "casts": lambda n: value("(int)(float)" * n + "x"),
    "arguments": lambda n: value("f(" * n + "x" + ")" * n, "int f(int a) { return o[a]; }"),
    "intrinsics": lambda n: value("max(x, " * n + "x" + ")" * n),
    "constructors": lambda n: value("int2(x, " * n + "x" + ").y" * n),
    "subscripts": lambda n: value("o[" * n + "x" + "]" * n),
    "assignments": lambda n: value("x += " * n + "x"),
    "conditionals": lambda n: value(each("x == @ ? o[@] : ", n) + "x"),
    "sums": lambda n: value("x" + " + x" * n),
    "constant sums": lambda n: shader(f"int a[1{' + 1' * n}];"),
    "commas": lambda n: value("(x" + ", x++" * n + ")"),
    "short circuits": lambda n: value("x" + each(" && o[@]", n)),
    "swizzles": lambda n: shader("int2 v = x; v" + ".yx" * n + " = 1; x = v.x;"),
    "methods": lambda n: shader("S s; s" + ".f()" * n + ";", "struct S { int m; S f() { return this; } };"),
    "braces": lambda n: shader("int a[1] = " + "{" * n + "x" + "}" * n + ";"),
    "blocks": lambda n: shader("{ int y = x++;" * n + "}" * n),
    "branches": lambda n: shader(each("if (o[@]) ", n) + "x++;"),
    "else if": lambda n: shader(each("if (x == @) o[@] = 1; else ", n) + "x++;"),
    "loops": lambda n: shader(each("while (o[@]) ", n) + "{ if (x++) return; }"),
    "unrolled loops": lambda n: shader("[unroll] for (int i = 0; i < 1; i++) " * n + "x++;"),
    "switches": lambda n: shader("switch (o[x]) { case 1: " * n + "x++;" + "}" * n),
    "labels": lambda n: shader("switch (x) { " + each("case @: ", n) + "x++; }"),
    "falling cases": lambda n: shader("switch (x) { " + each("case @: o[@] = x;", n) + "}"),
    "early returns": lambda n: calls(each("if (x == @) return o[@];", n) + "return 0;", 1),
    "namespaces": lambda n: shader(before="namespace a { " * n + "}" * n),
    "nested structs": lambda n: shader(before=each("struct S@ { int m;", n) + "};" * n),
    "local structs": lambda n: shader(each("struct S@ { void f() {", n) + "} };" * n),
    "members": lambda n: shader("S s = b[x]; b[0] = s;", structs("{ S@ m; }", n) + "RWStructuredBuffer<S> b;"),
    "bases": lambda n: shader("S s = (S)x; x = s.m;", structs(": S@ {}", n)),
    "varyings": lambda n: pixel("S s : A", structs("{ S@ m; }", n)),
    "buffer pointers": lambda n: shader("b[0] = b[1];", structs("{ vk::BufferPointer<S@> p; }", n) + "RWStructuredBuffer<S> b;"),
    "swizzled arguments": lambda n: passed_on("v.yxzw", n),
    "long swizzled arguments": lambda n: passed_on("v" + ".yxzw" * 40, n),
    "cast arguments": lambda n: passed_on("(int4)(int2x2)v.yxzw", n),
    "dimensions": lambda n: shader(f"int a{'[1]' * n} = {{ x }}; x = a{'[x]' * n};"),
    "typedefs": lambda n: shader(before="typedef int T0;" + each("typedef T@ T^[1];", n)),
    "template arguments": lambda n: shader("W<" * n + "int" + " >" * n + " w;", "template <typename T> struct W { T m; };"),
    "struct templates": lambda n: value(f"F<{n}>::v", "template <int N> struct F { static const int v = F<N - 1>::v + 1; };\ntemplate <> struct F<0> { static const int v = 0; };"),
    "function templates": lambda n: value(f"f<{n}>(x)", "template <int N> int f(int x) { return f<N - 1>(x) * x; }\ntemplate <> int f<0>(int x) { return x; }"),
    "calls": lambda n: calls("return f@(x);", n),
    "calls in operators": lambda n: calls("return max(f@(x), x) * x;", n),
    "calls in methods": lambda n: calls("InterlockedAdd(o[f@(x)], 1); return x;", n),
    "calls in branches": lambda n: calls("if (o[x]) return f@(x); return 1;", n),
    "calls in loops": lambda n: calls("while (o[x]) x = f@(x); return x;", n),
    "calls in arguments": lambda n: calls("return " + "g(" * 8 + "f@(x)" + ")" * 8 + ";", n).replace("int f0", "int g(int x) { return x; } int f0"),
    "calls in initializers": lambda n: calls("int y = f@(x); return y;", n),
    "calls in cases": lambda n: calls("switch (o[x]) { case 0: x = f@(x); } return x;", n),
    "calls with a resource": lambda n: value(f"f{n}(o)", "int f0(RWStructuredBuffer<int> b) { return b[2]; }" + each("int f^(RWStructuredBuffer<int> b) { return f@(b); }", n)),
    "real calls": lambda n: calls("return f@(x);", n).replace("int f", "[noinline] int f"),
    "overloads": lambda n: shader(each("x = f((S@)x, x);", n), each("struct S@ { int m; }; int f(S@ s, float k) { return s.m + k; }", n)),
    "constants": lambda n: value(f"c{n}", "static const int c0 = 1;" + each("static const int c^ = c@ + 1;", n)),
    "statics": lambda n: value(f"c{n}", "static int c0 = o[2];" + each("static int c^ = c@ * c@;", n)),
    "specialization": lambda n: value(f"c{n}", "[[vk::constant_id(0)]] const int c0 = 1;" + each("static const int c^ = c@ + 1;", n)),
    "values": lambda n: shader("precise float y = x;" + "y = y * y + 1;" * n + "x = y;"),
    "chosen resources": lambda n: shader("RWStructuredBuffer<int> b = a[0];" + each("if (o[@]) b = a[@ % 4];", n) + "x = b[0];", "RWStructuredBuffer<int> a[4];"),
    "imports": lambda n: value("v", "namespace n0 { static int v; }" + each("namespace n^ { using namespace n@; }", n) + f"using namespace n{n};"),
    "macro arguments": lambda n: value("F(" * n + "x" + ")" * n, "#define F(a) a"),
    "macro names": lambda n: value(f"M{n}", "#define M0 x\n" + each("#define M^ M@\n", n)),
    "#if": lambda n: shader(before="#if 1\n" * n + "#endif\n" * n),
    "#if operators": lambda n: shader(before="#if " + "-(1 ? " * n + "1" + " : 0)" * n + "\n#endif"),
}  # fmt: skip
DEEPEST = 20000

DOUBLING = each("#define M^ M@ M@\n", 40)
RECURSIVE = "template <int N> struct F { static const int v = %s; };"

# For each limit, shaders that are past it, given the first amount that is too much.
PAST = {
    "SOURCE_BYTES": [
        lambda n: '#include "comment.h"\n' * (n // MB),
        lambda n: "#define C(a) a##a\n#define D(a) C(a)\n" + "D(" * 40 + "x" + ")" * 40,
    ],
    "TOKENS": [lambda n: ";" * n, lambda n: f"#define M0 {';' * 64}\n{DOUBLING}M40"],
    "INCLUDE_DEPTH": [lambda n: '#include "0.h"'],
    "NAMES": [lambda n: each("a@ ", n)],
    "CONDITIONAL_DEPTH": [DEEP["#if"]],
    "SILENCES": [lambda n: '#pragma dxc diagnostic ignored "-Wconversion"\n' * 2 * n],
    "MACROS": [lambda n: each("#define A@ 1\n", n)],
    "MACRO_DEPTH": [lambda n: DEEP["macro arguments"](n + 1)],  # the innermost argument has no macro
    "MACRO_USES": [lambda n: f"#define M0\n{DOUBLING}M40"],
    "MACRO_TOKENS": [lambda n: "#define M0(x)\n" + each("#define M^(x) M@(x) M@(x)\n", 40) + "M40(" + "a " * 1000 + ")"],
    "NESTING": [DEEP["parentheses"], DEEP["blocks"], DEEP["namespaces"], DEEP["#if operators"]],
    "EXPRESSION_DEPTH": [DEEP["swizzles"], DEEP["methods"]],
    "IMPORTS": [lambda n: each("namespace n@ {} using namespace n@;", n)],
    "ANNOTATIONS": [lambda n: "[noinline]" * n + "void f();", lambda n: "Buffer b" + each(": register(ps_@_0, t0)", n) + ";"],
    "PATTERN_PARTS": [lambda n: "template <typename A, typename B> struct P; template <typename T> using U0 = P<T, T>;" + each("template <typename T> using U^ = P<U@<T>, U@<T> >;", 40) + "template <typename T> void f(U40<T> a);"],
    "TYPE_DEPTH": [DEEP["members"], DEEP["bases"], DEEP["dimensions"]],
    "TEMPLATE_DEPTH": [DEEP["template arguments"], lambda n: value("F<0>::v", RECURSIVE % "F<N + 1>::v")],
    "TEMPLATE_INSTANCES": [
        lambda n: shader(each("x += F<@>::v;", n), RECURSIVE % "N"),
        lambda n: value("f<1>()", "template <uint N> int f() { return f<2 * N>() + f<2 * N + 1>(); }"),
    ],
    "REPLAYED_TOKENS": [lambda n: shader(each("f<@>();", 10000), "template <int N> void f() {" + ";" * 100000 + "}")],
    "CONSTANT_DEPTH": [lambda n: "// -HV 202x\n" + value(f"f({n})", "constexpr int f(int k) { return k ? f(k - 1) + 1 : 0; }")],
    "CONSTANT_STEPS": [
        lambda n: "// -HV 202x\n" + value("f(40)", "constexpr int f(int k) { return k ? f(k - 1) + f(k - 1) : 0; }"),
        lambda n: "// -HV 202x\n" + value("f(14)", "constexpr int f(int k) {" + "{}" * 50000 + "return k ? f(k - 1) + f(k - 1) : 0; }"),
        lambda n: "// -HV 202x\n" + value("f(14)", "constexpr int f(int k) { return k ? f(k - 1) + f(k - 1) : (" + "k, " * 50000 + "0); }"),
    ],
    "ARRAY_LENGTH": [lambda n: shader(f"int a[{n}];")],
    "TYPE_COMPONENTS": [lambda n: shader("int a[65536][65536];"), lambda n: structs("{ S@ a, b; }", 40)],
    "VALUE_COMPONENTS": [
        lambda n: shader("int a[] = {" + "1, " * n + "};"),
        lambda n: shader("S s = (S)x;", "struct S { int a[1 << 24]; };"),
    ],
    "MATCHED_COMPONENTS": [
        lambda n: shader("S a;" + "{ S b = { a }; }" * 20000, "struct S { int a[65000]; };"),
        lambda n: shader("int a[65000];" + "f(a);" * 20000, "void f(int a[2][32500]) {}"),
    ],
    "WEIGHED_OVERLOADS": [lambda n: DEEP["overloads"](int(n**0.5) + 1)],
    "CALL_DEPTH": [
        lambda n: DEEP["calls"](n - 1),
        lambda n: DEEP["real calls"](n - 1),
        lambda n: DEEP["calls with a resource"](n - 1),
        lambda n: DEEP["calls"](2000).replace("int f0(int x) { return x", "int f2000(int x); int f0(int x) { return f2000(x)"),
        lambda n: DEEP["real calls"](2000).replace("int f0(int x) { return x", "int f2000(int x); int f0(int x) { return f2000(x)"),
    ],
    "LOWERING_DEPTH": [
        lambda n: DEEP["calls in arguments"](MOST["CALL_DEPTH"] - 1),
        lambda n: DEEP["calls in arguments"](MOST["CALL_DEPTH"] - 1).replace("int f", "[noinline] int f"),
        lambda n: calls("switch (o[x]) { case 1: " * 30 + "x = f@(x);" + "}" * 30 + "return x;", 100).replace("int f", "[noinline] int f"),
    ],
    "CONSTRUCT_DEPTH": [lambda n: value("f250(o)", "int f0(RWStructuredBuffer<int> b) { return 0; }" + each("int f^(RWStructuredBuffer<int> b) { if (o[0] && o[1]) switch (o[2]) { case 0: case 1: o[0]++; case 2: while (o[3]) return f@(b); } return 1; }", 250))],
    "INSTRUCTIONS": [
        lambda n: inlined("return f@(x) + f@(x + 1);", 60),
        lambda n: inlined("if (o[x]) x = f@(x); else x = f@(x + 1); return x;", 60),
        lambda n: shader("f60();", "void f0() {}" + each("void f^() { f@(); f@(); }", 60)),
        lambda n: calls("S s = (S)1; return f@(s.a[5]) + f@(x);", 40).replace("int f0", "struct S { int a[60000]; }; int f0"),
        lambda n: "// -fspv-debug=vulkan\n" + inlined("return f@(x) + f@(x + 1);", 60),
        lambda n: shader("b[x++] = b[0];" * 500 + "b[0] = (S)x;" * 500, "struct S { int a[60000]; }; RWStructuredBuffer<S> b;"),
    ],
    "INSTRUCTION_WORDS": [lambda n: shader('printf("' + "a" * 4 * n + '");')],
    "STRUCT_MEMBERS": [lambda n: value("m1", "cbuffer C {" + each("int m@;", n) + "}")],
    "SWITCH_CASES": [lambda n: shader("switch (x) {" + each("case @: o[@] = 1; break;", n) + "}")],
    "PARAMETERS": [lambda n: value("f(x" + ", x" * n + ")", "[noinline] int f(" + each("int a@, ", n) + "int b) { return b; }")],
    "BUFFER_BYTES": [lambda n: value("a[x][x]", "cbuffer C { [[vk::offset(64)]] int a[4][1 << 24]; }")],
    "REPORTED_MEMBERS": [
        lambda n: "// --reflect out.json\n" + value("b[0]" + ".a" * 24 + ".m", structs("{ S@ a, b; }", 24) + "StructuredBuffer<S> b;"),
        lambda n: "// --reflect out.json\n" + value("b[0].n", structs("{ S@ a, b; int n; }", 14, f"int m{'[1]' * 40};") + "StructuredBuffer<S> b;"),
        lambda n: "// explain\n" + value("b[0].n", structs("{ S@ a, b; int n; }", 24) + "StructuredBuffer<S> b;"),
    ],
    "LOCATIONS": [lambda n: pixel(f"float a[{n}] : A"), lambda n: pixel("S s : A", structs("{ S@ a, b; }", 24))],
    "RESOURCES": [
        lambda n: shader(before=each("Buffer b@;", n)),
        lambda n: shader(before=structs("{ S@ a, b; }", 24, "Buffer m;") + "S s;"),
    ],
    "MEGABYTES": [
        lambda n: shader(each("x += f<@>(x);", 10000), "template <int N> int f(int x) {" + "x *= x + N;" * 2000 + "return x; }"),
        lambda n: shader(each("F<@> v@;", 10000), "template <int N> struct F {" + each("int m@;", 5000) + "};"),
    ],
    "ERRORS": [lambda n: shader("y = 1;\n" * 100000)],
}  # fmt: skip


def confine():
    resource.setrlimit(resource.RLIMIT_STACK, (MB, MB))
    resource.setrlimit(resource.RLIMIT_AS, (272 * MB, 272 * MB))


class Limits(CommandTest):
    def compile(self, source):
        """Returns the first line of each error, having checked that it ended as it should."""
        self.write("main.hlsl", source)
        flags = source.partition("\n")[0].split()[1:] if source.startswith("//") else []
        profile = [] if "-T" in flags else ["-T", "cs_6_6"]
        result = self.hlspv(
            *[*flags, *profile, "main.hlsl", "-Fo", "out.spv"],
            preexec_fn=confine if IS_RELEASE else None,
        )
        errors = re.findall(r"^\S* ?error: (.*)", result.stderr, re.MULTILINE)
        self.assertEqual(result.returncode, 1 if errors else 0, result.stderr[-2000:])
        return errors

    def test_each_refusal_names_its_limit(self):
        self.assertEqual(list(PAST), list(MOST))
        self.write("comment.h", "//" + " " * MB)
        for i in range(MOST["INCLUDE_DEPTH"] + 1):
            self.write(f"{i}.h", f'#include "{i + 1}.h"')
        for name, makers in PAST.items():
            for number, make in enumerate(makers):
                with self.subTest(name, number=number):
                    errors = self.compile(make(MOST[name] + 1))
                    what = WHAT[name].partition(", unless")[0]
                    said = f"more than {MOST[name]} {what}, which is the limit"
                    self.assertEqual(errors[-1:], [said])

    def test_warnings_with_long_trails_fit(self):
        chain = "#define M0 v.xyz\n" + each("#define M^ M@\n", 2000)
        self.write("main.hlsl", shader("int4 v = x; int2 w;\n" + "w = M2000;\n" * 400, chain))
        result = self.hlspv("-T", "cs_6_6", "main.hlsl", "-Fo", "out.spv")
        self.assertEqual(result.returncode, 0, result.stderr[-2000:])
        self.assertEqual(result.stderr.count("note: and 1991 more"), 400)
        macros = re.findall(r"from the macro 'M(\d+)'", result.stderr)
        self.assertEqual(
            list(map(int, macros)), [2000, 1999, 1998, 1997, 1996, 4, 3, 2, 1, 0] * 400
        )

    def test_messages_that_do_not_fit_are_an_error(self):
        """Each repeats the long path. The second shader has passed the limit before they begin."""
        warnings = f'#line 1 "{"a" * 300000}"\n' + "#warning w\n" * 1000
        for rest in shader(), PAST["MEGABYTES"][1](0):
            errors = self.compile(warnings + rest)
            self.assertEqual(
                errors, ["the messages for this shader would pass the limit on memory"]
            )
            self.assertFalse((self.folder / "out.spv").exists())

    def is_accepted(self, source):
        errors = self.compile(source)
        for error in errors:
            self.assertIn("which is the limit", error)
        return not errors

    def test_each_depth_is_accepted_or_refused(self):
        """A search for the greatest depth tries it, and also the least that is refused."""
        for name, make in DEEP.items():
            with self.subTest(name):
                accepted, refused = 30, DEEPEST
                self.assertTrue(self.is_accepted(make(accepted)))
                if self.is_accepted(make(refused)) or not IS_RELEASE:
                    continue
                while refused - accepted > 1:
                    depth = round((accepted * refused) ** 0.5)
                    depth = min(max(depth, accepted + 1), refused - 1)
                    if self.is_accepted(make(depth)):
                        accepted = depth
                    else:
                        refused = depth

    def test_flat_source_and_deep_calls_are_accepted(self):
        sizes = {"else if": 3000, "sums": 10000, "commas": 10000, "short circuits": 10000}
        sizes |= {"conditionals": 10000, "overloads": 1000}
        # A chain of size n has n + 1 calls, from main down to f0.
        sizes |= {name: MOST["CALL_DEPTH"] - 1 for name in DEEP if "calls" in name}
        sizes["calls in arguments"] = 150  # each level also nests nine expressions
        for name, size in sizes.items():
            with self.subTest(name):
                self.assertEqual(self.compile(DEEP[name](size)), [])

    def test_recursion(self):
        for functions in [
            "int f(int x) { return x ? f(x - 1) : 0; }",
            "int f(int x); int g(int x) { return f(x); } int f(int x) { return g(x); }",
            "[noinline] int f(int x) { return f(x); }",
            "struct S { int m; int g() { return g(); } }; int f(int x) { S s; return s.g(); }",
            "template <typename T> T f(T x) { return f(x); }",
        ]:
            with self.subTest(functions):
                self.assertRegex(self.compile(value("f(x)", functions))[0], "recurs|calls itself")

    def test_includes_that_cannot_be_read(self):
        self.write("folder/a.h", '#include "../main.hlsl"')
        os.mkfifo(self.folder / "pipe")
        with open(self.folder / "large.h", "wb") as large:
            large.truncate(MOST["SOURCE_BYTES"] + 1)
        for name, said in [
            ("folder/a.h", "includes itself"),
            ("folder", "it is a folder"),
            ("pipe", "it is a device or a pipe"),
            ("/dev/zero", "it is a device or a pipe"),
            ("large.h", "larger than the limit"),
        ]:
            with self.subTest(name):
                self.assertIn(said, self.compile(f'#include "{name}"')[0])

    def test_the_manual_lists_every_limit(self):
        rows = re.findall(r"^\| ([\d,]+) \| (.*) \|$", (ROOT / "docs/limits.md").read_text(), re.M)
        self.assertEqual(rows, [(f"{MOST[name]:,}", WHAT[name]) for name in MOST])
