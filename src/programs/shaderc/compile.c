/* shaderc's compiler: one call is one job, whose includes come from the caller's resolver. */

#include "programs/client/cache_pool.h"
#include "programs/shaderc/shim.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct shaderc_compiler {
    CachePool caches;
} ShadercCompiler;

typedef struct {
    const char *source;
    size_t size;
    int kind;
    const char *path, *entry;
} ShadercSource;

typedef struct {
    const ShadercOptions *options;
    char remark[512]; /* why the resolver last refused a name */
} Includer;

static bool add_include(hlspv_job *job, const ShadercInclude *include)
{
    char *path = calloc(include->name_length + 1, 1);
    if (!path)
        return false;
    memcpy(path, include->name, include->name_length);
    hlspv_add_file(job, path, include->content_length ? include->content : "",
                   include->content_length);
    free(path);
    return true;
}

static bool resolve(Includer *includer, hlspv_job *job, const hlspv_file_request *request,
                    bool is_angled)
{
    const ShadercOptions *options = includer->options;
    ShadercInclude *include = options->resolve(options->include_user, request->name, is_angled,
                                               request->includer, request->depth);
    if (!include)
        return false;
    bool is_added = include->name_length && add_include(job, include);
    includer->remark[0] = '\0';
    if (!include->name_length && include->content_length)
        snprintf(includer->remark, sizeof includer->remark, "note: the resolver says: %.*s\n",
                 (int)include->content_length, include->content);
    if (options->release)
        options->release(options->include_user, include);
    return is_added;
}

/* As in shaderc, a "name" that the resolver does not find is tried again as <name>. */
static hlspv_answer read_include(void *user, hlspv_job *job, const hlspv_file_request *request)
{
    Includer *includer = user;
    if (!includer->options->resolve || !request->includer)
        return HLSPV_FILE_MISSING;
    bool is_added = (!request->is_angled && resolve(includer, job, request, false)) ||
                    resolve(includer, job, request, true);
    return is_added ? HLSPV_FILE_ADDED : HLSPV_FILE_MISSING;
}

/* `form` is the flag of glslc that chooses the output. */
static ShadercResult *compile(ShadercCompiler *compiler, const ShadercSource *shader,
                              const ShadercOptions *options, const char *form)
{
    if (!options || !options->is_hlsl)
        return hlspv_shaderc_refusal(STATUS_CONFIGURATION_ERROR,
                                     "the source language is GLSL; keep shaderc for that, or "
                                     "choose shaderc_source_language_hlsl\n");
    if (options->environment != 0)
        return hlspv_shaderc_refusal(STATUS_CONFIGURATION_ERROR, "the only target is Vulkan\n");
    if (options->is_out_of_memory)
        return hlspv_shaderc_refusal(STATUS_INTERNAL_ERROR, "out of memory\n");

    ShadercKind kind = hlspv_shaderc_kind(shader->kind);
    if (!kind.stage && !kind.yields_to_pragma && strcmp(form, "-E") != 0)
        return hlspv_shaderc_refusal(STATUS_INVALID_STAGE,
                                     "this kind of shader needs hlspv's own API\n");

    hlspv_job *job = hlspv_create(NULL);
    hlspv_add_command_line(job, "glslc -x hlsl -o -");
    add_argument(job, form);
    const char *stage_flag = kind.yields_to_pragma ? "--default-stage" : "-fshader-stage";
    if (kind.stage)
        hlspv_add_arguments(job, 2, (const char *[]){stage_flag, kind.stage});
    if (shader->entry)
        hlspv_add_arguments(job, 2, (const char *[]){"-fentry-point", shader->entry});
    hlspv_shaderc_pass_options(job, options);
    hlspv_add_file(job, shader->path ? shader->path : "", shader->size ? shader->source : "",
                   shader->size);

    Includer includer = {.options = options};
    hlspv_set_resolver(job, read_include, &includer);
    hlspv_cache *cache = compiler ? cache_pool_take(&compiler->caches, NULL) : NULL;
    hlspv_set_cache(job, cache);
    bool has_failed = hlspv_run(job) != HLSPV_OK;
    ShadercResult *result = hlspv_shaderc_result(job, kind, has_failed ? includer.remark : "");
    hlspv_destroy(job);
    if (cache)
        cache_pool_give(&compiler->caches, cache);
    return result;
}

EXPORT ShadercCompiler *shaderc_compiler_initialize(void)
{
    return calloc(1, sizeof(ShadercCompiler));
}

EXPORT void shaderc_compiler_release(ShadercCompiler *compiler)
{
    if (compiler)
        cache_pool_drain(&compiler->caches, 0);
    free(compiler);
}

EXPORT ShadercResult *shaderc_compile_into_spv(ShadercCompiler *compiler, const char *source,
                                               size_t size, int kind, const char *path,
                                               const char *entry, const ShadercOptions *options)
{
    return compile(compiler, &(ShadercSource){source, size, kind, path, entry}, options, "-c");
}

EXPORT ShadercResult *shaderc_compile_into_spv_assembly(ShadercCompiler *compiler,
                                                        const char *source, size_t size, int kind,
                                                        const char *path, const char *entry,
                                                        const ShadercOptions *options)
{
    return compile(compiler, &(ShadercSource){source, size, kind, path, entry}, options, "-S");
}

EXPORT ShadercResult *shaderc_compile_into_preprocessed_text(ShadercCompiler *compiler,
                                                             const char *source, size_t size,
                                                             int kind, const char *path,
                                                             const char *entry,
                                                             const ShadercOptions *options)
{
    return compile(compiler, &(ShadercSource){source, size, kind, path, entry}, options, "-E");
}

EXPORT ShadercResult *shaderc_assemble_into_spv(ShadercCompiler *compiler, const char *source,
                                                size_t size, const ShadercOptions *options)
{
    (void)compiler, (void)source, (void)size, (void)options;
    return hlspv_shaderc_refusal(STATUS_CONFIGURATION_ERROR,
                                 "there is no assembler; SPIRV-Tools has one\n");
}

/* The newest version that a module may have. */
EXPORT void shaderc_get_spv_version(unsigned *version, unsigned *revision)
{
    *version = 0x10600;
    *revision = 1;
}

/* This is for versions of GLSL, which hlspv does not compile. */
EXPORT bool shaderc_parse_version_profile(const char *text, const int *version, const int *profile)
{
    (void)text, (void)version, (void)profile;
    return false;
}
