/* Computes footprints, which footprint.h defines. Each body is summarized once, and a question is
 * answered by searching the call graph through those summaries. Few calls ask, so a body is read
 * only when a search first comes to it. */
#include "back/lower/footprint.h"

#include "front/ast/intrinsic.h"

/* The summary of one body, without the functions that it calls. */
typedef struct Footprint {
    VEC(const Variable *) globals; /* the mutable ones that it names; may repeat */
    FunctionList callees;
    bool synchronizes;
    uint32_t search; /* the number of the last search that visited it */
} Footprint;

const Variable *global_of_buffer(const Expr *buffer)
{
    const Expr *root = expr_root(buffer);
    bool is_uniform = root->kind == EXPR_VARIABLE && root->variable->storage == STORAGE_UNIFORM;
    return is_uniform && !type_is_family(buffer->type, FAMILY_POINTER) ? root->variable : NULL;
}

static bool is_buffer(const Variable *global)
{
    return !global || global->storage == STORAGE_UNIFORM;
}

bool globals_may_overlap(const Variable *first, const Variable *second)
{
    return first && second ? first == second : is_buffer(first) && is_buffer(second);
}

static bool leads_to_writable_buffer(const Type *type)
{
    if (type_is_family(type, FAMILY_STRUCTURED) || type_is_family(type, FAMILY_BYTES))
        return object_info(type->object)->traits & TRAIT_WRITABLE;
    return type_is_family(type, FAMILY_POINTER) || type_is_family(type, FAMILY_NODE);
}

static void read_intrinsic(Lowerer *l, Footprint *footprint, const Expr *call)
{
    const Expr *first = expr_operand(call, 0);
    switch (call->intrinsic.row) {
    case INTRINSIC_GROUP_BARRIER:
    case INTRINSIC_GROUP_SYNC:
    case INTRINSIC_DEVICE_BARRIER:
    case INTRINSIC_DEVICE_SYNC:
    case INTRINSIC_ALL_BARRIER:
    case INTRINSIC_ALL_SYNC:
    case INTRINSIC_BARRIER:
    case INTRINSIC_RESOURCE_BARRIER: footprint->synchronizes = true; return;
    /* The shaders that these run may use any buffer. */
    case INTRINSIC_TRACE_RAY:
    case INTRINSIC_CALL_SHADER:
    case INTRINSIC_REPORT_HIT:
    case INTRINSIC_HIT_TRACE:
    case INTRINSIC_HIT_INVOKE:
    case INTRINSIC_ADDRESS_LOAD:
    case INTRINSIC_ADDRESS_STORE: VEC_PUSH(l->context, &footprint->globals, NULL); return;
    default: break;
    }
    TypeClass type_class = intrinsic_class(call->intrinsic.row);
    if (first && leads_to_writable_buffer(first->type))
        VEC_PUSH(l->context, &footprint->globals, global_of_buffer(first));
    else if (type_class == T_ATOMIC || type_class == T_ATOMIC_FLOAT ||
             type_class == T_ATOMIC_OR_FLOAT)
        footprint->synchronizes |= expr_lies_in_parameter(first);
}

static void read_call(Lowerer *l, Footprint *footprint, const Expr *call)
{
    Function *callee = call->call.function;
    VEC_PUSH(l->context, &footprint->callees, callee);
    /* An inline instruction with no result may be a barrier. */
    footprint->synchronizes |= !callee->body && callee->result->kind == TYPE_VOID;
    VEC_FOR (i, &callee->parameters) {
        footprint->synchronizes |= parameter_asks_for_reference(callee->parameters.items[i]) &&
                                   expr_lies_in_parameter(call->call.arguments.items[i]);
    }
}

/* Whether a variable outlives a call and can change. A local with [[vk::ext_storage_class]] is a
 * global in SPIR-V. */
static bool is_changing_global(const Variable *variable)
{
    if (variable->storage == STORAGE_LOCAL)
        return attribute_find(variable->annotations, ATTRIBUTE_EXT_STORAGE_CLASS);
    return variable->storage == STORAGE_GROUPSHARED ||
           (variable->storage == STORAGE_STATIC && (variable->is_written || !variable->constant));
}

