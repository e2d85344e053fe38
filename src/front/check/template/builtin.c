/* The built-in templates: vectors, matrices, objects such as `Texture2D<T>`, and the types of
 * inline SPIR-V. They have no tokens to replay. The first part of the file makes a type from
 * arguments, and the second recovers the arguments from a type, for deduction. */
#include "front/ast/intrinsic.h"
#include "front/check/declaration/declaration.h"
#include "front/check/intrinsic/intrinsic.h"
#include "front/check/lint/lint.h"
#include "front/check/template/template.h"

/* One use of a built-in template. */
typedef struct {
    Checker *checker;
    const Template *generic;
    Loc loc;
    TemplateArguments arguments;
    bool failed;
} BuiltinUse;

/* vk::integral_constant and vk::Literal are SPIR-V types with this opcode and one operand. */
enum { OPCODE_OF_OPERAND = 0 };

static void reject(BuiltinUse *a, uint32_t index, const char *wanted)
{
    Context *context = a->checker->context;
    const TemplateArgument *argument = &a->arguments.items[index];
    if (!a->failed) {
        diag_error(
            context, argument->loc, "this argument of '%s' must be %s%s", a->generic->name->text,
            wanted,
            argument->kind != ARGUMENT_TYPE
                ? ""
                : string_format(context, ", not '%s'", type_spelling(context, argument->type)));
    }
    a->failed = true;
}

static bool check_count(BuiltinUse *a, uint32_t least, uint32_t most)
{
    uint32_t count = a->arguments.count;
    if (count >= least && count <= most)
        return true;
    uint32_t bound = count < least ? least : most;
    const char *relation = count < least ? "at least " : "at most ";
    diag_error(a->checker->context, a->loc, "'%s' takes %s%u template argument%s, not %u",
               a->generic->name->text, least == most ? "" : relation, bound, bound == 1 ? "" : "s",
               count);
    a->failed = true;
    return false;
}

/* The integer argument at `index`, which must lie from `least` to `most`; `absent` if it was left
 * out. */
static uint32_t number_at(BuiltinUse *a, uint32_t index, uint32_t least, uint32_t most,
                          uint32_t absent)
{
    if (index >= a->arguments.count)
        return absent;
    const TemplateArgument *argument = &a->arguments.items[index];
    int64_t value = argument->kind == ARGUMENT_VALUE ? scalar_integer(argument->value) : -1;
    if (value >= least && value <= most)
        return (uint32_t)value;
    reject(a, index,
           most == UINT32_MAX
               ? "an unsigned integer"
               : string_format(a->checker->context, "an integer from %u to %u", least, most));
    return least;
}

static const Type *type_at(BuiltinUse *a, uint32_t index)
{
    const TemplateArgument *argument = &a->arguments.items[index];
    if (argument->kind == ARGUMENT_VALUE || argument->type->kind == TYPE_VOID)
        reject(a, index, "the type of a value");
    return argument->type;
}

static uint32_t vector_length(BuiltinUse *a)
{
    Context *context = a->checker->context;
    if (front_options(context)->model_tier >= MODEL_WITH_LONG_VECTORS)
        return number_at(a, 1, 1, LONG_VECTOR_LENGTH, SHORT_VECTOR_LENGTH);
    bool had_failed = a->failed;
    uint32_t length = number_at(a, 1, 1, SHORT_VECTOR_LENGTH, SHORT_VECTOR_LENGTH);
    if (a->failed && !had_failed)
        diag_help(context, "from Shader Model 6.9 on, a vector can have %d components",
                  LONG_VECTOR_LENGTH);
    return length;
}

static const Type *apply_numeric(BuiltinUse *a, Qualifiers *qualifiers)
{
    Context *context = a->checker->context;
    bool is_matrix = a->generic->kind == TEMPLATE_MATRIX;
    ScalarKind scalar = SCALAR_FLOAT;
    if (check_count(a, 0, is_matrix ? 3 : 2) && a->arguments.count) {
        const TemplateArgument *first = &a->arguments.items[0];
        if (first->kind == ARGUMENT_VALUE ||
            (first->type->kind != TYPE_SCALAR && first->type->kind != TYPE_ENUM))
            reject(a, 0, "a scalar type");
        scalar = first->type->scalar;
        *qualifiers = first->qualifiers & NORMALIZATIONS;
    }
    if (!is_matrix)
        return type_vector(context, scalar, vector_length(a));
    uint32_t rows = number_at(a, 1, 1, 4, 4);
    return type_matrix(context, scalar, rows, number_at(a, 2, 1, 4, 4));
}

