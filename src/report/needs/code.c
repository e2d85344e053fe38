/* Finds the device features that a module needs because of a particular instruction or execution
 * mode, which its capabilities do not reveal. The rules are from "Runtime SPIR-V Validation" in the
 * Vulkan specification. */
#include "report/needs/needs.h"

#include <string.h>

typedef struct {
    Needs *needs;
    const ModuleIndex *index;
    bool has_graphics_stage;
    bool has_stage_without_quads; /* one that is neither a pixel nor a compute shader */
    BitSet mesh_entries;          /* the ids of mesh and amplification shaders */
} CodeScan;

typedef struct {
    uint32_t width; /* in bits; zero if the type is not numeric */
    bool is_float;
} ComponentType;

static ComponentType component_of(const ModuleIndex *index, const IndexedId *type)
{
    if (indexed_op(type) == SpvOpTypeVector)
        type = indexed_operand(index, type->words, 2);
    bool is_float = indexed_op(type) == SpvOpTypeFloat;
    bool is_number = is_float || indexed_op(type) == SpvOpTypeInt;
    return (ComponentType){is_number ? instruction_word(type->words, 2) : 0, is_float};
}

/* A feature's name joins the memory, the type and the operation, as in
 * shaderBufferFloat32AtomicAdd. */
static void scan_atomic(const CodeScan *s, const uint32_t *pointer_type, const char *operation)
{
    uint32_t storage = instruction_word(pointer_type, 2);
    const char *memory = storage == SpvStorageClassImage       ? "Image"
                         : storage == SpvStorageClassWorkgroup ? "Shared"
                                                               : "Buffer";
    ComponentType value = component_of(s->index, indexed_operand(s->index, pointer_type, 3));
    Context *context = s->needs->context;
    if (!value.is_float && value.width == 64)
        needs_add(s->needs, string_format(context, "shader%sInt64Atomics", memory),
                  "for an atomic operation on 64 bits");
    else if (value.is_float)
        needs_add(s->needs,
                  string_format(context, "shader%sFloat%u%s", memory, value.width, operation),
                  "for an atomic operation on a float");
}

static void scan_wave_operation(const CodeScan *s, const uint32_t *instruction)
{
    enum { VALUE = 4, LANE = 5 };
    uint32_t op = instruction_op(instruction);
    ComponentType result = component_of(s->index, indexed_operand(s->index, instruction, 1));
    if (op == SpvOpGroupNonUniformAllEqual)
        result = component_of(s->index, indexed_type(s->index, instruction, VALUE));
    if (result.width && result.width != 32 && !(result.is_float && result.width == 64))
        needs_add(
            s->needs, "shaderSubgroupExtendedTypes",
            string_format(s->needs->context, "for a wave operation on %u bits", result.width));

    bool names_lane =
        op == SpvOpGroupNonUniformBroadcast || op == SpvOpGroupNonUniformQuadBroadcast;
    if (names_lane && indexed_op(indexed_operand(s->index, instruction, LANE)) != SpvOpConstant)
        needs_add(s->needs, "subgroupBroadcastDynamicId", "for reading a lane that is no constant");
    if (s->has_graphics_stage)
        needs_add(s->needs, "this stage among the subgroupSupportedStages",
                  "for a wave operation outside a compute shader");
    bool is_on_quad = op == SpvOpGroupNonUniformQuadBroadcast || op == SpvOpGroupNonUniformQuadSwap;
    if (is_on_quad && s->has_stage_without_quads)
        needs_add(s->needs, "subgroupQuadOperationsInAllStages",
                  "for a quad operation outside a pixel or compute shader");
}

static void scan_clock(const CodeScan *s, const uint32_t *instruction)
{
    uint32_t scope = instruction_word(indexed_operand(s->index, instruction, 3)->words, 3);
    needs_add(s->needs, scope == SpvScopeDevice ? "shaderDeviceClock" : "shaderSubgroupClock",
              "for reading that clock");
}

/* The image operands' mask is word `at`. */
static void scan_texel_offset(const CodeScan *s, const uint32_t *instruction, uint32_t at)
{
    if (instruction_word(instruction, at) & SpvImageOperandsOffsetMask)
        needs_add(s->needs, "maintenance8", "for a texel offset that is no constant");
}

/* A storage image with no format needs a feature for reading and one for writing. Vulkan decides
 * that from the variable's decorations, whatever the code does with it. */
static void scan_variable(const CodeScan *s, const uint32_t *instruction)
{
    enum { DIM = 3, SAMPLED = 7, FORMAT = 8, FOR_STORAGE = 2 };
    const IndexedId *variable = indexed_operand(s->index, instruction, 2);
    const IndexedId *type =
        indexed_operand(s->index, indexed_type(s->index, instruction, 2)->words, 3);
    if (indexed_op(type) == SpvOpTypeArray || indexed_op(type) == SpvOpTypeRuntimeArray)
        type = indexed_operand(s->index, type->words, 2);
    if (indexed_op(type) != SpvOpTypeImage ||
        instruction_word(type->words, DIM) == SpvDimSubpassData ||
        instruction_word(type->words, SAMPLED) != FOR_STORAGE ||
        instruction_word(type->words, FORMAT) != SpvImageFormatUnknown)
        return;
    if (!variable->is_non_readable)
        needs_add(s->needs, "shaderStorageImageReadWithoutFormat",
                  "for an image with no format that is not NonReadable");
    if (!variable->is_non_writable)
        needs_add(s->needs, "shaderStorageImageWriteWithoutFormat",
                  "for an image with no format that is not NonWritable");
}

