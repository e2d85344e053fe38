"""Which calls in a template are bound where it is defined, and which where it is instantiated."""

from harness.values import ValueTest

EARLY, LATE = 1, 2

AROUND = """
    namespace n {
        struct Base { int v; };
        struct S : Base {};
        int pick(Base) { return 1; }
        int pick(Base, int) { return 1; }
        S make() { return (S)0; }
    }
    template <class T> n::S make_for() { return (n::S)0; }
    template <int N> struct Holder { n::S s; };
    %s
    namespace n {
        int pick(S) { return 2; }
        int pick(S, int) { return 2; }
    }
"""


class Calls(ValueTest):
    def check_bodies(self, bodies, expected):
        """Each is the body of a function that has `T t` and `n::S s`, where T is n::S."""
        templates = "".join(
            f"template <class T, int N> int f{i}(T t, n::S s) {{ {body} }}\n"
            for i, body in enumerate(bodies)
        )
        calls = {f"f{i}<n::S, 2>(s, s) /* {body} */": expected for i, body in enumerate(bodies)}
        self.check(AROUND % templates, calls, "n::S s = (n::S)0;")

    def test_no_argument_has_a_dependent_type(self):
        bodies = [
            "return pick(s);",
            "n::S local = t; return pick(local);",
            "typedef n::S Own; Own local = s; return pick(local);",
            "auto local = s; return pick(local);",
            "return pick((n::S)t);",
            "return pick(n::make());",
            "return pick(s, N);",
            "return pick(s, sizeof(T));",
            "return pick(s, int(t.v));",
            "const int k = t.v; return pick(s, k);",
            "return t.v + pick(s);",
            "Holder<1> h = (Holder<1>)0; return pick(h.s);",
            "__decltype(s) local = s; return pick(local);",
        ]
        self.check_bodies(bodies, EARLY)

    def test_one_dependent_argument_brings_the_namespaces_of_all(self):
        bodies = [
            "return pick(t);",
            "return pick(s, t.v);",
            "T local = s; return pick(local);",
            "using Own = T; Own local = s; return pick(local);",
            "auto local = t; return pick(local);",
            "return pick((T)s);",
            "return pick(make_for<T>());",
            "n::S some[N] = {s, s}; return pick(some[0]);",
            "Holder<N> h = (Holder<N>)0; return pick(h.s);",
            "const int k = sizeof(T); Holder<k> h = (Holder<k>)0; return pick(h.s);",
            "__decltype(t) local = s; return pick(local);",
            "struct Local { n::S s; } local = {s}; return pick(local.s);",
        ]
        self.check_bodies(bodies, LATE)

    def test_methods_of_a_struct_template(self):
        box = """
            template <class T> struct Box {
                T own;
                int fixed(n::S s) { return pick(s); }
                int open() { return pick(own); }
                int outside(T t, n::S s);
            };
            template <class U> int Box<U>::outside(U t, n::S s) { return 10 * pick(t) + pick(s); }
        """
        self.check(
            AROUND % box,
            {"b.fixed(b.own)": EARLY, "b.open()": LATE, "b.outside(b.own, b.own)": 21},
            "Box<n::S> b = (Box<n::S>)0;",
        )

    def test_vectors_belong_to_the_global_namespace_only_in_a_dependent_call(self):
        self.check(
            """
            int pick(float2) { return 1; }
            template <class T> int f(T t) { int2 v = 0; return 10 * pick(t) + pick(v); }
            int pick(int2) { return 2; }
            """,
            {"f(int2(0, 0))": 21},
        )

    def test_a_later_function_that_alone_can_take_the_call_gets_a_warning(self):
        source = """
            namespace n { struct S { int v; }; }
            template <class T> int f(n::S s) { return only(s); }
            namespace n { int only(S s) { return s.v; } }
            int g(n::S s) { return f<int>(s); }
        """
        self.assert_not_dxc(source, "declared after the template")
        self.check(source, {"g((n::S)7)": 7})
