/* Gives each resource its descriptor set and binding. link_bindings makes several passes, each over
 * all the stages of a pipeline:
 *
 *  1. Resources whose binding is stated, by a flag, [[vk::binding]] or a register, get it.
 *  2. The others, in order of declaration, take the lowest bindings still free in their sets, or
 *     the binding that the same resource has in another stage.
 *  3. The descriptor heaps come last.
 *
 * A "shift" is an amount that a flag adds to the bindings of one class of resource. For DXC the
 * class is the register's letter; glslang has classes of its own. */
#include "mapping/interface/binding_ranges.h"
#include "mapping/interface/resource.h"

#include <string.h>

/* --bindings=unique interleaves the four classes of register, so that none can clash: b0, t0, s0
 * and u0 are the bindings 0 to 3, and b1 is 4. */
enum { CLASS_LANES = 4 };

/* glslang's classes, a letter each: uniform buffers, samplers, textures, UAVs, other storage
 * buffers, storage images, combined samplers and acceleration structures. */
#define GLSLANG_CLASSES "bstuoica"

/* A list of the resources with one name that already have a binding, which another stage may
 * share. */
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
    Map taken[sizeof GLSLANG_CLASSES]; /* from a set to its TakenBindings; see taken_for */
    Map namesakes;                     /* from a Name to its list of Namesakes */
    const Resource *heaps[HEAP_COUNT]; /* the first view of each, whose binding the others share */
} Binder;

typedef void BindingStep(Binder *b, Resource *resource);

static TakenBindings *taken_in(Binder *b, Map *sets, uint32_t set)
{
    TakenBindings *taken = map_get(sets, MAP_KEY(set % UINT32_MAX));
    if (!taken) {
        taken = NEW(b->context, TakenBindings);
        map_put(b->context, sets, MAP_KEY(set % UINT32_MAX), taken);
    }
    return taken;
}

static const FixedBinding *heap_flag(const ResourceOptions *options, DescriptorHeap heap)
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

/* glslang chooses the class from the kind of resource, whatever its register says. Combined
 * samplers and acceleration structures count as textures, unless a flag gives them a shift of their
 * own. */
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

/* The set in which the resource's binding is chosen. glslang numbers a resource that names no set
 * as if it were in set 0, and only then moves it to the default set. */
static uint32_t numbering_set(const Binder *b, const Resource *resource)
{
    Reason reason = resource->set.reason;
    bool is_moved = reason == REASON_SET_DEFAULT || reason == REASON_SET_OF_COUNTERS;
    return is_moved && has_rule(b->context, RULE_GLSLANG_PLACEMENTS) ? 0 : resource->set.value;
}

/* The bindings that the resource must avoid: all those of its set or, under
 * --bindings-per-resource-type, only those of its class. */
static TakenBindings *taken_for(Binder *b, const Resource *resource)
{
    size_t pool = 0;
    if (b->options->numbers_classes_apart) {
        char letter[] = {glslang_class(b, resource), '\0'};
        pool = strcspn(GLSLANG_CLASSES, letter);
    }
    return taken_in(b, &b->taken[pool], numbering_set(b, resource));
}

static char class_of(const Binder *b, const Resource *resource)
{
    if (has_rule(b->context, RULE_GLSLANG_CLASSES))
        return glslang_class(b, resource);
    /* The sampler of a [[vk::combinedImageSampler]] pair must be shifted as its texture is. */
    if (resource->is_paired)
        return 't';
    return resource->reg.kind;
}

/* The last shift that names the resource's class and set or, failing that, the last for its class
 * in all sets. Null if there is none. */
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

/* Assigns a binding, and marks it as taken. The first part of a flattened resource takes the run
 * for all the parts, unless interleaving spreads them out. */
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
        bindings_take(b->context, taken_for(b, resource), resource->binding.value,
                      reason == REASON_BINDING_INTERLEAVED ? 1 : resource->part_span);
    else if (resource->first_part->binding.reason == REASON_BINDING_INTERLEAVED)
        bindings_take(b->context, taken_for(b, resource), resource->binding.value, 1);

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
    /* [[vk::binding]] overrides both the number and the space of a register, but in glslang's
     * dialect the space still applies. */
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

/* As in DXC, once -fvk-bind-register is given, every resource must get its binding from a flag. */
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

static void bind_by_flag(Binder *b, Resource *resource, const RegisterBinding *flag)
{
    resource->set = (Number){flag->set, REASON_SET_FLAG, resource->loc};
    const BindingShift *shift =
        has_rule(b->context, RULE_GLSLANG_PLACEMENTS) ? shift_of(b, resource) : NULL;
    int64_t number = (int64_t)flag->binding + resource->part_offset + (shift ? shift->amount : 0);
    give(b, resource, number, shift ? REASON_BINDING_FLAG_SHIFTED : REASON_BINDING_FLAG,
         resource->loc);
}

