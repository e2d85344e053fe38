/* Finds and enters included files. The search tries the --include-root prefixes, the folders of the
 * files being read, the -I folders (before those for a name in angle brackets), and the name as it
 * stands. If all fail, it tries them again in any letter case, and then the built-in headers. The
 * loader is asked about each path only once. */

#include "base/language/options.h"
#include "base/path.h"
#include "front/preprocess/preprocessor.h"

#include <string.h>

typedef struct {
    const char *name; /* null if the directive is malformed */
    bool is_angled;
    Loc loc;
} HeaderName;

typedef struct {
    LoadedFile loaded;
    bool exists;
} LoadAttempt;

File *include_add_file(Preprocessor *p, const LoadedFile *loaded)
{
    const Name *identity = name_of(p->context, loaded->identity);
    File *file = map_get(&p->files_by_identity, identity);
    if (file)
        return file;
    file = NEW(p->context, File);
    *file = (File){.path = loaded->path, .text = loaded->text, .edition = loaded->edition};
    map_put(p->context, &p->files_by_identity, identity, file);
    return file;
}

/* At the limit on nested includes, blames a file that is on the include stack more than once. */
static void report_cycle(Preprocessor *p, const File *file, Loc loc)
{
    uint32_t times = 0;
    VEC_FOR (i, &p->inputs)
        if (p->inputs.items[i].file == file)
            times++;
    if (times < 2)
        return;
    diag_error(p->context, loc, "'%s' includes itself, past the limit of %u nested includes",
               file->path, (unsigned)MOST_INCLUDE_DEPTH);
    diag_help(p->context, "begin it with '#pragma once'");
    context_abandon(p->context);
}

void include_enter(Preprocessor *p, File *file, Loc loc)
{
    if (p->inputs.count > MOST_INCLUDE_DEPTH)
        report_cycle(p, file, loc);
    LIMIT_CHECK(p->context, INCLUDE_DEPTH, p->inputs.count, loc);
    p->counts.bytes += file->text.length;
    LIMIT_CHECK(p->context, SOURCE_BYTES, p->counts.bytes, loc);
    tokens_add_seam(p);
    Source *source = source_include(p->context, file->path, file->text.bytes, file->text.length,
                                    file->edition, loc);
    source->is_repeat = file->was_entered;
    file->was_entered = true;
    Input input = {file, source, lexer_start(p->context, source), p->conditionals.count, false};
    VEC_PUSH(p->context, &p->inputs, input);
    pragmas_mark_source(p);
}

/* Reads "name" or <name> straight from the text. It is not lexed, because a backslash or `//` in it
 * is part of the path. */
static bool read_literal_name(Preprocessor *p, Text *name, HeaderName *header)
{
    Lexer *lexer = current_lexer(p);
    lexer_skip_space(lexer);
    const char *open = lexer->cursor;
    if (*open != '"' && *open != '<')
        return false;
    size_t length = strcspn(open + 1, *open == '<' ? ">\n" : "\"\n");
    if (open[1 + length] == '\n' || open[1 + length] == '\0')
        return false;
    text_append_bytes(name, open + 1, length);
    header->is_angled = *open == '<';
    header->loc = lexer_loc(lexer);
    lexer->cursor += length + 2;
    return true;
}

static bool read_expanded_name(Preprocessor *p, Text *name, HeaderName *header)
{
    Token token = expand_next(p);
    header->loc = token.loc;
    header->is_angled = token.kind == TOKEN_LESS;
    if (token.kind == TOKEN_STRING) {
        text_append_bytes(name, token.text->text + 1, token.text->length - 2);
        return true;
    }
    while (header->is_angled && (token = expand_next(p)).kind != TOKEN_END) {
        if (token.kind == TOKEN_GREATER)
            return true;
        if (name->length && token.flags & TOKEN_FOLLOWS_SPACE)
            text_append_char(name, ' ');
        text_append(name, token_spelling(&token));
        LIMIT_CHECK(p->context, SOURCE_BYTES, name->length, token.loc);
    }
    if (token.kind == TOKEN_STRAY)
        report_stray(p->context, &token);
    else
        diag_error(p->context, header->loc, "expected a file's name, as \"name\" or <name>");
    return false;
}

static HeaderName read_header_name(Preprocessor *p)
{
    HeaderName header = {0};
    Text name = {.context = p->context};
    if ((expand_is_idle(p) && read_literal_name(p, &name, &header)) ||
        read_expanded_name(p, &name, &header))
        header.name = text_string(&name);
    return header;
}

