/* Declares structs, classes, interfaces and enums. Each has a Record for its fields and a Scope for
 * its names. A base class is a leading field named `$super`. As in C, a tag is the name after
 * `struct` or `enum`. */
#include "front/check/declaration/declaration.h"
#include "front/check/expression/expression.h"
#include "front/check/lint/lint.h"
#include "front/check/template/template.h"

static Scope *new_record_scope(Checker *c, ScopeKind kind, Scope *parent, const Type *type)
{
    Scope *scope = scope_new(c, kind, parent);
    scope->name = type->record->name;
    scope->type = type;
    type->record->scope = scope;
    return scope;
}

const Type *struct_new(Checker *c, Scope *parent, const Name *full_name, Loc loc)
{
    const Type *type = type_new_struct(c->context, full_name, loc);
    new_record_scope(c, SCOPE_STRUCT, parent, type);
    return type;
}

/* A tag may share its name with a variable or a function of its scope. It is then kept in
 * `hidden_tags`, where only `struct name` finds it. */
static void declare_tag(Checker *c, Scope *scope, const Name *name, Loc loc, const Type *type)
{
    Symbol *symbol;
    if (scope_would_hide_tag(scope, name)) {
        symbol = NEW(c->context, Symbol);
        *symbol = (Symbol){.kind = SYMBOL_TYPE, .name = name, .loc = loc};
        map_put(c->context, &scope->hidden_tags, name, symbol);
    } else {
        symbol = scope_declare(c, scope, SYMBOL_TYPE, name, loc);
    }
    symbol->type = type;
    symbol->is_tag = true;
    type->record->scope->own_name = symbol;
}

static Symbol *find_tag(Checker *c, Scope *qualifier, const Name *name, TagUse use)
{
    if (qualifier || use == TAG_MENTIONED)
        return scope_lookup(c, qualifier, name, LOOKUP_TYPE);
    const Scope *home = scope_home(c->scope);
    Symbol *symbol = scope_find(home, name);
    return symbol && symbol->is_tag ? symbol : map_get(&home->hidden_tags, name);
}

static const Type *struct_of_tag(Checker *c, Loc loc, Scope *qualifier, const Name *name,
                                 TagUse use)
{
    Scope *home = scope_home(c->scope);
    if (!name)
        return struct_new(c, home, NULL, loc);

    const Symbol *symbol = find_tag(c, qualifier, name, use);
    if (symbol && symbol->type && symbol->type->kind == TYPE_STRUCT &&
        (symbol->is_tag || symbol->kind == SYMBOL_TEMPLATE)) {
        Record *record = symbol->type->record;
        if (use == TAG_DEFINED && record->scope->is_defined) {
            report_redefinition(c, record->name, loc, record->loc);
            return struct_new(c, home, record->name, loc);
        }
        if (use == TAG_DEFINED)
            record->loc = loc;
        return symbol->type;
    }
    if (symbol && use == TAG_MENTIONED) {
        diag_error(c->context, loc, "'%s' is not the name of a struct", name->text);
        return type_error();
    }
    if (qualifier)
        report_undeclared(c, loc, qualifier, name, "struct");

    while (use == TAG_MENTIONED && home->kind == SCOPE_STRUCT)
        home = scope_home(home->parent);
    const Type *type = struct_new(c, home, scope_full_name(c, home, name), loc);
    declare_tag(c, home, name, loc, type);
    return type;
}

const Type *check_struct_tag(Checker *c, const Declarator *tag, TagUse use, bool is_interface)
{
    const Type *type = struct_of_tag(c, tag->loc, tag->qualifier, tag->name, use);
    if (use == TAG_DEFINED) {
        type->record->annotations = check_annotations(c, &tag->annotations, SUBJECT_STRUCT);
        type->record->scope->is_interface = is_interface;
    }
    return type;
}

