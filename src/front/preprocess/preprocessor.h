/* The state that the files of the preprocessor share.
 *
 * Tokens are pulled: preprocess() asks expand_next(), which asks expand_next_raw(), which takes
 * what macros have produced or else lexes the current file, running any directives on the way. */
#pragma once

#include "base/lasting.h"
#include "front/preprocess/lexer.h"
#include "front/preprocess/preprocess.h"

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
    Words expanded_parameters; /* those whose arguments it needs expanded, in the order of use */
    uint32_t parameter_count;
    Loc loc;
    uint8_t kind;
    bool is_lexed, is_variadic;
} Macro;

/* False of those that are built in. */
static inline bool macro_is_written(const Macro *macro)
{
    return macro->kind == MACRO_OBJECT || macro->kind == MACRO_FUNCTION;
}

/* What a name means to the preprocessor. */
typedef struct {
    Macro *macro;
    uint32_t noted_in; /* the latest recording that read or set it */
    bool is_expanding;
    bool is_in_memo; /* among the names of the one that is being made */
} Binding;

typedef struct {
    const char *path;
    Buffer text;
    uint64_t edition;
    const Name *guard; /* the macro whose #ifndef encloses the whole file, if any */
    bool is_once, was_entered;
} File;

/* A file that is being read. */
typedef struct {
    File *file;
    Source *source; /* of this reading of it */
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
    Span written, expanded; /* the second only if the macro needs it */
} Argument;

/* What counts against the limits. */
typedef struct {
    size_t bytes, steps, uses, definitions;
} Tally;

static inline Tally tally_add(Tally a, Tally b)
{
    return (Tally){a.bytes + b.bytes, a.steps + b.steps, a.uses + b.uses,
                   a.definitions + b.definitions};
}

static inline Tally tally_subtract(Tally a, Tally b)
{
    return (Tally){a.bytes - b.bytes, a.steps - b.steps, a.uses - b.uses,
                   a.definitions - b.definitions};
}

static inline bool tally_is_within_limits(Tally tally)
{
    return tally.bytes <= MOST_SOURCE_BYTES && tally.steps <= MOST_MACRO_TOKENS &&
           tally.uses <= MOST_MACRO_USES && tally.definitions <= MOST_MACROS;
}

/* The macro, or null, of the name with this id. */
typedef struct {
    uint32_t id;
    Macro *macro;
} Meaning;

typedef VEC(Meaning) Meanings;

/* The passage that is being read for a cache: what it has done, and how things were at its start.
 */
typedef struct {
    uint32_t number, count; /* the number is zero while nothing is recorded */
    Meanings reads, writes;
    Loc start; /* of the latest passage, even one that was replayed */
    uint32_t first_token, first_expansion, first_landmark, raised;
    Tally tally;
    uint16_t carried_flags;
} Recording;

/* The expansions of arguments that are remembered. One is made at a time. */
typedef struct {
    struct MemoSlot *slots;
    VEC(const Name *) names; /* that have turned up so far */
    size_t kept;             /* tokens and names, in all */
    bool is_noting;
} Memos;

