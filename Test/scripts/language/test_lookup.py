"""What a name means: namespaces, `using`, arguments' namespaces, and what a template can see."""

from harness.values import ValueTest


class Directives(ValueTest):
    def test_imported_functions_join_those_of_the_common_namespace(self):
        self.check(
            """
            namespace whole { int kind(int) { return 1; } }
            int kind(float) { return 2; }
            namespace user {
                using namespace whole;
                int both() { return 10 * kind(1) + kind(1.5f); }
            }
            """,
            {"user::both()": 12},
        )

    def test_a_later_function_does_not_hide_one_that_its_namespace_imports(self):
        self.check(
            """
            namespace whole { int kind(int) { return 1; } }
            using namespace whole;
            int kind(float) { return 2; }
            """,
            {"kind(count)": 1, "kind(share)": 2},
            "int count = 3; float share = 0.5;",
        )

    def test_a_nearer_name_hides_an_imported_one(self):
        self.check(
            """
            namespace far { static const int k = 1, only = 4; }
            namespace near {
                static const int k = 2;
                namespace inner { using namespace far; int get() { return 10 * k + only; } }
                int local() { using namespace far; return k; }
            }
            """,
            {"near::inner::get()": 24, "near::local()": 2},
        )

    def test_a_nearer_name_hides_one_that_was_declared_after_it(self):
        self.check(
            """
            struct Base { int inherited; };
            struct Part : Base { int own; int sum(); };
            namespace tools { static const int near = 3; }
            static const int own = 100, inherited = 200, near = 300;
            int Part::sum() { return 10 * inherited + own; }
            namespace tools { int get() { return near; } }
            namespace user { namespace source { static const int late = 4; } using namespace source; }
            static const int late = 400;
            namespace user { int get() { return late; } }
            """,
            {"part.sum()": 12, "tools::get()": 3, "user::get()": 4},
            "Part part = { 1, 2 };",
        )

    def test_a_sibling_hides_the_global_name(self):
        self.check(
            """
            static const int k = 1;
            namespace outer {
                namespace source { static const int k = 2; }
                namespace user { using namespace source; int get() { return k; } }
            }
            """,
            {"outer::user::get()": 2},
        )

    def test_a_qualified_name_follows_directives_only_when_it_must(self):
        self.check(
            """
            namespace deep { int f(int) { return 1; } int g(int) { return 3; } }
            namespace other { int g(float) { return 4; } }
            namespace front {
                using namespace deep;
                using namespace other;
                int f(float) { return 2; }
            }
            """,
            {"front::f(0)": 2, "front::g(0)": 3, "front::g(0.5f)": 4},
        )

    def test_two_meanings_are_ambiguous_unless_they_are_one(self):
        source = """
            namespace a { static const int k = 1; typedef float real; struct S {}; }
            namespace b { static const int k = 2; typedef float real; using a::S; }
            using namespace a;
            using namespace b;
            """
        self.assert_quiet(source + "real f(S s) { return 0; }")
        self.assert_not_dxc(source + "int f() { return k; }", "the name 'k' is ambiguous")


class Declarations(ValueTest):
    def test_using_takes_the_overloads_of_its_moment(self):
        self.check(
            """
            namespace n { int f(float) { return 1; } }
            using n::f;
            using n::f;
            namespace n { int f(int) { return 2; } }
            """,
            {"f(0)": 1, "n::f(0)": 2},
        )

    def test_using_joins_a_base_s_methods_and_own_ones_hide_them(self):
        self.check(
            """
            struct Base { int v; int f(int) { return 1; } int f(float) { return 2; } };
            struct Joins : Base { using Base::f; int f(float) { return 3; } };
            struct Hides : Base { int f(float) { return 4; } };
            """,
            {"j.f(0)": 1, "j.f(0.5f)": 3, "h.f(0)": 4},
            "Joins j = {0}; Hides h = {0};",
        )

    def test_a_struct_sees_the_name_of_its_base(self):
        self.check(
            """
            namespace n { template <class T> struct Box { T v; T get() { return v; } }; }
            struct Wide : n::Box<int> { int get() { return 2 * Box::get(); } };
            """,
            {"w.get()": 14},
            "Wide w = {7};",
        )


class AsInDxc(ValueTest):
    def test_a_cbuffer_s_members_leave_its_namespace_if_nothing_else_has_their_names(self):
        self.check(
            """
            static const int kept = 1;
            namespace n { cbuffer Values { int3 lent; int2 kept; } }
            """,
            {"sizeof(lent)": 12, "kept": 1, "sizeof(n::kept)": 8},
        )

    def test_is_same_is_declared_until_a_library_replaces_it(self):
        self.check("", {"std::is_same<int, int>::value": 1, "std::is_same<int, uint>::value": 0})
        own = "namespace std { template <class, class> struct is_same { enum { value = 5 }; }; }"
        self.check(own, {"std::is_same<int, int>::value": 5})


class Arguments(ValueTest):
    def test_bases_template_arguments_and_elements_bring_their_namespaces(self):
        self.check(
            """
            namespace n {
                struct S { int v; };
                enum E { ONE = 1 };
                template <class T> int size(T) { return sizeof(T); }
            }
            struct Derived : n::S { int w; };
            template <class T> struct Triple { T items[3]; };
            """,
            {"size(d)": 8, "size(t)": 12, "size(many)": 20, "size(n::ONE)": 4},
            "Derived d = (Derived)0; Triple<n::S> t = (Triple<n::S>)0; n::S many[5] = (n::S[5])0;",
        )

    def test_a_namespace_may_repeat_a_global_function_of_vectors(self):
        self.check(
            """
            int f(float2) { return 1; }
            namespace n { int f(float2) { return 2; } int call() { return f(float2(0, 0)); } }
            """,
            {"n::call()": 2},
        )


