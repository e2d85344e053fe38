/* The AST as the indented text of golden files. It shows no addresses, ids or line numbers. */
#pragma once

#include "front/ast/ast.h"

void ast_dump(Context *context, const Unit *unit, Text *text);
/* Also pushes to `origins` the Loc that each line of the dump came from, or NO_LOC. */
void ast_dump_with_origins(Context *context, const Unit *unit, Text *text, Words *origins);

/* One of the four pointers is set. */
typedef struct {
    const Type *record;
    const BufferBlock *block;
    const Variable *global;
    const Function *function;
    Loc loc; /* of a function, its body's */
} TopDeclaration;
typedef VEC(TopDeclaration) TopDeclarations;

/* Each is a Record, a BufferBlock, a Variable or a Function. */
typedef VEC(const void *) AstNodes;

/* In the dump's order. */
TopDeclarations ast_declarations(Context *context, const Unit *unit);
/* Also pushes to `named` each node that the text names, as often as it does. */
void ast_dump_declaration(const TopDeclaration *declaration, Text *text, AstNodes *named);
