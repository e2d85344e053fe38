/* Emits each entry's OpEntryPoint and execution modes. This runs after the functions, since the
 * list of interface variables and some modes depend on what the entry's code uses. It also reports
 * what Vulkan does not allow that stage to use. */
#include "back/spirv/emitter.h"
#include "base/diagnostic/advice.h"

#include <stdlib.h>

/* What an entry and the functions that it calls use between them. */
typedef struct {
    const IrEntry *entry;
    Id id;
    IrList globals;
    const IrInst *derivative;
    bool reads_quads;
    Map seen;
} EntryUses;

static bool traces_rays(const IrEntry *entry)
{
    switch (entry->model) {
    case SpvExecutionModelRayGenerationKHR:
    case SpvExecutionModelIntersectionKHR:
    case SpvExecutionModelAnyHitKHR:
    case SpvExecutionModelClosestHitKHR:
    case SpvExecutionModelMissKHR:
    case SpvExecutionModelCallableKHR: return true;
    default: return false;
    }
}

static bool is_first_visit(Emitter *e, EntryUses *uses, const void *item)
{
    if (map_get(&uses->seen, item))
        return false;
    map_put(e->context, &uses->seen, item, item);
    return true;
}

static void add_globals(Emitter *e, EntryUses *uses, const IrList *globals)
{
    VEC_FOR (i, globals) {
        if (is_first_visit(e, uses, globals->items[i]))
            VEC_PUSH(e->context, &uses->globals, globals->items[i]);
    }
}

/* Checks SetMeshOutputCounts against the sizes of the outputs. It is done this late because a count
 * may become a constant only in the passes. */
static void check_mesh_counts(Emitter *e, const IrEntry *entry, const IrInst *counts)
{
    const uint32_t modes[] = {SpvExecutionModeOutputVertices, SpvExecutionModeOutputPrimitivesEXT};
    for (uint32_t i = 0; i < COUNT_OF(modes); i++) {
        const IrDecoration *mode = ir_find_decoration(&entry->modes, modes[i]);
        const IrInst *count = counts->args[i];
        if (mode && count->op == SpvOpConstant && count->bits > mode->operands.items[0]->bits)
            diag_error(e->context, counts->loc, "this asks for %u %s, but '%s' has room for %u",
                       (uint32_t)count->bits, i ? "primitives" : "vertices", entry->name->text,
                       (uint32_t)mode->operands.items[0]->bits);
    }
}

static void add_called_functions(Emitter *e, EntryUses *uses)
{
    VEC(IrFunction *) waiting = {0};
    VEC_PUSH(e->context, &waiting, uses->entry->function);
    while (waiting.count) {
        const FunctionUse *use = function_use(e, VEC_POP(&waiting));
        if (!is_first_visit(e, uses, use))
            continue;
        add_globals(e, uses, &use->globals);
        uses->derivative = uses->derivative ? uses->derivative : use->derivative;
        uses->reads_quads |= use->reads_quads;
        VEC_FOR (i, &use->mesh_counts)
            check_mesh_counts(e, uses->entry, use->mesh_counts.items[i]);
        VEC_FOR (i, &use->callees)
            VEC_PUSH(e->context, &waiting, use->callees.items[i]);
    }
}

static void require_stated_builtin(Emitter *e, const EntryUses *uses,
                                   const IrDecoration *decoration)
{
    if (decoration && decoration->operands.count)
        require_for_builtin(e, uses->entry->model, (uint32_t)decoration->operands.items[0]->bits);
}

static void require_builtins(Emitter *e, const EntryUses *uses, const IrInst *global)
{
    const IrType *type = ir_without_arrays(global->type->element);
    e->loc = global->loc ? global->loc : uses->entry->function->loc;
    require_stated_builtin(e, uses, ir_decoration_of(global, SpvDecorationBuiltIn));
    for (uint32_t i = 0; type->op == SpvOpTypeStruct && i < type->count; i++)
        require_stated_builtin(
            e, uses, ir_find_decoration(&type->members[i].decorations, SpvDecorationBuiltIn));
}

/* Vulkan gives some kinds of memory to a few stages alone. */
static void check_storage(Emitter *e, const IrEntry *entry, const IrInst *global)
{
    SpvExecutionModel model = entry->model;
    bool has_groups = model == SpvExecutionModelGLCompute || model == SpvExecutionModelTaskNV ||
                      model == SpvExecutionModelMeshNV || model == SpvExecutionModelTaskEXT ||
                      model == SpvExecutionModelMeshEXT;
    const char *problem = NULL;
    if (global->type->storage == SpvStorageClassWorkgroup && !has_groups)
        problem = "only compute, amplification and mesh shaders have groupshared memory";
    if (global->type->storage == SpvStorageClassShaderRecordBufferKHR && !traces_rays(entry))
        problem = "only ray tracing shaders have a shader record";
    if (problem) {
        diag_error(e->context, global->loc, "'%s' uses this, but %s", entry->name->text, problem);
        diag_note(e->context, entry->function->loc, "the entry point is here");
    }
}

