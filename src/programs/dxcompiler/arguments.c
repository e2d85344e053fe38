/* IDxcCompilerArgs: a list of arguments that owns them. */

#include "programs/dxcompiler/classes.h"
#include "programs/dxcompiler/text.h"

#include <string.h>

typedef struct {
    ComObject object;
    WideString *items;
    uint32_t count, capacity;
} DxcArguments;

static const WideString *METHOD get_items(ComInterface *self)
{
    const DxcArguments *list = object_of(self);
    return list->items;
}

static uint32_t METHOD get_count(ComInterface *self)
{
    const DxcArguments *list = object_of(self);
    return list->count;
}

static bool make_room(DxcArguments *list)
{
    if (list->count < list->capacity)
        return true;
    uint32_t capacity = 2 * list->capacity + 16;
    WideString *items = (WideString *)heap_allocate(list->object.heap, capacity * sizeof *items);
    if (!items)
        return false;
    for (uint32_t i = 0; i < list->count; i++)
        items[i] = list->items[i];
    heap_free(list->object.heap, (const void *)list->items);
    list->items = items;
    list->capacity = capacity;
    return true;
}

/* Takes over an argument that is on the heap. A null one means that its allocation failed. */
static bool push(DxcArguments *list, WideString argument)
{
    if (!argument || !make_room(list)) {
        heap_free(list->object.heap, argument);
        return false;
    }
    list->items[list->count++] = argument;
    return true;
}

/* Pushes `text`, or with a value `text=value`. */
static bool push_copy(DxcArguments *list, WideString text, WideString value)
{
    size_t length = text ? wcslen(text) : 0, value_size = value ? wcslen(value) + 1 : 0;
    wchar_t *copy = heap_allocate(list->object.heap, (length + 1 + value_size) * sizeof *copy);
    if (copy) {
        wmemcpy(copy, text ? text : L"", length);
        copy[length] = value ? L'=' : L'\0';
        wmemcpy(copy + length + 1, value ? value : L"", value_size);
    }
    return push(list, copy);
}

static HResult METHOD add(ComInterface *self, const WideString *arguments, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!push_copy(object_of(self), arguments[i], NULL))
            return STATUS_NO_MEMORY;
    }
    return STATUS_OK;
}

static HResult METHOD add_utf8(ComInterface *self, const char *const *arguments, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        size_t length = strlen(arguments[i]);
        if (!push(object_of(self), wide_from_utf8(heap_of(self), arguments[i], length, &length)))
            return STATUS_NO_MEMORY;
    }
    return STATUS_OK;
}

static HResult METHOD add_defines(ComInterface *self, const DxcDefine *defines, uint32_t count)
{
    DxcArguments *list = object_of(self);
    for (uint32_t i = 0; i < count; i++) {
        if (!push_copy(list, L"-D", NULL) || !push_copy(list, defines[i].name, defines[i].value))
            return STATUS_NO_MEMORY;
    }
    return STATUS_OK;
}

static void destroy(ComObject *object)
{
    const DxcArguments *list = (DxcArguments *)object;
    for (uint32_t i = 0; i < list->count; i++)
        heap_free(object->heap, list->items[i]);
    heap_free(object->heap, (const void *)list->items);
}

ComInterface *arguments_create(ComInterface *heap)
{
    static const ArgumentsMethods methods = {UNKNOWN_METHODS, get_items,  get_count, add,
                                             add_utf8,        add_defines};
    static const ComClass class = {
        sizeof(DxcArguments), destroy, {{&methods.unknown, IMPLEMENTS(ID_ARGUMENTS)}}};
    return object_create(&class, heap);
}

static bool is_given(WideString text)
{
    return text && *text;
}

static bool push_flag(DxcArguments *list, WideString flag, WideString value)
{
    return !is_given(value) || (push_copy(list, flag, NULL) && push_copy(list, value, NULL));
}

/* An entry or a profile among the parameters replaces one among the arguments. */
static bool is_replaced(const CompileParameters *parameters, WideString argument)
{
    if (!argument || (argument[0] != L'-' && argument[0] != L'/') || wcschr(argument + 1, L'/'))
        return false;
    return (argument[1] == L'E' && is_given(parameters->entry)) ||
           (argument[1] == L'T' && is_given(parameters->profile));
}

static bool fill(ComInterface *self, const CompileParameters *parameters)
{
    DxcArguments *list = object_of(self);
    if ((parameters->name && !push_copy(list, parameters->name, NULL)) ||
        !push_flag(list, L"-E", parameters->entry) || !push_flag(list, L"-T", parameters->profile))
        return false;
    for (uint32_t i = 0; parameters->arguments && i < parameters->count; i++) {
        WideString argument = parameters->arguments[i];
        if (is_replaced(parameters, argument))
            i += argument[2] == L'\0';
        else if (!push_copy(list, argument, NULL))
            return false;
    }
    return !parameters->defines ||
           add_defines(self, parameters->defines, parameters->define_count) == STATUS_OK;
}

ComInterface *arguments_build(ComInterface *heap, const CompileParameters *parameters)
{
    ComInterface *self = arguments_create(heap);
    if (!self || fill(self, parameters))
        return self;
    release(self);
    return NULL;
}
