"""Finds the names that an outline declares at file scope."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from lexer import MADE, Token, closing, split_at_commas

ANNOTATIONS = (
    "__attribute__",
    "__declspec",
    "_Alignas",
    "_Static_assert",
    "static_assert",
    "_Pragma",
)
TAGS = ("struct", "union", "enum")


class Kind(Enum):
    INTERNAL = auto()  # a type, an enumerator, or anything static
    REFERENCE = auto()  # a prototype, or what is declared `extern`
    FUNCTION = auto()
    OBJECT = auto()


class Declaration(NamedTuple):
    name: str
    kind: Kind
    start: int = MADE  # the offset before which a specifier may be written


def declarations(outline: list[Token]) -> Iterator[Declaration]:
    words = list(without_annotations(outline))
    for name in tags_and_enumerators(words):
        yield Declaration(name, Kind.INTERNAL)
    for statement in statements(words):
        is_internal = any(word.text in ("static", "typedef") for word in statement)
        for declarator in split_at_commas(statement):
            index = name_index(declarator)
            if (
                index < 0
                or not declarator[index].text.isidentifier()
                or declarator[index - 1].text in TAGS
            ):
                continue
            if is_internal:
                kind = Kind.INTERNAL
            elif statement[0].text == "extern":
                kind = Kind.REFERENCE
            elif [word.text for word in declarator[index + 1 : index + 2]] != ["("]:
                kind = Kind.OBJECT
            else:
                kind = Kind.FUNCTION if declarator[-1].text == "}" else Kind.REFERENCE
            yield Declaration(declarator[index].text, kind, statement[0].offset)


def without_annotations(words: list[Token]) -> Iterator[Token]:
    index = 0
    while index < len(words):
        if words[index].text in ANNOTATIONS:
            index = closing(words, index + 1)
        else:
            yield words[index]
        index += 1


def tags_and_enumerators(words: list[Token]) -> Iterator[str]:
    """These have file scope even inside a struct."""
    for index, word in enumerate(words):
        if word.text not in TAGS:
            continue
        body = index + 1
        if words[body].text != "{":
            body += 1
            if words[index + 1].text[0].isupper():  # the system's tags are in lower case
                yield words[index + 1].text
        if word.text == "enum" and words[body].text == "{":
            yield from (
                part[0].text
                for part in split_at_commas(words[body + 1 : closing(words, body)])
                if part
            )


def statements(words: list[Token]) -> Iterator[list[Token]]:
    """Each declaration without its semicolon, and each function. Members are dropped."""
    statement: list[Token] = []
    index = 0
    while index < len(words):
        word = words[index]
        ends = word.text == ";"
        if word.text == "{":
            ends = words[index - 1].text == ")"
            index = closing(words, index)
            statement += [word, words[index]]
        elif not ends:
            statement.append(word)
        if ends:
            yield statement
            statement = []
        index += 1


def name_index(declarator: list[Token]) -> int:
    """The name stands before the first bracket or `=`, other than the bracket of `(*name)`."""
    texts = [word.text for word in declarator] + ["=", ""]
    ends = (
        i
        for i, text in enumerate(texts)
        if text in ("[", "(", ")", "=") and texts[i : i + 2] != ["(", "*"]
    )
    return next(ends) - 1
