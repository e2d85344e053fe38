"""The corners of C++'s templates that libraries lean on, with the values that C++ gives."""

from harness.values import ValueTest

TRAITS = """
template <bool B, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { using type = T; };
template <bool B, class T = void> using enable_if_t = typename enable_if<B, T>::type;
template <class A, class B> struct same { static const bool value = false; };
template <class A> struct same<A, A> { static const bool value = true; };
template <class T> T pretend() {}
"""


class Redeclaration(ValueTest):
    def test_prototypes_that_differ_only_in_enable_if(self):
        self.check(
            TRAITS
            + """
            template <class T> enable_if_t<sizeof(T) == 4, int> size(T);
            template <class T> enable_if_t<sizeof(T) == 8, int> size(T);
            template <class T, enable_if_t<sizeof(T) == 4, bool> = true> int tag(T);
            int early() { return size(1) + size(int2(1, 1)) + tag(1); }
            template <class U> enable_if_t<sizeof(U) == 8, int> size(U) { return 80; }
            template <class U> enable_if_t<sizeof(U) == 4, int> size(U) { return 4; }
            template <class U, enable_if_t<sizeof(U) == 4, bool> > int tag(U) { return 100; }
            template <class V> enable_if_t<sizeof(V) == 4, int> size(V);
            """,
            {"early()": 184, "size(1)": 4, "size(int2(1, 1))": 80},
        )

    def test_defaults_gather_over_declarations(self):
        self.check(
            """
            template <class A, class B, class C = vector<B, 2> > struct S;
            template <class X, class Y = X, class Z> struct S { X x; Y y; Z z; };
            """,
            {"sizeof(S<int>)": 16},
        )

    def test_a_member_template_is_defined_outside(self):
        self.check(
            """
            template <class T> struct Outer { template <class U> struct Inner; };
            template <class T> template <class U> struct Outer<T>::Inner { T t; U u; };
            """,
            {"sizeof(Outer<int>::Inner<int2>)": 12},
        )

    def test_two_bodies_are_refused(self):
        self.assert_refused(
            "template <class T> void f(T) {} template <class U> void f(U) {}", "already defined"
        )

    def test_a_specialization_may_be_declared_ahead(self):
        self.check(
            """
            template <class T> int f(T) { return 1; }
            template <> int f(uint);
            int early() { return f(0u); }
            template <> int f<uint>(uint) { return 2; }
            """,
            {"early()": 2, "f(0)": 1},
        )


class Specialization(ValueTest):
    def test_each_has_its_own_members(self):
        self.check(
            """
            template <class T> struct S { int f(); static const int k; };
            template <class T, int N> struct S<vector<T, N> > { int f(); static const int k; };
            template <class T> int S<T>::f() { return 1; }
            template <class T, int N> int S<vector<T, N> >::f() { return 10 * N; }
            template <class T> const int S<T>::k = 2;
            template <class T, int N> const int S<vector<T, N> >::k = 3;
            """,
            {"a.f()": 1, "b.f()": 30, "S<int>::k": 2, "S<int2>::k": 3},
            "S<int> a; S<int3> b;",
        )

    def test_one_instance_replaces_its_members(self):
        self.check(
            """
            template <class T> struct S {
                static const int k;
                template <class U> static int f(U) { return 1; }
            };
            template <class T> const int S<T>::k = 1;
            template <> const int S<uint>::k = 2;
            template <> template <class U> int S<uint>::f(U) { return 2; }
            """,
            {"S<int>::k": 1, "S<uint>::k": 2, "S<int>::f(0)": 1, "S<uint>::f(0)": 2},
        )

    def test_an_array_with_no_length_has_none_to_deduce(self):
        self.check(
            """
            template <class T> struct Length { static const int value = -1; };
            template <class T, int N> struct Length<T[N]> { static const int value = N; };
            """,
            {"Length<int[3]>::value": 3, "Length<int[]>::value": -1},
        )

    def test_fixed_arguments_inside_a_pattern(self):
        self.check(
            """
            template <uint N, class T> struct A {};
            template <uint N, class T> struct B {};
            template <class> struct S { static const int value = 0; };
            template <class T> struct S<A<1, T> > { static const int value = 1; };
            template <class T> struct S<A<-1, T> > { static const int value = 2; };
            template <class T> struct S<B<1, T> > { static const int value = 3; };
            template <uint N> struct S<B<N, A<N, int> > > { static const int value = 4; };
            """,
            {
                "S<A<1, int> >::value": 1,
                "S<A<0xffffffff, int> >::value": 2,
                "S<B<1, int> >::value": 3,
                "S<B<2, A<2, int> > >::value": 4,
                "S<B<2, A<3, int> > >::value + S<A<2, int> >::value + S<int>::value": 0,
            },
        )

    def test_a_default_counts_as_written(self):
        self.check(
            """
            template <class T, int I = 0> struct At { static const int value = 0; };
            template <class T, int N, int I> struct At<T[N], I> { static const int value = 1; };
            template <class T, int N> struct At<T[N]> { static const int value = 2; };
            """,
            {"At<int[2]>::value": 2, "At<int[2], 1>::value": 1, "At<int>::value": 0},
        )

    def test_const_makes_another_argument(self):
        self.check(
            TRAITS
            + """
            template <class T> struct K { static const int value = 0; };
            template <class T> struct K<const T> { static const int value = 1; };
            template <class T, int N> struct K<vector<T, N> > { static const int value = 2; };
            """,
            {"K<const int2>::value": 1, "K<int2>::value": 2, "same<const int, int>::value": 0},
        )

    def test_a_qualified_one_is_inside_its_namespace(self):
        self.check(
            """
            static const int unit = 1;
            namespace n { static const int unit = 5; template <class T, int N> struct S; }
            template <int N> struct n::S<int, N> { static const int value = N * unit; };
            """,
            {"n::S<int, 2>::value": 10},
        )

    def test_spirv_types_are_taken_apart(self):
        self.check(
            """
            template <uint N> using Word = vk::Literal<vk::integral_constant<uint, N> >;
            template <class T> struct Bits { static const int value = 0; };
            template <uint Size, uint N, class Sign>
            struct Bits<vk::SpirvType<21, Size, Size, Word<N>, Sign> > {
                static const int value = N + Size;
            };
            """,
            {
                "Bits<vk::SpirvType<21, 2, 2, Word<16>, Word<0> > >::value": 18,
                "Bits<vk::SpirvType<21, 2, 4, Word<16>, Word<0> > >::value": 0,
                "Bits<vk::SpirvType<21, 2, 2, Word<16> > >::value": 0,
                "Bits<vk::SpirvOpaqueType<21, Word<16>, Word<0> > >::value": 0,
            },
        )


