/* Offers the files and folders that an #include could name. */
#include "programs/index/index.h"

#include "base/path.h"
#include "platform/platform.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Context *context;
    const char *folder;
    Completions *completions;
    Map offered;
} IncludeListing;

static void offer(IncludeListing *listing, EntityKind kind, const char *text)
{
    const Name *name = name_of(listing->context, text);
    if (map_get(&listing->offered, name))
        return;
    map_put(listing->context, &listing->offered, name, name);
    VEC_PUSH(listing->context, &listing->completions->items, (Completion){kind, name->text, NULL});
}

static void offer_entry(void *user, const char *entry)
{
    IncludeListing *listing = user;
    Context *context = listing->context;
    FileKind kind = platform_examine(string_format(context, "%s/%s", listing->folder, entry)).kind;
    if (entry[0] != '.' && (kind == FILE_FOLDER || source_kind_of(entry) != SOURCE_OTHER))
        offer(listing, kind == FILE_FOLDER ? ENTITY_FOLDER : ENTITY_FILE, entry);
}

static int compare_texts(const void *left, const void *right)
{
    return strcmp(((const Completion *)left)->text, ((const Completion *)right)->text);
}

/* Returns what has been typed of the file's name, or null if the line so far is no #include. */
static const char *typed_name(const char *line)
{
    line += strspn(line, " \t");
    if (*line++ != '#')
        return NULL;
    line += strspn(line, " \t");
    if (strncmp(line, "include", strlen("include")) != 0)
        return NULL;
    line += strlen("include");
    line += strspn(line, " \t");
    return (*line == '"' || *line == '<') && !strpbrk(line + 1, "\">") ? line + 1 : NULL;
}

/* What has been typed may lead into the folder of an --include-root, or be on the way to its
 * prefix, whose next part is then offered. */
static void offer_root(IncludeListing *listing, const char *job_folder, const char *root,
                       const char *typed)
{
    Context *context = listing->context;
    size_t length = strcspn(root, "=");
    const char *prefix = string_format(context, "%.*s/", (int)length, root);
    const char *way = arena_string(context, typed, (size_t)(path_name(typed) - typed));
    const char *rest = path_after_prefix(way, root, length, false);
    if (rest) {
        const char *folder = disk_path(context, job_folder, root + length + 1);
        listing->folder = path_tidy(context, string_format(context, "%s/%s", folder, rest));
        platform_list(listing->folder, offer_entry, listing);
    } else if (strncmp(prefix, way, strlen(way)) == 0) {
        const char *part = prefix + strlen(way);
        size_t part_length = 1 + strcspn(part + 1, PATH_SEPARATORS);
        offer(listing, ENTITY_FOLDER, arena_string(context, part, part_length));
    }
}

bool complete_include(const Index *index, Loc loc, Completions *completions)
{
    Context *context = index->context;
    Position at = source_position(context, loc);
    const char *typed = typed_name(arena_string(context, at.line_text, at.column - 1));
    if (!typed)
        return false;
    completions->first = loc - (Loc)strlen(path_name(typed));

    const char *own = source_full_path(index->job, index->source);
    Strings folders = {0};
    VEC_PUSH(context, &folders, string_format(context, "%.*s.", (int)(path_name(own) - own), own));
    VEC_FOR (i, &context->options->include_folders) {
        const char *folder = context->options->include_folders.items[i];
        VEC_PUSH(context, &folders, disk_path(context, index->job->files.folder, folder));
    }
    IncludeListing listing = {context, .completions = completions};
    VEC_FOR (i, &folders) {
        listing.folder = path_tidy(context, string_format(context, "%s/%.*s", folders.items[i],
                                                          (int)(path_name(typed) - typed), typed));
        platform_list(listing.folder, offer_entry, &listing);
    }
    VEC_FOR (i, &context->options->include_roots)
        offer_root(&listing, index->job->files.folder, context->options->include_roots.items[i],
                   typed);
    if (completions->items.count)
        qsort(completions->items.items, completions->items.count, sizeof(Completion),
              compare_texts);
    return true;
}
