/* Gives each resource its set and binding. What is stated goes first, in every stage; then the rest
 * take the lowest that are free, and the heaps last. */
#include "base/diagnostic/advice.h"
#include "mapping/interface/resource.h"

#include <stdlib.h>
#include <string.h>

/* --bindings=unique interleaves the four classes of register, so that no number can clash. */
enum { CLASS_LANES = 4 };

/* Buffers, samplers, textures, UAVs, other storage buffers, storage images, combined samplers and
 * acceleration structures. */
#define GLSLANG_CLASSES "bstuoica"

typedef struct {
    uint64_t start, end;
} Range;

typedef VEC(Range) Ranges;

/* The bindings that are taken in one set. */
typedef struct {
    Ranges merged; /* in order, and with gaps between */
    Ranges fresh;  /* merged when next needed, sorted, so that few others have to move */
} Taken;

typedef enum { HEAP_NONE, HEAP_RESOURCES, HEAP_SAMPLERS, HEAP_COUNTERS, HEAP_COUNT } Heap;

/* The resources of one name that have been numbered, for a later stage to match. */
typedef struct Namesake {
    const Resource *resource;
    const Interface *stage;
    const struct Namesake *next;
} Namesake;

typedef struct {
    Context *context;
    const Interface *stage;
    const ResourceOptions *options;
    bool is_linking;
    Map taken[sizeof GLSLANG_CLASSES]; /* from a set to its Taken; see taken_for */
    Map namesakes;                     /* from a Name */
    const Resource *heaps[HEAP_COUNT];
    Set slots; /* by set and binding */
} Binder;

typedef void Step(Binder *b, Resource *resource);

static Taken *taken_in(Binder *b, Map *sets, uint32_t set)
{
    Taken *taken = map_get(sets, MAP_KEY(set % UINT32_MAX));
    if (!taken) {
        taken = NEW(b->context, Taken);
        map_put(b->context, sets, MAP_KEY(set % UINT32_MAX), taken);
    }
    return taken;
}

