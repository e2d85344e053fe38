/* For -Wnot-glslang: under glslang's flags, warns of globals that hlspv places as Direct3D does and
 * glslang does not. The members after such a global get other offsets, which breaks a host that was
 * written for glslang's layout. */
#include "front/check/lint/lint.h"

static void report_moved(Checker *c, const Variable *variable, const char *reason, const char *help)
{
    diag_warning(c->context, WARNING_NOT_GLSLANG, variable->loc,
                 "what follows '%s' has other offsets than with glslang, which %s",
                 variable->name->text, reason);
    diag_help(c->context, "%s", help);
}

void lint_glslang_member(Checker *c, const Variable *variable)
{
    const Type *type = variable->type;
    if (!(type->holds & HOLDS_NUMBERS))
        return;
    bool is_loose = !c->enclosure.block && variable->storage == STORAGE_UNIFORM;
    if (c->enclosure.block && variable->storage == STORAGE_STATIC)
        report_moved(c, variable, "makes it a member of the buffer", "declare it outside");
    else if (is_loose && (variable->qualifiers & QUALIFIER_CONST))
        report_moved(c, variable, "makes it a constant", "declare it 'static', or not 'const'");
    else if (is_loose && (type->holds & HOLDS_RESOURCE))
        report_moved(c, variable, "leaves its numbers out", "declare the numbers apart");
}
