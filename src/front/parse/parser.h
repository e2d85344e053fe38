/* The parser's state, and the rules that its files share. The parser is recursive descent over an
 * array of tokens. It builds no tree of its own: each rule calls the checker, which gives the
 * syntax a meaning and builds the node. No rule returns null.
 *
 * Errors are recovered from in panic mode. After a syntax error the parser sees the end of the file
 * wherever it looks, so every rule returns at once, with no test of its own. Nothing more is
 * reported until the enclosing list of statements or declarations calls `recover`.
 *
 * Rules with large locals are NEVER_INLINE, to keep those out of the frames that deep nesting
 * multiplies. */
#pragma once

#include "base/lasting.h"
#include "front/check/check.h"
#include "front/preprocess/token.h"

typedef struct {
    const Token *token;
    TokenKind kind; /* the token's, or what is left of it once a `>` has been split off */
} Cursor;

/* The innermost parentheses around the expression being read, for enclosed.c. */
typedef struct {
    const Token *first; /* the first token inside them */
    uint32_t depth;     /* how many `(` stand directly before that token */
} OpenParentheses;

/* Tokens that have been parsed out of turn, and are to be skipped when the parser reaches them. */
typedef struct {
    const Token *from;
    Cursor to;
} ReadAhead;

/* The part of the parser's state that a replay starts afresh, and restores afterwards. */
typedef struct {
    Cursor at;
    bool in_panic;
    uint32_t panic_trial;  /* the trial that hides diagnostics during a panic */
    bool stops_at_greater; /* in template arguments, where `>` is no operator */
    Dependence dependence; /* the greatest of what has been read since begin_dependence */
    OpenParentheses parentheses;
    ReadAhead read_ahead; /* the arguments of an enclosed callee */
} ParseState;

typedef struct Parser {
    Checker *checker;
    Context *context;
    const Token *tokens, *last;
    ParseState now;
    Unit *unit;               /* null until it is finished */
    uint32_t depth;           /* for LIMIT_NESTING */
    uint32_t replayed_tokens; /* for LIMIT_REPLAYED_TOKENS */
    VEC(uint8_t) words;       /* the ContextualWord of each name, by its id */
    /* The name that peek_name last read. Reading a name can instantiate templates and report
     * errors, so the result is kept for the parse_name that follows. */
    struct {
        const Token *from;
        const Scope *scope;
        Cursor to;
        Named named;
    } peeked;
} Parser;

/* Starts to measure how what is read next depends on a template's parameters. Returns the enclosing
 * measurement, to be handed to end_dependence. */
static inline Dependence begin_dependence(Parser *p)
{
    Dependence outer = p->now.dependence;
    p->now.dependence = DEPENDS_NOT;
    return outer;
}

static inline void add_dependence(Parser *p, Dependence dependence)
{
    p->now.dependence = MAX(p->now.dependence, dependence);
}

/* Returns the dependence of what was read since begin_dependence, and adds at most `most` of it to
 * the enclosing measurement. A cast passes DEPENDS_IN_VALUE, for example, since its type does not
 * depend on its operand. */
static inline Dependence end_dependence(Parser *p, Dependence outer, Dependence most)
{
    Dependence inner = p->now.dependence;
    p->now.dependence = MAX(outer, MIN(inner, most));
    return inner;
}

/* Tokens (parser.c) */

static inline bool at(const Parser *p, TokenKind kind)
{
    return p->now.at.kind == kind;
}

static inline Loc here(const Parser *p)
{
    return p->now.at.token->loc;
}

static inline uint32_t token_index(const Parser *p)
{
    return (uint32_t)(p->now.at.token - p->tokens);
}

static inline TokenKind peek(const Parser *p, uint32_t ahead)
{
    return ahead <= (uint32_t)(p->last - p->now.at.token) ? (TokenKind)p->now.at.token[ahead].kind
                                                          : TOKEN_END;
}

/* Consumes the current token, and returns it. */
static inline const Token *advance(Parser *p)
{
    const Token *token = p->now.at.token;
    if (p->now.at.kind != TOKEN_END)
        p->now.at = (Cursor){token + 1, (TokenKind)token[1].kind};
    return token;
}

static inline bool accept(Parser *p, TokenKind kind)
{
    if (!at(p, kind))
        return false;
    advance(p);
    return true;
}

static inline bool is_name(TokenKind kind)
{
    return kind == TOKEN_IDENTIFIER || kind == TOKEN_NUMERIC_TYPE;
}

static inline void nest(Parser *p)
{
    LIMIT_CHECK(p->context, NESTING, ++p->depth, here(p));
}

static inline void unnest(Parser *p)
{
    p->depth--;
}

