/* What a module holds outside its functions' code: types, constants, globals and decorations. */
#pragma once

#include "back/ir/ir.h"

/* Lets a list of instructions be written in place, as a count and an array. */
#define IR_ARGS(...) COUNT_OF(((IrInst *[]){__VA_ARGS__})), ((IrInst *[]){__VA_ARGS__})
#define IR_NO_ARGS 0, NULL

IrModule *ir_new_module(Context *context);
IrFunction *ir_new_function(IrModule *m, const Name *name, Loc loc, const IrType *result);
IrInst *ir_add_parameter(IrModule *m, IrFunction *function, const IrType *type);
IrEntry *ir_new_entry(IrModule *m, SpvExecutionModel model, const Name *name, IrFunction *function);
/* The new instruction is in no region, and is not folded. The arguments are copied. */
IrInst *ir_new_inst(IrModule *m, uint32_t op, const IrType *type, uint32_t count,
                    IrInst *const *args);

const IrType *ir_void_type(IrModule *m);
const IrType *ir_handle_type(IrModule *m);
const IrType *ir_scalar_type(IrModule *m, ScalarFormat format);
/* A scalar if the count is 1. */
const IrType *ir_vector_type(IrModule *m, ScalarFormat format, uint32_t count);
const IrType *ir_matrix_type(IrModule *m, const IrType *column, uint32_t count);
/* A runtime array if the count is 0. */
const IrType *ir_array_type(IrModule *m, const IrType *element, uint32_t count, uint32_t stride);
/* The same array as a type of its own, which has the name. */
const IrType *ir_named_array_type(IrModule *m, const IrType *array, const Name *name);
/* An array whose length is a specialization constant, which is its one operand. Its count is 0. */
const IrType *ir_specialized_array_type(IrModule *m, const IrType *element, IrInst *length,
                                        uint32_t stride);
/* An array as long as this one, and with its stride, of other elements. */
const IrType *ir_array_type_like(IrModule *m, const IrType *array, const IrType *element);
const IrType *ir_pointer_type(IrModule *m, SpvStorageClass storage, const IrType *target);
const IrType *ir_image_type(IrModule *m, ScalarFormat texel, IrImage image);
const IrType *ir_sampled_image_type(IrModule *m, const IrType *image);
/* A type with no operands: a sampler, an acceleration structure, a ray query. */
const IrType *ir_opaque_type(IrModule *m, SpvOp op);
const IrType *ir_inline_type(IrModule *m, uint32_t op, uint32_t count, IrInst *const *operands);
/* Its members are set afterwards, so that one may be a PhysicalStorageBuffer pointer to it. */
IrType *ir_new_struct_type(IrModule *m, const Name *name, uint32_t member_count);
void ir_set_member(IrType *type, uint32_t index, const IrType *member, const Name *name);
/* Gives a member an offset, unless inline SPIR-V has decorated it with one. */
void ir_set_offset(IrModule *m, IrMember *member, uint32_t offset);
/* Returns false if the member has no offset. */
bool ir_member_offset(const IrMember *member, uint32_t *offset);
/* The records of one input or output of a node. Each call makes a distinct type, to be decorated.
 */
IrType *ir_new_payload_array_type(IrModule *m, const IrType *record);
/* An interned struct without names or decorations, as some instructions return. */
const IrType *ir_pair_type(IrModule *m, const IrType *first, const IrType *second);
/* The type of a composite's part. */
const IrType *ir_part_type(const IrType *composite, uint32_t index);
/* An array's innermost element, or any other type itself. */
const IrType *ir_without_arrays(const IrType *type);
/* Whether a part of a composite is a member with RelaxedPrecision. */
bool ir_member_is_relaxed(const IrType *composite, uint32_t index);
/* A scalar has one component. */
uint32_t ir_component_count(const IrType *scalar_or_vector);

static inline bool ir_is_array(const IrType *type)
{
    return !type->is_inline && (type->op == SpvOpTypeArray || type->op == SpvOpTypeRuntimeArray);
}

/* Whether it is a vector of more than four components, from SPV_EXT_long_vector. Such values are
 * computed, but never stored, and never folded component by component. */
static inline bool ir_is_long_vector(const IrType *type)
{
    return !type->is_inline && type->op == SpvOpTypeVector && type->count > 4;
}

static inline bool ir_is_scalar_or_vector(const IrType *type)
{
    return !type->is_inline && (type->op == SpvOpTypeBool || type->op == SpvOpTypeInt ||
                                type->op == SpvOpTypeFloat || type->op == SpvOpTypeVector);
}

/* Constants and other operands, each interned. */
IrInst *ir_constant(IrModule *m, Scalar value);
IrInst *ir_uint(IrModule *m, uint32_t value);
IrInst *ir_int(IrModule *m, int32_t value);
IrInst *ir_bool(IrModule *m, bool value);
/* A scalar or vector with this value in every component. */
IrInst *ir_number(IrModule *m, const IrType *type, double value);
IrInst *ir_zero(IrModule *m, const IrType *type);
IrInst *ir_undefined(IrModule *m, const IrType *type);
IrInst *ir_literal(IrModule *m, uint32_t word);
IrInst *ir_literal_string(IrModule *m, const Name *text);
IrInst *ir_string_id(IrModule *m, const Name *text);
IrInst *ir_node_name(IrModule *m, const Name *text);
IrInst *ir_type_operand(IrModule *m, const IrType *type);
IrInst *ir_function_operand(IrModule *m, IrFunction *function);
/* The first argument of an SpvOpExtInst. */
IrInst *ir_import(IrModule *m, const Name *instruction_set);

/* The same value `count` times, as the parts of a vector. */
IrInst **ir_repeat(IrModule *m, IrInst *value, uint32_t count);
/* Its parts are constants, one for each of the type's. */
IrInst *ir_constant_composite(IrModule *m, const IrType *type, IrInst *const *parts);

/* Whether its value is known now: neither undefined nor a specialization constant. */
static inline bool ir_is_constant(const IrInst *inst)
{
    return inst->op == SpvOpConstant || inst->op == SpvOpConstantComposite ||
           inst->op == SpvOpConstantNull;
}

/* The value of an SpvOpConstant. */
Scalar ir_scalar_value(const IrInst *constant);

/* `type` is what the variable holds; the result is a pointer to it. The name may be null. */
IrInst *ir_global(IrModule *m, SpvStorageClass storage, const IrType *type, const Name *name);
IrInst *ir_spec_constant(IrModule *m, Scalar value, const Name *name);

IrDetails *ir_details(IrModule *m, IrInst *inst);
/* Adds a decoration or a mode to a list. */
void ir_add_decoration(IrModule *m, IrDecorations *decorations, uint32_t kind, uint32_t count,
                       IrInst *const *operands);
void ir_add_word_decoration(IrModule *m, IrDecorations *decorations, uint32_t kind, uint32_t word);
const IrDecoration *ir_find_decoration(const IrDecorations *decorations, uint32_t kind);
/* Null if the instruction has no such decoration. */
const IrDecoration *ir_decoration_of(const IrInst *inst, SpvDecoration decoration);
void ir_decorate(IrModule *m, IrInst *inst, SpvDecoration decoration);
void ir_decorate_word(IrModule *m, IrInst *inst, SpvDecoration decoration, uint32_t word);
void ir_require_capability(IrModule *m, uint32_t capability);
void ir_require_extension(IrModule *m, const Name *extension);
