/* Decodes the instructions on images. A row of the table says which operands an opcode has, and
 * each goes to its role in an RunImageAccess once its shape is checked against the image's type. */
#include "back/ir/grammar.h"
#include "runner/image/access.h"
#include "runner/image/image.h"

enum {
    SAMPLED = 1 << 0,  /* its image comes with a sampler, and its coordinate is real */
    EXPLICIT = 1 << 1, /* it must have a level of detail, or gradients */
    DREF = 1 << 2,
    PROJ = 1 << 3,
    SPARSE = 1 << 4,
    QUERY = 1 << 5 /* its result is no texel */
};

enum {
    OFFSET = SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask,
    OFFSETS = SpvImageOperandsConstOffsetsMask | SpvImageOperandsOffsetsMask,
    /* These say how memory is ordered and how integers widen, which changes nothing here. */
    HINTS = SpvImageOperandsMakeTexelAvailableMask | SpvImageOperandsMakeTexelVisibleMask |
            SpvImageOperandsNonPrivateTexelMask | SpvImageOperandsVolatileTexelMask |
            SpvImageOperandsSignExtendMask | SpvImageOperandsZeroExtendMask |
            SpvImageOperandsNontemporalMask,
    OF_IMPLICIT = OFFSET | SpvImageOperandsBiasMask | SpvImageOperandsMinLodMask,
    OF_EXPLICIT =
        OFFSET | SpvImageOperandsLodMask | SpvImageOperandsGradMask | SpvImageOperandsMinLodMask,
    OF_GATHER = OFFSET | OFFSETS,
    OF_TEXEL = OFFSET | SpvImageOperandsLodMask
};

typedef struct {
    uint32_t op;
    StepFunction *run;
    uint32_t traits, optional; /* the Image Operands that it may have, besides the hints */
} ImageOpRow;

/* clang-format off */
static const ImageOpRow rows[] = {
#define ROW(name, step, traits, optional) {SpvOpImage##name, image_step_##step, traits, optional}
    ROW(SampleImplicitLod,           sample,       SAMPLED,                            OF_IMPLICIT),
    ROW(SampleExplicitLod,           sample,       SAMPLED | EXPLICIT,                 OF_EXPLICIT),
    ROW(SampleDrefImplicitLod,       sample,       SAMPLED | DREF,                     OF_IMPLICIT),
    ROW(SampleDrefExplicitLod,       sample,       SAMPLED | DREF | EXPLICIT,          OF_EXPLICIT),
    ROW(SampleProjImplicitLod,       sample,       SAMPLED | PROJ,                     OF_IMPLICIT),
    ROW(SampleProjExplicitLod,       sample,       SAMPLED | PROJ | EXPLICIT,          OF_EXPLICIT),
    ROW(SampleProjDrefImplicitLod,   sample,       SAMPLED | PROJ | DREF,              OF_IMPLICIT),
    ROW(SampleProjDrefExplicitLod,   sample,       SAMPLED | PROJ | DREF | EXPLICIT,   OF_EXPLICIT),
    ROW(SparseSampleImplicitLod,     sample,       SAMPLED | SPARSE,                   OF_IMPLICIT),
    ROW(SparseSampleExplicitLod,     sample,       SAMPLED | SPARSE | EXPLICIT,        OF_EXPLICIT),
    ROW(SparseSampleDrefImplicitLod, sample,       SAMPLED | SPARSE | DREF,            OF_IMPLICIT),
    ROW(SparseSampleDrefExplicitLod, sample,       SAMPLED | SPARSE | DREF | EXPLICIT, OF_EXPLICIT),
    ROW(Gather,                      gather,       SAMPLED,                            OF_GATHER),
    ROW(DrefGather,                  gather,       SAMPLED | DREF,                     OF_GATHER),
    ROW(SparseGather,                gather,       SAMPLED | SPARSE,                   OF_GATHER),
    ROW(SparseDrefGather,            gather,       SAMPLED | SPARSE | DREF,            OF_GATHER),
    ROW(Fetch,                       read,         0,                                  OF_TEXEL),
    ROW(Read,                        read,         0,                                  OF_TEXEL),
    ROW(SparseFetch,                 read,         SPARSE,                             OF_TEXEL),
    ROW(SparseRead,                  read,         SPARSE,                             OF_TEXEL),
    ROW(Write,                       write,        0,                                  OF_TEXEL),
    ROW(TexelPointer,                pointer,      QUERY,                              0),
    ROW(QueryLod,                    query_lod,    QUERY | SAMPLED,                    0),
    ROW(QuerySize,                   query_size,   QUERY,                              0),
    ROW(QuerySizeLod,                query_size,   QUERY,                              0),
    ROW(QueryLevels,                 query_levels, QUERY,                              0),
#undef ROW
};
/* clang-format on */

