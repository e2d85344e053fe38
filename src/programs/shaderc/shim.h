/* libhlspv_shaderc implements shaderc's C API for HLSL, by running each call as a job of `hlspv
 * glslc`. Programs keep including shaderc's own header, so only its binary interface is stated
 * here, in which an enumeration is an int. */
#pragma once

#include <hlspv/hlspv.h>
#include <stdbool.h>

#if defined(hlspv_shaderc_EXPORTS) && defined(_WIN32)
#define EXPORT __declspec(dllexport)
#elif defined(hlspv_shaderc_EXPORTS)
#define EXPORT __attribute__((visibility("default")))
#else
#define EXPORT
#endif

typedef enum {
    STATUS_SUCCESS = 0,
    STATUS_INVALID_STAGE = 1,
    STATUS_COMPILATION_ERROR = 2,
    STATUS_INTERNAL_ERROR = 3,
    STATUS_CONFIGURATION_ERROR = 8
} ShadercStatus;

/* shaderc_include_result. An empty name means a failure, which the content describes. */
typedef struct {
    const char *name;
    size_t name_length;
    const char *content;
    size_t content_length;
    void *user;
} ShadercInclude;

typedef ShadercInclude *IncludeResolver(void *user, const char *name, int is_angled,
                                        const char *includer, size_t depth);
typedef void IncludeReleaser(void *user, ShadercInclude *include);

enum { STAGE_COUNT = 8, RESOURCE_KIND_COUNT = 6 };

typedef struct shaderc_compile_options {
    bool is_hlsl, is_out_of_memory;
    int environment; /* zero is Vulkan */
    uint32_t vulkan_version, spirv_version;
    uint32_t switches; /* a bit for each flag that is on or off */
    uint32_t binding_bases[STAGE_COUNT][RESOURCE_KIND_COUNT];
    char *arguments; /* further arguments for the job, each ending in a zero */
    size_t arguments_size;
    IncludeResolver *resolve;
    IncludeReleaser *release;
    void *include_user;
} ShadercOptions;

typedef struct shaderc_compilation_result ShadercResult;

/* What a shaderc_shader_kind says. */
typedef struct {
    const char *stage; /* glslc's word for it; null if it names none that HLSL has here */
    bool yields_to_pragma;
} ShadercKind;

ShadercKind hlspv_shaderc_kind(int kind);
void hlspv_shaderc_pass_options(hlspv_job *job, const ShadercOptions *options);

/* These return null if there is no memory. The remark follows the job's messages. */
ShadercResult *hlspv_shaderc_result(hlspv_job *job, ShadercKind kind, const char *remark);
ShadercResult *hlspv_shaderc_refusal(ShadercStatus status, const char *message);

static inline void add_argument(hlspv_job *job, const char *argument)
{
    hlspv_add_arguments(job, 1, &argument);
}