/* Moves to another place in the tokens, unless the parser is in panic mode. */
void rewind_to(Parser *p, Cursor cursor);
/* Reports "expected `what`", and enters panic mode. */
void expected(Parser *p, const char *what);
/* Enters panic mode, after an error that the caller has reported. */
void begin_panic(Parser *p);
/* Ends panic mode, if the parser is in it, by skipping the rest of the statement or declaration
 * that began at `start`. */
void recover(Parser *p, const Token *start);
Loc expect(Parser *p, TokenKind kind);
Loc expect_closing(Parser *p, TokenKind kind, Loc open);
void expect_semicolon(Parser *p);
const Name *expect_name(Parser *p);
/* Skips a `(` or a `{`, what it holds, and its partner. */
void skip_brackets(Parser *p);
/* Skips everything up to and including a `;`, or a body in braces. */
void skip_declaration(Parser *p);

/* Contextual keywords: identifiers that are keywords only in some places. */
typedef enum {
    WORD_NONE,
#define WORD(id, spelling, qualifiers) WORD_##id,
#include "front/parse/words.def"
#undef WORD
} ContextualWord;

static inline ContextualWord word_of(const Parser *p, const Name *name)
{
    return name && name->id < p->words.capacity ? (ContextualWord)p->words.items[name->id]
                                                : WORD_NONE;
}

static inline ContextualWord current_word(const Parser *p)
{
    return at(p, TOKEN_IDENTIFIER) ? word_of(p, p->now.at.token->text) : WORD_NONE;
}

Qualifiers word_qualifiers(ContextualWord word);
bool word_is_modifier(ContextualWord word);

/* Names (name.c) */

void parse_name(Parser *p, Named *named);
bool at_decltype(Parser *p);
/* Warns if the current token is `word`, a keyword of C++ that DXC lacks before HLSL 202x. */
void lint_dxc_cxx_keyword(Parser *p, ContextualWord word);
/* Warns if a name that has just been read has a modifier's spelling after its `::`. */
void lint_dxc_qualified_modifier(Parser *p, const Named *named);
/* Looks ahead at the name that starts here, without consuming it. `*next` is the kind of the token
 * after it. */
const Named *peek_name(Parser *p, TokenKind *next);
/* Whether the `name<...>` here is followed by `::`, going by the angle brackets alone. */
bool at_template_qualifier(const Parser *p);

/* The pattern `S<T>` that qualifies a declared name, and the token of its `<`. */
typedef struct {
    const Type *pattern; /* null if there is none */
    uint32_t token;
} Owner;

/* The name being declared, with any `A::` before it. */
Owner parse_declared_name(Parser *p, Declarator *d);
/* As parse_declared_name, after a type, where the name may be in parentheses. */
Owner parse_declarator_name(Parser *p, Declarator *d);
bool at_enclosed_name(const Parser *p);
/* Whether a statement that starts as `T (name)` declares the name. */
bool at_enclosed_local(Parser *p);
/* An identifier or the name of an operator. */
const Name *parse_plain_name(Parser *p);
/* A plain name that is being declared, which cannot be one of C's own types. */
const Name *parse_new_name(Parser *p);
TemplateArguments parse_template_arguments(Parser *p);
TemplateArgument parse_template_argument(Parser *p);
/* A constant integer, or a value parameter's placeholder; `what` is for the message. */
TemplateArgument parse_value_argument(Parser *p, const char *what);
/* Also sets `*formula`, if the length is a formula of specialization constants. */
TemplateArgument parse_array_length(Parser *p, const Formula **formula);
void expect_closing_angle(Parser *p, Loc open);

/* Types (type.c) */

/* Whether a type starts here, and not a value such as `float(x)`. */
bool starts_type(Parser *p);
/* Whether this word is here, and the shader has declared nothing of that name. A word such as
 * `auto` is a keyword only until then. */
bool at_unshadowed_word(Parser *p, ContextualWord word);
bool at_constexpr(Parser *p);
void parse_modifiers(Parser *p, Declarator *d);
/* Whether the token starts a line and follows a `}`. */
bool at_line_after_brace(const Parser *p);
/* Modifiers and a type. */
void parse_specifiers(Parser *p, Declarator *d);
/* A type with no name, as in a cast. */
TemplateArgument parse_type_name(Parser *p);
void parse_dimensions(Parser *p, Declarator *d);

/* Attributes, semantics and registers (annotation.c) */

void parse_attributes(Parser *p, Annotations *annotations);
/* The attributes after the keyword `struct`. */
void parse_struct_attributes(Parser *p, Annotations *annotations);
void parse_layout(Parser *p, Declarator *d);
/* What follows a declarator and starts with `:` or `<`, up to a bit field's width. */
void parse_suffixes(Parser *p, Declarator *d);

/* The `<...>` that an effect attaches to a declaration (effect.c) */

void parse_effect_annotations(Parser *p, Declarator *d);
void skip_effect_annotations(Parser *p);

/* Expressions (expression.c) */

