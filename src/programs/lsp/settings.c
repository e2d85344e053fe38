/* The user's settings. An editor gives them as it starts the server, or sends them when they
 * change, or only says that they have changed and waits to be asked. */
#include "programs/lsp/protocol.h"

enum { MESSAGE_WARNING = 2 };

static const char section[] = "hlspv";

static void show_type_warning(const char *name)
{
    server_notify("window/showMessage",
                  json_pack("{si ss++}", "type", MESSAGE_WARNING, "message", "hlspv: the setting '",
                            name, "' must be a string or an array of strings"));
}

/* A lone string is read as an array of one. */
static StringList read_strings(json_t *settings, const char *name)
{
    StringList strings = {0};
    json_t *value = json_object_get(settings, name);
    size_t count = json_is_array(value) ? json_array_size(value) : value && !json_is_null(value);
    for (size_t i = 0; i < count; i++) {
        const char *text =
            json_string_value(json_is_array(value) ? json_array_get(value, i) : value);
        if (text)
            list_add(&strings, format_new("%s", text));
    }
    if (strings.count < count)
        show_type_warning(name);
    return strings;
}

/* A string is split as a command line is. In an array, each item is one argument. */
static StringList read_flags(Context *context, json_t *settings)
{
    const char *line = json_string_value(json_object_get(settings, "flags"));
    if (!line)
        return read_strings(settings, "flags");
    Strings words = {0};
    StringList flags = {0};
    arguments_split(context, line, &words);
    VEC_FOR (i, &words)
        list_add(&flags, format_new("%s", words.items[i]));
    return flags;
}

/* Some editors give all their settings, with ours under the server's name. */
void settings_read(Server *server, json_t *value)
{
    json_t *settings = json_object_get(value, section) ? json_object_get(value, section) : value;
    if (!json_is_object(settings))
        return;
    settings_free(&server->settings);
    server->settings.lists = read_strings(settings, "lists");
    server->settings.flags = read_flags(server->scratch, settings);
    documents_invalidate(server);
}

void settings_ask(Server *server)
{
    if (server->client.answers_for_settings)
        server->settings_request = server_ask(server, "workspace/configuration",
                                              json_pack("{s[{ss}]}", "items", "section", section));
}

json_t *handle_settings_change(Server *server, json_t *parameters)
{
    json_t *settings = json_object_get(json_object_get(parameters, "settings"), section);
    if (json_is_object(settings))
        settings_read(server, settings);
    else
        settings_ask(server);
    return NULL;
}

void settings_free(Settings *settings)
{
    list_free(&settings->lists);
    list_free(&settings->flags);
}
