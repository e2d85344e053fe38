/* Reads the top of an interface: the module's requirements, its entry points with their varyings,
 * its resources and its specialization constants. What only the shader's own code can tell, such as
 * its private and shared variables, is left out. */

#include "programs/cli/compare/interface/reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { VARIABLE_WORK = 256 };

typedef struct {
    InterfaceReader reader;
    InterfacePart *root;
    HashMap resources;    /* from a variable to its index among the root's parts, plus one */
    HashMap requirements; /* the hashes of the capabilities and extensions so far */
    HashMap views;        /* from a view_key to the same */
    size_t entry_count;
} ModuleWalk;

/* Null unless the host binds such a variable. */
static const char *resource_kind(uint32_t storage)
{
    switch (storage) {
    case SpvStorageClassUniformConstant:
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer: return "resource";
    case SpvStorageClassPushConstant: return "push constants";
    case SpvStorageClassShaderRecordBufferKHR: return "shader record";
    default: return NULL;
    }
}

/* Null unless such a variable passes between stages. */
static const char *varying_kind(uint32_t storage)
{
    switch (storage) {
    case SpvStorageClassInput: return "input";
    case SpvStorageClassOutput: return "output";
    case SpvStorageClassIncomingRayPayloadKHR: return "incoming payload";
    case SpvStorageClassRayPayloadKHR: return "outgoing payload";
    case SpvStorageClassIncomingCallableDataKHR: return "incoming callable data";
    case SpvStorageClassCallableDataKHR: return "outgoing callable data";
    case SpvStorageClassHitAttributeKHR: return "hit attributes";
    case SpvStorageClassTaskPayloadWorkgroupEXT: return "task payload";
    case SPV_STORAGE_NODE_PAYLOAD: return "node payload";
    default: return NULL;
    }
}

static void describe_slot(InterfacePart *part)
{
    static const char *const numbers[][2] = {
        {"BuiltIn", "built-in"},   {"DescriptorSet", "set"}, {"Binding", "binding"},
        {"Location", "location"},  {"Index", "index"},       {"Component", "component"},
        {"SpecId", "constant id"},
    };
    for (uint32_t i = 0; i < COUNT_OF(numbers); i++) {
        const char *value = part_trait(part, numbers[i][0]);
        if (value)
            string_print(&part->slot, "%s%s %s", part->slot.length ? ", " : "", numbers[i][1],
                         value);
    }
}

static InterfacePart *describe_variable(InterfaceReader *reader, InterfacePart *parent,
                                        const char *kind, const uint32_t *variable)
{
    InterfacePart *part = part_add(parent, kind, reader_name(reader, variable[2], NO_MEMBER));
    const uint32_t *pointer = reader_definition(reader, variable[1]);
    reader_spend(reader, VARIABLE_WORK);
    describe_annotations(reader, part, variable[2], NO_MEMBER);
    describe_slot(part);
    if (instruction_op(pointer) == SpvOpTypePointer)
        describe_type(reader, part, word_at(pointer, 3));
    return part;
}

/* A module may declare one view of a descriptor heap many times. These share a key. */
static uint64_t view_key(const InterfacePart *part, const uint32_t *variable)
{
    uint64_t key = hash_add(hash_text(part->name), &variable[1], sizeof variable[1]);
    for (size_t i = 0; i < part->traits.count; i++) {
        key = hash_add(key, part->traits.items[i], strlen(part->traits.items[i]) + 1);
        key = hash_add(key, part->values.items[i], strlen(part->values.items[i]) + 1);
    }
    return key;
}

static void describe_resource(ModuleWalk *walk, const uint32_t *variable)
{
    const char *kind = resource_kind(word_at(variable, 3));
    if (!kind)
        return;
    InterfacePart *part = describe_variable(&walk->reader, walk->root, kind, variable);
    part_set(part, "storage class", enumerant_new(OPERAND_StorageClass, variable[3]));
    if (walk->entry_count == 1)
        part_set(part, "used", format_new("no"));
    uint64_t key = view_key(part, variable),
             number = *part->name ? hash_map_get(&walk->views, key) : 0;
    if (number)
        interface_free(&walk->root->parts[--walk->root->part_count]);
    else
        number = walk->root->part_count;
    hash_map_put(&walk->views, key, number);
    hash_map_put(&walk->resources, variable[2], number);
}