class Templates(ValueTest):
    def test_a_later_overload_is_seen_only_through_an_argument(self):
        self.check(
            """
            int kind(float) { return 1; }
            template <class T> int ask(T v) { return kind(v); }
            struct S { int v; };
            int kind(int) { return 2; }
            int kind(S) { return 3; }
            int kind(int2) { return 4; }
            """,
            {"ask(7)": 1, "ask((S)0)": 3, "ask(int2(0, 0))": 4, "kind(7)": 2},
        )

    def test_a_full_specialization_is_no_template(self):
        self.check(
            """
            int kind(float2) { return 1; }
            template <class T> struct S;
            template <> struct S<int> { static int ask() { return kind(int2(0, 0)) + only(0); } };
            int kind(int2) { return 2; }
            int only(int) { return 10; }
            """,
            {"S<int>::ask()": 11},
        )

    def test_later_variables_and_directives_are_not_seen(self):
        self.check(
            """
            static const int k = 1;
            namespace n {
                namespace inner { static const int k = 20; }
                template <class T> T get() { return k; }
                using namespace inner;
            }
            namespace m { template <class T> T get() { return k; } static const int k = 300; }
            """,
            {"n::get<int>()": 1, "m::get<int>()": 1},
        )

    def test_a_bare_name_passes_over_a_dependent_base(self):
        self.check(
            """
            static const int k = 1;
            template <class T> struct Base { static const int k = 2; int field; };
            template <class T> struct Open : Base<T> {
                using Base<T>::field;
                int get() { return 1000 * k + 100 * Base<T>::k + 10 * this.k + field; }
            };
            template <class T> struct Fixed : Base<int> { int get() { return k; } };
            """,
            {"o.get()": 1225, "f.get()": 2},
            "Open<int> o = {5}; Fixed<float> f = {0};",
        )

    def test_a_template_s_alias_of_a_fixed_type_is_no_dependent_base(self):
        self.check(
            """
            static const int k = 1;
            template <class T> struct Base { static const int k = 2; };
            template <class T> struct Outer {
                using Fixed = Base<int>;
                using Open = Base<T>;
                struct A : Fixed { static int get() { return k; } };
                struct B : Open { static int get() { return k; } };
            };
            """,
            {"Outer<int>::A::get()": 2, "Outer<int>::B::get()": 1},
        )

    def test_what_nothing_else_can_mean_gets_a_warning(self):
        later = "template <class T> T f(T v) { return g(v); } int g(int v) { return v + 1; }"
        self.check(later, {"f(1)": 2})
        self.assert_not_dxc(later + "int h() { return f(1); }", "declared after the template")
        based = "struct B { int v; }; template <class T> struct D : T { int f() { return v; } };"
        self.check(based, {"d.f()": 3}, "D<B> d = {3};")
        self.assert_not_dxc(based + "int h(D<B> d) { return d.f(); }", "a base that depends")


class Blocks(ValueTest):
    def test_a_name_has_its_outer_meaning_again_after_a_block(self):
        many = "".join(f"int v{i} = {i}; " for i in range(40))
        self.check(
            f"""
            static const int k = 1, v39 = 100;
            template <typename T> struct Box {{ static const T k = 7; }};
            int first() {{ int k = 2; {{ int k = 3, abs = Box<int>::k; }} return k; }}
            int second() {{ {{ {many} }} {{ int other = 5; }} return abs(-k) + v39; }}
            """,
            {"first()": 2, "second()": 101},
        )
        self.assert_refused("int f() { { int gone; } { int here; return gone; } }", "unknown name")

    def test_a_local_struct_keeps_the_names_of_its_block(self):
        self.check(
            """
            auto make() {
                const int k = 4;
                struct Local { template <typename T> T times(T x) { return x * k; } };
                return (Local)0;
            }
            int other() { const int k = 9; { const int k = 8; } return k; }
            """,
            {"make().times(other())": 36},
            flags=("-HV", "202x"),
        )


class BuiltInNamespaces(ValueTest):
    def test_a_directive_ends_with_its_block(self):
        use = "int get() { return DeviceScope; }"
        for opened in [
            "void f() { using namespace vk; }",
            "void f() { using vk::DeviceScope; }",
            "namespace n { using namespace vk; }",
            "namespace vk {}",
        ]:
            with self.subTest(opened):
                self.assert_refused(opened + use, "unknown name 'DeviceScope'")
        self.assert_refused("void f() { { using namespace dx; } HitObject h; }", "unknown type")

    def test_names_are_found_while_it_is_in_force(self):
        self.check(
            """
            namespace n { using namespace vk; int inside() { return DeviceScope; } }
            namespace vk { namespace own { int inside() { return WorkgroupScope; } } }
            int through() { using namespace n; return SubgroupScope; }
            int named() { using vk::InvocationScope; return InvocationScope; }
            """,
            {"n::inside()": 1, "vk::own::inside()": 2, "through()": 3, "named()": 4},
        )
