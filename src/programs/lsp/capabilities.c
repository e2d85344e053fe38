/* What the editor and the server tell each other that they can do. */
#include "programs/lsp/protocol.h"

#include <string.h>

/* Returns the value at a path of keys with dots between them, or null. */
static json_t *value_at(json_t *value, const char *path)
{
    for (size_t length; *path; path += length + (path[length] == '.')) {
        char key[64] = {0};
        length = strcspn(path, ".");
        assert(length < sizeof key);
        value = json_object_get(value, memcpy(key, path, length));
    }
    return value;
}

static bool is_set(json_t *value, const char *path)
{
    value = value_at(value, path);
    return json_is_true(value) || json_is_object(value) || json_is_array(value);
}

/* The formats are listed in the editor's order of preference. */
static bool prefers_markdown(json_t *formats)
{
    const char *first = json_string_value(json_array_get(formats, 0));
    return first && strcmp(first, "markdown") == 0;
}

Client client_from_capabilities(json_t *capabilities)
{
    json_t *text = json_object_get(capabilities, "textDocument");
    json_t *workspace = json_object_get(capabilities, "workspace");
    return (Client){
        .shows_markdown = prefers_markdown(value_at(text, "hover.contentFormat")),
        .shows_related_places = is_set(text, "publishDiagnostics.relatedInformation"),
        .shows_nested_symbols = is_set(text, "documentSymbol.hierarchicalDocumentSymbolSupport"),
        .knows_all_symbol_kinds = is_set(text, "documentSymbol.symbolKind.valueSet"),
        .knows_all_completion_kinds = is_set(text, "completion.completionItemKind.valueSet"),
        .takes_label_offsets = is_set(
            text, "signatureHelp.signatureInformation.parameterInformation.labelOffsetSupport"),
        .takes_quick_fixes = is_set(text, "codeAction.codeActionLiteralSupport"),
        .prepares_renames = is_set(text, "rename.prepareSupport"),
        .refreshes_hints = is_set(workspace, "inlayHint.refreshSupport"),
        .refreshes_tokens = is_set(workspace, "semanticTokens.refreshSupport"),
        .answers_for_settings = is_set(workspace, "configuration"),
        .watches_settings = is_set(workspace, "didChangeConfiguration.dynamicRegistration"),
        .watches_files = is_set(workspace, "didChangeWatchedFiles.dynamicRegistration"),
        .watches_any_folder = is_set(workspace, "didChangeWatchedFiles.relativePatternSupport"),
    };
}

json_t *capabilities_for_client(const Client *client)
{
    static const char for_every_client[] =
        "{\"positionEncoding\": \"utf-16\","
        " \"textDocumentSync\": {\"openClose\": true, \"change\": 2, \"save\": true},"
        " \"completionProvider\":"
        "     {\"triggerCharacters\": [\".\", \":\", \"[\", \"#\", \"\\\"\", \"/\"]},"
        " \"signatureHelpProvider\": {\"triggerCharacters\": [\"(\", \",\"]},"
        " \"hoverProvider\": true, \"inlayHintProvider\": true, \"definitionProvider\": true,"
        " \"referencesProvider\": true, \"documentHighlightProvider\": true,"
        " \"documentSymbolProvider\": true, \"workspaceSymbolProvider\": true,"
        " \"workspace\":"
        "     {\"workspaceFolders\": {\"supported\": true, \"changeNotifications\": true}}}";
    json_t *all = json_loads(for_every_client, 0, NULL);
    json_object_set_new(all, "semanticTokensProvider",
                        json_pack("{so sb}", "legend", semantic_token_legend(), "full", true));
    json_object_set_new(all, "renameProvider",
                        client->prepares_renames ? json_pack("{sb}", "prepareProvider", true)
                                                 : json_true());
    if (client->takes_quick_fixes)
        json_object_set_new(all, "codeActionProvider",
                            json_pack("{s[s]}", "codeActionKinds", "quickfix"));
    return all;
}
