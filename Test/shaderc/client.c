/* A program for shaderc's own header, which is linked to shaderc and to hlspv_shaderc in turn.
 * Each case prints what the two must agree on, and writes its output to a file of its name. */

#include <shaderc/shaderc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char lit[] = "Texture2D albedo : register(t1);\n"
                          "SamplerState smooth : register(s2);\n"
                          "cbuffer Material : register(b3, space1) { float gain; float3 tint; };\n"
                          "RWStructuredBuffer<uint> hits : register(u4);\n"
                          "float4 PS(float2 uv : UV, float3 normal : NORMAL) : SV_Target {\n"
                          "    hits[0] = 1;\n"
                          "    return albedo.Sample(smooth, uv) * gain * dot(tint, normal);\n"
                          "}\n";
static const char unbound[] = "Texture2D a; SamplerState s : register(s1);\n"
                              "float4 PS() : SV_Target { return a.Sample(s, 0.5); }\n";
static const char vertex[] = "float4 PS(float4 p : POSITION) : SV_Position { return p; }\n";
static const char staged[] = "#pragma shader_stage(compute)\n"
                             "[numthreads(2, 3, 4)] void PS() {}\n";

static shaderc_compiler_t compiler;
static shaderc_compile_options_t options;

static void start_over(void)
{
    shaderc_compile_options_release(options);
    options = shaderc_compile_options_initialize();
    shaderc_compile_options_set_source_language(options, shaderc_source_language_hlsl);
}

static void save(const char *name, const char *ending, const char *bytes, size_t size)
{
    char path[64];
    snprintf(path, sizeof path, "%s.%s", name, ending);
    FILE *file = fopen(path, "wb");
    if (!file || (size && fwrite(bytes, size, 1, file) != 1) || fclose(file) != 0)
        exit(2);
}

static void finish(const char *name, const char *ending, shaderc_compilation_result_t result)
{
    int status = shaderc_result_get_compilation_status(result);
    const char *messages = shaderc_result_get_error_message(result);
    bool has_errors =
        status == shaderc_compilation_status_invalid_stage || shaderc_result_get_num_errors(result);
    printf("%s: status %d, %s, %s\n", name, status, has_errors ? "errors" : "no errors",
           shaderc_result_get_num_warnings(result) ? "warnings" : "no warnings");
    if (status == shaderc_compilation_status_success)
        save(name, ending, shaderc_result_get_bytes(result), shaderc_result_get_length(result));
    save(name, "log", messages, strlen(messages));
    shaderc_result_release(result);
    start_over();
}

static void compile(const char *name, shaderc_shader_kind kind, const char *source)
{
    finish(name, "spv",
           shaderc_compile_into_spv(compiler, source, strlen(source), kind, name, "PS", options));
}

static void compile_pixel(const char *name, const char *source)
{
    compile(name, shaderc_fragment_shader, source);
}

static void try_bindings(void)
{
    compile_pixel("plain", lit);

    shaderc_compile_options_set_hlsl_io_mapping(options, true);
    shaderc_compile_options_set_hlsl_offsets(options, true);
    shaderc_compile_options_set_auto_map_locations(options, true);
    shaderc_compile_options_set_binding_base(options, shaderc_uniform_kind_texture, 99);
    shaderc_compile_options_set_binding_base(options, shaderc_uniform_kind_texture, 10);
    shaderc_compile_options_set_binding_base(options, shaderc_uniform_kind_sampler, 20);
    shaderc_compile_options_set_binding_base(options, shaderc_uniform_kind_buffer, 30);
    shaderc_compile_options_set_binding_base_for_stage(
        options, shaderc_fragment_shader, shaderc_uniform_kind_unordered_access_view, 40);
    shaderc_compile_options_set_binding_base_for_stage(options, shaderc_vertex_shader,
                                                       shaderc_uniform_kind_sampler, 50);
    compile_pixel("shifted", lit);

    shaderc_compile_options_set_hlsl_io_mapping(options, true);
    shaderc_compile_options_set_hlsl_register_set_and_binding(options, "t1", "2", "7");
    shaderc_compile_options_set_hlsl_register_set_and_binding_for_stage(
        options, shaderc_fragment_shader, "s2", "3", "8");
    shaderc_compile_options_set_hlsl_register_set_and_binding_for_stage(
        options, shaderc_vertex_shader, "u4", "4", "9");
    compile_pixel("placed", lit);

    shaderc_compile_options_set_binding_base(options, shaderc_uniform_kind_texture, 5);
    shaderc_compile_options_set_auto_bind_uniforms(options, true);
    compile_pixel("automatic", unbound);

    shaderc_compile_options_set_binding_base(options, shaderc_uniform_kind_texture, 5);
    shaderc_compile_options_set_auto_bind_uniforms(options, true);
    shaderc_compile_options_set_auto_bind_uniforms(options, false);
    compile_pixel("switched-off", unbound);

    shaderc_compile_options_set_auto_combined_image_sampler(options, true);
    compile_pixel("combined", lit);
}

