/* The methods of textures and typed buffers. Their many overloads differ only in which arguments
 * they have. So the arguments are sorted by their roles in the signature into an ImageAccess, from
 * which emit_access builds the operands of any image instruction. */
#include "back/lower/intrinsic/intrinsic.h"
#include "back/lower/resource/resource.h"

typedef struct {
    const Type *type, *sampler_type;
    const ObjectInfo *info;
    IrInst *handle, *sampler, *coordinate;
    IrInst *extra; /* the value to compare with, the component to gather or the texel to write */
    IrInst *bias, *lod, *ddx, *ddy, *offsets[4], *constant_offsets, *sample, *clamp;
    IrInst **status; /* where the residency code goes, if it is wanted */
} ImageAccess;

/* For arguments such as float4(uv, 0, lod): takes the first `count` components as the coordinate,
 * and returns the last. */
static IrInst *split_coordinate(Lowerer *l, ImageAccess *access, IrInst *vector, uint32_t count)
{
    access->coordinate = ir_slice(&l->builder, vector, 0, count);
    return ir_extract(&l->builder, vector, ir_component_count(vector->type) - 1);
}

static void take_argument(Lowerer *l, ImageAccess *access, Role role, IrInst *value)
{
    IrBuilder *b = &l->builder;
    uint32_t axes = object_axis_count(access->info);
    switch (role) {
    case ROLE_COORD:
    case ROLE_LAYER_COORD:
    case ROLE_TEXEL_COORD: access->coordinate = value; break;
    case ROLE_MIP_COORD:
        access->coordinate = value;
        if (object_has_mips(access->info))
            access->lod = split_coordinate(l, access, value, ir_component_count(value->type) - 1);
        break;
    case ROLE_COORD_LOD: access->lod = split_coordinate(l, access, value, axes); break;
    case ROLE_COORD_BIAS: access->bias = split_coordinate(l, access, value, axes); break;
    case ROLE_COORD_DIVISOR: {
        IrInst *divisor = ir_splat(b, split_coordinate(l, access, value, axes), axes);
        access->coordinate = ir_binary(b, OPERATOR_DIVIDE, access->coordinate, divisor);
        break;
    }
    case ROLE_COMPARE: access->extra = value; break;
    case ROLE_BIAS: access->bias = value; break;
    case ROLE_LOD:
    case ROLE_MIP: access->lod = value; break;
    case ROLE_DDX: access->ddx = value; break;
    case ROLE_DDY: access->ddy = value; break;
    case ROLE_OFFSET: access->offsets[0] = value; break;
    case ROLE_OFFSET_2: access->offsets[1] = value; break;
    case ROLE_OFFSET_3: access->offsets[2] = value; break;
    case ROLE_OFFSET_4: access->offsets[3] = value; break;
    case ROLE_SAMPLE: access->sample = value; break;
    case ROLE_CLAMP: access->clamp = value; break;
    default: break;
    }
}

static ImageAccess access_of(Lowerer *l, const IntrinsicCall *call)
{
    const Type *type = call_argument_type(call, 0);
    ImageAccess access = {
        .type = type, .info = object_info(type->object), .handle = call->values[0]};
    for (uint32_t i = 1; i < call->count; i++) {
        Role role = signature_parameter(call->signature, i).role;
        if (role == ROLE_STATUS) {
            access.status = &call->values[i];
        } else if (role == ROLE_SAMPLER || role == ROLE_COMPARER || role == ROLE_ANY_SAMPLER) {
            access.sampler = call->values[i];
            access.sampler_type = call_argument_type(call, i);
        } else {
            take_argument(l, &access, role, call->values[i]);
        }
    }
    if (access.info->traits & TRAIT_MULTISAMPLED && !access.sample)
        access.sample = ir_int(l->module, 0);
    return access;
}

static IrInst *load_image(Lowerer *l, const ImageAccess *access)
{
    return resource_load(l, access->handle, access->type);
}

/* Emits OpSampledImage. A combined image sampler has no sampler argument, and gets an undefined
 * one; the `resolve` pass then loads the pair from its one descriptor. */
