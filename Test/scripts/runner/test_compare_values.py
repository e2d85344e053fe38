"""The values of `hlspv compare`, and the seeded inputs of `hlspv run` that it rests on."""

import json
import re
import shlex
from typing import ClassVar

from harness.command import CommandTest

FLAGS = {"cs": "-T cs_6_6", "ps": "-T ps_6_6", "vs": "-T vs_6_6"}
SWAPPED = """
#ifdef SWAP
#define PICK(a, b) EITHER(b, a)
#else
#define PICK(a, b) EITHER(a, b)
#endif
"""


def compute(declarations, body, threads=8):
    entry = f"[numthreads({threads}, 1, 1)] void main(uint3 id : SV_DispatchThreadID)"
    return f"{declarations}\n{entry} {{ uint i = id.x; {body} }}"


def floats(body, declarations=""):
    buffers = "StructuredBuffer<float> x; RWStructuredBuffer<float> o;"
    return compute(buffers + declarations, body)


class ValuesTest(CommandTest):
    def compile(self, name, source, flags):
        self.succeed(*flags.split(), "-", "-Fo", name, input=source)

    def compare(self, source, stage="cs", first="", second=""):
        """`EITHER(a, b)` in the source is `a` in the first module and `b` in the second."""
        for name, chosen, flags in ("a.spv", "a", first), ("b.spv", "b", second):
            text = f"#define EITHER(a, b) {chosen}\n{source}"
            self.compile(name, text, f"{FLAGS[stage]} {flags}")
        result = self.hlspv("compare", "--json", "a.spv", "b.spv")
        self.assertIn(result.returncode, (0, 1), result.stderr)
        return json.loads(result.stdout)["comparisons"][0]["values"]

    def check(self, verdict, source, *arguments, reason="", **options):
        """Where there is an output, each command must print its value on that output's line."""
        found = self.compare(source, *arguments, **options)
        self.assertEqual(found["verdict"], verdict, found)
        self.assertIn(reason, found["reason"] or "")
        if verdict in ("equal", "unchecked"):
            return found
        self.assertNotEqual(*found["values"])
        for command, value in zip(found["commands"], found["values"], strict=True):
            if value == "no such output":
                continue
            printed = self.succeed(*shlex.split(command)[1:])
            lines = dict(line.split(" = ", 1) for line in printed.splitlines())
            name = max((name for name in lines if found["output"].startswith(name)), key=len)
            member = found["output"][len(name) :].rpartition(".")[2]
            if member:
                self.assertRegex(lines[name], re.escape(f"{member} = {value}") + "[,}]")
            else:
                self.assertEqual(lines[name], value)
        return found


