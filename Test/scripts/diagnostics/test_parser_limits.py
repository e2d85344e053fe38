"""Declarations that would take the parser quadratic or exponential time are quick, or refused."""

import unittest

from harness.compiler import diagnostics

MAIN = "\nfloat4 main() : SV_Target { return 0; }\n"


def repeat(count, line):
    return "\n".join(line(i) for i in range(count))


class Growth(unittest.TestCase):
    def refused(self, source, limit):
        status, errors = diagnostics(source + MAIN, "ps")
        self.assertEqual(status, 1)
        self.assertIn(limit, errors)

    def test_defaults_that_double_at_each_level(self):
        levels = repeat(
            40,
            lambda i: f"template <class T, class U = A{i}<T>, class V = A{i}<T> > struct A{i + 1};",
        )
        source = f"template <class T> struct A0;\n{levels}\ntypedef A40<int> Deep;"
        self.assertEqual(diagnostics(source + MAIN, "ps"), (0, ""))

    def test_patterns_that_double_at_each_level(self):
        levels = repeat(40, lambda i: f"template <class T> using A{i + 1} = P<A{i}<T>, A{i}<T> >;")
        self.refused(
            "template <class A, class B> struct P; template <class T> using A0 = T;\n"
            f"{levels}\ntemplate <class T> void f(A40<T> a);",
            "parts in one type",
        )

    def test_instances_that_double_at_each_level(self):
        self.refused(
            "template <class T, int N> struct S {\n"
            "    static const int v = S<S<T, 1>, N - 1>::v + S<S<T, 2>, N - 1>::v; };\n"
            "template <class T> struct S<T, 0> { static const int v = 1; };\n"
            "static int total = S<int, 40>::v;",
            "template instantiations",
        )

    def test_many_imports(self):
        source = repeat(2000, lambda i: f"namespace n{i} {{}} using namespace n{i};")
        self.refused(source, "namespaces brought into one scope")

    def test_many_attributes(self):
        self.refused(
            "[[vk::ext_capability(1)]]" * 1000 + "static int a;", "attributes or registers"
        )

    def test_deep_declarations(self):
        self.refused("namespace a {" * 5000 + "}" * 5000, "nested")
        self.refused("struct A {" * 5000 + "};" * 5000, "nested")
        self.refused("typedef " + "vector<" * 5000 + "int" + " >" * 5000 + " T;", "nested")