static IrInst *with_sampler(Lowerer *l, const ImageAccess *access, IrInst *image)
{
    IrModule *m = l->module;
    IrInst *sampler = access->sampler ? resource_load(l, access->sampler, access->sampler_type)
                                      : ir_undefined(m, ir_opaque_type(m, SpvOpTypeSampler));
    return ir_emit(&l->builder, SpvOpSampledImage, ir_sampled_image_type(m, image->type),
                   IR_ARGS(image, sampler));
}

static const IrType *texel_type(Lowerer *l, const IrInst *image)
{
    return ir_vector_type(l->module, image->type->element->format, 4);
}

static SpvOp sparse_op(SpvOp op)
{
    switch (op) {
    case SpvOpImageFetch: return SpvOpImageSparseFetch;
    case SpvOpImageGather: return SpvOpImageSparseGather;
    case SpvOpImageDrefGather: return SpvOpImageSparseDrefGather;
    case SpvOpImageSampleImplicitLod: return SpvOpImageSparseSampleImplicitLod;
    case SpvOpImageSampleExplicitLod: return SpvOpImageSparseSampleExplicitLod;
    case SpvOpImageSampleDrefImplicitLod: return SpvOpImageSparseSampleDrefImplicitLod;
    case SpvOpImageSampleDrefExplicitLod: return SpvOpImageSparseSampleDrefExplicitLod;
    default: assert(op == SpvOpImageRead); return SpvOpImageSparseRead;
    }
}

/* Emits an image instruction with the optional operands that the access has, in the order of their
 * bits. If a residency status is wanted, it takes the sparse form. */
static IrInst *emit_access(Lowerer *l, const ImageAccess *access, SpvOp op, const IrType *type,
                           IrInst *image)
{
    IrBuilder *b = &l->builder;
    const struct {
        uint32_t bit;
        IrInst *value;
    } optional[] = {
        {SpvImageOperandsBiasMask, access->bias},
        {SpvImageOperandsLodMask, access->lod},
        {SpvImageOperandsGradMask, access->ddx},
        {SpvImageOperandsGradMask, access->ddy},
        {SpvImageOperandsOffsetMask, access->offsets[0]},
        {SpvImageOperandsConstOffsetsMask, access->constant_offsets},
        {SpvImageOperandsSampleMask, access->sample},
        {SpvImageOperandsMinLodMask, access->clamp},
    };
    IrInst *args[4 + COUNT_OF(optional)] = {image, access->coordinate, access->extra};
    uint32_t mask_index = access->extra ? 3 : 2;
    uint32_t count = mask_index + 1;
    uint32_t mask = 0;
    for (uint32_t i = 0; i < COUNT_OF(optional); i++) {
        if (optional[i].value) {
            mask |= optional[i].bit;
            args[count++] = optional[i].value;
        }
    }
    if (mask)
        args[mask_index] = ir_literal(l->module, mask);
    else
        count--;
    if (!access->status)
        return ir_emit(b, op, type, count, args);

    const IrType *pair_type = ir_pair_type(l->module, ir_scalar_type(l->module, FORMAT_U32), type);
    IrInst *pair = ir_emit(b, sparse_op(op), pair_type, count, args);
    *access->status = ir_extract(b, pair, 0);
    return ir_extract(b, pair, 1);
}

/* SPIR-V's texels have four components; HLSL's have up to four, of any scalar, in any shape. */
static IrInst *from_texel(Lowerer *l, IrInst *texel, const Type *type)
{
    IrBuilder *b = &l->builder;
    if (type->kind == TYPE_SCALAR || type->kind == TYPE_VECTOR)
        return ir_convert(b, ir_slice(b, texel, 0, type->columns), type_format(type));
    IrList leaves = {0};
    lower_flatten(l, ir_zero(l->module, lower_type(l, type)), type, &leaves);
    for (uint32_t i = 0; i < MIN(leaves.count, 4); i++)
        leaves.items[i] = ir_convert(b, ir_extract(b, texel, i), leaves.items[i]->type->format);
    IrInst *const *next = leaves.items;
    return lower_unflatten(l, type, &next);
}

