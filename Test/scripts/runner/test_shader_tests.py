"""`hlspv test` and <hlspv/test.h>."""

import re
from xml.etree import ElementTree

from harness.command import CommandTest
from harness.compiler import validate
from harness.server import ServerTest

HEADER = "#include <hlspv/test.h>\n"
TYPES = """enum class Light { Sun, Lamp = -3 };
struct Base { uint low : 4; int high : 4; };
struct Thing : Base { Light light; float2 at[2]; bool on; };
"""
PASSES = HEADER + "TEST(fine) { CHECK(true); }\n"


class Tests(CommandTest):
    def run_tests(self, status, source, *flags, says=()):
        """The source begins on line 2."""
        self.write("a.hlsl", HEADER + source)
        return self.refuse(status, ["test", *flags, "a.hlsl"], *says)

    def verdicts(self, checks, prelude=""):
        """Makes a test of each check, and returns those that fail."""
        tests = "".join(f"TEST(t{i}) {{ {check}; }}\n" for i, check in enumerate(checks))
        said = self.run_tests(1, prelude + tests, "-enable-16bit-types")
        failed = [checks[int(i)] for i in re.findall(r"(?m)^FAILED a.hlsl:t(\d+)$", said)]
        self.assertIn(f"{len(checks) - len(failed)} passed, {len(failed)} failed\n", said)
        return failed


class Isolation(Tests):
    def test_what_the_runner_lacks_fails_only_the_test_that_uses_it(self):
        source = """RaytracingAccelerationStructure scene;
            TEST(before) { CHECK(true); }
            TEST(rays) { RayQuery<0> q; q.TraceRayInline(scene, 0, 1, (RayDesc)0); CHECK(!q.Proceed()); }
            TEST(after) { CHECK(true); }"""
        self.run_tests(1, source, says=["does not run", "FAILED a.hlsl:rays", "2 passed, 1 failed"])

    def test_each_test_keeps_what_it_shares_with_others(self):
        source = """struct Pair { float2 a; int b; };
            RWStructuredBuffer<Pair> pairs; groupshared int tile[2]; static int count = 3;
            [[vk::constant_id(1)]] const int level = 4;
            [noinline] int pick(int64_t n) {
                switch (n) { case 1: return level; case 5000000000ll: return count; }
                return 0;
            }
            TEST(first) { pairs[1].b = pick(1); CHECK_EQUAL(pairs[1].b, 4); }
            TEST_GROUP(second, 2) {
                tile[TEST_THREAD] = pick(5000000000ll) + pairs[1].b;
                GroupMemoryBarrierWithGroupSync();
                CHECK_EQUAL(tile[1 - TEST_THREAD], 2);
            }"""
        says = ["a.hlsl:13:", "in thread 1\n  left:  3", "1 passed, 1 failed"]
        for flags in ["-O0", "-O3", "-fspv-debug=vulkan-with-source", "-fspv-target-env=vulkan1.3"]:
            with self.subTest(flags):
                self.run_tests(1, source, flags, says=says)

    def test_a_test_tells_padding_from_a_forgotten_bit_field(self):
        source = """struct Padded { uint : 2; uint a : 4; }; struct Two { uint a : 4; uint b : 4; };
            RWStructuredBuffer<Padded> padded; RWStructuredBuffer<Two> two;
            TEST(whole) { Padded p; p.a = 1; padded[0] = p; CHECK(true); }
            TEST(forgetful) { Two t; t.a = 1; two[0] = t; CHECK(true); }"""
        says = ["an unset value", "FAILED a.hlsl:forgetful", "1 passed, 1 failed"]
        self.run_tests(1, source, says=says)


