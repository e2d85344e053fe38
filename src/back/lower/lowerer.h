/* The state of lowering, and its core: types, expressions, statements and calls.
 *
 * Value types: a vector of one is a scalar, and so is an enum. An HLSL row is a SPIR-V column: a
 * matrix is a SPIR-V matrix of its rows if it is real, and an array of them if not; with one row or
 * column it is a vector. A struct has a member for each slot. A patch is an array, a long vector is
 * an array of its pieces, a resource is a handle, and a vk::BufferPointer is a
 * PhysicalStorageBuffer pointer. */
#pragma once

#include "back/lower/place.h"

struct Lowerer {
    Context *context;
    Collected *collected;
    IrModule *module;
    IrBuilder builder;
    /* What is being lowered; null, null and STAGE_LIBRARY in an exported function. */
    Entry *entry;
    IrEntry *ir_entry;
    Stage stage;
    struct CoreState *core;            /* see below */
    struct StageState *stages;         /* see stage/stage.h */
    struct ResourceState *resources;   /* see resource/resource.h */
    struct IntrinsicState *intrinsics; /* see intrinsic/ray.c */
};

const IrType *lower_type(Lowerer *l, const Type *type);
const IrType *lower_storage_type(Lowerer *l, const Layout *layout);
/* A new copy of a struct's storage type, for the caller to decorate as a block. */
IrType *lower_block_type(Lowerer *l, const Layout *layout, const Name *name);
/* Sets a member of a struct in a buffer, with the decorations that its layout calls for. */
void lower_set_stored_member(Lowerer *l, IrType *block, uint32_t index, const Name *name,
                             const Layout *layout, uint32_t offset);

/* Null for a void expression. */
IrInst *lower_value(Lowerer *l, const Expr *expr);
/* Of any expression: one that is no place gives a place_of_value. */
Place lower_place(Lowerer *l, const Expr *expr);
/* The same, with no copy of the place on the stack. */
void lower_place_into(Lowerer *l, const Expr *expr, Place *place);
IrInst *lower_constant(Lowerer *l, const Type *type, const Scalar *leaves);
/* As EXPR_CONVERT. */
IrInst *lower_convert(Lowerer *l, IrInst *value, const Type *from, const Type *to);
/* As EXPR_BINARY, for two values of any one numeric type. */
IrInst *lower_binary(Lowerer *l, Operator op, const Type *type, IrInst *left, IrInst *right);
void lower_discard(Lowerer *l);

/* Appends a value's leaves. */
void lower_flatten(Lowerer *l, IrInst *value, const Type *type, IrList *leaves);
/* Builds a value from leaves, converting each and advancing `*next`. */
IrInst *lower_unflatten(Lowerer *l, const Type *type, IrInst *const **next);

/* Whether SPIR-V's instructions cannot take a numeric value as it is, but only in pieces: a matrix
 * with several rows and columns, or a long vector. */
bool has_pieces(const Type *type);
/* A value that has none counts as one piece. */
uint32_t piece_count(const Lowerer *l, const Type *type);
/* The pieces of a type are alike, but for the last of a long vector. */
const IrType *piece_type(Lowerer *l, const Type *type, uint32_t index);
/* Room for the pieces of a value. */
IrInst **new_pieces(Lowerer *l, const Type *type);
/* One piece of a value. */
IrInst *piece_of(Lowerer *l, IrInst *value, const Type *type, uint32_t index);
/* The value that has these pieces. */
IrInst *join_pieces(Lowerer *l, const Type *type, IrInst **pieces);
/* The value of which `[]` gives these parts. */
IrInst *join_parts(Lowerer *l, const Type *type, uint32_t count, IrInst *const *parts);
/* These three are of a long vector as a value. In a buffer it is an array of scalars. */
const IrType *long_vector_type(Lowerer *l, const Type *type);
IrInst *long_vector_component(Lowerer *l, IrInst *value, uint32_t index);
IrInst *long_vector_access(Lowerer *l, IrInst *pointer, IrInst *index);

/* HLSL's dot, for two scalars or vectors of this type. */
IrInst *dot_product(Lowerer *l, const Type *type, IrInst *left, IrInst *right);
/* HLSL's mul, for operands of any shapes and one scalar type. */
IrInst *matrix_multiply(Lowerer *l, const Type *result, IrInst *left, const Type *left_type,
                        IrInst *right, const Type *right_type);
/* HLSL's transpose, of any numeric type. */
IrInst *matrix_transpose(Lowerer *l, IrInst *value, const Type *type);

