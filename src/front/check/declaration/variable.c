/* Declares variables, constant buffers and typedefs.
 *
 * A variable is checked in two steps, because its name is in scope in its own initializer.
 * check_begin_variable decides its storage and declares it. check_end_variable takes the
 * initializer, which may complete its type, and adds a global to the Unit. */
#include "front/check/declaration/declaration.h"
#include "front/check/expression/expression.h"
#include "front/check/lint/lint.h"

void check_begin_declarator(Checker *c, Declarator *d)
{
    frame_push(c);
    if (d->qualifier && (check_inside(c) != INSIDE_NAMESPACE || d->is_typedef)) {
        diag_error(c->context, d->loc, "the name '%s' cannot be qualified here", d->name->text);
        d->qualifier = NULL;
    }
    if (d->qualifier)
        check_enter_qualifier(c, d->qualifier);
}

void check_end_declarator(Checker *c)
{
    frame_pop(c);
}

void check_lone_specifiers(Checker *c, const Declarator *d)
{
    const Record *record = d->type->record;
    bool is_unnamed = d->type->kind == TYPE_STRUCT && !record->name;
    if (is_unnamed && c->scope->kind == SCOPE_STRUCT) {
        check_unnamed_member(c, *d);
    } else if (is_unnamed && !has_rule(c->context, RULE_UNNAMED_DECLARATIONS)) {
        diag_error(c->context, d->loc, "a struct with no name must declare a variable");
    } else if (!record && d->qualifiers) {
        diag_error(c->context, d->loc, "this declaration needs a name");
    } else if (!record && d->type->kind != TYPE_ERROR) {
        diag_warning(c->context, WARNING_MISSING_DECLARATIONS, d->loc, "this declares nothing");
    }
}

Variable *variable_new(Checker *c, const Declarator *d, Storage storage)
{
    /* A local never changes after its function is checked, so it can be in immutable memory. The
     * exception is a local of a `constexpr` function, to which each evaluated call binds a
     * value. */
    bool is_immutable =
        storage == STORAGE_LOCAL && c->function && !c->function->state->is_constexpr;
    Variable *variable =
        is_immutable ? NEW_IMMUTABLE(c->context, Variable) : NEW(c->context, Variable);
    variable->name = variable->full_name = d->name;
    variable->type = d->type;
    variable->written_scalar = d->written_scalar;
    variable->dependence = (uint8_t)d->dependence;
    variable->storage = storage;
    variable->loc = d->loc;
    variable->id = c->unit->variable_count++;
    return variable;
}

const Type *check_value_type(Checker *c, const Declarator *d)
{
    const Type *type = d->type;
    const char *name = d->name ? d->name->text : "this declaration";
    if (type->kind == TYPE_VOID) {
        diag_error(c->context, d->loc, "'%s' cannot have the type 'void'", name);
        return type_error();
    }
    lint_precision(c, d->loc, type);
    if (type->kind != TYPE_STRUCT)
        return type;
    if (type->record->scope->is_interface) {
        diag_error(c->context, d->loc, "'%s' cannot have the type of the interface '%s'", name,
                   type_spelling(c->context, type));
        diag_help(c->context, "use a class that implements it, or a template");
        return type_error();
    }
    return check_complete(c, d->loc, type) ? type : type_error();
}

static Storage storage_of(Checker *c, const Declarator *d, Qualifiers qualifiers, const Scope *home)
{
    if ((qualifiers & QUALIFIER_GROUPSHARED) && c->enclosure.block &&
        !has_rule(c->context, RULE_GROUPSHARED_IN_CBUFFER)) {
        diag_warning(c->context, WARNING_IGNORED_QUALIFIERS, d->loc,
                     "'groupshared' is ignored inside a constant buffer");
        return STORAGE_UNIFORM;
    }
    if ((qualifiers & QUALIFIER_GROUPSHARED) && c->enclosure.block)
        lint_glslang_value(c->context, RULE_GROUPSHARED_IN_CBUFFER, d->loc);
    if (qualifiers & QUALIFIER_GROUPSHARED)
        return STORAGE_GROUPSHARED;
    if (home->kind == SCOPE_BLOCK)
        return qualifiers & QUALIFIER_STATIC ? STORAGE_STATIC : STORAGE_LOCAL;
    if (home->kind == SCOPE_STRUCT)
        return STORAGE_STATIC;
    bool has_id = attribute_find(&d->annotations, ATTRIBUTE_CONSTANT_ID);
    bool id_prevails =
        has_id && qualifiers & QUALIFIER_CONST && has_rule(c->context, RULE_STATIC_SPECIALIZATION);
    if (qualifiers & QUALIFIER_STATIC && !id_prevails)
        return STORAGE_STATIC;
    if (has_id)
        return STORAGE_SPECIALIZATION;
    /* An instance of a variable template is static: as a uniform it would have no name for the
     * application to bind. */
    return c->scope->kind == SCOPE_TEMPLATE ? STORAGE_STATIC : STORAGE_UNIFORM;
}