static void try_stages_and_targets(void)
{
    compile("inferred", shaderc_glsl_infer_from_source, staged);
    compile("overruled", shaderc_glsl_default_vertex_shader, staged);
    compile("defaulted", shaderc_glsl_default_vertex_shader, vertex);
    compile("stageless", shaderc_glsl_infer_from_source, vertex);

    shaderc_compile_options_set_invert_y(options, true);
    compile("inverted", shaderc_vertex_shader, vertex);

    shaderc_compile_options_set_target_env(options, shaderc_target_env_vulkan,
                                           shaderc_env_version_vulkan_1_2);
    compile("vulkan12", shaderc_vertex_shader, vertex);

    shaderc_compile_options_set_target_spirv(options, shaderc_spirv_version_1_2);
    shaderc_compile_options_set_target_env(options, shaderc_target_env_vulkan,
                                           shaderc_env_version_vulkan_1_1);
    compile("spirv12", shaderc_vertex_shader, vertex);

    shaderc_compile_options_set_optimization_level(options, shaderc_optimization_level_performance);
    compile("optimized", shaderc_vertex_shader, vertex);

    shaderc_compile_options_set_generate_debug_info(options);
    shaderc_compile_options_set_limit(options, shaderc_limit_max_lights, 1);
    compile("debug", shaderc_vertex_shader, vertex);

    finish("assembly", "txt",
           shaderc_compile_into_spv_assembly(compiler, vertex, strlen(vertex),
                                             shaderc_vertex_shader, "a.hlsl", "PS", options));
}

static void try_values(void)
{
    compile_pixel("values",
                  "float4 PS() : SV_Target { int i = 8; i *= 1.5; return fmod(-1, 30) + i; }\n");
}

static void try_macros(void)
{
    static const char source[] = "NOTHING float4 PS() : SV_Target { return GAIN; }\n";
    shaderc_compile_options_add_macro_definition(options, "GAIN", 4, "1.5", 3);
    shaderc_compile_options_add_macro_definition(options, "GAINS", 4, "2.75", 4);
    shaderc_compile_options_add_macro_definition(options, "NOTHING", 7, NULL, 0);
    shaderc_compile_options_t original = options;
    options = shaderc_compile_options_clone(original);
    compile_pixel("macros", source);
    finish("preprocessed", "txt",
           shaderc_compile_into_preprocessed_text(compiler, source, strlen(source),
                                                  shaderc_fragment_shader, "a", "PS", original));
    shaderc_compile_options_release(original);
}

static void try_diagnostics(void)
{
    static const char warned[] = "[nonsense] float4 PS() : SV_Target { return 1; }\n";
    compile_pixel("wrong", "\nfloat4 PS() : SV_Target { return missing; }\n");
    compile_pixel("warned", warned);
    shaderc_compile_options_set_suppress_warnings(options);
    compile_pixel("hushed", warned);
    shaderc_compile_options_set_warnings_as_errors(options);
    compile_pixel("strict", warned);
}

static shaderc_include_result *resolve(void *user, const char *name, int type, const char *includer,
                                       size_t depth)
{
    printf("%s wants %s, of type %d, at depth %zu\n", includer, name, type, depth);
    const char *path = "", *text = "it is not in the pack";
    if (strcmp(name, "outer.h") == 0)
        path = "pack/outer.h", text = "#include <inner.h>\n";
    else if (strcmp(name, "inner.h") == 0)
        path = "pack/system/inner.h", text = "static const float gain = 3.5;\n";
    else if (strcmp(name, "left.h") == 0 || strcmp(name, "right.h") == 0)
        path = name, text = "#include \"part\"\n";
    else if (strcmp(name, "part") == 0)
        path = "part", text = includer[0] == 'l' ? "#define LEFT 2\n" : "#define RIGHT 3\n";
    else if (strcmp(name, "namesake") == 0)
        path = "namesake", text = "#define OWN 7\n";
    shaderc_include_result *include = malloc(sizeof *include);
    *include = (shaderc_include_result){path, strlen(path), text, strlen(text), NULL};
    ++*(int *)user;
    return include;
}

static void release(void *user, shaderc_include_result *include)
{
    --*(int *)user;
    free(include);
}

static void try_includes(void)
{
    static const char source[] = "#include \"outer.h\"\nfloat4 PS() : SV_Target { return gain; }\n";
    int held = 0;
    shaderc_compile_options_set_include_callbacks(options, resolve, release, &held);
    compile_pixel("included", source);
    shaderc_compile_options_set_include_callbacks(options, resolve, release, &held);
    compile_pixel("absent", "#include \"absent.h\"\n");
    for (int i = 0; i < 4; i++) { /* the later ones resume after the headers */
        shaderc_compile_options_set_include_callbacks(options, resolve, release, &held);
        compile_pixel("namesake",
                      "#include \"left.h\"\n#include \"right.h\"\n#include \"namesake\"\n"
                      "float4 PS() : SV_Target { return LEFT * RIGHT * OWN; }\n");
    }
    compile("stage-in-a-comment", shaderc_glsl_default_fragment_shader,
            "// #pragma shader_stage(vertex)\nfloat4 PS() : SV_Target { return 1; }\n");
    compile_pixel("no-resolver", source);
    printf("%d includes are not released\n", held);
}

/* What shaderc does and hlspv does not. */
static void try_refusals(void)
{
    shaderc_compile_options_set_source_language(options, shaderc_source_language_glsl);
    compile("glsl", shaderc_vertex_shader, "#version 450\nvoid main() {}\n");
    shaderc_compile_options_set_target_env(options, shaderc_target_env_opengl, 0);
    compile("opengl", shaderc_vertex_shader, vertex);
    compile("rays", shaderc_raygen_shader, "void PS() {}\n");
    finish("assembled", "spv", shaderc_assemble_into_spv(compiler, "", 0, options));
}

int main(int count, char **arguments)
{
    compiler = shaderc_compiler_initialize();
    start_over();
    if (count > 1 && strcmp(arguments[1], "refusals") == 0) {
        try_refusals();
    } else {
        try_bindings();
        try_stages_and_targets();
        try_values();
        try_macros();
        try_diagnostics();
        try_includes();
    }
    shaderc_compile_options_release(options);
    shaderc_compiler_release(compiler);
    return 0;
}
