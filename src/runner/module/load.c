/* Checked access to a module's words and ids, and the refusals that end a load. */
#include "back/ir/grammar.h"
#include "base/byte_order.h"
#include "runner/module/read.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void load_refuse(RunLoader *loader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(loader->message, sizeof loader->message, format, arguments);
    va_end(arguments);
    longjmp(loader->escape, 1);
}

void load_refuse_instruction(RunLoader *loader, const uint32_t *instruction)
{
    load_refuse_enumerant(loader, "the instruction", OPERAND_Op, instruction_op(instruction));
}

void load_refuse_enumerant(RunLoader *loader, const char *what, int kind, uint32_t value)
{
    const char *name =
        kind == OPERAND_Op ? spirv_op_name(value) : spirv_enumerant_name((OperandKind)kind, value);
    if (name)
        load_refuse(loader, "the runner does not run %s %s", what, name);
    load_refuse(loader, "the runner does not know %s %u", what, value);
}

void load_require(RunLoader *loader, const uint32_t *instruction, bool condition)
{
    if (condition)
        return;
    const char *name = spirv_op_name(instruction_op(instruction));
    load_refuse(loader, "the module is damaged: the %s at word %u is not valid",
                name ? name : "instruction", (uint32_t)(instruction - loader->module->words));
}

void *load_allocate(RunLoader *loader, uint64_t count, uint64_t size)
{
    void *memory = run_pool_allocate(loader->pool, count, size);
    if (!memory) {
        loader->kind = HLSPV_FAULT_LIMIT;
        load_refuse(loader, "the module needs too much memory to load");
    }
    return memory;
}

uint32_t load_word(RunLoader *loader, const uint32_t *instruction, uint32_t index)
{
    load_require(loader, instruction, index < instruction_length(instruction));
    return instruction[index];
}

RunId *load_id(RunLoader *loader, const uint32_t *instruction, uint32_t index)
{
    uint32_t id = load_word(loader, instruction, index);
    load_require(loader, instruction, id && id < loader->module->bound);
    return &loader->module->ids[id];
}

const RunType *load_type(RunLoader *loader, const uint32_t *instruction, uint32_t index)
{
    const RunId *id = load_id(loader, instruction, index);
    load_require(loader, instruction, id->is_type);
    return id->type;
}

uint32_t load_integer(RunLoader *loader, const uint32_t *instruction, uint32_t index)
{
    const RunId *id = load_id(loader, instruction, index);
    load_require(loader, instruction, id->constant && id->type->op == SpvOpTypeInt);
    return id->type->rows == 2 && id->constant[1] ? UINT32_MAX : id->constant[0];
}

const char *load_string(RunLoader *loader, const uint32_t *instruction, uint32_t index)
{
    uint32_t length = instruction_length(instruction);
    load_require(loader, instruction,
                 index < length && memchr(instruction + index, 0, (size_t)(length - index) * 4));
    if (!HOST_IS_BIG_ENDIAN)
        return (const char *)(instruction + index);
    uint32_t count = length - index;
    return copy_le(load_allocate(loader, count, 4), instruction + index, count, 4);
}

const RunDecoration *module_decoration(const RunModule *module, uint32_t id, uint32_t member,
                                       uint32_t decoration)
{
    const RunDecoration *found = id < module->bound ? module->ids[id].decorations : NULL;
    while (found && (found->member != member || found->decoration != decoration))
        found = found->next;
    return found;
}

const uint32_t *module_execution_mode(const RunModule *module, uint32_t mode)
{
    for (const uint32_t *at = module->words + MODULE_HEADER_WORDS; at < module->functions;
         at += instruction_length(at)) {
        uint32_t op = instruction_op(at);
        if ((op == SpvOpExecutionMode || op == SpvOpExecutionModeId) &&
            instruction_length(at) > 2 && at[1] == module->entry_point[2] && at[2] == mode)
            return at;
    }
    return NULL;
}