void check_begin_struct(Checker *c, const Type *type)
{
    frame_push(c);
    c->enclosure = (EnclosingSyntax){0};
    c->scope = type->record->scope;
    c->scope->is_defined = true;
    assert(!type->record->fields.count);
    type->record->fields = c->spare_fields;
    c->spare_fields = (Fields){0};
    c->around.open_structs++;
    c->around.has_named_dependent = false;
}

void check_inherit(Checker *c, const Type *type, Loc loc, const Type *base)
{
    Record *record = type->record;
    if (base->kind == TYPE_ERROR)
        return;
    if (base->kind != TYPE_STRUCT) {
        diag_error(c->context, loc, "a base must be a struct, not '%s'",
                   type_spelling(c->context, base));
        return;
    }
    /* An interface has no data, and calls are never made through one. */
    if (!check_complete(c, loc, base) || base->record->scope->is_interface)
        return;
    if (record->has_base) {
        diag_error(c->context, loc, "'%s' can have only one base that is not an interface",
                   type_spelling(c->context, type));
        return;
    }
    record->has_base = true;
    VEC_PUSH(c->context, &record->fields,
             (Field){.name = name_of(c->context, "$super"), .type = base, .loc = loc});
    record->scope->base = base->record->scope;
    record->scope->name_bits = UINT64_MAX;
    record->scope->has_dependent_base = c->around.has_named_dependent;
}

/* Sets the width of a bit field, which may be zero only if the field has no name. False after an
 * error. */
static bool check_bit_width(Checker *c, Field *field, Expr *width)
{
    const Type *type = field->type;
    int64_t bits = 0;
    check_language(c, width->loc, RULE_BIT_FIELDS, "bit fields");
    if (type->kind == TYPE_ERROR || !check_constant_integer(c, width, "a bit field's width", &bits))
        return false;
    if ((type->kind != TYPE_SCALAR && type->kind != TYPE_ENUM) ||
        type_scalar_class(type) == CLASS_FLOAT) {
        diag_error(c->context, field->loc,
                   "a bit field must be an integer, a bool or an enum, not '%s'",
                   type_spelling(c->context, type));
        return false;
    }
    uint32_t least = field->name != NULL, most = format_width(type_stored_format(type));
    if (bits < least || bits > most) {
        diag_error(c->context, width->loc, "a bit field of type '%s' must have %u to %u bits",
                   type_spelling(c->context, type), least, most);
        return false;
    }
    field->bit_width = (uint8_t)bits;
    return true;
}

static const Type *check_field_type(Checker *c, const Declarator *d)
{
    const char *problem = NULL;
    if (c->scope->is_interface)
        problem = "an interface cannot have data members";
    else if (d->is_auto)
        problem = "a struct's member cannot have the type 'auto'";
    else if (type_is_unsized(d->type))
        problem = "an array in a struct needs a length";
    else if (type_innermost(d->type)->kind == TYPE_STRING)
        problem = "a struct cannot hold a string";
    if (!problem)
        return check_value_type(c, d);
    diag_error(c->context, d->loc, "%s", problem);
    return type_error();
}

void check_field(Checker *c, const Declarator *d, Expr *width)
{
    const Type *type = c->scope->type;
    Record *record = type->record;
    Field field = {.name = d->name, .type = check_field_type(c, d), .loc = d->loc};
    field.qualifiers = check_qualifiers(c, d, SUBJECT_FIELD);
    orient_field(c, &field, d);
    field.annotations = check_annotations(c, &d->annotations, SUBJECT_FIELD);
    field.notes = d->annotations.notes;
    if (width && check_bit_width(c, &field, width) && !field.bit_width) {
        /* A zero-width bit field is not a member. It only makes the next bit field start a new
         * slot. */
        if (record->fields.count)
            VEC_LAST(&record->fields).closes_slot = true;
        return;
    }
    bool has_access = d->payload_readers || d->payload_writers;
    if (width && (d->annotations.semantic || has_access))
        lint_dxc_extension(c, d->loc, "semantics or payload qualifiers on bit fields");
    if (has_access)
        lint_dxc_payload_member(c, d);

    const Attribute *offset = attribute_find(field.annotations, ATTRIBUTE_OFFSET);
    if (offset || d->annotations.packoffset_loc) {
        field.has_offset = true;
        field.offset = offset ? (uint32_t)attribute_integer(offset, 0) : d->annotations.packoffset;
    }
    if (d->name) {
        Symbol *symbol = scope_declare(c, c->scope, SYMBOL_FIELD, d->name, d->loc);
        symbol->type = type;
        symbol->field = record->fields.count;
    } else {
        field.name = name_of(c->context, "$padding");
        field.is_padding = true;
    }
    VEC_PUSH(c->context, &record->fields, field);
}

