/* Compiled shaders as text for people and tools. `hlspv golden` relies on the dump's headings. */

#include "ast/dump.h"
#include "driver/job.h"
#include "report/interface_text.h"
#include "spirv/disassemble.h"

static void describe_one(const Compilation *c, hlspv_text_kind kind, Text *text)
{
    const Interface *interface = c->collected.interface;
    c->context->options = &c->options;
    if (kind == HLSPV_TEXT_AST) {
        ast_dump(c->context, c->unit, text);
    } else if (kind == HLSPV_TEXT_IR) {
        ir_print(lowered_module(c->lowerer), text);
    } else if (kind == HLSPV_TEXT_SPIRV) {
        spirv_disassemble(c->context, &c->words, text, NULL);
    } else {
        text_append(text, "== stage and modes\n");
        interface_print_modes(interface, text);
        if (kind == HLSPV_TEXT_DUMP) {
            text_append(text, "\n== AST\n");
            ast_dump(c->context, c->unit, text);
        }
        text_append(text, "\n== linker objects\n");
        interface_print_objects(interface, text);
        if (kind == HLSPV_TEXT_DUMP) {
            text_append(text, "\n== SPIR-V\n");
            spirv_disassemble(c->context, &c->words, text, NULL);
        }
    }
}

static _Noreturn void refuse(Context *context, const char *what)
{
    diag_error(context, NO_LOC, "%s is not supported", what);
    diag_help(context, "'hlspv dump --only interface' lists the locations, bindings and offsets");
    context_abandon(context);
}

const char *describe(Context *context, CompilationList compilations, hlspv_text_kind kind)
{
    if (kind == HLSPV_TEXT_REFLECTION)
        refuse(context, "reflection as JSON");
    if (kind == HLSPV_TEXT_EXPLANATION || kind == HLSPV_TEXT_EXPLANATION_HTML)
        refuse(context, "'hlspv explain'");

    Text text = {.context = context};
    VEC_FOR (i, &compilations) {
        text_append(&text, i ? "\n" : "");
        describe_one(compilations.items[i], kind, &text);
    }
    return text_string(&text);
}

const char *describe_semantic(Context *context, const char *semantic)
{
    refuse(context, string_format(context, "'hlspv explain --semantic %s'", semantic));
}
