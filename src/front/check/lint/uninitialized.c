/* Warns of uninitialized values: locals that are read before they are written, and `out` parameters
 * that are read or returned so. This is a forward data-flow analysis on the AST. Each component of
 * a tracked variable has a bit, and one walk of the body follows up to 64 of them.
 *
 * The walk cannot see how conditions are related, as in `if (c) x = 1; if (c) use(x);`. To avoid
 * false warnings, a read is reported only if no path can have written it, or if one side of some
 * branch writes nothing and is certain to lead to the read: `if (c) x = 1; use(x);`. */
#include "front/ast/intrinsic.h"
#include "front/check/expression/expression.h"
#include "front/check/lint/lint.h"

typedef uint64_t Bits;
enum { BITS_PER_WALK = 64, MOST_WALKS = 16 };

typedef struct {
    const Variable *variable;
    uint32_t first_bit;
    uint32_t width; /* a bit for each leaf, or a single bit if there are more than 64 */
    Loc branch;     /* the latest branch with a side that left it unwritten, for the message */
} TrackedVariable;

/* What holds at one point of the body; all zeros is a point that is never reached. A component may
 * be in both sets, as x is after `if (c) x = 1;`. */
typedef struct {
    bool is_reached;
    Bits written;   /* written on at least one path to here */
    Bits unwritten; /* unwritten on a path that is certain to lead here */
} FlowState;

typedef struct {
    Checker *checker;
    const Function *function;
    TrackedVariable *tracked;
    uint32_t count, bit_count;
    FlowState now;
    FlowState *after_break, *after_continue;
    Bits touched; /* written since the innermost construct began */
    Bits in_loop; /* written anywhere in the outermost loop */
    /* Components that entering_one_side has taken out of `now.unwritten` for the length of an
     * enclosing construct. Writes to them must still be noticed. */
    Bits suspended;
    Bits reported;
    uint32_t jumps, loop_depth;
    bool is_dry_run; /* walking a loop only to find what it writes, without reports */
} FlowWalk;

/* The components that an expression names. */
typedef struct {
    const TrackedVariable *tracked; /* null if it is not part of a tracked variable */
    uint32_t first_bit;
    Bits bits;
    bool is_exact; /* false if it is an unknown one of them, as `a[i]` is */
} VariablePart;

static void walk_expr(FlowWalk *f, const Expr *expr);
static void walk_stmt(FlowWalk *f, const Stmt *stmt);

static Bits bit_range(uint32_t first, uint32_t count)
{
    return count ? UINT64_MAX >> (BITS_PER_WALK - count) << first : 0;
}

static VariablePart whole_variable(const FlowWalk *f, const Variable *variable)
{
    for (uint32_t i = 0; i < f->count; i++) {
        const TrackedVariable *tracked = &f->tracked[i];
        if (tracked->variable == variable) {
            return (VariablePart){tracked, tracked->first_bit,
                                  bit_range(tracked->first_bit, tracked->width),
                                  tracked->width == variable->type->leaf_count};
        }
    }
    return (VariablePart){0};
}

static VariablePart narrow(VariablePart whole, uint32_t first_leaf, const Type *type)
{
    if (whole.is_exact) {
        whole.first_bit += first_leaf;
        whole.bits = bit_range(whole.first_bit, type->leaf_count);
    }
    return whole;
}

static VariablePart swizzle_of(VariablePart whole, const Expr *swizzle)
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

/* Walks the indices in a place, and returns the components that the place names, without reading or
 * writing them. Any other expression is walked as a value, and names none. */
