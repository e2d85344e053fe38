/* Formulas: integer expressions of specialization constants, such as `N * 2 + 1`, which the Vulkan
 * driver evaluates when it builds a pipeline. A formula can be an array's length or a number of
 * threads. */
#pragma once

#include "front/ast/ast.h"

/* Fills `formula` and returns true if the expression is a formula that names at least one
 * specialization constant. */
bool formula_read(Context *context, const Expr *expr, Formula *formula);
/* What a variable in a formula stands for, or null for a specialization constant itself. */
const Expr *formula_definition(const Variable *variable);
