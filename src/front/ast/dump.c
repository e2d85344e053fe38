/* Prints the AST, one node a line, with its operands indented below it. An expression's line ends
 * in its type. */
#include "front/ast/dump.h"

#include "front/ast/intrinsic.h"

typedef struct {
    Context *context;
    Text *text;
    Words *origins;  /* may be null */
    AstNodes *named; /* may be null */
    uint32_t depth;
} Dumper;

static void dump_expr(Dumper *d, const Expr *expr);
static void dump_stmt(Dumper *d, const Stmt *stmt);

static void note_node(Dumper *d, const void *node)
{
    if (d->named && node)
        VEC_PUSH(d->context, d->named, node);
}

static void note_type(Dumper *d, const Type *type)
{
    for (; d->named && type; type = type->element)
        note_node(d, type->record);
}

static void note_variable(Dumper *d, const Variable *variable)
{
    note_node(d, variable);
    note_node(d, variable->block);
}

static void begin_line(Dumper *d, Loc loc)
{
    if (d->origins)
        VEC_PUSH(d->context, d->origins, loc);
    text_repeat(d->text, ' ', d->depth * 2);
}

static void end_line(Dumper *d)
{
    text_append_char(d->text, '\n');
}

static void put_line(Dumper *d, Loc loc, const char *line)
{
    begin_line(d, loc);
    text_append(d->text, line);
    end_line(d);
}

static const char *name_or_blank(const Name *name)
{
    return name ? name->text : "<unnamed>";
}

static void put_string(Dumper *d, const Name *string)
{
    text_append_char(d->text, '"');
    for (uint32_t i = 0; i < string->length; i++) {
        unsigned char c = (unsigned char)string->text[i];
        if (c == '"' || c == '\\')
            text_format(d->text, "\\%c", c);
        else if (c == '\n')
            text_append(d->text, "\\n");
        else if (c < ' ' || c > '~')
            text_format(d->text, "\\%03o", c);
        else
            text_append_char(d->text, (char)c);
    }
    text_append_char(d->text, '"');
}

static void put_values(Dumper *d, const Scalar *values, uint32_t count)
{
    text_append(d->text, count == 1 ? "" : "{");
    for (uint32_t i = 0; i < count; i++) {
        text_append(d->text, i ? ", " : "");
        scalar_print(d->text, values[i]);
    }
    text_append(d->text, count == 1 ? "" : "}");
}

static void put_attribute(Dumper *d, const Attribute *attribute)
{
    text_format(d->text, " [%s", attribute_name(attribute->kind));
    VEC_FOR (i, &attribute->arguments) {
        const Expr *argument = attribute->arguments.items[i];
        text_append(d->text, i ? ", " : "(");
        if (argument->kind == EXPR_VARIABLE)
            note_variable(d, argument->variable);
        if (argument->kind == EXPR_CONSTANT)
            put_values(d, argument->values, argument->type->leaf_count);
        else if (argument->kind == EXPR_STRING)
            put_string(d, argument->string);
        else if (argument->kind == EXPR_VARIABLE)
            text_append(d->text, argument->variable->name->text);
        else
            text_append(d->text, "...");
    }
    text_append(d->text, attribute->arguments.count ? ")]" : "]");
}

static void put_register(Dumper *d, const RegisterAnnotation *annotation)
{
    text_append(d->text, " : register(");
    if (annotation->profile)
        text_format(d->text, "%s, ", annotation->profile->text);
    if (annotation->kind)
        text_format(d->text, "%c%u%s", annotation->kind, annotation->number,
                    annotation->has_space ? ", " : "");
    if (annotation->has_space)
        text_format(d->text, "space%u", annotation->space);
    text_append_char(d->text, ')');
}

static void put_annotations(Dumper *d, const Annotations *annotations)
{
    if (!annotations)
        return;
    if (annotations->semantic)
        text_format(d->text, " : %s", annotations->semantic->text);
    VEC_FOR (i, &annotations->registers)
        put_register(d, &annotations->registers.items[i]);
    if (annotations->packoffset_loc != NO_LOC) {
        text_format(d->text, " : packoffset(c%u.%c)", annotations->packoffset / 16,
                    "xyzw"[annotations->packoffset / 4 % 4]);
    }
    VEC_FOR (i, &annotations->attributes)
        put_attribute(d, &annotations->attributes.items[i]);
}

