/* The state of lowering, and what its files share: types, expressions, statements and calls.
 *
 * An HLSL type has one value type, which its SSA values and locals have, and a storage type for
 * each layout that it has in a buffer. The value types are:
 *
 * - A vector of one component is a scalar, and so is an enum.
 * - An HLSL row is a SPIR-V column. A floating-point matrix is a SPIR-V matrix of its rows, and any
 *   other is an array of them. With one row or one column it is a vector.
 * - A struct has a member for each slot. A slot is a field, or bit fields that share a word.
 * - A patch is an array, and a long vector is an array of short ones: see pieces.c.
 * - A resource is a handle, and a vk::BufferPointer is a PhysicalStorageBuffer pointer. */
#pragma once

#include "back/lower/place.h"

struct Lowerer {
    Context *context;
    Collected *collected;
    IrModule *module;
    IrBuilder builder;
    /* The entry being lowered. In an exported function these are null, null and STAGE_LIBRARY. */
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

/* Evaluates an expression. Returns null if it is void. */
IrInst *lower_value(Lowerer *l, const Expr *expr);
/* The place of any expression. One that names no storage gives a place_of_value. */
Place lower_place(Lowerer *l, const Expr *expr);
/* The same through a pointer, which keeps the stack frames of the recursion small. */
void lower_place_into(Lowerer *l, const Expr *expr, Place *place);
IrInst *lower_constant(Lowerer *l, const Type *type, const Scalar *leaves);
/* Converts a value as EXPR_CONVERT does. */
IrInst *lower_convert(Lowerer *l, IrInst *value, const Type *from, const Type *to);
/* Applies an operator as EXPR_BINARY does, to two values of one numeric type. */
IrInst *lower_binary(Lowerer *l, Operator op, const Type *type, IrInst *left, IrInst *right);
void lower_discard(Lowerer *l);

/* Appends a value's leaves: its scalars and objects, in order. */
void lower_flatten(Lowerer *l, IrInst *value, const Type *type, IrList *leaves);
/* Builds a value from leaves, converting each and advancing `*next`. */
IrInst *lower_unflatten(Lowerer *l, const Type *type, IrInst *const **next);

/* Whether SPIR-V's arithmetic cannot take a numeric value whole. The pieces of a matrix with
 * several rows and columns are its rows, and those of a long vector are short vectors. */
bool has_pieces(const Type *type);
/* A value without pieces counts as one piece. */
uint32_t piece_count(const Lowerer *l, const Type *type);
/* The pieces of a type are alike, but for the last of a long vector. */
const IrType *piece_type(Lowerer *l, const Type *type, uint32_t index);
/* Allocates an array with room for the pieces of a value. */
IrInst **new_pieces(Lowerer *l, const Type *type);
/* One piece of a value. */
IrInst *piece_of(Lowerer *l, IrInst *value, const Type *type, uint32_t index);
/* Builds a value from its pieces. */
IrInst *join_pieces(Lowerer *l, const Type *type, IrInst **pieces);
/* Builds a value from the parts that `[]` would give: elements, rows or components. */
IrInst *join_parts(Lowerer *l, const Type *type, uint32_t count, IrInst *const *parts);
/* These three concern a long vector's value type. In a buffer it is an array of scalars. */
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

/* Begins the function of an entry or an export, and initializes the statics. The caller has set
 * `entry`, `ir_entry` and `stage`. */
void lower_begin_function(Lowerer *l, IrFunction *function);
/* Ends what lower_begin_function began. */
void lower_end_function(Lowerer *l);
/* Inlines the function of an entry. Each parameter becomes an alias of its place, except that an
 * `in` parameter which the function writes gets a copy. Returns the result, or null. */
IrInst *lower_inline(Lowerer *l, const Function *function, const Place *arguments, Loc call);

/* Identifies a local variable of the IR function. Only the places that point to this can reach the
 * variable, so argument.c can prove that arguments do not alias by counting them. */
typedef struct Local {
    uint32_t arguments;  /* how many arguments of the call being bound lie in it */
    uint32_t references; /* how many of those the language passes by reference */
} Local;

/* A function's body as it is being lowered for one call. */
typedef struct {
    const Function *function;
    IrInst *block;  /* the construct that an early return exits; null if there is none */
    IrInst *result; /* the local that returns store to, once one is needed */
    Place *outcome; /* gets the result directly, if the only return is outside every construct */
    IrInst *break_target, *continue_target;
    uint32_t depth; /* the builder's nesting depth when the body began */
} BodyFrame;

/* The state of the IR function being built: the root function, or one that it has outlined. */
typedef struct {
    BodyFrame *frame;
    Map statics; /* from a Variable to its Place, for statics that never change */
} CurrentFunction;

/* The function of an entry or an export. It owns the statics that can change, which the outlined
 * functions that it calls share with it. */
typedef struct {
    IrFunction *function;
    Map statics;      /* from a Variable to its Place */
    Map static_flags; /* from a local static to the Place of the bool that says it is initialized */
} RootFunction;

typedef struct {
    IrInst *value;
    const Type *type;
} TypedValue;

/* What lowering has learnt about a function of the source. */
typedef struct {
    bool is_scanned; /* `returns_early` has been worked out */
    bool returns_early;
    bool is_being_lowered; /* so a call of it now is recursion */
    bool must_inline;
    uint32_t copies;       /* how often it was inlined */
    uint32_t inlined_size; /* the instructions in all those copies */
    IrFunction *outlined;  /* valid only while the root function is `outlined_for` */
    const IrFunction *outlined_for;
    struct Footprint *footprint; /* null until footprint.c needs it */
} FunctionFacts;

/* The current binding of a variable. Recursion is an error, so a variable never has two at once. */
typedef struct {
    Place binding;
    uint32_t depth; /* the builder's nesting depth where a local was defined */
} VariableState;

typedef struct {
    IrRegion *region;
    IrInst *loop; /* null if it is unreachable, and so is not in the region */
} LoopFront;

struct CoreState {
    RootFunction root;
    CurrentFunction current;
    VariableState **variables;    /* by id; null for the many that are never met */
    FunctionFacts *functions;     /* by function id */
    VariableList ordered_statics; /* those whose initializers must run in order */
    bool has_asked_if_helper;     /* IsHelperLane was called, so `discard` must demote */
    /* Counts what has been lowered that works only in inlined code. If this grows while a body is
     * lowered, that function must be inlined. */
    uint32_t inline_only_count;
    /* For each loop that is being lowered, in this function and its callers, where to build in
     * front of it. The outermost is first. */
    VEC(LoopFront) open_loops;
    uint32_t tracked_uses; /* how often tracked locals were made or accessed */