static void check_push_constants(Emitter *e, const EntryUses *uses)
{
    const IrInst *first = NULL;
    VEC_FOR (i, &uses->globals) {
        const IrInst *block = uses->globals.items[i];
        if (block->type->storage != SpvStorageClassPushConstant)
            continue;
        if (first) {
            diag_error(e->context, block->loc,
                       "'%s' uses two blocks of push constants, and Vulkan allows it one",
                       uses->entry->name->text);
            diag_note(e->context, first->loc, "this is the other");
            diag_help(e->context, "put the members of both in one struct");
            return;
        }
        first = block;
    }
}

static int compare_ids(const void *left, const void *right)
{
    Id a = *(const Id *)left, b = *(const Id *)right;
    return (a > b) - (a < b);
}

/* Lists the inputs, the outputs and, from SPIR-V 1.4 on, the other globals. Each group is in the
 * order of declaration, since reflection libraries show variables in the order of this list. */
static void emit_entry_point(Emitter *e, const EntryUses *uses)
{
    enum { INPUTS, OUTPUTS, OTHERS, GROUP_COUNT };
    const IrEntry *entry = uses->entry;
    Words groups[GROUP_COUNT] = {0};
    VEC_FOR (i, &uses->globals) {
        const IrInst *global = uses->globals.items[i];
        SpvStorageClass storage = global->type->storage;
        uint32_t group = storage == SpvStorageClassInput    ? INPUTS
                         : storage == SpvStorageClassOutput ? OUTPUTS
                                                            : OTHERS;
        check_storage(e, entry, global);
        if (group != OTHERS)
            require_builtins(e, uses, global);
        if (group != OTHERS || e->options->spirv >= SPIRV_VERSION(1, 4))
            VEC_PUSH(e->context, &groups[group], value_id(e, global));
    }

    uint32_t start = mark(e);
    push_words(e, WORDS(entry->model, uses->id));
    push_string(e, entry->name->text, entry->name->length);
    for (const Words *group = groups; group < groups + GROUP_COUNT; group++) {
        if (group->count)
            qsort(group->items, group->count, sizeof(Id), compare_ids);
        VEC_FOR (i, group) {
            if (!i || group->items[i] != group->items[i - 1]) /* a heap's globals share one */
                push(e, group->items[i]);
        }
    }
    put(e, SECTION_ENTRIES, SpvOpEntryPoint, start);
}

static bool states_mode(const EntryUses *uses, uint32_t mode)
{
    return ir_find_decoration(&uses->entry->modes, mode) != NULL;
}

/* Emits a mode unless the entry states it already. The words are the mode and its operands. */
static void imply_mode(Emitter *e, const EntryUses *uses, uint32_t count, const uint32_t *words)
{
    if (states_mode(uses, words[0]))
        return;
    uint32_t start = mark(e);
    push(e, uses->id);
    push_words(e, count, words);
    put(e, SECTION_MODES, SpvOpExecutionMode, start);
}

/* Null unless the entry runs in groups of threads. */
static const IrList *group_size(const IrEntry *entry)
{
    const IrDecoration *size = ir_find_decoration(&entry->modes, SpvExecutionModeLocalSize);
    size = size ? size : ir_find_decoration(&entry->modes, SpvExecutionModeLocalSizeId);
    return size && size->operands.count == 3 ? &size->operands : NULL;
}

/* The mode that groups threads into quads as HLSL does: squares of 2 by 2 or, in a group of one
 * row, four in a line. Zero if the size allows neither. */
static uint32_t quad_mode(const IrList *size)
{
    uint64_t x = size->items[0]->bits;
    uint64_t y = size->items[1]->bits;
    if (x % 2 == 0 && y % 2 == 0)
        return SpvExecutionModeDerivativeGroupQuadsNV;
    return x % 4 == 0 && y * size->items[2]->bits == 1 ? SpvExecutionModeDerivativeGroupLinearNV
                                                       : 0;
}

static bool is_specialized(const IrInst *operand)
{
    return operand->op == SpvOpSpecConstant || operand->op == SpvOpSpecConstantOp;
}

/* The mode is chosen by the default size, and cannot be specialized. If a specialization gave a
 * group of one row more rows, its quads would stay lines and silently give wrong values, so that is
 * an error. */
static void imply_quad_mode(Emitter *e, const EntryUses *uses, const IrList *size)
{
    bool may_gain_rows = is_specialized(size->items[1]) || is_specialized(size->items[2]);
    if (quad_mode(size) == SpvExecutionModeDerivativeGroupLinearNV && may_gain_rows) {
        diag_error(e->context, e->loc,
                   "the shape of a quad would depend on how numthreads is specialized");
        diag_help(e->context,
                  "give its second number an even default, or make the last two a plain 1");
    }
    imply_mode(e, uses, WORDS(quad_mode(size)));
}

static bool is_nv_mesh(const IrEntry *entry)
{
    return entry->model == SpvExecutionModelTaskNV || entry->model == SpvExecutionModelMeshNV;
}

