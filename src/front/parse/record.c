/* Structs, classes, interfaces and enums. */
#include "front/parse/parser.h"

/* field = [ identifier ] dimensions suffixes [ ":" conditional ] */
void parse_field(Parser *p, Declarator *d)
{
    parse_dimensions(p, d);
    parse_suffixes(p, d);
    Expr *width = accept(p, TOKEN_COLON) ? parse_conditional(p) : NULL;
    if (width)
        parse_suffixes(p, d);
    if (!d->name && !width)
        expected(p, "a member's name");
    if (at(p, TOKEN_EQUAL)) {
        Loc loc = advance(p)->loc;
        if (has_rule(p->context, RULE_MEMBER_DEFAULTS))
            diag_warning(p->context, WARNING_IGNORED_INITIALIZER, loc,
                         "a member's default is ignored");
        else
            diag_error(p->context, loc, "a struct's member cannot have a default value");
        parse_initializer(p);
    }
    check_field(p->checker, d, width);
}

/* struct-body = [ ":" name { "," name } ] "{" { declaration } "}" */
void parse_struct_body(Parser *p, const Type *type)
{
    Checker *c = p->checker;
    ParseState outside = p->now;
    p->now.stops_at_greater = false;
    check_begin_struct(c, type);
    if (accept(p, TOKEN_COLON)) {
        do {
            if (at(p, TOKEN_IDENTIFIER) && is_name(peek(p, 1)) &&
                name_is(p->now.at.token->text, "public"))
                advance(p);
            TemplateArguments bases = {0};
            parse_listed_argument(p, parse_type_name, &bases);
            VEC_FOR (i, &bases)
                check_inherit(c, type, bases.items[i].loc, bases.items[i].type);
        } while (accept(p, TOKEN_COMMA));
    }
    Loc open = expect(p, TOKEN_LEFT_BRACE);
    parse_declarations(p);
    expect_closing(p, TOKEN_RIGHT_BRACE, open);
    check_end_struct(c, type);
    p->now.stops_at_greater = outside.stops_at_greater;
}

void skip_struct_body(Parser *p)
{
    while (!at(p, TOKEN_LEFT_BRACE) && !at(p, TOKEN_SEMICOLON) && !at(p, TOKEN_END))
        advance(p);
    if (at(p, TOKEN_LEFT_BRACE))
        skip_brackets(p);
}

static bool at_struct_body(const Parser *p)
{
    return at(p, TOKEN_LEFT_BRACE) || at(p, TOKEN_COLON);
}

/* struct = ( "struct" | "class" | "interface" ) attributes [ declared-name ] [ struct-body ] */
const Type *parse_struct(Parser *p)
{
    Checker *c = p->checker;
    const Token *keyword = advance(p);
    Declarator tag = {.loc = keyword->loc};
    parse_struct_attributes(p, &tag.annotations);
    if (at(p, TOKEN_IDENTIFIER) && peek(p, 1) == TOKEN_LESS) {
        TokenKind next = TOKEN_END;
        if (peek_name(p, &next)->type && next != TOKEN_LEFT_BRACE && next != TOKEN_COLON) {
            Named named;
            parse_name(p, &named);
            return named.type;
        }
    }
    if (at(p, TOKEN_NUMERIC_TYPE) && check_current_scope(c) == check_global_scope(c) &&
        !has_rule(p->context, RULE_TYPE_NAMES_ARE_FREE))
        expected(p, "a struct's name");
    if (!at_struct_body(p))
        parse_declared_name(p, &tag);
    if (p->now.in_panic)
        return type_error();

    TagUse use = at(p, TOKEN_SEMICOLON) ? TAG_DECLARED : TAG_MENTIONED;
    if (at_struct_body(p))
        use = TAG_DEFINED;
    const Type *type = check_struct_tag(c, &tag, use, keyword->kind == TOKEN_INTERFACE);
    if (use == TAG_DEFINED && check_defer_struct(c, type, token_index(p))) {
        skip_struct_body(p);
    } else if (use == TAG_DEFINED) {
        nest(p);
        parse_struct_body(p, type);
        unnest(p);
    }
    return type;
}

/* enumerators = "{" [ identifier [ "=" conditional ] { "," ... } [ "," ] ] "}" */
static void parse_enumerators(Parser *p, const Type *type)
{
    Checker *c = p->checker;
    Loc open = advance(p)->loc;
    check_begin_enum(c, type);
    while (!at(p, TOKEN_RIGHT_BRACE)) {
        Declarator d = {.loc = here(p)};
        d.name = expect_name(p);
        Expr *value = accept(p, TOKEN_EQUAL) ? parse_conditional(p) : NULL;
        check_enumerator(c, &d, value);
        if (!accept(p, TOKEN_COMMA))
            break;
    }
    check_end_enum(c);
    expect_closing(p, TOKEN_RIGHT_BRACE, open);
}

/* enum = "enum" [ "class" | "struct" ] [ name ] [ ":" type-name ] [ enumerators ] */
const Type *parse_enum(Parser *p)
{
    Declarator d = {.loc = advance(p)->loc};
    bool is_scoped = accept(p, TOKEN_CLASS) || accept(p, TOKEN_STRUCT);
    nest(p);
    const Type *type = NULL;
    if (at_struct_body(p) || peek(p, 1) == TOKEN_LEFT_BRACE || peek(p, 1) == TOKEN_COLON ||
        peek(p, 1) == TOKEN_SEMICOLON) {
        if (!at_struct_body(p)) {
            d.loc = here(p);
            d.name = expect_name(p);
        }
        if (accept(p, TOKEN_COLON))
            d.type = parse_type_name(p).type;
        type = check_enum(p->checker, &d, is_scoped);
        if (at(p, TOKEN_LEFT_BRACE))
            parse_enumerators(p, type);
    } else {
        type = check_enum_mention(p->checker, d.loc, parse_type_name(p).type);
    }
    unnest(p);
    return type;
}
