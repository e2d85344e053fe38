/* Where variables lie. A thread's own are registers, groupshared ones are bytes of the machine, and
 * resources are handles. A global variable gets its place when the code first names it. */
#include "back/ir/grammar.h"
#include "runner/machine/decoding.h"
#include "runner/machine/registers.h"

enum { MOST_HANDLES = (1 << (32 - HANDLE_ELEMENT_BITS)) - 1, SHARED_ALIGNMENT = 16 };

bool storage_is_rows(uint32_t storage)
{
    return storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate ||
           storage == SpvStorageClassInput || storage == SpvStorageClassOutput;
}

static bool is_decorated(const Decoder *decoder, uint32_t id, uint32_t decoration)
{
    return module_decoration(&decoder->program->module, id, NO_MEMBER, decoration) != NULL;
}

static uint32_t decoration_value(const Decoder *decoder, uint32_t id, uint32_t decoration,
                                 uint32_t otherwise)
{
    const RunDecoration *found =
        module_decoration(&decoder->program->module, id, NO_MEMBER, decoration);
    return found ? found->value : otherwise;
}

static const RunType *without_arrays(const RunType *type)
{
    while (run_type_is_array(type))
        type = type->element;
    return type;
}

bool decode_is_descriptor_array(Decoder *decoder, uint32_t storage, const RunType *type)
{
    if (!run_type_is_array(type))
        return false;
    if (storage != SpvStorageClassUniform && storage != SpvStorageClassStorageBuffer)
        return storage == SpvStorageClassUniformConstant;
    uint32_t id = without_arrays(type)->id;
    return is_decorated(decoder, id, SpvDecorationBlock) ||
           is_decorated(decoder, id, SpvDecorationBufferBlock);
}

static void run_forget(Wave *wave, const RunStep *step)
{
    wave_forget(wave, step->result.row, step->result.type->rows);
}

/* The instruction in hand is the variable. */
static void initialize(Decoder *decoder, RunRegister storage)
{
    if (instruction_length(decoder->words) > 4)
        decode_copy(decoder, storage, decode_operand(decoder, 4));
    else
        decode_step(decoder, run_forget, NULL)->result = storage;
}

static void fix_address(Decoder *decoder, uint64_t address)
{
    DecodedId *id = decoded_id(decoder, 2);
    id->is_fixed = true;
    id->address = address;
    id->root = decoder->words[2];
}

static const RunType *variable_pointer(Decoder *decoder)
{
    const RunType *pointer = load_type(decoder->loader, decoder->words, 1);
    decode_require(decoder, pointer->op == SpvOpTypePointer &&
                                pointer->storage == load_word(decoder->loader, decoder->words, 3));
    return pointer;
}

bool decode_variable(Decoder *decoder)
{
    if (instruction_op(decoder->words) != SpvOpVariable)
        return false;
    const RunType *pointer = variable_pointer(decoder);
    decode_require(decoder, pointer->storage == SpvStorageClassFunction);
    RunRegister storage = decode_temporary(decoder, pointer->element);
    initialize(decoder, storage);
    fix_address(decoder, storage.row);
    return true;
}

/* ---- Globals ---- */

static RunVariable *add_variable(Decoder *decoder, hlspv_run_variable_kind kind,
                                 const RunType *type)
{
    hlspv_program *program = decoder->program;
    uint32_t id = decoder->words[2];
    const char *name = program->module.ids[id].name;
    if (!name || !*name)
        name = program->module.ids[without_arrays(type)->id].name;
    RunVariable *variable = &program->variables[program->variable_count++];
    variable->id = id;
    variable->type = type;
    variable->built_in = decoration_value(decoder, id, SpvDecorationBuiltIn, SpvBuiltInMax);
    variable->description =
        (hlspv_run_variable){.kind = kind, .name = name ? name : "", .count = 1};
    decoded_id(decoder, 2)->variable = variable;
    return variable;
}

static const hlspv_run_type *required_layout(Decoder *decoder, const RunType *type)
{
    const hlspv_run_type *layout = module_layout(decoder->loader, type);
    decode_require(decoder, layout != NULL);
    return layout;
}

