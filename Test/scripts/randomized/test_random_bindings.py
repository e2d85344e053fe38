"""Random resources, uses and flags get glslang's sets and bindings under `hlspv glslang`."""

import random
import tempfile
import unittest
from pathlib import Path

from harness.command import CommandTest
from harness.compiler import HLSPV, needs_current_tools, succeed
from harness.module import Module

SEEDS = range(120)

# A declaration, the letter of its register, and a use. `@` is the name.
RESOURCES = [
    ("Texture2D @ {};", "t", "@.SampleLevel(smooth, 0, 0).x"),
    ("Texture2D @[3] {};", "t", "@[1].Load(0).x"),
    ("SamplerState @ {};", "s", "image.SampleLevel(@, 0, 0).x"),
    ("Buffer<float> @ {};", "t", "@[0]"),
    ("RWTexture2D<float> @ {};", "u", "@[int2(0, 0)]"),
    ("StructuredBuffer<float> @ {};", "t", "@[0]"),
    ("RWStructuredBuffer<float2> @ {};", "u", "@.IncrementCounter()"),
    ("ConsumeStructuredBuffer<float3> @ {};", "u", "@.Consume().x"),
    ("RWByteAddressBuffer @ {};", "u", "@.Load(0)"),
    ("ConstantBuffer<Numbers> @[2] {};", "b", "@[1].x"),
    ("cbuffer @ {} {{ float @x; }};", "b", "@x"),
    ("tbuffer @ {} {{ float @x; }};", "t", "@x"),
    ("Pair @ {};", "t", "@.image.Load(0).x"),
    ("Pair @ {};", "t", "@.image.SampleLevel(@.smooth, 0, 0).x"),
    ("float @;", "c", "@"),
]
# What stands before the entry, and in it. `$` is the use.
USES = [
    *[("", "r += $;")] * 8,
    ("", ""),
    ("", "if (false) r += $;"),
    ("", "{ bool on = false; if (on) r += $; }"),
    ("", "if (r > 0) r = 1; else if (1) r = 2; else r += $;"),
    ("", "if (r > 0) { return r; r += $; }"),
    ("", "while (false) r += $;"),
    ("", "switch (1) { case 0: r += $; default: break; }"),
    ("", "switch (1) { case 1: r += 1; case 2: r += $; }"),
    ("", "switch (1) { case 1: r += 1; break; case 2: r += $; }"),
    ("float get@() { return $; }", ""),
    ("float get@(bool on) { if (on) return $; return 0; }", "r += get@(false);"),
    ("static float kept@ = $;", "r += kept@;"),
]
# These still change a counter, where glslang sees no use and so lets its binding clash.
USES_WITHOUT_EFFECTS = [("", "r += false ? $ : 1;"), ("static float kept@ = $;", "")]
PLACES = [
    *[("", "")] * 6,
    *[("", ": register({r})")] * 3,
    ("", ": register({r}, space0)"),
    ("", ": register({r}, space1)"),
    ("", ": register(vs, {r}) : register(ps, {r}0)"),
    ("[[vk::binding({n})]]", ""),
    ("layout(set = 1)", ""),
    # No flag places these registers: the manual lists that as a difference.
    ("[[vk::binding({n})]]", ": register({r}0, space1)"),
    ("[[vk::binding({n}, 1)]]", ": register({r}0)"),
    ("layout(binding = {n})", ": register({r}0, space1)"),
    ("layout(set = 1)", ": register({r}0)"),
]
SHIFTS = {"--stb": 10, "--ssb": 20, "--sub": 30, "--suavb": 40, "--sib": 50, "--sbb": 60}


def random_shader(rng):
    source = """struct Numbers { float x; };
    struct Pair { Texture2D image; SamplerState smooth; };
    Texture2D image; SamplerState smooth;\n"""
    if rng.random() < 0.3:
        source += f"[[vk::global_cbuffer_binding({rng.choice(['1', '2, 1'])})]] float placed;\n"
    statements = []
    for index in range(rng.randint(3, 7)):
        declaration, letter, use = rng.choice(RESOURCES)
        before, after = rng.choice(PLACES) if letter != "c" else ("", "")
        numbers = {"r": f"{letter}{rng.randint(1, 3)}", "n": rng.randint(0, 4)}
        helper, statement = rng.choice(USES + (USES_WITHOUT_EFFECTS if letter != "u" else []))
        text = (
            f"{before.format(**numbers)} {declaration.format(after.format(**numbers))} {helper}\n"
        )
        source += text.replace("$", use).replace("@", f"r{index}")
        statements.append(statement.replace("$", use).replace("@", f"r{index}"))
    rng.shuffle(statements)
    return f"{source}float main() : SV_Target {{ float r = 0; {' '.join(statements)} return r; }}\n"


def random_flags(rng):
    flags = ["--amb"] if rng.random() < 0.8 else []
    for flag, amount in SHIFTS.items():
        if rng.random() < 0.25:
            flags.append(f"{flag} {rng.choice([amount, 2])} {rng.choice(['', '', '0', '1'])}")
    others = ["--hlsl-iomap", "--fua", "--bindings-per-resource-type"]
    flags += [flag for flag in others if rng.random() < 0.25]
    flags.append(rng.choice(["", "", "--rsb frag 2", "--rsb frag t1 3 7 b2 3 8 u1 0 2"]))
    # glslang leaves combined samplers out of these two, as the manual says.
    if not any(flag.startswith(("--stb", "--hlsl-iomap")) for flag in flags) and rng.random() < 0.4:
        flags.append("--auto-sampled-textures")
    return " ".join(flags).split()


class RandomBindings(unittest.TestCase):
    @needs_current_tools
    def test_same_as_glslang(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        compared = 0
        for seed in SEEDS:
            rng = random.Random(seed)
            source, flags = random_shader(rng), random_flags(rng)
            (folder / "test.frag").write_text(source)
            arguments = ["-D", "-V", *flags, "-e", "main", "test.frag", "-o", "test.spv"]
            with self.subTest(seed=seed, flags=flags, source=source):
                succeed("glslangValidator", "-Od", *arguments, cwd=folder)
                theirs = Module((folder / "test.spv").read_bytes()).bindings()
                succeed(HLSPV, "glslang", *arguments, cwd=folder)
                ours = Module((folder / "test.spv").read_bytes()).bindings()
                self.assertEqual(ours, {name: theirs.get(name) for name in ours})
                compared += len(ours)
        self.assertGreater(compared, 2 * len(SEEDS))


class UnseenUses(CommandTest):
    def test_a_counter_that_glslang_overlooks_comes_last(self):
        self.write(
            "test.frag",
            """RWStructuredBuffer<float> tally : register(u5); Texture2D first, second;
            static uint ticket = tally.IncrementCounter();
            float4 main() : SV_Target { return first.Load(0) + second.Load(0); }""",
        )
        self.succeed("glslang", "-D", "-V", "--amb", "-e", "main", "test.frag", "-o", "test.spv")
        self.assertEqual(
            Module(self.read("test.spv")).bindings(),
            {"first": (0, 0), "second": (0, 1), "tally@count": (0, 2)},
        )
