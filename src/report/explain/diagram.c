/* Draws the diagrams of the HTML explanation: the stages with the wires between them, and the bytes
 * of each buffer. Only the wires are SVG. The rest is HTML boxes that wrap and shrink with the
 * window, so that a pair of connected stages fits a phone without its text being scaled down. */
#include "report/explain/diagram.h"

#include "report/explain/html.h"

/* In pixels. A side's heading is as high as a port. */
enum { PORT_HEIGHT = 40, WIRE_WIDTH = 40 };
enum { ROW_BYTES = 16 };

const char *item_classes(const ExplainedItem *item)
{
    if (item->varying && varying_is_builtin(item->varying))
        return item->is_live ? "builtin" : "builtin unused";
    return item->is_live ? "location" : "location unused";
}

static void draw_port(Text *page, const Port *port)
{
    Context *context = page->context;
    const char *name = html_escaped(context, port->name);
    const char *outcome = html_escaped(context, port->outcome);
    text_format(page,
                "<div class=\"port\" tabindex=\"0\" title=\"%s: %s\"%s><span>%s</span> "
                "<span class=\"%s\">%s</span></div>\n",
                name, outcome, html_origin(context, port->item->loc),
                port->semantic ? html_escaped(context, port->semantic) : name,
                item_classes(port->item), outcome);
}

static void draw_side(Text *page, const StageView *view, bool is_output)
{
    const Ports *ports = is_output ? &view->output_ports : &view->input_ports;
    const char *side = is_output ? "outputs" : "inputs";
    if (!ports->count)
        return;
    text_format(page,
                "<div class=\"side %s\"><div><b>%s %s</b> <span class=\"soft\">%s</span></div>\n",
                side, stage_name(view->entry->stage), side,
                html_escaped(page->context, view->entry->name->text));
    VEC_FOR (i, ports)
        draw_port(page, &ports->items[i]);
    text_append(page, "</div>\n");
}

static uint32_t port_middle(uint32_t index)
{
    return (index + 1) * PORT_HEIGHT + PORT_HEIGHT / 2;
}

/* The text that follows the diagram lists the wires, for a reader who cannot see them. */
static void draw_wires(Text *page, const Explanation *explanation, uint32_t stage)
{
    const StageView *reader = &explanation->stages.items[stage];
    uint32_t rows = 1 + MAX(reader[-1].output_ports.count, reader->input_ports.count);
    text_format(page, "<svg width=\"%u\" height=\"%u\" aria-hidden=\"true\">\n", WIRE_WIDTH,
                rows * PORT_HEIGHT);
    VEC_FOR (i, &explanation->wires) {
        const Wire *wire = &explanation->wires.items[i];
        if (wire->stage != stage)
            continue;
        uint32_t start = port_middle(wire->output), end = port_middle(wire->input);
        text_format(page, "<path class=\"%s\" d=\"M0 %uC%u %u %u %u %u %u\"/>\n",
                    item_classes(reader->input_ports.items[wire->input].item), start,
                    WIRE_WIDTH / 2, start, WIRE_WIDTH / 2, end, WIRE_WIDTH, end);
    }
    text_append(page, "</svg>\n");
}

void draw_stages(Text *page, const Explanation *explanation)
{
    text_append(page, "<div class=\"diagram\">\n");
    VEC_FOR (i, &explanation->stages) {
        const StageView *view = &explanation->stages.items[i];
        if (!i || !explanation->is_pipeline)
            draw_side(page, view, false);
        if (i + 1 == explanation->stages.count || !explanation->is_pipeline) {
            draw_side(page, view, true);
            continue;
        }
        text_append(page, "<div class=\"joint\">\n");
        draw_side(page, view, true);
        draw_wires(page, explanation, i + 1);
        draw_side(page, view + 1, false);
        text_append(page, "</div>\n");
    }
    text_append(page, "</div>\n");
}

/* Draws a span as a box in each 16-byte row that it touches. Consecutive rows that it fills share
 * one box. */
static void draw_span(Text *page, const ByteSpan *span, const char *colour)
{
    Context *context = page->context;
    const char *label = span->member ? html_escaped(context, span->member) : "padding";
    for (uint32_t at = span->offset, end = at + span->size; at < end;) {
        uint32_t column = at % ROW_BYTES;
        uint32_t width = MIN(end - at, ROW_BYTES - column);
        uint32_t rows = width == ROW_BYTES ? (end - at) / ROW_BYTES : 1;
        if (!column)
            text_format(page, "<span class=\"soft\">%u</span>", at);
        text_format(
            page,
            "<span class=\"%s\" style=\"grid-column:%u/span %u\" title=\"%s\"%s>%s%s</span>\n",
            span->member ? colour : "padding", column + 2, width, label,
            html_origin(context, span->loc), label,
            rows > 1 ? string_format(context, " (%u rows)", rows) : "");
        at += width * rows;
    }
}

void draw_bytes(Text *page, const ExplainedItem *item)
{
    uint32_t end = 0;
    uint32_t members = 0;
    text_append(page, "<div class=\"bytes\">\n");
    VEC_FOR (i, &item->spans) {
        const ByteSpan *span = &item->spans.items[i];
        if (span->is_divided || span->offset < end) /* bit fields share their bytes */
            continue;
        members += span->member != NULL;
        draw_span(page, span, members % 2 ? "a" : "b");
        end = span->offset + span->size;
    }
    text_append(page, "</div>\n");
}
