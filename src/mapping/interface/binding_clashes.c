/* Reports used resources that ended up with the same set and binding. That happens easily, since
 * Direct3D numbers b, t, s and u registers separately and Vulkan does not: t0 and b0 are both
 * binding 0. Some sharing is deliberate, and is_meant_to_share lists those cases. */
#include "base/diagnostic/advice.h"
#include "mapping/interface/resource.h"

typedef struct {
    Context *context;
    const ResourceOptions *options; /* of the stage being checked */
    Set slots;                      /* of BindingSlot, by set and binding */
} ClashFinder;

/* A binding of a set, with the first used resource of each kind that has it. */
typedef struct {
    const Resource *first;
    const Resource *by_kind[RESOURCE_KIND_COUNT];
} BindingSlot;

static bool is_slot_of(const void *item, const void *key)
{
    const Resource *a = ((const BindingSlot *)item)->first;
    const Resource *b = key;
    return a->set.value == b->set.value && a->binding.value == b->binding.value;
}

/* A texture and a sampler may share a binding, since one combined image sampler can serve both. */
static bool is_texture_and_sampler(const Resource *texture, const Resource *sampler)
{
    return texture->kind == RESOURCE_SAMPLED_IMAGE && sampler->kind == RESOURCE_SAMPLER;
}

/* Two declarations with the same [[vk::binding]] are how a shader views one descriptor as several
 * types, or one array of mutable descriptors as several kinds. */
static bool are_stated_aliases(const Resource *a, const Resource *b)
{
    bool are_arrays = a->type->kind == TYPE_ARRAY && b->type->kind == TYPE_ARRAY;
    return a->binding.reason == REASON_BINDING_ATTRIBUTE &&
           b->binding.reason == REASON_BINDING_ATTRIBUTE && (a->kind == b->kind || are_arrays);
}

static bool is_meant_to_share(const ClashFinder *f, const Resource *earlier, const Resource *later)
{
    if (resource_heap_kind(earlier))
        return resource_heap_kind(earlier) == resource_heap_kind(later);
    if (resource_is_same(earlier, later) || (earlier->is_paired && later->is_paired))
        return true;
    if (f->options->unique || resource_heap_kind(later))
        return false;
    return are_stated_aliases(earlier, later) || is_texture_and_sampler(earlier, later) ||
           is_texture_and_sampler(later, earlier);
}

static void report_clash(const ClashFinder *f, const Resource *earlier, const Resource *later)
{
    const char *message = string_format(
        f->context, "'%s' has the same binding as '%s': %u in set %u", later->name->text,
        earlier->name->text, later->binding.value, later->set.value);
    if (f->options->unique)
        diag_error(f->context, later->binding.loc, "%s", message);
    else
        diag_warning(f->context, WARNING_BINDING_CLASH, later->binding.loc, "%s", message);
    diag_note(f->context, earlier->binding.loc, "'%s' is declared here", earlier->name->text);

    if (later->binding.reason == REASON_BINDING_UNMAPPED ||
        earlier->binding.reason == REASON_BINDING_UNMAPPED)
        diag_help(f->context, "give each a register, or pass %s",
                  advised_flag(f->context, ADVICE_AUTO_BINDINGS));
    else if (!f->options->unique && earlier->reg.kind != later->reg.kind)
        diag_help(f->context,
                  "Vulkan numbers b, t, s and u registers together: pass "
                  "--bindings=unique, or move them apart with %s and its kin",
                  advised_flag(f->context, ADVICE_SHIFT));
    if (!f->options->unique && persona_has(f->context->options->front.persona, REFUSES_UNUSABLE))
        diag_help(f->context, "if your engine renumbers the module, as it did DXC's, pass -spirv");
}

static void check_binding(ClashFinder *f, const Resource *resource)
{
    if (!resource_is_needed(resource))
        return;
    if (resource->is_paired && resource->kind == RESOURCE_SAMPLER && !f->options->preserve) {
        diag_error(f->context, resource->loc,
                   "'%s' is half of a combined image sampler, but samples a texture that is not",
                   resource->name->text);
        diag_help(f->context, "put [[vk::combinedImageSampler]] before the texture too");
        return;
    }

    uint32_t hash = hash_combine(resource->set.value, resource->binding.value);
    BindingSlot *slot = (BindingSlot *)set_find(&f->slots, hash, is_slot_of, resource);
    if (!slot) {
        slot = NEW(f->context, BindingSlot);
        slot->first = resource;
        set_add(f->context, &f->slots, hash, slot);
    }
    for (ResourceKind kind = 0; kind < RESOURCE_KIND_COUNT; kind++) {
        if (slot->by_kind[kind] && !is_meant_to_share(f, slot->by_kind[kind], resource)) {
            report_clash(f, slot->by_kind[kind], resource);
            return;
        }
    }
    if (!slot->by_kind[resource->kind])
        slot->by_kind[resource->kind] = resource;
}

void check_binding_clashes(Interface *const *stages, uint32_t count)
{
    ClashFinder f = {.context = stages[0]->context};
    for (uint32_t stage = 0; stage < count; stage++) {
        const Interface *interface = stages[stage];
        f.options = &interface->options->resources;
        VEC_FOR (i, &interface->resources) {
            if (resource_has_descriptor(interface->resources.items[i]))
                check_binding(&f, interface->resources.items[i]);
        }
    }
}
