/* Calls of intrinsics and of the methods of built-in objects. A name has one or more rows in
 * intrinsics.def, each with a signature. This file tries them in order with match.c, and takes
 * the first that fits, or explains why the nearest does not. */
#include "front/check/intrinsic/intrinsic.h"
#include "front/check/expression/expression.h"
#include "front/check/intrinsic/match.h"
#include "front/check/lint/lint.h"

static bool is_called_as_function(uint32_t row)
{
    return intrinsic_receivers(row) == ON_NOTHING || intrinsic_is_legacy_sampling(row);
}

/* The first row of the name, from this one on, that is of a method if `is_method`, and otherwise
 * of a function. */
static uint32_t row_from(const Checker *c, const Name *name, bool is_method, uint32_t row)
{
    while (row < INTRINSIC_COUNT && is_called_as_function(row) == is_method)
        row = intrinsic_next(c->intrinsics, name, row);
    return row;
}

static uint32_t first_row(Checker *c, const Name *name, bool is_method)
{
    if (!c->intrinsics) {
        c->intrinsics = NEW(c->context, IntrinsicIndex);
        intrinsic_index_rows(c->intrinsics);
    }
    return row_from(c, name, is_method, intrinsic_first(c->intrinsics, name));
}

static uint32_t next_row(const Checker *c, const Name *name, bool is_method, uint32_t row)
{
    return row_from(c, name, is_method, intrinsic_next(c->intrinsics, name, row));
}

bool intrinsic_exists(Checker *c, const Name *name)
{
    return first_row(c, name, false) < INTRINSIC_COUNT;
}

bool intrinsic_defers_to_functions(const Name *name)
{
    uint32_t row = 0;
    while (!name_is(name, intrinsic_name(row)) || !is_called_as_function(row))
        row++;
    return intrinsic_model(row).is_added;
}

void intrinsic_offer_names(Speller *speller)
{
    for (uint32_t row = 0; row < INTRINSIC_COUNT; row++) {
        if (is_called_as_function(row))
            speller_offer(speller, intrinsic_name(row));
    }
}

/* The arguments, with a method's object put first. */
static ExprList with_object(Checker *c, const Callee *callee, ExprList arguments)
{
    if (!callee->object)
        return arguments;
    ExprList all = {.count = arguments.count + 1};
    RESERVE_IMMUTABLE(c->context, &all, all.count);
    all.items[0] = callee->object;
    VEC_FOR (i, &arguments)
        all.items[i + 1] = arguments.items[i];
    return all;
}

/* The first row that fits, or else the first of those that come nearest. */
static IntrinsicMatch search_rows(Checker *c, const Callee *callee, ExprList arguments)
{
    bool is_method = callee->object != NULL;
    bool depends_on_values = false;
    IntrinsicMatch best = {.row = INTRINSIC_COUNT, .arguments = arguments};
    for (uint32_t row = first_row(c, callee->name, is_method); row < INTRINSIC_COUNT;
         row = next_row(c, callee->name, is_method, row)) {
        IntrinsicMatch match = match_row(c, row, callee->template_arguments, arguments);
        /* An earlier row may have failed because of a literal's value. */
        depends_on_values |= match.depends_on_values;
        match.depends_on_values = depends_on_values;
        if (match.mismatch == MISMATCH_NONE)
            return match;
        if (match.mismatch > best.mismatch)
            best = match;
    }
    return best;
}

enum { MOST_KEYED_ARGUMENTS = 4 };

typedef struct {
    const Name *name;
    const Type *types[MOST_KEYED_ARGUMENTS + 1]; /* first a method's object, or else null */
} CallKey;

typedef struct {
    CallKey key;
    IntrinsicMatch match; /* its arguments are those of the first call */
} CachedMatch;

static bool has_key(const void *kept, const void *key)
{
    return !memcmp(&((const CachedMatch *)kept)->key, key, sizeof(CallKey));
}

/* Returns false if the call cannot be cached, because its name and its arguments' types may not
 * decide the match for good. A struct, for one, may yet be completed. */
static bool make_key(const Callee *callee, ExprList arguments, CallKey *key, uint32_t *hash)
{
    uint32_t first = !callee->object;
    if (callee->template_arguments.count || first + arguments.count > COUNT_OF(key->types))
        return false;
    *key = (CallKey){.name = callee->name};
    *hash = callee->name->hash;
    VEC_FOR (i, &arguments) {
        const Type *type = key->types[first + i] = arguments.items[i]->type;
        if (type->record || (type->kind != TYPE_OBJECT && !type_is_numeric(type)) ||
            type_is_family(type, FAMILY_CONSTANTS))
            return false;
        *hash = hash_combine(*hash, (uintptr_t)type);
    }
    return true;
}

