/* Fold: the builder folded each instruction as it was made, but could not see through variables.
 * Now that `promote` has turned them into values, this folds the whole function again, control flow
 * included. The rules are in ir/fold/, since `unroll` and others use them too. */
#include "back/ir/fold/fold.h"

#include "back/passes/pass.h"

bool pass_fold(IrModule *m, IrFunction *function)
{
    return ir_fold_region(m, &function->body);
}
