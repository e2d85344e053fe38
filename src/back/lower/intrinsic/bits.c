/* The intrinsics that count, find, reinterpret and pack bits. Vulkan's bit instructions take 32-bit
 * operands only, so a narrower value is widened and a wider one is taken in halves. */
#include "back/lower/intrinsic/intrinsic.h"

static const IrType *shaped_like(Lowerer *l, const IrInst *model, ScalarFormat format)
{
    return ir_vector_type(l->module, format, ir_component_count(model->type));
}

static IrInst *with_number(Lowerer *l, Operator op, IrInst *left, double right)
{
    return ir_binary(&l->builder, op, left, ir_number(l->module, left->type, right));
}

static uint32_t width_of(const IrInst *value)
{
    return format_width(value->type->format);
}

/* The low 32 bits, or all of a narrower value with zeros above. */
static IrInst *low_word(Lowerer *l, IrInst *x)
{
    IrInst *bits = ir_convert(&l->builder, x, format_of(CLASS_UNSIGNED, width_of(x)));
    return ir_convert(&l->builder, bits, FORMAT_U32);
}

static IrInst *high_word(Lowerer *l, IrInst *x)
{
    return low_word(l, with_number(l, OPERATOR_SHIFT_RIGHT, x, 32));
}

IrInst *lower_reinterpret(Lowerer *l, const IntrinsicCall *call)
{
    return ir_bitcast(&l->builder, call->values[0], call->type);
}

IrInst *lower_split_double(Lowerer *l, const IntrinsicCall *call)
{
    IrBuilder *b = &l->builder;
    IrInst *x = call->values[0];
    uint32_t count = ir_component_count(x->type);
    IrInst **halves[] = {NEW_ARRAY(l->context, IrInst *, count),
                         NEW_ARRAY(l->context, IrInst *, count)};
    for (uint32_t i = 0; i < count; i++) {
        IrInst *pair = ir_bitcast(b, ir_extract(b, x, i), ir_vector_type(l->module, FORMAT_U32, 2));
        halves[0][i] = ir_extract(b, pair, 0);
        halves[1][i] = ir_extract(b, pair, 1);
    }
    call->values[1] = ir_construct(b, shaped_like(l, x, FORMAT_U32), count, halves[0]);
    call->values[2] = ir_construct(b, shaped_like(l, x, FORMAT_U32), count, halves[1]);
    return NULL;
}

IrInst *lower_join_double(Lowerer *l, const IntrinsicCall *call)
{
    IrBuilder *b = &l->builder;
    uint32_t count = ir_component_count(call->type);
    IrInst **parts = NEW_ARRAY(l->context, IrInst *, count);
    for (uint32_t i = 0; i < count; i++) {
        IrInst *low = ir_extract(b, call->values[0], i);
        IrInst *high = ir_extract(b, call->values[1], i);
        IrInst *pair =
            ir_construct(b, ir_vector_type(l->module, FORMAT_U32, 2), IR_ARGS(low, high));
        parts[i] = ir_bitcast(b, pair, ir_scalar_type(l->module, FORMAT_F64));
    }
    return ir_construct(b, call->type, count, parts);
}

static IrInst *on_word(Lowerer *l, SpvOp op, IrInst *word)
{
    return ir_emit(&l->builder, op, word->type, IR_ARGS(word));
}

static IrInst *find_in_word(Lowerer *l, uint32_t op, IrInst *word)
{
    return ir_glsl(&l->builder, op, shaped_like(l, word, FORMAT_U32), IR_ARGS(word));
}

IrInst *lower_count_bits(Lowerer *l, const IntrinsicCall *call)
{
    IrInst *x = call->values[0];
    IrInst *count = on_word(l, SpvOpBitCount, low_word(l, x));
    if (width_of(x) < 64)
        return ir_convert(&l->builder, count, call->type->format);
    return ir_binary(&l->builder, OPERATOR_ADD, count, on_word(l, SpvOpBitCount, high_word(l, x)));
}

/* Searches both halves of a 64-bit value, and lets `chooser`, a minimum or a maximum, pick the
 * answer. A half with no such bit gives all ones, so 32 is added to the high half's answer by OR,
 * which leaves all ones as they are. */
static IrInst *find_in_halves(Lowerer *l, uint32_t op, IrInst *x, uint32_t chooser)
{
    IrInst *low = find_in_word(l, op, low_word(l, x));
    IrInst *high = with_number(l, OPERATOR_BIT_OR, find_in_word(l, op, high_word(l, x)), 32);
    return ir_glsl(&l->builder, chooser, low->type, IR_ARGS(low, high));
}