Variable *check_new_variable(Checker *c, const Declarator *d)
{
    const Scope *home = scope_home(c->scope);
    Subject subject = home->kind == SCOPE_BLOCK ? SUBJECT_LOCAL : SUBJECT_GLOBAL;
    Qualifiers qualifiers = check_qualifiers(c, d, subject);
    if (d->is_constexpr)
        qualifiers |= QUALIFIER_CONST | (subject == SUBJECT_GLOBAL ? QUALIFIER_STATIC : 0);

    Variable *variable = variable_new(c, d, storage_of(c, d, qualifiers, home));
    variable->full_name = scope_variable_name(c, home, d->name);
    variable->type = check_value_type(c, d);
    variable->awaits_type = d->is_auto;
    variable->qualifiers = qualifiers;
    if (type_has_matrix(variable->type))
        orient_variable(c, variable, d);
    variable->annotations = check_annotations(c, &d->annotations, subject);
    variable->is_global = subject == SUBJECT_GLOBAL;
    if ((variable->type->holds & HOLDS_HIT) && variable->storage != STORAGE_LOCAL &&
        variable->storage != STORAGE_STATIC)
        diag_error(c->context, d->loc, "only a local or a static variable can hold a HitObject");
    lint_dxc_variable(c, d);
    return variable;
}

/* Whether a static member's definition gives it the type that its declaration gave. */
static bool check_same_member_type(Checker *c, Loc loc, const Variable *variable, const Type *type)
{
    const Type *declared = variable->type;
    bool one_lacks_length = type->kind == TYPE_ARRAY && type->element == declared->element &&
                            (type_is_unsized(type) || type_is_unsized(declared));
    if (type == declared || type_is_unknown(type) || type_is_unknown(declared) || one_lacks_length)
        return true;
    diag_error(c->context, loc, "'%s' is defined as '%s' but was declared as '%s'",
               variable->full_name->text, type_spelling(c->context, type),
               type_spelling(c->context, declared));
    diag_note(c->context, variable->loc, "it was declared here");
    return false;
}

/* `type S::name = value;` defines a static member that the struct declared. */
static Variable *begin_static_member(Checker *c, const Declarator *d)
{
    const Symbol *symbol = scope_find(d->qualifier, d->name);
    Variable *variable = symbol && symbol->kind == SYMBOL_VARIABLE ? symbol->variable : NULL;
    if (!variable) {
        report_undeclared(c, d->loc, d->qualifier, d->name, "static member");
    } else if (check_same_member_type(c, d->loc, variable, d->type)) {
        if (!variable->type->count && !variable->type->length && !d->is_auto)
            variable->type = d->type;
        return variable;
    }
    return variable_new(c, d, STORAGE_STATIC);
}

static void declare_variable(Checker *c, const Declarator *d, Variable *variable)
{
    variable->awaits_name = false;
    if (!variable->is_global)
        lint_shadowing(c, d->loc, d->name);
    bool outlives_loop = c->enclosure.in_leaking_for;
    Symbol *symbol = outlives_loop ? scope_add(c, c->scope, SYMBOL_VARIABLE, d->name, d->loc)
                                   : scope_declare(c, c->scope, SYMBOL_VARIABLE, d->name, d->loc);
    symbol->variable = variable;
    if (c->enclosure.block && c->scope != c->global)
        map_put(c->context, &c->buffer_members, d->name, symbol);
    symbol->may_repeat = outlives_loop;
    symbol->owner = variable->storage == STORAGE_LOCAL ? c->function : NULL;
}

Variable *check_begin_variable(Checker *c, const Declarator *d)
{
    if (d->qualifier)
        return begin_static_member(c, d);
    Variable *variable = check_new_variable(c, d);
    variable->awaits_name = has_rule(c->context, RULE_OUTER_NAME_IN_INITIALIZER) &&
                            scope_lookup(c, NULL, d->name, LOOKUP_ANY);
    if (variable->awaits_name)
        c->awaited_name = d->name;
    else
        declare_variable(c, d, variable);
    return variable;
}

