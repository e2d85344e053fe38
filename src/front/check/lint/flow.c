/* What is read, or left to the caller, before it is written: locals with no initializer, and `out`
 * parameters. A body is walked in order with a bit for each of their components, 64 at a time.
 *
 * Conditions may be related in ways that are not seen here, as in `if (c) x = 1; if (c) use(x);`.
 * So a read is reported only if nothing can have written it, or if some branch leads to it for
 * certain, and writes nothing on the way. */
#include "front/ast/intrinsic.h"
#include "front/check/expression/expression.h"
#include "front/check/lint/lint.h"

typedef uint64_t Bits;
enum { BITS_PER_WALK = 64, MOST_WALKS = 16 };

typedef struct {
    const Variable *variable;
    uint32_t first_bit;
    uint32_t width; /* a bit for each leaf, or one for them all */
    Loc branch;     /* the latest that had a side on which it stayed unwritten */
} Tracked;

/* What holds at one point of the body. All zeros is a point that is never reached. */
typedef struct {
    bool is_reached;
    Bits written; /* on some path to here */
    Bits bare;    /* unwritten after some branch that must lead here */
} State;

typedef struct {
    Checker *checker;
    const Function *function;
    Tracked *tracked;
    uint32_t count, bit_count;
    State now;
    State *after_break, *after_continue;
    Bits touched; /* written since the innermost construct began */
    Bits in_loop; /* written anywhere in the outermost loop */
    Bits waiting; /* bare before a construct around this point, though some path writes them */
    Bits reported;
    uint32_t jumps, loop_depth;
    bool is_rehearsal; /* a walk of a loop that only finds what it writes */
} Flow;

/* The components that an expression names. */
typedef struct {
    const Tracked *tracked; /* null if it is not part of a tracked variable */
    uint32_t first_bit;
    Bits bits;
    bool is_exact; /* false if it is only somewhere among them */
} Part;

static void walk_expr(Flow *f, const Expr *expr);
static void walk_stmt(Flow *f, const Stmt *stmt);

static Bits bit_range(uint32_t first, uint32_t count)
{
    return count ? UINT64_MAX >> (BITS_PER_WALK - count) << first : 0;
}

static Part whole_variable(const Flow *f, const Variable *variable)
{
    for (uint32_t i = 0; !variable->initializer && !variable->is_global && i < f->count; i++) {
        const Tracked *tracked = &f->tracked[i];
        if (tracked->variable == variable) {
            return (Part){tracked, tracked->first_bit,
                          bit_range(tracked->first_bit, tracked->width),
                          tracked->width == variable->type->leaf_count};
        }
    }
    return (Part){0};
}

static Part narrow(Part whole, uint32_t first_leaf, const Type *type)
{
    if (whole.is_exact) {
        whole.first_bit += first_leaf;
        whole.bits = bit_range(whole.first_bit, type->leaf_count);
    }
    return whole;
}

static Part swizzle_of(Part whole, const Expr *swizzle)
{
    if (!whole.is_exact)
        return whole;
    whole.bits = 0;
    for (uint32_t i = 0; i < swizzle->swizzle.count; i++) {
        uint32_t component = swizzle->swizzle.components[i];
        uint32_t leaf = component / 4 * swizzle->swizzle.base->type->columns + component % 4;
        whole.bits |= bit_range(whole.first_bit + leaf, 1);
    }
    return whole;
}

/* Walks what must be evaluated to find a place, and says which components it is. */
static Part walk_place(Flow *f, const Expr *expr)
{
    const Expr *base = expr_operand(expr, 0);
    if (expr->kind == EXPR_VARIABLE)
        return whole_variable(f, expr->variable);
    bool is_cast = expr->kind == EXPR_CONVERT && expr->is_place;
    if (!is_cast && expr->kind != EXPR_MEMBER && expr->kind != EXPR_SWIZZLE &&
        expr->kind != EXPR_INDEX) {
        walk_expr(f, expr);
        return (Part){0};
    }
    Part whole = walk_place(f, base);
    whole.is_exact &= base->kind != EXPR_SWIZZLE && !is_cast;
    if (is_cast)
        return whole;
    if (expr->kind == EXPR_MEMBER)
        return narrow(whole, base->type->record->fields.items[expr->member.field].first_leaf,
                      expr->type);
    if (expr->kind == EXPR_SWIZZLE)
        return swizzle_of(whole, expr);
    const Expr *index = expr->binary.right;
    walk_expr(f, index);
    whole.is_exact &= index->kind == EXPR_CONSTANT && !base->type->length &&
                      index->values[0].bits < type_index_count(base->type);
    return whole.is_exact
               ? narrow(whole, (uint32_t)index->values[0].bits * expr->type->leaf_count, expr->type)
               : whole;
}