    Map value_types;   /* from a Type to its IrType */
    Map storage_types; /* from a Layout to its StorageType */
    Map formulas;      /* from a Formula's identity to its specialization constant */
    Map tables;        /* from a constant to the global that holds it, for a variable index */

    VEC(Place) arguments;    /* a stack of the arguments of the calls being lowered */
    VEC(TypedValue) pending; /* a stack of the values that convert.c takes leaves from */
    IrInst *previous;        /* what EXPR_PREVIOUS stands for */

    VEC(const Function *) unsearched; /* the work list of footprint.c */
    uint32_t searches;                /* how many searches footprint.c has begun */

    /* Counted against the limits. */
    uint32_t depth; /* of the recursion: see lower_descend */
    uint32_t calls; /* that are being lowered, each inside the one before */
    uint32_t steps; /* see lower_count_step */
};

VariableState *variable_state(Lowerer *l, const Variable *variable);

/* The place that a variable names. Its `kind` is null until the variable is bound. */
static inline Place *binding_of(Lowerer *l, const Variable *variable)
{
    return &variable_state(l, variable)->binding;
}

/* Counts a unit of work against the limit on instructions. Inlining can multiply work that folds to
 * nothing, so counting only the instructions that are made would not bound the time. */
static inline void lower_count_step(Lowerer *l)
{
    enum { STEPS_PER_INSTRUCTION = 4 };
    LIMIT_CHECK(l->context, INSTRUCTIONS, ++l->core->steps / STEPS_PER_INSTRUCTION, l->builder.loc);
}

/* Goes before each step of the recursion, such as an expression or a statement, to bound the
 * stack. */
static inline void lower_descend(Lowerer *l, Loc loc)
{
    l->builder.loc = loc;
    LIMIT_CHECK(l->context, LOWERING_DEPTH, ++l->core->depth, loc);
    lower_count_step(l);
}

/* Ends the step that lower_descend began. */
static inline void lower_ascend(Lowerer *l)
{
    l->core->depth--;
}

/* Loads the result of a call. Returns null for a void one, whose place has no kind. */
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

static inline void mark_precise(Lowerer *l, IrInst *value)
{
    l->module->census.has_precise = true;
    mark_value(value, IR_PRECISE);
}

/* type.c */

/* The member of a struct's storage type that holds a field. */
uint32_t storage_member_index(Lowerer *l, const Layout *layout, uint32_t field);
/* False for a bit field that shares its slot with the field before. */
bool opens_slot(const Record *record, uint32_t field);
/* Whether `x[0]` has the same value type as `x`, as for a float1 or a float1x4. */
bool is_own_part(const Type *type);
/* Whether a variable of this type is an alias of the object that it is given, and never a copy. */
bool is_bound_by_name(const Type *type);
/* Whether the type is or holds an object that is no resource, such as a ray query or a stream. */
bool is_uncopyable(Lowerer *l, const Type *type);

/* equality.c */

/* Compares two arrays of numbers, and gives one bool. */
IrInst *arrays_equal(Lowerer *l, const Type *type, IrInst *left, IrInst *right);

/* formula.c */

/* The specialization constant that computes a formula. */
IrInst *lower_formula(Lowerer *l, const Formula *formula);
/* The length of a sized array, as a uint. It may be a specialization constant. */
IrInst *lower_length(Lowerer *l, const Type *array);
/* An array that is as long as `array`, which may also be a long vector. */
const IrType *lower_array_type(Lowerer *l, const Type *array, const IrType *element,
                               uint32_t stride);
/* Ends the compilation if the type holds an array whose length is a specialization constant. `use`
 * completes the message "so it cannot be ...". */
void refuse_specialized(Lowerer *l, const Type *type, const char *use);

/* part.c */

IrInst *value_member(Lowerer *l, IrInst *value, const Type *type, uint32_t field);
IrInst *value_index(Lowerer *l, IrInst *value, const Type *type, IrInst *index);
IrInst *bit_field_extract(Lowerer *l, IrInst *slot, const Field *field);
IrInst *bit_field_insert(Lowerer *l, IrInst *slot, const Field *field, IrInst *value);
/* The same value. Under --keep-faults, the runner counts the padding of a bit field's slot as set.
 */
IrInst *mark_padding(Lowerer *l, IrInst *slot, const Field *field);
Place part_member(Lowerer *l, const Place *whole, uint32_t field);
Place part_index(Lowerer *l, const Place *whole, IrInst *index);

/* place.c */

/* As place_store, for a variable that ir_local made. */
void store_in_local(Lowerer *l, IrInst *local, const Type *type, IrInst *value);
bool place_is_value(const Place *place);
/* Reports a change to a place that `is_borrowed`. */
void refuse_change_to_borrowed(Lowerer *l);
/* Returns `part` with the flags and the owner of the place that it lies in. */
Place place_within(const Place *whole, Place part);

/* intrinsic/hit_object.c */

/* Stores a hit object that was just made, by making it in the place's variable. Returns false if
 * the value or the place is not of that form. */
bool hit_object_move(Lowerer *l, const Place *place, IrInst *value);
/* Makes each hit object in the place an empty one. */
void hit_object_clear(Lowerer *l, const Place *place);

/* memory.c */

bool place_is_memory(const Place *place);
/* Whether it is memory or a tracked local, either of which holds just what is stored in it. */
bool place_is_plain(const Place *place);
/* Whether it is an array too large to be moved element by element in straight code. */
bool is_moved_by_loop(const Type *type);
/* As place_load, for such an array. */
IrInst *load_by_loop(Lowerer *l, const Place *place);
/* As place_store, for such an array. */
void store_by_loop(Lowerer *l, const Place *place, IrInst *value);
/* As a load and a store, but a large array needs no temporary. */
void place_copy(Lowerer *l, const Place *to, const Place *from);

/* tracked.c */

/* Whether the options, the unit and the type let a local be tracked. */
bool can_track(Lowerer *l, const Type *type);
/* As place_new_local, for a type that can_track. The place has no pointer. */
Place place_new_tracked(Lowerer *l, const Type *type, const Name *name);
bool place_is_tracked(const Place *place);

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

/* Evaluates an expression whose value is not used. */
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
/* Lowers the body of a function whose parameters are bound. The result has no kind if the function
 * is void. A result that lies in read-only memory is not loaded yet, so that only the parts which
 * the caller uses will be. */
void lower_body(Lowerer *l, const Function *function, Place *result);

/* argument.c */

/* Evaluates a call's arguments, and pushes their places on the CoreState's `arguments`. */
void push_arguments(Lowerer *l, const Expr *call);
/* Binds each parameter, and clears the `kind` of each argument that needs no copying back. */
void bind_arguments(Lowerer *l, const Function *function, Place *arguments);
/* Whether the parameter is `groupshared` or has [[vk::ext_reference]]. */
bool parameter_asks_for_reference(const Variable *parameter);
/* Whether the parameter is always an alias of its argument, and never a copy. */
bool parameter_is_reference(Lowerer *l, const Variable *parameter);
/* Whether the function's writes to the parameter must be visible in the argument. */
bool writes_reach_argument(const Variable *parameter, const Place *argument);
void bind_copy(Lowerer *l, const Variable *parameter, const Place *argument);
/* Whether the parameter is `out` and starts with no value, and not with its argument's. */
bool parameter_starts_unset(const Lowerer *l, const Variable *parameter);
void bind_reference(Lowerer *l, const Variable *parameter, const Place *argument);
void copy_out(Lowerer *l, const Place *copy, const Place *argument);

/* call.c */

/* The result is as lower_body's. */
void lower_call(Lowerer *l, const Expr *call, Place *result);
/* As lower_body, with the function's scope and annotations. */
void inline_body(Lowerer *l, const Function *function, Loc call, Place *result);

/* function.c. A call's arguments are in `arguments` of the CoreState, from `first_argument` on. */

/* The IR function to call, which is lowered on first use. Null if the call is to be inlined. */
IrFunction *outlined_function(Lowerer *l, const Function *function, uint32_t first_argument);
/* Emits the OpFunctionCall, and the copies in and out. Returns null if there is no result. */
IrInst *call_outlined(Lowerer *l, const Function *function, IrFunction *outlined,
                      uint32_t first_argument);
void lower_export(Lowerer *l, const Function *function);

/* variable.c */

/* Called for each declaration: a `globallycoherent` resource may come from a descriptor heap, which
 * must then be coherent too. */
void note_coherence(Lowerer *l, const Type *type, Qualifiers qualifiers);
Place variable_place(Lowerer *l, const Variable *variable);
/* Binds a local or a parameter to a new variable of the function, which may be a tracked one. */
Place variable_allocate(Lowerer *l, const Variable *variable);
/* Whether the runner is to be told where the variable has no value, as --keep-faults asks. */
bool shows_unset(const Lowerer *l, const Variable *variable);
/* Tells it so of a variable that is bound to memory, if shows_unset. */
void variable_unset(Lowerer *l, const Variable *variable);
void variable_alias(Lowerer *l, const Variable *variable, const Expr *original);
void variable_define(Lowerer *l, const Variable *variable);
/* Runs the initializer of a variable that has its memory already. */
void variable_initialize(Lowerer *l, const Variable *variable);

/* static.c */

void statics_begin(Lowerer *l);
void statics_initialize(Lowerer *l);
/* Removes the statics that became globals from the root function's locals. */
void statics_end(Lowerer *l);
void static_local_define(Lowerer *l, const Variable *variable);
Place static_place(Lowerer *l, const Variable *variable);

/* debug.c, which does nothing without rich debug information. */

/* Opens the scope of one call, and returns the outer scope. */
uint32_t debug_enter_function(Lowerer *l, const Function *function, Loc call);
/* Opens the scope of a block, and returns the outer scope. */
uint32_t debug_enter_block(Lowerer *l, Loc loc);
/* Announces a variable to the debugger. `number` counts parameters from 1, and is 0 for a local. */
void debug_declare(Lowerer *l, const Variable *variable, const Place *place, uint32_t number);
/* Tells the debugger of a store, if the pointer leads into a variable that was announced. */
void debug_stored(Lowerer *l, IrInst *pointer, IrInst *value);
