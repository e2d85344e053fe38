/* Reads NonSemantic.Shader.DebugInfo.100: the line of each instruction, and the names of the
 * variables that lie in memory. The machine's own decoder reads OpLine. */
#include "runner/watch/watcher.h"

#include <string.h>

bool is_debug_info(const RunModule *module, const uint32_t *instruction, uint32_t number)
{
    if (!instruction || instruction_op(instruction) != SpvOpExtInst ||
        instruction_length(instruction) < EXTENDED_OPERANDS ||
        instruction[EXTENDED_NUMBER] != number || instruction[EXTENDED_SET] >= module->bound)
        return false;
    const char *set = module->ids[instruction[EXTENDED_SET]].name;
    return set && !strcmp(set, "NonSemantic.Shader.DebugInfo.100");
}

const uint32_t *debug_operand(RunLoader *loader, const uint32_t *instruction, uint32_t operand)
{
    return load_id(loader, instruction, EXTENDED_OPERANDS + operand)->words;
}

const char *debug_text(RunLoader *loader, const uint32_t *instruction, uint32_t operand)
{
    const char *text = load_id(loader, instruction, EXTENDED_OPERANDS + operand)->name;
    return text ? text : "";
}

void note_source_name(Decoder *decoder, const uint32_t *instruction)
{
    enum { DECLARED_VARIABLE, DECLARED_POINTER };
    RunLoader *loader = decoder->loader;
    WatchedProgram *watched = decoder->program->watch;
    watched->has_source_names |=
        is_debug_info(loader->module, instruction, DEBUG_INFO(DebugCompilationUnit));
    if (!is_debug_info(loader->module, instruction, DEBUG_INFO(DebugDeclare)))
        return;
    const uint32_t *variable = debug_operand(loader, instruction, DECLARED_VARIABLE);
    uint32_t pointer = load_word(loader, instruction, EXTENDED_OPERANDS + DECLARED_POINTER);
    if (pointer < loader->module->bound &&
        is_debug_info(loader->module, variable, DEBUG_INFO(DebugLocalVariable)))
        watched->ids[pointer].source_name = debug_text(loader, variable, 0);
}

bool decode_source_line(Decoder *decoder)
{
    enum { SOURCE, FIRST_LINE, LAST_LINE, FIRST_COLUMN };
    RunLoader *loader = decoder->loader;
    const uint32_t *words = decoder->words;
    if (is_debug_info(loader->module, words, DEBUG_INFO(DebugNoLine))) {
        decoder->place = (SourcePlace){0};
        return true;
    }
    if (!is_debug_info(loader->module, words, DEBUG_INFO(DebugLine)))
        return false;
    const uint32_t *source = debug_operand(loader, words, SOURCE);
    if (is_debug_info(loader->module, source, DEBUG_INFO(DebugSource))) {
        decoder->place.file = debug_text(loader, source, 0);
        decoder->place.line = load_integer(loader, words, EXTENDED_OPERANDS + FIRST_LINE);
        decoder->place.column = load_integer(loader, words, EXTENDED_OPERANDS + FIRST_COLUMN);
    }
    return true;
}
