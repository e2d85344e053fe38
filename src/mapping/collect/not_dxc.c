/* The -Wnot-dxc warnings that depend on the entry point: code that hlspv compiles but DXC refuses
 * for this stage or Shader Model, in the entry and in the functions that it calls. The checker
 * cannot give these, because it does not know the stage. */
#include "front/ast/intrinsic.h"
#include "mapping/collect/entries.h"

enum { MODEL_6_0 = 60 };

static void require_model(Context *context, const Expr *call, IntrinsicModel model)
{
    if (model.since <= context->options->shader_model)
        return;
    diag_warning(context, model.is_checked ? WARNING_NOT_DXC : WARNING_SHADER_MODEL, call->loc,
                 "%s needs Shader Model 6.%u for this '%s'", model.is_checked ? "DXC" : "Direct3D",
                 model.since - MODEL_6_0, intrinsic_name(call->intrinsic.row));
}

/* A group has quads if it is one row of a multiple of four, or has even sides. */
static bool has_quads(const uint32_t sides[3])
{
    return sides[1] == 1 ? sides[0] % 4 == 0 && sides[2] == 1
                         : sides[0] % 2 == 0 && sides[1] % 2 == 0;
}

static void lint_dxc_compared_level(Context *context, const Entry *entry, const Expr *call)
{
    const Mode *group = entry_find_mode(entry, SpvExecutionModeLocalSize);
    require_model(context, call, (IntrinsicModel){.since = 68, .is_checked = true});
    if (group ? !has_quads(group->operands) : entry->stage != STAGE_PIXEL) {
        diag_warning(context, WARNING_NOT_DXC, call->loc,
                     "DXC wants a pixel shader, or a group of whole quads, for this '%s'",
                     intrinsic_name(call->intrinsic.row));
    }
}

/* What is wrong with Barrier's flags in this entry, or null. */
static const char *barrier_problem(const Entry *entry, uint64_t memory, uint64_t semantics)
{
    const uint64_t nodes = BARRIER_NODE_INPUT_MEMORY | BARRIER_NODE_OUTPUT_MEMORY;
    const uint64_t of_groups = BARRIER_GROUP_SYNC | BARRIER_GROUP_SCOPE;
    bool has_group = entry_find_mode(entry, SpvExecutionModeLocalSize);
    if ((memory & ~(uint64_t)BARRIER_ALL_MEMORY) ||
        (semantics & ~(of_groups | BARRIER_DEVICE_SCOPE | BARRIER_REORDER_SCOPE)))
        return "an unknown flag";
    if (!has_group && (semantics & of_groups))
        return "a barrier for a group in a stage that has none";
    if (memory == BARRIER_ALL_MEMORY)
        return NULL;
    if (!has_group && (memory & BARRIER_GROUP_SHARED_MEMORY))
        return "'GROUP_SHARED_MEMORY' in a stage that has no groups";
    if ((memory & nodes) && !entry->node)
        return "a node's memory outside a node";
    if (((semantics & BARRIER_GROUP_SCOPE) && !memory) ||
        ((semantics & BARRIER_DEVICE_SCOPE) && !(memory & (BARRIER_UAV_MEMORY | nodes))))
        return "a scope that none of the named memory has";
    return NULL;
}

static void lint_dxc_barrier(Context *context, const Entry *entry, const Expr *call)
{
    Expr *const *arguments = call->intrinsic.arguments.items;
    uint64_t memory = call->intrinsic.row == INTRINSIC_BARRIER ? arguments[0]->values[0].bits
                                                               : BARRIER_UAV_MEMORY;
    const char *problem = barrier_problem(entry, memory, arguments[1]->values[0].bits);
    if (problem)
        diag_warning(context, WARNING_NOT_DXC, call->loc, "DXC refuses %s", problem);
}

static bool are_qualifiers_required(const Options *options)
{
    enum { MODEL_WITH_QUALIFIERS = 67 };
    return !options->disables_payload_qualifiers &&
           (options->enables_payload_qualifiers || options->shader_model >= MODEL_WITH_QUALIFIERS);
}

static void lint_dxc_payload(Context *context, const Variable *payload)
{
    const Type *type = payload->type;
    if (!are_qualifiers_required(context->options) || type->kind != TYPE_STRUCT ||
        !type->record->loc || attribute_find(type->record->annotations, ATTRIBUTE_RAYPAYLOAD))
        return;
    diag_warning(context, WARNING_NOT_DXC, payload->loc,
                 "'%s' is a payload, so DXC wants the attribute [raypayload] on '%s'",
                 payload->name ? payload->name->text : "this", type_spelling(context, type));
    diag_help(context, "or pass -disable-payload-qualifiers");
}

static bool takes_payload(uint32_t row)
{
    return row == INTRINSIC_TRACE_RAY || row == INTRINSIC_HIT_TRACE || row == INTRINSIC_HIT_INVOKE;
}

/* The entry is null for a function that is exported, which any stage may call. */
static void lint_dxc_intrinsics(Context *context, const Entry *entry, const Function *function)
{
    VEC_FOR (i, &function->limited_calls) {
        const Expr *call = function->limited_calls.items[i];
        uint32_t row = call->intrinsic.row;
        const ExprList *arguments = &call->intrinsic.arguments;
        const Expr *last = arguments->count ? VEC_LAST(arguments) : call;
        require_model(context, call, intrinsic_model(row));
        if (!entry)
            continue;
        if (row == INTRINSIC_BARRIER || row == INTRINSIC_RESOURCE_BARRIER)
            lint_dxc_barrier(context, entry, call);
        else if (intrinsic_compares_for_level(call))
            lint_dxc_compared_level(context, entry, call);
        else if (takes_payload(row) && last->kind == EXPR_VARIABLE)
            lint_dxc_payload(context, last->variable);
    }
}

