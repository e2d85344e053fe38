/* Takes the machine out of a list's lines. A list that a build wrote has absolute paths, which
 * would otherwise reach the golden files: their names, titles, messages and debug information. */

#include "base/quoting.h"
#include "programs/cli/golden/golden.h"

#include <stdlib.h>
#include <string.h>

/* Folders are known by identity and not by name, so it does not matter if a link leads to one. The
 * root is left out: a path that shares nothing else with the working folder does not move with it.
 */
HashMap portable_folders(const char *start)
{
    HashMap folders = {0};
    String path = {0};
    string_print(&path, "%s", start);
    FileFacts folder = platform_examine(path.bytes);
    for (uint64_t steps = 0; folder.number; steps++) {
        string_print(&path, "/..");
        FileFacts parent = platform_examine(path.bytes);
        if (hash_identity(parent) == hash_identity(folder))
            break;
        hash_map_put(&folders, hash_identity(folder), steps + 1);
        folder = parent;
    }
    string_free(&path);
    return folders;
}

/* Where an absolute path begins in an argument as it is spelled, or null. It may follow a flag, as
 * in -I/a, or a sign, as in --include-root /Engine=/a. */
static const char *find_path(const char *start, const char *end)
{
    const char *sign = memchr(start, '=', (size_t)(end - start));
    const char *at = sign && path_is_absolute(sign + 1 + strspn(sign + 1, "\"")) ? sign + 1 : start;
    at += strspn(at, "\"'@");
    if (*at == '-') {
        while (at < end && *at != '"' && !path_is_absolute(at))
            at++;
        at += *at == '"';
    }
    return at < end && path_is_absolute(at) ? at : NULL;
}

/* Appends the path from `start` to `end`, relative to the working folder if it can be. */
static void add_path(const HashMap *folders, const char *start, const char *end, String *text)
{
    const char *rest = start;
    uint64_t steps = 0;
    for (const char *at = end; at > start && !steps; at--) {
        if (at < end && !path_is_separator(*at))
            continue;
        char *folder = format_new("%.*s", (int)(at - start), start);
        FileFacts facts = platform_examine(folder);
        steps = facts.kind == FILE_FOLDER ? hash_map_get(folders, hash_identity(facts)) : 0;
        rest = steps ? MIN(at + strspn(at, PATH_SEPARATORS), end) : start;
        free(folder);
    }
    for (uint64_t i = 1; i < steps; i++)
        string_print(text, "../");
    if (steps == 1 && (rest == end || strchr("-@#'", *rest)))
        string_print(text, "./");
    for (; rest < end; rest++)
        string_add(text, steps && *rest == '\\' ? "/" : rest, 1);
}

static void add_argument(const HashMap *folders, const char *start, const char *end, String *text)
{
    const char *path = find_path(start, end), *path_end = end;
    while (path && path_end > path && (path_end[-1] == '"' || path_end[-1] == '\''))
        path_end--;
    if (path && path_end[-1] != '\\') { /* a backslash there would belong to the quote */
        string_add(text, start, (size_t)(path - start));
        add_path(folders, path, path_end, text);
        start = path_end;
    }
    string_add(text, start, (size_t)(end - start));
}

/* The arguments as they are spelled, with their quotes. */
static StringList split_line(const char *line)
{
    StringList arguments = {0};
    for (ArgumentReader reader = {.next = line}; argument_begin(&reader); line = reader.next) {
        for (ArgumentPiece piece; argument_next_piece(&reader, &piece);)
            continue;
        while (argument_is_space(*line))
            line++;
        list_add(&arguments, format_new("%.*s", (int)(reader.next - line), line));
    }
    return arguments;
}

static bool follows(const StringList *arguments, size_t index, size_t distance, const char *flag)
{
    return index >= distance && strcmp(arguments->items[index - distance], flag) == 0;
}

/* The value of a macro is the shader's own text, and so is the name in an #include. */
static bool is_shader_text(const StringList *arguments, size_t index)
{
    const char *argument = arguments->items[index];
    return text_starts_with(argument + strspn(argument, "\"'"), "-D") ||
           follows(arguments, index, 1, "-D") || follows(arguments, index, 2, "--replay-include");
}

StringList portable_arguments(const HashMap *folders, const StringList *arguments)
{
    StringList portable = {0};
    for (size_t i = 0; i < arguments->count; i++) {
        const char *argument = arguments->items[i];
        if (follows(arguments, i, 0, "-Fo") || follows(arguments, i, 1, "-Fo"))
            continue;
        String text = {0};
        if (is_shader_text(arguments, i))
            string_add(&text, argument, strlen(argument));
        else
            add_argument(folders, argument, argument + strlen(argument), &text);
        list_add(&portable, text.bytes);
    }
    return portable;
}

char *portable_line(const HashMap *folders, const char *line)
{
    String text = {0};
    StringList arguments = split_line(line), portable = portable_arguments(folders, &arguments);
    for (size_t i = 0; i < portable.count; i++)
        string_print(&text, "%s%s", i ? " " : "", portable.items[i]);
    list_free(&arguments);
    list_free(&portable);
    string_add(&text, "", 0);
    return text.bytes;
}
