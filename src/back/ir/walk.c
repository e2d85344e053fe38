/* The steps of a walk into and out of constructs. */
#include "back/ir/walk.h"

void ir_walk_turn(IrWalk *at)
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
