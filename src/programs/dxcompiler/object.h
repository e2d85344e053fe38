/* What every object of the library shares: a count of references, a heap, and a face for each table
 * of methods that it answers to. */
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

/* Returns the first face, with one reference, and the rest of the struct zero. Null if there is no
 * memory. */
ComInterface *object_create(const ComClass *class, ComInterface *heap);
/* The struct behind a face of ours. */
void *object_of(ComInterface *self);
ComInterface *heap_of(ComInterface *self);
/* Gives the caller the interface that it asks for in exchange for our reference. A null object is
 * one that there was no memory for. */
HResult object_hand_over(ComInterface *object, const Guid *id, void **result);

/* The first three methods of every table. */
HResult METHOD object_query(ComInterface *self, const Guid *id, void **result);
unsigned long METHOD object_retain(ComInterface *self);
unsigned long METHOD object_release(ComInterface *self);

#define UNKNOWN_METHODS                             \
    {                                               \
        object_query, object_retain, object_release \
    }

/* Adds a reference to anyone's object, which may be null, and returns it. */
ComInterface *retain(ComInterface *object);
/* Drops a reference to anyone's object, which may be null. */
void release(ComInterface *object);

void *heap_allocate(ComInterface *heap, size_t size);
void heap_free(ComInterface *heap, const void *memory);

const Guid *guid_of(GuidName name);
/* GUID_COUNT for one that the library does not know. */
GuidName guid_name(const Guid *guid);
