"""Reduces a file to its outline: what stands outside functions and initializers.

Tables make many of the project's names, so macros are expanded to find them. The outline is only
read, never compiled. Of a conditional that depends on the system, it therefore keeps every branch.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from lexer import MADE, Token, split_at_commas, tokens

DEFINITION = re.compile(r"#\s*define\s+(\w+)(?:\(([^)]*)\))?(.*)", re.DOTALL)


class Macro(NamedTuple):
    parameters: list[str] | None
    body: list[str]


class Outliner:
    """Reads one file. It starts with the macros that the file includes, and adds the file's."""

    def __init__(self, own_macros: set[str], macros: dict[str, Macro]) -> None:
        self.own_macros = own_macros  # those of the whole project
        self.macros = macros
        self.pending: list[Token] = []
        self.conditions: list[bool | None] = []  # None where the system decides

    def outline(self, text: str) -> list[Token]:
        """The braces of each body and initializer are left, with nothing between them."""
        self.pending = tokens(text, whole_directives=True)[::-1]
        result: list[Token] = []
        while token := self.take():
            if token.text in self.macros and self.expand(token.text):
                continue
            result.append(token)
            if token.text == "{" and result[-2].text in (")", "="):
                result.append(self.take_until("{", "}")[-1])
        return result

    def take(self) -> Token | None:
        while self.pending:
            token = self.pending.pop()
            if token.text[0] == "#" and token.offset != MADE:
                self.obey(token.text)
            elif False not in self.conditions:
                return token
        return None

    def take_until(self, opening: str, close: str) -> list[Token]:
        taken, depth = [], 1
        while depth and (token := self.take()):
            depth += (token.text == opening) - (token.text == close)
            taken.append(token)
        return taken

    def obey(self, directive: str) -> None:
        keyword, name = [*re.findall(r"\w+", directive), ""][:2]
        if keyword in ("ifdef", "ifndef") and name in self.own_macros:
            self.conditions.append((name in self.macros) == (keyword == "ifdef"))
        elif keyword.startswith("if"):
            self.conditions.append(None)
        elif keyword == "else" and self.conditions[-1] is not None:
            self.conditions[-1] = not self.conditions[-1]
        elif keyword == "endif":
            self.conditions.pop()
        elif False in self.conditions:
            return
        elif keyword == "undef":
            self.macros.pop(name, None)
        elif match := DEFINITION.match(directive):
            parameters = (
                None
                if match[2] is None
                else re.findall(r"\w+", match[2].replace("...", "__VA_ARGS__"))
            )
            self.macros[name] = Macro(parameters, [token.text for token in tokens(match[3])])

    def expand(self, name: str) -> bool:
        macro = self.macros[name]
        if name in macro.body:
            return False
        arguments: dict[str, list[str]] = {}
        if macro.parameters is not None:
            if not self.pending or self.pending[-1].text != "(":
                return False
            self.pending.pop()
            arguments = bind(macro.parameters, self.take_until("(", ")")[:-1])
        self.pending += [Token(text, MADE) for text in reversed(substitute(macro.body, arguments))]
        return True


def bind(parameters: list[str], words: list[Token]) -> dict[str, list[str]]:
    given = [[word.text for word in part] for part in split_at_commas(words)]
    arguments = dict(zip(parameters, given + [[]] * len(parameters)))
    if "__VA_ARGS__" in arguments:
        arguments["__VA_ARGS__"] = [
            text for part in given[len(parameters) - 1 :] for text in (",", *part)
        ][1:]
    return arguments


def substitute(body: list[str], arguments: dict[str, list[str]]) -> list[str]:
    result: list[str] = []
    for previous, word in zip(["", *body], body):
        replacement = arguments.get(word, [word]) or [""]
        if previous == "#":
            result[-1] = '""'
        elif previous == "##":
            result[-1:] = [result[-1] + replacement[0], *replacement[1:]]
        elif word != "##":
            result += replacement
    return [word for word in result if word]
