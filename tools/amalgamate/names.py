"""Lets files stand in one: renames what would clash, and hides what is global."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from declarations import Declaration, Kind, declarations
from lexer import MADE, Token, closing, tokens
from outline import Macro, Outliner
from tree import INCLUDE, File

DEFINED = re.compile(r"^\s*#\s*define\s+([A-Za-z]\w*)", re.MULTILINE)

# A system's headers may declare any plain word, such as `index` or `accept`.
PLAIN_WORD = re.compile(r"[a-z][a-z0-9]*")


class MacroBodies:
    """What the definitions of a file's macros hold."""

    def __init__(self, text: str) -> None:
        bodies = "\n".join(re.findall(r"^#define(?:\\\n|.)*", text, re.MULTILINE))
        self.words = set(re.findall(r"\w+", bodies))
        self.members = set(re.findall(r"(?:\.|->)(\w+)", bodies))
        self.heads = tuple(re.findall(r"(\w+)##", bodies))
        self.tails = tuple(re.findall(r"##(\w+)", bodies))

    def may_make(self, name: str) -> bool:
        return name in self.words or name.startswith(self.heads) or name.endswith(self.tails)


class Names:
    def __init__(self, files: list[File], prefix: str) -> None:
        """The prefix is for tables. They stay global, since C cannot declare a static one ahead."""
        self.files = [file for file in files if not file.is_foreign]
        self.words = {file: tokens(file.text) for file in files}
        self.mentions = {file: {word.text for word in self.words[file]} for file in files}
        self.macros = {file: set(DEFINED.findall(file.text)) for file in files}
        self.declared = dict(self.read_declarations())
        self.lasting_macros = {file: self.macros[file] - undefined(file.text) for file in files}
        self.near_system = [file for file in files if INCLUDE.search(file.text)]
        self.in_macros = {file: MacroBodies(file.text) for file in files}

        self.renames: dict[File, dict[str, str]] = {file: {} for file in files}
        self.specifiers: dict[File, dict[int, str]] = {file: {} for file in files}
        self.taken: set[str] = set().union(*self.mentions.values())
        self.separate_declarations(prefix)
        self.separate_macros()

    def read_declarations(self) -> Iterator[tuple[File, list[Declaration]]]:
        own_macros = set().union(*(self.macros[file] for file in self.files))
        after: dict[File, dict[str, Macro]] = {}
        for file in self.files:
            included = [macros for header, macros in after.items() if header in file.sees]
            after[file] = {name: macro for macros in included for name, macro in macros.items()}
            yield file, list(declarations(Outliner(own_macros, after[file]).outline(file.text)))

    def separate_declarations(self, prefix: str) -> None:
        uses: dict[str, dict[File, list[Declaration]]] = defaultdict(dict)
        for file in self.files:
            for declaration in self.declared[file]:
                uses[declaration.name].setdefault(file, []).append(declaration)
        for name, by_file in uses.items():
            if name.startswith("hlspv_"):
                continue
            for rank, owners in enumerate(self.entities(list(by_file))):
                found = [(file, each) for file in owners for each in by_file[file]]
                if all(each.kind == Kind.REFERENCE for _, each in found):
                    continue  # it is the system's, or another product's
                if self.hide(found):
                    self.rename(name, owners, prefix + name)
                elif rank or PLAIN_WORD.fullmatch(name) or self.is_the_systems_too(name, owners):
                    self.rename(name, owners, self.fresh(name))

    def is_the_systems_too(self, name: str, owners: list[File]) -> bool:
        """A file that includes the system's headers, and no owner, means the system's name."""
        return any(
            name in self.mentions[file] and file.sees.isdisjoint(owners)
            for file in self.near_system
        )

    def entities(self, declarers: list[File]) -> list[list[File]]:
        """Groups the files that declare a name. Two mean one thing if any file sees both."""
        groups = [[file] for file in declarers]
        for file in self.files if len(groups) > 1 else []:
            seen = [group for group in groups if not file.sees.isdisjoint(group)]
            for group in seen[1:]:
                seen[0] += group
                groups.remove(group)
        return groups

    def hide(self, found: list[tuple[File, Declaration]]) -> bool:
        """Makes a function static, and an object hidden. Returns whether it stays global."""
        kinds = {declaration.kind for _, declaration in found}
        if Kind.INTERNAL in kinds:
            return False
        # A function's first declaration decides its linkage, and that may be through a typedef.
        is_static = Kind.FUNCTION in kinds and found[0][1].start != MADE
        for file, declaration in found:
            if declaration.start != MADE and is_static:
                self.specifiers[file][declaration.start] = "static "
            elif declaration.start != MADE:
                self.specifiers[file].setdefault(declaration.start, "HLSPV_HIDDEN ")
        return not is_static

    def separate_macros(self) -> None:
        """A source's macros end with it. A header's reach files that never included it."""
        for header in self.files:
            if header.name.endswith(".h"):
                strangers = [
                    file
                    for file in self.files
                    if header not in file.sees and file not in header.sees
                ]
                for name in sorted(self.lasting_macros[header]):
                    if any(
                        name in self.mentions[file] and name not in self.renames[file]
                        for file in strangers
                    ):
                        self.rename(name, [header], self.fresh(name))

    def fresh(self, name: str) -> str:
        number = 1
        while f"{name}_{number}" in self.taken:
            number += 1
        self.taken.add(f"{name}_{number}")
        return f"{name}_{number}"

    def rename(self, name: str, owners: list[File], new: str) -> None:
        for file in self.files:
            if not file.sees.isdisjoint(owners) and (file in owners or self.may_use(file, name)):
                self.renames[file][name] = new

    def may_use(self, file: File, name: str) -> bool:
        """Whether the file spells the name, or has a macro at hand that could spell or paste it."""
        return name in self.mentions[file] or any(
            self.in_macros[seen].may_make(name) for seen in file.sees
        )

    def text(self, file: File) -> str:
        """A macro renames without touching the text, and also reaches what macros paste. It would
        rename members and the system's names too, so where those are near, the text is edited."""
        words, renames = self.words[file], self.renames[file]
        members = member_offsets(words) if renames else set()
        unfit = {word.text for word in words if word.offset in members}
        unfit = unfit.union(
            *(self.macros[seen] | self.in_macros[seen].members for seen in file.sees)
        )
        edited = set(renames) if file in self.near_system else unfit & set(renames)

        edits = [(offset, 0, specifier) for offset, specifier in self.specifiers[file].items()]
        edits += [
            (word.offset, len(word.text), renames[word.text])
            for word in words
            if word.text in edited and word.offset not in members
        ]
        defined = sorted(set(renames) - edited)
        ended = [] if file.name.endswith(".h") else sorted(self.lasting_macros[file])
        before = "".join(f"#define {name} {renames[name]}\n" for name in defined)
        return (
            before
            + apply(file.text, edits)
            + "".join(f"#undef {name}\n" for name in defined + ended)
        )

    def declared_in(self, file: File) -> set[str]:
        return {self.renames[file].get(each.name, each.name) for each in self.declared[file]}

    def macros_left_by(self, file: File) -> set[str]:
        is_header = file.name.endswith(".h")
        return {
            self.renames[file].get(name, name) for name in self.lasting_macros[file] if is_header
        }


def undefined(text: str) -> set[str]:
    """The macros that the text ends itself."""
    last = {
        name: verb
        for verb, name in re.findall(r"^\s*#\s*(define|undef)\s+(\w+)", text, re.MULTILINE)
    }
    return {name for name, verb in last.items() if verb == "undef"}


def member_offsets(words: list[Token]) -> set[int]:
    return {words[index].offset for index in member_indices(words)}


def member_indices(words: list[Token]) -> Iterator[int]:
    for index, word in enumerate(words):
        if word.text in (".", "->"):
            yield index + 1
        elif word.text == "offsetof":
            yield index + 4
        elif word.text in ("struct", "union"):
            body = index + 1 + (words[index + 1].text != "{")
            if words[body].text == "{":
                # A name in lower case is a member's. Types and enumerators have capitals.
                yield from (i for i in range(body, closing(words, body)) if words[i].text.islower())


def apply(text: str, edits: list[tuple[int, int, str]]) -> str:
    """Each edit is an offset, a length, and what replaces that."""
    pieces, done = [], 0
    for offset, length, replacement in sorted(edits):
        pieces += [text[done:offset], replacement]
        done = offset + length
    return "".join(pieces) + text[done:]
