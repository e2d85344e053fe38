/* Finds which layout features a module needs, such as scalarBlockLayout, by checking its buffers
 * against "Offset and Stride Assignment" in the Vulkan specification. It measures the offsets that
 * the module really has, so -fvk-use-scalar-layout needs no feature until some member breaks the
 * stricter rules. */
#include "report/needs/needs.h"

enum { ROW = 16 };

typedef struct {
    uint64_t size;
    uint32_t alignment; /* zero until it is measured */
    /* Bit n is set if the type, placed n bytes into a 16-byte row, would have a vector that crosses
     * into the next row. */
    uint16_t straddles;
} MemoryShape;

typedef struct {
    Needs *needs;
    const ModuleIndex *index;
    /* Vulkan's "extended alignment" applies: in a uniform buffer, arrays, matrices and structs
     * start on a row. */
    bool is_extended;
    MemoryShape *structs[2];     /* those already measured, by `is_extended` and id */
    const IndexedMember *member; /* the one being measured */
} LayoutMeasurer;

static MemoryShape measure(LayoutMeasurer *r, const IndexedId *type);

static const char *because_member(const LayoutMeasurer *r, const char *problem)
{
    const char *name = r->member ? r->member->name : NULL;
    if (!name)
        return string_format(r->needs->context, "because what a buffer holds %s", problem);
    return string_format(r->needs->context, "because '%s' %s", name, problem);
}

static void need_scalar_layout(const LayoutMeasurer *r, const char *problem)
{
    needs_add(r->needs, "scalarBlockLayout", because_member(r, problem));
}

/* The part's `straddles`, as seen from the start of a type that holds it at this offset: a rotation
 * of the 16 bits. */
static uint16_t straddles_at(MemoryShape part, uint64_t offset)
{
    return (uint16_t)(((uint32_t)part.straddles << ROW | part.straddles) >> offset % ROW);
}

static uint32_t scalar_size(const IndexedId *type)
{
    return MAX(instruction_word(type->words, 2) / 8, 1);
}

static MemoryShape vector_shape(uint32_t scalar, uint32_t count)
{
    MemoryShape shape = {(uint64_t)scalar * count, scalar * (count == 2 ? 2 : 4), 0};
    shape.straddles = (uint16_t)(0xFFFEU << (ROW - MIN(shape.size, ROW)));
    return shape;
}

static MemoryShape repeat(const LayoutMeasurer *r, MemoryShape item, uint32_t stride,
                          uint32_t count)
{
    MemoryShape shape = {.size = (uint64_t)stride * (count - 1) + item.size,
                         .alignment = r->is_extended ? MAX(item.alignment, ROW) : item.alignment};
    for (uint32_t i = 0; i < MIN(count, ROW); i++)
        shape.straddles |= straddles_at(item, (uint64_t)i * stride);
    if (stride % shape.alignment)
        need_scalar_layout(r, string_format(r->needs->context,
                                            "has a stride of %u, which is no multiple of %u",
                                            stride, shape.alignment));
    return shape;
}

static MemoryShape measure_matrix(const LayoutMeasurer *r, const uint32_t *matrix)
{
    const uint32_t *column = indexed_operand(r->index, matrix, 2)->words;
    uint32_t scalar = scalar_size(indexed_operand(r->index, column, 2));
    uint32_t columns = MAX(instruction_word(matrix, 3), 1),
             rows = MAX(instruction_word(column, 3), 1);
    bool by_rows = r->member->is_row_major;
    return repeat(r, vector_shape(scalar, by_rows ? columns : rows), r->member->matrix_stride,
                  by_rows ? rows : columns);
}

/* A runtime array is measured as 16 elements, which is enough to reach every position in a row that
 * its stride can. */
static MemoryShape measure_array(LayoutMeasurer *r, const IndexedId *array)
{
    const IndexedId *length = indexed_operand(r->index, array->words, 3);
    uint32_t count = indexed_op(array) == SpvOpTypeRuntimeArray ? ROW : 1;
    if (indexed_op(length) == SpvOpConstant || indexed_op(length) == SpvOpSpecConstant)
        count = MAX(instruction_word(length->words, 3), 1);
    MemoryShape element = measure(r, indexed_operand(r->index, array->words, 2));
    return repeat(r, element, array->array_stride, count);
}

