/* Looks up semantics, signature points and built-ins in their tables. */
#include "mapping/interface/semantic.h"

static const struct {
    const char *name;
    bool is_output;
} points[] = {
#define SIG_POINT(id, stage, is_output, name) {name, is_output},
#include "mapping/interface/signature_points.def"
#undef SIG_POINT
};

#define AT(point) (1U << SIG_##point)
#define SYSTEM_MODE(name, builtin, mode, at) \
    {name, "", MEANING_SYSTEM, at, SpvBuiltIn##builtin, SpvExecutionMode##mode},
#define SYSTEM(name, builtin, at) SYSTEM_MODE(name, builtin, Max, at)
#define PASSED(name, at) {name, "", MEANING_PASSED, at, SpvBuiltInMax, SpvExecutionModeMax},
#define TARGET(name, at) {name, "", MEANING_TARGET, at, SpvBuiltInMax, SpvExecutionModeMax},
#define ZERO(name, at) {name, "", MEANING_ZERO, at, SpvBuiltInMax, SpvExecutionModeMax},
#define NAMED(builtin, at) \
    {#builtin, "", MEANING_NAMED, at, SpvBuiltIn##builtin, SpvExecutionModeMax},
#define DIRECT3D9(name, modern, at) \
    {name, modern, MEANING_DIRECT3D9, at, SpvBuiltInMax, SpvExecutionModeMax},

static const SemanticRule rules[] = {
#include "mapping/interface/semantics.def"
};

enum { SHAPE_VECTOR = false, SHAPE_PACKED = true };

static const BuiltinInfo builtins[] = {
#define BUILTIN(id, scalar, count, shape) \
    {#id, SpvBuiltIn##id, SCALAR_##scalar, count, SHAPE_##shape},
#include "mapping/interface/builtins.def"
#undef BUILTIN
};

const char *sig_point_name(SigPoint point)
{
    return points[point].name;
}

bool sig_point_is_output(SigPoint point)
{
    return points[point].is_output;
}

Semantic semantic_parse(Context *context, const Name *spelling)
{
    enum { MOST_DIGITS = 9 }; /* so that an index, and the rows after it, fit 32 bits */
    uint32_t length = spelling->length;
    while (length > 0 && ascii_is_digit(spelling->text[length - 1]) &&
           spelling->length - length < MOST_DIGITS)
        length--;

    Semantic semantic = {.spelling = spelling};
    parse_decimal(spelling->text + length, UINT32_MAX, &semantic.index);
    char *upper = arena_string(context, spelling->text, length);
    for (uint32_t i = 0; i < length; i++)
        upper[i] = ascii_upper(upper[i]);
    semantic.name = name_intern(context, upper, length);
    semantic.key = name_format(context, "%s%u", upper, semantic.index);
    return semantic;
}

Semantic semantic_advance(Context *context, Semantic semantic, uint32_t rows)
{
    if (rows == 0)
        return semantic;
    semantic.index += rows;
    semantic.key = name_format(context, "%s%u", semantic.name->text, semantic.index);
    semantic.spelling = name_format(context, "%.*s%u", (int)semantic.name->length,
                                    semantic.spelling->text, semantic.index);
    return semantic;
}

static bool is_system_name(const char *name)
{
    return ascii_upper(name[0]) == 'S' && ascii_upper(name[1]) == 'V' && name[2] == '_';
}

bool semantic_is_system(const Semantic *semantic)
{
    return semantic->name && is_system_name(semantic->name->text);
}

const SemanticRule *semantic_rules(uint32_t *count)
{
    *count = COUNT_OF(rules);
    return rules;
}

/* Sets of SemanticMeaning, with a bit for each. */
#define MEANING(id) (1U << MEANING_##id)
enum { VARYING_MEANINGS = MEANING(SYSTEM) | MEANING(PASSED) | MEANING(TARGET) };

static const SemanticRule *find_rule(const char *name, SigPoint point, uint32_t meanings)
{
    for (const SemanticRule *rule = rules; rule < rules + COUNT_OF(rules); rule++) {
        if (rule_applies(rule, point) && (meanings >> rule->kind & 1) &&
            ascii_equal_any_case(rule->name, name))
            return rule;
    }
    return NULL;
}

const SemanticRule *semantic_rule(const char *name, SigPoint point)
{
    return find_rule(is_system_name(name) ? name : "", point, VARYING_MEANINGS);
}

bool semantic_is_zero(const char *name, SigPoint point)
{
    return is_system_name(name) && find_rule(name, point, MEANING(ZERO));
}

const SemanticRule *semantic_named_rule(const char *name, SigPoint point)
{
    return find_rule(name, point, MEANING(NAMED));
}

const SemanticRule *semantic_direct3d9_rule(const char *name, SigPoint point)
{
    const SemanticRule *old = find_rule(name, point, MEANING(DIRECT3D9));
    return old ? find_rule(old->modern, point, VARYING_MEANINGS | MEANING(NAMED)) : NULL;
}

const BuiltinInfo *builtin_info(SpvBuiltIn builtin)
{
    for (uint32_t i = 0; i < COUNT_OF(builtins); i++) {
        if (builtins[i].builtin == builtin)
            return &builtins[i];
    }
    return NULL;
}

const Type *builtin_type(Context *context, SpvBuiltIn builtin)
{
    const BuiltinInfo *info = builtin_info(builtin);
    if (!info->is_packed)
        return type_scalar_or_vector(context, info->scalar, info->count);
    return type_array(context, type_scalar(context, info->scalar), MAX(info->count, 1), NO_LOC);
}