IrInst *lower_first_bit_high(Lowerer *l, const IntrinsicCall *call)
{
    IrBuilder *b = &l->builder;
    IrInst *x = call->values[0];
    bool is_signed = format_class(x->type->format) == CLASS_SIGNED;
    if (width_of(x) < 64) {
        IrInst *bit = is_signed ? find_in_word(l, GLSLstd450FindSMsb, ir_convert(b, x, FORMAT_I32))
                                : find_in_word(l, GLSLstd450FindUMsb, low_word(l, x));
        return ir_convert(b, bit, call->type->format);
    }
    if (is_signed) /* what is sought is the first bit that differs from the sign */
        x = ir_binary(b, OPERATOR_BIT_XOR, x, with_number(l, OPERATOR_SHIFT_RIGHT, x, 63));
    return find_in_halves(l, GLSLstd450FindUMsb, x, GLSLstd450SMax);
}

IrInst *lower_first_bit_low(Lowerer *l, const IntrinsicCall *call)
{
    IrInst *x = call->values[0];
    if (width_of(x) < 64)
        return ir_convert(&l->builder, find_in_word(l, GLSLstd450FindILsb, low_word(l, x)),
                          call->type->format);
    return find_in_halves(l, GLSLstd450FindILsb, x, GLSLstd450UMin);
}

IrInst *lower_reverse_bits(Lowerer *l, const IntrinsicCall *call)
{
    IrBuilder *b = &l->builder;
    IrInst *x = call->values[0];
    if (width_of(x) == 32)
        return on_word(l, SpvOpBitReverse, x);
    IrInst *low = on_word(l, SpvOpBitReverse, low_word(l, x));
    if (width_of(x) == 16)
        return ir_convert(b, with_number(l, OPERATOR_SHIFT_RIGHT, low, 16), call->type->format);
    IrInst *high = ir_convert(b, on_word(l, SpvOpBitReverse, high_word(l, x)), FORMAT_U64);
    low = with_number(l, OPERATOR_SHIFT_LEFT, ir_convert(b, low, FORMAT_U64), 32);
    return ir_convert(b, ir_binary(b, OPERATOR_BIT_OR, low, high), call->type->format);
}

IrInst *lower_half_to_float(Lowerer *l, const IntrinsicCall *call)
{
    IrBuilder *b = &l->builder;
    const IrType *pair_type = ir_vector_type(l->module, FORMAT_F32, 2);
    uint32_t count = ir_component_count(call->type);
    IrInst **parts = NEW_ARRAY(l->context, IrInst *, count);
    for (uint32_t i = 0; i < count; i++) {
        IrInst *bits = ir_extract(b, call->values[0], i);
        parts[i] = ir_extract(b, ir_glsl(b, GLSLstd450UnpackHalf2x16, pair_type, IR_ARGS(bits)), 0);
    }
    return ir_construct(b, call->type, count, parts);
}

IrInst *lower_float_to_half(Lowerer *l, const IntrinsicCall *call)
{
    IrBuilder *b = &l->builder;
    const IrType *pair_type = ir_vector_type(l->module, FORMAT_F32, 2);
    IrInst *zero = ir_number(l->module, pair_type->element, 0);
    uint32_t count = ir_component_count(call->type);
    IrInst **parts = NEW_ARRAY(l->context, IrInst *, count);
    for (uint32_t i = 0; i < count; i++) {
        IrInst *part = ir_extract(b, call->values[0], i);
        IrInst *pair = ir_construct(b, pair_type, IR_ARGS(part, zero));
        parts[i] = ir_glsl(b, GLSLstd450PackHalf2x16, ir_scalar_type(l->module, FORMAT_U32),
                           IR_ARGS(pair));
    }
    return ir_construct(b, call->type, count, parts);
}

IrInst *lower_color_to_bytes(Lowerer *l, const IntrinsicCall *call)
{
    static const uint8_t bgra[] = {2, 1, 0, 3};
    const double scale = 255.001953; /* a little over, so that truncation gives each byte back */
    IrInst *color = ir_swizzle(&l->builder, call->values[0], 4, bgra);
    return ir_convert(&l->builder, with_number(l, OPERATOR_MULTIPLY, color, scale), FORMAT_I32);
}

/* A word's four bytes as a vector, lowest first. They are sign-extended if the format is signed. */
static IrInst *bytes_of(Lowerer *l, IrInst *word, ScalarFormat format)
{
    IrBuilder *b = &l->builder;
    IrInst *shifts[4];
    for (uint32_t i = 0; i < 4; i++)
        shifts[i] = ir_constant(l->module, scalar_from_integer(format, 24 - 8 * i));
    IrInst *words = ir_splat(b, ir_convert(b, word, format), 4);
    IrInst *on_top =
        ir_binary(b, OPERATOR_SHIFT_LEFT, words, ir_construct(b, words->type, 4, shifts));
    return with_number(l, OPERATOR_SHIFT_RIGHT, on_top, 24);
}