class Checks(Tests):
    def test_a_failure_has_its_line_its_text_and_both_values(self):
        source = "TEST(good) { CHECK(1 < 2); }\nTEST(bad)\n{\n  CHECK_EQUAL(7 % 4, 2);\n  CHECK(sizeof(int) == 3);\n}"
        self.assertEqual(
            self.run_tests(1, source, "-w"),
            "a.hlsl:5:3: error: CHECK_EQUAL(7 % 4, 2) failed\n  left:  3\n  right: 2\n"
            "a.hlsl:6:3: error: CHECK(sizeof(int) == 3) failed\n"
            "FAILED a.hlsl:bad\n1 passed, 1 failed\n",
        )

    def test_values_of_every_type_are_shown_exactly(self):
        shown = {
            ("bool", "true"): "true",
            ("int16_t", "-32768"): "-32768",
            ("uint16_t", "65535"): "65535",
            ("int", "-5"): "-5",
            ("uint", "0xFFFFFFFF"): "4294967295",
            ("int64_t", "-5000000000ll"): "-5000000000",
            ("uint64_t", "~0ull"): "18446744073709551615",
            ("half", "-1.5"): "-1.5",
            ("float", "asfloat(0x3F800001)"): "1.0000001",
            ("double", "1.0000000000000002l"): "1.0000000000000002",
            ("int3", "{1, -2, 3}"): "(1, -2, 3)",
            ("uint2x3", "{1, 2, 3, 4, 5, 6}"): "((1, 2, 3), (4, 5, 6))",
            ("int1x2", "{1, 2}"): "((1, 2))",
            ("int2x1", "{1, 2}"): "((1), (2))",
            ("Light", "Light::Lamp"): "Lamp",
            ("Light", "(Light)9"): "9",
            ("Thing", "{15, -1, Light::Lamp, 0.5, 1.5, 2.5, 3.5, true}"): "{{low = 15, high = -1}, "
            "light = Lamp, at = [(0.5, 1.5), (2.5, 3.5)], on = true}",
        }
        source = TYPES + "".join(
            f"TEST(t{i}) {{ {name} a = {value}; CHECK_EQUAL(a, a); CHECK_EQUAL(a, ({name})0); }}\n"
            for i, (name, value) in enumerate(shown)
        )
        said = self.run_tests(1, source, "-enable-16bit-types")
        self.assertEqual(re.findall("left:  (.*)", said), list(shown.values()))
        self.assertIn("right: Sun\n", said)
        self.succeed("--tests", "-enable-16bit-types", "a.hlsl", "-Fo", "a.spv")
        validate(self.read("a.spv"))

    def test_equality_and_nearness(self):
        holding = [
            "CHECK_EQUAL(-0.0f, 0)",
            "float x = 0.1; CHECK_EQUAL(x, 0.1)",
            "CHECK_EQUAL(int3(2, 2, 2), 2)",
            "CHECK_EQUAL(vector<int, 2>(1, 2), float2(1, 2))",
            "CHECK(int2(1, 2) > 0)",
            "CHECK_NEAR(1.0, 1.25, 0.25)",
            "CHECK_NEAR(inf, inf, 0)",
            "CHECK_NEAR(3u, 5u, 2)",
            "CHECK_NEAR(-1, 1, 2)",
            "CHECK_NEAR(float2(1, 1), float2(1, 3), float2(0, 2))",
            "Thing a = (Thing)0, b = a; b.at[1].y = 0.25; CHECK_NEAR(a, b, 0.25)",
        ]
        failing = [
            "CHECK_EQUAL(nan, nan)",
            "CHECK_EQUAL(1, 1.5)",
            "CHECK_EQUAL(0x100000000, 0)",
            "CHECK(int2(1, 0) > 0)",
            "CHECK_NEAR(nan, nan, inf)",
            "CHECK_NEAR(1, nan, inf)",
            "CHECK_NEAR(1.0, 1.0, nan)",
            "CHECK_NEAR(inf, -inf, 1e30)",
            "CHECK_NEAR(1.25, 1.0, 0.2)",
            "CHECK_NEAR(0u, 0xFFFFFFFFu, 2)",
            "CHECK_NEAR(0x7FFFFFFFFFFFFFFFll, -0x7FFFFFFFFFFFFFFFll, 2)",
            "CHECK_NEAR(~0ull, ~1ull, 0.5)",
            "CHECK_NEAR(float2(1, 1), float2(3, 1), float2(0, 2))",
            "Thing a = (Thing)0, b = a; b.at[1].y = 0.5; CHECK_NEAR(a, b, 0.25)",
        ]
        specials = "static float nan = asfloat(0x7FC00000), inf = asfloat(0x7F800000);\n"
        self.assertEqual(self.verdicts(holding + failing, TYPES + specials), failing)

    def test_each_argument_is_evaluated_once(self):
        source = """TEST(once) {
            int n = 0;
            CHECK(n++ < 0); CHECK_EQUAL(n++, n++); CHECK_NEAR(n++, 4 * n++, n++);
            printf("n is %d", n); }"""
        self.run_tests(1, source, "-w", says=["left:  1\n  right: 2", "right: 16\n", "n is 6\n"])

    def test_only_the_parts_of_a_large_value_that_differ_are_shown(self):
        source = """struct Table { int2 cells[900]; int last; };
            TEST(large) { Table a = (Table)0, b = a; b.cells[517].y = 4; CHECK_EQUAL(a, b); }"""
        said = self.run_tests(
            1, source, says=["at:    .cells[517]\n  left:  (0, 0)\n  right: (0, 4)"]
        )
        self.assertEqual(said.count("error"), 1)

    def test_values_that_cannot_be_compared_whole_are_refused(self):
        for pair in "(float4)0, (float3)0", "(Thing)0, (Base)0", "0, (Base)0", "texture, texture":
            with self.subTest(pair):
                source = f"{TYPES}Texture2D texture; TEST(t) {{ CHECK_EQUAL({pair}); }}"
                self.run_tests(1, source, says=["a.hlsl:5:", "one shape", "does not compile"])

    def test_wrong_arguments_are_counted_as_they_are_written(self):
        source = "TEST(t) { CHECK_EQUAL(1); CHECK_NEAR(float2(1, 2), 1, float3(1, 1, 1)); }"
        self.run_tests(1, source, says=["takes 2 arguments, but has 1", "argument 3 of"])

    def test_a_check_that_keeps_failing_is_counted(self):
        source = "TEST(t) { for (int i = 0; i < 50; i++) CHECK(i < 0);\n CHECK(false); }"
        said = self.run_tests(1, source, says=["CHECK(false)", "and 47 more"])
        self.assertEqual(said.count("CHECK(i < 0)"), 3)


