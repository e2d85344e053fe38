/* Takes a stage's variables apart, and numbers their scalars by Vulkan's rules for locations. */
#include "runner/draw/signature.h"

#include "back/ir/grammar.h"

#include <string.h>

enum { VERTEX_IN = 1, VERTEX_OUT = 2, PIXEL_IN = 4, PIXEL_OUT = 8, ANY_IN = VERTEX_IN | PIXEL_IN };

typedef struct {
    uint32_t built_in, uses, slot;
    uint32_t count; /* of scalars, at most; zero if the machine fills it */
} BuiltInSlots;

static const BuiltInSlots BUILT_INS[] = {
    {SpvBuiltInPosition, VERTEX_OUT, SLOT_POSITION, 4},
    {SpvBuiltInPointSize, VERTEX_OUT, SLOT_POINT_SIZE, 1},
    {SpvBuiltInClipDistance, VERTEX_OUT | PIXEL_IN, SLOT_CLIP_DISTANCE, MOST_DISTANCES},
    {SpvBuiltInCullDistance, VERTEX_OUT | PIXEL_IN, SLOT_CULL_DISTANCE, MOST_DISTANCES},
    {SpvBuiltInLayer, VERTEX_OUT | PIXEL_IN, SLOT_LAYER, 1},
    {SpvBuiltInVertexIndex, VERTEX_IN, SLOT_VERTEX, 1},
    {SpvBuiltInInstanceIndex, VERTEX_IN, SLOT_INSTANCE, 1},
    {SpvBuiltInBaseVertex, VERTEX_IN, SLOT_FIRST_VERTEX, 1},
    {SpvBuiltInBaseInstance, VERTEX_IN, SLOT_FIRST_INSTANCE, 1},
    {SpvBuiltInDrawIndex, VERTEX_IN, SLOT_ZERO, 1},
    {SpvBuiltInPrimitiveId, PIXEL_IN, SLOT_PRIMITIVE, 1},
    {SpvBuiltInFrontFacing, PIXEL_IN, SLOT_IS_FRONT, 1},
    {SpvBuiltInHelperInvocation, PIXEL_IN, SLOT_IS_HELPER, 1},
    {SpvBuiltInSampleMask, PIXEL_IN | PIXEL_OUT, SLOT_COVERAGE, 1},
    {SpvBuiltInSampleId, PIXEL_IN, SLOT_ZERO, 1},
    {SpvBuiltInViewportIndex, PIXEL_IN, SLOT_ZERO, 1},
    {SpvBuiltInFragCoord, PIXEL_IN, SLOT_PIXEL_POSITION, 4},
    {SpvBuiltInSamplePosition, PIXEL_IN, SLOT_SAMPLE_POSITION, 2},
    {SpvBuiltInPointCoord, PIXEL_IN, SLOT_POINT_COORDINATES, 2},
    {SpvBuiltInBaryCoordKHR, PIXEL_IN, SLOT_WEIGHTS, 3},
    {SpvBuiltInBaryCoordNoPerspKHR, PIXEL_IN, SLOT_LINEAR_WEIGHTS, 3},
    {SpvBuiltInFragDepth, PIXEL_OUT, SLOT_DEPTH, 1},
    {SpvBuiltInViewIndex, ANY_IN, SLOT_ZERO, 1},
    {SpvBuiltInDeviceIndex, ANY_IN, SLOT_ZERO, 1},
    {SpvBuiltInSubgroupSize, ANY_IN, 0, 0},
    {SpvBuiltInSubgroupLocalInvocationId, ANY_IN, 0, 0},
    {SpvBuiltInSubgroupEqMask, ANY_IN, 0, 0},
    {SpvBuiltInSubgroupGeMask, ANY_IN, 0, 0},
    {SpvBuiltInSubgroupGtMask, ANY_IN, 0, 0},
    {SpvBuiltInSubgroupLeMask, ANY_IN, 0, 0},
    {SpvBuiltInSubgroupLtMask, ANY_IN, 0, 0},
};

typedef struct {
    Machine *machine;
    StageSignature *signature;
    uint32_t use;           /* such as VERTEX_IN */
    uint32_t location, row; /* the next of each */
} SignatureReader;

const char *signature_name(const SignatureScalar *scalar)
{
    const char *name = scalar->variable->description.name;
    return name && *name ? name : "(unnamed)";
}

static bool refuse(const SignatureReader *reader, const SignatureScalar *scalar, const char *flaw)
{
    fault_raise(reader->machine->record, HLSPV_FAULT_REFUSED, NULL, NULL, "the varying '%s' %s",
                signature_name(scalar), flaw);
    return false;
}

