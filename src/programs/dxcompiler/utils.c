/* IDxcUtils and IDxcLibrary, which make blobs, and the include handler that reads the disk. */

#include "platform/platform.h"
#include "programs/dxcompiler/classes.h"
#include "programs/dxcompiler/text.h"

static HResult deliver(ComInterface *object, ComInterface **result)
{
    *result = object;
    return object ? STATUS_OK : STATUS_NO_MEMORY;
}

static HResult METHOD slice(ComInterface *self, ComInterface *whole, uint32_t offset, uint32_t size,
                            ComInterface **blob)
{
    if (!whole || !blob)
        return STATUS_NULL_POINTER;
    *blob = NULL;
    DxcBuffer contents = blob_contents(whole);
    if (offset > contents.size || size > contents.size - offset)
        return STATUS_INVALID_ARGUMENT;
    /* As in DXC, a size of zero is all the rest. */
    contents.bytes = offset ? (const char *)contents.bytes + offset : contents.bytes;
    contents.size = size ? size : contents.size - offset;
    return deliver(blob_borrow(heap_of(self), contents, whole), blob);
}

static HResult METHOD pin(ComInterface *self, const void *bytes, uint32_t size, uint32_t code_page,
                          ComInterface **blob)
{
    if (!blob || (size && !bytes))
        return STATUS_NULL_POINTER;
    DxcBuffer contents = without_mark((DxcBuffer){bytes, size, code_page});
    return deliver(blob_borrow(heap_of(self), contents, NULL), blob);
}

static HResult METHOD adopt(ComInterface *self, const void *bytes, ComInterface *heap,
                            uint32_t size, uint32_t code_page, ComInterface **blob)
{
    if (!blob || (size && !bytes))
        return STATUS_NULL_POINTER;
    return deliver(blob_adopt(heap_of(self), (DxcBuffer){bytes, size, code_page}, heap), blob);
}

static HResult METHOD copy(ComInterface *self, const void *bytes, uint32_t size, uint32_t code_page,
                           ComInterface **blob)
{
    if (!blob || (size && !bytes))
        return STATUS_NULL_POINTER;
    return deliver(blob_copy(heap_of(self), (DxcBuffer){bytes, size, code_page}), blob);
}

static HResult read_into_blob(ComInterface *heap, const char *path, uint32_t code_page,
                              ComInterface **blob)
{
    FileFacts facts = platform_examine(path);
    if (facts.kind != FILE_REGULAR)
        return STATUS_NO_FILE;
    size_t size = (size_t)facts.size;
    char *bytes = facts.size < SIZE_MAX ? heap_allocate(heap, size + 1) : NULL;
    if (!bytes)
        return STATUS_NO_MEMORY;
    const char *problem = platform_read(path, 0, bytes, &size);
    bytes[size] = '\0';
    HResult status = STATUS_FAILED;
    if (!problem)
        status = deliver(blob_adopt(heap, (DxcBuffer){bytes, size, code_page}, heap), blob);
    else if (problem == platform_absent || problem == platform_denied || problem == platform_busy)
        status = STATUS_NO_FILE;
    if (status != STATUS_OK)
        heap_free(heap, bytes);
    return status;
}

static HResult METHOD load_file(ComInterface *self, WideString path, const uint32_t *code_page,
                                ComInterface **blob)
{
    if (!path || !blob)
        return STATUS_NULL_POINTER;
    *blob = NULL;
    ComInterface *heap = heap_of(self);
    char *utf8 = utf8_from_wide(heap, path);
    HResult status =
        utf8 ? read_into_blob(heap, utf8, code_page ? *code_page : CODE_PAGE_UNKNOWN, blob)
             : STATUS_NO_MEMORY;
    heap_free(heap, utf8);
    return status;
}

static HResult METHOD make_stream(ComInterface *self, ComInterface *blob, ComInterface **stream)
{
    if (!blob || !stream)
        return STATUS_NULL_POINTER;
    return deliver(stream_create(heap_of(self), blob), stream);
}

