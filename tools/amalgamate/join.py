"""Joins sources into one file of C."""

from __future__ import annotations

import re

from names import Names
from tree import INCLUDE, ROOT, File, Sources, read

PROLOGUE = """
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif
#if defined(_MSC_VER) && !defined(_CRT_SECURE_NO_WARNINGS)
#define _CRT_SECURE_NO_WARNINGS
#endif

/* A fused multiply and add would make results differ between machines. */
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__) && defined(__FP_FAST_FMA) && !defined(__STRICT_ANSI__)
#pragma GCC optimize("fp-contract=off")
#endif

/* So would arithmetic in registers that are wider than its type. */
#if defined(__clang__) && defined(__i386__) && !defined(__SSE2_MATH__)
#error "on 32-bit x86, hlspv needs -msse2"
#elif !defined(__clang__) && defined(__GNUC__) && defined(__i386__) && !defined(__SSE2_MATH__)
#pragma GCC target("sse2", "fpmath=sse")
#elif !defined(__clang__) && defined(__GNUC__) && defined(__s390__) && defined(__STRICT_ANSI__)
#pragma GCC optimize("excess-precision=fast")
#endif

/* The headers hold more than is used, and each source now sees the names of all before it. */
#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunused-const-variable"
#pragma GCC diagnostic ignored "-Wshadow"
#endif

/* When GCC inlines across the sources, it warns of paths that no caller takes. The project's own
 * build keeps these warnings on for each source. */
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#if defined(__GNUC__) && !defined(_WIN32)
#define HLSPV_HIDDEN __attribute__((visibility("hidden")))
#else
#define HLSPV_HIDDEN
#endif

"""
FEATURE_MACRO = re.compile(r"^#define (_GNU_SOURCE|_FILE_OFFSET_BITS)\b.*\n", re.MULTILINE)
# <windows.h> defines these as macros, but only if they are not defined yet.
WINDOWS_MACROS = {
    "CALLBACK",
    "CONST",
    "FALSE",
    "FAR",
    "IN",
    "NEAR",
    "OPTIONAL",
    "OUT",
    "TRUE",
    "VOID",
}
CONDITIONAL = re.compile(r"^#\s*if", re.MULTILINE)


def join(title: str, paths: list[str], header: str, prefix: str) -> str:
    """The header declares the public functions."""
    sources = Sources()
    for path in paths:
        if not is_platform(path):
            sources.add(path)
    portable = list(sources.files.values())
    for path in filter(is_platform, paths):
        sources.add(path)
    files = list(sources.files.values())
    platform = files[len(portable) :]
    for file in platform:
        file.text = FEATURE_MACRO.sub("", file.text)
    includes = sorted({name for file in portable for name in take_includes(file)})

    names = Names(files, prefix)
    parts = [
        notice(title),
        PROLOGUE,
        *(f"#include <{name}>\n" for name in includes),
        f'\n#include "{header}"\n',
    ]
    parts += [section(file.name, names.text(file)) for file in portable]
    parts.append(
        section(
            "The system's headers follow, and must not meet the names above",
            shield(names, platform),
        )
    )
    parts += [section(file.name, names.text(file)) for file in platform]
    return "".join(parts)


def is_platform(path: str) -> bool:
    return path.startswith("src/platform/")


def notice(title: str) -> str:
    lines = [
        title,
        "tools/amalgamate generates this file from hlspv's sources. Make changes there.",
        "It holds parts of the Khronos Group's SPIRV-Headers, each under the notice at its start.",
        "The rest is under this licence:",
        "",
        *read(ROOT / "LICENSE.txt").splitlines(),
    ]
    return "/*" + "\n *".join(f" {line}".rstrip() for line in lines) + " */\n"


def section(title: str, text: str) -> str:
    return f"\n/* ======== {title} ======== */\n\n{text}"


def take_includes(file: File) -> list[str]:
    """Removes the system's headers that precede any conditional. They go ahead of all names."""
    conditional = CONDITIONAL.search(file.text)
    end = conditional.start() if conditional else len(file.text)
    names = INCLUDE.findall(file.text[:end])
    file.text = INCLUDE.sub("", file.text[:end]) + file.text[end:]
    return names


def shield(names: Names, platform: list[File]) -> str:
    """Ends the macros that the platform layer does not see. <windows.h> declares types and
    enumerators of every spelling, so any that has one of the other files' names gets another."""
    visible = set().union(*(file.sees for file in platform))
    hidden = [file for file in names.files if file not in visible]
    macros = sorted(name for file in hidden for name in names.macros_left_by(file))
    declared = {name for file in hidden for name in names.declared_in(file) if name[0].isupper()}
    declared = declared.difference(WINDOWS_MACROS, *(names.mentions[file] for file in visible))
    return "".join(
        [
            *(f"#undef {name}\n" for name in macros),
            "#ifdef _WIN32\n#ifdef _MSC_VER\n#pragma warning(disable : 4005)\n#endif\n",
            *(f"#define {name} {name}_of_windows\n" for name in sorted(declared)),
            "#endif\n",
        ]
    )