void check_unnamed_member(Checker *c, Declarator d)
{
    d.name = name_format(c->context, "$unnamed%u", c->unnamed_members++);
    check_field(c, &d, NULL);
    for (const Symbol *inner = d.type->record->scope->latest; inner; inner = inner->previous) {
        if (inner->kind != SYMBOL_FIELD)
            continue;
        Symbol *symbol = scope_declare(c, c->scope, SYMBOL_FIELD, inner->name, inner->loc);
        symbol->type = c->scope->type;
        symbol->through = d.name;
    }
}

bool type_can_change_itself(const Type *type)
{
    type = type_innermost(type);
    return type->kind == TYPE_STRUCT && type->record->scope->can_change_itself;
}

/* Moves a complete struct's fields to immutable memory of their exact size. The vector that they
 * were gathered in is kept for the next struct. */
static void freeze_fields(Checker *c, Fields *fields)
{
    Fields gathered = *fields;
    RESERVE_IMMUTABLE(c->context, fields, gathered.count);
    VEC_FOR (i, fields)
        fields->items[i] = gathered.items[i];
    c->spare_fields = (Fields){gathered.items, 0, gathered.capacity};
}

void check_end_struct(Checker *c, const Type *type)
{
    frame_pop(c);
    Record *record = type->record;
    freeze_fields(c, &record->fields);
    type_complete(c->context, type);
    VEC_FOR (i, &record->fields)
        record->scope->can_change_itself |= type_can_change_itself(record->fields.items[i].type);
    VEC_PUSH(c->context, &c->unit->records, type);
    if (--c->around.open_structs)
        return;

    FunctionList methods = c->around.methods;
    c->around.methods = (FunctionList){0};
    VEC_FOR (i, &methods) {
        methods.items[i]->state->body.horizon = c->around.horizon;
        check_replay_body(c, methods.items[i]);
    }
}

bool check_complete(Checker *c, Loc loc, const Type *type)
{
    if (type->kind != TYPE_STRUCT || type->record->is_complete)
        return true;
    check_instantiate(c, loc, type);
    if (type->record->is_complete)
        return true;
    const char *name = type_spelling(c->context, type);
    if (type->record->scope->is_defined) {
        diag_error(c->context, loc, "'%s' is not complete until its closing brace", name);
    } else {
        diag_error(c->context, loc, "'%s' is declared but not defined", name);
        diag_note(c->context, type->record->loc, "it is declared here");
    }
    return false;
}

const Type *check_enum(Checker *c, const Declarator *d, bool is_scoped)
{
    check_language(c, d->loc, RULE_ENUMS, "enums");
    ScalarKind underlying = SCALAR_INT;
    if (d->type && d->type->kind == TYPE_SCALAR && type_scalar_class(d->type) != CLASS_FLOAT) {
        underlying = d->type->scalar;
    } else if (d->type && d->type->kind != TYPE_ERROR) {
        diag_error(c->context, d->loc, "an enum's underlying type must be an integer, not '%s'",
                   type_spelling(c->context, d->type));
    }

    Scope *home = scope_home(c->scope);
    const Symbol *earlier = d->name ? scope_find(home, d->name) : NULL;
    if (earlier && earlier->is_tag && earlier->type->kind == TYPE_ENUM &&
        !earlier->type->record->scope->count)
        return earlier->type; /* it had a forward declaration */

    const Type *type =
        type_new_enum(c->context, scope_full_name(c, home, d->name), d->loc, underlying);
    type->record->is_scoped_enum = is_scoped;
    type->record->is_typed_by_values = !is_scoped && !d->type;
    new_record_scope(c, SCOPE_ENUM, home, type)->is_defined = true;
    if (d->name)
        declare_tag(c, home, d->name, d->loc, type);
    return type;
}

