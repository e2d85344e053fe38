#!/usr/bin/env python3
"""Writes src/back/ir/grammar.def from SPIRV-Headers: spirv_grammar.py INCLUDE_FOLDER > grammar.def

The table is committed, not made at build time, so that modules and golden files do not depend on
the release of SPIRV-Headers that the compiler was built with.
"""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

Row = dict[str, Any]

PLAIN_KINDS = {
    "IdResultType": "TYPE",
    "IdResult": "RESULT",
    "LiteralString": "STRING",
    "LiteralContextDependentNumber": "NUMBER",
    "LiteralExtInstInteger": "EXTENDED",
    "LiteralSpecConstantOpInteger": "Op",
    "PairLiteralIntegerIdRef": "CASE",
    "PairIdRefIdRef": "ID",
}
EXTENDED_SETS = {"Glsl": "glsl.std.450", "Debug": "nonsemantic.shader.debuginfo.100"}
# Every shader has these, so a row that accepts one of them needs nothing.
GIVEN_CAPABILITIES = {"Shader", "Matrix"}
MOST_CAPABILITIES = 4


def is_vendors(name: str) -> bool:
    """Whether a name belongs to one vendor's extension."""
    return any(vendor in name for vendor in ("NV", "AMD", "INTEL", "ARM", "QCOM", "ALTERA"))


def is_for_shaders(row: Row) -> bool:
    """A third of the grammar is for OpenCL and FPGAs alone, and would only cost size."""
    names = [row.get("opname") or row["enumerant"]]
    foreign = re.compile(r"^Kernel$|^Pipes$|^DeviceEnqueue$|^ImageBasic$|INTEL$|ALTERA$")
    return not any(
        all(map(foreign.search, each)) for each in (names, row.get("capabilities", names))
    )


def preference(capability: str) -> tuple[bool, ...]:
    """OpenCL's come last, then vendors'. Ray queries, unlike ray tracing, work in every stage."""
    is_opencl = capability in ("Kernel", "Addresses")
    return is_opencl, is_vendors(capability), capability != "RayQueryKHR"


class Grammar:
    def __init__(self, core: Row) -> None:
        self.core = core
        self.enums = [kind for kind in core["operand_kinds"] if "enumerants" in kind]
        self.enum_names = {kind["kind"] for kind in self.enums}
        self.extensions: set[str] = set()
        capabilities = next(kind for kind in self.enums if kind["kind"] == "Capability")
        self.capabilities = {
            name: row["value"]
            for row in capabilities["enumerants"]
            for name in [row["enumerant"], *row.get("aliases", [])]
        }

    def operands(self, operands: Iterable[Row]) -> str:
        def code(kind: str) -> str:
            if kind in self.enum_names:
                return kind
            return PLAIN_KINDS.get(kind, "ID" if kind.startswith("Id") else "WORD")

        return "(" + (", ".join(f"O({code(each['kind'])})" for each in operands) or "0") + ")"

    def needs(self, row: Row, is_capability: bool = False) -> str:
        """The version, an extension, and the capabilities of which one will do, best first."""
        names = [] if is_capability else row.get("capabilities", [])
        if GIVEN_CAPABILITIES & set(names):
            names = []
        names = sorted(names, key=preference)
        numbers = ", ".join(str(self.capabilities[n]) for n in names[:MOST_CAPABILITIES]) or "0"
        extensions = row.get("extensions") or ["NONE"]
        extension = min(extensions, key=lambda name: (is_vendors(name), "_KHR_" not in name))
        self.extensions.update(extensions)
        version = row.get("version", "1.0")
        return f"{'NEVER' if version == 'None' else version[2]}, {extension}, ({numbers})"

    def rows(self) -> Iterator[str]:
        for row in sorted(
            filter(is_for_shaders, self.core["instructions"]), key=lambda row: row["opcode"]
        ):
            operands = self.operands(row.get("operands", []))
            yield f"ROW(Op, {row['opcode']}, {row['opname']}, {self.needs(row)}, {operands})"
        for kind in self.enums:
            values = {
                int(str(row["value"]), 0): row for row in filter(is_for_shaders, kind["enumerants"])
            }
            for value, row in sorted(values.items()):
                needs = self.needs(row, kind["kind"] == "Capability")
                operands = self.operands(row.get("parameters", []))
                yield f"ROW({kind['kind']}, {value}, {row['enumerant']}, {needs}, {operands})"


def main() -> None:
    folder = Path(sys.argv[1], "spirv", "unified1")
    grammar = Grammar(json.loads((folder / "spirv.core.grammar.json").read_text()))
    rows = list(grammar.rows())
    for kind, name in EXTENDED_SETS.items():
        extended = json.loads((folder / f"extinst.{name}.grammar.json").read_text())
        for row in sorted(extended["instructions"], key=lambda row: row["opcode"]):
            rows.append(f"ROW({kind}, {row['opcode']}, {row['opname']}, {grammar.needs(row)}, (0))")

    print("/* Written by tools/spirv_grammar.py from the grammar files of SPIRV-Headers, which are")
    print(" * copyright The Khronos Group Inc. and under the MIT licence. See grammar.h. */")
    print("\n#ifdef KIND\nKIND(Op, false)")
    for kind in grammar.enums:
        print(f"KIND({kind['kind']}, {str(kind['category'] == 'BitEnum').lower()})")
    print(*(f"KIND({kind}, false)" for kind in EXTENDED_SETS), sep="\n")
    print("#endif\n\n#ifdef EXTENSION")
    print(*(f"EXTENSION({name})" for name in sorted(grammar.extensions - {"NONE"})), sep="\n")
    print("#endif\n\n#ifdef ROW", *rows, "#endif", sep="\n")


if __name__ == "__main__":
    main()
