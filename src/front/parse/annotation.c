/* Attributes, semantics, registers, and glslang's `layout(...)`. */
#include "front/parse/parser.h"

#include <string.h>

static void add_attribute(Parser *p, Annotations *annotations, AttributeKind kind, Loc loc,
                          Expr *first, Expr *second)
{
    Attribute attribute = {.kind = kind, .loc = loc};
    if (first)
        VEC_PUSH(p->context, &attribute.arguments, first);
    if (second)
        VEC_PUSH(p->context, &attribute.arguments, second);
    check_attribute(p->checker, annotations, attribute);
}

static Expr *integer(Parser *p, Loc loc, uint32_t value)
{
    return expr_constant(p->checker, loc, type_scalar(p->context, SCALAR_UINT),
                         scalar_from_integer(FORMAT_U32, value));
}

/* Translates glslang's own attributes, such as `[[spv::format_rgba8]]`, to the vk::image_format and
 * vk::ext_decorate that DXC has for the same. False for any other name. */
static bool add_glslang_attribute(Parser *p, Annotations *annotations, Loc loc, const char *name)
{
    enum { NON_WRITABLE = 24, NON_READABLE = 25 };
    static const char format[] = "spv::format_";
    if (!strncmp(name, format, strlen(format))) {
        const char *spelling = name + strlen(format);
        add_attribute(p, annotations, ATTRIBUTE_IMAGE_FORMAT, loc,
                      expr_string(p->checker, loc, spelling, strlen(spelling)), NULL);
        return true;
    }
    bool is_read_only = !strcmp(name, "spv::nonwritable");
    if (!is_read_only && strcmp(name, "spv::nonreadable") != 0)
        return false;
    add_attribute(p, annotations, ATTRIBUTE_EXT_DECORATE, loc,
                  integer(p, loc, is_read_only ? NON_WRITABLE : NON_READABLE), NULL);
    return true;
}

static const char *expect_word(Parser *p, const char *what)
{
    if (!p->now.in_panic && token_is_word(p->now.at.token))
        return token_spelling(advance(p));
    expected(p, what);
    return "?";
}

static ExprList parse_name_argument(Parser *p)
{
    ExprList arguments = {0};
    Loc open = advance(p)->loc;
    Loc loc = here(p);
    const Name *name = expect_name(p);
    VEC_PUSH(p->context, &arguments, expr_string(p->checker, loc, name->text, name->length));
    expect_closing(p, TOKEN_RIGHT_PAREN, open);
    return arguments;
}

/* attribute = word [ "::" word ] [ arguments | "(" identifier ")" ] */
static NEVER_INLINE void parse_attribute(Parser *p, Annotations *annotations)
{
    Attribute attribute = {.loc = here(p)};
    const char *name = expect_word(p, "an attribute");
    if (accept(p, TOKEN_COLON_COLON)) {
        Text qualified = {.context = p->context};
        text_append(&qualified, name);
        text_append(&qualified, "::");
        text_append(&qualified, expect_word(p, "an attribute"));
        name = text_string(&qualified);
    }

    bool is_glslang = has_rule(p->context, RULE_GLSL_LAYOUTS);
    if (attribute_kind_find(name, &attribute.kind) &&
        (is_glslang || attribute.kind != ATTRIBUTE_GLOBALS_BINDING)) {
        if (at(p, TOKEN_LEFT_PAREN))
            attribute.arguments =
                attribute_takes_name(attribute.kind) ? parse_name_argument(p) : parse_arguments(p);
        check_attribute(p->checker, annotations, attribute);
        return;
    }
    if (!is_glslang || !add_glslang_attribute(p, annotations, attribute.loc, name))
        report_unknown_attribute(p->checker, attribute.loc, name);
    if (at(p, TOKEN_LEFT_PAREN))
        skip_brackets(p);
}

/* attributes = { "[" attribute "]" | "[" "[" [ attribute { "," attribute } ] "]" "]" } */
void parse_attributes(Parser *p, Annotations *annotations)
{
    while (at(p, TOKEN_LEFT_BRACKET)) {
        Loc open = advance(p)->loc;
        if (accept(p, TOKEN_LEFT_BRACKET)) {
            while (!at(p, TOKEN_RIGHT_BRACKET)) {
                parse_attribute(p, annotations);
                if (!accept(p, TOKEN_COMMA))
                    break;
            }
            expect_closing(p, TOKEN_RIGHT_BRACKET, open);
        } else if (!has_rule(p->context, RULE_LOOSE_ATTRIBUTES) || !at(p, TOKEN_RIGHT_BRACKET)) {
            parse_attribute(p, annotations);
        }
        expect_closing(p, TOKEN_RIGHT_BRACKET, open);
    }
}

void parse_struct_attributes(Parser *p, Annotations *annotations)
{
    AttributeKind kind;
    const Token *word = p->now.at.token + 1;
    if (at(p, TOKEN_LEFT_BRACKET) && word->kind == TOKEN_IDENTIFIER &&
        !attribute_kind_find(word->text->text, &kind))
        lint_dxc_extension(p->checker, word->loc,
                           "unknown attributes in single brackets on a struct");
    parse_attributes(p, annotations);
}