const Type *check_enum_mention(Checker *c, Loc loc, const Type *type)
{
    if (type->kind == TYPE_ENUM || type_is_unknown(type))
        return type;
    diag_error(c->context, loc, "'%s' is not an enum", type_spelling(c->context, type));
    return type_error();
}

void check_begin_enum(Checker *c, const Type *type)
{
    frame_push(c);
    c->scope = type->record->scope;
}

/* An enum with no stated type has 64 bits only if a value needs them. */
static ScalarKind underlying_scalar(LiteralRange range)
{
    bool fits_32_bits = range.least >= INT32_MIN && range.most <= UINT32_MAX;
    return range.least < 0 && fits_32_bits ? SCALAR_INT : literal_range_scalar(range);
}

void check_enumerator(Checker *c, const Declarator *d, Expr *value)
{
    Scope *scope = c->scope;
    const Type *type = scope->type;
    const Symbol *last = scope->latest;
    int64_t next = 0;
    if (value)
        check_constant_integer(c, value, "an enumerator's value", &next);
    else if (last && last->kind == SYMBOL_CONSTANT)
        next = (int64_t)((uint64_t)scalar_integer(last->value) + 1);

    /* Until the closing brace an enumerator is a plain integer, so that later ones can be computed
     * from it. */
    Symbol *symbol = scope_declare(c, scope, SYMBOL_CONSTANT, d->name, d->loc);
    ScalarKind own = underlying_scalar((LiteralRange){next, next});
    symbol->type = type_scalar(c->context, type->record->is_typed_by_values ? own : type->scalar);
    symbol->value = scalar_from_integer(type_format(symbol->type), next);
    VEC_PUSH(c->context, &type->record->enumerators, ((Enumerator){d->name, next}));
    if (!type->record->is_scoped_enum) {
        Symbol *outer = scope_declare(c, scope->parent, SYMBOL_CONSTANT, d->name, d->loc);
        outer->value = symbol->value;
        outer->type = symbol->type;
    }
}

static void choose_underlying(const Scope *scope)
{
    LiteralRange range = {0};
    for (const Symbol *symbol = scope->latest; symbol; symbol = symbol->previous) {
        if (symbol->kind == SYMBOL_CONSTANT) {
            range.least = MIN(range.least, scalar_integer(symbol->value));
            range.most = MAX(range.most, scalar_integer(symbol->value));
        }
    }
    type_set_underlying(scope->type, underlying_scalar(range));
    scope->type->record->is_unsigned_enum = range.least == 0;
}

static void make_enumerator(Symbol *symbol, const Type *type)
{
    if (symbol->kind == SYMBOL_CONSTANT) {
        symbol->type = type;
        symbol->value = scalar_convert(symbol->value, type_format(type));
    }
}

void check_end_enum(Checker *c)
{
    const Scope *scope = c->scope;
    if (scope->type->record->is_typed_by_values)
        choose_underlying(scope);
    for (Symbol *symbol = scope->latest; symbol; symbol = symbol->previous) {
        make_enumerator(symbol, scope->type);
        if (symbol->kind == SYMBOL_CONSTANT && !scope->type->record->is_scoped_enum)
            make_enumerator(scope_find(scope->parent, symbol->name), scope->type);
    }
    frame_pop(c);
}
