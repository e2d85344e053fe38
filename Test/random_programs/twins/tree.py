"""What a program means, with nothing of how it is written. Operands are evaluated from left to
right, and every argument but `this` is a copy."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Scalar:
    name: str
    family: str  # "bool", "integer" or "real"
    bits: int = 32

    @property
    def is_signed(self):
        return not self.name.startswith("u")

    @property
    def is_generic(self):
        """It stands for the scalar of its family that a function's caller chooses."""
        return self.name == "T"


@dataclass(frozen=True)
class Numeric:
    scalar: Scalar
    shape: tuple = ()  # of a vector, its length; of a matrix, its rows and columns

    def of(self, scalar):
        return Numeric(scalar, self.shape)


@dataclass(eq=False)
class Enum:
    name: str
    underlying: Numeric
    values: tuple
    is_stated: bool  # or else the values imply the underlying type


@dataclass(eq=False)
class Array:
    name: str
    element: object
    count: int


@dataclass(frozen=True)
class Field:
    name: str
    type: object
    bits: int = 0  # if it holds fewer than its type


@dataclass(eq=False)
class Struct:
    name: str
    fields: list


BOOL = Numeric(Scalar("bool", "bool"))
INT16, UINT16, INT, UINT, INT64, UINT64 = (
    Numeric(Scalar(sign + name, "integer", bits))
    for name, bits in (("int16_t", 16), ("int", 32), ("int64_t", 64))
    for sign in ("", "u")
)
HALF, MIN16FLOAT, FLOAT, DOUBLE = (
    Numeric(Scalar(name, "real", bits))
    for name, bits in (("half", 16), ("min16float", 16), ("float", 32), ("double", 64))
)


def parts_of(type_):
    """The fields, elements, rows or components, each as a step to it and its type."""
    match type_:
        case Struct():
            return [(each, each.type) for each in type_.fields]
        case Array():
            return [(Number(UINT, i), type_.element) for i in range(type_.count)]
        case Numeric(scalar, (count, *rest)):
            return [(Number(UINT, i), Numeric(scalar, tuple(rest))) for i in range(count)]
    return []


def letters_of(type_):
    """The swizzle for each component of a vector or a matrix."""
    if len(type_.shape) == 1:
        return list("xyzw"[: type_.shape[0]])
    return [f"_m{r}{c}" for r in range(type_.shape[0]) for c in range(type_.shape[1])]


def types_within(type_):
    """The type itself, and that of every part at any depth."""
    return [type_] + [inner for _, part in parts_of(type_) for inner in types_within(part)]


def instance_of(type_, scalar):
    is_generic = isinstance(type_, Numeric) and type_.scalar.is_generic
    return type_.of(scalar) if is_generic else type_


# Expressions


@dataclass(eq=False)
class Variable:
    type: object
    name: str
    direction: str = ""  # of a parameter: "in", "out", "inout" or "this", which is a reference


@dataclass
class Part:
    """It is a place if its base is. A place is read only once its indices are known."""

    type: object
    base: object
    step: object  # a Field, a swizzle's letters, or an expression that is an index


@dataclass
class Number:
    type: object
    value: int
    real: str = ""  # an expression of untyped literals, of which this is the fixed-point value


@dataclass
class Formula:
    """An expression that has only numbers in it."""

    type: object
    expression: object


@dataclass
class Operation:
    """A pattern has `{0}` for an operand, `{T}` for the type, and `{I}` for ints of its shape."""

    type: object
    patterns: tuple  # all mean the same, and the first is the plainest
    operands: list


@dataclass
class Choice:
    type: object
    pattern: str
    condition: object
    if_true: object
    if_false: object


@dataclass
class Comma:
    type: object
    effect: object  # a statement that can be written as an expression
    value: object


@dataclass
class Construct:
    type: object
    parts: list


@dataclass
class Load:
    """A value out of an array of records, which has no places."""

    type: object
    records: Variable
    index: object


@dataclass
class Assign:
    """Its value is what the place then holds."""

    type: object
    place: object
    value: object
    operator: str = ""  # of a compound assignment


@dataclass
class Increment:
    type: object
    place: object
    operator: str
    is_postfix: bool


@dataclass(eq=False)
class Function:
    name: str
    parameters: list
    result: object = None
    generic: Scalar = None
    constant: Variable = None  # an int that each caller gives as a literal
    is_pure: bool = False
    locals: list = field(default_factory=list)
    body: list = field(default_factory=list)
    # The variables that it, or any function that it calls, names and changes.
    uses: set = field(default_factory=set)
    changes: set = field(default_factory=set)


@dataclass
class Call:
    type: object
    function: Function
    arguments: list
    scalar: Scalar  # for the function's generic one
    constant: int
    has_late_effects: bool  # whether an argument after the first may change anything


def root_of(expression):
    return root_of(expression.base) if isinstance(expression, Part) else expression


def is_place(expression):
    return isinstance(root_of(expression), Variable)


# Statements. An expression is one too.


@dataclass
class Store:
    records: Variable
    index: object
    value: object


@dataclass
class See:
    """Adds each scalar of a value to the program's result."""

    value: object


@dataclass
class If:
    condition: object
    if_true: list
    if_false: list


@dataclass
class Loop:
    counter: Variable
    turns: object
    body: list


@dataclass
class Return:
    """Nothing follows it, in its own block or in those around that."""

    value: object


@dataclass
class Optional:
    """A statement without which the program is still well defined."""

    number: int
    statement: object


@dataclass
class Program:
    seed: int
    types: list
    globals: list
    main: Function
    optional_count: int
