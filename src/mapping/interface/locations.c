/* Numbers varyings as DXC does. Stated locations are reserved first. Each other varying then takes
 * the lowest free run of locations, in order of declaration or in alphabetical order of
 * semantic. */
#include "mapping/interface/locations.h"

#include <stdlib.h>
#include <string.h>

VaryingList located_varyings(Context *context, const Entry *entry, bool outputs)
{
    VaryingList list = {0};
    VEC_FOR (i, &entry->varyings) {
        Varying *varying = entry->varyings.items[i];
        if (!varying_is_builtin(varying) && !varying->is_dropped &&
            varying_is_output(varying) == outputs)
            VEC_PUSH(context, &list, varying);
    }
    return list;
}

void sort_varyings(VaryingList *list, int (*compare)(const void *, const void *))
{
    if (list->count > 1)
        qsort((void *)list->items, list->count, sizeof(Varying *), compare);
}

static void report_overlap(Context *context, const Varying *later, const Varying *earlier,
                           uint32_t location)
{
    diag_error(context, later->location.loc, "%s location %u of '%s' is already taken",
               varying_is_output(later) ? "output" : "input", location, varying_label(later));
    uint32_t count = location_count(earlier->type);
    if (count == 1)
        diag_note(context, earlier->location.loc, "'%s' occupies it", varying_label(earlier));
    else
        diag_note(context, earlier->location.loc, "'%s' occupies locations %u to %u",
                  varying_label(earlier), earlier->location.value,
                  earlier->location.value + count - 1);
    diag_help(context, "choose a free location");
}

uint32_t row_components(Context *context, const Type *type)
{
    const Type *row = row_type(context, type);
    return MIN(row->leaf_count * (format_width(type_format(row)) == 64 ? 2 : 1), COMPONENTS);
}

/* Varyings may share a location if they use different components, or have different blend indices
 * ([[vk::index]]). */
static bool claim_location(Locations *locations, const Varying *varying, uint32_t location)
{
    uint32_t width = row_components(locations->context, varying->type);
    uint32_t first = varying->component.value;
    if (first + width > COMPONENTS) {
        diag_error(locations->context, varying->component.loc,
                   "'%s' does not fit a location from component %u on", varying_label(varying),
                   first);
        return false;
    }

    uint32_t slot = location * 2 + (varying->blend_index.value != 0);
    for (uint32_t component = first; component < first + width; component++) {
        const void *key = MAP_KEY(slot * COMPONENTS + component);
        const Varying *owner = map_get(&locations->owners, key);
        if (owner) {
            report_overlap(locations->context, varying, owner, location);
            return false;
        }
        map_put(locations->context, &locations->owners, key, varying);
    }
    bitset_add(locations->context, &locations->used, location);
    return true;
}

static void claim(Locations *locations, const Varying *varying)
{
    uint32_t end = varying->location.value + location_count(varying->type);
    LIMIT_CHECK(locations->context, LOCATIONS, end, varying->location.loc);
    for (uint32_t location = varying->location.value; location < end; location++) {
        if (!claim_location(locations, varying, location))
            return;
    }
}

void locations_claim(Locations *locations, const VaryingList *list)
{
    VEC_FOR (i, list) {
        if (list->items[i]->location.reason)
            claim(locations, list->items[i]);
    }
}

void locations_fill_one(Locations *locations, Varying *varying, Reason reason)
{
    uint32_t count = location_count(varying->type);
    locations->lowest_free = bitset_free_run(&locations->used, locations->lowest_free, 1);
    uint32_t first = bitset_free_run(&locations->used, locations->lowest_free, count);
    varying->location = (Number){first, reason, varying->element->loc};
    LIMIT_CHECK(locations->context, LOCATIONS, first + count, varying->location.loc);
    for (uint32_t i = 0; i < count; i++)
        bitset_add(locations->context, &locations->used, first + i);
}

void locations_fill(Locations *locations, const VaryingList *list, Reason reason)
{
    VEC_FOR (i, list) {
        Varying *varying = list->items[i];
        if (!varying->location.reason && varying->ordinary != REASON_ORDINARY_CAPTURE)
            locations_fill_one(locations, varying, reason);
    }
    VEC_FOR (i, list) {
        if (!list->items[i]->location.reason)
            locations_fill_one(locations, list->items[i], REASON_LOCATION_ADDED);
    }
}

static int compare_patches_last(const void *left, const void *right)
{
    const Varying *a = *(Varying *const *)left;
    const Varying *b = *(Varying *const *)right;
    if (a->is_patch != b->is_patch)
        return a->is_patch ? 1 : -1;
    return a->id < b->id ? -1 : 1;
}

/* A hull and a domain shader declare control points and patch constants in different orders, so
 * where the two have the same semantic, the control point's comes first. */
static int compare_alphabetically(const void *left, const void *right)
{
    const Varying *a = *(Varying *const *)left;
    const Varying *b = *(Varying *const *)right;
    const Name *first = a->element->semantic.key;
    const Name *second = b->element->semantic.key;
    if (first != second)
        return strcmp(first ? first->text : "", second ? second->text : "");
    return compare_patches_last(left, right);
}

/* glslang puts patch constants last, and counts on from the highest render target. */
static void fill_as_glslang(Locations *locations, VaryingList *list)
{
    sort_varyings(list, compare_patches_last);
    VEC_FOR (i, list) {
        Number location = list->items[i]->location;
        if (location.reason == REASON_LOCATION_TARGET)
            locations->lowest_free = MAX(locations->lowest_free, location.value);
    }
    VEC_FOR (i, list) {
        if (!list->items[i]->location.reason)
            locations_fill_one(locations, list->items[i], REASON_LOCATION_DECLARED);
    }
}

void assign_locations(Context *context, const Entry *entry, bool outputs)
{
    Locations locations = {.context = context};
    VaryingList list = located_varyings(context, entry, outputs);
    locations_claim(&locations, &list);

    Reason order = REASON_LOCATION_DECLARED;
    if (context->options->varyings.alphabetical) {
        order = REASON_LOCATION_ALPHABETICAL;
    } else if (has_rule(context, RULE_GLSLANG_LOCATIONS)) {
        fill_as_glslang(&locations, &list);
        return;
    } else if (entry->stage == (outputs ? STAGE_HULL : STAGE_DOMAIN)) {
        order = REASON_LOCATION_TESSELLATION;
    }
    if (order != REASON_LOCATION_DECLARED)
        sort_varyings(&list, compare_alphabetically);
    if (context->options->varyings.packed)
        locations_pack(&locations, &list);
    locations_fill(&locations, &list, order);
}