/* An instruction, part way through its words. */
typedef struct {
    Decoder *decoder;
    RunImageAccess *access;
    uint32_t next;
} ImageReader;

static bool is_real(ScalarFormat format)
{
    return format_class(format) == CLASS_FLOAT;
}

/* The value must be a number or a vector of them. */
static ImageOperand numbers_of(Decoder *decoder, RunRegister value)
{
    const RunType *type = value.type;
    decode_require(decoder, type->op == SpvOpTypeInt || type->op == SpvOpTypeFloat ||
                                type->op == SpvOpTypeVector);
    decode_require(decoder, type->shape.format != FORMAT_BOOL);
    return (ImageOperand){value.row, type->shape.rows, type->shape.format};
}

/* Takes the next word as an operand, of which the first `count` scalars are used. */
static void take(ImageReader *r, ImageRole role, bool wants_reals, uint32_t count)
{
    ImageOperand operand = numbers_of(r->decoder, decode_operand(r->decoder, r->next++));
    decode_require(r->decoder, is_real(operand.format) == wants_reals && operand.count >= count);
    operand.count = count;
    r->access->operands[role] = operand;
}

static void take_offsets(ImageReader *r)
{
    RunRegister array = decode_operand(r->decoder, r->next++);
    decode_require(r->decoder, array.type->op == SpvOpTypeArray && array.type->count == 4);
    ImageOperand pair = numbers_of(r->decoder, (RunRegister){array.type->element, array.row});
    decode_require(r->decoder, pair.count == 2 && !is_real(pair.format));
    pair.count *= array.type->count;
    r->access->operands[IMAGE_OFFSETS] = pair;
}

/* The operands follow their mask in the order of its bits. */
static void take_optional(ImageReader *r, const ImageOpRow *row)
{
    const uint32_t *words = r->decoder->words;
    uint32_t mask = r->next < words[0] >> SpvWordCountShift ? words[r->next++] : 0;
    uint32_t axes = r->access->axis_count, unknown = mask & ~(row->optional | HINTS);
    if (unknown) {
        load_refuse(r->decoder->loader, "%s is not run with the image operands 0x%x",
                    spirv_op_name(row->op), unknown);
    }
    decode_require(r->decoder, !(row->traits & EXPLICIT) ||
                                   mask & (SpvImageOperandsLodMask | SpvImageOperandsGradMask));
    if (mask & SpvImageOperandsBiasMask)
        take(r, IMAGE_BIAS, true, 1);
    if (mask & SpvImageOperandsLodMask)
        take(r, IMAGE_LOD, row->traits & SAMPLED, 1);
    if (mask & SpvImageOperandsGradMask) {
        take(r, IMAGE_ALONG_X, true, axes);
        take(r, IMAGE_ALONG_Y, true, axes);
    }
    if (mask & OFFSET)
        take(r, IMAGE_OFFSET, false, axes);
    if (mask & SpvImageOperandsMinLodMask)
        take(r, IMAGE_MIN_LOD, true, 1);
    r->next += (mask & SpvImageOperandsMakeTexelVisibleMask) != 0;
    if (mask & OFFSETS)
        take_offsets(r);
}

