"""A value of a random type, for a journey to carry. It is filled, changed and copied about, and
knows all the while what each of its leaves should be. `ZERO` is one that no compiler can see."""

from dataclasses import dataclass, replace

SHAPES = ["", "", "", "1", "2", "3", "4", "1x1", "1x3", "3x1", "2x2", "3x2", "2x4"]
# Its least and greatest value here. The wide ones have bits that a narrower type would lose.
RANGES = {
    "bool": (0, 1),
    "float": (-5000, 5000),
    "int": (-(1 << 31), (1 << 31) - 1),
    "uint": (0, (1 << 32) - 1),
    "min16float": (-100, 100),
    "min16int": (-100, 100),
    "half": (-100, 100),
    "int16_t": (-(1 << 15), (1 << 15) - 1),
    "uint16_t": (0, (1 << 16) - 1),
    "double": (-(1 << 50), 1 << 50),
    "int64_t": (-(1 << 50), 1 << 50),
    "uint64_t": (0, 1 << 50),
}
BIT_FIELDS = {"int": 32, "uint": 32, "int16_t": 16, "uint16_t": 16, "int64_t": 50, "uint64_t": 50}
# An array of this length is moved by a loop, and only some of its elements are followed.
LONG = 70


@dataclass(frozen=True)
class Leaf:
    steps: tuple  # names of members, and indices
    scalar: str
    least: int
    greatest: int
    alias: tuple = ()  # how many of the last steps a swizzle can stand for, and that swizzle


def within(step, leaves):
    return [replace(leaf, steps=(step, *leaf.steps)) for leaf in leaves]


def swizzle_of(indices):
    if len(indices) == 2:
        return 2, "_m{}{}".format(*indices)
    return (1, "xyzw"[indices[0]]) if indices else ()


