/* -pack-optimized: each varying takes the first run of locations that still has room for its
 * components, and a new run only if there is none. The numbers are DXC's, so that its stages and
 * ours can be mixed. */
#include "mapping/interface/locations.h"

/* A location that packing has opened. */
typedef struct {
    const Varying *first; /* null if it has not */
    const Varying *live;  /* the first that is in the module, or null */
    uint32_t used;        /* components */
} Shelf;

typedef VEC(Shelf) Shelves;

static ScalarFormat format_of_varying(const Varying *varying)
{
    return type_format(type_innermost(varying->type));
}

/* The component from which the varying fits the locations from `start` on, or COMPONENTS. */
static uint32_t room_at(Context *context, const Shelves *shelves, const Varying *varying,
                        uint32_t start)
{
    uint32_t component = 0;
    for (uint32_t at = start; at < start + location_count(varying->type); at++) {
        const Varying *first = at < shelves->count ? shelves->items[at].first : NULL;
        if (!first || first->stream != varying->stream || shelves->items[at].used == COMPONENTS)
            return COMPONENTS;
        component = MAX(component, shelves->items[at].used);
    }
    if (format_width(format_of_varying(varying)) == 64)
        component = (uint32_t)round_up(component, 2);
    return component + row_components(context, varying->type) <= COMPONENTS ? component
                                                                            : COMPONENTS;
}

/* DXC does not look at this, but Vulkan asks it. Devices interpolate a location as a whole, so no
 * engine can make up for two ways of doing that. Nor can packing keep the two apart, because the
 * stage before need not state how its outputs are interpolated. */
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

static bool share(Context *context, const Shelves *shelves, Varying *varying)
{
    VEC_FOR (start, shelves) {
        uint32_t component = room_at(context, shelves, varying, start);
        if (component == COMPONENTS)
            continue;
        varying->location = (Number){start, REASON_LOCATION_PACKED, varying->element->loc};
        varying->component = (Number){component, REASON_COMPONENT_PACKED, varying->element->loc};
        return true;
    }
    return false;
}

static void shelve(Context *context, Shelves *shelves, const Varying *varying)
{
    uint32_t end = varying->location.value + location_count(varying->type);
    while (shelves->count < end)
        VEC_PUSH(context, shelves, (Shelf){0});
    const Varying *checked = NULL;
    for (Shelf *shelf = shelves->items + varying->location.value; shelf < shelves->items + end;
         shelf++) {
        shelf->first = shelf->first ? shelf->first : varying;
        if (varying->is_live && shelf->live && shelf->live != checked)
            check_neighbour(context, varying, checked = shelf->live);
        if (varying->is_live && !shelf->live)
            shelf->live = varying;
        shelf->used = varying->component.value + row_components(context, varying->type);
    }
}

static bool can_pack(const Varying *varying)
{
    return !varying->location.reason && !varying->component.reason &&
           varying->ordinary != REASON_ORDINARY_CAPTURE;
}

void locations_pack(Locations *locations, const VaryingList *list)
{
    Shelves shelves = {0};
    for (uint32_t round = 0; round < 2; round++) {
        VEC_FOR (i, list) {
            Varying *varying = list->items[i];
            if (varying->is_patch != (round == 0) || !can_pack(varying))
                continue;
            if (!share(locations->context, &shelves, varying))
                locations_fill_one(locations, varying, REASON_LOCATION_UNSHARED);
            shelve(locations->context, &shelves, varying);
        }
    }
}