static IrInst *to_texel(Lowerer *l, IrInst *value, const Type *type, const IrType *texel)
{
    IrBuilder *b = &l->builder;
    if (type->kind == TYPE_VECTOR && type->columns == 4)
        return ir_convert(b, value, texel->format);
    IrList leaves = {0};
    lower_flatten(l, value, type, &leaves);
    IrInst *parts[4];
    for (uint32_t i = 0; i < 4; i++) {
        parts[i] = i < leaves.count ? ir_convert(b, leaves.items[i], texel->format)
                                    : ir_zero(l->module, texel->element);
    }
    return ir_construct(b, texel, 4, parts);
}

IrInst *lower_sample(Lowerer *l, const IntrinsicCall *call)
{
    ImageAccess access = access_of(l, call);
    bool is_implicit = call->variant == LEVEL_IMPLICIT && stage_is_among(l, IN_QUADS);
    if (!is_implicit && call->variant != LEVEL_GIVEN) {
        access.lod = ir_constant(l->module, scalar_from_real(FORMAT_F32, 0));
        access.bias = access.clamp = NULL;
    }
    IrInst *image = load_image(l, &access);
    const IrType *type = texel_type(l, image);
    SpvOp op = is_implicit ? SpvOpImageSampleImplicitLod : SpvOpImageSampleExplicitLod;
    if (access.extra) {
        type = type->element;
        op = is_implicit ? SpvOpImageSampleDrefImplicitLod : SpvOpImageSampleDrefExplicitLod;
    }
    IrInst *texel = emit_access(l, &access, op, type, with_sampler(l, &access, image));
    return from_texel(l, texel, call->expr->type);
}

/* One gather can have four offsets only if they are constants. Otherwise there is a gather for each
 * component, and the status is that of the first which is not resident. */
static IrInst *gather_apart(Lowerer *l, ImageAccess access, SpvOp op, const IrType *type,
                            IrInst *image)
{
    IrBuilder *b = &l->builder;
    IrInst *parts[4];
    IrInst *status = NULL;
    for (uint32_t i = 0; i < 4; i++) {
        access.offsets[0] = access.offsets[i];
        parts[i] = ir_extract(b, emit_access(l, &access, op, type, image), i);
        if (access.status && status) {
            IrInst *is_resident = ir_emit(b, SpvOpImageSparseTexelsResident,
                                          ir_scalar_type(l->module, FORMAT_BOOL), IR_ARGS(status));
            *access.status = ir_select(b, is_resident, *access.status, status);
        }
        status = access.status ? *access.status : NULL;
    }
    return ir_construct(b, type, 4, parts);
}

static bool has_constant_offsets(const ImageAccess *access)
{
    for (uint32_t i = 0; i < 4; i++) {
        if (!access->offsets[i] || !ir_is_constant(access->offsets[i]))
            return false;
    }
    return true;
}

IrInst *lower_gather(Lowerer *l, const IntrinsicCall *call)
{
    IrBuilder *b = &l->builder;
    ImageAccess access = access_of(l, call);
    SpvOp op = access.extra ? SpvOpImageDrefGather : SpvOpImageGather;
    if (access.extra && call->variant)
        return ir_refuse(b, call->type, "SPIR-V compares only the red component in a gather");
    if (!access.extra)
        access.extra = ir_uint(l->module, call->variant);
    if (has_constant_offsets(&access)) {
        const IrType *array = ir_array_type(l->module, access.offsets[0]->type, 4, 0);
        access.constant_offsets = ir_construct(b, array, 4, access.offsets);
        access.offsets[0] = access.offsets[1] = NULL;
    }
    IrInst *image = load_image(l, &access);
    const IrType *type = texel_type(l, image);
    image = with_sampler(l, &access, image);
    IrInst *texel = access.offsets[1] ? gather_apart(l, access, op, type, image)
                                      : emit_access(l, &access, op, type, image);
    return from_texel(l, texel, call->expr->type);
}

IrInst *lower_level_of_detail(Lowerer *l, const IntrinsicCall *call)
{
    ImageAccess access = access_of(l, call);
    IrInst *image = with_sampler(l, &access, load_image(l, &access));
    const IrType *pair_type = ir_vector_type(l->module, FORMAT_F32, 2);
    IrInst *levels = emit_access(l, &access, SpvOpImageQueryLod, pair_type, image);
    return ir_extract(&l->builder, levels, call->variant);
}

