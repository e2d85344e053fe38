/* The table of rules. */
#include "base/language/language.h"

/* A bit for each Language. */
static const uint8_t rule_languages[] = {
#define DXC(first, last) ((2U << LANGUAGE_##last) - (1U << LANGUAGE_##first))
#define SINCE(first) DXC(first, 202X)
#define GLSLANG (1U << LANGUAGE_GLSLANG)
#define RULE(id, languages, meaning) languages,
#include "base/language/rules.def"
};

bool language_has_rule(Language language, Rule rule)
{
    return rule_languages[rule] >> language & 1;
}

static const struct {
    const char *name;
    uint16_t year;
} languages[LANGUAGE_COUNT] = {
    [LANGUAGE_2016] = {"2016", 2016}, [LANGUAGE_2017] = {"2017", 2017},
    [LANGUAGE_2018] = {"2018", 2018}, [LANGUAGE_2021] = {"2021", 2021},
    [LANGUAGE_202X] = {"202x", 2029}, [LANGUAGE_GLSLANG] = {"glslang", 2018},
};

const char *language_name(Language language)
{
    return languages[language].name;
}

uint32_t language_year(Language language)
{
    return languages[language].year;
}

Language rule_first_language(Rule rule)
{
    Language language = 0;
    while (!language_has_rule(language, rule))
        language++;
    return language;
}
