/* Atomics on buffers and groupshared memory. The lanes of a wave take their turns upwards. */
#include "runner/machine/atomic.h"

#include "runner/machine/decoding.h"
#include "runner/machine/memory.h"

typedef struct {
    uint32_t op;
    RunRegister value, comparator; /* the type of each is null if the instruction has none */
} RunAtomic;

static bool is_less(ScalarFormat format, uint64_t a, uint64_t b)
{
    Scalar result;
    return scalar_binary(OPERATOR_LESS, (Scalar){format, a}, (Scalar){format, b}, &result) &&
           result.bits;
}

static uint64_t combine_reals(uint32_t op, ScalarFormat format, uint64_t old, uint64_t value)
{
    Scalar a = {format, old}, b = {format, value}, result = a;
    if (op == SpvOpAtomicFAddEXT) {
        scalar_binary(OPERATOR_ADD, a, b, &result);
        return result.bits;
    }
    bool is_better =
        op == SpvOpAtomicFMinEXT ? is_less(format, value, old) : is_less(format, old, value);
    bool was_nan = scalar_binary(OPERATOR_NOT_EQUAL, a, a, &result) && result.bits;
    return is_better || was_nan ? value : old;
}

uint64_t atomic_combine(uint32_t op, ScalarFormat format, uint64_t old, uint64_t value,
                        uint64_t comparator)
{
    uint64_t all = UINT64_MAX >> (64 - format_width(format)), sign = all - all / 2;
    switch (op) {
    case SpvOpAtomicStore:
    case SpvOpAtomicExchange: return value;
    case SpvOpAtomicCompareExchange: return old == comparator ? value : old;
    case SpvOpAtomicIIncrement: return (old + 1) & all;
    case SpvOpAtomicIDecrement: return (old - 1) & all;
    case SpvOpAtomicIAdd: return (old + value) & all;
    case SpvOpAtomicISub: return (old - value) & all;
    case SpvOpAtomicSMin: return MIN(old ^ sign, value ^ sign) ^ sign;
    case SpvOpAtomicSMax: return MAX(old ^ sign, value ^ sign) ^ sign;
    case SpvOpAtomicUMin: return MIN(old, value);
    case SpvOpAtomicUMax: return MAX(old, value);
    case SpvOpAtomicAnd: return old & value;
    case SpvOpAtomicOr: return old | value;
    case SpvOpAtomicXor: return old ^ value;
    case SpvOpAtomicFAddEXT:
    case SpvOpAtomicFMinEXT:
    case SpvOpAtomicFMaxEXT:
        return format_class(format) == CLASS_FLOAT ? combine_reals(op, format, old, value) : old;
    default: return old;
    }
}

/* The unset bits that an atomic leaves, given those that it found. */
static uint64_t combine_shadow(uint32_t op, uint64_t unset, uint64_t value)
{
    switch (op) {
    case SpvOpAtomicStore:
    case SpvOpAtomicExchange: return 0;
    case SpvOpAtomicAnd: return unset & value;
    case SpvOpAtomicOr: return unset & ~value;
    case SpvOpAtomicLoad:
    case SpvOpAtomicXor: return unset;
    default: return unset ? UINT64_MAX : 0;
    }
}

static uint64_t read_operand(const Wave *wave, RunRegister operand, uint32_t lane)
{
    return operand.type ? lane_read(wave_row(wave, operand.row), operand.type->rows == 2, lane) : 0;
}

/* In groupshared memory, an unset operand is only copied. */
static bool find_unset_operands(Wave *wave, const RunAtomic *atomic, bool is_shared,
                                LaneMask *unset)
{
    const RunRegister operands[2] = {atomic->value, atomic->comparator};
    *unset = NO_LANES;
    for (uint32_t i = 0; i < 2 && operands[i].type; i++) {
        uint32_t row = operands[i].row, count = operands[i].type->rows;
        *unset = lanes_or(*unset, wave_unset_lanes(wave, row, count));
        if (!is_shared && !wave_require_set(wave, row, count, "what is written to a buffer"))
            return false;
    }
    return true;
}