static IrInst *read_texel(Lowerer *l, ImageAccess access)
{
    bool is_subpass = access.info->dimension == DIMENSION_SUBPASS;
    if (is_subpass)
        access.coordinate = ir_number(l->module, ir_vector_type(l->module, FORMAT_I32, 2), 0);
    if (object_has_mips(access.info) && !access.lod)
        access.lod = ir_uint(l->module, 0);
    SpvOp op =
        is_subpass || access.info->traits & TRAIT_WRITABLE ? SpvOpImageRead : SpvOpImageFetch;
    IrInst *image = load_image(l, &access);
    IrInst *texel = emit_access(l, &access, op, texel_type(l, image), image);
    return from_texel(l, texel, access.type->element);
}

/* Whether DXC would accept this offset of a `Load`. It checks before it optimizes, when it has
 * folded scalars, but no arithmetic on vectors and no vector variable, even a constant one. */
static bool is_immediate(const Expr *offset)
{
    bool is_vector = offset->type->leaf_count > 1;
    if (offset->kind == EXPR_VARIABLE)
        return offset->variable->constant && !is_vector;
    if (offset->kind == EXPR_CALL || (is_vector && offset->form == FORM_BINARY))
        return false;
    if (offset->kind == EXPR_CONDITIONAL && offset->choice.condition->kind == EXPR_CONSTANT) {
        bool holds = scalar_is_true(offset->choice.condition->values[0]);
        return is_immediate(holds ? offset->choice.if_true : offset->choice.if_false);
    }
    if (!is_vector && expr_whole(offset))
        return expr_root(offset)->kind != EXPR_VARIABLE || expr_root(offset)->variable->constant;
    for (uint32_t i = 0; expr_operand(offset, i); i++) {
        if (!is_immediate(expr_operand(offset, i)))
            return false;
    }
    return true;
}

static void lint_dxc_load_offset(Lowerer *l, const IntrinsicCall *call)
{
    for (uint32_t i = 1; i < call->count; i++) {
        const Expr *argument = call->expr->intrinsic.arguments.items[i];
        if (signature_parameter(call->signature, i).role == ROLE_OFFSET &&
            !is_immediate(argument)) {
            diag_warning(l->context, WARNING_NOT_DXC_OFFSET, call->expr->loc,
                         "DXC wants the offset of this 'Load' written out, as in 'int2(1, 0)'");
            diag_help(l->context, "add it to the coordinate");
        }
    }
}

IrInst *lower_image_load(Lowerer *l, const IntrinsicCall *call)
{
    lint_dxc_load_offset(l, call);
    return read_texel(l, access_of(l, call));
}

static IrInst *load_texel(Lowerer *l, const Place *place)
{
    return read_texel(l, *(const ImageAccess *)place->data);
}

static void store_texel(Lowerer *l, const Place *place, IrInst *value)
{
    ImageAccess access = *(const ImageAccess *)place->data;
    IrInst *image = load_image(l, &access);
    access.extra = to_texel(l, value, place->type, texel_type(l, image));
    emit_access(l, &access, SpvOpImageWrite, NULL, image);
}

static IrInst *point_to_texel(Lowerer *l, const Place *place)
{
    const ImageAccess *access = place->data;
    if (!type_is_numeric(place->type) || type_component_count(place->type) != 1 ||
        !(access->info->traits & TRAIT_WRITABLE))
        return NULL;
    IrInst *image = resource_image_pointer(l, access->handle, access->type);
    IrInst *sample = access->sample ? access->sample : ir_uint(l->module, 0);
    const IrType *type =
        ir_pointer_type(l->module, SpvStorageClassImage, lower_type(l, place->type));
    return ir_emit(&l->builder, SpvOpImageTexelPointer, type,
                   IR_ARGS(image, access->coordinate, sample));
}

static const PlaceKind texel_kind = {
    .load = load_texel, .store = store_texel, .pointer = point_to_texel};

