/* The methods of buffers: elements and counters of structured buffers, loads and stores of
 * byte-address buffers, and memory that is reached by its address. Most give or use a place, whose
 * kind does the work. */
#include "back/lower/footprint.h"
#include "back/lower/intrinsic/intrinsic.h"
#include "back/lower/intrinsic/raw.h"
#include "back/lower/resource/resource.h"
#include "base/module_words.h"

IrInst *lower_non_uniform(Lowerer *l, const IntrinsicCall *call)
{
    return ir_non_uniform(&l->builder, call->values[0]);
}

IrInst *lower_heap_element(Lowerer *l, const IntrinsicCall *call)
{
    return resource_from_heap(l, call->expr->type, call->values[0], call->variant);
}

/* Structured and constant buffers. */

Place contents_place(Lowerer *l, const IntrinsicCall *call)
{
    Place contents = resource_contents(l, call->values[0], call_argument_type(call, 0));
    if (contents.is_shared)
        contents.global = global_of_buffer(expr_operand(call->expr, 0));
    return contents;
}

static Place element_at(Lowerer *l, const IntrinsicCall *call, IrInst *index)
{
    Place contents = contents_place(l, call);
    return place_index(l, &contents, index);
}

static void refuse_status(Lowerer *l, const IntrinsicCall *call)
{
    if (call->count > 2) {
        diag_error(l->context, call->expr->loc,
                   "SPIR-V gives a residency status only for textures and typed buffers");
    }
}

Place element_place(Lowerer *l, const IntrinsicCall *call)
{
    refuse_status(l, call);
    Place element = element_at(l, call, call->values[1]);
    element.is_rvalue =
        call->expr->intrinsic.row == INTRINSIC_ELEMENT_LOAD && !element.is_read_only;
    return element;
}

IrInst *lower_structured_size(Lowerer *l, const IntrinsicCall *call)
{
    call->values[1] = resource_length(l, call->values[0], call_argument_type(call, 0));
    call->values[2] = ir_uint(l->module, contents_place(l, call).layout->stride);
    return NULL;
}

/* Atomically increments or decrements a buffer's counter. Returns the index of the element that is
 * added or removed. */
static IrInst *step_counter(Lowerer *l, const IntrinsicCall *call, Operator op)
{
    IrInst *step = ir_int(l->module, op == OPERATOR_ADD ? 1 : -1);
    IrInst *index = atomic_update(l, SpvOpAtomicIAdd, resource_counter(l, call->values[0]), step);
    if (op == OPERATOR_SUBTRACT)
        index = ir_binary(&l->builder, OPERATOR_ADD, index, step);
    return ir_convert(&l->builder, index, FORMAT_U32);
}

IrInst *lower_count(Lowerer *l, const IntrinsicCall *call)
{
    return step_counter(l, call, (Operator)call->variant);
}

IrInst *lower_append(Lowerer *l, const IntrinsicCall *call)
{
    Place element = element_at(l, call, step_counter(l, call, OPERATOR_ADD));
    place_store(l, &element, call->values[1]);
    return NULL;
}

Place consumed_place(Lowerer *l, const IntrinsicCall *call)
{
    return element_at(l, call, step_counter(l, call, OPERATOR_SUBTRACT));
}

/* The layout of a type in this kind of memory, with the default matrix order if none is given. */
static const Layout *layout_in(Lowerer *l, const Type *type, Qualifiers qualifiers, MemoryKind kind)
{
    if (!(qualifiers & (QUALIFIER_ROW_MAJOR | QUALIFIER_COLUMN_MAJOR)))
        qualifiers |=
            l->context->options->front.row_major ? QUALIFIER_ROW_MAJOR : QUALIFIER_COLUMN_MAJOR;
    return layout_of(l->collected->interface->layouts, type, qualifiers, kind);
}

/* For --keep-faults: lets the runner check that a byte address is a multiple of the alignment. */
static void show_alignment(Lowerer *l, IrInst *address, uint32_t alignment)
{
    IrBuilder *b = &l->builder;
    if (!l->context->options->keeps_faults || alignment < 2)
        return;
    IrInst *mask = ir_number(l->module, address->type, alignment - 1);
    IrInst *excess = ir_binary(b, OPERATOR_BIT_AND, address, mask);
    IrInst *probe = ir_local(b, ir_array_type(l->module, address->type, 1, 0),
                             name_of(l->context, MISALIGNMENT_NAME));
    ir_load(b, ir_access(b, probe, excess));
}

