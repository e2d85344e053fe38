/* What the parser asks of the checker. The parser reads syntax, and these functions give it
 * meaning and build every node; none that builds a node returns null. A bad expression is
 * reported and becomes EXPR_ERROR. An operator on an operand of the error type gives another
 * EXPR_ERROR with no message, so that one mistake is reported once.
 *
 * Each check_begin_X is matched by a check_end_X, which restores the checker's scope. */
#pragma once

#include "front/ast/ast.h"

typedef struct Checker Checker;
typedef struct Scope Scope;
typedef struct Symbol Symbol;
typedef struct Template Template;
typedef struct Instance Instance;

typedef enum { ARGUMENT_TYPE, ARGUMENT_VALUE, ARGUMENT_TEMPLATE, ARGUMENT_PACK } ArgumentKind;

/* What stands between a template's angle brackets, or is bound to one of its parameters. */
typedef struct {
    Loc loc;
    ArgumentKind kind; /* means nothing if the type is an error or a placeholder */
    const Type *type;  /* the type argument, or the value's type; otherwise void */
    Qualifiers qualifiers;
    union {
        Scalar value;
        Template *generic; /* also of a type written as a bare name, such as `Texture2D` */
        const Instance *pack;
    };
} TemplateArgument;

typedef VEC(TemplateArgument) TemplateArguments;

/* One declared name, with the type and the specifiers of its declaration. `const int a, b[2];`
 * has two. */
typedef struct {
    Loc loc;          /* of the name, or else of the type */
    const Name *name; /* may be null */
    Scope *qualifier; /* of `A::name` */
    const Type *type;
    Qualifiers qualifiers;
    Qualifiers order;             /* of matrices: as stated, or else by the pragma; may be zero */
    Dependence dependence;        /* of its type, and then of its initializer */
    const Record *defined_struct; /* whose body stands in its specifiers, if any */
    bool is_auto, is_typedef, is_constexpr, states_order;
    uint8_t written_scalar;                   /* as in Variable */
    uint8_t payload_readers, payload_writers; /* the stages in `: read(...)` and `: write(...)` */
    Annotations annotations;
} Declarator;

/* The file (unit.c) */

typedef enum {
    REPLAY_TYPE,      /* gives `argument` */
    REPLAY_ARGUMENT,  /* gives `argument` */
    REPLAY_ARGUMENTS, /* gives `arguments` */
    REPLAY_DEFAULT,   /* gives `value`, the default of a function's parameter */
    REPLAY_STRUCT,    /* defines `argument.type` from its bases and members */
    REPLAY_SIGNATURE, /* gives `function`, with its body deferred, or null */
    REPLAY_VARIABLE,  /* gives `variable`, or null */
    REPLAY_MEMBER,    /* a member that is defined outside its struct */
    REPLAY_BODY,      /* of `function` */
} ReplayKind;

/* A request to parse tokens again, and its answer. Templates and the bodies of methods are kept
 * as tokens, and are replayed once their arguments or their struct are known. */
typedef struct {
    ReplayKind kind;
    uint32_t token;
    TemplateArgument argument;
    TemplateArguments arguments;
    Expr *value;
    Function *function;
    Variable *variable;
} Replay;

/* The only call from the checker back to the parser. */
typedef struct {
    struct Parser *parser;
    void (*replay)(struct Parser *parser, Replay *replay);
} Replayer;

Checker *check_begin_unit(Context *context, Replayer replayer);
/* Gives the checker to another job's Context, when a snapshot is resumed. Nothing else in check/
 * may keep a pointer to a Context. */
void check_move(Checker *c, Context *context);
/* Checks the bodies that waited for the end of the file. */
Unit *check_end_unit(Checker *c);
/* A guess, for a cache: whether two functions that nothing calls have an attribute or a semantic,
 * or are in the main file. */
bool check_has_several_entries(const Unit *unit);
/* Reports a feature, named in the plural, that is newer than the language in use. */
void check_language(Checker *c, Loc loc, Rule rule, const char *feature);
/* Warns of a feature, named in the plural, that is hlspv's own. */
void lint_dxc_extension(Checker *c, Loc loc, const char *feature);

/* What stands directly around the declaration being read, template parameters aside. */
typedef enum { INSIDE_NAMESPACE, INSIDE_STRUCT, INSIDE_FUNCTION } Inside;
Inside check_inside(const Checker *c);
/* The parser may reuse the result of a lookup for as long as this stays the same. */
const Scope *check_current_scope(const Checker *c);
/* The qualifier of `::name`. */
Scope *check_global_scope(const Checker *c);

