/* What a module has ever had. It is noted where instructions and types are made, and never
 * forgotten. Most shaders lack what most passes look for, and this spares those passes their walks.
 * A "no" is certain, and the verifier checks it; a "yes" only means that a walk must look. */
#pragma once

#include "back/ir/ops.h"

typedef struct {
    bool ops[CORE_OP_COUNT];  /* those of extensions share the places of core ones */
    bool storage_classes[32]; /* of pointer types; likewise */
    bool has_precise;         /* lowering has set IR_PRECISE somewhere */
} IrCensus;

static inline void census_note_op(IrCensus *census, uint32_t op)
{
    census->ops[op % COUNT_OF(census->ops)] = true;
}

static inline bool census_has_op(const IrCensus *census, uint32_t op)
{
    return census->ops[op % COUNT_OF(census->ops)];
}

static inline void census_note_storage(IrCensus *census, SpvStorageClass storage)
{
    census->storage_classes[storage % COUNT_OF(census->storage_classes)] = true;
}

static inline bool census_has_storage(const IrCensus *census, SpvStorageClass storage)
{
    return census->storage_classes[storage % COUNT_OF(census->storage_classes)];
}
