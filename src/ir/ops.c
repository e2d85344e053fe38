/* The columns of ops.def. */
#include "ir/ops.h"

enum {
    NONE,
#define TRAIT(name) name = OP_##name,
    OP_TRAITS(TRAIT)
#undef TRAIT
};

/* NOLINTBEGIN(bugprone-branch-clone) */

#define CASE(op, result) \
    case op:             \
        return result

#define OWN(id, name, traits) CASE(id, traits);
#define OP(name, traits) CASE(SpvOp##name, traits);

OpTraits op_traits(uint32_t op)
{
    switch (op) {
#include "ir/ops.def"
    default: return NONE;
    }
}

#define GLSL(name, traits) CASE(GLSLstd450##name, traits);

OpTraits glsl_op_traits(uint32_t op)
{
    switch (op) {
#include "ir/ops.def"
    default: return op_traits(IR_GLSL);
    }
}

/* NOLINTEND(bugprone-branch-clone) */

#define OWN(id, name, traits) CASE(id, name);

const char *own_op_name(uint32_t op)
{
    switch (op) {
#include "ir/ops.def"
    default: return NULL;
    }
}
