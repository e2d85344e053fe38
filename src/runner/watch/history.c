/* The hash table of shadow memory's pages. */
#include "runner/watch/history.h"

enum { FIRST_BUCKET_COUNT = 64 };

/* The pages of a buffer have consecutive numbers, so the low bits spread them well. */
static HistoryPage **bucket_of(const AccessHistory *history, uintptr_t number)
{
    return &history->buckets[number & (history->bucket_count - 1)];
}

static void link_page(AccessHistory *history, HistoryPage *page)
{
    HistoryPage **bucket = bucket_of(history, page->number);
    page->next = *bucket;
    *bucket = page;
}

static bool grow(Machine *machine, AccessHistory *history)
{
    AccessHistory old = *history;
    size_t count = old.bucket_count ? 4 * old.bucket_count : FIRST_BUCKET_COUNT;
    HistoryPage **buckets = machine_allocate(machine, count, sizeof(HistoryPage *));
    if (!buckets)
        return false;
    history->buckets = buckets;
    history->bucket_count = count;
    for (size_t i = 0; i < old.bucket_count; i++) {
        for (HistoryPage *page = old.buckets[i], *next; page; page = next) {
            next = page->next;
            link_page(history, page);
        }
    }
    return true;
}

static HistoryPage *look_up(const AccessHistory *history, uintptr_t number)
{
    HistoryPage *page = history->bucket_count ? *bucket_of(history, number) : NULL;
    while (page && page->number != number)
        page = page->next;
    return page;
}

HistoryPage *history_find_page(Machine *machine, AccessHistory *history, uintptr_t number)
{
    if (history->page_count == history->bucket_count && !grow(machine, history))
        return NULL;
    HistoryPage *page = look_up(history, number);
    if (!page) {
        page = machine_allocate(machine, 1, sizeof *page);
        if (!page)
            return NULL;
        page->number = number;
        link_page(history, page);
        history->page_count++;
    }
    history->latest = page;
    return page;
}

static bool pages_conflict(const HistoryPage *a, const HistoryPage *b)
{
    for (uintptr_t unit = 0; unit < HISTORY_PAGE_UNITS; unit++) {
        bool a_wrote = history_recall(a, HISTORY_WRITER, unit) != NULL;
        bool b_wrote = history_recall(b, HISTORY_WRITER, unit) != NULL;
        if ((a_wrote && (b_wrote || history_recall(b, HISTORY_READER, unit))) ||
            (b_wrote && history_recall(a, HISTORY_READER, unit)))
            return true;
    }
    return false;
}

bool histories_conflict(const AccessHistory *a, uintptr_t a_first, const AccessHistory *b,
                        uintptr_t b_first, uint64_t count)
{
    for (uintptr_t i = 0; i < count / HISTORY_PAGE_UNITS; i++) {
        const HistoryPage *page = look_up(a, a_first / HISTORY_PAGE_UNITS + i);
        const HistoryPage *other = page ? look_up(b, b_first / HISTORY_PAGE_UNITS + i) : NULL;
        if (other && pages_conflict(page, other))
            return true;
    }
    return false;
}