/* Recording names for an editor (sighting.c). Each does nothing unless the job keeps an index. */

/* The current scope is in force after this place. */
void check_sight_scope(Checker *c, Loc loc);
/* A name that is being declared, or declared again. */
void check_sight_mention(Checker *c, const Declarator *d);
/* A dot, and the name after it, which is null if there is none yet. */
void check_sight_dot(Checker *c, Loc dot, const Expr *object, Loc loc, const Name *name);

/* Names (name.c) */

/* A name that has been looked up, with any template arguments applied. */
typedef struct {
    Loc loc;
    Qualifiers qualifiers;
    const Name *name;
    Scope *qualifier;
    Symbol *symbol; /* null if there is none */
    /* The error type means that something was reported, or depends on a placeholder. */
    const Type *type;               /* null unless it names a type */
    const Annotations *annotations; /* of an alias */
    Variable *variable;             /* the instance of a variable template */
    TemplateArguments arguments;    /* given to a function */
    Dependence dependence;          /* with that of its qualifier and its arguments */
    bool has_arguments;             /* even if there are none between its `<` and `>` */
    /* It is in parentheses, as in `(f)(x)`, which turns off argument-dependent lookup. */
    bool is_enclosed;
    /* It names a template and has no arguments, so it may be meant as a template template
     * argument. */
    bool is_bare_template;
} Named;

typedef enum {
    LOOKUP_ANY,
    LOOKUP_TYPE, /* before `::` and after `struct`, where variables and functions are passed over */
} LookupKind;

/* What the parser must know of a name to choose among the rules of its grammar. */
typedef enum {
    MEANS_NOTHING,
    MEANS_CONSTANT,
    MEANS_EFFECT_TYPE, /* of effects or subobjects, whose declarations are ignored */
    MEANS_OTHER,
} NameMeaning;

NameMeaning check_meaning(Checker *c, const Name *name, LookupKind kind);
/* Finds the symbol of a name, and returns whether a `<` after it would open template arguments. */
bool check_lookup(Checker *c, Named *named, LookupKind kind);
/* Completes a name that was looked up: gives it its type, or applies its template arguments,
 * which are null if there is no `<`. `ends_argument` says that the name is the end of a template
 * argument. */
void check_resolve(Checker *c, Named *named, const TemplateArguments *arguments,
                   bool ends_argument);
/* A fast path for check_lookup and check_resolve together, for a name with no `::` or `<` beside
 * it. Returns false if the name needs a search, or is a template or a pack. */
bool check_plain_name(Checker *c, Named *named);
/* Whether the unqualified name means a variable of ordinary data that can be used here, and that no
 * template declares. It reports nothing. */
bool check_is_plain_variable(Checker *c, const Name *name);
/* Whether the name is a type. A dependent or erroneous name counts if it could be one. */
bool check_names_type(const Named *named);
/* Whether it is a field or a variable. */
bool check_names_data(const Named *named);

/* How the operand of `decltype` was written, which matters to the result and which its tree does
 * not show. */
typedef enum { OPERAND_PLAIN, OPERAND_PARENTHESIZED, OPERAND_AFTER_DOT } OperandForm;

/* `decltype(operand)`, which can stand wherever the name of a type can. */
Named check_decltype(Checker *c, Expr *operand, OperandForm form);
/* The scope that `named::` opens. */
Scope *check_qualifier(Checker *c, const Named *named);
/* The name as a value. */
Expr *check_name(Checker *c, const Named *named);
/* Warns of a member of a dependent type that is used as a type with no `typename` before it. */
void check_missing_typename(Checker *c, const Named *named);
/* The name as the declarator's type, which gives it the qualifiers and attributes of an alias. */
const Type *check_type_name(Checker *c, const Named *named, Declarator *d);
/* The placeholder of the value parameter that the name stands for, or null. */
const Type *check_value_placeholder(const Named *named);
/* Whether `name(...)` calls a function of that name, and not the `operator()` of a value. */
bool check_names_callee(Checker *c, Named *named);

/* Namespaces (namespace.c) */

void check_begin_namespace(Checker *c, Loc loc, const Name *name);
void check_end_namespace(Checker *c);
void check_using_namespace(Checker *c, const Named *named);
void check_namespace_alias(Checker *c, Loc loc, const Name *alias, const Named *named);
void check_using_name(Checker *c, const Named *named);