Expr *parse_expression(Parser *p);
Expr *parse_assignment(Parser *p);
Expr *parse_conditional(Parser *p);
Expr *parse_initializer(Parser *p);
ExprList parse_arguments(Parser *p);
bool is_binary_operator(TokenKind kind);
bool is_assignment_operator(TokenKind kind);

/* The operator of a `++` or a `--`. */
static inline Operator increment_operator(const Token *token)
{
    return token->kind == TOKEN_PLUS_PLUS ? OPERATOR_ADD : OPERATOR_SUBTRACT;
}

/* Postfix operators (postfix.c) */

/* Reads those that follow `expr`, whose first token is `start`. */
Expr *parse_postfix(Parser *p, const Token *start, Expr *expr);

/* A callee in parentheses (enclosed.c) */

/* Whether the tokens from `callee` to here are alone in parentheses, and arguments follow those. */
bool at_enclosed_arguments(const Parser *p, const Token *callee);
/* Reads the arguments after the closing parentheses, and then returns to where the parser was. */
ExprList parse_enclosed_arguments(Parser *p);
/* Skips the arguments that start here, if parse_enclosed_arguments has already read them. */
bool skip_enclosed_arguments(Parser *p);

/* Statements (statement.c) */

void parse_body(Parser *p, Function *function);

/* Declarations (declaration.c) */

/* A declaration outside any function, with its attributes. Recovers from a syntax error in it. */
void parse_outer_declaration(Parser *p);
/* Up to a closing brace or the end of the file. */
void parse_declarations(Parser *p);
/* A declaration whose attributes are already in `shared`, which gathers what its declarators have
 * in common. In a function, the statements for its variables are appended to `into`; elsewhere that
 * is null. */
void parse_declaration(Parser *p, Declarator *shared, StmtList *into);
bool starts_declaration(Parser *p);
/* A function's parameters and suffixes, from the end of its name. The checker is in the scope of
 * the name's qualifier. */
Function *parse_signature(Parser *p, Declarator *d);
/* Parses the function's body that starts here, or skips it if the checker defers it. */
void parse_definition(Parser *p, Function *function);
/* A variable, from the end of its name to the end of its initializer. `begin` makes the
 * Variable. */
Variable *parse_variable(Parser *p, Declarator *d,
                         Variable *(*begin)(Checker *, const Declarator *));

/* Structs and enums (record.c) */

const Type *parse_struct(Parser *p);
/* Skips a struct's bases and members. */
void skip_struct_body(Parser *p);
/* A struct's bases and members. */
void parse_struct_body(Parser *p, const Type *type);
const Type *parse_enum(Parser *p);
/* A field, from the end of its name. */
void parse_field(Parser *p, Declarator *d);

/* Elements of lists, which a `...` may follow (pack.c) */

/* Where an element began, so that it can be read again if a `...` follows it. */
typedef struct {
    Cursor start;
    uint32_t mark;
} ListElement;

static inline ListElement begin_element(const Parser *p)
{
    return (ListElement){p->now.at, check_pack_mark(p->checker)};
}

/* Appends an expression that `rule` parses, or what it expands to. */
void parse_listed_expression(Parser *p, Expr *(*rule)(Parser *), ExprList *list);
/* Appends one side of a fold, which has just been parsed, or what it expands to. Returns whether it
 * names a pack. */
bool add_fold_operands(Parser *p, ListElement element, Expr *side, ExprList *operands);
/* Appends a type or a template's argument that `rule` parses, or what it expands to. */
void parse_listed_argument(Parser *p, TemplateArgument (*rule)(Parser *), TemplateArguments *list);
/* A function's parameter pack, from the `...` after its specifiers, which `d` holds, to the end of
 * its name. */
void parse_parameter_pack(Parser *p, ListElement element, Declarator *d, VariableList *list);
/* From the `...` of `sizeof...(name)`. */
Expr *parse_pack_size(Parser *p);

/* Templates (template.c) */

/* Skips the default of a function's parameter, without knowing which of its names are templates. */
void skip_default(Parser *p);
void parse_template(Parser *p);
void parse_replay(Parser *p, Replay *replay);

/* foreign.c: adds to the syntax error that has just been reported. */
void explain_foreign_form(Parser *p);

/* Warnings about code that does not parse the way it reads (misleading.c) */

/* Takes the operands of a binary operator, with the parser just past them. */
void lint_precedence(Parser *p, Loc loc, Operator op, const Expr *left, const Expr *right);
/* Takes what stands before a `?`. */
void lint_conditional_operator(Parser *p, Loc loc, const Expr *condition);
/* Takes the condition of an `if` or a loop, with the parser just past it. */
void lint_condition(Parser *p, const Expr *condition);
/* Called just past the closing parenthesis of an `if` or a loop. */
void lint_empty_body(Parser *p, bool is_loop);
/* Takes the body of an `if` and its first token, with the parser just past that body. */
void lint_dangling_else(Parser *p, const Token *first, const Stmt *body);
