"""The ways to write a program's expressions, statements and calls.

Writing an expression gives its text, and may first add statements. Whatever is to be evaluated
before those must then be named, which `operands` sees to."""

from contextlib import contextmanager
from dataclasses import dataclass, field

from . import tree
from .declarations import Declarations, is_matrix
from .generator import TABLE
from .tree import (
    INT,
    Array,
    Assign,
    Call,
    Choice,
    Comma,
    Construct,
    Field,
    Formula,
    If,
    Increment,
    Load,
    Loop,
    Number,
    Numeric,
    Operation,
    Optional,
    Part,
    Return,
    See,
    Store,
    Struct,
    Variable,
    instance_of,
    is_place,
    parts_of,
    root_of,
    types_within,
)

ATOMICS = {"+": "InterlockedAdd", "^": "InterlockedXor"}
# Ways to declare a variable `{n}` of type `{T}` with the value `{v}`, and the copy's place then.
COPIES = [
    ("{T} {n} = {v};", "{n}"),
    ("{T} {n}; {n} = {v};", "{n}"),
    ("{T} {n} = ({T}){v};", "{n}"),
    ("{T} {n}[2]; {n}[(uint)zero] = {v};", "{n}[0]"),
    ("struct {n}Box {{ bool b; {T} m; }}; {n}Box {n}; {n}.m = {v};", "{n}.m"),
]
# These take the value apart into scalars, so its size must be fixed.
FLATTENING_COPIES = [
    ("{T} {n} = {{ {v} }};", "{n}"),
    ("{T} {n}[2] = {{ ({T})0, {v} }};", "{n}[1]"),
    ("struct {n}Box {{ {T} m; }}; {n}Box {n} = {{ {v} }}; {T} {n}Flat = ({T}){n};", "{n}Flat"),
]
# What comes before, between and after the two blocks of a branch on `{}`.
BRANCHES = [
    ("if ({}) {{", "} else {", "}"),
    ("[branch] if ({}) {{", "} else {", "}"),
    ("[flatten] if ({}) {{", "} else {", "}"),
    ("switch ((int){}) {{ case 1: {{", "} break; default: {", "} }"),
    ("do {{ if ({}) {{", "break; } {", "} } while (false);"),
]
# What comes before and after the body of a loop of `{i}` up to `{n}`, which is from 1 to 3.
LOOPS = [
    ("for (int {i} = 0; {i} < {n}; {i}++) {{", "}}"),
    ("[unroll] for (int {i} = 0; {i} < 3; {i}++) {{ if ({i} >= {n}) continue;", "}}"),
    ("int {i} = -1; [loop] while (++{i} != {n}) {{", "}}"),
    ("int {i} = 0; do {{", "}} while (++{i} < {n});"),
    ("for (int {i} = 0;; {i}++) {{ if ({i} == {n}) break;", "}}"),
]
# How a method of one parameter can be called, by its operator. The first suits any method.
OPERATORS = {
    "()": "{}({})",
    "[]": "({}[{}])",
    "+": "({} + {})",
    "<<": "({} << {})",
    "<": "({} < {})",
}


@dataclass
class Frame:
    """The function that is being written, or whose body is being written in line."""

    names: dict = field(default_factory=dict)  # of its variables
    result: str = None  # the variable that takes the place of `return`, in line
    is_in_line: bool = False


def indented(lines):
    return ["    " + line for line in lines]


def operands_of(node):
    """What must be evaluated to find a place or a part."""
    if not isinstance(node, Part):
        return [] if isinstance(node, Variable) else [node]
    return operands_of(node.base) + [node.step] * (not isinstance(node.step, Field | str))


def is_constant(node):
    if isinstance(node, Construct):
        return all(map(is_constant, node.parts))
    return isinstance(node, Number)


def is_in_swizzle(place):
    base = isinstance(place, Part) and place.base
    return isinstance(base, Part) and isinstance(base.step, str)


def field_of(place):
    return place.step if isinstance(place, Part) and isinstance(place.step, Field) else None


