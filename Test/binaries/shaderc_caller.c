/* Compiles a shader through shaderc's C API, and prints the module's first word. It declares what
 * it calls, since the C library of a cross compiler comes with no header of shaderc. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { FRAGMENT_SHADER = 1, LANGUAGE_HLSL = 1 };

void *shaderc_compiler_initialize(void);
void *shaderc_compile_options_initialize(void);
void shaderc_compile_options_set_source_language(void *options, int language);
void *shaderc_compile_into_spv(void *compiler, const char *source, size_t size, int kind,
                               const char *name, const char *entry, const void *options);
int shaderc_result_get_compilation_status(const void *result);
const char *shaderc_result_get_bytes(const void *result);

int main(void)
{
    const char *source = "float4 main() : SV_Target { return 1; }";
    void *options = shaderc_compile_options_initialize();
    shaderc_compile_options_set_source_language(options, LANGUAGE_HLSL);
    void *result = shaderc_compile_into_spv(shaderc_compiler_initialize(), source, strlen(source),
                                            FRAGMENT_SHADER, "one.hlsl", "main", options);
    if (shaderc_result_get_compilation_status(result))
        return 1;
    uint32_t magic;
    memcpy(&magic, shaderc_result_get_bytes(result), sizeof magic);
    printf("%#x\n", (unsigned)magic);
    return 0;
}