/* Begins an entry's function, and initializes the statics. A wrapper has set `entry`, `ir_entry`
 * and `stage` by then. */
void lower_begin_function(Lowerer *l, IrFunction *function);
/* Ends what lower_begin_function began. */
void lower_end_function(Lowerer *l);
/* Inlines a function with each parameter bound to its place as it is, with no copy, except that an
 * `in` parameter that the function writes gets its own. Returns its result, or null. */
IrInst *lower_inline(Lowerer *l, const Function *function, const Place *arguments, Loc call);

/* A variable of the IR function. Nothing but its own places can reach it. */
typedef struct Local {
    uint32_t arguments;  /* how many arguments of the call being bound lie in it */
    uint32_t references; /* how many of those the language passes by reference */
} Local;

/* A function's body as it is being lowered for one call. */
typedef struct {
    const Function *function;
    IrInst *block;  /* what an early return leaves; null if there is none */
    IrInst *result; /* the local that returns store to, once one is needed */
    Place *outcome; /* gets the result itself, if the body has but one return */
    IrInst *break_target, *continue_target;
    uint32_t depth; /* the builder's, when the body began */
} BodyFrame;

/* What belongs to the IR function being built. */
typedef struct {
    BodyFrame *frame;
    Map statics; /* Variable to Place, for those that never change */
} CurrentFunction;

/* An entry's function or an exported one, with what it shares with the functions that it calls. */
typedef struct {
    IrFunction *function;
    Map statics, static_flags; /* Variable to Place; a flag says that one is initialized */
} RootFunction;

typedef struct {
    IrInst *value;
    const Type *type;
} TypedValue;

typedef struct {
    bool is_scanned, returns_early, is_being_lowered;
    bool must_inline;
    uint32_t copies,
        inlined_size;     /* how often it was inlined, and the instructions that came of it */
    IrFunction *outlined; /* as lowered for the RootFunction of `outlined_for` */
    const IrFunction *outlined_for;
    struct Footprint *footprint; /* null until footprint.c needs it */
} FunctionFacts;

/* There is no recursion, so one for each variable is enough. */
typedef struct {
    Place binding;
    uint32_t depth; /* the builder's, where a local was defined */
} VariableState;

struct CoreState {
    RootFunction root;
    CurrentFunction current;
    VariableState **variables;    /* by id; null for the many that are never met */
    FunctionFacts *functions;     /* by function id */
    VariableList ordered_statics; /* those whose initializers must run in order */
    uint32_t inline_only_count;   /* counts what was lowered that only works if it is inlined */
    bool has_asked_if_helper;     /* so that a discard has to leave a helper lane */
    Map value_types;              /* Type to IrType */
    Map storage_types;            /* Layout to StorageType */
    Map formulas;                 /* from an identity to its constant */
    Map tables;                   /* constant to the variable that holds it */
    VEC(Place) arguments;         /* of the calls under way */
    VEC(TypedValue) pending;      /* what the conversions under way have yet to use, next last */
    IrInst *previous;             /* what EXPR_PREVIOUS stands for */
    VEC(const Function *) unsearched; /* by the search of footprints that is under way */
    uint32_t depth, calls, steps, searches;
};

VariableState *variable_state(Lowerer *l, const Variable *variable);

/* It has no kind until the variable is bound. */
static inline Place *binding_of(Lowerer *l, const Variable *variable)
{
    return &variable_state(l, variable)->binding;
}

/* Inlining can multiply work that folds away, so that counting instructions would not limit it. */
static inline void lower_count_step(Lowerer *l)
{
    enum { STEPS_PER_INSTRUCTION = 4 };
    LIMIT_CHECK(l->context, INSTRUCTIONS, ++l->core->steps / STEPS_PER_INSTRUCTION, l->builder.loc);
}

/* Goes before each expression and statement, to bound the stack. */
static inline void lower_descend(Lowerer *l, Loc loc)
{
    l->builder.loc = loc;
    LIMIT_CHECK(l->context, LOWERING_DEPTH, ++l->core->depth, loc);
    lower_count_step(l);
}

/* Goes after what lower_descend went before. */
static inline void lower_ascend(Lowerer *l)
{
    l->core->depth--;
}

/* Null if the place has no kind, as a void result has none. */
static inline IrInst *load_result(Lowerer *l, const Place *result)
{
    return result->kind ? place_load(l, result) : NULL;
}

/* Gives a computed value IR_PRECISE or IR_RELAXED. Constants are shared, and take neither. */
static inline void mark_value(IrInst *value, uint16_t flag)
{
    if (!ir_is_constant(value) && value->op != SpvOpUndef)
        value->flags |= flag;
}

