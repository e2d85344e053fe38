/* An entry's execution modes, from the attributes of its function. */
#include "mapping/collect/entries.h"

#include "base/diagnostic/advice.h"
#include "front/ast/formula.h"
#include "mapping/interface/choice.h"

/* These are Direct3D's limits, except MOST_INSTANCES, since Vulkan devices may allow more instances
 * than Direct3D does. */
enum { MOST_THREADS = 1024, MOST_EMITTED_VERTICES = 1024, MOST_INSTANCES = 1024 };

/* Of the attributes in one group, a shader may have only one. */
typedef enum { GROUP_NONE, GROUP_FRONT_STENCIL, GROUP_BACK_STENCIL, GROUP_COUNT } ExclusiveGroup;

static const struct {
    AttributeKind attribute;
    SpvExecutionMode mode;
    ExclusiveGroup group;
} pixel_flags[] = {
    {ATTRIBUTE_EARLYDEPTHSTENCIL, SpvExecutionModeEarlyFragmentTests, GROUP_NONE},
    {ATTRIBUTE_POST_DEPTH_COVERAGE, SpvExecutionModePostDepthCoverage, GROUP_NONE},
    {ATTRIBUTE_EARLY_AND_LATE_TESTS, SpvExecutionModeEarlyAndLateFragmentTestsAMD, GROUP_NONE},
    {ATTRIBUTE_DEPTH_UNCHANGED, SpvExecutionModeDepthUnchanged, GROUP_NONE},
    {ATTRIBUTE_STENCIL_REF_UNCHANGED_FRONT, SpvExecutionModeStencilRefUnchangedFrontAMD,
     GROUP_FRONT_STENCIL},
    {ATTRIBUTE_STENCIL_REF_GREATER_EQUAL_FRONT, SpvExecutionModeStencilRefGreaterFrontAMD,
     GROUP_FRONT_STENCIL},
    {ATTRIBUTE_STENCIL_REF_LESS_EQUAL_FRONT, SpvExecutionModeStencilRefLessFrontAMD,
     GROUP_FRONT_STENCIL},
    {ATTRIBUTE_STENCIL_REF_UNCHANGED_BACK, SpvExecutionModeStencilRefUnchangedBackAMD,
     GROUP_BACK_STENCIL},
    {ATTRIBUTE_STENCIL_REF_GREATER_EQUAL_BACK, SpvExecutionModeStencilRefGreaterBackAMD,
     GROUP_BACK_STENCIL},
    {ATTRIBUTE_STENCIL_REF_LESS_EQUAL_BACK, SpvExecutionModeStencilRefLessBackAMD,
     GROUP_BACK_STENCIL},
};

static const Attribute *optional_attribute(const EntryOrigin *origin, AttributeKind kind)
{
    return attribute_find(origin->main.function->annotations, kind);
}

static const Attribute *required_attribute(Context *context, const EntryOrigin *origin,
                                           AttributeKind kind, const char *example)
{
    const Attribute *attribute = optional_attribute(origin, kind);
    if (!attribute && has_rule(context, RULE_STAGE_ATTRIBUTES_CHECKED)) {
        diag_error(context, origin->entry->loc, "the %s shader '%s' needs the attribute [%s]",
                   stage_name(origin->entry->stage), origin->main.function->name->text,
                   attribute_name(kind));
        diag_help(context, "write it before the function, as in [%s(%s)]", attribute_name(kind),
                  example);
    }
    return attribute;
}

/* An attribute that Direct3D requires of a hull shader. Vulkan can take the mode from the domain
 * shader instead, so, as in DXC, its absence is only a warning. */
static const Attribute *advised_attribute(Context *context, const EntryOrigin *origin,
                                          AttributeKind kind, Warning warning)
{
    const Attribute *attribute = optional_attribute(origin, kind);
    if (!attribute && has_rule(context, RULE_STAGE_ATTRIBUTES_CHECKED))
        diag_warning(context, warning, origin->entry->loc, "the hull shader has no [%s] attribute",
                     attribute_name(kind));
    return attribute;
}

