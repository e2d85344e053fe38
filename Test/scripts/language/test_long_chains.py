"""Chains of operators and branches that are long enough to be handled as lists, and of calls."""

from harness.expressions import ExpressionTest
from harness.values import ValueTest

LENGTH = 300
CALLS = 255  # with the call from main, as deep as the limit allows


def each(pattern, count=LENGTH):
    return "".join(pattern.replace("@", str(i)) for i in range(count))


class LongChains(ExpressionTest):
    def test_binary_operators(self):
        hashed = 1
        for i in range(LENGTH):
            hashed = hashed ^ i * 7
        self.check(
            {
                "one" + each(" + @ * two"): 1 + LENGTH * (LENGTH - 1),
                "one" + each(" ^ @ * seven"): hashed,
                "(one" + each(" + one") + " + 0.5) * 2": 2 * LENGTH + 3,
                "one" + each(" - (one" + each(" + one", 150) + ")", 150): 1 - 150 * 151,
                "(one ? 1 : 2)" + each(" + 1"): LENGTH + 1,
                "(int)(((one ? 1 : 2)" + each(" + 1") + " + 5000000000) / 1000)": 5000000,
                "(sum" + each(" + sum") + ").value": 2 * LENGTH + 2,
            },
            "struct Sum { int value; Sum operator+(Sum b) { return (Sum)(value + b.value); } };",
            "Sum sum = {two};",
        )

    def test_effects_keep_their_order(self):
        self.check(
            {
                "(n = 0" + each(", n = n % 5 + @") + ")": LENGTH - 1 + sum(range(LENGTH - 1)) % 5,
                "(n = 0, one" + each(" && ++n < 200") + ", n)": 200,
            },
            setup="int n;",
        )

    def test_a_constant_stays_one(self):
        declarations = "static const int unit[1] = {1}; static const int n = 0" + each(" + unit[0]")
        declarations += ";static const int m = " + each("unit[0] * 250 == @ ? @ : ") + "1;"
        self.check({"sizeof(int[n][m])": 4 * LENGTH * 250}, declarations)

    def test_choices(self):
        declarations = "static int tests; int pick(int k) { return "
        declarations += each("(++tests, k == @) ? @ * 2 : ") + "0.5 * k; }"
        cases = {"pick(seven)": 14, "pick(250 * one)": 500, "pick(1000 * one)": 500}
        self.check(cases | {"tests": 8 + 251 + LENGTH}, declarations)
        self.check(cases | {"tests": 3 * LENGTH}, declarations, flags=("-HV", "2018"))

    def test_choices_between_literals_keep_their_precision(self):
        choice = each("250 * one == @ ? @.1 : ") + "0"
        self.check({f"(double)({choice}) == 250.1l": 1})

    def test_else_if(self):
        declarations = (
            "int walk(int k) { int n = 0; for (int i = 0; i < 3; i++) { if (false) n = -1;"
        )
        declarations += each(" else [branch] if (k == @) n += @;", 100)
        declarations += """ else if (k == 100) break; else if (k == 101) continue;
            else if (int rest = k - 103) { if (rest < 0) return rest; n += rest; }
            else n += 500 + rest;
            n += 1000; } return n; }"""
        wanted = {0: 3000, 99: 3297, 100: 0, 101: 0, 102: -1, 103: 4500, 105: 3006}
        self.check({f"walk({k} * one)": n for k, n in wanted.items()}, declarations)

    def test_calls(self):
        depth = CALLS
        functions = "static int deepest; int f0(int x, inout int n) { deepest = n; return x; }"
        for i in range(depth):
            functions += f"int f{i + 1}(int x, inout int n) {{ n++; return f{i}(x + 1, n) + 2; }}"
        cases = {f"f{depth}(seven, n)": 7 + 3 * depth, "n": depth, "deepest": depth}
        self.check(cases, functions, "int n = 0;")

    def test_a_table_of_more_numbers_than_one_instruction_holds(self):
        numbers = ",".join(str(i % 251) for i in range(300 * 256))
        self.check(
            {"table[299][255]": (300 * 256 - 1) % 251, "table[2][7]": (2 * 256 + 7) % 251},
            f"static const int table[300][256] = {{{numbers}}};",
        )


class InlinedChains(ValueTest):
    def test_calls_that_pass_what_only_inlining_can(self):
        self.check_chain(CALLS, "shared_count", CALLS)

    def test_a_global_that_the_last_call_names_is_written_on_the_way_back(self):
        self.check_chain(CALLS, "count", 0)

    def check_chain(self, depth, seen, value):
        """The last function returns `seen`, which is to have that value."""
        head = "(RWStructuredBuffer<int> b, inout int shared_count, inout int n)"
        functions = f"groupshared int count; int f0{head} {{ b[0] = 5; return {seen}; }}"
        for i in range(depth):
            body = f"shared_count++; n += 2; return f{i}(b, shared_count, n) + 1;"
            functions += f"int f{i + 1}{head} {{ {body} }}"
        statements = f"int n = 0; count = 0; int r = f{depth}(results, count, n), k = results[0];"
        expected = {"r": depth + value, "n": 2 * depth, "k": 5, "count": depth}
        self.check(functions, expected, statements)
