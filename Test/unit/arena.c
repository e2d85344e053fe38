/* Memory that is given back is used before any other, and nothing that is alive is handed out. */
#include "base/context.h"
#include "check.h"

#include <string.h>

enum { BLOCK = 1 << 16, PIECE = 3000 };

static bool lies_in(const char *piece, const char *block)
{
    return (uintptr_t)piece >= (uintptr_t)block &&
           (uintptr_t)piece + PIECE <= (uintptr_t)block + BLOCK;
}

static void check_giving_back(Context *context, void *unused)
{
    char *first = arena_allocate(context, BLOCK), *second = arena_allocate(context, BLOCK);
    char *alive = arena_allocate(context, BLOCK);
    size_t used = arena_used(&context->arena);
    arena_give_back(&context->arena, first, BLOCK);
    arena_give_back(&context->arena, second, BLOCK);

    uint32_t reused = 0;
    char *piece;
    while (piece = arena_allocate_raw(context, PIECE),
           lies_in(piece, first) || lies_in(piece, second)) {
        memset(piece, 1, PIECE);
        reused++;
    }
    CHECK(reused == 2 * (BLOCK / PIECE));
    CHECK(piece == alive + arena_padded(BLOCK));
    CHECK(arena_used(&context->arena) == used + arena_padded(PIECE));
    CHECK(!memchr(alive, 1, BLOCK));
    (void)unused;
}

int main(void)
{
    Context context = {0};
    CHECK(context_guard(&context, check_giving_back, NULL));
    arena_release(&context.arena);
    return check_status();
}