static void read_expr(Lowerer *l, Footprint *footprint, const Expr *expr)
{
    if (!expr)
        return;
    if (expr->kind == EXPR_VARIABLE && is_changing_global(expr->variable))
        VEC_PUSH(l->context, &footprint->globals, expr->variable);
    else if (expr->kind == EXPR_INTRINSIC)
        read_intrinsic(l, footprint, expr);
    else if (expr->kind == EXPR_CALL)
        read_call(l, footprint, expr);
    for (uint32_t i = 0; expr_operand(expr, i); i++)
        read_expr(l, footprint, expr_operand(expr, i));
}

static void read_stmt(Lowerer *l, Footprint *footprint, const Stmt *stmt);

static void read_list(Lowerer *l, Footprint *footprint, const StmtList *list)
{
    VEC_FOR (i, list)
        read_stmt(l, footprint, list->items[i]);
}

static void read_stmt(Lowerer *l, Footprint *footprint, const Stmt *stmt)
{
    if (!stmt)
        return;
    switch (stmt->kind) {
    case STMT_BLOCK: read_list(l, footprint, &stmt->block); break;
    case STMT_EXPRESSION:
    case STMT_RETURN: read_expr(l, footprint, stmt->expr); break;
    case STMT_VARIABLE: read_expr(l, footprint, stmt->variable->initializer); break;
    case STMT_IF:
        VEC_FOR (i, &stmt->branch.arms) {
            read_expr(l, footprint, stmt->branch.arms.items[i].condition);
            read_stmt(l, footprint, stmt->branch.arms.items[i].body);
        }
        read_stmt(l, footprint, stmt->branch.otherwise);
        break;
    case STMT_LOOP:
        read_stmt(l, footprint, stmt->loop.start);
        read_expr(l, footprint, stmt->loop.condition);
        read_expr(l, footprint, stmt->loop.step);
        read_stmt(l, footprint, stmt->loop.body);
        break;
    case STMT_SWITCH:
        read_expr(l, footprint, stmt->selection.selector);
        VEC_FOR (i, &stmt->selection.cases)
            read_list(l, footprint, &stmt->selection.cases.items[i].body);
        break;
    case STMT_BREAK:
    case STMT_CONTINUE:
    case STMT_DISCARD: break;
    }
}

static Footprint *footprint_of(Lowerer *l, const Function *function)
{
    Footprint **footprint = &l->core->functions[function->id].footprint;
    if (!*footprint) {
        *footprint = NEW(l->context, Footprint);
        read_stmt(l, *footprint, function->body);
    }
    return *footprint;
}

typedef bool FootprintTest(const Footprint *footprint, const Variable *global);

/* Whether the function, or any that it calls directly or indirectly, passes the test. */
static bool any_reached(Lowerer *l, const Function *start, FootprintTest *test,
                        const Variable *global)
{
    struct CoreState *core = l->core;
    uint32_t search = ++core->searches;
    core->unsearched.count = 0;
    VEC_PUSH(l->context, &core->unsearched, start);
    while (core->unsearched.count) {
        Footprint *footprint = footprint_of(l, VEC_POP(&core->unsearched));
        if (footprint->search == search)
            continue;
        footprint->search = search;
        if (test(footprint, global))
            return true;
        VEC_FOR (i, &footprint->callees)
            VEC_PUSH(l->context, &core->unsearched, footprint->callees.items[i]);
    }
    return false;
}

static bool overlaps(const Footprint *footprint, const Variable *global)
{
    /* After a barrier, other invocations may have written any buffer. */
    if (footprint->synchronizes && is_buffer(global))
        return true;
    VEC_FOR (i, &footprint->globals) {
        if (globals_may_overlap(footprint->globals.items[i], global))
            return true;
    }
    return false;
}

static bool synchronizes(const Footprint *footprint, const Variable *global)
{
    (void)global;
    return footprint->synchronizes;
}

bool function_may_reach(Lowerer *l, const Function *function, const Variable *global)
{
    return any_reached(l, function, overlaps, global);
}

bool function_synchronizes(Lowerer *l, const Function *function)
{
    return any_reached(l, function, synchronizes, NULL);
}
