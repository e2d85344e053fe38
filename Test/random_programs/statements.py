"""Random statements and functions. Running a statement gives None, or the jump that ended it."""

from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from .expressions import (
    Expr,
    Expressions,
    binary,
    cell,
    holds_floats,
    literal,
    variable,
    write,
)
from .model import BINARY, BOOL, INT, UINT, Array, Numeric, convert, declare

THREADS = 4
MOST_STEPS = 1500  # of one thread
MOST_INLINED = 60  # statements that the calls in one function may bring in


class UnsuitableError(Exception):
    """The program is to be thrown away, most often because it runs too long."""


@dataclass
class Statement:
    lines: list
    run: object


def indented(statement):
    return ["    " + line for line in statement.lines]


def braced(heading, statement, ending="}"):
    return [f"{heading} {{".strip(), *indented(statement), ending]


def sequence(statements):
    def run(frame):
        steps = frame["globals"]["steps"]
        steps[0] += len(statements) + 1
        if steps[0] > MOST_STEPS:
            raise UnsuitableError
        for statement in statements:
            if jump := statement.run(frame):
                return jump
        return None

    return Statement([line for statement in statements for line in statement.lines], run)


def assignment(place, value):
    def run(frame):
        place.store(frame, value.run(frame))

    return Statement([f"{place.text} = {value.text};"], run)


def definition(name, type_, value, qualifier=""):
    def run(frame):
        frame[name] = cell(list(value.run(frame)))

    return Statement([f"{qualifier}{declare(type_, name)} = {value.text};"], run)


def effect(expr):
    def run(frame):
        expr.run(frame)

    return Statement([f"{expr.text};"], run)


@dataclass
class Function:
    name: str
    result: object  # or None
    parameters: list  # (direction, type, name)
    owner: object = None
    body: Statement = None
    size: int = 0
    attribute: str = ""
    spelling: str = ""  # in a call
    generic: object = None  # the type that is written as a template's T
    constants: set = field(default_factory=set)  # the names of its const parameters

    def heading(self):
        listed = ", ".join(
            f"{way} {'const ' * (name in self.constants)}"
            + (f"T {name}" if type_ == self.generic else declare(type_, name))
            for way, type_, name in self.parameters
        )
        return f"{self.result.name if self.result else 'void'} {self.name}({listed})"

    def lines(self):
        prefix = "template <typename T> " if self.generic else self.attribute
        return braced(prefix + self.heading(), self.body)

    def call(self, caller, receiver, arguments):
        """`this` is passed by reference; the rest are copied in, and out from left to right."""
        frame = dict(caller["globals"])
        if receiver:
            frame["this"] = receiver.find(caller)
        outputs = []
        for (way, _, name), argument in zip(self.parameters, arguments, strict=True):
            if way == "in":
                frame[name] = cell(list(argument.run(caller)))
            else:
                frame[name] = cell(argument.load(caller))
                outputs.append((argument.find(caller), frame[name][0]))
        self.body.run(frame)
        for found, values in outputs:
            write(found, values)
        return frame.get("result")


@dataclass
class Surroundings:
    result: object = None
    is_pure: bool = False
    may_return: bool = True
    jumps: list = field(default_factory=list)
    size: int = 0
    inlined: int = 0


HASH = variable("hash", UINT)
THREAD = variable("thread", UINT, writable=False)


