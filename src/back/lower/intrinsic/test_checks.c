/* The checks of <hlspv/test.h>. Each compares its values scalar by scalar, and if they differ
 * prints a report in the form of base/test_report.h. A value that is too large to read whole is
 * compared a part at a time, and only the parts that differ are reported. */
#include "back/lower/intrinsic/intrinsic.h"
#include "base/test_report.h"

#include <inttypes.h>

enum {
    MOST_LEAVES_SHOWN = 64,
    LONGEST_REPORT_WITH_NAMES = 1 << 16, /* a SPIR-V string holds four times as much */
};

/* The format and the arguments of a printf. */
typedef struct {
    Text format;
    IrList values;
} CheckReport;

/* The way from a whole value to the part that is being compared. */
typedef struct CheckPath {
    const struct CheckPath *outer;
    const Name *member; /* or else an index */
    IrInst *index;
} CheckPath;

typedef struct {
    const IntrinsicCall *call;
    const char *macro;
    TypedValue tolerance; /* its value is null where the two must be equal */
} Comparison;

/* Reports. */

static void add_scalar(Lowerer *l, CheckReport *report, IrInst *value, const Type *type)
{
    static const char letters[CLASS_COUNT] = {
        [CLASS_FLOAT] = 'f', [CLASS_SIGNED] = 'i', [CLASS_UNSIGNED] = 'u', [CLASS_BOOL] = 'b'};
    ScalarClass scalar_class = type_scalar_class(type);
    uint32_t width = scalar_class == CLASS_BOOL ? 32 : format_width(type_format(type));
    if (scalar_class == CLASS_FLOAT || scalar_class == CLASS_SIGNED)
        value = ir_bitcast(&l->builder, value,
                           ir_scalar_type(l->module, format_of(CLASS_UNSIGNED, width)));
    VEC_PUSH(l->context, &report->values,
             ir_convert(&l->builder, value, width == 64 ? FORMAT_U64 : FORMAT_U32));
    text_format(&report->format, SCALAR_MARK "%c%u:%s", letters[scalar_class], width / 8,
                width == 64 ? "%lx" : "%x");
    for (uint32_t i = 0; type->kind == TYPE_ENUM && i < type->record->enumerators.count; i++) {
        if (report->format.length > LONGEST_REPORT_WITH_NAMES)
            break;
        const Enumerator *named = &type->record->enumerators.items[i];
        text_format(&report->format, " %" PRIx64 "=%s",
                    scalar_from_integer(type_format(type), named->value).bits, named->name->text);
    }
    text_append_char(&report->format, ';');
}

static void add_value(Lowerer *l, CheckReport *report, IrInst *value, const Type *type)
{
    lower_count_step(l);
    if (type->kind == TYPE_SCALAR || type->kind == TYPE_ENUM) {
        add_scalar(l, report, value, type);
        return;
    }
    const char *brackets = type->kind == TYPE_STRUCT  ? "{}"
                           : type->kind == TYPE_ARRAY ? "[]"
                                                      : "()";
    text_append_char(&report->format, brackets[0]);
    for (uint32_t i = 0; type->leaf_count && i < type_part_count(type); i++) {
        text_append(&report->format, i ? ", " : "");
        bool is_member = type->kind == TYPE_STRUCT;
        const Name *name = is_member ? type->record->fields.items[i].name : NULL;
        if (name && !(i == 0 && type->record->has_base))
            text_format(&report->format, "%s = ", name->text);
        add_value(l, report,
                  is_member ? value_member(l, value, type, i)
                            : value_index(l, value, type, ir_uint(l->module, i)),
                  type_part(l->context, type, i));
    }
    text_append_char(&report->format, brackets[1]);
}

static void add_line(Lowerer *l, CheckReport *report, const char *label, TypedValue shown)
{
    text_format(&report->format, "  %s", label);
    add_value(l, report, shown.value, shown.type);
    text_append_char(&report->format, '\n');
}

static void add_path(Lowerer *l, CheckReport *report, const CheckPath *path)
{
    if (path->outer)
        add_path(l, report, path->outer);
    if (path->member) {
        text_format(&report->format, ".%s", path->member->text);
    } else {
        text_append(&report->format, "[%u]");
        VEC_PUSH(l->context, &report->values, path->index);
    }
}

/* Opens the branch that is taken if the check does not hold, and begins its report. */
static IrOpen begin_failure(Lowerer *l, const Comparison *comparison, IrInst *holds,
                            CheckReport *report)
{
    IrOpen branch = ir_open(&l->builder, IR_IF, ir_unary(&l->builder, OPERATOR_NOT, holds));
    ir_enter(&l->builder, &branch);
    *report = (CheckReport){.format = {.context = l->context}};
    text_format(&report->format, REPORT_MARK "%s(", comparison->macro);
    const Name *text = constant_string(l, comparison->call->expr->intrinsic.arguments.items[0]);
    for (const char *c = text->text; *c; c++)
        text_repeat(&report->format, *c, *c == '%' ? 2 : 1);
    text_append(&report->format, ")\n");
    return branch;
}

static void end_failure(Lowerer *l, IrOpen *branch, const CheckReport *report)
{
    emit_printf(l, name_of(l->context, text_string(&report->format)), report->values.count,
                report->values.items);
    ir_close(&l->builder, branch);
}

/* Comparisons. */

/* The distance is taken as a double, or between integers without a sign, so that it does not
 * overflow. Equal infinities are no distance apart, and a NaN's distance is a NaN. */
