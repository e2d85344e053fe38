/* An explanation as a page: stages as columns, varyings as wires, buffers as rows of bytes.
 * Whatever came from the shader goes through `escaped`. */
#include "report/explanation.h"

#include <string.h>

static const char page_start[] =
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
    "'unsafe-inline'\">\n"
    "<title>hlspv explain</title>\n<style>\n"
    ":root{color-scheme:light dark;--ink:#1d2430;--soft:#5b6676;--paper:#fff;--card:#f3f5f8;"
    "--edge:#c9d0da;--builtin:#9a3fb5;--location:#0b6fb8;--a:#cfe6fa;--b:#d9f0d3}\n"
    "@media(prefers-color-scheme:dark){:root{--ink:#e4e9f0;--soft:#9aa6b6;--paper:#14181f;"
    "--card:#1e242e;--edge:#3b4554;--builtin:#d996ec;--location:#6db9f2;--a:#21486a;--b:#2c5230}}\n"
    "body{margin:0 auto;padding:1rem;max-width:80rem;font:15px/1.45 system-ui,sans-serif;"
    "color:var(--ink);background:var(--paper)}\n"
    "h1{font-size:1.4rem}h2{font-size:1.15rem;margin:2rem 0 "
    ".4rem}h3{font-size:.95rem;color:var(--soft);margin:1rem 0 .3rem}\n"
    "code,svg,.bytes{font:12px ui-monospace,monospace}code{font-size:13px;overflow-wrap:anywhere}\n"
    ".diagram{overflow-x:auto}rect{fill:var(--card);stroke:var(--edge)}text{fill:var(--ink)}\n"
    ".title{font-weight:700;font-size:13px}.soft{color:var(--soft);fill:var(--soft)}\n"
    ".builtin{color:var(--builtin)}.location{color:var(--location)}.unused{opacity:.55}\n"
    "circle,.outcome{fill:currentColor}path{fill:none;stroke:currentColor;stroke-width:2}path:"
    "hover{stroke-width:4}\n"
    ".item{padding:.5rem .8rem;margin:.4rem 0;background:var(--card);border-radius:6px}\n"
    ".item:target{outline:2px solid var(--location)}ul{margin:.2rem 0;padding-left:1.2rem}\n"
    ".bytes{display:grid;grid-template-columns:3.2rem "
    "repeat(16,minmax(0,1fr));gap:2px;margin:.5rem 0;max-width:44rem}\n"
    ".bytes>*{padding:.25rem .3rem;overflow:hidden;text-overflow:ellipsis;white-space:nowrap}\n"
    ".bytes>.soft{grid-column:1;text-align:right}.a{background:var(--a)}.b{background:var(--b)}\n"
    ".padding{color:var(--soft);background:repeating-linear-gradient(45deg,var(--edge) 0 "
    "1px,transparent 1px 6px)}\n"
    "</style>\n<h1>Where everything goes, and why</h1>\n";

/* The diagram's measures, in pixels. */
enum {
    COLUMN_WIDTH = 250,
    COLUMN_GAP = 70,
    HEADING = 34,
    ROW = 36,
    MARGIN = 8,
    LONGEST_LABEL = 31
};
enum { ROW_BYTES = 16 };

typedef struct {
    Context *context;
    Text *text;
    const Explanation *explanation;
} Page;

static const char *escaped(const Page *p, const char *words)
{
    Text text = {.context = p->context};
    for (; words && *words; words++) {
        if (strchr("<>&\"'", *words))
            text_format(&text, "&#%d;", *words);
        else
            text_append_char(&text, *words);
    }
    return text_string(&text);
}

static const char *shortened(const Page *p, const char *words)
{
    if (strlen(words) > LONGEST_LABEL)
        words = string_format(p->context, "%.*s...", LONGEST_LABEL - 3, words);
    return escaped(p, words);
}

static const char *classes(const Page *p, const Item *item)
{
    bool is_builtin = item->varying && varying_is_builtin(item->varying);
    return string_format(p->context, "%s%s", is_builtin ? "builtin" : "location",
                         item->is_live ? "" : " unused");
}

static uint32_t column_left(uint32_t stage)
{
    return MARGIN + stage * (COLUMN_WIDTH + COLUMN_GAP);
}

static uint32_t row_middle(uint32_t row)
{
    return MARGIN + HEADING + row * ROW + ROW / 2;
}

