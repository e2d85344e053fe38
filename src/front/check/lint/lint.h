/* Warnings about code that is valid but probably wrong. The checker calls these as it builds nodes,
 * and none changes anything. A row that -WX promotes is raised only where DXC raises it too. */
#pragma once

#include "base/language/glslang_values.h"
#include "front/check/declaration/declaration.h"

/* Whether to give this warning here. glslang's dialect has none of them. */
static inline bool lint_is_on(const Checker *c, Warning warning, Loc loc)
{
    return has_rule(c->context, RULE_LINTS) && warning_is_on(c->context, warning, loc);
}

/* lint/conversion.c */

/* An implicit conversion between numeric types. */
void lint_conversion(Checker *c, const Expr *from, const Type *to);
/* The way back from the type that `target op= operand` is worked out in. */
void lint_update(Checker *c, Loc loc, const Expr *target, const Expr *operand);
/* A value that is about to be spread over a vector or a matrix, in case it is `(a, b, c)`. */
void lint_comma_list(Checker *c, Warning warning, const Expr *value, const Type *to);
/* A resource that is given to a variable or a parameter with these qualifiers. */
void lint_coherence(Checker *c, const Expr *value, Qualifiers qualifiers);

/* lint/operator.c */

/* The operands of a built-in binary operator, before they are converted. */
void lint_binary(Checker *c, Loc loc, Operator op, const Expr *left, const Expr *right);
void lint_assignment(Checker *c, Loc loc, const Expr *target, const Expr *value);

/* lint/statement.c */

/* An expression whose value is not used. */
void lint_discarded(Checker *c, const Expr *expr);
/* A switch with all its cases. */
void lint_switch(Checker *c, const Stmt *stmt);

/* lint/declaration.c */

void lint_qualifiers(Checker *c, const Declarator *d, Subject subject);
/* The type of a variable, a member or a parameter. */
void lint_precision(Checker *c, Loc loc, const Type *type);
/* A buffer with all its members. */
void lint_packoffsets(Checker *c, const BufferBlock *block);

/* lint/glslang.c */

/* A global, which glslang may give other room in a buffer. */
void lint_glslang_member(Checker *c, const Variable *variable);

/* lint/moving.c */

/* An operand of `&&`, `||` or `?:` that HLSL 2021 may skip. */
void lint_eager_operand(Checker *c, const Expr *operand);
void lint_assignment_order(Checker *c, Loc loc, const Expr *target, const Expr *value);
void lint_argument_order(Checker *c, const Expr *call);
void lint_floored_remainder(Checker *c, Loc loc, const Expr *dividend, const Expr *divisor);
/* The operands of a built-in binary operator, before they are converted. */
void lint_literal_overflow(Checker *c, Loc loc, Operator op, const Expr *left, const Expr *right);
/* The right side of `target op= operand`, before it takes the target's scalar type. */
void lint_converted_update(Checker *c, Loc loc, Operator op, const Type *target,
                           const Expr *operand);
/* Any call of an intrinsic, with its arguments before they were converted. */
void lint_glslang_intrinsic(Checker *c, const Expr *call, ExprList written);

/* lint/variable.c */

/* A local variable or a parameter that is about to be declared in the current scope. */
void lint_shadowing(Checker *c, Loc loc, const Name *name);
/* A variable that has just been given its initializer. */
void lint_initializer(Checker *c, const Variable *variable);
/* The variables of a scope that ends. */
void lint_unused_variables(Checker *c, const Scope *scope);
/* What was declared outside functions, at the end of the file. */
void lint_unused_globals(Checker *c);

/* lint/flow.c */

/* Follows the paths of a body, which ends at `end`, for what is read or left before it is written.
 * `unset` has its locals that have no initializer. */
void lint_flow(Checker *c, const Function *function, VariableList unset, Loc end);

/* not_dxc.c: each warns of what DXC refuses in its argument. */

/* The qualifiers are those of the declarator that hlspv accepted. */
void lint_dxc_qualifiers(Checker *c, const Declarator *d, Qualifiers qualifiers, Subject subject);
/* Whether DXC lacks the numeric type under these flags, so that its name is to be noticed. */
bool type_needs_flag(const Checker *c, const Type *type);
void lint_dxc_numeric_name(Checker *c, const Named *named);
/* The object was named with no template arguments. */
void lint_dxc_bare_object(Checker *c, Loc loc, const ObjectInfo *info);
void lint_dxc_semantic(Checker *c, const Annotations *annotations, Subject subject);
/* The letters are those that suit what is declared, the usual one first. */
void lint_dxc_registers(Checker *c, const Declarator *d, const char *letters);
void lint_dxc_variable(Checker *c, const Declarator *d);
void lint_dxc_parameter(Checker *c, const Declarator *d);
/* The scalar is the one that the operator works in. */
void lint_dxc_operator(Checker *c, Loc loc, Operator op, ScalarKind scalar);
void lint_dxc_write(Checker *c, const Expr *place);
/* The parameter is `groupshared`. */
void lint_dxc_shared_argument(Checker *c, const Expr *argument, const Variable *parameter);
/* `written` is the call's arguments before they were converted. */
void lint_dxc_intrinsic(Checker *c, Expr *call, ExprList written);

/* payload.c, likewise */

void lint_dxc_payload_member(Checker *c, const Declarator *d);
/* The call's T is what it sends to another shader. */
void lint_dxc_ray_data(Checker *c, const Expr *call);
