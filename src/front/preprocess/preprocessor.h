/* The state that the files of the preprocessor share. Tokens are pulled through three layers:
 *
 *     preprocess.c   appends each finished token to the result
 *     expand.c       expands macros; it reads their pending replacements first, and then the file
 *     directive.c    lexes the current file, and runs the directives that it meets
 *
 * A token is "raw" if it was read without expanding macros. Two caches sit beside the layers:
 * memo.c for uses of macros within a compilation, and passage.c for pieces of files between
 * compilations. */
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

/* The kinds of token that occur only in macro bodies and during substitution. A parameter has its
 * index in the field `loc`. */
enum {
    TOKEN_PARAMETER = TOKEN_KIND_COUNT,
    TOKEN_RAW_PARAMETER, /* an operand of `#` or `##`, whose argument is not expanded */
    TOKEN_STRINGIZE,
    TOKEN_PASTE,
    TOKEN_VA_OPT,      /* __VA_OPT__ */
    TOKEN_PLACEMARKER, /* stands for an empty argument, until pasting is done */
};

/* Whether the token is of one of the kinds above, which are numbered after every TokenKind. */
static inline bool is_substitution_token(const Token *token)
{
    return token->kind >= TOKEN_KIND_COUNT;
}

typedef struct {
    const Token *first, *end;
} TokenSpan;

typedef struct {
    const char *text; /* of the parameters and the body, which are lexed at first use */
    uint32_t length;
    Loc start;
    TokenSpan body;
    Words expanded_parameters; /* indices of those whose arguments must be expanded, by first use */
    uint32_t parameter_count;
    Loc loc;
    uint8_t kind;
    bool is_lexed, is_variadic;
} Macro;

/* Whether #define or -D made the macro, as opposed to a built-in one such as __LINE__. */
static inline bool macro_is_user_defined(const Macro *macro)
{
    return macro->kind == MACRO_OBJECT || macro->kind == MACRO_FUNCTION;
}

/* What a name means to the preprocessor. */
typedef struct {
    Macro *macro;
    uint32_t recorded_in; /* the number of the latest passage recording that read or set it */
    /* The macro's replacement is being read, so its name must not expand again. */
    bool is_expanding;
    bool is_in_memo; /* the memo being recorded has noted the name already */
    bool is_costly;  /* a use has taken enough work that a memo would pay */
} MacroBinding;

typedef struct {
    const char *path;
    FileText text;
    uint64_t edition;
    const Name *guard; /* the macro whose #ifndef encloses the whole file, if any */
    bool is_once, was_entered;
} File;

/* An entry of the include stack. */
typedef struct {
    File *file;
    Source *source; /* a file gets a new Source each time that it is included */
    Lexer lexer;
    /* How many of the open conditionals belong to the files that include this one. */
    uint32_t outer_conditionals;
    bool has_begun; /* a token or directive has been met */
} Input;

/* An #if whose #endif has not been reached. */
typedef struct {
    Loc loc;
    const Name *guard; /* the macro that it tests, while it may yet prove to be an include guard */
    bool was_taken;    /* one of its branches so far was active */
    bool has_else;
} Conditional;

/* An entry of the stack of pending tokens, which are read before any more of the file. It holds a
 * macro's replacement, an argument that is being expanded, or a token that was put back. */
typedef struct {
    TokenSpan rest;
    const Name *macro_name; /* the macro whose replacement this is, or null */
    Loc use_loc;            /* where the outermost macro of this expansion is named in the file */
    Loc name_loc;           /* where this macro is named, if that is in another macro's body */
    Loc traced; /* an expansion Loc that joins `name_loc` to `use_loc`; made on demand */
    uint32_t outer_replacements; /* the height of the stack `replacements` below these tokens */
    uint32_t outer_uses;         /* WorkCounts.uses when it was pushed */
    bool is_argument;            /* reading stops at its end, with TOKEN_END */
    bool is_recorded;            /* as a memo */
} MacroFrame;

typedef VEC(MacroFrame) MacroFrames;

typedef struct {
    TokenSpan written, expanded; /* `expanded` is set only if the macro's body needs it */
} Argument;

/* The work that counts against the limits. Memos and passages record what they cost and charge it
 * again when they are reused, so that a shader reaches a limit at the same place with or without
 * them. */
