/* The rows of scalars.def, and the other names that they go by. */
#include "front/types/type.h"

#include <string.h>

typedef struct {
    const char *name;
    ScalarFormat format;
    bool is_relaxed;
    ScalarKind native;
} ScalarInfo;

static const ScalarInfo scalars[] = {
#define SCALAR(id, name, format, relaxed, native) {name, FORMAT_##format, relaxed, SCALAR_##native},
#include "front/types/scalars.def"
#undef SCALAR
};

/* Other names for rows. `float`, `uint` and `int` are repeated here so that a search for the
 * commonest names ends early. */
static const struct {
    const char *name;
    ScalarKind kind;
} aliases[] = {
    {"float", SCALAR_FLOAT},     {"uint", SCALAR_UINT},        {"int", SCALAR_INT},
    {"dword", SCALAR_UINT},      {"int32_t", SCALAR_INT},      {"uint32_t", SCALAR_UINT},
    {"float32_t", SCALAR_FLOAT}, {"float64_t", SCALAR_DOUBLE},
};

static bool spells(const char *known, const char *name, size_t length)
{
    return known[0] == name[0] && strncmp(known, name, length) == 0 && known[length] == '\0';
}

bool scalar_kind_find(Context *context, const char *name, size_t length, ScalarKind *kind)
{
    for (uint32_t i = 0; i < COUNT_OF(aliases); i++) {
        if (spells(aliases[i].name, name, length)) {
            *kind = aliases[i].kind;
            return true;
        }
    }
    for (uint32_t i = 0; i < SCALAR_COUNT; i++) {
        if (spells(scalars[i].name, name, length)) {
            *kind = front_options(context)->native_16bit ? scalars[i].native : (ScalarKind)i;
            return true;
        }
    }
    return false;
}

ScalarKind scalar_kind_as_written(const Name *name, ScalarKind meant)
{
    for (uint32_t i = 0; name->text[0] == 'm' && i < SCALAR_COUNT; i++) {
        if (scalars[i].is_relaxed && !strncmp(name->text, scalars[i].name, strlen(scalars[i].name)))
            return (ScalarKind)i;
    }
    return meant;
}

const char *scalar_kind_name(ScalarKind scalar)
{
    return scalars[scalar].name;
}

ScalarFormat scalar_kind_format(ScalarKind scalar)
{
    return scalars[scalar].format;
}

bool scalar_kind_is_relaxed(ScalarKind scalar)
{
    return scalars[scalar].is_relaxed;
}
