"""Makes a small random program whose result the language defines.

Nothing here knows a value. Reals stay whole and small, so that no operation rounds; divisors and
indices are brought into range; every variable is set before it is read; and an expression has an
effect only where the order of evaluation is settled. There are few variables and few types, so
that arguments often overlap one another and what the function names."""

import math
from contextlib import contextmanager
from random import Random

from . import tree
from .tree import (
    BOOL,
    INT,
    INT64,
    UINT,
    Array,
    Assign,
    Call,
    Choice,
    Comma,
    Construct,
    Enum,
    Field,
    Formula,
    Function,
    If,
    Increment,
    Load,
    Loop,
    Number,
    Numeric,
    Operation,
    Optional,
    Part,
    Program,
    Return,
    Scalar,
    See,
    Store,
    Struct,
    Variable,
    instance_of,
    parts_of,
    root_of,
    types_within,
)

WIDE_SCALARS = [BOOL, INT, UINT, UINT, INT64, tree.UINT64, tree.FLOAT, tree.FLOAT, tree.DOUBLE]
NARROW_SCALARS = {True: [tree.INT16, tree.UINT16, tree.HALF], False: [tree.HALF, tree.MIN16FLOAT]}
SHAPES = [(), (), (), (), (2,), (2,), (3,), (4,), (2, 2), (2, 3), (3, 2)]
MOST_SCALARS = 10  # in one type
LARGEST_REAL = 15  # so that a half holds every sum of four products
FIXED_POINT = 1 << 40
# Its indices fill a uint16_t.
TABLE = Variable(Array("Table", UINT, 1 << 16), "table[0].entries")


def small(pattern):
    """The pattern's whole number, as a real that is at most LARGEST_REAL."""
    return f"(({{T}})(({{I}})({pattern}) % {LARGEST_REAL + 1}))"


# A pattern and a letter for each operand, which `Expressions.operand_type` explains.
SELECTIONS = [("min({0}, {1})", "ss"), ("max({0}, {1})", "ss"), ("select({0}, {1}, {2})", "bss")]
OPERATIONS = {
    "integer": [
        *[(f"({{0}} {operator} {{1}})", "ss") for operator in "+-*&|^"],
        *[(f"({{0}} {operator} (({{1}} & ({{T}})7) + ({{T}})1))", "ss") for operator in "/%"],
        *[(f"({{0}} {operator} ({{1}} & ({{T}})7))", "ss") for operator in ("<<", ">>")],
        *SELECTIONS,
        ("(-{0})", "s"),
        ("(~{0})", "s"),
        ("({0} * {1})", "sc"),
        ("mad({0}, {1}, {2})", "sss"),
        ("(({T})({0} * 3 - 5))", "s"),
        ("(({T})(({0} - {1}) / 4))", "sk"),
    ],
    "real": [
        (small("{0} * {1} + {2}"), "sss"),
        (small("{0} - {1}"), "sk"),
        (small("{0} * {1}"), "sc"),
        (small("{0} * 2.5"), "s"),
        *SELECTIONS,
        ("(-{0})", "s"),
        ("abs({0})", "s"),
    ],
    "bool": [
        *[(f"({{0}} {operator} {{1}})", "nn") for operator in ("<", ">=", "==", "!=")],
        ("(!{0})", "s"),
        ("({0} != {1})", "ss"),
    ],
}
# Functions of one untyped literal between 0 and 1.
REAL_FORMULAS = [
    ("1.0 / {}", lambda x: 1 / x),
    *[
        (f"{name}({{}})", getattr(math, name))
        for name in ("sqrt", "sin", "cos", "acos", "atan", "exp", "log")
    ],
]
ENUMS = [
    (INT, (0, 1, 3, 6)),
    (INT, (2, 1 << 20, 9, 1 << 30)),
    (INT, (-4, -1, 0, 3)),
    (UINT, (1, 2, 1 << 31, 7)),
    (INT64, (-1, 0, 5, 1 << 40)),
]


