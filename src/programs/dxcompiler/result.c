/* IDxcResult. It holds copies, so that the job's memory can go at once. */

#include "programs/dxcompiler/classes.h"

#include <string.h>

typedef struct {
    ComObject object;
    HResult status;
    OutputKind primary;
    uint32_t code_page; /* of its texts */
    ComInterface *blobs[OUTPUT_KIND_COUNT], *names[OUTPUT_KIND_COUNT];
} DxcResult;

static HResult METHOD get_status(ComInterface *self, HResult *status)
{
    const DxcResult *result = object_of(self);
    if (!status)
        return STATUS_INVALID_ARGUMENT;
    *status = result->status;
    return STATUS_OK;
}

static ComBool METHOD has_output(ComInterface *self, uint32_t kind)
{
    const DxcResult *result = object_of(self);
    return kind < OUTPUT_KIND_COUNT && result->blobs[kind];
}

static HResult METHOD get_output(ComInterface *self, uint32_t kind, const Guid *id, void **blob,
                                 void **name)
{
    const DxcResult *result = object_of(self);
    if (name)
        *name = NULL;
    if (blob)
        *blob = NULL;
    if (!blob || !has_output(self, kind))
        return STATUS_INVALID_ARGUMENT;
    HResult status = object_query(result->blobs[kind], id, blob);
    if (status == STATUS_OK && name)
        *name = retain(result->names[kind]);
    return status;
}

static HResult METHOD get_primary(ComInterface *self, void **blob)
{
    const DxcResult *result = object_of(self);
    if (!blob)
        return STATUS_INVALID_ARGUMENT;
    *blob = retain(result->blobs[result->primary]);
    return STATUS_OK;
}

static HResult METHOD get_errors(ComInterface *self, void **blob)
{
    return get_output(self, OUTPUT_ERRORS, guid_of(ID_BLOB_ENCODING), blob, NULL);
}

static uint32_t MEMBER count_outputs(MEMBER_SELF)
{
    uint32_t count = 0;
    for (uint32_t kind = 0; kind < OUTPUT_KIND_COUNT; kind++)
        count += has_output(MEMBER_OBJECT, kind);
    return count;
}

static uint32_t MEMBER get_kind_at(MEMBER_SELF, uint32_t index)
{
    for (uint32_t kind = 0; kind < OUTPUT_KIND_COUNT; kind++) {
        if (has_output(MEMBER_OBJECT, kind) && index-- == 0)
            return kind;
    }
    return OUTPUT_NONE;
}

static uint32_t MEMBER get_primary_kind(MEMBER_SELF)
{
    const DxcResult *result = object_of(MEMBER_OBJECT);
    return result->primary;
}

static void destroy(ComObject *object)
{
    const DxcResult *result = (DxcResult *)object;
    for (uint32_t kind = 0; kind < OUTPUT_KIND_COUNT; kind++) {
        release(result->blobs[kind]);
        release(result->names[kind]);
    }
}

static const ResultMethods methods = {
    UNKNOWN_METHODS, get_status,    get_primary, get_errors,       has_output,
    get_output,      count_outputs, get_kind_at, get_primary_kind,
};

static const ComClass class = {
    sizeof(DxcResult),
    destroy,
    {{&methods.unknown, IMPLEMENTS(ID_OPERATION_RESULT) | IMPLEMENTS(ID_RESULT)}}};

OutputKind output_kind(const hlspv_output *output)
{
    switch (output->kind) {
    case HLSPV_OUTPUT_MODULE: return OUTPUT_OBJECT;
    case HLSPV_OUTPUT_MESSAGES: return OUTPUT_ERRORS;
    case HLSPV_OUTPUT_PREPROCESSED: return OUTPUT_HLSL;
    case HLSPV_OUTPUT_DEPENDENCIES:
    case HLSPV_OUTPUT_TEXT: return OUTPUT_TEXT;
    default: return OUTPUT_NONE;
    }
}

/* Only the first output of each kind is kept. Returns false if there is no memory. */
static bool add_output(DxcResult *result, OutputKind kind, const hlspv_output *output)
{
    ComInterface *heap = result->object.heap;
    if (kind == OUTPUT_NONE || result->blobs[kind])
        return true;
    DxcBuffer contents = {output->bytes, output->size, CODE_PAGE_UNKNOWN};
    if (kind == OUTPUT_ERRORS) {
        contents.bytes = skip_remarks(output->bytes);
        contents.size = strlen(contents.bytes);
    }
    result->blobs[kind] = kind == OUTPUT_OBJECT ? blob_copy(heap, contents)
                                                : blob_convert(heap, contents, result->code_page);
    if (output->path) {
        DxcBuffer path = {output->path, strlen(output->path), CODE_PAGE_UTF8};
        result->names[kind] = blob_convert(heap, path, CODE_PAGE_WIDE);
    }
    return result->blobs[kind] && (!output->path || result->names[kind]);
}

static bool add_text(DxcResult *result, OutputKind kind, const char *text)
{
    return add_output(result, kind, &(hlspv_output){.bytes = text, .size = strlen(text)});
}

static bool add_remarks(DxcResult *result, const char *messages)
{
    char *remarks = copy_remarks(result->object.heap, messages);
    bool is_added = remarks && add_text(result, OUTPUT_REMARKS, remarks);
    heap_free(result->object.heap, remarks);
    return is_added;
}

static bool add_outputs(DxcResult *result, hlspv_job *job)
{
    const hlspv_output *output;
    for (size_t i = 0; (output = hlspv_output_at(job, i)) != NULL; i++) {
        if (!add_output(result, output_kind(output), output))
            return false;
    }
    return add_text(result, OUTPUT_ERRORS, hlspv_messages(job)) &&
           add_text(result, result->primary, "") &&
           (result->status == STATUS_INVALID_ARGUMENT || add_remarks(result, hlspv_messages(job)));
}

ComInterface *result_of_job(ComInterface *heap, hlspv_job *job, OutputKind primary,
                            uint32_t code_page)
{
    hlspv_status status = hlspv_run(job);
    ComInterface *self = status == HLSPV_OUT_OF_MEMORY ? NULL : object_create(&class, heap);
    if (!self)
        return NULL;
    DxcResult *result = object_of(self);
    result->code_page = code_page;
    result->primary = status == HLSPV_USAGE_ERROR ? OUTPUT_NONE : primary;
    result->status = status == HLSPV_OK            ? STATUS_OK
                     : status == HLSPV_USAGE_ERROR ? STATUS_INVALID_ARGUMENT
                                                   : STATUS_FAILED;
    if (add_outputs(result, job))
        return self;
    release(self);
    return NULL;
}

ComInterface *result_of_refusal(ComInterface *heap, const char *message)
{
    ComInterface *self = object_create(&class, heap);
    if (!self)
        return NULL;
    DxcResult *result = object_of(self);
    result->status = STATUS_INVALID_ARGUMENT;
    result->code_page = CODE_PAGE_UTF8;
    if (add_text(result, OUTPUT_ERRORS, message))
        return self;
    release(self);
    return NULL;
}
