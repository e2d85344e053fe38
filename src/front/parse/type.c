/* Modifiers, types and array lengths. */
#include "front/parse/parser.h"

/* What a keyword adds to a declaration; false if it is not a modifier. */
static bool keyword_modifier(TokenKind kind, Qualifiers *qualifiers)
{
    switch (kind) {
    case TOKEN_CONST: *qualifiers |= QUALIFIER_CONST; return true;
    case TOKEN_STATIC: *qualifiers |= QUALIFIER_STATIC; return true;
    case TOKEN_UNIFORM: *qualifiers |= QUALIFIER_UNIFORM; return true;
    case TOKEN_EXTERN: *qualifiers |= QUALIFIER_EXTERN; return true;
    case TOKEN_GROUPSHARED: *qualifiers |= QUALIFIER_GROUPSHARED; return true;
    case TOKEN_EXPORT: *qualifiers |= QUALIFIER_EXPORT; return true;
    case TOKEN_IN: *qualifiers |= QUALIFIER_IN; return true;
    case TOKEN_OUT: *qualifiers |= QUALIFIER_OUT; return true;
    case TOKEN_INOUT: *qualifiers |= QUALIFIER_IN | QUALIFIER_OUT; return true;
    case TOKEN_ROW_MAJOR: *qualifiers |= QUALIFIER_ROW_MAJOR; return true;
    case TOKEN_COLUMN_MAJOR: *qualifiers |= QUALIFIER_COLUMN_MAJOR; return true;
    case TOKEN_UNORM: *qualifiers |= QUALIFIER_UNORM; return true;
    case TOKEN_SNORM: *qualifiers |= QUALIFIER_SNORM; return true;
    case TOKEN_NOINTERPOLATION: *qualifiers |= QUALIFIER_NOINTERPOLATION; return true;
    case TOKEN_INLINE:
    case TOKEN_VOLATILE:
    case TOKEN_TYPEDEF: return true;
    default: return false;
    }
}

static bool next_is_word(const Parser *p)
{
    return !at(p, TOKEN_END) && token_is_word(p->now.at.token + 1);
}

/* Whether a contextual keyword is a modifier here: it is in `sample float x`, but not in `float
 * sample`, nor in `line l` where `line` is a struct. */
static bool at_word_modifier(Parser *p)
{
    if (!word_is_modifier(current_word(p)) || !next_is_word(p))
        return false;
    if (peek(p, 2) == TOKEN_LESS || peek(p, 2) == TOKEN_COLON_COLON ||
        token_is_word(p->now.at.token + 2))
        return true;
    return check_meaning(p->checker, p->now.at.token->text, LOOKUP_TYPE) == MEANS_NOTHING;
}

bool at_unshadowed_word(Parser *p, ContextualWord word)
{
    return current_word(p) == word &&
           check_meaning(p->checker, p->now.at.token->text, LOOKUP_ANY) == MEANS_NOTHING;
}

bool at_constexpr(Parser *p)
{
    return at_unshadowed_word(p, WORD_CONSTEXPR);
}

static bool at_layout(Parser *p)
{
    return has_rule(p->context, RULE_GLSL_LAYOUTS) && peek(p, 1) == TOKEN_LEFT_PAREN &&
           at_unshadowed_word(p, WORD_LAYOUT);
}

/* `<float4>` or `<Name>`, which is no comparison that anyone would write. */
static bool looks_like_argument(const Token *less)
{
    return is_name((TokenKind)less[1].kind) && less[2].kind == TOKEN_GREATER;
}

/* `typename T::type(value)` */
static bool at_typename_construction(Parser *p)
{
    Cursor start = p->now.at;
    TokenKind next = TOKEN_END;
    advance(p);
    if (is_name(p->now.at.kind) || at(p, TOKEN_COLON_COLON))
        peek_name(p, &next);
    rewind_to(p, start);
    return next == TOKEN_LEFT_PAREN;
}

