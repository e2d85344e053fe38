/* The library's objects. A function that makes one returns it with one reference, or null if there
 * is no memory. */
#pragma once

#include "programs/client/cache_pool.h"
#include "programs/dxcompiler/object.h"

/* ---- blob.c ---- */

/* A blob over bytes that are not its own. It holds a reference to their owner, which may be null.
 */
Interface *blob_borrow(Interface *heap, Buffer contents, Interface *owner);
/* A blob that frees its bytes to `their_heap`. If it cannot be made, they are left alone.
 * It does not show a byte-order mark of its code page. */
Interface *blob_adopt(Interface *heap, Buffer contents, Interface *their_heap);
/* A blob with a copy. As in DXC, UTF-8 or wide text gets a closing zero, which its size counts. */
Interface *blob_copy(Interface *heap, Buffer contents);
/* The text as an IDxcBlobUtf8, or under CODE_PAGE_WIDE as an IDxcBlobWide. */
Interface *blob_convert(Interface *heap, Buffer text, uint32_t code_page);
/* What anyone's blob holds. */
Buffer blob_contents(Interface *blob);

/* ---- stream.c ---- */

/* An IStream that reads anyone's blob, and holds a reference to it. */
Interface *stream_create(Interface *heap, Interface *blob);

/* ---- includes.c. What it makes is on the heap, and null if there is no memory. ---- */

wchar_t *path_for_handler(Interface *heap, const char *path);
/* Under -Vi a job's messages begin with a list of includes, which DXC's library gives apart. */
char *copy_remarks(Interface *heap, const char *messages);
const char *skip_remarks(const char *messages);

/* ---- result.c ---- */

/* The outputs of a job that has run. `primary` is the output that is empty after an error, and
 * `code_page` is that of all text. */
Interface *result_of_job(Interface *heap, hlspv_job *job, OutputKind primary, uint32_t code_page);
/* A failure, with only a message. */
Interface *result_of_refusal(Interface *heap, const char *message);
OutputKind output_kind(const hlspv_output *output);

/* ---- arguments.c ---- */

/* The parameters of the older Compile. Any may be null. */
typedef struct {
    Wide name, entry, profile;
    const Wide *arguments;
    uint32_t count;
    const Define *defines;
    uint32_t define_count;
} Parameters;

Interface *arguments_create(Interface *heap);
/* An IDxcCompilerArgs that says the same as the parameters. */
Interface *arguments_build(Interface *heap, const Parameters *parameters);

/* ---- utils.c ---- */

Interface *utils_create(Interface *heap);
/* Whether this include handler is the one that reads the disk. */
bool is_default_handler(const Interface *handler);

/* ---- compiler.c ---- */

Interface *compiler_create(Interface *heap);

/* ---- request.c ---- */

typedef struct {
    Interface *heap;
    Buffer source;
    const Wide *arguments;
    uint32_t count;
    Interface *handler; /* may be null */
} Request;

/* Whether the request is for DXC itself: it lacks -spirv, and HLSPV_DXCOMPILER is set. */
bool request_is_for_dxc(const Request *request);
/* Compiles, and returns an IDxcResult. The cache may be null. */
Interface *request_run(const Request *request, hlspv_cache *cache);
hlspv_allocator allocator_for(Interface *heap);

/* ---- caches.c. Each function takes a compiler's heap, and `own` is that compiler's. ---- */

/* Notes that a compiler has been made. */
void caches_begin(const Interface *heap);
/* Frees what a compiler that is going has no heir for. */
void caches_end(const Interface *heap, CachePool *own);
/* A cache that no other call has. Null if there is no memory. */
hlspv_cache *caches_take(Interface *heap, CachePool *own);
/* Keeps a cache for a later call. */
void caches_give_back(const Interface *heap, CachePool *own, hlspv_cache *cache);

/* ---- version.c ---- */

extern const VersionMethods version_methods;
extern const Version3Methods version_3_methods;

#define VERSION_FACE                                                          \
    {                                                                         \
        &version_methods.unknown, ANSWERS(ID_VERSION) | ANSWERS(ID_VERSION_2) \
    }

/* ---- dxil.c ---- */

/* A validator and a container reflection that callers can create, and that can do nothing. */
Interface *validator_create(Interface *heap);
Interface *container_create(Interface *heap);

/* ---- instance.c ---- */

/* An object of DXC's own library. Null if HLSPV_DXCOMPILER names none, or that has no such class.
 */
Interface *dxc_create(const Guid *class_id, const Guid *id);
