"""Random places and expressions. Each is its text together with a function that evaluates it in
a frame, which maps a name to a list of leaves and the indices of the variable's own."""

from dataclasses import dataclass, replace

from .model import (
    BINARY,
    BOOL,
    EXACT,
    STORED,
    UINT,
    Array,
    Numeric,
    Struct,
    convert,
    convert_all,
    is_bit_field,
    multiply,
    remainder,
)

SCALARS = ("int", "uint", "float", "bool")


@dataclass
class Expr:
    text: str
    type: object
    run: object
    bound: int = STORED  # on the size of its floats


@dataclass
class Place:
    text: str
    type: object
    find: object  # from a frame to (leaves, indices)
    writable: bool = True
    shared: bool = False  # it lies in a buffer
    is_swizzle: bool = False
    is_const: bool = False  # not writable, but a method changes it all the same

    def select(self, text, type_, chosen):
        """`chosen` gives the positions of the part's leaves among those of the whole."""

        def find(frame):
            leaves, indices = self.find(frame)
            return leaves, [indices[i] for i in chosen(frame)]

        return replace(self, text=text, type=type_, find=find)

    def span(self, text, type_, start):
        positions = range(start, start + len(type_.leaves))
        return self.select(text, type_, lambda _: positions)

    def element(self, type_, index):
        size = len(type_.leaves)

        def chosen(frame):
            start = index.run(frame)[0] * size
            return range(start, start + size)

        return self.select(f"{self.text}[{index.text}]", type_, chosen)

    def load(self, frame):
        leaves, indices = self.find(frame)
        return [leaves[i] for i in indices]

    def store(self, frame, values):
        write(self.find(frame), convert_all(values, self.type))

    def value(self):
        if is_bit_field(self.type) and isinstance(self.type, Numeric):
            return Expr(f"({self.type.name}){self.text}", Numeric(self.type.scalar), self.load)
        return Expr(self.text, self.type, self.load)


def variable(name, type_, **traits):
    return Place(name, type_, lambda frame: frame[name], **traits)


def cell(values):
    return values, range(len(values))


def write(found, values):
    leaves, indices = found
    for index, value in zip(indices, values, strict=True):
        leaves[index] = value


def literal(scalar, value):
    text = {
        "bool": str(bool(value)).lower(),
        "int": f"int({value})",
        "uint": f"{value}u",
        "float": f"({value}.0f)",
    }[scalar]
    return Expr(text, Numeric(scalar), lambda _: [value], abs(value))


def componentwise(text, type_, function, operands, bound=STORED):
    """An operand with one leaf stands for as many as the result has."""

    def run(frame):
        lists = [operand.run(frame) for operand in operands]
        lists = [values * len(type_.leaves) if len(values) == 1 else values for values in lists]
        return convert_all(map(function, *lists), type_)

    return Expr(text, type_, run, bound)


def binary(op, left, right, type_=None, bound=STORED):
    text = f"({left.text} {op} {right.text})"
    return componentwise(text, type_ or left.type, BINARY[op], [left, right], bound)


def cast(operand, type_, bound=STORED):
    return componentwise(f"(({type_.name}){operand.text})", type_, int, [operand], bound)


def holds_floats(type_):
    return ("float", 32) in type_.leaves