/* type.c */
uint32_t storage_member_index(Lowerer *l, const Layout *layout, uint32_t field);
/* False for a bit field that shares its slot with the field before. */
bool opens_slot(const Record *record, uint32_t field);
/* Whether `[0]` of it has its very value type, as for a float1 or a float1x4. */
bool is_own_part(const Type *type);
/* Whether a variable of it is only a name for the object that it is given. */
bool is_bound_by_name(const Type *type);
/* Whether it is or holds an object that is no resource, such as a ray query or a stream. */
bool is_uncopyable(Lowerer *l, const Type *type);

/* equality.c */
/* Whether all their elements are equal, as one bool. They hold only numbers. */
IrInst *arrays_equal(Lowerer *l, const Type *type, IrInst *left, IrInst *right);

/* formula.c */
/* The specialization constant that it comes to. */
IrInst *lower_formula(Lowerer *l, const Formula *formula);
/* Of a sized array, as a uint. */
IrInst *lower_length(Lowerer *l, const Type *array);
/* An array that is as long as `array`, which may also be a long vector. */
const IrType *lower_array_type(Lowerer *l, const Type *array, const IrType *element,
                               uint32_t stride);
/* Ends the compilation if the type is specialized, for a use that must know its length now. */
void refuse_specialized(Lowerer *l, const Type *type, const char *use);

/* part.c: the parts of values, and of places that cannot reach their own. */
IrInst *value_member(Lowerer *l, IrInst *value, const Type *type, uint32_t field);
IrInst *value_index(Lowerer *l, IrInst *value, const Type *type, IrInst *index);
IrInst *bit_field_extract(Lowerer *l, IrInst *slot, const Field *field);
IrInst *bit_field_insert(Lowerer *l, IrInst *slot, const Field *field, IrInst *value);
Place part_member(Lowerer *l, const Place *whole, uint32_t field);
Place part_index(Lowerer *l, const Place *whole, IrInst *index);

/* place.c */
void store_in_local(Lowerer *l, IrInst *local, const Type *type, IrInst *value);
bool place_is_value(const Place *place);
/* For a change to a parameter that should have been a copy, and could not be one. */
void refuse_change_to_borrowed(Lowerer *l);
/* Gives a part of a place what holds for the whole. */
Place place_within(const Place *whole, Place part);

/* intrinsic/hit_object.c */
/* If the value is a hit object that was just made and the place a variable, makes it there. */
bool hit_object_move(Lowerer *l, const Place *place, IrInst *value);
/* Makes each hit object in the place an empty one. */
void hit_object_clear(Lowerer *l, const Place *place);

/* memory.c */
bool place_is_memory(const Place *place);
/* Whether it is an array too large to be moved element by element in straight code. */
bool is_moved_by_loop(const Type *type);
/* As place_load, for such an array. */
IrInst *load_by_loop(Lowerer *l, const Place *place);
/* As place_store, for such an array. */
void store_by_loop(Lowerer *l, const Place *place, IrInst *value);
/* As a load and a store, but a large array needs no temporary. */
void place_copy(Lowerer *l, const Place *to, const Place *from);

/* swizzle.c */
Place place_swizzle(Lowerer *l, const Place *base, const Expr *swizzle);
/* A vector whose components are these scalar places. */
Place place_gather(Lowerer *l, const Type *type, const Place *components);

/* view.c */

/* The leaves that EXPR_CONVERT would take from a place, as a place of this type. */
Place place_view(Lowerer *l, const Place *whole, const Type *type);

/* convert.c */
IrInst *lower_construct(Lowerer *l, const Expr *expr);

/* expression.c */
void lower_effects(Lowerer *l, const Expr *expr);
bool expr_has_effects(const Expr *expr);

/* operator.c */

IrInst *lower_unary(Lowerer *l, const Expr *expr);
/* Evaluates both operands of a binary expression, and applies its operator. */
IrInst *lower_operands(Lowerer *l, const Expr *expr);
/* Whether the operation is a product with a floating-point scalar that the checker has splatted. */
bool is_scaling(Operator op, const Expr *operand);
/* Lowers such a product. `spread` is the value of the splatted operand. */
IrInst *lower_scaling(Lowerer *l, const Type *type, IrInst *value, IrInst *spread);
/* Marks a value of a min16 type as relaxed, if it is the last instruction made since `first_id`. */
IrInst *relax_if_new(const Lowerer *l, IrInst *value, const Type *type, uint32_t first_id);

