/* The behaviours that a command line can get: hlspv's own, or that of a compiler whose place it
 * takes. The rows are in persona.def. */
#pragma once

#include "base/language/language.h"

/* Whose command line the flags are in. */
typedef enum { SYNTAX_DXC, SYNTAX_GLSLANG, SYNTAX_GLSLC, SYNTAX_COUNT } Syntax;

typedef enum {
#define PERSONA(id, word, syntax, language, target, traits) PERSONA_##id,
#include "base/language/persona.def"
#undef PERSONA
    PERSONA_COUNT
} Persona;

typedef enum {
    /* The module declares every capability that Vulkan's text asks for. */
    STRICT_CAPABILITIES = 1 << 0,
    /* What Vulkan cannot use as it is, such as two buffers on one binding, is an error. An engine
     * that was written for another compiler often mends the module afterwards. */
    REFUSES_UNUSABLE = 1 << 1,
    /* A storage image that states no format gets the one whose channels are its texel's. */
    GUESSES_FORMATS = 1 << 2,
    /* A read-only `Buffer<T>` has a format too, and a storage buffer is a BufferBlock for as long
     * as SPIR-V has those. */
    DXC_BUFFERS = 1 << 3,
    /* The warnings that DXC lacks are given only where a flag asks for them. */
    DXC_WARNINGS = 1 << 4,
    /* Callers believe that they are running DXC: without -spirv they want DXIL, and they expect
     * DXC's version, its default names of outputs and its -Oconfig. */
    DXC_PROGRAM = 1 << 5,
    /* A `uniform` parameter of an entry is an input like any other if it has a semantic. */
    SEMANTIC_BEATS_UNIFORM = 1 << 6,
    /* A group of one row that reads across quads states their shape in every Shader Model. */
    STATES_ROW_QUADS = 1 << 7,

    LIKE_DXC_TRAITS = GUESSES_FORMATS | DXC_BUFFERS | SEMANTIC_BEATS_UNIFORM | STATES_ROW_QUADS,
} PersonaTrait;

typedef struct {
    const char *word; /* may be null */
    Syntax syntax;
    Language language;
    const char *target;
    uint32_t traits;
} PersonaInfo;

const PersonaInfo *persona_info(Persona persona);
bool persona_has(Persona persona, PersonaTrait trait);
