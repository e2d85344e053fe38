/* An atomic needs an image whose type states a format. Which images the atomics reach is known only
 * after the passes have resolved the handles, so an image that has no format gets one here.
 *
 * Before Vulkan 1.3, an image that still has none needs a feature for reading unless it is
 * NonReadable, even if nothing reads it. Some devices can only write such an image. */
#include "back/ir/effects.h"
#include "back/ir/walk.h"
#include "back/lower/resource/resource.h"
#include "mapping/bind/bind.h"

/* The image's type, or that of an array of them or of a pointer to one, with this format. */
static const IrType *with_format(IrModule *m, const IrType *type, uint32_t format)
{
    if (type->op == SpvOpTypePointer)
        return ir_pointer_type(m, type->storage, with_format(m, type->element, format));
    if (type->op != SpvOpTypeImage)
        return ir_array_type_like(m, type, with_format(m, type->element, format));
    IrImage image = type->image;
    image.format = (SpvImageFormat)format;
    return ir_image_type(m, type->element->format, image);
}

static Resource *resource_behind(const Lowerer *l, IrInst *pointer)
{
    return map_get(&l->resources->resources, ir_pointer_root(pointer));
}

static bool lacks_atomic_format(const Resource *resource)
{
    return resource->format.reason == REASON_FORMAT_UNKNOWN && resource->is_writable &&
           image_atomic_format(type_innermost(resource->type)) != SpvImageFormatUnknown;
}

static void give_format(Lowerer *l, IrInst *pointer, Loc loc)
{
    Resource *resource = resource_behind(l, pointer);
    if (!resource || !lacks_atomic_format(resource))
        return;
    uint32_t format = image_atomic_format(type_innermost(resource->type));
    resource->format = (Number){format, REASON_FORMAT_ATOMIC, loc};
    IrInst *global = ir_pointer_root(pointer);
    global->type = with_format(l->module, global->type, format);
}

static void find_atomics(Lowerer *l, IrFunction *function)
{
    IR_WALK (at, l->module, &function->body) {
        IrInst *inst = at.inst;
        if (inst->op == SpvOpImageTexelPointer)
            give_format(l, inst->args[0], inst->loc);
        else if (inst->op == IR_INLINE && inst->arg_count > 1 &&
                 inst->args[0]->bits == SpvOpImageTexelPointer)
            give_format(l, inst->args[1], inst->loc);
    }
}

static void retype_uses(Lowerer *l, IrFunction *function)
{
    IR_WALK (at, l->module, &function->body) {
        IrInst *inst = at.inst;
        if (inst->op != SpvOpAccessChain && inst->op != SpvOpLoad)
            continue;
        const Resource *resource = resource_behind(l, inst->args[0]);
        if (resource && resource->format.reason == REASON_FORMAT_ATOMIC)
            inst->type = with_format(l->module, inst->type, resource->format.value);
    }
}

static bool has_image_that_lacks_format(const Interface *interface)
{
    VEC_FOR (i, &interface->resources) {
        if (lacks_atomic_format(interface->resources.items[i]))
            return true;
    }
    return false;
}

void resolve_atomic_formats(Lowerer *l)
{
    if (!has_image_that_lacks_format(l->collected->interface))
        return;
    VEC_FOR (i, &l->module->functions)
        find_atomics(l, l->module->functions.items[i]);
    VEC_FOR (i, &l->module->functions)
        retype_uses(l, l->module->functions.items[i]);
}

static bool is_unformatted_storage(const Resource *resource)
{
    return resource->is_live && resource->format.value == SpvImageFormatUnknown &&
           resource->is_writable && type_is_family(type_innermost(resource->type), FAMILY_IMAGE);
}

/* Whether the instruction at most locates an image, writes it or asks its size. */
static bool reads_no_texel(const IrInst *inst)
{
    return inst->op == SpvOpAccessChain || inst->op == SpvOpLoad || inst->op == SpvOpImageWrite ||
           inst->op == SpvOpImageQuerySize || inst->op == SpvOpImageQuerySamples ||
           inst->op == IR_DEBUG_VALUE;
}

/* Takes out of `unread` each variable whose texels the function may read. */
static void find_reads(Lowerer *l, IrFunction *function, Map *unread)
{
    IR_WALK (at, l->module, &function->body) {
        for (uint32_t i = 0; !reads_no_texel(at.inst) && i < at.inst->arg_count; i++) {
            IrInst *operand = at.inst->args[i];
            IrInst *root = ir_pointer_root(operand->op == SpvOpLoad ? operand->args[0] : operand);
            if (map_get(unread, root))
                map_put(l->context, unread, root, NULL);
        }
    }
}

void mark_unread_images(Lowerer *l)
{
    const Interface *interface = l->collected->interface;
    IrList images = {0};
    Map unread = {0};
    VEC_FOR (i, &interface->resources) {
        Resource *resource = interface->resources.items[i];
        if (!l->context->options->strict_capabilities || !is_unformatted_storage(resource))
            continue;
        IrInst *global = descriptor_global(l, resource);
        VEC_PUSH(l->context, &images, global);
        map_put(l->context, &unread, global, global);
    }
    for (uint32_t i = 0; images.count && i < l->module->functions.count; i++)
        find_reads(l, l->module->functions.items[i], &unread);
    VEC_FOR (i, &images) {
        IrInst *global = images.items[i];
        if (map_get(&unread, global) && !ir_decoration_of(global, SpvDecorationNonReadable))
            ir_decorate(l->module, global, SpvDecorationNonReadable);
    }
}
