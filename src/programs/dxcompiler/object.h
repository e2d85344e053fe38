/* What every object of the library shares: a count of references, a heap, and a face for each table
 * of methods that it answers to. */
#pragma once

#include "programs/dxcompiler/interfaces.h"

typedef struct Object Object;

typedef struct {
    Interface interface;
    Object *object;
} Face;

enum { MOST_FACES = 4 };

typedef struct {
    size_t size;                    /* of the struct that begins with the Object */
    void (*finish)(Object *object); /* frees what it holds; may be null */
    struct {
        const UnknownMethods *methods;
        uint32_t ids; /* an ANSWERS bit for each interface that the table serves */
    } faces[MOST_FACES];
} Class;

#define ANSWERS(name) (1U << (name))

struct Object {
    Face faces[MOST_FACES];
    const Class *class;
    Interface *heap; /* the IMalloc given to DxcCreateInstance2, or null for malloc */
    long references;
};

/* Returns the first face, with one reference, and the rest of the struct zero. Null if there is no
 * memory. */
Interface *object_create(const Class *class, Interface *heap);
/* The struct behind a face of ours. */
void *object_of(Interface *self);
Interface *heap_of(Interface *self);
/* Gives the caller the interface that it asks for in exchange for our reference. A null object is
 * one that there was no memory for. */
Status object_hand_over(Interface *object, const Guid *id, void **result);

/* The first three methods of every table. */
Status METHOD object_query(Interface *self, const Guid *id, void **result);
unsigned long METHOD object_retain(Interface *self);
unsigned long METHOD object_release(Interface *self);

#define UNKNOWN_METHODS                             \
    {                                               \
        object_query, object_retain, object_release \
    }

/* Adds a reference to anyone's object, which may be null, and returns it. */
Interface *retain(Interface *object);
/* Drops a reference to anyone's object, which may be null. */
void release(Interface *object);

void *heap_allocate(Interface *heap, size_t size);
void heap_free(Interface *heap, const void *memory);

const Guid *guid_of(GuidName name);
/* GUID_COUNT for one that the library does not know. */
GuidName guid_name(const Guid *guid);
