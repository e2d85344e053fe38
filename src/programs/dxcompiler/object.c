/* IUnknown for every object of the library: counting references, and QueryInterface. */

#include "programs/dxcompiler/object.h"

#include "platform/atomic.h"

#include <stdlib.h>
#include <string.h>

#define BYTE(number, index) (uint8_t)((uint64_t)(number) >> 8 * (index)&0xFF)

static const Guid guids[] = {
#define GUID(name, a, b, c, d, e)                                                         \
    {a,                                                                                   \
     b,                                                                                   \
     c,                                                                                   \
     {BYTE(d, 1), BYTE(d, 0), BYTE(e, 5), BYTE(e, 4), BYTE(e, 3), BYTE(e, 2), BYTE(e, 1), \
      BYTE(e, 0)}},
#include "programs/dxcompiler/guids.def"
#undef GUID
};

static_assert(GUID_COUNT < 32, "a slot has a bit for each GUID");

const Guid *guid_of(GuidKind name)
{
    return &guids[name];
}

GuidKind guid_kind(const Guid *guid)
{
    GuidKind name = 0;
    while (name < GUID_COUNT && memcmp(guid, &guids[name], sizeof *guid) != 0)
        name++;
    return name;
}

void *heap_allocate(ComInterface *heap, size_t size)
{
    return heap ? heap->heap->allocate(heap, size) : malloc(size);
}

void heap_free(ComInterface *heap, const void *memory)
{
    if (!heap)
        free((void *)memory);
    else if (memory)
        heap->heap->deallocate(heap, (void *)memory);
}

ComInterface *retain(ComInterface *object)
{
    if (object)
        object->unknown->retain(object);
    return object;
}

void release(ComInterface *object)
{
    if (object)
        object->unknown->release(object);
}

ComInterface *object_create(const ComClass *class, ComInterface *heap)
{
    ComObject *object = heap_allocate(heap, class->size);
    if (!object)
        return NULL;
    memset(object, 0, class->size);
    for (uint32_t i = 0; i < MOST_INTERFACE_SLOTS; i++)
        object->slots[i] = (InterfaceSlot){{class->slots[i].methods}, object};
    object->class = class;
    object->heap = retain(heap);
    object->references = 1;
    return &object->slots[0].interface;
}

void *object_of(ComInterface *self)
{
    return ((InterfaceSlot *)self)->object;
}

ComInterface *heap_of(ComInterface *self)
{
    return ((InterfaceSlot *)self)->object->heap;
}

HResult METHOD object_query(ComInterface *self, const Guid *id, void **result)
{
    if (!result)
        return STATUS_NULL_POINTER;
    ComObject *object = object_of(self);
    GuidKind name = guid_kind(id);
    *result = NULL;
    for (uint32_t i = 0; i < MOST_INTERFACE_SLOTS && !*result; i++) {
        if (name == ID_UNKNOWN || name == ID_NO_MARSHAL ||
            object->class->slots[i].ids & IMPLEMENTS(name))
            *result = retain(&object->slots[i].interface);
    }
    return *result ? STATUS_OK : STATUS_NO_INTERFACE;
}

unsigned long METHOD object_retain(ComInterface *self)
{
    ComObject *object = object_of(self);
    return (unsigned long)platform_add(&object->references, 1);
}

unsigned long METHOD object_release(ComInterface *self)
{
    ComObject *object = object_of(self);
    long references = platform_add(&object->references, -1);
    if (references == 0) {
        ComInterface *heap = object->heap;
        if (object->class->destroy)
            object->class->destroy(object);
        heap_free(heap, object);
        release(heap);
    }
    return (unsigned long)references;
}

HResult object_hand_over(ComInterface *object, const Guid *id, void **result)
{
    *result = NULL;
    HResult status = object ? object_query(object, id, result) : STATUS_NO_MEMORY;
    release(object);
    return status;
}