static uint32_t row_of(const Page *p, uint32_t stage, bool is_output, uint32_t index)
{
    return is_output ? p->explanation->stages.items[stage].inputs.count + index : index;
}

static const char *anchor(const Page *p, uint32_t stage, bool is_output, uint32_t index)
{
    return string_format(p->context, "%s-%u-%u", is_output ? "out" : "in", stage, index);
}

static void draw_ports(const Page *p, uint32_t stage, const Items *items, bool is_output)
{
    uint32_t edge = column_left(stage) + (is_output ? COLUMN_WIDTH : 0);
    uint32_t x = is_output ? edge - 12 : edge + 12;
    VEC_FOR (i, items) {
        const Item *item = &items->items[i];
        uint32_t y = row_middle(row_of(p, stage, is_output, i));
        text_format(p->text,
                    "<a href=\"#%s\"><g class=\"%s\" text-anchor=\"%s\"><title>%s</title>"
                    "<circle cx=\"%u\" cy=\"%u\" r=\"4\"/><text x=\"%u\" y=\"%u\">%s</text>"
                    "<text class=\"outcome\" x=\"%u\" y=\"%u\">%s</text></g></a>\n",
                    anchor(p, stage, is_output, i), classes(p, item), is_output ? "end" : "start",
                    escaped(p, item->name), edge, y, x, y - 3,
                    shortened(p, item->source ? item->source : item->name), x, y + 11,
                    shortened(p, item->outcome));
    }
}

static uint32_t column_height(const StageView *view)
{
    return HEADING + (view->inputs.count + view->outputs.count) * ROW + MARGIN;
}

static void draw_column(const Page *p, uint32_t stage)
{
    const StageView *view = &p->explanation->stages.items[stage];
    const char *title = string_format(p->context, "%s: %s", stage_name(view->entry->stage),
                                      view->entry->name->text);
    text_format(p->text,
                "<rect x=\"%u\" y=\"%u\" width=\"%u\" height=\"%u\" rx=\"8\"/>"
                "<text class=\"title\" x=\"%u\" y=\"%u\" text-anchor=\"middle\">%s</text>\n",
                column_left(stage), MARGIN, COLUMN_WIDTH, column_height(view),
                column_left(stage) + COLUMN_WIDTH / 2, MARGIN + 22, shortened(p, title));
    draw_ports(p, stage, &view->inputs, false);
    draw_ports(p, stage, &view->outputs, true);
}

static void draw_wire(const Page *p, const Connection *wire)
{
    const Item *input = &p->explanation->stages.items[wire->stage].inputs.items[wire->input];
    uint32_t to = column_left(wire->stage);
    uint32_t middle = to - COLUMN_GAP / 2;
    uint32_t start = row_middle(row_of(p, wire->stage - 1, true, wire->output));
    uint32_t end = row_middle(wire->input);
    text_format(p->text, "<path class=\"%s\" d=\"M%u %uC%u %u %u %u %u %u\"/>\n", classes(p, input),
                to - COLUMN_GAP, start, middle, start, middle, end, to, end);
}

static void draw_diagram(const Page *p)
{
    const Explanation *explanation = p->explanation;
    uint32_t height = 0;
    VEC_FOR (i, &explanation->stages)
        height = MAX(height, column_height(&explanation->stages.items[i]));
    if (!height)
        return;
    text_format(p->text,
                "<div class=\"diagram\"><svg width=\"%u\" height=\"%u\" aria-label=\"The stages "
                "and their varyings\">\n",
                column_left(explanation->stages.count) - COLUMN_GAP + MARGIN, height + 2 * MARGIN);
    VEC_FOR (i, &explanation->stages)
        draw_column(p, i);
    VEC_FOR (i, &explanation->wires)
        draw_wire(p, &explanation->wires.items[i]);
    text_append(p->text, "</svg></div>\n");
}

/* A run of whole rows is drawn as one. */
static void draw_span(const Page *p, const Span *span, const char *colour)
{
    const char *label = span->member ? escaped(p, span->member) : "padding";
    for (uint32_t at = span->offset, end = at + span->size; at < end;) {
        uint32_t column = at % ROW_BYTES;
        uint32_t width = MIN(end - at, ROW_BYTES - column);
        uint32_t rows = width == ROW_BYTES ? (end - at) / ROW_BYTES : 1;
        if (!column)
            text_format(p->text, "<span class=\"soft\">%u</span>", at);
        text_format(
            p->text,
            "<span class=\"%s\" style=\"grid-column:%u/span %u\" title=\"%s\">%s%s</span>\n",
            span->member ? colour : "padding", column + 2, width, label, label,
            rows > 1 ? string_format(p->context, " (%u rows)", rows) : "");
        at += width * rows;
    }
}