static const struct {
    const char *name;
    AttributeKind kind;
    uint32_t decoration; /* for ATTRIBUTE_EXT_DECORATE */
} layout_attributes[] = {
    {"location", ATTRIBUTE_LOCATION, 0},
    {"index", ATTRIBUTE_INDEX, 0},
    {"offset", ATTRIBUTE_OFFSET, 0},
    {"push_constant", ATTRIBUTE_PUSH_CONSTANT, 0},
    {"constant_id", ATTRIBUTE_CONSTANT_ID, 0},
    {"input_attachment_index", ATTRIBUTE_INPUT_ATTACHMENT_INDEX, 0},
    {"component", ATTRIBUTE_EXT_DECORATE, 31},
};

static void add_layout_item(Parser *p, Declarator *d, Loc loc, const char *name, Expr *value)
{
    for (uint32_t i = 0; i < COUNT_OF(layout_attributes); i++) {
        if (!ascii_equal_any_case(name, layout_attributes[i].name))
            continue;
        uint32_t decoration = layout_attributes[i].decoration;
        add_attribute(p, &d->annotations, layout_attributes[i].kind, loc,
                      decoration ? integer(p, loc, decoration) : NULL, value);
        return;
    }
    diag_warning(p->context, WARNING_IGNORED_ATTRIBUTES, loc, "layout '%s' is ignored", name);
}

static void add_layout_binding(Parser *p, Declarator *d, Loc loc, Expr *binding, Expr *set)
{
    Attribute attribute = {ATTRIBUTE_BINDING, loc, .omits_binding = !binding, .omits_set = !set};
    VEC_PUSH(p->context, &attribute.arguments, binding ? binding : integer(p, loc, 0));
    if (set)
        VEC_PUSH(p->context, &attribute.arguments, set);
    check_attribute(p->checker, &d->annotations, attribute);
}

/* layout = "layout" "(" word [ "=" conditional ] { "," word [ "=" conditional ] } ")" */
void parse_layout(Parser *p, Declarator *d)
{
    Loc keyword = advance(p)->loc;
    Loc open = expect(p, TOKEN_LEFT_PAREN);
    Expr *binding = NULL;
    Expr *set = NULL;
    do {
        Loc loc = here(p);
        const char *name = expect_word(p, "a layout qualifier");
        Expr *value = accept(p, TOKEN_EQUAL) ? parse_conditional(p) : NULL;
        if (ascii_equal_any_case(name, "binding"))
            binding = value;
        else if (ascii_equal_any_case(name, "set"))
            set = value;
        else
            add_layout_item(p, d, loc, name, value);
    } while (accept(p, TOKEN_COMMA));
    expect_closing(p, TOKEN_RIGHT_PAREN, open);
    if (binding || set)
        add_layout_binding(p, d, keyword, binding, set);
}

static bool is_space(const char *word)
{
    return !strncmp(word, "space", strlen("space"));
}

static bool is_profile(const char *word)
{
    static const char *const stages[] = {"vs", "ps", "gs", "hs", "ds", "cs", "ms", "as", "lib"};
    for (uint32_t i = 0; i < COUNT_OF(stages); i++) {
        size_t length = strlen(stages[i]);
        if (!strncmp(word, stages[i], length) && (!word[length] || word[length] == '_'))
            return true;
    }
    return false;
}

static void parse_space(Parser *p, RegisterAnnotation *annotation)
{
    Loc loc = here(p);
    const char *word = expect_word(p, "a register space");
    annotation->has_space = true;
    if (!is_space(word) || !parse_decimal(word + strlen("space"), UINT32_MAX, &annotation->space))
        diag_error(p->context, loc, "'%s' is not a register space, such as 'space1'", word);
}

static void parse_register_number(Parser *p, RegisterAnnotation *annotation)
{
    Loc loc = here(p);
    const char *word = expect_word(p, "a register");
    annotation->kind = ascii_lower(word[0]);
    if (!strchr("btcsui", annotation->kind) ||
        (word[1] && !parse_decimal(word + 1, UINT32_MAX, &annotation->number))) {
        diag_error(p->context, loc, "'%s' is not a register", word);
        diag_help(p->context, "a register is one of b, t, s, u and c with a number, such as 't0'");
    }
    if (at(p, TOKEN_LEFT_BRACKET)) {
        Loc open = advance(p)->loc;
        annotation->number += check_register_offset(p->checker, open, parse_conditional(p));
        expect_closing(p, TOKEN_RIGHT_BRACKET, open);
    }
}

/* register = "register" "(" ( space | [ profile "," ] word [ "[" conditional "]" ] [ "," space ] )
 * ")" */