class TemplatesAsArguments(ValueTest):
    def test_passed_on_defaulted_and_deduced(self):
        self.check(
            """
            template <class T> struct Size { static const int value = sizeof(T); T held; };
            template <class T> struct One { static const int value = 1; };
            template <class T, template <class> class F = Size> struct Apply : F<T> {};
            template <class T, template <class> class F> using Pass = Apply<T, F>;
            template <template <class> class F, class T> int widened(F<T>) {
                return F<vector<T, 3> >::value;
            }
            template <template <class, int> class V> int pair() { return sizeof(V<int, 2>); }
            """,
            {
                "Apply<int2>::value": 8,
                "Pass<int2, One>::value": 1,
                "widened((Size<int>)0)": 12,
                "pair<vector>()": 8,
            },
        )

    def test_kinds_must_agree(self):
        higher = "template <template <class> class F> struct H {}; template <class T> struct S {};"
        self.assert_refused(higher + "static H<int> h;", "must be a template")
        self.assert_refused(higher + "static S<S> s;", "must be a type")


class Laziness(ValueTest):
    def test_an_unevaluated_call_needs_no_body(self):
        self.check(
            TRAITS + "template <class T> T broken(T v) { return v.missing; }",
            {"sizeof(broken(int3(0, 0, 0)))": 12, "__decltype(broken(pretend<int>()))(2.5f)": 2},
        )

    def test_a_default_is_checked_by_the_call_that_needs_it(self):
        source = """
            template <class A, class B> struct Sum { static const int value = sizeof(A) + sizeof(B); };
            template <class T> int f(int a = Sum<T, int>::value, vector<int, 2> b = 1 < 2,
                                     int c = T::missing) { return a + b.y + c; }
            struct Has { static const int missing = 100; int2 v; };
            """
        self.check(source, {"f<int>(1, 2, 3)": 6, "f<Has>()": 113})
        self.assert_refused(source + "int g() { return f<int>(1, 2); }", "no members to name")

    def test_signatures_and_nested_structs_instantiate_nothing(self):
        self.check(
            """
            template <int N> struct Count {
                int v;
                Count<N + 1> next() { Count<N + 1> c = {v + N}; return c; }
                struct Unused { typename Count::missing m; };
                struct Used { int2 v; };
            };
            """,
            {"c.next().next().v": 8, "sizeof(Count<1>::Used)": 8},
            "Count<1> c = {5};",
        )


class Decltype(ValueTest):
    def test_a_place_is_a_reference_unless_it_is_a_name_or_a_field(self):
        self.check(
            TRAITS + "struct S { int field; static const int shared_one = 1; };",
            {
                "same<__decltype(v), int2>::value": 1,
                "same<__decltype(k), const int>::value": 1,
                "same<__decltype(s.field), int>::value": 1,
                "same<__decltype(v.x + 1), int>::value": 1,
                "same<__decltype(v.x), int>::value": 0,
                "same<__decltype((v)), int2>::value": 0,
                "same<__decltype(v.x), __decltype(v[1])>::value": 1,
                "same<__decltype(s.shared_one), const int>::value": 0,
                "__decltype(s)::shared_one": 1,
            },
            "int2 v = 0; const int k = 0; S s;",
        )

    def test_a_variable_of_a_reference_type_is_a_copy(self):
        self.check("", {"v.x": 1, "copy": 2}, "int2 v = 1; __decltype(v.x) copy = v.x; copy++;")
        self.assert_not_dxc("static int g[1]; struct S { __decltype(g[0]) m; };", "references")

    def test_a_method_is_detected_through_temporaries(self):
        self.check(
            TRAITS
            + """
            template <class T, class = void> struct Reads { static const int value = 0; };
            template <class T> struct Reads<T, __decltype(T::read(pretend<int>()))> {
                static const int value = 1;
            };
            struct Yes { static void read(inout int v) { v = 1; } };
            """,
            {"Reads<Yes>::value": 1, "Reads<int>::value": 0},
        )


