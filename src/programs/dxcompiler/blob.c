/* IDxcBlob and its subclasses: bytes that may know their code page. A blob of UTF-8 or wide text
 * that ends in a zero is also an IDxcBlobUtf8 or an IDxcBlobWide. */

#include "programs/dxcompiler/classes.h"
#include "programs/dxcompiler/text.h"

#include <string.h>

typedef struct {
    ComObject object;
    DxcBuffer contents;
    const void *allocation; /* null unless the blob frees its bytes */
    ComInterface *owner;    /* what keeps the bytes, or the allocation's heap */
} Blob;

static const void *METHOD get_bytes(ComInterface *self)
{
    const Blob *blob = object_of(self);
    return blob->contents.bytes;
}

static size_t METHOD get_size(ComInterface *self)
{
    const Blob *blob = object_of(self);
    return blob->contents.size;
}

static HResult METHOD get_encoding(ComInterface *self, ComBool *is_known, uint32_t *code_page)
{
    const Blob *blob = object_of(self);
    if (!is_known || !code_page)
        return STATUS_NULL_POINTER;
    *code_page = blob->contents.code_page;
    *is_known = *code_page != CODE_PAGE_UNKNOWN;
    return STATUS_OK;
}

static const void *METHOD get_string(ComInterface *self)
{
    return get_size(self) ? get_bytes(self) : L"";
}

static size_t METHOD get_string_length(ComInterface *self)
{
    const Blob *blob = object_of(self);
    size_t units = blob->contents.size / code_page_unit(blob->contents.code_page);
    return units ? units - 1 : 0;
}

static void destroy(ComObject *object)
{
    const Blob *blob = (Blob *)object;
    heap_free(blob->owner, blob->allocation);
    release(blob->owner);
}

static const BlobMethods methods = {UNKNOWN_METHODS, get_bytes,  get_size,
                                    get_encoding,    get_string, get_string_length};

#define BLOB_CLASS(ids)                                                                      \
    {                                                                                        \
        sizeof(Blob), destroy,                                                               \
        {                                                                                    \
            {                                                                                \
                &methods.unknown, IMPLEMENTS(ID_BLOB) | IMPLEMENTS(ID_BLOB_ENCODING) | (ids) \
            }                                                                                \
        }                                                                                    \
    }

static const ComClass bytes_class = BLOB_CLASS(0);
static const ComClass utf8_class = BLOB_CLASS(IMPLEMENTS(ID_BLOB_UTF8));
static const ComClass wide_class = BLOB_CLASS(IMPLEMENTS(ID_BLOB_WIDE));

static bool is_text(DxcBuffer contents)
{
    return contents.code_page == CODE_PAGE_UTF8 || contents.code_page == CODE_PAGE_WIDE;
}

/* Whether the contents are text that ends in a zero. Empty text counts as a string too. */
static bool is_string(DxcBuffer contents)
{
    size_t unit = code_page_unit(contents.code_page);
    if (!is_text(contents) || contents.size % unit)
        return false;
    return !contents.size ||
           memcmp((const char *)contents.bytes + contents.size - unit, L"", unit) == 0;
}

ComInterface *blob_borrow(ComInterface *heap, DxcBuffer contents, ComInterface *owner)
{
    const ComClass *class = !is_string(contents)                   ? &bytes_class
                            : contents.code_page == CODE_PAGE_UTF8 ? &utf8_class
                                                                   : &wide_class;
    ComInterface *self = object_create(class, heap);
    if (self) {
        Blob *blob = object_of(self);
        blob->contents = contents;
        blob->owner = retain(owner);
    }
    return self;
}

ComInterface *blob_adopt(ComInterface *heap, DxcBuffer contents, ComInterface *their_heap)
{
    ComInterface *self = blob_borrow(heap, without_mark(contents), their_heap);
    if (self) {
        Blob *blob = object_of(self);
        blob->allocation = contents.bytes;
    }
    return self;
}

/* Takes over bytes that are on the heap. Null bytes mean that their allocation failed. */
static ComInterface *adopt_or_free(ComInterface *heap, DxcBuffer contents)
{
    ComInterface *blob = contents.bytes ? blob_adopt(heap, contents, heap) : NULL;
    if (!blob)
        heap_free(heap, contents.bytes);
    return blob;
}

ComInterface *blob_copy(ComInterface *heap, DxcBuffer contents)
{
    size_t unit = code_page_unit(contents.code_page);
    char *copy = heap_allocate(heap, contents.size + unit);
    if (copy) {
        memcpy(copy, contents.size ? contents.bytes : "", contents.size);
        memset(copy + contents.size, 0, unit);
    }
    size_t zero = is_text(contents) && !is_string(contents) ? unit : 0;
    return adopt_or_free(heap, (DxcBuffer){copy, contents.size + zero, contents.code_page});
}

ComInterface *blob_convert(ComInterface *heap, DxcBuffer text, uint32_t code_page)
{
    size_t length = 0;
    void *string = utf8_from_buffer(heap, text, &length);
    if (string && code_page == CODE_PAGE_WIDE) {
        char *utf8 = string;
        string = wide_from_utf8(heap, utf8, length, &length);
        heap_free(heap, utf8);
    }
    size_t size = length ? (length + 1) * code_page_unit(code_page) : 0;
    return adopt_or_free(heap, (DxcBuffer){string, size, code_page});
}

DxcBuffer blob_contents(ComInterface *blob)
{
    DxcBuffer contents = {blob->blob->bytes(blob), blob->blob->size(blob), CODE_PAGE_UNKNOWN};
    void *answer = NULL;
    if (blob->unknown->query(blob, guid_of(ID_BLOB_ENCODING), &answer) < 0 || !answer)
        return contents;
    /* Callers in other languages take a BOOL to be four bytes on every system. */
    ComBool is_known[sizeof(uint32_t)] = {0};
    uint32_t code_page = CODE_PAGE_UNKNOWN;
    ComInterface *encoded = answer;
    if (encoded->blob->encoding(encoded, is_known, &code_page) >= 0 && is_known[0])
        contents.code_page = code_page;
    release(encoded);
    return contents;
}
