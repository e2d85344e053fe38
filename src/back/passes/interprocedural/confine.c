/* Finds the shared and static variables that only one function names. `precise` and `dead`
 * treat those as they do locals, so that if nothing reads one, its stores go, and all that only
 * feeds them. */
#include "back/passes/interprocedural/interprocedural.h"
#include "back/passes/pass.h"

/* A variable is confined from its first use, until a second function names it. */
static void note_user(IrModule *m, IrTable *users, IrInst *global, IrFunction *function)
{
    const IrFunction *first_user = ir_table_get(users, global);
    if (!first_user)
        ir_table_put(users, global, function);
    if (first_user != function)
        ir_details(m, global)->is_confined = !first_user;
    global->details->keeps_stores = wants_unused_values(m->context->options);
}

void find_confined_variables(IrModule *m, const IrFunctions *functions)
{
    if (!census_has_storage(&m->census, SpvStorageClassWorkgroup) &&
        !census_has_storage(&m->census, SpvStorageClassPrivate))
        return;
    IrTable users = ir_table_begin(m);
    if (functions->count == 1) { /* no other function can name them */
        VEC_FOR (i, &m->globals) {
            if (is_internal(m->globals.items[i]))
                note_user(m, &users, m->globals.items[i], functions->items[0]);
        }
        return;
    }
    VEC_FOR (i, functions) {
        IR_WALK (at, m, &functions->items[i]->body) {
            for (uint32_t j = 0; !ir_only_computes(at.inst) && j < at.inst->arg_count; j++) {
                if (is_internal(at.inst->args[j]))
                    note_user(m, &users, at.inst->args[j], functions->items[i]);
            }
        }
    }
}
