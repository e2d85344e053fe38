/* Semantics, signature points and built-ins: the rows of semantics.def and the tables beside it. */
#pragma once

#include "front/types/type.h"

#include <spirv/unified1/spirv.h>

typedef enum {
#define SIG_POINT(id, ...) SIG_##id,
#include "mapping/interface/signature_points.def"
#undef SIG_POINT
    SIG_COUNT /* also stands for "none", where a stage has no inputs or no outputs */
} SigPoint;

/* As in "vertex output". */
const char *sig_point_name(SigPoint point);
bool sig_point_is_output(SigPoint point);

/* `TexCoord` has the name TEXCOORD, the index 0 and the key TEXCOORD0. A zeroed Semantic means that
 * there is none. */
typedef struct {
    const Name *name;
    uint32_t index;
    const Name *key;
    const Name *spelling;
} Semantic;

Semantic semantic_parse(Context *context, const Name *spelling);
/* The semantic of a later row of the same declaration. */
Semantic semantic_advance(Context *context, Semantic semantic, uint32_t rows);
bool semantic_is_system(const Semantic *semantic);

typedef enum {
    MEANING_SYSTEM,    /* it is `builtin` */
    MEANING_PASSED,    /* it takes a location */
    MEANING_TARGET,    /* its index is its location */
    MEANING_ZERO,      /* it is no varying, and reads as zero */
    MEANING_NAMED,     /* [[vk::builtin(name)]] is `builtin` */
    MEANING_DIRECT3D9, /* it stands for `modern`, a system value or a named built-in */
} SemanticMeaning;

typedef struct {
    const char *name; /* empty for the rule of every semantic without SV_ */
    const char *modern;
    SemanticMeaning kind;
    uint32_t points; /* a bit for each SigPoint */
    SpvBuiltIn builtin;
    SpvExecutionMode mode; /* the execution mode that it implies, or SpvExecutionModeMax */
} SemanticRule;

/* The whole table. The rows of one name stand together. */
const SemanticRule *semantic_rules(uint32_t *count);
/* What a semantic's name, in any case and without its index, means at a point. Null if nothing. */
const SemanticRule *semantic_rule(const char *name, SigPoint point);
/* Whether the semantic always reads as zero at this point, and so needs no varying. */
bool semantic_is_zero(const char *name, SigPoint point);
/* As `semantic_rule`, for the argument of [[vk::builtin]], and for a name of Direct3D 9. */
const SemanticRule *semantic_named_rule(const char *name, SigPoint point);
const SemanticRule *semantic_direct3d9_rule(const char *name, SigPoint point);

static inline bool rule_applies(const SemanticRule *rule, SigPoint point)
{
    return rule->points >> point & 1;
}

typedef struct {
    const char *name;
    SpvBuiltIn builtin;
    ScalarKind scalar;
    uint8_t count;
    bool is_packed;
} BuiltinInfo;

/* Null for a built-in that only inline SPIR-V can declare. */
const BuiltinInfo *builtin_info(SpvBuiltIn builtin);
/* The type that Vulkan gives a built-in. An array whose length depends on its elements, such as
 * ClipDistance, has the length one until map_finish sets it. */
const Type *builtin_type(Context *context, SpvBuiltIn builtin);