class Differences(ValuesTest):
    def test_equal_modules_are_reached_whole(self):
        source = floats("if (x[i] > 0.5) o[i] = sin(x[i]); else o[i] = x[i + 1];")
        found = self.check("equal", source, first="-O0")
        self.assertEqual(found["reached"], found["instructions"])

    def test_a_small_change_of_a_constant(self):
        self.check("different", floats("o[i] = x[i] * EITHER(0.3, 0.3002);"))

    def test_each_kind_of_output(self):
        position = "float4 main(float4 p : POSITION, out float2 uv : UV) : SV_Position"
        pixel = "float4 main(float2 uv : UV, nointerpolation uint n : N, out float z : SV_Depth) : SV_Target"
        items = "struct S { uint n; float2 at; }; RWStructuredBuffer<S> o;"
        cases = [
            ("SV_Position", "vs", f"{position} {{ uv = p.xy; return EITHER(p, p.yxzw); }}"),
            ("UV", "vs", f"{position} {{ uv = EITHER(p.xy, p.xz); return p; }}"),
            ("SV_Target", "ps", f"{pixel} {{ z = 0; return EITHER(uv.xyxy, uv.xyyy); }}"),
            ("SV_Target", "ps", f"{pixel} {{ z = 2; return n == 3 ? EITHER(1, 2) : 0; }}"),
            ("SV_Depth", "ps", f"{pixel} {{ z = EITHER(uv.x, uv.y); return 1; }}"),
            ("SV_Depth", "ps", "void main(float a : A) { clip(a - EITHER(0.5, 0.6)); }"),
            (r"o\[\d+\]\.at", "cs", compute(items, "o[i].at.y += EITHER(1, 2);")),
            (
                r"o\.counter",
                "cs",
                compute(items, "EITHER(o.IncrementCounter(), o.DecrementCounter());"),
            ),
            (
                r"o\[\d+, \d+\]",
                "cs",
                compute("RWTexture2D<float2> o;", "o[id.xy] *= EITHER(2, 3);"),
            ),
            (r"o\[1\]\[\d+\]", "cs", compute("RWBuffer<int> o[2];", "o[1][i] = EITHER(-7, -8);")),
            ("o", "cs", compute("RWBuffer<int> o, p;", "p[i] = 9; EITHER(, o[i] = 9);")),
        ]
        for output, stage, source in cases:
            with self.subTest(source):
                self.assertRegex(self.check("different", source, stage)["output"], "^" + output)

    def test_each_kind_of_input(self):
        declarations = """Texture2D<float> maps[], other; SamplerState s, t; uint2 pair;
            [[vk::constant_id(0)]] const float gain = 0;"""
        for change in [
            "maps[EITHER(0, 1)].SampleLevel(s, x[i], 0)",
            "other.SampleLevel(EITHER(s, t), x[i] * 4, 0) + other.SampleLevel(EITHER(t, s), 0, 0)",
            "EITHER(pair.x, pair.y)",
            "EITHER(1 + gain, 1 - gain)",
            "EITHER(id.y, id.z) + 0.5",
        ]:
            with self.subTest(change):
                self.check("different", floats(f"o[i] = {change};", declarations))

    def test_the_built_in_inputs_of_a_pixel(self):
        inputs = "float4 p : SV_Position, bool front : SV_IsFrontFace, uint n : SV_PrimitiveID"
        for change in "EITHER(p.w, 1 / p.w)", "front ? 1 : EITHER(2, 3)", "1 + n * EITHER(2, 3)":
            with self.subTest(change):
                source = f"float main({inputs}) : SV_Target {{ return {change}; }}"
                self.check("different", source, "ps")

    def test_a_branch_that_chance_would_miss(self):
        body = """o[i] = 1;
            [branch] if (mode == 7001) { o[i] = x[i]; [branch] if (kind == 6002) o[i] = EITHER(2, 3); }"""
        self.check("different", floats(body, "uint mode, kind;"))

    def test_code_that_is_not_reached_is_counted(self):
        body = "o[i] = x[i]; [branch] if (n * n * n + n == 1234567) o[i] = EITHER(sin, cos)(x[i]);"
        found = self.check("equal", floats(body, "uint n;"))
        self.assertLess(found["reached"][0], found["instructions"][0])


class Likeness(ValuesTest):
    SOURCE = compute(
        """cbuffer EITHER(Frame, %s) { %s };
        struct Item { EITHER(float3 a; float b, %s); }; RWStructuredBuffer<Item> o;""",
        "o[i].a = o[i].b * colour + power;",
    )

    def variant(
        self, block="Frame", members="float3 colour; float power;", item="float3 a; float b"
    ):
        return self.SOURCE % (block, members, item)

    def test_layouts_and_bindings(self):
        self.check("equal", self.variant(), second="-fvk-use-scalar-layout -fvk-u-shift 9 0")

    def test_stripped_names(self):
        self.check("equal", self.variant(), second="--strip-names")

    def test_a_renamed_resource(self):
        self.check("equal", self.variant(block="View"))

    def test_the_command_follows_a_renamed_resource(self):
        source = compute(
            "Buffer<float> EITHER(a, b); RWStructuredBuffer<float> o;",
            "o[i] = EITHER(a[i], -b[i]);",
        )
        first, second = self.check("different", source)["values"]
        self.assertEqual(float(first), -float(second))

    def test_members_that_move_or_are_added(self):
        members = "EITHER(float3 colour; float power, float power; float more; float3 colour);"
        self.check("equal", self.variant(members=members, item="float b; float3 a"))

    def test_the_views_of_a_heap(self):
        views = ["RWBuffer<uint> a = ResourceDescriptorHeap[0]; a[i] = 50;"]
        views += ["RWTexture2D<float> b = ResourceDescriptorHeap[0]; b[id.xy] = 60;"]
        self.check("equal", compute("", f"EITHER({views[0]} {views[1]}, {views[1]} {views[0]})"))


