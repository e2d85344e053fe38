"""Rare forms that DXC takes, with the values and layouts that they have."""

import struct

from harness.compiler import diagnostics, hlsl
from harness.gpu import Buffer, Uniforms, dispatch
from harness.module import Module
from harness.values import ValueTest


def stored(source, size, *flags, groups=(1, 1, 1)):
    """The words that a compute shader leaves in its one buffer."""
    out = Buffer(4 * size)
    dispatch(hlsl(source, "cs", *flags), {0: out}, groups)
    return out.ints()


class BitFields(ValueTest):
    def test_one_of_no_width_starts_a_word(self):
        source = """
            struct S { uint : 0; uint a : 3; uint : 0; uint : 0; uint b : 5; uint c : 5; uint : 0; };
            RWStructuredBuffer<S> cells;
            [numthreads(1, 1, 1)] void main() { S s = {5, 1, 2}; cells[1] = s; cells[0].c = sizeof(S); }
        """
        self.assertEqual(stored(source, 4), [0, 8 << 5, 5, 1 | 2 << 5])

    def test_one_of_no_width_has_no_name(self):
        self.assert_refused("struct S { uint a : 0; };", "must have 1 to 32 bits")
        self.assert_refused("struct S { uint : -1; };", "must have 0 to 32 bits")


class Intrinsics(ValueTest):
    def test_an_enum_class_is_stored_as_it_is(self):
        source = """
            enum class Small : int { Drop = -2 };
            enum class Large : uint64_t { Far = 0x300000004ull };
            RWByteAddressBuffer bytes;
            [numthreads(1, 1, 1)] void main() { bytes.Store(0, Small::Drop); bytes.Store(8, Large::Far); }
        """
        self.assertEqual(stored(source, 4), [-2, 0, 4, 3])

    def test_a_scalar_output_spreads_over_a_vector(self):
        low, high = struct.unpack("ii", struct.pack("d", 0.1))
        self.check(
            "",
            {"low.x": low, "low.y": low, "high.z": high, "whole.y": 2},
            "uint2 low; uint3 high; asuint(0.1L, low, high); float2 whole; modf(2.5, whole);",
        )


class Narrowing(ValueTest):
    def test_a_constant_within_range_draws_no_warning(self):
        cases = {
            "half r = ldexp(h, int(3))": False,
            "half r = THREE": False,
            "half r = float(0.1)": False,
            "half2 r = uint(65504)": False,
            "int16_t r = int(-3)": False,
            "uint r = int64_t(3)": False,
            "half r = int(100000)": True,
            "half r = int(-3)": True,
            "half2 r = int2(1, 2)": True,
            "int16_t r = int(40000)": True,
            "uint16_t r = int(-3)": True,
            "int16_t r = float(2)": True,
            "half r = ldexp(h, n)": True,
        }
        for statement, warns in cases.items():
            source = f"""static const int THREE = 3;
                void main(half h : H, int n : N) {{ {statement}; }}"""
            status, said = diagnostics(source, "vs", "-enable-16bit-types")
            self.assertEqual((status, "to the smaller" in said), (0, warns), statement)


class Inputs(ValueTest):
    def test_two_parameters_read_one_built_in(self):
        source = """
            RWStructuredBuffer<uint> results;
            [numthreads(1, 1, 1)] void main(uint3 group : SV_GroupID, uint again : SV_GroupID) {
                results[group.x] = 10 + again;
            }
        """
        self.assertEqual(stored(source, 3, groups=(3, 1, 1)), [10, 11, 12])

    def test_dxc_refuses_a_repeat_only_where_direct3d_has_a_signature(self):
        pixel = "float4 main(float4 a : SV_Position,\nfloat4 b : SV_Position) : SV_Target { return a + b; }"
        hlsl(pixel, "ps", "-Wno-not-dxc")
        status, said = diagnostics(pixel, "ps", "-Werror=not-dxc")
        self.assertEqual(status, 1)
        self.assertRegex(said, "test.hlsl:2:.*DXC refuses a second pixel input")
        compute = "[numthreads(1, 1, 1)] void main(uint a : SV_GroupID, uint b : SV_GroupID) {}"
        self.assertEqual(diagnostics(compute, "cs", "-Werror=not-dxc"), (0, ""))
        domain = """struct V { float4 p : P; };
            [domain("tri")] float4 main(OutputPatch<V, 3> v, uint a : SV_PrimitiveID,
                                        uint b : SV_PrimitiveID) : SV_Position { return a + b; }"""
        self.assertEqual(diagnostics(domain, "ds", "-Werror=not-dxc"), (0, ""))

    def test_inputs_that_are_no_whole_built_in_are_declared_once(self):
        for semantic in ["UV", "SV_ClipDistance"]:
            source = f"float main(float a : {semantic}, float b : {semantic}) : SV_Target {{ return a; }}"
            self.assertIn("is declared twice", diagnostics(source, "ps")[1])

    def test_barycentrics_of_one_kind_are_interpolated_alike(self):
        source = """float3 main({} float3 a : SV_Barycentrics0,
            {} float3 b : SV_Barycentrics1) : SV_Target {{ return a - b; }}"""
        for pair in [("", "sample"), ("centroid", ""), ("noperspective", "noperspective sample")]:
            status, said = diagnostics(source.format(*pair), "ps")
            self.assertEqual(status, 1)
            self.assertRegex(said, "test.hlsl:2:.*differ in interpolation")
        for pair in [("sample", "sample"), ("centroid", "noperspective sample")]:
            hlsl(source.format(*pair), "ps")