class Deduction(ValueTest):
    def test_the_base_that_fits_is_found(self):
        self.check(
            """
            template <int N, class T> struct Link : Link<N - 1, vector<int, N> > { T v; };
            template <class T> struct Link<0, T> {};
            template <int N, class T> int size_at(Link<N, T>) { return sizeof(T); }
            """,
            {"size_at<3>(chain)": 4, "size_at<2>(chain)": 12, "size_at<1>(chain)": 8},
            "Link<3, int> chain = (Link<3, int>)0;",
        )

    def test_empty_angles_ask_for_the_template(self):
        self.check(
            """
            template <class T> struct S { template <class U> int f(U) { return 1; } int f(int) { return 2; } };
            struct D : S<int> { using type = int; };
            template <class T> int g(T) { return (typename D::type(1.5f)); }
            int g(int) { return 2; }
            """,
            {"g<>(i)": 1, "g(i)": 2, "d.f<>(i)": 1, "d.S<int>::f(i)": 2},
            "int i = 0; D d;",
        )

    def test_a_failure_says_why_after_bases_were_tried(self):
        structs = """struct Root {};
            template <class A, class B> struct Pair : Root {};
            template <> struct Pair<int, uint> : Pair<int, int> {};"""
        for second, types, reason in [
            ("int", "int, float", "'T' would be both 'int' and 'float'"),
            ("vector<T, 2>", "int, uint", "do not have the shapes"),
        ]:
            source = f"""{structs} template <class T> void f(Pair<T, T>, {second});
                void g() {{ Pair<{types}> p; int i = 0; f(p, i); }}"""
            with self.subTest(types):
                self.assert_refused(source, reason)

    def test_a_failure_says_why(self):
        call = "void g() { f(1.0f, 1u); }"
        reasons = {
            "template <class T> void f(T, T);": "'T' would be both 'float' and 'uint'",
            "template <class R, class T> R f(T, int);": "says what this template's 'R' is",
            "template <class T> void f(vector<T, 2>, int);": "do not have the shapes",
            "template <class T> typename T::type f(T, int);": "T = float: 'float' has no members",
        }
        for declaration, reason in reasons.items():
            with self.subTest(declaration):
                self.assert_refused(declaration + call, reason)


class Scale(ValueTest):
    def test_ten_thousand_partial_specializations(self):
        count = 10_000
        source = "template <int N, class T> struct Term;\n" + "".join(
            f"template <class T> struct Term<{n}, T> {{ static const int value = {n % 7}; }};\n"
            for n in range(count)
        )
        total = " + ".join(f"Term<{n}, float>::value" for n in range(count))
        source += f"static const int total = {total};"
        self.check(source, {"total": sum(n % 7 for n in range(count))})

    def test_two_hundred_levels_of_inheritance(self):
        plain = "struct S0 { int first; int get() { return first; } };\n" + "".join(
            f"struct S{n + 1} : S{n} {{ int v{n}; }};\n" for n in range(200)
        )
        generic = """
            template <int N> struct Chain : Chain<N - 1> { int v; };
            template <> struct Chain<0> { int first; };
            """
        self.check(
            plain + generic,
            {"s.get() + s.v199": 7, "c.first + sizeof(c)": 806},
            "S200 s = (S200)3; s.first = 4; Chain<200> c = (Chain<200>)2;",
        )

    def test_no_pattern_matches_an_empty_array(self):
        self.check(
            """
            template <class T> struct Length { static const int value = -1; };
            template <class T, int N> struct Length<T[N]> { static const int value = N; };
            """,
            {"Length<int[0]>::value": -1, "Length<int[1]>::value": 1},
        )

    def test_an_empty_array_may_be_declared_but_not_substituted(self):
        self.check("groupshared int none[0]; int unused(int i) { return none[i]; }", {"1": 1})
        self.check(
            """
            template <int N, class = int[1]> struct Fits { static const int value = 0; };
            template <int N> struct Fits<N, int[N + 0]> { static const int value = 1; };
            """,
            {"Fits<0>::value": 0, "Fits<1>::value": 1},
        )


class ManyOverloads(ValueTest):
    def test_candidates_that_are_dropped_do_not_count_as_instances(self):
        count = 300
        overloads = "#include <enable_if>\n" + "".join(
            f"template <int N> typename hlsl::enable_if<N == {i}, int>::type f() {{ return {i}; }}\n"
            for i in range(count)
        )
        calls = "int sum = 0;" + "".join(f"sum += f<{i}>();" for i in range(count))
        self.check(overloads, {"sum": sum(range(count))}, calls)
