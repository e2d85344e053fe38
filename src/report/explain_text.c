/* An explanation as plain text. */
#include "report/explanation.h"

#include <string.h>

typedef struct {
    Context *context;
    Text *text;
    Words *locs;
} Writer;

static void line(const Writer *w, Loc loc, const char *format, ...) PRINTF_LIKE(3, 4);

static void line(const Writer *w, Loc loc, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_format_list(w->text, format, arguments);
    va_end(arguments);
    text_append_char(w->text, '\n');
    if (w->locs)
        VEC_PUSH(w->context, w->locs, loc);
}

static void blank_line(const Writer *w)
{
    line(w, NO_LOC, "%s", "");
}

static void write_span(const Writer *w, const Span *span)
{
    const char *bytes =
        string_format(w->context, "bytes %u to %u", span->offset, span->offset + span->size - 1);
    if (!span->member) {
        line(w, NO_LOC, "      %-18s (padding)", bytes);
        return;
    }
    line(w, span->loc, "      %-18s %s: %s", bytes, span->member, span->type);
    if (span->why)
        line(w, span->loc, "      %-18s   because %s", "", span->why);
}

static void write_item(const Writer *w, const Item *item)
{
    line(w, item->loc, "    %s %s%s%s -> %s%s", item->type, item->name, item->source ? " : " : "",
         item->source ? item->source : "", item->outcome, item->is_live ? "" : " (unused)");
    VEC_FOR (i, &item->facts)
        line(w, item->loc, "      %s, because %s", item->facts.items[i].what,
             item->facts.items[i].why);
    VEC_FOR (i, &item->spans)
        write_span(w, &item->spans.items[i]);
}

static void write_varyings(const Writer *w, const Items *items)
{
    SigPoint point = SIG_COUNT;
    VEC_FOR (i, items) {
        const Item *item = &items->items[i];
        if (item->varying->point != point)
            line(w, NO_LOC, "  %s", sig_point_name(item->varying->point));
        point = item->varying->point;
        write_item(w, item);
    }
}

static void write_stage(const Writer *w, const StageView *view)
{
    Text modes = {.context = w->context};
    VEC_FOR (i, &view->modes)
        text_format(&modes, "%s %s", i ? "," : ":", view->modes.items[i]);
    line(w, view->entry->loc, "%s shader '%s'%s", stage_name(view->entry->stage),
         view->entry->name->text, text_string(&modes));
    write_varyings(w, &view->inputs);
    write_varyings(w, &view->outputs);
    blank_line(w);
}

static void write_wires(const Writer *w, const Explanation *explanation)
{
    uint32_t stage = 0;
    VEC_FOR (i, &explanation->wires) {
        const Connection *wire = &explanation->wires.items[i];
        const StageView *reader = &explanation->stages.items[wire->stage];
        const StageView *writer = reader - 1;
        const Item *output = &writer->outputs.items[wire->output];
        const Item *input = &reader->inputs.items[wire->input];
        if (wire->stage != stage)
            line(w, NO_LOC, "from %s to %s", stage_name(writer->entry->stage),
                 stage_name(reader->entry->stage));
        stage = wire->stage;
        line(w, input->loc, "    %s -> %s -> %s", output->name, output->outcome, input->name);
    }
    if (stage)
        blank_line(w);
}

static void write_needs(const Writer *w, const Needs *needs)
{
    line(w, NO_LOC, "the device needs");
    VEC_FOR (i, &needs->capabilities) {
        const Capability *capability = &needs->capabilities.items[i];
        line(w, NO_LOC, "    %s, for the capability %s",
             capability->feature ? capability->feature : "support", capability->name);
    }
    VEC_FOR (i, &needs->extensions)
        line(w, NO_LOC, "    the SPIR-V extension %s", needs->extensions.items[i]);
    if (!needs->capabilities.count && !needs->extensions.count)
        line(w, NO_LOC, "    no optional capability");
}

void explain_text(Context *context, const Modules *modules, Text *text, Words *locs)
{
    Writer w = {context, text, locs};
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

static const char *rule_text(Context *context, const SemanticRule *rule)
{
    if (!rule)
        return "not allowed";
    if (rule->kind == MEANING_SYSTEM)
        return string_format(context, "built-in %s", builtin_words(context, rule->builtin));
    return rule->kind == MEANING_TARGET ? "the location of its index" : "a location";
}

static void report_unknown(Context *context, const char *name)
{
    Speller speller = {.word = name};
    uint32_t count;
    const SemanticRule *rules = semantic_rules(&count);
    for (uint32_t i = 0; i < count; i++)
        speller_offer(&speller, rules[i].name);
    diag_error(context, NO_LOC, "there is no system value '%s'", name);
    diag_suggest(context, &speller);
}

void explain_semantic(Context *context, const char *semantic, Text *text)
{
    size_t length = strlen(semantic);
    while (length && ascii_is_digit(semantic[length - 1]))
        length--;
    const char *name = arena_string(context, semantic, length);
    bool exists = false;
    for (uint32_t point = 0; point < SIG_COUNT; point++)
        exists |= semantic_rule(name, (SigPoint)point) != NULL;
    if (!exists) {
        report_unknown(context, name);
        return;
    }
    text_format(text, "%s\n", name);
    for (uint32_t point = 0; point < SIG_COUNT; point++)
        text_format(text, "  %-27s %s\n", sig_point_name((SigPoint)point),
                    rule_text(context, semantic_rule(name, (SigPoint)point)));
}
