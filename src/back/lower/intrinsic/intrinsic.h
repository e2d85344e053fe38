/* Lowers intrinsics and the methods of objects. The last column of a row of intrinsics.def names
 * one of the functions declared here: CALL(dot, 0) names lower_dot, and PLACE(texel) names
 * texel_place. intrinsic.c lists the forms of that column. */
#pragma once

#include "back/lower/lowerer.h"
#include "front/ast/intrinsic.h"

/* A call whose arguments have been evaluated, in order. A method's object is the first. */
typedef struct {
    const Expr *expr;
    uint32_t variant; /* the second argument of the row's CALL or EACH, such as an opcode */
    uint32_t count;
    const Signature *signature;
    const IrType *type; /* of the result, or null; in an EACH row, of one piece of it */
    /* An argument that is passed by reference or as `out` has a place, and a null value. To give an
     * `out` argument its result, a lowering sets the value, and intrinsic.c converts and stores
     * it. */
    IrInst **values;
    Place *places; /* by argument; null if none has a place */
} IntrinsicCall;

/* Null if it has no result. */
IrInst *lower_intrinsic(Lowerer *l, const Expr *expr);
/* The same as a place, which a texel, a buffer's element or a pointer's target is. */
Place lower_intrinsic_place(Lowerer *l, const Expr *expr);

/* Whether the function has [[vk::ext_instruction]] or [[vk::ext_type_def]] in place of a body. */
bool is_inline_spirv(const Function *function);
/* For a call of such a function. Null if it has no result. */
IrInst *lower_inline_spirv_call(Lowerer *l, const Expr *call);
/* For a TYPE_SPIRV. */
const IrType *lower_inline_spirv_type(Lowerer *l, const Type *type);
/* Adds to the module the capabilities and extensions that a declaration's vk::ext_ attributes name,
 * and appends its decorations to `decorations`. Either pointer may be null. */
void lower_inline_spirv_annotations(Lowerer *l, const Annotations *annotations,
                                    IrDecorations *decorations);

/* Null if it has no result. */
typedef IrInst *ValueLowering(Lowerer *l, const IntrinsicCall *call);
typedef Place PlaceLowering(Lowerer *l, const IntrinsicCall *call);

/* The values of `variant` for packing, sampling, barriers and reductions. */
enum { PACK_WRAP, PACK_CLAMP_SIGNED, PACK_CLAMP_UNSIGNED };
enum { LEVEL_IMPLICIT, LEVEL_GIVEN, LEVEL_ZERO };
enum { FENCE_GROUP = 1 << 0, FENCE_DEVICE = 1 << 1, FENCE_WAIT = 1 << 2 };
enum { FOLD_SUM, FOLD_PRODUCT, FOLD_MIN, FOLD_MAX, FOLD_AND, FOLD_OR, FOLD_XOR };

static inline const Type *call_argument_type(const IntrinsicCall *call, uint32_t argument)
{
    return call->expr->intrinsic.arguments.items[argument]->type;
}

/* Whether the stage being lowered is one of these. An exported function counts as any stage but
 * hull, mesh and amplification, whose intrinsics need an entry. */
bool stage_is_among(const Lowerer *l, Availability stages);
/* The scope that holds every invocation which can see a buffer or an image. */
IrInst *device_scope(Lowerer *l);
/* A relaxed atomic operation that takes one value. */
IrInst *atomic_update(Lowerer *l, SpvOp op, IrInst *pointer, IrInst *value);
/* The word of a byte-address buffer that holds this byte. */
Place bytes_word(Lowerer *l, const IntrinsicCall *call, IrInst *address);

/* stored.c: converts between a value of the layout's storage type and one of its value type. */
IrInst *stored_to_value(Lowerer *l, IrInst *stored, const Layout *layout);
IrInst *value_to_stored(Lowerer *l, IrInst *value, const Layout *layout);

