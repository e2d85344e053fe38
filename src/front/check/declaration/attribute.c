/* Checks annotations in two steps. As the parser reads an attribute, check_attribute tests its
 * arguments against its row of attributes.def. Once it is known what is being declared,
 * check_annotations tests that each annotation may stand there. */
#include "front/check/declaration/declaration.h"
#include "front/check/expression/expression.h"
#include "front/check/lint/lint.h"

#include <string.h>

/* The values of the table's `applies to` column, as sets of Subject. */
enum {
    ON_LOOP = 1 << SUBJECT_LOOP,
    ON_BRANCH = 1 << SUBJECT_BRANCH,
    ON_FUNCTION = 1 << SUBJECT_FUNCTION,
    ON_PARAMETER = 1 << SUBJECT_PARAMETER,
    /* Bit 15 is no Subject, and marks attributes for node shaders. */
    ON_NODE = ON_FUNCTION | 1 << 15,
    ON_NODE_OR_PARAMETER = ON_NODE | ON_PARAMETER,
    ON_STRUCT = 1 << SUBJECT_STRUCT,
    ON_GLOBAL = 1 << SUBJECT_GLOBAL | 1 << SUBJECT_BLOCK,
    ON_FIELD = 1 << SUBJECT_FIELD | 1 << SUBJECT_GLOBAL,
    ON_VALUE = ON_FIELD | ON_FUNCTION | 1 << SUBJECT_LOCAL | 1 << SUBJECT_PARAMETER,
    ON_ANY = ON_VALUE | ON_GLOBAL | ON_STRUCT | 1 << SUBJECT_TYPE,
    ON_ANY_OR_STATEMENT = ON_ANY | 1 << SUBJECT_STATEMENT,
};

static const struct {
    uint16_t subjects;
    const char *arguments;
} rows[] = {
#define ATTRIBUTE(id, name, subjects, arguments) {ON_##subjects, arguments},
#include "front/ast/attributes.def"
#undef ATTRIBUTE
};

/* Pairs of attributes that cannot be used together. */
static const struct {
    AttributeKind first, second;
} exclusions[] = {
    {ATTRIBUTE_UNROLL, ATTRIBUTE_LOOP},
    {ATTRIBUTE_UNROLL, ATTRIBUTE_FASTOPT},
    {ATTRIBUTE_BRANCH, ATTRIBUTE_FLATTEN},
    {ATTRIBUTE_PUSH_CONSTANT, ATTRIBUTE_BINDING},
    {ATTRIBUTE_SHADER_RECORD_EXT, ATTRIBUTE_BINDING},
    {ATTRIBUTE_SHADER_RECORD_NV, ATTRIBUTE_BINDING},
    {ATTRIBUTE_EXT_BUILTIN_OUTPUT, ATTRIBUTE_EXT_BUILTIN_INPUT},
};

bool attribute_kind_find(const char *name, AttributeKind *kind)
{
    for (uint32_t i = 0; i < ATTRIBUTE_COUNT; i++) {
        if (ascii_equal_any_case(name, attribute_name((AttributeKind)i))) {
            *kind = (AttributeKind)i;
            return true;
        }
    }
    return false;
}

bool attribute_takes_name(AttributeKind kind)
{
    return rows[kind].arguments[0] == 'n';
}

void report_unknown_attribute(Checker *c, Loc loc, const char *name)
{
    diag_warning(c->context, WARNING_UNKNOWN_ATTRIBUTES, loc, "unknown attribute '%s' is ignored",
                 name);
    Speller speller = {.word = name};
    for (uint32_t i = 0; i < ATTRIBUTE_COUNT; i++)
        speller_offer(&speller, attribute_name((AttributeKind)i));
    diag_suggest(c->context, &speller);
}