static bool is_scalar(const RunType *type)
{
    return type->op == SpvOpTypeFloat || type->op == SpvOpTypeInt || type->op == SpvOpTypeBool;
}

/* Adds the scalars of a scalar, a vector or an array of scalars, from the slot of `scalar` on. */
static bool add_scalars(SignatureReader *reader, SignatureScalar scalar, const RunType *type,
                        uint32_t end_slot)
{
    const RunType *element = is_scalar(type) ? type : type->element;
    if (!element || !is_scalar(element) || !type->rows)
        return refuse(reader, &scalar, "has a type that no varying can have");
    scalar.format = element->shape.format;
    if (element->op != SpvOpTypeFloat)
        scalar.blend = BLEND_FLAT;

    StageSignature *signature = reader->signature;
    uint32_t rows = signature_rows(&scalar), count = is_scalar(type) ? 1 : type->count;
    for (scalar.index = 0; scalar.index < count; scalar.index++) {
        if (scalar.slot + rows > end_slot || signature->count == SLOT_COUNT)
            return refuse(reader, &scalar, "is too large, or its location is too high");
        scalar.row = reader->row;
        signature->scalars[signature->count++] = scalar;
        scalar.slot += rows;
        reader->row += rows;
    }
    return true;
}

static bool add_built_in(SignatureReader *reader, SignatureScalar scalar, const RunType *type,
                         uint32_t built_in)
{
    for (const BuiltInSlots *row = BUILT_INS; row < BUILT_INS + COUNT_OF(BUILT_INS); row++) {
        if (row->built_in != built_in || !(row->uses & reader->use))
            continue;
        scalar.slot = row->slot;
        if (row->count)
            return add_scalars(reader, scalar, type, row->slot + row->count);
        reader->row += type->rows;
        return true;
    }
    const char *name = spirv_enumerant_name(OPERAND_BuiltIn, built_in);
    fault_raise(reader->machine->record, HLSPV_FAULT_REFUSED, NULL, NULL,
                "the built-in %s is not run as %s of a %s shader", name ? name : "(unknown)",
                reader->use & ANY_IN ? "an input" : "an output",
                reader->use & (PIXEL_IN | PIXEL_OUT) ? "pixel" : "vertex");
    return false;
}

static bool add_decorated(SignatureReader *reader, SignatureScalar scalar, const RunType *type,
                          uint32_t id, uint32_t member);

/* Each scalar or vector begins a location. The slot of `scalar` is its first component there. */
static bool add_located(SignatureReader *reader, SignatureScalar scalar, const RunType *type)
{
    if (is_scalar(type) || type->op == SpvOpTypeVector) {
        if (reader->location >= MOST_LOCATIONS)
            return refuse(reader, &scalar, "has no location, or one that is too high");
        bool is_outermost = reader->use & (VERTEX_IN | PIXEL_OUT);
        uint32_t width = format_width(type->shape.format);
        if (width == 1 || (width == 64 && is_outermost))
            return refuse(reader, &scalar, "is a bool, or an attribute or target of 64 bits");
        uint32_t end = scalar.slot + type->rows;
        scalar.slot += 4 * reader->location;
        reader->location += (end + 3) / 4;
        return add_scalars(reader, scalar, type, SLOT_POSITION);
    }

    bool is_struct = type->op == SpvOpTypeStruct;
    if (!type->rows || !(is_struct || type->op == SpvOpTypeArray || type->op == SpvOpTypeMatrix))
        return refuse(reader, &scalar, "has a type that no varying can have");
    scalar.is_member |= is_struct;
    for (uint32_t i = 0; i < type->count; i++) {
        if (!(is_struct ? add_decorated(reader, scalar, type->members[i], type->id, i)
                        : add_located(reader, scalar, type->element)))
            return false;
    }
    return true;
}

/* Such an input is an array over the primitive's vertices, all at the same locations. */
static bool add_per_vertex(SignatureReader *reader, SignatureScalar scalar, const RunType *type)
{
    if (type->op != SpvOpTypeArray || type->count > 3)
        return refuse(reader, &scalar, "is no array over a primitive's vertices");
    uint32_t location = reader->location;
    scalar.blend = BLEND_FLAT;
    for (scalar.vertex = 0; scalar.vertex < type->count; scalar.vertex++) {
        reader->location = location;
        if (!add_located(reader, scalar, type->element))
            return false;
    }
    return true;
}

