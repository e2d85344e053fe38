"""Random nests of namespaces, directives and overloads, against a C++ compiler's reading of them."""

import random
import re
import tempfile
import unittest
from pathlib import Path

from harness.compiler import diagnostics, hlsl, run, succeed
from harness.gpu import Buffer, dispatch

SEEDS = range(2)
PROGRAMS = 25  # in each source, under namespaces of their own


class Program:
    """Each line is a declaration. A probe is a function whose value says what a name meant."""

    def __init__(self, chance, root):
        self.chance = chance
        self.lines = [f"namespace {root} {{"]
        self.probes = {}  # the call of each, by its line
        self.namespaces = []
        self.types = ["int", "float"]
        self.fill(f"::{root}", depth=0)
        self.lines.append("}")

    def fill(self, path, depth):
        self.namespaces.append(path)
        steps = [self.constant, self.overload, self.struct, self.directive, self.using, self.probe]
        for _ in range(self.chance.randint(3, 12 - 3 * depth)):
            if depth < 3 and self.chance.random() < 0.3:
                name = self.chance.choice("ab")
                self.lines.append(f"namespace {name} {{")
                self.fill(f"{path}::{name}", depth + 1)
                self.lines.append("}")
            else:
                step = self.chance.choices(steps, [2, 5, 1, 3, 1, 5])[0]
                self.lines.append(step(path, len(self.lines)))

    def constant(self, _, number):
        return f"static const int k = {number};"

    def overload(self, _, number):
        return f"int f({self.chance.choice(self.types)}) {{ return {number}; }}"

    def struct(self, path, number):
        self.types.append(f"{path}::S{number}")
        return f"struct S{number} {{}};"

    def directive(self, *_):
        return f"using namespace {self.chance.choice(self.namespaces)};"

    def using(self, *_):
        return f"using {self.chance.choice(self.namespaces)}::f;"

    def probe(self, path, number):
        qualifier = self.chance.choice(["", "", f"{self.chance.choice(self.namespaces)}::"])
        kind = self.chance.choice(self.types)
        name = f"probe{number}"
        self.probes[number] = f"{path}::{name}()"
        form = self.chance.randrange(3)
        if form == 0:
            return f"int {name}() {{ return {qualifier}k; }}"
        if form == 1:
            return f"int {name}() {{ {kind} v[1]; return {qualifier}f(v[0]); }}"
        return f"template <class T = {kind}> int {name}() {{ T v[1]; return {qualifier}f(v[0]); }}"


def refused_lines(messages):
    return {int(line) - 1 for line in re.findall(r"^test\.\w+:(\d+):\d+: error", messages, re.M)}


class RandomLookup(unittest.TestCase):
    def ask_cpp(self, lines, probes):
        """Blanks the lines that C++ refuses, and gives the values of the probes that are left."""
        with tempfile.TemporaryDirectory() as folder:
            while True:
                calls = {line: call for line, call in probes.items() if lines[line]}
                prints = "".join(f'printf("%d ", {call});' for call in calls.values())
                source = "\n".join([*lines, "#include <stdio.h>", f"int main() {{{prints}}}"])
                Path(folder, "test.cpp").write_text(source)
                result = run("c++", "-w", "test.cpp", "-o", "test", cwd=folder)
                refused = refused_lines(result.stderr.decode()) - {len(lines) + 1}
                if not refused:
                    values = succeed(Path(folder, "test")).split()
                    return dict(zip(calls.values(), map(int, values), strict=True))
                for line in refused:
                    lines[line] = ""

    def test_names_mean_what_they_do_in_cpp(self):
        for seed in SEEDS:
            with self.subTest(seed=seed):
                chance, lines, probes = random.Random(seed), [], {}
                for number in range(PROGRAMS):
                    program = Program(chance, f"program{number}")
                    probes |= {len(lines) + line: call for line, call in program.probes.items()}
                    lines += program.lines
                expected = self.ask_cpp(lines, probes)
                self.assertGreater(len(expected), PROGRAMS)

                stores = "".join(f"results[{i}] = {call};\n" for i, call in enumerate(expected))
                source = "\n".join(lines) + "\nRWStructuredBuffer<int> results;\n"
                source += f"[numthreads(1, 1, 1)] void main() {{\n{stores}}}"
                self.assertNotIn("-Wnot-dxc", diagnostics(source, "cs")[1])
                results = Buffer(4 * len(expected))
                dispatch(hlsl(source, "cs"), {0: results})
                self.assertEqual(dict(zip(expected, results.ints(), strict=True)), expected)