static bool check_argument_count(Checker *c, const Attribute *attribute)
{
    const char *form = rows[attribute->kind].arguments;
    uint32_t least = (uint32_t)strcspn(form, "?*");
    uint32_t most = (uint32_t)strlen(form) - (strchr(form, '?') ? 1 : 0);
    if (strchr(form, '*'))
        most = UINT32_MAX;
    uint32_t count = attribute->arguments.count;
    if (count >= least && count <= most)
        return true;
    uint32_t bound = count < least ? least : most;
    const char *relation = count < least ? "at least " : "at most ";
    diag_error(c->context, attribute->loc, "attribute '%s' takes %s%u argument%s, not %u",
               attribute_name(attribute->kind), least == most ? "" : relation, bound,
               bound == 1 ? "" : "s", count);
    return false;
}

/* Converts an argument to what its letter in attributes.def asks for. Null after an error. */
static Expr *check_argument(Checker *c, const Attribute *attribute, char letter, Expr *argument)
{
    Loc loc = argument->loc;
    if (argument->type->kind == TYPE_ERROR)
        return NULL;
    if (letter == 'e')
        return fold_required(c, check_default_type(c, argument));
    if ((letter == 's' || letter == 'n') && argument->kind == EXPR_STRING)
        return argument;

    if (letter != 's' && argument->type->leaf_count == 1 && type_is_numeric(argument->type) &&
        (letter == 'f' || type_scalar_class(argument->type) != CLASS_FLOAT)) {
        argument = check_default_type(c, argument);
        const Scalar *value = evaluate(c, argument);
        const Type *type =
            type_scalar(c->context, letter == 'f' ? SCALAR_FLOAT : argument->type->scalar);
        if (value)
            return expr_constant(c, loc, type, scalar_convert(*value, type_format(type)));
    }
    const char *constant = letter == 'f' ? "a constant number" : "a constant integer";
    diag_error(c->context, loc, "this argument of attribute '%s' must be %s",
               attribute_name(attribute->kind), letter == 's' ? "a string" : constant);
    return NULL;
}

static bool is_wave_size(int64_t size)
{
    enum { NARROWEST = 4, WIDEST = 128 };
    return size >= NARROWEST && size <= WIDEST && !(size & (size - 1));
}

/* [WaveSize(least, most, preferred)] */
static void lint_dxc_wave_size(Checker *c, const Attribute *attribute)
{
    uint32_t count = attribute->arguments.count;
    int64_t sizes[3] = {0};
    for (uint32_t i = 0; i < count; i++) {
        sizes[i] = attribute_integer(attribute, i);
        if (!is_wave_size(sizes[i])) {
            diag_warning(c->context, WARNING_NOT_DXC, attribute->loc,
                         "DXC wants a wave's size to be a power of two from 4 to 128");
            return;
        }
    }
    if ((count > 1 && sizes[0] >= sizes[1]) ||
        (count > 2 && (sizes[2] < sizes[0] || sizes[2] > sizes[1]))) {
        diag_warning(
            c->context, WARNING_NOT_DXC, attribute->loc,
            "DXC wants the minimum size below the maximum, and the preferred one between them");
    }
}

static bool same_arguments(const Attribute *first, const Attribute *second)
{
    if (first->arguments.count != second->arguments.count)
        return false;
    VEC_FOR (i, &first->arguments) {
        if (first->arguments.items[i]->kind == EXPR_STRING
                ? attribute_string(first, i) != attribute_string(second, i)
                : attribute_integer(first, i) != attribute_integer(second, i))
            return false;
    }
    return true;
}

static void lint_dxc_attribute(Checker *c, const Annotations *annotations,
                               const Attribute *attribute)
{
    if (attribute->kind == ATTRIBUTE_WAVE_SIZE)
        lint_dxc_wave_size(c, attribute);
    else if (attribute->kind != ATTRIBUTE_SHADER)
        return;
    const Attribute *earlier = attribute_find(annotations, attribute->kind);
    if (earlier && !same_arguments(earlier, attribute)) {
        diag_warning(c->context, WARNING_NOT_DXC, earlier->loc,
                     "DXC does not let [%s] be given twice, differently",
                     attribute_name(attribute->kind));
        diag_note(c->context, attribute->loc, "here is the other");
    }
}