static void describe_constant(ModuleWalk *walk, const uint32_t *constant)
{
    InterfaceReader *reader = &walk->reader;
    InterfacePart *part = part_add(walk->root, "specialization constant",
                                   reader_name(reader, constant[2], NO_MEMBER));
    describe_annotations(reader, part, constant[2], NO_MEMBER);
    describe_slot(part);
    describe_type(reader, part, constant[1]);
    part_set(part, "default", default_value_new(reader, constant));
}

/* A constant that is the built-in WorkgroupSize overrides every entry's LocalSize. */
static void describe_group_size(ModuleWalk *walk, const uint32_t *constant)
{
    InterfacePart decorations = {0};
    describe_annotations(&walk->reader, &decorations, constant[2], NO_MEMBER);
    String size = {0};
    for (uint32_t i = 3; part_trait(&decorations, "BuiltIn") && i < instruction_length(constant);
         i++) {
        string_print(&size, "%s", i > 3 ? " " : "");
        add_constant(&walk->reader, &size, constant[i]);
    }
    if (size.bytes)
        part_set(walk->root, "WorkgroupSize", size.bytes);
    interface_free(&decorations);
}

static char *literal_new(InterfaceReader *reader, const uint32_t *at, uint32_t *index)
{
    String text = {0};
    string_add(&text, "", 0);
    *index = add_literal(reader, &text, at, *index);
    return text.bytes;
}

static void describe_export(ModuleWalk *walk, const uint32_t *decoration)
{
    uint32_t index = 3;
    char *name = literal_new(&walk->reader, decoration, &index);
    part_set(part_add(walk->root, "symbol", name), "linkage",
             enumerant_new(OPERAND_LinkageType, word_at(decoration, index)));
}

/* Takes over the name, which a module may declare twice. */
static void add_requirement(ModuleWalk *walk, const char *kind, char *name)
{
    uint64_t key = hash_text(name);
    if (hash_map_get(&walk->requirements, key))
        free(name);
    else
        part_add(walk->root, kind, name);
    hash_map_put(&walk->requirements, key, 1);
}

static void describe_global(ModuleWalk *walk, const uint32_t *at)
{
    InterfacePart *root = walk->root;
    switch (instruction_op(at)) {
    case SpvOpCapability:
        /* Every module for Vulkan has Shader, whether it says so or another implies it. */
        if (word_at(at, 1) != SpvCapabilityShader)
            add_requirement(walk, "capability", enumerant_new(OPERAND_Capability, word_at(at, 1)));
        break;
    case SpvOpExtension:
        add_requirement(walk, "extension", literal_new(&walk->reader, at, &(uint32_t){1}));
        break;
    case SpvOpMemoryModel:
        part_set(root, "addressing model", enumerant_new(OPERAND_AddressingModel, word_at(at, 1)));
        part_set(root, "memory model", enumerant_new(OPERAND_MemoryModel, word_at(at, 2)));
        break;
    case SpvOpEntryPoint: walk->entry_count++; break;
    case SpvOpDecorate:
        if (word_at(at, 2) == SpvDecorationLinkageAttributes)
            describe_export(walk, at);
        break;
    case SpvOpSpecConstant:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse: describe_constant(walk, at); break;
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite: describe_group_size(walk, at); break;
    default:
        if (is_global_variable(at))
            describe_resource(walk, at);
    }
}

/* With one entry, use is a trait of the resource. With several, each entry lists those it uses. */
static void describe_use(ModuleWalk *walk, InterfacePart *entry, uint32_t variable)
{
    uint64_t number = hash_map_get(&walk->resources, variable);
    if (!number)
        return;
    InterfacePart *resource = &walk->root->parts[number - 1];
    if (walk->entry_count == 1) {
        part_unset(resource, "used");
        part_set(resource, "used", format_new("yes"));
        return;
    }
    reader_spend(&walk->reader, VARIABLE_WORK + strlen(resource->name) + resource->slot.length);
    InterfacePart *use = part_add(entry, "use of", format_new("%s", resource->name));
    string_print(&use->slot, "%s", string_text(&resource->slot));
}

