/* The modes and varyings of an entry, and how much room a varying takes. */
#include "mapping/interface/entry.h"

const Mode *entry_find_mode(const Entry *entry, SpvExecutionMode kind)
{
    VEC_FOR (i, &entry->modes) {
        if (entry->modes.items[i].kind == kind)
            return &entry->modes.items[i];
    }
    return NULL;
}

void entry_set_mode(Context *context, Entry *entry, Mode mode)
{
    const Mode *earlier = entry_find_mode(entry, mode.kind);
    if (earlier)
        entry->modes.items[earlier - entry->modes.items] = mode;
    else
        VEC_PUSH(context, &entry->modes, mode);
}

void entry_set_flag(Context *context, Entry *entry, SpvExecutionMode kind)
{
    entry_set_mode(context, entry, (Mode){.kind = kind});
}

const char *mode_name(SpvExecutionMode kind)
{
    switch (kind) {
#define MODE(id, words)        \
    case SpvExecutionMode##id: \
        return #id;
#include "mapping/interface/modes.def"
#undef MODE
    default: return "";
    }
}

const char *mode_words(SpvExecutionMode kind)
{
    switch (kind) {
#define MODE(id, words)        \
    case SpvExecutionMode##id: \
        return words;
#include "mapping/interface/modes.def"
#undef MODE
    default: return "";
    }
}

Varying *entry_add_varying(Context *context, Entry *entry, SigPoint point, const Type *type)
{
    Varying *varying = NEW(context, Varying);
    varying->id = entry->varyings.count;
    varying->point = point;
    varying->type = type;
    varying->vertex_count = entry->vertex_counts[point];
    varying->is_patch = point == SIG_PATCH_OUT || point == SIG_DOMAIN_IN;
    varying->is_per_primitive = point == SIG_MESH_PRIMITIVE_OUT;
    VEC_PUSH(context, &entry->varyings, varying);
    return varying;
}

Varying *entry_find_builtin(const Entry *entry, bool is_output, SpvBuiltIn builtin)
{
    VEC_FOR (i, &entry->varyings) {
        Varying *varying = entry->varyings.items[i];
        if (varying_is(varying, builtin) && varying_is_output(varying) == is_output)
            return varying;
    }
    return NULL;
}

Varying *entry_need_builtin(Context *context, Entry *entry, SigPoint point, Number builtin)
{
    SpvBuiltIn kind = (SpvBuiltIn)builtin.value;
    Varying *varying = entry_find_builtin(entry, sig_point_is_output(point), kind);
    if (varying)
        return varying;

    varying = entry_add_varying(context, entry, point, builtin_type(context, kind));
    varying->builtin = builtin;
    varying->is_patch = kind == SpvBuiltInTessLevelOuter || kind == SpvBuiltInTessLevelInner;
    return varying;
}

bool varying_is_packed(const Varying *varying)
{
    const BuiltinInfo *info =
        varying_is_builtin(varying) ? builtin_info((SpvBuiltIn)varying->builtin.value) : NULL;
    return info && info->is_packed;
}

const char *varying_label(const Varying *varying)
{
    const Element *element = varying->element;
    if (!element)
        return builtin_info((SpvBuiltIn)varying->builtin.value)->name;
    return element->semantic.name ? element->semantic.spelling->text : element->path;
}

/* The number of components in each row. A matrix with one row or one column counts as a vector. */
static uint32_t row_width(const Type *type)
{
    const Type *leaf = type_innermost(type);
    return leaf->columns == 1 ? leaf->rows : leaf->columns;
}

const Type *row_type(Context *context, const Type *type)
{
    return type_scalar_or_vector(context, type_innermost(type)->scalar, row_width(type));
}

uint32_t row_count(const Type *type)
{
    return type->leaf_count / row_width(type);
}

uint32_t location_count(const Type *type)
{
    bool is_wide = format_width(type_format(type_innermost(type))) == 64 && row_width(type) > 2;
    return row_count(type) * (is_wide ? 2 : 1);
}