static void draw_bytes(const Page *p, const Item *item)
{
    uint32_t end = 0;
    uint32_t members = 0;
    text_append(p->text, "<div class=\"bytes\">\n");
    VEC_FOR (i, &item->spans) {
        const Span *span = &item->spans.items[i];
        if (span->offset < end) /* bit fields share their bytes */
            continue;
        members += span->member != NULL;
        draw_span(p, span, members % 2 ? "a" : "b");
        end = span->offset + span->size;
    }
    text_append(p->text, "</div>\n");
}

static void write_item(const Page *p, const Item *item, const char *id)
{
    text_format(p->text,
                "<div class=\"item\" id=\"%s\"><code>%s <b>%s</b>%s%s</code> &rarr; <b "
                "class=\"%s\">%s</b>%s\n<ul>\n",
                id, escaped(p, item->type), escaped(p, item->name), item->source ? " : " : "",
                escaped(p, item->source), classes(p, item), escaped(p, item->outcome),
                item->is_live ? "" : " (unused)");
    VEC_FOR (i, &item->facts)
        text_format(p->text, "<li>%s, because %s\n", escaped(p, item->facts.items[i].what),
                    escaped(p, item->facts.items[i].why));
    VEC_FOR (i, &item->spans) {
        const Span *span = &item->spans.items[i];
        if (span->member)
            text_format(p->text,
                        "<li><code>%s</code> <span class=\"soft\">(%s)</span> is at byte %u%s%s\n",
                        escaped(p, span->member), escaped(p, span->type), span->offset,
                        span->why ? ", because " : "", escaped(p, span->why));
    }
    text_append(p->text, "</ul>\n");
    if (item->spans.count)
        draw_bytes(p, item);
    text_append(p->text, "</div>\n");
}

static void write_varyings(const Page *p, uint32_t stage, const Items *items, bool is_output)
{
    VEC_FOR (i, items) {
        const Item *item = &items->items[i];
        if (!i || item->varying->point != item[-1].varying->point)
            text_format(p->text, "<h3>%s</h3>\n", sig_point_name(item->varying->point));
        write_item(p, item, anchor(p, stage, is_output, i));
    }
}

static void write_stage(const Page *p, uint32_t stage)
{
    const StageView *view = &p->explanation->stages.items[stage];
    text_format(p->text, "<h2>The %s shader <code>%s</code></h2>\n<div class=\"soft\">",
                stage_name(view->entry->stage), escaped(p, view->entry->name->text));
    VEC_FOR (i, &view->modes)
        text_format(p->text, "%s%s", i ? ", " : "", escaped(p, view->modes.items[i]));
    text_append(p->text, "</div>\n");
    write_varyings(p, stage, &view->inputs, false);
    write_varyings(p, stage, &view->outputs, true);
}

static void write_needs(const Page *p, const Needs *needs)
{
    text_append(p->text, "<h2>The device needs</h2>\n<ul>\n");
    VEC_FOR (i, &needs->capabilities) {
        const Capability *capability = &needs->capabilities.items[i];
        text_format(p->text, "<li><code>%s</code>, for the capability %s\n",
                    capability->feature ? capability->feature : "support", capability->name);
    }
    VEC_FOR (i, &needs->extensions)
        text_format(p->text, "<li>the SPIR-V extension <code>%s</code>\n",
                    escaped(p, needs->extensions.items[i]));
    if (!needs->capabilities.count && !needs->extensions.count)
        text_append(p->text, "<li>no optional capability\n");
    text_append(p->text, "</ul>\n");
}

void explain_html(Context *context, const Modules *modules, Text *text)
{
    Explanation explanation = explanation_of(context, modules);
    Page p = {.context = context, .text = text, .explanation = &explanation};
    text_append(text, page_start);
    draw_diagram(&p);
    VEC_FOR (i, &explanation.stages)
        write_stage(&p, i);
    if (explanation.resources.count)
        text_append(text, "<h2>Resources</h2>\n");
    VEC_FOR (i, &explanation.resources)
        write_item(&p, &explanation.resources.items[i], string_format(context, "resource-%u", i));
    write_needs(&p, &explanation.needs);
    text_append(text, "</html>\n");
}
