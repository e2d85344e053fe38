/* The state that the files of the preprocessor share.
 *
 * Tokens are pulled: preprocess() asks expand_next(), which asks expand_next_raw(), which takes
 * what macros have produced or else lexes the current file, running any directives on the way. */
#pragma once

#include "preprocess/lexer.h"
#include "preprocess/preprocess.h"

typedef enum {
    MACRO_OBJECT,
    MACRO_FUNCTION,
    MACRO_LINE, /* __LINE__, and so on */
    MACRO_FILE,
    MACRO_COUNTER,
    MACRO_PRAGMA,
    MACRO_HAS_INCLUDE,
    MACRO_HAS_FEATURE,
} MacroKind;

/* In a macro's body, a parameter has this kind, and its index in place of a location. */
enum { TOKEN_PARAMETER = TOKEN_KIND_COUNT };

typedef struct {
    const Source *source; /* where the parameters and body are; they are lexed at first use */
    const char *text;
    Token *body;
    uint32_t body_count, parameter_count;
    Loc loc;
    uint8_t kind;
    bool is_lexed, is_variadic, is_expanding;
} Macro;

typedef struct {
    const Source *source;
    const Name *guard; /* the macro whose #ifndef encloses the whole file, if any */
    bool is_once;
} File;

/* A file that is being read. */
typedef struct {
    File *file;
    Lexer lexer;
    uint32_t outer_conditionals;
    bool has_begun; /* a token or directive has been met */
} Input;

typedef struct {
    Loc loc;
    const Name *guard;
    bool was_taken, has_else;
} Conditional;

/* Ranges of Preprocessor.work. */
typedef struct {
    uint32_t first, end, expanded_first, expanded_end;
    bool is_expanded;
} Argument;

typedef struct {
    Context *context;
    Loader loader;
    Map files_by_path, files_by_identity;
    VEC(Input) inputs;
    VEC(Conditional) conditionals;
    VEC(Macro *) macros;      /* by the id of the name */
    Map saved_macros;         /* by #pragma push_macro */
    Words diagnostic_marks;   /* how many silences there were at each `diagnostic push` */
    Tokens pending;           /* to be read before the file; the next is last */
    Tokens work;              /* a stack of unfinished arguments and expansions */
    VEC(Argument) arguments;  /* a stack too */
    VEC(uint32_t) parameters; /* by the id of the name: index + 1, while a body is lexed */
    uint32_t depth, counter;  /* of expansions; __COUNTER__ */
    size_t bytes_read, expanded, definitions, diagnostic_pragmas; /* against the limits */
    uint16_t packing;       /* TOKEN_PACKS_ROWS, TOKEN_PACKS_COLUMNS or zero */
    uint16_t carried_flags; /* of a macro's name, for the token that takes its place */
    bool in_directive;      /* the end of the line is TOKEN_END */
} Preprocessor;

static inline Lexer *current_lexer(Preprocessor *p)
{
    return &VEC_LAST(&p->inputs).lexer;
}

static inline Macro *macro_find(const Preprocessor *p, const Name *name)
{
    return name && name->id < p->macros.capacity ? p->macros.items[name->id] : NULL;
}

/* macro.c */
void macro_set(Preprocessor *p, const Name *name, Macro *macro);
/* The current lexer is just past the name. */
void macro_define(Preprocessor *p, Token name);
void macro_lex(Preprocessor *p, Macro *macro);

/* expand.c */
Token expand_next(Preprocessor *p);
Token expand_next_raw(Preprocessor *p);
/* Drops what is left of a directive's line, and of the macros on it. */
void expand_skip_line(Preprocessor *p);
/* The text as a string literal. */
const Name *string_literal(Context *context, const char *text);
/* The reverse: undoes only the escapes of a quote and a backslash. */
const char *string_contents(Context *context, const Name *literal);

/* directive.c */
Token read_file_token(Preprocessor *p);

/* condition.c: reads the expression of an #if. */
bool condition_holds(Preprocessor *p);

/* pragma.c: the lexer is just past the word `pragma`. */
void pragma_run(Preprocessor *p);
void pragma_run_string(Preprocessor *p, Token string);
/* Keeps this file's pragmas from reaching the next stage of a pipeline. */
void pragmas_end(Preprocessor *p);

/* include.c */
File *include_add_file(Preprocessor *p, const LoadedFile *loaded);
void include_enter(Preprocessor *p, File *file, Loc loc);
void include_directive(Preprocessor *p);
/* Reads a file's name, for __has_include. */
bool include_exists(Preprocessor *p);

/* predefined.c: enters the definitions of the built-in macros and of -D. */
void predefine_macros(Preprocessor *p);