static void initialize(Checker *c, const Declarator *d, Variable *variable, Expr *initializer)
{
    if (d->is_auto && initializer->kind == EXPR_BRACES) {
        diag_error(c->context, d->loc, "the type of '%s' cannot be deduced from braces",
                   d->name->text);
        return;
    }
    variable->dependence = (uint8_t)d->dependence;
    if (d->is_auto) {
        initializer = check_default_type(c, initializer);
        Declarator deduced = {.loc = d->loc, .name = d->name, .type = initializer->type};
        const Type *type = check_value_type(c, &deduced);
        if (d->qualifier)
            check_same_member_type(c, d->loc, variable, type);
        variable->type = type;
        variable->qualifiers = check_orient(c, variable->type, variable->qualifiers);
    }
    if (variable->type->kind == TYPE_STRING && initializer->kind == EXPR_STRING) {
        variable->initializer = initializer;
        return;
    }
    if (variable->type->kind == TYPE_ERROR)
        return;

    lint_comma_list(c, WARNING_COMMA_IN_INIT, initializer, variable->type);
    lint_coherence(c, initializer, variable->qualifiers);
    variable->initializer = check_initializer(c, &variable->type, initializer);
    lint_initializer(c, variable);
    bool is_const = (variable->qualifiers & QUALIFIER_CONST) && !type_has_mutable(variable->type);
    if (is_const && variable->storage == STORAGE_UNIFORM &&
        has_rule(c->context, RULE_CONST_GLOBALS_ARE_STATIC) &&
        !(variable->qualifiers & QUALIFIER_UNIFORM) && !c->enclosure.block) {
        variable->storage = STORAGE_STATIC;
        lint_glslang_value(c->context, RULE_CONST_GLOBALS_ARE_STATIC, d->loc);
    }
    if (is_const && (variable->storage == STORAGE_LOCAL || variable->storage == STORAGE_STATIC)) {
        uint32_t earlier_reads = c->provisional_reads;
        variable->constant = evaluate(c, variable->initializer);
        variable->is_provisional = c->provisional_reads != earlier_reads;
    }
    if (is_const && variable->initializer->type->kind == TYPE_ERROR)
        variable->type = type_error(); /* so that its uses as a constant are not reported too */
}

static bool starts_as_zero(const Checker *c, const Variable *variable)
{
    return variable->qualifiers & QUALIFIER_CONST && type_holds_only_numbers(variable->type) &&
           (variable->storage == STORAGE_LOCAL || variable->storage == STORAGE_SPECIALIZATION) &&
           has_rule(c->context, RULE_UNSET_CONSTANTS_ARE_ZERO);
}

static void check_missing_initializer(Checker *c, const Declarator *d, Variable *variable)
{
    const Type *type = variable->type;
    const char *name = variable->name->text;
    bool is_declared_member = !d->qualifier && c->scope->kind == SCOPE_STRUCT;
    if (d->is_auto) {
        diag_error(c->context, d->loc, "'%s' needs an initializer to take its type from", name);
    } else if (type_is_unsized(type) && !is_declared_member &&
               !(variable->storage == STORAGE_UNIFORM &&
                 (type->holds & (HOLDS_RESOURCE | HOLDS_OPAQUE)))) {
        diag_error(c->context, d->loc, "the array '%s' needs a length or an initializer", name);
        variable->type = type_error();
    } else if (starts_as_zero(c, variable)) {
        initialize(c, d, variable, check_braces(c, d->loc, (ExprList){0}));
    }
}

/* These attributes describe what the application supplies, so a static or groupshared variable
 * cannot have them. */
static void refuse_interface_attributes(Checker *c, const Variable *variable)
{
    static const AttributeKind external[] = {ATTRIBUTE_CONSTANT_ID, ATTRIBUTE_PUSH_CONSTANT,
                                             ATTRIBUTE_INPUT_ATTACHMENT_INDEX, ATTRIBUTE_BINDING};
    for (uint32_t i = 0; i < COUNT_OF(external); i++) {
        if (attribute_find(variable->annotations, external[i])) {
            diag_error(c->context, variable->loc, "'%s' is %s, so it cannot have attribute '%s'",
                       variable->name->text,
                       variable->storage == STORAGE_STATIC ? "static" : "groupshared",
                       attribute_name(external[i]));
        }
    }
}