/* Outside a pixel shader, threads have to be grouped in fours to take derivatives. */
static void imply_derivative_groups(Emitter *e, const EntryUses *uses)
{
    const IrList *size = group_size(uses->entry);
    e->loc = uses->derivative->loc;
    if (is_nv_mesh(uses->entry)) {
        diag_error(e->context, e->loc, "this takes derivatives, which SPV_NV_mesh_shader lacks");
        diag_help(e->context, "compile with %s for SPV_EXT_mesh_shader",
                  advised_mesh_flags(e->context));
    } else if (!size) {
        diag_error(e->context, e->loc, "this takes derivatives, which this stage does not have");
    } else if (quad_mode(size)) {
        imply_quad_mode(e, uses, size);
    } else {
        diag_error(e->context, e->loc, "this takes derivatives, but the threads do not form quads");
        diag_help(e->context, "make numthreads (4n, 1, 1), or its first two numbers even");
    }
}

/* For a shader that reads across quads and takes no derivatives. Without a mode a quad is four
 * consecutive lanes, which serves a group of one row and spares an extension. From Shader Model 6.6
 * on HLSL promises which threads form a quad, so even that group needs the mode. An engine that
 * was written for DXC may count on it before that, since DXC always states it. */
static void imply_quads(Emitter *e, const EntryUses *uses)
{
    const IrList *size = group_size(uses->entry);
    uint32_t mode = size && !is_nv_mesh(uses->entry) ? quad_mode(size) : 0;
    bool row_needs_it =
        e->options->shader_model >= 66 || persona_has(e->options->front.persona, STATES_ROW_QUADS);
    bool is_needed = mode == SpvExecutionModeDerivativeGroupQuadsNV || (mode && row_needs_it);
    if (is_needed && (options_allow_extension(e->options, "SPV_KHR_compute_shader_derivatives") ||
                      options_allow_extension(e->options, "SPV_NV_compute_shader_derivatives")))
        imply_quad_mode(e, uses, size);
}

static void check_depth_modes(Emitter *e, const EntryUses *uses)
{
    if (states_mode(uses, SpvExecutionModeDepthUnchanged) &&
        (states_mode(uses, SpvExecutionModeDepthGreater) ||
         states_mode(uses, SpvExecutionModeDepthLess)))
        diag_error(e->context, e->loc,
                   "[[vk::depth_unchanged]] contradicts the semantic of the depth that is written");
}

static void imply_modes(Emitter *e, const EntryUses *uses)
{
    const Options *options = e->options;
    if (options->ieee_strict)
        imply_mode(e, uses, WORDS(SpvExecutionModeSignedZeroInfNanPreserve, 32));
    if (options->denormals == DENORMALS_PRESERVE)
        imply_mode(e, uses, WORDS(SpvExecutionModeDenormPreserve, 32));
    if (options->denormals == DENORMALS_FLUSH)
        imply_mode(e, uses, WORDS(SpvExecutionModeDenormFlushToZero, 32));
    /* Tracing a ray regroups the invocations, so Vulkan forbids the mode there. */
    if (options->maximal_reconvergence && !traces_rays(uses->entry))
        imply_mode(e, uses, WORDS(SPV_MODE_MAXIMALLY_RECONVERGES));
    if (uses->entry->model == SpvExecutionModelFragment ||
        states_mode(uses, SpvExecutionModeDerivativeGroupQuadsNV) ||
        states_mode(uses, SpvExecutionModeDerivativeGroupLinearNV))
        return;
    if (uses->derivative)
        imply_derivative_groups(e, uses);
    else if (uses->reads_quads)
        imply_quads(e, uses);
}

static void emit_mode(Emitter *e, const EntryUses *uses, const IrDecoration *mode)
{
    uint32_t start = mark(e);
    push_words(e, WORDS(uses->id, mode->kind));
    VEC_FOR (i, &mode->operands)
        push_operand(e, mode->operands.items[i]);
    put(e, SECTION_MODES, decoration_has_ids(mode) ? SpvOpExecutionModeId : SpvOpExecutionMode,
        start);
}

void require_for_entry(Emitter *e, const IrEntry *entry)
{
    e->loc = entry->function->loc;
    if (traces_rays(entry) && options_name_extension(e->options, "SPV_NV_ray_tracing") &&
        !options_name_extension(e->options, "SPV_KHR_ray_tracing"))
        require_capability(e, SpvCapabilityRayTracingNV);
    require_row(e, grammar_find(OPERAND_ExecutionModel, entry->model));
    VEC_FOR (i, &entry->modes)
        require_row(e, grammar_find(OPERAND_ExecutionMode, entry->modes.items[i].kind));
}

void emit_entry(Emitter *e, const IrEntry *entry)
{
    EntryUses uses = {.entry = entry, .id = function_use(e, entry->function)->id};
    add_globals(e, &uses, &entry->kept);
    add_called_functions(e, &uses);
    check_push_constants(e, &uses);
    emit_entry_point(e, &uses);
    e->loc = entry->function->loc;
    VEC_FOR (i, &entry->modes)
        emit_mode(e, &uses, &entry->modes.items[i]);
    check_depth_modes(e, &uses);
    imply_modes(e, &uses);
}
