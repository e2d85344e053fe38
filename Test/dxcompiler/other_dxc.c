/* Stands in for DXC's own library. Every object is the same one, whose methods answer with their
 * slot and so show that they were reached. */

#include "com.h"

static Word count(Com *self)
{
    (void)self;
    return 1;
}

#define ANSWER(slot)                \
    static Word answer_##slot(void) \
    {                               \
        return 1000 + (slot);       \
    }

ANSWER(3)
ANSWER(4)
ANSWER(6)
ANSWER(13)

EXPORT HRESULT DxcCreateInstance(const GUID *class, const GUID *id, Com **result);

HRESULT DxcCreateInstance(const GUID *class, const GUID *id, Com **result)
{
    static const Slot slots[] = {[RELEASE] = (Slot)count,
                                 [3] = (Slot)answer_3,
                                 [4] = (Slot)answer_4,
                                 [6] = (Slot)answer_6,
                                 [13] = (Slot)answer_13};
    static Com object = {slots};
    (void)class, (void)id;
    *result = &object;
    return S_OK;
}