class Expressions(Declarations):
    def __init__(self, shader, program, axes):
        super().__init__(shader, program, axes)
        self.lines = []
        self.frame = Frame()
        self.places = {TABLE: [TABLE.name]}  # the names of each variable that is no local
        self.shared = set()

    @contextmanager
    def apart(self):
        """Gives the list of the statements that are added meanwhile, which go nowhere else."""
        outer, self.lines = self.lines, []
        yield self.lines
        self.lines = outer

    def named(self, type_, text=None):
        name = self.fresh("t")
        self.lines.append(f"{self.type_name(type_)} {name}{' = ' + text if text else ''};")
        return name

    def copy(self, type_, text):
        ways = COPIES + FLATTENING_COPIES * self.has_fixed_size(type_)
        declaration, place = self.way("temporary", COPIES[:1] * len(ways) + ways)
        words = {"T": self.type_name(type_), "n": self.fresh("t"), "v": text}
        self.lines.append(declaration.format(**words))
        return place.format(**words)

    def operands(self, nodes, copied=None):
        """`copied` says of each whether it must be named."""
        if copied is None:
            copied = [not isinstance(n, Number) and not self.varies("temporary") for n in nodes]
        written = []
        for node, is_copied in zip(nodes, copied, strict=True):
            with self.apart() as lines:
                text = self.value(node)
                text = self.copy(node.type, text) if is_copied else text
            written.append((lines, text, is_copied or isinstance(node, Number)))
        texts = []
        for i, (lines, text, is_settled) in enumerate(written):
            self.lines += lines
            is_overtaken = not is_settled and any(later for later, _, _ in written[i + 1 :])
            texts.append(self.copy(nodes[i].type, text) if is_overtaken else text)
        return texts

    def operand(self, node):
        return self.operands([node])[0]

    def step(self, base, whole, step):
        """`step` is a Field, or an index that is written already."""
        if not isinstance(step, Field):
            return f"{base}[{step}]"
        if lanes := self.lanes_of(whole):
            return f"{base}.{lanes[1][step]}"
        return step.name if base == "this" and self.varies("call") else f"{base}.{step.name}"

    def assemble(self, node, texts):
        """A place or a part, from an iterator over the texts of its `operands_of`."""
        if isinstance(node, Variable):
            return self.frame.names.get(node) or self.way("storage", self.places[node])
        if not isinstance(node, Part):
            return next(texts)
        base = self.assemble(node.base, texts)
        if isinstance(node.step, str):
            return f"{base}.{node.step}"
        return self.step(base, node.base.type, field_of(node) or next(texts))

    def locate(self, node, is_reused=False):
        """A text that is reused must mean the same place each time, so its indices are named."""
        nodes = operands_of(node)
        copied = [not isinstance(each, Number) for each in nodes] if is_reused else None
        return self.assemble(node, iter(self.operands(nodes, copied)))

    def needs_cutting(self, field_):
        return bool(field_ and field_.bits) and not self.is_bit_field(field_)

    def cut(self, field_, text):
        """What a bit field would keep of a value, for a member that stands in for one."""
        if not self.needs_cutting(field_):
            return text
        name, excess = self.type_name(field_.type), field_.type.scalar.bits - field_.bits
        return f"(({name})(({name})({text}) << ({name}){excess}) >> ({name}){excess})"

    def assign_plainly(self, place, text, value):
        if is_in_swizzle(place) and not self.varies("part"):
            whole, swizzle, index = text.rpartition(f".{place.base.step}")
            copy = self.named(place.base.type, whole + swizzle)
            self.lines += [f"{copy}{index} = {value};", f"{whole}{swizzle} = {copy};"]
        else:
            self.lines.append(f"{text} = {self.cut(field_of(place), value)};")

    def assign(self, node):
        place = node.place
        if self.varies("temporary") and not self.needs_cutting(field_of(place)):
            value = self.operand(node.value)
            return f"({self.locate(place)} {node.operator}= {value})"
        (value,) = self.operands([node.value], [True])
        text = self.locate(place, is_reused=True)
        self.assign_plainly(
            place, text, f"{text} {node.operator} {value}" if node.operator else value
        )
        return text

    def increment(self, node):
        operator = node.operator * 2
        if self.varies("temporary") and not self.needs_cutting(field_of(node.place)):
            text = self.locate(node.place)
            return f"({text}{operator})" if node.is_postfix else f"({operator}{text})"
        text = self.locate(node.place, is_reused=True)
        before = self.named(node.type, text)
        one = self.literal(node.type, 1)
        self.assign_plainly(node.place, text, f"{before} {node.operator} {one}")
        return before if node.is_postfix else text

    def operation(self, node):
        pattern = self.way("temporary", node.patterns)
        own, ints = self.type_name(node.type), self.type_name(node.type.of(INT.scalar))
        return pattern.format(*self.operands(node.operands), T=own, I=ints)

    def choice(self, node):
        condition, arms = self.operand(node.condition), []
        for arm in node.if_true, node.if_false:
            with self.apart() as lines:
                arms.append((lines, self.value(arm)))
        is_simple = not any(lines for lines, _ in arms) and not isinstance(node.type, Array)
        if is_simple and self.varies("temporary"):
            return node.pattern.format(condition, *(text for _, text in arms))
        result = self.named(node.type)
        self.add_if(condition, *([*lines, f"{result} = {text};"] for lines, text in arms))
        return result

    def add_if(self, condition, if_true, if_false):
        head, middle, tail = self.way("flow", BRANCHES)
        otherwise = [middle, *indented(if_false)] if if_false else []
        self.lines += [head.format(condition), *indented(if_true), *otherwise, tail]

    def can_be_listed(self, type_):
        """Whether its scalars are fixed in number, and lie in the order of its parts."""
        return self.has_fixed_size(type_) and not any(map(self.lanes_of, types_within(type_)))

    def list_of(self, node, field_=None):
        """An initializer for a constant."""
        if isinstance(node, Number):
            return self.cut(field_, self.number(node))
        fields = [step if isinstance(step, Field) else None for step, _ in parts_of(node.type)]
        items = ", ".join(map(self.list_of, node.parts, fields))
        return f"{{ {items} }}"

    def construct(self, node):
        can_be_global = is_constant(node) and self.generic_name != "T"
        if can_be_global and self.can_be_listed(node.type) and self.way("constant", [0, 0, 1]):
            return self.constant(node.type, self.list_of(node))
        type_, texts = node.type, self.operands(node.parts)
        if isinstance(type_, Numeric):
            return f"{self.type_name(type_)}({', '.join(texts)})"
        steps = [s if isinstance(s, Field) else s.value for s, _ in parts_of(type_)]
        if isinstance(type_, Struct):
            texts = list(map(self.cut, steps, texts))
        if self.has_fixed_size(type_) and not self.lanes_of(type_) and self.varies("temporary"):
            return self.named(type_, f"{{ {', '.join(texts)} }}")
        name = self.named(type_)
        for step, text in zip(steps, texts, strict=True):
            self.lines.append(f"{self.step(name, type_, step)} = {text};")
        return name

    def formula(self, node):
        with self.apart() as lines:
            text = self.value(node.expression)
        self.lines += lines
        is_global = not lines and self.generic_name != "T" and self.varies("constant")
        return self.constant(node.type, text) if is_global else text

    def comma(self, node):
        with self.apart() as effect:
            self.statement(node.effect)
        with self.apart() as lines:
            text = self.value(node.value)
        if len(effect) == 1 and not lines and self.varies("temporary"):
            return f"({effect[0].removesuffix(';')}, {text})"
        self.lines += effect + lines
        return text

    def records_array(self, records):
        if records not in self.places:
            element, count = self.type_name(records.type.element), records.type.count
            self.constants.append(f"static {element} {records.name}[{count}];")
            self.places[records] = [records.name]
        return records.name

    def load(self, node):
        index = self.operand(node.index)
        if access := self.record_access(node.records):
            return access[0].format(index)
        return self.named(node.type, f"{self.records_array(node.records)}[{index}]")

    def value(self, node):
        writers = {
            Variable: self.locate,
            Part: self.locate,
            Number: self.number,
            Formula: self.formula,
            Operation: self.operation,
            Choice: self.choice,
            Comma: self.comma,
            Construct: self.construct,
            Load: self.load,
            Assign: self.assign,
            Increment: self.increment,
            Call: self.call,
        }
        return writers[type(node)](node)


