/* Reads the attributes of a declaration or a statement. */
#include "front/ast/annotation.h"

#include "front/ast/expr.h"

static const char *const names[] = {
#define ATTRIBUTE(id, name, ...) name,
#include "front/ast/attributes.def"
#undef ATTRIBUTE
};

const Attribute *attribute_find(const Annotations *annotations, AttributeKind kind)
{
    if (!annotations)
        return NULL;
    VEC_FOR (i, &annotations->attributes) {
        if (annotations->attributes.items[i].kind == kind)
            return &annotations->attributes.items[i];
    }
    return NULL;
}

const char *attribute_name(AttributeKind kind)
{
    return names[kind];
}

int64_t attribute_integer(const Attribute *attribute, uint32_t index)
{
    const Expr *argument = attribute->arguments.items[index];
    assert(argument->kind == EXPR_CONSTANT);
    return scalar_integer(argument->values[0]);
}

const Name *attribute_string(const Attribute *attribute, uint32_t index)
{
    const Expr *argument = attribute->arguments.items[index];
    assert(argument->kind == EXPR_STRING);
    return argument->string;
}
