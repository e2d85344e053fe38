"""Random expressions over numbers of every width, against values worked out in Python. The checker,
the folder and the device must all agree, whichever of the operands are known."""

import math
import operator
import os
import struct
import unittest
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from harness.compiler import diagnostics, hlsl
from harness.gpu import Buffer, dispatch
from random_programs import model

SEEDS = int(os.environ.get("HLSPV_SEEDS", "4"))
EXPRESSIONS, DEPTH = 60, 5
SLOT = 32  # bytes, for a vector of any type
FLAGS = ("-enable-16bit-types", "-no-warnings")
EDGES = (0, 0, 0, 16, 32, 64, 1 << 15, 1 << 16, 1 << 31, 1 << 32, 1 << 63)

# Each with its code in `struct`.
INTEGERS = {
    "int16_t": "h",
    "uint16_t": "H",
    "int": "i",
    "uint": "I",
    "int64_t": "q",
    "uint64_t": "Q",
}
FLOATS = {"float16_t": "e", "float": "f", "double": "d"}
NUMBERS = INTEGERS | FLOATS


class UndefinedError(Exception):
    """The result is undefined, or depends on how a device rounds."""


def width(scalar):
    return 8 * struct.calcsize(NUMBERS[scalar])


def convert(value, scalar):
    """Integers are `int`s, which wrap, and floats are `Fraction`s, which must fit."""
    if scalar == "bool":
        return int(value != 0)
    if scalar in FLOATS:
        code = FLOATS[scalar]
        is_normal = not value or Fraction(1, 1 << 14) <= abs(value) < 1 << (width(scalar) - 1)
        if not is_normal or struct.unpack(code, struct.pack(code, value))[0] != value:
            raise UndefinedError
        return Fraction(value)
    wrapped = model.convert(int(value), "uint" if scalar.startswith("u") else "int", width(scalar))
    if isinstance(value, Fraction) and wrapped != int(value):
        raise UndefinedError
    return wrapped


def quotient(scalar, a, b):
    if not b:
        raise UndefinedError
    return convert(Fraction(a, b), scalar)


def bits(scalar, a):
    """The lowest first."""
    return f"{a % (1 << width(scalar)):0{width(scalar)}b}"[::-1]


def plain(function):
    return lambda _, *operands: function(*operands)


# A pattern, the types that it takes, and a function of that type and the operands' values.
OPERATORS = [
    ("({} + {})", NUMBERS, plain(operator.add)),
    ("({} - {})", NUMBERS, plain(operator.sub)),
    ("({} * {})", NUMBERS, plain(operator.mul)),
    ("(-{})", NUMBERS, plain(operator.neg)),
    ("({} / {})", INTEGERS, quotient),
    ("({} % {})", INTEGERS, lambda scalar, a, b: a - b * quotient(scalar, a, b)),
    ("({} & {})", INTEGERS, plain(operator.and_)),
    ("({} | {})", INTEGERS, plain(operator.or_)),
    ("({} ^ {})", INTEGERS, plain(operator.xor)),
    ("(~{})", INTEGERS, plain(operator.invert)),
    ("({} << {})", INTEGERS, lambda scalar, a, b: a << (b % width(scalar))),
    ("({} >> {})", INTEGERS, lambda scalar, a, b: a >> (b % width(scalar))),
]
COMPARISONS = [
    ("({} == {})", NUMBERS, plain(operator.eq)),
    ("({} != {})", NUMBERS, plain(operator.ne)),
    ("({} < {})", NUMBERS, plain(operator.lt)),
    ("({} <= {})", NUMBERS, plain(operator.le)),
    ("({} > {})", NUMBERS, plain(operator.gt)),
    ("({} >= {})", NUMBERS, plain(operator.ge)),
]
INTRINSICS = [
    ("abs({})", NUMBERS, plain(abs)),
    ("min({}, {})", NUMBERS, plain(min)),
    ("max({}, {})", NUMBERS, plain(max)),
    ("mad({}, {}, {})", INTEGERS, plain(lambda a, b, c: a * b + c)),
    ("reversebits({})", INTEGERS, lambda scalar, a: int(bits(scalar, a), 2)),
    ("saturate({})", FLOATS, plain(lambda a: max(0, min(a, 1)))),
    ("floor({})", ["float16_t", "float"], plain(math.floor)),
    ("ceil({})", ["float16_t", "float"], plain(math.ceil)),
    ("trunc({})", ["float16_t", "float"], plain(math.trunc)),
    ("round({})", ["float16_t", "float"], plain(round)),
    ("frac({})", ["float16_t", "float"], plain(lambda a: a % 1)),
]
COUNTS = [
    ("countbits({})", INTEGERS, lambda scalar, a: bits(scalar, a).count("1")),
    ("firstbitlow({})", INTEGERS, lambda scalar, a: bits(scalar, a).find("1")),
    ("firstbithigh({})", INTEGERS, plain(lambda a: (~a if a < 0 else a).bit_length() - 1)),
]


@dataclass
class Expression:
    scalar: str
    value: object  # of every component
    pattern: str = ""  # with a `{}` for each operand, and `{type}` for its own; a number has none
    operands: tuple = ()