static VariablePart walk_place(FlowWalk *f, const Expr *expr)
{
    const Expr *base = expr_operand(expr, 0);
    if (expr->kind == EXPR_VARIABLE)
        return whole_variable(f, expr->variable);
    bool is_cast = expr->kind == EXPR_CONVERT && expr->is_place;
    if (!is_cast && expr->kind != EXPR_MEMBER && expr->kind != EXPR_SWIZZLE &&
        expr->kind != EXPR_INDEX) {
        walk_expr(f, expr);
        return (VariablePart){0};
    }
    VariablePart whole = walk_place(f, base);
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

/* DXC tracks only scalars, so only they get the warnings that DXC has too. */
static bool is_scalar(const Variable *variable)
{
    return variable->type->kind == TYPE_SCALAR || variable->type->kind == TYPE_ENUM;
}

static Warning warning_for(const FlowWalk *f, const Variable *variable, bool is_certain, Loc loc)
{
    if (is_scalar(variable) && variable->storage == STORAGE_PARAMETER)
        return WARNING_PARAMETER_USAGE;
    Warning in_dxc = is_certain ? WARNING_UNINITIALIZED_SCALAR : WARNING_SOMETIMES_SCALAR;
    if (is_scalar(variable) && lint_is_on(f->checker, in_dxc, loc))
        return in_dxc;
    return is_certain ? WARNING_UNINITIALIZED : WARNING_SOMETIMES_UNINITIALIZED;
}

/* Whether to give this warning now. Each variable is reported at most once. */
static bool begin_report(FlowWalk *f, const TrackedVariable *tracked, Warning warning, Loc loc)
{
    Bits all = bit_range(tracked->first_bit, tracked->width);
    if (f->is_dry_run || !f->now.is_reached || (f->reported & all) ||
        !lint_is_on(f->checker, warning, loc))
        return false;
    f->reported |= all;
    return true;
}

/* `what` is like "'x' is read". Where only some paths are at fault, the warning is at their branch.
 */
static void report(const FlowWalk *f, Warning warning, VariablePart part, Loc loc, const char *what)
{
    Context *context = f->checker->context;
    const Variable *variable = part.tracked->variable;
    if ((part.bits & f->now.unwritten & ~f->now.written) || !part.tracked->branch) {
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

static void read_part(FlowWalk *f, VariablePart part, const Expr *expr)
{
    if (!part.tracked || !(part.bits & f->now.unwritten))
        return;
    const Variable *variable = part.tracked->variable;
    bool is_certain = !(part.bits & f->now.written);
    bool is_all_unwritten = !(part.bits & ~f->now.unwritten);
    /* A struct is often copied with members that nothing needs. */
    if (!is_all_unwritten && (!part.is_exact || !type_is_numeric(expr->type)))
        return;
    Warning warning = is_all_unwritten ? warning_for(f, variable, is_certain, expr->loc)
                                       : WARNING_PARTLY_UNINITIALIZED;
    if (!begin_report(f, part.tracked, warning, expr->loc))
        return;
    bool is_whole = is_all_unwritten && expr->kind == EXPR_VARIABLE;
    report(f, warning, part, expr->loc,
           string_format(f->checker->context, "%s'%s' is read", is_whole ? "" : "part of ",
                         variable->name->text));
}

static void write_part(FlowWalk *f, VariablePart part)
{
    f->now.written |= part.bits;
    f->now.unwritten &= ~part.bits;
    f->touched |= part.bits;
}

/* The first member of a type, at any depth, that has a semantic and is wholly unwritten. */
static const Field *find_unwritten_output(const FlowWalk *f, const Type *type, uint32_t first_bit)
{
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->record->fields.count; i++) {
        const Field *field = &type->record->fields.items[i];
        Bits bits = bit_range(first_bit + field->first_leaf, field->type->leaf_count);
        if (field->annotations && field->annotations->semantic && bits &&
            !(bits & ~f->now.unwritten))
            return field;
        const Field *inner =
            bits ? find_unwritten_output(f, field->type, first_bit + field->first_leaf) : NULL;
        if (inner)
            return inner;
    }
    return NULL;
}

/* Warns if a struct that goes back to the caller has an unwritten member with a semantic. */
static void check_returned_members(FlowWalk *f, VariablePart part, const Type *type, Loc loc)
{
    const Field *field = part.is_exact ? find_unwritten_output(f, type, part.first_bit) : NULL;
    if (field && begin_report(f, part.tracked, WARNING_UNWRITTEN_OUTPUT, loc)) {
        diag_warning(f->checker->context, WARNING_UNWRITTEN_OUTPUT, loc,
                     "the output '%s' of '%s' can be left unwritten here", field->name->text,
                     part.tracked->variable->name->text);
        diag_note(f->checker->context, field->loc, "it is declared here");
    }
}

static Warning warning_for_unwritten_parameter(const Variable *parameter)
{
    if (is_scalar(parameter))
        return WARNING_PARAMETER_USAGE;
    bool has_semantic = parameter->annotations && parameter->annotations->semantic;
    return has_semantic ? WARNING_UNWRITTEN_OUTPUT : WARNING_UNWRITTEN_PARAMETER;
}

static void check_out_parameters(FlowWalk *f, Loc loc)
{
    for (uint32_t i = 0; i < f->count; i++) {
        const Variable *variable = f->tracked[i].variable;
        if (variable->storage != STORAGE_PARAMETER ||
            attribute_find(variable->annotations, ATTRIBUTE_MAYBE_UNUSED))
            continue;
        VariablePart part = whole_variable(f, variable);
        Warning warning = warning_for_unwritten_parameter(variable);
        if (part.bits & ~f->now.unwritten) {
            check_returned_members(f, part, variable->type, loc);
        } else if (begin_report(f, part.tracked, warning, loc)) {
            report(f, warning, part, loc,
                   string_format(f->checker->context, "'%s' goes back to the caller",
                                 variable->name->text));
        }
    }
}

/* Expressions */

/* Walks an argument that a call may change. Authors often write `inout` where they mean `out`, so
 * an `inout` argument counts as read only where DXC warns of it. */
static VariablePart walk_output(FlowWalk *f, const Expr *argument, bool is_read)
{
    VariablePart part = walk_place(f, argument);
    if (is_read && part.tracked && is_scalar(part.tracked->variable) &&
        part.tracked->variable->storage == STORAGE_PARAMETER)
        read_part(f, part, argument);
    return part;
}

static void walk_call(FlowWalk *f, const Expr *call)
{
    VariablePart outputs = {0};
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

static void walk_intrinsic(FlowWalk *f, const Expr *call)
{
    VariablePart outputs = {0};
    VEC_FOR (i, &call->intrinsic.arguments) {
        const Expr *argument = call->intrinsic.arguments.items[i];
        VariablePart part = walk_place(f, argument);
        if (part.tracked && argument->is_place && is_intrinsic_output(call, i))
            outputs.bits |= part.bits;
        else
            read_part(f, part, argument);
    }
    write_part(f, outputs);
}

/* Walks `&&`, `||` or `?:`. The operands after the first may be skipped, or evaluated and not used,
 * so they are treated as one side of a branch. */
static void walk_choice(FlowWalk *f, const Expr *expr)
{
    walk_expr(f, expr_operand(expr, 0));
    Bits unwritten = f->now.unwritten;
    Bits touched = f->touched;
    Bits suspended = f->suspended;
    f->suspended |= unwritten & f->now.written;
    f->touched = 0;
    f->now.unwritten &= ~f->now.written;
    for (uint32_t i = 1; expr_operand(expr, i); i++)
        walk_expr(f, expr_operand(expr, i));
    f->now.unwritten = unwritten & ~f->touched;
    f->suspended = suspended;
    f->touched |= touched;
}

static void walk_expr(FlowWalk *f, const Expr *expr)
{
    /* Most variables are written soon after they are declared. While none is unwritten, no
     * expression can matter. */
    if (!(f->now.unwritten | f->suspended))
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
    default: /* this includes `x += 1`, which reads x and does not initialize it */
        for (uint32_t i = 0; expr_operand(expr, i); i++)
            walk_expr(f, expr_operand(expr, i));
    }
}

/* Statements */

static void join(FlowState *into, FlowState other)
{
    if (other.is_reached)
        *into = (FlowState){true, into->written | other.written, into->unwritten | other.unwritten};
}

/* The state on entering one side of a branch. The path that left a component unwritten at an
 * earlier branch may never take this side, so only what no path has written stays unwritten. */
static FlowState entering_one_side(FlowState state)
{
    state.unwritten &= ~state.written;
    return state;
}

/* Remembers a branch for the variables that this side of it leaves with nothing written. */
static void end_side(FlowWalk *f, FlowState side, Loc branch)
{
    Bits unwritten = side.unwritten & ~side.written;
    for (uint32_t i = 0; unwritten && i < f->count; i++) {
        if (unwritten & bit_range(f->tracked[i].first_bit, f->tracked[i].width))
            f->tracked[i].branch = branch;
    }
}

static void jump(FlowWalk *f, FlowState *target)
{
    if (target)
        join(target, f->now);
    f->now = (FlowState){0};
    f->jumps++;
}

/* Whether a condition is known to have this value. */
static bool is_always(const FlowWalk *f, const Expr *condition, bool truth)
{
    const Scalar *known = evaluate(f->checker, condition);
    return known && scalar_is_true(*known) == truth;
}

static void walk_branch(FlowWalk *f, const Stmt *stmt)
{
    FlowState after = {0};
    VEC_FOR (i, &stmt->branch.arms) {
        const Arm *arm = &stmt->branch.arms.items[i];
        walk_expr(f, arm->condition);
        FlowState skipped = entering_one_side(f->now);
        f->now = is_always(f, arm->condition, false) ? (FlowState){0} : skipped;
        walk_stmt(f, arm->body);
        end_side(f, f->now, arm->loc);
        join(&after, f->now);
        f->now = is_always(f, arm->condition, true) ? (FlowState){0} : skipped;
    }
    walk_stmt(f, stmt->branch.otherwise);
    end_side(f, f->now, VEC_LAST(&stmt->branch.arms).loc);
    join(&f->now, after);
}

/* Walks a loop's condition, which may be null, and adds the path on which it ends the loop. */
static void leave_unless(FlowWalk *f, const Expr *condition)
{
    if (!condition)
        return;
    walk_expr(f, condition);
    f->now = entering_one_side(f->now);
    if (!is_always(f, condition, true))
        join(f->after_break, f->now);
}

static void walk_iteration(FlowWalk *f, const LoopParts *loop)
{
    FlowState after = {0};
    FlowState continued = {0};
    FlowState *outer_break = f->after_break;
    FlowState *outer_continue = f->after_continue;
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

/* Whatever an earlier iteration may have written counts as written, and a dry run of the loop finds
 * that out. One dry run of the outermost loop serves all those within it, so that nesting does not
 * multiply the time. */
static void walk_loop(FlowWalk *f, const LoopParts *loop)
{
    walk_stmt(f, loop->start);
    if (!f->loop_depth) {
        FlowState before = f->now;
        f->in_loop = 0;
        f->is_dry_run = true;
        walk_iteration(f, loop);
        f->is_dry_run = false;
        f->in_loop = f->touched;
        f->now = before;
    }
    write_part(f, (VariablePart){.bits = f->in_loop});
    walk_iteration(f, loop);
}

/* With no `default`, the cases are taken to cover every value that the author expects. */
static void walk_switch(FlowWalk *f, const Stmt *stmt)
{
    walk_expr(f, stmt->selection.selector);
    FlowState entry = entering_one_side(f->now);
    FlowState after = {0};
    FlowState *outer_break = f->after_break;
    f->after_break = &after;
    VEC_FOR (i, &stmt->selection.cases) {
        if (i == 0)
            f->now = (FlowState){0};
        join(&f->now, entry);
        const StmtList *body = &stmt->selection.cases.items[i].body;
        VEC_FOR (j, body)
            walk_stmt(f, body->items[j]);
    }
    f->after_break = outer_break;
    join(&f->now, after);
    end_side(f, (FlowState){.unwritten = f->now.unwritten & entry.unwritten}, stmt->loc);
    /* A constant selector takes only one case, and which one is not worked out, so no path is
     * certain. */
    if (evaluate(f->checker, stmt->selection.selector))
        f->now = entering_one_side(f->now);
}

/* Walks an `if`, a loop or a `switch`. What was unwritten before it is so again after it, provided
 * that nothing inside writes it or jumps away. */
static void walk_construct(FlowWalk *f, const Stmt *stmt)
{
    Bits unwritten = f->now.unwritten;
    Bits touched = f->touched;
    Bits suspended = f->suspended;
    uint32_t jumps = f->jumps;
    f->suspended |= unwritten & f->now.written;
    f->touched = 0;
    if (stmt->kind == STMT_IF)
        walk_branch(f, stmt);
    else if (stmt->kind == STMT_LOOP)
        walk_loop(f, &stmt->loop);
    else
        walk_switch(f, stmt);
    if (f->jumps == jumps && f->now.is_reached)
        f->now.unwritten |= unwritten & ~f->touched;
    f->suspended = suspended;
    f->touched |= touched;
}

static void walk_declaration(FlowWalk *f, const Variable *variable)
{
    if (variable->initializer) {
        walk_expr(f, variable->initializer);
        return;
    }
    Bits bits = whole_variable(f, variable).bits;
    f->now.written &= ~bits;
    f->now.unwritten |= bits;
}

static void walk_return(FlowWalk *f, const Stmt *stmt)
{
    if (stmt->expr) {
        VariablePart part = walk_place(f, stmt->expr);
        read_part(f, part, stmt->expr);
        check_returned_members(f, part, stmt->expr->type, stmt->loc);
    }
    check_out_parameters(f, stmt->loc);
    jump(f, NULL);
}

static void walk_stmt(FlowWalk *f, const Stmt *stmt)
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

/* Walks the body for the batch of variables in `tracked`, and empties the batch. */
static void walk_body(FlowWalk *f, Loc end)
{
    if (!f->count || !has_rule(f->checker->context, RULE_LINTS))
        return;
    f->now = (FlowState){.is_reached = true};
    f->reported = 0;
    for (uint32_t i = 0; i < f->count; i++) {
        if (f->tracked[i].variable->storage == STORAGE_PARAMETER)
            walk_declaration(f, f->tracked[i].variable);
    }
    walk_stmt(f, f->function->body);
    check_out_parameters(f, end);
    f->count = f->bit_count = 0;
}

/* Tracks numeric locals with no initializer, and `out` parameters. A mesh shader's outputs are left
 * out, since each thread writes only its own part of them. */
static bool is_tracked(const Variable *variable)
{
    enum { MESH_OUTPUT = QUALIFIER_VERTICES | QUALIFIER_INDICES | QUALIFIER_PRIMITIVES };
    return variable->name && !variable->initializer && type_holds_only_numbers(variable->type) &&
           variable->type->leaf_count && !(variable->qualifiers & (QUALIFIER_IN | MESH_OUTPUT)) &&
           !attribute_find(variable->annotations, ATTRIBUTE_EXT_STORAGE_CLASS);
}

void lint_uninitialized(Checker *c, const Function *function, VariableList unset, Loc end)
{
    TrackedVariable tracked[BITS_PER_WALK];
    FlowWalk f = {.checker = c, .function = function, .tracked = tracked};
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
        tracked[f.count++] = (TrackedVariable){variable, f.bit_count, width, NO_LOC};
        f.bit_count += width;
    }
    walk_body(&f, end);
}