static void parse_register(Parser *p, Annotations *annotations)
{
    RegisterAnnotation note = {.loc = advance(p)->loc};
    Loc open = expect(p, TOKEN_LEFT_PAREN);
    if (at(p, TOKEN_IDENTIFIER) && peek(p, 1) == TOKEN_COMMA &&
        is_profile(p->now.at.token->text->text)) {
        note.profile = advance(p)->text;
        advance(p);
    }
    if (at(p, TOKEN_IDENTIFIER) && is_space(p->now.at.token->text->text)) {
        parse_space(p, &note);
    } else {
        parse_register_number(p, &note);
        if (accept(p, TOKEN_COMMA))
            parse_space(p, &note);
    }
    expect_closing(p, TOKEN_RIGHT_PAREN, open);
    check_register(p->checker, annotations, note);
}

/* packoffset = "packoffset" "(" word [ "." word ] ")" */
static void parse_packoffset(Parser *p, Annotations *annotations)
{
    enum { REGISTER_BYTES = 16, COMPONENT_BYTES = 4 };
    bool has_earlier = annotations->packoffset_loc;
    uint32_t earlier = annotations->packoffset;
    annotations->packoffset_loc = advance(p)->loc;
    Loc open = expect(p, TOKEN_LEFT_PAREN);
    Loc loc = here(p);
    const char *word = expect_word(p, "a constant register");
    uint32_t number = 0;
    if (ascii_lower(word[0]) != 'c' || (word[1] && !parse_decimal(word + 1, UINT32_MAX, &number)) ||
        number > UINT32_MAX / REGISTER_BYTES)
        diag_error(p->context, loc, "'%s' is not a constant register, such as 'c0'", word);
    annotations->packoffset = number * REGISTER_BYTES;

    if (accept(p, TOKEN_DOT)) {
        static const char components[] = "xyzwrgba";
        loc = here(p);
        word = expect_word(p, "a component");
        const char *component = strchr(components, word[0]);
        if (component && !word[1])
            annotations->packoffset += (uint32_t)(component - components) % 4 * COMPONENT_BYTES;
        else
            diag_error(p->context, loc, "'%s' is not one of the components x, y, z and w", word);
    }
    if (has_earlier && earlier != annotations->packoffset)
        diag_warning(p->context, WARNING_PACKOFFSET_OVERRIDE, annotations->packoffset_loc,
                     "this 'packoffset' overrides an earlier one");
    expect_closing(p, TOKEN_RIGHT_PAREN, open);
}

/* payload-access = ( "read" | "write" ) "(" [ identifier { "," identifier } ] ")" */
static void parse_payload_access(Parser *p, Declarator *d, bool is_write)
{
    advance(p);
    Loc open = advance(p)->loc;
    if (!at(p, TOKEN_RIGHT_PAREN)) {
        do {
            Loc loc = here(p);
            const Name *stage = at(p, TOKEN_RIGHT_PAREN) ? NULL : expect_name(p);
            check_payload_access(p->checker, d, loc, stage, is_write);
        } while (accept(p, TOKEN_COMMA));
    }
    expect_closing(p, TOKEN_RIGHT_PAREN, open);
}

/* Whether the `:` here starts a bit field's width. After it, the name of a constant is a width, and
 * any other word is a semantic. */
static bool width_follows(Parser *p)
{
    const Token *next = p->now.at.token + 1;
    if (check_inside(p->checker) != INSIDE_STRUCT)
        return false;
    if (!token_is_word(next) || next->kind == TOKEN_SIZEOF || peek(p, 2) == TOKEN_COLON_COLON)
        return true;
    return next->kind == TOKEN_IDENTIFIER &&
           check_meaning(p->checker, next->text, LOOKUP_ANY) == MEANS_CONSTANT;
}

/* suffixes = { ":" ( register | packoffset | payload-access | semantic ) | effect-annotations } */
void parse_suffixes(Parser *p, Declarator *d)
{
    Annotations *annotations = &d->annotations;
    bool may_have_width = d->type && (d->type->kind == TYPE_SCALAR || d->type->kind == TYPE_ENUM);
    for (;;) {
        if (at(p, TOKEN_LESS)) {
            parse_effect_annotations(p, d);
            continue;
        }
        if (at(p, TOKEN_LEFT_BRACKET) && peek(p, 1) == TOKEN_LEFT_BRACKET)
            parse_attributes(p, annotations);
        if (!at(p, TOKEN_COLON) ||
            ((may_have_width || peek(p, 1) == TOKEN_NUMBER) && width_follows(p)))
            return;
        advance(p);
        ContextualWord word = peek(p, 1) == TOKEN_LEFT_PAREN ? current_word(p) : WORD_NONE;
        if (at(p, TOKEN_REGISTER)) {
            parse_register(p, annotations);
        } else if (at(p, TOKEN_PACKOFFSET)) {
            parse_packoffset(p, annotations);
        } else if (word == WORD_READ || word == WORD_WRITE) {
            parse_payload_access(p, d, word == WORD_WRITE);
        } else if (word == WORD_LAYOUT && has_rule(p->context, RULE_GLSL_LAYOUTS)) {
            parse_layout(p, d);
        } else {
            annotations->semantic_loc = here(p);
            annotations->semantic = name_of(p->context, expect_word(p, "a semantic"));
        }
    }
}
