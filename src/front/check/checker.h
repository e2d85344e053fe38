/* The checker's state, and what the files of this folder offer one another. */
#pragma once

#include "base/lasting.h"
#include "front/check/scope.h"

/* What a check_begin_X changes and its check_end_X puts back, beside the scope and the function. */
typedef struct {
    BufferBlock *block; /* the cbuffer being declared, or null */
    bool in_loop, in_switch;
    bool in_leaking_for; /* in the start of a `for` whose variables outlive it */
} Enclosure;

typedef struct {
    Scope *scope;
    Function *function;
    Enclosure enclosure;
} Frame;

/* What a replay starts afresh. */
typedef struct {
    uint32_t horizon;      /* names that namespaces got later than this are hidden */
    uint32_t open_structs; /* the methods of these wait in `methods` for the last closing brace */
    FunctionList methods;
    bool in_instance;         /* of a struct template, whose methods wait until they are used */
    bool has_named_dependent; /* since the latest struct began: see Scope.is_dependent */
    uint32_t unevaluated;     /* how many operands of `sizeof` and `decltype` are open */
} Surroundings;

/* A variable that has been given a value for the length of a call, and the one that it had. */
typedef struct {
    Variable *variable;
    const Scalar *outer;
} Binding;

struct Checker {
    Context *context;
    Unit *unit;
    Replayer replayer;
    Scope *scope;
    Function *function; /* whose body is being checked, or null */
    Enclosure enclosure;
    VEC(Frame) frames; /* one for each check_begin_X that has not ended */
    Surroundings around;

    Scope *global, *unknown;
    uint32_t symbol_count, search_count, join_count, unnamed_members;
    /* By name id: what the author last declared in a scope that is not forgotten, or else the
     * language's own symbol. */
    VEC(Symbol *) latest;
    Scope *spare_scopes;   /* linked by `parent` */
    Symbol *spare_symbols; /* linked by `previous` */
    Fields spare_fields;
    Map predeclared;     /* the symbols of the language, as each name is first met */
    VEC(Scope *) search; /* the scopes that one lookup has yet to visit */
    struct IntrinsicIndex *intrinsics;
    Set intrinsic_matches; /* by the name and the types of the arguments */
    Set signatures, instances;
    Set mentions;              /* instances again, by their arguments as they were written */
    uint32_t failed_instances; /* of functions whose signatures are not valid */
    uint32_t template_depth, matched_components;
    uint32_t omissions;             /* counts the parts that patterns have left out */
    Map shapes;                     /* the templates that have no name, by their kind */
    TemplateArguments deduced;      /* room for one deduction */
    VEC(NamedPack) named_packs;     /* that have yet to meet a `...` */
    Map deferred_defaults;          /* by the expression that stands for each */
    FunctionList wanted;            /* used, with bodies to be checked at the end of the file */
    VariableList undefined_statics; /* members that were declared without a value */
    Map defined_statics;
    Map buffer_members;    /* of the cbuffers inside namespaces, by name */
    Map builtin_variables; /* the attribute that declared each SPIR-V built-in, by its number */
    Map extension_types;   /* vk::ext_type, by its number */
    Map catalogues;        /* of very long lists of overloads, by their items */
    const Name *this_name;
    const Name *awaited_name; /* of the variable whose initializer is open, if it hides another */
    bool keeps_index;
    const struct Sighting *sightings; /* the latest */
    uint32_t sighting_count;
    const Type *answers[2]; /* what `std::is_same` gives, for false and true */
    VEC(Binding) bindings;  /* of the `constexpr` calls that are being evaluated */
    uint32_t constant_depth, constant_steps;
    uint32_t provisional_reads; /* counts what `evaluate` has read that a method may yet change */
    const Scalar *previous;     /* what EXPR_PREVIOUS stands for while a sequence is evaluated */
};

static inline Symbol *latest_symbol(const Checker *c, const Name *name)
{
    return name->id < c->latest.capacity ? c->latest.items[name->id] : NULL;
}

/* Whether the author has declared the name, in any scope that is not forgotten. */
static inline bool is_declared(const Checker *c, const Name *name)
{
    return latest_symbol(c, name) && latest_symbol(c, name)->home;
}

static inline bool expr_failed(const Expr *expr)
{
    return expr->type->kind == TYPE_ERROR;
}