static void collect_choice(Context *context, Entry *entry, ModeChoice choice,
                           const Attribute *attribute)
{
    if (attribute)
        choose_mode(context, entry, choice, attribute_string(attribute, 0)->text, attribute->loc);
}

/* The count is one if the attribute is missing. */
static uint32_t collect_count(Context *context, Entry *entry, SpvExecutionMode kind,
                              const Attribute *attribute, uint32_t most)
{
    int64_t count = attribute ? attribute_integer(attribute, 0) : 1;
    if (attribute && (count < 1 || count > most)) {
        diag_error(context, attribute->loc, "[%s] must be from 1 to %u",
                   attribute_name(attribute->kind), most);
        count = 1;
    }
    entry_set_mode(context, entry, (Mode){kind, 1, {(uint32_t)count}});
    return (uint32_t)count;
}

static bool is_integer_scalar(const Type *type)
{
    return (type->kind == TYPE_SCALAR || type->kind == TYPE_ENUM) &&
           type_scalar_class(type) != CLASS_FLOAT;
}

/* Zero unless the argument is an integer constant, or is computed from specialization constants. */
static int64_t thread_count(Context *context, EntryOrigin *origin, const Expr *argument,
                            uint32_t axis)
{
    if (formula_read(context, argument, &origin->thread_formulas[axis]))
        return origin->thread_formulas[axis].value;
    if (argument->kind != EXPR_CONSTANT || !is_integer_scalar(argument->type))
        return 0;
    return scalar_integer(argument->values[0]);
}

static void collect_threads(Context *context, EntryOrigin *origin)
{
    const Attribute *attribute =
        required_attribute(context, origin, ATTRIBUTE_NUMTHREADS, "64, 1, 1");
    Mode mode = {SpvExecutionModeLocalSize, 3, {1, 1, 1}};
    uint32_t total = 1;
    for (uint32_t axis = 0; attribute && axis < 3; axis++) {
        const Expr *argument = attribute->arguments.items[axis];
        int64_t count = thread_count(context, origin, argument, axis);
        if (count < 1 || count > MOST_THREADS) {
            diag_error(context, origin->entry->loc, "'%s' has no valid [numthreads]",
                       origin->main.function->name->text);
            diag_note(context, argument->loc, "this must be a constant integer from 1 to %d",
                      MOST_THREADS);
            return;
        }
        if (origin->thread_formulas[axis].expr && context->options->vulkan < 13) {
            diag_error(context, argument->loc,
                       "a specialization constant in [numthreads] needs Vulkan 1.3");
            diag_help(context, "pass %svulkan1.3", advised_flag(context, ADVICE_TARGET));
        }
        mode.operands[axis] = (uint32_t)count;
        total *= (uint32_t)count;
    }
    if (attribute && total > MOST_THREADS && has_rule(context, RULE_STAGE_ATTRIBUTES_CHECKED))
        diag_error(context, attribute->loc, "a group has at most %d threads, and this one has %u",
                   MOST_THREADS, total);
    entry_set_mode(context, origin->entry, mode);
}

static void collect_pixel_modes(Context *context, const EntryOrigin *origin)
{
    const Attribute *chosen[GROUP_COUNT] = {0};
    entry_set_flag(context, origin->entry, SpvExecutionModeOriginUpperLeft);
    for (uint32_t i = 0; i < COUNT_OF(pixel_flags); i++) {
        const Attribute *attribute = optional_attribute(origin, pixel_flags[i].attribute);
        ExclusiveGroup group = pixel_flags[i].group;
        if (!attribute)
            continue;
        if (group != GROUP_NONE && chosen[group])
            diag_error(context, attribute->loc, "[[%s]] contradicts [[%s]]",
                       attribute_name(attribute->kind), attribute_name(chosen[group]->kind));
        chosen[group] = attribute;
        entry_set_flag(context, origin->entry, pixel_flags[i].mode);
    }

    const Attribute *coverage = optional_attribute(origin, ATTRIBUTE_POST_DEPTH_COVERAGE);
    if (coverage && !optional_attribute(origin, ATTRIBUTE_EARLYDEPTHSTENCIL)) {
        diag_warning(context, WARNING_POST_DEPTH_COVERAGE, coverage->loc,
                     "[[vk::post_depth_coverage]] is valid only where the depth test comes first");
        diag_help(context, "add [earlydepthstencil]");
    }
}

