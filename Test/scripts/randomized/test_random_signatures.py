"""Links random signatures, and checks that no two varyings overlap and that each value arrives."""

import random
import re
import unittest
from dataclasses import dataclass

from harness.compiler import link
from harness.gpu import Buffer, Image, draw

SEEDS = range(30)
LOCATIONS = 28  # of the 32 that lavapipe has


@dataclass
class Leaf:
    semantic: str
    scalar: str
    rows: int  # zero unless it is a matrix
    columns: int
    length: int  # zero unless it is an array
    location: int | None = None

    def span(self):
        wide = self.scalar == "double" and self.columns > 2
        return max(self.length, 1) * max(self.rows, 1) * (2 if wide else 1)

    def declaration(self, states_location):
        stated = states_location and self.location is not None
        location = f"[[vk::location({self.location})]] " if stated else ""
        shape = f"{self.rows}x{self.columns}" if self.rows else self.columns
        array = f"[{self.length}]" if self.length else ""
        return f"{location}nointerpolation {self.scalar}{shape} {self.semantic}_{array}"

    def components(self):
        elements = [f"[{i}]" for i in range(self.length)] or [""]
        rows = [f"[{i}]" for i in range(self.rows)] or [""]
        return [f"{e}{r}[{c}]" for e in elements for r in rows for c in range(self.columns)]


def random_leaves(rng):
    leaves, used = [], 0
    for name in "ABCDEFGHIJ":
        scalar = rng.choice(["float", "float", "int", "uint", "double"])
        rows = rng.choice([0, 0, 0, 2, 3]) if scalar == "float" else 0
        leaf = Leaf(name, scalar, rows, rng.randint(2 if rows else 1, 4), rng.choice([0, 0, 0, 2]))
        # Half is left spare, so that the gaps between stated locations cannot exhaust the rest.
        if used + leaf.span() > LOCATIONS // 2:
            continue
        if rng.random() < 0.3:
            leaf.location = used
        used += leaf.span()
        leaves.append(leaf)
    return leaves


def random_struct(rng, name, leaves, states_locations):
    """Source for a struct that holds the leaves in some order, nesting and inheritance, and the
    path to each."""
    leaves = rng.sample(leaves, len(leaves))
    source, members, base, paths = "", "", "", {}
    while leaves:
        if len(leaves) > 1 and rng.random() < 0.3:
            count = rng.randint(1, len(leaves) - 1)
            inner = f"{name}_{len(leaves)}"
            text, inner_paths = random_struct(rng, inner, leaves[:count], states_locations)
            source, leaves = source + text, leaves[count:]
            if not base and rng.random() < 0.5:
                base, prefix = f" : {inner}", ""
            else:
                members, prefix = f"{members}{inner} m{inner}; ", f".m{inner}"
            paths |= {semantic: prefix + path for semantic, path in inner_paths.items()}
        else:
            leaf = leaves.pop(0)
            spelling = rng.choice([leaf.semantic, leaf.semantic.lower(), f"{leaf.semantic}0"])
            members += f"{leaf.declaration(states_locations)} : {spelling}; "
            paths[leaf.semantic] = f".{leaf.semantic}_"
    return f"{source}struct {name}{base} {{ {members}}};\n", paths


def random_pipeline(rng):
    """Source, the leaves that are read, and the values that they should bring."""
    written = random_leaves(rng)
    read = rng.sample(written, rng.randint(1, len(written)))
    outputs, output_paths = random_struct(rng, "Out", written, True)
    inputs, input_paths = random_struct(rng, "In", read, rng.random() < 0.5)

    values = {}
    for leaf in written:
        for part in leaf.components():
            values[leaf.semantic, part] = len(values) + 1
    wanted = [(leaf.semantic, part) for leaf in read for part in leaf.components()]
    stores = "".join(f"o{output_paths[s]}{part} = {v}; " for (s, part), v in values.items())
    loads = "".join(f"seen[{n}] = i{input_paths[s]}{part}; " for n, (s, part) in enumerate(wanted))
    source = f"""{outputs}{inputs}
    RWStructuredBuffer<float> seen : register(u0);
    float4 vs(uint id : SV_VertexID, out Out o) : SV_Position {{
        {stores}
        return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1);
    }}
    float4 ps(In i) : SV_Target {{ {loads} return 0; }}
    """
    return source, read, [values[key] for key in wanted]


def locations_of(shader, direction):
    pattern = rf"OpDecorate %{direction}_var_([A-Ja-j])0? Location (\d+)"
    return {name.upper(): int(number) for name, number in re.findall(pattern, shader.text())}


class RandomSignatures(unittest.TestCase):
    def check_locations(self, read, vertex, pixel):
        outputs, inputs = locations_of(vertex, "out"), locations_of(pixel, "in")
        taken = []
        for leaf in read:
            start = outputs[leaf.semantic]
            self.assertEqual(inputs[leaf.semantic], start)
            self.assertIn(leaf.location, (None, start))
            taken += range(start, start + leaf.span())
        self.assertEqual(len(taken), len(set(taken)))

    def test_values_arrive(self):
        for seed in SEEDS:
            source, read, expected = random_pipeline(random.Random(seed))
            with self.subTest(seed=seed, source=source):
                shaders = link(source, {"vs": "vs", "ps": "ps"})
                self.check_locations(read, *shaders)
                seen = Buffer(4 * len(expected))
                draw(shaders, Image(1, 1), bindings={0: seen})
                self.assertEqual(seen.floats(), expected)
