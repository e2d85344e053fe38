/* The names that command lines give to stages. */

#include "driver/command/command.h"

#include <string.h>

enum { OLDEST_MODEL = 60, NEWEST_MODEL = 70 };

Stage stage_from_word(const char *word)
{
    for (Stage stage = 0; *word && stage < STAGE_COUNT; stage++) {
        if (stage == STAGE_LIBRARY)
            continue;
        if (ascii_equal_any_case(word, stage_info(stage)->extension) ||
            ascii_equal_any_case(word, stage_info(stage)->glslc))
            return stage;
    }
    return STAGE_NONE;
}

Stage stage_from_path(Context *context, const char *path)
{
    const char *dot = strrchr(path, '.');
    if (dot && ascii_equal_any_case(dot, ".hlsl"))
        dot = strrchr(arena_string(context, path, (size_t)(dot - path)), '.');
    return dot ? stage_from_word(dot + 1) : STAGE_NONE;
}

/* `6_2` is 62, and a library's `6_x` is the newest. Zero if it is no version. */
static uint32_t parse_model(const char *version)
{
    if (ascii_equal_any_case(version, "6_x") || strcmp(version, "6_10") == 0)
        return NEWEST_MODEL;
    if (version[0] < '4' || version[0] > '6' || version[1] != '_' || !ascii_is_digit(version[2]) ||
        version[3])
        return 0;
    return (uint32_t)((version[0] - '0') * 10 + version[2] - '0');
}

void profile_parse(Context *context, const char *profile, ShaderRequest *shader)
{
    size_t length = strcspn(profile, "_");
    const char *prefix = arena_string(context, profile, length);
    uint32_t model = profile[length] ? parse_model(profile + length + 1) : 0;
    Stage stage = STAGE_COUNT - 1;
    while (stage && !(length && ascii_equal_any_case(prefix, stage_info(stage)->profile)))
        stage--;

    /* As in DXC, the older models mean 6.0. */
    shader->stage = stage;
    shader->shader_model = MAX(model, OLDEST_MODEL);
    if (!stage || !model) {
        diag_error(context, NO_LOC, "'%s' is not a profile", profile);
        diag_help(context, "write vs, hs, ds, gs, ps, cs, as, ms or lib, and a shader model from "
                           "6_0 to 6_10, as in ps_6_0");
    } else if (stage != STAGE_LIBRARY && shader->shader_model < stage_info(stage)->shader_model) {
        diag_error(context, NO_LOC, "'%s' is not a profile: %s shaders begin at %s_6_%d", profile,
                   stage_name(stage), prefix, stage_info(stage)->shader_model % 10);
    }
}