static void run_atomic(Wave *wave, const RunStep *step)
{
    static const uint32_t ZERO[2];
    const RunAtomic *atomic = step->data;
    RunRegister result = step->result;
    ScalarFormat format = result.type->shape.format;
    uint32_t size = format_width(format) / 8, lane;
    bool is_shared = step->operands[0].type->storage == SpvStorageClassWorkgroup;
    LaneMask unset_operands;
    MemoryReach reach;
    if (!find_unset_operands(wave, atomic, is_shared, &unset_operands) ||
        !memory_begin(wave, &reach, step->operands[0], ACCESS_ATOMIC, wave_real_lanes(wave),
                      size) ||
        !memory_reach_scalar(wave, &reach, 0, size, NULL))
        return;
    wave_fill(wave, result.row, result.type->rows, ZERO);
    FOR_LANES (lane, reach.access.lanes) {
        unsigned char *place = reach.access.places[lane];
        uint64_t old = memory_read(place, size), value = read_operand(wave, atomic->value, lane);
        memory_write(place, size,
                     atomic_combine(atomic->op, format, old, value,
                                    read_operand(wave, atomic->comparator, lane)));
        lane_write(wave_row(wave, result.row), size == 8, lane, old);
        if (!is_shared)
            continue;
        unsigned char *shadow = memory_shadow(wave->machine, place);
        uint64_t unset = memory_read(shadow, size);
        memory_write(shadow, size,
                     lanes_have(unset_operands, lane) ? UINT64_MAX
                                                      : combine_shadow(atomic->op, unset, value));
        if (unset) {
            wave_open_shadow(wave, result.row, result.type->rows);
            lane_write(wave_shadow(wave, result.row), size == 8, lane, unset);
        }
    }
}

static RunRegister atomic_operand(Decoder *decoder, uint32_t index, const RunType *type)
{
    RunRegister operand = decode_operand(decoder, index);
    decode_require(decoder, operand.type == type);
    return operand;
}

bool decode_atomic(Decoder *decoder)
{
    uint32_t op = instruction_op(decoder->words);
    if ((op < SpvOpAtomicLoad || op > SpvOpAtomicXor || op == SpvOpAtomicCompareExchangeWeak) &&
        op != SpvOpAtomicFAddEXT && op != SpvOpAtomicFMinEXT && op != SpvOpAtomicFMaxEXT)
        return false;
    uint32_t index = op == SpvOpAtomicStore ? 1 : 3;
    const RunType *type = decode_pointer_type(decoder, index), *scalar = type->element;
    uint32_t storage = type->storage;
    if ((scalar->op != SpvOpTypeInt && scalar->op != SpvOpTypeFloat) || storage_is_rows(storage) ||
        storage == SpvStorageClassImage)
        return false;
    RunAtomic *atomic = load_allocate(decoder->loader, 1, sizeof *atomic);
    atomic->op = op;
    if (op == SpvOpAtomicCompareExchange) {
        atomic->value = atomic_operand(decoder, 7, scalar);
        atomic->comparator = atomic_operand(decoder, 8, scalar);
    } else if (op != SpvOpAtomicLoad && op != SpvOpAtomicIIncrement &&
               op != SpvOpAtomicIDecrement) {
        atomic->value = atomic_operand(decoder, index + 3, scalar);
    }
    decode_note_write(decoder, index);
    decoder->program->has_atomics |= storage != SpvStorageClassWorkgroup;
    RunRegister pointer = decode_operand(decoder, index),
                result = decode_temporary(decoder, scalar);
    if (op != SpvOpAtomicStore)
        decode_alias(decoder, result);
    RunStep *step = decode_step(decoder, run_atomic, atomic);
    step->result = result;
    step->operands[0] = pointer;
    return true;
}
