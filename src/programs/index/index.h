/* An index says what each name in one file means, after a job that ran with `keeps_index`.
 *
 * It is made from two kinds of record. A sighting is the checker's note of a name that it met, with
 * the scope in force. A landmark is the preprocessor's note of a definition, an include or an
 * inactive region. Neither depends on the AST, so an index works on code with errors.
 *
 * One job may read a file several times, and the tokens of a macro get new Locs at each expansion.
 * Every Loc here is a spelling: the place where the text is written, in the file's first Source.
 * All memory is the job's, so each function must run inside a guard of the job's Context. */
#pragma once

#include "driver/job.h"
#include "front/check/sighting.h"

typedef enum {
#define ENTITY(id, ...) ENTITY_##id,
#include "programs/index/entities.def"
#undef ENTITY
    ENTITY_COUNT
} EntityKind;

/* A row of entities.def. */
typedef struct {
    const char *word; /* such as "struct" */
    uint8_t symbol_kind, basic_symbol_kind, completion_kind, basic_completion_kind;
    const char *token_type;
} EntityInfo;

/* Anything that a name can stand for. Two that the author declared are the same entity if they have
 * the same `loc`. */
typedef struct {
    EntityKind kind;
    const Name *name; /* null for no entity */
    Loc loc;          /* of its declaration, or NO_LOC if it is built in */
    const Type *type; /* the type that it names or has; for a built-in method, its object's */
    Qualifiers qualifiers;
    const Annotations *annotations;
    const Scalar *value;      /* of a constant scalar */
    const Function *function; /* null unless the author declared it */
    Scope *members;           /* what `::` reaches after it */
    bool is_local;            /* to a function or a template */
} Entity;

/* A place where an entity is named. */
typedef struct {
    Loc loc;
    Entity entity;
    bool is_declaration;
} Occurrence;

typedef VEC(Occurrence) Occurrences;

typedef struct {
    Loc first, end;
} LocRange;

/* A sighting whose spelling is in the index's file, with the checker that made it. */
typedef struct {
    Loc loc;
    uint32_t order; /* rises from the latest sighting to the earliest */
    const Sighting *sighting;
    Checker *checker;
} LocalSighting;

typedef struct {
    Context *context;
    hlspv_job *job;
    const Source *source;
    const Source **first_sources; /* by the index of a Source: the first of the same file */
    Tokens tokens;                /* of the file as it is written, with TOKEN_END */
    Landmarks landmarks;          /* of every file */
    VEC(LocalSighting) sightings; /* in order of place */
    Occurrences occurrences;      /* in order of place; a template's instances may share one */
    Occurrences pasted;           /* names that macros made of pieces */
} Index;

/* Marks the tokens of a directive. */
enum { TOKEN_IN_DIRECTIVE = 1 << 15 };

/* index.c */

/* Returns null unless the job read the file. The path is as source_full_path gives it. */
Index *index_new(hlspv_job *job, const char *path);
/* Returns the source's tidy path, joined to the job's folder. */
const char *source_full_path(hlspv_job *job, const Source *source);
/* Whether the source is a file, and not the text of -D or a built-in header. */
bool source_can_be_opened(const Source *source);
/* Turns a Loc of the compiler's into its spelling, or into NO_LOC if that is in no file. */
Loc index_spelling(const Index *index, Loc loc);
/* Whether the place is in the index's own file. */
bool index_holds(const Index *index, Loc spelling);
/* Whether the text at the place is the name, which it is not if a macro pasted the name. */
bool index_spells(const Index *index, Loc spelling, const Name *name);
/* These return the end, and the whole, of the word that starts at the place. */
Loc index_word_end(const Index *index, Loc spelling);
LocRange index_word_at(const Index *index, Loc spelling);
/* Returns the place at a line and a column in UTF-16, which both count from zero. */
Loc index_loc(const Index *index, uint32_t line, uint32_t column);
/* Returns the last sighting before the place, whose scope is in force there, or null for the global
 * scope. */
const LocalSighting *index_sighting_before(const Index *index, Loc loc);
/* Returns the name at the place, or just before it. A name that the checker never reached, as in an
 * inactive region, is looked up in the scope around it. If that fails, the entity has no name. */
Occurrence index_occurrence_at(const Index *index, Loc loc);

/* macros.c */

Entity entity_of_macro(const Index *index, const Landmark *definition);
/* Adds the occurrences of macros, from the landmarks of one compilation. */
void index_add_macros(Index *index, const Landmarks *marks);
/* Returns the start of the file that an #include on the place's line names, or NO_LOC. */
Loc index_include_at(const Index *index, Loc loc);
/* Returns the lines that conditionals leave out, counted from zero. */
BitSet index_inactive_lines(const Index *index);

/* tokens.c */

