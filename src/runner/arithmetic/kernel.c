/* Finds the kernel for an instruction. Every check of shapes is made here, once, so that no kernel
 * makes any. */
#include <string.h>

#include "runner/arithmetic/kernel_row.h"

static const KernelRow *const tables[] = {
    componentwise_kernels, linear_kernels,   conversion_kernels, transcendental_kernels,
    integer_kernels,       exchange_kernels, reduction_kernels,
};

enum { AS_FIRST = 0, ANY_SIZE = 255 };

/* What each letter of a signature stands for. AS_FIRST is as the first operand has it. */
static const struct {
    char letter;
    uint8_t classes, width, rows;
} letters[] = {
    {'T', AS_FIRST, AS_FIRST, AS_FIRST},
    {'t', AS_FIRST, AS_FIRST, 1},
    {'*', AS_FIRST, AS_FIRST, ANY_SIZE},
    {'?', ON_ANYTHING, ANY_SIZE, ANY_SIZE},
    {'B', ON_BOOLS, 1, AS_FIRST},
    {'b', ON_BOOLS, 1, 1},
    {'I', ON_INTEGERS, ANY_SIZE, AS_FIRST},
    {'i', ON_INTEGERS, ANY_SIZE, 1},
    {'W', ON_INTEGERS, 32, AS_FIRST}, /* words */
    {'w', ON_INTEGERS, 32, 1},
    {'P', ON_INTEGERS, 32, 2}, /* a pair of words */
    {'M', ON_INTEGERS, 32, 4}, /* a mask of lanes */
    {'R', ON_REALS, ANY_SIZE, AS_FIRST},
    {'F', ON_REALS, 32, AS_FIRST},
    {'2', ON_REALS, 32, 2},
    {'4', ON_REALS, 32, 4},
    {'D', ON_REALS, 64, AS_FIRST},
    {'d', ON_REALS, 64, 1},
};

static bool is_among(ScalarFormat format, uint32_t classes)
{
    return classes >> format_class(format) & 1;
}

bool formats_are_alike(ScalarFormat a, ScalarFormat b)
{
    return format_width(a) == format_width(b) && is_among(a, ON_REALS) == is_among(b, ON_REALS);
}

static bool fits_letter(char letter, ValueShape shape, ValueShape first)
{
    uint32_t i = 0;
    while (letters[i].letter != letter)
        i++;
    if (shape.format >= FORMAT_COUNT || !shape.rows || !shape.columns)
        return false;
    bool has_format =
        letters[i].classes == AS_FIRST
            ? formats_are_alike(shape.format, first.format)
            : is_among(shape.format, letters[i].classes) &&
                  (letters[i].width == ANY_SIZE || letters[i].width == format_width(shape.format));
    if (letters[i].rows == AS_FIRST)
        return has_format && shape.rows == first.rows && shape.columns == first.columns;
    return has_format &&
           (letters[i].rows == ANY_SIZE || (shape.rows == letters[i].rows && shape.columns == 1));
}

static bool fits_row(const KernelRow *row, const KernelCall *call, ValueShape first)
{
    const char *operands = strchr(row->signature, ':') + 1;
    if (!is_among(first.format, row->classes) || call->operand_count != strlen(operands) ||
        call->result_count != (size_t)(operands - 1 - row->signature))
        return false;
    for (uint32_t i = 0; i < call->result_count; i++) {
        if (!fits_letter(row->signature[i], call->results[i].shape, first))
            return false;
    }
    for (uint32_t i = 0; i < call->operand_count; i++) {
        if (!fits_letter(operands[i], call->operands[i].shape, first))
            return false;
    }
    return !row->fits || row->fits(call);
}

static KernelChoice choose(uint32_t op, const KernelCall *call)
{
    ValueShape first = call->operand_count ? call->operands[0].shape : call->results[0].shape;
    if (first.format >= FORMAT_COUNT)
        return (KernelChoice){0};
    int64_t column = highest_bit(format_width(first.format) / 4 | 1) - 1;
    for (uint32_t i = 0; i < COUNT_OF(tables); i++) {
        for (const KernelRow *row = tables[i]; row->op; row++) {
            if (row->op != op || !fits_row(row, call, first))
                continue;
            Kernel *kernel = row->kernel ? row->kernel : row->by_width[MAX(column, 0)];
            if (kernel)
                return (KernelChoice){kernel, row->reach};
        }
    }
    return (KernelChoice){0};
}

KernelChoice kernel_for_op(uint32_t op, const KernelCall *call)
{
    return op < FIRST_GLSL_KERNEL ? choose(op, call) : (KernelChoice){0};
}

KernelChoice kernel_for_glsl(uint32_t op, const KernelCall *call)
{
    return op < GLSLstd450Count ? choose(FIRST_GLSL_KERNEL + op, call) : (KernelChoice){0};
}
