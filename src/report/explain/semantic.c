/* `hlspv explain --semantic`: what one semantic becomes at each signature point, read from
 * semantics.def. */
#include "report/explain/html.h"
#include "report/report.h"
#include "report/varying.h"

#include <string.h>

static const char *rule_text(Context *context, const char *name, SigPoint point)
{
    const SemanticRule *rule = semantic_rule(name, point);
    if (!rule)
        return semantic_is_zero(name, point) ? "always zero" : "not allowed";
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

static void write_text(Context *context, const char *name, Text *text)
{
    text_format(text, "%s\n", name);
    for (SigPoint point = 0; point < SIG_COUNT; point++)
        text_format(text, "  %-27s %s\n", sig_point_name(point), rule_text(context, name, point));
}

static void write_page(Context *context, const char *name, Text *text)
{
    html_begin(text, string_format(context, "%s at every signature point", name));
    text_append(text, "<table>\n<tr><th scope=\"col\">signature point<th scope=\"col\">becomes\n");
    for (SigPoint point = 0; point < SIG_COUNT; point++) {
        const SemanticRule *rule = semantic_rule(name, point);
        const char *kind = !rule ? "soft" : rule->kind == MEANING_SYSTEM ? "builtin" : "location";
        text_format(text, "<tr><td>%s<td class=\"%s\">%s\n", sig_point_name(point), kind,
                    rule_text(context, name, point));
    }
    text_append(text, "</table>\n");
    html_end(text);
}

void explain_semantic(Context *context, const char *semantic, bool is_html, Text *text)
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
    if (is_html)
        write_page(context, name, text);
    else
        write_text(context, name, text);
}