bool starts_type(Parser *p)
{
    Qualifiers ignored = 0;
    switch (p->now.at.kind) {
    case TOKEN_VOID:
    case TOKEN_STRUCT:
    case TOKEN_CLASS:
    case TOKEN_INTERFACE:
    case TOKEN_ENUM:
    case TOKEN_UNSIGNED: return true;
    case TOKEN_TYPENAME: return !at_typename_construction(p);
    case TOKEN_IDENTIFIER:
        if (at_word_modifier(p) || at_layout(p) || (at_constexpr(p) && next_is_word(p)))
            return true;
        break;
    case TOKEN_NUMERIC_TYPE:
    case TOKEN_COLON_COLON: break;
    default: return keyword_modifier(p->now.at.kind, &ignored);
    }
    /* The next token often tells, with no need to know what the name means. */
    TokenKind next = at(p, TOKEN_COLON_COLON) ? TOKEN_END : peek(p, 1);
    if (is_name(next) || (next == TOKEN_LEFT_PAREN && !at_decltype(p)))
        return is_name(next);
    const Named *named = peek_name(p, &next);
    /* These start a declaration even if the type is misspelt. */
    if (is_name(next) ||
        (!named->symbol && next == TOKEN_LESS && looks_like_argument(p->peeked.to.token)))
        return true;
    return check_names_type(named) && next != TOKEN_LEFT_PAREN;
}

static void add_qualifiers(Parser *p, Declarator *d, Qualifiers added)
{
    /* After the type, what is there already may have come with a typedef. */
    if (!d->type && added && !(added & ~d->qualifiers) && has_rule(p->context, RULE_LINTS)) {
        diag_warning(p->context, WARNING_DUPLICATE_SPECIFIER, here(p), "'%s' is repeated",
                     token_spelling(p->now.at.token));
    }
    d->qualifiers |= added;
}

/* modifiers = { modifier | attributes | layout } */
void parse_modifiers(Parser *p, Declarator *d)
{
    for (;;) {
        Qualifiers added = 0;
        if (keyword_modifier(p->now.at.kind, &added)) {
            add_qualifiers(p, d, added);
            d->is_typedef |= advance(p)->kind == TOKEN_TYPEDEF;
        } else if (at_word_modifier(p)) {
            add_qualifiers(p, d, word_qualifiers(current_word(p)));
            advance(p);
        } else if (at_constexpr(p) && (!d->type || next_is_word(p))) {
            check_language(p->checker, advance(p)->loc, RULE_CONSTEXPR, "'constexpr' declarations");
            d->is_constexpr = true;
        } else if (!d->type && at_unshadowed_word(p, WORD_MUTABLE)) {
            check_language(p->checker, advance(p)->loc, RULE_CONST_METHODS, "'mutable' members");
            d->qualifiers |= QUALIFIER_MUTABLE;
        } else if (at(p, TOKEN_LEFT_BRACKET) && (!d->type || peek(p, 1) == TOKEN_LEFT_BRACKET)) {
            parse_attributes(p, &d->annotations);
        } else if (!d->type && at_layout(p)) {
            parse_layout(p, d);
        } else {
            return;
        }
    }
}

static bool is_cpp_keyword(const Name *name)
{
    static const char *const keywords[] = {"char",  "explicit", "friend",    "goto",
                                           "long",  "private",  "protected", "public",
                                           "short", "signed",   "union",     "virtual"};
    for (uint32_t i = 0; i < COUNT_OF(keywords); i++) {
        if (name_is(name, keywords[i]))
            return true;
    }
    return false;
}

static const Type *parse_named_type(Parser *p, Declarator *d)
{
    if (!is_name(p->now.at.kind) && !at(p, TOKEN_COLON_COLON)) {
        expected(p, "a type");
        return type_error();
    }
    bool has_typename = p->now.at.token > p->tokens && p->now.at.token[-1].kind == TOKEN_TYPENAME;
    Named named;
    parse_name(p, &named);
    if (!has_typename)
        check_missing_typename(p->checker, &named);
    if (!named.type && !named.symbol && is_cpp_keyword(named.name)) {
        diag_error(p->context, named.loc, "'%s' belongs to C++, and HLSL does not have it",
                   named.name->text);
        begin_panic(p);
        return type_error();
    }
    const Type *type = check_type_name(p->checker, &named, d);
    if (!named.type && at(p, TOKEN_LESS))
        parse_template_arguments(p);
    return type;
}

static const Type *parse_unsigned(Parser *p, Declarator *d)
{
    Loc keyword = advance(p)->loc;
    if (!at(p, TOKEN_NUMERIC_TYPE))
        return type_scalar(p->context, SCALAR_UINT);
    return check_unsigned(p->checker, keyword, parse_named_type(p, d));
}

/* A struct or an enum that is declared inside a template is a new type in each instance, and so is
 * dependent. */
