/* Formulas: integer expressions of specialization constants, which the driver works out. One can be
 * an array's length or a number of threads. */
#pragma once

#include "front/ast/ast.h"

/* False unless the expression is one, and names a specialization constant. */
bool formula_read(Context *context, const Expr *expr, Formula *formula);
/* What a variable in a formula stands for, or null for a specialization constant itself. */
const Expr *formula_definition(const Variable *variable);
