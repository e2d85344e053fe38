/* Finds the entry functions: the one that -E names or, in a library, each with [shader].
 * With --tests they are the tests of <hlspv/test.h> instead. */
#include "mapping/collect/entries.h"

#include "base/test_report.h"

EntryOrigin *collect_add_entry(Collected *collected, Stage stage, const Name *name, Loc loc)
{
    Context *context = collected->interface->context;
    EntryOrigin *origin = NEW(context, EntryOrigin);
    origin->entry = NEW(context, Entry);
    *origin->entry = (Entry){.name = name, .loc = loc, .stage = stage};
    VEC_PUSH(context, &collected->entries->list, origin);
    VEC_PUSH(context, &collected->interface->entries, origin->entry);
    return origin;
}

static bool is_candidate(const Function *function)
{
    return function->body && !function->has_this;
}

/* Returns the last function with this name and a body, and in `*other` the one before it, if it is
 * overloaded. Qualified names are tried first, and plain names only if none matches. */
static const Function *find_function(const Unit *unit, const Name *name, const Function **other)
{
    const Function *found = NULL;
    for (uint32_t pass = 0; pass < 2 && !found; pass++) {
        VEC_FOR (i, &unit->functions) {
            const Function *function = unit->functions.items[i];
            if ((pass ? function->name : function->full_name) == name && is_candidate(function)) {
                *other = found;
                found = function;
            }
        }
    }
    return found;
}

static void suggest_function(Context *context, const Unit *unit, const Name *name)
{
    Speller speller = {.word = name->text};
    VEC_FOR (i, &unit->functions) {
        const Function *function = unit->functions.items[i];
        if (function->name == name && !function->body)
            diag_note(context, function->loc, "it is declared here, but has no body");
        else if (is_candidate(function))
            speller_offer(&speller, function->name->text);
    }
    diag_suggest(context, &speller);
}

static void find_patch_function(Context *context, const Unit *unit, EntryOrigin *origin)
{
    const Attribute *attribute =
        attribute_find(origin->main.function->annotations, ATTRIBUTE_PATCHCONSTANTFUNC);
    if (!attribute)
        return;

    const Name *name = attribute_string(attribute, 0);
    const Function *other = NULL;
    origin->patch_constants.function = find_function(unit, name, &other);
    origin->entry->patch_function = name;
    if (!origin->patch_constants.function) {
        diag_error(context, attribute->loc, "the patch constant function '%s' is not defined",
                   name->text);
        suggest_function(context, unit, name);
    }
}

static void check_target(Context *context, Entry *entry)
{
    const Options *options = context->options;
    bool has_extensions = options->spirv >= SPIRV_VERSION(1, 4);
    if (stage_is(entry->stage, STAGE_MAKES_MESHES)) {
        entry->is_nv_mesh =
            !has_extensions || (options_name_extension(options, "SPV_NV_mesh_shader") &&
                                !options_name_extension(options, "SPV_EXT_mesh_shader"));
    } else if (entry->stage == STAGE_NODE && !has_extensions) {
        diag_error(context, entry->loc, "work graphs need SPIR-V 1.4");
        diag_help(context, "pass -fspv-target-env=vulkan1.3");
    } else if (stage_is(entry->stage, STAGE_FOLLOWS_RAYS) && !has_extensions &&
               !options_name_extension(options, "SPV_NV_ray_tracing")) {
        diag_error(context, entry->loc, "ray tracing needs SPIR-V 1.4");
        diag_help(context, "pass -fspv-target-env=vulkan1.2, or vulkan1.1spirv1.4");
    }
}

static void lint_direct3d9_position(Context *context, const Function *function, Stage stage)
{
    const Name *semantic = function->annotations ? function->annotations->semantic : NULL;
    if (stage == STAGE_VERTEX && semantic && ascii_equal_any_case(semantic->text, "POSITION") &&
        !context->options->front.direct3d9 && has_rule(context, RULE_LINTS)) {
        diag_warning(context, WARNING_DIRECT3D9_SEMANTIC, function->annotations->semantic_loc,
                     "'%s' is an ordinary varying, and does not reach the rasterizer",
                     semantic->text);
        diag_help(context, "did you mean 'SV_Position'?");
        diag_fix(context, function->annotations->semantic_loc, semantic->text, "SV_Position");
    }
}

static void collect_entry(Collected *collected, const Function *function, Stage stage,
                          const Name *name)
{
    Context *context = collected->interface->context;
    EntryOrigin *origin = collect_add_entry(collected, stage, name, function->loc);
    origin->main.function = function;
    origin->entry->function = function->full_name;
    if (stage == STAGE_HULL)
        find_patch_function(context, collected->unit, origin);
    check_target(context, origin->entry);
    collect_modes(context, origin);
    lint_dxc_entry(context, origin);
    lint_direct3d9_position(context, function, stage);
    collect_parameters(context, origin);
}

static void collect_named_entry(Collected *collected)
{
    Context *context = collected->interface->context;
    const Options *options = context->options;
    const Name *name = name_of(context, options->entry);
    const Function *other = NULL;
    const Function *function = find_function(collected->unit, name, &other);
    if (!function) {
        diag_error(context, NO_LOC, "the entry point '%s' is not defined", name->text);
        suggest_function(context, collected->unit, name);
    } else if (other) {
        diag_error(context, function->loc, "the entry point '%s' is overloaded", name->text);
        diag_note(context, other->loc, "here is another function of that name");
    } else {
        collect_entry(collected, function, options->stage,
                      options->module_entry ? name_of(context, options->module_entry) : name);
    }
}