class Rounding(ValuesTest):
    SUM = "precise float s = EITHER((x[i] + x[i + 1]) * x[i + 2], x[i] * x[i + 2] + x[i + 1] * x[i + 2]);"

    def test_the_last_bits(self):
        self.check("rounding", floats(self.SUM + "o[i] = s;"))

    def test_magnified(self):
        found = self.check("rounding", floats(self.SUM + "o[i] = frac(sin(s) * 43758.5453);"))
        self.assertGreater(abs(float(found["values"][0]) - float(found["values"][1])), 1e-4)

    def test_a_tipped_branch(self):
        body = "precise float y = EITHER(x[i] / 7 * 7, x[i] / 3 * 3); o[i] = y < x[i] ? 10 : 20;"
        self.assertEqual(sorted(self.check("rounding", floats(body))["values"]), ["10", "20"])

    def test_packed_in_a_word(self):
        self.check("rounding", floats(self.SUM + "w[i] = asuint(abs(s));", "RWBuffer<uint> w;"))

    def test_it_hides_no_real_difference_beside_it(self):
        body = "o[i] = i == 5 ? x[i] + EITHER(0, 0.001) : frac(sin(s) * 43758.5453);"
        self.assertEqual(self.check("different", floats(self.SUM + body))["output"], "o[5]")

    def test_it_prolongs_the_search(self):
        body = self.SUM + "o[i] = s;"
        excused = self.check("rounding", floats(body))
        equal = self.check(
            "equal", floats(body.replace("EITHER(", "FIRST("), "\n#define FIRST(a, b) a")
        )
        self.assertGreater(excused["runs"], equal["runs"])

    def test_exact_arithmetic_is_not_excused(self):
        self.check("different", floats("o[i] = floor((i + 0.5) * 2) - EITHER(0, 1);"))
        self.check("different", floats("o[i] = (i + 0.0) * 100003 + EITHER(700001, 700003);"))


class Undefined(ValuesTest):
    KEPT = "-O0 --keep-faults"
    # Only the first module has these.
    FAULTS: ClassVar = {
        "nothing set": "float y EITHER(, = 5); if (x[i] > 0.5) y = 1; o[i] = y;",
        "out of its bounds": "float a[2] = {1, 2}; o[i] = a[EITHER(i, min(i, 1))];",
        "by zero": "o[i] = 8 / EITHER(i, max(i, 1));",
        "lower bound": "o[i] = EITHER(clamp(0.5, x[i], 0.25), max(x[i], 0.25));",
    }
    # Both have these, and make something else of them.
    CASES: ClassVar = {
        "nothing set": "float y; if (i) y = 1; o[i] = y + EITHER(0, !i);",
        "out of its bounds": "float a[2] = {1, 2}; o[i] = a[i] + EITHER(0, (i > 1));",
        "by zero": "o[i] = 8 / i % 5 + EITHER(0, !i);",
        "lower bound": "o[i] = clamp(x[i], 2, 1) + EITHER(0, 1);",
        "NaN": "float y = sqrt(x[i] - 0.5); o[i] = EITHER(y < 0.5, !(y >= 0.5)) ? 1 : 2;",
    }

    def test_each_cause(self):
        for reason, body in self.CASES.items():
            with self.subTest(reason):
                self.check(
                    "undefined", floats(body), first=self.KEPT, second=self.KEPT, reason=reason
                )

    def test_the_sign_of_a_zero(self):
        body = "precise float y = EITHER(-x[i], 0 - x[i]); w[i] = asuint(y);"
        self.check("undefined", floats(body, "RWBuffer<uint> w;"), reason="negative zero")

    def test_a_race(self):
        source = floats("cell = i; o[i] = cell + EITHER(0.25, 0.5);", "groupshared uint cell;")
        self.check("undefined", source, first=self.KEPT, second=self.KEPT, reason="race")

    def test_it_hides_no_real_difference_beside_it(self):
        for body in self.CASES.values():
            with self.subTest(body):
                source = floats(body + "o[100 + i] = EITHER(3, 4);")
                found = self.check("different", source, first=self.KEPT, second=self.KEPT)
                self.assertEqual(found["output"], "o[100]")

    def test_a_new_nan_is_a_difference(self):
        self.check("different", floats("o[i] = sqrt(EITHER(1, -1) * (1 + abs(x[i])));"))


class Unchecked(ValuesTest):
    def test_nothing_is_written(self):
        source = floats("if (n * n * n + n == 1234567) o[i] = 1;", "uint n;")
        self.check("unchecked", source, reason="wrote nothing")

    def test_nans_beside_a_constant(self):
        body = "o[i] = float4(sqrt(-1 - abs(o[i].xyz)) * EITHER(2, 3), 1);"
        self.check("unchecked", compute("RWStructuredBuffer<float4> o;", body), reason="NaNs")

    def test_what_the_runner_lacks(self):
        source = floats("o[i] = t.Load(id.xy, 0);", "Texture2DMS<float> t;")
        self.check("unchecked", source, reason="multisampled")


