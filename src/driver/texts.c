/* Compiled shaders as text for people and tools. `hlspv golden` relies on the dump's headings. */

#include "ast/dump.h"
#include "driver/job.h"
#include "report/interface_text.h"
#include "report/report.h"
#include "spirv/disassemble.h"
#include "spirv/emit.h"

static void describe_interface(const Compilation *c, bool with_code, Text *text)
{
    text_append(text, "== stage and modes\n");
    interface_print_modes(c->collected.interface, text);
    if (with_code) {
        text_append(text, "\n== AST\n");
        ast_dump(c->context, c->unit, text);
        interface_print_wrappers(c->collected.interface, text);
    }
    text_append(text, "\n== linker objects\n");
    interface_print_objects(c->collected.interface, text);
    if (with_code) {
        text_append(text, "\n== SPIR-V\n");
        spirv_disassemble(c->context, &c->words, text, NULL);
    }
}

static void describe_one(const Compilation *c, hlspv_text_kind kind, Text *text)
{
    c->context->options = &c->options;
    switch (kind) {
    case HLSPV_TEXT_AST: ast_dump(c->context, c->unit, text); break;
    case HLSPV_TEXT_IR: ir_print(lowered_module(c->lowerer), text, NULL); break;
    case HLSPV_TEXT_SPIRV: spirv_disassemble(c->context, &c->words, text, NULL); break;
    default: describe_interface(c, kind == HLSPV_TEXT_DUMP, text); break;
    }
}

Modules modules_of(Context *context, CompilationList compilations)
{
    Modules modules = {0};
    VEC_FOR (i, &compilations) {
        const Compilation *c = compilations.items[i];
        VEC_PUSH(context, &modules, (Module){c->collected.interface, c->words});
    }
    return modules;
}

const char *describe(Context *context, CompilationList compilations, hlspv_text_kind kind)
{
    Text text = {.context = context};
    Modules modules = modules_of(context, compilations);
    switch (kind) {
    case HLSPV_TEXT_REFLECTION: reflect_json(context, &modules, &text); break;
    case HLSPV_TEXT_EXPLANATION: explain_text(context, &modules, &text, NULL); break;
    case HLSPV_TEXT_EXPLANATION_HTML: explain_html(context, &modules, &text); break;
    default:
        VEC_FOR (i, &compilations) {
            text_append(&text, i ? "\n" : "");
            describe_one(compilations.items[i], kind, &text);
        }
    }
    return text_string(&text);
}

void describe_for_host(Context *context, CompilationList compilations, const char *path, Text *text)
{
    Modules modules = modules_of(context, compilations);
    host_header(context, &modules, path, text);
}

const char *describe_semantic(Context *context, const char *semantic, bool is_html)
{
    Text text = {.context = context};
    explain_semantic(context, semantic, is_html, &text);
    return text_string(&text);
}

/* A module knows its lines only if it is emitted again with them. */
static void trace_spirv(Compilation *c, Text *text, Words *lines)
{
    DebugOptions asked = c->options.debug;
    c->options.debug.lines = true;
    Words words = spirv_emit(lowered_module(c->lowerer), &(Words){0});
    c->options.debug = asked;
    spirv_disassemble(c->context, &words, text, lines);
}

const char *describe_with_lines(Compilation *c, hlspv_text_kind kind, Words *lines)
{
    Context *context = c->context;
    Text text = {.context = context};
    Modules modules = modules_of(context, (CompilationList){&c, 1, 1});
    context->options = &c->options;
    switch (kind) {
    case HLSPV_TEXT_AST: ast_dump_with_origins(context, c->unit, &text, lines); break;
    case HLSPV_TEXT_IR: ir_print(lowered_module(c->lowerer), &text, lines); break;
    case HLSPV_TEXT_EXPLANATION: explain_text(context, &modules, &text, lines); break;
    case HLSPV_TEXT_SPIRV: trace_spirv(c, &text, lines); return text_string(&text);
    default: return describe(context, (CompilationList){&c, 1, 1}, kind);
    }
    VEC_FOR (i, lines) {
        Position at = source_position(context, lines->items[i]);
        lines->items[i] = at.source && at.source->path == c->file.path ? at.line : 0;
    }
    return text_string(&text);
}
