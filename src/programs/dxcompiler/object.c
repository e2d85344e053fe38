/* Counting references, and finding an object's interfaces. */

#include "programs/dxcompiler/object.h"

#include "programs/dxcompiler/system.h"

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

static_assert(GUID_COUNT < 32, "a face has a bit for each");

const Guid *guid_of(GuidName name)
{
    return &guids[name];
}

GuidName guid_name(const Guid *guid)
{
    GuidName name = 0;
    while (name < GUID_COUNT && memcmp(guid, &guids[name], sizeof *guid) != 0)
        name++;
    return name;
}

void *heap_allocate(Interface *heap, size_t size)
{
    return heap ? heap->heap->allocate(heap, size) : malloc(size);
}

void heap_free(Interface *heap, const void *memory)
{
    if (!heap)
        free((void *)memory);
    else if (memory)
        heap->heap->deallocate(heap, (void *)memory);
}

Interface *retain(Interface *object)
{
    if (object)
        object->unknown->retain(object);
    return object;
}

void release(Interface *object)
{
    if (object)
        object->unknown->release(object);
}

Interface *object_create(const Class *class, Interface *heap)
{
    Object *object = heap_allocate(heap, class->size);
    if (!object)
        return NULL;
    memset(object, 0, class->size);
    for (uint32_t i = 0; i < MOST_FACES; i++)
        object->faces[i] = (Face){{class->faces[i].methods}, object};
    object->class = class;
    object->heap = retain(heap);
    object->references = 1;
    return &object->faces[0].interface;
}

void *object_of(Interface *self)
{
    return ((Face *)self)->object;
}

Interface *heap_of(Interface *self)
{
    return ((Face *)self)->object->heap;
}

Status METHOD object_query(Interface *self, const Guid *id, void **result)
{
    if (!result)
        return STATUS_NULL_POINTER;
    Object *object = object_of(self);
    GuidName name = guid_name(id);
    *result = NULL;
    for (uint32_t i = 0; i < MOST_FACES && !*result; i++) {
        if (name == ID_UNKNOWN || name == ID_NO_MARSHAL ||
            object->class->faces[i].ids & ANSWERS(name))
            *result = retain(&object->faces[i].interface);
    }
    return *result ? STATUS_OK : STATUS_NO_INTERFACE;
}

unsigned long METHOD object_retain(Interface *self)
{
    Object *object = object_of(self);
    return (unsigned long)system_add(&object->references, 1);
}

unsigned long METHOD object_release(Interface *self)
{
    Object *object = object_of(self);
    long references = system_add(&object->references, -1);
    if (references == 0) {
        Interface *heap = object->heap;
        if (object->class->finish)
            object->class->finish(object);
        heap_free(heap, object);
        release(heap);
    }
    return (unsigned long)references;
}

Status object_hand_over(Interface *object, const Guid *id, void **result)
{
    *result = NULL;
    Status status = object ? object_query(object, id, result) : STATUS_NO_MEMORY;
    release(object);
    return status;
}