class Expressions:
    """Makes expressions without side effects. `portable` keeps to what glslang gets right."""

    def __init__(self, random, portable):
        self.random = random
        self.portable = portable
        self.scope = []
        self.pure_functions = []

    def chance(self, probability):
        return self.random.random() < probability

    def numeric_type(self, scalars=SCALARS):
        scalar = self.random.choice(scalars)
        if self.chance(0.15) and scalar != "bool" and (scalar == "float" or not self.portable):
            return Numeric(scalar, self.random.randint(2, 4), self.random.randint(2, 4))
        return Numeric(scalar, self.random.choice((1, 1, 1, 2, 3, 4)))

    def number(self, scalar):
        if scalar == "float":
            return self.random.randint(-9, 9)
        if scalar == "bool":
            return self.random.randint(0, 1)
        if self.chance(0.2):
            return convert(self.random.getrandbits(32), scalar)
        return convert(self.random.choice((0, 1, 1, 2, 3, 4, 5, 7, 8, 31, 32, -1, -2)), scalar)

    def index(self, count, depth):
        if depth <= 0 or self.chance(0.5):
            return literal("uint", self.random.randrange(count))
        return binary("%", self.expression(UINT, depth - 1), literal("uint", count))

    def swizzle(self, place, count):
        type_ = place.type
        chosen = self.random.sample(range(len(type_.leaves)), count)
        if type_.rows > 1:
            letters = "".join(f"_m{i // type_.columns}{i % type_.columns}" for i in chosen)
        else:
            letters = "".join("xyzw"[i] for i in chosen)
        part = Numeric(type_.scalar, count)
        selected = place.select(f"{place.text}.{letters}", part, lambda _: chosen)
        return replace(selected, is_swizzle=True)

    def part(self, place, depth):
        type_ = place.type
        if isinstance(type_, Struct):
            if type_.base and self.chance(0.25):
                base = self.random.choice(type_.base.lineage())
                return place.span(f"(({base.name}){place.text})", base, 0)
            member, start = self.random.choice(type_.visible_fields())
            return place.span(f"{place.text}.{member.name}", member.type, start)
        if isinstance(type_, Array):
            return place.element(type_.element, self.index(type_.count, depth))
        if type_.rows > 1 and (self.portable or self.chance(0.7)):
            row = Numeric(type_.scalar, type_.columns)
            return place.element(row, self.index(type_.rows, depth))
        if type_.rows == 1 and self.chance(0.3):
            return place.element(Numeric(type_.scalar), self.index(type_.columns, depth))
        count = 1 if self.chance(0.4) else self.random.randint(1, min(4, len(type_.leaves)))
        return self.swizzle(place, count)

    def place(self, accepts, depth, tries=12):
        """A variable in scope or a part of one, or None if none is found that will do."""
        for _ in range(tries):
            newest = self.scope[-6:] if self.chance(0.5) else self.scope
            place = self.random.choice(newest)
            for _ in range(6):
                is_leaf = isinstance(place.type, Numeric) and len(place.type.leaves) == 1
                is_leaf |= place.is_swizzle and (self.portable or self.chance(0.7))
                if accepts(place) and (is_leaf or self.chance(0.6)):
                    return place
                if is_leaf:
                    break
                place = self.part(place, depth)
        return None

    def read(self, type_, depth):
        place = self.place(lambda place: place.value().type == type_, depth)
        return place and place.value()

    def tame(self, expr, bound=STORED):
        """The expression, or one made from it whose floats are within the bound."""
        if not holds_floats(expr.type) or expr.bound <= bound:
            return expr
        if self.chance(0.5):
            return self.small_float(cast(expr, expr.type.of("int")))
        text = f"clamp({expr.text}, -90.0f, 90.0f)"
        return componentwise(text, expr.type, lambda x: max(-90, min(x, 90)), [expr])

    def small_float(self, integer):
        if self.portable or integer.type.scalar == "uint":
            small = binary("&", integer, literal(integer.type.scalar, 15))
        else:
            small = binary("%", integer, literal("int", 17))
        return cast(small, integer.type.of("float"), 16)

    def stored(self, type_, depth):
        return self.tame(self.expression(type_, depth))

    def initializer(self, type_, depth):
        """Braces, or an expression."""
        if not isinstance(type_, (Array, Struct)) or self.chance(0.4):
            found = self.aggregate(type_, depth) if isinstance(type_, Array) else None
            if found or not isinstance(type_, Array):
                return found or self.stored(type_, depth)
        return self.braces(type_, depth)

    def braces(self, type_, depth):
        if isinstance(type_, Array):
            parts = [type_.element] * type_.count
        else:
            parts = ([type_.base] if type_.base else []) + [part.type for part in type_.fields]
        items = [self.initializer(part, min(depth, 1) if self.chance(0.5) else 0) for part in parts]
        return self.joined("{", items, "}", type_)

    @staticmethod
    def joined(opening, items, closing, type_):
        def run(frame):
            return convert_all([leaf for item in items for leaf in item.run(frame)], type_)

        text = opening + ", ".join(item.text for item in items) + closing
        return Expr(text, type_, run, max(item.bound for item in items))

    def aggregate(self, type_, depth):
        found = self.read(type_, depth) or (depth > 0 and self.call(type_, depth))
        return found if found or isinstance(type_, Array) else self.filled(type_)

    def filled(self, type_):
        """A struct that needs no variable of its type."""
        has_bit_fields = any(bits < 32 for _, bits in type_.leaves)
        value = 0 if self.portable or has_bit_fields else self.random.randint(0, 3)
        filled = convert_all([value] * len(type_.leaves), type_)
        return Expr(f"(({type_.name}){value})", type_, lambda _: list(filled))

    def expression(self, type_, depth):
        if not isinstance(type_, Numeric):
            return self.aggregate(type_, depth)
        type_ = type_.of(type_.scalar)
        if depth <= 0 or (self.portable and type_.rows > 1):
            return (self.chance(0.75) and self.read(type_, 0)) or self.constant(type_)
        made = self.random.choice(self.makers(type_))(type_, depth)
        return made or self.expression(type_, depth - 1)

    def makers(self, type_):
        """Each makes an expression of a numeric type, or None."""
        makers = [self.read, self.read, self.converted, self.constructed, self.chosen, self.call]
        if type_.scalar == "bool":
            return makers + [self.compared] * 6 + [self.logical] * 3
        return makers + [self.arithmetic] * 5 + [self.unary, self.intrinsic, self.product]

    def constant(self, type_):
        items = [literal(scalar, self.number(scalar)) for scalar, _ in type_.leaves]
        return items[0] if len(items) == 1 else self.joined(f"{type_.name}(", items, ")", type_)

    def converted(self, type_, depth):
        source = self.random.choice(SCALARS)
        if source == type_.scalar and type_.rows == 1:
            wider = self.expression(Numeric(source, 4), depth - 1)
            text = f"(({type_.name}){wider.text})"
            return Expr(text, type_, lambda frame: wider.run(frame)[: type_.columns], wider.bound)
        shape = Numeric(source) if self.chance(0.2) else type_.of(source)
        operand = self.expression(shape, depth - 1)
        if type_.scalar == "float" and source in ("int", "uint"):
            operand = self.small_float(operand)
        elif type_.scalar == "uint" and source == "float":
            operand = cast(operand, shape.of("int"))
        return cast(operand, type_, max(operand.bound, 1) if source == "float" else 16)

    def constructed(self, type_, depth):
        if self.portable and type_.scalar == "bool":
            return None
        items, missing = [], len(type_.leaves)
        while missing:
            count = self.random.randint(1, 4)
            items.append(self.expression(Numeric(type_.scalar, min(count, missing)), depth - 2))
            missing -= len(items[-1].type.leaves)
        return self.joined(f"{type_.name}(", items, ")", type_)

    def chosen(self, type_, depth):
        by_component = type_.rows == 1 and not self.portable and self.chance(0.3)
        condition = self.expression(type_.of("bool") if by_component else BOOL, depth - 1)
        a, b = self.expression(type_, depth - 1), self.expression(type_, depth - 1)
        pattern = "select({}, {}, {})" if by_component else "({} ? {} : {})"
        text = pattern.format(condition.text, a.text, b.text)
        operands, bound = [condition, a, b], max(a.bound, b.bound)
        return componentwise(text, type_, lambda c, x, y: x if c else y, operands, bound)

    def compared(self, type_, depth):
        if self.portable and type_ != BOOL:
            return None
        operands = type_.of(self.random.choice(SCALARS[:3]))
        op = self.random.choice(("==", "!=", "<", "<=", ">", ">="))
        left, right = self.expression(operands, depth - 1), self.expression(operands, depth - 1)
        return binary(op, left, right, type_)

    def logical(self, type_, depth):
        left = self.expression(type_, depth - 1)
        if type_ != BOOL or self.chance(0.2):
            return componentwise(f"(!{left.text})", type_, lambda x: not x, [left])
        if self.chance(0.25):
            reduce = self.random.choice((any, all))
            mask = self.expression(Numeric("bool", self.random.randint(2, 4)), depth - 1)
            text = f"{reduce.__name__}({mask.text})"
            return Expr(text, BOOL, lambda frame: [int(reduce(mask.run(frame)))])
        right, op = self.expression(BOOL, depth - 1), self.random.choice("&|")
        return componentwise(
            f"({left.text} {op * 2} {right.text})", BOOL, BINARY[op], [left, right]
        )

    def right_operand(self, type_, depth):
        """An operator, and an operand with which it is defined for any left one."""
        scalar = type_.scalar
        right = self.expression(Numeric(scalar) if self.chance(0.25) else type_, depth - 1)
        if scalar == "float":
            return self.random.choice("+-*"), self.tame(right, 2000)
        op = self.random.choice(("+", "+", "-", "*", "/", "%", "&", "|", "^", "^", "<<", ">>"))
        if op == "%" and scalar == "int" and self.portable:
            op = "/"
        if op in "/%":
            right = binary("+", binary("&", right, literal(scalar, 15)), literal(scalar, 1))
        elif op in ("<<", ">>") and self.portable:
            right = binary("&", right, literal(scalar, 31))
        return op, right

    def arithmetic(self, type_, depth):
        left = self.tame(self.expression(type_, depth - 1), 2000)
        op, right = self.right_operand(type_, depth)
        bound = left.bound * right.bound if op == "*" else left.bound + right.bound
        return binary(op, left, right, bound=min(bound, EXACT))

    def unary(self, type_, depth):
        operand = self.expression(type_, depth - 1)
        if type_.scalar != "float" and self.chance(0.5):
            return componentwise(f"(~{operand.text})", type_, lambda x: ~x, [operand])
        return componentwise(f"(-{operand.text})", type_, lambda x: -x, [operand], operand.bound)

    def intrinsic(self, type_, depth):
        a = self.expression(type_, depth - 1)
        if type_.scalar == "float" and self.chance(0.5):
            pattern, function = self.random.choice(
                (
                    ("floor({} * 0.25f)", lambda x: x // 4),
                    ("ceil({} * 0.5f)", lambda x: -(-x // 2)),
                    ("abs({})", abs),
                    ("abs({})", abs) if self.portable else ("fmod({}, 8.0f)", fmod_8),
                )
            )
            return componentwise(pattern.format(a.text), type_, function, [a], a.bound)
        b, function = self.expression(type_, depth - 1), self.random.choice((min, max))
        text = f"{function.__name__}({a.text}, {b.text})"
        return componentwise(text, type_, function, [a, b], max(a.bound, b.bound))

    def product(self, type_, depth):
        scalar, rows, columns = type_.scalar, type_.rows, type_.columns
        if self.portable and scalar != "float":
            return None
        if rows > 1 and self.chance(0.3):
            return self.transposed(
                self.expression(Numeric(scalar, rows, columns), depth - 1), type_
            )
        inner = self.random.randint(2, 4)
        if rows == 1 and columns > 1 and self.chance(0.5):
            rows, columns = columns, 1
        right = Numeric(scalar, columns, inner) if columns > 1 else Numeric(scalar, inner)
        a, b = self.stored(Numeric(scalar, inner, rows), depth - 1), self.stored(right, depth - 1)

        def run(frame):
            return convert_all(multiply(a.run(frame), b.run(frame), rows, inner, columns), type_)

        return Expr(f"mul({a.text}, {b.text})", type_, run, inner * STORED * STORED)

    @staticmethod
    def transposed(matrix, type_):
        order = [j * type_.rows + i for i in range(type_.rows) for j in range(type_.columns)]

        def run(frame):
            values = matrix.run(frame)
            return [values[i] for i in order]

        return Expr(f"transpose({matrix.text})", type_, run, matrix.bound)

    def call(self, type_, depth):
        fitting = [function for function in self.pure_functions if function.result == type_]
        return self.call_of(self.random.choice(fitting), depth - 1) if fitting else None

    def argument(self, direction, type_, depth):
        if direction == "in":
            return self.stored(type_, depth) if isinstance(type_, Numeric) else self.read(type_, 1)
        return self.place(lambda p: p.writable and not p.shared and p.type == type_, depth)

    def call_of(self, function, depth):
        """None if no arguments are at hand."""
        arguments = [self.argument(way, type_, depth) for way, type_, _ in function.parameters]
        if not all(arguments):
            return None
        places = [a.text.split(".")[0].split("[")[0] for a in arguments if isinstance(a, Place)]
        if self.portable and len(set(places)) < len(places):
            return None
        prefix, receiver = "", None
        if function.owner:
            receiver = self.place(
                lambda p: (
                    (p.writable or p.is_const)
                    and isinstance(p.type, Struct)
                    and function.owner in p.type.lineage()
                ),
                depth,
            )
            if not receiver:
                return None
            prefix = receiver.text + "."
        text = f"{prefix}{function.spelling}({', '.join(argument.text for argument in arguments)})"
        return Expr(text, function.result, lambda frame: function.call(frame, receiver, arguments))


def fmod_8(value):
    return remainder(value, 8)