/* Reporting */

/* DXC follows scalars alone. */
static bool is_scalar(const Variable *variable)
{
    return variable->type->kind == TYPE_SCALAR || variable->type->kind == TYPE_ENUM;
}

static Warning warning_for(const Flow *f, const Variable *variable, bool is_certain, Loc loc)
{
    if (is_scalar(variable) && variable->storage == STORAGE_PARAMETER)
        return WARNING_PARAMETER_USAGE;
    Warning in_dxc = is_certain ? WARNING_UNINITIALIZED_SCALAR : WARNING_SOMETIMES_SCALAR;
    if (is_scalar(variable) && lint_is_on(f->checker, in_dxc, loc))
        return in_dxc;
    return is_certain ? WARNING_UNINITIALIZED : WARNING_SOMETIMES_UNINITIALIZED;
}

/* Says whether to report on a variable, which is done once. */
static bool begin_report(Flow *f, const Tracked *tracked, Warning warning, Loc loc)
{
    Bits all = bit_range(tracked->first_bit, tracked->width);
    if (f->is_rehearsal || !f->now.is_reached || (f->reported & all) ||
        !lint_is_on(f->checker, warning, loc))
        return false;
    f->reported |= all;
    return true;
}

/* `what` is like "'x' is read". Where only some paths are at fault, the warning is at their branch.
 */
static void report(const Flow *f, Warning warning, Part part, Loc loc, const char *what)
{
    Context *context = f->checker->context;
    const Variable *variable = part.tracked->variable;
    if ((part.bits & f->now.bare & ~f->now.written) || !part.tracked->branch) {
        diag_warning(context, warning, loc, "%s before it is written", what);
    } else {
        diag_warning(context, warning, part.tracked->branch,
                     "after one side of this branch, %s before it is written", what);
        diag_note(context, loc, "that happens here");
    }
    diag_note(context, variable->loc, "'%s' is declared here", variable->name->text);
    if (variable->storage == STORAGE_PARAMETER)
        diag_help(context,
                  "an 'out' parameter has no value at first; an 'inout' one has the caller's");
}

static void read_part(Flow *f, Part part, const Expr *expr)
{
    if (!part.tracked || !(part.bits & f->now.bare))
        return;
    const Variable *variable = part.tracked->variable;
    bool is_certain = !(part.bits & f->now.written);
    bool is_all_bare = !(part.bits & ~f->now.bare);
    /* A struct is often copied with members that nothing needs. */
    if (!is_all_bare && (!part.is_exact || !type_is_numeric(expr->type)))
        return;
    Warning warning = is_all_bare ? warning_for(f, variable, is_certain, expr->loc)
                                  : WARNING_PARTLY_UNINITIALIZED;
    if (!begin_report(f, part.tracked, warning, expr->loc))
        return;
    bool is_whole = is_all_bare && expr->kind == EXPR_VARIABLE;
    report(f, warning, part, expr->loc,
           string_format(f->checker->context, "%s'%s' is read", is_whole ? "" : "part of ",
                         variable->name->text));
}

static void write_part(Flow *f, Part part)
{
    f->now.written |= part.bits;
    f->now.bare &= ~part.bits;
    f->touched |= part.bits;
}

/* The first member of a type, at any depth, that has a semantic and is wholly bare. */
static const Field *find_bare_output(const Flow *f, const Type *type, uint32_t first_bit)
{
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->record->fields.count; i++) {
        const Field *field = &type->record->fields.items[i];
        Bits bits = bit_range(first_bit + field->first_leaf, field->type->leaf_count);
        if (field->annotations && field->annotations->semantic && bits && !(bits & ~f->now.bare))
            return field;
        const Field *inner =
            bits ? find_bare_output(f, field->type, first_bit + field->first_leaf) : NULL;
        if (inner)
            return inner;
    }
    return NULL;
}

/* A struct that the function hands back. */
static void leave_members(Flow *f, Part part, const Type *type, Loc loc)
{
    const Field *field = part.is_exact ? find_bare_output(f, type, part.first_bit) : NULL;
    if (field && begin_report(f, part.tracked, WARNING_UNWRITTEN_OUTPUT, loc)) {
        diag_warning(f->checker->context, WARNING_UNWRITTEN_OUTPUT, loc,
                     "the output '%s' of '%s' can be left unwritten here", field->name->text,
                     part.tracked->variable->name->text);
        diag_note(f->checker->context, field->loc, "it is declared here");
    }
}

