/* Non-uniform: Vulkan wants the decoration NonUniform on the very pointer or image that an access
 * uses, while the author marks only an index, with NonUniformResourceIndex. This carries the flag
 * from the one to the other. Runs after `resolve` and `images`, which make those pointers and
 * images. */
#include "back/passes/interprocedural/interprocedural.h"
#include "back/passes/pass.h"

bool pass_non_uniform(IrModule *m, IrFunction *function)
{
    spread_non_uniform(m, &(IrFunctions){.items = &function, .count = 1});
    return false;
}
