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

static void offer_entry(void *user, const char *entry)
{
    IncludeListing *listing = user;
    Context *context = listing->context;
    const Name *name = name_of(context, entry);
    FileKind kind = platform_examine(string_format(context, "%s/%s", listing->folder, entry)).kind;
    if (entry[0] == '.' || map_get(&listing->offered, name) ||
        (kind != FILE_FOLDER && source_kind_of(entry) == SOURCE_OTHER))
        return;
    map_put(context, &listing->offered, name, name);
    Completion completion = {kind == FILE_FOLDER ? ENTITY_FOLDER : ENTITY_FILE, name->text, NULL};
    VEC_PUSH(context, &listing->completions->items, completion);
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
    if (completions->items.count)
        qsort(completions->items.items, completions->items.count, sizeof(Completion),
              compare_texts);
    return true;
}
