"""Runs shaders whose results depend on which declaration a name, a call or a template selects."""

from harness.values import ValueTest


class Scopes(ValueTest):
    def test_namespaces(self):
        self.check(
            """
            static const int x = 1;
            int f(int) { return 10; }
            namespace a {
                static const int x = 2;
                int f(float) { return 20; }
                namespace b { int g() { return x + ::x; } int late(); }
                struct S { int v; };
                int twice(S s) { return 2 * s.v; }
            }
            namespace a::b { int h() { return g() * 2; } }
            int a::b::late() { return x * 100; }
            namespace p { int one() { return 1; } }
            namespace q { using namespace p; }
            namespace p { using namespace q; }
            namespace { static const int hidden = 5; }
            namespace r { using a::f; using ::f; using a::S; }
            using namespace q;
            """,
            {
                "a::b::h()": 6,
                "a::b::late()": 200,
                "twice(s)": 14,
                "one() + hidden": 6,
                "r::f(1) + r::f(1.0f)": 30,
            },
            "r::S s = {7};",
        )

    def test_a_name_outlasts_a_block_that_used_it(self):
        self.check(
            """
            namespace n {
                static int x = 2;
                typedef int Number;
                enum { THREE = 3 };
                template <int N> struct Box { static const int v = N; };
            }
            int inside() {
                using n::x; using n::Number; using n::THREE; using n::Box;
                return (Number)x + THREE + Box<4>::v;
            }
            """,
            {"inside()": 9, "(n::Number)n::x * n::THREE * n::Box<5>::v": 30},
        )

    def test_a_struct_may_have_the_name_of_a_variable_or_function(self):
        self.check(
            """
            static int early = 1;
            struct early { int v; };
            int call() { return 2; }
            struct call { int v; };
            """,
            {"early + a.v": 11, "call() + b.v": 22},
            "struct early a = {10}; struct call b = {20};",
        )

    def test_using_brings_a_struct_whose_name_is_hidden(self):
        self.check(
            """
            namespace n {
                struct both { int v; }; static int both = 1;
                int call() { return 2; } struct call { int v; };
                struct late { int v; };
            }
            static int late = 3;
            using n::both; using n::call; using n::late;
            """,
            {"both + a.v": 11, "call() + b.v": 22, "late + c.v": 33},
            "struct both a = {10}; struct call b = {20}; struct late c = {30};",
        )

    def test_words_that_are_keywords_only_in_some_places(self):
        self.check(
            """
            struct line { int point; };
            int sum(line triangle, int sample) { return triangle.point + sample; }
            struct T { int a; };
            static int T = 3;
            """,
            {"sum(l, indices)": 9, "half + length": 7, "t.a + T": 11},
            """
            line l = {4}; int indices = 5, half = 2; struct T t = {8};
            int length = length(float2(3, 4));
            """,
        )

    def test_loop_variables_outlive_their_loops_before_2021(self):
        loops = (
            "int i = 9; { for (int i = 0; i < 3; i++) {} for (int i = 0; i < 4; i++) {} r = i; }"
        )
        self.check("static int r;", {"r": 4}, loops, ["-HV", "2018"])
        self.check("static int r;", {"r": 9}, loops)

    def test_a_groupshared_parameter_is_the_variable_itself(self):
        self.check(
            "groupshared int cell; int set(groupshared int x) { x = 5; return cell; }",
            {"set(cell)": 5},
            "cell = 1;",
        )

    def test_conditions_declare_variables(self):
        self.check(
            "static int left = 3; int take() { return left--; }",
            {"sum": 6, "a": 0, "b": 12},
            """
            int sum = 0, a = 1, b = 0;
            while (const int n = take()) sum += n;
            if (int z = left + 1) a = 5; else a = z;
            switch (int k = sum) { int t; case 6: { t = k; case 7: b = t * 2; } }
            """,
        )


class Structs(ValueTest):
    def test_members(self):
        self.check(
            """
            interface Shape { int area(); };
            struct A { int v; int get() { return v + later(); } int later() { return 1; }
                       static int count; static const int SIZE = 4; static int make(); };
            int A::count = 7;
            int A::make() { return SIZE + count; }
            class B : A, Shape { int v; int area() { return v * A::v; } int get() { return A::get() * 10; }
                                 int outside(int k = 2); };
            int B::outside(int n) { return this.v * n; }
            """,
            {
                "b.area()": 6,
                "b.get()": 30,
                "b.A::get() + b.A::v": 5,
                "B::make()": 11,
                "b.outside()": 6,
            },
            "B b = {2, 3};",
        )

    def test_unnamed_members(self):
        self.check(
            """
            struct A { int a; struct { int b; struct { int c; }; }; int sum() { return a + b + c; } };
            struct B : A { struct { int d; }; };
            """,
            {"v.sum()": 15, "v.c * 10 + v.d": 34},
            "B v = {1, 2, 3, 4}; v.b = 11;",
        )

    def test_enums_and_bit_fields(self):
        self.check(
            """
            enum Colour { RED, GREEN = 5, BLUE };
            enum class Flag : uint;
            enum class Flag : uint { A = 1, B = A << 3, C = A | B };
            static const int WIDTH = 4;
            struct Bits { uint low : WIDTH; uint : 4; enum Colour colour : 8; };
            """,
            {"BLUE + Colour::RED": 6, "(int)Flag::C": 9, "bits.low * 100 + bits.colour": 1506},
            "Bits bits = (Bits)0; bits.low = 0xFF; bits.colour = BLUE;",
        )


