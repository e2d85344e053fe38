"""What the runner does as it loads a module: it specializes constants, and refuses by name."""

import json
import struct

from harness.command import CommandTest
from harness.compiler import glslang, hlsl

OUTPUT = "RWStructuredBuffer<uint> o;"
ENTRY = "[numthreads(1, 1, 1)] void main()"


class Specialization(CommandTest):
    # Each `const` becomes an OpSpecConstantOp, or a composite of them.
    SOURCE = """#version 450
        #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
        layout(constant_id = 0) const int n = 2;
        layout(constant_id = 1) const bool on = false;
        layout(local_size_x_id = 2) in;
        const int sum = n * 3 - 1, quotient = -7 / n, shifted = -64 >> n, picked = on ? n : ~n;
        const bool both = on && n > 2;
        const ivec3 vector = ivec3(n, 10, 20) + ivec3(1, 2, 3);
        const ivec2 swizzled = vector.zx;
        const int part = swizzled.y, high = int((int64_t(n) << 40) >> 39);
        layout(binding = 0) buffer B { int o[]; };
        void main() {
            int sized[n + 1];
            sized[n] = sized.length();
            int all[] = int[](sum, quotient, shifted, picked, int(both), swizzled.x, part, high,
                              sized[n], int(gl_WorkGroupSize.x));
            for (int i = 0; i < all.length(); i++)
                o[i] = all[i];
        }"""

    def test_operations_follow_their_operands(self):
        shader = glslang(self.SOURCE, "cs")
        self.assertGreater(shader.text().count("OpSpecConstantOp"), 12)
        self.write("a.spv", shader.code)
        for flags, wanted in {
            "": [5, -3, -16, -3, 0, 23, 3, 4, 3, 1],
            "--set n=5 --set on=true --set constant2=3": [14, -1, -2, 5, 1, 23, 6, 10, 6, 3],
        }.items():
            said = self.succeed("run", "a.spv", "--json", *flags.split())
            self.assertEqual(list(json.loads(said).values()), [wanted])


class ByteOrder(CommandTest):
    def test_a_module_may_be_stored_in_either(self):
        code = hlsl(f"{OUTPUT} {ENTRY} {{ o[0] = 0x01020304; }}", "cs").code
        words = struct.unpack(f"<{len(code) // 4}I", code)
        for order in "<>":
            self.write("a.spv", struct.pack(f"{order}{len(words)}I", *words))
            self.assertEqual(json.loads(self.succeed("run", "a.spv", "--json")), {"o": [16909060]})


class Refusals(CommandTest):
    def test_what_is_not_run_is_named_before_anything_starts(self):
        for profile, declarations, body, name in [
            ("cs_6_5", "", "RayQuery<0> q; o[0] = q.Proceed();", "OpTypeRayQueryKHR"),
            ("cs_6_0", "Texture2DMS<uint> t;", "o[0] = t.Load(0, 0);", "multisampled"),
            ("cs_6_2", "", "o[0] = 1;", "DenormFlushToZero"),
        ]:
            with self.subTest(name):
                self.write(
                    "a.hlsl", f'{OUTPUT} {declarations} {ENTRY} {{ printf("started"); {body} }}'
                )
                flags = ["-denorm", "ftz"] if "Denorm" in name else []
                said = self.refuse(1, ["run", "-T", profile, *flags, "a.hlsl"], name)
                self.assertNotIn("started", said)

    def test_other_stages(self):
        for profile, source, name in [
            (
                "gs_6_0",
                "struct V { float4 p : SV_Position; }; [maxvertexcount(1)]"
                "void main(point V v[1], inout PointStream<V> s) { s.Append(v[0]); }",
                "Geometry",
            ),
            ("ds_6_0", '[domain("tri")] float4 main() : SV_Position { return 0; }', "Tessellation"),
            ("lib_6_3", '[shader("raygeneration")] void main() {}', "RayGeneration"),
        ]:
            with self.subTest(name):
                self.write("a.hlsl", source)
                line = ["run", "-T", profile, "-fspv-target-env=vulkan1.2", "a.hlsl"]
                self.refuse(1, line, f"not run the stage {name}")

    def test_the_entry_point_must_be_known(self):
        entries = [
            f'[shader("compute")] [numthreads(1, 1, 1)] void {name}() {{ o[0] = {value}; }}'
            for name, value in [("a", 1), ("b", 2)]
        ]
        self.write("a.spv", hlsl(OUTPUT + "".join(entries), "lib_6_3").code)
        self.refuse(1, ["run", "a.spv"], "several entry points")
        self.refuse(1, ["run", "a.spv", "-E", "c"], "no entry point 'c'")
        self.assertEqual(self.succeed("run", "a.spv", "-E", "b"), "o[0] = 2\n")

    def test_damage(self):
        code = hlsl(f"{OUTPUT} {ENTRY} {{ o[0] = 1; }}", "cs").code

        def with_word(index, word):
            return code[: 4 * index] + struct.pack("<I", word) + code[4 * index + 4 :]

        for damaged, phrase in [
            (b"", "not a SPIR-V module"),
            (with_word(0, 1), "not a SPIR-V module"),
            (code[:20], "no entry point"),
            (with_word(3, 2**32 - 1), "claims 4294967295 ids"),
            (with_word(3, 2), "damaged"),
            (with_word(5, 17), "the OpCapability at word 5"),
            (with_word(5, 0xFFFF << 16 | 17), "the OpCapability at word 5"),
            (with_word(5, 2 << 16 | 0xFFF0), "does not know the instruction 65520"),
            (code[:-4], "ends inside a function"),
        ]:
            with self.subTest(phrase):
                self.write("a.spv", damaged)
                self.refuse(1, ["run", "a.spv"], phrase)
