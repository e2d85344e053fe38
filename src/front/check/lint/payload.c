/* Ray payloads, and the `: read(...)` and `: write(...)` qualifiers that say which stages use each
 * member. SPIR-V has no use for those qualifiers, so a mistake in them is only a -Wnot-dxc
 * warning. */
#include "front/ast/intrinsic.h"
#include "front/check/lint/lint.h"

enum { CALLER = 1 << 0, ANY_HIT = 1 << 1, CLOSEST_HIT = 1 << 2, MISS = 1 << 3 };

/* The stages in the order that they run. `writers` are the stages whose writes this one can read,
 * and `readers` those that can read what it writes. */
static const struct {
    const char *name;
    uint8_t stage, writers, readers;
} stages[] = {
    {"caller", CALLER, CALLER | ANY_HIT | CLOSEST_HIT | MISS,
     CALLER | ANY_HIT | CLOSEST_HIT | MISS},
    {"anyhit", ANY_HIT, CALLER | ANY_HIT, CALLER | ANY_HIT | CLOSEST_HIT | MISS},
    {"closesthit", CLOSEST_HIT, CALLER | ANY_HIT, CALLER},
    {"miss", MISS, CALLER | ANY_HIT, CALLER},
};

void check_payload_access(Checker *c, Declarator *d, Loc loc, const Name *stage, bool is_write)
{
    for (uint32_t i = 0; stage && i < COUNT_OF(stages); i++) {
        if (name_is(stage, stages[i].name)) {
            *(is_write ? &d->payload_writers : &d->payload_readers) |= stages[i].stage;
            return;
        }
    }
    diag_warning(c->context, WARNING_NOT_DXC, loc,
                 "DXC wants 'caller', 'anyhit', 'closesthit' or 'miss' here");
}

void lint_dxc_payload_member(Checker *c, const Declarator *d)
{
    for (uint32_t i = 0; i < COUNT_OF(stages); i++) {
        if ((d->payload_readers & stages[i].stage) && !(d->payload_writers & stages[i].writers)) {
            diag_warning(c->context, WARNING_NOT_DXC, d->loc,
                         "'%s' reads this member, and DXC wants an earlier stage to write it",
                         stages[i].name);
        }
        if ((d->payload_writers & stages[i].stage) && !(d->payload_readers & stages[i].readers)) {
            diag_warning(c->context, WARNING_NOT_DXC, d->loc,
                         "'%s' writes this member, and DXC wants a later stage to read it",
                         stages[i].name);
        }
    }
}

void lint_dxc_ray_data(Checker *c, const Expr *call)
{
    const Type *type = call->intrinsic.operand_type;
    if (type->kind != TYPE_STRUCT) {
        diag_warning(c->context, WARNING_NOT_DXC, VEC_LAST(&call->intrinsic.arguments)->loc,
                     "DXC wants a struct for the last argument of '%s', not '%s'",
                     intrinsic_name(call->intrinsic.row), spelling_of(c, type));
    }
}