/* math.c */
ValueLowering lower_glsl, lower_op, lower_abs, lower_sign, lower_fmod, lower_mad, lower_saturate,
    lower_reciprocal, lower_log10, lower_ldexp, lower_frexp, lower_modf, lower_sincos,
    lower_is_finite, lower_is_normal, lower_all_or_any, lower_select, lower_dot, lower_dst,
    lower_lit, lower_mul, lower_transpose, lower_determinant, lower_derivative, lower_clip,
    lower_is_helper_lane;

/* bits.c */
ValueLowering lower_reinterpret, lower_split_double, lower_join_double, lower_count_bits,
    lower_first_bit_high, lower_first_bit_low, lower_reverse_bits, lower_half_to_float,
    lower_float_to_half, lower_color_to_bytes, lower_msad4, lower_add_pairs, lower_dot2add,
    lower_dot4add, lower_pack, lower_unpack;

/* tessellation.c */
ValueLowering lower_isoline_factors, lower_patch_factors;

/* image.c */
ValueLowering lower_sample, lower_gather, lower_level_of_detail, lower_image_load, lower_image_size,
    lower_sample_position;
PlaceLowering texel_place;

/* buffer.c */
ValueLowering lower_non_uniform, lower_heap_element, lower_structured_size, lower_count,
    lower_append, lower_bytes_size, lower_bytes_store, lower_address_load, lower_address_store,
    lower_pointer_cast;
PlaceLowering contents_place, element_place, consumed_place, bytes_place, target_place;

/* memory.c */
ValueLowering lower_atomic, lower_barrier, lower_flagged_barrier;

/* wave.c */
ValueLowering lower_wave, lower_wave_all_equal, lower_wave_count, lower_wave_reduce,
    lower_wave_prefix, lower_wave_match, lower_wave_multi_prefix, lower_wave_multi_count,
    lower_quad_swap, lower_quad_read, lower_quad_vote;

/* ray.c */
ValueLowering lower_builtin, lower_trace_ray, lower_call_shader, lower_report_hit, lower_end_hit,
    lower_query_start, lower_query, lower_query_non_opaque, lower_candidate, lower_committed;
/* The variable through which data of this type goes to other shaders. */
IrInst *ray_variable(Lowerer *l, SpvStorageClass storage, const char *name, const IrType *type);
/* Whether the call's payload or attributes are a struct of numbers. Reports an error if not. */
bool ray_data_is_valid(Lowerer *l, const IntrinsicCall *call);
/* Sets the four operands that a RayDesc gives. */
void spread_ray(Lowerer *l, IrInst *ray, IrInst **operands);
/* Sets the ten operands that come before the payload in an instruction that traces. */
void trace_operands(Lowerer *l, const IntrinsicCall *call, IrInst **operands);
/* A pointer to the RayQuery that is the call's first argument. */
IrInst *query_pointer(Lowerer *l, const IntrinsicCall *call);
/* Emits the opcode that is the call's variant, and converts its result to the call's type. */
IrInst *ray_instruction(Lowerer *l, const IntrinsicCall *call, uint32_t count, IrInst *const *args);

/* hit_object.c */
ValueLowering lower_hit_nop, lower_hit_miss, lower_hit_from_query, lower_hit_trace,
    lower_hit_invoke, lower_hit, lower_of_hit, lower_of_hit_or_miss, lower_hit_object_ray,
    lower_hit_transform, lower_hit_attributes, lower_hit_constant, lower_reorder_by_hint;

/* spirv.c */
ValueLowering lower_printf, lower_debug_break, lower_read_clock, lower_execution_mode;
/* The text of a string literal, or of a variable that was initialized with one. */
const Name *constant_string(Lowerer *l, const Expr *expr);
void emit_printf(Lowerer *l, const Name *format, uint32_t count, IrInst *const *values);

/* test_checks.c */
ValueLowering lower_check, lower_check_pair;
