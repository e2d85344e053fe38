/* Finds the rows of intrinsics.def, and fits their signatures to an object. */
#include "front/ast/intrinsic.h"

#include <string.h>

/* Rows. A signature is an array of role numbers, each with its PARAMETER_ flags in the upper byte,
 * and ends at the first ROLE_VOID after the result. The enum below lets intrinsics.def name roles
 * without their prefix. */

#define ROLE(id, ...) id = ROLE_##id,
enum {
#include "front/ast/roles.def"
};
#undef ROLE

#define OUT(role) ((role) | PARAMETER_OUT << 8)
#define REFERENCE(role) ((role) | PARAMETER_REFERENCE << 8)
#define INOUT(role) OUT(REFERENCE(role))
#define MAYBE(role) ((role) | PARAMETER_OPTIONAL << 8)
#define SIG(...)    \
    {               \
        __VA_ARGS__ \
    }

/* clang-format off */
#define MODEL_ANY {0, false, false}
#define MODEL_D3D(since) {since, false, false}
#define MODEL_DXC(since) {since, true, false}
#define MODEL_ADDED(since) {since, true, true}
/* clang-format on */

typedef struct {
    const char *name;
    uint8_t name_length, receivers, type_class, availability;
    IntrinsicModel model;
    uint16_t signature[MOST_INTRINSIC_PARAMETERS + 1];
} Row;

