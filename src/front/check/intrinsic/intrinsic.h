/* Intrinsic functions, and the methods, members and subscripts of built-in objects: what the files
 * of this folder offer the rest of the checker. */
#pragma once

#include "front/check/expression/expression.h"

/* intrinsic.c */

/* Whether this names an intrinsic function, such as `dot` or `vk::RawBufferLoad`. */
bool intrinsic_exists(Checker *c, const Name *name);
/* Whether the source's own functions of this name take precedence. They do for an intrinsic that
 * was added to the language late, which older shaders define for themselves. */
bool intrinsic_defers_to_functions(const Name *name);
void intrinsic_offer_names(Speller *speller);
/* What calling the intrinsic would cost, to weigh it against the author's overloads of its name. */
ConversionCost intrinsic_cost(Checker *c, const Callee *callee, ExprList arguments);
/* An intrinsic function or, if the callee has an object, a method of a built-in object. */
Expr *check_intrinsic(Checker *c, const Callee *callee, ExprList arguments);

/* object.c */

/* `object[index]`, for any TYPE_OBJECT but a patch. */
Expr *check_object_index(Checker *c, Loc loc, Expr *object, Expr *index);
/* `object.name`, for any TYPE_OBJECT but a patch. */
Expr *check_object_member(Checker *c, Loc loc, Expr *object, const Name *name);
/* The T inside a ConstantBuffer<T> or a TextureBuffer<T>. */
Expr *check_object_contents(Checker *c, Expr *object);
/* Whether `from` is an element of a descriptor heap and `to` a resource. Such an element has no
 * type of its own until it is converted. */
bool heap_element_fits(const Type *from, const Type *to);
Expr *check_heap_element(Checker *c, Expr *element, const Type *to);
/* A cast between a vk::BufferPointer and an address, or from one to bool; null for any other. */
Expr *check_pointer_conversion(Checker *c, Loc loc, const Type *to, Expr *operand);
/* Whether it is from a buffer pointer to its address, or to a test for null. */
bool pointer_casts_to(const Type *from, const Type *to);

/* value.c */

/* A value that the language predeclares, such as `RAY_FLAG_NONE`, `vk::DeviceScope` or
 * `ResourceDescriptorHeap`; or null. */
Expr *check_builtin_value(Checker *c, Loc loc, const Name *name);
void builtin_value_offer_names(Speller *speller);

/* extension_type.c */

/* `vk::ext_type<number>` */
const Type *extension_type_find(Checker *c, uint32_t number);
/* A call of a [[vk::ext_type_def]] function defines a type and does nothing at run time. Any other
 * expression is returned as it is. */
Expr *check_extension_type_call(Checker *c, Expr *call);
