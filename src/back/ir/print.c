/* The IR as indented text. Values are numbered in the order they are printed, and constants are
 * written in place, so that the text does not depend on what was folded away. */
#include "back/ir/edit.h"
#include "back/ir/effects.h"
#include "back/ir/grammar.h"

#include <string.h>

typedef struct {
    Text *text;
    Words *locs;
    uint32_t *numbers; /* by id; zero until it is first printed */
    uint32_t number_count;
} IrPrinter;

static void print_op(IrPrinter *p, uint32_t op)
{
    const char *name = own_op_name(op) ? own_op_name(op) : spirv_op_name(op);
    if (name)
        text_append(p->text, strncmp(name, "Op", 2) ? name : name + 2);
    else
        text_format(p->text, "Op%u", op);
}

static void print_type(IrPrinter *p, const IrType *type)
{
    static const char *const formats[FORMAT_COUNT] = {
        [FORMAT_BOOL] = "bool", [FORMAT_I8] = "i8",   [FORMAT_U8] = "u8",   [FORMAT_I16] = "i16",
        [FORMAT_U16] = "u16",   [FORMAT_I32] = "i32", [FORMAT_U32] = "u32", [FORMAT_I64] = "i64",
        [FORMAT_U64] = "u64",   [FORMAT_F16] = "f16", [FORMAT_F32] = "f32", [FORMAT_F64] = "f64",
    };
    switch (type->is_inline ? SpvOpNop : type->op) {
    case SpvOpTypeBool:
    case SpvOpTypeInt:
    case SpvOpTypeFloat: text_append(p->text, formats[type->format]); break;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        print_type(p, type->element);
        text_format(p->text, "x%u", type->count);
        break;
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        print_type(p, type->element);
        text_format(p->text, "[%.0u]", type->count);
        break;
    case SpvOpTypePointer:
        print_type(p, type->element);
        text_append_char(p->text, '*');
        break;
    case SpvOpTypeStruct: text_append(p->text, type->name ? type->name->text : "struct"); break;
    default: print_op(p, type->op); break;
    }
}

static void print_list(IrPrinter *p, uint32_t count, IrInst *const *values);

static void print_name(IrPrinter *p, const IrInst *inst)
{
    if (!p->numbers[inst->id])
        p->numbers[inst->id] = ++p->number_count;
    text_format(p->text, "%c%u", ir_is_construct(inst) ? '@' : '%', p->numbers[inst->id]);
    if (inst->details && inst->details->name)
        text_format(p->text, ".%s", inst->details->name->text);
}

static void print_value(IrPrinter *p, const IrInst *value)
{
    switch (value->op) {
    case SpvOpConstant: scalar_print(p->text, ir_scalar_value(value)); break;
    case SpvOpConstantComposite:
        text_append_char(p->text, '{');
        print_list(p, value->arg_count, value->args);
        text_append_char(p->text, '}');
        break;
    case SpvOpConstantNull: text_append(p->text, "null"); break;
    case SpvOpUndef: text_append(p->text, "undefined"); break;
    case IR_LITERAL: text_format(p->text, "#%u", (uint32_t)value->bits); break;
    case IR_TYPE: print_type(p, value->type); break;
    case IR_FUNCTION: text_append(p->text, value->function->name->text); break;
    case IR_STRING:
    case IR_NODE_NAME:
    case SpvOpString:
    case SpvOpExtInstImport:
        /* Up to a line break, which would put the lines out of step with their locations. */
        text_format(p->text, "\"%.*s\"", (int)strcspn(value->text->text, "\r\n"),
                    value->text->text);
        break;
    default: print_name(p, value); break;
    }
}

static void print_list(IrPrinter *p, uint32_t count, IrInst *const *values)
{
    for (uint32_t i = 0; i < count; i++) {
        text_append(p->text, i ? ", " : "");
        print_value(p, values[i]);
    }
}

static void print_definitions(IrPrinter *p, uint32_t count, IrInst *const *values)
{
    for (uint32_t i = 0; i < count; i++) {
        text_append(p->text, i ? ", " : "");
        print_name(p, values[i]);
        text_append(p->text, ": ");
        print_type(p, values[i]->type);
    }
}

