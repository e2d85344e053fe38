/* Rich debug information about functions, blocks and variables. Each argument list here has at most
 * one call that declares something, since C leaves their order open and output must not vary. */
#include "back/spirv/debug.h"

static Id function_id(Emitter *e, const Name *name, Loc loc, const void *key)
{
    struct Debug *debug = e->debug;
    Id id = debug_lookup(&debug->functions, key);
    if (id)
        return id;
    Id flags = uint_id(e, DEBUG(FlagIsPublic));
    Id type = debug_declaration(e, DEBUG(DebugTypeFunction), WORDS(flags, void_type_id(e)));
    Id text = debug_name(e, name);
    DebugPosition at = debug_position(e, loc);
    id = debug_put(
        e, SECTION_DECLARATIONS, DEBUG(DebugFunction),
        WORDS(text, type, at.source, at.line, at.column, debug->unit, text, flags, at.line));
    return debug_remember(e, &debug->functions, key, id);
}

static void declare_scope(Emitter *e, uint32_t index);

static Id scope_id(Emitter *e, uint32_t index)
{
    if (!index)
        return e->debug->function;
    if (!e->debug->scopes[index])
        declare_scope(e, index);
    return e->debug->scopes[index];
}

static void declare_scope(Emitter *e, uint32_t index)
{
    struct Debug *debug = e->debug;
    const IrScope *scope = &e->module->scopes.items[index];
    Id parent = scope_id(e, scope->parent);
    Id outer_call = scope->parent ? debug->inlined_at[scope->parent] : 0;
    if (scope->function) {
        debug->scopes[index] = function_id(e, scope->function, scope->loc, MAP_KEY(scope->loc));
        Id line = debug_position(e, scope->call_loc ? scope->call_loc : scope->loc).line;
        debug->inlined_at[index] = debug_put(e, SECTION_DECLARATIONS, DEBUG(DebugInlinedAt),
                                             outer_call ? 3 : 2, (Id[]){line, parent, outer_call});
    } else {
        DebugPosition at = debug_position(e, scope->loc);
        debug->scopes[index] = debug_declaration(e, DEBUG(DebugLexicalBlock),
                                                 WORDS(at.source, at.line, at.column, parent));
        debug->inlined_at[index] = outer_call;
    }
}

void debug_enter_scope(Emitter *e, uint32_t scope)
{
    struct Debug *debug = e->debug;
    if (debug->has_scope && debug->scope == scope)
        return;
    debug->has_scope = true;
    debug->scope = scope;
    Id id = scope_id(e, scope);
    Id call = scope ? debug->inlined_at[scope] : 0;
    debug_put(e, SECTION_CODE, DEBUG(DebugScope), call ? 2 : 1, (Id[]){id, call});
}

static void mark_entry(Emitter *e)
{
    struct Debug *debug = e->debug;
    VEC_FOR (i, &e->module->entries) {
        if (e->module->entries.items[i]->function != e->current->function)
            continue;
        Id compiler = debug_name(e, name_of(e->context, "hlspv"));
        Id flags = debug_name(e, name_of(e->context, e->options->debug.command_line));
        debug_put(e, SECTION_DECLARATIONS, DEBUG(DebugEntryPoint),
                  WORDS(debug->function, debug->unit, compiler, flags));
    }
}

void debug_begin_function(Emitter *e)
{
    struct Debug *debug = e->debug;
    const IrFunction *function = e->current->function;
    debug_begin_block(e);
    if (!debug->is_rich)
        return;
    debug->function = function_id(e, function->name, function->loc, function);
    mark_entry(e);
    debug_enter_scope(e, 0);
    debug_put(e, SECTION_CODE, DEBUG(DebugFunctionDefinition),
              WORDS(debug->function, e->current->id));
}

void debug_global(Emitter *e, const IrInst *global)
{
    if (!e->debug->is_rich || !global->details || !global->details->name)
        return;
    Id name = debug_name(e, global->details->name);
    Id type = debug_type(e, global->type->element);
    DebugPosition at = debug_position(e, global->loc);
    debug_put(e, SECTION_DECLARATIONS, DEBUG(DebugGlobalVariable),
              WORDS(name, type, at.source, at.line, at.column, e->debug->unit, name,
                    e->ids[global->id], uint_id(e, DEBUG(FlagIsDefinition))));
}

static Id variable_id(Emitter *e, const IrDebugVariable *variable)
{
    Id name = debug_name(e, variable->name);
    Id type = debug_type(e, variable->type);
    DebugPosition at = debug_position(e, variable->loc);
    Id scope = scope_id(e, variable->scope);
    Id flags = uint_id(e, DEBUG(FlagIsLocal));
    Id number = variable->argument_number ? uint_id(e, variable->argument_number) : 0;
    return debug_declaration(
        e, DEBUG(DebugLocalVariable), number ? 8 : 7,
        (Id[]){name, type, at.source, at.line, at.column, scope, flags, number});
}

/* A variable that the passes left in memory is declared once, and needs no values after that. */
void debug_value(Emitter *e, const IrInst *inst)
{
    struct Debug *debug = e->debug;
    if (!debug->is_rich)
        return;
    if (!debug->expression)
        debug->expression = debug_put(e, SECTION_DECLARATIONS, DEBUG(DebugExpression), 0, NULL);
    const IrInst *memory = inst->debug_variable->memory;
    Id variable = variable_id(e, inst->debug_variable);
    Id address = memory ? e->ids[memory->id] : 0;
    if (address && !inst->arg_count)
        debug_put(e, SECTION_CODE, DEBUG(DebugDeclare),
                  WORDS(variable, address, debug->expression));
    if (address || !inst->arg_count)
        return;

    Id *operands = NEW_ARRAY(e->context, Id, inst->arg_count + 2);
    operands[0] = variable;
    operands[1] = value_id(e, inst->args[0]);
    operands[2] = debug->expression;
    for (uint32_t i = 1; i < inst->arg_count; i++)
        operands[2 + i] = value_id(e, inst->args[i]);
    debug_put(e, SECTION_CODE, DEBUG(DebugValue), inst->arg_count + 2, operands);
}