class Running(Tests):
    def test_a_group_shares_memory(self):
        source = """groupshared uint slots[64];
            TEST_GROUP(mirror, 64) {
                slots[TEST_THREAD] = TEST_THREAD;
                GroupMemoryBarrierWithGroupSync();
                CHECK_EQUAL(slots[63 - TEST_THREAD] + TEST_THREAD, 63);
                CHECK_EQUAL(WaveActiveSum(1), 16);
                CHECK(TEST_THREAD != 41); }"""
        said = self.run_tests(1, source, "--wave-size", "16", says=["41) failed in thread 41\n"])
        self.assertEqual(said.count("error"), 1)

    def test_a_fault_or_an_endless_loop_fails_one_test_at_its_line(self):
        source = """static int zero = 0;
            TEST(divides) { CHECK_EQUAL(1 / zero, 0); }
            TEST(overruns) { int a[2] = {1, 2}; CHECK(a[zero + 2]); }
            TEST(loops) { while (zero == 0) {} }
            TEST(unset) { int2 v; v.x = 1; CHECK_EQUAL(v, 1); }
            TEST(fine) { zero = 1; CHECK(zero); }
            TEST(afresh) { CHECK_EQUAL(zero, 0); }"""
        said = self.run_tests(1, source, "--max-steps", "100000", "-w", says=["2 passed, 4 failed"])
        self.assertEqual(re.findall(r"a.hlsl:(\d+):\d+: error", said), ["3", "4", "5", "6"])

    def test_each_test_has_buffers_of_zeros(self):
        body = "{ CHECK_EQUAL(counts[3] + gain, 0); counts[3] = 5; CHECK_EQUAL(counts[3], 5); }\n"
        source = f"RWStructuredBuffer<int> counts; int gain;\nTEST(a) {body}TEST(b) {body}"
        self.run_tests(0, source, says=["2 passed"])

    def test_the_entry_points_of_the_file_are_left_alone(self):
        source = """[shader("raygeneration")] void rays() {}
            [numthreads(8, 1, 1)] void main() {}
            namespace a { TEST(main) {} } namespace b { TEST(main) { CHECK(false); } }"""
        said = self.run_tests(1, source, says=["FAILED a.hlsl:b::main\n1 passed"])
        self.assertNotIn("warning", said)

    def test_an_ordinary_shader_has_no_trace_of_its_tests(self):
        shader = """static float gain = 2; RWBuffer<float> log;
            float scale(float x) { %s return x * gain; }
            float4 main(float x : X) : SV_Target { return scale(x); }\n"""
        tests = "TEST_GROUP(t, 4) { gain = log[TEST_THREAD]; CHECK_NEAR(scale(1), 2, 0); }\n"
        self.write("with.hlsl", HEADER + shader % "CHECK(log[0]++);" + tests)
        self.write("without.hlsl", shader % "")
        for flags in ["-O0"], ["-O3"], ["-HV", "2018"]:
            with self.subTest(flags):
                made = [
                    self.hlspv("-T", "ps_6_0", "-Wall", *flags, name)
                    for name in ("with.hlsl", "without.hlsl")
                ]
                self.assertEqual((made[0].returncode, made[0].stderr), (0, made[1].stderr))
                self.assertEqual(made[0].stdout, made[1].stdout)


