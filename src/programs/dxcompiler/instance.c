/* The two functions that the library exports. */

#include "programs/dxcompiler/classes.h"
#include "programs/dxcompiler/system.h"

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif

EXPORT CreateInstance DxcCreateInstance;
EXPORT Status METHOD DxcCreateInstance2(Interface *heap, const Guid *class_id, const Guid *id,
                                        void **result);

/* Null too if the variable names this library, which would pass a request on for ever. */
Interface *dxc_create(const Guid *class_id, const Guid *id)
{
    CreateInstance *create = system_load_dxc();
    void *object = NULL;
    return create && create != DxcCreateInstance && create(class_id, id, &object) >= 0 ? object
                                                                                       : NULL;
}

static Status create_instance(Interface *heap, const Guid *class_id, const Guid *id, void **result)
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

Status METHOD DxcCreateInstance(const Guid *class_id, const Guid *id, void **result)
{
    return create_instance(NULL, class_id, id, result);
}

Status METHOD DxcCreateInstance2(Interface *heap, const Guid *class_id, const Guid *id,
                                 void **result)
{
    return create_instance(heap, class_id, id, result);
}
