"""An index reaches the element that it names, and no other."""

import unittest

from harness.compiler import hlsl
from harness.gpu import Buffer, dispatch, ints
from scripts.passes.test_side_effects import Case, compute


class Narrow(Case):
    def test_sixteen_bits_without_a_sign(self):
        declarations = """
            enum Key : uint16_t { NONE };
            struct Table { int items[40000]; };
            RWStructuredBuffer<Table> tables : register(u1);"""
        body = """
            tables[0].items[(uint16_t)data[0]] += 1;
            tables[0].items[(Key)data[0]] += 1;
            data[1] = tables[0].items[data[0]];"""
        self.check(
            compute(declarations, body),
            [39999, 0],
            [39999, 40001],
            lambda _: {1: Buffer(ints(*range(40000)))},
            ["-enable-16bit-types"],
        )


class OutOfRange(Case):
    """The index is a parameter, so only inlining shows it to be too large."""

    def test_a_store_changes_no_element(self):
        for declaration, target, first in [
            ("static int a[4];", "a[i]", "a[0]"),
            ("static int4 a;", "a[i]", "a.x"),
            ("static int4 a;", "a.zy[i]", "a.z"),
            ("static int2x2 a;", "a[i]", "a[0][0]"),
            ("static int2x2 a;", "a[1][i]", "a[1][0]"),
            ("struct S { int2 v; }; static S a[2];", "a[i].v.y", "a[0].v.y"),
            ("struct S { int n; RWBuffer<int> b; }; static S a[2];", "a[i].n", "a[0].n"),
        ]:
            for index in (4, -1):
                with self.subTest(declaration, target=target, index=index):
                    source = compute(
                        f"{declaration} void put(int i) {{ {target} = 9; }}",
                        f"{first} = data[0]; put({index}); data[1] = {first};",
                    )
                    self.check(source, [3, 0], [3, 3])

    def test_an_atomic_changes_no_component(self):
        for declaration, target, first in [
            ("groupshared int4 a;", "a.zy[i]", "a.z"),
            ("groupshared vector<int, 7> a;", "a[i]", "a[0]"),
            ("struct S { int2x2 m; }; RWStructuredBuffer<S> a;", "a[0].m[0][i]", "a[0].m[0][0]"),
        ]:
            for atomic in (
                "InterlockedAdd(%s, 9, old)",
                "InterlockedCompareExchange(%s, 3, 9, old)",
            ):
                with self.subTest(declaration, atomic=atomic):
                    source = compute(
                        f"{declaration} void put(int i) {{ int old; {atomic % target}; }}",
                        f"{first} = data[0]; put(8); data[1] = {first};",
                    )
                    self.check(source, [3, 0], [3, 3], lambda _: {1: Buffer(16)}, ["-T", "cs_6_9"])

    def test_shared_memory_keeps_the_index(self):
        for declaration, statement, read in [
            ("groupshared int a[4];", "a[i] = 9", "a[t]"),
            ("groupshared int a[4];", "InterlockedAdd(a[i], 1)", "a[t]"),
            ("groupshared int4 a;", "a[i] = 9", "a[t]"),
            ("RWBuffer<int> a[4];", "a[i][0] = 9", "0"),
        ]:
            with self.subTest(declaration, statement=statement):
                source = compute(
                    f"{declaration} void put(int i) {{ {statement}; }}",
                    f"put(5); data[0] = {read};",
                )
                self.assertRegex(hlsl(source, "cs").text(), r"OpAccessChain \S+ %a %u?int_5\n")

    def test_an_access_that_is_never_reached(self):
        declarations = """
            groupshared int4 shared_rows[2];
            int get(int i) {
                int own[2] = {1, 2};
                return i < data[0] ? own[i] + shared_rows[i][i] + data[-i] : 7;
            }"""
        data = Buffer(ints(2, 0))
        dispatch(hlsl(compute(declarations, "data[1] = get(6);"), "cs"), {0: data})
        self.assertEqual(data.ints(), [2, 7])


class NoElements(Case):
    def test_a_loop_over_none_needs_no_descriptor(self):
        declarations = """
            StructuredBuffer<int> lights : register(t1);
            int sum(int first, int count) {
                int total = 5;
                for (int i = first; i < count; i++) total += lights[i];
                return total;
            }"""
        source, data = compute(declarations, "data[0] = sum(0, 0) + sum(3, -1);"), Buffer(4)
        dispatch(hlsl(source, "cs"), {0: data})
        self.assertEqual(data.ints(), [10])
        source = compute(declarations, "data[0] = sum(1, 2);")
        self.check(source, [0], [12], lambda _: {1: Buffer(ints(6, 7))})

    def test_the_length_is_zero(self):
        source = compute("", "int none[0], one[1]; data[0] = none.Length; data[1] = one.Length;")
        self.check(source, [7, 7], [0, 1], flags=["-spirv", "-HV", "2016"])


if __name__ == "__main__":
    unittest.main()
