/* The two functions that the library exports, and the loading of DXC's own library for the work
 * that hlspv does not do. */

#include "platform/com.h"
#include "platform/platform.h"
#include "programs/dxcompiler/classes.h"

#include <stdlib.h>

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif

EXPORT CreateInstance DxcCreateInstance;
EXPORT HResult METHOD DxcCreateInstance2(ComInterface *heap, const Guid *class_id, const Guid *id,
                                         void **result);

#define DXC_VARIABLE "HLSPV_DXCOMPILER"

bool dxc_is_named(void)
{
    char *path = platform_variable(DXC_VARIABLE);
    bool is_named = path != NULL;
    free(path);
    return is_named;
}

static CreateInstance *load_dxc(void)
{
    char *path = platform_variable(DXC_VARIABLE);
    LoadedFunction *create = path ? platform_load_function(path, "DxcCreateInstance") : NULL;
    free(path);
    return (CreateInstance *)create;
}

/* If the variable names this very library, a request would be passed on for ever. That counts as
 * naming none. */
ComInterface *dxc_create(const Guid *class_id, const Guid *id)
{
    CreateInstance *create = load_dxc();
    void *object = NULL;
    return create && create != DxcCreateInstance && create(class_id, id, &object) >= 0 ? object
                                                                                       : NULL;
}

static HResult create_instance(ComInterface *heap, const Guid *class_id, const Guid *id,
                               void **result)
{
    if (!result)
        return STATUS_NULL_POINTER;
    *result = NULL;
    GuidName class = guid_name(class_id);
    switch (class) {
    case CLASS_COMPILER: return object_hand_over(compiler_create(heap), id, result);
    case CLASS_UTILS: return object_hand_over(utils_create(heap), id, result);
    case CLASS_ARGUMENTS: return object_hand_over(arguments_create(heap), id, result);
    default: break;
    }
    /* The other classes are about DXIL. */
    *result = dxc_create(class_id, id);
    if (*result)
        return STATUS_OK;
    switch (class) {
    case CLASS_VALIDATOR: return object_hand_over(validator_create(heap), id, result);
    case CLASS_CONTAINER: return object_hand_over(container_create(heap), id, result);
    default: return STATUS_NO_CLASS;
    }
}

HResult METHOD DxcCreateInstance(const Guid *class_id, const Guid *id, void **result)
{
    return create_instance(NULL, class_id, id, result);
}

HResult METHOD DxcCreateInstance2(ComInterface *heap, const Guid *class_id, const Guid *id,
                                  void **result)
{
    return create_instance(heap, class_id, id, result);
}
