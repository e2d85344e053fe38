/* Chooses the names of ids in a disassembly, so that a small edit to a shader renames few of them:
 *
 * - A declaration is named for what it is, as in %v4float and %uint_0.
 * - A value is named for its opcode and a short hash of its operands, as in %FMul_1a3. The hash
 *   takes only the operands' stems, without their own hashes, or an edit would rename all that
 *   follows.
 * - A label is named for its part in its construct, as in %else_539. */
#include "back/spirv/id_names.h"

#include "back/ir/ops.h"

#include "back/ir/spirv.h"
#include "back/spirv/operands.h"

#include <string.h>

enum { LONGEST_STEM = 64 };

typedef struct {
    IdTable table;
    Context *context;
    const Name **stems; /* by id: the name before any hash or number */
    Map taken;          /* from a name to how many ids have wanted it */
    NameTable names;    /* apart from the shader's, which a cache would keep for good */
} Namer;

const char *literal_string(Context *context, const uint32_t *words, const uint32_t *end)
{
    Text text = {.context = context};
    for (uint32_t i = 0; words + i / 4 < end; i++) {
        char c = (char)(words[i / 4] >> 8 * (i % 4));
        if (!c)
            break;
        text_append_char(&text, c);
    }
    return text_string(&text);
}

static ScalarFormat format_of_type(const IdTable *table, uint32_t type)
{
    const uint32_t *definition = table->definitions[type];
    uint32_t width = definition[2];
    if (width != 8 && width != 16 && width != 32 && width != 64)
        return FORMAT_U32;
    if (instruction_op(definition) == SpvOpTypeFloat && width > 8)
        return format_of(CLASS_FLOAT, width);
    bool is_signed = instruction_op(definition) == SpvOpTypeInt && definition[3];
    return format_of(is_signed ? CLASS_SIGNED : CLASS_UNSIGNED, width);
}

uint32_t case_words(const IdTable *table, const uint32_t *instruction)
{
    if (instruction_op(instruction) != SpvOpSwitch)
        return 1;
    uint32_t type = table->definitions[instruction[1]][1];
    return format_width(format_of_type(table, type)) == 64 ? 2 : 1;
}

Scalar constant_value(const IdTable *table, const uint32_t *instruction)
{
    ScalarFormat format = format_of_type(table, instruction[1]);
    uint64_t bits = instruction[3];
    if (instruction_length(instruction) > 4)
        bits |= (uint64_t)instruction[4] << 32;
    return (Scalar){format, bits & UINT64_MAX >> (64 - format_width(format))};
}

static bool is_letter(char c)
{
    return ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z';
}

static const Name *sanitized(Namer *n, const char *text)
{
    char stem[LONGEST_STEM + 1];
    size_t length = 0;
    if (!*text || ascii_is_digit(*text))
        stem[length++] = '_';
    for (; *text && length < LONGEST_STEM; text++)
        stem[length++] = (char)(is_letter(*text) || ascii_is_digit(*text) ? *text : '_');
    stem[length] = '\0';
    return name_in_table(n->context, &n->names, stem);
}

static bool is_id(const Namer *n, uint32_t id)
{
    return id < n->table.words->items[3];
}

static const char *stem_of(const Namer *n, uint32_t id)
{
    return is_id(n, id) && n->stems[id] ? n->stems[id]->text : "";
}

static const char *name_or_stem(const Namer *n, uint32_t id)
{
    return is_id(n, id) && n->table.names[id] ? n->table.names[id]->text : stem_of(n, id);
}

/* Names an id, unless it has a name already. A name that is taken gets a number, as in
 * %Load_273_2. */
static void give_name(Namer *n, uint32_t id, const char *stem, const char *suffix)
{
    if (!is_id(n, id) || n->table.names[id])
        return;
    Context *c = n->context;
    n->stems[id] = sanitized(n, stem);
    const Name *wanted =
        name_in_table(c, &n->names, string_format(c, "%s%s", n->stems[id]->text, suffix));
    const Name *name = wanted;
    uint32_t *count = map_get(&n->taken, wanted);
    while (map_get(&n->taken, name))
        name = name_in_table(c, &n->names, string_format(c, "%s_%u", wanted->text, ++*count));
    map_put(c, &n->taken, name, arena_copy(c, &(uint32_t){1}, sizeof(uint32_t)));
    n->table.names[id] = name;
}