static void place_in_rows(Decoder *decoder, const RunType *pointer)
{
    RunRegister storage = decode_temporary(decoder, pointer->element);
    fix_address(decoder, storage.row);
    if (pointer->storage == SpvStorageClassPrivate)
        return;
    bool is_input = pointer->storage == SpvStorageClassInput;
    RunVariable *variable =
        add_variable(decoder, is_input ? HLSPV_RUN_INPUT : HLSPV_RUN_OUTPUT, storage.type);
    hlspv_run_variable *description = &variable->description;
    variable->storage = storage;
    description->type = required_layout(decoder, storage.type);
    description->location =
        decoration_value(decoder, variable->id, SpvDecorationLocation, UINT32_MAX);
    description->component = decoration_value(decoder, variable->id, SpvDecorationComponent, 0);
    description->is_written = !is_input;
    description->built_in = variable->built_in;
}

static void place_in_shared_memory(Decoder *decoder, const RunType *type)
{
    hlspv_program *program = decoder->program;
    SharedVariable variable = {decoder->words[2], program->shared_size,
                               required_layout(decoder, type)};
    uint64_t end = round_up((uint64_t)variable.offset + variable.layout->size, SHARED_ALIGNMENT);
    if (end > INT32_MAX)
        load_refuse(decoder->loader, "the module has more than 2 GB of groupshared memory");
    program->shared_size = (uint32_t)end;
    program->shared_variables[program->shared_variable_count++] = variable;
    fix_address(decoder, variable.offset);
}

static hlspv_run_variable_kind find_resource_kind(Decoder *decoder, uint32_t storage,
                                                  const RunType *type)
{
    decode_require(decoder,
                   (type->op == SpvOpTypeStruct) == (storage != SpvStorageClassUniformConstant));
    if (storage == SpvStorageClassPushConstant)
        return HLSPV_RUN_PUSH_CONSTANTS;
    if (storage == SpvStorageClassStorageBuffer)
        return HLSPV_RUN_STORAGE_BUFFER;
    if (storage == SpvStorageClassUniform)
        return is_decorated(decoder, type->id, SpvDecorationBufferBlock) ? HLSPV_RUN_STORAGE_BUFFER
                                                                         : HLSPV_RUN_UNIFORM_BUFFER;
    if (type->op == SpvOpTypeImage)
        return type->words[7] == 2 ? HLSPV_RUN_STORAGE_IMAGE : HLSPV_RUN_SAMPLED_IMAGE;
    decode_require(decoder, type->op == SpvOpTypeSampler || type->op == SpvOpTypeSampledImage);
    return type->op == SpvOpTypeSampler ? HLSPV_RUN_SAMPLER : HLSPV_RUN_COMBINED_IMAGE;
}

static void describe_image(Decoder *decoder, RunVariable *variable, const RunType *image)
{
    hlspv_run_variable *description = &variable->description;
    const hlspv_run_type *scalar = required_layout(decoder, image->element);
    hlspv_run_type *texel = load_allocate(decoder->loader, 1, sizeof *texel);
    *texel =
        (hlspv_run_type){HLSPV_RUN_VECTOR, 4 * scalar->size, 4, scalar->size, .element = scalar};
    description->type = texel;
    description->dimension = image->words[3];
    description->is_arrayed = image->words[5] != 0;
    description->format = image->words[8];
    description->is_written = description->kind == HLSPV_RUN_STORAGE_IMAGE &&
                              !is_decorated(decoder, variable->id, SpvDecorationNonWritable);
}

static void place_resource(Decoder *decoder, const RunType *pointer)
{
    const RunType *type = pointer->element, *one = without_arrays(type);
    RunVariable *variable =
        add_variable(decoder, find_resource_kind(decoder, pointer->storage, one), type);
    hlspv_run_variable *description = &variable->description;
    description->set = decoration_value(decoder, variable->id, SpvDecorationDescriptorSet, 0);
    description->binding = decoration_value(decoder, variable->id, SpvDecorationBinding, 0);
    for (; type != one; type = type->element) {
        if ((uint64_t)description->count * type->count > HANDLE_ELEMENT_MASK + 1u)
            load_refuse(decoder->loader, "'%s' has too many descriptors", description->name);
        description->count *= type->count;
    }
    if (one->op == SpvOpTypeStruct) {
        description->type = module_source_layout(decoder->loader, one);
        decode_require(decoder, description->type != NULL);
    } else if (one->op != SpvOpTypeSampler) {
        describe_image(decoder, variable, one->op == SpvOpTypeImage ? one : one->element);
    }
    uint64_t count = decoder->program->variable_count;
    if (count > MOST_HANDLES)
        load_refuse(decoder->loader, "the shader uses more than %d resources", MOST_HANDLES);
    fix_address(decoder, count << (32 + HANDLE_ELEMENT_BITS));
}