static HResult METHOD load_include(ComInterface *self, WideString path, ComInterface **blob)
{
    return load_file(self, path, NULL, blob);
}

static const IncludeHandlerMethods handler_methods = {UNKNOWN_METHODS, load_include};

bool is_default_handler(const ComInterface *handler)
{
    return handler->handler == &handler_methods;
}

static HResult METHOD make_handler(ComInterface *self, ComInterface **handler)
{
    static const ComClass class = {
        sizeof(ComObject), NULL, {{&handler_methods.unknown, IMPLEMENTS(ID_INCLUDE_HANDLER)}}};
    return handler ? deliver(object_create(&class, heap_of(self)), handler) : STATUS_NULL_POINTER;
}

static HResult convert(ComInterface *self, ComInterface *text, uint32_t code_page,
                       ComInterface **blob)
{
    if (!text || !blob)
        return STATUS_NULL_POINTER;
    return deliver(blob_convert(heap_of(self), blob_contents(text), code_page), blob);
}

static HResult METHOD as_utf8(ComInterface *self, ComInterface *text, ComInterface **blob)
{
    return convert(self, text, CODE_PAGE_UTF8, blob);
}

static HResult METHOD as_wide(ComInterface *self, ComInterface *text, ComInterface **blob)
{
    return convert(self, text, CODE_PAGE_WIDE, blob);
}

static HResult METHOD build_arguments(ComInterface *self, WideString name, WideString entry,
                                      WideString profile, const WideString *arguments,
                                      uint32_t count, const DxcDefine *defines,
                                      uint32_t define_count, ComInterface **result)
{
    CompileParameters parameters = {name, entry, profile, arguments, count, defines, define_count};
    return result ? deliver(arguments_build(heap_of(self), &parameters), result)
                  : STATUS_NULL_POINTER;
}

static HResult METHOD set_heap(ComInterface *self, ComInterface *heap)
{
    (void)self, (void)heap;
    return STATUS_NOT_IMPLEMENTED;
}

/* ---- What only DXC itself can do ---- */

static ComInterface *utils_of_dxc(void)
{
    return dxc_create(guid_of(CLASS_UTILS), guid_of(ID_UTILS));
}

static HResult METHOD container_part(ComInterface *self, const DxcBuffer *code, uint32_t part,
                                     void **bytes, uint32_t *size)
{
    (void)self;
    ComInterface *dxc = utils_of_dxc();
    HResult status =
        dxc ? dxc->utils->container_part(dxc, code, part, bytes, size) : STATUS_NOT_IMPLEMENTED;
    release(dxc);
    return status;
}

static HResult METHOD reflect(ComInterface *self, const DxcBuffer *code, const Guid *id,
                              void **reflection)
{
    (void)self;
    ComInterface *dxc = utils_of_dxc();
    HResult status = dxc ? dxc->utils->reflect(dxc, code, id, reflection) : STATUS_NOT_IMPLEMENTED;
    release(dxc);
    return status;
}

static HResult METHOD pdb_contents(ComInterface *self, ComInterface *pdb, void **hash,
                                   void **container)
{
    (void)self;
    ComInterface *dxc = utils_of_dxc();
    HResult status =
        dxc ? dxc->utils->pdb_contents(dxc, pdb, hash, container) : STATUS_NOT_IMPLEMENTED;
    release(dxc);
    return status;
}

ComInterface *utils_create(ComInterface *heap)
{
    static const UtilsMethods utils = {
        UNKNOWN_METHODS, slice,   pin,     adopt,          copy,    load_file,       make_stream,
        make_handler,    as_utf8, as_wide, container_part, reflect, build_arguments, pdb_contents,
    };
    static const LibraryMethods library = {
        UNKNOWN_METHODS, set_heap,     slice,       load_file, pin,     copy,
        adopt,           make_handler, make_stream, as_utf8,   as_wide,
    };
    static const ComClass class = {
        sizeof(ComObject),
        NULL,
        {{&utils.unknown, IMPLEMENTS(ID_UTILS)}, {&library.unknown, IMPLEMENTS(ID_LIBRARY)}}};
    return object_create(&class, heap);
}
