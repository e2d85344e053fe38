/* Intrinsic functions, and the methods, members and subscripts of built-in objects: what the files
 * of this folder offer the rest of the checker. */
#pragma once

#include "front/check/expression/expression.h"

/* intrinsic.c */

/* Whether this names an intrinsic function, such as `dot` or `vk::RawBufferLoad`. */
bool intrinsic_exists(Checker *c, const Name *name);
/* Whether the author's functions of this name go before the intrinsic, which is the younger. */
bool intrinsic_yields(const Name *name);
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
/* A value that the language predeclares, such as `RAY_FLAG_NONE`, `vk::DeviceScope` or
 * `ResourceDescriptorHeap`; or null. */
Expr *check_builtin_value(Checker *c, Loc loc, const Name *name);
void builtin_value_offer_names(Speller *speller);
/* An element of a descriptor heap has no type of its own, and converts to any fitting resource. */
bool heap_element_fits(const Type *from, const Type *to);
Expr *check_heap_element(Checker *c, Expr *element, const Type *to);
/* A cast between a vk::BufferPointer and an address, or from one to bool; null for any other. */
Expr *check_pointer_conversion(Checker *c, Loc loc, const Type *to, Expr *operand);
/* Whether it is from a buffer pointer to its address, or to a test for null. */
bool pointer_casts_to(const Type *from, const Type *to);

/* extension_type.c */

/* `vk::ext_type<number>` */
const Type *extension_type_find(Checker *c, uint32_t number);
/* A call of a [[vk::ext_type_def]] function defines a type and does nothing at run time. Any other
 * expression is returned as it is. */
Expr *check_extension_type_call(Checker *c, Expr *call);