static Warning warning_for_leaving(const Variable *parameter)
{
    if (is_scalar(parameter))
        return WARNING_PARAMETER_USAGE;
    bool has_semantic = parameter->annotations && parameter->annotations->semantic;
    return has_semantic ? WARNING_UNWRITTEN_OUTPUT : WARNING_UNWRITTEN_PARAMETER;
}

static void leave_function(Flow *f, Loc loc)
{
    for (uint32_t i = 0; i < f->count; i++) {
        const Variable *variable = f->tracked[i].variable;
        if (variable->storage != STORAGE_PARAMETER ||
            attribute_find(variable->annotations, ATTRIBUTE_MAYBE_UNUSED))
            continue;
        Part part = whole_variable(f, variable);
        Warning warning = warning_for_leaving(variable);
        if (part.bits & ~f->now.bare) {
            leave_members(f, part, variable->type, loc);
        } else if (begin_report(f, part.tracked, warning, loc)) {
            report(f, warning, part, loc,
                   string_format(f->checker->context, "'%s' goes back to the caller",
                                 variable->name->text));
        }
    }
}

/* Expressions */

/* An argument that a call may change. `inout` is often written for `out`, so only where DXC warns
 * is it taken to be read. */
static Part walk_output(Flow *f, const Expr *argument, bool is_read)
{
    Part part = walk_place(f, argument);
    if (is_read && part.tracked && is_scalar(part.tracked->variable) &&
        part.tracked->variable->storage == STORAGE_PARAMETER)
        read_part(f, part, argument);
    return part;
}

static void walk_call(Flow *f, const Expr *call)
{
    Part outputs = {0};
    VEC_FOR (i, &call->call.arguments) {
        const Variable *parameter = call->call.function->parameters.items[i];
        const Expr *argument = call->call.arguments.items[i];
        if ((parameter->qualifiers & QUALIFIER_OUT) ||
            attribute_find(parameter->annotations, ATTRIBUTE_EXT_REFERENCE))
            outputs.bits |=
                walk_output(f, argument, !(~parameter->qualifiers & (QUALIFIER_IN | QUALIFIER_OUT)))
                    .bits;
        else
            walk_expr(f, argument);
    }
    write_part(f, outputs);
}

static bool is_intrinsic_output(const Expr *call, uint32_t index)
{
    uint32_t row = call->intrinsic.row;
    const Type *object =
        intrinsic_receivers(row) == ON_NOTHING ? NULL : call->intrinsic.arguments.items[0]->type;
    Signature signature = intrinsic_signature(row, object);
    return signature_parameter(&signature, index).flags & (PARAMETER_OUT | PARAMETER_REFERENCE);
}

static void walk_intrinsic(Flow *f, const Expr *call)
{
    Part outputs = {0};
    VEC_FOR (i, &call->intrinsic.arguments) {
        const Expr *argument = call->intrinsic.arguments.items[i];
        Part part = walk_place(f, argument);
        if (part.tracked && argument->is_place && is_intrinsic_output(call, i))
            outputs.bits |= part.bits;
        else
            read_part(f, part, argument);
    }
    write_part(f, outputs);
}

/* The operands after the first may not be evaluated, or may be and go unused. */
static void walk_choice(Flow *f, const Expr *expr)
{
    walk_expr(f, expr_operand(expr, 0));
    Bits bare = f->now.bare;
    Bits touched = f->touched;
    Bits waiting = f->waiting;
    f->waiting |= bare & f->now.written;
    f->touched = 0;
    f->now.bare &= ~f->now.written;
    for (uint32_t i = 1; expr_operand(expr, i); i++)
        walk_expr(f, expr_operand(expr, i));
    f->now.bare = bare & ~f->touched;
    f->waiting = waiting;
    f->touched |= touched;
}

static void walk_expr(Flow *f, const Expr *expr)
{
    /* Most variables are written soon after they are declared, and the rest of a body is skimmed.
     */
    if (!(f->now.bare | f->waiting))
        return;
    switch (expr->kind) {
    case EXPR_CONSTANT: break;
    case EXPR_VARIABLE:
    case EXPR_MEMBER:
    case EXPR_SWIZZLE:
    case EXPR_INDEX: read_part(f, walk_place(f, expr), expr); break;
    case EXPR_ASSIGN:
        walk_expr(f, expr->binary.right);
        write_part(f, walk_place(f, expr->binary.left));
        break;
    case EXPR_CALL: walk_call(f, expr); break;
    case EXPR_INTRINSIC: walk_intrinsic(f, expr); break;
    case EXPR_SHORT_CIRCUIT:
    case EXPR_CONDITIONAL:
    case EXPR_SELECT:
    case EXPR_CASCADE: walk_choice(f, expr); break;
    case EXPR_CONVERT:
        if (expr->type->kind == TYPE_VOID)
            walk_place(f, expr->unary.operand);
        else
            walk_expr(f, expr->unary.operand);
        break;
    default: /* an update too: `x += 1` gives no value to what had none */
        for (uint32_t i = 0; expr_operand(expr, i); i++)
            walk_expr(f, expr_operand(expr, i));
    }
}

