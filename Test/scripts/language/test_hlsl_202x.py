"""What HLSL 202x takes from modern C++: packs, `constexpr`, `auto` and `const` methods."""

from harness.values import ValueTest


class Next(ValueTest):
    flags = ("-HV", "202x")


class Packs(Next):
    def test_a_function_recurses_over_its_arguments(self):
        self.check(
            """
            int digits() { return 0; }
            template <class T, class... Rest> int digits(T first, Rest... rest) {
                return int(first) + 10 * digits(rest...);
            }
            template <class T> int kind(T) { return 1; }
            template <class... Ts> int kind(Ts...) { return 10 + sizeof...(Ts); }
            """,
            {"digits(1, 2.5f, 3u)": 321, "kind(0)": 1, "kind()": 10, "kind(0, 0)": 12},
        )

    def test_patterns_expand_in_lists_and_nest(self):
        self.check(
            """
            template <class... Ts> int sum(Ts... values) {
                int all[] = {0, values...}, total = 0;
                for (uint i = 1; i <= sizeof...(values); i++) total += all[i];
                return total;
            }
            template <int... Ns> int3 squares() { return int3(Ns * Ns...); }
            template <class... Ts> int nested(Ts... v) { return sum(v * sum(v...)...); }
            template <class... Ts> void bump(inout Ts... v) { int all[] = {++v...}; }
            template <class... Ts> int lengths(vector<Ts, 2>... v) { return sum(sizeof(Ts)...); }
            """,
            {
                "sum()": 0,
                "squares<1, 2, 3>().z": 9,
                "nested(1, 2, 3)": 36,
                "10 * a + b": 23,
                "lengths(int2(0, 0), float2(0, 0))": 8,
                "sum<int, int>(1.5f, 2.5f)": 3,
            },
            "int a = 1; uint b = 2; bump(a, b);",
        )

    def test_structs_specialize_on_packs(self):
        self.check(
            """
            template <class... Ts> struct Tuple {};
            template <class T, class... Ts> struct Tuple<T, Ts...> : Tuple<Ts...> {
                T head;
                static int count(Ts... rest);
            };
            template <class T, class... Ts> int Tuple<T, Ts...>::count(Ts... rest) {
                return sizeof...(rest);
            }
            template <int I, class List> struct At;
            template <class T, class... Ts> struct At<0, Tuple<T, Ts...>> { using type = T; };
            template <int I, class T, class... Ts>
            struct At<I, Tuple<T, Ts...>> : At<I - 1, Tuple<Ts...>> {};
            template <class... Ts> using Led = Tuple<int4, Ts...>;
            template <class... Ts> int after(Led<Ts...>) { return sizeof...(Ts); }
            template <class...> using void_t = void;
            template <class T, class = void> struct Typed { static const int value = 0; };
            template <class T> struct Typed<T, void_t<int, typename T::type>> {
                static const int value = 1;
            };
            using Three = Tuple<int, int2, int3>;
            """,
            {
                "sizeof(At<2, Three>::type)": 12,
                "Three::count(0, 0)": 2,
                "after((Led<int, int>)0)": 2,
                "Typed<At<0, Three>>::value + 2 * Typed<int>::value": 1,
            },
        )

    def test_folds_and_bases(self):
        self.check(
            """
            template <class... T> int right(T... v) { return (v - ...); }
            template <class... T> int left(T... v) { return (... - v); }
            template <class... T> int seeded(T... v) { return (100 - ... - v) + (v * ... * 1000); }
            template <class... T> int each(T... v) { int n = 0; ((n = 10 * n + v), ...); return n; }
            template <int... N> static const bool positive = ((N > 0) && ...);
            struct A { int2 a; };
            template <class... Bases> struct D : Bases... { int d; };
            """,
            {
                "right(9, 4, 2)": 7,
                "left(9, 4, 2)": 3,
                "seeded(2, 3)": 6095,
                "seeded()": 1100,
                "each(1, 2, 3) + each()": 123,
                "positive<> + 2 * positive<1, 2> + 4 * positive<1, 0>": 3,
                "sizeof(D<A>) + sizeof(D<>)": 16,
            },
        )

    def test_misuse_is_refused(self):
        cases = {
            "template <class... T> int f(T... v) { return v; } static int k = f(1);": "needs a '...'",
            "template <int... N> static const int s = (N + ...); static int k = s<>;": "is empty",
            "static int k = (1 + ...);": "needs a pack on one side",
            "int f(int); static int k = f(1 ...);": "no pack here",
            "template <class... A, class B> struct S;": "must be the last",
            "template <int... N> struct S { template <class... T> static int2 f(T... v) "
            "{ return int2(N + v...); } }; static int2 k = S<1, 2>::f(1);": "'N' has 2 members",
        }
        for source, message in cases.items():
            with self.subTest(message):
                self.assert_refused(source, message)


