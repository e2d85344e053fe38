/* Constants, specialized as they are read. OpSpecConstantOp runs the same kernels as a shader. */
#include "back/ir/grammar.h"
#include "runner/module/read.h"

#include <string.h>

/* The narrowest wave, and the scalars of the largest matrix. */
enum { LANES = 4, MOST_SCALARS = 16 };

typedef union {
    uint32_t narrow[MOST_SCALARS * LANES];
    uint64_t wide[MOST_SCALARS * LANES];
} ConstantLanes;

static void set_scalar(const RunType *type, uint32_t *words, uint64_t bits)
{
    uint32_t width = format_width(type->shape.format);
    if (type->op == SpvOpTypeBool)
        bits = bits != 0;
    else if (width < 64)
        bits &= ((uint64_t)1 << width) - 1;
    words[0] = (uint32_t)bits;
    if (width == 64)
        words[1] = (uint32_t)(bits >> 32);
}

static void read_scalar(RunLoader *loader, const uint32_t *at, const RunType *type, uint32_t *words)
{
    uint32_t op = instruction_op(at);
    load_require(loader, at, type->shape.rows == 1);
    uint64_t bits = op == SpvOpConstantTrue || op == SpvOpSpecConstantTrue;
    if (op == SpvOpConstant || op == SpvOpSpecConstant) {
        bits = load_word(loader, at, 3);
        if (type->rows == 2)
            bits |= (uint64_t)load_word(loader, at, 4) << 32;
    }
    const RunDecoration *id =
        module_decoration(loader->module, at[2], NO_MEMBER, SpvDecorationSpecId);
    for (size_t i = 0; id && i < loader->constant_count; i++) {
        if (loader->constants[i].id == id->value)
            bits = loader->constants[i].bits;
    }
    set_scalar(type, words, bits);
}

/* An OpUndef among the parts of a constant counts as zeros. */
static RunId constant_operand(RunLoader *loader, const uint32_t *at, uint32_t index)
{
    RunId id = *load_id(loader, at, index);
    if (id.type && id.words && instruction_op(id.words) == SpvOpUndef)
        id.constant = load_allocate(loader, id.type->rows, 4);
    load_require(loader, at, id.constant && id.type->rows < MOST_ROWS);
    return id;
}

static void read_composite(RunLoader *loader, const uint32_t *at, const RunType *type,
                           uint32_t *words)
{
    uint32_t row = 0;
    for (uint32_t i = 3; i < instruction_length(at); i++) {
        RunId part = constant_operand(loader, at, i);
        load_require(loader, at, part.type->rows <= type->rows - row);
        memcpy(words + row, part.constant, (size_t)part.type->rows * 4);
        row += part.type->rows;
    }
    load_require(loader, at, row == type->rows);
}

static void fold_kernel(RunLoader *loader, const uint32_t *at, const RunType *type, uint32_t *words)
{
    ConstantLanes result = {0}, operands[MOST_KERNEL_OPERANDS] = {0};
    KernelCall call = {.results = {{&result, type->shape}}, .result_count = 1, .lane_count = LANES};
    call.operand_count = instruction_length(at) - 4;
    load_require(loader, at, type->shape.rows && call.operand_count <= MOST_KERNEL_OPERANDS);
    for (uint32_t i = 0; i < call.operand_count; i++) {
        RunId operand = constant_operand(loader, at, 4 + i);
        load_require(loader, at, operand.type->shape.rows > 0);
        call.operands[i] = (LaneValue){&operands[i], operand.type->shape};
        uint32_t step = rows_of_format(operand.type->shape.format);
        for (uint32_t row = 0; row < operand.type->rows; row += step) {
            const uint32_t *scalar = operand.constant + row;
            if (step == 2)
                operands[i].wide[row / 2 * LANES] = scalar[0] | (uint64_t)scalar[1] << 32;
            else
                operands[i].narrow[row * LANES] = scalar[0];
        }
    }
    KernelChoice choice = kernel_for_op(at[3], &call);
    if (!choice.run || choice.reach == READS_OTHER_LANES)
        load_refuse_enumerant(loader, "the specialization", OPERAND_Op, at[3]);
    choice.run(&call);
    bool is_wide = rows_of_format(type->shape.format) == 2;
    for (uint32_t row = 0; row < type->rows; row++)
        words[row] = is_wide ? (uint32_t)(result.wide[row / 2 * LANES] >> row % 2 * 32)
                             : result.narrow[row * LANES];
}

static void fold_shuffle(RunLoader *loader, const uint32_t *at, const RunType *type,
                         uint32_t *words)
{
    RunId first = constant_operand(loader, at, 4), second = constant_operand(loader, at, 5);
    load_require(loader, at, type->op == SpvOpTypeVector);
    uint32_t step = type->element->rows;
    for (uint32_t row = 0; row < type->rows; row++) {
        uint64_t from = (uint64_t)load_word(loader, at, 6 + row / step) * step + row % step;
        if (from < first.type->rows)
            words[row] = first.constant[from];
        else if (from - first.type->rows < second.type->rows)
            words[row] = second.constant[from - first.type->rows];
    }
}

static void fold_select(RunLoader *loader, const uint32_t *at, const RunType *type, uint32_t *words)
{
    RunId condition = constant_operand(loader, at, 4);
    RunId yes = constant_operand(loader, at, 5), no = constant_operand(loader, at, 6);
    uint32_t count = condition.type->rows;
    load_require(loader, at,
                 yes.type == type && no.type == type && count && type->rows % count == 0);
    for (uint32_t row = 0; row < type->rows; row++)
        words[row] = (condition.constant[row / (type->rows / count)] ? yes : no).constant[row];
}

static void fold_operation(RunLoader *loader, const uint32_t *at, const RunType *type,
                           uint32_t *words)
{
    uint32_t op = load_word(loader, at, 3), row = 0;
    if (op == SpvOpCompositeExtract) {
        RunId whole = constant_operand(loader, at, 4);
        load_require(loader, at, module_find_part(loader, at, 5, whole.type, &row) == type);
        memcpy(words, whole.constant + row, (size_t)type->rows * 4);
    } else if (op == SpvOpCompositeInsert) {
        RunId part = constant_operand(loader, at, 4), whole = constant_operand(loader, at, 5);
        load_require(loader, at,
                     whole.type == type &&
                         module_find_part(loader, at, 6, type, &row) == part.type);
        memcpy(words, whole.constant, (size_t)type->rows * 4);
        memcpy(words + row, part.constant, (size_t)part.type->rows * 4);
    } else if (op == SpvOpVectorShuffle) {
        fold_shuffle(loader, at, type, words);
    } else if (op == SpvOpSelect) {
        fold_select(loader, at, type, words);
    } else {
        fold_kernel(loader, at, type, words);
    }
}

bool module_read_constant(RunLoader *loader, const uint32_t *instruction)
{
    void (*read)(RunLoader *, const uint32_t *, const RunType *, uint32_t *) = NULL;
    switch (instruction_op(instruction)) {
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpConstant:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
    case SpvOpSpecConstant: read = read_scalar; break;
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite: read = read_composite; break;
    case SpvOpSpecConstantOp: read = fold_operation; break;
    case SpvOpConstantNull: break;
    default: return false;
    }
    RunId *id = &loader->module->ids[instruction[2]];
    load_require(loader, instruction, id->type->rows < MOST_ROWS);
    uint32_t *words = load_allocate(loader, id->type->rows, sizeof *words);
    if (read)
        read(loader, instruction, id->type, words);
    id->constant = words;
    return true;
}
