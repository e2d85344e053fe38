/* IStream, for reading a blob. */

#include "programs/dxcompiler/classes.h"

#include <string.h>

typedef struct {
    Object object;
    Interface *blob;
    size_t position;
} Stream;

static size_t size_of(const Stream *stream)
{
    return stream->blob->blob->size(stream->blob);
}

static Status METHOD read_bytes(Interface *self, void *bytes, unsigned long wanted,
                                unsigned long *count)
{
    Stream *stream = object_of(self);
    if (!bytes)
        return STATUS_NULL_POINTER;
    size_t size = MIN(wanted, size_of(stream) - stream->position);
    if (size)
        memcpy(bytes, (const char *)stream->blob->blob->bytes(stream->blob) + stream->position,
               size);
    stream->position += size;
    if (count)
        *count = (unsigned long)size;
    return size == wanted ? STATUS_OK : STATUS_SHORT;
}

static Status METHOD seek(Interface *self, int64_t distance, uint32_t origin, uint64_t *position)
{
    Stream *stream = object_of(self);
    const uint64_t origins[] = {0, stream->position, size_of(stream)};
    if (origin >= COUNT_OF(origins))
        return STATUS_WRONG_ARGUMENT;
    /* A place before the start wraps round to one past the end. */
    uint64_t place = origins[origin] + (uint64_t)distance;
    if (place > size_of(stream))
        return STATUS_WRONG_ARGUMENT;
    stream->position = (size_t)place;
    if (position)
        *position = place;
    return STATUS_OK;
}

static Status METHOD describe(Interface *self, StreamFacts *facts, uint32_t flags)
{
    enum { KIND_STREAM = 2 };
    (void)flags;
    if (!facts)
        return STATUS_NULL_POINTER;
    *facts = (StreamFacts){.kind = KIND_STREAM, .size = size_of(object_of(self))};
    return STATUS_OK;
}

/* ---- What DXC's stream does not do either ---- */

static Status METHOD write_bytes(Interface *self, const void *bytes, unsigned long size,
                                 const unsigned long *count)
{
    (void)self, (void)bytes, (void)size, (void)count;
    return STATUS_NOT_IMPLEMENTED;
}

static Status METHOD resize(Interface *self, uint64_t size)
{
    (void)self, (void)size;
    return STATUS_NOT_IMPLEMENTED;
}

static Status METHOD copy_to(Interface *self, Interface *other, uint64_t size, const uint64_t *read,
                             const uint64_t *written)
{
    (void)self, (void)other, (void)size, (void)read, (void)written;
    return STATUS_NOT_IMPLEMENTED;
}

static Status METHOD commit(Interface *self, uint32_t flags)
{
    (void)self, (void)flags;
    return STATUS_NOT_IMPLEMENTED;
}

static Status METHOD revert(Interface *self)
{
    (void)self;
    return STATUS_NOT_IMPLEMENTED;
}

static Status METHOD change_lock(Interface *self, uint64_t offset, uint64_t size, uint32_t kind)
{
    (void)self, (void)offset, (void)size, (void)kind;
    return STATUS_NOT_IMPLEMENTED;
}

static Status METHOD duplicate(Interface *self, void **stream)
{
    (void)self, (void)stream;
    return STATUS_NOT_IMPLEMENTED;
}

static void finish(Object *object)
{
    release(((Stream *)object)->blob);
}

Interface *stream_create(Interface *heap, Interface *blob)
{
    static const StreamMethods methods = {
        UNKNOWN_METHODS, read_bytes, write_bytes, seek,        resize,   copy_to,
        commit,          revert,     change_lock, change_lock, describe, duplicate,
    };
    static const Class class = {
        sizeof(Stream),
        finish,
        {{&methods.unknown, ANSWERS(ID_SEQUENTIAL_STREAM) | ANSWERS(ID_STREAM)}}};
    Interface *self = object_create(&class, heap);
    if (self) {
        Stream *stream = object_of(self);
        stream->blob = retain(blob);
    }
    return self;
}