/* Whether all the leaves of the type have one scalar kind, as a texel's must. `*first` remembers
 * the first leaf. */
static bool has_one_scalar_kind(const Type *type, const Type **first)
{
    type = type_innermost(type);
    if (type->kind != TYPE_STRUCT) {
        *first = *first ? *first : type;
        return type_is_numeric(type) && type->scalar == (*first)->scalar;
    }
    VEC_FOR (i, &type->record->fields) {
        if (!has_one_scalar_kind(type->record->fields.items[i].type, first))
            return false;
    }
    return true;
}

static void check_texel(BuiltinUse *a, const Type *type)
{
    const Type *first = NULL;
    bool is_plain = type_is_numeric(type) && type->kind != TYPE_MATRIX;
    if (type_is_long_vector(type))
        reject(a, 0, "a scalar or a vector of up to four");
    else if (!is_plain &&
             !(has_rule(a->checker->context, RULE_STRUCT_TEXELS) && type->leaf_count >= 1 &&
               type->leaf_count <= 4 && has_one_scalar_kind(type, &first)))
        reject(a, 0, "a scalar or a vector");
}

static const Type *check_element(BuiltinUse *a, const ObjectInfo *info)
{
    const Type *type = type_at(a, 0);
    if (!a->failed && type_is_patches(type))
        reject(a, 0, "a type that can be stored");
    if (a->failed)
        return type;
    if (info->family == FAMILY_POINTER) { /* it may point to a struct that is not complete */
        check_instantiate(a->checker, a->loc, type);
        return type;
    }
    if (!check_complete(a->checker, a->arguments.items[0].loc, type))
        a->failed = true;
    else if (info->family == FAMILY_IMAGE)
        check_texel(a, type);
    else if (info->family == FAMILY_NODE &&
             (type->kind != TYPE_STRUCT || (type->holds & (HOLDS_RESOURCE | HOLDS_OPAQUE))))
        reject(a, 0, "a struct of numbers");
    else if (info->family == FAMILY_CONSTANTS && type->kind != TYPE_STRUCT)
        reject(a, 0, "a struct");
    else if (info->family == FAMILY_CONSTANTS && type_holds_long_vector(type))
        reject(a, 0, "a struct without long vectors");
    else if (info->family != FAMILY_CONSTANTS && (type->holds & HOLDS_RESOURCE))
        reject(a, 0, "a type that holds no resources");
    else if (type->kind == TYPE_STRING || type_is_unsized(type))
        reject(a, 0, "a type with a size");
    return type;
}

static const struct {
    uint8_t least, most;
} argument_counts[] = {
    [ARGUMENTS_NONE] = {0, 0},          [ARGUMENTS_TEXEL] = {0, 1},
    [ARGUMENTS_TEXEL_SAMPLES] = {0, 2}, [ARGUMENTS_TYPE] = {1, 1},
    [ARGUMENTS_TYPE_COUNT] = {2, 2},    [ARGUMENTS_TYPE_ALIGNMENT] = {1, 2},
    [ARGUMENTS_FLAGS] = {1, 2},
};

/* An object's second argument. A multisampled texture's count of samples only tells types apart, so
 * any value will do. */
static uint32_t object_count(BuiltinUse *a, const ObjectInfo *info)
{
    if (info->arguments == ARGUMENTS_TEXEL_SAMPLES && a->arguments.count > 1 &&
        a->arguments.items[1].kind == ARGUMENT_VALUE)
        return (uint32_t)scalar_integer(a->arguments.items[1].value);
    return info->family == FAMILY_PATCH ? number_at(a, 1, 1, 32, 0)
                                        : number_at(a, 1, 0, UINT32_MAX, 0);
}

