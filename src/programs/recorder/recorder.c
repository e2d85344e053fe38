/* Writes down a compilation. The library makes the line; this file gives it an output of its own,
 * and takes the lock around each write. The lock is not held while the library tries the line, so
 * an engine's threads still compile side by side. */

#include "programs/recorder/recorder.h"

#include "base/path.h"
#include "base/quoting.h"
#include "programs/client/hashes.h"
#include "programs/client/print.h"
#include "programs/client/write.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    char *folder, *list; /* both absolute */
    char *saved;         /* the path of the latest source that was saved */
    String errors;
} Recorder;

static bool succeeds(Recorder *r, const char *problem)
{
    if (problem)
        string_print(&r->errors, "cannot write '%s': %s\n", r->list, problem);
    return !problem;
}

static bool lock_list(Recorder *r, FileLock *lock)
{
    return succeeds(r, platform_lock(r->list, lock));
}

static const char *save(void *user, const char *name, const char *text, size_t size, uint32_t copy)
{
    Recorder *r = user;
    FileLock lock;
    if (!lock_list(r, &lock))
        return NULL;
    free(r->saved);
    r->saved = recorder_save_source(r->folder, name, text, size, copy, &r->errors);
    platform_release(lock);
    return r->saved;
}

/* The module is named by the whole command, so no two lines write one file. */
static char *line_for(const Recorder *r, const hlspv_replay *replay)
{
    const char *name = path_name(replay->source), *dot = strrchr(name, '.');
    char *stem = recorder_safe_name(name, dot ? (size_t)(dot - name) : strlen(name));
    char *module =
        format_new("%s/modules/%s-%016" PRIx64 ".spv", r->folder, stem, hash_text(replay->command));
    char *quoted = argument_quote(must_reallocate(NULL, argument_quoted_size(module)), module);
    char *line = format_new("%s -Fo %s%s\n", replay->command, quoted,
                            replay->is_exact ? "" : " # this does not give the recorded bytes");
    free(quoted);
    free(module);
    free(stem);
    return line;
}

static void add_line(Recorder *r, const hlspv_replay *replay)
{
    char *line = line_for(r, replay);
    FileLock lock;
    if (lock_list(r, &lock)) {
        succeeds(r, recorder_add_line(r->folder, r->list, lock, line));
        platform_release(lock);
    }
    free(line);
}

/* It goes to standard error even from the library, since some callers take any message of a
 * compilation for its failure. */
static void report_once(const char *errors)
{
    static const char lead[] = "hlspv: error: ";
    static long has_reported;
    if (platform_exchange(&has_reported, true))
        return;
    char *message = format_new("hlspv: warning: HLSPV_RECORD: %s",
                               errors + (text_starts_with(errors, lead) ? strlen(lead) : 0));
    print_errors(message);
    free(message);
}

/* Makes the folder, and returns the one spelling of it that every process arrives at. If it cannot
 * be made, the first write says why. */
static char *make_folder(const char *folder)
{
    char *inside = format_new("%s/", folder);
    make_parent_folders(inside);
    free(inside);
    char *resolved = platform_resolve(folder);
    return resolved ? resolved : format_new("%s", folder);
}

static void record_in(Recorder *r, hlspv_job *job, const char *folder, const char *working)
{
    r->folder = make_folder(folder);
    r->list = format_new("%s/shaders.list", r->folder);
    const hlspv_replay *replay = hlspv_make_replay(job, working, save, r);
    if (replay)
        add_line(r, replay);
}

void recorder_add(hlspv_job *job)
{
    char *folder = platform_variable("HLSPV_RECORD");
    if (!folder)
        return;
    Recorder r = {0};
    char *working = platform_resolve(".");
    if (working)
        record_in(&r, job, folder, working);
    else
        string_print(&r.errors, "cannot tell the working folder\n");
    if (r.errors.length)
        report_once(r.errors.bytes);
    string_free(&r.errors);
    free(r.saved);
    free(r.list);
    free(r.folder);
    free(working);
    free(folder);
}
