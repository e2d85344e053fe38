/* Finds the global variables that an entry point uses statically, as Vulkan defines that: some
 * instruction in its call tree names them. A host must bind those, and need not bind the others. */

#include "programs/cli/compare/interface/reader.h"

#include <stdlib.h>

typedef struct {
    InterfaceReader *reader;
    HashMap seen;
    uint32_t *functions, *variables;
    size_t function_count, variable_count;
} UseWalk;

static void push_id(uint32_t **ids, size_t *count, uint32_t id)
{
    *ids = grow_array(*ids, *count, sizeof **ids);
    (*ids)[(*count)++] = id;
}

/* An id that nothing defines is passed over, since an unknown instruction may have defined it. */
static void visit_id(UseWalk *walk, uint32_t id)
{
    if (!id || !hash_map_get(&walk->reader->definitions, id))
        return;
    const uint32_t *at = reader_definition(walk->reader, id);
    bool is_function = instruction_op(at) == SpvOpFunction;
    if ((!is_function && !is_global_variable(at)) || hash_map_get(&walk->seen, id))
        return;
    hash_map_put(&walk->seen, id, 1);
    if (is_function)
        push_id(&walk->functions, &walk->function_count, id);
    else
        push_id(&walk->variables, &walk->variable_count, id);
}

static bool is_debug_information(InterfaceReader *reader, const uint32_t *at)
{
    if (instruction_op(at) != SpvOpExtInst)
        return false;
    String set = {0};
    add_literal(reader, &set, reader_definition(reader, word_at(at, 3)), 2);
    bool is_debug = text_starts_with(string_text(&set), "NonSemantic.") ||
                    text_starts_with(string_text(&set), "OpenCL.DebugInfo");
    string_free(&set);
    return is_debug;
}

/* A pointer always comes before an instruction's literals, so the search ends at the first. */
static void visit_operands(UseWalk *walk, const uint32_t *at)
{
    const uint8_t *kind = grammar_operands(grammar_find(OPERAND_Op, instruction_op(at)));
    for (uint32_t i = 1; *kind && i < instruction_length(at); i++, kind += kind[1] != 0) {
        if (*kind == OPERAND_ID)
            visit_id(walk, at[i]);
        else if (*kind != OPERAND_TYPE && *kind != OPERAND_RESULT && *kind != OPERAND_EXTENDED)
            break;
    }
}

bool is_global_variable(const uint32_t *at)
{
    return (instruction_op(at) == SpvOpVariable || instruction_op(at) == SPV_OP_UNTYPED_VARIABLE) &&
           word_at(at, 3) != SpvStorageClassFunction;
}

uint32_t *variables_used(InterfaceReader *reader, uint32_t function, size_t *count)
{
    UseWalk walk = {.reader = reader};
    if (instruction_op(reader_definition(reader, function)) != SpvOpFunction && !reader->problem)
        reader->problem = "an entry point is not a function";
    visit_id(&walk, function);
    for (size_t i = 0; i < walk.function_count; i++) {
        /* The reader has checked that the last function ends. */
        for (const uint32_t *at = reader_definition(reader, walk.functions[i]);
             instruction_op(at) != SpvOpFunctionEnd && reader_spend(reader, instruction_length(at));
             at += instruction_length(at)) {
            if (!is_debug_information(reader, at))
                visit_operands(&walk, at);
        }
    }
    hash_map_free(&walk.seen);
    free(walk.functions);
    *count = walk.variable_count;
    return walk.variables;
}
