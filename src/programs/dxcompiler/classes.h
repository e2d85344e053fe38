/* The classes of libdxcompiler, which stands in for DXC's library. A function that makes an object
 * returns it with one reference, or null if there is no memory. Each `heap` is the caller's
 * IMalloc, or null for malloc. */
#pragma once

#include "programs/client/cache_pool.h"
#include "programs/dxcompiler/object.h"

/* ---- blob.c ---- */

/* Makes a blob of bytes that it does not own. It holds a reference to their owner, which may be
 * null. */
ComInterface *blob_borrow(ComInterface *heap, DxcBuffer contents, ComInterface *owner);
/* Makes a blob that takes over the bytes, and frees them to `their_heap`. If it cannot be made,
 * they are left alone. The blob's contents skip a byte-order mark that agrees with its code page.
 */
ComInterface *blob_adopt(ComInterface *heap, DxcBuffer contents, ComInterface *their_heap);
/* Makes a blob with a copy of the bytes. As in DXC, UTF-8 or wide text gets a closing zero, which
 * its size counts. */
ComInterface *blob_copy(ComInterface *heap, DxcBuffer contents);
/* The text as an IDxcBlobUtf8, or under CODE_PAGE_WIDE as an IDxcBlobWide. */
ComInterface *blob_convert(ComInterface *heap, DxcBuffer text, uint32_t code_page);
/* Returns the bytes and the code page of a blob, which may be of the caller's own class. */
DxcBuffer blob_contents(ComInterface *blob);

/* ---- stream.c ---- */

/* Makes an IStream that reads the blob, and holds a reference to it. */
ComInterface *stream_create(ComInterface *heap, ComInterface *blob);

/* ---- includes.c. What it makes is on the heap, and null if there is no memory. ---- */

wchar_t *path_for_handler(ComInterface *heap, const char *path);
/* Under -Vi a job's messages begin with a list of the included files. DXC's library gives that list
 * as a separate output, the remarks. These return the list, and the messages after it. */
char *copy_remarks(ComInterface *heap, const char *messages);
const char *skip_remarks(const char *messages);

/* ---- result.c ---- */

/* Makes an IDxcResult with the outputs of a job. `primary` is the kind that GetResult returns,
 * which exists but is empty after an error. All text is converted to `code_page`. */
ComInterface *result_of_job(ComInterface *heap, hlspv_job *job, OutputKind primary,
                            uint32_t code_page);
/* Makes an IDxcResult for a failure that has only a message. */
ComInterface *result_of_refusal(ComInterface *heap, const char *message);
OutputKind output_kind(const hlspv_output *output);

/* ---- arguments.c ---- */

/* The parameters of IDxcCompiler::Compile and IDxcUtils::BuildArguments. Any may be null. */
typedef struct {
    WideString name, entry, profile;
    const WideString *arguments;
    uint32_t count;
    const DxcDefine *defines;
    uint32_t define_count;
} CompileParameters;

ComInterface *arguments_create(ComInterface *heap);
/* Makes an IDxcCompilerArgs with the command line that the parameters stand for. */
ComInterface *arguments_build(ComInterface *heap, const CompileParameters *parameters);

/* ---- utils.c ---- */

ComInterface *utils_create(ComInterface *heap);
/* Whether this include handler is the one that reads the disk. */
bool is_default_handler(const ComInterface *handler);

/* ---- compiler.c ---- */

ComInterface *compiler_create(ComInterface *heap);

/* ---- request.c ---- */

typedef struct {
    ComInterface *heap;
    DxcBuffer source;
    const WideString *arguments;
    uint32_t count;
    ComInterface *handler; /* may be null */
} CompileRequest;

/* What a request's arguments ask for. */
typedef struct {
    char *source_name; /* on the request's heap, to be freed; null if memory ran out */
    OutputKind primary;
    bool is_for_dxil; /* they lack -spirv */
} RequestPlan;

RequestPlan request_plan(const CompileRequest *request);
/* Compiles, and returns an IDxcResult. The cache may be null. */
ComInterface *request_run(const CompileRequest *request, const RequestPlan *plan,
                          hlspv_cache *cache);
/* The allocator of both a job and its cache, since a job ignores a cache that has another. It is
 * null without a heap, and otherwise is put in `storage`. */
const hlspv_allocator *allocator_for(ComInterface *heap, hlspv_allocator *storage);

/* ---- caches.c. Each function takes a compiler's heap, and `own` is that compiler's. ---- */

/* Notes that a compiler has been made. */
void caches_begin(const ComInterface *heap);
/* Notes that a compiler is being destroyed, and frees the caches that no later one can use. */
void caches_end(const ComInterface *heap, CachePool *own);
/* Returns a cache that no other call is using, or null if there is no memory. */
hlspv_cache *caches_take(ComInterface *heap, CachePool *own);
/* Keeps a cache for a later call. */
void caches_give_back(const ComInterface *heap, CachePool *own, hlspv_cache *cache);

/* ---- version.c ---- */

extern const VersionMethods version_methods;
extern const Version3Methods version_3_methods;

#define VERSION_SLOT                                                                \
    {                                                                               \
        &version_methods.unknown, IMPLEMENTS(ID_VERSION) | IMPLEMENTS(ID_VERSION_2) \
    }

/* ---- dxil.c ---- */

/* A validator and a container reflection that callers can create, and that can do nothing. */
ComInterface *validator_create(ComInterface *heap);
ComInterface *container_create(ComInterface *heap);

/* ---- instance.c ---- */

/* Whether HLSPV_DXCOMPILER names DXC's own library, or that is beside this one under its new name.
 * It gets the requests for DXIL. */
bool dxc_is_known(void);
/* Creates an object of DXC's own library. Returns null if there is no such library or class. */
ComInterface *dxc_create(const Guid *class_id, const Guid *interface_id);