class Statements(Expressions):
    def __init__(self, shader, program, axes, left_out):
        super().__init__(shader, program, axes)
        self.left_out = left_out

    def see_parts(self, type_, text):
        for step, part in parts_of(type_):
            self.see_parts(
                part, self.step(text, type_, step if isinstance(step, Field) else step.value)
            )
        if not parts_of(type_):
            self.lines.append(f"see((int64_t){text});")

    def see(self, value):
        if is_place(value):
            text = self.locate(value, is_reused=True)
        else:
            text = self.value(value)
            text = self.named(value.type, text) if parts_of(value.type) else text
        self.see_parts(value.type, text)

    def store(self, node):
        index, value = self.operands([node.index, node.value])
        if access := self.record_access(node.records):
            self.lines.append(access[1].format(index, value))
        else:
            self.lines.append(f"{self.records_array(node.records)}[{index}] = {value};")

    def is_word_in_shared_memory(self, place):
        """Whether an atomic can change it. One thread cannot tell that from a plain change."""
        while isinstance(place, Part):
            whole, field_ = place.base.type, field_of(place)
            if is_matrix(whole) or self.lanes_of(whole) or (field_ and field_.bits):
                return False
            place = place.base
        return place in self.shared

    def atomic(self, node):
        """The pattern of an atomic that does what an assignment does, if there is one."""
        if not self.is_word_in_shared_memory(node.place):
            return None
        if node.type == tree.FLOAT:
            # This may be the place's first value, and an unset one must not decide the comparison.
            return "{0} = 1; InterlockedCompareStoreFloatBitwise({0}, {0}, {1});"
        if node.type in (INT, tree.UINT) and node.operator in ATOMICS:
            return ATOMICS[node.operator] + "({0}, {1});"
        return None

    def change(self, node):
        if (pattern := self.atomic(node)) and self.varies("storage"):
            (value,) = self.operands([node.value], [True])
            self.lines.append(pattern.format(self.locate(node.place, is_reused=True), value))
        else:
            self.discard(node)

    def discard(self, node):
        text = self.value(node)
        if text and text.endswith(")"):  # or else it is only a name or a place
            self.lines.append(text + ";")

    def branch(self, node):
        condition = self.operand(node.condition)
        if_true, if_false = self.block(node.if_true), self.block(node.if_false)
        if isinstance(node.if_true[0], Return) and not self.frame.is_in_line:
            self.add_if(condition, if_true, [])
            self.lines += if_false
        else:
            self.add_if(condition, if_true, if_false)

    def loop(self, node):
        counter = self.frame.names[node.counter] = self.fresh("i")
        words = {"i": counter, "n": self.value(node.turns)}
        head, tail = (each.format(**words) for each in self.way("flow", LOOPS))
        self.lines += [head, *indented(self.block(node.body)), tail]

    def leave(self, value):
        text = value and self.operand(value)
        if not self.frame.is_in_line:
            self.lines.append(f"return {text};" if text else "return;")
        elif text:
            self.lines.append(f"{self.frame.result} = {text};")

    def optional(self, node):
        if node.number not in self.left_out:
            outer, self.statement_number = self.statement_number, node.number
            self.statement(node.statement)
            self.statement_number = outer

    def statement(self, node):
        writers = {
            Optional: self.optional,
            See: lambda node: self.see(node.value),
            Return: lambda node: self.leave(node.value),
            Store: self.store,
            If: self.branch,
            Loop: self.loop,
            Assign: self.change,
        }
        writers.get(type(node), self.discard)(node)

    def block(self, statements):
        with self.apart() as lines:
            for statement in statements:
                self.statement(statement)
        return lines


