"""Where unset values come from, and how far they spread through products and packed words."""

from harness.command import CommandTest


class UnsetRules(CommandTest):
    def command(self, body, before=""):
        self.write(
            "a.hlsl",
            f"RWStructuredBuffer<float> o; uint zero; {before}\n"
            f"[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {{\n{body}\n}}\n",
        )
        return ["run", "-T", "cs_6_0", "-w", "a.hlsl"]

    def finds(self, body, thread=0, before=""):
        with self.subTest(body):
            parts = "a.hlsl:3:", "an unset value", f"thread ({thread}, 0, 0)"
            self.refuse(1, self.command(body, before), *parts)

    def gives(self, body, value, before=""):
        with self.subTest(body):
            self.assertEqual(self.succeed(*self.command(body, before)), f"o[0..3] = {value}\n")

    def test_a_local_does_not_outlive_its_turn_of_a_loop(self):
        loop = "for (uint k = 0; k < 2; k++)"
        self.finds(f"{loop} {{ float x; if (!k) x = 1; o[i] = x; }}")
        self.finds(f"{loop} {{ float x[2]; if (!k) x[zero] = 1; o[i] = x[zero]; }}")
        function = "float f(uint k) { float x; if (!k) x = 1; return x; }"
        self.finds(f"{loop} o[i] = f(k);", before=function)
        self.gives(f"float x; {loop} {{ if (!k) x = 1; o[i] = x; }}", 1)

    def test_a_large_array_does_not_outlive_its_turn_either(self):
        sized = "[[vk::constant_id(0)]] const uint N = 9;"
        for length, index in [(5000, "zero"), (5000, 7), ("N", "zero")]:
            body = f"float x[{length}]; if (!k) x[{index}] = 1; o[i] = x[{index}];"
            self.finds(f"for (uint k = 0; k < 2; k++) {{ {body} }}", before=sized)
            self.gives(f"for (uint k = 0; k < 1; k++) {{ {body} }}", 1, sized)

    def test_an_out_parameter_starts_unset(self):
        for attribute in ["", "[noinline]"]:
            out = f"{attribute} void f(uint k, out float x) {{ if (!k) x = 1; }}"
            self.finds("float x = 2; f(i, x); o[i] = x;", 1, out)
            self.finds("float x; for (uint k = 0; k < 2; k++) { f(k, x); o[i] = x; }", 0, out)
            self.finds("o[i] = 2; f(i, o[i]);", 1, out)
            self.gives("float x; f(i, x); o[i] = i ? 1 : x;", 1, out)
            self.gives("float x = 1; f(i, x); o[i] = x;", 1, out.replace("out", "inout"))
            part = f"{attribute} void f(out float2 v) {{ v.x = 1; }}"
            self.gives("float2 v = 2; f(v); o[i] = v.x;", 1, part)
            self.finds("float2 v = 2; f(v); o[i] = v.y;", 0, part)

    def test_a_declaration_is_no_assignment_in_a_trace(self):
        body = "for (uint k = 0; k < 2; k++) { float x[2], y; x[zero] = y = 1; o[i] = x[zero]; }"
        trace = self.succeed(*self.command(body), "--trace", "0")
        self.assertEqual((trace.count("// x"), trace.count("// y")), (2, 2), trace)

    def test_a_lane_that_is_not_there(self):
        self.finds("o[i] = WaveReadLaneAt(i, i + 1);", 3)
        self.finds("if (i < 2) o[i] = WaveReadLaneAt(1.0 * i, 3);")
        self.finds("if (i < 3) o[i] = QuadReadAcrossX(i);", 2)
        self.gives("o[i] = QuadReadAcrossDiagonal(i) + i;", 3)
        self.gives("uint before = WaveReadLaneAt(i, i - 1); o[i] = i ? i - before : 1;", 1)

    def test_a_product_reads_one_row_and_one_column(self):
        rows = "float2x3 m; m[0] = float3(1, 2, 3);"
        self.gives(f"{rows} o[i] = mul(m, float3(1, 10, 100)).x;", 321)
        self.finds(f"{rows} o[i] = mul(m, float3(1, 10, 100)).y;")
        self.finds(f"{rows} o[i] = mul(float2(1, 10), m).x;")
        columns = "float2x3 m; m._m02_m12 = float2(1, 2);"
        self.gives(f"{columns} o[i] = mul(float2(1, 10), m).z;", 21)
        self.finds(f"{columns} o[i] = mul(float2(1, 10), m).y;")
        both = f"{rows} float3x4 n; n._m03_m13_m23 = 2;"
        self.gives(f"{both} o[i] = mul(m, n)[0][3];", 12)
        self.finds(f"{both} o[i] = mul(m, n)[1][3];")
        self.finds(f"{both} o[i] = mul(m, n)[0][2];")

    def test_a_cross_product_reads_the_other_components(self):
        flat = "float3 v; v.xy = float2(5, 1);"
        self.gives(f"{flat} o[i] = cross(v, float3(1, 2, 3)).z;", 9)
        self.finds(f"{flat} o[i] = cross(v, float3(1, 2, 3)).x;")
        self.finds(f"{flat} o[i] = cross(float3(1, 2, 3), v).y;")

    def test_the_halves_of_a_word_stay_apart(self):
        low = "float x; uint word = f32tof16(1.5 + zero) | f32tof16(x) << 16;"
        high = "float x; uint word = f32tof16(x) | f32tof16(1.5 + zero) << 16;"
        self.gives(f"{low} o[i] = f16tof32(word);", 1.5)
        self.finds(f"{low} o[i] = f16tof32(word >> 16);")
        self.gives(f"{high} o[i] = f16tof32(word >> 16);", 1.5)
        self.finds(f"{high} o[i] = f16tof32(word);")

    def test_the_words_of_a_double_stay_apart(self):
        split = "uint x, low, high; asuint(asdouble(x, zero + 7), low, high);"
        self.gives(f"{split} o[i] = high;", 7)
        self.finds(f"{split} o[i] = low;")
