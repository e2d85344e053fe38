"""The parts of the language that the front end resolves: enums, untyped literals, overloads,
templates and namespaces. A portable program has none of them."""

from dataclasses import replace

from .expressions import SCALARS, Expr, binary, cast, componentwise, literal
from .model import BOOL, INT, UINT, Array, Enum, Numeric, convert
from .statements import Statements

# The parameter that an argument prefers, from the best. A float or a bool finds the rest alike.
PREFERENCES = {
    "int": ("int", "uint", "bool", "float"),
    "uint": ("uint", "int", "bool", "float"),
    "float": ("float",),
    "bool": ("bool",),
}


class Features(Statements):
    def __init__(self, random, portable):
        super().__init__(random, portable)
        self.enums = []
        self.families = {}  # from a name to the scalars that it has overloads for

    # Enums

    def declare_enum(self):
        """One with no negative value has no sign, unless its type is stated."""
        keyword, stated, least = self.random.choice(
            (("enum", "", 0), ("enum", "", -4), ("enum class", "", 0), ("enum", " : uint", 0))
        )
        is_signed = least < 0 or keyword == "enum class"
        enum = Enum(self.name("E"), "int" if is_signed else "uint")
        self.enums.append(enum)
        listed = f"{enum.name}_FIRST = {least}, {enum.name}_LAST = 7"
        return [f"{keyword} {enum.name}{stated} {{ {listed} }};"]

    def any_type(self, structs):
        if self.enums and self.chance(0.06):
            return self.random.choice(self.enums)
        return super().any_type(structs)

    def part(self, place, depth):
        if not isinstance(place.type, Enum):
            return super().part(place, depth)
        number = Numeric(place.type.scalar)
        return replace(place.span(f"(({number.name}){place.text})", number, 0), writable=False)

    def aggregate(self, type_, depth):
        if not isinstance(type_, Enum):
            return super().aggregate(type_, depth)
        if self.chance(0.2):
            return Expr(f"{type_.name}::{type_.name}_LAST", type_, lambda _: [7])
        number = self.expression(Numeric(type_.scalar), depth - 1)
        small = binary("&", number, literal(type_.scalar, 7))
        return (self.chance(0.5) and self.read(type_, depth)) or replace(
            small, text=f"(({type_.name}){small.text})", type=type_
        )

    # Expressions

    def makers(self, type_):
        extra = {INT: [self.overloaded, self.bool_bits], UINT: []}.get(type_)
        if self.portable or extra is None:
            return super().makers(type_)
        return [*super().makers(type_), *extra, self.with_literals]

    def untyped(self, depth):
        """Literals alone, and choices between them. They stay small, so nothing wraps."""
        if depth <= 0:
            value = self.random.randint(-9, 9)
            return Expr(f"({value})", INT, lambda _: [value])
        left = self.untyped(depth - 1)
        if self.chance(0.4):
            test, right = self.expression(BOOL, 1), self.untyped(depth - 1)
            text = f"({test.text} ? {left.text} : {right.text})"
            return componentwise(text, INT, lambda c, a, b: a if c else b, [test, left, right])
        op, value = (
            self.random.choice(("+", "-", "*", "/", "%", ">>", "&")),
            self.random.randint(1, 5),
        )
        return binary(op, left, Expr(str(value), INT, lambda _: [value]))

    def with_literals(self, type_, depth):
        return binary(
            self.random.choice("+-*^"), self.expression(type_, depth - 1), self.untyped(3)
        )

    def bool_bits(self, _type, depth):
        left, right = self.expression(BOOL, depth - 1), self.expression(BOOL, depth - 1)
        return binary(self.random.choice("&|^"), left, right, INT)

    # Overloads

    def declare_family(self):
        """Overloads of one name. Each gives its argument and its own number."""
        name = self.name("o")
        scalars = self.families[name] = self.random.sample(SCALARS, self.random.randint(2, 3))
        return [
            f"int {name}({scalar} x) {{ return (int)x * 4 + {SCALARS.index(scalar)}; }}"
            for scalar in scalars
        ]

    def overloaded(self, _type, depth):
        name, scalars = self.random.choice(list(self.families.items()))
        given = self.random.choice(SCALARS)
        chosen = next((scalar for scalar in PREFERENCES[given] if scalar in scalars), None)
        if not chosen:
            return None
        argument = self.stored(Numeric(given), depth - 1)
        if chosen == "float" and given != "float":
            argument = binary("&", argument, literal(given, 15))
        passed = cast(argument, Numeric(chosen))

        def run(frame):
            return [convert(passed.run(frame)[0] * 4 + SCALARS.index(chosen), "int")]

        return Expr(f"{name}({argument.text})", INT, run)

    # Functions

    def decoy(self, function):
        """An overload that fits each call less well, or nothing."""
        for index, (way, type_, name) in enumerate(function.parameters):
            if way == "in" and isinstance(type_, Numeric):
                other = type_.of(self.random.choice([s for s in SCALARS if s != type_.scalar]))
                parameters = list(function.parameters)
                parameters[index] = (way, other, name)
                return [
                    replace(function, parameters=parameters, result=None, generic=None).heading()
                    + " {}"
                ]
        return []

    def make_template(self, function):
        """One parameter's type becomes T, which calls deduce or state."""
        types = [type_ for _, type_, _ in function.parameters if not isinstance(type_, Array)]
        if types and not function.attribute:
            function.generic = self.random.choice(types)
            if self.chance(0.5):
                function.spelling += f"<{function.generic.name}>"

    def declare_function(self):
        function = self.function(self.structs)
        if self.portable:
            return function.lines()
        if self.chance(0.3):
            self.make_template(function)
        lines = function.lines()
        if self.chance(0.5):
            decoy = self.decoy(function)
            lines = decoy + lines if self.chance(0.5) else lines + decoy
        if self.chance(0.6):
            return lines
        space = self.name("N")
        lines = [f"namespace {space} {{", *lines, "}"]
        if self.chance(0.5):
            function.spelling = f"{space}::{function.spelling}"
            return lines
        return [
            *lines,
            self.random.choice((f"using namespace {space};", f"using {space}::{function.name};")),
        ]
