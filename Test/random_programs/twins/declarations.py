"""The ways to write a program's types, variables and numbers, and the shader that holds them."""

import math
import struct
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from random import Random

from . import tree
from .generator import FIXED_POINT, TABLE
from .tree import INT, INT64, UINT, Array, Enum, Numeric, Struct, types_within

# What each axis varies. Its plainest way comes first.
AXES = {
    "argument": "a copy of a place, or the place itself",
    "constant": "a loaded value, a literal, a constant or a specialization constant",
    "part": "a member, a bit field, a swizzle or a member of a base",
    "temporary": "a named temporary, or none",
    "call": "the body in line, a function, a method or an operator",
    "template": "the instance written out, or the template",
    "storage": "a static, a local, groupshared memory, a buffer, an address or a texel",
    "enum": "an integer, or an enum",
    "flow": "an if or a for loop, or another statement that does the same",
}
BYTES_PER_PROGRAM = 2048  # of each kind of memory
TEXELS = {"int": "rgba32i", "uint": "rgba32ui", "float": "rgba32f"}
# The codes in `struct` of specialization constants.
CODES = {
    "bool": "I",
    "int16_t": "h",
    "uint16_t": "H",
    "int": "i",
    "uint": "I",
    "int64_t": "q",
    "uint64_t": "Q",
    "float": "f",
    "double": "d",
}
PRELUDE = f"""\
[[vk::binding(0)]] cbuffer Hidden {{ int64_t zero; uint64_t address; uint64_t far_address; }}
[[vk::binding(1)]] RWStructuredBuffer<uint64_t> results;
struct Table {{ uint entries[{TABLE.type.count}]; }};
[[vk::binding(2)]] StructuredBuffer<Table> table;
[[vk::binding(3)]] RWByteAddressBuffer bytes;
static uint64_t hash;
void see(int64_t value) {{ hash = hash * 31 + value; }}"""
# Other names for one buffer and for one address, which hide that two places are the same.
MEMORY_NAMES = ["memory[0]", "memory[(uint)zero]", "alias[0]", "held.buffer[0]", "found()[0]"]
MEMORY_ALIASES = """\
static RWStructuredBuffer<Memory> alias = memory;
struct Holder { RWStructuredBuffer<Memory> buffer; };
static Holder held = { memory };
RWStructuredBuffer<Memory> found() { return memory; }"""
FAR_NAMES = ["Pointer(far_address).Get()", "pointer.Get()", "Pointer(far_address + zero).Get()"]
FAR_ALIASES = """\
typedef vk::BufferPointer<Far, 32> Pointer;
static Pointer pointer = Pointer(far_address);"""
MEMORY_BINDING, FIRST_TEXEL_BINDING = 4, 5


@dataclass
class Shader:
    """Each list has the lines that the programs added to one section."""

    declarations: list = field(default_factory=list)
    members_in_buffer: list = field(default_factory=list)
    members_at_address: list = field(default_factory=list)
    functions: list = field(default_factory=list)
    mains: list = field(default_factory=list)
    constant_count: int = 0
    specialization: dict = field(default_factory=dict)  # the bytes that the host gives for an id
    texel_count: int = 0

    def source(self):
        lines = [PRELUDE, *self.declarations]
        if self.members_in_buffer:
            lines += ["struct Memory {", *self.members_in_buffer, "};"]
            lines.append(f"[[vk::binding({MEMORY_BINDING})]] RWStructuredBuffer<Memory> memory;")
            lines.append(MEMORY_ALIASES)
        if self.members_at_address:
            lines += ["struct Far {", *self.members_at_address, "};", FAR_ALIASES]
        for binding, (scalar, format_) in enumerate(TEXELS.items() if self.texel_count else ()):
            attributes = (
                f'vk::binding({FIRST_TEXEL_BINDING + binding}), vk::image_format("{format_}")'
            )
            lines.append(f"[[{attributes}]] RWBuffer<{scalar}4> {scalar}_texels;")
        lines += [*self.functions, "[numthreads(1, 1, 1)] void main() {"]
        for i, name in enumerate(self.mains):
            lines.append(f"    hash = 1; {name}(); results[{i}] = hash;")
        return "\n".join([*lines, "}", ""])


def wrapped(value, scalar):
    if scalar.family != "integer":
        return value
    value &= (1 << scalar.bits) - 1
    return value - (value >> (scalar.bits - 1) << scalar.bits) if scalar.is_signed else value


def is_matrix(type_):
    return isinstance(type_, Numeric) and len(type_.shape) == 2