class Command(Tests):
    def test_a_folder_runs_each_test_once(self):
        self.write("tree/lib/math.hlsli", "#pragma once\n" + PASSES)
        self.write("tree/a.hlsl", '#include "lib/math.hlsli"\nTEST(own) { CHECK(false); }')
        self.write("tree/needs_context.hlsli", "Unknown x;")
        self.write("tree/host.h", "TEST(Suite, Name) {}")
        self.write("tree/README.md", HEADER)
        self.refuse(1, ["test", "tree"], "FAILED tree/a.hlsl:own\n1 passed, 1 failed\n")
        self.refuse(1, ["test", "tree/a.hlsl"], "1 passed, 1 failed\n")
        self.refuse(0, ["test", "--filter", "math*:fine", "tree"], "1 passed, 0 failed\n")

    def test_no_test_is_a_failure(self):
        self.write("empty/a.hlsl", HEADER)
        self.write("b.hlsl", PASSES)
        self.refuse(1, ["test", "empty"], "no test was found")
        self.refuse(1, ["test", "b.hlsl", "empty/a.hlsl"], "'empty/a.hlsl' has no TEST")
        self.refuse(1, ["test", "b.hlsl", "--filter", "other"], "none matches the filter")

    def test_a_wrong_command_line_has_status_two(self):
        self.write("a.hlsl", PASSES)
        self.refuse(2, ["test"], "takes a file or a folder")
        self.refuse(2, ["test", "gone.hlsl"], "gone.hlsl")
        self.refuse(2, ["test", "--nonsense", "a.hlsl"], "--nonsense")
        self.refuse(2, ["test", "--wave-size", "5", "a.hlsl"], "--wave-size")
        self.assertIn("--junit", self.succeed("--help", "test"))

    def test_flags_come_from_the_command_line_and_from_comments(self):
        body = (
            HEADER + '#include "near.h"\n#include "far.h"\nTEST(t) { CHECK(N + NEAR + FAR < 5); }'
        )
        self.write("tree/include/near.h", "#define NEAR 1")
        self.write("outside/far.h", "#define FAR 2")
        self.write("tree/a.hlsl", "// hlspv: test -I include -D N={1,2}\n" + body)
        self.write("tree/b.hlsl", "// hlspv: -T ps_6_0 -E PS -I include -D N=0\n" + body)
        self.refuse(
            1,
            ["test", "-I", "outside", "tree"],
            "tree/a.hlsl:5:",
            "FAILED tree/a.hlsl (-I include -D N=2):t\n2 passed, 1 failed",
        )

    def test_junit(self):
        self.write("tree/a.hlsl", PASSES + "TEST(bad) { CHECK(2 < 1); }")
        self.write("tree/b.hlsl", HEADER + "TEST(t) { nothing; }")
        self.refuse(1, ["test", "--junit", "out.xml", "tree"], "1 file did not compile")
        suite = ElementTree.fromstring(self.read("out.xml"))
        self.assertEqual((suite.get("tests"), suite.get("failures")), ("3", "2"))
        self.assertEqual(
            [(case.get("classname"), case.get("name"), len(case)) for case in suite],
            [("tree/a.hlsl", "fine", 0), ("tree/a.hlsl", "bad", 1), ("tree/b.hlsl", "compiles", 1)],
        )
        self.assertEqual(suite[1][0].get("message"), "CHECK(2 < 1) failed")
        self.assertIn("tree/a.hlsl:3:", suite[1][0].text)


class Editing(ServerTest):
    def test_the_editor_checks_tests_and_reads_the_comments_of_the_runner(self):
        editor = self.start()
        main = "RWBuffer<int> b; [numthreads(1, 1, 1)] void main() { b[0] = N; }\n"
        for number, comment in enumerate(
            ["run -T cs_6_0 --set b=1,2 --dispatch 2,1,1 --json", "test", "-T cs_6_0"]
        ):
            with self.subTest(comment):
                text = f"// hlspv: {comment} -D N=1\n{PASSES}{main}"
                self.assertEqual(editor.open(f"a{number}.hlsl", text), [])
                found = editor.open(f"b{number}.hlsl", text + "TEST(t) { CHECK(nothing); }")
                self.assertEqual([item["range"]["start"]["line"] for item in found], [4])