/* Expressions */

Expr *expr_error(Checker *c, Loc loc);
Expr *expr_constant(Checker *c, Loc loc, const Type *type, Scalar value);
Expr *expr_string(Checker *c, Loc loc, const char *text, size_t length);
Expr *check_number(Checker *c, Loc loc, const Name *spelling);
Expr *check_character(Checker *c, Loc loc, const Name *spelling);
/* Appends a string token's text, without its quotes and escapes. */
void append_string_literal(Text *text, const Name *spelling);
Expr *check_variable(Checker *c, Loc loc, Variable *variable);
Expr *check_this_value(Checker *c, Loc loc);
/* The operand of `sizeof` or `decltype` never runs, so what it calls needs no body. */
void check_begin_unevaluated(Checker *c);
void check_end_unevaluated(Checker *c);

/* A field, an inherited field, a field of an unnamed member, a static member or a swizzle. */
Expr *check_data_member(Checker *c, Loc loc, Expr *object, const Name *name);
/* Whether the name is a field or a static member of the type or of one of its bases. */
bool check_is_data_member(Checker *c, const Type *type, const Name *name);
/* The methods of this name in the struct, or else in its nearest base that has any. Operators are
 * named like `operator+`, `operator[]` and `operator()`. */
FunctionList check_find_methods(Checker *c, const Type *type, const Name *name);
/* `object.Base::name`, called if `arguments` is not null. */
Expr *check_qualified_member(Checker *c, Expr *object, const Named *named,
                             const ExprList *arguments);
/* `ends_path` says that no member or further subscript follows. */
Expr *check_index(Checker *c, Loc loc, Expr *base, Expr *index, bool ends_path);
Expr *check_unary(Checker *c, Loc loc, Operator op, Expr *operand);
/* The operator is OPERATOR_ADD or OPERATOR_SUBTRACT. */
Expr *check_increment(Checker *c, Loc loc, Operator op, bool is_postfix, Expr *target);
Expr *check_binary(Checker *c, Loc loc, Operator op, Expr *left, Expr *right);
Expr *check_assign(Checker *c, Loc loc, Expr *target, Expr *value);
Expr *check_compound_assign(Checker *c, Loc loc, Operator op, Expr *target, Expr *value);
Expr *check_conditional(Checker *c, Loc loc, Expr *condition, Expr *if_true, Expr *if_false);
Expr *check_comma(Checker *c, Loc loc, Expr *left, Expr *right);
/* The type that a cast, a constructor or `sizeof` names, or the error type if no value has it. */
const Type *check_expression_type(Checker *c, Loc loc, const Type *type);
Expr *check_cast(Checker *c, Loc loc, const Type *type, Expr *operand);
/* `type(arguments)` */
Expr *check_construct(Checker *c, Loc loc, const Type *type, ExprList arguments);
Expr *check_sizeof(Checker *c, Loc loc, const Type *type);
Expr *check_braces(Checker *c, Loc loc, ExprList items);
/* Takes an expression or braces. An unsized array in `*type` gets its length. */
Expr *check_initializer(Checker *c, const Type **type, Expr *initializer);
/* Converts to a bool scalar. */
Expr *check_condition(Checker *c, Expr *expr);
/* Gives an untyped literal its default type, where no context decides, as in an expression
 * statement or the selector of a switch. */
Expr *check_default_type(Checker *c, Expr *expr);

/* What stands before a call's parentheses. */
typedef struct {
    Loc loc;
    const Name *name; /* an intrinsic in a namespace has its full name: `vk::RawBufferLoad` */
    Expr *object;     /* of `object.name(...)`, or null; `object(...)` calls `operator()` */
    /* What lookup found. With an object and no candidates, its type's methods are looked up.
     * A method with no object is called on `this`. */
    FunctionList candidates;
    TemplateArguments template_arguments;
    bool needs_template; /* only a template may be chosen, as in `f<>(...)` */
} Callee;

/* A call is dependent if the type of an argument is, or one of its template arguments. */
Expr *check_named_call(Checker *c, const Named *named, ExprList arguments, bool is_dependent);
Expr *check_method_call(Checker *c, const Callee *callee, ExprList arguments);

/* Statements (statement.c, switch.c) */