/* Writes each run of separators as one slash, but for the two that begin a path on a network. */
static void append_path(Text *path, const char *part, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (!path_is_separator(part[i]))
            text_append_char(path, part[i]);
        else if (path->length <= 2 || path->bytes[path->length - 1] != '/')
            text_append_char(path, '/');
    }
}

/* Where a search looks: a folder, which may be empty, and a name within it. */
typedef struct {
    const char *folder;
    size_t folder_length;
    const char *name;
} Candidate;

static const LoadAttempt *try_candidate(Preprocessor *p, Candidate candidate, FileRequest request)
{
    const char *name = candidate.name;
    while (name[0] == '.' && path_is_separator(name[1]) && !path_is_separator(name[2]))
        name += 2;
    Text path = {.context = p->context};
    /* The first character keeps the key of a search in any letter case apart from an exact
     * one's. */
    text_append_char(&path, request.ignore_case ? '~' : '=');
    append_path(&path, candidate.folder, candidate.folder_length);
    if (candidate.folder_length && path.bytes[path.length - 1] != '/')
        text_append_char(&path, '/');
    append_path(&path, name, strlen(name));
    /* Each path that is tried takes memory, so it counts against the limit on source text. */
    p->counts.bytes += 4 * (size_t)path.capacity;
    LIMIT_CHECK(p->context, SOURCE_BYTES, p->counts.bytes, NO_LOC);

    const Name *key = name_intern(p->context, path.bytes, path.length);
    LoadAttempt *attempt = map_get(&p->files_by_path, key);
    if (!attempt) {
        attempt = NEW(p->context, LoadAttempt);
        request.path = key->text + 1;
        attempt->exists = p->loader.load(p->loader.user, &request, &attempt->loaded);
        map_put(p->context, &p->files_by_path, key, attempt);
    }
    return attempt;
}

/* The state of one search. Something unreadable, such as a folder, does not hide a later file. */
typedef struct {
    FileRequest request;
    const LoadedFile *found, *unreadable;
} IncludeSearch;

static void search_at(Preprocessor *p, IncludeSearch *search, Candidate candidate)
{
    const LoadAttempt *attempt = try_candidate(p, candidate, search->request);
    if (attempt->exists && !attempt->loaded.problem)
        search->found = &attempt->loaded;
    else if (attempt->exists && !search->unreadable)
        search->unreadable = &attempt->loaded;
}

static void search_folder(Preprocessor *p, IncludeSearch *search, const char *folder, size_t length)
{
    search_at(p, search, (Candidate){folder, length, search->request.name});
}

static void search_roots(Preprocessor *p, IncludeSearch *search)
{
    const Strings *roots = &p->context->options->include_roots;
    for (uint32_t i = 0; i < roots->count && !search->found; i++) {
        const char *root = roots->items[i], *folder = strchr(root, '=') + 1;
        const char *rest = path_after_prefix(search->request.name, root, strcspn(root, "="),
                                             search->request.ignore_case);
        if (rest)
            search_at(p, search, (Candidate){folder, strlen(folder), rest});
    }
}

/* As DXC does, tries the folder of every file that is being read, from the innermost. */
static void search_includers(Preprocessor *p, IncludeSearch *search)
{
    for (uint32_t i = p->inputs.count; i-- > 0 && !search->found;) {
        const char *path = p->inputs.items[i].source->path;
        search_folder(p, search, path, (size_t)(path_name(path) - path));
    }
}

static void search_everywhere(Preprocessor *p, IncludeSearch *search)
{
    const Strings *folders = &p->context->options->include_folders;
    search_roots(p, search);
    if (!path_is_absolute(search->request.name)) {
        if (!search->request.is_angled)
            search_includers(p, search);
        for (uint32_t i = 0; i < folders->count && !search->found; i++)
            search_folder(p, search, folders->items[i], strlen(folders->items[i]));
        if (search->request.is_angled)
            search_includers(p, search);
    }
    if (!search->found)
        search_folder(p, search, "", 0);
}

static void ask_searching_loader(Preprocessor *p, IncludeSearch *search)
{
    LoadedFile *file = NEW(p->context, LoadedFile);
    search->request.path = search->request.name;
    if (!p->loader.load(p->loader.user, &search->request, file))
        return;
    if (file->problem)
        search->unreadable = file;
    else
        search->found = file;
}

