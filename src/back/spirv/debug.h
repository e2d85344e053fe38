/* What debug.c, debug_scopes.c and debug_types.c share. "Rich" debug information is that of
 * NonSemantic.Shader.DebugInfo.100, which has scopes, variables and types besides lines. */
#pragma once

#include "back/spirv/emitter.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#define DEBUG(name) NonSemanticShaderDebugInfo100##name

/* A line and a column of a file, as the ids that debug instructions take. */
typedef struct {
    Id source, line, column;
} DebugPosition;

struct Debug {
    bool is_rich;
    Loc start; /* of the main file */
    Id set, unit, expression;
    Map files;               /* from a path's Name to its OpString or DebugSource */
    Map types;               /* from an IrType to its id */
    Map functions;           /* from the location of a function or a block to its id */
    Id *scopes, *inlined_at; /* by IrScope */
    Id function;             /* the DebugFunction of the function being emitted */
    /* The line and the scope that are in effect in the open block, so that neither is repeated. */
    Loc loc;
    uint32_t scope;
    bool has_scope;
};

Id debug_lookup(const Map *map, const void *key);
Id debug_remember(Emitter *e, Map *map, const void *key, Id id);
/* An instruction of NonSemantic.Shader.DebugInfo.100. */
Id debug_put(Emitter *e, ModuleSection section, uint32_t instruction, uint32_t count,
             const Id *operands);
/* The same among the declarations, reusing an identical earlier one, since inlining makes many. */
Id debug_declaration(Emitter *e, uint32_t instruction, uint32_t count, const Id *operands);
Id debug_name(Emitter *e, const Name *name);
DebugPosition debug_position(Emitter *e, Loc loc);
Id debug_type(Emitter *e, const IrType *type);
/* Says which function or block the instructions from here on belong to. */
void debug_enter_scope(Emitter *e, uint32_t scope);