Place texel_place(Lowerer *l, const IntrinsicCall *call)
{
    ImageAccess *access = NEW(l->context, ImageAccess);
    *access = access_of(l, call);
    return (Place){
        .kind = &texel_kind, .type = call->expr->type, .value = access->handle, .data = access};
}

IrInst *lower_image_size(Lowerer *l, const IntrinsicCall *call)
{
    IrBuilder *b = &l->builder;
    ImageAccess access = access_of(l, call);
    IrInst *image = load_image(l, &access);
    uint32_t count = access.info->dimension == DIMENSION_CUBE ? 2 : object_axis_count(access.info);
    count += (access.info->traits & TRAIT_ARRAYED) != 0;
    const IrType *size_type = ir_vector_type(l->module, FORMAT_U32, count);
    const IrType *uint_type = ir_scalar_type(l->module, FORMAT_U32);
    IrInst *level = access.lod ? access.lod : ir_uint(l->module, 0);
    IrInst *size = object_has_mips(access.info)
                       ? ir_emit(b, SpvOpImageQuerySizeLod, size_type, IR_ARGS(image, level))
                       : ir_emit(b, SpvOpImageQuerySize, size_type, IR_ARGS(image));
    uint32_t next = 0;
    for (uint32_t i = access.lod ? 2 : 1; i < call->count; i++) {
        bool wants_levels = signature_parameter(call->signature, i).role == ROLE_LEVELS;
        SpvOp op = wants_levels ? SpvOpImageQueryLevels : SpvOpImageQuerySamples;
        call->values[i] =
            next < count ? ir_extract(b, size, next++) : ir_emit(b, op, uint_type, IR_ARGS(image));
    }
    return NULL;
}

/* The standard sample patterns, in sixteenths of a pixel from its centre. The pattern for n samples
 * starts at index n, and index 0 is the answer for a sample that does not exist. */
static const int8_t sample_positions[32][2] = {
    {0, 0},  {0, 0},   {4, 4},   {-4, -4}, {-2, -6}, {6, -2},  {-6, 2}, {2, 6},
    {1, -3}, {-1, 3},  {5, 1},   {-3, -5}, {-5, 5},  {-7, -1}, {3, 7},  {7, -7},
    {1, 1},  {-1, -3}, {-3, 2},  {4, -1},  {-5, -2}, {2, 5},   {5, 3},  {3, -5},
    {-2, 6}, {0, -7},  {-4, -6}, {-6, 4},  {-8, 0},  {7, -4},  {6, 7},  {-7, -8},
};

/* Vulkan does not tell a shader where the samples are, so this assumes the standard pattern. */
IrInst *lower_sample_position(Lowerer *l, const IntrinsicCall *call)
{
    IrBuilder *b = &l->builder;
    IrModule *m = l->module;
    IrInst *positions[COUNT_OF(sample_positions)];
    for (uint32_t i = 0; i < COUNT_OF(positions); i++) {
        IrInst *x = ir_number(m, call->type->element, sample_positions[i][0] / 16.0);
        IrInst *y = ir_number(m, call->type->element, sample_positions[i][1] / 16.0);
        positions[i] = ir_construct(b, call->type, IR_ARGS(x, y));
    }
    const IrType *table_type = ir_array_type(m, call->type, COUNT_OF(positions), 0);
    IrInst *table = ir_local(b, table_type, NULL);
    ir_store(b, table, ir_construct(b, table_type, COUNT_OF(positions), positions));

    IrInst *index = ir_convert(b, call->values[1], FORMAT_U32);
    IrInst *image = resource_load(l, call->values[0], call_argument_type(call, 0));
    IrInst *count = ir_emit(b, SpvOpImageQuerySamples, index->type, IR_ARGS(image));
    IrInst *exists = ir_binary(b, OPERATOR_LESS, index, count);
    IrInst *has_pattern = ir_binary(b, OPERATOR_LESS_EQUAL, count, ir_uint(m, 16));
    IrInst *is_known = ir_binary(b, OPERATOR_AND, exists, has_pattern);
    IrInst *slot = ir_binary(b, OPERATOR_ADD, count, index);
    return ir_load(b, ir_access(b, table, ir_select(b, is_known, slot, ir_uint(m, 0))));
}
