/* IDxcUtils and IDxcLibrary, which make blobs, and the include handler that reads the disk. */

#include "programs/dxcompiler/classes.h"
#include "programs/dxcompiler/system.h"
#include "programs/dxcompiler/text.h"

static Status deliver(Interface *object, Interface **result)
{
    *result = object;
    return object ? STATUS_OK : STATUS_NO_MEMORY;
}

static Status METHOD slice(Interface *self, Interface *whole, uint32_t offset, uint32_t size,
                           Interface **blob)
{
    if (!whole || !blob)
        return STATUS_NULL_POINTER;
    *blob = NULL;
    Buffer contents = blob_contents(whole);
    if (offset > contents.size || size > contents.size - offset)
        return STATUS_WRONG_ARGUMENT;
    /* As in DXC, a size of zero is all the rest. */
    contents.bytes = offset ? (const char *)contents.bytes + offset : contents.bytes;
    contents.size = size ? size : contents.size - offset;
    return deliver(blob_borrow(heap_of(self), contents, whole), blob);
}

static Status METHOD pin(Interface *self, const void *bytes, uint32_t size, uint32_t code_page,
                         Interface **blob)
{
    if (!blob || (size && !bytes))
        return STATUS_NULL_POINTER;
    Buffer contents = without_mark((Buffer){bytes, size, code_page});
    return deliver(blob_borrow(heap_of(self), contents, NULL), blob);
}

static Status METHOD adopt(Interface *self, const void *bytes, Interface *heap, uint32_t size,
                           uint32_t code_page, Interface **blob)
{
    if (!blob || (size && !bytes))
        return STATUS_NULL_POINTER;
    return deliver(blob_adopt(heap_of(self), (Buffer){bytes, size, code_page}, heap), blob);
}

static Status METHOD copy(Interface *self, const void *bytes, uint32_t size, uint32_t code_page,
                          Interface **blob)
{
    if (!blob || (size && !bytes))
        return STATUS_NULL_POINTER;
    return deliver(blob_copy(heap_of(self), (Buffer){bytes, size, code_page}), blob);
}

static Status METHOD load_file(Interface *self, Wide path, const uint32_t *code_page,
                               Interface **blob)
{
    if (!path || !blob)
        return STATUS_NULL_POINTER;
    *blob = NULL;
    size_t size;
    FILE *file = system_open(path, &size);
    if (!file)
        return STATUS_NO_FILE;
    setvbuf(file, NULL, _IONBF, 0); /* so that one call of the system reads it all */
    Interface *heap = heap_of(self);
    char *bytes = heap_allocate(heap, size + 1);
    Status status = STATUS_NO_MEMORY;
    if (bytes) {
        Buffer contents = {bytes, fread(bytes, 1, size, file), code_page ? *code_page : 0};
        bytes[contents.size] = '\0';
        status = ferror(file) ? STATUS_FAILED : deliver(blob_adopt(heap, contents, heap), blob);
    }
    if (status != STATUS_OK)
        heap_free(heap, bytes);
    fclose(file);
    return status;
}

static Status METHOD make_stream(Interface *self, Interface *blob, Interface **stream)
{
    if (!blob || !stream)
        return STATUS_NULL_POINTER;
    return deliver(stream_create(heap_of(self), blob), stream);
}

static Status METHOD load_include(Interface *self, Wide path, Interface **blob)
{
    return load_file(self, path, NULL, blob);
}

static const IncludeHandlerMethods handler_methods = {UNKNOWN_METHODS, load_include};

bool is_default_handler(const Interface *handler)
{
    return handler->handler == &handler_methods;
}

static Status METHOD make_handler(Interface *self, Interface **handler)
{
    static const Class class = {
        sizeof(Object), NULL, {{&handler_methods.unknown, ANSWERS(ID_INCLUDE_HANDLER)}}};
    return handler ? deliver(object_create(&class, heap_of(self)), handler) : STATUS_NULL_POINTER;
}

static Status convert(Interface *self, Interface *text, uint32_t code_page, Interface **blob)
{
    if (!text || !blob)
        return STATUS_NULL_POINTER;
    return deliver(blob_convert(heap_of(self), blob_contents(text), code_page), blob);
}

static Status METHOD as_utf8(Interface *self, Interface *text, Interface **blob)
{
    return convert(self, text, CODE_PAGE_UTF8, blob);
}

static Status METHOD as_wide(Interface *self, Interface *text, Interface **blob)
{
    return convert(self, text, CODE_PAGE_WIDE, blob);
}

static Status METHOD build_arguments(Interface *self, Wide name, Wide entry, Wide profile,
                                     const Wide *arguments, uint32_t count, const Define *defines,
                                     uint32_t define_count, Interface **result)
{
    Parameters parameters = {name, entry, profile, arguments, count, defines, define_count};
    return result ? deliver(arguments_build(heap_of(self), &parameters), result)
                  : STATUS_NULL_POINTER;
}

static Status METHOD set_heap(Interface *self, Interface *heap)
{
    (void)self, (void)heap;
    return STATUS_NOT_IMPLEMENTED;
}

/* ---- What only DXC itself can do ---- */

static Interface *utils_of_dxc(void)
{
    return dxc_create(guid_of(CLASS_UTILS), guid_of(ID_UTILS));
}

static Status METHOD container_part(Interface *self, const Buffer *code, uint32_t part,
                                    void **bytes, uint32_t *size)
{
    (void)self;
    Interface *dxc = utils_of_dxc();
    Status status =
        dxc ? dxc->utils->container_part(dxc, code, part, bytes, size) : STATUS_NOT_IMPLEMENTED;
    release(dxc);
    return status;
}

static Status METHOD reflect(Interface *self, const Buffer *code, const Guid *id, void **reflection)
{
    (void)self;
    Interface *dxc = utils_of_dxc();
    Status status = dxc ? dxc->utils->reflect(dxc, code, id, reflection) : STATUS_NOT_IMPLEMENTED;
    release(dxc);
    return status;
}

static Status METHOD pdb_contents(Interface *self, Interface *pdb, void **hash, void **container)
{
    (void)self;
    Interface *dxc = utils_of_dxc();
    Status status =
        dxc ? dxc->utils->pdb_contents(dxc, pdb, hash, container) : STATUS_NOT_IMPLEMENTED;
    release(dxc);
    return status;
}

Interface *utils_create(Interface *heap)
{
    static const UtilsMethods utils = {
        UNKNOWN_METHODS, slice,   pin,     adopt,          copy,    load_file,       make_stream,
        make_handler,    as_utf8, as_wide, container_part, reflect, build_arguments, pdb_contents,
    };
    static const LibraryMethods library = {
        UNKNOWN_METHODS, set_heap,     slice,       load_file, pin,     copy,
        adopt,           make_handler, make_stream, as_utf8,   as_wide,
    };
    static const Class class = {
        sizeof(Object),
        NULL,
        {{&utils.unknown, ANSWERS(ID_UTILS)}, {&library.unknown, ANSWERS(ID_LIBRARY)}}};
    return object_create(&class, heap);
}