/* Opens the scope of a block, or of what the header of an `if`, a loop or a `switch` declares. */
void check_begin_scope(Checker *c);
void check_end_scope(Checker *c);
Stmt *check_block_statement(Checker *c, Loc loc, StmtList statements);
/* The body of an `if` or a loop, as one statement. */
Stmt *check_governed(Checker *c, Loc loc, StmtList statements);
Stmt *check_expression_statement(Checker *c, Expr *expr);
void check_variable_statement(Checker *c, Variable *variable, StmtList *into);
/* For `if (int x = value)`: takes the initializer from the variable, and assigns it instead. */
Expr *check_condition_variable(Checker *c, Variable *variable);
const Annotations *check_arm_attributes(Checker *c, const Annotations *annotations);
Stmt *check_if(Checker *c, Arm first);
void check_else_if(Checker *c, Stmt *stmt, Arm arm);
void check_else(Stmt *stmt, Stmt *otherwise);
/* `break`, `continue` or `discard`. */
Stmt *check_jump(Checker *c, StmtKind kind, Loc loc);
/* The value may be null. */
Stmt *check_return(Checker *c, Loc loc, Expr *value);
/* Gives a loop or a switch its attributes. For any other statement, which has none, pass null. */
void check_statement_attributes(Checker *c, Stmt *stmt, const Annotations *annotations);
/* The value of the condition of an `if constexpr`. */
bool check_constant_condition(Checker *c, const Expr *condition);
/* The message may be null. */
void check_static_assert(Checker *c, Loc loc, Expr *condition, const Expr *message);

void check_begin_loop(Checker *c);
Stmt *check_end_loop(Checker *c, Loc loc, LoopParts loop);
void check_begin_for_start(Checker *c);
/* Returns the first clause of a `for`, or null. Statements that must stand before the loop
 * instead are appended to `before`. */
Stmt *check_end_for_start(Checker *c, StmtList start, StmtList *before);

/* A switch while its cases are being read. */
typedef struct OpenSwitch OpenSwitch;

OpenSwitch *check_begin_switch(Checker *c, Loc loc, Expr *selector);
/* The value is null for `default`. */
void check_case(Checker *c, OpenSwitch *open, Loc loc, Expr *value);
/* Where the next statement of the switch belongs. */
StmtList *check_switch_body(OpenSwitch *open);
/* The variables that were declared before the first label are appended to `before`. */
Stmt *check_end_switch(Checker *c, OpenSwitch *open, StmtList *before);
/* Reports a `case` or a `default` that does not stand directly in a switch. */
void report_stray_label(Checker *c, Loc loc, const char *label);

/* Types, qualifiers and annotations (qualifier.c, attribute.c) */

/* Ends specifiers that state an order of matrices, or that stand where `#pragma pack_matrix` has
 * chosen the `packing` (orientation.c). */
void check_pack_matrix(Checker *c, Declarator *d, Qualifiers packing);
/* `unsigned type` */
const Type *check_unsigned(Checker *c, Loc loc, const Type *type);
/* A type with no name, as in a cast. */
TemplateArgument check_unnamed_type(Checker *c, Declarator d);
/* The length is null for `[]`. */
const Type *check_array(Checker *c, Loc loc, const Type *element, const TemplateArgument *length);
/* An array's length. If it depends on specialization constants, this sets `*formula` and returns
 * the length that their default values give. */
TemplateArgument check_length_argument(Checker *c, Expr *length, const Formula **formula);
/* Gives its formula to an array that check_array made with that default length. */
const Type *check_specialized_array(Checker *c, Loc loc, const Type *array, const Formula *length);

bool attribute_kind_find(const char *name, AttributeKind *kind);
/* Whether its one argument is a name that is not looked up, and is given as a string. */
bool attribute_takes_name(AttributeKind kind);
void report_unknown_attribute(Checker *c, Loc loc, const char *name);
/* Adds the attribute, if its arguments suit its row of attributes.def. */
void check_attribute(Checker *c, Annotations *annotations, Attribute attribute);
/* What the `[2]` of `register(t0[2])` adds to the number. */
uint32_t check_register_offset(Checker *c, Loc loc, Expr *value);
/* Adds the register, unless it repeats or contradicts an earlier one. */
void check_register(Checker *c, Annotations *annotations, RegisterAnnotation note);
/* Adds a stage to the member's `read(...)` or `write(...)`. The stage is null if there is none. */
void check_payload_access(Checker *c, Declarator *d, Loc loc, const Name *stage, bool is_write);
/* Adds an effect's annotation to the declarator, if its value is a string or a constant. */
void check_effect_annotation(Checker *c, Declarator *d, const Name *name, const Type *type,
                             Expr *value);
