/* The steps of IR_WALK into and out of constructs. The walk keeps its own stack of open constructs,
 * so that its body can be an ordinary loop and no callback. */
#include "back/ir/walk.h"

void ir_walk_change_region(IrWalk *at)
{
    if (ir_is_construct(at->inst))
        VEC_PUSH(at->context, &at->levels, (IrLevel){at->inst, at->region, 0});
    at->inst = NULL;
    while (!at->inst && at->levels.count) {
        IrLevel *level = &VEC_LAST(&at->levels);
        const IrConstruct *construct = level->construct->construct;
        if (level->entered < construct->regions.count) {
            at->region = construct->regions.items[level->entered++];
            at->inst = at->region->first;
        } else {
            at->region = level->outer;
            at->inst = level->construct->next;
            at->levels.count--;
        }
    }
}