/* An error or a placeholder: nothing can be said about it, and nothing should be. */
static inline bool type_is_unknown(const Type *type)
{
    return type->kind == TYPE_ERROR || type->kind == TYPE_PLACEHOLDER;
}

static inline const char *spelling_of(const Checker *c, const Type *type)
{
    return type_spelling(c->context, type);
}

/* unit.c */

/* Remembers where the checker stands. */
void frame_push(Checker *c);
/* Goes back to where the matching frame_push stood. */
void frame_pop(Checker *c);
Deferred check_defer(const Checker *c, uint32_t token);
void check_replay(Checker *c, Deferred text, Replay *replay);

/* name.c */

/* The `this` of the method being checked, or null. */
Variable *check_this(Checker *c);

/* expression.c */

static ALWAYS_INLINE Expr *expr_new(Checker *c, ExprKind kind, Loc loc, const Type *type)
{
    Expr *expr = memset(allocate_immutable(c->context, expr_size(kind)), 0, expr_size(kind));
    expr->kind = kind;
    expr->loc = loc;
    expr->type = type;
    return expr;
}

/* A node of its own with the same operands. */
Expr *expr_copy(Checker *c, const Expr *expr);
/* Reports an error and gives the expression that stands for it. */
Expr *expr_reject(Checker *c, Loc loc, const char *format, ...) PRINTF_LIKE(3, 4);
/* Tells a new node of one of its operands, so that its depth is known and limited. */
void expr_adopt(Checker *c, Expr *parent, const Expr *operand);
Expr *expr_unary(Checker *c, ExprKind kind, Loc loc, const Type *type, Expr *operand);
Expr *expr_binary(Checker *c, ExprKind kind, Loc loc, const Type *type, Expr *left, Expr *right);
/* The contents of a ConstantBuffer<T>, which stands for its T; anything else as it is. */
Expr *expr_contents(Checker *c, Expr *expr);
/* Whether any has the error type. */
bool any_failed(ExprList list);

/* chain.c */

/* Whether an operand is so deep that the next operator should not be built on top of it. */
bool chain_is_long(const Expr *operand);
/* Puts EXPR_PREVIOUS in place of a long operand and returns its sequence; otherwise returns null.
 */
Expr *chain_cut(Checker *c, Expr **operand);
/* Takes what chain_cut returned, and the node that was then built on the operand. */
Expr *chain_resume(Checker *c, Expr *sequence, Expr *next);
/* A lazy `?:` whose operands have been converted, and whose last is long. */
Expr *chain_choice(Checker *c, Loc loc, Expr *condition, Expr *if_true, Expr *if_false);

/* untyped.c */

/* Spans zero and the integers that some literal expressions are made of. */
typedef struct {
    int64_t least, most;
} LiteralRange;

/* Widens a range by an expression, if that is a `literal int`. */
LiteralRange literal_range(LiteralRange so_far, Expr *expr);
/* The first of int, uint and int64_t that holds the range. */
ScalarKind literal_range_scalar(LiteralRange range);
/* Gives an expression of a literal type another scalar type, in the same shape. */
Expr *literal_as(Checker *c, Expr *expr, ScalarKind scalar);

/* access.c */

Expr *select_field(Checker *c, Loc loc, Expr *base, uint32_t index);
/* A field, an inherited field, a static member or a swizzle. */
Expr *check_member(Checker *c, Loc loc, Expr *base, const Name *name);
/* The part of a struct that is its base of this type, as for `Base::field`. */
Expr *check_base(Checker *c, Loc loc, Expr *derived, const Type *base);

/* rank.c */

/* How bad an implicit conversion is. Zero is exact, and costs add up over a call's arguments. */
typedef uint64_t ConversionCost;
#define NO_CONVERSION UINT64_MAX
ConversionCost conversion_cost(Checker *c, const Type *from, const Type *to);
/* Whether one numeric type converts implicitly to another, whatever the cost. */
bool numbers_convert(const Type *from, const Type *to);
/* Whether an aggregate takes, with no cast, any other that has the same leaves. */
bool takes_any_layout(const Checker *c, const Type *type);
/* As conversion_cost, for an `out` or `inout` parameter. */
ConversionCost output_cost(Checker *c, const Type *argument, const Type *parameter, bool is_inout);
/* The part of a cost that DXC sees. The rest only breaks ties. */
ConversionCost cost_rank(ConversionCost cost);
ConversionCost cost_sum(ConversionCost a, ConversionCost b);
/* The type of a swizzle, a choice or an intrinsic's result. In DXC such a vector or matrix of
 * 32-bit halves is one of floats, which decides between overloads. */
