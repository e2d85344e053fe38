/* The facts about a work graph's node that both lowering and the reports need. */
#include "mapping/interface/node.h"

const char *node_launch_name(NodeLaunch launch)
{
    static const char *const names[LAUNCH_COUNT] = {
        [LAUNCH_BROADCASTING] = "broadcasting",
        [LAUNCH_COALESCING] = "coalescing",
        [LAUNCH_THREAD] = "thread",
    };
    return names[launch];
}

const Layout *node_record_layout(Layouts *layouts, const Type *record)
{
    return layout_of(layouts, record, 0, MEMORY_STORAGE);
}