#ifndef NDEBUG
static bool search_agrees(Checker *c, const Callee *callee, const IntrinsicMatch *cached)
{
    IntrinsicMatch found = search_rows(c, callee, cached->arguments);
    return found.mismatch == MISMATCH_NONE && found.row == cached->row && found.t == cached->t &&
           found.object == cached->object && found.cost == cached->cost;
}
#endif

/* As search_rows, through a cache, since a shader calls a few intrinsics over and over with the
 * same types. */
static IntrinsicMatch find_match(Checker *c, const Callee *callee, ExprList arguments)
{
    CallKey key;
    uint32_t hash = 0;
    if (!make_key(callee, arguments, &key, &hash))
        return search_rows(c, callee, arguments);
    const CachedMatch *cached = set_find(&c->intrinsic_matches, hash, has_key, &key);
    if (cached) {
        IntrinsicMatch match = cached->match;
        match.arguments = arguments;
        assert(search_agrees(c, callee, &match));
        return match;
    }
    IntrinsicMatch match = search_rows(c, callee, arguments);
    if (match.mismatch == MISMATCH_NONE && !match.depends_on_values) {
        CachedMatch entry = {key, match};
        set_add(c->context, &c->intrinsic_matches, hash,
                arena_copy(c->context, &entry, sizeof entry));
    }
    return match;
}

ConversionCost intrinsic_cost(Checker *c, const Callee *callee, ExprList arguments)
{
    IntrinsicMatch match = find_match(c, callee, with_object(c, callee, arguments));
    bool fits = match.mismatch == MISMATCH_NONE && !intrinsic_lacks_texture(match.row, &arguments);
    return fits ? match.cost : NO_CONVERSION;
}

static void report_object(Checker *c, const Callee *callee)
{
    if (!callee->object) {
        diag_error(c->context, callee->loc, "'%s' needs a Direct3D 9 sampler of its dimension",
                   callee->name->text);
        diag_help(c->context, "call a texture's Sample method, or use 'hlspv glslang' with "
                              "--hlsl-dx9-compatible");
        return;
    }
    const Type *object = callee->object->type;
    diag_error(c->context, callee->loc, "'%s' has no method named '%s'",
               type_spelling(c->context, object), callee->name->text);
    Speller speller = {.word = callee->name->text};
    for (uint32_t row = 0; row < INTRINSIC_COUNT; row++) {
        if (receivers_include(intrinsic_receivers(row), object))
            speller_offer(&speller, intrinsic_name(row));
    }
    diag_suggest(c->context, &speller);
}

/* How many leading arguments the author did not write as such: a method's object, or the text that
 * a macro of <hlspv/test.h> gives its check. Messages do not count them. */
static uint32_t unwritten_count(const Callee *callee, uint32_t row)
{
    return callee->object || row == INTRINSIC_CHECK || intrinsic_class(row) == T_COMPARED;
}

/* Lists every count that some row of the name takes. */
static void report_count(Checker *c, const Callee *callee, const IntrinsicMatch *match)
{
    bool is_method = callee->object != NULL;
    uint32_t counts = 0, unwritten = unwritten_count(callee, match->row);
    for (uint32_t row = match->row; row < INTRINSIC_COUNT;
         row = next_row(c, callee->name, is_method, row)) {
        if (match->object && !receivers_include(intrinsic_receivers(row), match->object))
            continue;
        Signature signature = intrinsic_signature(row, match->object);
        for (uint32_t count = signature.required; count <= signature.count; count++)
            counts |= 1U << (count - unwritten);
    }
    const char *plural = counts == 1U << 1 ? "" : "s";
    Text list = {.context = c->context};
    for (uint32_t count = 0; counts; count++, counts >>= 1) {
        if (counts & 1)
            text_format(&list, "%s%u", !list.length ? "" : counts == 1 ? " or " : ", ", count);
    }
    diag_error(c->context, callee->loc, "'%s' takes %s%s argument%s, but has %u here",
               callee->name->text, text_string(&list),
               match->signature.is_variadic ? " or more" : "", plural,
               match->arguments.count - unwritten);
}

