/* The table of advice. */
#include "base/diagnostic/advice.h"

#include "base/context.h"
#include "base/language/options.h"
#include "base/text.h"

const char *advised_flag(const Context *context, Advice advice)
{
    static const char *const flags[][SYNTAX_COUNT] = {
#define ADVICE(id, dxc, glslang, glslc) {dxc, glslang, glslc},
#include "base/diagnostic/advice.def"
    };
    return flags[advice][persona_info(front_options(context)->persona)->syntax];
}

const char *advised_mesh_flags(Context *context)
{
    static const char extension[] = "-fspv-extension=SPV_EXT_mesh_shader";
    const Options *options = context->options;
    if (options->spirv >= SPIRV_VERSION(1, 4))
        return extension;
    const char *target =
        string_format(context, "%svulkan1.2", advised_flag(context, ADVICE_TARGET));
    if (options_allow_extension(options, "SPV_EXT_mesh_shader"))
        return target;
    return string_format(context, "%s %s", target, extension);
}
