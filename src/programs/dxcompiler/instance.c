/* The two functions that the library exports, and the loading of DXC's own library for the work
 * that hlspv does not do. */

#include "platform/com.h"
#include "platform/places.h"
#include "programs/dxcompiler/classes.h"

#include <stdlib.h>

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif

EXPORT HResult METHOD DxcCreateInstance(const Guid *class_id, const Guid *interface_id,
                                        void **result);
EXPORT HResult METHOD DxcCreateInstance2(ComInterface *heap, const Guid *class_id,
                                         const Guid *interface_id, void **result);

/* To be freed. The loader's search path is never used, since it could find any library at all. */
static char *dxc_path(void)
{
    char *path = platform_variable("HLSPV_DXCOMPILER");
    return path ? path : platform_find_beside_library(REAL_DXC_LIBRARY);
}

bool dxc_is_known(void)
{
    char *path = dxc_path();
    bool is_known = path != NULL;
    free(path);
    return is_known;
}

static CreateInstance *load_dxc(void)
{
    char *path = dxc_path();
    LoadedFunction *create = path ? platform_load_function(path, "DxcCreateInstance") : NULL;
    free(path);
    return (CreateInstance *)create;
}

/* If the path leads to this very library, a request would be passed on for ever. So nothing is
 * created then. The library is linked with -Bsymbolic, so that the comparison is with its own
 * function. */
ComInterface *dxc_create(const Guid *class_id, const Guid *interface_id)
{
    CreateInstance *create = load_dxc();
    void *object = NULL;
    return create && create != DxcCreateInstance && create(class_id, interface_id, &object) >= 0
               ? object
               : NULL;
}

static HResult create_instance(ComInterface *heap, const Guid *class_id, const Guid *interface_id,
                               void **result)
{
    if (!result)
        return STATUS_NULL_POINTER;
    *result = NULL;
    GuidKind class = guid_kind(class_id);
    switch (class) {
    case CLASS_COMPILER: return object_hand_over(compiler_create(heap), interface_id, result);
    case CLASS_UTILS: return object_hand_over(utils_create(heap), interface_id, result);
    case CLASS_ARGUMENTS: return object_hand_over(arguments_create(heap), interface_id, result);
    default: break;
    }
    /* The other classes are about DXIL, so they are DXC's, which makes them in its own memory. */
    *result = dxc_create(class_id, interface_id);
    if (*result)
        return STATUS_OK;
    /* Some callers create these two whatever the target, so without DXC they get inert ones. */
    switch (class) {
    case CLASS_VALIDATOR: return object_hand_over(validator_create(heap), interface_id, result);
    case CLASS_CONTAINER: return object_hand_over(container_create(heap), interface_id, result);
    default: return STATUS_NO_CLASS;
    }
}

HResult METHOD DxcCreateInstance(const Guid *class_id, const Guid *interface_id, void **result)
{
    return create_instance(NULL, class_id, interface_id, result);
}

HResult METHOD DxcCreateInstance2(ComInterface *heap, const Guid *class_id,
                                  const Guid *interface_id, void **result)
{
    return create_instance(heap, class_id, interface_id, result);
}
