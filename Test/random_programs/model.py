"""Types and arithmetic. A value is the flat list of its leaves, matrices row by row."""

import operator
from dataclasses import dataclass, field
from functools import cached_property

# Every stored float is a whole number of at most this size, and no float in an expression passes
# EXACT. So each operation is exact, however a driver fuses or reorders it.
STORED = 100
EXACT = 1 << 22


@dataclass(frozen=True)
class Numeric:
    scalar: str
    columns: int = 1
    rows: int = 1
    bits: int = 32  # less for a bit field

    @property
    def name(self):
        if self.rows > 1:
            return f"{self.scalar}{self.rows}x{self.columns}"
        return self.scalar + (str(self.columns) if self.columns > 1 else "")

    @cached_property
    def leaves(self):
        return [(self.scalar, self.bits)] * (self.rows * self.columns)

    def of(self, scalar):
        return Numeric(scalar, self.columns, self.rows)


@dataclass(frozen=True)
class Enum:
    name: str
    scalar: str
    bits: int = 32

    @cached_property
    def leaves(self):
        return [(self.scalar, self.bits)]


@dataclass(frozen=True)
class Array:
    element: object
    count: int

    @cached_property
    def leaves(self):
        return self.element.leaves * self.count


@dataclass(frozen=True)
class Field:
    name: str
    type: object
    row_major: bool = False


@dataclass(frozen=True, eq=False)
class Struct:
    name: str
    base: object
    fields: list
    methods: list = field(default_factory=list)

    @cached_property
    def leaves(self):
        inherited = self.base.leaves if self.base else []
        return inherited + [leaf for member in self.fields for leaf in member.type.leaves]

    def visible_fields(self):
        """Each field that no other hides, with the index of its first leaf."""
        found = {member.name: (member, start) for member, start in self.inherited_fields()}
        start = len(self.base.leaves) if self.base else 0
        for member in self.fields:
            found[member.name] = (member, start)
            start += len(member.type.leaves)
        return list(found.values())

    def inherited_fields(self):
        return self.base.visible_fields() if self.base else []

    def lineage(self):
        return [self] + (self.base.lineage() if self.base else [])


BOOL, INT, UINT, FLOAT = (Numeric(scalar) for scalar in ("bool", "int", "uint", "float"))


def declare(type_, name):
    while isinstance(type_, Array):
        name, type_ = f"{name}[{type_.count}]", type_.element
    return f"{type_.name} {name}"


def is_bit_field(type_):
    return getattr(type_, "bits", 32) < 32


def convert(value, scalar, bits=32):
    """Floats are whole, so Python's integers stand for every scalar."""
    if scalar == "bool":
        return int(value != 0)
    if scalar == "float":
        assert abs(value) <= EXACT
        return value
    value &= (1 << bits) - 1
    return value - (1 << bits) if scalar == "int" and value >> (bits - 1) else value


def convert_all(values, type_):
    return [convert(value, *leaf) for value, leaf in zip(values, type_.leaves, strict=False)]


def quotient(a, b):
    return abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1)


def remainder(a, b):
    return a - b * quotient(a, b)


BINARY = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": quotient,
    "%": remainder,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": lambda a, b: a << (b & 31),
    ">>": lambda a, b: a >> (b & 31),
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def multiply(left, right, rows, inner, columns):
    return [
        sum(left[i * inner + k] * right[k * columns + j] for k in range(inner))
        for i in range(rows)
        for j in range(columns)
    ]