typedef struct {
    size_t bytes;       /* of source text, with what `#` and `##` make */
    size_t steps;       /* tokens that expansion has read or produced */
    size_t uses;        /* macros expanded */
    size_t definitions; /* macros defined */
} WorkCounts;

static inline WorkCounts counts_add(WorkCounts a, WorkCounts b)
{
    return (WorkCounts){a.bytes + b.bytes, a.steps + b.steps, a.uses + b.uses,
                        a.definitions + b.definitions};
}

static inline WorkCounts counts_subtract(WorkCounts a, WorkCounts b)
{
    return (WorkCounts){a.bytes - b.bytes, a.steps - b.steps, a.uses - b.uses,
                        a.definitions - b.definitions};
}

static inline bool counts_are_within_limits(WorkCounts counts)
{
    return counts.bytes <= MOST_SOURCE_BYTES && counts.steps <= MOST_MACRO_TOKENS &&
           counts.uses <= MOST_MACRO_USES && counts.definitions <= MOST_MACROS;
}

/* A name, by its id, and the macro that it stood for at some moment, or null. */
typedef struct {
    uint32_t name_id;
    Macro *macro;
} NamedMacro;

typedef VEC(NamedMacro) NamedMacros;

/* The state, other than macros, that changes what a piece of text preprocesses to. A passage is
 * replayed only where this is byte for byte what it was when the passage was recorded. */
typedef struct {
    const Name *warnings_key; /* identifies the warning pragmas in force; null if there are none */
    /* Set by #pragma pack_matrix: TOKEN_PACKS_ROWS, TOKEN_PACKS_COLUMNS or zero. */
    uint16_t matrix_order;
    uint16_t carried_flags; /* the spacing of a macro's name, which its first token inherits */
    uint32_t padding;       /* spelt out, so that it is zero in every copy */
} PreprocessorModes;

/* The passage that is being recorded: the macros that it has looked up and set so far, and the
 * state at its start, from which passage_end works out what else it did. */
typedef struct {
    uint32_t number; /* of this recording, or zero if none is under way */
    uint32_t count;  /* of recordings so far */
    NamedMacros reads, writes;
    Loc start; /* of the latest passage, even one that was replayed */
    uint32_t first_token, first_expansion, first_landmark;
    uint32_t raised; /* Diagnostics.raised at the start, to tell if the passage raised any */
    uint32_t counter;
    WorkCounts counts;
    PreprocessorModes modes;
} PassageRecording;

