/* The manual's tables are the compiler's own. With --update, this writes them there. */
#include "base/diagnostic/warning_traits.h"
#include "check.h"
#include "mapping/interface/entry.h"

#include <string.h>

/* Semantics */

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
    else if (rule->kind == MEANING_ZERO)
        text_append(text, "always zero");
    else if (rule->kind == MEANING_DIRECT3D9)
        text_format(text, "as `%s`, with `-Gec`", rule->modern);
    else
        text_format(text, "`%s`", builtin_info(rule->builtin)->name);
    if (rule->mode != SpvExecutionModeMax)
        text_format(text, ", mode `%s`", mode_name(rule->mode));
}

static void print_semantics(Text *text)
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

/* Language rules */

static void print_languages(Text *text, Rule rule)
{
    const char *separator = "";
    for (Language language = 0; language < LANGUAGE_COUNT; language++) {
        if (!language_has_rule(language, rule))
            continue;
        text_format(text, "%s%s", separator, language_name(language));
        separator = ", ";
    }
}

static void print_rules(Text *text)
{
    static const char *const meanings[] = {
#define RULE(id, languages, meaning) meaning,
#include "base/language/rules.def"
#undef RULE
    };
    text_append(text, "| rule | holds in |\n|---|---|\n");
    for (Rule rule = 0; rule < RULE_COUNT; rule++) {
        text_format(text, "| %s | ", meanings[rule]);
        print_languages(text, rule);
        text_append(text, " |\n");
    }
}

/* Warnings */

static void print_warnings(Text *text)
{
    static const struct {
        Warning within;
        uint32_t traits;
        const char *summary;
    } rows[] = {
#define WARNING(id, name, within, traits, summary) {WARNING_##within, traits, summary},
#include "base/diagnostic/warnings.def"
#undef WARNING
    };
    text_append(
        text,
        "| group | part of | by default | `-WX` | what it is about |\n|---|---|---|---|---|\n");
    for (Warning warning = 0; warning < WARNING_COUNT; warning++) {
        uint32_t traits = rows[warning].traits;
        text_format(text, "| `%s` | ", warning_name(warning));
        if (rows[warning].within != WARNING_EVERYTHING)
            text_format(text, "`%s`", warning_name(rows[warning].within));
        const char *level = (traits & FATAL) == FATAL ? "error"
                            : traits & UNUSABLE       ? "error; with `-spirv`, on"
                            : traits & ON             ? "on"
                                                      : "off";
        text_format(text, " | %s | %s | %s |\n", traits & GROUP ? "" : level,
                    traits & GROUP ? ""
                    : traits & OWN ? "no"
                                   : "yes",
                    rows[warning].summary);
    }
}

/* The pages */

typedef struct {
    const char *page, *source;
    void (*print)(Text *text);
} Table;

static const Table tables[] = {
    {"docs/semantics.md", "src/mapping/interface/semantics.def", print_semantics},
    {"docs/dialects.md", "src/base/language/rules.def", print_rules},
    {"docs/diagnostics.md", "src/base/diagnostic/warnings.def", print_warnings},
};

static void check_table(Context *context, const Table *table, bool is_updating)
{
    enum { MOST_BYTES = 1 << 16 };
    char *page = arena_allocate(context, MOST_BYTES);
    FILE *file = fopen(table->page, "r");
    CHECK(file && fread(page, 1, MOST_BYTES - 1, file) && fclose(file) == 0);
    const char *opening = string_format(context, "<!-- generated from %s -->\n", table->source);
    const char *start = strstr(page, opening);
    const char *end = start ? strstr(start, "<!-- end of generated text -->\n") : NULL;
    CHECK(end);
    if (!end)
        return;

    Text wanted = {.context = context};
    text_append_bytes(&wanted, page, (size_t)(start - page) + strlen(opening));
    table->print(&wanted);
    text_append(&wanted, end);
    if (is_updating) {
        file = fopen(table->page, "w");
        CHECK(file && fputs(text_string(&wanted), file) >= 0 && fclose(file) == 0);
    } else {
        CHECK(strcmp(page, text_string(&wanted)) == 0);
    }
}

static void check_tables(Context *context, void *is_updating)
{
    for (uint32_t i = 0; i < COUNT_OF(tables); i++)
        check_table(context, &tables[i], *(bool *)is_updating);
}

int main(int argc, char **argv)
{
    Context context = {0};
    bool is_updating = argc > 1 && strcmp(argv[1], "--update") == 0;
    CHECK(context_guard(&context, check_tables, &is_updating));
    arena_release(&context.arena);
    return check_status();
}