static void report_argument(Checker *c, const Callee *callee, const IntrinsicMatch *match)
{
    const Expr *argument = match->arguments.items[match->culprit];
    const Type *wanted = match_parameter_type(c, match, match->culprit);
    uint32_t number = match->culprit + 1 - unwritten_count(callee, match->row);
    const char *own = type_spelling(c->context, argument->type);
    if (wanted) {
        diag_error(c->context, callee->loc, "argument %u of '%s' must be '%s', not '%s'", number,
                   callee->name->text, type_spelling(c->context, wanted), own);
    } else {
        diag_error(c->context, callee->loc, "argument %u of '%s' cannot be '%s'", number,
                   callee->name->text, own);
    }
}

static void report_mismatch(Checker *c, const Callee *callee, const IntrinsicMatch *match)
{
    const char *name = callee->name->text;
    switch (match->mismatch) {
    case MISMATCH_OBJECT: report_object(c, callee); break;
    case MISMATCH_COUNT: report_count(c, callee, match); break;
    case MISMATCH_TEMPLATE:
        diag_error(c->context, callee->loc, "'%s' does not take these template arguments", name);
        break;
    case MISMATCH_CLASS: {
        const Type *type =
            callee->template_arguments.count && intrinsic_class(match->row) == T_STORED
                ? callee->template_arguments.items[0].type
                : match->arguments.items[match->culprit]->type;
        diag_error(c->context, callee->loc, "'%s' works on %s, not on '%s'", name,
                   type_class_description(intrinsic_class(match->row)),
                   type_spelling(c->context, type));
        break;
    }
    default: report_argument(c, callee, match); break;
    }
}

static bool check_pointer_cast(Checker *c, Loc loc, const IntrinsicMatch *match)
{
    const Type *from = match->arguments.items[0]->type;
    const Type *to = match->t;
    if (from->count && to->count > from->count) {
        diag_error(c->context, loc, "a cast cannot raise a pointer's alignment from %u to %u",
                   from->count, to->count);
        return false;
    }
    if (match->row == INTRINSIC_STATIC_CAST && from->element != to->element &&
        !type_base_distance(from->element, to->element)) {
        diag_error(c->context, loc, "'%s' is not a base of '%s'",
                   type_spelling(c->context, to->element),
                   type_spelling(c->context, from->element));
        diag_help(c->context, "use vk::reinterpret_pointer_cast");
        return false;
    }
    return true;
}

static bool has_error(const Callee *callee, ExprList arguments)
{
    VEC_FOR (i, &arguments) {
        if (arguments.items[i]->type->kind == TYPE_ERROR)
            return true;
    }
    return callee->template_arguments.count &&
           callee->template_arguments.items[0].type->kind == TYPE_ERROR;
}

static bool check_raw_texel(Checker *c, Loc loc, const Type *texture)
{
    const Type *texel = texture->element;
    if (texel->leaf_count == 1 && type_scalar_class(texel) == CLASS_UNSIGNED)
        return true;
    diag_error(c->context, loc, "'GatherRaw' needs texels of one unsigned integer, not of '%s'",
               spelling_of(c, texel));
    return false;
}

static Expr *check_match(Checker *c, const Callee *callee, IntrinsicMatch *match)
{
    if (match->row < INTRINSIC_COUNT && intrinsic_availability(match->row) == IN_NONE)
        return expr_reject(c, callee->loc, "'%s' has no equivalent in SPIR-V", callee->name->text);
    if (match->mismatch != MISMATCH_NONE) {
        report_mismatch(c, callee, match);
        return expr_error(c, callee->loc);
    }
    if (intrinsic_class(match->row) == T_POINTER && !check_pointer_cast(c, callee->loc, match))
        return expr_error(c, callee->loc);
    if (match->row == INTRINSIC_GATHER_RAW &&
        !check_raw_texel(c, callee->loc, match->arguments.items[0]->type))
        return expr_error(c, callee->loc);
    return match_build(c, callee->loc, match);
}

Expr *check_intrinsic(Checker *c, const Callee *callee, ExprList arguments)
{
    arguments = with_object(c, callee, arguments);
    if (has_error(callee, arguments))
        return expr_error(c, callee->loc);
    IntrinsicMatch match = find_match(c, callee, arguments);
    Expr *call = check_match(c, callee, &match);
    /* glslang's `abs` reads a `uint` as signed at run time, but leaves a constant one as it is. */
    if (call->kind == EXPR_INTRINSIC && call->intrinsic.row == INTRINSIC_ABS &&
        call->type->scalar == SCALAR_UINT && has_rule(c->context, RULE_ABS_SEES_A_SIGN))
        call = fold(c, call);
    if (call->kind == EXPR_INTRINSIC)
        lint_dxc_intrinsic(c, call, arguments);
    return call;
}