typedef struct {
    Context *context;
    Loader loader;
    Tokens tokens; /* the result so far */
    Seams seams;
    TokenRuns runs; /* since the latest seam */
    Landmarks landmarks;
    Map *passages;                  /* null without a cache */
    const Token *token_area;        /* the cache's array for the result, or null */
    struct Passage *latest_passage; /* the last that was replayed or recorded */
    PassageRecording recording;
    struct MemoTable *memos; /* null until a use is costly */
    Map files_by_path, files_by_identity;
    File *command_line; /* the directives that flags stand for */
    VEC(Input) inputs;
    VEC(Conditional) conditionals;
    VEC(MacroBinding) bindings; /* by the id of the name */
    Tokens stage_pragmas;
    Pragmas pragmas;
    Map saved_macros;              /* by #pragma push_macro */
    const WarningPragma *warnings; /* in force now */
    VEC(const WarningPragma *) pushed_warnings;
    MacroFrames frames;
    Tokens replacements;      /* a stack of macro replacements, which the frames point into */
    Tokens argument_tokens;   /* a stack of arguments that had to be copied or expanded */
    VEC(Argument) arguments;  /* a stack, of the macro uses that are being expanded */
    VEC(uint32_t) parameters; /* by the id of the name: index + 1, while a body is lexed */
    Text scratch;             /* for a token that is being made */
    WorkCounts counts;
    PreprocessorModes modes;
    uint32_t diagnostic_pragmas;
    /* Macros and operators that are reading their arguments. No passage can begin inside one. */
    uint32_t open_uses;
    uint32_t depth;    /* of arguments that are being expanded */
    uint32_t counter;  /* __COUNTER__ */
    bool in_directive; /* the end of the line is TOKEN_END */
    bool is_recording_memo;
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

/* passage.c. A directive or macro with an effect that a Passage cannot record must either end the
 * passage first or cancel it. */
/* Replays the passage that starts where the current lexer is, or else starts to record it. */
void passage_begin(Preprocessor *p);
/* Stores the recorded passage, which ends at a directive's `#` or at the end of the file. */
void passage_end(Preprocessor *p, Loc end);
/* Ends the passage before this `#` and begins another, if it has grown long. Then returns true, and
 * the caller must drop the `#`, which has been put back or replayed. */
bool passage_split_if_long(Preprocessor *p, Token hash);
/* Stops recording, and keeps nothing. */
void passage_cancel(Preprocessor *p);
/* Records that the passage depends on the macro that a name has now, or on its having none. */
void passage_note_read(Preprocessor *p, const Name *name);
/* Records that the passage has just defined or undefined a name. */
void passage_note_write(Preprocessor *p, const Name *name);

/* The macro of this name, or null. Every lookup must go through here, since it also tells the
 * passage being recorded what it depends on. */
static inline Macro *macro_find(Preprocessor *p, const Name *name)
{
    if (!name || (!name->was_macro && !p->recording.number))
        return NULL;
    const MacroBinding *binding =
        name->id < p->bindings.capacity ? &p->bindings.items[name->id] : NULL;
    Macro *macro = binding ? binding->macro : NULL;
    if (p->recording.number && (!binding || binding->recorded_in != p->recording.number))
        passage_note_read(p, name);
    return macro;
}

/* preprocess.c */
/* Makes sure that this many more tokens fit in the result. */
void tokens_make_room(Preprocessor *p, uint32_t more, Loc loc);
/* Records that the result's tokens from `first` on are a passage's, whose copy is at `kept`. */
void tokens_add_run(Preprocessor *p, uint32_t first, const Token *kept, Loc shift);
/* Marks a seam at the end of the result. Call it before the file or the warning pragmas change. */
void tokens_add_seam(Preprocessor *p);

/* macro.c */
void macro_set(Preprocessor *p, const Name *name, Macro *macro);
/* Runs a #define. The current lexer is just past the macro's name. */
void macro_define(Preprocessor *p, Token name);
/* Lexes the macro's parameters and body, unless that has been done. */
void macro_lex(Preprocessor *p, Macro *macro);
/* What the parentheses of a __VA_OPT__ hold. Its end is null if they are missing. */
TokenSpan macro_va_opt_content(const Macro *macro, const Token *option);

/* expand.c */
/* The next token, with macros expanded. */
Token expand_next(Preprocessor *p);
/* The next token, with no macro expanded. */
Token expand_next_raw(Preprocessor *p);
/* As expand_next, for a caller that has already lexed the first token from the file. */
Token expand_from(Preprocessor *p, Token token);
/* Whether no tokens are pending, so that the next one comes from the file. */
bool expand_is_idle(Preprocessor *p);
/* Copies pending tokens straight to the result, up to the first that may start a macro or needs an
 * error, or until the result would have to grow. Some tokens must be pending. */
void expand_copy_plain_tokens(Preprocessor *p);
/* Drops what is left of a directive's line, and of the macros on it. */
void expand_skip_line(Preprocessor *p);

/* substitute.c */
/* The text as a string literal. */
const Name *string_literal(Context *context, const char *text);
/* What a string literal holds. Undoes only the escapes of a quote and a backslash. */
const char *string_contents(Context *context, const Name *literal);

/* directive.c */
/* The next token of the files, after running any directives before it. Within a directive, the next
 * token of its line. */
Token read_file_token(Preprocessor *p);
/* Warns if the line goes on after all that the directive takes. */
void expect_end_of_directive(Preprocessor *p, const char *directive);

/* condition.c: reads the expression of an #if. */
bool condition_holds(Preprocessor *p);

/* pragma.c: the lexer is just past the word `pragma`. */
void pragma_run(Preprocessor *p);
void pragma_run_string(Preprocessor *p, Token string);
/* Records in the current Source that the warning pragmas in force hold from the lexer's
 * position. */
void pragmas_mark_source(Preprocessor *p);

/* include.c */
File *include_add_file(Preprocessor *p, const LoadedFile *loaded);
void include_enter(Preprocessor *p, File *file, Loc loc);
void include_directive(Preprocessor *p);
/* Reads the operand of __has_include, and searches for that file. */
bool include_exists(Preprocessor *p);

/* builtin_header.c: the header of this name that comes with the compiler, or null. */
const LoadedFile *builtin_header_find(Context *context, const char *name);

/* predefined.c: enters the definitions of the built-in macros and of -D. */
void predefine_macros(Preprocessor *p);