class Generator:
    def __init__(self, seed, has_calls):
        self.random = Random(seed)
        self.has_calls = has_calls

    def number(self, scalar):
        """Most integers are at the edge of some type, where the rules differ."""
        if scalar in FLOATS:
            value = Fraction(self.random.randint(-40, 40), self.random.choice((1, 1, 2, 8)))
        else:
            step = self.random.choice((-1, 0, 1, self.random.getrandbits(64)))
            value = self.random.choice(EDGES) + step
        return Expression(scalar, convert(value, scalar))

    def apply(self, rows, scalar, result, depth):
        pattern, _, function = self.random.choice([row for row in rows if scalar in row[1]])
        operands = [self.expression(scalar, depth) for _ in range(pattern.count("{}"))]
        value = function(scalar, *(operand.value for operand in operands))
        return Expression(result, convert(value, result), pattern, operands)

    def cast(self, scalar, depth):
        operand = self.expression(self.random.choice([*NUMBERS, "bool"]), depth)
        return Expression(scalar, convert(operand.value, scalar), "(({type}){})", [operand])

    def choice(self, scalar, depth):
        condition, a, b = (self.expression(each, depth) for each in ("bool", scalar, scalar))
        pattern = "select({}, {}, {})" if self.has_calls else "({} ? {} : {})"
        return Expression(scalar, (a if condition.value else b).value, pattern, [condition, a, b])

    def operation(self, scalar, depth):
        if scalar == "bool":
            return self.apply(COMPARISONS, self.random.choice(list(NUMBERS)), scalar, depth)
        if not self.has_calls:
            return self.apply(OPERATORS, scalar, scalar, depth)
        if scalar == "uint" and self.random.random() < 0.3:
            return self.apply(COUNTS, self.random.choice(list(INTEGERS)), scalar, depth)
        return self.apply(OPERATORS + INTRINSICS, scalar, scalar, depth)

    def expression(self, scalar, depth):
        if not depth:
            return self.number(scalar)
        make = self.random.choice((self.cast, self.cast, self.choice, *[self.operation] * 5))
        try:
            return make(scalar, self.random.randrange(depth))
        except UndefinedError:
            return self.expression(scalar, depth)


def expressions(seed, has_calls):
    generator = Generator(seed, has_calls)
    scalars = generator.random.choices(list(NUMBERS), k=EXPRESSIONS)
    return [generator.expression(scalar, DEPTH) for scalar in scalars]


def literal(number):
    if number.scalar in FLOATS:
        return f"{number.scalar}({float(number.value)!r}L)"
    return f"{number.scalar}({number.value % (1 << 64):#x}ull)"


class Writer:
    """Spells a share of the numbers as literals, and the rest as loads from `inputs`."""

    def __init__(self, seed, known_share, components):
        self.random, self.known_share, self.components = Random(seed), known_share, components
        self.inputs = bytes(8)

    def component(self, number):
        if self.random.random() < self.known_share:
            return literal(number)
        self.inputs += struct.pack(NUMBERS.get(number.scalar, "I"), number.value).ljust(8, b"\0")
        return f"inputs.Load<{number.scalar}>({len(self.inputs) - 8})"

    def text(self, expression):
        type_ = expression.scalar + (str(self.components) if self.components > 1 else "")
        if expression.pattern:
            return expression.pattern.format(*map(self.text, expression.operands), type=type_)
        return f"{type_}({', '.join(self.component(expression) for _ in range(self.components))})"


def shader(statements):
    head = "RWByteAddressBuffer results; ByteAddressBuffer inputs;"
    return "\n".join([head, "[numthreads(1, 1, 1)] void main() {", *statements, "}"])


class RandomWidths(unittest.TestCase):
    def check(self, seed, known_share):
        components = 1 + seed % 4
        writer, wanted = Writer(seed, known_share, components), expressions(seed, has_calls=True)
        stores = [f"results.Store({SLOT * i}, {writer.text(x)});" for i, x in enumerate(wanted)]
        results = Buffer(SLOT * len(wanted))
        dispatch(hlsl(shader(stores), "cs", *FLAGS), {0: results, 1: Buffer(writer.inputs)})
        data = results.read()
        for i, expression in enumerate(wanted):
            found = struct.unpack_from(NUMBERS[expression.scalar] * components, data, SLOT * i)
            self.assertEqual(found, (expression.value,) * components, stores[i])

    def test_results(self):
        for seed in range(SEEDS):
            for known_share in (0, 0.6, 1):
                with self.subTest(seed=seed, known_share=known_share):
                    self.check(seed, known_share)

    def test_constant_expressions(self):
        for seed in range(SEEDS):
            writer = Writer(seed, known_share=1, components=1)
            claims = [
                f'_Static_assert({writer.text(each)} == {literal(each)}, "");'
                for each in expressions(seed, has_calls=False)
            ]
            with self.subTest(seed=seed):
                self.assertEqual(diagnostics(shader(claims), "cs", *FLAGS), (0, ""))
