"""Reads from a module what a Vulkan program depends on: locations, bindings and offsets."""

import struct
from collections import defaultdict

FLOAT, VECTOR, MATRIX, ARRAY, RUNTIME_ARRAY, STRUCT, POINTER = 22, 23, 24, 28, 29, 30, 32
NAME, VARIABLE, DECORATE, MEMBER_DECORATE = 5, 59, 71, 72
ROW_MAJOR, MATRIX_STRIDE = 4, 7
ARRAY_STRIDE, LOCATION, BINDING, SET, OFFSET = 6, 30, 33, 34, 35
DIRECTIONS = {1: "in", 3: "out"}
PUSH_CONSTANT = 9
DIM_BUFFER = 5
OPAQUE = {25: "image", 26: "sampler", 27: "combined"}


class Module:
    def __init__(self, code):
        self.types, self.variables, self.notes = {}, {}, defaultdict(dict)
        self.names = {}
        words = struct.unpack(f"{len(code) // 4}I", code)
        at = 5
        while at < len(words):
            op, operands = words[at] & 0xFFFF, words[at + 1 : at + (words[at] >> 16)]
            at += words[at] >> 16
            if 19 <= op <= POINTER:
                self.types[operands[0]] = (op, *operands[1:])
            elif op == NAME:
                text = struct.pack(f"{len(operands) - 1}I", *operands[1:])
                self.names[operands[0]] = text.rstrip(b"\0").decode()
            elif op == VARIABLE:
                self.variables[operands[1]] = (operands[2], self.types[operands[0]][2])
            elif op == DECORATE:
                self.notes[operands[0]][operands[1]] = operands[-1]
            elif op == MEMBER_DECORATE:
                self.notes[operands[:2]][operands[2]] = operands[-1]

    def offsets(self, type_id, start=0):
        """Of each leaf, in the first two elements of any array."""
        op, *parts = self.types.get(type_id, (0,))
        if op == STRUCT:
            for index, member in enumerate(parts):
                yield from self.offsets(member, start + self.notes[type_id, index][OFFSET])
        elif op in (ARRAY, RUNTIME_ARRAY) and self.types[parts[0]][0] == STRUCT:
            yield from self.offsets(parts[0], start)
            yield from self.offsets(parts[0], start + self.notes[type_id][ARRAY_STRIDE])
        else:
            yield start

    def scalar(self, type_id):
        op, *parts = self.types[type_id]
        return self.scalar(parts[0]) if op in (VECTOR, MATRIX, ARRAY, RUNTIME_ARRAY) else op

    def matrices(self, type_id):
        """The members that are column-major matrices of reals. Others may be held as arrays."""
        op, *parts = self.types.get(type_id, (0,))
        if op in (ARRAY, RUNTIME_ARRAY):
            yield from self.matrices(parts[0])
        for index, member in enumerate(parts if op == STRUCT else []):
            notes = self.notes[type_id, index]
            if ROW_MAJOR in notes and self.scalar(member) == FLOAT:
                yield f"columns {notes[MATRIX_STRIDE]} apart from {notes[OFFSET]}"
            yield from self.matrices(member)

    def contents(self, type_id):
        while self.types[type_id][0] in (ARRAY, RUNTIME_ARRAY):
            type_id = self.types[type_id][1]
        op, *parts = self.types[type_id]
        if OPAQUE.get(op) == "combined" and self.types[parts[0]][2] == DIM_BUFFER:
            return "image"  # either way, the descriptor is a texel buffer
        return OPAQUE.get(op) or [*sorted(self.offsets(type_id)), *self.matrices(type_id)]

    def bindings(self):
        """Each resource's set and binding. glslang names a cbuffer's type, and not its variable."""
        found = {}
        for variable, (_, type_id) in self.variables.items():
            notes = self.notes[variable]
            if BINDING in notes:
                found[self.names.get(variable) or self.names[type_id]] = notes[SET], notes[BINDING]
        return found

    def facts(self):
        found = set()
        for variable, (storage, type_id) in self.variables.items():
            notes = self.notes[variable]
            if LOCATION in notes:
                found.add(f"{DIRECTIONS[storage]} location {notes[LOCATION]}")
            elif BINDING in notes:
                found.add(f"set {notes[SET]} binding {notes[BINDING]}: {self.contents(type_id)}")
            elif storage == PUSH_CONSTANT:
                found.add(f"push constants: {self.contents(type_id)}")
        return found