const Type *derived_type(Checker *c, const Type *type);
/* The usual arithmetic conversion of two scalars. */
ScalarKind common_scalar(ScalarKind left, ScalarKind right);
/* The usual arithmetic conversion of two numeric types, or null if their shapes do not agree. */
const Type *common_type(Checker *c, const Type *left, const Type *right);
/* Whether one numeric type can be spread, truncated or rearranged into another. */
bool shape_converts(const Type *from, const Type *to);
/* Whether the leaves of `to` can be taken from the leading leaves of `from`. */
bool leaves_convert(Checker *c, const Type *from, const Type *to, bool must_be_equal);
/* As common_scalar, by C's rule: the wider of two integers or of two reals keeps its type. */
ScalarKind common_scalar_in_c(ScalarKind left, ScalarKind right);

typedef struct {
    Function *method;    /* null if there is none */
    Function *rival;     /* another that is as good, or null */
    ConversionCost cost; /* from the method's result onwards */
} Conversion;

/* The `operator T()`, of a struct or its bases, whose result converts best. */
Conversion find_conversion_operator(const Checker *c, const Type *from, const Type *to,
                                    bool is_cast);

/* convert.c */

/* The bools that an expression only widens to ints, as in `a & b`; otherwise the expression. */
Expr *as_bools(Expr *expr);
/* An implicit conversion. */
Expr *check_convert(Checker *c, Expr *expr, const Type *type);
/* Makes a conversion that is known to be valid, with no warning. */
Expr *convert_to(Checker *c, Expr *expr, const Type *type);

/* operator.c */

/* The scalar that the operator works in, or false after an error. It may replace the operator. */
bool working_scalar(Checker *c, Loc loc, Operator *op, const Type *left, const Type *right,
                    ScalarKind *scalar);
/* Whether it is a `*` that only glslang has: GLSL's, on matrices that are stored transposed. */
/* What `%` means between these operands, which have been converted. */
Operator remainder_operator(Checker *c, Loc loc, const Expr *left, const Expr *right);

/* shortlist.c */

enum { MANY_OVERLOADS = 32 };
/* Of more than MANY_OVERLOADS candidates, a list that holds all that can take the arguments. */
FunctionList shortlist(Checker *c, FunctionList candidates, ExprList arguments);

/* call.c */

/* Chooses among the candidates and the intrinsics of that name. With no object there must be one
 * or the other. */
Expr *check_call(Checker *c, const Callee *callee, ExprList arguments);
/* Whether check_call would find a function or an intrinsic that takes the arguments. */
bool check_can_call(Checker *c, const Callee *callee, ExprList arguments);
/* Calls `operator` + `spelling` if an operand is a struct that has it; otherwise null. */
Expr *call_operator(Checker *c, Loc loc, const char *spelling, Expr *left, Expr *right);

/* assign.c */

/* Whether it is a groupshared variable, or a part of one. */
bool expr_is_groupshared(const Expr *expr);
/* Reports what cannot be assigned to, and records that the variable below it is written. */
bool check_writable(Checker *c, Expr *target);
/* The place to pass for an `out` or `inout` parameter of this type. */
Expr *check_output(Checker *c, Expr *argument, const Type *type, bool is_inout);
/* The variable that a place is part of, or null. */
Variable *variable_below(Expr *place);
/* Records that the variable below a place may change. */
void mark_written(Expr *place);
/* Prepares the object of a method, or an `inout` argument of one, which may be any value. As in DXC
 * a `const` variable is changed like another; changes to a uniform or a temporary are lost. */
Expr *lend_to_method(Checker *c, Expr *value);
/* Whether naming it a second time gives the same place and does nothing else. */
bool is_repeatable(const Expr *place);

/* evaluate.c */

/* As a leaf of a numeric type. A `min16float` has 32 bits here, but a constant may keep only 16. */
Scalar convert_constant(const Checker *c, Scalar value, const Type *type);
/* The expression's leaves if it is a constant, and otherwise null. It reports nothing. */
const Scalar *evaluate(Checker *c, const Expr *expr);
/* Turns an expression into a constant if it is one that no method can change, and returns it. */
Expr *fold(Checker *c, Expr *expr);
/* As fold, where the language needs a constant: a `const` object has the value that it began with.
 */
