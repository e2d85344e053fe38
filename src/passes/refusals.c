/* Report: what cannot be compiled is an error only now, when it is known to be needed. */
#include "passes/pass.h"

static bool report_region(Context *context, const IrRegion *region)
{
    IR_FOR (inst, region) {
        if (inst->op == IR_REFUSAL)
            diag_error(context, inst->loc, "%s", inst->text->text);
        for (uint32_t i = 0; i < inst->arg_count; i++) {
            const IrType *type = inst->args[i]->type;
            if (type && type->holds_handle && !(inst->type && inst->type->holds_handle)) {
                diag_error(context, inst->loc, "a resource cannot be stored or passed here");
                diag_help(context, "keep resources in locals, and in functions that are inlined");
                return false;
            }
        }
        if (!ir_is_construct(inst))
            continue;
        IR_FOR_REGIONS (inner, inst) {
            if (!report_region(context, inner))
                return false;
        }
    }
    return true;
}

void pass_refusals(IrModule *m, IrFunction *function)
{
    report_region(m->context, &function->body);
}
