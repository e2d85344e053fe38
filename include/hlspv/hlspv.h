/* hlspv: HLSL to SPIR-V.
 *
 * A job is one run of the `hlspv` command, in memory: it takes the same arguments, and hands back
 * what the command would write and print.
 *
 *     const char *arguments[] = {"-T", "ps_6_0", "-E", "main", "blur.hlsl"};
 *     hlspv_job *job = hlspv_create(NULL);
 *     hlspv_add_arguments(job, 5, arguments);
 *     hlspv_add_file(job, "blur.hlsl", source, strlen(source));
 *     if (hlspv_run(job) == HLSPV_OK)
 *         use(hlspv_module_at(job, 0)->words, hlspv_module_at(job, 0)->word_count);
 *     fputs(hlspv_messages(job), stderr);
 *     hlspv_destroy(job);
 *
 * The library needs no set-up, has no global state, and never prints, exits or writes a file. Any
 * number of jobs may run at once; one job is for one thread at a time. Text and paths are UTF-8.
 * What a job is given, it copies. What it returns lives until hlspv_destroy. A job, and what it
 * calls back, runs in the default floating-point state; the caller's is then put back.
 *
 * Failures wait for hlspv_run to report them. A job that has run out of memory, and the null
 * that hlspv_create then returns, may be passed to every function.
 *
 * Later versions may add functions, enumerators, and fields at the end of the structs that the
 * library hands out. Nothing else will change. */
#ifndef HLSPV_HLSPV_H
#define HLSPV_HLSPV_H

#include <stddef.h>
#include <stdint.h>

#define HLSPV_VERSION "0.3.0"
#define HLSPV_VERSION_NUMBER 300 /* major * 10000 + minor * 100 + patch */

/* The release of DXC whose language, flags and mapping this version follows. */
#define HLSPV_DXC_MAJOR 1
#define HLSPV_DXC_MINOR 9
#define HLSPV_DXC_RELEASE 2607

#if defined(HLSPV_EXPORTS) && defined(_WIN32)
#define HLSPV_API __declspec(dllexport)
#elif defined(HLSPV_EXPORTS)
#define HLSPV_API __attribute__((visibility("default")))
#else
#define HLSPV_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The HLSPV_VERSION of the library that is running. */
HLSPV_API const char *hlspv_version(void);
/* The HLSPV_VERSION_NUMBER of the library that is running. */
HLSPV_API uint32_t hlspv_version_number(void);

/* ---- Setting up a job ---- */

typedef struct hlspv_job hlspv_job;

/* `allocate` returns memory aligned as malloc's is, or null. It is asked for a few large blocks. */
typedef struct hlspv_allocator {
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory);
    void *user;
} hlspv_allocator;

/* A null allocator means malloc and free. */
HLSPV_API hlspv_job *hlspv_create(const hlspv_allocator *allocator);
HLSPV_API void hlspv_destroy(hlspv_job *job);

/* Appends arguments, without the program's name. The job's first may be `dump`, `explain`, `link`,
 * `as-dxc`, `glslang` or `glslc`. If none names a file to compile, the first file added is
 * compiled. */
HLSPV_API void hlspv_add_arguments(hlspv_job *job, size_t count, const char *const *arguments);
/* Appends the arguments in a string, which is split at spaces and quotes as a response file is. */
HLSPV_API void hlspv_add_command_line(hlspv_job *job, const char *line);
/* Adds default flags, split in the same way. They are applied before all the arguments, so the
 * arguments can override them. */
HLSPV_API void hlspv_add_defaults(hlspv_job *job, const char *line);

/* Adds a file in memory, with the bytes that it would have on disk. It hides a file on disk with
 * the same path. */
HLSPV_API void hlspv_add_file(hlspv_job *job, const char *path, const void *bytes, size_t size);
/* Where relative paths on disk start from, in place of the process's working folder. Messages
 * and dependencies keep them relative. */
HLSPV_API void hlspv_set_folder(hlspv_job *job, const char *folder);
/* Puts the outputs that have relative paths under this folder. A depfile names its target there. */
HLSPV_API void hlspv_set_output_folder(hlspv_job *job, const char *folder);

/* One path at which a file may be. An #include asks about each candidate in turn until one
 * exists. */
typedef struct hlspv_file_request {
    const char *path;     /* with `/` between folders, and no `.` or `..` that can be removed */
    const char *name;     /* as the #include or the argument spells it */
    const char *includer; /* the path of the file that holds the #include; null for an argument */
    uint32_t depth;       /* 0 for an argument, 1 for what that file includes, and so on */
    int is_angled;        /* the #include is written with <> */
    const char *joined_path; /* the folder and the name, with their `..` left in */
    int ignores_case; /* nothing had the exact name, and each place is being asked about again */
} hlspv_file_request;