class Statics(ValueTest):
    def test_a_static_starts_from_what_others_held_before_the_entry(self):
        self.check(
            """
            static int n = 1;
            int bump() { return ++n; }
            static const int table[3] = {10, 20, 30};
            static int bumped = bump();
            static int left = n + 10, right = 10 + n, negated = -n, element = table[n];
            static int2 pair = int2(0, n);
            """,
            {"bumped": 2, "left": 12, "right": 12, "negated": -2, "element": 30, "pair.y": 2},
            "n = 0;",
        )


class Templates(ValueTest):
    def test_deduction(self):
        self.check(
            """
            template <typename T> int kind(T) { return 1; }
            template <typename T, int N> int kind(vector<T, N>) { return 10 + N; }
            template <typename T, int R, int C> int kind(matrix<T, R, C>) { return R * 100 + C; }
            template <typename T, uint N> int kind(T a[N]) { return 1000 + N; }
            template <typename T> int kind(RWStructuredBuffer<T>) { return sizeof(T); }
            template <> int kind(bool) { return 2; }
            int kind(uint) { return 3; }
            template <typename T> struct Box { T v; };
            struct Derived : Box<int> { int w; };
            template <typename T> T open(Box<T> b) { return b.v; }
            template <typename T> T larger(T a, T b) { return a > b ? a : b; }
            template <typename R, typename T = int, int K = 2> R scaled(T v, T by = K) { return v * by; }
            """,
            {
                "kind(1.0f)": 1,
                "kind(int3(1, 2, 3))": 13,
                "kind((float2x3)0)": 203,
                "kind(five)": 1005,
                "kind(results)": 4,
                "kind(true)": 2,
                "kind(1u)": 3,
                "open(derived)": 8,
                "larger(2.5f, 1) * 2": 5,
                "scaled<int>(21)": 42,
            },
            "float five[5] = {1, 2, 3, 4, 5}; Derived derived = {8, 9};",
        )

    def test_specialization(self):
        self.check(
            """
            template <int N> struct Factorial { static const int value = N * Factorial<N - 1>::value; };
            template <> struct Factorial<0> { static const int value = 1; };
            template <class A, class B> struct Pair { static const int id = 0; };
            template <class A> struct Pair<A, A> { static const int id = 1; };
            template <class A, class B> struct Pair<Pair<A, A>, B> { static const int id = 2; };
            template <class B> struct Pair<Pair<int, int>, B> { static const int id = 3; };
            template <class T> struct Plain { static const int id = 0; };
            template <class T> struct Plain<const T> { static const int id = 1; };
            template <int N> static const int sum_to = N + sum_to<N - 1>;
            template <> static const int sum_to<0> = 0;
            template <class T, int N = 2> using Row = vector<T, N>;
            template <class T> int width(Row<T, 3>) { return 3; }
            """,
            {
                "Factorial<5>::value": 120,
                "Pair<int, float>::id": 0,
                "Pair<int, int>::id": 1,
                "Pair<Pair<bool, bool>, int>::id": 2,
                "Pair<Pair<int, int>, Pair<int, bool>>::id": 3,
                "Plain<int>::id * 10 + Plain<const int>::id": 1,
                "sum_to<(4 > 3) + 3>": 10,
                "sizeof(Row<int>) + width(float3(1, 2, 3))": 11,
            },
        )

    def test_a_failed_substitution_drops_the_candidate(self):
        self.check(
            """
            template <bool B, class T = void> struct enable_if {};
            template <class T> struct enable_if<true, T> { using type = T; };
            template <bool B, class T = void> using enable_if_t = typename enable_if<B, T>::type;
            template <class T> enable_if_t<sizeof(T) == 4, int> size(T) { return 4; }
            template <class T> enable_if_t<sizeof(T) != 4, int> size(T) { return -1; }
            template <class T, class = void> struct Tagged { static const int value = 0; };
            template <class T> struct Tagged<T, typename T::tag> { static const int value = 1; };
            struct Yes { typedef void tag; };
            """,
            {
                "size(1.0f)": 4,
                "size(int2(1, 2))": -1,
                "Tagged<Yes>::value": 1,
                "Tagged<int>::value": 0,
            },
        )

    def test_members_of_templates(self):
        self.check(
            """
            template <class T> struct List;
            template <class T> int first(List<T> list);
            template <class U> struct List {
                U items[2];
                static const U table[2];
                U sum();
                List swapped() { List other = {items[1], items[0]}; return other; }
                template <int I> U at();
                U never_used() { return items.no_such_member; }
                int id() { return 0; }
            };
            static List<int> early = {3, 4};
            template <class T> const T List<T>::table[2] = {5, 6};
            template <class T> T List<T>::sum() { return items[0] + items[1]; }
            template <class T> template <int J> T List<T>::at() { return items[J]; }
            template <> int List<uint>::id() { return 1; }
            template <class V> int first(List<V> other) { return other.template at<0>(); }
            struct Plain { template <class T> T half_of(T v); };
            template <class T> T Plain::half_of(T v) { return v / 2; }
            template struct List<float>;
            """,
            {
                "early.sum()": 7,
                "first(early.swapped())": 4,
                "early.at<1>() + List<int>::table[1]": 10,
                "early.id() * 10 + late.id()": 1,
                "plain.half_of(9)": 4,
            },
            "List<uint> late = {1, 2}; Plain plain;",
        )