static Place bytes_at(Lowerer *l, const IntrinsicCall *call, const Type *type)
{
    Place words = contents_place(l, call);
    const Layout *layout = layout_in(l, type, 0, MEMORY_RAW);
    show_alignment(l, call->values[1], MIN(layout->alignment, 4));
    return place_within(&words, raw_place(l, &words, call->values[1], layout));
}

Place bytes_word(Lowerer *l, const IntrinsicCall *call, IrInst *address)
{
    show_alignment(l, address, 4);
    return element_at(l, call,
                      ir_binary(&l->builder, OPERATOR_SHIFT_RIGHT, address, ir_uint(l->module, 2)));
}

IrInst *lower_bytes_size(Lowerer *l, const IntrinsicCall *call)
{
    IrInst *words = resource_length(l, call->values[0], call_argument_type(call, 0));
    call->values[1] = has_rule(l->context, RULE_SIZES_IN_WORDS)
                          ? words
                          : ir_binary(&l->builder, OPERATOR_MULTIPLY, words, ir_uint(l->module, 4));
    return NULL;
}

Place bytes_place(Lowerer *l, const IntrinsicCall *call)
{
    refuse_status(l, call);
    return bytes_at(l, call, call->expr->type);
}

IrInst *lower_bytes_store(Lowerer *l, const IntrinsicCall *call)
{
    Place place = bytes_at(l, call, call_argument_type(call, 2));
    place_store(l, &place, call->values[2]);
    return NULL;
}

/* Addresses */

/* SPIR-V states a matrix's stride on the struct member that holds it. A matrix outside any struct
 * can have none, so it is moved a scalar at a time. */
static bool is_bare_matrix(const Layout *layout)
{
    return type_innermost(layout->type)->kind == TYPE_MATRIX;
}

/* The place at the address that is the call's first argument. The optional argument at index `last`
 * is its alignment. */
static Place place_at(Lowerer *l, const IntrinsicCall *call, uint32_t last, const Layout *layout)
{
    if (is_bare_matrix(layout))
        return raw_place(l, NULL, call->values[0], layout);
    IrInst *pointer = raw_pointer(l, call->values[0], lower_storage_type(l, layout));
    Place place = place_in_memory(pointer, layout->type, layout);
    if (last < call->count)
        place.alignment = (uint32_t)call->values[last]->bits;
    return place;
}

IrInst *lower_address_load(Lowerer *l, const IntrinsicCall *call)
{
    const Layout *layout = layout_in(l, call->expr->type, 0, MEMORY_STORAGE);
    Place place = place_at(l, call, 1, layout);
    return place_load(l, &place);
}

IrInst *lower_address_store(Lowerer *l, const IntrinsicCall *call)
{
    const Layout *layout = layout_in(l, call_argument_type(call, 1), 0, MEMORY_STORAGE);
    Place place = place_at(l, call, 2, layout);
    place_store(l, &place, call->values[1]);
    return NULL;
}

/* What a vk::BufferPointer points to. */
Place target_place(Lowerer *l, const IntrinsicCall *call)
{
    const Type *pointer = call_argument_type(call, 0);
    const Layout *layout =
        layout_in(l, pointer->element, pointer->element_qualifiers, MEMORY_STORAGE);
    Place place = place_in_memory(call->values[0], pointer->element, layout);
    place.alignment = pointer->count ? pointer->count : layout->alignment;
    place.is_shared = true;
    return place;
}

/* Casts between two pointers, or between a pointer and its address. */
IrInst *lower_pointer_cast(Lowerer *l, const IntrinsicCall *call)
{
    IrInst *value = call->values[0];
    if (value->type == call->type)
        return value;
    SpvOp op = value->type->op != SpvOpTypePointer  ? SpvOpConvertUToPtr
               : call->type->op != SpvOpTypePointer ? SpvOpConvertPtrToU
                                                    : SpvOpBitcast;
    return ir_emit(&l->builder, op, call->type, IR_ARGS(value));
}
