/* -pack-optimized, a first-fit packing: each varying goes into the first run of used locations that
 * still has room for its components, and into new locations only if there is none. The results
 * match DXC's, so stages from the two compilers can be mixed. */
#include "mapping/interface/locations.h"

/* What has been packed into one location so far. */
typedef struct {
    const Varying *first; /* null if nothing has */
    const Varying *live;  /* the first that is in the module, or null */
    uint32_t used;        /* how many components are taken */
} PackedLocation;

typedef VEC(PackedLocation) PackedLocations;

static ScalarFormat format_of_varying(const Varying *varying)
{
    return type_format(type_innermost(varying->type));
}

/* The first component at which the varying fits in the locations from `start` on, or COMPONENTS if
 * it does not fit there. */
static uint32_t first_free_component(Context *context, const PackedLocations *packed,
                                     const Varying *varying, uint32_t start)
{
    uint32_t component = 0;
    for (uint32_t at = start; at < start + location_count(varying->type); at++) {
        const Varying *first = at < packed->count ? packed->items[at].first : NULL;
        if (!first || first->stream != varying->stream || packed->items[at].used == COMPONENTS)
            return COMPONENTS;
        component = MAX(component, packed->items[at].used);
    }
    if (format_width(format_of_varying(varying)) == 64)
        component = (uint32_t)round_up(component, 2);
    return component + row_components(context, varying->type) <= COMPONENTS ? component
                                                                            : COMPONENTS;
}

/* Vulkan requires varyings that share a location to have the same type and interpolation, which DXC
 * does not check. Different interpolation is an error, because devices interpolate a location as a
 * whole. Packing cannot simply keep such varyings apart: the stage before need not state any
 * interpolation, and must arrive at the same locations. */
static void check_neighbour(Context *context, const Varying *varying, const Varying *neighbour)
{
    static const char message[] =
        "'%s' is packed into a location with '%s', but Vulkan wants the same %s there";
    Loc loc = varying->element->loc;
    if (varying->point == SIG_PIXEL_IN && varying->interpolation != neighbour->interpolation)
        diag_error(context, loc, message, varying_label(varying), varying_label(neighbour),
                   "interpolation");
    else if (format_of_varying(varying) != format_of_varying(neighbour))
        diag_warning(context, WARNING_PACKED_MISMATCH, loc, message, varying_label(varying),
                     varying_label(neighbour), "type");
    else
        return;
    diag_help(context, "reorder them or widen '%s', in both stages", varying_label(neighbour));
}

static bool try_sharing(Context *context, const PackedLocations *packed, Varying *varying)
{
    VEC_FOR (start, packed) {
        uint32_t component = first_free_component(context, packed, varying, start);
        if (component == COMPONENTS)
            continue;
        varying->location = (Number){start, REASON_LOCATION_PACKED, varying->element->loc};
        varying->component = (Number){component, REASON_COMPONENT_PACKED, varying->element->loc};
        return true;
    }
    return false;
}

static void record_packed(Context *context, PackedLocations *packed, const Varying *varying)
{
    uint32_t end = varying->location.value + location_count(varying->type);
    while (packed->count < end)
        VEC_PUSH(context, packed, (PackedLocation){0});
    const Varying *checked = NULL;
    for (PackedLocation *location = packed->items + varying->location.value;
         location < packed->items + end; location++) {
        location->first = location->first ? location->first : varying;
        if (varying->is_live && location->live && location->live != checked)
            check_neighbour(context, varying, checked = location->live);
        if (varying->is_live && !location->live)
            location->live = varying;
        location->used = varying->component.value + row_components(context, varying->type);
    }
}

static bool can_pack(const Varying *varying)
{
    return !varying->location.reason && !varying->component.reason &&
           varying->ordinary != REASON_ORDINARY_CAPTURE;
}

void locations_pack(Locations *locations, const VaryingList *list)
{
    PackedLocations packed = {0};
    for (uint32_t round = 0; round < 2; round++) {
        VEC_FOR (i, list) {
            Varying *varying = list->items[i];
            if (varying->is_patch != (round == 0) || !can_pack(varying))
                continue;
            if (!try_sharing(locations->context, &packed, varying))
                locations_fill_one(locations, varying, REASON_LOCATION_UNSHARED);
            record_packed(locations->context, &packed, varying);
        }
    }
}