/* For each of four alignments in the source, adds the distances between its bytes and those of the
 * reference that are not zero. */
IrInst *lower_msad4(Lowerer *l, const IntrinsicCall *call)
{
    IrBuilder *b = &l->builder;
    IrInst *reference = bytes_of(l, call->values[0], FORMAT_U32);
    IrInst *low = bytes_of(l, ir_extract(b, call->values[1], 0), FORMAT_U32);
    IrInst *high = bytes_of(l, ir_extract(b, call->values[1], 1), FORMAT_U32);
    IrInst *sums = call->values[2];
    for (uint32_t i = 0; i < 4; i++) {
        IrInst *bytes[4];
        for (uint32_t j = 0; j < 4; j++)
            bytes[j] = ir_extract(b, i + j < 4 ? low : high, (i + j) % 4);
        IrInst *window = ir_construct(b, call->type, 4, bytes);
        IrInst *byte = ir_extract(b, reference, i);
        IrInst *difference = ir_binary(b, OPERATOR_SUBTRACT, window, ir_splat(b, byte, 4));
        IrInst *distance = ir_glsl(b, GLSLstd450SAbs, call->type, IR_ARGS(difference));
        IrInst *sum = ir_binary(b, OPERATOR_ADD, sums, distance);
        sums = ir_select(b, ir_convert(b, byte, FORMAT_BOOL), sum, sums);
    }
    return sums;
}

/* AddUint64: each pair of components is a 64-bit number, low word first. */
IrInst *lower_add_pairs(Lowerer *l, const IntrinsicCall *call)
{
    IrBuilder *b = &l->builder;
    IrInst *sum = ir_binary(b, OPERATOR_ADD, call->values[0], call->values[1]);
    IrInst *wrapped = ir_convert(b, ir_binary(b, OPERATOR_LESS, sum, call->values[0]), FORMAT_U32);
    uint32_t count = ir_component_count(call->type);
    IrInst *carries[4];
    for (uint32_t i = 0; i < count; i++)
        carries[i] = i % 2 ? ir_extract(b, wrapped, i - 1) : ir_uint(l->module, 0);
    return ir_binary(b, OPERATOR_ADD, sum, ir_construct(b, call->type, count, carries));
}

IrInst *lower_dot2add(Lowerer *l, const IntrinsicCall *call)
{
    IrBuilder *b = &l->builder;
    IrInst *left = ir_convert(b, call->values[0], FORMAT_F32);
    IrInst *right = ir_convert(b, call->values[1], FORMAT_F32);
    IrInst *dot = ir_emit(b, SpvOpDot, call->type, IR_ARGS(left, right));
    return ir_binary(b, OPERATOR_ADD, dot, call->values[2]);
}

IrInst *lower_dot4add(Lowerer *l, const IntrinsicCall *call)
{
    IrInst *format = ir_literal(l->module, SpvPackedVectorFormatPackedVectorFormat4x8Bit);
    IrInst *dot = ir_emit(&l->builder, call->variant, call->type,
                          IR_ARGS(call->values[0], call->values[1], format));
    return ir_binary(&l->builder, OPERATOR_ADD, dot, call->values[2]);
}

IrInst *lower_pack(Lowerer *l, const IntrinsicCall *call)
{
    IrBuilder *b = &l->builder;
    IrInst *x = ir_convert(b, call->values[0], FORMAT_I32);
    if (call->variant != PACK_WRAP) {
        double least = call->variant == PACK_CLAMP_SIGNED ? -128 : 0;
        IrInst *low = ir_number(l->module, x->type, least);
        IrInst *high = ir_number(l->module, x->type, least + 255);
        x = ir_glsl(b, GLSLstd450SClamp, x->type, IR_ARGS(x, low, high));
    }
    x = ir_convert(b, x, FORMAT_U32);
    IrInst *word = ir_extract(b, x, 0);
    for (uint32_t i = 1; i < 4; i++) {
        IrInst *byte = ir_extract(b, x, i);
        IrInst *offset = ir_uint(l->module, 8 * i);
        word = ir_emit(b, SpvOpBitFieldInsert, word->type,
                       IR_ARGS(word, byte, offset, ir_uint(l->module, 8)));
    }
    return word;
}

IrInst *lower_unpack(Lowerer *l, const IntrinsicCall *call)
{
    ScalarFormat format = call->type->format;
    IrInst *bytes = bytes_of(l, call->values[0], format_of(format_class(format), 32));
    return ir_convert(&l->builder, bytes, format);
}
