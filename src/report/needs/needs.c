/* Turns a module's SPIR-V version, capabilities and extensions into the Vulkan version, features
 * and extensions that they need, and keeps the list of needs free of repeats. */
#include "report/needs/needs.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    uint16_t number;
    const char *name, *feature;
} Feature;

static const Feature features[] = {
#define FEATURE(number, name, feature) {number, #name, feature},
#include "report/needs/features.def"
#undef FEATURE
};

static const struct {
    const char *spirv, *vulkan;
    uint8_t core;
} extensions[] = {
#define EXTENSION(spirv, vulkan, core) {spirv, vulkan, core},
#include "report/needs/extensions.def"
#undef EXTENSION
};

static const Feature *find_feature(uint32_t capability)
{
    for (uint32_t i = 0; i < COUNT_OF(features); i++) {
        if (features[i].number == capability)
            return &features[i];
    }
    return NULL;
}

static const char *capability_name(Context *context, uint32_t capability)
{
    const Feature *row = find_feature(capability);
    const char *name = row ? row->name : spirv_enumerant_name(OPERAND_Capability, capability);
    return name ? name : string_format(context, "%u", capability);
}

Strings declared_capabilities(Context *context, const Words *words)
{
    Strings names = {0};
    for (const uint32_t *in = first_instruction(words); in; in = next_instruction(words, in)) {
        if (instruction_op(in) != SpvOpCapability)
            break;
        VEC_PUSH(context, &names, capability_name(context, in[1]));
    }
    return names;
}

Strings declared_extensions(Context *context, const Words *words)
{
    Strings names = {0};
    for (const uint32_t *in = first_instruction(words); in; in = next_instruction(words, in)) {
        if (instruction_op(in) == SpvOpExtension)
            VEC_PUSH(context, &names, instruction_string(context, in, 1));
        else if (instruction_op(in) != SpvOpCapability)
            break;
    }
    return names;
}

/* Returns the need that is listed under the key, which is blank if it is new. */
static Need *listed_need(Needs *needs, const char *key)
{
    const Name *name = name_of(needs->context, key);
    Need *need = map_get(&needs->by_name, name);
    if (!need) {
        need = NEW(needs->context, Need);
        map_put(needs->context, &needs->by_name, name, need);
        VEC_PUSH(needs->context, &needs->list, need);
    }
    return need;
}

void needs_add(Needs *needs, const char *name, const char *why)
{
    Need *need = listed_need(needs, name);
    if (!need->name)
        *need = (Need){.name = name, .why = why};
}

static uint32_t spirv_minor(const ModuleIndex *index)
{
    return index->words->items[1] >> 8 & 0xFF;
}

/* The minor version of the first Vulkan that can load the module. SPIR-V 1.4 counts as Vulkan 1.1,
 * which loads it with an extension. */
static uint32_t vulkan_minor(const ModuleIndex *index)
{
    static const uint8_t by_spirv[] = {0, 1, 1, 1, 1, 2, 3};
    return by_spirv[MIN(spirv_minor(index), COUNT_OF(by_spirv) - 1)];
}

void needs_add_extension(Needs *needs, const ModuleIndex *index, const char *extension,
                         uint32_t core, const char *why)
{
    if (!core)
        needs_add(needs, extension, why);
    else if (core > vulkan_minor(index))
        needs_add(needs, string_format(needs->context, "%s or Vulkan 1.%u", extension, core), why);
}

void needs_add_limit(Needs *needs, const char *limit, uint64_t used, uint32_t promised)
{
    Need *need = used > promised ? listed_need(needs, limit) : NULL;
    if (need && used > need->amount)
        *need =
            (Need){string_format(needs->context, "%s of %" PRIu64, limit, used),
                   string_format(needs->context, "where Vulkan promises only %u", promised), used};
}

static void add_version(Needs *needs, const ModuleIndex *index)
{
    const char *why = string_format(needs->context, "for SPIR-V 1.%u", spirv_minor(index));
    if (vulkan_minor(index))
        needs_add(needs, string_format(needs->context, "Vulkan 1.%u", vulkan_minor(index)), why);
    if (spirv_minor(index) == 4)
        needs_add_extension(needs, index, "VK_KHR_spirv_1_4", 2, why);
}

static void add_capability(Needs *needs, uint32_t capability, bool is_declared)
{
    const Feature *row = find_feature(capability);
    const char *name = capability_name(needs->context, capability);
    const char *why = string_format(needs->context, "for the capability %s%s", name,
                                    is_declared ? "" : ", which --strict-capabilities declares");
    if (!row)
        needs_add(needs, string_format(needs->context, "support of %s", name),
                  "for which hlspv knows no Vulkan feature");
    else if (row->feature[0])
        needs_add(needs, row->feature, why);
}

static void add_extension(Needs *needs, const ModuleIndex *index, const char *name)
{
    const char *why = string_format(needs->context, "for the SPIR-V extension %s", name);
    for (uint32_t i = 0; i < COUNT_OF(extensions); i++) {
        if (strcmp(extensions[i].spirv, name) == 0) {
            needs_add_extension(needs, index, extensions[i].vulkan, extensions[i].core, why);
            return;
        }
    }
    bool is_registered = strncmp(name, "SPV_", 4) == 0;
    needs_add(needs, is_registered ? string_format(needs->context, "VK_%s", name + 4) : name, why);
}

/* Whether a need reads "a or b", and one of those is needed anyway. */
static bool is_met_by_another(const Needs *needs, const Need *need)
{
    static const char separator[] = " or ";
    for (const char *choice = need->name; strstr(need->name, separator);) {
        const char *end = strstr(choice, separator);
        int length = (int)(end ? (size_t)(end - choice) : strlen(choice));
        if (map_get(&needs->by_name, name_format(needs->context, "%.*s", length, choice)))
            return true;
        if (!end)
            break;
        choice = end + strlen(separator);
    }
    return false;
}

static void drop_met_choices(Needs *needs)
{
    uint32_t kept = 0;
    VEC_FOR (i, &needs->list) {
        if (!is_met_by_another(needs, needs->list.items[i]))
            needs->list.items[kept++] = needs->list.items[i];
    }
    needs->list.count = kept;
}

void needs_add_module(Needs *needs, const Module *module)
{
    ModuleIndex index = module_index(needs->context, &module->words);
    add_version(needs, &index);
    for (const uint32_t *in = first_instruction(&module->words); in;
         in = next_instruction(&module->words, in)) {
        if (instruction_op(in) == SpvOpCapability)
            add_capability(needs, in[1], true);
        else if (instruction_op(in) == SpvOpExtension)
            add_extension(needs, &index, instruction_string(needs->context, in, 1));
    }
    VEC_FOR (i, &module->interface->implied_capabilities)
        add_capability(needs, module->interface->implied_capabilities.items[i], false);
    needs_of_code(needs, &index);
    needs_of_layouts(needs, &index);
    needs_of_interface(needs, module->interface);
    drop_met_choices(needs);
}