/* Before Shader Model 6.9, DXC lets this flag pass with a warning if it is written by its name. */
static bool names_micromap_flag(const Context *context, const TemplateArgument *argument)
{
    static const char name[] = "RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS";
    Loc loc = source_spelling(context, argument->loc);
    const Source *source = source_at(context, loc);
    return source && !strncmp(source->bytes + (loc - source->start), name, strlen(name));
}

static uint32_t query_flags(BuiltinUse *a)
{
    Context *context = a->checker->context;
    uint32_t ray = number_at(a, 0, 0, UINT32_MAX, 0) & ~(uint32_t)QUERY_ALLOWS_MICROMAPS;
    uint32_t query = number_at(a, 1, 0, UINT32_MAX, 0);
    if (query && front_options(context)->model_tier < MODEL_WITH_MICROMAPS &&
        !names_micromap_flag(context, &a->arguments.items[1])) {
        diag_warning(context, WARNING_NOT_DXC, a->loc,
                     "DXC needs Shader Model 6.9 for a RayQuery's second template argument");
    } else if ((ray & RAY_FLAG_FORCE_MICROMAP_2_STATE) && !(query & QUERY_FLAG_ALLOW_MICROMAPS)) {
        diag_warning(context, WARNING_NOT_DXC, a->loc,
                     "DXC wants RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS with these ray flags");
    }
    return query & QUERY_FLAG_ALLOW_MICROMAPS ? ray | QUERY_ALLOWS_MICROMAPS : ray;
}

static const Type *apply_object(BuiltinUse *a)
{
    Checker *c = a->checker;
    ObjectKind object = a->generic->object;
    const ObjectInfo *info = object_info(object);
    if (!check_count(a, argument_counts[info->arguments].least,
                     argument_counts[info->arguments].most))
        return NULL;
    if (info->arguments == ARGUMENTS_FLAGS)
        return type_object(c->context, object, NULL, 0, query_flags(a));
    if (!a->arguments.count) {
        lint_dxc_bare_object(c, a->loc, info);
        return type_object(c->context, object, type_vector(c->context, SCALAR_FLOAT, 4), 0, 0);
    }

    const Type *element = check_element(a, info);
    Qualifiers qualifiers =
        a->arguments.items[0].qualifiers & ~(Qualifiers)DISTINGUISHING_QUALIFIERS;
    return type_object(c->context, object, element, check_orient(c, element, qualifiers),
                       object_count(a, info));
}

static const SpirvOperand *operand_in(const Type *type)
{
    bool is_operand = type->kind == TYPE_SPIRV && type->spirv->opcode == OPCODE_OF_OPERAND &&
                      type->spirv->operand_count == 1;
    return is_operand ? type->spirv->operands : NULL;
}

static const Type *operand_type(Checker *c, SpirvOperand operand)
{
    SpirvType spirv = {.opcode = OPCODE_OF_OPERAND, .operand_count = 1, .operands = &operand};
    return type_spirv(c->context, &spirv);
}

static const Type *apply_spirv_type(BuiltinUse *a)
{
    Context *context = a->checker->context;
    uint32_t first = a->generic->kind == TEMPLATE_SPIRV_TYPE ? 3 : 1;
    if (!check_count(a, first, UINT32_MAX))
        return NULL;
    SpirvType spirv = {.opcode = number_at(a, 0, 1, UINT16_MAX, 0),
                       .operand_count = a->arguments.count - first};
    if (first > 1) {
        spirv.size = number_at(a, 1, 0, UINT32_MAX, 0);
        spirv.alignment = number_at(a, 2, 0, UINT32_MAX, 0);
    }
    SpirvOperand *operands = NEW_ARRAY(context, SpirvOperand, spirv.operand_count);
    for (uint32_t i = 0; i < spirv.operand_count; i++) {
        const TemplateArgument *argument = &a->arguments.items[first + i];
        const SpirvOperand *operand = operand_in(argument->type);
        if (argument->kind == ARGUMENT_VALUE)
            reject(a, first + i, "a type, a vk::integral_constant or a vk::Literal");
        a->failed |= !check_complete(a->checker, argument->loc, argument->type);
        operands[i] = operand ? *operand : (SpirvOperand){.type = argument->type};
    }
    spirv.operands = operands;
    return type_spirv(context, &spirv);
}

