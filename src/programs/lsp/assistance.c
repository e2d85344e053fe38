/* Answers the requests for completion, hover and signature help. */
#include "programs/lsp/protocol.h"

#include <string.h>

typedef struct {
    json_t *items;
    bool is_triggered; /* by a character that was typed, and not by the user's command */
} CompletionAnswer;

static bool is_inactive(const Query *query, const Index *index)
{
    BitSet inactive = index_inactive_lines(index);
    return bitset_has(&inactive, query->point.line);
}

static json_t *completion_json(Server *server, const Completion *c, uint32_t rank, TextRange typed)
{
    Context *context = &server->job->context;
    const EntityInfo *info = entity_info(c->kind);
    int kind = server->client.knows_all_completion_kinds ? info->completion_kind
                                                         : info->basic_completion_kind;
    json_t *item = json_pack("{so si so* ss}", "label", text_json(context, c->text), "kind", kind,
                             "detail", c->detail ? text_json(context, c->detail) : NULL, "sortText",
                             string_format(context, "%05u", rank));
    /* By default an editor replaces one word, so a text with punctuation needs its range. */
    if (strpbrk(c->text, ".:-"))
        json_object_set_new(item, "textEdit",
                            json_pack("{so so}", "range", range_json(typed), "newText",
                                      text_json(context, c->text)));
    return item;
}

/* If a conditional leaves the line out of this compilation, the next one may know it better. */
static bool complete(Query *query, const Index *index)
{
    CompletionAnswer *answer = query->data;
    Loc loc = query_loc(query, index);
    Completions completions = index_complete(index, loc);
    /* Someone who types the `/` of a division is not asking for a list of every name. */
    if (answer->is_triggered && completions.are_all_names)
        completions.items.count = 0;
    TextRange typed = text_range(index->context, (LocRange){completions.first, loc});
    json_array_clear(answer->items);
    VEC_FOR (i, &completions.items)
        json_array_append_new(
            answer->items, completion_json(query->server, &completions.items.items[i], i, typed));
    return !is_inactive(query, index);
}

json_t *answer_completion(Server *server, json_t *parameters)
{
    Query query;
    CompletionAnswer answer = {0};
    if (!query_position(&query, server, parameters, &answer))
        return NULL;
    answer.items = json_array();
    answer.is_triggered =
        json_object_get(json_object_get(parameters, "context"), "triggerCharacter");
    query_run(&query, complete);
    return json_pack("{sb so}", "isIncomplete", false, "items", answer.items);
}

typedef struct {
    Strings paragraphs; /* the summary, and then the placements of every compilation */
    TextRange range;
} HoverAnswer;

static bool hover(Query *query, const Index *index)
{
    HoverAnswer *answer = query->data;
    Context *scratch = query->server->scratch;
    Hover found = index_hover(index, query_loc(query, index));
    if (found.summary && !answer->paragraphs.count) {
        answer->range = text_range(index->context, found.range);
        strings_add_once(scratch, &answer->paragraphs, found.summary);
    }
    VEC_FOR (i, &found.placements)
        strings_add_once(scratch, &answer->paragraphs, found.placements.items[i]);
    return false;
}

json_t *answer_hover(Server *server, json_t *parameters)
{
    Query query;
    HoverAnswer answer = {0};
    if (!query_position(&query, server, parameters, &answer))
        return NULL;
    query.needs_module = true;
    query_run(&query, hover);
    if (!answer.paragraphs.count)
        return NULL;
    return json_pack("{so so}", "contents",
                     markup_json(server, strings_join(server->scratch, &answer.paragraphs, "\n\n")),
                     "range", range_json(answer.range));
}

/* Two parameters may be spelt alike, so each is given by its offsets if the editor takes them. */
static json_t *signature_json(Server *server, const Overload *overload)
{
    Context *context = &server->job->context;
    json_t *parameters = json_array();
    size_t at = strlen(overload->start) + strlen("(");
    VEC_FOR (i, &overload->parameters) {
        const char *text = overload->parameters.items[i];
        size_t end = at + strlen(text);
        json_t *label = server->client.takes_label_offsets ? json_pack("[i i]", (int)at, (int)end)
                                                           : text_json(context, text);
        json_array_append_new(parameters, json_pack("{so}", "label", label));
        at = end + strlen(", ");
    }
    return json_pack("{so ss* so}", "label", text_json(context, overload_text(context, overload)),
                     "documentation", overload->remark, "parameters", parameters);
}

/* Picks the overload that is called if it has room for the argument, or else the first that has. */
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
        json_array_append_new(signatures, signature_json(query->server, &call.overloads.items[i]));
    json_t **help = query->data;
    *help = json_pack("{so si si}", "signatures", signatures, "activeSignature",
                      (int)likeliest(&call), "activeParameter", (int)call.argument);
    return true;
}

json_t *answer_signature_help(Server *server, json_t *parameters)
{
    Query query;
    json_t *help = NULL;
    if (query_position(&query, server, parameters, &help))
        query_run(&query, describe_call);
    return help;
}
