/* How types lie in memory. A matrix takes its stride and its order from the member that holds it,
 * so one type may have several layouts; only that which has no such member is kept with the type.
 */
#include "runner/module/read.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    uint32_t stride; /* zero if the member has none */
    bool is_row_major;
} MatrixOrder;

static const hlspv_run_type *lay_out(RunLoader *loader, const RunType *type, MatrixOrder order);

static uint32_t checked_size(RunLoader *loader, uint64_t size)
{
    if (size > INT32_MAX) {
        loader->kind = HLSPV_FAULT_LIMIT;
        load_refuse(loader, "the module has a type of more than 2 GB");
    }
    return (uint32_t)size;
}

static uint32_t decoration_or(RunLoader *loader, const RunType *type, uint32_t member,
                              uint32_t decoration, uint32_t otherwise)
{
    const RunDecoration *found = module_decoration(loader->module, type->id, member, decoration);
    return found ? checked_size(loader, found->value) : otherwise;
}

static const hlspv_run_type *keep(RunLoader *loader, hlspv_run_type layout)
{
    hlspv_run_type *kept = load_allocate(loader, 1, sizeof *kept);
    *kept = layout;
    return kept;
}

static const hlspv_run_type *lay_out_scalar(RunLoader *loader, const RunType *type)
{
    static const hlspv_run_type_kind KINDS[CLASS_COUNT] = {[CLASS_FLOAT] = HLSPV_RUN_FLOAT,
                                                           [CLASS_SIGNED] = HLSPV_RUN_SIGNED,
                                                           [CLASS_UNSIGNED] = HLSPV_RUN_UNSIGNED,
                                                           [CLASS_BOOL] = HLSPV_RUN_BOOL};
    ScalarFormat format = type->shape.format;
    bool is_address = type->op == SpvOpTypePointer;
    return keep(loader, (hlspv_run_type){
                            .kind = is_address ? HLSPV_RUN_ADDRESS : KINDS[format_class(format)],
                            .size = format == FORMAT_BOOL ? 4 : format_width(format) / 8});
}

static const hlspv_run_type *lay_out_series(RunLoader *loader, hlspv_run_type_kind kind,
                                            uint32_t count, const hlspv_run_type *element,
                                            uint32_t stride)
{
    uint32_t size = checked_size(loader, (uint64_t)(count - 1) * stride + element->size);
    return keep(loader, (hlspv_run_type){kind, size, count, stride, .element = element});
}

static const hlspv_run_type *lay_out_matrix(RunLoader *loader, const RunType *type,
                                            MatrixOrder order)
{
    const hlspv_run_type *column = module_layout(loader, type->element);
    uint32_t stride = order.stride ? order.stride : column->size;
    if (order.stride && order.is_row_major) {
        stride = column->element->size;
        column =
            lay_out_series(loader, HLSPV_RUN_VECTOR, column->count, column->element, order.stride);
    }
    return lay_out_series(loader, HLSPV_RUN_MATRIX, type->count, column, stride);
}

static const hlspv_run_type *lay_out_array(RunLoader *loader, const RunType *type,
                                           MatrixOrder order)
{
    const hlspv_run_type *element = lay_out(loader, type->element, order);
    if (!element)
        return NULL;
    uint32_t stride =
        decoration_or(loader, type, NO_MEMBER, SpvDecorationArrayStride, element->size);
    load_require(loader, type->words, stride > 0 || !element->size);
    uint64_t size =
        type->count ? (uint64_t)(type->count - 1) * stride + MAX(stride, element->size) : 0;
    return keep(loader, (hlspv_run_type){HLSPV_RUN_ARRAY, checked_size(loader, size), type->count,
                                         stride, .element = element});
}

static const hlspv_run_type *lay_out_struct(RunLoader *loader, const RunType *type)
{
    const RunModule *module = loader->module;
    hlspv_run_member *members = load_allocate(loader, type->count, sizeof *members);
    uint32_t size = 0;
    for (uint32_t i = 0; i < type->count; i++) {
        MatrixOrder order = {decoration_or(loader, type, i, SpvDecorationMatrixStride, 0),
                             module_decoration(module, type->id, i, SpvDecorationRowMajor) != NULL};
        const RunDecoration *name = module_decoration(module, type->id, i, SpvDecorationMax);
        members[i].name = name && name->name ? name->name : "";
        members[i].type = lay_out(loader, type->members[i], order);
        if (!members[i].type)
            return NULL;
        members[i].offset = decoration_or(loader, type, i, SpvDecorationOffset, size);
        uint32_t end = checked_size(loader, (uint64_t)members[i].offset + members[i].type->size);
        size = MAX(size, end);
    }
    return keep(loader, (hlspv_run_type){HLSPV_RUN_STRUCT, size, type->count, .members = members});
}

static const hlspv_run_type *lay_out(RunLoader *loader, const RunType *type, MatrixOrder order)
{
    if (order.stride && type->op == SpvOpTypeMatrix)
        return lay_out_matrix(loader, type, order);
    if (order.stride && run_type_is_array(type))
        return lay_out_array(loader, type, order);
    return module_layout(loader, type);
}