class Constexpr(Next):
    def test_functions_run_while_compiling(self):
        self.check(
            """
            constexpr int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
            constexpr int gcd(int a, int b) { if (b == 0) return a; int r = a % b; return gcd(b, r); }
            template <class T> constexpr T square(T v) { return v * v; }
            struct Size { int w, h; constexpr int area() const { return w * h; } };
            constexpr Size tile = {3, 4};
            constexpr int big = factorial(5);
            template <int N> struct Holder { static constexpr int value = square(N); };
            static_assert(gcd(84, 36) == 12, "gcd");
            groupshared int table[tile.area()];
            """,
            {
                "big + factorial(3)": 126,
                "Holder<square(2)>::value": 16,
                "sizeof(table)": 48,
                "square(results[0] - 120)": 36,
            },
        )

    def test_if_leaves_out_what_an_instance_cannot_mean(self):
        self.check(
            """
            template <class T> auto last(T v) {
                if constexpr (sizeof(T) == 4) return v;
                else if constexpr (sizeof(T) == 8) { return v.y; }
                else for (;;) if (v.z) return v.z; else do { v.z++; } while (false);
            }
            """,
            {"last(1)": 1, "last(int2(1, 2))": 2, "last(int3(1, 2, 3))": 3},
        )

    def test_what_is_not_constant_is_refused(self):
        cases = {
            "int f() { return 1; } constexpr int k = f();": "needs a constant value",
            "constexpr int f(int n) { n++; return n; } constexpr int k = f(1);": "a constant value",
            "void f(bool b) { if constexpr (b) {} }": "needs a constant condition",
            "constexpr int f(int n) { return f(n + 1); } constexpr int k = f(0);": "the limit",
            "struct S { constexpr int v; };": "cannot qualify",
            "static_assert(1 > 2);": "static assertion failed",
        }
        for source, message in cases.items():
            with self.subTest(source):
                self.assert_refused(source, message)
        self.assert_refused("constexpr int k = 1;", "need HLSL 202x", flags=("-HV", "2021"))


class Auto(Next):
    def test_results_are_deduced_or_follow_the_parameters(self):
        self.check(
            """
            auto half_of(int v) { return v * 0.5; }
            template <class A, class B> auto add(A a, B b) -> decltype(a + b) { return a + b; }
            template <class T> auto first(T v) -> decltype(v.head) { return v.head; }
            int first(int) { return -1; }
            struct S {
                int2 head;
                auto twice() { return 2 * get(); }
                auto get() const -> decltype(head) { return head; }
                auto later() { return last(); }
                auto last() { return head.y; }
            };
            template <int N> auto count() {
                if constexpr (N == 0) return 0; else return count<N - 1>() + 2;
            }
            """,
            {
                "4 * half_of(3)": 6,
                "sizeof(add(1, float3(0, 0, 0)))": 12,
                "first(s).y + first(0)": 3,
                "s.twice().x + s.later()": 10,
                "count<5>()": 10,
            },
            "S s = {3, 4};",
        )

    def test_a_result_must_be_known_and_single(self):
        self.assert_refused(
            "auto f(bool b) { if (b) return 1; return 1.0; }", "an earlier 'return'"
        )
        self.assert_refused("auto f(); int g() { return f(); }", "before the type of its result")


class ConstMethods(Next):
    def test_the_object_chooses_the_overload(self):
        self.check(
            """
            struct S {
                int v;
                int kind() { return 1; }
                int kind() const { return 2; }
                int inner() const { return kind(); }
            };
            """,
            {"open.kind()": 1, "fixed.kind()": 2, "open.inner()": 2},
            "S open = {0}; const S fixed = {0};",
        )

    def test_a_mutable_member_changes_in_a_constant(self):
        self.check(
            """
            struct Counter { mutable int calls; int v; int get() const { calls++; return v; } };
            struct Outer { Counter inner; };
            static const Outer kept = {1, 5};
            """,
            {"c.get() + kept.inner.get()": 12, "c.calls": 11, "kept.inner.calls": 2},
            "const Counter c = {0, 7}; c.calls = 10;",
        )

    def test_they_change_nothing(self):
        cases = {
            "struct S { int v; void f() const { v = 1; } };": "cannot modify",
            "struct S { int v; void g() {} void f() const { g(); } };": "which is not 'const'",
            "struct S { static void f() const {} };": "not static can be 'const'",
        }
        for source, message in cases.items():
            with self.subTest(source):
                self.assert_refused(source, message)