/* Statements */

static void join(State *into, State other)
{
    if (other.is_reached)
        *into = (State){true, into->written | other.written, into->bare | other.bare};
}

/* The state on one side of a branch, which earlier branches need not lead to. */
static State one_way(State state)
{
    state.bare &= ~state.written;
    return state;
}

/* Remembers a branch for the variables that this side of it leaves with nothing written. */
static void end_side(Flow *f, State side, Loc branch)
{
    Bits unwritten = side.bare & ~side.written;
    for (uint32_t i = 0; unwritten && i < f->count; i++) {
        if (unwritten & bit_range(f->tracked[i].first_bit, f->tracked[i].width))
            f->tracked[i].branch = branch;
    }
}

static void jump(Flow *f, State *target)
{
    if (target)
        join(target, f->now);
    f->now = (State){0};
    f->jumps++;
}

/* Whether a condition is known to have this value. */
static bool is_always(const Flow *f, const Expr *condition, bool truth)
{
    const Scalar *known = evaluate(f->checker, condition);
    return known && scalar_is_true(*known) == truth;
}

static void walk_branch(Flow *f, const Stmt *stmt)
{
    State after = {0};
    VEC_FOR (i, &stmt->branch.arms) {
        const Arm *arm = &stmt->branch.arms.items[i];
        walk_expr(f, arm->condition);
        State skipped = one_way(f->now);
        f->now = is_always(f, arm->condition, false) ? (State){0} : skipped;
        walk_stmt(f, arm->body);
        end_side(f, f->now, arm->loc);
        join(&after, f->now);
        f->now = is_always(f, arm->condition, true) ? (State){0} : skipped;
    }
    walk_stmt(f, stmt->branch.otherwise);
    end_side(f, f->now, VEC_LAST(&stmt->branch.arms).loc);
    join(&f->now, after);
}

static void leave_unless(Flow *f, const Expr *condition)
{
    if (!condition)
        return;
    walk_expr(f, condition);
    f->now = one_way(f->now);
    if (!is_always(f, condition, true))
        join(f->after_break, f->now);
}

static void walk_iteration(Flow *f, const LoopParts *loop)
{
    State after = {0};
    State continued = {0};
    State *outer_break = f->after_break;
    State *outer_continue = f->after_continue;
    f->after_break = &after;
    f->after_continue = &continued;
    f->loop_depth++;
    if (!loop->tests_last)
        leave_unless(f, loop->condition);
    walk_stmt(f, loop->body);
    join(&f->now, continued);
    if (loop->step)
        walk_expr(f, loop->step);
    if (loop->tests_last)
        leave_unless(f, loop->condition);
    f->loop_depth--;
    f->after_break = outer_break;
    f->after_continue = outer_continue;
    f->now = after;
}

/* What an earlier iteration may have written counts as written. One rehearsal serves all the loops
 * within, so that nesting costs no more. */
static void walk_loop(Flow *f, const LoopParts *loop)
{
    walk_stmt(f, loop->start);
    if (!f->loop_depth) {
        State before = f->now;
        f->in_loop = 0;
        f->is_rehearsal = true;
        walk_iteration(f, loop);
        f->is_rehearsal = false;
        f->in_loop = f->touched;
        f->now = before;
    }
    write_part(f, (Part){.bits = f->in_loop});
    walk_iteration(f, loop);
}

/* With no `default`, the cases are taken to cover every value that the author expects. */
static void walk_switch(Flow *f, const Stmt *stmt)
{
    walk_expr(f, stmt->selection.selector);
    State entry = one_way(f->now);
    State after = {0};
    State *outer_break = f->after_break;
    f->after_break = &after;
    VEC_FOR (i, &stmt->selection.cases) {
        if (i == 0)
            f->now = (State){0};
        join(&f->now, entry);
        const StmtList *body = &stmt->selection.cases.items[i].body;
        VEC_FOR (j, body)
            walk_stmt(f, body->items[j]);
    }
    f->after_break = outer_break;
    join(&f->now, after);
    end_side(f, (State){.bare = f->now.bare & entry.bare}, stmt->loc);
    /* Which case a constant takes is not worked out. */
    if (evaluate(f->checker, stmt->selection.selector))
        f->now = one_way(f->now);
}

