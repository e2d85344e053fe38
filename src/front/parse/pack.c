/* Pack expansion in lists of arguments, parameters and bases. An element is parsed once, which
 * tells the checker the packs that it names. If a `...` follows, that result is dropped, and the
 * same tokens are parsed again for each member of those packs. */
#include "front/parse/parser.h"

/* An element that is being parsed again and again. */
typedef struct {
    PackWalk *walk; /* null if the members are not known, as in a pattern */
    Cursor start, end;
} Repetition;

/* Repeats the tokens from the start of the element up to here. */
static Repetition repetition_of(Parser *p, ListElement element, Loc ellipsis)
{
    return (Repetition){check_expansion(p->checker, ellipsis, element.mark), element.start,
                        p->now.at};
}

static Repetition begin_repetition(Parser *p, ListElement element)
{
    Loc ellipsis = advance(p)->loc;
    return repetition_of(p, element, ellipsis);
}

/* Moves to the element's start for the next member and returns true, or moves past it after the
 * last. */
static bool repeats(Parser *p, const Repetition *repetition)
{
    bool goes_on = check_next_in_expansion(p->checker, repetition->walk);
    p->peeked.from = NULL;
    p->replayed_tokens += (uint32_t)(repetition->end.token - repetition->start.token);
    LIMIT_CHECK(p->context, REPLAYED_TOKENS, p->replayed_tokens, repetition->start.token->loc);
    rewind_to(p, goes_on ? repetition->start : repetition->end);
    return goes_on;
}

static void repeat_expression(Parser *p, Repetition repetition, Expr *(*rule)(Parser *),
                              ExprList *list)
{
    if (!repetition.walk)
        VEC_PUSH(p->context, list, expr_error(p->checker, repetition.start.token->loc));
    while (repetition.walk && repeats(p, &repetition)) {
        Expr *expr = rule(p);
        VEC_PUSH(p->context, list, expr);
    }
}

void parse_listed_expression(Parser *p, Expr *(*rule)(Parser *), ExprList *list)
{
    ListElement element = begin_element(p);
    Expr *expr = rule(p);
    if (at(p, TOKEN_ELLIPSIS))
        repeat_expression(p, begin_repetition(p, element), rule, list);
    else
        PUSH_IMMUTABLE(p->context, list, expr);
}

bool add_fold_operands(Parser *p, ListElement element, Expr *side, ExprList *operands)
{
    bool has_pack = check_pack_mark(p->checker) > element.mark;
    if (has_pack)
        repeat_expression(p, repetition_of(p, element, side->loc), parse_assignment, operands);
    else
        VEC_PUSH(p->context, operands, side);
    return has_pack;
}

void parse_listed_argument(Parser *p, TemplateArgument (*rule)(Parser *), TemplateArguments *list)
{
    ListElement element = begin_element(p);
    TemplateArgument argument = rule(p);
    if (!at(p, TOKEN_ELLIPSIS)) {
        VEC_PUSH(p->context, list, argument);
        return;
    }
    Repetition repetition = begin_repetition(p, element);
    if (!repetition.walk) {
        const Type *pattern = check_expansion_pattern(p->checker, argument);
        VEC_PUSH(p->context, list, (TemplateArgument){.loc = argument.loc, .type = pattern});
    }
    while (repetition.walk && repeats(p, &repetition)) {
        argument = rule(p);
        VEC_PUSH(p->context, list, argument);
    }
}

/* parameter-pack = specifiers "..." [ identifier ] */
void parse_parameter_pack(Parser *p, ListElement element, Declarator *d, VariableList *list)
{
    Checker *c = p->checker;
    VariableList members = {0};
    Repetition repetition = begin_repetition(p, element);
    if (!repetition.walk) {
        d->type = check_expansion_pattern(c, (TemplateArgument){.loc = d->loc, .type = d->type});
        VEC_PUSH(p->context, &members, check_parameter(c, d, NULL));
    }
    while (repetition.walk && repeats(p, &repetition)) {
        Declarator member = {0};
        parse_specifiers(p, &member);
        VEC_PUSH(p->context, &members, check_parameter(c, &member, NULL));
    }
    if (is_name(p->now.at.kind)) {
        d->loc = here(p);
        d->name = parse_new_name(p);
        check_parameter_pack(c, d, members);
    }
    VEC_FOR (i, &members)
        VEC_PUSH(p->context, list, members.items[i]);
}

/* pack-size = "sizeof" "..." "(" identifier ")" */
Expr *parse_pack_size(Parser *p)
{
    advance(p);
    Loc open = expect(p, TOKEN_LEFT_PAREN);
    Loc loc = here(p);
    const Name *name = expect_name(p);
    expect_closing(p, TOKEN_RIGHT_PAREN, open);
    return check_pack_size(p->checker, loc, name);
}
