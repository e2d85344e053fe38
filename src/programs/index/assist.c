/* Writes the index's answers as JSON. */
#include "programs/index/assist.h"

#include "base/diagnostic/column.h"
#include "base/path.h"
#include "programs/index/index.h"
#include "report/json.h"

typedef struct {
    hlspv_job *job;
    const char *path;
    uint32_t line, column;
    void (*write)(const Index *index, Loc loc, Json *json);
    const char *answer;
} Question;

void assist_prepare(hlspv_job *job)
{
    if (job)
        job->command.is_for_editor = true;
}

static void write_column(const Index *index, Json *json, const char *key, Loc loc)
{
    Position at = source_position(index->context, loc);
    json_add_number(json, key, column_in_utf16(&at, at.column));
}

static void write_completions(const Index *index, Loc loc, Json *json)
{
    Completions completions = index_complete(index, loc);
    if (!completions.items.count)
        return;
    json_open(json, NULL, '{');
    write_column(index, json, "column", completions.first);
    json_open(json, "items", '[');
    VEC_FOR (i, &completions.items) {
        const Completion *item = &completions.items.items[i];
        json_open(json, NULL, '{');
        json_add_string(json, "text", item->text);
        json_add_string(json, "kind", entity_word(item->kind));
        json_add_string(json, "detail", item->detail);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
}

static void write_hover(const Index *index, Loc loc, Json *json)
{
    Hover hover = index_hover(index, loc);
    if (!hover.summary)
        return;
    Text markdown = {.context = index->context};
    text_append(&markdown, hover.summary);
    VEC_FOR (i, &hover.placements)
        text_format(&markdown, "\n\n%s", hover.placements.items[i]);
    json_open(json, NULL, '{');
    write_column(index, json, "column", hover.range.first);
    write_column(index, json, "endColumn", hover.range.end);
    json_add_string(json, "markdown", text_string(&markdown));
    json_close(json, '}');
}

static void answer_at_position(Context *context, void *data)
{
    Question *question = data;
    const char *path = disk_path(context, question->job->files.folder, question->path);
    const Index *index = index_new(question->job, path_tidy(context, path));
    Text text = {.context = context};
    if (index)
        question->write(index, index_loc(index, question->line, question->column),
                        &(Json){.text = &text});
    question->answer = text.bytes;
}

static void answer_entries(Context *context, void *data)
{
    Question *question = data;
    GuessedEntries entries = entries_list(question->job);
    Text text = {.context = context};
    Json json = {.text = &text};
    json_open(&json, NULL, '[');
    VEC_FOR (i, &entries) {
        Stage stage = entries.items[i].stage;
        json_open(&json, NULL, '{');
        json_add_string(&json, "stage", stage == STAGE_NONE ? NULL : stage_info(stage)->profile);
        json_add_string(&json, "entry", entries.items[i].name->text);
        json_close(&json, '}');
    }
    json_close(&json, ']');
    question->answer = text.bytes;
}

static const char *ask(void (*answer)(Context *context, void *data), Question question)
{
    if (question.job && !question.job->context.is_out_of_memory)
        context_guard(&question.job->context, answer, &question);
    return question.answer ? question.answer : "null";
}

const char *assist_complete(hlspv_job *job, const char *path, uint32_t line, uint32_t column)
{
    return ask(answer_at_position, (Question){job, path, line, column, write_completions, NULL});
}

const char *assist_hover(hlspv_job *job, const char *path, uint32_t line, uint32_t column)
{
    return ask(answer_at_position, (Question){job, path, line, column, write_hover, NULL});
}

const char *assist_entries(hlspv_job *job)
{
    return ask(answer_entries, (Question){.job = job});
}