static void check_builtin_variable(Checker *c, const Variable *variable)
{
    const Attribute *input = attribute_find(variable->annotations, ATTRIBUTE_EXT_BUILTIN_INPUT);
    const Attribute *attribute =
        input ? input : attribute_find(variable->annotations, ATTRIBUTE_EXT_BUILTIN_OUTPUT);
    if (!attribute)
        return;
    const void *builtin = MAP_KEY((uint32_t)attribute_integer(attribute, 0));
    const Attribute *earlier = map_get(&c->builtin_variables, builtin);
    map_put(c->context, &c->builtin_variables, builtin, attribute);
    if (earlier && earlier->kind != attribute->kind) {
        diag_error(c->context, attribute->loc,
                   "one built-in cannot be both an input and an output");
        diag_note(c->context, earlier->loc, "it is declared the other way here");
    }
    if (variable->storage != STORAGE_STATIC ||
        (input && !(variable->qualifiers & QUALIFIER_CONST))) {
        diag_error(c->context, variable->loc, "'%s' must be '%s' to have attribute '%s'",
                   variable->name->text, input ? "static const" : "static",
                   attribute_name(attribute->kind));
    }
}

/* Adds a global to the Unit. Statics are initialized in the order of that list, so a static member
 * is added where it is defined, and not where it is declared. */
static void list_global(Checker *c, const Declarator *d, Variable *variable)
{
    if (d->qualifier) {
        map_put(c->context, &c->defined_statics, variable, variable);
    } else if (c->scope->kind == SCOPE_STRUCT && !variable->initializer) {
        VEC_PUSH(c->context, &c->undefined_statics, variable);
        return;
    }
    VEC_PUSH(c->context, &c->unit->globals, variable);
    if (has_rule(c->context, RULE_GLSLANG_PACKING) && c->scope->kind != SCOPE_STRUCT)
        lint_glslang_member(c, variable);
    if (c->enclosure.block && variable->storage == STORAGE_UNIFORM) {
        variable->block = c->enclosure.block;
        VEC_PUSH(c->context, &variable->block->members, variable);
    }
}

/* No rule says how a long vector would be packed into the 16-byte rows of a constant buffer. */
static void refuse_long_uniform(Checker *c, const Variable *variable)
{
    if (!type_holds_long_vector(variable->type) ||
        attribute_find(variable->annotations, ATTRIBUTE_PUSH_CONSTANT))
        return;
    diag_error(c->context, variable->loc,
               "'%s' is in a constant buffer, which cannot hold a long vector",
               variable->name->text);
    diag_help(c->context, "read it from a StructuredBuffer or a ByteAddressBuffer");
}

void check_end_variable(Checker *c, const Declarator *d, Variable *variable, Expr *initializer)
{
    variable->awaits_type = false;
    c->awaited_name = NULL;
    if (variable->awaits_name)
        declare_variable(c, d, variable);
    if (d->qualifier && (variable->initializer || map_get(&c->defined_statics, variable))) {
        if (initializer && in_explicit_specialization(c->scope))
            initialize(c, d, variable, initializer);
        else if (initializer)
            report_redefinition(c, variable->full_name, d->loc, variable->loc);
        return;
    }
    if (initializer)
        initialize(c, d, variable, initializer);
    else
        check_missing_initializer(c, d, variable);
    if (d->is_constexpr)
        check_constexpr_variable(c, variable);
    if (variable->type->kind == TYPE_ERROR || type_innermost(variable->type)->kind == TYPE_STRING)
        return;

    if (variable->storage == STORAGE_UNIFORM)
        refuse_long_uniform(c, variable);
    if (variable->initializer && variable->storage == STORAGE_UNIFORM) {
        diag_warning(c->context, WARNING_VK_IGNORED_FEATURES, d->loc,
                     "the initializer of '%s' is ignored, for the application supplies its value",
                     d->name->text);
        diag_help(c->context, "declare it 'static const' to make it a constant of the shader");
        keep_uniform_default(c, variable);
        variable->initializer = NULL;
    }
    if (variable->initializer && variable->storage == STORAGE_GROUPSHARED) {
        diag_warning(c->context, WARNING_IGNORED_INITIALIZER, d->loc,
                     "the initializer of '%s' is ignored, for groupshared memory starts undefined",
                     d->name->text);
        diag_help(c->context, "let one thread assign it, and put a barrier after that");
        variable->initializer = NULL;
    }
    if (variable->initializer && variable->storage == STORAGE_SPECIALIZATION)
        variable->initializer = fold_required(c, variable->initializer);
    if (variable->storage == STORAGE_STATIC || variable->storage == STORAGE_GROUPSHARED)
        refuse_interface_attributes(c, variable);
    check_builtin_variable(c, variable);
    if (variable->is_global)
        list_global(c, d, variable);
}

