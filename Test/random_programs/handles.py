"""Resources and pointers as values: in variables, structs and arrays, and chosen at run time.

Each refers to a table of ints, whose number is its one leaf. A thread owns the element at its own
index, and nothing writes those after the threads'. A texture's texels and a sampler's filter are
made from a table too."""

from dataclasses import dataclass, replace

from .expressions import Expr, Place, binary, cell, componentwise, literal
from .features import Features
from .model import BOOL, INT, Array
from .statements import THREAD, THREADS, UnsuitableError

TABLE = Array(INT, 2 * THREADS)


@dataclass(frozen=True)
class Handle:
    name: str
    memory: str  # what the trial binds
    subscript: str = ""  # between a handle and its index
    leaves = (("handle", 32),)


BUFFER = Handle("RWStructuredBuffer<int>", "storage")
TEXELS = Handle("RWBuffer<int>", "texels")
POINTER = Handle("TablePointer", "pointed at", ".Get().elements")
TEXTURE = Handle("Texture2D<float>", "texture")
SAMPLER = Handle("SamplerState", "sampler")

# The name of each global, its type, and its length if it is an array.
GLOBALS = [
    ("buffer_a", BUFFER, None),
    ("buffer_b", BUFFER, None),
    ("buffers", BUFFER, 2),
    ("texels_a", TEXELS, None),
    ("texels", TEXELS, 2),
    ("texture_a", TEXTURE, None),
    ("textures", TEXTURE, 2),
    ("sampler_a", SAMPLER, None),
    ("samplers", SAMPLER, 2),
    ("pushed.pointers", POINTER, 2),
]
# For each table, the global that refers to it.
TABLES = [(name, type_) for name, type_, length in GLOBALS for _ in range(length or 1)]


def texels_of(table):
    """Small multiples of four, so that a filter's quarters are exact."""
    return [4 * (number & 255) for number in table]


def is_linear(table):
    return table[0] % 2 == 1


def holds_handles(type_):
    return ("handle", 32) in type_.leaves


def declare_globals(first_binding):
    lines = [
        f"struct Table {{ int elements[{TABLE.count}]; }};",
        "typedef vk::BufferPointer<Table> TablePointer;",
        "[[vk::push_constant]] struct { TablePointer pointers[2]; } pushed;",
    ]
    for binding, (name, type_, length) in enumerate(GLOBALS[:-1], first_binding):
        brackets = f"[{length}]" if length else ""
        lines.append(f"[[vk::binding({binding})]] {type_.name} {name}{brackets};")
    return lines


class Handles(Features):
    def __init__(self, random, portable):
        super().__init__(random, portable)
        self.handles = []
        self.makers_of_structs = {}
        self.knows_thread = False  # statics are initialized before it is known

    def declare_maker(self, struct):
        """A cast from a number cannot make a struct that holds handles, so a function does."""
        if not holds_handles(struct):
            return []
        value, name = self.braces(struct, 0), f"make_{struct.name}"
        self.makers_of_structs[struct] = Expr(
            f"{name}()", struct, lambda frame: value.run(frame["globals"])
        )
        return [f"{struct.name} {name}() {{ {struct.name} made = {value.text}; return made; }}"]

    def element_type(self, structs):
        if self.handles and self.chance(0.35):
            return self.random.choice(self.handles)
        holders = [struct for struct in structs if holds_handles(struct)]
        if holders and self.chance(0.3):
            return self.random.choice(holders)
        return super().element_type(structs)

    def sampled(self, place, depth):
        """A texel, by a texture or a sampler and some partner. The point is a quarter of the way
        to the next texel, so the result tells which sampler it was."""
        other = SAMPLER if place.type == TEXTURE else TEXTURE
        partner = self.handle(other, depth - 1) if depth > 0 else self.global_handle(other, 0)
        pair = {place.type: place.value(), other: partner}
        texture, sampler = pair[TEXTURE], pair[SAMPLER]
        index = self.index(TABLE.count, depth)

        def find(frame):
            texels, at = texels_of(frame[f"table {texture.run(frame)[0]}"][0]), index.run(frame)[0]
            step = (texels[(at + 1) % TABLE.count] - texels[at]) // 4
            filters = is_linear(frame[f"table {sampler.run(frame)[0]}"][0])
            return cell([texels[at] + step * filters])

        point = f"float2(({index.text} + 0.75f) / {TABLE.count}, 0.5)"
        text = f"((int){texture.text}.SampleLevel({sampler.text}, {point}, 0))"
        return Place(text, INT, find, writable=False)

    def part(self, place, depth):
        if not isinstance(place.type, Handle):
            return super().part(place, depth)
        if place.type in (TEXTURE, SAMPLER):
            return self.sampled(place, depth)
        is_own = self.knows_thread and self.chance(0.6)
        index = THREAD.value()
        if not is_own:
            index = binary("+", self.index(THREADS, depth), literal("uint", THREADS))

        def find(frame):
            return frame[f"table {place.load(frame)[0]}"][0], index.run(frame)

        return replace(
            place,
            text=f"{place.text}{place.type.subscript}[{index.text}]",
            type=INT,
            find=find,
            writable=is_own and place.writable and not self.within.is_pure,
            shared=True,
            is_const=False,
        )

    def global_handle(self, type_, depth):
        name, _, length = self.random.choice([row for row in GLOBALS if row[1] == type_])
        first = TABLES.index((name, type_))
        if not length:
            return Expr(name, type_, lambda _: [first])
        index = self.index(length, depth)
        text = index.text if type_ == POINTER else f"NonUniformResourceIndex({index.text})"
        return Expr(f"{name}[{text}]", type_, lambda frame: [first + index.run(frame)[0]])

    def handle(self, type_, depth):
        if depth <= 0 or self.chance(0.7):
            return (self.chance(0.6) and self.read(type_, depth)) or self.global_handle(
                type_, depth
            )
        test = self.expression(BOOL, depth - 1)
        a, b = self.handle(type_, depth - 1), self.handle(type_, depth - 1)
        text = f"({test.text} ? {a.text} : {b.text})"
        return componentwise(text, type_, lambda c, x, y: x if c else y, [test, a, b])

    def aggregate(self, type_, depth):
        if isinstance(type_, Handle):
            return self.handle(type_, depth)
        return super().aggregate(type_, depth)

    def filled(self, struct):
        if not holds_handles(struct):
            return super().filled(struct)
        if struct not in self.makers_of_structs:  # within its own methods
            raise UnsuitableError
        return self.makers_of_structs[struct]