static void put_declarator(Dumper *d, Qualifiers qualifiers, const Type *type, const Name *name)
{
    const Qualifiers inout = QUALIFIER_IN | QUALIFIER_OUT;
    while (qualifiers) {
        Qualifiers next = qualifiers & (~qualifiers + 1);
        if (next & inout)
            next = qualifiers & inout;
        qualifiers &= ~next;
        if (qualifier_spelling(next))
            text_format(d->text, "%s ", qualifier_spelling(next));
    }
    text_format(d->text, "%s %s", type_spelling(d->context, type), name_or_blank(name));
    note_type(d, type);
}

static void put_swizzle(Dumper *d, const Expr *expr)
{
    text_append(d->text, "swizzle .");
    for (uint32_t i = 0; i < expr->swizzle.count; i++) {
        uint32_t component = expr->swizzle.components[i];
        if (expr->swizzle.base->type->kind == TYPE_MATRIX)
            text_format(d->text, "_m%u%u", component / 4, component % 4);
        else
            text_append_char(d->text, "xyzw"[component]);
    }
}

static const Name *variable_name(const Variable *variable)
{
    return variable->is_global && variable->full_name ? variable->full_name : variable->name;
}

static void put_label(Dumper *d, const Expr *expr)
{
    Text *text = d->text;
    switch (expr->kind) {
    case EXPR_ERROR: text_append(text, "error"); break;
    case EXPR_CONSTANT: put_values(d, expr->values, expr->type->leaf_count); break;
    case EXPR_STRING: put_string(d, expr->string); break;
    case EXPR_VARIABLE: text_append(text, name_or_blank(variable_name(expr->variable))); break;
    case EXPR_MEMBER: {
        const Record *record = expr->member.base->type->record;
        text_format(text, "member .%s",
                    name_or_blank(record->fields.items[expr->member.field].name));
        break;
    }
    case EXPR_INDEX: text_append(text, "index"); break;
    case EXPR_SWIZZLE: put_swizzle(d, expr); break;
    case EXPR_UNARY: text_format(text, "unary %s", operator_spelling(expr->unary.op)); break;
    case EXPR_BINARY: text_format(text, "binary %s", operator_spelling(expr->binary.op)); break;
    case EXPR_SHORT_CIRCUIT:
        text_format(text, "short-circuit %s", operator_spelling(expr->binary.op));
        break;
    case EXPR_COMMA: text_append(text, "comma"); break;
    case EXPR_ASSIGN: text_append(text, "assign"); break;
    case EXPR_UPDATE:
        text_format(text, "%supdate %s", expr->update.yields_old ? "post-" : "",
                    operator_spelling(expr->update.op));
        break;
    case EXPR_CONDITIONAL: text_append(text, "conditional"); break;
    case EXPR_SELECT: text_append(text, "select"); break;
    case EXPR_SEQUENCE: text_append(text, "sequence"); break;
    case EXPR_PREVIOUS: text_append(text, "previous"); break;
    case EXPR_CASCADE: text_append(text, "cascade"); break;
    case EXPR_CONVERT: text_append(text, "convert"); break;
    case EXPR_CONSTRUCT:
    case EXPR_BRACES: text_append(text, "construct"); break;
    case EXPR_CALL: text_format(text, "call %s", expr->call.function->full_name->text); break;
    case EXPR_INTRINSIC:
        text_format(text, "intrinsic %s", intrinsic_name(expr->intrinsic.row));
        break;
    }
}

static void dump_expr(Dumper *d, const Expr *expr)
{
    begin_line(d, expr->loc);
    put_label(d, expr);
    text_format(d->text, " : %s\n", type_spelling(d->context, expr->type));
    note_type(d, expr->type);
    if (expr->kind == EXPR_VARIABLE)
        note_variable(d, expr->variable);
    else if (expr->kind == EXPR_CALL)
        note_node(d, expr->call.function);
    d->depth++;
    for (uint32_t i = 0; expr_operand(expr, i); i++)
        dump_expr(d, expr_operand(expr, i));
    d->depth--;
}

/* A line that names a part of a statement, and below it the part, if there is one. */
static void dump_expr_part(Dumper *d, const char *label, const Expr *expr)
{
    if (!expr)
        return;
    put_line(d, expr->loc, label);
    d->depth++;
    dump_expr(d, expr);
    d->depth--;
}