class Statements(Expressions):
    def __init__(self, random, portable):
        super().__init__(random, portable)
        self.structs = []
        self.functions = []
        self.names = 0
        self.within = Surroundings()

    def name(self, prefix):
        self.names += 1
        return f"{prefix}{self.names}"

    def element_type(self, structs):
        return self.random.choice(structs) if structs and self.chance(0.25) else self.numeric_type()

    def any_type(self, structs):
        type_ = self.element_type(structs)
        while self.chance(0.2) and len(type_.leaves) <= 8:
            type_ = Array(type_, self.random.randint(1, 4))
        return type_

    @contextmanager
    def nested(self, *jumps):
        scope, outer = self.scope, self.within.jumps
        self.scope, self.within.jumps = list(scope), outer + list(jumps)
        yield
        self.scope, self.within.jumps = scope, outer

    def call_of(self, function, depth):
        if self.within.inlined + function.size > MOST_INLINED:
            return None
        call = super().call_of(function, depth)
        self.within.inlined += function.size if call else 0
        return call

    def statements(self, count, depth):
        return [self.statement(depth) for _ in range(count)]

    def block(self, depth, *jumps):
        with self.nested(*jumps):
            body = self.statements(self.random.randint(1, 3), depth - 1)
            if jumps and self.chance(0.5):
                body.append(self.guarded_jump(0))
            if not jumps and self.chance(0.3) and (jump := self.jump()):
                body.append(jump)
        return sequence(body)

    def statement(self, depth):
        self.within.size += 1
        makers = [self.define] * 2 + [self.assign] * 3 + [self.update] * 2 + [self.increment]
        if not self.within.is_pure:
            makers += [self.observe] * 2 + [self.invoke] * 4
        if self.within.jumps:
            makers += [self.guarded_jump] * 2
        if depth > 0:
            makers += [self.branch] * 4 + [self.loop] * 3 + [self.switch] * 2
        while not (statement := self.random.choice(makers)(depth)):
            pass
        return statement

    def define(self, _depth, type_=None):
        type_, name = type_ or self.any_type(self.structs), self.name("v")
        value = self.initializer(type_, 2)
        is_const = self.chance(0.15)
        self.scope.append(variable(name, type_, writable=not is_const, is_const=is_const))
        return definition(name, type_, value, "const " if is_const else "")

    def assign(self, _depth):
        place = self.place(lambda place: place.writable, 2)
        value = place and self.expression(place.type, 3)
        return value and assignment(place, self.tame(value))

    def update(self, _depth):
        def accepts(place):
            is_number = isinstance(place.type, Numeric) and place.type.scalar != "bool"
            return place.writable and is_number and not (self.portable and place.type.rows > 1)

        # A float is brought back into range afterwards, so its indices must not change.
        place = self.place(lambda place: accepts(place) and not holds_floats(place.type), 2)
        if self.chance(0.3) or not place:
            place = self.place(accepts, 0)
        if not place:
            return None
        op, right = self.right_operand(place.value().type, 3)
        value = binary(op, place.value(), right)
        statement = replace(assignment(place, value), lines=[f"{place.text} {op}= {right.text};"])
        if not holds_floats(place.type):
            return statement
        grown = replace(place.value(), bound=1 << 20)
        return sequence([statement, assignment(place, self.tame(grown))])

    def increment(self, _depth):
        place = self.place(lambda place: place.writable and place.type in (INT, UINT), 1)
        if not place:
            return None
        op, is_postfix, name = self.random.choice("+-"), self.chance(0.5), self.name("v")

        def run(frame):
            found, old = place.find(frame), place.load(frame)
            new = [convert(BINARY[op](old[0], 1), place.type.scalar)]
            write(found, new)
            return old if is_postfix else new

        text = place.text + op * 2 if is_postfix else op * 2 + place.text
        self.scope.append(variable(name, place.type))
        return definition(name, place.type, Expr(text, place.type, run))

    def observe(self, _depth, place=None):
        """Mixes a value into the thread's hash."""
        place = place or self.place(lambda place: getattr(place.type, "rows", 0) == 1, 1)
        if not place:
            return None
        value = place.value()

        def run(frame):
            for leaf in value.run(frame):
                HASH.store(frame, [HASH.load(frame)[0] * 31 + leaf])

        return Statement(
            [f"observe((int{value.type.name[len(value.type.scalar) :]}){value.text});"], run
        )

    def observe_all(self, place):
        while getattr(place.type, "rows", 0) != 1:
            place = self.part(place, 0)
        return self.observe(0, place)

    def invoke(self, _depth, function=None):
        if not self.functions and not function:
            return None
        function = function or self.random.choice(self.functions)
        if call := self.call_of(function, 1):
            return self.use(call)
        types = [type_ for _, type_, _ in function.parameters] + [function.owner]
        arguments = [self.define(0, type_) for type_ in types if type_]
        call = self.call_of(function, 1)
        return sequence([*arguments, self.use(call)] if call else arguments)

    def use(self, call):
        if not call.type:
            return effect(call)
        if not self.portable and isinstance(call.type, Numeric) and self.chance(0.4):
            call = self.sometimes(call)
        name = self.name("v")
        self.scope.append(variable(name, call.type))
        return definition(name, call.type, call)

    def sometimes(self, call):
        """An expression that makes the call only under a condition."""
        test, other = self.condition(), self.stored(call.type, 1)
        if call.type == BOOL:
            op, wanted = self.random.choice((("&&", [1]), ("||", [0])))
            text = f"{test.text} {op} {call.text}"
            return Expr(text, BOOL, lambda f: (call if test.run(f) == wanted else test).run(f))
        text = f"{test.text} ? {call.text} : {other.text}"
        return Expr(text, call.type, lambda f: (call if test.run(f)[0] else other).run(f))

    def returned(self):
        value = self.within.result and self.stored(self.within.result, 2)

        def run(frame):
            frame["result"] = value and value.run(frame)
            return "return"

        return Statement([f"return {value.text};" if value else "return;"], run)

    def jump(self):
        choices = self.within.jumps + ["return"] * self.within.may_return
        if not choices:
            return None
        word = self.random.choice(choices)
        return self.returned() if word == "return" else Statement([f"{word};"], lambda _: word)

    def hint(self, *hints):
        return self.random.choice(("", "", *hints))

    def condition(self):
        """Half of them part the threads."""
        if self.chance(0.5):
            return self.expression(BOOL, 2)
        mixed = binary("+", THREAD.value(), self.expression(UINT, 1))
        bit = binary("&", mixed, literal("uint", self.random.randint(1, 3)))
        return binary("==", bit, literal("uint", 0), BOOL)

    def conditional(self, test, then, otherwise=None):
        lines = braced(f"{self.hint('[branch] ', '[flatten] ')}if ({test.text})", then)
        if otherwise:
            lines[-1:] = braced("} else", otherwise)

        def run(frame):
            chosen = then if test.run(frame)[0] else otherwise
            return chosen and chosen.run(frame)

        return Statement(lines, run)

    def guarded_jump(self, _depth):
        return self.conditional(self.condition(), self.jump())

    def branch(self, depth):
        test = self.condition()
        return self.conditional(test, self.block(depth), self.chance(0.5) and self.block(depth))

    def loop(self, depth):
        """Its counter cannot be written in the body, and advances even on `continue`."""
        name, form = self.name("i"), self.random.choice(("for", "for", "while", "do", "forever"))
        counter = variable(name, UINT, writable=False)
        if self.chance(0.5):
            limit = literal("uint", self.random.randint(0, 3))
            hint = self.hint("[unroll] ", "[unroll] ", "[loop] ")
        else:
            limit = binary("&", self.expression(UINT, 1), literal("uint", 3))
            hint = self.hint("[loop] ")
        with self.nested():
            self.scope.append(counter)
            body = self.block(depth, "break", "continue")
        headings = {
            "for": f"for (; {name} < {limit.text}; ++{name})",
            "while": f"while ({name}++ < {limit.text})",
            "do": "do",
            "forever": "for (;;)",
        }
        ending = f"}} while (++{name} < {limit.text});" if form == "do" else "}"
        lines = [f"uint {name} = 0;", *braced(hint + headings[form], body, ending)]
        if form == "forever":
            lines.insert(2, f"    if ({name}++ >= {limit.text}) break;")
        return Statement(lines, lambda frame: run_loop(frame, form, name, limit, body))

    def switch(self, depth):
        selector = binary("&", self.expression(INT, 2), literal("int", 7))
        labels = self.random.sample([*range(8), "default", "default"], self.random.randint(1, 5))
        labels = list(dict.fromkeys(labels))
        lines, bodies = [], []
        for label in labels:
            lines.append("default:" if label == "default" else f"case {label}:")
            body = []
            if label == labels[-1] or self.chance(0.8):
                with self.nested("break"):
                    body = [self.block(depth)]
                lines += braced("", body[0])
                if label == labels[-1] or self.chance(0.6):
                    body.append(Statement(["break;"], lambda _: "break"))
                    lines.append("break;")
            bodies.append(sequence(body))

        def run(frame):
            value = selector.run(frame)[0]
            label = value if value in labels else "default"
            jump = sequence(bodies[labels.index(label) :]).run(frame) if label in labels else None
            return None if jump == "break" else jump

        return Statement(braced(f"switch ({selector.text})", Statement(lines, None)), run)

    def function(self, structs, owner=None):
        is_pure = not owner and self.chance(0.35)
        result = (
            self.random.choice(structs) if structs and self.chance(0.2) else self.numeric_type()
        )
        result = result if is_pure or self.chance(0.7) else None
        function = Function(self.name("f"), result, [], owner)
        function.spelling = function.name
        if not self.portable and self.chance(0.1):
            function.attribute = "[noinline] "
        self.within = Surroundings(result, is_pure)
        with self.nested():
            if is_pure:
                self.scope = [replace(place, writable=False) for place in self.scope]
            if owner:
                this = variable("this", owner)
                self.scope += [this.span(f.name, f.type, at) for f, at in owner.visible_fields()]
            body = self.parameters(function, structs)
            body += self.statements(self.random.randint(1, 2), 1)
            body.append(self.random.choice((self.loop, self.switch, self.branch))(2))
            function.body = sequence([*body, self.returned()] if result else body)
        function.size = self.within.size + self.within.inlined
        (self.pure_functions if is_pure else self.functions).append(function)
        return function

    def parameters(self, function, structs):
        """Adds some, and returns statements that give each `out` one a value."""
        body, type_ = [], None
        for _ in range(self.random.randint(0, 3)):
            # Parameters of one type invite arguments that overlap.
            type_ = type_ if type_ and self.chance(0.5) else self.any_type(structs)
            way = "in" if self.within.is_pure else self.random.choice(("in", "inout", "out"))
            way = "inout" if way == "out" and isinstance(type_, Array) else way
            is_const = way == "in" and self.chance(0.3)
            place = variable(self.name("p"), type_, writable=not is_const, is_const=is_const)
            function.constants |= {place.text} if is_const else set()
            function.parameters.append((way, type_, place.text))
            if way == "out":
                body.append(assignment(place, self.stored(type_, 1)))
            self.scope.append(place)
        return body


def run_loop(frame, form, name, limit, body):
    frame[name] = cell(count := [0])
    while True:
        if form != "do" and count[0] >= limit.run(frame)[0]:
            return None
        count[0] += form in ("while", "forever")
        jump = body.run(frame)
        if jump in ("break", "return"):
            return None if jump == "break" else jump
        count[0] += form in ("for", "do")
        if form == "do" and count[0] >= limit.run(frame)[0]:
            return None
