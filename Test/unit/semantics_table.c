/* The table in docs/semantics.md is the compiler's own. With --update, this writes it there. */
#include "check.h"
#include "interface/entry.h"

#include <string.h>

static const char path[] = "docs/semantics.md";
static const char opening[] = "<!-- generated from src/interface/semantics.def -->\n";
static const char closing[] = "<!-- end of generated text -->\n";

static void print_name(Text *text, const SemanticRule *rule)
{
    if (rule->kind == MEANING_NAMED)
        text_format(text, "`[[vk::builtin(\"%s\")]]`", rule->name);
    else if (rule->name[0])
        text_format(text, "`%s`", rule->name);
    else
        text_append(text, "any name without `SV_`");
}

static void print_meaning(Text *text, const SemanticRule *rule)
{
    if (rule->kind == MEANING_PASSED)
        text_append(text, "a location");
    else if (rule->kind == MEANING_TARGET)
        text_append(text, "the location of its index");
    else if (rule->kind == MEANING_DIRECT3D9)
        text_format(text, "as `%s`, with `-Gec`", rule->modern);
    else
        text_format(text, "`%s`", builtin_info(rule->builtin)->name);
    if (rule->mode != SpvExecutionModeMax)
        text_format(text, ", mode `%s`", mode_name(rule->mode));
}

static void print_table(Text *text)
{
    uint32_t count = 0;
    const SemanticRule *rules = semantic_rules(&count);
    text_append(text, "| semantic | becomes | as a |\n|---|---|---|\n");
    for (const SemanticRule *rule = rules; rule < rules + count; rule++) {
        text_append(text, "| ");
        if (rule == rules || strcmp(rule->name, rule[-1].name) != 0)
            print_name(text, rule);
        text_append(text, " | ");
        print_meaning(text, rule);
        const char *separator = " | ";
        for (SigPoint point = 0; point < SIG_COUNT; point++) {
            if (!rule_applies(rule, point))
                continue;
            text_format(text, "%s%s", separator, sig_point_name(point));
            separator = ", ";
            /* No earlier row hides this one. */
            CHECK(rule->kind > MEANING_TARGET || semantic_rule(rule->name, point) == rule);
        }
        text_append(text, " |\n");
    }
}

static void check_page(Context *context, void *update)
{
    static char page[1 << 16];
    FILE *file = fopen(path, "r");
    CHECK(file && fread(page, 1, sizeof page - 1, file) && fclose(file) == 0);
    const char *start = strstr(page, opening);
    const char *end = strstr(page, closing);
    CHECK(start && end);
    if (!start || !end)
        return;

    Text wanted = {.context = context};
    text_append_bytes(&wanted, page, (size_t)(start - page) + strlen(opening));
    print_table(&wanted);
    text_append(&wanted, end);
    if (update) {
        file = fopen(path, "w");
        CHECK(file && fputs(text_string(&wanted), file) >= 0 && fclose(file) == 0);
    } else {
        CHECK(strcmp(page, text_string(&wanted)) == 0);
    }
}

int main(int argc, char **argv)
{
    Context context = {0};
    bool update = argc > 1 && strcmp(argv[1], "--update") == 0;
    CHECK(context_guard(&context, check_page, update ? argv : NULL));
    arena_release(&context.arena);
    return check_status();
}