/* glslang puts a counter in the default set, and DXC in its buffer's. A counter with
 * [[vk::counter_binding]], which glslang lacks, always follows DXC. */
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
    if (resource_heap_kind(resource))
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
        bind_by_flag(b, resource, flag);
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

static const Resource *find_in_other_stage(const Binder *b, const Resource *resource)
{
    for (const Namesake *other = map_get(&b->namesakes, resource->name); other; other = other->next)
        if (other->stage != b->stage && resource_is_same(resource, other->resource) &&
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
    give(b, resource,
         (int64_t)bindings_lowest_free(b->context, taken_for(b, resource), start,
                                       resource->part_span),
         start ? REASON_BINDING_FREE_SHIFTED : REASON_BINDING_FREE, resource->loc);
}

/* Whether the resource is left at binding 0. glslang chooses bindings only under
 * --auto-map-bindings, and only for resources that are used. */
static bool is_unmapped(const Binder *b, const Resource *resource)
{
    if (!has_rule(b->context, RULE_MAPPING_ON_REQUEST) || b->options->unique)
        return false;
    return !resource->is_used_in_text && !(b->options->auto_map && resource_is_needed(resource));
}

static void bind_unstated(Binder *b, Resource *resource)
{
    if (resource->binding.reason || resource_heap_kind(resource))
        return;
    /* A sampler that has been combined with its textures is gone, and needs no binding. */
    if (resource->kind == RESOURCE_SAMPLER && b->options->combined_samplers && !resource->is_live &&
        resource->first_part->part_span == 1)
        return;

    if (resource->owner)
        resource->set = set_of_counter(b, resource);
    const Resource *shared = find_in_other_stage(b, resource);
    if (is_unmapped(b, resource)) {
        give(b, resource, 0, REASON_BINDING_UNMAPPED, resource->loc);
    } else if (resource->first_part != resource) {
        give_part(b, resource);
    } else if (shared) {
        resource->set = shared->set;
        give(b, resource, shared->binding.value, REASON_BINDING_SHARED, shared->loc);
    } else {
        bind_free(b, resource);
    }
}

/* Under --auto-map-bindings, binds only what glslang counts as used. Anything else that the module
 * needs is bound in the next pass, so that it moves none of glslang's numbers. A counter that the
 * code reaches through a parameter counts as used if its buffer does. */
static void bind_if_used_in_text(Binder *b, Resource *resource)
{
    bool is_seen =
        resource->is_used_in_text ||
        (resource->owner && resource->owner->is_used_in_text && resource_is_needed(resource));
    if (is_seen || !b->options->auto_map || b->options->unique)
        bind_unstated(b, resource);
}

/* glslang numbers a counter right after its buffer; DXC, when it is first used. */
static void bind_in_order(Binder *b, Resource *resource)
{
    bind_if_used_in_text(b, resource);
    if (has_rule(b->context, RULE_GLSLANG_BINDINGS) && resource->counter &&
        resource->counter->is_referenced)
        bind_if_used_in_text(b, resource->counter);
}

static void bind_heap(Binder *b, Resource *resource, DescriptorHeap heap)
{
    static const char *const flags[HEAP_COUNT] = {
        [HEAP_RESOURCES] = "-fvk-bind-resource-heap",
        [HEAP_SAMPLERS] = "-fvk-bind-sampler-heap",
        [HEAP_COUNTERS] = "-fvk-bind-counter-heap",
    };
    if (resource_heap_kind(resource) != heap)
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
        give(b, resource, (int64_t)bindings_lowest_free(b->context, taken_for(b, resource), 0, 1),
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

static void run_step(Binder *b, Interface *const *stages, uint32_t count, BindingStep *step)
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
    /* A binding that a flag gives to a heap is reserved, even if the heap is not used. */
    for (DescriptorHeap heap = HEAP_RESOURCES; heap < HEAP_COUNT; heap++) {
        const FixedBinding *fixed = heap_flag(&stages[0]->options->resources, heap);
        if (fixed->is_given)
            bindings_take(b.context, taken_in(&b, b.taken, fixed->set), fixed->binding, 1);
    }

    BindingStep *const steps[] = {bind_stated,        bind_in_order,     bind_unstated,
                                  bind_resource_heap, bind_sampler_heap, bind_counter_heap};
    for (uint32_t i = 0; i < COUNT_OF(steps) && !diag_failed(b.context); i++)
        run_step(&b, stages, count, steps[i]);
}