/* Lexes a source with no preprocessing. */
Tokens tokens_as_written(Context *context, const Source *source);
/* Returns the place just after a token of the file. */
Loc written_end(const Token *token);
/* Returns the last token that starts before the place, or null. */
const Token *index_token_before(const Index *index, Loc loc);
/* Returns the token before this one, or null. */
const Token *index_previous(const Index *index, const Token *token);
/* Returns the first token of the statement or the declaration that this one is in. */
const Token *index_statement_start(const Index *index, const Token *token);
/* Returns all of a declaration, from its attributes to the end of its initializer or its body. */
LocRange index_declaration_range(const Index *index, const Occurrence *declaration);
/* Returns the end of the declarator that starts with a name, before any initializer or body. */
Loc index_declarator_end(const Index *index, Loc name);

/* entity.c */

const EntityInfo *entity_info(EntityKind kind);
/* Returns the word for a kind, such as "struct". */
const char *entity_word(EntityKind kind);
/* Returns the scope that declares the symbol, among those around the sighting, or else null. */
const Scope *scope_holding(const LocalSighting *local, const Symbol *symbol);
/* The scope, which may be null, is the symbol's own. */
Entity entity_of_symbol(const Index *index, const Symbol *symbol, const Scope *scope);
Entity entity_of_function(const Index *index, const Function *function);
/* Returns the sighting's checker, or the first if `local` is null. Returns null if nothing was
 * checked. */
Checker *index_checker(const Index *index, const LocalSighting *local);
/* Returns what the name means in the scope of the sighting, or after `qualifier::`. */
Entity entity_named(const Index *index, const LocalSighting *local, Scope *qualifier,
                    const Name *name);
/* Returns what the name means after a dot. */
Entity entity_member(const Index *index, const Type *object, const Name *name);
/* Returns the type whose members a dot reaches, which for a ConstantBuffer<T> is T. */
const Type *type_behind_dot(const Type *object);

/* templates.c: reads the templates of the file that no instance has read, to sight their names. */
void index_read_templates(const Index *index, Checker *c);

/* describe.c */

/* A function's declaration in pieces, so that a parameter can be picked out. */
typedef struct {
    const char *start;  /* up to the parenthesis */
    Strings parameters; /* without their commas */
    const char *remark; /* what T can be, or null */
    bool is_chosen;     /* this is the overload that is called */
} Overload;

typedef VEC(Overload) Overloads;

/* Returns all the functions that share the entity's name and scope. */
Overloads entity_overloads(const Index *index, const Entity *entity);
const char *overload_text(Context *context, const Overload *overload);
/* Returns a line of HLSL that declares the entity. */
const char *entity_declaration(const Index *index, const Entity *entity);
/* Returns the comment after the entity's declaration or just above it, which may be empty. */
const char *entity_comment(const Index *index, const Entity *entity);

/* placements.c */

/* Where a declaration ended up in the module, as `hlspv explain` tells it. */
typedef struct {
    Loc loc;
    const char *label;   /* "location 2" */
    const char *details; /* in Markdown, with the reasons */
} DeclarationPlacement;

typedef VEC(DeclarationPlacement) DeclarationPlacements;

/* Returns the placements in every file. There are none unless the job made its modules. */
DeclarationPlacements index_placements(const Index *index);

/* hover.c */

typedef struct {
    LocRange range;
    const char *summary; /* in Markdown; null if nothing is known of the place */
    Strings placements;  /* each in Markdown */
} Hover;

Hover index_hover(const Index *index, Loc loc);

/* A call whose arguments are being written. */
typedef struct {
    Overloads overloads; /* none if the place is in no call */
    uint32_t argument;
} OpenCall;

OpenCall index_open_call(const Index *index, Loc loc);

/* complete.c */

typedef struct {
    EntityKind kind;
    const char *text;
    const char *detail; /* may be null */
} Completion;

typedef struct {
    Loc first;             /* of what has been typed, which a completion replaces */
    VEC(Completion) items; /* the nearest first */
    bool are_all_names;    /* the context allows any name, so the list has all that are in scope */
} Completions;

Completions index_complete(const Index *index, Loc loc);

/* complete_include.c */

/* Returns false unless the place is in the name of an #include. */
bool complete_include(const Index *index, Loc loc, Completions *completions);

/* entries.c */

typedef struct {
    const Name *name;
    Stage stage; /* STAGE_LIBRARY for a function with a [shader] attribute */
} GuessedEntry;

typedef VEC(GuessedEntry) GuessedEntries;

/* Returns the functions that look like entry points, in the order of the source. The job has
 * checked one file, best as a library, which needs no entry point. If nothing in `main` gives its
 * stage away, it gets `usual`, which may be STAGE_NONE. */
GuessedEntries entries_guess(hlspv_job *job, Stage usual);
/* Returns every function that -E could name, for a person to choose from: those of entries_guess,
 * then others that nothing calls and that suit a stage, then the rest. A stage may be STAGE_NONE.
 */
GuessedEntries entries_list(hlspv_job *job);

/* endings.c */

/* What a file's ending suggests. A shared header, such as a `.h`, is more often C++ than HLSL. */
typedef enum { SOURCE_OTHER, SOURCE_SHADER, SOURCE_HEADER, SOURCE_SHARED_HEADER } SourceKind;

SourceKind source_kind_of(const char *path);
