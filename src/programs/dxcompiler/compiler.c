/* IDxcCompiler3, and the older IDxcCompiler and IDxcCompiler2. A request for DXIL is forwarded to
 * the same method of DXC's own compiler. One compiler may be called from many threads at once. */

#include "platform/places.h"
#include "programs/dxcompiler/classes.h"

typedef struct {
    ComObject object;
    CachePool caches;
} DxcCompiler;

static void destroy(ComObject *object)
{
    caches_end(object->heap, &((DxcCompiler *)object)->caches);
}

static ComInterface *compiler_of_dxc(GuidKind interface)
{
    return dxc_create(guid_of(CLASS_COMPILER), guid_of(interface));
}

static ComInterface *refuse_dxil(ComInterface *heap)
{
    return result_of_refusal(heap,
                             "hlspv: error: without -spirv this asks for DXIL, and the file that "
                             "HLSPV_DXCOMPILER names, or else " REAL_DXC_LIBRARY
                             ", cannot be loaded as DXC's library\n");
}

static ComInterface *run_in_cache(DxcCompiler *compiler, const CompileRequest *request,
                                  const RequestPlan *plan)
{
    hlspv_cache *cache = caches_take(compiler->object.heap, &compiler->caches);
    ComInterface *outcome = request_run(request, plan, cache);
    caches_give_back(compiler->object.heap, &compiler->caches, cache);
    return outcome;
}

/* If the request is for DXIL, returns DXC's compiler, to which the caller forwards the call.
 * Otherwise it compiles, sets `result` and `status`, and returns null. */
static ComInterface *compile_or_forward(ComInterface *self, const CompileRequest *request,
                                        GuidKind interface, const Guid *id, void **result,
                                        HResult *status)
{
    RequestPlan plan = request_plan(request);
    /* Looking for DXC takes ten calls of the system, which a request for SPIR-V is spared. */
    bool is_for_dxc = plan.is_for_dxil && dxc_is_known();
    ComInterface *dxc = is_for_dxc ? compiler_of_dxc(interface) : NULL;
    if (!dxc) {
        ComInterface *outcome =
            is_for_dxc ? refuse_dxil(request->heap) : run_in_cache(object_of(self), request, &plan);
        *status = object_hand_over(outcome, id, result);
    }
    heap_free(request->heap, plan.source_name);
    return dxc;
}

static HResult METHOD compile(ComInterface *self, const DxcBuffer *source,
                              const WideString *arguments, uint32_t count, ComInterface *handler,
                              const Guid *id, void **result)
{
    if (!source || !result || (count && !arguments) || (source->size && !source->bytes))
        return STATUS_INVALID_ARGUMENT;
    if (guid_kind(id) != ID_RESULT && guid_kind(id) != ID_OPERATION_RESULT)
        return STATUS_INVALID_ARGUMENT;
    HResult status = STATUS_OK;
    CompileRequest request = {heap_of(self), *source, arguments, count, handler};
    ComInterface *dxc = compile_or_forward(self, &request, ID_COMPILER_3, id, result, &status);
    if (dxc)
        status = dxc->compiler3->compile(dxc, source, arguments, count, handler, id, result);
    release(dxc);
    return status;
}

static HResult METHOD disassemble(ComInterface *self, const DxcBuffer *code, const Guid *id,
                                  void **result)
{
    (void)self;
    ComInterface *dxc = compiler_of_dxc(ID_COMPILER_3);
    HResult status =
        dxc ? dxc->compiler3->disassemble(dxc, code, id, result) : STATUS_NOT_IMPLEMENTED;
    release(dxc);
    return status;
}

/* ---- The older interfaces, which take the entry, the profile and the macros as parameters ---- */

typedef struct {
    ComInterface *source, *handler;
    CompileParameters parameters;
    WideString flag; /* one more argument, or null */
} OldCall;

