/* Types, and the rows that their values fill. A type names only earlier ones, but through a
 * pointer, so any walk that stops at pointers ends, within MOST_DEPTH levels. */
#include "runner/module/read.h"

enum { MOST_DEPTH = 255, MOST_COMPONENTS = 4 };

static uint32_t clamp_rows(uint64_t rows)
{
    return (uint32_t)MIN(rows, (uint64_t)MOST_ROWS);
}

static void make_scalar(RunType *type, ScalarFormat format)
{
    type->shape = (ValueShape){format, 1, 1};
    type->rows = rows_of_format(format);
}

static void read_number(RunLoader *loader, RunType *type)
{
    const uint32_t *at = type->words;
    uint32_t width = load_word(loader, at, 2);
    bool is_float = type->op == SpvOpTypeFloat;
    if (is_float && instruction_length(at) > 3)
        load_refuse(loader, "the runner does not run floats of other encodings than IEEE 754's");
    load_require(loader, at,
                 width == 16 || width == 32 || width == 64 || (width == 8 && !is_float));
    if (is_float)
        make_scalar(type, format_of(CLASS_FLOAT, width));
    else
        make_scalar(type,
                    format_of(load_word(loader, at, 3) ? CLASS_SIGNED : CLASS_UNSIGNED, width));
}

static const RunType *read_part(RunLoader *loader, RunType *type, uint32_t index)
{
    const RunType *part = load_type(loader, type->words, index);
    load_require(loader, type->words,
                 part->depth < MOST_DEPTH && part->op != SpvOpTypeVoid &&
                     part->op != SpvOpTypeFunction);
    type->depth = MAX(type->depth, part->depth + 1);
    return part;
}

static void read_vector_or_matrix(RunLoader *loader, RunType *type)
{
    const RunType *element = type->element = read_part(loader, type, 2);
    type->count = load_word(loader, type->words, 3);
    if (type->count > MOST_COMPONENTS)
        load_refuse(loader, "the runner does not run vectors of more than 4 components");
    bool is_vector = type->op == SpvOpTypeVector;
    bool fits = is_vector ? element->shape.rows == 1 && element->op != SpvOpTypePointer
                          : element->op == SpvOpTypeVector;
    load_require(loader, type->words, fits && type->count >= 2);
    type->shape = element->shape;
    *(is_vector ? &type->shape.rows : &type->shape.columns) = type->count;
    type->rows = element->rows * type->count;
}

static void read_struct(RunLoader *loader, RunType *type)
{
    type->count = instruction_length(type->words) - 2;
    uint32_t *rows = load_allocate(loader, type->count, sizeof *rows);
    type->members = load_allocate(loader, type->count, sizeof *type->members);
    type->member_rows = rows;
    for (uint32_t i = 0; i < type->count; i++) {
        type->members[i] = read_part(loader, type, 2 + i);
        rows[i] = type->rows;
        type->rows = clamp_rows((uint64_t)type->rows + type->members[i]->rows);
    }
}

static bool describe_type(RunLoader *loader, RunType *type)
{
    const uint32_t *at = type->words;
    switch (type->op) {
    case SpvOpTypeVoid:
    case SpvOpTypeFunction: return true;
    case SpvOpTypeBool: make_scalar(type, FORMAT_BOOL); return true;
    case SpvOpTypeInt:
    case SpvOpTypeFloat: read_number(loader, type); return true;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix: read_vector_or_matrix(loader, type); return true;
    case SpvOpTypeArray:
        type->element = read_part(loader, type, 2);
        type->count = load_integer(loader, at, 3);
        load_require(loader, at, type->count > 0);
        type->rows = clamp_rows((uint64_t)type->count * type->element->rows);
        return true;
    case SpvOpTypeRuntimeArray:
        type->element = read_part(loader, type, 2);
        type->rows = MOST_ROWS;
        return true;
    case SpvOpTypeStruct: read_struct(loader, type); return true;
    case SpvOpTypeImage:
        type->element = load_type(loader, at, 2);
        load_require(loader, at,
                     instruction_length(at) >= 9 && type->element->shape.rows == 1 &&
                         type->element->op != SpvOpTypePointer);
        type->rows = 1;
        return true;
    case SpvOpTypeSampler: type->rows = 1; return true;
    case SpvOpTypeSampledImage:
        type->element = load_type(loader, at, 2);
        load_require(loader, at, type->element->op == SpvOpTypeImage);
        type->rows = 2;
        return true;
    default: return false;
    }
}

static RunType *define_type(RunLoader *loader, const uint32_t *at, RunType type)
{
    RunId *id = &loader->module->ids[at[1]];
    RunType *kept = load_allocate(loader, 1, sizeof *kept);
    *kept = type;
    kept->id = at[1];
    id->type = kept;
    id->is_type = true;
    return kept;
}

/* OpTypeForwardPointer makes the type early. It points at itself until its own instruction is
 * reached, so that no pointer is ever without a pointee. */
static RunType *declare_pointer(RunLoader *loader, const uint32_t *at)
{
    RunId *id = load_id(loader, at, 1);
    load_require(loader, at, id->words && instruction_op(id->words) == SpvOpTypePointer);
    if (id->is_type)
        return (RunType *)id->type;
    RunType *pointer =
        define_type(loader, at, (RunType){.op = SpvOpTypePointer, .words = id->words});
    make_scalar(pointer, FORMAT_U64);
    pointer->storage = load_word(loader, id->words, 2);
    pointer->element = pointer;
    return pointer;
}

bool module_read_type(RunLoader *loader, const uint32_t *instruction)
{
    RunType type = {.op = instruction_op(instruction), .words = instruction};
    if (type.op == SpvOpTypeForwardPointer)
        declare_pointer(loader, instruction);
    else if (type.op == SpvOpTypePointer)
        declare_pointer(loader, instruction)->element = load_type(loader, instruction, 3);
    else if (describe_type(loader, &type))
        define_type(loader, instruction, type);
    else
        return false;
    return true;
}

const RunType *module_find_part(RunLoader *loader, const uint32_t *instruction, uint32_t index,
                                const RunType *type, uint32_t *row)
{
    for (; index < instruction_length(instruction); index++) {
        uint32_t part = instruction[index];
        load_require(loader, instruction, part < type->count && type->rows < MOST_ROWS);
        *row += type->members ? type->member_rows[part] : part * type->element->rows;
        type = type->members ? type->members[part] : type->element;
    }
    return type;
}
