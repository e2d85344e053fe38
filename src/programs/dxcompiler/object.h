/* COM objects in C. Every object begins with a ComObject, which has a count of references, a heap,
 * and a slot for each table of methods that it implements. A caller's interface pointer is the
 * address of one slot, and the slot points back to the object. */
#pragma once

#include "programs/dxcompiler/interfaces.h"

typedef struct ComObject ComObject;

typedef struct {
    ComInterface interface;
    ComObject *object;
} InterfaceSlot;

enum { MOST_INTERFACE_SLOTS = 4 };

typedef struct {
    size_t size;                        /* of the struct that begins with the ComObject */
    void (*destroy)(ComObject *object); /* frees what it holds; may be null */
    struct {
        const UnknownMethods *methods;
        uint32_t ids; /* an IMPLEMENTS bit for each interface that the table serves */
    } slots[MOST_INTERFACE_SLOTS];
} ComClass;

#define IMPLEMENTS(name) (1U << (name))

struct ComObject {
    InterfaceSlot slots[MOST_INTERFACE_SLOTS];
    const ComClass *class;
    ComInterface *heap; /* the IMalloc given to DxcCreateInstance2, or null for malloc */
    long references;
};

/* Creates an object with one reference, and returns its first interface. The rest of its struct is
 * zero. Returns null if there is no memory. */
ComInterface *object_create(const ComClass *class, ComInterface *heap);
/* Returns the object that an interface belongs to, which must be one of this library's. */
void *object_of(ComInterface *self);
ComInterface *heap_of(ComInterface *self);
/* Queries the object for the interface that the caller asked for, and drops our own reference. A
 * null object stands for one that there was no memory for. */
HResult object_hand_over(ComInterface *object, const Guid *id, void **result);

/* IUnknown's methods, which begin every table. */
HResult METHOD object_query(ComInterface *self, const Guid *id, void **result);
unsigned long METHOD object_retain(ComInterface *self);
unsigned long METHOD object_release(ComInterface *self);

#define UNKNOWN_METHODS                             \
    {                                               \
        object_query, object_retain, object_release \
    }

/* Adds a reference to an object, ours or the caller's, and returns it. It may be null. */
ComInterface *retain(ComInterface *object);
/* Drops a reference likewise. */
void release(ComInterface *object);

void *heap_allocate(ComInterface *heap, size_t size);
void heap_free(ComInterface *heap, const void *memory);

const Guid *guid_of(GuidKind name);
/* Returns GUID_COUNT for a GUID that the library does not know. */
GuidKind guid_kind(const Guid *guid);