/* The pipeline fills a built-in by its number alone, and takes an integer of either sign. */
static void simplify_builtin(InterfacePart *part)
{
    const char *type = part_trait(part, "type");
    char *unsigned_type = type && text_starts_with(type, "int") ? format_new("u%s", type) : NULL;
    part->name[0] = '\0';
    part_unset(part, "Flat");
    if (unsigned_type) {
        part_unset(part, "type");
        part_set(part, "type", unsigned_type);
    }
}

/* Two stages need only agree on the type of a payload, so that is all that it is known by. */
static void simplify_payload(InterfacePart *part)
{
    const char *type_name = part_trait(part, "type name");
    free(part->name);
    part->name = format_new("%s", type_name ? type_name : "");
    part_unset(part, "type name");
    part_unset(part, "Location");
    string_free(&part->slot);
}

/* An input or an output counts if the entry lists it. A payload counts if the code uses it, and
 * once for each type. `seen` holds the variables and the types that have counted. */
static void describe_varying(InterfaceReader *reader, InterfacePart *entry, uint32_t id,
                             bool is_used, HashMap *seen)
{
    const uint32_t *variable = reader_definition(reader, id);
    uint32_t storage = word_at(variable, 3);
    const char *kind = is_global_variable(variable) ? varying_kind(storage) : NULL;
    bool is_payload = storage != SpvStorageClassInput && storage != SpvStorageClassOutput;
    uint32_t key = is_payload ? word_at(variable, 1) : id;
    if (!kind || is_payload != is_used || hash_map_get(seen, key))
        return;
    hash_map_put(seen, key, 1);
    InterfacePart *part = describe_variable(reader, entry, kind, variable);
    if (is_payload)
        simplify_payload(part);
    else if (part_trait(part, "BuiltIn"))
        simplify_builtin(part);
}

static void describe_entry(ModuleWalk *walk, const uint32_t *at)
{
    InterfaceReader *reader = &walk->reader;
    uint32_t index = 3, function = word_at(at, 2);
    InterfacePart *entry = part_add(walk->root, "entry", literal_new(reader, at, &index));
    part_set(entry, "stage", enumerant_new(OPERAND_ExecutionModel, word_at(at, 1)));
    string_print(&entry->slot, "%s", part_trait(entry, "stage"));
    describe_annotations(reader, entry, function, NO_MEMBER);

    HashMap seen = {0};
    size_t count;
    uint32_t *used = variables_used(reader, function, &count);
    for (; index < instruction_length(at) && !reader->problem; index++)
        describe_varying(reader, entry, at[index], false, &seen);
    for (size_t i = 0; i < count && !reader->problem; i++) {
        describe_varying(reader, entry, used[i], true, &seen);
        describe_use(walk, entry, used[i]);
    }
    hash_map_free(&seen);
    free(used);
}

const char *interface_read(const uint32_t *words, size_t word_count, InterfacePart *root)
{
    *root = (InterfacePart){.kind = "module", .name = format_new("%s", "")};
    ModuleWalk walk = {.root = root};
    InterfaceReader *reader = &walk.reader;
    reader_start(reader, words, word_count);
    if (!reader->problem)
        part_set(root, "SPIR-V version",
                 format_new("%" PRIu32 ".%" PRIu32, words[1] >> 16, words[1] >> 8 & 0xFF));
    for (const uint32_t *at = reader->first; !reader->problem && at < reader->end;
         at += instruction_length(at))
        describe_global(&walk, at);
    for (const uint32_t *at = reader->first; !reader->problem && at < reader->end;
         at += instruction_length(at)) {
        if (instruction_op(at) == SpvOpEntryPoint)
            describe_entry(&walk, at);
    }
    hash_map_free(&walk.resources);
    hash_map_free(&walk.views);
    hash_map_free(&walk.requirements);
    reader_free(reader);
    return reader->problem;
}
