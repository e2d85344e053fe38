"""A whole random shader, its inputs, and what it must leave in its outputs."""

import itertools
from dataclasses import dataclass, replace
from random import Random

from . import layout
from .expressions import Expr, cell, variable
from .model import UINT, Array, Field, Numeric, Struct, declare
from .statements import (
    HASH,
    THREAD,
    Statements,
    Surroundings,
    UnsuitableError,
    assignment,
    braced,
    definition,
    sequence,
)

THREADS = 4
OBSERVERS = """\
static uint hash = 1;
void observe(int v) { hash = hash * 31 + (uint)v; }
void observe(int2 v) { observe(v.x); observe(v.y); }
void observe(int3 v) { observe(v.xy); observe(v.z); }
void observe(int4 v) { observe(v.xyz); observe(v.w); }
static uint thread;"""


@dataclass
class Buffer:
    """Its binding is its place in the program's list."""

    name: str
    type: object
    rule: layout.Rule
    before: list
    after: list = None  # None for an input

    @property
    def is_uniform(self):
        return self.name == "constants"

    def data(self):
        return layout.pack(self.rule, self.type, self.before)

    def mismatch(self, data):
        """Describes the first leaf that is wrong, if any is."""
        found = layout.unpack(self.rule, self.type, data)
        for index, (value, wanted) in enumerate(zip(found, self.after, strict=True)):
            if value != wanted:
                return f"leaf {index} of '{self.name}' is {value}, not {wanted}"
        return None


@dataclass
class Program:
    source: str
    flags: list
    buffers: list


class Writer(Statements):
    def field(self, structs, in_buffer):
        type_ = self.any_type(structs)
        if in_buffer and self.portable:
            # glslang has layout rules of its own, but all rules agree on these.
            type_ = self.random.choice(
                (Numeric("int", 4), Numeric("uint", 4), Numeric("float", 4, 4))
            )
        elif not in_buffer and not self.portable and self.chance(0.15):
            type_ = Numeric(self.random.choice(("int", "uint")), bits=self.random.randint(2, 20))
        return Field(self.name("m"), type_, self.chance(0.5))

    def struct(self, structs, in_buffer):
        small = [struct for struct in structs if len(struct.leaves) <= 20]
        derives = small and not self.portable and self.chance(0.5)
        base = self.random.choice(small) if derives else None
        fields = [self.field(small, in_buffer) for _ in range(self.random.randint(1, 4))]
        if base and self.chance(0.5):
            fields[0] = replace(fields[0], name=self.random.choice(base.fields).name)
        return Struct(self.name("S"), base, fields)

    @staticmethod
    def struct_lines(struct):
        lines = [f"struct {struct.name}{' : ' + struct.base.name if struct.base else ''} {{"]
        for member in struct.fields:
            inner = member.type
            while isinstance(inner, Array):
                inner = inner.element
            order = "row_major " if member.row_major and getattr(inner, "rows", 1) > 1 else ""
            width = f" : {inner.bits}" if getattr(inner, "bits", 32) < 32 else ""
            lines.append(f"    {order}{declare(member.type, member.name)}{width};")
        lines += ["    " + line for method in struct.methods for line in method.lines()]
        return [*lines, "};"]

    def buffer(self, name, type_, rule):
        if layout.straddles(rule, type_):
            raise UnsuitableError
        return Buffer(name, type_, rule, [self.number(scalar) for scalar, _ in type_.leaves])

    def buffers(self, flag):
        """Returns them and their declarations. A thread writes only its own elements."""
        uniform, storage = layout.RULES[flag]
        constants, inputs, outputs = (self.random.choice(self.structs) for _ in range(3))
        buffers = [
            self.buffer("constants", constants, uniform),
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

    def static(self):
        type_, name = self.any_type(self.structs), self.name("g")
        is_const = self.chance(0.3)
        if self.chance(0.2) and not is_const and not self.portable:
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
        result = variable("hashes", Array(UINT, THREADS)).element(UINT, THREAD.value())
        return sequence([*body, assignment(result, HASH.value())])

    def program(self):
        flag = "-fvk-use-gl-layout" if self.portable else self.random.choice(list(layout.RULES))
        lines = [OBSERVERS]
        for _ in range(self.random.randint(1, 3)):
            self.structs.append(self.struct(self.structs, in_buffer=True))
            lines += self.struct_lines(self.structs[-1])
        self.scope = [THREAD]
        buffers, declarations = self.buffers(flag)

        # Statics are initialized while `thread` is zero, so they must keep away from the outputs.
        outputs = self.scope.pop()
        statics = sequence([self.static() for _ in range(self.random.randint(0, 3))])
        self.scope.append(outputs)
        lines += declarations + statics.lines

        for _ in range(self.random.randint(0, 2)):
            struct = self.struct(self.structs, in_buffer=False)
            count = 0 if self.portable else self.random.randint(0, 2)
            struct.methods.extend(self.function(self.structs, struct) for _ in range(count))
            self.structs.append(struct)
            lines += self.struct_lines(struct)
        for _ in range(self.random.randint(1, 4)):
            lines += self.function(self.structs).lines()
        body = self.main_body()
        main = braced("void main(uint id : SV_GroupIndex)", body)
        lines += [f"[numthreads({THREADS}, 1, 1)]", main[0], "    thread = id;", *main[1:]]
        interpret(buffers, statics, body)
        return Program("\n".join(lines) + "\n", flag.split(), buffers)


def interpret(buffers, statics, body):
    memory = {buffer.name: cell(list(buffer.before)) for buffer in buffers}
    for thread in range(THREADS):
        shared = dict(memory, hash=cell([1]), thread=cell([0]), steps=[0])
        shared["globals"] = shared
        statics.run(shared)
        shared["thread"][0][0] = thread
        body.run(dict(shared))
    for buffer in buffers[2:]:
        buffer.after = memory[buffer.name][0]


def generate(seed, portable=False):
    """The same seed always gives the same program."""
    for attempt in itertools.count():
        try:
            return Writer(Random(f"{seed}.{attempt}"), portable).program()
        except UnsuitableError:
            continue
    raise AssertionError