class Writer(Statements):
    def __init__(self, shader, program, axes, left_out=()):
        super().__init__(shader, program, axes, left_out)
        self.definitions = {}
        self.operators = {}  # for each struct, the function that may be written as its operator

    @contextmanager
    def inside(self, frame, generic_name):
        outer = self.frame, self.generic_name
        self.frame, self.generic_name = frame, generic_name
        yield
        self.frame, self.generic_name = outer

    def body(self, function):
        with self.apart() as lines:
            for local in function.locals:
                if local not in self.places:
                    self.frame.names[local] = self.named(local.type)
        return lines + self.block(function.body)

    def can_be_method(self, function):
        """Its struct must be written as one, and come after every other type in the signature."""
        owner, types = function.parameters[0].type, self.program.types
        if not isinstance(owner, Struct) or self.lanes_of(owner):
            return False
        later = types[types.index(owner) + 1 :]
        return not any(
            t in later for t in [function.result, *(p.type for p in function.parameters)]
        )

    def object_needs_copy(self, call):
        """A method works on its object where that lies, which is as good as a copy unless the
        method or a later argument can tell."""
        function, this, argument = call.function, call.function.parameters[0], call.arguments[0]
        root = root_of(argument)
        if not is_place(argument):
            return not isinstance(root, Call | Load)
        if root.direction == "this":  # which may be any variable
            return True
        if this.direction != "in":
            return root in function.uses
        return call.has_late_effects or this in function.changes or root in function.changes

    def choose_copies(self, call, form):
        """Outputs go back from left to right, so those after a copied one are copied too."""
        copies, is_copying_outputs = [], False
        for parameter, argument in zip(call.function.parameters, call.arguments, strict=True):
            is_copy = form == "in line" or not self.varies("argument")
            if form in ("method", "operator") and not copies:
                is_copy |= self.object_needs_copy(call)
            if parameter.direction == "this":
                is_copy = False
            elif parameter.direction != "in":
                is_copy |= is_copying_outputs or self.needs_cutting(field_of(argument))
                is_copying_outputs = is_copy
            copies.append(is_copy)
        return copies, is_copying_outputs

    def arguments(self, call, form):
        """Their texts, and the (place, its text, its copy) of each that is to be copied back."""
        copies, is_copying_outputs = self.choose_copies(call, form)
        rows = list(zip(call.function.parameters, call.arguments, copies, strict=True))
        nodes, named = [], []
        for parameter, argument, is_copy in rows:
            own = [argument] if parameter.direction == "in" else operands_of(argument)
            nodes += own
            named += [is_copying_outputs or is_copy or form == "in line"] * len(own)
        operands = iter(self.operands(nodes, named))
        texts, outputs = [], []
        for parameter, argument, is_copy in rows:
            text = (
                next(operands) if parameter.direction == "in" else self.assemble(argument, operands)
            )
            if is_copy and parameter.direction != "in":
                type_ = instance_of(parameter.type, call.scalar)
                copy = self.named(type_, text if parameter.direction == "inout" else None)
                outputs.append((argument, text, copy))
                text = copy
            texts.append(text)
        return texts, outputs

    def in_line(self, call, arguments):
        function = call.function
        names = dict(zip(function.parameters, arguments, strict=True))
        names[function.constant] = self.literal(INT, call.constant)
        result = call.type and self.named(call.type)
        with self.inside(Frame(names, result, True), call.scalar and self.scalar_name(call.scalar)):
            self.lines += self.body(function)
        return result

    def operator_of(self, function):
        is_binary = [each.direction for each in function.parameters[1:]] == ["in"]
        return self.way("call", list(OPERATORS) if is_binary else ["()"], function.name)

    def define(self, function, form, generic_name, constant):
        """Returns its name. It is a template of what is written as `T` and as `N`."""
        name = self.fresh(function.name.split("_")[0])
        name = f"operator{self.operator_of(function)}" if form == "operator" else name
        names = {each: each.name for each in function.parameters} | {function.constant: constant}
        parameters = function.parameters
        if form in ("method", "operator"):
            names[parameters[0]], parameters = "this", parameters[1:]
        with self.inside(Frame(names), generic_name):
            declared = ", ".join(
                f"{p.direction} {self.type_name(p.type)} {p.name}" for p in parameters
            )
            result, body = self.type_name(function.result), indented(self.body(function))
        open_ = ["int N"] * (constant == "N") + ["typename T"] * (generic_name == "T")
        template = f"template <{', '.join(open_)}> " * bool(open_)
        head = f"{template}{'[noinline] ' * self.way('call', [0, 0, 1])}"
        if form == "function":
            lines = [f"{head}{result} {name}({declared}) {{", *body, "}"]
        elif form == "static method":
            lines = [f"struct {name} {{ {head}static {result} call({declared}) {{", *body, "} };"]
            name += "::call"
        else:
            owner = function.parameters[0].type
            self.methods[owner].append(f"    {head}{result} {name}({declared});")
            outer, suffix = (
                ("template <typename U> ", "Of<U>") if self.is_template(owner) else ("", "")
            )
            lines = [
                f"{outer}{head}{result} {owner.name}{suffix}::{name}({declared}) {{",
                *body,
                "}",
            ]
        self.shader.functions += lines
        return name

    def callee(self, call, form):
        """The name of a function or an instance that does what the call asks."""
        function = call.function
        scalar = call.scalar and self.scalar_name(call.scalar)
        constant = function.constant and self.literal(INT, call.constant)
        is_template = scalar == "T" or self.varies("template")
        key = (function, form, scalar and "T", constant and "N")
        key = key if is_template else (function, form, scalar, constant)
        if key not in self.definitions:
            self.definitions[key] = self.define(*key)
        stated = [str(call.constant)] * bool(constant)
        if scalar and not (self.can_deduce(call) and self.way("template", [False, True])):
            stated.append(scalar)
        return self.definitions[key] + f"<{', '.join(stated)}>" * bool(is_template and stated)

    def can_deduce(self, call):
        """Not from halves, since a swizzle of those that have 32 bits is one of floats."""
        pairs = zip(call.function.parameters, call.arguments, strict=True)
        given = [a.type.scalar for p, a in pairs if instance_of(p.type, None) != p.type]
        return set(given) == {call.scalar} and call.scalar != tree.HALF.scalar

    def choose_form(self, function):
        forms = ["in line"]
        if function.parameters[0].direction != "this":
            forms += ["function"] * 4 + ["static method"]
        if self.can_be_method(function):
            forms += ["method"] * 8
            # A call of an operator cannot state template arguments.
            if not (function.generic or function.constant):
                owner = function.parameters[0].type
                forms += ["operator"] * 8 * (self.operators.setdefault(owner, function) is function)
        return self.way("call", forms)

    def call(self, call):
        form = self.choose_form(call.function)
        arguments, outputs = self.arguments(call, form)
        if form == "in line":
            text = self.in_line(call, arguments)
        else:
            callee = self.callee(call, form)
            pattern = "{}({})"
            if form == "method":
                callee = f"{arguments.pop(0)}.{callee}"
            elif form == "operator":
                callee, pattern = arguments.pop(0), OPERATORS[self.operator_of(call.function)]
            text = pattern.format(callee, ", ".join(arguments))
            if outputs and call.type:
                text = self.named(call.type, text)
            elif outputs:
                self.lines.append(text + ";")
                text = None
        for place, place_text, copy in outputs:
            self.assign_plainly(place, place_text, copy)
        return text

    def write(self):
        main = self.program.main
        for variable in self.program.globals + main.locals:
            names, is_shared = self.declare_variable(variable, may_be_local=variable in main.locals)
            self.places |= {variable: names} if names else {}
            self.shared |= {variable} if is_shared else set()
        body = indented(self.body(main))
        self.shader.functions += [f"void {main.name}() {{", *body, "}"]
        types = self.declare_types()
        self.shader.declarations += types + self.constants
        self.shader.mains.append(main.name)