class EmptyStructs(ValueTest):
    def offset_of(self, read, members, *flags, block="cbuffer C : register(b1)"):
        """Where the shader finds a member, in a buffer whose every word is its own offset."""
        source = f"""
            struct None {{}};
            struct Nested {{ None none; }};
            struct Last {{ int x; None none[2]; }};
            struct Middle {{ int x; None none; int y; }};
            RWStructuredBuffer<int> result : register(u0);
            {block} {{ {members} }};
            [numthreads(1, 1, 1)] void main() {{ result[0] = {read}; }}
        """
        out, words = Buffer(4), struct.pack("64i", *range(0, 256, 4))
        kind = Uniforms if block.startswith("cbuffer") else Buffer
        dispatch(hlsl(source, "cs", *flags), {0: out, 1: kind(words)})
        return out.ints()[0]

    def test_they_take_rows_of_a_constant_buffer(self):
        offsets = {
            "None n": 16,
            "None n, m": 16,
            "Nested n[3]": 64,
            "None n[2][2]": 80,
            "Last n": 32,
        }
        for member, offset in offsets.items():
            for flags in [(), ("-fvk-use-gl-layout",)]:
                found = self.offset_of("b", f"int a; {member}; int b;", *flags)
                self.assertEqual(found, offset, member)
        self.assertEqual(self.offset_of("b", "int a; None n; int b;", "-fvk-use-dx-layout"), 16)

    def test_what_follows_a_struct_is_clear_of_its_rows(self):
        self.assertEqual(self.offset_of("m.y * 1000 + b", "Middle m; int b;"), 16032)

    def test_they_take_nothing_where_there_are_no_rows(self):
        members = "int a; None n[2]; int b;"
        self.assertEqual(self.offset_of("b", members, "-fvk-use-scalar-layout"), 4)
        self.assertEqual(self.offset_of("b", members, block="tbuffer T : register(t1)"), 4)


class Resources(ValueTest):
    def test_a_member_may_be_coherent(self):
        types = """
            struct Flags { globallycoherent RWTexture2D<uint> ready; RWTexture2D<float> sums; };
            struct Scan { Flags flags[1]; };
        """
        body = "while (scan.flags[0].ready[(uint2)0] == 0) {} scan.flags[0].sums[(uint2)0] = 1;"
        from_heap = """Scan scan;
            scan.flags[0].ready = ResourceDescriptorHeap[0];
            scan.flags[0].sums = ResourceDescriptorHeap[1];"""
        for outside, inside in [("Scan scan;", ""), ("", from_heap)]:
            source = f"{types} {outside} [numthreads(1, 1, 1)] void main() {{ {inside} {body} }}"
            text = hlsl(source, "cs").text()
            self.assertRegex(
                text, r"OpDecorate %(scan_flags_0__ready|ResourceDescriptorHeap) Coherent"
            )
            self.assertEqual(text.count(" Coherent"), 1)
            self.assertIn("OpLoopMerge", text)
            self.assertIn("-Wignored-attributes", diagnostics(source, "cs")[1])

    def test_a_format_stands_only_where_it_is_heeded(self):
        image = '[[vk::image_format("rgba8")]] RWTexture2D<float4>'
        for declaration in [
            f"void f() {{ {image} t = ResourceDescriptorHeap[0]; }}",
            f"void f({image} t) {{}}",
            f"{image} f() {{ return ResourceDescriptorHeap[0]; }}",
        ]:
            self.assert_refused(declaration, "'vk::image_format' does not apply")

    def test_a_buffer_that_is_only_read_does_without_a_format_that_does_not_fit(self):
        source = """[[vk::image_format("r8ui")]] {}<int> cells;
            int main() : SV_Target {{ return cells[1]; }}"""
        text = hlsl(source.format("Buffer"), "ps", "-spirv").text()
        self.assertRegex(text, r"OpTypeImage %int Buffer \d 0 0 1 Unknown")
        self.assertIn(
            "cannot hold texels", diagnostics(source.format("RWBuffer"), "ps", "-spirv")[1]
        )

    def test_a_sampler_may_come_from_the_resource_heap(self):
        source = """
            float4 main(float2 uv : UV) : SV_Target {
                Texture2D picture = ResourceDescriptorHeap[0];
                return picture.Sample((SamplerState)ResourceDescriptorHeap[1], uv);
            }
        """
        module = Module(hlsl(source, "ps").code)
        heaps = [name for name in module.names.values() if name.endswith("Heap")]
        self.assertEqual(heaps, ["ResourceDescriptorHeap"] * 2)
        native = "-fspv-target-env=vulkan1.3", "-fspv-use-descriptor-heap"
        self.assertIn("cannot hold 'SamplerState'", diagnostics(source, "ps", *native)[1])

    def test_an_overload_prefers_what_the_heap_is_for(self):
        self.check(
            "int f(SamplerState s) { return 1; } int f(Texture2D t) { return 2; }",
            {"f(SamplerDescriptorHeap[0])": 1, "f(ResourceDescriptorHeap[0])": 2},
        )