static const Row rows[] = {
#define INTRINSIC(id, name, receivers, type_class, signature, stages, model, lowering) \
    {name, sizeof(name) - 1, ON_##receivers, T_##type_class, IN_##stages, MODEL_##model, signature},
#include "front/ast/intrinsics.def"
#undef INTRINSIC
};

enum { SCALAR_NONE = SCALAR_COUNT, SCALAR_OF_T, SCALAR_OF_TEXEL };

typedef enum {
    SHAPE_VOID = 5, /* 1 to 4 stand for that many components */
    /* The role has no fixed type: matching derives it from the arguments. */
    SHAPE_OWN,
    SHAPE_ELEMENT,
    SHAPE_T,
    SHAPE_TRANSPOSED,
    SHAPE_3X4,
    SHAPE_4X3,
    SHAPE_AXES,    /* a component for each of the image's axes */
    SHAPE_LAYERED, /* as SHAPE_AXES, and one for the layer of an array */
    SHAPE_MIPPED,  /* as SHAPE_LAYERED, and one for the level if it has mips */
} RoleShape;

enum {
    PASSED_IN,
    PASSED_OUT = PARAMETER_OUT,
    PASSED_CHANGED = PARAMETER_OUT | PARAMETER_REFERENCE
};

static const struct {
    uint8_t scalar, shape, flags;
} roles[] = {
#define ROLE(id, scalar, shape, passing) {SCALAR_##scalar, shape, PASSED_##passing},
#include "front/ast/roles.def"
#undef ROLE
};

const char *intrinsic_name(uint32_t row)
{
    return rows[row].name;
}

Receivers intrinsic_receivers(uint32_t row)
{
    return (Receivers)rows[row].receivers;
}

TypeClass intrinsic_class(uint32_t row)
{
    return (TypeClass)rows[row].type_class;
}

Availability intrinsic_availability(uint32_t row)
{
    return (Availability)rows[row].availability;
}

IntrinsicModel intrinsic_model(uint32_t row)
{
    return rows[row].model;
}

bool intrinsic_compares_for_level(const Expr *call)
{
    if (call->intrinsic.row != INTRINSIC_LOD && call->intrinsic.row != INTRINSIC_LOD_UNCLAMPED)
        return false;
    const Type *sampler = call->intrinsic.arguments.items[1]->type;
    return sampler->kind == TYPE_OBJECT && sampler->object == OBJECT_COMPARISON_SAMPLER;
}

/* Hashes a name to a bucket of the index. */
static uint32_t chain_of(const IntrinsicIndex *index, const char *text, uint32_t length)
{
    uint32_t mixed = length * 67 + (uint8_t)text[length / 2] * 13U + (uint8_t)text[length - 1];
    return mixed % COUNT_OF(index->first);
}

void intrinsic_index_rows(IntrinsicIndex *index)
{
    for (uint32_t row = INTRINSIC_COUNT; row-- > 0;) {
        if (!rows[row].name_length)
            continue;
        uint16_t *first =
            &index->first[chain_of(index, intrinsic_name(row), rows[row].name_length)];
        index->next[row] = *first;
        *first = (uint16_t)(row + 1);
    }
}

static uint32_t find_in_chain(const IntrinsicIndex *index, const Name *name, uint32_t link)
{
    for (; link; link = index->next[link - 1]) {
        if (rows[link - 1].name_length == name->length &&
            memcmp(intrinsic_name(link - 1), name->text, name->length) == 0)
            return link - 1;
    }
    return INTRINSIC_COUNT;
}

uint32_t intrinsic_first(const IntrinsicIndex *index, const Name *name)
{
    uint32_t link = name->length ? index->first[chain_of(index, name->text, name->length)] : 0;
    return find_in_chain(index, name, link);
}

uint32_t intrinsic_next(const IntrinsicIndex *index, const Name *name, uint32_t row)
{
    return find_in_chain(index, name, index->next[row]);
}

/* Objects. */

static bool image_is_receiver(Receivers receivers, const ObjectInfo *image)
{
    Dimension dimension = image->dimension;
    bool is_sampled = object_has_mips(image);
    switch (receivers) {
    case ON_SAMPLED: return is_sampled;
    case ON_COMPARED: return is_sampled && dimension != DIMENSION_3D;
    case ON_GATHERED:
        return is_sampled && (dimension == DIMENSION_2D || dimension == DIMENSION_CUBE);
    case ON_GATHERED_2D: return is_sampled && dimension == DIMENSION_2D;
    case ON_TEXELS: return dimension != DIMENSION_CUBE && dimension != DIMENSION_SUBPASS;
    case ON_MIPPED: return is_sampled && dimension != DIMENSION_CUBE;
    case ON_MULTISAMPLED: return image->traits & TRAIT_MULTISAMPLED && dimension == DIMENSION_2D;
    case ON_MEASURED: return dimension != DIMENSION_SUBPASS;
    case ON_SUBPASS: return dimension == DIMENSION_SUBPASS;
    default: return false;
    }
}

static bool node_is_receiver(Receivers receivers, const Type *object)
{
    uint32_t traits = object_info(object->object)->traits;
    bool is_input = traits & TRAIT_NODE_INPUT;
    bool is_output = traits & TRAIT_NODE_OUTPUT;
    bool is_several = traits & TRAIT_ARRAYED;
    switch (receivers) {
    case ON_RECORD: return is_input && !is_several;
    case ON_RECORDS: return !is_output && is_several && object->element;
    case ON_COALESCED: return is_input && is_several;
    case ON_SHARED_RECORD: return object->object == OBJECT_RW_DISPATCH_INPUT;
    case ON_OUTPUT_RECORDS: return !is_input && !is_output;
    case ON_NODE: return is_output && !is_several;
    case ON_NODE_WITH_DATA: return object->object == OBJECT_NODE_OUTPUT;
    case ON_EMPTY_NODE: return object->object == OBJECT_EMPTY_OUTPUT;
    case ON_NODES: return is_output && is_several;
    default: return false;
    }
}

bool receivers_include(Receivers receivers, const Type *object)
{
    if (object->kind != TYPE_OBJECT)
        return false;
    ObjectKind kind = object->object;
    const ObjectInfo *info = object_info(kind);
    if (info->family == FAMILY_NODE)
        return node_is_receiver(receivers, object);
    bool is_queue = kind == OBJECT_APPEND_BUFFER || kind == OBJECT_CONSUME_BUFFER;
    switch (receivers) {
    case ON_CONSTANTS: return info->family == FAMILY_CONSTANTS;
    case ON_STRUCTURED: return info->family == FAMILY_STRUCTURED;
    case ON_ELEMENTS: return info->family == FAMILY_STRUCTURED && !is_queue;
    case ON_COUNTED: return info->traits & TRAIT_COUNTED && !is_queue;
    case ON_APPENDED: return kind == OBJECT_APPEND_BUFFER;
    case ON_CONSUMED: return kind == OBJECT_CONSUME_BUFFER;
    case ON_BYTES: return info->family == FAMILY_BYTES;
    case ON_WRITABLE_BYTES: return info->family == FAMILY_BYTES && info->traits & TRAIT_WRITABLE;
    case ON_POINTER: return info->family == FAMILY_POINTER;
    case ON_STREAM: return info->family == FAMILY_STREAM;
    case ON_QUERY: return info->family == FAMILY_RAY_QUERY;
    case ON_HIT: return info->family == FAMILY_HIT;
    case ON_LEGACY_1D: return kind == OBJECT_LEGACY_SAMPLER_1D;
    case ON_LEGACY_2D: return kind == OBJECT_LEGACY_SAMPLER_2D;
    case ON_LEGACY_3D: return kind == OBJECT_LEGACY_SAMPLER_3D;
    case ON_LEGACY_CUBE: return kind == OBJECT_LEGACY_SAMPLER_CUBE;
    default: return info->family == FAMILY_IMAGE && image_is_receiver(receivers, info);
    }
}

bool intrinsic_is_legacy_sampling(uint32_t row)
{
    switch (intrinsic_receivers(row)) {
    case ON_LEGACY_1D:
    case ON_LEGACY_2D:
    case ON_LEGACY_3D:
    case ON_LEGACY_CUBE: return true;
    default: return false;
    }
}

bool intrinsic_lacks_texture(uint32_t row, const ExprList *arguments)
{
    return intrinsic_is_legacy_sampling(row) && arguments->count &&
           type_is_family(arguments->items[0]->type, FAMILY_SAMPLER);
}

/* Signatures. */

static bool has_flat_texels(const ObjectInfo *image)
{
    return image->dimension == DIMENSION_1D || image->dimension == DIMENSION_2D ||
           image->dimension == DIMENSION_3D;
}

/* Whether this object's method has a parameter in this role. One row serves many objects: `Sample`
 * has no offset on a cube, and no sampler on a combined texture. */
static bool role_applies(Role role, const ObjectInfo *object)
{
    switch (role) {
    case ROLE_SAMPLER:
    case ROLE_COMPARER:
    case ROLE_ANY_SAMPLER: return !(object->traits & TRAIT_COMBINED);
    case ROLE_OFFSET: return has_flat_texels(object) && !(object->traits & TRAIT_WRITABLE);
    case ROLE_SAMPLE:
    case ROLE_SAMPLES: return object->traits & TRAIT_MULTISAMPLED;
    case ROLE_HEIGHT: return object_axis_count(object) > 1;
    case ROLE_DEPTH: return object->dimension == DIMENSION_3D;
    case ROLE_LAYERS: return object->traits & TRAIT_ARRAYED;
    default: return true;
    }
}

static void add_parameter(Signature *signature, Role role, uint32_t flags)
{
    flags |= roles[role].flags;
    signature->parameters[signature->count++] = (Parameter){(uint8_t)role, (uint8_t)flags};
    signature->is_variadic = role == ROLE_REST;
    if (!(flags & PARAMETER_OPTIONAL) && role != ROLE_REST)
        signature->required = signature->count;
}

Signature intrinsic_signature(uint32_t row, const Type *object)
{
    const uint16_t *words = rows[row].signature;
    Signature signature = {.result = (Role)words[0]};
    if (object) {
        bool has_state = object->holds & HOLDS_OPAQUE;
        add_parameter(&signature, ROLE_OBJECT, has_state ? PARAMETER_REFERENCE : 0);
    }
    for (uint32_t i = 1; i <= MOST_INTRINSIC_PARAMETERS && words[i] != ROLE_VOID; i++) {
        Role role = (Role)(words[i] & 0xFF);
        if (!object || role_applies(role, object_info(object->object)))
            add_parameter(&signature, role, words[i] >> 8);
    }
    return signature;
}

Parameter signature_parameter(const Signature *signature, uint32_t argument)
{
    return signature->parameters[MIN(argument, signature->count - 1)];
}

/* Roles. */

bool role_has_scalar_of_t(Role role)
{
    return roles[role].scalar == SCALAR_OF_T;
}

bool role_has_shape_of_t(Role role)
{
    return roles[role].shape == SHAPE_T;
}

static ScalarKind role_scalar(Context *context, Role role, const Type *t, const Type *object)
{
    switch (roles[role].scalar) {
    case SCALAR_OF_T: return t->scalar;
    case SCALAR_OF_TEXEL:
        return type_is_numeric(object->element) ? object->element->scalar : SCALAR_FLOAT;
    case SCALAR_HALF: return front_options(context)->native_16bit ? SCALAR_FLOAT16 : SCALAR_HALF;
    default: return (ScalarKind)roles[role].scalar;
    }
}

static uint32_t coordinate_count(RoleShape shape, const ObjectInfo *image)
{
    uint32_t count = object_axis_count(image);
    if (shape != SHAPE_AXES && image->traits & TRAIT_ARRAYED)
        count++; /* the layer */
    if (shape == SHAPE_MIPPED && object_has_mips(image))
        count++; /* the mip level */
    return count;
}

const Type *role_type(Context *context, Role role, const Type *t, const Type *object)
{
    if (role == ROLE_T || role == ROLE_TARGET)
        return t;
    RoleShape shape = (RoleShape)roles[role].shape;
    ScalarKind scalar = role_scalar(context, role, t, object);
    switch (shape) {
    case SHAPE_VOID: return type_void();
    case SHAPE_OWN: return NULL;
    case SHAPE_ELEMENT: return object->element;
    case SHAPE_T: return type_with_scalar(context, t, scalar);
    case SHAPE_TRANSPOSED:
        return t->kind == TYPE_MATRIX ? type_matrix(context, scalar, t->columns, t->rows) : t;
    case SHAPE_3X4: return type_matrix(context, scalar, 3, 4);
    case SHAPE_4X3: return type_matrix(context, scalar, 4, 3);
    case SHAPE_AXES:
    case SHAPE_LAYERED:
    case SHAPE_MIPPED:
        return type_scalar_or_vector(context, scalar,
                                     coordinate_count(shape, object_info(object->object)));
    default: return type_scalar_or_vector(context, scalar, shape);
    }
}