class Declarations:
    """Writes one program into a shader. Along each of `axes`, every choice is drawn by lot."""

    def __init__(self, shader, program, axes):
        self.shader, self.program, self.axes = shader, program, axes
        self.statement_number = 0
        self.draws = Counter()
        self.name_count = 0
        self.constants = []
        self.methods = {each: [] for each in program.types}
        self.generic_name = None  # what the generic scalar is written as
        self.lanes_of = cache(self.choose_lanes)

    def way(self, axis, ways, subject=None):
        """A draw depends on its subject alone, or else on its turn in the statement. So leaving out
        another statement or another axis does not change it, and a fault survives reduction."""
        if axis not in self.axes:
            return ways[0]
        if not subject:
            self.draws[axis, self.statement_number] += 1
            subject = self.statement_number, self.draws[axis, self.statement_number]
        return Random(f"{self.program.seed} {axis} {subject}").choice(ways)

    def varies(self, axis, subject=None):
        """Whether to leave the plainest way, which most choices do."""
        return self.way(axis, [False] + [True] * 7, subject)

    def fresh(self, stem):
        self.name_count += 1
        return f"{stem}_{self.name_count}_{self.program.seed}"

    # Types

    def scalar_name(self, scalar):
        return self.generic_name if scalar.is_generic else scalar.name

    def type_name(self, type_):
        if not isinstance(type_, Numeric):
            return type_.name if type_ else "void"
        scalar, sizes = self.scalar_name(type_.scalar), list(map(str, type_.shape))
        if scalar == "T" and sizes:
            return f"{'matrix' if is_matrix(type_) else 'vector'}<T, {', '.join(sizes)}>"
        return scalar + "x".join(sizes)

    def choose_lanes(self, type_):
        """If a struct is written as a vector or a matrix: that type, and each field's swizzle."""
        if not isinstance(type_, Struct) or not self.way("part", [False, True], type_.name):
            return None
        types = [each.type for each in type_.fields]
        if any(
            not isinstance(t, Numeric) or is_matrix(t) or t.scalar != types[0].scalar for t in types
        ):
            return None
        lengths = [math.prod(each.shape) for each in types]
        shapes = {2: [(2,)], 3: [(3,)], 4: [(4,), (4,), (2, 2)], 6: [(2, 3), (3, 2)]}.get(
            sum(lengths)
        )
        if not shapes or any(each.bits for each in type_.fields):
            return None
        random = Random(type_.name)
        whole = Numeric(types[0].scalar, random.choice(shapes))
        letters = random.sample(tree.letters_of(whole), sum(lengths))
        swizzles = ["".join(letters.pop() for _ in range(length)) for length in lengths]
        return whole, dict(zip(type_.fields, swizzles, strict=True))

    def is_bit_field(self, field_):
        return bool(field_.bits) and self.varies("part", field_.name)

    def is_specialized(self, type_):
        return isinstance(type_, Array) and self.way("constant", [False, True], type_.name)

    def has_fixed_size(self, type_):
        return not any(map(self.is_specialized, types_within(type_)))

    def is_template(self, struct_):
        first = struct_.fields[0]
        can_be = not first.bits and not is_matrix(first.type)
        return can_be and self.way("template", [False, True], struct_.name)

    def member(self, name, type_, bits=""):
        order = self.way("storage", ["", "row_major ", "column_major "], name + " order")
        return f"    {order * is_matrix(type_)}{self.type_name(type_)} {name}{bits};"

    def declare_enum(self, enum):
        underlying = self.type_name(enum.underlying)
        items = [f"{enum.name}_{i} = {value}" for i, value in enumerate(enum.values)]
        if self.varies("enum", enum.name):
            stated = f" : {underlying}" * enum.is_stated
            return [f"enum {enum.name}{stated} {{ {', '.join(items)} }};"]
        return [
            f"typedef {underlying} {enum.name};",
            f"static const {enum.name} {', '.join(items)};",
        ]

    def declare_array(self, array):
        length = array.count
        if self.is_specialized(array):
            default = self.way(
                "constant", [length, length - 1, length + 2], array.name + " default"
            )
            length = self.specialization_constant(UINT, array.count, default)
        return [f"typedef {self.type_name(array.element)} {array.name}[{length}];"]

    def declare_struct(self, struct_):
        name, first = struct_.name, struct_.fields[0]
        if lanes := self.lanes_of(struct_):
            return [f"typedef {self.type_name(lanes[0])} {name};"]
        members = [
            self.member(each.name, each.type, f" : {each.bits}" * self.is_bit_field(each))
            for each in struct_.fields
        ]
        if self.is_template(struct_):
            return [
                f"template <typename U> struct {name}Of;",
                f"typedef {name}Of<{self.type_name(first.type)}> {name};",
                f"template <typename U> struct {name}Of {{",
                *[f"    U {first.name};", *members[1:], *self.methods[struct_], "};"],
            ]
        if len(members) > 1 and self.way("part", [False, False, True], name + " base"):
            base = [f"struct {name}Base {{", members[0], "};", f"struct {name} : {name}Base {{"]
            return [*base, *members[1:], *self.methods[struct_], "};"]
        return [f"struct {name} {{", *members, *self.methods[struct_], "};"]

    def declare_types(self):
        """A struct declares its methods, so this comes after the functions are written."""
        declare = {Enum: self.declare_enum, Array: self.declare_array, Struct: self.declare_struct}
        return [line for each in self.program.types for line in declare[type(each)](each)]

    # Variables

    def declare_variable(self, variable, may_be_local):
        """Returns its names, of which a local has none, and whether an atomic can reach it."""
        type_, name = variable.type, variable.name
        homes = ["local"] * 3 * may_be_local + ["static", "groupshared", "static member"]
        homes += ["buffer", "buffer", "address"] * self.has_fixed_size(type_)
        stored = (self.lanes_of(type_) or [type_])[0]
        if isinstance(stored, Numeric) and stored.shape == (4,) and stored.scalar.name in TEXELS:
            homes += ["texel"] * 3
        match self.way("storage", homes, name):
            case "local":
                return [], False
            case "buffer":
                self.shader.members_in_buffer.append(self.member(name, type_))
                return [f"{each}.{name}" for each in MEMORY_NAMES], True
            case "address":
                self.shader.members_at_address.append(self.member(name, type_))
                return [f"{each}.{name}" for each in FAR_NAMES], True
            case "texel":
                self.shader.texel_count += 1
                return [f"{stored.scalar.name}_texels[{self.shader.texel_count - 1}]"], False
            case "static member":
                typed = self.type_name(type_)
                self.constants.append(f"struct {name} {{ static {typed} one; }};")
                self.constants.append(f"{typed} {name}::one;")
                return [f"{name}::one"], False
            case storage:
                self.constants.append(f"{storage} {self.type_name(type_)} {name};")
                return [name], storage == "groupshared"

    def record_access(self, records):
        """Patterns that load a record and store one, or None if the records are a plain array."""
        element = records.type.element
        stored = (self.lanes_of(element) or [element])[0]
        while isinstance(stored, Array):
            stored = (self.lanes_of(stored.element) or [stored.element])[0]
        # Outside a struct, `sizeof` gives a scalar of minimum precision less than a buffer does.
        is_unsized = isinstance(stored, Numeric) and stored.scalar == tree.MIN16FLOAT.scalar
        if is_unsized or not self.has_fixed_size(element):
            return None
        name = self.type_name(element)
        start = len(self.shader.mains) * BYTES_PER_PROGRAM
        offset = f"{start} + (uint){{0}} * sizeof({name})"
        in_bytes = f"bytes.Load<{name}>({offset})", f"bytes.Store<{name}>({offset}, {{1}});"
        # At an address a struct has a structured buffer's layout, which `sizeof` does not measure.
        address = f"address + {start} + (uint){{0}} * {BYTES_PER_PROGRAM // records.type.count}"
        at_address = (
            f"vk::RawBufferLoad<{name}>({address}, 16)",
            f"vk::RawBufferStore<{name}>({address}, {{1}}, 16);",
        )
        return self.way("storage", [None, in_bytes, in_bytes, in_bytes, at_address], records.name)

    # Numbers

    def literal(self, type_, value):
        suffix = ".0L" if isinstance(type_, Numeric) and type_.scalar.family == "real" else "ll"
        return f"(({self.type_name(type_)}){value}{suffix})"

    def constant(self, type_, value):
        name = self.fresh("K")
        self.constants.append(f"static const {self.type_name(type_)} {name} = {value};")
        return name

    def specialization_constant(self, type_, value, default):
        scalar, name, number = type_.scalar, self.fresh("S"), self.shader.constant_count
        self.shader.constant_count += 1
        if default != value:
            self.shader.specialization[number] = struct.pack(
                CODES[scalar.name], wrapped(value, scalar)
            )
        declaration = f"const {scalar.name} {name} = {self.literal(type_, default)};"
        self.shader.declarations.append(f"[[vk::constant_id({number})]] {declaration}")
        return name

    def number(self, number):
        type_, value = number.type, number.value
        name = self.type_name(type_)
        way = self.way(
            "constant", ["loaded", "literal", "literal", "literal", "constant", "specialized"]
        )
        if way == "loaded":
            return f"(({name})(zero + {value}ll))"
        if number.real:
            return f"((int64_t)({self.constant(tree.DOUBLE, number.real)} * {FIXED_POINT}.0L))"
        if isinstance(type_, Enum) and way != "specialized":
            return f"{name}_{type_.values.index(value)}"
        is_concrete = isinstance(type_, Numeric) and type_.scalar.name in CODES
        held = type_ if is_concrete else INT if abs(value) < 1 << 31 else INT64
        if way == "constant":
            text = self.constant(held, self.literal(held, value))
        elif way == "specialized":
            text = self.specialization_constant(
                held, value, self.way("constant", [value, value ^ 1])
            )
        else:
            return self.literal(type_, value)
        return text if is_concrete else f"(({name}){text})"