class Types:
    """Each method gives the name of a type, and its leaves."""

    def __init__(self, random, scalars, *, lengths=(1, 2, 2, 3), has_bit_fields=True):
        self.random, self.scalars, self.lengths = random, scalars, lengths
        self.bit_fields = [s for s in scalars if s in BIT_FIELDS and has_bit_fields]
        self.declarations = []
        self.names = 0

    def name(self, stem):
        self.names += 1
        return f"{stem}{self.names}"

    def any(self, depth):
        kinds = [self.numeric] * 3 + [self.struct, self.array] * (depth > 0)
        return self.random.choice(kinds)(depth - 1)

    def numeric(self, _depth):
        scalar, shape = self.random.choice(self.scalars), self.random.choice(SHAPES)
        leaves = [Leaf((), scalar, *RANGES[scalar])]
        for count in reversed(shape[::2]):
            leaves = [leaf for index in range(int(count)) for leaf in within(index, leaves)]
        return scalar + shape, [replace(leaf, alias=swizzle_of(leaf.steps)) for leaf in leaves]

    def array(self, depth):
        element, leaves = self.any(depth)
        name, length = self.name("Array"), self.random.choice(self.lengths)
        if length == LONG and element[0].isupper():
            length = 2
        self.declarations.append(f"typedef {self.orientation(element)}{element} {name}[{length}];")
        followed = sorted({0, length // 2, length - 1})
        return name, [leaf for index in followed for leaf in within(index, leaves)]

    def struct(self, depth):
        base, leaves, members = "", [], []
        if depth > 0 and self.random.random() < 0.25:
            base, leaves = self.struct(depth - 1)
        for _ in range(self.random.randint(1, 3)):
            is_bits = self.bit_fields and self.random.random() < 0.2
            for text, inner in self.run_of_bits() if is_bits else [self.member(depth)]:
                members.append(text)
                leaves = leaves + inner
        name = self.name("Struct")
        self.declarations.append(
            f"struct {name}{base and ' : '}{base} {{ {'; '.join(members)}; }};"
        )
        return name, leaves

    def varyings(self, depth):
        """A struct for the stages to pass on, with a `position`."""
        members, leaves = ["float4 position : SV_Position"], []
        for letter in "ABC"[: self.random.randint(1, 3)]:
            text, inner = self.member(depth)
            members.append(f"nointerpolation {text} : {letter}")
            leaves += inner
        self.random.shuffle(members)
        self.declarations.append(f"struct Varyings {{ {'; '.join(members)}; }};")
        return "Varyings", leaves

    def orientation(self, type_):
        is_matrix = type_[0].islower() and type_[-2] == "x"
        return self.random.choice(["", "row_major ", "column_major "]) if is_matrix else ""

    def member(self, depth):
        (type_, leaves), name = self.any(depth), self.name("m")
        return f"{self.orientation(type_)}{type_} {name}", within(name, leaves)

    def run_of_bits(self):
        scalar = self.random.choice(self.bit_fields)
        for _ in range(self.random.randint(1, 3)):
            name, bits = self.name("m"), self.random.randint(2, BIT_FIELDS[scalar])
            least = -(1 << (bits - 1)) if RANGES[scalar][0] else 0
            leaf = Leaf((name,), scalar, least, least + (1 << bits) - 1)
            yield f"{scalar} {name} : {bits}", [leaf]


class Cargo:
    def __init__(self, random, type_, leaves):
        self.random, self.type = random, type_
        self.values = dict.fromkeys(leaves, 0)

    def reach(self, place, leaf):
        """Each index is a constant, or is not, or is a swizzle."""
        steps = leaf.steps
        if leaf.alias and self.random.random() < 0.3:
            steps = (*steps[: -leaf.alias[0]], leaf.alias[1])
        for step in steps:
            hidden = self.random.choice(["", "", " + ZERO"])
            place += f".{step}" if isinstance(step, str) else f"[{step}{hidden}]"
        return place

    def number(self, leaf, value):
        return f"({leaf.scalar})({value}ll{self.random.choice(['', ' + ZERO'])})"

    def assignment(self, place, leaf, value):
        form = self.random.choice(["{} = {};", "{} = {};", "put({}, {});"])
        return form.format(self.reach(place, leaf), self.number(leaf, value))

    def update(self, place, leaf, value):
        """As `assignment`, but by way of what the leaf was."""
        if leaf.scalar == "bool":
            return self.assignment(place, leaf, value)
        form = self.random.choice(["{} += {};", "add({}, {});"])
        return form.format(self.reach(place, leaf), self.number(leaf, value - self.values[leaf]))

    def renew(self, place, leaves, ways):
        statements = []
        for leaf in leaves:
            value = self.random.randint(leaf.least, leaf.greatest)
            statements.append(self.random.choice(ways)(place, leaf, value))
            self.values[leaf] = value
        return " ".join(statements)

    def fill(self, place):
        leaves = self.random.sample(list(self.values), len(self.values))
        return self.renew(place, leaves, [self.assignment])

    def change(self, place, may_read=True):
        """Gives a few leaves new values, which must leave the others as they are."""
        leaves = self.random.choices(list(self.values), k=self.random.randrange(3))
        return self.renew(place, leaves, [self.assignment] + [self.update] * may_read)

    def spoil(self, place):
        """Writes to where the cargo has been, which must not reach its copy."""
        leaf = self.random.choice(list(self.values))
        other = leaf.least if self.values[leaf] != leaf.least else leaf.greatest
        return self.random.choice(
            ["", f"{place} = ({self.type})0;", self.assignment(place, leaf, other)]
        )

    def show(self, place):
        return " ".join(
            f"seen[{n}] = (int64_t){self.reach(place, leaf)};" for n, leaf in enumerate(self.values)
        )

    def mismatch(self, seen):
        for (leaf, value), found in zip(self.values.items(), seen, strict=True):
            if found != value:
                return f"leaf {leaf.steps} is {found}, and should be {value}"
        return None
