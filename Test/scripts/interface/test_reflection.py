"""Reflection JSON, against its schema and against what SPIRV-Cross reads from the same module."""

import json
import tempfile
import unittest
from pathlib import Path

import jsonschema

from harness.compiler import HLSPV, ROOT, run, succeed
from scripts.passes.test_modules import cases

TESTS = ROOT / "Test"
SCHEMA = json.loads((ROOT / "docs/reflection.schema.json").read_text())
KINDS = {
    "ubos": {"uniform buffer"},
    "ssbos": {"storage buffer"},
    "separate_samplers": {"sampler"},
    "separate_images": {"sampled image", "uniform texel buffer"},
    "textures": {"combined image sampler"},
    "images": {"storage image", "storage texel buffer"},
    "subpass_inputs": {"input attachment"},
    "acceleration_structures": {"acceleration structure"},
    "push_constants": {"push constants"},
}


def reflect(folder, *arguments):
    """The reflection and the path of the module, or None if there is no one module."""
    module = Path(folder, "module.spv")
    module.unlink(missing_ok=True)
    result = run(HLSPV, *arguments, "-Fo", module, "--reflect", "-", cwd=TESTS)
    return (json.loads(result.stdout), module) if module.exists() else None


def golden_cases():
    """Those that compile one file with DXC's flags."""
    return [[*words, name] for name, words in cases() if not words or words[0].startswith("-")]


def our_offsets(layout, start=0):
    """Those of the leaves, with one element standing for an array."""
    if "element" in layout:
        yield from our_offsets(layout["element"], start)
    elif "members" in layout:
        for member in layout["members"]:
            yield from our_offsets(member, start + member["offset"])
    else:
        yield start


def their_offsets(types, name, start=0):
    if "members" not in types.get(name, {}):
        yield start
        return
    for member in types[name]["members"]:
        inner = "" if member.get("physical_pointer") else member["type"]
        yield from their_offsets(types, inner, start + member["offset"])


def slot(resource):
    return resource.get("set"), resource.get("binding")


class Reflection(unittest.TestCase):
    def compare_resources(self, ours, theirs):
        for key, kinds in KINDS.items():
            live = [each for each in ours["resources"] if each["live"] and each["kind"] in kinds]
            found = theirs.get(key, [])
            self.assertEqual({slot(each) for each in live}, {slot(each) for each in found}, key)
            if key in ("ubos", "ssbos", "push_constants"):
                self.assertEqual(
                    {(slot(r), frozenset(our_offsets(r["layout"]))) for r in live},
                    {
                        (slot(r), frozenset(their_offsets(theirs["types"], r["type"])))
                        for r in found
                    },
                )

    def compare(self, ours, theirs):
        self.compare_resources(ours, theirs)
        self.assertEqual(
            {each["id"] for each in ours["specializationConstants"] if each["live"]},
            {each["id"] for each in theirs.get("specialization_constants", [])},
        )
        self.assertEqual(
            sorted(entry["name"] for entry in ours["entries"]),
            sorted(entry["name"] for entry in theirs["entryPoints"]),
        )
        for side in ("inputs", "outputs"):
            varyings = [each for entry in ours["entries"] for each in entry[side]]
            self.assertEqual(
                {each["location"] for each in varyings if each["live"] and "location" in each},
                {each["location"] for each in theirs.get(side, []) if "location" in each},
                side,
            )

    def test_every_golden_shader(self):
        compared = 0
        for arguments in golden_cases():
            with self.subTest(arguments), tempfile.TemporaryDirectory() as folder:
                if not (result := reflect(folder, *arguments)):
                    continue
                reflection, module = result
                jsonschema.validate(reflection, SCHEMA)
                (ours,) = reflection["modules"]
                # SPIRV-Cross reflects one entry, and Debian's predates some of SPIR-V.
                crossed = run("spirv-cross", module, "--reflect")
                if len(ours["entries"]) == 1 and crossed.returncode == 0:
                    self.compare(ours, json.loads(crossed.stdout))
                    compared += 1
        self.assertGreater(compared, 50)

    def test_what_the_module_does_not_say(self):
        source = b"""
            [[vk::constant_id(3)]] const float limit = 1.#INF;
            cbuffer Scene : register(b1, space2) { float3 eye; row_major float2x3 turn[2]; };
            RWTexture2D<float4> unused : register(u7);
            struct Base { centroid float2 uv : TexCoord3; };
            struct Input : Base { float3 clip : SV_ClipDistance1; float near : SV_ClipDistance0; };
            float4 main(Input input) : SV_Target1 { return eye.x * input.uv.x * limit; }
        """
        name = 'a"b\\c\n'
        flags = ["-spirv", "-T", "ps_6_0", f"-fspv-entrypoint-name={name}", "--reflect", "-"]
        with tempfile.TemporaryDirectory() as folder:
            text = succeed(HLSPV, *flags, "-Fo", Path(folder, "out"), "-", stdin=source)
        (module,) = json.loads(text)["modules"]
        (entry,) = module["entries"]
        uv, clip, _ = entry["inputs"]
        scene, unused = module["resources"]
        turn = scene["layout"]["members"][1]

        def assert_has(found, **wanted):
            self.assertEqual({key: found.get(key) for key in wanted}, wanted)

        assert_has(entry, name=name, stage="pixel")
        assert_has(uv, name="input.$super.uv", semantic="TEXCOORD", semanticIndex=3, location=0)
        assert_has(uv, sampling="centroid", interpolation="smooth")
        assert_has(clip, builtin="ClipDistance", builtinOffset=1, location=None)
        assert_has(scene, set=2, binding=1, register={"class": "b", "number": 1, "space": 2})
        assert_has(turn, offset=16, count=2, stride=32)
        assert_has(turn["element"], matrixStride=16, rowMajor=True)
        assert_has(unused, binding=7, live=False, format="rgba32f", formatGuessed=True)
        assert_has(module["specializationConstants"][0], id=3, default="inf")
