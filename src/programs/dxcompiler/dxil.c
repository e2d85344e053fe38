/* Two classes that work only on DXIL. Some callers create them whatever their target, and give up
 * if they cannot. */

#include "programs/dxcompiler/classes.h"

static Status METHOD validate(Interface *self, Interface *code, uint32_t flags, void **result)
{
    (void)self, (void)code, (void)flags, (void)result;
    return STATUS_NOT_IMPLEMENTED;
}

static Status METHOD validate_with_debug(Interface *self, Interface *code, uint32_t flags,
                                         const Buffer *debug, void **result)
{
    (void)debug;
    return validate(self, code, flags, result);
}

Interface *validator_create(Interface *heap)
{
    static const ValidatorMethods methods = {UNKNOWN_METHODS, validate, validate_with_debug};
    static const Class class = {
        sizeof(Object),
        NULL,
        {{&methods.unknown, ANSWERS(ID_VALIDATOR) | ANSWERS(ID_VALIDATOR_2)}, VERSION_FACE}};
    return object_create(&class, heap);
}

static Status METHOD load(Interface *self, Interface *container)
{
    (void)self, (void)container;
    return STATUS_NOT_IMPLEMENTED;
}

static Status METHOD count_parts(Interface *self, const uint32_t *count)
{
    (void)self, (void)count;
    return STATUS_NOT_IMPLEMENTED;
}

static Status METHOD look_up_part(Interface *self, uint32_t key, const uint32_t *answer)
{
    (void)self, (void)key, (void)answer;
    return STATUS_NOT_IMPLEMENTED;
}

static Status METHOD get_part(Interface *self, uint32_t index, void **blob)
{
    (void)self, (void)index, (void)blob;
    return STATUS_NOT_IMPLEMENTED;
}

static Status METHOD reflect_part(Interface *self, uint32_t index, const Guid *id,
                                  void **reflection)
{
    (void)id;
    return get_part(self, index, reflection);
}

Interface *container_create(Interface *heap)
{
    static const ContainerMethods methods = {
        UNKNOWN_METHODS, load, count_parts, look_up_part, get_part, look_up_part, reflect_part};
    static const Class class = {sizeof(Object), NULL, {{&methods.unknown, ANSWERS(ID_CONTAINER)}}};
    return object_create(&class, heap);
}