static const char *number_stem(Namer *n, const uint32_t *constant)
{
    Text text = {.context = n->context};
    text_format(&text, "%s_", stem_of(n, constant[1]));
    scalar_print(&text, constant_value(&n->table, constant));
    for (char *minus = text.bytes; (minus = strchr(minus, '-')) != NULL;)
        *minus = 'n';
    return text_string(&text);
}

static const char *scalar_type_stem(Context *context, const uint32_t *in)
{
    if (instruction_op(in) == SpvOpTypeFloat)
        return in[2] == 32 ? "float" : string_format(context, "float%u_t", in[2]);
    const char *stem = in[3] ? "int" : "uint";
    return in[2] == 32 ? stem : string_format(context, "%s%u_t", stem, in[2]);
}

static const char *enumerant(OperandKind kind, uint32_t value)
{
    const char *name = spirv_enumerant_name(kind, value);
    return name ? name : "";
}

/* The name of a declaration that needs no hash, since the name describes it. Null for any other. */
static const char *exact_stem(Namer *n, const uint32_t *in)
{
    Context *c = n->context;
    const uint32_t *end = in + instruction_length(in);
    switch (instruction_op(in)) {
    case SpvOpTypeVoid: return "void";
    case SpvOpTypeBool: return "bool";
    case SpvOpTypeSampler: return "sampler";
    case SpvOpTypeInt:
    case SpvOpTypeFloat: return scalar_type_stem(c, in);
    case SpvOpTypeVector: return string_format(c, "v%u%s", in[3], stem_of(n, in[2]));
    case SpvOpTypeMatrix: return string_format(c, "mat%u%s", in[3], stem_of(n, in[2]));
    case SpvOpTypeArray:
        return string_format(c, "array_%s_%s", name_or_stem(n, in[2]), stem_of(n, in[3]));
    case SpvOpTypeRuntimeArray: return string_format(c, "array_%s", name_or_stem(n, in[2]));
    case SpvOpTypeFunction: return string_format(c, "function_%s", stem_of(n, in[2]));
    case SpvOpTypeSampledImage: return string_format(c, "sampled_%s", name_or_stem(n, in[2]));
    case SpvOpTypeImage:
        return string_format(c, "image%s_%s", enumerant(OPERAND_Dim, in[3]), stem_of(n, in[2]));
    case SpvOpTypePointer:
        return string_format(c, "ptr_%s_%s", enumerant(OPERAND_StorageClass, in[2]),
                             name_or_stem(n, in[3]));
    case SpvOpConstantTrue: return "true";
    case SpvOpConstantFalse: return "false";
    case SpvOpConstant: return number_stem(n, in);
    case SpvOpConstantNull: return string_format(c, "null_%s", stem_of(n, in[1]));
    case SpvOpUndef: return string_format(c, "undef_%s", stem_of(n, in[1]));
    case SpvOpExtInstImport: return literal_string(c, in + 2, end);
    case SpvOpLabel: return "block";
    default: return NULL;
    }
}

const char *extended_name(const IdTable *table, const uint32_t *instruction)
{
    const Name *set = table->names[instruction[3]];
    if (name_is(set, "GLSL_std_450"))
        return spirv_enumerant_name(OPERAND_Glsl, instruction[4]);
    if (name_is(set, "NonSemantic_Shader_DebugInfo_100"))
        return spirv_enumerant_name(OPERAND_Debug, instruction[4]);
    return NULL;
}

static const char *value_stem(Namer *n, const GrammarRow *row, const uint32_t *in)
{
    uint32_t op = instruction_op(in);
    const char *extended = op == SpvOpExtInst ? extended_name(&n->table, in) : NULL;
    if (op == SpvOpConstantComposite)
        return stem_of(n, in[1]);
    return extended ? extended : grammar_name(row) + strlen("Op");
}