class LoneFaults(ValuesTest):
    """A fault that only one module has is a difference, whatever the runner makes of it."""

    def check_stop(self, source, message):
        """The second module's command must stop at the fault, and the first's must not."""
        found = self.compare(source, first=Undefined.KEPT, second=Undefined.KEPT)
        self.assertEqual(
            (found["verdict"], found["values"]), ("different", ["finished", "stopped"])
        )
        self.assertIn(message, found["reason"])
        sound, faulty = (shlex.split(command)[1:] for command in found["commands"])
        self.succeed(*sound)
        self.assertIn(message, self.hlspv(*faulty).stderr)

    def test_a_write_out_of_bounds(self):
        body = "cells[i % 8 * EITHER(1, 8)] = 3; o[i] = x[i];"
        self.check_stop(floats(body, "groupshared uint cells[32];"), "index 32")

    def test_an_endless_loop(self):
        body = "[loop] for (uint n = 0; n != 4; n += EITHER(1, 8)) o[i] = 5;"
        self.check_stop(floats(body), "has not ended")

    def test_a_barrier_that_is_taken_out(self):
        body = """cells[i % 64] = i; EITHER(GroupMemoryBarrierWithGroupSync(), );
            uint first = cells[0]; if (i == 40 && !id.y && !id.z) o[0] = first + 7;"""
        declarations = "groupshared uint cells[64]; RWStructuredBuffer<uint> o;"
        self.check_stop(compute(declarations, body, threads=64), "'cells'")

    def test_an_undefined_value(self):
        for reason, body in Undefined.FAULTS.items():
            for swap in "", "-DSWAP":
                with self.subTest(reason, swap=swap):
                    flags = f"{Undefined.KEPT} {swap}"
                    source = floats(body.replace("EITHER", "PICK"), SWAPPED)
                    found = self.check(
                        "different", source, first=flags, second=flags, reason=reason
                    )
                    self.assertIn("only the second" if swap else "only the first", found["reason"])

    def test_a_race_in_both_does_not_excuse_another_place(self):
        body = "cell = i; o[i % 64 + EITHER(0, 100)] = cell + 0.5;"
        source = compute("groupshared uint cell; RWStructuredBuffer<float> o;", body, threads=64)
        self.check("different", source, first=Undefined.KEPT, second=Undefined.KEPT)


class Seeds(CommandTest):
    COPY = floats("o[i] = x[i] + gain;", "float gain;")

    def values(self, source, *flags):
        self.write("a.hlsl", source)
        return json.loads(self.succeed("run", "-T", "cs_6_6", "a.hlsl", "--json", *flags))["o"]

    def test_a_seed_always_gives_the_same(self):
        first = self.values(self.COPY, "--seed", "1")
        self.assertEqual(self.values(self.COPY, "--seed", "1"), first)
        self.assertNotEqual(self.values(self.COPY, "--seed", "2")[:8], first[:8])

    def test_a_later_seed_changes_some_and_may_favour_a_number(self):
        pairs = list(
            zip(*(self.values(self.COPY, "--seed", s) for s in ("1", "1,2:77")), strict=True)
        )
        changed = [second for first, second in pairs if first != second]
        self.assertAlmostEqual(len(changed) / len(pairs), 1 / 4, delta=0.05)
        self.assertIn(77, changed)

    def test_set_overrules_it(self):
        flags = "--seed", "1", "--set", "gain=2", "--set", "x[3]=5"
        self.assertEqual(self.values(self.COPY, *flags)[3], 7)

    def test_wrong_seeds(self):
        self.write("a.hlsl", self.COPY)
        for seed in "x", "1,", "1:", "-1", "4294967296", ",".join("1" * 9):
            self.refuse(2, ["run", "-T", "cs_6_6", "a.hlsl", f"--seed={seed}"], "--seed takes")

    def test_a_wider_view_is_the_same_buffer(self):
        source = compute("RWByteAddressBuffer o;", "o.InterlockedAdd64(0, 0x200000001ull);", 1)
        self.assertEqual(self.values(source, "--set", "o=10,20"), [11, 22])