static ComInterface *compile_or_forward_old(ComInterface *self, const OldCall *call,
                                            GuidKind interface, void **result, HResult *status)
{
    const CompileParameters *parameters = &call->parameters;
    *status = STATUS_INVALID_ARGUMENT;
    if (!call->source || !result || (parameters->count && !parameters->arguments) ||
        (parameters->define_count && !parameters->defines))
        return NULL;
    *result = NULL;
    *status = STATUS_NO_MEMORY;
    ComInterface *list = arguments_build(heap_of(self), parameters), *dxc = NULL;
    if (list && list->arguments->add(list, &call->flag, call->flag != NULL) == STATUS_OK) {
        CompileRequest request = {heap_of(self), blob_contents(call->source),
                                  list->arguments->items(list), list->arguments->count(list),
                                  call->handler};
        dxc = compile_or_forward(self, &request, interface, guid_of(ID_OPERATION_RESULT), result,
                                 status);
    }
    release(list);
    return dxc;
}

static HResult METHOD compile_old(ComInterface *self, ComInterface *source, WideString name,
                                  WideString entry, WideString profile, const WideString *arguments,
                                  uint32_t count, const DxcDefine *defines, uint32_t define_count,
                                  ComInterface *handler, void **result)
{
    OldCall call = {
        source, handler, {name, entry, profile, arguments, count, defines, define_count}, NULL};
    HResult status;
    ComInterface *dxc = compile_or_forward_old(self, &call, ID_COMPILER, result, &status);
    if (dxc)
        status = dxc->compiler2->compile(dxc, source, name, entry, profile, arguments, count,
                                         defines, define_count, handler, result);
    release(dxc);
    return status;
}

static HResult METHOD preprocess(ComInterface *self, ComInterface *source, WideString name,
                                 const WideString *arguments, uint32_t count,
                                 const DxcDefine *defines, uint32_t define_count,
                                 ComInterface *handler, void **result)
{
    OldCall call = {
        source, handler, {name, NULL, NULL, arguments, count, defines, define_count}, L"-P"};
    HResult status;
    ComInterface *dxc = compile_or_forward_old(self, &call, ID_COMPILER, result, &status);
    if (dxc)
        status = dxc->compiler2->preprocess(dxc, source, name, arguments, count, defines,
                                            define_count, handler, result);
    release(dxc);
    return status;
}

static HResult METHOD disassemble_old(ComInterface *self, ComInterface *code, void **text)
{
    (void)self;
    ComInterface *dxc = compiler_of_dxc(ID_COMPILER);
    HResult status = dxc ? dxc->compiler2->disassemble(dxc, code, text) : STATUS_NOT_IMPLEMENTED;
    release(dxc);
    return status;
}

/* SPIR-V holds its own debug information, so there is no blob of it. */
static HResult METHOD compile_with_debug(ComInterface *self, ComInterface *source, WideString name,
                                         WideString entry, WideString profile,
                                         const WideString *arguments, uint32_t count,
                                         const DxcDefine *defines, uint32_t define_count,
                                         ComInterface *handler, void **result, wchar_t **debug_name,
                                         void **debug_blob)
{
    if (debug_name)
        *debug_name = NULL;
    if (debug_blob)
        *debug_blob = NULL;
    OldCall call = {
        source, handler, {name, entry, profile, arguments, count, defines, define_count}, NULL};
    HResult status;
    ComInterface *dxc = compile_or_forward_old(self, &call, ID_COMPILER_2, result, &status);
    if (dxc)
        status = dxc->compiler2->compile_with_debug(dxc, source, name, entry, profile, arguments,
                                                    count, defines, define_count, handler, result,
                                                    debug_name, debug_blob);
    release(dxc);
    return status;
}

ComInterface *compiler_create(ComInterface *heap)
{
    static const Compiler3Methods methods = {UNKNOWN_METHODS, compile, disassemble};
    static const Compiler2Methods old_methods = {UNKNOWN_METHODS, compile_old, preprocess,
                                                 disassemble_old, compile_with_debug};
    static const ComClass class = {
        sizeof(DxcCompiler),
        destroy,
        {{&methods.unknown, IMPLEMENTS(ID_COMPILER_3)},
         {&old_methods.unknown, IMPLEMENTS(ID_COMPILER) | IMPLEMENTS(ID_COMPILER_2)},
         VERSION_SLOT,
         {&version_3_methods.unknown, IMPLEMENTS(ID_VERSION_3)}},
    };
    ComInterface *compiler = object_create(&class, heap);
    if (compiler)
        caches_begin(heap);
    return compiler;
}
