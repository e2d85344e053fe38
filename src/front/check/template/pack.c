/* Parameter packs and their expansion. The parser reads an element of a list, such as `f(xs)`, once
 * to learn which packs it names, and these pile up in Checker.named_packs. If a `...` follows, a
 * PackWalk steps those packs through their members together, and the parser reads the element again
 * at each step. */
#include "front/check/template/template.h"

struct PackWalk {
    VEC(NamedPack) packs;
    uint32_t mark, position;
};

uint32_t check_pack_mark(const Checker *c)
{
    return c->named_packs.count;
}

Symbol *check_pack_member(Checker *c, Loc loc, const Symbol *symbol)
{
    Pack *pack = symbol->pack;
    VEC_PUSH(c->context, &c->named_packs, (NamedPack){.pack = pack, .loc = loc});
    return pack->current ? pack->current : pack->stand_in;
}

static const char *pack_name(const Pack *pack)
{
    return pack->stand_in->name->text;
}

/* Whether the members of all the packs are known, and are equal in number. */
static bool have_one_length(Checker *c, Loc ellipsis, const PackWalk *walk)
{
    const Pack *first = walk->packs.items[0].pack;
    VEC_FOR (i, &walk->packs) {
        const Pack *pack = walk->packs.items[i].pack;
        if (!pack->is_known)
            return false;
        if (pack->members.count != first->members.count) {
            diag_error(c->context, ellipsis, "'%s' has %u members, but '%s' has %u",
                       pack_name(first), first->members.count, pack_name(pack),
                       pack->members.count);
            return false;
        }
    }
    return true;
}

PackWalk *check_expansion(Checker *c, Loc ellipsis, uint32_t mark)
{
    PackWalk *walk = NEW(c->context, PackWalk);
    walk->mark = mark;
    for (uint32_t i = walk->mark; i < c->named_packs.count; i++) {
        NamedPack named = c->named_packs.items[i];
        named.outer = named.pack->current;
        VEC_PUSH(c->context, &walk->packs, named);
    }
    c->named_packs.count = walk->mark;
    if (walk->packs.count)
        return have_one_length(c, ellipsis, walk) ? walk : NULL;
    diag_error(c->context, ellipsis, "there is no pack here for '...' to expand");
    return NULL;
}

bool check_next_in_expansion(Checker *c, PackWalk *walk)
{
    uint32_t position = walk->position++;
    bool goes_on = position < walk->packs.items[0].pack->members.count;
    VEC_FOR (i, &walk->packs) {
        const NamedPack *named = &walk->packs.items[i];
        named->pack->current = goes_on ? named->pack->members.items[position] : named->outer;
    }
    c->named_packs.count = walk->mark;
    return goes_on;
}

void check_packs_expanded(Checker *c, uint32_t mark)
{
    if (c->named_packs.count <= mark)
        return;
    const NamedPack *named = &c->named_packs.items[mark];
    diag_error(c->context, named->loc, "'%s' is a pack, and needs a '...' to expand it",
               pack_name(named->pack));
    c->named_packs.count = mark;
}

const Type *check_expansion_pattern(Checker *c, TemplateArgument element)
{
    return instance_placeholder(c, template_of_shape(c, TEMPLATE_EXPANSION),
                                (TemplateArguments){&element, 1, 1});
}

const TemplateArgument *expanded_pattern(const Type *type)
{
    const Instance *shape = type && type->kind == TYPE_PLACEHOLDER ? type->placeholder : NULL;
    if (!shape || !shape->generic || shape->generic->kind != TEMPLATE_EXPANSION)
        return NULL;
    return &shape->arguments.items[0];
}

static Symbol *new_member(Checker *c, SymbolKind kind, const Declarator *d)
{
    Symbol *member = NEW(c->context, Symbol);
    *member = (Symbol){.kind = kind, .name = d->name, .loc = d->loc, .type = type_error()};
    return member;
}

/* The pack goes into a scope of its own, which stays open around the function's body. */
void check_parameter_pack(Checker *c, const Declarator *d, VariableList members)
{
    Pack *pack = NEW(c->context, Pack);
    scope_add(c, scope_push(c, SCOPE_TEMPLATE), SYMBOL_PACK, d->name, d->loc)->pack = pack;
    pack->stand_in = new_member(c, SYMBOL_CONSTANT, d);
    pack->is_known = !members.count || !expanded_pattern(members.items[0]->type);
    VEC_FOR (i, &members) {
        Variable *parameter = members.items[i];
        parameter->name = parameter->full_name = name_format(c->context, "%s.%u", d->name->text, i);
        parameter->loc = d->loc;
        Symbol *member = new_member(c, SYMBOL_VARIABLE, d);
        member->variable = parameter;
        VEC_PUSH(c->context, &pack->members, member);
    }
}

Expr *check_pack_size(Checker *c, Loc loc, const Name *name)
{
    const Symbol *symbol = scope_lookup(c, NULL, name, LOOKUP_ANY);
    if (!symbol || symbol->kind != SYMBOL_PACK) {
        diag_error(c->context, loc, "'%s' is not a pack", name->text);
        return expr_error(c, loc);
    }
    const Pack *pack = symbol->pack;
    bool is_known = pack->is_known;
    VEC_FOR (i, &pack->members)
        is_known &= !expanded_pattern(pack->members.items[i]->type);
    if (!is_known)
        return expr_error(c, loc);
    return expr_constant(c, loc, type_scalar(c->context, SCALAR_UINT),
                         scalar_from_integer(FORMAT_U32, pack->members.count));
}
