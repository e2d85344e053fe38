/* Reads a module in two sweeps. The first finds the instruction that defines each id, and the names
 * and decorations. The second, which needs those, makes the types and constants in order. */
#include "runner/module/read.h"

#include "back/ir/grammar.h"

#include <string.h>

/* SPIR-V's own limit. */
enum { MOST_IDS = 4194303 };

/* Execution modes that would change results, and are not honoured. */
static const uint32_t REFUSED_MODES[] = {
    SpvExecutionModeDenormFlushToZero,
    SpvExecutionModeRoundingModeRTZ,
};

static void copy_words(RunLoader *loader, const uint32_t *words, size_t count)
{
    if (!words || count < MODULE_HEADER_WORDS || words[0] != SpvMagicNumber)
        load_refuse(loader, "this is not a SPIR-V module");
    if (words[3] > MOST_IDS)
        load_refuse(loader, "the module is damaged: it claims %u ids", words[3]);
    RunModule *module = loader->module;
    module->words = memcpy(load_allocate(loader, count, 4), words, count * 4);
    module->end = module->words + count;
    module->bound = words[3];
    module->ids = load_allocate(loader, module->bound, sizeof(RunId));
}

/* The word that holds an instruction's result, or zero. */
static uint32_t find_result(RunLoader *loader, const uint32_t *instruction)
{
    const GrammarRow *row = grammar_find(OPERAND_Op, instruction_op(instruction));
    if (!row)
        load_refuse_instruction(loader, instruction);
    const uint8_t *kinds = grammar_operands(row);
    return kinds[0] == OPERAND_TYPE ? 2 : kinds[0] == OPERAND_RESULT;
}

static RunDecoration *add_decoration(RunLoader *loader, const uint32_t *instruction,
                                     uint32_t member, uint32_t decoration)
{
    RunId *target = load_id(loader, instruction, 1);
    RunDecoration *added = load_allocate(loader, 1, sizeof *added);
    *added = (RunDecoration){target->decorations, member, decoration, 0, NULL};
    target->decorations = added;
    return added;
}

static void read_decoration(RunLoader *loader, const uint32_t *at, uint32_t member, uint32_t index)
{
    RunDecoration *added = add_decoration(loader, at, member, load_word(loader, at, index));
    added->value = index + 1 < instruction_length(at) ? at[index + 1] : 0;
}

static void read_annotation(RunLoader *loader, const uint32_t *at)
{
    switch (instruction_op(at)) {
    case SpvOpName:
    case SpvOpString:
    case SpvOpExtInstImport: load_id(loader, at, 1)->name = load_string(loader, at, 2); break;
    case SpvOpMemberName:
        add_decoration(loader, at, load_word(loader, at, 2), SpvDecorationMax)->name =
            load_string(loader, at, 3);
        break;
    case SpvOpDecorate: read_decoration(loader, at, NO_MEMBER, 2); break;
    case SpvOpMemberDecorate: read_decoration(loader, at, load_word(loader, at, 2), 3); break;
    case SpvOpDecorationGroup: load_refuse_instruction(loader, at);
    default: break;
    }
}

static void choose_entry_point(RunLoader *loader, const uint32_t *at, const char *entry)
{
    RunModule *module = loader->module;
    const char *name = load_string(loader, at, 3);
    if (entry && strcmp(name, entry) != 0)
        return;
    if (module->entry_point)
        load_refuse(loader, "the module has several entry points, and one must be named");
    module->entry_point = at;
    module->model = at[1];
}

static void find_ids(RunLoader *loader, const char *entry)
{
    RunModule *module = loader->module;
    for (const uint32_t *at = module->words + MODULE_HEADER_WORDS; at < module->end;
         at += instruction_length(at)) {
        uint32_t length = instruction_length(at), op = instruction_op(at);
        load_require(loader, at, length && length <= (size_t)(module->end - at));
        uint32_t result = find_result(loader, at);
        if (result) {
            RunId *id = load_id(loader, at, result);
            load_require(loader, at, !id->words);
            id->words = at;
        }
        if (op == SpvOpFunction && !module->functions)
            module->functions = at;
        if (op == SpvOpEntryPoint)
            choose_entry_point(loader, at, entry);
        read_annotation(loader, at);
    }
    if (!module->entry_point && entry)
        load_refuse(loader, "the module has no entry point '%s'", entry);
    if (!module->entry_point || !module->functions)
        load_refuse(loader, "the module has no entry point");
}

static void check_entry_point(RunLoader *loader)
{
    uint32_t model = loader->module->model;
    if (model != SpvExecutionModelGLCompute && model != SpvExecutionModelVertex &&
        model != SpvExecutionModelFragment)
        load_refuse_enumerant(loader, "the stage", OPERAND_ExecutionModel, model);
    for (uint32_t i = 0; i < COUNT_OF(REFUSED_MODES); i++) {
        if (module_execution_mode(loader->module, REFUSED_MODES[i]))
            load_refuse_enumerant(loader, "the mode", OPERAND_ExecutionMode, REFUSED_MODES[i]);
    }
    loader->module->preserves_denormals =
        module_execution_mode(loader->module, SpvExecutionModeDenormPreserve) != NULL;
}

static void read_global(RunLoader *loader, const uint32_t *at)
{
    if (module_read_type(loader, at) || module_read_constant(loader, at))
        return;
    uint32_t op = instruction_op(at);
    if (op == SpvOpCapability &&
        load_word(loader, at, 1) == SpvCapabilityWorkgroupMemoryExplicitLayoutKHR)
        load_refuse_enumerant(loader, "the capability", OPERAND_Capability, at[1]);
    /* What is left with a result and no type is a type that is not run, as a ray query is. */
    if (find_result(loader, at) == 1 && op != SpvOpString && op != SpvOpExtInstImport)
        load_refuse_enumerant(loader, "the type", OPERAND_Op, op);
}

void module_read(RunLoader *loader, const uint32_t *words, size_t word_count, const char *entry)
{
    RunModule *module = loader->module;
    copy_words(loader, words, word_count);
    find_ids(loader, entry);
    check_entry_point(loader);
    for (const uint32_t *at = module->words + MODULE_HEADER_WORDS; at < module->end;
         at += instruction_length(at)) {
        if (find_result(loader, at) == 2) {
            load_require(loader, at, !module->ids[at[2]].is_type);
            module->ids[at[2]].type = load_type(loader, at, 1);
        }
        if (at < module->functions)
            read_global(loader, at);
    }
}
