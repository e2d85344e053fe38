/* Splits a library into its entry points. One sweep finds where each id is defined and what is said
 * of it. From then on the work on an entry point is in proportion to what that one reaches. */
#include "back/spirv/split.h"

#include "back/ir/spirv.h"
#include "back/spirv/id_names.h"
#include "back/spirv/operands.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>
#include <stdlib.h>

typedef VEC(const uint32_t *) InstructionList;

/* An instruction that names or decorates an id, and goes wherever that id does. */
typedef struct IdRemark {
    const uint32_t *instruction;
    const struct IdRemark *next;
} IdRemark;

typedef struct {
    Context *context;
    IdTable table;
    const IdRemark **remarks;  /* by id */
    const uint32_t *functions; /* the first of them */
    InstructionList shared, entry_points;

    /* Of the entry point in hand. */
    uint32_t *new_ids; /* by id; zero if it is not reached */
    Words reached;
    InstructionList kept;
} Splitter;

static OperandReader read_operands(const uint32_t *in)
{
    return operands_begin(grammar_find(OPERAND_Op, instruction_op(in)), in);
}

/* An OpSourceExtension tells the runner how to read the module: see SPV_SOURCE_KEEPS_FAULTS. */
static bool is_about_module(uint32_t op)
{
    return op == SpvOpCapability || op == SpvOpExtension || op == SpvOpMemoryModel ||
           op == SpvOpSourceExtension;
}

static void survey(Splitter *s, const uint32_t *in)
{
    const GrammarRow *row = grammar_find(OPERAND_Op, instruction_op(in));
    const uint8_t *kinds = grammar_operands(row);
    uint32_t op = instruction_op(in);
    if (op == SpvOpFunction && !s->functions)
        s->functions = in;
    if (kinds[0] == OPERAND_TYPE || kinds[0] == OPERAND_RESULT) {
        s->table.definitions[in[kinds[0] == OPERAND_TYPE ? 2 : 1]] = in;
    } else if (s->functions) {
        return;
    } else if (op == SpvOpEntryPoint) {
        VEC_PUSH(s->context, &s->entry_points, in);
    } else if (!row || is_about_module(op)) {
        VEC_PUSH(s->context, &s->shared, in);
    } else if (kinds[0] == OPERAND_ID && op != SpvOpLine) {
        IdRemark *remark = NEW(s->context, IdRemark);
        *remark = (IdRemark){in, s->remarks[in[1]]};
        s->remarks[in[1]] = remark;
    }
}

/* ---- What one entry point reaches ---- */

/* A DebugSource ends before its text, or every module would be as large as the whole source. */
static uint32_t kept_length(const Splitter *s, const uint32_t *in)
{
    bool is_source = instruction_op(in) == SpvOpExtInst &&
                     in[4] == NonSemanticShaderDebugInfo100DebugSource && in < s->functions;
    return is_source ? 6 : instruction_length(in);
}

static void keep_definition(Splitter *s, const uint32_t *in)
{
    if (instruction_op(in) == SpvOpFunction) {
        for (; instruction_op(in) != SpvOpFunctionEnd; in += instruction_length(in))
            VEC_PUSH(s->context, &s->kept, in);
    } else if (in >= s->functions) {
        return; /* it is inside a function that is kept already */
    }
    VEC_PUSH(s->context, &s->kept, in);
}

static uint32_t reach(Splitter *s, uint32_t id)
{
    if (s->new_ids[id])
        return s->new_ids[id];
    VEC_PUSH(s->context, &s->reached, id);
    if (s->table.definitions[id])
        keep_definition(s, s->table.definitions[id]);
    for (const IdRemark *remark = s->remarks[id]; remark; remark = remark->next)
        VEC_PUSH(s->context, &s->kept, remark->instruction);
    return s->new_ids[id] = s->reached.count;
}

/* Reaches each id of an instruction, and puts its new number in the copy if there is one. */
static void reach_operands(Splitter *s, const uint32_t *in, uint32_t *copy)
{
    OperandReader reader = read_operands(in);
    reader.end = in + kept_length(s, in);
    if (instruction_op(in) == SpvOpSwitch && s->table.definitions[in[1]])
        reader.case_words = case_words(&s->table, in);
    for (Operand operand; operands_next(&reader, &operand);) {
        bool is_id = operand.kind == OPERAND_ID || operand.kind == OPERAND_TYPE ||
                     operand.kind == OPERAND_RESULT;
        /* Inline SPIR-V may have a literal where the grammar expects an id. */
        if (!is_id || *operand.words >= s->table.words->items[3])
            continue;
        uint32_t id = reach(s, *operand.words);
        if (copy)
            copy[operand.words - in] = id;
    }
}

static int compare_places(const void *a, const void *b)
{
    const uint32_t *first = *(const uint32_t *const *)a, *second = *(const uint32_t *const *)b;
    return (first > second) - (first < second);
}

static Words extract(Splitter *s, const uint32_t *entry_point)
{
    s->kept.count = s->reached.count = 0;
    VEC_FOR (i, &s->shared)
        VEC_PUSH(s->context, &s->kept, s->shared.items[i]);
    VEC_PUSH(s->context, &s->kept, entry_point);
    uint32_t size = MODULE_HEADER_WORDS;
    for (uint32_t i = 0; i < s->kept.count; i++) {
        reach_operands(s, s->kept.items[i], NULL);
        size += kept_length(s, s->kept.items[i]);
    }
    qsort((void *)s->kept.items, s->kept.count, sizeof *s->kept.items, compare_places);

    uint32_t *words = NEW_ARRAY(s->context, uint32_t, size), *copy = words + MODULE_HEADER_WORDS;
    memcpy(words, s->table.words->items, MODULE_HEADER_WORDS * sizeof *words);
    words[3] = s->reached.count + 1;
    VEC_FOR (i, &s->kept) {
        const uint32_t *in = s->kept.items[i];
        uint32_t length = kept_length(s, in);
        memcpy(copy, in, length * sizeof *copy);
        copy[0] = length << 16 | instruction_op(in);
        reach_operands(s, in, copy);
        copy += length;
    }
    VEC_FOR (i, &s->reached)
        s->new_ids[s->reached.items[i]] = 0;
    return (Words){.items = words, .count = size, .capacity = size};
}

EntryModules spirv_split(Context *context, const Words *library)
{
    uint32_t bound = library->items[3];
    Splitter s = {.context = context,
                  .table = {context, library, NEW_ARRAY(context, const uint32_t *, bound), NULL},
                  .remarks = NEW_ARRAY(context, const IdRemark *, bound),
                  .new_ids = NEW_ARRAY(context, uint32_t, bound)};
    for (const uint32_t *in = library->items + MODULE_HEADER_WORDS;
         in < library->items + library->count; in += instruction_length(in))
        survey(&s, in);
    EntryModules modules = {0};
    VEC_FOR (i, &s.entry_points) {
        const uint32_t *in = s.entry_points.items[i];
        EntryModule module = {literal_string(context, in + 3, in + instruction_length(in)),
                              extract(&s, in)};
        VEC_PUSH(context, &modules, module);
    }
    return modules;
}
