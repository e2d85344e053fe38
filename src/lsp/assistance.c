/* Completion, hover and signature help, in the protocol's terms. */
#include "lsp/server.h"

#include <string.h>

/* Where one compilation leaves the place out, another may have it. */
static bool is_left_out(const Query *query, const Index *index)
{
    BitSet inactive = index_inactive_lines(index);
    return bitset_has(&inactive, query->line);
}

static bool complete(Query *query, const Index *index)
{
    static const uint8_t kinds[] = {
#define ENTITY(id, word, symbol, completion, token) completion,
#include "index/entities.def"
#undef ENTITY
    };
    Context *context = index->context;
    Loc loc = query_loc(query, index);
    Completions completions = index_complete(index, loc);
    /* A `/` or a `[` is not typed to ask for every name. */
    bool is_unasked = *(const bool *)query->data;
    completions.items.count = is_unasked && completions.are_all_names ? 0 : completions.items.count;
    json_t *range = range_json(context, (Range){completions.first, loc});
    json_array_clear(query->result);
    VEC_FOR (i, &completions.items) {
        const Completion *c = &completions.items.items[i];
        json_t *item =
            json_pack("{so si so* ss}", "label", text_json(context, c->text), "kind",
                      kinds[c->kind], "detail", c->detail ? text_json(context, c->detail) : NULL,
                      "sortText", string_format(context, "%05u", i));
        /* An editor takes what is typed to be a word, which these are not. */
        if (strpbrk(c->text, ".:-"))
            json_object_set_new(
                item, "textEdit",
                json_pack("{sO so}", "range", range, "newText", text_json(context, c->text)));
        json_array_append_new(query->result, item);
    }
    json_decref(range);
    return !is_left_out(query, index);
}

json_t *answer_completion(Server *server, json_t *parameters)
{
    Query query;
    if (!query_position(&query, server, parameters))
        return NULL;
    bool is_unasked = json_object_get(json_object_get(parameters, "context"), "triggerCharacter");
    query.result = json_array();
    query.data = &is_unasked;
    return json_pack("{sb so}", "isIncomplete", false, "items", query_run(&query, complete));
}

/* The result is the parts of the text: the summary, and then each compilation's placements. */
static bool hover(Query *query, const Index *index)
{
    Hover found = index_hover(index, query_loc(query, index));
    json_t **range = query->data;
    if (found.summary && !*range) {
        *range = range_json(index->context, found.range);
        json_array_append_new(query->result, text_json(index->context, found.summary));
    }
    VEC_FOR (i, &found.placements)
        append_once(query->result, text_json(index->context, found.placements.items[i]));
    return false;
}

json_t *answer_hover(Server *server, json_t *parameters)
{
    Query query;
    json_t *range = NULL;
    if (!query_position(&query, server, parameters))
        return NULL;
    query.result = json_array();
    query.data = &range;
    query.needs_module = true;
    json_t *parts = query_run(&query, hover);
    Text text = {.context = server->scratch};
    for (size_t i = 0; i < json_array_size(parts); i++)
        text_format(&text, "%s%s", i ? "\n\n" : "", json_string_value(json_array_get(parts, i)));
    json_decref(parts);
    if (!range)
        return NULL;
    return json_pack("{s{ss ss} so}", "contents", "kind", "markdown", "value", text_string(&text),
                     "range", range);
}

/* A parameter is given by its place in the label, since two may be spelt alike. */
static json_t *signature_json(Context *context, const Overload *overload)
{
    json_t *parameters = json_array();
    size_t at = strlen(overload->start) + strlen("(");
    VEC_FOR (i, &overload->parameters) {
        size_t end = at + strlen(overload->parameters.items[i]);
        json_array_append_new(parameters, json_pack("{s[i i]}", "label", (int)at, (int)end));
        at = end + strlen(", ");
    }
    return json_pack("{so ss* so}", "label", text_json(context, overload_text(context, overload)),
                     "documentation", overload->remark, "parameters", parameters);
}

/* The one that is called if it has room for the argument, or else the first that has. */
static uint32_t likeliest(const OpenCall *call)
{
    uint32_t best = 0;
    for (uint32_t i = call->overloads.count; i-- > 0;) {
        const Overload *overload = &call->overloads.items[i];
        if (overload->parameters.count > call->argument && overload->is_chosen)
            return i;
        best = overload->parameters.count > call->argument ? i : best;
    }
    return best;
}

static bool describe_call(Query *query, const Index *index)
{
    OpenCall call = index_open_call(index, query_loc(query, index));
    if (!call.overloads.count)
        return false;
    json_t *signatures = json_array();
    VEC_FOR (i, &call.overloads)
        json_array_append_new(signatures, signature_json(index->context, &call.overloads.items[i]));
    query->result = json_pack("{so si si}", "signatures", signatures, "activeSignature",
                              (int)likeliest(&call), "activeParameter", (int)call.argument);
    return true;
}

json_t *answer_signature_help(Server *server, json_t *parameters)
{
    Query query;
    return query_position(&query, server, parameters) ? query_run(&query, describe_call) : NULL;
}