/* One function on the path of a depth-first walk over the call graph. The walk keeps its own stack,
 * because a chain of calls can be too long to recurse on. */
typedef struct {
    const Function *function;
    uint32_t next; /* among its callees */
} CallVisit;

#define ON_PATH MAP_KEY(1)
#define DONE MAP_KEY(2)

static void lint_dxc_recursion(Context *context, const Function *function)
{
    /* Lowering reports recursion that can run, so a mere warning would mostly repeat an error. */
    if (warning_level(context, WARNING_NOT_DXC, function->loc) == LEVEL_ERROR) {
        diag_warning(context, WARNING_NOT_DXC, function->loc,
                     "'%s' is recursive, which a shader cannot be", function->full_name->text);
    }
}

/* Checks each function that `root` reaches. `forbidden` is the other function of a hull shader: DXC
 * lets neither the main nor the patch constant function call the other. */
static void lint_dxc_calls(Context *context, const Entry *entry, const Function *root,
                           const Function *forbidden)
{
    Map progress = {0}; /* from a function to ON_PATH or DONE */
    VEC(CallVisit) path = {0};
    VEC_PUSH(context, &path, (CallVisit){root, 0});
    map_put(context, &progress, root, ON_PATH);
    while (path.count) {
        CallVisit *visit = &VEC_LAST(&path);
        if (!visit->next)
            lint_dxc_intrinsics(context, entry, visit->function);
        if (visit->next == visit->function->callees.count) {
            map_put(context, &progress, visit->function, DONE);
            path.count--;
            continue;
        }
        const Function *callee = visit->function->callees.items[visit->next++];
        if (entry && callee == forbidden) {
            diag_warning(context, WARNING_NOT_DXC, entry->loc,
                         "DXC does not let '%s' call '%s', which the pipeline runs itself",
                         root->full_name->text, forbidden->full_name->text);
        } else if (map_get(&progress, callee) == ON_PATH) {
            lint_dxc_recursion(context, callee);
        } else if (!map_get(&progress, callee)) {
            map_put(context, &progress, callee, ON_PATH);
            VEC_PUSH(context, &path, (CallVisit){callee, 0});
        }
    }
}

void lint_dxc_export(Context *context, const Function *function)
{
    lint_dxc_calls(context, NULL, function, NULL);
}

static void lint_dxc_stage(Context *context, const EntryOrigin *origin)
{
    const Attribute *shader = attribute_find(origin->main.function->annotations, ATTRIBUTE_SHADER);
    const char *stage = stage_name(origin->entry->stage);
    if (shader && !ascii_equal_any_case(attribute_string(shader, 0)->text, stage)) {
        diag_warning(context, WARNING_NOT_DXC, shader->loc,
                     "DXC does not compile this as a %s shader, which the profile asks for", stage);
    }
}

static void lint_dxc_wave_size(Context *context, const EntryOrigin *origin)
{
    enum { MODEL_WITH_SIZES = 66, MODEL_WITH_RANGES = 68 };
    const Attribute *size = attribute_find(origin->main.function->annotations, ATTRIBUTE_WAVE_SIZE);
    if (!size)
        return;
    uint32_t model = size->arguments.count > 1 ? MODEL_WITH_RANGES : MODEL_WITH_SIZES;
    if (origin->entry->stage != STAGE_COMPUTE && !origin->entry->node) {
        diag_warning(context, WARNING_NOT_DXC, size->loc, "DXC has no [WaveSize] for %s shaders",
                     stage_name(origin->entry->stage));
    } else if (context->options->shader_model < model) {
        diag_warning(context, WARNING_NOT_DXC, size->loc,
                     "DXC needs Shader Model 6.%u for this [WaveSize]", model - MODEL_6_0);
    }
    diag_warning(context, WARNING_VK_IGNORED_FEATURES, size->loc,
                 "[WaveSize] is ignored, for in Vulkan the application chooses it");
    diag_help(context, "see VkPipelineShaderStageRequiredSubgroupSizeCreateInfo");
}

static void lint_dxc_uniform_parameters(Context *context, const VariableList *parameters)
{
    VEC_FOR (i, parameters) {
        const Variable *parameter = parameters->items[i];
        if ((parameter->qualifiers & QUALIFIER_UNIFORM) && type_is_numeric(parameter->type) &&
            !(parameter->annotations && parameter->annotations->semantic)) {
            diag_warning(context, WARNING_NOT_DXC, parameter->loc,
                         "DXC does not have 'uniform' parameters of an entry");
            diag_help(context, "make it a global");
        }
    }
}

void lint_dxc_entry(Context *context, const EntryOrigin *origin)
{
    const Function *patch_function = origin->patch_constants.function;
    const VariableList *parameters = &origin->main.function->parameters;
    Stage stage = origin->entry->stage;
    if (stage_is(stage, STAGE_TAKES_PAYLOAD) && stage != STAGE_CALLABLE && parameters->count)
        lint_dxc_payload(context, parameters->items[0]);
    lint_dxc_uniform_parameters(context, parameters);
    lint_dxc_stage(context, origin);
    lint_dxc_wave_size(context, origin);
    lint_dxc_calls(context, origin->entry, origin->main.function, patch_function);
    if (patch_function)
        lint_dxc_calls(context, origin->entry, patch_function, origin->main.function);
}