static const Type *parse_tagged_type(Parser *p)
{
    add_dependence(p, DEPENDS_IN_TYPE);
    return at(p, TOKEN_ENUM) ? parse_enum(p) : parse_struct(p);
}

/* type = "void" | "auto" | struct | enum | "unsigned" [ name ] | [ "typename" ] name */
static const Type *parse_type(Parser *p, Declarator *d)
{
    switch (p->now.at.kind) {
    case TOKEN_VOID: advance(p); return type_void();
    case TOKEN_STRUCT:
    case TOKEN_CLASS:
    case TOKEN_INTERFACE:
    case TOKEN_ENUM: return parse_tagged_type(p);
    case TOKEN_UNSIGNED: return parse_unsigned(p, d);
    case TOKEN_TYPENAME: advance(p); break;
    case TOKEN_IDENTIFIER:
        if (at_unshadowed_word(p, WORD_AUTO)) {
            advance(p);
            d->is_auto = true;
            return type_error();
        }
        break;
    default: break;
    }
    return parse_named_type(p, d);
}

bool at_line_after_brace(const Parser *p)
{
    const Token *token = p->now.at.token;
    return !p->now.in_panic && token[-1].kind == TOKEN_RIGHT_BRACE &&
           (token->flags & TOKEN_STARTS_LINE);
}

/* specifiers = modifiers type modifiers */
void parse_specifiers(Parser *p, Declarator *d)
{
    parse_modifiers(p, d);
    const Token *first = p->now.at.token;
    d->loc = first->loc;
    Dependence outer = begin_dependence(p);
    d->type = parse_type(p, d);
    d->dependence = end_dependence(p, outer, DEPENDS_NOT);
    if (d->type->kind == TYPE_STRUCT && p->now.at.token[-1].kind == TOKEN_RIGHT_BRACE)
        d->defined_struct = d->type->record;
    if (!at_line_after_brace(p))
        parse_modifiers(p, d);

    if (first->flags & TOKEN_PACKS_ROWS)
        check_pack_matrix(p->checker, d, QUALIFIER_ROW_MAJOR);
    else if (first->flags & TOKEN_PACKS_COLUMNS)
        check_pack_matrix(p->checker, d, QUALIFIER_COLUMN_MAJOR);
    else if (d->qualifiers & (QUALIFIER_ROW_MAJOR | QUALIFIER_COLUMN_MAJOR))
        check_pack_matrix(p->checker, d, 0);
}

/* Two brackets begin an attribute. */
static bool at_dimension(Parser *p)
{
    return at(p, TOKEN_LEFT_BRACKET) && peek(p, 1) != TOKEN_LEFT_BRACKET;
}

/* dimensions = { "[" [ conditional ] "]" } */
static const Type *parse_array_of(Parser *p, Loc loc, const Type *element)
{
    if (!at_dimension(p))
        return element;
    nest(p);
    Loc open = advance(p)->loc;
    bool stopped = p->now.stops_at_greater;
    p->now.stops_at_greater = false;
    TemplateArgument length = {0};
    const Formula *formula = NULL;
    if (!at(p, TOKEN_RIGHT_BRACKET))
        length = parse_array_length(p, &formula);
    p->now.stops_at_greater = stopped;
    expect_closing(p, TOKEN_RIGHT_BRACKET, open);
    element = parse_array_of(p, loc, element);
    unnest(p);
    const Type *array = check_array(p->checker, loc, element, length.type ? &length : NULL);
    return formula ? check_specialized_array(p->checker, loc, array, formula) : array;
}

void parse_dimensions(Parser *p, Declarator *d)
{
    if (!at_dimension(p))
        return;
    if (d->is_auto)
        diag_error(p->context, here(p), "an array of 'auto' cannot be declared");
    Dependence outer = begin_dependence(p);
    d->type = parse_array_of(p, d->loc, d->type);
    if (end_dependence(p, outer, DEPENDS_NOT))
        d->dependence = DEPENDS_IN_TYPE;
}

/* type-name = specifiers dimensions */
TemplateArgument parse_type_name(Parser *p)
{
    Declarator d = {0};
    parse_specifiers(p, &d);
    const Type *element = d.type;
    parse_dimensions(p, &d);
    add_dependence(p, d.dependence);
    if (d.type != element && (d.qualifiers & QUALIFIER_ANY_REFERENCE))
        diag_error(p->context, d.loc, "an array cannot hold references");
    return check_unnamed_type(p->checker, d);
}