static const Type *apply_operand(BuiltinUse *a)
{
    SpirvOperand operand = {.kind = SPIRV_OPERAND_CONSTANT};
    bool is_literal = a->generic->kind == TEMPLATE_LITERAL;
    if (!check_count(a, is_literal ? 1 : 2, is_literal ? 1 : 2))
        return NULL;
    const Type *type = type_at(a, 0);
    if (is_literal && operand_in(type)) {
        operand = *operand_in(type);
        operand.kind = SPIRV_OPERAND_LITERAL;
    } else if (is_literal) {
        reject(a, 0, "a vk::integral_constant");
    } else if (type->kind != TYPE_SCALAR && type->kind != TYPE_ENUM) {
        reject(a, 0, "a scalar type");
    } else if (a->arguments.items[1].kind != ARGUMENT_VALUE) {
        reject(a, 1, "a constant");
    } else {
        operand.type = type_scalar(a->checker->context, type->scalar);
        operand.value = scalar_convert(a->arguments.items[1].value, type_format(type));
    }
    return operand_type(a->checker, operand);
}

/* A struct whose `value` says whether the two arguments are one type. */
static const Type *apply_is_same(BuiltinUse *a)
{
    Checker *c = a->checker;
    if (!check_count(a, 2, 2))
        return NULL;
    bool is_same = argument_equals(&a->arguments.items[0], &a->arguments.items[1]);
    if (c->answers[is_same])
        return c->answers[is_same];
    const Name *name = name_of(c->context, is_same ? "std::true_type" : "std::false_type");
    const Type *type = c->answers[is_same] = struct_new(c, c->global, name, NO_LOC);
    Scope *scope = type->record->scope;
    Symbol *value = scope_add(c, scope, SYMBOL_CONSTANT, name_of(c->context, "value"), NO_LOC);
    value->type = type_scalar(c->context, SCALAR_BOOL);
    value->value = scalar_from_integer(FORMAT_BOOL, is_same);
    scope->is_defined = true;
    type_complete(c->context, type);
    return type;
}

static const Type *apply(BuiltinUse *a, Qualifiers *qualifiers)
{
    switch (a->generic->kind) {
    case TEMPLATE_VECTOR:
    case TEMPLATE_MATRIX: return apply_numeric(a, qualifiers);
    case TEMPLATE_OBJECT: return apply_object(a);
    case TEMPLATE_IS_SAME: return apply_is_same(a);
    case TEMPLATE_SPIRV_TYPE:
    case TEMPLATE_SPIRV_OPAQUE_TYPE: return apply_spirv_type(a);
    case TEMPLATE_INTEGRAL_CONSTANT:
    case TEMPLATE_LITERAL: return apply_operand(a);
    case TEMPLATE_EXTENSION_TYPE:
        return check_count(a, 1, 1)
                   ? extension_type_find(a->checker, number_at(a, 0, 0, INT32_MAX, 0))
                   : NULL;
    /* Vk::ext_result_id<T> is just T. */
    default: return check_count(a, 1, 1) ? type_at(a, 0) : NULL;
    }
}

const Type *builtin_template_apply(Checker *c, const Template *generic, Loc loc,
                                   TemplateArguments arguments, Qualifiers *qualifiers)
{
    BuiltinUse a = {.checker = c, .generic = generic, .loc = loc, .arguments = arguments};
    const Type *type = apply(&a, qualifiers);
    return a.failed ? type_error() : type;
}

bool builtin_template_has_defaults(const Template *generic)
{
    if (generic->kind == TEMPLATE_OBJECT)
        return !argument_counts[object_info(generic->object)->arguments].least;
    return generic->kind == TEMPLATE_VECTOR || generic->kind == TEMPLATE_MATRIX;
}

Template *builtin_template_of(Checker *c, const Type *type)
{
    const char *name = type->kind == TYPE_VECTOR ? "vector" : "matrix";
    if (type->kind == TYPE_OBJECT)
        name = object_info(type->object)->name;
    else if (type->kind != TYPE_VECTOR && type->kind != TYPE_MATRIX)
        return NULL;
    const Symbol *symbol = predeclared_find(c, name_of(c->context, name));
    return symbol && symbol->kind == SYMBOL_TEMPLATE ? symbol->generic : NULL;
}