static IrInst *scalars_near(Lowerer *l, IrInst *left, IrInst *right, IrInst *tolerance)
{
    IrBuilder *b = &l->builder;
    ScalarFormat format = left->type->format;
    bool is_integer =
        format_class(format) == CLASS_SIGNED || format_class(format) == CLASS_UNSIGNED;
    ScalarFormat wide = is_integer ? format_of(format_class(format), 64) : FORMAT_F64;
    left = ir_convert(b, left, wide);
    right = ir_convert(b, right, wide);
    IrInst *is_less = ir_binary(b, OPERATOR_LESS, left, right);
    IrInst *most = ir_select(b, is_less, right, left), *least = ir_select(b, is_less, left, right);
    IrInst *distance = ir_binary(b, OPERATOR_SUBTRACT, most, least);
    if (is_integer)
        distance = ir_convert(b, ir_convert(b, distance, FORMAT_U64), FORMAT_F64);
    distance = ir_select(b, ir_binary(b, OPERATOR_EQUAL, left, right),
                         ir_zero(l->module, distance->type), distance);
    return ir_binary(b, OPERATOR_LESS_EQUAL, distance, ir_convert(b, tolerance, FORMAT_F64));
}

static IrList leaves_of(Lowerer *l, TypedValue whole)
{
    IrList leaves = {0};
    if (whole.value)
        lower_flatten(l, whole.value, whole.type, &leaves);
    return leaves;
}

static void compare_whole(Lowerer *l, const Comparison *comparison, TypedValue left,
                          TypedValue right, const CheckPath *path)
{
    IrList lefts = leaves_of(l, left), rights = leaves_of(l, right);
    IrList tolerances = leaves_of(l, comparison->tolerance);
    IrInst *holds = ir_bool(l->module, true);
    VEC_FOR (i, &lefts) {
        IrInst *a = lefts.items[i], *b = rights.items[i];
        IrInst *agree = tolerances.count
                            ? scalars_near(l, a, b, tolerances.items[i % tolerances.count])
                            : ir_binary(&l->builder, OPERATOR_EQUAL, a, b);
        holds = i ? ir_binary(&l->builder, OPERATOR_AND, holds, agree) : agree;
    }
    CheckReport report;
    IrOpen branch = begin_failure(l, comparison, holds, &report);
    if (path) {
        text_append(&report.format, "  at:    ");
        add_path(l, &report, path);
        text_append_char(&report.format, '\n');
    }
    add_line(l, &report, "left:  ", left);
    add_line(l, &report, "right: ", right);
    if (tolerances.count)
        add_line(l, &report, "tolerance: ", comparison->tolerance);
    end_failure(l, &branch, &report);
}

static Place local_copy(Lowerer *l, TypedValue whole)
{
    Place copy = place_new_local(l, whole.type, NULL);
    place_store(l, &copy, whole.value);
    return copy;
}

static TypedValue element_at(Lowerer *l, const Place *array, IrInst *index)
{
    Place element = place_index(l, array, index);
    return (TypedValue){place_load(l, &element), element.type};
}

static void compare_values(Lowerer *l, const Comparison *comparison, TypedValue left,
                           TypedValue right, const CheckPath *path)
{
    const Type *type = left.type;
    lower_count_step(l);
    if (type_is_numeric(type) || (type->leaf_count <= MOST_LEAVES_SHOWN && !type->is_specialized)) {
        compare_whole(l, comparison, left, right, path);
    } else if (type->kind == TYPE_ARRAY) {
        Place lefts = local_copy(l, left), rights = local_copy(l, right);
        IrCount each = ir_open_count(&l->builder, lower_length(l, type));
        left = element_at(l, &lefts, each.index);
        right = element_at(l, &rights, each.index);
        compare_values(l, comparison, left, right, &(CheckPath){path, NULL, each.index});
        ir_close_count(&l->builder, &each);
    } else {
        VEC_FOR (i, &type->record->fields) {
            const Field *field = &type->record->fields.items[i];
            TypedValue a = {value_member(l, left.value, type, i), field->type};
            TypedValue b = {value_member(l, right.value, type, i), field->type};
            bool is_named = field->name && !(i == 0 && type->record->has_base);
            compare_values(l, comparison, a, b,
                           is_named ? &(CheckPath){path, field->name, NULL} : path);
        }
    }
}

static TypedValue typed_argument(const IntrinsicCall *call, uint32_t index)
{
    return (TypedValue){call->values[index], call_argument_type(call, index)};
}

IrInst *lower_check(Lowerer *l, const IntrinsicCall *call)
{
    TypedValue condition = typed_argument(call, 1);
    IrList components = leaves_of(l, condition);
    IrInst *holds = components.items[0];
    for (uint32_t i = 1; i < components.count; i++)
        holds = ir_binary(&l->builder, OPERATOR_AND, holds, components.items[i]);
    CheckReport report;
    IrOpen branch = begin_failure(l, &(Comparison){call, "CHECK", {0}}, holds, &report);
    if (components.count > 1)
        add_line(l, &report, "value: ", condition);
    end_failure(l, &branch, &report);
    return NULL;
}

IrInst *lower_check_pair(Lowerer *l, const IntrinsicCall *call)
{
    bool is_near = call->variant;
    Comparison comparison = {call, is_near ? "CHECK_NEAR" : "CHECK_EQUAL", {0}};
    TypedValue left = typed_argument(call, 1);
    if (is_near)
        comparison.tolerance = typed_argument(call, 3);
    compare_values(l, &comparison, left, typed_argument(call, 2), NULL);
    return NULL;
}