/* Whether this is `[unroll(2.5)]` or the like. As in DXC, such a loop is unrolled as if no count
 * were given. */
static bool has_real_count(const Attribute *attribute)
{
    const ExprList *arguments = &attribute->arguments;
    return attribute->kind == ATTRIBUTE_UNROLL && arguments->count == 1 &&
           type_is_numeric(arguments->items[0]->type) &&
           type_scalar_class(arguments->items[0]->type) == CLASS_FLOAT;
}

/* glslang takes `[numthreads(64)]` for `[numthreads(64, 1, 1)]`. */
static void complete_thread_counts(Checker *c, Attribute *attribute)
{
    const Type *type = type_scalar(c->context, SCALAR_INT);
    while (attribute->arguments.count && attribute->arguments.count < 3)
        VEC_PUSH(c->context, &attribute->arguments,
                 expr_constant(c, attribute->loc, type, (Scalar){FORMAT_I32, 1}));
}

void check_attribute(Checker *c, Annotations *annotations, Attribute attribute)
{
    if (attribute.kind == ATTRIBUTE_NUMTHREADS && has_rule(c->context, RULE_SHORT_NUMTHREADS))
        complete_thread_counts(c, &attribute);
    if (!check_argument_count(c, &attribute))
        return;
    if (has_real_count(&attribute)) {
        diag_warning(c->context, WARNING_ATTRIBUTE_TYPE, attribute.loc,
                     "the count of 'unroll' is not an integer, and is ignored");
        attribute.arguments.count = 0;
    }
    const char *form = rows[attribute.kind].arguments;
    VEC_FOR (i, &attribute.arguments) {
        if (*form == '?')
            form++;
        Expr *argument = check_argument(c, &attribute, *form, attribute.arguments.items[i]);
        if (!argument)
            return;
        attribute.arguments.items[i] = argument;
        if (form[1] != '*')
            form++;
    }
    LIMIT_CHECK(c->context, ANNOTATIONS, annotations->attributes.count + 1, attribute.loc);
    lint_dxc_attribute(c, annotations, &attribute);
    VEC_PUSH(c->context, &annotations->attributes, attribute);
    c->unit->has_inline_spirv |= attribute.kind == ATTRIBUTE_EXT_INSTRUCTION;
}

/* glslang adds the offset of `t0[2]` to the number, and DXC ignores it. */
uint32_t check_register_offset(Checker *c, Loc loc, Expr *value)
{
    value = check_convert(c, value, type_scalar(c->context, SCALAR_INT));
    int64_t offset = 0;
    if (check_constant_integer(c, value, "a register's offset", &offset) && offset < 0)
        diag_error(c->context, value->loc, "a register's offset cannot be negative");
    if (has_rule(c->context, RULE_REGISTER_OFFSETS))
        return (uint32_t)offset;
    if (offset > 0)
        diag_warning(c->context, WARNING_REGISTER_OFFSET, loc, "a register's offset is ignored");
    return 0;
}

void check_register(Checker *c, Annotations *annotations, RegisterAnnotation note)
{
    VEC_FOR (i, &annotations->registers) {
        const RegisterAnnotation *earlier = &annotations->registers.items[i];
        if (earlier->profile != note.profile || earlier->kind != note.kind)
            continue;
        if (earlier->number != note.number || earlier->space != note.space) {
            diag_error(c->context, note.loc, "this register contradicts an earlier one");
            diag_note(c->context, earlier->loc, "the earlier one is here");
        }
        return;
    }
    LIMIT_CHECK(c->context, ANNOTATIONS, annotations->registers.count + 1, note.loc);
    VEC_PUSH(c->context, &annotations->registers, note);
}