static Stage stage_of_attribute(Context *context, const Attribute *attribute)
{
    const char *name = attribute_string(attribute, 0)->text;
    Speller speller = {.word = name};
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (stage_is(stage, STAGE_HAS_NO_CODE))
            continue;
        if (ascii_equal_any_case(stage_name(stage), name))
            return stage;
        speller_offer(&speller, stage_name(stage));
    }
    diag_error(context, attribute->loc, "'%s' is not a shader stage", name);
    diag_suggest(context, &speller);
    return STAGE_NONE;
}

/* In a library, only [shader] makes a function an entry. */
static void lint_stage_attributes(Context *context, const Function *function)
{
    static const AttributeKind of_entries[] = {
        ATTRIBUTE_NUMTHREADS,        ATTRIBUTE_EARLYDEPTHSTENCIL,   ATTRIBUTE_DOMAIN,
        ATTRIBUTE_PATCHCONSTANTFUNC, ATTRIBUTE_OUTPUTCONTROLPOINTS, ATTRIBUTE_MAXVERTEXCOUNT,
        ATTRIBUTE_CLIPPLANES};
    for (uint32_t i = 0; i < COUNT_OF(of_entries); i++) {
        const Attribute *attribute = attribute_find(function->annotations, of_entries[i]);
        if (attribute) {
            diag_warning(context, WARNING_MISPLACED_ATTRIBUTES, attribute->loc,
                         "attribute '%s' is ignored, since '%s' is not an entry of the library",
                         attribute_name(attribute->kind), function->name->text);
            diag_help(context, "add an attribute such as [shader(\"compute\")]");
            return;
        }
    }
}

static void collect_library(Collected *collected)
{
    Context *context = collected->interface->context;
    Map names = {0};
    VEC_FOR (i, &collected->unit->functions) {
        const Function *function = collected->unit->functions.items[i];
        const Attribute *shader = attribute_find(function->annotations, ATTRIBUTE_SHADER);
        Stage stage =
            shader && is_candidate(function) ? stage_of_attribute(context, shader) : STAGE_NONE;
        if ((function->qualifiers & QUALIFIER_EXPORT) && function->body)
            lint_dxc_export(context, function);
        if (!shader && function->annotations && function->body)
            lint_stage_attributes(context, function);
        if (stage == STAGE_NONE)
            continue;

        const Function *other = map_get(&names, function->name);
        if (other) {
            diag_error(context, function->loc, "two entry points are named '%s'",
                       function->name->text);
            diag_note(context, other->loc, "here is the other");
        }
        map_put(context, &names, function->name, function);
        collect_entry(collected, function, stage, function->name);
    }
}

/* The entries are named as base/test_report.h says. */
static void collect_tests(Collected *collected)
{
    Context *context = collected->interface->context;
    VEC_FOR (i, &collected->unit->functions) {
        const Function *function = collected->unit->functions.items[i];
        if (!attribute_find(function->annotations, ATTRIBUTE_TEST) || !is_candidate(function))
            continue;
        const char *name =
            string_format(context, "%s" TEST_FILE_MARK "%s", function->full_name->text,
                          source_at(context, function->loc)->path);
        collect_entry(collected, function, STAGE_COMPUTE, name_of(context, name));
    }
}

/* Vulkan cannot link modules, so it has no use for exported functions. They draw a warning if the
 * library has an entry point, and an error if it has none. */
static void report_exports(const Collected *collected)
{
    Context *context = collected->interface->context;
    bool has_entries = collected->entries->list.count;
    VEC_FOR (i, &collected->unit->functions) {
        const Function *function = collected->unit->functions.items[i];
        if (!(function->qualifiers & QUALIFIER_EXPORT) || !function->body)
            continue;
        if (has_entries) {
            diag_warning(context, WARNING_VK_IGNORED_FEATURES, function->loc,
                         "'%s' is not exported, for Vulkan cannot link modules",
                         function->full_name->text);
        } else {
            diag_error(context, function->loc,
                       "'%s' cannot be exported, for Vulkan cannot link modules",
                       function->full_name->text);
        }
        diag_help(context, "-fspv-target-env=universal1.5 makes a library for spirv-link");
        return;
    }
    if (!has_entries && !diag_failed(context)) {
        diag_error(context, NO_LOC, "the library has no entry point, and Vulkan needs one");
        diag_help(context, "mark a function with an attribute such as [shader(\"compute\")]");
    }
}

void collect_entries(Collected *collected)
{
    Context *context = collected->interface->context;
    collected->entries = NEW(context, struct EntryOrigins);
    if (context->options->compiles_tests) {
        collect_tests(collected);
        return;
    }
    if (context->options->stage != STAGE_LIBRARY) {
        collect_named_entry(collected);
        return;
    }
    collect_library(collected);
    if (context->options->vulkan)
        report_exports(collected);
}

static void add_uniforms(Context *context, const EntryFunction *source, VariableList *uniforms)
{
    for (uint32_t i = 0; source->function && i < source->function->parameters.count; i++) {
        if (source->parameters[i].role == PARAMETER_UNIFORM)
            VEC_PUSH(context, uniforms, source->function->parameters.items[i]);
    }
}

VariableList collected_uniform_parameters(const Collected *collected)
{
    VariableList uniforms = {0};
    VEC_FOR (i, &collected->entries->list)
        add_uniforms(collected->interface->context, &collected->entries->list.items[i]->main,
                     &uniforms);
    return uniforms;
}
