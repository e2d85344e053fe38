/* Finds and reads hlspv.flags. It is a response file, except that its paths start from its own
 * folder, wherever the shader is and wherever the program runs. */

#include "programs/client/project_flags.h"

#include "base/path.h"
#include "base/quoting.h"
#include "platform/platform.h"
#include "programs/client/read.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LEVELS = 64, MOST_FILES = 32 };

typedef enum {
    OPERAND_PATH,
    OPERAND_HEADER, /* a path if there is such a file, and otherwise a name for the -I folders */
    OPERAND_ROOT,   /* PREFIX=PATH */
} PathOperand;

typedef struct {
    const char *name;
    PathOperand operand;
} PathFlag;

static const PathFlag path_flags[] = {
    {"-I", OPERAND_PATH},          {"/I", OPERAND_PATH},
    {"-include", OPERAND_HEADER},  {"--include-root", OPERAND_ROOT},
    {"--locations", OPERAND_PATH},
};

/* The folder of a file of flags, by two ways to it. Each is empty or ends in a separator. */
typedef struct {
    const char *from_here, *from_job;
} FlagsFolder;

typedef struct {
    ProjectFlags *flags;
    uint32_t file_count;
} FlagsReader;

static char *path_within(const char *folder, const char *path)
{
    return format_new("%s%s", path_is_absolute(path) ? "" : folder, path);
}

static char *folder_within(const char *folder, const char *path)
{
    char *joined = path_within(folder, path);
    joined[path_name(joined) - joined] = '\0';
    return joined;
}

static bool is_file(const char *path)
{
    return platform_examine(path).kind == FILE_REGULAR;
}

static void add_argument(String *line, const char *argument)
{
    char *quoted = argument_quote(must_reallocate(NULL, argument_quoted_size(argument)), argument);
    string_print(line, "%s%s", line->length ? " " : "", quoted);
    free(quoted);
}

static void add_path_flag(String *line, const PathFlag *flag, const char *value, FlagsFolder folder)
{
    const char *equals = flag->operand == OPERAND_ROOT ? strchr(value, '=') : NULL;
    const char *path = equals ? equals + 1 : value;
    char *here = path_within(folder.from_here, path);
    bool is_moved = !path_is_absolute(path) && (flag->operand != OPERAND_HEADER || is_file(here));
    char *moved =
        format_new("%.*s%s%s", (int)(path - value), value, is_moved ? folder.from_job : "", path);
    add_argument(line, flag->name);
    add_argument(line, moved);
    free(moved);
    free(here);
}

static const PathFlag *find_path_flag(const char *argument)
{
    for (size_t i = 0; i < COUNT_OF(path_flags); i++) {
        const char *name = path_flags[i].name;
        if (text_starts_with(argument, name) &&
            (strlen(name) == 2 || strchr("= ", argument[strlen(name)])))
            return &path_flags[i];
    }
    return NULL;
}

/* `/Tps_6_0` is such a flag, but `/Tools` is a path. */
bool is_profile_flag(const char *argument)
{
    if (!text_starts_with(argument, "/T"))
        return text_starts_with(argument, "-T");
    return !argument[2] || (strchr(argument, '_') && !strchr(argument + 1, '/'));
}

/* With one of these no shader would be checked, and so every one would seem free of errors. */
static bool prevents_compiling(const char *argument)
{
    static const char *const flags[] = {"-P",    "/P",     "-M",        "/M",
                                        "-help", "--help", "--version", "--"};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (strcmp(argument, flags[i]) == 0)
            return true;
    }
    return false;
}

static StringList read_arguments(const char *path, String *errors)
{
    StringList arguments = {0};
    char *text = read_text(path, errors);
    for (ArgumentReader reader = {.next = text ? text : ""}; argument_begin(&reader);) {
        String argument = {0};
        for (ArgumentPiece piece; argument_next_piece(&reader, &piece);)
            string_add(&argument, piece.bytes, piece.length);
        if (reader.quote)
            string_print(errors, "%s: error: the quote in '%s' is not closed on its line\n", path,
                         string_text(&argument));
        list_add(&arguments, format_new("%s", string_text(&argument)));
        string_free(&argument);
    }
    free(text);
    return arguments;
}

static void read_file(FlagsReader *reader, FlagsFolder outer, const char *name);

static void add_arguments(FlagsReader *reader, const StringList *arguments, FlagsFolder folder)
{
    String *line = &reader->flags->line;
    for (size_t i = 0; i < arguments->count && !reader->flags->errors.length; i++) {
        const char *argument = arguments->items[i];
        const PathFlag *flag = find_path_flag(argument);
        const char *joined = flag ? argument + strlen(flag->name) : "";
        reader->flags->names_profile |= is_profile_flag(argument);
        if (argument[0] == '@')
            read_file(reader, folder, argument + 1);
        else if (prevents_compiling(argument))
            string_print(&reader->flags->errors, "%s: error: with '%s', no shader is compiled\n",
                         reader->flags->path, argument);
        else if (*joined)
            add_path_flag(line, flag, joined + strspn(joined, "= "), folder);
        else if (flag && i + 1 < arguments->count)
            add_path_flag(line, flag, arguments->items[++i], folder);
        else
            add_argument(line, argument);
    }
}