/* Whether the source's latest declaration of the name, in any scope, is a function or a template.
 */
bool check_names_own_code(const Checker *c, const Name *name);

/* Variables, buffers and typedefs (variable.c) */

/* Enters the scope of a qualified name, or reports the qualifier and drops it. */
void check_begin_declarator(Checker *c, Declarator *d);
void check_end_declarator(Checker *c);
/* A declaration that ends after its type. */
void check_lone_specifiers(Checker *c, const Declarator *d);
Variable *check_begin_variable(Checker *c, const Declarator *d);
/* Begins a variable that is in no scope, as a variable template's instance is. */
Variable *check_new_variable(Checker *c, const Declarator *d);
/* The initializer may be null. */
void check_end_variable(Checker *c, const Declarator *d, Variable *variable, Expr *initializer);
void check_begin_buffer(Checker *c, const Declarator *d, bool is_texture);
void check_end_buffer(Checker *c);
void check_typedef(Checker *c, const Declarator *d);

/* Functions (function.c) */

/* Whether a parameter's default argument is parsed only when a call needs it, as in a template. */
bool check_defers_defaults(const Checker *c);
/* Returns an expression that stands for the default argument which starts at this token. */
Expr *check_defer_default(Checker *c, Loc loc, uint32_t token);
Variable *check_parameter(Checker *c, const Declarator *d, Expr *default_value);
/* Brings the parameters into view for the type after a `->`, until check_end_scope. */
void check_begin_trailing_result(Checker *c, const Declarator *d, VariableList parameters);
/* A function that is in no scope yet. The declarator's type is its result. */
Function *check_signature(Checker *c, const Declarator *d, VariableList parameters, bool is_const);
/* Returns the function that the signature declares, which may be an earlier one. */
Function *check_declare_function(Checker *c, const Declarator *d, Function *signature,
                                 bool has_body);
/* A prototype in a block declares a function of the namespace around it. */
void check_declare_local_function(Checker *c, const Declarator *d, Function *signature);
/* Says whether the body that starts at this token must wait, and if so arranges its replay. */
bool check_defer_body(Checker *c, Function *function, uint32_t token);
/* Records where the body of a template's instance starts, to be replayed if it is used. */
void check_instance_body(Checker *c, Function *function, uint32_t token);
void check_begin_body(Checker *c, Function *function);
void check_end_body(Checker *c, Function *function, Stmt *body, Loc end);

/* Structs and enums (record.c) */

typedef enum {
    TAG_MENTIONED, /* `struct S s;` */
    TAG_DECLARED,  /* `struct S;` */
    TAG_DEFINED,
} TagUse;

/* The struct that `struct name` means here. The tag's name may be null. */
const Type *check_struct_tag(Checker *c, const Declarator *tag, TagUse use, bool is_interface);
/* Says whether the body that starts at this token waits until the struct is needed. */
bool check_defer_struct(Checker *c, const Type *type, uint32_t token);
void check_begin_struct(Checker *c, const Type *type);
void check_inherit(Checker *c, const Type *type, Loc loc, const Type *base);
/* The width is null unless it is a bit field. */
void check_field(Checker *c, const Declarator *d, Expr *width);
void check_end_struct(Checker *c, const Type *type);

/* The declarator's type is the underlying one, or null. */
const Type *check_enum(Checker *c, const Declarator *d, bool is_scoped);
/* The type after `enum`, which must be one. */
const Type *check_enum_mention(Checker *c, Loc loc, const Type *type);
void check_begin_enum(Checker *c, const Type *type);
/* The value is null if it is one more than the last. */
void check_enumerator(Checker *c, const Declarator *d, Expr *value);
void check_end_enum(Checker *c);

/* Templates (template.c) */

/* Tokens to be parsed later, with the scope and the horizon that decide which names they see. */
typedef struct {
    uint32_t token; /* zero for none */
    uint32_t horizon;
    Scope *scope;
} Deferred;

typedef struct {
    const Name *name; /* may be null */
    Loc loc;
    ArgumentKind kind; /* of its argument, or of each one in its pack */
    bool is_pack;
    const Type *type;       /* of a value; null if it depends on other parameters */
    uint32_t type_token;    /* of a value */
    uint32_t default_token; /* zero for none */
    const struct TemplateForm *default_form; /* if a later declaration gave the default */
} TemplateParameter;

typedef VEC(TemplateParameter) TemplateParameters;

