/* The order in which a module is emitted. Each section of the module is a separate array of words,
 * so they can be filled in any order. Functions come first, and declare the types, constants and
 * globals that they use. Entry points and capabilities come last, when it is known what was
 * used. */
#include "back/spirv/emit.h"

#include "back/spirv/emitter.h"
#include "base/module_words.h"

#include <string.h>

/* Khronos reserves zero for tools that have not registered a number. */
enum { GENERATOR = 0 };

static void declare_globals(Emitter *e)
{
    VEC_FOR (i, &e->module->globals) {
        const IrInst *global = e->module->globals.items[i];
        if (global->flags & (IR_LIVE | IR_KEEP))
            value_id(e, global);
    }
}

static void emit_functions(Emitter *e)
{
    const IrModule *module = e->module;
    VEC_FOR (i, &module->entries)
        function_use(e, module->entries.items[i]->function);
    VEC_FOR (i, &module->functions) {
        if (module->functions.items[i]->is_exported)
            function_use(e, module->functions.items[i]);
    }
    VEC_FOR (i, &e->functions)
        emit_function(e, e->functions.items[i]);
}

/* A built-in's capability is normally required by the entry that uses it. This covers the built-ins
 * that only exported functions use. */
static void require_remaining_builtins(Emitter *e)
{
    VEC_FOR (i, &e->module->globals) {
        const IrInst *global = e->module->globals.items[i];
        const IrDecoration *builtin = ir_decoration_of(global, SpvDecorationBuiltIn);
        e->loc = global->loc;
        if (global->flags & IR_LIVE && builtin && builtin->operands.count)
            require_row(e,
                        grammar_find(OPERAND_BuiltIn, (uint32_t)builtin->operands.items[0]->bits));
    }
}

static void emit_memory_model(Emitter *e)
{
    bool has_addresses = bitset_has(&e->capabilities, SpvCapabilityPhysicalStorageBufferAddresses);
    bool is_vulkan = e->options->vulkan_memory_model ||
                     bitset_has(&e->capabilities, SpvCapabilityVulkanMemoryModel);
    e->loc = NO_LOC;
    put_words(
        e, SECTION_MEMORY_MODEL, SpvOpMemoryModel,
        WORDS(has_addresses ? SpvAddressingModelPhysicalStorageBuffer64 : SpvAddressingModelLogical,
              is_vulkan ? SpvMemoryModelVulkan : SpvMemoryModelGLSL450));
}

static Words join_sections(Emitter *e)
{
    const uint32_t header[MODULE_HEADER_WORDS] = {SpvMagicNumber, e->options->spirv, GENERATOR,
                                                  e->bound};
    Words words = {.capacity = MODULE_HEADER_WORDS, .count = MODULE_HEADER_WORDS};
    for (uint32_t i = 0; i < SECTION_COUNT; i++)
        words.capacity += e->sections[i].count;
    words.items = arena_allocate_raw(e->context, words.capacity * sizeof(uint32_t));
    memcpy(words.items, header, sizeof header);
    for (const Words *section = e->sections; section < e->sections + SECTION_COUNT; section++) {
        if (section->count)
            memcpy(words.items + words.count, section->items, section->count * sizeof(uint32_t));
        words.count += section->count;
    }
    return words;
}

static Emitter new_emitter(const IrModule *module)
{
    Context *context = module->context;
    return (Emitter){.context = context,
                     .options = context->options,
                     .module = module,
                     .bound = 1,
                     .ids = NEW_ARRAY(context, Id, module->inst_count),
                     .type_ids = NEW_ARRAY(context, Id, module->type_count)};
}

static void emit_module(Emitter *e)
{
    const IrModule *module = e->module;
    require_capability(e, SpvCapabilityShader);
    if (!module->entries.count)
        require_capability(e, SpvCapabilityLinkage);
    VEC_FOR (i, &module->entries)
        require_for_entry(e, module->entries.items[i]);
    require_stated(e);

    debug_begin(e);
    declare_globals(e);
    emit_functions(e);
    VEC_FOR (i, &module->entries)
        emit_entry(e, module->entries.items[i]);
    if (bitset_has(&e->capabilities, SpvCapabilityLinkage))
        require_remaining_builtins(e);
    emit_memory_model(e);
    emit_capabilities(e);
}

Words spirv_emit(const IrModule *module, Words *implied)
{
    Emitter e = new_emitter(module);
    emit_module(&e);
    *implied = implied_capabilities(&e);
    return join_sections(&e);
}

TracedModule spirv_emit_traced(const IrModule *module)
{
    Options with_lines = *module->context->options;
    with_lines.debug.lines = true;
    Emitter e = new_emitter(module);
    e.options = &with_lines;
    e.is_traced = true;
    emit_module(&e);

    Declared *declared = NEW_ARRAY(e.context, Declared, e.bound);
    VEC_FOR (i, &module->globals)
        declared[e.ids[module->globals.items[i]->id]].loc = module->globals.items[i]->loc;
    IrTypeList structs = ir_structs_of_globals(module);
    VEC_FOR (i, &structs)
        declared[e.type_ids[structs.items[i]->id]].type = structs.items[i];
    return (TracedModule){join_sections(&e), declared};
}
