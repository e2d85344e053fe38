/* The disassembler: it prints a module's words as text, an instruction a line, reading the operands
 * by the grammar. id_names.c chooses the names of the ids. */
#include "back/spirv/disassemble.h"

#include "back/ir/spirv.h"
#include "back/spirv/id_names.h"
#include "back/spirv/operands.h"

typedef struct {
    Context *context;
    IdTable table;
    Text *text;
    const uint32_t *instruction;
} Disassembler;

static void print_id(const Disassembler *p, uint32_t id)
{
    const Name *name = id < p->table.words->items[3] ? p->table.names[id] : NULL;
    if (name)
        text_format(p->text, "%%%s", name->text);
    else
        text_format(p->text, "%%%u", id);
}

static void print_string(const Disassembler *p, const Operand *operand)
{
    const char *string =
        literal_string(p->context, operand->words, operand->words + operand->count);
    text_append_char(p->text, '"');
    for (; *string; string++) {
        if (*string == '"' || *string == '\\')
            text_append_char(p->text, '\\');
        text_append_char(p->text, *string);
    }
    text_append_char(p->text, '"');
}

/* spirv-as spells an infinity or a NaN as a hexadecimal real with the exponent past the last. */
static bool print_non_finite(Text *text, Scalar value)
{
    uint32_t width = format_width(value.format);
    uint32_t exponent_bits = width == 16 ? 5 : width == 32 ? 8 : 11;
    uint32_t fraction_bits = width - 1 - exponent_bits;
    uint64_t all_ones = (1U << exponent_bits) - 1;
    if ((value.bits >> fraction_bits & all_ones) != all_ones)
        return false;
    uint32_t digits = (fraction_bits + 3) / 4;
    uint64_t fraction = value.bits & (((uint64_t)1 << fraction_bits) - 1);
    text_format(text, "%s0x1.%0*llxp+%u", value.bits >> (width - 1) ? "-" : "", (int)digits,
                (unsigned long long)fraction << (digits * 4 - fraction_bits),
                1U << (exponent_bits - 1));
    return true;
}

static void print_number(const Disassembler *p)
{
    Scalar value = constant_value(&p->table, p->instruction);
    if (format_class(value.format) == CLASS_FLOAT && print_non_finite(p->text, value))
        return;
    /* spirv-as truncates to a half, so one has to be spelt exactly. */
    scalar_print(p->text, value.format == FORMAT_F16 ? scalar_convert(value, FORMAT_F64) : value);
}

static void print_case(const Disassembler *p, const Operand *operand)
{
    const uint32_t *type = p->table.definitions[p->table.definitions[p->instruction[1]][1]];
    uint64_t bits =
        operand->words[0] | (operand->count > 1 ? (uint64_t)operand->words[1] << 32 : 0);
    ScalarFormat format = format_of(type[3] ? CLASS_SIGNED : CLASS_UNSIGNED, operand->count * 32);
    scalar_print(p->text, (Scalar){format, bits});
}

static void print_enumerant(const Disassembler *p, OperandKind kind, uint32_t value)
{
    const char *name = spirv_enumerant_name(kind, value);
    if (name)
        text_append(p->text, name);
    else
        text_format(p->text, "!%u", value);
}

/* What an OpSpecConstantOp does is spelt without its "Op". */
static void print_operation(const Disassembler *p, uint32_t op)
{
    const char *name = spirv_op_name(op);
    if (name)
        text_append(p->text, name + 2);
    else
        text_format(p->text, "!%u", op);
}

static void print_mask(const Disassembler *p, OperandKind kind, uint32_t mask)
{
    do {
        print_enumerant(p, kind, mask & (0 - mask));
        mask &= mask - 1;
        text_append(p->text, mask ? "|" : "");
    } while (mask);
}

static void print_operand(const Disassembler *p, const Operand *operand)
{
    uint32_t word = operand->words[0];
    const char *extended = NULL;
    switch (operand->kind) {
    case OPERAND_TYPE:
    case OPERAND_ID: print_id(p, word); break;
    case OPERAND_STRING: print_string(p, operand); break;
    case OPERAND_NUMBER: print_number(p); break;
    case OPERAND_CASE: print_case(p, operand); break;
    case OPERAND_WORD: text_format(p->text, "%u", word); break;
    case OPERAND_Op: print_operation(p, word); break;
    case OPERAND_EXTENDED:
        extended = extended_name(&p->table, p->instruction);
        text_append(p->text, extended ? extended : string_format(p->context, "%u", word));
        break;
    default:
        if (grammar_is_mask(operand->kind))
            print_mask(p, operand->kind, word);
        else
            print_enumerant(p, operand->kind, word);
    }
}

