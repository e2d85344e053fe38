/* The macros that exist before the main file: DXC's, and those of -D and -U. They are written as
 * the directives of a file that is read first, which ends with the headers of -include. */

#include "base/language/options.h"
#include "front/preprocess/preprocessor.h"
#include "hlspv/hlspv.h"

#include <string.h>

static const struct {
    const char *name;
    MacroKind kind;
} built_ins[] = {
    {"__LINE__", MACRO_LINE},
    {"__FILE__", MACRO_FILE},
    {"__COUNTER__", MACRO_COUNTER},
    {"_Pragma", MACRO_PRAGMA},
    {"__has_include", MACRO_HAS_INCLUDE},
    {"__has_feature", MACRO_HAS_FEATURE},
    {"__has_extension", MACRO_HAS_FEATURE},
    {"__has_builtin", MACRO_HAS_FEATURE},
    {"__has_attribute", MACRO_HAS_FEATURE},
};

static const char dxc_macros[] = "#define __hlsl_dx_compiler 1\n"
                                 "#define __spirv__ 1\n"
                                 "#define __SHADER_TARGET_MAJOR 6\n"
                                 "#define __DXC_VERSION_COMMITS 0\n"
                                 "#define __SHADER_STAGE_PIXEL 0\n"
                                 "#define __SHADER_STAGE_VERTEX 1\n"
                                 "#define __SHADER_STAGE_GEOMETRY 2\n"
                                 "#define __SHADER_STAGE_HULL 3\n"
                                 "#define __SHADER_STAGE_DOMAIN 4\n"
                                 "#define __SHADER_STAGE_COMPUTE 5\n"
                                 "#define __SHADER_STAGE_LIBRARY 6\n"
                                 "#define __SHADER_STAGE_MESH 13\n"
                                 "#define __SHADER_STAGE_AMPLIFICATION 14\n";

static void write_dxc_macros(Text *text, const Options *options)
{
    text_append(text, dxc_macros);
    text_format(text,
                "#define __DXC_VERSION_MAJOR %d\n"
                "#define __DXC_VERSION_MINOR %d\n"
                "#define __DXC_VERSION_RELEASE %d\n"
                "#define __HLSL_VERSION %u\n"
                "#define __SHADER_TARGET_STAGE %u\n"
                "#define __SHADER_TARGET_MINOR %u\n"
                "#define __SPIRV_MAJOR_VERSION__ %u\n"
                "#define __SPIRV_MINOR_VERSION__ %u\n",
                HLSPV_DXC_MAJOR, HLSPV_DXC_MINOR, HLSPV_DXC_RELEASE,
                language_year(options->front.language), stage_info(options->stage)->number,
                options->shader_model - 60, options->spirv >> 16, options->spirv >> 8 & 0xFF);
    if (options->front.native_16bit)
        text_append(text, "#define __HLSL_ENABLE_16_BIT 1\n");
}

/* Writes a flag's value as the rest of a directive's line. The value is cut at its first line
 * break, unless a backslash continues the line. An empty comment keeps a final backslash from
 * splicing the next directive to this one. */
static void write_line_end(Text *text, const char *rest)
{
    size_t length = strcspn(rest, "\r\n");
    for (; length && rest[length] && rest[length - 1] == '\\'; length = strcspn(rest, "\r\n")) {
        text_append_bytes(text, rest, length - 1);
        rest += length;
        rest += rest[0] == '\r' && rest[1] == '\n' ? 2 : 1;
    }
    text_append_bytes(text, rest, length);
    text_append(text, strchr(rest, '\\') ? "/**/\n" : "\n");
}

static void write_definition(Text *text, const char *definition)
{
    size_t length = strcspn(definition, "=\r\n");
    if (!length) /* DXC skips a definition with no name */
        return;
    text_append(text, "#define ");
    text_append_bytes(text, definition, length);
    text_append_char(text, ' ');
    write_line_end(text, definition[length] == '=' ? definition + length + 1 : "1");
}

void predefine_macros(Preprocessor *p)
{
    Context *context = p->context;
    Macro *macros = NEW_ARRAY(lasting_home(context), Macro, COUNT_OF(built_ins));
    for (uint32_t i = 0; i < COUNT_OF(built_ins); i++) {
        macros[i].kind = (uint8_t)built_ins[i].kind;
        macro_set(p, name_of(context, built_ins[i].name), &macros[i]);
    }

    const Options *options = context->options;
    Text text = {.context = context};
    if (has_rule(context, RULE_DXC_MACROS))
        write_dxc_macros(&text, options);
    else
        text_append(&text, "#define VULKAN 100\n");
    text_append(&text, "#define __hlspv__ 1\n");
    if (options->compiles_tests)
        text_append(&text, "#define __hlspv_tests__ 1\n");
    if (options->front.keeps_index)
        text_append(&text, "#define __hlspv_editor__ 1\n");
    VEC_FOR (i, &options->defines)
        write_definition(&text, options->defines.items[i]);
    VEC_FOR (i, &options->undefines) {
        text_append(&text, "#undef ");
        write_line_end(&text, options->undefines.items[i]);
    }
    VEC_FOR (i, &options->preamble)
        text_format(&text, "%s\n", options->preamble.items[i]);
    VEC_FOR (i, &options->forced_includes)
        text_format(&text, "#include \"%s\"\n", options->forced_includes.items[i]);

    p->command_line = NEW(context, File);
    *p->command_line = (File){.path = "<command line>", .text = {text.bytes, text.length}};
    include_enter(p, p->command_line, NO_LOC);
}