static void scan_entry(CodeScan *s, uint32_t model, uint32_t function)
{
    bool is_mesh = model == SpvExecutionModelMeshEXT || model == SpvExecutionModelMeshNV;
    bool is_task = model == SpvExecutionModelTaskEXT || model == SpvExecutionModelTaskNV;
    s->has_graphics_stage |= model != SpvExecutionModelGLCompute;
    s->has_stage_without_quads |=
        model != SpvExecutionModelGLCompute && model != SpvExecutionModelFragment;
    if (is_mesh)
        needs_add(s->needs, "meshShader", "for a mesh shader");
    if (is_task)
        needs_add(s->needs, "taskShader", "for an amplification shader");
    if (is_mesh || is_task)
        bitset_add(s->needs->context, &s->mesh_entries, function);
}

static void scan_mode(const CodeScan *s, uint32_t function, uint32_t mode)
{
    static const struct {
        uint16_t mode;
        const char *feature;
    } modes[] = {
        {SpvExecutionModeLocalSizeId, "maintenance4"},
        {SpvExecutionModeSubgroupUniformControlFlowKHR, "shaderSubgroupUniformControlFlow"},
        {SpvExecutionModeEarlyAndLateFragmentTestsAMD, "shaderEarlyAndLateFragmentTests"},
        {SpvExecutionModeStencilRefUnchangedFrontAMD, "shaderEarlyAndLateFragmentTests"},
        {SpvExecutionModeStencilRefGreaterFrontAMD, "shaderEarlyAndLateFragmentTests"},
        {SpvExecutionModeStencilRefLessFrontAMD, "shaderEarlyAndLateFragmentTests"},
        {SpvExecutionModeStencilRefUnchangedBackAMD, "shaderEarlyAndLateFragmentTests"},
        {SpvExecutionModeStencilRefGreaterBackAMD, "shaderEarlyAndLateFragmentTests"},
        {SpvExecutionModeStencilRefLessBackAMD, "shaderEarlyAndLateFragmentTests"},
        {SPV_MODE_MAXIMALLY_RECONVERGES, "shaderMaximalReconvergence"},
    };
    for (uint32_t i = 0; i < COUNT_OF(modes); i++) {
        if (modes[i].mode == mode)
            needs_add(s->needs, modes[i].feature,
                      string_format(s->needs->context, "for the mode %s",
                                    spirv_enumerant_name(OPERAND_ExecutionMode, mode)));
    }
    bool forms_quads = mode == SpvExecutionModeDerivativeGroupQuadsNV ||
                       mode == SpvExecutionModeDerivativeGroupLinearNV;
    if (forms_quads && bitset_has(&s->mesh_entries, function))
        needs_add(s->needs, "meshAndTaskShaderDerivatives",
                  "for quads in a mesh or amplification shader");
}

static bool is_named(uint32_t op, const char *prefix)
{
    const char *name = spirv_op_name(op);
    return name && strncmp(name, prefix, strlen(prefix)) == 0;
}

static void scan_instruction(CodeScan *s, const uint32_t *instruction)
{
    uint32_t op = instruction_op(instruction);
    const uint32_t *third_type = indexed_type(s->index, instruction, 3)->words;
    switch (op) {
    case SpvOpEntryPoint: scan_entry(s, instruction[1], instruction[2]); break;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        scan_mode(s, instruction[1], instruction_word(instruction, 2));
        break;
    case SpvOpTypeAccelerationStructureKHR:
        needs_add(s->needs, "accelerationStructure", "for a RaytracingAccelerationStructure");
        break;
    case SpvOpVariable: scan_variable(s, instruction); break;
    case SpvOpReadClockKHR: scan_clock(s, instruction); break;
    case SpvOpImageSampleImplicitLod:
    case SpvOpImageSampleExplicitLod:
    case SpvOpImageSparseSampleImplicitLod:
    case SpvOpImageSparseSampleExplicitLod:
    case SpvOpImageFetch:
    case SpvOpImageSparseFetch: scan_texel_offset(s, instruction, 5); break;
    case SpvOpImageSampleDrefImplicitLod:
    case SpvOpImageSampleDrefExplicitLod:
    case SpvOpImageSparseSampleDrefImplicitLod:
    case SpvOpImageSparseSampleDrefExplicitLod: scan_texel_offset(s, instruction, 6); break;
    case SpvOpAtomicStore:
        scan_atomic(s, indexed_type(s->index, instruction, 1)->words, "Atomics");
        break;
    case SpvOpAtomicFAddEXT: scan_atomic(s, third_type, "AtomicAdd"); break;
    case SpvOpAtomicFMinEXT:
    case SpvOpAtomicFMaxEXT: scan_atomic(s, third_type, "AtomicMinMax"); break;
    default:
        if (is_named(op, "OpAtomic"))
            scan_atomic(s, third_type, "Atomics");
        else if (is_named(op, "OpGroupNonUniform"))
            scan_wave_operation(s, instruction);
    }
}

void needs_of_code(Needs *needs, const ModuleIndex *index)
{
    CodeScan s = {.needs = needs, .index = index};
    for (const uint32_t *in = first_instruction(index->words); in;
         in = next_instruction(index->words, in))
        scan_instruction(&s, in);
}