typedef enum hlspv_answer {
    HLSPV_FILE_MISSING = 0,
    HLSPV_FILE_ADDED = 1,  /* by hlspv_add_file, under any path, during this call */
    HLSPV_FILE_ON_DISK = 2 /* let the library look there */
} hlspv_answer;

typedef hlspv_answer hlspv_reader(void *user, hlspv_job *job, const hlspv_file_request *request);

/* The reader is asked for every file that is not in memory. The disk is then read only if it
 * answers HLSPV_FILE_ON_DISK, so a reader can confine a shader that is not trusted. */
HLSPV_API void hlspv_set_reader(hlspv_job *job, hlspv_reader *reader, void *user);
/* Sets a reader that does its own searching. It is asked once for each #include, even if the file
 * is in memory, and `path` is then the name as written. It may answer one name with different
 * files. */
HLSPV_API void hlspv_set_resolver(hlspv_job *job, hlspv_reader *reader, void *user);

/* Remembers included files from one job to the next, so that each is read from disk once and later
 * changes may not be seen. It also keeps the work that was done on them: a job resumes after the
 * headers that it shares with an earlier one, if that has been destroyed. A reader is still asked
 * for every file, and the results are the same. Its memory is bounded. It must outlive its jobs, of
 * which one may run at a time. */
typedef struct hlspv_cache hlspv_cache;

/* A null allocator means malloc and free, and on Linux mmap for blocks of over 1 MB. */
HLSPV_API hlspv_cache *hlspv_cache_create(const hlspv_allocator *allocator);
HLSPV_API void hlspv_cache_destroy(hlspv_cache *cache);
/* A job works in its cache's memory. So a job that has an allocator uses a cache only if that was
 * made with the same allocator and `user`; otherwise it runs without the cache. */
HLSPV_API void hlspv_set_cache(hlspv_job *job, hlspv_cache *cache);
/* Makes the next job look again for a file that was changed, created or removed, and for any file
 * of the same name in another folder. A null path means every file. */
HLSPV_API void hlspv_cache_forget(hlspv_cache *cache, const char *path);

/* Reads a text file as the job would read a shader: a byte-order mark is removed, and UTF-16
 * becomes UTF-8. If the file cannot be read, the job fails and the result is null. */
HLSPV_API const char *hlspv_read_text(hlspv_job *job, const char *path);

/* ---- Running it ---- */

/* A running job calls this on its own thread, between steps and as its memory grows, and stops with
 * HLSPV_CANCELLED at the first answer that is not zero. */
HLSPV_API void hlspv_set_canceller(hlspv_job *job, int (*is_cancelled)(void *user), void *user);

typedef enum hlspv_status {
    HLSPV_OK = 0,
    HLSPV_SHADER_ERROR = 1,
    HLSPV_USAGE_ERROR = 2, /* a wrong argument, or a file of the arguments that cannot be read */
    HLSPV_OUT_OF_MEMORY = 3,
    HLSPV_CANCELLED = 4
} hlspv_status;

/* A job runs once; a second call returns the same status. It needs up to 1 MB of stack. */
HLSPV_API hlspv_status hlspv_run(hlspv_job *job);
/* In place of hlspv_run: reads the arguments, and no shader. The job then has its sources, and
 * outputs that have a path and a kind but are empty. */
HLSPV_API hlspv_status hlspv_plan(hlspv_job *job);
/* After either: whether the arguments begin with `as-dxc` and lack -spirv, and so ask for DXIL.
 * Such a job can preprocess, and fails if it is to compile. */
HLSPV_API int hlspv_is_for_dxil(const hlspv_job *job);

/* ---- Its results. Each `_at` function returns null for an index past the last. ---- */

/* Each shader that the arguments name, as they spell it. */
HLSPV_API const char *hlspv_source_at(const hlspv_job *job, size_t index);

/* A compilation has one module. A link has one for each stage, in the order they run. With
 * --tests, the library is followed by a module for each test. */
typedef struct hlspv_module {
    const uint32_t *words;
    size_t word_count;
    const char *stage;  /* as in [shader("...")], or "library" */
    const char *entry;  /* its name in the module; null for a library */
    const char *target; /* as `spirv-val --target-env` spells it */
} hlspv_module;

HLSPV_API const hlspv_module *hlspv_module_at(const hlspv_job *job, size_t index);

typedef enum hlspv_severity {
    HLSPV_ERROR = 0,
    HLSPV_WARNING = 1,
    HLSPV_NOTE = 2, /* these two add to the error or warning before them */
    HLSPV_HELP = 3
} hlspv_severity;

typedef struct hlspv_diagnostic {
    hlspv_severity severity;
    const char *message;
    const char *path;      /* null if it is about no place */
    uint32_t line, column; /* from 1; a column counts bytes */
    const char *group;     /* what follows -Wno-, or null */
} hlspv_diagnostic;