/* conditional.c */

IrInst *lower_short_circuit(Lowerer *l, const Expr *expr);
IrInst *lower_conditional(Lowerer *l, const Expr *expr);
/* Evaluates both sides of a choice, and picks with OpSelect. The condition may be a vector. */
IrInst *lower_select_sides(Lowerer *l, const Expr *expr, IrInst *condition);
IrInst *lower_cascade(Lowerer *l, const Expr *expr);

/* assign.c */

IrInst *lower_assign(Lowerer *l, const Expr *expr);
/* Lowers a compound assignment, an increment or a decrement. */
IrInst *lower_update(Lowerer *l, const Expr *expr);

/* switch.c */

void lower_switch(Lowerer *l, const Stmt *stmt);

/* statement.c */

/* Does nothing if the statement is null or cannot be reached. */
void lower_statement(Lowerer *l, const Stmt *stmt);
/* Turns [unroll], [loop], [flatten] and [branch] into flags of the construct. */
void apply_control_hints(
    IrInst *construct,
    const Annotations
        *annotations); /* Lowers the body of a function whose parameters are bound. Its result has
                        * no kind if it is void. One that is read-only memory is not loaded yet, so
                        * that only the parts that are used will be. */
void lower_body(Lowerer *l, const Function *function, Place *result);

/* argument.c */
/* Evaluates a call's arguments onto `arguments` of the CoreState. */
void push_arguments(Lowerer *l, const Expr *call);
/* Binds each parameter. Afterwards the arguments that need no copying back have no kind. */
void bind_arguments(Lowerer *l, const Function *function, Place *arguments);
/* Whether it is `groupshared` or has [[vk::ext_reference]]. */
bool parameter_asks_for_reference(const Variable *parameter);
/* Whether its argument is passed as it lies, never as a copy. */
bool parameter_is_reference(Lowerer *l, const Variable *parameter);
/* Whether what the function does to the parameter is to reach the argument. */
bool writes_reach_argument(const Variable *parameter, const Place *argument);
void bind_copy(Lowerer *l, const Variable *parameter, const Place *argument);
void bind_reference(Lowerer *l, const Variable *parameter, const Place *argument);
void copy_out(Lowerer *l, const Place *copy, const Place *argument);

/* call.c */
/* The result is as lower_body's. */
void lower_call(Lowerer *l, const Expr *call, Place *result);
/* As lower_body, with the function's scope and annotations. */
void inline_body(Lowerer *l, const Function *function, Loc call, Place *result);

/* function.c. A call's arguments are in `arguments` of the CoreState, from `first_argument` on. */
/* The function to call, or null if it is to be inlined. */
IrFunction *outlined_function(Lowerer *l, const Function *function, uint32_t first_argument);
/* Null if it has no result. */
IrInst *call_outlined(Lowerer *l, const Function *function, IrFunction *outlined,
                      uint32_t first_argument);
void lower_export(Lowerer *l, const Function *function);

/* variable.c */
/* Called for each declaration, because `globallycoherent` reaches back to a descriptor heap. */
void note_coherence(Lowerer *l, const Type *type, Qualifiers qualifiers);
Place variable_place(Lowerer *l, const Variable *variable);
/* Binds a local or a parameter to a new variable of the function. */
Place variable_allocate(Lowerer *l, const Variable *variable);
void variable_alias(Lowerer *l, const Variable *variable, const Expr *original);
void variable_define(Lowerer *l, const Variable *variable);
/* As variable_define, for one that variable_allocate has seen. */
void variable_initialize(Lowerer *l, const Variable *variable);

/* static.c */
void statics_begin(Lowerer *l);
void statics_initialize(Lowerer *l);
/* Takes those that became globals off the list of the RootFunction's locals. */
void statics_end(Lowerer *l);
void static_local_define(Lowerer *l, const Variable *variable);
Place static_place(Lowerer *l, const Variable *variable);

/* debug.c, which does nothing without rich debug information. */
/* Opens the scope of one call, and returns the outer scope. */
uint32_t debug_enter_function(Lowerer *l, const Function *function, Loc call);
/* Opens the scope of a block, and returns the outer scope. */
uint32_t debug_enter_block(Lowerer *l, Loc loc);
/* The number counts a function's parameters from 1, and is zero for a local. */
void debug_declare(Lowerer *l, const Variable *variable, const Place *place, uint32_t number);
/* Reports a store, if the pointer leads into a variable that was declared. */
void debug_stored(Lowerer *l, IrInst *pointer, IrInst *value);