/* One `template <...>` and the declaration that follows it. */
typedef struct TemplateForm {
    TemplateParameters parameters;
    Scope *placeholders; /* where the parameters are declared while the declaration is read */
    Deferred text;
    /* Of a specialization, or of the struct that a member belongs to: the arguments after its name,
     * and the token of their `<`. */
    TemplateArguments pattern;
    uint32_t pattern_token;
    uint32_t earlier_omissions; /* Checker.omissions, as the form began */
    bool is_whole;              /* its patterns leave nothing out */
} TemplateForm;

typedef enum {
    TEMPLATE_FUNCTION,
    TEMPLATE_STRUCT,
    TEMPLATE_ALIAS,
    TEMPLATE_VARIABLE,
    TEMPLATE_VECTOR,
    TEMPLATE_MATRIX,
    TEMPLATE_OBJECT,
    TEMPLATE_SPIRV_TYPE,
    TEMPLATE_SPIRV_OPAQUE_TYPE,
    TEMPLATE_INTEGRAL_CONSTANT,
    TEMPLATE_LITERAL,
    TEMPLATE_EXTENSION_TYPE,
    TEMPLATE_RESULT_ID,
    TEMPLATE_IS_SAME,
    /* These have no name, and give a shape to the arguments of an Instance. */
    TEMPLATE_ARRAY,     /* an element, and a length unless it is `[]` */
    TEMPLATE_APPLIED,   /* a template that is itself a parameter, and then its arguments */
    TEMPLATE_EXPANSION, /* the pattern before a `...` */
    TEMPLATE_PACK,      /* what a pack holds */
} TemplateKind;

/* Opens the scope of one header's parameters, and returns its empty form. */
TemplateForm check_begin_template(Checker *c);
void check_end_template(Checker *c);
/* Adds a parameter to the form, and declares it as a placeholder. */
void check_template_parameter(Checker *c, TemplateForm *form, TemplateParameter parameter);
/* Moves into the scope of `A::name` until the template ends, keeping its parameters in view. */
void check_enter_qualifier(Checker *c, Scope *qualifier);
/* Declares or specializes a struct, alias or variable template, whose replay starts at
 * `form->text.token`. */
void check_template(Checker *c, TemplateKind kind, const Declarator *d, TemplateForm *form,
                    bool is_definition);
/* Tells an editor of a form that has just been declared, and how to read what it skipped. */
void check_sight_template(Checker *c, const Declarator *d, const TemplateForm *form,
                          ReplayKind replay);
void check_function_template(Checker *c, const Declarator *d, Function *pattern, TemplateForm *form,
                             bool has_body);
/* `template <typename T> ... S<T>::name ...`, where `owner` is the pattern `S<T>`. */
void check_member_template(Checker *c, Loc loc, const Type *owner, TemplateForm *form);
/* The function that `template <> signature` defines. */
Function *check_function_specialization(Checker *c, const Declarator *d, Function *signature,
                                        TemplateArguments given, bool has_body);
/* Warns if DXC would not take the expression for a constant in a template's arguments. */
void lint_dxc_template_value(Checker *c, const Expr *value);
/* An expression as a template's argument or an array's length; `what` is for the message. */
TemplateArgument check_value_argument(Checker *c, Expr *value, const char *what);
/* `template struct S<int>;` */
void check_explicit_instance(Checker *c, TemplateArgument type);
/* The bare name of a template as the argument of another. */
TemplateArgument check_template_as_argument(const Named *named);

/* Packs (pack.c) */

typedef struct PackWalk PackWalk;

/* Marks the start of an element of a list, or of anything that must expand the packs it names. */
uint32_t check_pack_mark(const Checker *c);
/* Takes the packs that have been named since the mark. Returns null if their members are not known,
 * as in a pattern, or after an error. */
PackWalk *check_expansion(Checker *c, Loc ellipsis, uint32_t mark);
/* Moves the packs on to their next members, and returns false after the last. */
bool check_next_in_expansion(Checker *c, PackWalk *walk);
/* Reports a pack that has been named since the mark, with no `...` to expand it. */
void check_packs_expanded(Checker *c, uint32_t mark);
/* The pattern of `element...`. */
const Type *check_expansion_pattern(Checker *c, TemplateArgument element);
/* Gives the declarator's name to the parameters that `type... name` became. */
void check_parameter_pack(Checker *c, const Declarator *d, VariableList members);
/* `sizeof...(name)` */
Expr *check_pack_size(Checker *c, Loc loc, const Name *name);
