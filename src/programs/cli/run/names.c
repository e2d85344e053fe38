/* What the flags and the report call a module's variables. A module lacks two facts of the source,
 * the paths of vertex inputs and the widths of texels, so those are picked out of the reflection,
 * which has one key on each line and always in the same order. */

#include "programs/cli/run/session.h"

#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>

static const char *output_semantic(uint32_t built_in)
{
    switch (built_in) {
    case SpvBuiltInPosition: return "SV_Position";
    case SpvBuiltInPointSize: return "PSIZE";
    case SpvBuiltInClipDistance: return "SV_ClipDistance";
    case SpvBuiltInCullDistance: return "SV_CullDistance";
    case SpvBuiltInLayer: return "SV_RenderTargetArrayIndex";
    case SpvBuiltInViewportIndex: return "SV_ViewportArrayIndex";
    default: return NULL;
    }
}

static const char *unnamed(RunSession *session, const hlspv_run_variable *variable)
{
    switch (variable->kind) {
    case HLSPV_RUN_PUSH_CONSTANTS: return "push_constants";
    case HLSPV_RUN_INPUT: return run_keep(session, format_new("input%u", variable->location));
    case HLSPV_RUN_OUTPUT: return run_keep(session, format_new("target%u", variable->location));
    case HLSPV_RUN_SPECIALIZATION:
        return run_keep(session, format_new("constant%u", variable->location));
    default:
        return run_keep(session, format_new("set%u_binding%u", variable->set, variable->binding));
    }
}

const char *without_varying_prefix(const char *name)
{
    static const char *const prefixes[] = {"in.var.", "out.var."};
    for (uint32_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (text_starts_with(name, prefixes[i]))
            return name + strlen(prefixes[i]);
    }
    return name;
}

const char *variable_name(RunSession *session, const hlspv_run_variable *variable)
{
    static const char counter[] = "counter.var.";
    const char *name = without_varying_prefix(variable->name);
    if (variable->kind == HLSPV_RUN_OUTPUT && variable->location == UINT32_MAX &&
        output_semantic(variable->built_in))
        return output_semantic(variable->built_in);
    if (text_starts_with(name, counter))
        return run_keep(session, format_new("%s.counter", name + strlen(counter)));
    size_t length = viewed_name_length(variable);
    if (variable->name[length])
        return run_keep(session, format_new("%.*s", (int)length, variable->name));
    return *name ? name : unnamed(session, variable);
}

const char *input_path(RunSession *session, const RunShader *shader, uint32_t location)
{
    static const char name_key[] = "\"name\": \"";
    char *wanted = format_new("\"location\": %u,", location);
    const char *inputs = strstr(shader->reflection, "\"inputs\":");
    const char *at = inputs ? strstr(inputs, wanted) : NULL;
    free(wanted);
    while (at && at > inputs && *at != '{' && !text_starts_with(at, name_key))
        at--;
    if (!at || !text_starts_with(at, name_key))
        return NULL;
    at += strlen(name_key);
    return run_keep(session, format_new("%.*s", (int)strcspn(at, "\""), at));
}

uint32_t declared_channels(const RunShader *shader, const char *name)
{
    char *wanted = format_new("\"name\": \"%s\",", name);
    const char *at = strstr(shader->reflection, "\"resources\":");
    /* A member of a buffer may have the same name, but only a resource has a kind. */
    while (at && (at = strstr(at, wanted)) != NULL) {
        at += strlen(wanted);
        if (text_starts_with(at + strspn(at, " \n"), "\"kind\":"))
            break;
    }
    free(wanted);
    at = at ? strstr(at, "\"type\":") : NULL;
    at = at ? at + strcspn(at, ">\n") : "";
    if (*at != '>')
        return 4;
    if (at[-1] >= '1' && at[-1] <= '4')
        return (uint32_t)(at[-1] - '0');
    static const char *const scalars[] = {"float", "half", "int", "_t"};
    for (uint32_t i = 0; i < COUNT_OF(scalars); i++) {
        if (text_starts_with(at - strlen(scalars[i]), scalars[i]))
            return 1;
    }
    return 4;
}

static const char *after_name(const char *name, const char *text)
{
    if (!text_starts_with(text, name))
        return NULL;
    text += strlen(name);
    return !*text || *text == '.' || *text == '[' ? text : NULL;
}

/* A semantic ignores letter case, and its index may be left out if that is zero. */
static const char *after_semantic(const char *name, const char *text)
{
    size_t length = 0;
    while (name[length] && ascii_lower(name[length]) == ascii_lower(text[length]))
        length++;
    if (!length || ascii_is_digit(name[length - 1]))
        return name[length] ? NULL : after_name("", text + length);
    name += length + (name[length] == '0');
    text += length + (text[length] == '0');
    return *name ? NULL : after_name("", text);
}

const char *after_resource_name(const RunResource *resource, const char *text)
{
    hlspv_run_variable_kind kind = resource->variable->kind;
    if (kind != HLSPV_RUN_INPUT && kind != HLSPV_RUN_OUTPUT)
        return after_name(resource->name, text);
    const char *path = resource->alias ? resource->alias : resource->name;
    const char *dot = strrchr(path, '.'), *rest = after_semantic(resource->name, text);
    rest = rest ? rest : after_name(path, text);
    return rest || !dot ? rest : after_name(dot + 1, text);
}
