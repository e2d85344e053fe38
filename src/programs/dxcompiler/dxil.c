/* IDxcValidator and IDxcContainerReflection, which work only on DXIL. Some callers create them
 * whatever their target, and give up if they cannot. So these can be created, and every method
 * returns E_NOTIMPL. */

#include "programs/dxcompiler/classes.h"

static HResult METHOD validate(ComInterface *self, ComInterface *code, uint32_t flags,
                               void **result)
{
    (void)self, (void)code, (void)flags, (void)result;
    return STATUS_NOT_IMPLEMENTED;
}

static HResult METHOD validate_with_debug(ComInterface *self, ComInterface *code, uint32_t flags,
                                          const DxcBuffer *debug, void **result)
{
    (void)debug;
    return validate(self, code, flags, result);
}

ComInterface *validator_create(ComInterface *heap)
{
    static const ValidatorMethods methods = {UNKNOWN_METHODS, validate, validate_with_debug};
    static const ComClass class = {
        sizeof(ComObject),
        NULL,
        {{&methods.unknown, IMPLEMENTS(ID_VALIDATOR) | IMPLEMENTS(ID_VALIDATOR_2)}, VERSION_SLOT}};
    return object_create(&class, heap);
}

static HResult METHOD load(ComInterface *self, ComInterface *container)
{
    (void)self, (void)container;
    return STATUS_NOT_IMPLEMENTED;
}

static HResult METHOD count_parts(ComInterface *self, const uint32_t *count)
{
    (void)self, (void)count;
    return STATUS_NOT_IMPLEMENTED;
}

static HResult METHOD look_up_part(ComInterface *self, uint32_t key, const uint32_t *answer)
{
    (void)self, (void)key, (void)answer;
    return STATUS_NOT_IMPLEMENTED;
}

static HResult METHOD get_part(ComInterface *self, uint32_t index, void **blob)
{
    (void)self, (void)index, (void)blob;
    return STATUS_NOT_IMPLEMENTED;
}

static HResult METHOD reflect_part(ComInterface *self, uint32_t index, const Guid *id,
                                   void **reflection)
{
    (void)id;
    return get_part(self, index, reflection);
}

ComInterface *container_create(ComInterface *heap)
{
    static const ContainerMethods methods = {
        UNKNOWN_METHODS, load, count_parts, look_up_part, get_part, look_up_part, reflect_part};
    static const ComClass class = {
        sizeof(ComObject), NULL, {{&methods.unknown, IMPLEMENTS(ID_CONTAINER)}}};
    return object_create(&class, heap);
}
