/* Creates a Compilation, and switches the shared Context from one Compilation to another. */

#include "driver/compilation.h"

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

bool compilation_enter(Compilation *c)
{
    context_poll(c->context);
    c->context->options = &c->options;
    return !diag_failed(c->context);
}

Entry *compilation_entry(const Compilation *c)
{
    return c->collected.interface->entries.items[0];
}