/* A misplaced attribute with a namespace, such as `vk::binding`, is an error. Any other is ignored
 * with a warning. */
static void report_misplaced(Checker *c, const Attribute *attribute, Subject subject)
{
    const char *name = attribute_name(attribute->kind);
    if (strchr(name, ':') && !has_rule(c->context, RULE_LOOSE_ATTRIBUTES)) {
        diag_error(c->context, attribute->loc, "attribute '%s' does not apply to %s", name,
                   subject_description(subject));
    } else {
        bool is_hint = rows[attribute->kind].subjects & (ON_LOOP | ON_BRANCH);
        diag_warning(c->context,
                     is_hint && c->function ? WARNING_ATTRIBUTE_STATEMENT
                                            : WARNING_IGNORED_ATTRIBUTES,
                     attribute->loc, "attribute '%s' does not apply to %s, and is ignored", name,
                     subject_description(subject));
    }
}

static void check_exclusions(Checker *c, const Annotations *annotations)
{
    for (uint32_t i = 0; i < COUNT_OF(exclusions); i++) {
        const Attribute *first = attribute_find(annotations, exclusions[i].first);
        if (first && attribute_find(annotations, exclusions[i].second)) {
            diag_error(c->context, first->loc, "attributes '%s' and '%s' cannot be used together",
                       attribute_name(first->kind), attribute_name(exclusions[i].second));
        }
    }
}

static void lint_dxc_node_attributes(Checker *c, const Annotations *annotations)
{
    const Attribute *shader = attribute_find(annotations, ATTRIBUTE_SHADER);
    if (shader && ascii_equal_any_case(attribute_string(shader, 0)->text, stage_name(STAGE_NODE)))
        return;
    for (uint32_t i = annotations->attributes.count; i-- > 0;) {
        const Attribute *attribute = &annotations->attributes.items[i];
        if ((rows[attribute->kind].subjects & ON_NODE) == ON_NODE) {
            diag_warning(c->context, WARNING_NOT_DXC, attribute->loc,
                         "DXC allows [%s] only with [shader(\"node\")]",
                         attribute_name(attribute->kind));
            return;
        }
    }
}

static const Annotations *keep_annotations(Checker *c, const Annotations *annotations,
                                           Subject subject)
{
    Annotations *kept = arena_copy(c->context, annotations, sizeof *annotations);
    kept->attributes.count = kept->attributes.capacity = 0;
    VEC_FOR (i, &annotations->attributes) {
        const Attribute *attribute = &annotations->attributes.items[i];
        if (rows[attribute->kind].subjects >> subject & 1)
            VEC_PUSH(c->context, &kept->attributes, *attribute);
        else
            report_misplaced(c, attribute, subject);
    }
    if (has_rule(c->context, RULE_LOOSE_ATTRIBUTES))
        return kept;

    if (subject == SUBJECT_FUNCTION)
        lint_dxc_node_attributes(c, kept);
    if (annotations->semantic)
        lint_dxc_semantic(c, annotations, subject);
    check_exclusions(c, kept);
    if (annotations->packoffset_loc && !(subject == SUBJECT_GLOBAL && c->enclosure.block)) {
        diag_error(c->context, annotations->packoffset_loc,
                   "'packoffset' applies only to a member of a cbuffer or a tbuffer");
    }
    if (annotations->registers.count && !(ON_FIELD >> subject & 1) && subject != SUBJECT_BLOCK &&
        subject != SUBJECT_PARAMETER) {
        diag_error(c->context, annotations->registers.items[0].loc,
                   "'register' does not apply to %s", subject_description(subject));
    }
    return kept;
}

const Annotations *check_annotations(Checker *c, const Annotations *annotations, Subject subject)
{
    bool has_any = annotations->attributes.count || annotations->semantic ||
                   annotations->registers.count || annotations->packoffset_loc ||
                   annotations->omits_texel || annotations->notes;
    return has_any ? keep_annotations(c, annotations, subject) : NULL;
}
