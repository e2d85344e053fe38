"""A method can change a `const` object, so what is read from one is not folded too early."""

from harness.compiler import diagnostics
from harness.values import EMPTY_ENTRY, ValueTest

COUNTER = """
    struct Counter { int n; void bump() { n++; } };
    struct Outer { Counter inner[2]; };
"""


class ChangedByMethods(ValueTest):
    def check_each_way(self, declarations, expected, statements=""):
        for flags in ([], ["-O0"]):
            self.check(COUNTER + declarations, expected, statements, flags)

    def test_in_a_loop(self):
        loop = """
            const Counter c = {1};
            const Outer o = {1, 2};
            int sum = 0, cast = 0, deep = 0;
            for (int i = 0; i < 3; i++) {
                const int k = c.n, twice = k * 2, part = o.inner[1].n;
                sum += twice + 1;
                cast += (int)c;
                deep += -part;
                c.bump();
                o.inner[1].bump();
            }
        """
        self.check_each_way("", {"sum": 15, "cast": 6, "deep": -9}, loop)

    def test_in_functions_that_are_checked_before_the_change(self):
        declarations = """
            static const Counter c = {1};
            static const int first = c.n;
            int now() { const int k = c.n; return k + 10; }
            int once() { static const int k = c.n; return k + 20; }
            template <class T> void change() { c.bump(); }
        """
        expected = {"now()": 12, "once()": 22, "first": 1, "k + 1": 3}
        self.check_each_way(declarations, expected, "change<int>(); const int k = c.n;")

    def test_its_first_value_serves_where_a_constant_is_needed(self):
        declarations = (
            "static const Counter c = {3}; static const int k = c.n; static int a[k + 1];"
        )
        self.check_each_way(declarations, {"sizeof(a)": 16})

    def test_a_plain_constant_that_a_method_may_change_is_refused(self):
        source = """
            struct S { void bump(inout int x) { x++; } int peek(inout int x) { return x; } };
            int f(S s) { const int k = 1; s.%s(k); return k; }
        """
        self.assert_quiet(source % "peek")
        for flags, wanted in ([], 1), (["-spirv"], 0):
            status, text = diagnostics(source % "bump" + EMPTY_ENTRY, "cs", *flags)
            self.assertEqual(status, wanted)
            self.assertIn("-Wchanged-constant", text)