typedef struct {
    Context *context;
    Loader loader;
    Tokens tokens; /* the result so far */
    Seams seams;
    Stretches stretches; /* since the latest seam */
    Landmarks landmarks;
    Map *passages;                  /* null without a cache */
    const Token *room;              /* that the cache offered */
    struct Passage *latest_passage; /* that was replayed or kept */
    Recording recording;
    Memos memos;
    Map files_by_path, files_by_identity;
    File *command_line; /* the directives that flags stand for */
    VEC(Input) inputs;
    VEC(Conditional) conditionals;
    VEC(Binding) bindings; /* by the id of the name */
    Tokens stage_pragmas;
    Pragmas pragmas;
    Map saved_macros;              /* by #pragma push_macro */
    const WarningPragma *warnings; /* in force now */
    VEC(const WarningPragma *) pushed_warnings;
    Frames frames;
    Tokens results;           /* a stack of what the frames hold */
    Tokens work;              /* a stack of arguments that had to be copied or expanded */
    VEC(Argument) arguments;  /* a stack too */
    VEC(uint32_t) parameters; /* by the id of the name: index + 1, while a body is lexed */
    Text scratch;             /* for a token that is being made */
    Tally tally;
    uint32_t diagnostic_pragmas;
    uint32_t open_uses;     /* macros and _Pragma operators that are reading their arguments */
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

static inline void landmark_add(Preprocessor *p, Landmark landmark)
{
    if (front_options(p->context)->keeps_index)
        VEC_PUSH(p->context, &p->landmarks, landmark);
}

/* The key of the latest pragma about warnings, or null. */
static inline const Name *warnings_key(const Preprocessor *p)
{
    return p->warnings ? p->warnings->key : NULL;
}

/* passage.c. Whatever a directive or a macro does that a Passage does not hold must either end the
 * passage or give it up. */
/* Replays the passage that starts where the current lexer is, or else starts to record it. */
void passage_begin(Preprocessor *p);
/* Keeps what has been recorded, which ends at a directive's `#` or the end of the file. */
void passage_end(Preprocessor *p, Loc end);
/* Given a directive's `#`, may start another passage there. If so, the `#` has been put back. */
bool passage_cut_if_long(Preprocessor *p, Token hash);
/* Stops recording, and keeps nothing. */
void passage_give_up(Preprocessor *p);
/* Records that the passage depends on what a name means now. */
void passage_note_read(Preprocessor *p, const Name *name);
/* Records that the passage gave a name the meaning that it has now. */
void passage_note_write(Preprocessor *p, const Name *name);

static inline Macro *macro_find(Preprocessor *p, const Name *name)
{
    if (!name || (!name->was_macro && !p->recording.number))
        return NULL;
    const Binding *binding = name->id < p->bindings.capacity ? &p->bindings.items[name->id] : NULL;
    Macro *macro = binding ? binding->macro : NULL;
    if (p->recording.number && (!binding || binding->noted_in != p->recording.number))
        passage_note_read(p, name);
    return macro;
}

/* preprocess.c */
/* Makes sure that this many more tokens fit in the result. */
void tokens_make_room(Preprocessor *p, uint32_t more, Loc loc);
/* Says that the result's last tokens, from `first` on, are a passage's. */
void tokens_add_stretch(Preprocessor *p, uint32_t first, const Token *kept, Loc shift);
/* Ends the run of tokens that the current file has given under the current pragmas. */
void tokens_add_seam(Preprocessor *p);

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
/* As expand_next, when its first token has been taken from the file already. */
Token expand_from(Preprocessor *p, Token token);
/* Whether the next token is the file's. */
bool expand_is_idle(Preprocessor *p);
/* Adds a macro's next tokens to the result, up to one that needs thought. It must not be idle. */
void expand_copy_plain_tokens(Preprocessor *p);
/* Drops what is left of a directive's line, and of the macros on it. */
void expand_skip_line(Preprocessor *p);

/* substitute.c */
/* The text as a string literal. */
const Name *string_literal(Context *context, const char *text);
/* What a string literal holds. Undoes only the escapes of a quote and a backslash. */
const char *string_contents(Context *context, const Name *literal);

/* directive.c */
Token read_file_token(Preprocessor *p);
/* Warns if the line goes on after all that the directive takes. */
void expect_end_of_directive(Preprocessor *p, const char *directive);

/* condition.c: reads the expression of an #if. */
bool condition_holds(Preprocessor *p);

/* pragma.c: the lexer is just past the word `pragma`. */
void pragma_run(Preprocessor *p);
void pragma_run_string(Preprocessor *p, Token string);
/* Says that the pragmas about warnings so far hold from where the current lexer is. */
void pragmas_mark_source(Preprocessor *p);

/* include.c */
File *include_add_file(Preprocessor *p, const LoadedFile *loaded);
void include_enter(Preprocessor *p, File *file, Loc loc);
void include_directive(Preprocessor *p);
/* Reads a file's name, for __has_include. */
bool include_exists(Preprocessor *p);

/* builtin_header.c: the header of this name that comes with the compiler, or null. */
const LoadedFile *builtin_header_find(Context *context, const char *name);

/* predefined.c: enters the definitions of the built-in macros and of -D. */
void predefine_macros(Preprocessor *p);