static bool add_decorated(SignatureReader *reader, SignatureScalar scalar, const RunType *type,
                          uint32_t id, uint32_t member)
{
    const RunModule *module = &reader->machine->program->module;
    const RunDecoration *found;
    if (module_decoration(module, id, member, SpvDecorationNoPerspective))
        scalar.blend = BLEND_LINEAR;
    if (module_decoration(module, id, member, SpvDecorationFlat))
        scalar.blend = BLEND_FLAT;
    if ((found = module_decoration(module, id, member, SpvDecorationBuiltIn)))
        return add_built_in(reader, scalar, type, found->value);
    if ((found = module_decoration(module, id, member, SpvDecorationIndex)) && found->value)
        return refuse(reader, &scalar, "is a second source for blending, which is not run");
    if ((found = module_decoration(module, id, member, SpvDecorationLocation)))
        reader->location = found->value;
    found = module_decoration(module, id, member, SpvDecorationComponent);
    scalar.slot = found ? found->value % 4 : 0;
    return module_decoration(module, id, member, SpvDecorationPerVertexKHR)
               ? add_per_vertex(reader, scalar, type)
               : add_located(reader, scalar, type);
}

bool signature_read(StageSignature *signature, Machine *machine, hlspv_run_variable_kind kind)
{
    const hlspv_program *program = machine->program;
    bool is_input = kind == HLSPV_RUN_INPUT;
    uint32_t use = program->module.model == SpvExecutionModelVertex
                       ? (is_input ? VERTEX_IN : VERTEX_OUT)
                       : (is_input ? PIXEL_IN : PIXEL_OUT);
    for (uint32_t i = 0; i < program->variable_count; i++) {
        const RunVariable *variable = &program->variables[i];
        SignatureReader reader = {machine, signature, use, MOST_LOCATIONS, variable->storage.row};
        if (variable->description.kind == kind &&
            !add_decorated(&reader, (SignatureScalar){.variable = variable}, variable->type,
                           variable->id, NO_MEMBER))
            return false;
    }
    return true;
}

const SignatureScalar *signature_find(const StageSignature *signature, uint32_t slot)
{
    for (uint32_t i = 0; i < signature->count; i++) {
        if (signature->scalars[i].slot == slot)
            return &signature->scalars[i];
    }
    return NULL;
}

/* ---- Unset outputs ---- */

/* The variable that a pointer leads into. A damaged module's chains may run in a circle. */
static uint32_t pointer_root(const RunModule *module, uint32_t id)
{
    enum { MOST_CHAINS = 16 };
    for (int i = 0; i < MOST_CHAINS && id < module->bound; i++) {
        const uint32_t *words = module->ids[id].words;
        if (!words || (words[0] & SpvOpCodeMask) != SpvOpAccessChain ||
            words[0] >> SpvWordCountShift < 4)
            break;
        id = words[3];
    }
    return id;
}

hlspv_run_site signature_site(const hlspv_program *program, const SignatureScalar *scalar,
                              const uint32_t thread[3])
{
    SourcePlace place = {0};
    for (uint32_t i = 0; scalar && i < program->step_count; i++) {
        const RunStep *step = &program->steps[i];
        if (step->words && (step->words[0] & SpvOpCodeMask) == SpvOpStore &&
            pointer_root(&program->module, step->words[1]) == scalar->variable->id)
            place = step->place;
    }
    return (hlspv_run_site){place.file,
                            place.line,
                            place.column,
                            {thread[0], thread[1], thread[2]},
                            program->module.model == SpvExecutionModelVertex};
}

bool signature_require_set(const Wave *wave, const SignatureScalar *scalar, LaneMask lanes,
                           const char *destination)
{
    const Machine *machine = wave->machine;
    lanes = lanes_and(lanes, wave_unset_lanes(wave, scalar->row, signature_rows(scalar)));
    if (!lanes_any(lanes) || machine_allows(machine, HLSPV_FAULT_UNSET))
        return true;
    hlspv_run_site site =
        signature_site(machine->program, scalar, wave->threads[lanes_first(lanes)]);
    fault_raise(machine->record, HLSPV_FAULT_UNSET, &site, NULL,
                "an unset value reaches %s, in component %u of '%s'", destination, scalar->index,
                signature_name(scalar));
    return false;
}

/* ---- Lanes ---- */

uint64_t signature_get(const Wave *wave, const SignatureScalar *scalar, uint32_t lane)
{
    const uint32_t *row = wave_row(wave, scalar->row);
    if (signature_rows(scalar) == 1)
        return row[lane];
    uint64_t bits;
    memcpy(&bits, row + 2 * lane, sizeof bits);
    return bits;
}

void signature_put(const Wave *wave, const SignatureScalar *scalar, uint32_t lane, uint64_t bits)
{
    uint32_t *row = wave_row(wave, scalar->row);
    if (signature_rows(scalar) == 1)
        row[lane] = (uint32_t)bits;
    else
        memcpy(row + 2 * lane, &bits, sizeof bits);
}