/* Does what a --replay-include says of this search, and is false if none does. */
static bool search_as_recorded(Preprocessor *p, IncludeSearch *search)
{
    const char *path = options_replayed_include(p->context->options, search->request.includer,
                                                search->request.name);
    if (path && *path)
        search_at(p, search, (Candidate){"", 0, path});
    return path != NULL;
}

/* Trees that grew on Windows name files in the wrong case, so that is tried when all else fails. */
static IncludeSearch search_for(Preprocessor *p, HeaderName header)
{
    IncludeSearch search = {.request = {.name = header.name,
                                        .includer = VEC_LAST(&p->inputs).source->path,
                                        .depth = p->inputs.count,
                                        .is_angled = header.is_angled}};
    if (p->loader.searches) {
        ask_searching_loader(p, &search);
    } else if (!search_as_recorded(p, &search)) {
        search_everywhere(p, &search);
        search.request.ignore_case = true;
        if (!search.found)
            search_everywhere(p, &search);
    }
    if (p->loader.note)
        p->loader.note(p->loader.user,
                       (Inclusion){search.request.includer, header.name, search.found});
    if (!search.found)
        search.found = builtin_header_find(p->context, header.name);
    return search;
}

/* Whether -include names the main file itself. That happens when a project's flags are applied to
 * its forced header too, and the file must not be read twice. */
static bool forces_main_file(const Preprocessor *p, const File *file)
{
    return VEC_LAST(&p->inputs).file == p->command_line && file == p->inputs.items[0].file;
}

static void report_missing(Context *context, HeaderName header)
{
    int prefix = (int)(path_name(header.name) - header.name) - 1;
    diag_error(context, header.loc, "cannot find the file '%s'", header.name);
    if (prefix > 0 && path_is_absolute(header.name))
        diag_help(context, "name the folder that '%.*s' stands for with --include-root", prefix,
                  header.name);
    else if (prefix > 0 && header.name[0] != '.')
        diag_help(context,
                  "name the folder that holds '%.*s' with -I, or the one that it stands for with "
                  "--include-root",
                  prefix, header.name);
    else
        diag_help(context, "name the folder that holds it with -I");
}

static bool is_skipped_by_pragma_once(Preprocessor *p, const File *file, Loc loc)
{
    if (!file->is_once || !has_rule(p->context, RULE_NO_PRAGMA_ONCE))
        return file->is_once;
    diag_warning(p->context, WARNING_GLSLANG_INCLUDES, loc,
                 "as in glslang, '#pragma once' is ignored, so this file is read again");
    diag_help(p->context, "guard it with '#ifndef', or remove the pragma");
    return false;
}

void include_directive(Preprocessor *p)
{
    HeaderName header = read_header_name(p);
    if (header.name)
        expect_end_of_directive(p, "include");
    expand_skip_line(p);
    if (!header.name)
        return;

    IncludeSearch search = search_for(p, header);
    if (search.found) {
        File *file = include_add_file(p, search.found);
        if (front_options(p->context)->keeps_index)
            landmark_add(p, (Landmark){LANDMARK_INCLUDE, header.loc,
                                       .name = name_of(p->context, file->path)});
        if (!macro_find(p, file->guard) && !forces_main_file(p, file) &&
            !is_skipped_by_pragma_once(p, file, header.loc))
            include_enter(p, file, header.loc);
        return;
    }
    if (search.unreadable) {
        diag_error(p->context, header.loc, "cannot include '%s': %s", header.name,
                   search.unreadable->problem);
    } else if (strcmp(path_tidy(p->context, header.name), "dx/linalg.h") == 0) {
        diag_error(p->context, header.loc, "DXC's <dx/linalg.h> is for Direct3D alone");
        diag_help(p->context, "Vulkan's matrices are in <vk/khr/cooperative_matrix.h>");
    } else {
        report_missing(p->context, header);
    }
    /* Any further error may be due to the missing file, so stop. An editor needs the rest of the
     * file to be read, so there further errors are only muted. */
    if (!front_options(p->context)->keeps_index)
        context_abandon(p->context);
    p->context->diagnostics.is_muted = true;
}

bool include_exists(Preprocessor *p)
{
    passage_cancel(p);
    HeaderName header = read_header_name(p);
    return header.name && search_for(p, header).found;
}