static void end_line(IrPrinter *p, Loc loc)
{
    text_append_char(p->text, '\n');
    if (p->locs)
        VEC_PUSH(p->text->context, p->locs, loc);
}

static void print_operation(IrPrinter *p, const IrInst *inst)
{
    uint32_t first = ir_is_glsl(inst);
    if (first)
        text_append(p->text, spirv_glsl_name((uint32_t)inst->args[0]->bits));
    else
        print_op(p, inst->op);

    if (ir_is_construct(inst) || inst->op == IR_EXIT || inst->op == IR_REPEAT) {
        text_append_char(p->text, ' ');
        print_name(p, ir_is_construct(inst) ? inst : inst->target);
    }
    if (inst->op == IR_LOOP && inst->arg_count) {
        text_append_char(p->text, ' ');
        print_definitions(p, inst->arg_count, inst->construct->parameters.items);
        text_append(p->text, " =");
    }
    text_append(p->text, inst->arg_count > first ? " " : "");
    print_list(p, inst->arg_count - first, inst->args + first);
    text_append(p->text, inst->flags & IR_PRECISE && !ir_is_placeless(inst) ? " [precise]" : "");
    text_append(p->text, inst->flags & IR_NON_UNIFORM ? " [non-uniform]" : "");
}

static void print_label(IrPrinter *p, const IrInst *construct, const IrRegion *region,
                        uint32_t depth)
{
    bool is_last = region == VEC_LAST(&construct->construct->regions);
    if (construct->op != IR_SWITCH && !(construct->op == IR_IF && is_last))
        return;
    text_repeat(p->text, ' ', 2 * depth);
    text_append(p->text, construct->op == IR_IF ? "else" : is_last ? "default" : "case");
    VEC_FOR (i, &region->values) {
        text_append_char(p->text, ' ');
        text_format(p->text, "%llu", (unsigned long long)region->values.items[i]);
    }
    end_line(p, construct->loc);
}

static void print_inst(IrPrinter *p, IrInst *inst, uint32_t depth)
{
    bool is_construct = ir_is_construct(inst);
    uint32_t count = is_construct ? inst->construct->results.count : inst->type != NULL;
    text_repeat(p->text, ' ', 2 * depth);
    print_definitions(p, count, is_construct ? inst->construct->results.items : &inst);
    text_append(p->text, count ? " = " : "");
    print_operation(p, inst);
    end_line(p, inst->loc);
    if (!is_construct)
        return;
    IR_FOR_REGIONS (region, inst) {
        print_label(p, inst, region, depth);
        IR_FOR (inner, region)
            print_inst(p, inner, depth + 1);
    }
}

static void print_function(IrPrinter *p, const IrFunction *function)
{
    text_format(p->text, "function %s(", function->name->text);
    print_definitions(p, function->parameters.count, function->parameters.items);
    text_append_char(p->text, ')');
    end_line(p, function->loc);
    VEC_FOR (i, &function->locals)
        print_inst(p, function->locals.items[i], 1);
    IR_FOR (inst, &function->body)
        print_inst(p, inst, 1);
}

static void print_struct(IrPrinter *p, const IrType *type)
{
    text_append(p->text, "struct ");
    print_type(p, type);
    end_line(p, NO_LOC);
    for (uint32_t i = 0; i < type->count; i++) {
        const IrMember *member = &type->members[i];
        text_format(p->text, "  %u%s%s: ", i, member->name ? "." : "",
                    member->name ? member->name->text : "");
        print_type(p, member->type);
        end_line(p, member->loc);
    }
}

void ir_print(const IrModule *module, Text *text, Words *locs)
{
    IrPrinter p = {text, locs, NEW_ARRAY(module->context, uint32_t, module->inst_count), 0};
    /* When locations are wanted, each member of a struct gets a line, so that a viewer has
     * something to highlight for the member's declaration. */
    IrTypeList structs = locs ? ir_structs_of_globals(module) : (IrTypeList){0};
    VEC_FOR (i, &structs)
        print_struct(&p, structs.items[i]);
    VEC_FOR (i, &module->globals) {
        if (module->globals.items[i]->flags & (IR_LIVE | IR_KEEP))
            print_inst(&p, module->globals.items[i], 0);
    }
    VEC_FOR (i, &module->functions)
        print_function(&p, module->functions.items[i]);
}
