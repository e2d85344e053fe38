/* The table of personas. */
#include "base/language/persona.h"

const PersonaInfo *persona_info(Persona persona)
{
    static const PersonaInfo rows[] = {
#define PERSONA(id, word, syntax, language, target, traits) \
    {word, SYNTAX_##syntax, LANGUAGE_##language, target, traits},
#include "base/language/persona.def"
#undef PERSONA
    };
    return &rows[persona];
}

bool persona_has(Persona persona, PersonaTrait trait)
{
    return persona_info(persona)->traits & trait;
}