static void check_offset(const LayoutMeasurer *r, const IndexedId *type, MemoryShape shape)
{
    uint32_t offset = r->member->offset;
    if (offset % shape.alignment == 0)
        return;
    const char *problem = string_format(
        r->needs->context, "is at byte %u, which is no multiple of %u", offset, shape.alignment);
    if (indexed_op(type) == SpvOpTypeVector && !(straddles_at(shape, offset) & 1))
        needs_add_extension(r->needs, r->index, "VK_KHR_relaxed_block_layout", 1,
                            because_member(r, problem));
    else
        need_scalar_layout(r, problem);
}

/* An array, a matrix or a struct owns the bytes up to the next multiple of its alignment. */
static void check_tail(LayoutMeasurer *r, const Map *starts, uint64_t end, uint32_t alignment)
{
    for (uint64_t offset = end; offset < round_up(end, alignment); offset++) {
        const IndexedMember *intruder = map_get(starts, MAP_KEY(offset));
        if (intruder) {
            r->member = intruder;
            need_scalar_layout(r, "lies in the padding of the member before it");
        }
    }
}

static MemoryShape measure_struct(LayoutMeasurer *r, const IndexedId *type)
{
    uint32_t count = instruction_length(type->words) - 2;
    Map starts = {0};
    for (uint32_t i = 0; i < count; i++)
        map_put(r->needs->context, &starts, MAP_KEY(type->members[i].offset), &type->members[i]);

    MemoryShape shape = {.alignment = r->is_extended ? ROW : 1};
    const IndexedMember *outer = r->member;
    for (uint32_t i = 0; i < count; i++) {
        const IndexedId *member_type = indexed_operand(r->index, type->words, 2 + i);
        r->member = &type->members[i];
        MemoryShape member = measure(r, member_type);
        uint64_t end = r->member->offset + member.size;
        shape.size = MAX(shape.size, end);
        shape.alignment = MAX(shape.alignment, member.alignment);
        shape.straddles |= straddles_at(member, r->member->offset);
        check_offset(r, member_type, member);
        if (indexed_op(member_type) != SpvOpTypeVector)
            check_tail(r, &starts, end, member.alignment);
    }
    r->member = outer;
    return shape;
}

static MemoryShape measure(LayoutMeasurer *r, const IndexedId *type)
{
    switch (indexed_op(type)) {
    case SpvOpTypeInt:
    case SpvOpTypeFloat: return (MemoryShape){scalar_size(type), scalar_size(type), 0};
    case SpvOpTypePointer: return (MemoryShape){8, 8, 0};
    case SpvOpTypeVector:
        return vector_shape(scalar_size(indexed_operand(r->index, type->words, 2)),
                            instruction_word(type->words, 3));
    case SpvOpTypeMatrix: return measure_matrix(r, type->words);
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray: return measure_array(r, type);
    case SpvOpTypeStruct: {
        MemoryShape *known = &r->structs[r->is_extended][type - r->index->ids];
        if (!known->alignment)
            *known = measure_struct(r, type);
        return *known;
    }
    default: return (MemoryShape){.alignment = 1};
    }
}

static void check_pointer(LayoutMeasurer *r, const uint32_t *pointer)
{
    uint32_t storage = instruction_word(pointer, 2);
    const IndexedId *block = indexed_operand(r->index, pointer, 3);
    while (indexed_op(block) == SpvOpTypeArray || indexed_op(block) == SpvOpTypeRuntimeArray)
        block = indexed_operand(r->index, block->words, 2);
    bool is_buffer = block->is_block || block->is_buffer_block ||
                     storage == SpvStorageClassPhysicalStorageBuffer;
    if (!block->members || !is_buffer || storage == SpvStorageClassInput ||
        storage == SpvStorageClassOutput)
        return;
    r->is_extended = storage == SpvStorageClassUniform && block->is_block;
    if (measure(r, block).straddles & 1)
        need_scalar_layout(r, "has a vector that crosses a 16-byte boundary");
}

void needs_of_layouts(Needs *needs, const ModuleIndex *index)
{
    LayoutMeasurer r = {.needs = needs, .index = index};
    for (uint32_t i = 0; i < COUNT_OF(r.structs); i++)
        r.structs[i] = NEW_ARRAY(needs->context, MemoryShape, index->bound);
    for (const uint32_t *in = first_instruction(index->words); in;
         in = next_instruction(index->words, in)) {
        if (instruction_op(in) == SpvOpTypePointer)
            check_pointer(&r, in);
    }
}
