/* Shadow memory: the latest accesses to each unit of memory. A unit is a word, or less in a module
 * that has narrower scalars. Pages are made on first use and found by the host's address, so two
 * descriptors of one buffer share them, and their number follows the data that a run touches. */
#pragma once

#include "runner/machine/machine.h"

enum { HISTORY_PAGE_UNITS = 256 };

typedef struct {
    uint32_t group; /* counted from 1 as groups begin; zero if there has been no access */
    uint32_t time;  /* on that group's clock */
    uint32_t step;
    uint16_t thread; /* in the group */
    bool is_atomic;  /* or a read that may meet atomics */
    bool is_agreed;  /* several threads stored this same value, with nothing to order them */
} PastAccess;

/* Two readers are enough: whichever thread writes next, one of them is another thread. */
typedef enum {
    HISTORY_WRITER,
    HISTORY_UPDATER /* an atomic */,
    HISTORY_READER,
    HISTORY_OTHER_READER,
    HISTORY_ROLES
} HistoryRole;

typedef struct HistoryPage {
    struct HistoryPage *next; /* in its bucket */
    uintptr_t number;
    PastAccess *accesses[HISTORY_ROLES]; /* each is null until a unit has one in that role */
} HistoryPage;

typedef struct {
    HistoryPage **buckets, *latest;
    size_t bucket_count, page_count;
} AccessHistory;

/* Compares two runs of units, each of whole pages: whether some unit was written in one, and its
 * counterpart was written or read in the other. */
bool histories_conflict(const AccessHistory *a, uintptr_t a_first, const AccessHistory *b,
                        uintptr_t b_first, uint64_t count);

/* These return null, with a fault, if memory runs out. */
HistoryPage *history_find_page(Machine *machine, AccessHistory *history, uintptr_t number);

static inline HistoryPage *history_page(Machine *machine, AccessHistory *history, uintptr_t unit)
{
    uintptr_t number = unit / HISTORY_PAGE_UNITS;
    if (history->latest && history->latest->number == number)
        return history->latest;
    return history_find_page(machine, history, number);
}

static inline PastAccess *history_slot(Machine *machine, HistoryPage *page, HistoryRole role,
                                       uintptr_t unit)
{
    if (!page->accesses[role])
        page->accesses[role] = machine_allocate(machine, HISTORY_PAGE_UNITS, sizeof(PastAccess));
    return page->accesses[role] ? &page->accesses[role][unit % HISTORY_PAGE_UNITS] : NULL;
}

/* Null if the unit has had no access in that role. */
static inline PastAccess *history_recall(const HistoryPage *page, HistoryRole role, uintptr_t unit)
{
    PastAccess *past = page->accesses[role];
    return past && past[unit % HISTORY_PAGE_UNITS].group ? &past[unit % HISTORY_PAGE_UNITS] : NULL;
}
