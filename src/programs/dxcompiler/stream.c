/* IStream, for reading a blob. */

#include "programs/dxcompiler/classes.h"

#include <string.h>

typedef struct {
    ComObject object;
    ComInterface *blob;
    size_t position;
} BlobStream;

static size_t size_of(const BlobStream *stream)
{
    return stream->blob->blob->size(stream->blob);
}

static HResult METHOD read_bytes(ComInterface *self, void *bytes, unsigned long wanted,
                                 unsigned long *count)
{
    BlobStream *stream = object_of(self);
    if (!bytes)
        return STATUS_NULL_POINTER;
    size_t size = MIN(wanted, size_of(stream) - stream->position);
    if (size)
        memcpy(bytes, (const char *)stream->blob->blob->bytes(stream->blob) + stream->position,
               size);
    stream->position += size;
    if (count)
        *count = (unsigned long)size;
    return size == wanted ? STATUS_OK : STATUS_FALSE;
}

static HResult METHOD seek(ComInterface *self, int64_t distance, uint32_t origin,
                           uint64_t *position)
{
    BlobStream *stream = object_of(self);
    const uint64_t origins[] = {0, stream->position, size_of(stream)};
    if (origin >= COUNT_OF(origins))
        return STATUS_INVALID_ARGUMENT;
    /* A place before the start wraps round to one past the end. */
    uint64_t place = origins[origin] + (uint64_t)distance;
    if (place > size_of(stream))
        return STATUS_INVALID_ARGUMENT;
    stream->position = (size_t)place;
    if (position)
        *position = place;
    return STATUS_OK;
}

static HResult METHOD describe(ComInterface *self, StreamFacts *facts, uint32_t flags)
{
    enum { KIND_STREAM = 2 };
    (void)flags;
    if (!facts)
        return STATUS_NULL_POINTER;
    *facts = (StreamFacts){.kind = KIND_STREAM, .size = size_of(object_of(self))};
    return STATUS_OK;
}

/* ---- Methods that DXC's stream does not implement either ---- */

static HResult METHOD write_bytes(ComInterface *self, const void *bytes, unsigned long size,
                                  const unsigned long *count)
{
    (void)self, (void)bytes, (void)size, (void)count;
    return STATUS_NOT_IMPLEMENTED;
}

static HResult METHOD resize(ComInterface *self, uint64_t size)
{
    (void)self, (void)size;
    return STATUS_NOT_IMPLEMENTED;
}

static HResult METHOD copy_to(ComInterface *self, ComInterface *other, uint64_t size,
                              const uint64_t *read, const uint64_t *written)
{
    (void)self, (void)other, (void)size, (void)read, (void)written;
    return STATUS_NOT_IMPLEMENTED;
}

static HResult METHOD commit(ComInterface *self, uint32_t flags)
{
    (void)self, (void)flags;
    return STATUS_NOT_IMPLEMENTED;
}

static HResult METHOD revert(ComInterface *self)
{
    (void)self;
    return STATUS_NOT_IMPLEMENTED;
}

static HResult METHOD change_lock(ComInterface *self, uint64_t offset, uint64_t size, uint32_t kind)
{
    (void)self, (void)offset, (void)size, (void)kind;
    return STATUS_NOT_IMPLEMENTED;
}

static HResult METHOD duplicate(ComInterface *self, void **stream)
{
    (void)self, (void)stream;
    return STATUS_NOT_IMPLEMENTED;
}

static void destroy(ComObject *object)
{
    release(((BlobStream *)object)->blob);
}

ComInterface *stream_create(ComInterface *heap, ComInterface *blob)
{
    static const StreamMethods methods = {
        UNKNOWN_METHODS, read_bytes, write_bytes, seek,        resize,   copy_to,
        commit,          revert,     change_lock, change_lock, describe, duplicate,
    };
    static const ComClass class = {
        sizeof(BlobStream),
        destroy,
        {{&methods.unknown, IMPLEMENTS(ID_SEQUENTIAL_STREAM) | IMPLEMENTS(ID_STREAM)}}};
    ComInterface *self = object_create(&class, heap);
    if (self) {
        BlobStream *stream = object_of(self);
        stream->blob = retain(blob);
    }
    return self;
}