/* What was bare before a construct is bare after it, if no path writes it or leaves early. */
static void walk_construct(Flow *f, const Stmt *stmt)
{
    Bits bare = f->now.bare;
    Bits touched = f->touched;
    Bits waiting = f->waiting;
    uint32_t jumps = f->jumps;
    f->waiting |= bare & f->now.written;
    f->touched = 0;
    if (stmt->kind == STMT_IF)
        walk_branch(f, stmt);
    else if (stmt->kind == STMT_LOOP)
        walk_loop(f, &stmt->loop);
    else
        walk_switch(f, stmt);
    if (f->jumps == jumps && f->now.is_reached)
        f->now.bare |= bare & ~f->touched;
    f->waiting = waiting;
    f->touched |= touched;
}

static void walk_declaration(Flow *f, const Variable *variable)
{
    if (variable->initializer) {
        walk_expr(f, variable->initializer);
        return;
    }
    Bits bits = whole_variable(f, variable).bits;
    f->now.written &= ~bits;
    f->now.bare |= bits;
}

static void walk_return(Flow *f, const Stmt *stmt)
{
    if (stmt->expr) {
        Part part = walk_place(f, stmt->expr);
        read_part(f, part, stmt->expr);
        leave_members(f, part, stmt->expr->type, stmt->loc);
    }
    leave_function(f, stmt->loc);
    jump(f, NULL);
}

static void walk_stmt(Flow *f, const Stmt *stmt)
{
    if (!stmt)
        return;
    switch (stmt->kind) {
    case STMT_BLOCK:
        VEC_FOR (i, &stmt->block)
            walk_stmt(f, stmt->block.items[i]);
        break;
    case STMT_EXPRESSION: walk_expr(f, stmt->expr); break;
    case STMT_VARIABLE: walk_declaration(f, stmt->variable); break;
    case STMT_IF:
    case STMT_LOOP:
    case STMT_SWITCH: walk_construct(f, stmt); break;
    case STMT_BREAK: jump(f, f->after_break); break;
    case STMT_CONTINUE: jump(f, f->after_continue); break;
    case STMT_RETURN: walk_return(f, stmt); break;
    case STMT_DISCARD: jump(f, NULL); break;
    }
}

/* Walks the body for the variables that have been gathered, and forgets them. */
static void walk_body(Flow *f, Loc end)
{
    if (!f->count || !has_rule(f->checker->context, RULE_LINTS))
        return;
    f->now = (State){.is_reached = true};
    f->reported = 0;
    for (uint32_t i = 0; i < f->count; i++) {
        if (f->tracked[i].variable->storage == STORAGE_PARAMETER)
            walk_declaration(f, f->tracked[i].variable);
    }
    walk_stmt(f, f->function->body);
    leave_function(f, end);
    f->count = f->bit_count = 0;
}

/* A mesh shader's outputs are written by many threads, each its own part. */
static bool is_tracked(const Variable *variable)
{
    enum { MESH_OUTPUT = QUALIFIER_VERTICES | QUALIFIER_INDICES | QUALIFIER_PRIMITIVES };
    return variable->name && !variable->initializer && type_holds_only_numbers(variable->type) &&
           variable->type->leaf_count && !(variable->qualifiers & (QUALIFIER_IN | MESH_OUTPUT)) &&
           !attribute_find(variable->annotations, ATTRIBUTE_EXT_STORAGE_CLASS);
}

void lint_flow(Checker *c, const Function *function, VariableList unset, Loc end)
{
    Tracked tracked[BITS_PER_WALK];
    Flow f = {.checker = c, .function = function, .tracked = tracked};
    const VariableList *parameters = &function->parameters;
    uint32_t walks = 0;
    for (uint32_t i = 0; i < parameters->count + unset.count && walks < MOST_WALKS; i++) {
        const Variable *variable =
            i < parameters->count ? parameters->items[i] : unset.items[i - parameters->count];
        if (!is_tracked(variable))
            continue;
        uint32_t width =
            variable->type->leaf_count <= BITS_PER_WALK ? variable->type->leaf_count : 1;
        if (f.bit_count + width > BITS_PER_WALK) {
            walk_body(&f, end);
            walks++;
        }
        tracked[f.count++] = (Tracked){variable, f.bit_count, width, NO_LOC};
        f.bit_count += width;
    }
    walk_body(&f, end);
}
