/* Keeps the capabilities and extensions that the module declares. Requiring a capability also
 * requires the extension that provides it, unless the target's SPIR-V has it built in, and reports
 * an error if the target or -fspv-extension rules it out. requirements.c and features.c find out
 * what is required. */
#include "back/spirv/emitter.h"
#include "base/diagnostic/advice.h"

#include <string.h>

/* What the grammar does not say of an extension: the SPIR-V 1.x that it needs, and its twin. A twin
 * is another vendor's extension with the same numbers, which is declared in place of DXC's choice
 * if -fspv-extension names only it. */
typedef struct {
    char name[44], twin[40];
    uint8_t minor_version;
    bool is_implied; /* its flag or intrinsic asks for it, so -fspv-extension need not */
} ExtensionRule;

static const ExtensionRule extension_rules[] = {
    {"SPV_KHR_ray_tracing", "", 4, false},
    {"SPV_EXT_mesh_shader", "", 4, false},
    {"SPV_EXT_shader_invocation_reorder", "", 4, false},
    {"SPV_NV_shader_invocation_reorder", "", 4, false},
    {"SPV_NV_cluster_acceleration_structure", "", 4, false},
    {"SPV_NV_linear_swept_spheres", "", 4, false},
    {"SPV_KHR_opacity_micromap", "", 4, false},
    {"SPV_KHR_workgroup_memory_explicit_layout", "", 4, false},
    {"SPV_QCOM_image_processing", "", 4, false},
    {"SPV_QCOM_image_processing2", "", 4, false},
    {"SPV_QCOM_cooperative_matrix_conversion", "", 3, false},
    {"SPV_KHR_vulkan_memory_model", "", 3, false},
    {"SPV_KHR_cooperative_matrix", "", 3, false},
    {"SPV_EXT_long_vector", "", 3, false},
    {"SPV_KHR_float_controls", "", 0, true},
    {"SPV_EXT_demote_to_helper_invocation", "", 0, true},
    {"SPV_KHR_compute_shader_derivatives", "SPV_NV_compute_shader_derivatives", 0, false},
    {"SPV_KHR_fragment_shader_barycentric", "SPV_NV_fragment_shader_barycentric", 0, false},
    {"SPV_NV_shader_subgroup_partitioned", "SPV_EXT_shader_subgroup_partitioned", 0, false},
    {"SPV_GOOGLE_hlsl_functionality1", "SPV_GOOGLE_decorate_string", 0, false},
};

/* Capabilities that either of two extensions brings, where the two are otherwise not alike. The
 * second is taken only if it is asked for and the module does not have the first. */
static const struct {
    uint32_t capability;
    const char *usual, *other;
} shared_capabilities[] = {
    {SpvCapabilityRayTraversalPrimitiveCullingKHR, "SPV_KHR_ray_query", "SPV_KHR_ray_tracing"},
    {SPV_CAPABILITY_OPACITY_MICROMAP, "SPV_EXT_opacity_micromap", "SPV_KHR_opacity_micromap"},
    {SPV_CAPABILITY_MATRIX_REDUCTIONS, "SPV_NV_cooperative_matrix2",
     "SPV_EXT_cooperative_matrix_maintenance1"},
    {SPV_CAPABILITY_MATRIX_PER_ELEMENT, "SPV_NV_cooperative_matrix2",
     "SPV_EXT_cooperative_matrix_maintenance1"},
};

static bool has_version(const Emitter *e, uint32_t minor_version)
{
    return minor_version != GRAMMAR_NEVER && e->options->spirv >= SPIRV_VERSION(1, minor_version);
}

static void report_version(Emitter *e, const char *feature, uint32_t minor_version)
{
    static const char *const targets[] = {"vulkan1.1", "vulkan1.1spirv1.4", "vulkan1.2",
                                          "vulkan1.3"};
    diag_error(e->context, e->loc, "this uses %s, which needs SPIR-V 1.%u", feature, minor_version);
    diag_help(e->context, "compile with %s%s or later", advised_flag(e->context, ADVICE_TARGET),
              targets[MIN(MAX(minor_version, 3), 6) - 3]);
}

static bool has_extension(const Emitter *e, const char *extension)
{
    VEC_FOR (i, &e->extensions) {
        if (!strcmp(e->extensions.items[i], extension))
            return true;
    }
    return false;
}

static void add_extension(Emitter *e, const char *extension)
{
    if (!has_extension(e, extension))
        VEC_PUSH(e->context, &e->extensions, extension);
}

static const ExtensionRule *find_extension_rule(const char *extension)
{
    for (const ExtensionRule *rule = extension_rules;
         rule < extension_rules + COUNT_OF(extension_rules); rule++) {
        if (!strcmp(rule->name, extension) || !strcmp(rule->twin, extension))
            return rule;
    }
    return NULL;
}

