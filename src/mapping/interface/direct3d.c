/* Warns of buffers whose layout differs from Direct3D's. An application that was ported together
 * with its C++ structs would fill such a buffer wrongly, with no error from Vulkan. Each buffer is
 * laid out a second time by Direct3D's rules, and the two layouts are compared. */
#include "base/diagnostic/advice.h"
#include "mapping/interface/resource.h"

/* The first difference between two layouts of a type: ours, and Direct3D's. */
typedef struct {
    const Field *field;    /* null for the buffer's own array */
    const char *what;      /* for the message: "is at byte" or "has a stride of" */
    uint32_t ours, theirs; /* equal if there is no difference */
} LayoutDifference;

typedef struct {
    Context *context;
    Map agreed; /* from our layout of a struct to Direct3D's, once they are known to match */
} LayoutComparison;

static LayoutDifference compare(LayoutComparison *c, const Field *field, const Layout *ours,
                                const Layout *theirs);

static bool differs(LayoutDifference difference)
{
    return difference.ours != difference.theirs;
}

static LayoutDifference compare_fields(LayoutComparison *c, const Layout *ours,
                                       const Layout *theirs)
{
    const Record *record = ours->type->record;
    for (uint32_t i = 0; i < record->fields.count && map_get(&c->agreed, ours) != theirs; i++) {
        const Field *field = &record->fields.items[i];
        const LayoutField *a = &ours->fields[i], *b = &theirs->fields[i];
        LayoutDifference found = {field, "is at byte", a->offset.value, b->offset.value};
        if (a->layout && !differs(found))
            found = compare(c, field, a->layout, b->layout);
        if (differs(found))
            return found;
    }
    map_put(c->context, &c->agreed, ours, theirs);
    return (LayoutDifference){0};
}

static uint32_t stride_of(const Layout *layout)
{
    return layout->stride ? layout->stride : layout_component_size(layout->type);
}

static LayoutDifference compare(LayoutComparison *c, const Field *field, const Layout *ours,
                                const Layout *theirs)
{
    const Type *type = ours->type;
    if (type->kind == TYPE_STRUCT)
        return compare_fields(c, ours, theirs);
    if (type->kind == TYPE_MATRIX)
        return (LayoutDifference){field, "has a stride of", stride_of(ours), stride_of(theirs)};
    if (type->kind != TYPE_ARRAY)
        return (LayoutDifference){0};
    LayoutDifference found = compare(c, field, ours->element, theirs->element);
    if (differs(found) || type->count == 1)
        return found;
    return (LayoutDifference){field, "has a stride of", ours->stride, theirs->stride};
}

/* Null for a resource that Direct3D does not have, such as a plain struct of push constants. */
static const Layout *direct3d_layout(Layouts *layouts, const Resource *resource)
{
    const Type *object = type_innermost(resource->type);
    bool is_structured = type_is_family(object, FAMILY_STRUCTURED);
    bool is_constants = resource->origin == ORIGIN_BLOCK || resource->origin == ORIGIN_GLOBALS ||
                        type_is_family(object, FAMILY_CONSTANTS);
    if (!is_structured && !is_constants)
        return NULL;
    return layout_of(layouts, resource->layout->type, object->element_qualifiers,
                     is_structured ? MEMORY_STORAGE : MEMORY_UNIFORM);
}

static void check_buffer(LayoutComparison *c, Layouts *layouts, const Resource *buffer)
{
    bool is_structured = buffer->layout->type->kind == TYPE_ARRAY;
    Warning warning = is_structured ? WARNING_DIRECT3D_ELEMENTS : WARNING_DIRECT3D_OFFSETS;
    const Layout *theirs =
        warning_is_on(c->context, warning, buffer->loc) ? direct3d_layout(layouts, buffer) : NULL;
    LayoutDifference found =
        theirs ? compare(c, NULL, buffer->layout, theirs) : (LayoutDifference){0};
    if (!differs(found))
        return;
    const char *name = buffer->name->text;
    if (found.field && found.field->name)
        name = string_format(c->context, "%s' of '%s", found.field->name->text, name);
    diag_warning(c->context, warning, buffer->loc, "'%s' %s %u, but in Direct3D %u", name,
                 found.what, found.ours, found.theirs);
    if (found.field)
        diag_note(c->context, found.field->loc, "it is declared here");
    diag_help(c->context, "pass -fvk-use-dx-layout%s, or take the struct from --host-header",
              advised_flag(c->context, ADVICE_ONLY_DXC));
}

void compare_with_direct3d(const Interface *interface)
{
    if (interface->options->resources.packing != PACKING_DEFAULT)
        return;
    LayoutComparison c = {.context = interface->context};
    Layouts *layouts = layouts_of_direct3d(interface->context);
    VEC_FOR (i, &interface->resources) {
        const Resource *resource = interface->resources.items[i];
        if (resource->is_live && resource->layout)
            check_buffer(&c, layouts, resource);
    }
}
