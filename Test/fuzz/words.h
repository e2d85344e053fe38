/* The families of words that the mutator exchanges. Neighbours in a family are most alike. */
#pragma once

#include "base/common.h"

typedef struct {
    const char *const *words;
    uint32_t count;
} Family;

extern const Family word_families[];
extern const uint32_t word_family_count;
/* In the last two, `$` stands for the code that is wrapped and `@` for a name from the shader. */
extern const Family scalar_words, number_words, qualifier_words, flag_words, expression_patterns,
    statement_patterns;