/* Whether the module has the extension already, or -fspv-extension names it. */
static bool is_asked_for(const Emitter *e, const char *extension)
{
    return has_extension(e, extension) || options_name_extension(e->options, extension);
}

static void require_version(Emitter *e, const ExtensionRule *rule, const char *feature)
{
    if (rule && !has_version(e, rule->minor_version))
        report_version(e, feature, rule->minor_version);
}

void require_extension(Emitter *e, const char *extension, const char *feature)
{
    const ExtensionRule *rule = find_extension_rule(extension);
    require_version(e, rule, feature);
    if (rule)
        extension =
            is_asked_for(e, rule->twin) && !is_asked_for(e, rule->name) ? rule->twin : rule->name;
    bool is_allowed = (rule && rule->is_implied) || has_extension(e, extension) ||
                      options_allow_extension(e->options, extension);
    if (!is_allowed) {
        diag_error(e->context, e->loc, "this uses %s, which needs %s", feature, extension);
        diag_help(e->context, "only the extensions named are allowed: add -fspv-extension=%s",
                  extension);
    }
    add_extension(e, extension);
}

static void require_availability(Emitter *e, const GrammarRow *row)
{
    if (has_version(e, row->minor_version))
        return;
    if (grammar_extension(row))
        require_extension(e, grammar_extension(row), grammar_name(row));
    else if (row->minor_version != GRAMMAR_NEVER)
        report_version(e, grammar_name(row), row->minor_version);
}

/* Returns whether the capability is new. */
static bool add_capability(Emitter *e, uint32_t capability)
{
    if (capability > UINT16_MAX)
        diag_error(e->context, e->loc, "SPIR-V has no capability %u", capability);
    if (capability > UINT16_MAX || bitset_has(&e->capabilities, capability))
        return false;
    bitset_add(e->context, &e->capabilities, capability);
    e->capability_count++;
    return true;
}

/* The extension for one of the shared_capabilities; null for any other capability. */
static const char *choose_extension(const Emitter *e, uint32_t capability)
{
    for (uint32_t i = 0; i < COUNT_OF(shared_capabilities); i++) {
        const char *usual = shared_capabilities[i].usual, *other = shared_capabilities[i].other;
        if (shared_capabilities[i].capability == capability)
            return !has_extension(e, usual) && is_asked_for(e, other) ? other : usual;
    }
    return NULL;
}

void require_capability(Emitter *e, uint32_t capability)
{
    const GrammarRow *row =
        add_capability(e, capability) ? grammar_find(OPERAND_Capability, capability) : NULL;
    const char *extension = row ? choose_extension(e, capability) : NULL;
    if (extension)
        require_extension(e, extension, grammar_name(row));
    else if (row)
        require_availability(e, row);
}

void imply_capability(Emitter *e, uint32_t capability)
{
    if (e->options->strict_capabilities)
        require_capability(e, capability);
    else
        bitset_add(e->context, &e->implied, capability);
}

void require_row(Emitter *e, const GrammarRow *row)
{
    if (!row)
        return;
    if (!row->capabilities[0]) {
        require_availability(e, row);
        return;
    }
    for (uint32_t i = 0; i < COUNT_OF(row->capabilities) && row->capabilities[i]; i++) {
        if (bitset_has(&e->capabilities, row->capabilities[i]))
            return;
    }
    require_capability(e, row->capabilities[0]);
}

void require_stated(Emitter *e)
{
    const IrModule *module = e->module;
    VEC_FOR (i, &module->extensions)
        add_extension(e, module->extensions.items[i]->text);
    VEC_FOR (i, &module->capabilities)
        require_capability(e, module->capabilities.items[i]);
    /* An extension is mostly stated with its capability, so one error is enough for both. */
    for (uint32_t i = 0; i < module->extensions.count && !diag_failed(e->context); i++) {
        const char *extension = module->extensions.items[i]->text;
        require_version(e, find_extension_rule(extension), extension);
    }
}

static Words members_of(Context *context, const BitSet *set)
{
    Words members = {0};
    for (uint32_t word = 0; word < set->capacity; word++) {
        uint32_t member = word * 64;
        for (uint64_t rest = set->items[word]; rest; rest >>= 1, member++) {
            if (rest & 1)
                VEC_PUSH(context, &members, member);
        }
    }
    return members;
}

Words implied_capabilities(const Emitter *e)
{
    return members_of(e->context, &e->implied);
}

void emit_capabilities(Emitter *e)
{
    Words capabilities = members_of(e->context, &e->capabilities);
    VEC_FOR (i, &capabilities)
        put_words(e, SECTION_CAPABILITIES, SpvOpCapability, WORDS(capabilities.items[i]));
    VEC_FOR (i, &e->extensions) {
        uint32_t start = mark(e);
        push_string(e, e->extensions.items[i], strlen(e->extensions.items[i]));
        put(e, SECTION_EXTENSIONS, SpvOpExtension, start);
    }
}