static void print_instruction(const Disassembler *p, const GrammarRow *row)
{
    OperandReader reader = operands_begin(row, p->instruction);
    reader.case_words = case_words(&p->table, p->instruction);
    OperandReader ahead = reader;
    Operand operand;
    for (uint32_t i = 0; i < 2 && operands_next(&ahead, &operand); i++) {
        if (operand.kind == OPERAND_RESULT) {
            print_id(p, operand.words[0]);
            text_append(p->text, " = ");
        }
    }
    if (row)
        text_append(p->text, grammar_name(row));
    else
        text_format(p->text, "!%u", p->instruction[0]);
    while (operands_next(&reader, &operand)) {
        if (operand.kind != OPERAND_RESULT) {
            text_append_char(p->text, ' ');
            print_operand(p, &operand);
        }
    }
    text_append_char(p->text, '\n');
}

/* For spirv_disassemble_traced: `lines` gets the line of the source for each line of text. */
typedef struct {
    const Declared *declared;
    const char *path;
    Words *lines;
} LineTrace;

/* Records `line` as the source of each line of text that was printed from offset `start` on. */
static void record_lines(const Disassembler *p, uint32_t start, uint32_t line,
                         const LineTrace *trace)
{
    for (uint32_t i = start; trace && i < p->text->length; i++) {
        if (p->text->bytes[i] == '\n')
            VEC_PUSH(p->context, trace->lines, line);
    }
}

/* The location of the global or the member that an instruction defines, names or decorates. */
static Loc declared_at(const Declared *declared, const uint32_t *in)
{
    switch (instruction_op(in)) {
    case SpvOpVariable:
    case SpvOpSpecConstant:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse: return declared[in[2]].loc;
    case SpvOpName:
    case SpvOpDecorate:
    case SpvOpDecorateString: return declared[in[1]].loc;
    case SpvOpMemberName:
    case SpvOpMemberDecorate:
        return declared[in[1]].type ? declared[in[1]].type->members[in[2]].loc : NO_LOC;
    default: return NO_LOC;
    }
}

static uint32_t line_of(const Disassembler *p, const LineTrace *trace, uint32_t current_line)
{
    Position at =
        source_position(p->context, trace ? declared_at(trace->declared, p->instruction) : NO_LOC);
    if (!at.source)
        return current_line;
    return strcmp(at.source->path, trace->path) == 0 ? at.line_in_file : 0;
}

static void print_module(const Words *words, Text *text, const LineTrace *trace)
{
    Disassembler p = {text->context, id_table(text->context, words), text, NULL};
    uint32_t start = text->length;
    uint32_t main_file = 0;
    uint32_t line = 0;
    bool in_block = false;
    text_format(text, "; SPIR-V %u.%u\n", words->items[1] >> 16, words->items[1] >> 8 & 0xFF);
    record_lines(&p, start, 0, trace);

    for (const uint32_t *in = words->items + MODULE_HEADER_WORDS; in < words->items + words->count;
         in += instruction_length(in)) {
        uint32_t op = instruction_op(in);
        if (op == SpvOpSource && instruction_length(in) > 3 && !main_file)
            main_file = in[3];
        if (op == SpvOpLine)
            line = in[1] == main_file ? in[2] : 0;
        if (op == SpvOpLabel || op == SpvOpFunctionEnd) {
            in_block = false;
            line = 0;
        }
        if (op == SpvOpLine && trace)
            continue;

        start = text->length;
        p.instruction = in;
        text_append(text, op == SpvOpFunction ? "\n" : in_block ? "    " : "");
        print_instruction(&p, grammar_find(OPERAND_Op, op));
        record_lines(&p, start, line_of(&p, trace, line), trace);
        in_block |= op == SpvOpLabel;
    }
}

void spirv_disassemble(const Words *words, Text *text)
{
    print_module(words, text, NULL);
}

void spirv_disassemble_traced(const TracedModule *module, const char *path, Text *text,
                              Words *lines)
{
    print_module(&module->words, text, &(LineTrace){module->declared, path, lines});
}
