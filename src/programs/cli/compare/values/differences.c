/* Lists the scalars that two runs wrote differently. Each module has its own layout, so scalars
 * meet by their element and their key. */

#include "programs/cli/compare/values/contest.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_GAPS = 1 << 16 };

/* One module's side of an output. With no resource, it has no elements. */
typedef struct {
    size_t index;
    const RunResource *resource;
    const unsigned char *before;
    ResourceElements elements;
    KeyedScalars scalars; /* of one element */
} OutputView;

static OutputView view_output(const ValueTrial *trial, size_t index)
{
    if (index == NO_PARTNER)
        return (OutputView){0};
    const RunResource *resource = trial->session.resources[index];
    OutputView view = {index, resource, trial->before[index], resource_elements(resource), {0}};
    if (view.elements.count)
        view.scalars = list_scalars(view.elements.type, view.elements.stride,
                                    trial->session.request.seeds_by_order);
    return view;
}

/* A vertex shader's outputs held nothing before. */
static bool was_written(const OutputView *view, size_t offset, size_t size)
{
    return view->before ? memcmp(view->before + offset, view->resource->bytes + offset, size) != 0
                        : view->resource->is_captured;
}

static OutputScalar scalar_at(const OutputView *view, size_t element, size_t ordinal)
{
    if (element >= view->elements.count || ordinal >= view->scalars.count)
        return (OutputScalar){0};
    const KeyedScalar *scalar = &view->scalars.items[ordinal];
    size_t offset = view->resource->offset + element * view->elements.stride + scalar->offset;
    return (OutputScalar){.type = scalar->type,
                          .resource = view->index,
                          .element = element,
                          .ordinal = ordinal,
                          .offset = offset,
                          .value = number_load(scalar->type, view->resource->bytes + offset),
                          .is_written = was_written(view, offset, scalar->type->size)};
}

static bool was_element_written(const OutputView *view, size_t element)
{
    size_t stride = view->elements.stride;
    return element < view->elements.count &&
           was_written(view, view->resource->offset + element * stride, stride);
}

double number_distance(double first, double second)
{
    if (first == second || (isnan(first) && isnan(second)))
        return 0;
    return isnan(first - second) ? INFINITY : MAX(first - second, second - first);
}

/* Negative if they are the same. A double cannot tell large integers apart, so bits decide that. */
static double distance(const hlspv_run_type *types[2], const unsigned char *bytes[2])
{
    double first = number_load(types[0], bytes[0]), second = number_load(types[1], bytes[1]);
    bool is_float = types[0]->kind == HLSPV_RUN_FLOAT || types[1]->kind == HLSPV_RUN_FLOAT;
    bool is_as_wide = types[0]->size == types[1]->size;
    bool is_same = is_as_wide ? memcmp(bytes[0], bytes[1], types[0]->size) == 0 : first == second;
    if (is_same || (isnan(first) && isnan(second)))
        return -1;
    return MAX(number_distance(first, second), is_float ? 0 : 1);
}

/* What only one module has a place for counts where the other has no such output at all. A member,
 * a channel or an element more is a matter of the interface. */
static void compare_scalar(const OutputView views[2], size_t element, const size_t ordinals[2],
                           ValueGaps *gaps)
{
    ValueGap gap = {.sides = {scalar_at(&views[0], element, ordinals[0]),
                              scalar_at(&views[1], element, ordinals[1])},
                    .gap = INFINITY};
    const OutputScalar *first = &gap.sides[0], *second = &gap.sides[1];
    if (!first->is_written && !second->is_written)
        return;
    if (first->type && second->type) {
        gap.gap = distance((const hlspv_run_type *[]){first->type, second->type},
                           (const unsigned char *[]){views[0].resource->bytes + first->offset,
                                                     views[1].resource->bytes + second->offset});
        bool are_nans = isnan(first->value) && isnan(second->value);
        gaps->nans += are_nans;
        gaps->numbers += !are_nans;
    } else if ((views[0].resource && views[1].resource) || first->value + second->value == 0) {
        return;
    }
    if (gap.gap < 0 || gaps->count == MOST_GAPS)
        return;
    gaps->items = grow_array(gaps->items, gaps->count, sizeof *gaps->items);
    gaps->items[gaps->count++] = gap;
}

