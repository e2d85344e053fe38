/* Finds what a shader reaches. What a declaration names is learnt by printing it, so that there is
 * no second walk of the AST to fall out of step with the dump. */
#include "front/ast/reached.h"

#include "front/ast/written.h"

#include <string.h>

typedef struct {
    Context *context;
    AstNodes waiting; /* may hold a node that is already printed, or a local */
} Reach;

static const void *node_of(const TopDeclaration *declaration)
{
    if (declaration->record)
        return declaration->record->record;
    if (declaration->block)
        return declaration->block;
    return declaration->global ? (const void *)declaration->global : declaration->function;
}

static void reach_functions_named(Reach *r, const Unit *unit, const Name *name)
{
    VEC_FOR (i, &unit->functions) {
        const Function *function = unit->functions.items[i];
        if (function->name == name || function->full_name == name)
            VEC_PUSH(r->context, &r->waiting, function);
    }
}

/* A dump of the AST alone ends before the entries are collected, so this takes every function that
 * could be one. */
static void reach_entries(Reach *r, const Unit *unit, const DumpRoots *roots)
{
    const Name *entry = name_of(r->context, roots->entry);
    VEC_FOR (i, &unit->functions) {
        const Function *function = unit->functions.items[i];
        bool is_exported = (function->qualifiers & QUALIFIER_EXPORT) ||
                           attribute_find(function->annotations, ATTRIBUTE_SHADER);
        if (function->name != entry && function->full_name != entry &&
            !(is_exported && roots->is_library))
            continue;
        VEC_PUSH(r->context, &r->waiting, function);
        const Attribute *patch = attribute_find(function->annotations, ATTRIBUTE_PATCHCONSTANTFUNC);
        if (patch)
            reach_functions_named(r, unit, attribute_string(patch, 0));
    }
}

/* A constant in a constant expression is folded away, so the main file's words stand in for uses.
 */
static void reach_constants(Reach *r, const Unit *unit, const char *main_path,
                            const DumpedDeclarations *macros)
{
    Map words = {0};
    VEC_FOR (i, &r->context->sources) {
        const Source *source = r->context->sources.items[i];
        if (!source->is_repeat && strcmp(source->path, main_path) == 0)
            written_words(r->context, source->bytes, &words);
    }
    VEC_FOR (i, macros)
        written_words(r->context, macros->items[i].text, &words);
    VEC_FOR (i, &unit->globals) {
        const Variable *global = unit->globals.items[i];
        if (global->constant && map_get(&words, global->name))
            VEC_PUSH(r->context, &r->waiting, global);
    }
}

DumpedDeclarations ast_dump_reached(Context *context, const Unit *unit, const DumpRoots *roots)
{
    Reach reach = {.context = context};
    Map declarations = {0}, texts = {0}; /* by node */
    TopDeclarations all = ast_declarations(context, unit);
    VEC_FOR (i, &all) {
        map_put(context, &declarations, node_of(&all.items[i]), &all.items[i]);
        if (!source_header_name(context, all.items[i].loc, roots->main_path))
            VEC_PUSH(context, &reach.waiting, node_of(&all.items[i]));
    }
    DumpedDeclarations reached = {0};
    written_macros(context, roots->main_path, &reached);
    reach_constants(&reach, unit, roots->main_path, &reached);
    reach_entries(&reach, unit, roots);
    while (reach.waiting.count) {
        const void *node = VEC_POP(&reach.waiting);
        const TopDeclaration *declaration = map_get(&declarations, node);
        if (!declaration || map_get(&texts, node))
            continue;
        Text text = {.context = context};
        ast_dump_declaration(declaration, &text, &reach.waiting);
        map_put(context, &texts, node, text_string(&text));
    }
    VEC_FOR (i, &all) {
        const char *text = map_get(&texts, node_of(&all.items[i]));
        if (text)
            VEC_PUSH(context, &reached, (DumpedDeclaration){all.items[i].loc, text});
    }
    return reached;
}
