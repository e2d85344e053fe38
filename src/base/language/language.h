/* The versions of HLSL. Code never asks which one it compiles, only whether a rule holds. */
#pragma once

#include "base/common.h"

/* DXC's by year, and then glslang's, which glslc shares. */
typedef enum {
    LANGUAGE_2016,
    LANGUAGE_2017,
    LANGUAGE_2018,
    LANGUAGE_2021,
    LANGUAGE_202X,
    LANGUAGE_GLSLANG,
    LANGUAGE_COUNT
} Language;

typedef enum {
#define RULE(id, languages, meaning) RULE_##id,
#include "base/language/rules.def"
#undef RULE
    RULE_COUNT
} Rule;

bool language_has_rule(Language language, Rule rule);
/* As -HV spells it. */
const char *language_name(Language language);
/* The value of __HLSL_VERSION. */
uint32_t language_year(Language language);
/* The oldest language in which the rule holds. */
Language rule_first_language(Rule rule);