static void read_file(FlagsReader *reader, FlagsFolder outer, const char *name)
{
    ProjectFlags *flags = reader->flags;
    if (++reader->file_count > MOST_FILES) {
        string_print(&flags->errors,
                     "%s: error: more than %d files of flags: does '%s' name itself?\n",
                     flags->path, MOST_FILES, name);
        return;
    }
    char *path = path_within(outer.from_here, name);
    list_add(&flags->sought, path);
    char *from_here = folder_within(outer.from_here, name);
    char *from_job = folder_within(outer.from_job, name);
    StringList arguments = read_arguments(path, &flags->errors);
    add_arguments(reader, &arguments, (FlagsFolder){from_here, from_job});
    list_free(&arguments);
    free(from_job);
    free(from_here);
}

/* The compiler would report a wrong flag for each shader, and could not say where it is written. */
static void check_flags(ProjectFlags *flags)
{
    static const char any_shader[] = "<shader>";
    hlspv_job *plan = hlspv_create(NULL);
    hlspv_add_command_line(plan, "--check -T lib_6_8");
    hlspv_add_command_line(plan, any_shader);
    hlspv_add_command_line(plan, string_text(&flags->line));
    hlspv_plan(plan);
    const hlspv_diagnostic *found;
    for (size_t i = 0; !flags->errors.length && (found = hlspv_diagnostic_at(plan, i)); i++) {
        if (found->severity == HLSPV_ERROR)
            string_print(&flags->errors, "%s: error: %s\n", flags->path, found->message);
    }
    const char *source;
    for (size_t i = 0; !flags->errors.length && (source = hlspv_source_at(plan, i)); i++) {
        if (strcmp(source, any_shader) != 0)
            string_print(&flags->errors, "%s: error: '%s' is not a flag\n", flags->path, source);
    }
    hlspv_destroy(plan);
}

/* A file system with no inodes cannot tell, and then no two folders are the same. */
static bool are_one_folder(const char *first, const char *second)
{
    char *a = format_new("%s.", first), *b = format_new("%s.", second);
    FileFacts x = platform_examine(a), y = platform_examine(b);
    free(a);
    free(b);
    return x.number && x.number == y.number && x.volume == y.volume;
}

/* Returns the folder that `..` leads to. It is spelt without the `..`, unless a link forbids. An
 * editor may hold a file whose folder does not exist yet. */
static char *parent_of(const char *folder)
{
    char *parent = format_new("%s../", folder), *tidy = path_tidy_new(parent);
    char *shorter = format_new("%s%s", tidy, *tidy || path_is_separator(*folder) ? "/" : "");
    bool is_same = are_one_folder(shorter, parent) || platform_examine(parent).kind == FILE_MISSING;
    free(tidy);
    free(is_same ? parent : shorter);
    return is_same ? shorter : parent;
}

/* Returns the folder of the nearest file, to be freed, or null. `climb` gets the way to it. */
static char *find_folder(ProjectFlags *flags, const char *shader, String *climb)
{
    char *folder = folder_within("", shader);
    for (uint32_t level = 0; level < MOST_LEVELS; level++) {
        char *path = path_within(folder, PROJECT_FLAGS_NAME);
        if (is_file(path)) {
            flags->path = path;
            return folder;
        }
        list_add(&flags->sought, path);
        char *parent = parent_of(folder);
        bool is_root = are_one_folder(folder, parent);
        free(folder);
        folder = parent;
        string_print(climb, "../");
        if (is_root)
            break;
    }
    free(folder);
    return NULL;
}

ProjectFlags project_flags_read(const char *shader, JobFolder job_folder)
{
    ProjectFlags flags = {0};
    String climb = {0};
    char *folder = find_folder(&flags, shader, &climb);
    if (folder) {
        const char *from_job = job_folder == RUNS_BESIDE_SHADER ? string_text(&climb) : folder;
        read_file(&(FlagsReader){.flags = &flags}, (FlagsFolder){folder, from_job},
                  PROJECT_FLAGS_NAME);
        check_flags(&flags);
    }
    if (flags.errors.length)
        string_free(&flags.line);
    string_free(&climb);
    free(folder);
    return flags;
}

/* Words such as `link` and `glslang` must stay at the start of the line. */
char *project_flags_apply(const char *flags, const char *line)
{
    const char *own = line + strspn(line, " \t");
    bool applies = *flags;
    for (; *own >= 'a' && *own <= 'z'; own += strspn(own, " \t")) {
        applies &= !text_starts_with(own, "glslang") && !text_starts_with(own, "glslc");
        own += strcspn(own, " \t");
    }
    if (!applies)
        return format_new("%s", line);
    return format_new("%.*s%s%s %s", (int)(own - line), line, own > line && !*own ? " " : "", flags,
                      own);
}

void project_flags_free(ProjectFlags *flags)
{
    free(flags->path);
    string_free(&flags->line);
    string_free(&flags->errors);
    list_free(&flags->sought);
}