Expr *fold_required(Checker *c, Expr *expr);
/* As fold, for a new node, but only if its own operands are known. */
Expr *fold_node(Checker *c, Expr *expr);
/* Reports what is not a constant integer; `what` is like "an array's length". */
bool check_constant_integer(Checker *c, Expr *expr, const char *what, int64_t *value);

/* constexpr.c */

/* As `evaluate`, for an EXPR_CALL. */
const Scalar *evaluate_call(Checker *c, const Expr *call);
/* Reports a `constexpr` variable that has no constant value. */
void check_constexpr_variable(Checker *c, const Variable *variable);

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
/* As `evaluate`, for an EXPR_INTRINSIC. */
const Scalar *evaluate_intrinsic(Checker *c, const Expr *expr);

/* intrinsic/object.c */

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

/* statement.c */

/* Whether control can reach the end of the statement. */
bool statement_can_finish(Checker *c, const Stmt *stmt);

/* qualifier.c */

#define ORIENTATIONS (QUALIFIER_ROW_MAJOR | QUALIFIER_COLUMN_MAJOR)
#define DIRECTIONS (QUALIFIER_IN | QUALIFIER_OUT)
#define SMOOTHINGS \
    (QUALIFIER_LINEAR | QUALIFIER_CENTROID | QUALIFIER_NOPERSPECTIVE | QUALIFIER_SAMPLE)
#define INTERPOLATIONS (SMOOTHINGS | QUALIFIER_NOINTERPOLATION)
#define PRIMITIVES                                                               \
    (QUALIFIER_POINT | QUALIFIER_LINE | QUALIFIER_TRIANGLE | QUALIFIER_LINEADJ | \
     QUALIFIER_TRIANGLEADJ)
#define MESH_ROLES \
    (QUALIFIER_VERTICES | QUALIFIER_INDICES | QUALIFIER_PRIMITIVES | QUALIFIER_PAYLOAD)
#define NORMALIZATIONS (QUALIFIER_UNORM | QUALIFIER_SNORM)
#define TYPE_QUALIFIERS (QUALIFIER_CONST | ORIENTATIONS | NORMALIZATIONS | QUALIFIER_COHERENT)

/* What is being declared, or what an attribute stands before. */
typedef enum {
    SUBJECT_GLOBAL,
    SUBJECT_LOCAL,
    SUBJECT_PARAMETER,
    SUBJECT_FIELD,
    SUBJECT_FUNCTION,
    SUBJECT_TYPE, /* a typedef, a cast's type or a template argument */
    SUBJECT_BLOCK,
    SUBJECT_STRUCT,
    SUBJECT_LOOP,
    SUBJECT_BRANCH,
    SUBJECT_STATEMENT,
} Subject;

const char *subject_description(Subject subject);
/* The lowest bit of a set, or zero. */
Qualifiers first_qualifier(Qualifiers qualifiers);
const char *first_qualifier_spelling(Qualifiers qualifiers);
/* Reports those that do not suit the subject, the type or each other, and returns the rest. */
Qualifiers check_qualifiers(Checker *c, const Declarator *d, Subject subject);
/* Gives a matrix that has no orientation the default one. */
Qualifiers check_orient(const Checker *c, const Type *type, Qualifiers qualifiers);
/* These do so too, and keep what glslang's rules need to know of the declaration. */
void orient_field(const Checker *c, Field *field, const Declarator *d);
void orient_variable(const Checker *c, Variable *variable, const Declarator *d);
/* Adds help if two buffers' types differ only in the order of matrices, which is not spelt. */
void explain_orders(Checker *c, const Type *given, const Type *wanted);
/* The qualifiers that a typedef hands on. */
Qualifiers orient_typedef(Checker *c, const Declarator *d, Qualifiers qualifiers);

/* attribute.c */

/* Reports what does not suit the subject, and returns a lasting copy of the rest, or null. */
const Annotations *check_annotations(Checker *c, const Annotations *annotations, Subject subject);

/* variable.c */

Variable *variable_new(Checker *c, const Declarator *d, Storage storage);
/* Reports a type that no variable, field or parameter can have, and returns the error type. */
const Type *check_value_type(Checker *c, const Declarator *d);
/* Under -Gec a shader may change a uniform: this gives each that it does a static copy. */
void check_written_uniforms(Checker *c);