static void take_image(ImageReader *r, const ImageOpRow *row)
{
    enum { DIM = 3, ARRAYED = 5, MULTISAMPLED = 6 };
    Decoder *decoder = r->decoder;
    RunImageAccess *access = r->access;
    RunRegister value = decode_operand(decoder, r->next++);
    const RunType *type = value.type;
    access->handle_row = value.row;
    access->is_by_pointer = row->op == SpvOpImageTexelPointer;
    if (access->is_by_pointer || row->traits & SAMPLED) {
        decode_require(decoder, type->op == (access->is_by_pointer ? SpvOpTypePointer
                                                                   : SpvOpTypeSampledImage));
        type = type->element;
    }
    decode_require(decoder, type && type->op == SpvOpTypeImage);
    uint32_t dim = type->words[DIM];
    if (dim == SpvDimSubpassData)
        load_refuse(decoder->loader, "subpass inputs are not run");
    if (type->words[MULTISAMPLED])
        load_refuse(decoder->loader, "multisampled images are not run");
    if (dim > SpvDimCube && dim != SpvDimBuffer)
        load_refuse(decoder->loader, "images of the dimension %u are not run", dim);
    access->is_cube = dim == SpvDimCube;
    access->axis_count = dim == SpvDim3D || access->is_cube ? 3 : dim == SpvDim2D ? 2 : 1;
    access->is_arrayed = type->words[ARRAYED] != 0;
    access->is_projected = row->traits & PROJ;
    decode_require(decoder, type->element != NULL);
    access->texel_format = numbers_of(decoder, (RunRegister){type->element, 0}).format;
}

static void take_coordinate(ImageReader *r, const ImageOpRow *row)
{
    RunImageAccess *access = r->access;
    bool is_sampled = row->traits & SAMPLED;
    /* The level of detail needs no layer, and an integer numbers a cube's faces through its layers.
     */
    bool has_layer =
        access->is_arrayed && row->op != SpvOpImageQueryLod && (is_sampled || !access->is_cube);
    take(r, IMAGE_COORDINATE, is_sampled, access->axis_count + (has_layer || access->is_projected));
}

/* A shader may widen or narrow an image's texels, but not change their kind. */
static void require_texel(ImageReader *r, ImageOperand texel)
{
    ScalarFormat declared = r->access->texel_format;
    decode_require(r->decoder,
                   texel.count <= 4 && is_real(texel.format) == is_real(declared) &&
                       (format_width(texel.format) == 64) == (format_width(declared) == 64));
}

static void take_result(ImageReader *r, const ImageOpRow *row)
{
    Decoder *decoder = r->decoder;
    RunImageAccess *access = r->access;
    RunRegister result = decode_result(decoder);
    const RunType *type = result.type;
    if (row->op == SpvOpImageTexelPointer) {
        decode_require(decoder,
                       type->op == SpvOpTypePointer && type->storage == SpvStorageClassImage);
        access->result = (ImageOperand){result.row, 1, FORMAT_U64};
        return;
    }
    if (row->traits & SPARSE) {
        decode_require(decoder, type->op == SpvOpTypeStruct && type->count == 2);
        access->residency = numbers_of(decoder, (RunRegister){type->members[0], result.row});
        result = (RunRegister){type->members[1], result.row + type->member_rows[1]};
    }
    access->result = numbers_of(decoder, result);
    if (row->traits & QUERY) {
        bool is_lod = row->op == SpvOpImageQueryLod;
        decode_require(decoder,
                       access->result.count <= 4 && (is_lod ? access->result.format == FORMAT_F32
                                                            : !is_real(access->result.format)));
    } else {
        require_texel(r, access->result);
    }
    if (row->run == image_step_gather && format_width(access->result.format) == 64)
        load_refuse(decoder->loader, "a gather of 64-bit texels is not run");
}

static void decode_by_row(ImageReader *r, const ImageOpRow *row)
{
    bool is_write = row->op == SpvOpImageWrite;
    ImageOperand *operands = r->access->operands;
    r->next = is_write ? 1 : 3;
    take_image(r, row);
    if (row->op == SpvOpImageQuerySizeLod)
        take(r, IMAGE_LOD, false, 1);
    else if (row->op != SpvOpImageQuerySize && row->op != SpvOpImageQueryLevels)
        take_coordinate(r, row);
    if (row->traits & DREF)
        take(r, IMAGE_REFERENCE, true, 1);
    else if (row->run == image_step_gather)
        take(r, IMAGE_COMPONENT, false, 1);
    if (is_write) {
        operands[IMAGE_STORED] = numbers_of(r->decoder, decode_operand(r->decoder, r->next++));
        require_texel(r, operands[IMAGE_STORED]);
    }
    if (row->optional)
        take_optional(r, row);
    if (!is_write)
        take_result(r, row);
}