HLSPV_API const hlspv_diagnostic *hlspv_diagnostic_at(const hlspv_job *job, size_t index);

/* Where the diagnostic with the same index ends, and a fix for it if there is one. All the columns
 * are on that diagnostic's line. */
typedef struct hlspv_extent {
    uint32_t end_column; /* just past what it points at; zero if it is about no place */
    /* Null, or text to put in place of the columns from `fix_column` up to `fix_end_column`. */
    const char *fix;
    uint32_t fix_column, fix_end_column;
} hlspv_extent;

HLSPV_API const hlspv_extent *hlspv_extent_at(const hlspv_job *job, size_t index);
/* The diagnostics as the command prints them, with source lines. Never null. */
HLSPV_API const char *hlspv_messages(const hlspv_job *job);

/* Each file that was read, under each of its names, even by a job that failed. */
HLSPV_API const char *hlspv_dependency_at(const hlspv_job *job, size_t index);
/* Each place where an #include looked in vain. A file made there may change the result. */
HLSPV_API const char *hlspv_missing_at(const hlspv_job *job, size_t index);

typedef enum hlspv_output_kind {
    HLSPV_OUTPUT_MODULE = 0,       /* -Fo */
    HLSPV_OUTPUT_ASSEMBLY = 1,     /* -Fc */
    HLSPV_OUTPUT_HEADER = 2,       /* -Fh */
    HLSPV_OUTPUT_PREPROCESSED = 3, /* -P */
    HLSPV_OUTPUT_DEPENDENCIES = 4, /* -M, -MD */
    HLSPV_OUTPUT_REFLECTION = 5,   /* --reflect */
    HLSPV_OUTPUT_MESSAGES = 6,     /* -Fe */
    HLSPV_OUTPUT_TEXT = 7,         /* a dump, an explanation, the help or the version */
    HLSPV_OUTPUT_HOST_HEADER = 8   /* --host-header */
} hlspv_output_kind;

/* What the arguments asked to have written, by -Fo, -Fh, -MF, --reflect and the like. */
typedef struct hlspv_output {
    const char *path; /* null for standard output */
    const void *bytes;
    size_t size;
    hlspv_output_kind kind;
} hlspv_output;

HLSPV_API const hlspv_output *hlspv_output_at(const hlspv_job *job, size_t index);

typedef enum hlspv_text_kind {
    HLSPV_TEXT_DUMP = 0, /* modes, AST, linker objects and SPIR-V, under headings */
    HLSPV_TEXT_AST = 1,
    HLSPV_TEXT_IR = 2,
    HLSPV_TEXT_INTERFACE = 3,
    HLSPV_TEXT_SPIRV = 4,      /* for spirv-as */
    HLSPV_TEXT_REFLECTION = 5, /* JSON */
    HLSPV_TEXT_EXPLANATION = 6,
    HLSPV_TEXT_EXPLANATION_HTML = 7
} hlspv_text_kind;

#define HLSPV_ALL_MODULES ((size_t)-1)

/* Describes one module, or all. Null if there is no such module, or no memory. The AST needs no
 * module: it is there once the shader has been parsed without an error, whatever followed. */
HLSPV_API const char *hlspv_text(hlspv_job *job, hlspv_text_kind kind, size_t module);

typedef struct hlspv_listing {
    const char *text;
    /* For each line of the text, the line of the main file that it came from, or zero. Lines count
     * in the file as it is written, whatever #line says. */
    const uint32_t *source_lines;
    size_t line_count; /* zero unless the text is the AST, IR, SPIR-V, reflection or explanation */
} hlspv_listing;

/* What hlspv_text gives, traced to its source, as an editor would show it. */
HLSPV_API const hlspv_listing *hlspv_trace(hlspv_job *job, hlspv_text_kind kind, size_t module);

/* ---- Recording it ---- */

/* Puts a text in a file, and returns the file's absolute path, or null if it cannot. `name` is the
 * one to give it, so that -I can find it. Each `copy` of one text must be a file of its own. */
typedef const char *hlspv_saver(void *user, const char *name, const char *text, size_t size,
                                uint32_t copy);

typedef struct hlspv_replay {
    const char *command; /* for a batch list: its paths are absolute, and it names no output */
    const char *source;  /* the shader's path in it */
    int is_exact;        /* it has been tried, and made the job's own module or failed as it did */
} hlspv_replay;

/* After hlspv_run: a command that compiles the same from files on disk. `working_folder` is the
 * absolute path from which the job's relative ones start. `save` gets each text that is not found
 * on disk. Null if that fails, or if the job did not compile a shader as `as-dxc -spirv`. */
HLSPV_API const hlspv_replay *hlspv_make_replay(hlspv_job *job, const char *working_folder,
                                                hlspv_saver *save, void *user);

#ifdef __cplusplus
}
#endif

#endif
