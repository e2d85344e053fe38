"""A whole random shader, its inputs, and what it must leave in its outputs."""

import itertools
from dataclasses import dataclass, replace
from random import Random

from . import layout
from .expressions import Expr, binary, cell, literal, variable
from .handles import SAMPLER, TABLE, TABLES, TEXTURE, declare_globals, holds_handles
from .model import INT, UINT, Array, Field, Numeric, Struct, convert, declare, is_bit_field
from .statements import (
    HASH,
    THREAD,
    THREADS,
    Statement,
    Surroundings,
    UnsuitableError,
    assignment,
    braced,
    definition,
    sequence,
)
from .waves import BALLOTS, Waves, declare_vote

SUBJECT_BINDING = 5
OBSERVERS = """\
static uint hash = 1;
void observe(int v) { hash = hash * 31 + (uint)v; }
void observe(int2 v) { observe(v.x); observe(v.y); }
void observe(int3 v) { observe(v.xy); observe(v.z); }
void observe(int4 v) { observe(v.xyz); observe(v.w); }
static uint thread = 0;"""


@dataclass
class Buffer:
    name: str
    type: object
    rule: layout.Rule
    before: list
    memory: str  # a key of trial.MEMORY
    binding: str  # its global's name; these are numbered in order, and an array's tables share one
    after: list = None  # None for an input

    def data(self):
        return layout.pack(self.rule, self.type, self.before)

    def mismatch(self, data):
        """Describes the first leaf that is wrong, if any is."""
        found = layout.unpack(self.rule, self.type, data)
        for index, (value, wanted) in enumerate(zip(found, self.after, strict=True)):
            if wanted not in (value, None):
                return f"leaf {index} of '{self.name}' is {value}, not {wanted}"
        return None


@dataclass
class Program:
    source: str
    flags: list
    buffers: list
    profile = "cs_6_6"