/* portability.c: each warns of what DXC refuses in its argument. */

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

/* function.c */

typedef struct FunctionState {
    Scope *home;
    bool is_const; /* a method marked `const` */
    bool is_listed, is_defined;
    bool has_twin;      /* an overload whose parameters differ only in `written_scalar` */
    bool is_named;      /* some call has chosen it */
    bool is_bypassed;   /* an intrinsic has taken a call from it, and that has been said */
    VariableList unset; /* its locals that have no initializer */
    bool is_specialized, is_being_checked;
    bool is_constexpr;
    bool deduces_result; /* it is `auto`, and has the error type until its first `return` */
    bool has_returned;
    uint32_t earlier_errors; /* how many there were when its body began */
    uint32_t order;          /* see Surroundings.horizon; zero for a method */
    uint32_t last_join;      /* see overloads_join */
    const Instantiation *first_use;
    Deferred body;
    Instance *instance; /* null unless it came from a function template */
    Function *pattern;  /* of that template */
} FunctionState;

/* The parameters that the author wrote, which leaves out `this`. */
VariableList function_written_parameters(const Function *function);
/* Whether the written parameters have the same types, and the same ones are outputs. */
bool same_parameters(const Function *first, const Function *second);
/* Adds a function, or a template's pattern, to the overloads of its name. */
void check_add_overload(Checker *c, Function *function);
/* Makes a later signature, with its parameters' names, the one that defines the function. */
void check_adopt_signature(Checker *c, Function *function, const Function *signature);
/* Gives the function being checked what one of its statements requires. `annotations` may be null.
 */
void check_add_function_attributes(Checker *c, const Annotations *annotations);
/* The overload declared beside `sibling` whose `in` parameters have exactly the types of these
 * arguments, or null. It takes constant time, and finds no template. */
Function *check_find_exact(Checker *c, const Function *sibling, ExprList arguments);
/* Records that overload resolution chose this function. */
void check_use_function(Checker *c, Loc loc, Function *function);
/* Gives an `auto` function the type of what it returns. The value may be null. */
void check_deduce_result(Checker *c, Loc loc, Expr *value);
void check_replay_body(Checker *c, Function *function);

/* record.c */

/* A struct that is in no scope. Its own scope lies inside `parent`. */
const Type *struct_new(Checker *c, Scope *parent, const Name *full_name, Loc loc);
/* `struct { ... };` inside a struct, whose fields are named as if they were the outer one's. */
void check_unnamed_member(Checker *c, Declarator d);
/* Whether a method could change a value of this type even where it is `const`, as in DXC. */
bool type_can_change_itself(const Type *type);
/* Instantiates the type if it must, and reports it if it is still incomplete. */
bool check_complete(Checker *c, Loc loc, const Type *type);

/* deduce.c */

/* The instance of a function template that fits these arguments (without `this`), or null, in
 * silence. Only its signature exists until check_use_function is called. */
Function *check_deduce(Checker *c, Function *pattern, TemplateArguments given, ExprList arguments);
/* Breaks a tie between two candidates: a plain function beats a template's instance, and the
 * instance of a more specialized template beats that of a more general one. */
bool check_is_preferred(Checker *c, const Function *function, const Function *other);
/* Why check_deduce gave null, for a note. */
const char *check_explain_deduction(Checker *c, Function *pattern, TemplateArguments given,
                                    ExprList arguments);

/* template/function.c */

/* What a call passes for a parameter that it leaves out. */
Expr *check_default_argument(Checker *c, Loc loc, const Variable *parameter);

/* extension_type.c */

/* `vk::ext_type<number>` */
const Type *extension_type_find(Checker *c, uint32_t number);
/* A call of a [[vk::ext_type_def]] function defines a type and does nothing at run time. Any other
 * expression is returned as it is. */
Expr *check_extension_type_call(Checker *c, Expr *call);

/* predeclared.c */

/* What the language itself gives this name, or null. */
Symbol *predeclared_find(Checker *c, const Name *name);
/* A scope that holds the predeclared names which begin with `name::`. */
Scope *predeclared_scope(Checker *c, const Name *name);
void predeclared_offer_names(Checker *c, Speller *speller);
/* A struct that the language predeclares, such as "RayDesc". */
const Type *check_builtin_struct(Checker *c, const char *name);
