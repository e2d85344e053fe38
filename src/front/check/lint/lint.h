/* Warnings about code that is valid but probably wrong. The checker calls these hooks as it builds
 * nodes, and none changes what a program means. Each comment below says what its hook is given. A
 * warning that -WX makes an error is raised only where DXC raises it too. */
#pragma once

#include "base/language/glslang_values.h"
#include "front/check/declaration/declaration.h"

/* Whether this warning is enabled here. glslang's dialect has none of these warnings. */
static inline bool lint_is_on(const Checker *c, Warning warning, Loc loc)
{
    return has_rule(c->context, RULE_LINTS) && warning_is_on(c->context, warning, loc);
}

/* lint/conversion.c */

/* An implicit conversion between numeric types. */
void lint_conversion(Checker *c, const Expr *from, const Type *to);
/* The conversion of the result of `target op= operand` back to the target's type. */
void lint_update(Checker *c, Loc loc, const Expr *target, const Expr *operand);
/* A value that is about to be splatted to a vector or a matrix, in case it is `(a, b, c)` with the
 * type forgotten. */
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

/* lint/glslang_offsets.c */

/* A global, which glslang may place in a buffer differently. */
void lint_glslang_member(Checker *c, const Variable *variable);

/* lint/glslang_values.c */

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

/* lint/uninitialized.c */

/* A function with its body, which ends at `end`. `unset` holds its locals that have no
 * initializer. */
void lint_uninitialized(Checker *c, const Function *function, VariableList unset, Loc end);

/* lint/not_dxc.c: each warns of what DXC refuses in its argument. */

/* The qualifiers are those of the declarator that hlspv accepted. */
void lint_dxc_qualifiers(Checker *c, const Declarator *d, Qualifiers qualifiers, Subject subject);
/* Whether DXC has the numeric type only with -enable-16bit-types, and that flag is absent. */
bool type_needs_flag(const Checker *c, const Type *type);
void lint_dxc_numeric_name(Checker *c, const Named *named);
/* The object was named with no template arguments. */
void lint_dxc_bare_object(Checker *c, Loc loc, const ObjectInfo *info);
void lint_dxc_semantic(Checker *c, const Annotations *annotations, Subject subject);
/* `letters` are the kinds of register that suit what is declared, the usual one first. */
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

/* lint/payload.c */

void lint_dxc_payload_member(Checker *c, const Declarator *d);
/* A call such as TraceRay, whose T is the payload or the attributes that it sends to another
 * shader. */
void lint_dxc_ray_data(Checker *c, const Expr *call);