static void collect_hull_modes(Context *context, const EntryOrigin *origin)
{
    Entry *entry = origin->entry;
    collect_choice(context, entry, CHOICE_DOMAIN,
                   advised_attribute(context, origin, ATTRIBUTE_DOMAIN, WARNING_TESSELLATION));
    collect_choice(
        context, entry, CHOICE_PARTITIONING,
        advised_attribute(context, origin, ATTRIBUTE_PARTITIONING, WARNING_TESSELLATION_MODES));
    collect_choice(
        context, entry, CHOICE_PATCH_TOPOLOGY,
        required_attribute(context, origin, ATTRIBUTE_OUTPUTTOPOLOGY, "\"triangle_cw\""));
    entry->vertex_counts[SIG_HULL_POINT_OUT] = collect_count(
        context, entry, SpvExecutionModeOutputVertices,
        required_attribute(context, origin, ATTRIBUTE_OUTPUTCONTROLPOINTS, "3"), MOST_PATCH_POINTS);
    required_attribute(context, origin, ATTRIBUTE_PATCHCONSTANTFUNC, "\"name\"");
}

static void collect_domain_modes(Context *context, const EntryOrigin *origin)
{
    Entry *entry = origin->entry;
    collect_choice(context, entry, CHOICE_DOMAIN,
                   required_attribute(context, origin, ATTRIBUTE_DOMAIN, "\"tri\""));
    if (!has_rule(context, RULE_DOMAIN_SHADER_MODES))
        return;
    collect_choice(context, entry, CHOICE_PARTITIONING,
                   optional_attribute(origin, ATTRIBUTE_PARTITIONING));
    collect_choice(context, entry, CHOICE_PATCH_TOPOLOGY,
                   optional_attribute(origin, ATTRIBUTE_OUTPUTTOPOLOGY));
}

static void collect_node_modes(Context *context, EntryOrigin *origin)
{
    collect_node(context, origin);
    bool is_one_thread = origin->entry->node->launch == LAUNCH_THREAD;
    const Attribute *threads = optional_attribute(origin, ATTRIBUTE_NUMTHREADS);
    if (!threads && is_one_thread) {
        entry_set_mode(context, origin->entry, (Mode){SpvExecutionModeLocalSize, 3, {1, 1, 1}});
        return;
    }
    collect_threads(context, origin);
    const Mode *size = entry_find_mode(origin->entry, SpvExecutionModeLocalSize);
    if (is_one_thread && size && size->operands[0] * size->operands[1] * size->operands[2] != 1)
        diag_error(context, threads->loc,
                   "a node with [NodeLaunch(\"thread\")] must have only one thread");
}

void collect_modes(Context *context, EntryOrigin *origin)
{
    Entry *entry = origin->entry;
    switch (entry->stage) {
    case STAGE_HULL: collect_hull_modes(context, origin); break;
    case STAGE_PIXEL: collect_pixel_modes(context, origin); break;
    case STAGE_DOMAIN: collect_domain_modes(context, origin); break;
    case STAGE_GEOMETRY:
        collect_count(context, entry, SpvExecutionModeOutputVertices,
                      required_attribute(context, origin, ATTRIBUTE_MAXVERTEXCOUNT, "3"),
                      MOST_EMITTED_VERTICES);
        collect_count(context, entry, SpvExecutionModeInvocations,
                      optional_attribute(origin, ATTRIBUTE_INSTANCE), MOST_INSTANCES);
        break;
    case STAGE_MESH:
        collect_threads(context, origin);
        collect_choice(
            context, entry, CHOICE_MESH_TOPOLOGY,
            required_attribute(context, origin, ATTRIBUTE_OUTPUTTOPOLOGY, "\"triangle\""));
        break;
    case STAGE_NODE: collect_node_modes(context, origin); break;
    case STAGE_AMPLIFICATION:
    case STAGE_COMPUTE: collect_threads(context, origin); break;
    default: break;
    }
}