static void compare_output(const ValueTrial trials[2], const size_t indices[2], ValueGaps *gaps)
{
    OutputView views[2] = {view_output(&trials[0], indices[0]),
                           view_output(&trials[1], indices[1])};
    HashMap places = {0}; /* from a key to the ordinal in the second view, plus one */
    for (size_t j = 0; j < views[1].scalars.count; j++)
        hash_map_put(&places, views[1].scalars.items[j].key, j + 1);
    const KeyedScalars *listed = &views[!views[0].resource].scalars;
    for (size_t i = 0; i < MAX(views[0].elements.count, views[1].elements.count); i++) {
        if (!was_element_written(&views[0], i) && !was_element_written(&views[1], i))
            continue;
        for (size_t j = 0; j < listed->count; j++) {
            bool is_in_step =
                j < views[1].scalars.count && views[1].scalars.items[j].key == listed->items[j].key;
            size_t other = is_in_step ? j : (size_t)hash_map_get(&places, listed->items[j].key) - 1;
            compare_scalar(views, i, (size_t[]){j, other}, gaps);
        }
    }
    hash_map_free(&places);
    free(views[0].scalars.items);
    free(views[1].scalars.items);
}

ValueGaps find_gaps(const Contest *contest, const ValueTrial trials[2])
{
    ValueGaps gaps = {0};
    const RunSession *const sessions[] = {&trials[0].session, &trials[1].session};
    for (int side = 0; side < 2; side++) {
        const RunSession *own = sessions[side], *other = sessions[!side];
        for (size_t i = 0; i < own->resource_count; i++) {
            if (!own->resources[i]->is_written)
                continue;
            size_t indices[2];
            indices[side] = i;
            indices[!side] = partner_resource(contest, side, sessions, own->resources[i]);
            /* What both may write was compared from the first side. */
            if (!side || indices[0] == NO_PARTNER || !other->resources[indices[0]]->is_written)
                compare_output(trials, indices, &gaps);
        }
    }
    return gaps;
}

double scalar_again(const OutputScalar *scalar, const ValueTrial *other)
{
    if (!scalar->type || !other->has_ended)
        return scalar->value;
    return number_load(scalar->type,
                       other->session.resources[scalar->resource]->bytes + scalar->offset);
}

/* ---- Describing one ---- */

/* Goes down to the vector or the scalar that holds a scalar of the type, and names the way. */
static const hlspv_run_type *find_holder(const hlspv_run_type *type, size_t size, size_t ordinal,
                                         size_t *offset, String *path)
{
    while (!type_is_number(type) && type->kind != HLSPV_RUN_VECTOR && part_count(type, size)) {
        size_t index = 0, place = *offset, last = part_count(type, size) - 1;
        for (size_t count;
             index < last && ordinal >= (count = scalar_count(part_at(type, index, &place)));
             index++)
            ordinal -= count;
        const char *name = type->kind == HLSPV_RUN_STRUCT ? type->members[index].name : NULL;
        if (name && *name)
            string_print(path, ".%s", name);
        else
            string_print(path, name ? "._%zu" : "[%zu]", index);
        type = part_at(type, index, offset);
    }
    return type;
}

void describe_gap(const ValueGap *gap, const ValueTrial trials[2], ValueComparison *comparison)
{
    /* The first module's name for the output is the one that stays. */
    for (int side = 1; side >= 0; side--) {
        const OutputScalar *scalar = &gap->sides[side];
        String *value = &comparison->values[side], *output = &comparison->output;
        string_free(value);
        if (!scalar->type) {
            string_print(value, "no such output");
            continue;
        }
        const RunResource *resource = trials[side].session.resources[scalar->resource];
        ResourceElements elements = resource_elements(resource);
        string_free(output);
        string_print(output, "%s", resource->name);
        if (elements.type != &resource->type)
            print_element_index(output, resource, scalar->element, scalar->element);
        size_t offset = resource->offset + scalar->element * elements.stride;
        const hlspv_run_type *holder =
            find_holder(elements.type, elements.stride, scalar->ordinal, &offset, output);
        offset = MIN(offset, resource->size);
        value_print(value, holder, resource->bytes + offset, resource->size - offset);
    }
}