def routes_within(type_):
    """Each way down from a value of this type, as the list of the (step, type) on it. A step is
    a Field, "index" or "swizzle"."""
    match type_:
        case Struct():
            steps = parts_of(type_)
        case Array() | Numeric(_, (_, *_)):
            steps = [("index", parts_of(type_)[0][1])]
        case _:
            steps = []
    routes = [[], *([step, *rest] for step in steps for rest in routes_within(step[1]))]
    if isinstance(type_, Numeric) and type_.shape:
        component = Numeric(type_.scalar)
        routes.append([("swizzle", component)])
        for length in range(2, min(math.prod(type_.shape), 3) + 1):
            swizzle = ("swizzle", Numeric(type_.scalar, (length,)))
            routes += [[swizzle], [swizzle, ("index", component)]]
    return routes


def end_of(type_, route):
    return route[-1][1] if route else type_


def family_of(type_):
    return type_.scalar.family if isinstance(type_, Numeric) else None


def converts_exactly(a, b):
    """Whether an output of the one type is defined for a parameter of the other."""
    return a == b or (family_of(a) and family_of(a) == family_of(b) and a.shape == b.shape)


class Types:
    def __init__(self, seed, has_16_bits):
        self.seed, self.random = seed, Random(seed)
        self.every_scalar = [each.scalar for each in WIDE_SCALARS + NARROW_SCALARS[has_16_bits]]
        self.scalars = self.random.sample(self.every_scalar, self.random.randint(1, 3))
        self.types = []
        self.name_count = 0

    def chance(self, probability):
        return self.random.random() < probability

    def name(self, stem):
        """Many programs share a shader, so a name has the seed in it."""
        self.name_count += 1
        return f"{stem}{self.name_count}_{self.seed}"

    def scalar_of(self, *families):
        """Mostly one of those that this program prefers."""
        preferred = [each for each in self.scalars if each.family in families]
        others = [each for each in self.every_scalar if each.family in families]
        return self.random.choice(preferred if preferred and self.chance(0.7) else others)

    def numeric(self):
        return Numeric(self.random.choice(self.scalars), self.random.choice(SHAPES))

    def any_type(self):
        return self.random.choice(self.types) if self.types and self.chance(0.6) else self.numeric()

    def enum(self):
        underlying, values = self.random.choice(ENUMS)
        if not (is_stated := self.chance(0.3)):
            return Enum(self.name("Enum"), underlying, values, is_stated)
        return Enum(self.name("Enum"), Numeric(self.scalar_of("integer")), ENUMS[0][1], is_stated)

    def array(self):
        return Array(self.name("Array"), self.any_type(), self.random.randint(2, 3))

    def struct(self, types):
        return Struct(self.name("Struct"), [Field(self.name("m"), *each) for each in types])

    def mixed_struct(self):
        types = [self.any_type() for _ in range(self.random.randint(1, 3))]
        if self.chance(0.3):
            types[-1] = Array(self.name("Array"), Numeric(self.random.choice(self.scalars)), 2)
            self.types.append(types[-1])
        return self.struct([(each,) for each in types])

    def narrow_struct(self):
        scalar = self.scalar_of("integer")
        widths = [self.random.choice((4, 7, scalar.bits // 2, scalar.bits - 3)) for _ in range(3)]
        narrow = [(Numeric(scalar), bits) for bits in widths[self.chance(0.5) :]]
        return self.struct(narrow + [(self.any_type(),)] * self.chance(0.3))

    def uniform_struct(self):
        """One that could be a vector or a matrix."""
        scalar = self.random.choice(self.scalars)
        lengths = self.random.choice(((1, 1), (2, 1), (1, 2, 1), (2, 2), (1, 3), (2, 4), (3, 1, 2)))
        return self.struct([(Numeric(scalar, (n,) if n > 1 else ()),) for n in lengths])

    def add_type(self):
        kinds = [self.enum, self.array, self.mixed_struct, self.narrow_struct, self.uniform_struct]
        type_ = self.random.choice([*kinds, self.mixed_struct])()
        if sum(not parts_of(inner) for inner in types_within(type_)) <= MOST_SCALARS:
            self.types.append(type_)


class Expressions(Types):
    def __init__(self, seed, has_16_bits):
        super().__init__(seed, has_16_bits)
        self.function = None  # the one being made
        self.readable, self.writable, self.records, self.callable = [], [], [], []
        self.may_have_effects = True

    @contextmanager
    def setting(self, **attributes):
        before = {name: getattr(self, name) for name in attributes}
        vars(self).update(attributes)
        yield
        vars(self).update(before)

    def without_effects(self):
        return self.setting(may_have_effects=False)

    def only_numbers(self):
        return self.setting(readable=[], writable=[], records=[], callable=[])

    def number(self, type_):
        if isinstance(type_, Enum):
            return Number(type_, self.random.choice(type_.values))
        if parts_of(type_):
            return self.construct(type_, 0)
        if type_.scalar.family == "bool":
            return Number(type_, self.random.randrange(2))
        if type_.scalar.family == "real":
            return Number(type_, self.random.randint(-LARGEST_REAL, LARGEST_REAL))
        edge = self.random.choice((0, 0, 0, 1 << 15, 1 << 31, self.random.getrandbits(62)))
        return Number(type_, edge + self.random.randint(-9, 15))

    def construct(self, type_, depth):
        parts = [self.expression(part, depth - 1) if depth else self.number(part)
                 for _, part in parts_of(type_)]  # fmt: skip
        return Construct(type_, parts)

    def index(self, count, depth):
        """It may be of any type that holds it."""
        if not depth or self.chance(0.3):
            return Number(UINT, self.random.randrange(count))
        narrow = Numeric(self.scalar_of("integer", "bool"))
        pattern = f"(({{T}})((uint){{0}} % {count}))"
        value = (self.chance(0.4) and self.comma(INT, depth)) or self.expression(INT, depth - 1)
        return self.widened(Operation(narrow, (pattern,), [value]))

    def widened(self, index):
        return Operation(UINT, ("((uint){0})", "{0}"), [index])

    def follow(self, base, route, depth):
        for step, type_ in route:
            if step == "index":
                step = self.index(len(parts_of(base.type)), depth)
            elif step == "swizzle":
                step = "".join(
                    self.random.sample(tree.letters_of(base.type), math.prod(type_.shape))
                )
            base = Part(type_, base, step)
        return base

    def ways_to(self, wholes, fits):
        """Each of the (whole, type) with each route to a type that fits."""
        return [
            (whole, route)
            for whole, type_ in wholes
            for route in routes_within(type_)
            if fits(end_of(type_, route))
        ]

    def pick(self, ways):
        """Short routes are few, and would seldom be taken if they were not favoured."""
        return self.random.choices(ways, [1 / (1 + len(route)) ** 2 for _, route in ways])[0]

    def place(self, variables, fits, depth):
        if not (ways := self.ways_to([(each, each.type) for each in variables], fits)):
            return None
        variable, route = self.pick(ways)
        self.function.uses.add(variable)
        return self.follow(variable, route, depth)

    def target(self, fits, depth):
        place = self.place(self.writable, fits, depth)
        if place:
            self.function.changes.add(root_of(place))
        return place

    def convert(self, value, type_):
        if value.type == type_:
            return value
        families = family_of(value.type), family_of(type_)
        if families[1] == "real" and families[0] != "real":
            return Operation(type_, (small("{0}"),), [value])
        by_ints = families == ("real", "integer")  # a negative real has no unsigned value
        return Operation(type_, ("(({T})({I}){0})" if by_ints else "(({T}){0})",), [value])

    def read(self, type_, depth):
        def fits(other):
            is_alike = family_of(type_) and family_of(other) and other.shape == type_.shape
            return other == type_ or (is_alike and not is_exact)

        is_exact = self.chance(0.5)
        place = self.place(self.readable, fits, depth)
        return place and self.convert(place, type_)

    def operand_type(self, letter, type_):
        """The same type; its component; or in its shape, a bool, a kindred scalar or a number."""
        families = {"k": [type_.scalar.family], "b": ["bool"], "n": ["integer", "real"]}
        if letter in families:
            return type_.of(self.scalar_of(*families[letter]))
        return Numeric(type_.scalar) if letter == "c" else type_

    def operation(self, type_, depth):
        pattern, letters = self.random.choice(OPERATIONS[type_.scalar.family])
        types = {letter: self.operand_type(letter, type_) for letter in dict.fromkeys(letters)}
        operands = [self.expression(types[letter], depth - 1) for letter in letters]
        return Operation(type_, (pattern,), operands)

    def product(self, type_, depth):
        """`mul`, `dot` or `transpose`."""
        inner, family = self.random.randint(2, 3), type_.scalar.family
        match type_.shape:
            case (rows, columns) if family == "bool" or self.chance(0.5):
                pattern, shapes = "transpose({0})", [(columns, rows)]
            case _ if family == "bool":
                return None
            case (rows, columns):
                pattern, shapes = "mul({0}, {1})", [(rows, inner), (inner, columns)]
            case (columns,):
                pattern, shapes = "mul({0}, {1})", [(inner,), (inner, columns)]
            case _:
                pattern, shapes = "mul({0}, {1})", [(inner,), (inner,)]
        operands = [self.expression(Numeric(type_.scalar, each), depth - 1) for each in shapes]
        return Operation(type_, (small(pattern) if family == "real" else pattern,), operands)

    def cast(self, type_, depth):
        return self.convert(self.expression(type_.of(self.numeric().scalar), depth - 1), type_)

    def of_enums(self, type_, depth):
        enums = [each for each in self.types if isinstance(each, Enum)]
        if type_.shape or not enums:
            return None
        enum, operator = self.random.choice(enums), self.random.choice(["-", "-", "+", "^", "<"])
        operands = [self.expression(enum, depth - 1) for _ in range(2)]
        wide = Operation(INT64, (f"((int64_t)({{0}} {operator} {{1}}))",), operands)
        return self.convert(wide, type_)

    def entry_of_table(self, type_, depth):
        if type_.shape or tree.UINT16.scalar not in self.every_scalar:
            return None
        index = self.widened(self.expression(tree.UINT16, depth - 1))
        return self.convert(Part(UINT, TABLE, index), type_)

    def real_formula(self, type_, _depth):
        if type_.shape:
            return None
        (text, function), x = self.random.choice(REAL_FORMULAS), self.random.randint(1, 99) / 100
        return self.convert(Number(INT64, int(function(x) * FIXED_POINT), text.format(x)), type_)

    def formula(self, type_, depth):
        if instance_of(type_, None) != type_:
            return None
        with self.only_numbers():
            return Formula(type_, self.expression(type_, depth))

    def choice(self, type_, depth):
        condition = self.expression(BOOL, depth - 1)
        if type_ == BOOL and self.chance(0.6):
            other = self.expression(BOOL, depth - 1)
            if self.chance(0.5):
                return Choice(BOOL, "({0} && {1})", condition, other, Number(BOOL, 0))
            return Choice(BOOL, "({0} || {2})", condition, Number(BOOL, 1), other)
        is_lazy = not isinstance(type_, Struct) or self.chance(0.5)
        with self.setting(may_have_effects=self.may_have_effects and is_lazy):
            arms = [self.expression(type_, depth - 1) for _ in range(2)]
        pattern = "({0} ? {1} : {2})" if is_lazy else "select({0}, {1}, {2})"
        return Choice(type_, pattern, condition, *arms)

    def load(self, records, depth):
        self.function.uses.add(records)
        return Load(records.type.element, records, self.index(records.type.count, depth))

    def part_of_value(self, type_, depth):
        """Of a record or of a function's result. It is a value before its indices are evaluated."""
        sources = [(each, each.type.element) for each in self.records]
        sources += [(each, each.result) for each in self.functions_at_hand() if each.result]
        if not (ways := self.ways_to(sources, lambda other: converts_exactly(other, type_))):
            return None
        source, route = self.pick(ways)
        if isinstance(source, Variable):
            whole = self.load(source, depth - 1)
        elif whole := self.call(source, depth - 1):
            route = [(step, instance_of(part, whole.scalar)) for step, part in route]
        return whole and self.convert(self.follow(whole, route, depth), type_)

    def functions_at_hand(self):
        may_change = self.may_have_effects and not self.function.is_pure
        return [each for each in self.callable if each.is_pure or may_change]

    def call(self, function, depth):
        scalar = function.generic and self.scalar_of(function.generic.family)
        if function.generic and function.generic == self.function.generic and self.chance(0.5):
            scalar = function.generic
        arguments = []
        has_late_effects = self.may_have_effects and self.chance(0.5)
        with self.setting(may_have_effects=self.may_have_effects):
            for parameter in function.parameters:
                arguments.append(self.argument(parameter, scalar, depth))
                self.may_have_effects &= has_late_effects
        if None in arguments:
            return None
        self.function.uses |= function.uses
        self.function.changes |= function.changes
        result, constant = instance_of(function.result, scalar), self.random.randint(0, 9)
        return Call(result, function, arguments, scalar, constant, has_late_effects)

    def argument(self, parameter, scalar, depth):
        type_ = instance_of(parameter.type, scalar)
        if parameter.direction == "in":
            if self.records and self.records[0].type.element == type_ and self.chance(0.6):
                return self.load(self.records[0], 0)
            direct = self.random.choice([self.read, self.read, self.part_of_value, self.expression])
            return (depth >= 0 and direct(type_, max(depth, 0))) or self.expression(type_, depth)
        exact = self.chance(0.8) and self.target(lambda other: other == type_, max(depth, 0))
        return exact or self.target(lambda other: converts_exactly(other, type_), max(depth, 0))

    def assignment(self, fits, depth):
        """Which side goes first is not settled, so only one of them may depend on anything."""
        if not self.may_have_effects:
            return None
        is_left_simple = self.chance(0.7)
        if not (place := self.target(fits, 0 if is_left_simple else depth)):
            return None
        value = self.expression(place.type, depth) if is_left_simple else self.number(place.type)
        return Assign(place.type, place, value)

    def update(self, fits, depth):
        """A compound assignment, or an increment, of integers."""
        with self.without_effects():
            place = self.target(lambda t: fits(t) and family_of(t) == "integer", depth)
            if not place:
                return None
            if self.chance(0.3):
                return Increment(place.type, place, self.random.choice("+-"), self.chance(0.5))
            operator = self.random.choice(["+", "+", "-", "*", "^", "/", ">>"])
            value = self.expression(place.type, depth)
        if operator in ("/", ">>"):
            value = Operation(place.type, ("(({0} & ({T})3) + ({T})1)",), [value])
        return Assign(place.type, place, value, operator)

    def change(self, type_, depth):
        make = self.random.choice([self.assignment, self.update])
        return self.may_have_effects and make(lambda other: other == type_, depth - 1)

    def store(self, depth):
        if not self.records or self.function.is_pure:
            return None
        records = self.records[0]
        self.function.uses.add(records)
        self.function.changes.add(records)
        index = self.index(records.type.count, 0)
        return Store(records, index, self.expression(records.type.element, depth))

    def comma(self, type_, depth):
        """An effect in the midst of an expression shows whatever is read too early or too late."""
        if not self.may_have_effects:
            return None
        stored = self.chance(0.6) and self.store(0)
        effect = stored or self.assignment(lambda _: True, 0)
        return effect and Comma(type_, effect, self.expression(type_, depth - 1))

    def expression(self, type_, depth):
        makers = [self.read] * 4
        if depth > 0:
            makers += [self.part_of_value] * 5 + [
                self.choice,
                self.change,
                self.comma,
                self.formula,
            ]
            makers += [self.construct] * bool(parts_of(type_))
            makers += [self.choice] * 3 * isinstance(type_, Struct)
        if depth > 0 and isinstance(type_, Numeric):
            makers += [self.operation] * 4 + [self.product, self.cast, self.of_enums, self.of_enums]
            makers += [self.random.choice([self.entry_of_table, self.real_formula])]
        for make in self.random.choices(makers, k=3 if depth > 0 else 1):
            if made := make(type_, max(depth, 0)):
                return made
        return self.number(type_)


class Generator(Expressions):
    optional_count = 0

    def see(self, depth):
        if self.function.is_pure:
            return None
        type_ = self.type_in_use()
        # Seen whole, the first of these shows its sign and its width too.
        makers = [(self.of_enums, INT64), (self.choice, type_), (self.part_of_value, type_)]
        make, made_type = self.random.choice([*makers, (self.expression, type_)])
        return See(make(made_type, depth) or self.expression(type_, depth))

    def assign(self, depth):
        return self.random.choice([self.assignment] * 2 + [self.update])(lambda _: True, depth)

    def invoke(self, depth):
        functions = self.functions_at_hand()
        call = functions and self.call(self.random.choice(functions), depth)
        return See(call) if call and call.type and not self.function.is_pure else call

    def branch(self, depth):
        if depth < 2:
            return None
        return If(self.expression(BOOL, 1), self.block(1, 1), self.block(self.chance(0.5), 1))

    def loop(self, depth):
        if depth < 2:
            return None
        counter, turns = Variable(INT, self.name("i")), Number(INT, self.random.randint(1, 3))
        with self.setting(readable=[*self.readable, counter]):
            return Loop(counter, turns, self.block(self.random.randint(1, 2), 1))

    def optional(self, statement):
        self.optional_count += 1
        return Optional(self.optional_count, statement)

    def block(self, count, depth):
        makers = [self.see, self.assign, self.store] * 2 + [self.invoke, self.assign] * 2
        statements = []
        while len(statements) < count:
            if statement := self.random.choice([*makers, self.branch, self.loop])(depth):
                statements.append(self.optional(statement))
        return statements

    def type_in_use(self):
        """Of a variable, a record or a part of one."""
        wholes = [each.type for each in self.readable] + [r.type.element for r in self.records]
        type_, route = self.pick(self.ways_to([(each, each) for each in wholes], lambda _: True))
        return end_of(type_, route) if self.chance(0.7) else self.random.choice(wholes)

    def first_values(self, variables):
        return [Assign(each.type, each, self.number(each.type)) for each in variables]

    def signature(self):
        function = Function(self.name("f"), [], is_pure=self.chance(0.15))
        types = [self.type_in_use() for _ in range(self.random.randint(1, 3))]
        types.sort(key=lambda each: not isinstance(each, Struct))  # so that it can be a method
        types.append(self.type_in_use() if function.is_pure or self.chance(0.6) else None)
        numbers = [each.scalar for each in types if family_of(each) in ("integer", "real")]
        if numbers and self.chance(0.5):
            function.generic = Scalar("T", numbers[0].family)
            types = [
                each.of(function.generic) if family_of(each) and each.scalar == numbers[0] else each
                for each in types
            ]
        if self.chance(0.3):
            function.constant = Variable(INT, "N")
        directions = ["in"] if function.is_pure else ["in", "in", "out", "inout", "inout"]
        *types, function.result = types
        for each in types:
            function.parameters.append(
                Variable(each, self.name("p"), self.random.choice(directions))
            )
        if isinstance(types[0], Struct) and not function.is_pure and self.chance(0.3):
            function.parameters[0].direction = "this"
        return function

    def ending(self, result):
        def leave():
            return Return(result and self.expression(result, 1))

        if self.chance(0.8):
            return [leave()]
        return [If(self.expression(BOOL, 1), [leave()], [*self.block(1, 1), leave()])]

    def add_function(self, globals_):
        function = self.signature()
        if self.chance(0.2):
            function.locals.append(
                Variable(self.random.choice(function.parameters).type, self.name("l"))
            )
        own = function.parameters + function.locals
        readable = own + globals_ + [function.constant] * bool(function.constant)
        writable = own if function.is_pure else own + globals_
        with self.setting(function=function, readable=readable, writable=writable):
            unset = [each for each in own if each.direction in ("out", "")]
            function.changes.update(unset)
            function.body = self.first_values(unset) + self.block(self.random.randint(1, 3), 1)
            if not function.is_pure:  # what it changed must not show through another name
                seen = self.random.choice(function.parameters + globals_)
                function.uses.add(seen)
                function.body.append(self.optional(See(seen)))
            function.body += self.ending(function.result)
        self.callable.append(function)

    def variables(self, stem, count):
        """The first has the latest type, which is the likeliest to hold the others."""
        types = [self.types[-1] if self.chance(0.6) else self.numeric(), self.any_type()]
        return [Variable(each, self.name(stem)) for each in types[:count]]

    def program(self):
        type_count = self.random.randint(1, 3)
        while len(self.types) < type_count:
            self.add_type()
        main = self.function = Function(self.name("main"), [])
        globals_ = self.variables("g", self.random.choice((1, 1, 2)))
        main.locals = self.variables("v", self.random.choice((0, 1, 1)))
        self.readable = self.writable = globals_ + main.locals
        main.body = self.first_values(self.writable)
        if self.chance(0.4):
            element = self.random.choice([self.any_type(), *self.types])
            self.records = [Variable(Array("", element, 2), self.name("records"))]
            for index, _ in parts_of(self.records[0].type):
                main.body.append(Store(self.records[0], index, self.number(element)))
        for _ in range(self.random.randint(1, 2)):
            self.add_function(globals_)
        last_call = self.invoke(1)
        main.body += self.block(self.random.randint(1, 2), 2)
        main.body += [self.optional(last_call)] if last_call else []
        loads = [Load(r.type.element, r, i) for r in self.records for i, _ in parts_of(r.type)]
        main.body += [self.optional(See(each)) for each in self.writable + loads]
        return Program(self.seed, self.types, globals_, main, self.optional_count)


def generate(seed, has_16_bits):
    return Generator(seed, has_16_bits).program()
