/* The stages of the compiler, in their order. */

#include "driver/compilation.h"

#include "bind/bind.h"
#include "interface/pipeline.h"
#include "parse/parse.h"
#include "passes/passes.h"
#include "spirv/emit.h"

Compilation *compilation_new(Context *context, const Options *options)
{
    Compilation *c = NEW(context, Compilation);
    c->context = context;
    c->options = *options;
    c->unit = NEW(context, Unit);
    c->collected.unit = c->unit;
    c->collected.interface = NEW(context, Interface);
    *c->collected.interface = (Interface){.context = context, .options = &c->options};
    return c;
}

static bool may_continue(Compilation *c)
{
    c->context->options = &c->options;
    return !diag_failed(c->context);
}

void compilation_parse(Compilation *c)
{
    if (may_continue(c))
        c->collected.unit = c->unit = parse_unit(c->context, c->tokens);
}

void compilation_collect(Compilation *c)
{
    if (may_continue(c))
        collect_entries(&c->collected);
    if (may_continue(c))
        collect_resources(&c->collected);
}

void compilation_lower(Compilation *c)
{
    if (may_continue(c))
        apply_stream_output(c->collected.interface);
    if (may_continue(c))
        c->lowerer = lower_unit(c->context, &c->collected);
    if (may_continue(c))
        passes_run(lowered_module(c->lowerer));
    if (may_continue(c)) {
        resolve_input_samples(c->lowerer);
        bind_varying_liveness(c->lowerer);
        bind_resource_liveness(c->lowerer);
        interlock_ordered_views(c->lowerer);
    }
}

void compilation_assign(Compilation *c)
{
    if (may_continue(c) && c->location_map)
        apply_location_map(c->collected.interface, c->location_map);
    if (may_continue(c)) {
        assign_locations(c->collected.interface);
        assign_bindings(c->collected.interface);
    }
}

void compilation_emit(Compilation *c)
{
    if (may_continue(c)) {
        bind_varying_numbers(c->lowerer);
        bind_resource_numbers(c->lowerer);
    }
    if (may_continue(c))
        c->words = spirv_emit(lowered_module(c->lowerer));
}
