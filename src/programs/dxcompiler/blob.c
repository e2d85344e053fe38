/* Blobs: bytes that may know their encoding. One that ends in a zero is a string too. */

#include "programs/dxcompiler/classes.h"
#include "programs/dxcompiler/text.h"

#include <string.h>

typedef struct {
    Object object;
    Buffer contents;
    const void *allocation; /* null unless the blob frees its bytes */
    Interface *owner;       /* what keeps the bytes, or the allocation's heap */
} Blob;

static const void *METHOD get_bytes(Interface *self)
{
    const Blob *blob = object_of(self);
    return blob->contents.bytes;
}

static size_t METHOD get_size(Interface *self)
{
    const Blob *blob = object_of(self);
    return blob->contents.size;
}

static Status METHOD get_encoding(Interface *self, Boolean *is_known, uint32_t *code_page)
{
    const Blob *blob = object_of(self);
    if (!is_known || !code_page)
        return STATUS_NULL_POINTER;
    *code_page = blob->contents.code_page;
    *is_known = *code_page != CODE_PAGE_UNKNOWN;
    return STATUS_OK;
}

static const void *METHOD get_string(Interface *self)
{
    return get_size(self) ? get_bytes(self) : L"";
}

static size_t METHOD get_string_length(Interface *self)
{
    const Blob *blob = object_of(self);
    size_t units = blob->contents.size / code_page_unit(blob->contents.code_page);
    return units ? units - 1 : 0;
}

static void finish(Object *object)
{
    const Blob *blob = (Blob *)object;
    heap_free(blob->owner, blob->allocation);
    release(blob->owner);
}

static const BlobMethods methods = {UNKNOWN_METHODS, get_bytes,  get_size,
                                    get_encoding,    get_string, get_string_length};

#define BLOB_CLASS(ids)                                                                \
    {                                                                                  \
        sizeof(Blob), finish,                                                          \
        {                                                                              \
            {                                                                          \
                &methods.unknown, ANSWERS(ID_BLOB) | ANSWERS(ID_BLOB_ENCODING) | (ids) \
            }                                                                          \
        }                                                                              \
    }

static const Class bytes_class = BLOB_CLASS(0);
static const Class utf8_class = BLOB_CLASS(ANSWERS(ID_BLOB_UTF8));
static const Class wide_class = BLOB_CLASS(ANSWERS(ID_BLOB_WIDE));

static bool is_text(Buffer contents)
{
    return contents.code_page == CODE_PAGE_UTF8 || contents.code_page == CODE_PAGE_WIDE;
}

/* Empty text is a string without its zero. */
static bool is_string(Buffer contents)
{
    size_t unit = code_page_unit(contents.code_page);
    if (!is_text(contents) || contents.size % unit)
        return false;
    return !contents.size ||
           memcmp((const char *)contents.bytes + contents.size - unit, L"", unit) == 0;
}

Interface *blob_borrow(Interface *heap, Buffer contents, Interface *owner)
{
    const Class *class = !is_string(contents)                   ? &bytes_class
                         : contents.code_page == CODE_PAGE_UTF8 ? &utf8_class
                                                                : &wide_class;
    Interface *self = object_create(class, heap);
    if (self) {
        Blob *blob = object_of(self);
        blob->contents = contents;
        blob->owner = retain(owner);
    }
    return self;
}

Interface *blob_adopt(Interface *heap, Buffer contents, Interface *their_heap)
{
    Interface *self = blob_borrow(heap, without_mark(contents), their_heap);
    if (self) {
        Blob *blob = object_of(self);
        blob->allocation = contents.bytes;
    }
    return self;
}

/* The bytes are on the heap, or are null for want of memory. */
static Interface *adopt_or_free(Interface *heap, Buffer contents)
{
    Interface *blob = contents.bytes ? blob_adopt(heap, contents, heap) : NULL;
    if (!blob)
        heap_free(heap, contents.bytes);
    return blob;
}

Interface *blob_copy(Interface *heap, Buffer contents)
{
    size_t unit = code_page_unit(contents.code_page);
    char *copy = heap_allocate(heap, contents.size + unit);
    if (copy) {
        memcpy(copy, contents.size ? contents.bytes : "", contents.size);
        memset(copy + contents.size, 0, unit);
    }
    size_t zero = is_text(contents) && !is_string(contents) ? unit : 0;
    return adopt_or_free(heap, (Buffer){copy, contents.size + zero, contents.code_page});
}

Interface *blob_convert(Interface *heap, Buffer text, uint32_t code_page)
{
    size_t length = 0;
    void *string = utf8_from_buffer(heap, text, &length);
    if (string && code_page == CODE_PAGE_WIDE) {
        char *utf8 = string;
        string = wide_from_utf8(heap, utf8, length, &length);
        heap_free(heap, utf8);
    }
    size_t size = length ? (length + 1) * code_page_unit(code_page) : 0;
    return adopt_or_free(heap, (Buffer){string, size, code_page});
}

Buffer blob_contents(Interface *blob)
{
    Buffer contents = {blob->blob->bytes(blob), blob->blob->size(blob), CODE_PAGE_UNKNOWN};
    void *answer = NULL;
    if (blob->unknown->query(blob, guid_of(ID_BLOB_ENCODING), &answer) < 0 || !answer)
        return contents;
    /* Callers in other languages take a BOOL to be four bytes on every system. */
    Boolean is_known[sizeof(uint32_t)] = {0};
    uint32_t code_page = CODE_PAGE_UNKNOWN;
    Interface *encoded = answer;
    if (encoded->blob->encoding(encoded, is_known, &code_page) >= 0 && is_known[0])
        contents.code_page = code_page;
    release(encoded);
    return contents;
}