/* ---- The instructions that take no image ---- */

static ImageOperand atomic_scalar(ImageReader *r, RunRegister value)
{
    ImageOperand operand = numbers_of(r->decoder, value);
    decode_require(r->decoder, operand.count == 1 && operand.format == r->access->texel_format);
    return operand;
}

static uint32_t atomic_pointer_word(uint32_t op)
{
    return op == SpvOpAtomicStore ? 1 : 3;
}

static bool is_atomic_on_image(Decoder *decoder, uint32_t op)
{
    bool is_atomic = (op >= SpvOpAtomicLoad && op <= SpvOpAtomicXor) || op == SpvOpAtomicFAddEXT ||
                     op == SpvOpAtomicFMinEXT || op == SpvOpAtomicFMaxEXT;
    const RunType *type = is_atomic ? decode_operand(decoder, atomic_pointer_word(op)).type : NULL;
    return type && type->op == SpvOpTypePointer && type->storage == SpvStorageClassImage;
}

/* A scope and semantics follow the pointer, and a comparing exchange has semantics twice. */
static void decode_texel_atomic(ImageReader *r)
{
    Decoder *decoder = r->decoder;
    RunImageAccess *access = r->access;
    uint32_t op = access->op, at = atomic_pointer_word(op);
    RunRegister pointer = decode_operand(decoder, at);
    decode_require(decoder, pointer.type->element != NULL);
    access->handle_row = pointer.row;
    access->is_by_pointer = true;
    access->texel_format = numbers_of(decoder, (RunRegister){pointer.type->element, 0}).format;
    if (op == SpvOpAtomicCompareExchange || op == SpvOpAtomicCompareExchangeWeak) {
        access->op = SpvOpAtomicCompareExchange;
        access->operands[IMAGE_STORED] = atomic_scalar(r, decode_operand(decoder, at + 4));
        access->operands[IMAGE_COMPARATOR] = atomic_scalar(r, decode_operand(decoder, at + 5));
    } else if (op != SpvOpAtomicLoad && op != SpvOpAtomicIIncrement &&
               op != SpvOpAtomicIDecrement) {
        access->operands[IMAGE_STORED] = atomic_scalar(r, decode_operand(decoder, at + 3));
    }
    if (op != SpvOpAtomicStore)
        access->result = atomic_scalar(r, decode_result(decoder));
    decoder->program->has_atomics = true;
}

static void decode_is_resident(ImageReader *r)
{
    r->access->residency = numbers_of(r->decoder, decode_operand(r->decoder, 3));
    RunRegister result = decode_result(r->decoder);
    decode_require(r->decoder, result.type->op == SpvOpTypeBool);
    r->access->result = (ImageOperand){result.row, 1, FORMAT_BOOL};
}

bool decode_image(Decoder *decoder)
{
    uint32_t op = decoder->words[0] & SpvOpCodeMask;
    if (op == SpvOpImageQuerySamples)
        load_refuse(decoder->loader, "multisampled images are not run");
    const ImageOpRow *row = NULL;
    for (uint32_t i = 0; i < COUNT_OF(rows); i++)
        row = rows[i].op == op ? &rows[i] : row;
    bool is_atomic = is_atomic_on_image(decoder, op);
    if (!row && !is_atomic && op != SpvOpImageSparseTexelsResident)
        return false;

    ImageReader reader = {decoder, load_allocate(decoder->loader, 1, sizeof(RunImageAccess)), 0};
    reader.access->op = op;
    if (row)
        decode_by_row(&reader, row);
    else if (is_atomic)
        decode_texel_atomic(&reader);
    else
        decode_is_resident(&reader);
    StepFunction *run = row ? row->run : is_atomic ? image_step_atomic : image_step_is_resident;
    decode_step(decoder, run, reader.access);
    return true;
}
