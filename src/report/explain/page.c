/* Writes an Explanation as an HTML page: the diagram of the stages, then the same content as the
 * plain text. */
#include "report/explain/diagram.h"
#include "report/explain/html.h"

typedef struct {
    Context *context;
    Text *text;
    Citations *citations;
} PageWriter;

static const char *escaped(const PageWriter *p, const char *words)
{
    return html_escaped(p->context, words);
}

static void write_member(const PageWriter *p, const ByteSpan *span)
{
    text_format(
        p->text,
        "<li tabindex=\"0\"%s><code>%s</code> <span class=\"soft\">(%s)</span> is at byte %u",
        html_origin(p->context, span->loc), escaped(p, span->member), escaped(p, span->type),
        span->offset);
    if (span->reason)
        text_format(p->text, ", %s", escaped(p, cite(p->context, p->citations, span->reason)));
    text_append_char(p->text, '\n');
}

static void write_item(const PageWriter *p, const ExplainedItem *item)
{
    text_format(p->text,
                "<div class=\"item\"><div tabindex=\"0\"%s><code>%s <b>%s</b>%s%s</code> &rarr; "
                "<b class=\"%s\">%s</b>%s</div>\n<ul>\n",
                html_origin(p->context, item->loc), escaped(p, item->type), escaped(p, item->name),
                item->source ? " : " : "", escaped(p, item->source), item_classes(item),
                escaped(p, item->outcome), item->is_live ? "" : " (unused)");
    Strings facts = cite_facts(p->context, p->citations, item);
    VEC_FOR (i, &facts)
        text_format(p->text, "<li>%s\n", escaped(p, facts.items[i]));
    VEC_FOR (i, &item->spans) {
        const ByteSpan *span = &item->spans.items[i];
        if (span->member && (span->reason || !span->depth))
            write_member(p, span);
    }
    text_append(p->text, "</ul>\n");
    if (item->spans.count)
        draw_bytes(p->text, item);
    text_append(p->text, "</div>\n");
}

static void write_varyings(const PageWriter *p, const ExplainedItems *items)
{
    VEC_FOR (i, items) {
        const ExplainedItem *item = &items->items[i];
        if (!i || item->varying->point != item[-1].varying->point)
            text_format(p->text, "<h3>%s</h3>\n", sig_point_name(item->varying->point));
        write_item(p, item);
    }
}

static void write_stage(const PageWriter *p, const StageView *view)
{
    text_format(p->text, "<h2>The %s shader <code>%s</code></h2>\n<div class=\"soft\">",
                stage_name(view->entry->stage), escaped(p, view->entry->name->text));
    VEC_FOR (i, &view->modes)
        text_format(p->text, "%s%s", i ? ", " : "", escaped(p, view->modes.items[i]));
    text_append(p->text, "</div>\n");
    write_varyings(p, &view->inputs);
    write_varyings(p, &view->outputs);
    if (view->records.count)
        text_append(p->text, "<h3>records</h3>\n");
    VEC_FOR (i, &view->records)
        write_item(p, &view->records.items[i]);
}

static void write_wires(const PageWriter *p, const Explanation *explanation)
{
    text_append(p->text, "<h2>What feeds what</h2>\n<ul>\n");
    VEC_FOR (i, &explanation->wires) {
        const Wire *wire = &explanation->wires.items[i];
        const StageView *reader = &explanation->stages.items[wire->stage];
        const Port *output = &reader[-1].output_ports.items[wire->output];
        text_format(p->text,
                    "<li><code>%s</code> &rarr; %s &rarr; <code>%s</code> of the %s shader\n",
                    escaped(p, output->name), escaped(p, output->outcome),
                    escaped(p, reader->input_ports.items[wire->input].name),
                    stage_name(reader->entry->stage));
    }
    text_append(p->text, "</ul>\n");
}

static void write_needs(const PageWriter *p, const Needs *needs)
{
    text_append(p->text, "<h2>The device needs</h2>\n<ul>\n");
    VEC_FOR (i, &needs->list)
        text_format(p->text, "<li><code>%s</code>, %s\n", escaped(p, needs->list.items[i]->name),
                    escaped(p, needs->list.items[i]->why));
    if (!needs->list.count)
        text_append(p->text, "<li>no optional capability\n");
    text_append(p->text, "</ul>\n");
}

void explain_html(Context *context, const Modules *modules, Text *text)
{
    Explanation explanation = explanation_of(context, modules);
    PageWriter p = {context, text, &(Citations){.count = 0}};
    html_begin(text, "Where everything goes, and why");
    draw_stages(text, &explanation);
    VEC_FOR (i, &explanation.stages)
        write_stage(&p, &explanation.stages.items[i]);
    if (explanation.wires.count)
        write_wires(&p, &explanation);
    if (explanation.resources.count)
        text_append(text, "<h2>Resources</h2>\n");
    VEC_FOR (i, &explanation.resources)
        write_item(&p, &explanation.resources.items[i]);
    write_needs(&p, &explanation.needs);
    html_end(text);
}