static void dump_stmts(Dumper *d, const StmtList *list)
{
    VEC_FOR (i, list)
        dump_stmt(d, list->items[i]);
}

static void dump_stmt_part(Dumper *d, const char *label, const Stmt *stmt)
{
    if (!stmt)
        return;
    put_line(d, stmt->loc, label);
    d->depth++;
    if (stmt->kind == STMT_BLOCK)
        dump_stmts(d, &stmt->block);
    else
        dump_stmt(d, stmt);
    d->depth--;
}

static void dump_variable(Dumper *d, const char *label, const Variable *variable)
{
    begin_line(d, variable->loc);
    text_format(d->text, "%s ", label);
    put_declarator(d, variable->qualifiers, variable->type, variable_name(variable));
    put_annotations(d, variable->annotations);
    end_line(d);
    if (variable->initializer) {
        d->depth++;
        dump_expr(d, variable->initializer);
        d->depth--;
    }
}

static void dump_loop(Dumper *d, const Stmt *stmt)
{
    dump_stmt_part(d, "start", stmt->loop.start);
    if (!stmt->loop.tests_last)
        dump_expr_part(d, "while", stmt->loop.condition);
    dump_stmt_part(d, "do", stmt->loop.body);
    dump_expr_part(d, "step", stmt->loop.step);
    if (stmt->loop.tests_last)
        dump_expr_part(d, "while", stmt->loop.condition);
}

static void dump_case(Dumper *d, const SwitchCase *labels)
{
    begin_line(d, labels->body.count ? labels->body.items[0]->loc : NO_LOC);
    VEC_FOR (i, &labels->values) {
        text_append(d->text, i ? ", " : "case ");
        scalar_print(d->text, labels->values.items[i]);
    }
    if (labels->is_default)
        text_append(d->text, labels->values.count ? ", default" : "default");
    end_line(d);
    d->depth++;
    dump_stmts(d, &labels->body);
    d->depth--;
}

static void put_heading(Dumper *d, Loc loc, const char *label, const Annotations *annotations)
{
    begin_line(d, loc);
    text_append(d->text, label);
    put_annotations(d, annotations);
    end_line(d);
}

/* Each arm stands under the `else` of the one before, until the margin would be too wide. */
static void dump_branch(Dumper *d, const Stmt *stmt)
{
    enum { MOST_INDENTED_ARMS = 128 };
    uint32_t depth = d->depth;
    VEC_FOR (i, &stmt->branch.arms) {
        const Arm *arm = &stmt->branch.arms.items[i];
        if (i)
            put_line(d, arm->loc, "else");
        d->depth = depth + 2 * MIN(i, MOST_INDENTED_ARMS);
        put_heading(d, arm->loc, "if", arm->annotations);
        d->depth++;
        dump_expr(d, arm->condition);
        dump_stmt_part(d, "then", arm->body);
    }
    dump_stmt_part(d, "else", stmt->branch.otherwise);
    d->depth = depth;
}

static void dump_parts(Dumper *d, const Stmt *stmt)
{
    switch (stmt->kind) {
    case STMT_BLOCK: dump_stmts(d, &stmt->block); break;
    case STMT_LOOP: dump_loop(d, stmt); break;
    case STMT_SWITCH:
        dump_expr(d, stmt->selection.selector);
        VEC_FOR (i, &stmt->selection.cases)
            dump_case(d, &stmt->selection.cases.items[i]);
        break;
    case STMT_RETURN:
        if (stmt->expr)
            dump_expr(d, stmt->expr);
        break;
    default: break;
    }
}

static void dump_stmt(Dumper *d, const Stmt *stmt)
{
    static const char *const labels[] = {
        [STMT_BLOCK] = "block",     [STMT_LOOP] = "loop",         [STMT_SWITCH] = "switch",
        [STMT_BREAK] = "break",     [STMT_CONTINUE] = "continue", [STMT_RETURN] = "return",
        [STMT_DISCARD] = "discard",
    };
    if (stmt->kind == STMT_EXPRESSION) {
        dump_expr(d, stmt->expr);
    } else if (stmt->kind == STMT_VARIABLE) {
        dump_variable(d, "local", stmt->variable);
    } else if (stmt->kind == STMT_IF) {
        dump_branch(d, stmt);
    } else {
        put_heading(d, stmt->loc, labels[stmt->kind], stmt->annotations);
        d->depth++;
        dump_parts(d, stmt);
        d->depth--;
    }
}