class Writer(Waves):
    def field(self, structs, in_buffer, bit_scalar):
        type_ = self.any_type(structs)
        if in_buffer and self.portable:
            # glslang has layout rules of its own, but all rules agree on these.
            type_ = self.random.choice(
                (Numeric("int", 4), Numeric("uint", 4), Numeric("float", 4, 4))
            )
        elif self.enums and self.chance(0.1):
            type_ = replace(self.random.choice(self.enums), bits=self.random.randint(3, 5))
        elif not self.portable and self.chance(0.2):
            type_ = Numeric(bit_scalar, bits=self.random.randint(2, 20))
        return Field(self.name("m"), type_, self.chance(0.5))

    def struct(self, structs, in_buffer):
        small = [struct for struct in structs if len(struct.leaves) <= 20]
        derives = small and not self.portable and self.chance(0.5)
        base = self.random.choice(small) if derives else None
        bit_scalar, count = self.random.choice(("int", "uint")), self.random.randint(1, 4)
        fields = [self.field(small, in_buffer, bit_scalar) for _ in range(count)]
        if is_bit_field(fields[-1].type):  # so that it has a neighbour to spoil
            neighbour = Numeric(bit_scalar, bits=self.random.randint(2, 12))
            fields.append(Field(self.name("m"), neighbour, False))
        if base and self.chance(0.5):
            fields[0] = replace(fields[0], name=self.random.choice(base.fields).name)
        return Struct(self.name("S"), base, fields)

    def struct_lines(self, struct):
        """Some are the instance of a template, whose T is the type of the last field."""
        last = struct.fields[-1].type
        is_generic = not self.portable and not isinstance(last, Array) and not is_bit_field(last)
        is_generic = is_generic and getattr(last, "rows", 1) == 1 and self.chance(0.3)
        heading = (
            f"template <typename U> struct {struct.name}Of"
            if is_generic
            else f"struct {struct.name}"
        )
        lines = [f"{heading}{' : ' + struct.base.name if struct.base else ''} {{"]
        for member in struct.fields:
            inner = member.type
            while isinstance(inner, Array):
                inner = inner.element
            order = "row_major " if member.row_major and getattr(inner, "rows", 1) > 1 else ""
            width = f" : {inner.bits}" if is_bit_field(inner) else ""
            is_t = is_generic and member.type == last
            declared = f"U {member.name}" if is_t else declare(member.type, member.name)
            lines.append(f"    {order}{declared}{width};")
        lines += ["    " + line for method in struct.methods for line in method.lines()]
        ahead = (
            [f"{heading};", f"typedef {struct.name}Of<{last.name}> {struct.name};"]
            if is_generic
            else []
        )
        return [*ahead, *lines, "};"]

    def declare_struct(self, struct):
        self.structs.append(struct)
        return self.struct_lines(struct) + self.declare_maker(struct)

    def buffer(self, name, type_, rule, memory="storage", binding=None):
        if layout.straddles(rule, type_):
            raise UnsuitableError
        values = [convert(self.number(scalar), scalar, bits) for scalar, bits in type_.leaves]
        return Buffer(name, type_, rule, values, memory, binding or name)

    def tables(self):
        """What the handles refer to. From here on, any type may be a handle or hold one."""
        self.handles = [type_ for _, type_ in TABLES]
        return [
            self.buffer(f"table {number}", TABLE, layout.Rule(), type_.memory, name)
            for number, (name, type_) in enumerate(TABLES)
        ]

    def buffers(self, flag):
        """Returns them and their declarations. A thread writes only its own elements."""
        uniform, storage = layout.RULES[flag]
        constants, inputs, outputs = (self.random.choice(self.structs) for _ in range(3))
        buffers = [
            self.buffer("constants", constants, uniform, "uniform"),
            self.buffer("inputs", Array(inputs, THREADS), storage),
            self.buffer("outputs", Array(outputs, THREADS), storage),
            self.buffer("hashes", Array(UINT, THREADS), storage),
        ]
        thread = THREAD.value()
        self.scope += [
            variable("constants", constants, writable=False),
            variable("inputs", buffers[1].type, writable=False).element(inputs, thread),
            variable("outputs", buffers[2].type, shared=True).element(outputs, thread),
        ]
        return buffers, [
            f"[[vk::binding(0)]] cbuffer Constants {{ {constants.name} constants; }};",
            f"[[vk::binding(1)]] StructuredBuffer<{inputs.name}> inputs;",
            f"[[vk::binding(2)]] RWStructuredBuffer<{outputs.name}> outputs;",
            "[[vk::binding(3)]] RWStructuredBuffer<uint> hashes;",
        ]

    def neighbours(self, flag):
        """A buffer of which each thread owns a component or a row, beside those of the others."""
        square, wide = Numeric("int", 2, 2), Numeric("float", self.random.randint(2, 4), 4)
        types = (Numeric("int", 4), Numeric("uint", 4), square, wide, Numeric("float", 4, 2))
        struct = Struct("Common", None, [Field(self.name("m"), t, self.chance(0.5)) for t in types])
        whole = variable("common", Array(struct, 1), shared=True).element(
            struct, literal("uint", 0)
        )
        plain, swizzled, square, wide, tall = (
            whole.span(f"{whole.text}.{member.name}", member.type, start)
            for member, start in struct.visible_fields()
        )
        thread, two = THREAD.value(), literal("uint", 2)
        self.scope += [
            plain.element(INT, thread),
            self.swizzle(swizzled, 4).element(UINT, thread),
            square.element(Numeric("int", 2), binary("/", thread, two)).element(
                INT, binary("%", thread, two)
            ),
            wide.element(Numeric("float", wide.type.columns), thread),
            tall.element(Numeric("float", 4), self.index(2, 0)).element(Numeric("float"), thread),
        ]
        lines = [
            *self.struct_lines(struct),
            "[[vk::binding(4)]] RWStructuredBuffer<Common> common;",
        ]
        return self.buffer("common", Array(struct, 1), layout.RULES[flag][1]), lines

    def static(self):
        type_, name = self.any_type(self.structs), self.name("g")
        is_const = self.chance(0.3)
        if self.chance(0.2) and not is_const and not self.portable and not holds_handles(type_):
            zeros = Expr("", type_, lambda _: [0] * len(type_.leaves))
            made = definition(name, type_, zeros)
            made.lines = [f"static {declare(type_, name)};"]
        else:
            value = self.initializer(type_, self.random.randint(0, 1))
            made = definition(name, type_, value, "static const " if is_const else "static ")
        self.scope.append(variable(name, type_, writable=not is_const))
        return made

    def main_body(self):
        self.within = Surroundings(may_return=False)
        body = self.statements(self.random.randint(2, 4), 3)
        for function in reversed(self.functions + self.pure_functions):
            body.append(self.invoke(0, function))
        body += self.statements(self.random.randint(1, 3), 1)
        body += [self.observe_all(place) for place in self.scope if place.writable]
        return sequence(body)

    def ending(self, cells):
        """After a barrier, each thread looks at what another left in groupshared memory."""
        other = binary("^", THREAD.value(), literal("uint", self.random.randint(1, THREADS - 1)))
        theirs = cells.element(cells.type.element, other)
        result = variable("hashes", Array(UINT, THREADS)).element(UINT, THREAD.value())
        barrier = Statement(["GroupMemoryBarrierWithGroupSync();"], lambda _: None)
        return sequence([barrier, self.observe_all(theirs), assignment(result, HASH.value())])

    def subject(self, name):
        """The buffers and the declarations of what only some programs have."""
        if name == "handles":
            tables = self.tables()
            holder = self.declare_struct(self.struct(self.structs, in_buffer=False))
            return tables, declare_globals(SUBJECT_BINDING) + holder
        if name == "waves":
            self.has_votes = True
            return [self.buffer("ballots", BALLOTS, layout.Rule())], declare_vote(SUBJECT_BINDING)
        return [], []

    def program(self, subject):
        flag = "-fvk-use-gl-layout" if self.portable else self.random.choice(list(layout.RULES))
        lines = [OBSERVERS]
        for _ in range(self.random.randint(1, 3)):
            lines += self.declare_struct(self.struct(self.structs, in_buffer=True))
        self.scope = [THREAD]
        buffers, declarations = self.buffers(flag)
        for _ in range(0 if self.portable else self.random.randint(1, 2)):
            declarations += self.declare_enum() + self.declare_family()

        # Statics are initialized while `thread` is zero, so they must keep away from the outputs.
        outputs = self.scope.pop()
        subject_buffers, subject_lines = self.subject(subject)
        statics = sequence([self.static() for _ in range(self.random.randint(0, 3))])
        self.scope.append(outputs)
        self.knows_thread = True
        lines += declarations + subject_lines + statics.lines

        cells = variable("cells", Array(self.numeric_type(), THREADS), shared=True)
        own_cell = cells.element(cells.type.element, THREAD.value())
        beginning = assignment(own_cell, self.stored(own_cell.type, 0))
        lines.append(f"groupshared {declare(cells.type, 'cells')};")
        self.scope.append(own_cell)
        if not self.portable:
            common, declarations = self.neighbours(flag)
            buffers += [common, *subject_buffers]
            lines += declarations

        for _ in range(self.random.randint(0, 2)):
            struct = self.struct(self.structs, in_buffer=False)
            count = 0 if self.portable else self.random.randint(0, 2)
            struct.methods.extend(self.function(self.structs, struct) for _ in range(count))
            lines += self.declare_struct(struct)
        for _ in range(self.random.randint(1, 4)):
            lines += self.declare_function()
        phases = [sequence([beginning, self.main_body()]), self.ending(cells)]
        main = braced("void main(uint id : SV_GroupIndex)", sequence(phases))
        lines += [f"[numthreads({THREADS}, 1, 1)]", main[0], "    thread = id;", *main[1:]]
        interpret(buffers, cells, statics, phases)
        flags = flag.split() + (["-HV", "202x"] if not self.portable and self.chance(0.25) else [])
        if self.has_votes:
            buffers[-1].after = self.ballots()
            flags.append("-fspv-target-env=vulkan1.1")
        return Program("\n".join(lines) + "\n", flags, buffers)


def interpret(buffers, cells, statics, phases):
    """Every thread ends one phase before any begins the next."""
    memory = {buffer.name: cell(list(buffer.before)) for buffer in buffers}
    memory["cells"] = cell([0] * len(cells.type.leaves))
    frames = []
    for thread in range(THREADS):
        shared = dict(memory, hash=cell([1]), thread=cell([0]), steps=[0])
        shared["globals"] = shared
        statics.run(shared)
        shared["thread"][0][0] = thread
        frames.append(dict(shared))
    for phase, frame in itertools.product(phases, frames):
        phase.run(frame)
    for buffer in buffers[2:]:
        if buffer.memory not in (TEXTURE.memory, SAMPLER.memory):
            buffer.after = memory[buffer.name][0]


def generate(seed, portable=False, subject=None):
    """The same seed always gives the same program."""
    for attempt in itertools.count():
        try:
            return Writer(Random(f"{seed}.{attempt}"), portable).program(subject)
        except UnsuitableError:
            continue
    raise AssertionError