static void place_global(Decoder *decoder)
{
    const RunType *pointer = variable_pointer(decoder);
    switch (pointer->storage) {
    case SpvStorageClassPrivate:
    case SpvStorageClassInput:
    case SpvStorageClassOutput: place_in_rows(decoder, pointer); break;
    case SpvStorageClassWorkgroup: place_in_shared_memory(decoder, pointer->element); break;
    case SpvStorageClassUniformConstant:
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPushConstant: place_resource(decoder, pointer); break;
    default:
        load_refuse_enumerant(decoder->loader, "the storage class", OPERAND_StorageClass,
                              pointer->storage);
    }
}

void decode_use_global(Decoder *decoder, uint32_t index)
{
    const uint32_t *user = decoder->words, *at = load_id(decoder->loader, user, index)->words;
    if (!at || at >= decoder->program->module.functions || instruction_op(at) != SpvOpVariable ||
        decoded_id(decoder, index)->is_fixed)
        return;
    decoder->words = at;
    place_global(decoder);
    decoder->words = user;
}

static bool is_specialization(const Decoder *decoder, const uint32_t *at)
{
    uint32_t op = instruction_op(at);
    return op >= SpvOpSpecConstantTrue && op <= SpvOpSpecConstant &&
           is_decorated(decoder, at[2], SpvDecorationSpecId);
}

/* All the varyings that the entry point lists are placed, used or not, since the next stage may
 * read them. */
void decode_begin_variables(Decoder *decoder)
{
    hlspv_program *program = decoder->program;
    const RunModule *module = &program->module;
    uint32_t most = 0;
    for (const uint32_t *at = module->words + MODULE_HEADER_WORDS; at < module->functions;
         at += instruction_length(at))
        most += instruction_op(at) == SpvOpVariable || is_specialization(decoder, at);
    program->variables = load_allocate(decoder->loader, most, sizeof(RunVariable));
    program->declared_order = load_allocate(decoder->loader, most, sizeof(uint32_t));
    program->shared_variables = load_allocate(decoder->loader, most, sizeof(SharedVariable));

    const uint32_t *entry = module->entry_point;
    uint32_t first = 4 + (uint32_t)strlen(load_string(decoder->loader, entry, 3)) / 4;
    for (uint32_t i = first; i < instruction_length(entry); i++) {
        const RunType *type = load_id(decoder->loader, entry, i)->type;
        if (type &&
            (type->storage == SpvStorageClassInput || type->storage == SpvStorageClassOutput))
            decode_use_global(decoder, i);
    }
}

static bool is_read_only(const Decoder *decoder, const RunVariable *variable)
{
    const RunType *block = without_arrays(variable->type);
    uint32_t member = 0;
    while (member < block->count && module_decoration(&decoder->program->module, block->id, member,
                                                      SpvDecorationNonWritable))
        member++;
    return member == block->count || is_decorated(decoder, variable->id, SpvDecorationNonWritable);
}

static void finish_global(Decoder *decoder, const DecodedId *id)
{
    const RunType *pointer = variable_pointer(decoder);
    if (pointer->storage == SpvStorageClassPrivate || pointer->storage == SpvStorageClassOutput)
        initialize(decoder, (RunRegister){pointer->element, (uint32_t)id->address});
    if (id->variable && id->variable->description.kind == HLSPV_RUN_STORAGE_BUFFER)
        id->variable->description.is_written |=
            decoder->state->writes_unknown_buffer && !is_read_only(decoder, id->variable);
}

void decode_end_variables(Decoder *decoder)
{
    hlspv_program *program = decoder->program;
    const RunModule *module = &program->module;
    uint32_t listed = 0;
    for (const uint32_t *at = module->words + MODULE_HEADER_WORDS; at < module->functions;
         at += instruction_length(at)) {
        decoder->words = at;
        if (is_specialization(decoder, at)) {
            const RunType *type = module->ids[at[2]].type;
            hlspv_run_variable *added =
                &add_variable(decoder, HLSPV_RUN_SPECIALIZATION, type)->description;
            added->type = required_layout(decoder, type);
            added->location = decoration_value(decoder, at[2], SpvDecorationSpecId, 0);
        } else if (instruction_op(at) == SpvOpVariable && decoded_id(decoder, 2)->is_fixed) {
            finish_global(decoder, decoded_id(decoder, 2));
        } else {
            continue;
        }
        const RunVariable *variable = decoded_id(decoder, 2)->variable;
        if (variable)
            program->declared_order[listed++] = (uint32_t)(variable - program->variables);
    }
}
