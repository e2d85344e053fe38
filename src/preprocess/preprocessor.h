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

/* The kinds of token that only macros hold. A parameter has its index in place of a location. */
enum {
    TOKEN_PARAMETER = TOKEN_KIND_COUNT,
    TOKEN_RAW_PARAMETER, /* its argument is taken as it was written */
    TOKEN_STRINGIZE,
    TOKEN_PASTE,
    TOKEN_OPTION,      /* __VA_OPT__ */
    TOKEN_PLACEMARKER, /* stands for an empty argument, until pasting is done */
};

typedef struct {
    const Token *first, *end;
} Span;

typedef struct {
    const char *text; /* of the parameters and the body, which are lexed at first use */
    uint32_t length;
    Loc start;
    Span body;
    uint32_t parameter_count;
    Loc loc;
    uint8_t kind;
    bool is_lexed, is_variadic;
} Macro;

/* What a name means to the preprocessor. */
typedef struct {
    Macro *macro;
    bool is_expanding;
} Binding;

typedef struct {
    Source *source;
    const Name *guard; /* the macro whose #ifndef encloses the whole file, if any */
    bool is_once, was_entered;
} File;

/* A file that is being read. */
typedef struct {
    File *file;
    const Source *source; /* of this reading of it */
    Lexer lexer;
    uint32_t outer_conditionals;
    bool has_begun; /* a token or directive has been met */
} Input;

typedef struct {
    Loc loc;
    const Name *guard;
    bool was_taken, has_else;
} Conditional;

/* Tokens that are read before the file. */
typedef struct {
    Span rest;
    const Name *macro;      /* that produced them, if one did */
    Loc use;                /* where the author named the outermost macro that led here */
    Loc name;               /* where the macro is named, if that is in another's body */
    Loc traced;             /* the two as one Loc, once a token has needed it */
    uint32_t outer_results; /* how many results there were before these */
    bool is_argument;       /* its end is TOKEN_END */
} Frame;

typedef VEC(Frame) Frames;

typedef struct {
    Span written, expanded; /* the second is null until it is needed */
} Argument;

/* What counts against the limits. */
typedef struct {
    size_t bytes, steps, uses, definitions, diagnostic_pragmas;
} Tally;

typedef struct {
    Context *context;
    Loader loader;
    Map files_by_path, files_by_identity;
    VEC(Input) inputs;
    VEC(Conditional) conditionals;
    VEC(Binding) bindings; /* by the id of the name */
    Tokens stage_pragmas;
    Map saved_macros;       /* by #pragma push_macro */
    Words diagnostic_marks; /* how many silences there were at each `diagnostic push` */
    Frames frames;
    Tokens results;           /* a stack of what the frames hold */
    Tokens work;              /* a stack of arguments that had to be copied or expanded */
    VEC(Argument) arguments;  /* a stack too */
    VEC(uint32_t) parameters; /* by the id of the name: index + 1, while a body is lexed */
    Text scratch;             /* for a token that is being made */
    Tally tally;
    uint32_t depth;         /* of arguments that are being expanded */
    uint32_t counter;       /* __COUNTER__ */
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
    return name && name->id < p->bindings.capacity ? p->bindings.items[name->id].macro : NULL;
}

/* macro.c */
void macro_set(Preprocessor *p, const Name *name, Macro *macro);
/* The current lexer is just past the name. */
void macro_define(Preprocessor *p, Token name);
void macro_lex(Preprocessor *p, Macro *macro);
/* What the parentheses of a __VA_OPT__ hold. Its end is null if they are missing. */
Span macro_option_content(const Macro *macro, const Token *option);

/* expand.c */
Token expand_next(Preprocessor *p);
Token expand_next_raw(Preprocessor *p);
/* Whether the next token is the file's. */
bool expand_is_idle(Preprocessor *p);
/* Drops what is left of a directive's line, and of the macros on it. */
void expand_skip_line(Preprocessor *p);

/* substitute.c */
/* The text as a string literal. */
const Name *string_literal(Context *context, const char *text);
/* What a string literal holds. Undoes only the escapes of a quote and a backslash. */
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