/* Turns a uniform that the shader assigns to into a static, since expressions already point to it.
 * Returns a new uniform that takes its place in the buffer and initializes it. */
static Variable *split_uniform(Checker *c, Variable *variable)
{
    Variable *uniform = arena_copy(c->context, variable, sizeof *variable);
    uniform->id = c->unit->variable_count++;
    uniform->is_written = false;
    for (uint32_t i = 0; uniform->block && i < uniform->block->members.count; i++) {
        if (uniform->block->members.items[i] == variable)
            uniform->block->members.items[i] = uniform;
    }
    variable->storage = STORAGE_STATIC;
    variable->block = NULL;
    variable->annotations = NULL;
    variable->initializer = check_variable(c, variable->loc, uniform);
    return uniform;
}

void check_written_uniforms(Checker *c)
{
    VariableList globals = {0};
    VEC_FOR (i, &c->unit->globals) {
        Variable *variable = c->unit->globals.items[i];
        if (variable->storage == STORAGE_UNIFORM && variable->is_written &&
            type_holds_only_numbers(variable->type))
            VEC_PUSH(c->context, &globals, split_uniform(c, variable));
        VEC_PUSH(c->context, &globals, variable);
    }
    c->unit->globals = globals;
}

void check_begin_buffer(Checker *c, const Declarator *d, bool is_texture)
{
    BufferBlock *block = NEW(c->context, BufferBlock);
    block->name = d->name;
    block->loc = d->loc;
    block->is_texture = is_texture;
    block->orientation = check_qualifiers(c, d, SUBJECT_BLOCK) & ORIENTATIONS;
    block->annotations = check_annotations(c, &d->annotations, SUBJECT_BLOCK);
    lint_dxc_registers(c, d, is_texture ? "t" : "b");
    VEC_PUSH(c->context, &c->unit->blocks, block);
    frame_push(c);
    c->enclosure.block = block;
}

void check_end_buffer(Checker *c)
{
    lint_packoffsets(c, c->enclosure.block);
    frame_pop(c);
}

/* Whether a typedef gives a built-in type's name another shape. Headers shared with C++ may well
 * say `typedef float half;`, but not `typedef float2 half;`. */
static bool reshapes_builtin(Checker *c, const Declarator *d)
{
    const Symbol *builtin = predeclared_find(c, d->name);
    if (!builtin || type_is_unknown(d->type))
        return false;
    if (builtin->kind != SYMBOL_TYPE)
        return builtin->kind == SYMBOL_TEMPLATE;
    return builtin->type->kind != d->type->kind || builtin->type->leaf_count != d->type->leaf_count;
}

void check_typedef(Checker *c, const Declarator *d)
{
    Qualifiers qualifiers = check_qualifiers(c, d, SUBJECT_TYPE);
    const Symbol *earlier = scope_find(c->scope, d->name);
    if (d->is_auto)
        diag_error(c->context, d->loc, "'auto' can only be the type of a variable");
    if (d->is_typedef && c->scope->kind == SCOPE_STRUCT) {
        lint_dxc_extension(c, d->loc, "typedefs inside a struct");
        diag_help(c->context, "write 'using %s = ...;'", d->name->text);
    }
    if (!earlier && c->scope == c->global && !has_rule(c->context, RULE_TYPE_NAMES_ARE_FREE) &&
        reshapes_builtin(c, d))
        diag_error(c->context, d->loc, "'%s' is a built-in type", d->name->text);
    if (earlier && earlier->kind == SYMBOL_TYPE && earlier->type == d->type)
        return;
    if (d->type->record && !d->type->record->name) /* typedef struct { ... } name; */
        d->type->record->name = scope_full_name(c, c->scope, d->name);

    Symbol *symbol = scope_declare(c, c->scope, SYMBOL_TYPE, d->name, d->loc);
    symbol->type = d->type;
    symbol->qualifiers = orient_typedef(c, d, qualifiers);
    symbol->has_fixed_type = d->dependence == DEPENDS_NOT;
    symbol->annotations = check_annotations(c, &d->annotations, SUBJECT_TYPE);
}
