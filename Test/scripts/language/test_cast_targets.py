"""Casts that are written to."""

from harness.values import ValueTest

TYPES = """
    struct Three { int3 v; void clear() { v.y = 0; } };
    struct Wide { int a; int2 b; int c[2]; };
    groupshared Wide common;
    void seven(out int2 v) { v = 7; }
"""
START = """
    results[0] = 1;
    int one = results[0], a[4] = {1, 2, 3, 4};
    int4 v = {1, 2, 3, 4};
    int3x3 m = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    Wide w = {1, 2, 3, 4, 5};
    common = w;
"""
DIGITS = {
    "a": ["a[0]", "a[1]", "a[2]", "a[3]"],
    "v": ["v.x", "v.y", "v.z", "v.w"],
    "m": [f"m[{row}][{column}]" for row in range(3) for column in range(3)],
    "w": ["w.a", "w.b.x", "w.b.y", "w.c[0]", "w.c[1]"],
    "common": ["common.a", "common.b.x", "common.b.y", "common.c[0]", "common.c[1]"],
}


class Targets(ValueTest):
    def test_only_the_leaves_that_are_named_change(self):
        for statement, name, digits in [
            ("int b[2] = {8, 9}; (int[2])a = b;", "a", "8934"),
            ("((int[3])a)[one] += 5;", "a", "1734"),
            ("((int2[2])a)[one].x = 9;", "a", "1294"),
            ("seven((int2)a);", "a", "7734"),
            ("((int)v)++;", "v", "2234"),
            ("(int2x2)v = int2x2(4, 3, 2, 1);", "v", "4321"),
            ("(int2x2)m = 0;", "m", "003006789"),
            ("((int2x2)m)[one] = int2(1, 2);", "m", "123126789"),
            ("((int2x2)m)._m10_m01 = int2(0, 9);", "m", "193056789"),
            ("((Three)w).v.zx = int2(8, 9);", "w", "92845"),
            ("((Three)w).clear();", "w", "10345"),
            ("(int2)(Three)common = 6;", "common", "66345"),
            ("InterlockedAdd(((Three)common).v.z, 4);", "common", "12745"),
        ]:
            with self.subTest(statement):
                expected = dict(zip(DIGITS[name], map(int, digits), strict=True))
                self.check(TYPES, expected, START + statement)

    def test_a_cast_that_makes_a_new_value_is_no_target(self):
        for statement, message in [
            ("(float)v = 1;", "not stored in a variable"),
            ("(int3)v.x = 1;", "not stored in a variable"),
            ("((int2)a).xx = 1;", "cannot modify"),
            ("(int)k = 1;", "'k', which is 'const'"),
        ]:
            with self.subTest(statement):
                source = f"void f(int4 v, int a[4], const int2 k) {{ {statement} }}"
                self.assert_refused(source, message)

    def test_a_write_through_a_cast_is_no_read(self):
        self.assert_quiet("int f() { int2 v; (int)v = 1; return v.x; }")
