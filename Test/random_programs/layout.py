"""Where the leaves of a type lie in a buffer, worked out apart from the compiler."""

import struct
from dataclasses import dataclass

from .model import Array, Field, Struct, convert, is_bit_field


@dataclass(frozen=True)
class Rule:
    wide_vectors: bool = False  # a vector is aligned to its size, or to 16 bytes if it has three
    padded: bool = False  # arrays, matrices and structs are aligned to 16 bytes
    packs_vectors: bool = False  # a member vector moves only if it would straddle 16 bytes
    open_ended: bool = False  # what follows an aggregate may lie in its padding


# A flag, and its rules for constant buffers and structured buffers.
RULES = {
    "": (Rule(True, True, True), Rule(True, False, True)),
    "-fvk-use-gl-layout": (Rule(True, True), Rule(True)),
    "-fvk-use-dx-layout": (Rule(False, True, True, True), Rule()),
    "-fvk-use-scalar-layout": (Rule(), Rule()),
}


@dataclass
class Layout:
    offsets: list
    size: int
    alignment: int


def round_up(value, multiple):
    return -(-value // multiple) * multiple


def vector(rule, count):
    alignment = {1: 4, 2: 8}.get(count, 16) if rule.wide_vectors else 4
    return Layout(list(range(0, 4 * count, 4)), 4 * count, alignment)


def repeat(rule, element, count):
    alignment = 16 if rule.padded else element.alignment
    stride = round_up(element.size, alignment)
    offsets = [i * stride + offset for i in range(count) for offset in element.offsets]
    last = element.size if rule.open_ended else stride
    return Layout(offsets, stride * (count - 1) + last, alignment)


def members(type_):
    return ([Field("$super", type_.base)] if type_.base else []) + type_.fields


def first_bits(type_):
    """Where each member starts in its word. A bit field joins the one before if there is room."""
    used = 32
    for member in members(type_):
        width = member.type.bits if is_bit_field(member.type) else 32
        first = used if used + width <= 32 else 0
        used = first + width
        yield first


def shifts(type_):
    """Where each leaf starts in its word."""
    if isinstance(type_, Array):
        return shifts(type_.element) * type_.count
    if not isinstance(type_, Struct):
        return [0] * len(type_.leaves)
    parts = zip(members(type_), first_bits(type_), strict=True)
    return [first + shift for member, first in parts for shift in shifts(member.type)]


def record(rule, type_):
    offsets, size, alignment = [], 0, 16 if rule.padded else 4
    for member, first_bit in zip(members(type_), first_bits(type_), strict=True):
        if first_bit:
            offsets.append(offsets[-1])
            continue
        part = layout_of(rule, member.type, member.row_major)
        if rule.packs_vectors and getattr(member.type, "rows", 0) == 1:
            start = size if size % 16 + part.size <= 16 else round_up(size, 16)
        else:
            start = round_up(size, part.alignment)
        offsets += [start + offset for offset in part.offsets]
        size, alignment = start + part.size, max(alignment, part.alignment)
    return Layout(offsets, size if rule.open_ended else round_up(size, alignment), alignment)


def layout_of(rule, type_, row_major=False):
    if isinstance(type_, Struct):
        return record(rule, type_)
    if isinstance(type_, Array):
        return repeat(rule, layout_of(rule, type_.element, row_major), type_.count)
    rows, columns = type_.rows, type_.columns
    if rows == 1:
        return vector(rule, columns)
    if row_major:
        return repeat(rule, vector(rule, columns), rows)
    stored = repeat(rule, vector(rule, rows), columns)
    stored.offsets = [stored.offsets[j * rows + i] for i in range(rows) for j in range(columns)]
    return stored


def straddles(rule, type_):
    """Whether a vector crosses 16 bytes where it must not. Compilers part ways on what follows."""
    offsets = iter(layout_of(rule, type_).offsets)

    def visit(part):
        if isinstance(part, Struct):
            return any(visit(member.type) for member in members(part))
        if isinstance(part, Array):
            return any(visit(part.element) for _ in range(part.count))
        rows = {next(offsets) // 16 for _ in part.leaves}
        return part.rows == 1 and len(rows) > 1

    return rule.packs_vectors and visit(type_)


FORMATS = {"bool": "<I", "int": "<i", "uint": "<I", "float": "<f"}


def places(rule, type_):
    return zip(layout_of(rule, type_).offsets, shifts(type_), type_.leaves, strict=True)


def pack(rule, type_, values):
    data = bytearray(round_up(layout_of(rule, type_).size, 16))
    for (offset, shift, (scalar, bits)), value in zip(places(rule, type_), values, strict=True):
        if bits < 32:
            (others,) = struct.unpack_from("<I", data, offset)
            struct.pack_into("<I", data, offset, others | convert(value, "uint", bits) << shift)
        else:
            struct.pack_into(FORMATS[scalar], data, offset, value)
    return bytes(data)


def unpack(rule, type_, data):
    values = []
    for offset, shift, (scalar, bits) in places(rule, type_):
        (value,) = struct.unpack_from(FORMATS[scalar], data, offset)
        values.append(convert(value >> shift, scalar, bits) if bits < 32 else value)
    return values
