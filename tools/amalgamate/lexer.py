"""Splits C into tokens, without preprocessing it."""

from __future__ import annotations

import re
from typing import NamedTuple

COMMENT = r"/\*.*?\*/|//[^\n]*"
LITERAL = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
NUMBER = r"\.?\d(?:[eEpP][+-]|[\w.])*"
PLAIN = rf"{COMMENT}|#include <[^>]*>|L?(?:{LITERAL})|{NUMBER}|\w+|->|\.\.\.|##|[^\s\\]"
DIRECTIVE = rf"^[ \t]*#(?:{COMMENT}|{LITERAL}|\\\n|[^\n])*"

WORDS = re.compile(PLAIN, re.DOTALL)
WORDS_AND_DIRECTIVES = re.compile(f"{DIRECTIVE}|{PLAIN}", re.DOTALL | re.MULTILINE)


class Token(NamedTuple):
    text: str
    offset: int  # MADE if a macro made it


MADE = -1


def tokens(text: str, whole_directives: bool = False) -> list[Token]:
    """The tokens, less comments. With `whole_directives`, each directive is one token."""
    pattern = WORDS_AND_DIRECTIVES if whole_directives else WORDS
    found = (Token(match[0].lstrip(), match.start()) for match in pattern.finditer(text))
    return [token for token in found if not token.text.startswith(("/*", "//"))]


def closing(words: list[Token], start: int) -> int:
    """The index of the bracket that closes the one at `start`."""
    depth = 0
    for index in range(start, len(words)):
        depth += (words[index].text in ("(", "[", "{")) - (words[index].text in (")", "]", "}"))
        if not depth:
            return index
    return len(words) - 1


def split_at_commas(words: list[Token]) -> list[list[Token]]:
    """Commas inside brackets do not count."""
    parts: list[list[Token]] = [[]]
    depth = 0
    for word in words:
        depth += (word.text in ("(", "[", "{")) - (word.text in (")", "]", "}"))
        if word.text == "," and not depth:
            parts.append([])
        else:
            parts[-1].append(word)
    return parts
