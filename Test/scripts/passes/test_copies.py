"""A copy out of a buffer reads only what is used, yet holds what was there when it was made."""

import unittest

from harness.compiler import hlsl
from harness.gpu import Buffer, Uniforms, dispatch, ints

LENGTH = 256
DECLARATIONS = f"""
    struct B {{ int4 first; int4 v[{LENGTH}]; }};
    RWStructuredBuffer<int> data : register(u0);
    ConstantBuffer<B> constants : register(b1);
    StructuredBuffer<B> elements : register(t2);
    RWStructuredBuffer<B> changing : register(u3);
    ByteAddressBuffer bytes : register(t4);
    RWByteAddressBuffer changing_bytes : register(u5);"""
INDICES = [7, LENGTH - 1]


def stored(index):
    """What v[index].y holds."""
    return 4 + 4 * index + 1


class Copies(unittest.TestCase):
    def run_body(self, body, before="", expected=stored):
        """The body leaves its answer in `r`. Returns the default module's text."""
        source = f"""{DECLARATIONS} {before}
            [numthreads(1, 1, 1)] void main() {{ int i = data[0], r; {body} data[0] = r; }}"""
        contents = ints(*range(4 + 4 * LENGTH))
        for flags in (["-O0"], ["-fspv-debug=vulkan"], []):
            shader = hlsl(source, "cs", *flags)
            for index in INDICES:
                data = Buffer(ints(index))
                buffers = {number: Buffer(contents) for number in range(2, 6)}
                dispatch(shader, {0: data, 1: Uniforms(contents), **buffers})
                self.assertEqual(data.ints(), [expected(index)], flags)
        return shader.text()

    def assert_direct(self, body, before=""):
        text = self.run_body(body, before)
        self.assertNotIn("OpLoopMerge", text)
        self.assertNotRegex(text, r"OpVariable \S+ Function")

    def test_a_result(self):
        self.assert_direct("r = get().v[i].y;", "B get() { return constants; }")

    def test_a_result_that_is_returned_early(self):
        get = "B get() { for (;;) return constants; }"
        self.assert_direct("r = get().v[i].y;", get)

    def test_a_static_filled_member_by_member(self):
        static = "static const B kept = {constants.first, constants.v};"
        self.assert_direct("r = kept.v[i].y;", static)

    def test_a_static_filled_by_a_function(self):
        static = "B get() { return constants; } static const B kept = get();"
        self.assert_direct("r = kept.v[i].y;", static)

    def test_a_local_of_which_another_member_changes(self):
        self.assert_direct("B b; b = elements[0]; b.first = 0; r = b.v[i].y + b.first.x;")

    def test_an_element_of_a_buffer_that_is_not_written_meanwhile(self):
        at = "int at(B b, int i) { return b.v[i].y; }"
        self.assert_direct("B b = changing[0]; r = at(b, i);", at)

    def test_a_raw_load(self):
        self.assert_direct("B b = bytes.Load<B>(0); r = b.v[i].y;")
        self.assert_direct("r = changing_bytes.Load<B>(0).v[i].y;")

    def test_a_store_between_the_copy_and_its_use_is_not_seen(self):
        self.run_body("B b = changing[0]; changing[0].v[i] = -1; r = b.v[i].y;")
        self.run_body("B b = changing[0]; changing[0].v[7] = -1; r = b.v[7].y;", "", lambda _: 33)
        self.run_body(
            "B b = changing_bytes.Load<B>(0); changing_bytes.Store4(16 + 16 * i, 0); r = b.v[i].y;"
        )

    def test_nor_is_a_store_later_in_a_loop(self):
        self.run_body("""
            B b = changing[0];
            for (int n = 0; n < min(i, 2); n++) { r = b.v[i].y; changing[0].v[i] = -1; }""")

    def test_a_store_to_the_copy_is_seen(self):
        body = "B b = elements[0]; if (i == 7) b.v[i] = 1; r = b.v[i].y;"
        self.run_body(body, "", lambda index: 1 if index == 7 else stored(index))

    def test_a_copy_made_on_one_path(self):
        body = "B b = (B)0; if (i == 7) b = elements[0]; r = b.v[i].y;"
        self.run_body(body, "", lambda index: stored(index) if index == 7 else 0)

    def test_a_whole_raw_copy_is_a_loop(self):
        body = """
            changing_bytes.Store4(16 + 16 * i, 0);
            changing_bytes.Store<B>(0, bytes.Load<B>(0));
            r = changing_bytes.Load(20 + 16 * i);"""
        self.assertLess(self.run_body(body).count("OpLoad"), 30)

    def test_raw_bit_fields_and_sixteen_bits(self):
        source = """
            struct P { uint a : 1; uint b : 7; uint16_t h[3]; uint16_t last; };
            struct Q { P p[2]; };
            RWStructuredBuffer<int> data : register(u0);
            ByteAddressBuffer bytes : register(t1);
            [numthreads(1, 1, 1)] void main() {
                Q q = bytes.Load<Q>(0);
                int i = data[0];
                data[0] = q.p[i].b + 100 * q.p[i].a; data[1] = q.p[i].h[i]; data[2] = q.p[i].last;
            }"""
        data = Buffer(ints(1, 0, 0))
        contents = Buffer(ints(0, 0, 0, 5 << 1 | 1, 7 << 16 | 6, 9 << 16 | 8))
        dispatch(hlsl(source, "cs", "-enable-16bit-types"), {0: data, 1: contents})
        self.assertEqual(data.ints(), [105, 7, 9])


if __name__ == "__main__":
    unittest.main()