const hlspv_run_type *module_layout(RunLoader *loader, const RunType *type)
{
    RunId *id = &loader->module->ids[type->id];
    if (id->layout)
        return id->layout;
    if (type->op == SpvOpTypeStruct) {
        id->layout = lay_out_struct(loader, type);
    } else if (run_type_is_array(type)) {
        id->layout = lay_out_array(loader, type, (MatrixOrder){0});
    } else if (type->op == SpvOpTypeMatrix) {
        id->layout = lay_out_matrix(loader, type, (MatrixOrder){0});
    } else if (type->op == SpvOpTypeVector) {
        const hlspv_run_type *scalar = module_layout(loader, type->element);
        id->layout = lay_out_series(loader, HLSPV_RUN_VECTOR, type->count, scalar, scalar->size);
    } else if (type->shape.rows) {
        id->layout = lay_out_scalar(loader, type);
    }
    return id->layout;
}

/* ---- As the source sees it ---- */

static const hlspv_run_type *see_as_source(RunLoader *loader, const RunType *type,
                                           const hlspv_run_type *layout);

bool module_holds_columns(const RunModule *module, const RunType *type)
{
    const char *name = module->ids[type->id].name;
    return name && !strcmp(name, COLUMNS_TYPE_NAME) && type->op == SpvOpTypeArray && type->count &&
           type->element->op == SpvOpTypeVector;
}

/* Reads one field, from after its semicolon. False if it is not as the compiler writes it. */
static bool read_bit_field(RunLoader *loader, const char *text, hlspv_run_member *field)
{
    size_t length = strcspn(text, ":;");
    const char *facts = text + length;
    if (facts[0] != ':' || (facts[1] != 'u' && facts[1] != 's'))
        return false;
    char *end;
    unsigned long first = strtoul(facts + 2, &end, 10), room = 8UL * field->type->size;
    unsigned long count = *end == '+' ? strtoul(end + 1, NULL, 10) : 0;
    if (!count || count > room || first > room - count)
        return false;
    field->name = memcpy(load_allocate(loader, length + 1, 1), text, length);
    field->type =
        keep(loader, (hlspv_run_type){facts[1] == 's' ? HLSPV_RUN_SIGNED : HLSPV_RUN_UNSIGNED,
                                      field->type->size, .first_bit = (uint32_t)first,
                                      .bit_count = (uint32_t)count});
    return true;
}

uint32_t module_member_fields(RunLoader *loader, hlspv_run_member member, hlspv_run_member *fields)
{
    size_t length = strlen(BIT_FIELDS_PREFIX);
    bool is_integer =
        member.type->kind == HLSPV_RUN_SIGNED || member.type->kind == HLSPV_RUN_UNSIGNED;
    if (!is_integer || strncmp(member.name, BIT_FIELDS_PREFIX, length) != 0) {
        fields[0] = member;
        return 1;
    }
    uint32_t count = 0;
    for (const char *at = strchr(member.name, ';'); at && count < MOST_BIT_FIELDS;
         at = strchr(at + 1, ';')) {
        fields[count] = member;
        count += read_bit_field(loader, at + 1, &fields[count]);
    }
    return count;
}

static const hlspv_run_type *see_members(RunLoader *loader, const RunType *type,
                                         hlspv_run_type layout)
{
    size_t room = type->count;
    for (uint32_t i = 0; i < type->count; i++) {
        for (const char *at = layout.members[i].name; *at; at++)
            room += *at == ';';
    }
    hlspv_run_member *members = load_allocate(loader, room, sizeof *members);
    layout.count = 0;
    for (uint32_t i = 0; i < type->count; i++) {
        hlspv_run_member member = layout.members[i];
        member.type = see_as_source(loader, type->members[i], member.type);
        layout.count += module_member_fields(loader, member, members + layout.count);
    }
    layout.members = members;
    return keep(loader, layout);
}

static const hlspv_run_type *see_as_source(RunLoader *loader, const RunType *type,
                                           const hlspv_run_type *layout)
{
    RunId *id = &loader->module->ids[type->id];
    if (layout->kind == HLSPV_RUN_STRUCT && !id->source_layout)
        id->source_layout = see_members(loader, type, *layout);
    if (layout->kind != HLSPV_RUN_ARRAY)
        return layout->kind == HLSPV_RUN_STRUCT ? id->source_layout : layout;

    hlspv_run_type array = *layout;
    const hlspv_run_type *column = layout->element;
    if (module_holds_columns(loader->module, type)) {
        array.count = column->count;
        array.stride = column->stride;
        array.element = lay_out_series(loader, HLSPV_RUN_VECTOR, layout->count, column->element,
                                       layout->stride);
    } else {
        array.element = see_as_source(loader, type->element, layout->element);
    }
    return keep(loader, array);
}

const hlspv_run_type *module_source_layout(RunLoader *loader, const RunType *type)
{
    const hlspv_run_type *layout = module_layout(loader, type);
    return layout ? see_as_source(loader, type, layout) : NULL;
}
