/* Expands ops.def into a table of traits for the core opcodes, a switch for those of extensions,
 * and the names of our own. */
#include "back/ir/ops.h"

enum {
    NONE,
#define TRAIT(name) name = OP_##name,
    OP_TRAITS(TRAIT)
#undef TRAIT
};

const OpTraits core_op_traits[CORE_OP_COUNT] = {
#define OWN(id, name, traits) [id] = (traits),
#define OP(name, traits) [SpvOp##name] = (traits),
#include "back/ir/ops.def"
};

/* NOLINTBEGIN(bugprone-branch-clone) */

#define CASE(op, result) \
    case op:             \
        return result

#define EXT(name, traits) CASE(SpvOp##name, traits);

OpTraits other_op_traits(uint32_t op)
{
    switch (op) {
#include "back/ir/ops.def"
    default: return NONE;
    }
}

/* NOLINTEND(bugprone-branch-clone) */

#define OWN(id, name, traits) CASE(id, name);

const char *own_op_name(uint32_t op)
{
    switch (op) {
#include "back/ir/ops.def"
    default: return NULL;
    }
}
