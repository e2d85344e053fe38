/* An explanation as plain text. */
#include "report/explain/explanation.h"

typedef struct {
    Context *context;
    Text *text;
    Words *locs;
    Citations *citations;
} TextWriter;

static void line(const TextWriter *w, Loc loc, const char *format, ...) PRINTF_LIKE(3, 4);

static void line(const TextWriter *w, Loc loc, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_format_list(w->text, format, arguments);
    va_end(arguments);
    text_append_char(w->text, '\n');
    if (w->locs)
        VEC_PUSH(w->context, w->locs, loc);
}

static void blank_line(const TextWriter *w)
{
    line(w, NO_LOC, "%s", "");
}

static void write_span(const TextWriter *w, const ByteSpan *span)
{
    const char *bytes =
        string_format(w->context, "bytes %u to %u", span->offset, span->offset + span->size - 1);
    int indent = (int)span->depth * 2;
    if (!span->member) {
        line(w, NO_LOC, "      %-18s %*s(padding)", bytes, indent, "");
        return;
    }
    line(w, span->loc, "      %-18s %*s%s: %s", bytes, indent, "", span->member, span->type);
    if (span->reason)
        line(w, span->loc, "      %-18s %*s  %s", "", indent, "",
             cite(w->context, w->citations, span->reason));
}

static void write_item(const TextWriter *w, const ExplainedItem *item)
{
    line(w, item->loc, "    %s %s%s%s -> %s%s", item->type, item->name, item->source ? " : " : "",
         item->source ? item->source : "", item->outcome, item->is_live ? "" : " (unused)");
    Strings facts = cite_facts(w->context, w->citations, item);
    VEC_FOR (i, &facts)
        line(w, item->loc, "      %s", facts.items[i]);
    VEC_FOR (i, &item->spans)
        write_span(w, &item->spans.items[i]);
}

static void write_varyings(const TextWriter *w, const ExplainedItems *items)
{
    SigPoint point = SIG_COUNT;
    VEC_FOR (i, items) {
        const ExplainedItem *item = &items->items[i];
        if (item->varying->point != point)
            line(w, NO_LOC, "  %s", sig_point_name(item->varying->point));
        point = item->varying->point;
        write_item(w, item);
    }
}

static void write_stage(const TextWriter *w, const StageView *view)
{
    Text modes = {.context = w->context};
    VEC_FOR (i, &view->modes)
        text_format(&modes, "%s %s", i ? "," : ":", view->modes.items[i]);
    line(w, view->entry->loc, "%s shader '%s'%s", stage_name(view->entry->stage),
         view->entry->name->text, text_string(&modes));
    write_varyings(w, &view->inputs);
    write_varyings(w, &view->outputs);
    if (view->records.count)
        line(w, NO_LOC, "  records");
    VEC_FOR (i, &view->records)
        write_item(w, &view->records.items[i]);
    blank_line(w);
}

static void write_wires(const TextWriter *w, const Explanation *explanation)
{
    uint32_t stage = 0;
    VEC_FOR (i, &explanation->wires) {
        const Wire *wire = &explanation->wires.items[i];
        const StageView *reader = &explanation->stages.items[wire->stage];
        const StageView *writer = reader - 1;
        const Port *output = &writer->output_ports.items[wire->output];
        const Port *input = &reader->input_ports.items[wire->input];
        if (wire->stage != stage)
            line(w, NO_LOC, "from %s to %s", stage_name(writer->entry->stage),
                 stage_name(reader->entry->stage));
        stage = wire->stage;
        line(w, input->item->loc, "    %s -> %s -> %s", output->name, output->outcome, input->name);
    }
    if (stage)
        blank_line(w);
}

static void write_needs(const TextWriter *w, const Needs *needs)
{
    line(w, NO_LOC, "the device needs");
    VEC_FOR (i, &needs->list)
        line(w, NO_LOC, "    %s, %s", needs->list.items[i]->name, needs->list.items[i]->why);
    if (!needs->list.count)
        line(w, NO_LOC, "    no optional capability");
}

void explain_text(Context *context, const Modules *modules, Text *text, Words *locs)
{
    TextWriter w = {context, text, locs, &(Citations){.count = 0}};
    Explanation explanation = explanation_of(context, modules);
    VEC_FOR (i, &explanation.stages)
        write_stage(&w, &explanation.stages.items[i]);
    write_wires(&w, &explanation);
    if (explanation.resources.count) {
        line(&w, NO_LOC, "resources");
        VEC_FOR (i, &explanation.resources)
            write_item(&w, &explanation.resources.items[i]);
        blank_line(&w);
    }
    write_needs(&w, &explanation.needs);
}