static const char *hash_suffix(Namer *n, const GrammarRow *row, const uint32_t *instruction)
{
    uint32_t hash = 2166136261U; /* FNV-1a, which is the same on every machine */
    OperandReader reader = operands_begin(row, instruction);
    reader.case_words = case_words(&n->table, instruction);
    for (Operand operand; operands_next(&reader, &operand);) {
        if (operand.kind == OPERAND_ID || operand.kind == OPERAND_TYPE) {
            for (const char *at = stem_of(n, operand.words[0]); *at; at++)
                hash = (hash ^ (unsigned char)*at) * 16777619U;
        } else if (operand.kind != OPERAND_RESULT) {
            hash = (hash ^ operand.words[0]) * 16777619U;
        }
    }
    return string_format(n->context, "_%03x", (hash ^ hash >> 12 ^ hash >> 24) & 0xFFF);
}

/* The branch that ends a header names the blocks of its construct. */
static void name_labels(Namer *n, const GrammarRow *row, const uint32_t *in, const uint32_t *before)
{
    uint32_t op = instruction_op(in);
    const char *suffix = hash_suffix(n, row, in);
    bool is_selection = instruction_op(before) == SpvOpSelectionMerge;
    if (op == SpvOpLoopMerge) {
        give_name(n, in[1], "end_loop", "");
        give_name(n, in[2], "continue", "");
    } else if (op == SpvOpBranch) {
        give_name(n, in[1], instruction_op(before) == SpvOpLoopMerge ? "body" : "loop", "");
    } else if (op == SpvOpBranchConditional) {
        if (is_selection)
            give_name(n, before[1], "end_if", suffix);
        give_name(n, in[2], "then", suffix);
        give_name(n, in[3], "else", suffix);
    } else {
        uint32_t step = case_words(&n->table, in) + 1;
        if (is_selection)
            give_name(n, before[1], "end_switch", suffix);
        give_name(n, in[2], "default", suffix);
        for (uint32_t i = 3; i + step <= instruction_length(in); i += step)
            give_name(n, in[i + step - 1], string_format(n->context, "case_%u", in[i]), suffix);
    }
}

static void name_instruction(Namer *n, const uint32_t *in, const uint32_t *before)
{
    uint32_t op = instruction_op(in);
    const GrammarRow *row = grammar_find(OPERAND_Op, op);
    if (!row)
        return;
    if (op == SpvOpName)
        give_name(n, in[1], literal_string(n->context, in + 2, in + instruction_length(in)), "");
    if (op == SpvOpDecorate && instruction_length(in) == 4 && in[2] == SpvDecorationBuiltIn)
        give_name(n, in[1], enumerant(OPERAND_BuiltIn, in[3]), "");
    if (op_is(op, OP_NAMES_BLOCKS))
        name_labels(n, row, in, before);

    const uint8_t *kinds = grammar_operands(row);
    uint32_t at = kinds[0] == OPERAND_TYPE ? 1 : 0;
    if (kinds[at] != OPERAND_RESULT || at + 1 >= instruction_length(in) || !is_id(n, in[at + 1]))
        return;
    uint32_t id = in[at + 1];
    n->table.definitions[id] = in;
    const char *exact = exact_stem(n, in);
    if (exact)
        give_name(n, id, exact, "");
    else
        give_name(n, id, value_stem(n, row, in), hash_suffix(n, row, in));
}

IdTable id_table(Context *context, const Words *words)
{
    uint32_t bound = words->items[3];
    Namer n = {.table = {context, words, NEW_ARRAY(context, const uint32_t *, bound),
                         NEW_ARRAY(context, const Name *, bound)},
               .context = context,
               .stems = NEW_ARRAY(context, const Name *, bound)};
    /* An inline instruction that the grammar lacks defines an id whose definition cannot be
     * found. */
    static const uint32_t unknown[4] = {0};
    for (uint32_t id = 0; id < bound; id++)
        n.table.definitions[id] = unknown;
    const uint32_t *before = words->items;
    for (const uint32_t *in = words->items + MODULE_HEADER_WORDS; in < words->items + words->count;
         before = in, in += instruction_length(in))
        name_instruction(&n, in, before);
    return n.table;
}
