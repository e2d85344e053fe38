/* IDxcCompiler3 and the two before it. A request for DXIL goes to the same method of DXC's own
 * compiler. One compiler may be called from many threads at once. */

#include "programs/dxcompiler/classes.h"
#include "programs/dxcompiler/system.h"

typedef struct {
    Object object;
    CachePool caches;
} Compiler;

static void finish(Object *object)
{
    caches_end(object->heap, &((Compiler *)object)->caches);
}

static Interface *compiler_of_dxc(GuidName interface)
{
    return dxc_create(guid_of(CLASS_COMPILER), guid_of(interface));
}

/* Answers the request and returns null, or returns DXC's compiler for the caller to ask. */
static Interface *answer(Interface *self, const Request *request, GuidName interface,
                         const Guid *id, void **result, Status *status)
{
    Interface *outcome;
    if (request_is_for_dxc(request)) {
        Interface *dxc = compiler_of_dxc(interface);
        if (dxc)
            return dxc;
        outcome = result_of_refusal(
            request->heap, "hlspv: error: without -spirv this asks for DXIL, and the file that "
                           "HLSPV_DXCOMPILER names cannot be loaded as DXC's library\n");
    } else {
        Compiler *compiler = object_of(self);
        hlspv_cache *cache = caches_take(compiler->object.heap, &compiler->caches);
        outcome = request_run(request, cache);
        caches_give_back(compiler->object.heap, &compiler->caches, cache);
    }
    *status = object_hand_over(outcome, id, result);
    return NULL;
}

static Status METHOD compile(Interface *self, const Buffer *source, const Wide *arguments,
                             uint32_t count, Interface *handler, const Guid *id, void **result)
{
    if (!source || !result || (count && !arguments) || (source->size && !source->bytes))
        return STATUS_WRONG_ARGUMENT;
    if (guid_name(id) != ID_RESULT && guid_name(id) != ID_OPERATION_RESULT)
        return STATUS_WRONG_ARGUMENT;
    Status status = STATUS_OK;
    Request request = {heap_of(self), *source, arguments, count, handler};
    Interface *dxc = answer(self, &request, ID_COMPILER_3, id, result, &status);
    if (dxc)
        status = dxc->compiler3->compile(dxc, source, arguments, count, handler, id, result);
    release(dxc);
    return status;
}

static Status METHOD disassemble(Interface *self, const Buffer *code, const Guid *id, void **result)
{
    (void)self;
    Interface *dxc = compiler_of_dxc(ID_COMPILER_3);
    Status status =
        dxc ? dxc->compiler3->disassemble(dxc, code, id, result) : STATUS_NOT_IMPLEMENTED;
    release(dxc);
    return status;
}

/* ---- The older interfaces, which take apart what are now arguments ---- */

typedef struct {
    Interface *source, *handler;
    Parameters parameters;
    Wide flag; /* one more argument, or null */
} OldCall;

static Interface *answer_old(Interface *self, const OldCall *call, GuidName interface,
                             void **result, Status *status)
{
    const Parameters *parameters = &call->parameters;
    *status = STATUS_WRONG_ARGUMENT;
    if (!call->source || !result || (parameters->count && !parameters->arguments) ||
        (parameters->define_count && !parameters->defines))
        return NULL;
    *result = NULL;
    *status = STATUS_NO_MEMORY;
    Interface *list = arguments_build(heap_of(self), parameters), *dxc = NULL;
    if (list && list->arguments->add(list, &call->flag, call->flag != NULL) == STATUS_OK) {
        Request request = {heap_of(self), blob_contents(call->source), list->arguments->items(list),
                           list->arguments->count(list), call->handler};
        dxc = answer(self, &request, interface, guid_of(ID_OPERATION_RESULT), result, status);
    }
    release(list);
    return dxc;
}

static Status METHOD compile_old(Interface *self, Interface *source, Wide name, Wide entry,
                                 Wide profile, const Wide *arguments, uint32_t count,
                                 const Define *defines, uint32_t define_count, Interface *handler,
                                 void **result)
{
    OldCall call = {
        source, handler, {name, entry, profile, arguments, count, defines, define_count}, NULL};
    Status status;
    Interface *dxc = answer_old(self, &call, ID_COMPILER, result, &status);
    if (dxc)
        status = dxc->compiler2->compile(dxc, source, name, entry, profile, arguments, count,
                                         defines, define_count, handler, result);
    release(dxc);
    return status;
}

static Status METHOD preprocess(Interface *self, Interface *source, Wide name,
                                const Wide *arguments, uint32_t count, const Define *defines,
                                uint32_t define_count, Interface *handler, void **result)
{
    OldCall call = {
        source, handler, {name, NULL, NULL, arguments, count, defines, define_count}, L"-P"};
    Status status;
    Interface *dxc = answer_old(self, &call, ID_COMPILER, result, &status);
    if (dxc)
        status = dxc->compiler2->preprocess(dxc, source, name, arguments, count, defines,
                                            define_count, handler, result);
    release(dxc);
    return status;
}

static Status METHOD disassemble_old(Interface *self, Interface *code, void **text)
{
    (void)self;
    Interface *dxc = compiler_of_dxc(ID_COMPILER);
    Status status = dxc ? dxc->compiler2->disassemble(dxc, code, text) : STATUS_NOT_IMPLEMENTED;
    release(dxc);
    return status;
}

/* SPIR-V holds its own debug information, so there is no blob of it. */
static Status METHOD compile_with_debug(Interface *self, Interface *source, Wide name, Wide entry,
                                        Wide profile, const Wide *arguments, uint32_t count,
                                        const Define *defines, uint32_t define_count,
                                        Interface *handler, void **result, wchar_t **debug_name,
                                        void **debug_blob)
{
    if (debug_name)
        *debug_name = NULL;
    if (debug_blob)
        *debug_blob = NULL;
    OldCall call = {
        source, handler, {name, entry, profile, arguments, count, defines, define_count}, NULL};
    Status status;
    Interface *dxc = answer_old(self, &call, ID_COMPILER_2, result, &status);
    if (dxc)
        status = dxc->compiler2->compile_with_debug(dxc, source, name, entry, profile, arguments,
                                                    count, defines, define_count, handler, result,
                                                    debug_name, debug_blob);
    release(dxc);
    return status;
}

Interface *compiler_create(Interface *heap)
{
    static const Compiler3Methods methods = {UNKNOWN_METHODS, compile, disassemble};
    static const Compiler2Methods old_methods = {UNKNOWN_METHODS, compile_old, preprocess,
                                                 disassemble_old, compile_with_debug};
    static const Class class = {
        sizeof(Compiler),
        finish,
        {{&methods.unknown, ANSWERS(ID_COMPILER_3)},
         {&old_methods.unknown, ANSWERS(ID_COMPILER) | ANSWERS(ID_COMPILER_2)},
         VERSION_FACE,
         {&version_3_methods.unknown, ANSWERS(ID_VERSION_3)}},
    };
    Interface *compiler = object_create(&class, heap);
    if (compiler)
        caches_begin(heap);
    return compiler;
}