static TemplateArgument number_argument(Checker *c, uint32_t number)
{
    return (TemplateArgument){.kind = ARGUMENT_VALUE,
                              .type = type_scalar(c->context, SCALAR_UINT),
                              .value = scalar_from_integer(FORMAT_U32, number)};
}

static void add_number(Checker *c, TemplateArguments *arguments, uint32_t number)
{
    VEC_PUSH(c->context, arguments, number_argument(c, number));
}

static void add_type(Checker *c, TemplateArguments *arguments, const Type *type)
{
    VEC_PUSH(c->context, arguments, (TemplateArgument){.type = type});
}

static void add_spirv_arguments(Checker *c, TemplateArguments *arguments, const SpirvType *spirv)
{
    add_number(c, arguments, spirv->opcode);
    if (spirv->size) {
        add_number(c, arguments, spirv->size);
        add_number(c, arguments, spirv->alignment);
    }
    for (uint32_t i = 0; i < spirv->operand_count; i++) {
        SpirvOperand operand = spirv->operands[i];
        add_type(c, arguments,
                 operand.kind == SPIRV_OPERAND_TYPE ? operand.type : operand_type(c, operand));
    }
}

static void add_operand_arguments(Checker *c, TemplateArguments *arguments, SpirvOperand operand)
{
    if (operand.kind == SPIRV_OPERAND_LITERAL) {
        operand.kind = SPIRV_OPERAND_CONSTANT;
        add_type(c, arguments, operand_type(c, operand));
        return;
    }
    add_type(c, arguments, operand.type);
    VEC_PUSH(
        c->context, arguments,
        (TemplateArgument){.kind = ARGUMENT_VALUE, .type = operand.type, .value = operand.value});
}

static bool is_made_by(const Template *generic, const Type *type)
{
    const SpirvOperand *operand = operand_in(type);
    bool is_spirv = type->kind == TYPE_SPIRV && !operand;
    switch (generic->kind) {
    case TEMPLATE_VECTOR: return type->kind == TYPE_VECTOR;
    case TEMPLATE_MATRIX: return type->kind == TYPE_MATRIX;
    /* As in C++, no pattern can make an empty array, so none matches one. */
    case TEMPLATE_ARRAY: return type->kind == TYPE_ARRAY && !type->is_empty_array;
    case TEMPLATE_OBJECT: return type->kind == TYPE_OBJECT && type->object == generic->object;
    case TEMPLATE_SPIRV_TYPE: return is_spirv && type->spirv->size;
    case TEMPLATE_SPIRV_OPAQUE_TYPE: return is_spirv && !type->spirv->size;
    case TEMPLATE_INTEGRAL_CONSTANT: return operand && operand->kind == SPIRV_OPERAND_CONSTANT;
    case TEMPLATE_LITERAL: return operand && operand->kind == SPIRV_OPERAND_LITERAL;
    default: return false;
    }
}

/* Whether an array or an object has a number among its arguments. */
static bool has_number(const Type *type)
{
    if (type->kind == TYPE_ARRAY)
        return type->count;
    return argument_counts[object_info(type->object)->arguments].most > 1;
}

bool builtin_template_arguments(Checker *c, const Template *generic, const Type *type,
                                TemplateArguments *arguments)
{
    if (!is_made_by(generic, type))
        return false;
    if (operand_in(type)) {
        add_operand_arguments(c, arguments, *operand_in(type));
    } else if (type->kind == TYPE_SPIRV) {
        add_spirv_arguments(c, arguments, type->spirv);
    } else if (type_is_numeric(type)) {
        add_type(c, arguments, type_scalar(c->context, type->scalar));
        if (type->kind == TYPE_MATRIX)
            add_number(c, arguments, type->rows);
        add_number(c, arguments, type->columns);
    } else {
        if (type->element) {
            add_type(c, arguments, type->element);
            VEC_LAST(arguments).qualifiers = type->element_qualifiers;
        }
        if (type->length)
            VEC_PUSH(c->context, arguments, argument_of_formula(c, type->length, NO_LOC));
        else if (has_number(type))
            add_number(c, arguments, type->count);
    }
    return true;
}
