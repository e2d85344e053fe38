"""Fills a buffer as an engine would, knowing only what reflection says of its layout."""

import re
import struct

# How a number is stored. One of minimum precision has 32 bits, unless reflection calls it another.
CODES = {
    "bool": "I",
    "float": "f",
    "int": "i",
    "uint": "I",
    "min16float": "f",
    "min16int": "i",
    "half": "f",
    "float16_t": "e",
    "int16_t": "h",
    "uint16_t": "H",
    "double": "d",
    "int64_t": "q",
    "uint64_t": "Q",
}


def member_named(layout, name):
    """It and its offset, in the struct or a base."""
    for member in layout["members"]:
        if member["name"] == name:
            return member, member["offset"]
    return member_named(layout["members"][0], name)


def locate(layout, steps):
    """The layout of the scalar, vector or matrix that the steps lead into, the offset of the number
    that they end at, and its code for `struct`."""
    offset, steps = 0, list(steps)
    while "members" in layout or "element" in layout:
        step = steps.pop(0)
        if "members" in layout:
            layout, distance = member_named(layout, step)
        else:
            layout, distance = layout["element"], step * layout["stride"]
        offset += distance
    code = CODES[re.sub(r"\d(x\d)?$", "", layout["type"])]
    if layout.get("matrixStride"):
        offset += steps.pop(0 if layout["rowMajor"] else 1) * layout["matrixStride"]
    return layout, offset + sum(steps) * struct.calcsize(code), code


def put(memory, layout, steps, value):
    number, offset, code = locate(layout, steps)
    if "bitWidth" in number:
        code = code.upper()
        bits = (value & ((1 << number["bitWidth"]) - 1)) << number["bitOffset"]
        value = struct.unpack_from(code, memory, offset)[0] | bits
    struct.pack_into(code, memory, offset, value)
