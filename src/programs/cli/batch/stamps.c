/* Tells whether a file has changed, mostly without reading it.
 *
 * A worker's cache reads each include once, so the worker also stamps each path once, before that
 * read. A file that changes during the batch thus keeps its old stamp in the records, and the next
 * batch sees the change. Only the sources that the batch itself writes are stamped anew. */

#include "programs/cli/batch/batch.h"

#include <stdlib.h>

/* The low bits of a stamp. */
enum { COVERS_TEXT = 1, NEVER_ZERO = 2 };

typedef enum { FACTS_ALONE, FACTS_AND_TEXT, TEXT_IF_RECENT } StampDepth;

enum { MOST_KEPT_STAMPS = 1 << 16 };

/* The stamp includes the ctime because, unlike the time of modification, no program can set that
 * back. The device is left out, since its number varies between the machines that share a network
 * folder. */
Stamp stamp_of_facts(FileFacts facts)
{
    uint64_t numbers[] = {facts.kind, facts.size, facts.modified, facts.changed, facts.number};
    size_t size = facts.kind == FILE_REGULAR ? sizeof numbers : sizeof *numbers;
    return hash_add(EMPTY_HASH, numbers, size) << 2 | NEVER_ZERO;
}

/* A file that was written in this tick of its file system's clock can be written again with no
 * change to its times, so its stamp must cover its text too. A tick is a few milliseconds, or two
 * seconds where times have no fraction. */
static bool is_recent(FileFacts facts, uint64_t now)
{
    const uint64_t second = 1000000000;
    uint64_t tick = facts.modified % second ? second / 20 : 2 * second;
    return MAX(facts.modified, facts.changed) + tick >= now;
}

static uint64_t hash_file(uint64_t hash, const char *path)
{
    char piece[16 << 10];
    size_t size = sizeof piece;
    for (uint64_t at = 0; size == sizeof piece && !platform_read(path, at, piece, &size);
         at += size)
        hash = hash_add(hash, piece, size);
    return hash;
}

static Stamp stamp_file(const char *path, StampDepth depth)
{
    uint64_t now = platform_now();
    FileFacts facts = platform_examine(path);
    Stamp stamp = stamp_of_facts(facts);
    bool covers_text = depth == TEXT_IF_RECENT ? is_recent(facts, now) : depth == FACTS_AND_TEXT;
    return covers_text && facts.kind == FILE_REGULAR
               ? hash_file(stamp, path) << 2 | NEVER_ZERO | COVERS_TEXT
               : stamp;
}

static Stamp stamp_path(const char *path, PathUse use, StampDepth depth)
{
    if (use != USE_READ_ANY_CASE)
        return stamp_file(path, depth);
    char *corrected = format_new("%s", path);
    platform_correct_case(corrected, 0);
    Stamp stamp = stamp_file(corrected, depth) ^ hash_text(corrected) << 2;
    free(corrected);
    return stamp;
}

/* Returns whether a task of this batch writes the path. If an earlier one does, this first waits
 * for it to finish. */
static bool await_generator(const DiskView *view, const char *path)
{
    if (!view->claims)
        return false;
    monitor_enter(view->worker->monitor);
    uint64_t generator = claims_generator(view->claims, path);
    worker_await(view->worker, MIN(generator, view->task_number - 1));
    monitor_leave(view->worker->monitor);
    return generator != 0;
}

static Stamp stamp_once(const DiskView *view, const char *path, PathUse use, StampDepth depth)
{
    Worker *worker = view->worker;
    if (worker->stamps.count >= MOST_KEPT_STAMPS) {
        hash_map_free(&worker->stamps);
        hlspv_cache_forget(worker->cache, NULL);
    }
    uint64_t key = hash_add(hash_text(path), (const char[]){'\0', (char)use, (char)depth}, 3);
    Stamp known = hash_map_get(&worker->stamps, key);
    bool is_generated = await_generator(view, path);
    if (known && !is_generated)
        return known;
    Stamp stamp = stamp_path(path, use, depth);
    if (is_generated && stamp != known)
        hlspv_cache_forget(worker->cache, path);
    hash_map_put(&worker->stamps, key, stamp);
    return stamp;
}

Stamp stamp_input(const DiskView *view, const char *path, PathUse use)
{
    return stamp_once(view, path, use, TEXT_IF_RECENT);
}

bool stamp_holds(const DiskView *view, const char *path, PathUse use, Stamp stamp)
{
    if (use == USE_WRITE)
        return stamp == stamp_of_facts(platform_examine(path));
    return stamp == stamp_once(view, path, use, stamp & COVERS_TEXT ? FACTS_AND_TEXT : FACTS_ALONE);
}