/* The first range that ends at or after the binding. */
static uint32_t first_reaching(const Ranges *ranges, uint64_t binding)
{
    uint32_t low = 0;
    for (uint32_t high = ranges->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (ranges->items[middle].end < binding)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void merge(Binder *b, Ranges *ranges, Range merged)
{
    uint32_t first = first_reaching(ranges, merged.start);
    uint32_t after = first;
    for (; after < ranges->count && ranges->items[after].start <= merged.end; after++) {
        merged.start = MIN(merged.start, ranges->items[after].start);
        merged.end = MAX(merged.end, ranges->items[after].end);
    }
    VEC_RESERVE(b->context, ranges, ranges->count + 1);
    memmove(&ranges->items[first + 1], &ranges->items[after],
            (ranges->count - after) * sizeof(Range));
    ranges->items[first] = merged;
    ranges->count = ranges->count + 1 - (after - first);
}

static void take(Binder *b, Taken *taken, uint64_t start, uint64_t length)
{
    VEC_PUSH(b->context, &taken->fresh, (Range){start, start + length});
}

static int compare_starts(const void *left, const void *right)
{
    const Range *a = left;
    const Range *b = right;
    return a->start < b->start ? -1 : a->start > b->start;
}

static uint64_t lowest_free(Binder *b, Taken *taken, uint64_t start, uint64_t length)
{
    if (taken->fresh.count > 1)
        qsort(taken->fresh.items, taken->fresh.count, sizeof(Range), compare_starts);
    VEC_FOR (i, &taken->fresh)
        merge(b, &taken->merged, taken->fresh.items[i]);
    taken->fresh.count = 0;

    const Ranges *ranges = &taken->merged;
    for (uint32_t i = first_reaching(ranges, start);
         i < ranges->count && ranges->items[i].start < start + length; i++)
        start = ranges->items[i].end;
    return start;
}

static Heap heap_of(const Resource *resource)
{
    if (resource->owner)
        return heap_of(resource->owner) ? HEAP_COUNTERS : HEAP_NONE;
    return resource->origin == ORIGIN_RESOURCE_HEAP  ? HEAP_RESOURCES
           : resource->origin == ORIGIN_SAMPLER_HEAP ? HEAP_SAMPLERS
                                                     : HEAP_NONE;
}

static const FixedBinding *heap_flag(const ResourceOptions *options, Heap heap)
{
    return heap == HEAP_RESOURCES  ? &options->resource_heap
           : heap == HEAP_SAMPLERS ? &options->sampler_heap
                                   : &options->counter_heap;
}

static bool has_shift(const Binder *b, char kind)
{
    VEC_FOR (i, &b->options->shifts) {
        if (b->options->shifts.items[i].kind == kind)
            return true;
    }
    return false;
}

/* glslang shifts by what a resource is, whatever its register says. Two kinds count as textures
 * unless they have shifts of their own. */
static char glslang_class(const Binder *b, const Resource *resource)
{
    if (resource->kind == RESOURCE_UNIFORM_BUFFER)
        return 'b';
    if (resource->kind == RESOURCE_SAMPLER)
        return 's';
    if (b->options->hlsl_iomap)
        return resource->is_writable ? 'u' : 't';
    if (resource->kind == RESOURCE_STORAGE_BUFFER)
        return 'o';
    bool is_combined =
        resource->kind == RESOURCE_COMBINED_IMAGE_SAMPLER ||
        (resource->kind == RESOURCE_UNIFORM_TEXEL_BUFFER && b->options->combined_samplers);
    if (is_combined && has_shift(b, 'c'))
        return 'c';
    if (resource->kind == RESOURCE_ACCELERATION_STRUCTURE && has_shift(b, 'a'))
        return 'a';
    return resource->is_writable ? 'i' : 't';
}

/* glslang moves what names no set to the default one only after it has numbered it in set 0. */
static uint32_t numbering_set(const Binder *b, const Resource *resource)
{
    Reason reason = resource->set.reason;
    bool is_moved = reason == REASON_SET_DEFAULT || reason == REASON_SET_OF_COUNTERS;
    return is_moved && has_rule(b->context, RULE_GLSLANG_PLACEMENTS) ? 0 : resource->set.value;
}

/* The bindings that the resource must avoid: all of its set, or on request those of its class. */
static Taken *taken_for(Binder *b, const Resource *resource)
{
    size_t pool = 0;
    if (b->options->numbers_classes_apart)
        pool = strcspn(GLSLANG_CLASSES, (char[]){glslang_class(b, resource), '\0'});
    return taken_in(b, &b->taken[pool], numbering_set(b, resource));
}

static char class_of(const Binder *b, const Resource *resource)
{
    if (has_rule(b->context, RULE_GLSLANG_CLASSES))
        return glslang_class(b, resource);
    /* The sampler of a combined pair must land on its texture. */
    if (resource->is_paired)
        return 't';
    return resource->reg.kind;
}

/* The last shift for this very set or, failing that, the last for all. Null if there is none. */
static const BindingShift *shift_of(const Binder *b, const Resource *resource)
{
    const BindingShift *found = NULL;
    char kind = class_of(b, resource);
    VEC_FOR (i, &b->options->shifts) {
        const BindingShift *shift = &b->options->shifts.items[i];
        bool is_general = shift->space == ALL_SPACES && (!found || found->space == ALL_SPACES);
        if (shift->kind == kind && (is_general || shift->space == numbering_set(b, resource)))
            found = shift;
    }
    return found;
}

static void give(Binder *b, Resource *resource, int64_t binding, Reason reason, Loc loc)
{
    if (binding < 0 || binding > UINT32_MAX) {
        diag_error(b->context, loc, "the binding of '%s' would be %lld, which is out of range",
                   resource->name->text, (long long)binding);
        binding = 0;
    }
    resource->binding = (Number){(uint32_t)binding, reason, loc};
    if (resource->first_part == resource && reason != REASON_BINDING_UNMAPPED &&
        !resource_is_abolished(b->context, resource))
        take(b, taken_for(b, resource), resource->binding.value,
             reason == REASON_BINDING_INTERLEAVED ? 1 : resource->part_span);
    else if (resource->first_part->binding.reason == REASON_BINDING_INTERLEAVED)
        take(b, taken_for(b, resource), resource->binding.value, 1);

    if (b->is_linking) {
        Namesake *namesake = NEW(b->context, Namesake);
        *namesake = (Namesake){resource, b->stage, map_get(&b->namesakes, resource->name)};
        map_put(b->context, &b->namesakes, resource->name, namesake);
    }
}

static void give_fixed(Binder *b, Resource *resource, uint32_t set, uint32_t binding)
{
    resource->set = (Number){set, REASON_SET_FLAG, resource->loc};
    give(b, resource, binding, REASON_BINDING_FLAG, resource->loc);
}

static void give_part(Binder *b, Resource *part)
{
    const Resource *first = part->first_part;
    int64_t step = first->binding.reason == REASON_BINDING_INTERLEAVED ? CLASS_LANES : 1;
    part->set = first->set;
    give(b, part, first->binding.value + step * part->part_offset, REASON_BINDING_PART, part->loc);
}

static void choose_set(const Binder *b, Resource *resource)
{
    /* [[vk::binding]] overrides the whole of a register, but glslang's `layout` only its number. */
    bool space_counts = has_rule(b->context, RULE_GLSLANG_SETS) || !resource->binding.reason;
    if (resource->set.reason)
        return;
    if (resource->reg.has_space && space_counts)
        resource->set = (Number){resource->reg.space, REASON_SET_SPACE, resource->reg.loc};
    else
        resource->set = (Number){b->options->default_space, REASON_SET_DEFAULT, resource->loc};
}

static uint32_t space_of(const Binder *b, const Register *reg)
{
    return reg->has_space ? reg->space : b->options->default_space;
}

/* The flag that maps the register of its declaration, or null. */
static const RegisterBinding *find_register_flag(const Binder *b, const Resource *resource)
{
    const Register *reg = &resource->reg;
    for (uint32_t i = 0; reg->has_number && i < b->options->registers.count; i++) {
        const RegisterBinding *flag = &b->options->registers.items[i];
        if (flag->kind == reg->kind && flag->number == reg->number - resource->part_offset &&
            (flag->space == space_of(b, reg) || has_rule(b->context, RULE_GLSLANG_PLACEMENTS)))
            return flag;
    }
    return NULL;
}

/* One -fvk-bind-register means that flags must number every resource. */
static bool needs_flags(const Binder *b)
{
    return b->options->registers.count && !has_rule(b->context, RULE_GLSLANG_BINDINGS);
}

static void report_missing_flag(const Binder *b, const Resource *resource, const char *flag)
{
    diag_error(b->context, resource->loc, "with -fvk-bind-register, '%s' needs %s BINDING SET",
               resource->name->text, flag);
}

static void report_unnumbered(const Binder *b, const Resource *resource)
{
    const Register *reg = &resource->reg;
    if (resource->origin == ORIGIN_GLOBALS)
        report_missing_flag(b, resource, "-fvk-bind-globals");
    else if (reg->has_number)
        report_missing_flag(b, resource,
                            string_format(b->context, "-fvk-bind-register %c%u %u", reg->kind,
                                          reg->number, space_of(b, reg)));
    else
        diag_error(b->context, resource->loc, "with -fvk-bind-register, '%s' needs a register",
                   resource->name->text);
}

static void bind_register(Binder *b, Resource *resource)
{
    const BindingShift *shift = shift_of(b, resource);
    int64_t number = (int64_t)resource->reg.number + (shift ? shift->amount : 0);
    Reason reason = shift ? REASON_BINDING_SHIFTED : REASON_BINDING_REGISTER;
    if (b->options->unique) {
        char kind = resource->is_paired ? 't' : resource->reg.kind;
        number = number * CLASS_LANES + (kind == 't' ? 1 : kind == 's' ? 2 : kind == 'u' ? 3 : 0);
        reason = REASON_BINDING_INTERLEAVED;
    }
    give(b, resource, number, reason, resource->reg.loc);
}

static void bind_attribute(Binder *b, Resource *resource)
{
    Number stated = resource->binding;
    const BindingShift *shift =
        has_rule(b->context, RULE_SHIFTS_APPLY_TO_ALL) ? shift_of(b, resource) : NULL;
    if (shift)
        give(b, resource, (int64_t)stated.value + shift->amount, REASON_BINDING_ATTRIBUTE_SHIFTED,
             stated.loc);
    else
        give(b, resource, stated.value, stated.reason, stated.loc);
}

static void bind_placed(Binder *b, Resource *resource, const RegisterBinding *flag)
{
    resource->set = (Number){flag->set, REASON_SET_FLAG, resource->loc};
    const BindingShift *shift =
        has_rule(b->context, RULE_GLSLANG_PLACEMENTS) ? shift_of(b, resource) : NULL;
    int64_t number = (int64_t)flag->binding + resource->part_offset + (shift ? shift->amount : 0);
    give(b, resource, number, shift ? REASON_BINDING_FLAG_SHIFTED : REASON_BINDING_FLAG,
         resource->loc);
}

/* glslang has no [[vk::counter_binding]], so one that has it is placed as in DXC. */
static Number set_of_counter(const Binder *b, const Resource *counter)
{
    if (has_rule(b->context, RULE_GLSLANG_SETS) && !counter->binding.reason)
        return (Number){b->options->default_space, REASON_SET_OF_COUNTERS, counter->loc};
    return (Number){counter->owner->set.value, REASON_SET_OF_BUFFER, counter->loc};
}

static void bind_stated(Binder *b, Resource *resource)
{
    const FixedBinding *globals = &b->options->globals;
    const RegisterBinding *flag = find_register_flag(b, resource);
    if (heap_of(resource))
        return;

    if (resource->owner) {
        resource->set = set_of_counter(b, resource);
        if (resource->binding.reason)
            bind_attribute(b, resource);
    } else if (resource->first_part != resource) {
        resource->set = resource->first_part->set;
        if (resource->first_part->binding.reason)
            give_part(b, resource);
    } else if (resource->origin == ORIGIN_GLOBALS && globals->is_given) {
        give_fixed(b, resource, globals->set, globals->binding);
    } else if (flag) {
        bind_placed(b, resource, flag);
    } else if (needs_flags(b)) {
        report_unnumbered(b, resource);
    } else {
        choose_set(b, resource);
        if (resource->binding.reason)
            bind_attribute(b, resource);
        else if (resource->reg.has_number)
            bind_register(b, resource);
    }
}

/* Whether two stages mean one resource. */
static bool are_twins(const Resource *a, const Resource *b)
{
    const Type *left = type_innermost(a->type);
    const Type *right = type_innermost(b->type);
    return a->name == b->name && a->kind == b->kind && a->count == b->count &&
           (a->layout ? layout_is_same(a->layout, b->layout) : left->object == right->object);
}

static const Resource *find_twin(const Binder *b, const Resource *resource)
{
    for (const Namesake *other = map_get(&b->namesakes, resource->name); other; other = other->next)
        if (other->stage != b->stage && are_twins(resource, other->resource) &&
            other->resource->binding.reason != REASON_BINDING_UNMAPPED &&
            (resource->set.reason == REASON_SET_DEFAULT ||
             resource->set.value == other->resource->set.value) &&
            resource->part_span == other->resource->part_span)
            return other->resource;
    return NULL;
}

static void bind_free(Binder *b, Resource *resource)
{
    bool is_shifted = has_rule(b->context, RULE_SHIFTS_APPLY_TO_ALL) ||
                      (b->options->auto_shift && !resource->owner);
    const BindingShift *shift = is_shifted ? shift_of(b, resource) : NULL;
    uint64_t start = shift && shift->amount > 0 ? (uint64_t)shift->amount : 0;
    give(b, resource, (int64_t)lowest_free(b, taken_for(b, resource), start, resource->part_span),
         start ? REASON_BINDING_FREE_SHIFTED : REASON_BINDING_FREE, resource->loc);
}

static bool is_needed(const Resource *resource)
{
    return resource->is_live && resource->is_referenced;
}

/* glslang maps only what is used, and only when asked. */
static bool is_unmapped(const Binder *b, const Resource *resource)
{
    if (!has_rule(b->context, RULE_MAPPING_ON_REQUEST) || b->options->unique)
        return false;
    return !resource->is_used_in_text && !(b->options->auto_map && is_needed(resource));
}

static void bind_unstated(Binder *b, Resource *resource)
{
    if (resource->binding.reason || heap_of(resource))
        return;
    /* No sampler is left when all are combined with their textures. */
    if (resource->kind == RESOURCE_SAMPLER && b->options->combined_samplers && !resource->is_live &&
        resource->first_part->part_span == 1)
        return;

    if (resource->owner)
        resource->set = set_of_counter(b, resource);
    const Resource *twin = find_twin(b, resource);
    if (is_unmapped(b, resource)) {
        give(b, resource, 0, REASON_BINDING_UNMAPPED, resource->loc);
    } else if (resource->first_part != resource) {
        give_part(b, resource);
    } else if (twin) {
        resource->set = twin->set;
        give(b, resource, twin->binding.value, REASON_BINDING_SHARED, twin->loc);
    } else {
        bind_free(b, resource);
    }
}

/* What the module needs though glslang sees no use of it comes later, so that it moves no other.
 * A counter that is reached through a parameter stays with its buffer. */
static void bind_unless_unseen(Binder *b, Resource *resource)
{
    bool is_seen = resource->is_used_in_text ||
                   (resource->owner && resource->owner->is_used_in_text && is_needed(resource));
    if (is_seen || !b->options->auto_map || b->options->unique)
        bind_unstated(b, resource);
}

/* glslang numbers a counter right after its buffer; DXC, when it is first used. */
static void bind_in_order(Binder *b, Resource *resource)
{
    bind_unless_unseen(b, resource);
    if (has_rule(b->context, RULE_GLSLANG_BINDINGS) && resource->counter &&
        resource->counter->is_referenced)
        bind_unless_unseen(b, resource->counter);
}

static void bind_heap(Binder *b, Resource *resource, Heap heap)
{
    static const char *const flags[HEAP_COUNT] = {
        "", "-fvk-bind-resource-heap", "-fvk-bind-sampler-heap", "-fvk-bind-counter-heap"};
    if (heap_of(resource) != heap)
        return;

    const FixedBinding *fixed = heap_flag(b->options, heap);
    const Resource *first = b->heaps[heap];
    if (fixed->is_given) {
        give_fixed(b, resource, fixed->set, fixed->binding);
    } else if (needs_flags(b)) {
        report_missing_flag(b, resource, flags[heap]);
    } else if (first) {
        resource->set = first->set;
        give(b, resource, first->binding.value, REASON_BINDING_HEAP, resource->loc);
    } else {
        choose_set(b, resource);
        give(b, resource, (int64_t)lowest_free(b, taken_for(b, resource), 0, 1),
             REASON_BINDING_FREE, resource->loc);
        b->heaps[heap] = resource;
    }
}

static void bind_resource_heap(Binder *b, Resource *resource)
{
    bind_heap(b, resource, HEAP_RESOURCES);
}

static void bind_sampler_heap(Binder *b, Resource *resource)
{
    bind_heap(b, resource, HEAP_SAMPLERS);
}

static void bind_counter_heap(Binder *b, Resource *resource)
{
    bind_heap(b, resource, HEAP_COUNTERS);
}

/* A binding of a set, with the first used resource of each kind that has it. */
typedef struct {
    const Resource *first;
    const Resource *by_kind[RESOURCE_KIND_COUNT];
} Slot;

static bool is_slot_of(const void *item, const void *key)
{
    const Resource *a = ((const Slot *)item)->first;
    const Resource *b = key;
    return a->set.value == b->set.value && a->binding.value == b->binding.value;
}

/* One combined image sampler serves both. */
static bool is_texture_and_sampler(const Resource *texture, const Resource *sampler)
{
    return texture->kind == RESOURCE_SAMPLED_IMAGE && sampler->kind == RESOURCE_SAMPLER;
}

/* This is how one descriptor is seen as several types, or one array of mutable descriptors as
 * several kinds. */
static bool are_stated_aliases(const Resource *a, const Resource *b)
{
    bool are_arrays = a->type->kind == TYPE_ARRAY && b->type->kind == TYPE_ARRAY;
    return a->binding.reason == REASON_BINDING_ATTRIBUTE &&
           b->binding.reason == REASON_BINDING_ATTRIBUTE && (a->kind == b->kind || are_arrays);
}

static bool is_meant_to_share(const Binder *b, const Resource *earlier, const Resource *later)
{
    if (heap_of(earlier))
        return heap_of(earlier) == heap_of(later);
    if (are_twins(earlier, later) || (earlier->is_paired && later->is_paired))
        return true;
    if (b->options->unique || heap_of(later))
        return false;
    return are_stated_aliases(earlier, later) || is_texture_and_sampler(earlier, later) ||
           is_texture_and_sampler(later, earlier);
}

static void report_clash(const Binder *b, const Resource *earlier, const Resource *later)
{
    const char *message = string_format(
        b->context, "'%s' has the same binding as '%s': %u in set %u", later->name->text,
        earlier->name->text, later->binding.value, later->set.value);
    if (b->options->unique)
        diag_error(b->context, later->binding.loc, "%s", message);
    else
        diag_warning(b->context, WARNING_BINDING_CLASH, later->binding.loc, "%s", message);
    diag_note(b->context, earlier->binding.loc, "'%s' is declared here", earlier->name->text);

    if (later->binding.reason == REASON_BINDING_UNMAPPED ||
        earlier->binding.reason == REASON_BINDING_UNMAPPED)
        diag_help(b->context, "give each a register, or pass %s",
                  advised_flag(b->context, ADVICE_AUTO_BINDINGS));
    else if (!b->options->unique && earlier->reg.kind != later->reg.kind)
        diag_help(b->context,
                  "Vulkan numbers b, t, s and u registers together: pass "
                  "--bindings=unique, or move them apart with %s and its kin",
                  advised_flag(b->context, ADVICE_SHIFT));
    if (!b->options->unique && persona_has(b->context->options->front.persona, REFUSES_UNUSABLE))
        diag_help(b->context, "if your engine renumbers the module, as it did DXC's, pass -spirv");
}

static void check_binding(Binder *b, Resource *resource)
{
    if (!is_needed(resource))
        return;
    if (resource->is_paired && resource->kind == RESOURCE_SAMPLER && !b->options->preserve) {
        diag_error(b->context, resource->loc,
                   "'%s' is half of a combined image sampler, but samples a texture that is not",
                   resource->name->text);
        diag_help(b->context, "put [[vk::combinedImageSampler]] before the texture too");
        return;
    }

    uint32_t hash = hash_combine(resource->set.value, resource->binding.value);
    Slot *slot = (Slot *)set_find(&b->slots, hash, is_slot_of, resource);
    if (!slot) {
        slot = NEW(b->context, Slot);
        slot->first = resource;
        set_add(b->context, &b->slots, hash, slot);
    }
    for (ResourceKind kind = 0; kind < RESOURCE_KIND_COUNT; kind++) {
        if (slot->by_kind[kind] && !is_meant_to_share(b, slot->by_kind[kind], resource)) {
            report_clash(b, slot->by_kind[kind], resource);
            return;
        }
    }
    if (!slot->by_kind[resource->kind])
        slot->by_kind[resource->kind] = resource;
}

static void run_step(Binder *b, Interface *const *stages, uint32_t count, Step *step)
{
    for (uint32_t stage = 0; stage < count; stage++) {
        b->stage = stages[stage];
        b->options = &b->stage->options->resources;
        VEC_FOR (i, &b->stage->resources)
            if (resource_has_descriptor(b->stage->resources.items[i]))
                step(b, b->stage->resources.items[i]);
    }
}

void link_bindings(Interface *const *stages, uint32_t count)
{
    Binder b = {
        .context = stages[0]->context,
        .is_linking = count > 1,
    };
    for (Heap heap = HEAP_RESOURCES; heap < HEAP_COUNT; heap++) {
        const FixedBinding *fixed = heap_flag(&stages[0]->options->resources, heap);
        if (fixed->is_given)
            take(&b, taken_in(&b, b.taken, fixed->set), fixed->binding, 1);
    }

    Step *const steps[] = {bind_stated,       bind_in_order,     bind_unstated, bind_resource_heap,
                           bind_sampler_heap, bind_counter_heap, check_binding};
    for (uint32_t i = 0; i < COUNT_OF(steps) && !diag_failed(b.context); i++)
        run_step(&b, stages, count, steps[i]);
}
