/* Compiled shaders as text for people and tools. `hlspv golden` relies on the dump's headings. */

#include "back/spirv/disassemble.h"
#include "back/spirv/emit.h"
#include "driver/job.h"
#include "front/ast/reached.h"
#include "mapping/bind/bind.h"
#include "report/interface_text.h"
#include "report/report.h"

#include <string.h>

static void describe_ast_by_file(const Compilation *c, bool with_wrappers, Text *text)
{
    Context *context = c->context;
    DumpRoots roots = {c->file.path, c->options.entry, c->options.stage == STAGE_LIBRARY};
    DumpedDeclarations reached = ast_dump_reached(context, c->unit, &roots);
    HeaderTexts headers = {.context = context};
    text_append(text, "== AST\n");
    VEC_FOR (i, &reached) {
        const char *header = source_header_name(context, reached.items[i].loc, c->file.path);
        text_append(header ? header_text(&headers, header) : text, reached.items[i].text);
    }
    if (with_wrappers)
        interface_print_wrappers(c->collected.interface, text);
    header_texts_print(&headers, "AST", text);
}

static void describe_objects(const Compilation *c, Text *text)
{
    const char *main_path = c->options.dumps_by_file ? c->file.path : NULL;
    HeaderTexts headers = {.context = c->context};
    text_append(text, "\n== linker objects\n");
    interface_print_objects(c->collected.interface, main_path, text);
    interface_print_header_objects(c->collected.interface, main_path, &headers);
    header_texts_print(&headers, "linker objects", text);
}

static void describe_interface(const Compilation *c, bool with_code, Text *text)
{
    text_append(text, "== stage and modes\n");
    interface_print_modes(c->collected.interface, text);
    if (with_code && c->options.dumps_by_file) {
        text_append_char(text, '\n');
        describe_ast_by_file(c, true, text);
    } else if (with_code) {
        text_append(text, "\n== AST\n");
        ast_dump(c->context, c->unit, text);
        interface_print_wrappers(c->collected.interface, text);
    }
    describe_objects(c, text);
    if (with_code) {
        text_append(text, "\n== SPIR-V\n");
        spirv_disassemble(&c->words, text);
    }
}

static void describe_one(const Compilation *c, hlspv_text_kind kind, Text *text)
{
    c->context->options = &c->options;
    switch (kind) {
    case HLSPV_TEXT_AST:
        if (c->options.dumps_by_file)
            describe_ast_by_file(c, false, text);
        else
            ast_dump(c->context, c->unit, text);
        break;
    case HLSPV_TEXT_IR: ir_print(lowered_module(c->lowerer), text, NULL); break;
    case HLSPV_TEXT_SPIRV: spirv_disassemble(&c->words, text); break;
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

static void describe_reflection(Context *context, CompilationList stages, Text *text, Words *locs)
{
    Modules modules = modules_of(context, stages);
    VEC_FOR (i, &stages)
        bind_resource_usage(stages.items[i]->lowerer);
    reflect_json(context, &modules, text, locs);
}

const char *describe(Context *context, CompilationList compilations, hlspv_text_kind kind)
{
    Text text = {.context = context};
    Modules modules = modules_of(context, compilations);
    switch (kind) {
    case HLSPV_TEXT_REFLECTION: describe_reflection(context, compilations, &text, NULL); break;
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

/* Replaces each Loc in `lines`, from index `first` on, by its line in a stage's main file, or by
 * zero if it is in another file. */
static void locs_to_lines(const CompilationList *stages, Words *lines, uint32_t first)
{
    for (uint32_t i = first; i < lines->count; i++) {
        Position at = source_position(stages->items[0]->context, lines->items[i]);
        lines->items[i] = 0;
        VEC_FOR (j, stages) {
            if (at.source && strcmp(at.source->path, stages->items[j]->file.path) == 0)
                lines->items[i] = at.line_in_file;
        }
    }
}

static void trace_one(Compilation *c, hlspv_text_kind kind, Text *text, Words *lines)
{
    uint32_t first = lines->count;
    c->context->options = &c->options;
    if (kind == HLSPV_TEXT_SPIRV) {
        TracedModule module = spirv_emit_traced(lowered_module(c->lowerer));
        spirv_disassemble_traced(&module, c->file.path, text, lines);
        return;
    }
    if (kind == HLSPV_TEXT_AST)
        ast_dump_with_origins(c->context, c->unit, text, lines);
    else
        ir_print(lowered_module(c->lowerer), text, lines);
    locs_to_lines(&(CompilationList){&c, 1, 1}, lines, first);
}

const char *describe_with_lines(Context *context, CompilationList stages, hlspv_text_kind kind,
                                Words *lines)
{
    Text text = {.context = context};
    if (kind == HLSPV_TEXT_EXPLANATION) {
        Modules modules = modules_of(context, stages);
        explain_text(context, &modules, &text, lines);
        locs_to_lines(&stages, lines, 0);
    } else if (kind == HLSPV_TEXT_REFLECTION) {
        describe_reflection(context, stages, &text, lines);
        locs_to_lines(&stages, lines, 0);
    } else if (kind == HLSPV_TEXT_AST || kind == HLSPV_TEXT_IR || kind == HLSPV_TEXT_SPIRV) {
        VEC_FOR (i, &stages) {
            if (i) {
                text_append_char(&text, '\n');
                VEC_PUSH(context, lines, 0);
            }
            trace_one(stages.items[i], kind, &text, lines);
        }
    } else {
        return describe(context, stages, kind);
    }
    return text_string(&text);
}
