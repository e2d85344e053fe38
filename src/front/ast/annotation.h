/* What is written around a declaration or a statement: attributes, a semantic, registers. */
#pragma once

#include "front/types/type.h"

typedef struct Expr Expr;
typedef VEC(Expr *) ExprList;

typedef enum {
#define ATTRIBUTE(id, ...) ATTRIBUTE_##id,
#include "front/ast/attributes.def"
#undef ATTRIBUTE
    ATTRIBUTE_COUNT
} AttributeKind;

/* An attribute whose arguments have been checked against its row of attributes.def. Those that the
 * row marks i, f or s are constants. */
typedef struct {
    AttributeKind kind;
    Loc loc;
    ExprList arguments;
    bool omits_binding, omits_set; /* glslang's `layout(...)` may give just one of the two */
} Attribute;

typedef struct {
    Loc loc;
    char kind; /* in lower case; zero for `register(space1)` */
    bool has_space;
    uint32_t number, space;
    const Name *profile; /* of `register(ps, t0)`, or null */
} RegisterAnnotation;

struct Annotations {
    VEC(Attribute) attributes;
    const Name *semantic; /* as written, with its index; or null */
    Loc semantic_loc;
    VEC(RegisterAnnotation) registers;
    Loc packoffset_loc;  /* NO_LOC if there is none */
    uint32_t packoffset; /* in bytes */
    bool omits_texel;    /* `Texture2D` with no `<T>`; reflection spells it so too */
    HostNotes *notes;    /* null if there are none */
};

static inline const HostNotes *annotations_notes(const Annotations *annotations)
{
    return annotations ? annotations->notes : NULL;
}

/* The first attribute of this kind, or null. `annotations` may be null. */
const Attribute *attribute_find(const Annotations *annotations, AttributeKind kind);
const char *attribute_name(AttributeKind kind);
int64_t attribute_integer(const Attribute *attribute, uint32_t index);
const Name *attribute_string(const Attribute *attribute, uint32_t index);