static void dump_record(Dumper *d, const Type *type)
{
    const Record *record = type->record;
    begin_line(d, record->loc);
    if (type->kind == TYPE_ENUM) {
        text_format(d->text, "enum %s : %s\n", name_or_blank(record->name),
                    scalar_kind_name(type->scalar));
        return;
    }
    text_format(d->text, "struct %s {", name_or_blank(record->name));
    VEC_FOR (i, &record->fields) {
        const Field *field = &record->fields.items[i];
        if (d->origins) { /* a line has one origin */
            end_line(d);
            begin_line(d, field->loc);
            text_append_char(d->text, ' ');
        }
        text_append_char(d->text, ' ');
        put_declarator(d, field->qualifiers, field->type, field->name);
        if (field->bit_width)
            text_format(d->text, " : %u", field->bit_width);
        put_annotations(d, field->annotations);
        text_append_char(d->text, ';');
        if (field->bit_width && field->closes_slot)
            text_format(d->text, " %s : 0;", type_spelling(d->text->context, field->type));
    }
    text_append(d->text, " }");
    put_annotations(d, record->annotations);
    end_line(d);
}

static void dump_block(Dumper *d, const BufferBlock *block)
{
    begin_line(d, block->loc);
    text_format(d->text, "%s %s", block->is_texture ? "tbuffer" : "cbuffer",
                name_or_blank(block->name));
    put_annotations(d, block->annotations);
    end_line(d);
    d->depth++;
    VEC_FOR (i, &block->members)
        dump_variable(d, "member", block->members.items[i]);
    d->depth--;
}

static void dump_function(Dumper *d, const Function *function)
{
    begin_line(d, function->loc);
    text_append(d->text, "function ");
    put_declarator(d, function->qualifiers, function->result, function->full_name);
    put_annotations(d, function->annotations);
    end_line(d);
    d->depth++;
    VEC_FOR (i, &function->parameters)
        dump_variable(d, "parameter", function->parameters.items[i]);
    dump_stmt_part(d, "body", function->body);
    d->depth--;
}

TopDeclarations ast_declarations(Context *context, const Unit *unit)
{
    TopDeclarations all = {0};
    VEC_FOR (i, &unit->records) {
        const Type *type = unit->records.items[i];
        VEC_PUSH(context, &all, (TopDeclaration){.record = type, .loc = type->record->loc});
    }
    VEC_FOR (i, &unit->blocks) {
        const BufferBlock *block = unit->blocks.items[i];
        VEC_PUSH(context, &all, (TopDeclaration){.block = block, .loc = block->loc});
    }
    VEC_FOR (i, &unit->globals) {
        const Variable *global = unit->globals.items[i];
        if (!global->block || global->storage != STORAGE_UNIFORM)
            VEC_PUSH(context, &all, (TopDeclaration){.global = global, .loc = global->loc});
    }
    VEC_FOR (i, &unit->functions) {
        const Function *function = unit->functions.items[i];
        Loc loc = function->body ? function->body->loc : function->loc;
        VEC_PUSH(context, &all, (TopDeclaration){.function = function, .loc = loc});
    }
    return all;
}

static void dump_declaration(Dumper *d, const TopDeclaration *declaration)
{
    if (declaration->record)
        dump_record(d, declaration->record);
    else if (declaration->block)
        dump_block(d, declaration->block);
    else if (declaration->global)
        dump_variable(d, "global", declaration->global);
    else
        dump_function(d, declaration->function);
}

void ast_dump_with_origins(Context *context, const Unit *unit, Text *text, Words *origins)
{
    Dumper d = {.context = context, .text = text, .origins = origins};
    TopDeclarations all = ast_declarations(context, unit);
    VEC_FOR (i, &all)
        dump_declaration(&d, &all.items[i]);
}

void ast_dump(Context *context, const Unit *unit, Text *text)
{
    ast_dump_with_origins(context, unit, text, NULL);
}

void ast_dump_declaration(const TopDeclaration *declaration, Text *text, AstNodes *named)
{
    dump_declaration(&(Dumper){.context = text->context, .text = text, .named = named},
                     declaration);
}
