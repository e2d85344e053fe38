/* Reads the conditionals of a job's files as they are written, to learn which macros a build is
 * meant to define. A condition is not evaluated: the names in it only suggest what to try. */
#include "programs/lsp/guess/guess.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SETS = 64 };

/* The words in macros' names that speak for our language and target, the strongest first, and
 * those that speak for others. */
static const char *const own_words[] = {"HLSL", "VULKAN", "SPIRV", "DXC", "GPU"};
static const char *const foreign_words[] = {"GLSL", "GLES", "METAL", "MSL", "CUDA", "CPU", "CPP"};

/* An #if that has not ended, at one of its branches. */
typedef struct {
    Strings to_enter;   /* the macros that would select the branch */
    MacroSets to_avoid; /* each set would select another */
    Strings negated;    /* those that the branch's condition wants undefined */
} OpenConditional;

typedef struct {
    Server *server;
    Context *context;        /* the job's */
    const ProbeError *error; /* null when the macros of the target are sought */
    Map defined;
    VEC(OpenConditional) open;
    MacroSets found;
} ConditionScan;

static bool is_spelt(const Token *token, const char *text)
{
    return token->kind != TOKEN_END && strcmp(token_spelling(token), text) == 0;
}

static bool continues_line(const Token *token)
{
    return token->kind != TOKEN_END && !(token->flags & TOKEN_STARTS_LINE);
}

/* Returns the index of the first of the words that some macro has, or else their count. */
static size_t first_word_in(const Strings *macros, const char *const *words, size_t count)
{
    for (size_t word = 0; word < count; word++) {
        VEC_FOR (i, macros) {
            if (strstr(macros->items[i], words[word]))
                return word;
        }
    }
    return count;
}

static size_t rank_of(const Strings *macros)
{
    return first_word_in(macros, own_words, COUNT_OF(own_words));
}

/* Keeps the sets in order of rank, and each only once. */
static void add_set(ConditionScan *scan, Strings macros)
{
    Context *scratch = scan->server->scratch;
    MacroSets *found = &scan->found;
    if (!macros.count || found->count == MOST_SETS ||
        first_word_in(&macros, foreign_words, COUNT_OF(foreign_words)) < COUNT_OF(foreign_words))
        return;
    const char *text = strings_join(scan->context, &macros, " ");
    VEC_FOR (i, found) {
        if (strcmp(strings_join(scan->context, &found->items[i], " "), text) == 0)
            return;
    }
    Strings copy = {0};
    VEC_FOR (i, &macros)
        strings_add_once(scratch, &copy, macros.items[i]);
    VEC_PUSH(scratch, found, copy);
    uint32_t at = found->count - 1;
    for (; at && rank_of(&found->items[at - 1]) > rank_of(&copy); at--)
        found->items[at] = found->items[at - 1];
    found->items[at] = copy;
}

/* Names that begin with two underscores are for a compiler to define. */
static bool may_come_from_flag(const ConditionScan *scan, const Token *token)
{
    return token->kind == TOKEN_IDENTIFIER && !is_spelt(token, "defined") &&
           !text_starts_with(token->text->text, "__") && !map_get(&scan->defined, token->text);
}

/* Returns NAME=VALUE, with a value that passes a test such as `NAME >= 62`. */
static const char *passing_definition(Context *context, const Token *name)
{
    const char *value = "1";
    if (continues_line(name + 1) && continues_line(name + 2) && name[2].text) {
        if (is_spelt(name + 1, "==") || is_spelt(name + 1, ">="))
            value = name[2].text->text;
        else if (is_spelt(name + 1, ">"))
            value = string_format(context, "%lu", strtoul(name[2].text->text, NULL, 0) + 1);
    }
    return string_format(context, "%s=%s", name->text->text, value);
}

/* Of `A || B`, one side is enough, so the first that asks for a macro is taken. */
static void read_condition(ConditionScan *scan, OpenConditional *branch, const Token *token,
                           bool is_negated)
{
    for (; continues_line(token); token++) {
        if (is_spelt(token, "||") && branch->to_enter.count)
            return;
        if (is_spelt(token, "!") || is_spelt(token, "&&") || is_spelt(token, "||"))
            is_negated = is_spelt(token, "!");
        if (!may_come_from_flag(scan, token) || is_spelt(token - 1, "=="))
            continue;
        const char *definition = passing_definition(scan->context, token);
        Strings alone = {&definition, 1, 0};
        if (!scan->error && rank_of(&alone) < COUNT_OF(own_words))
            add_set(scan, alone);
        Strings *side = is_negated ? &branch->negated : &branch->to_enter;
        VEC_PUSH(scan->context, side, definition);
    }
}

static void begin_next_branch(ConditionScan *scan, OpenConditional *branch)
{
    VEC_PUSH(scan->context, &branch->to_avoid, branch->to_enter);
    branch->to_enter = branch->negated;
    branch->negated = (Strings){0};
}

static void add_ways_around(ConditionScan *scan, const OpenConditional *branch)
{
    add_set(scan, branch->negated);
    VEC_FOR (i, &branch->to_avoid)
        add_set(scan, branch->to_avoid.items[i]);
}

static void read_directive(ConditionScan *scan, const Token *word)
{
    if (is_spelt(word, "if") || is_spelt(word, "ifdef") || is_spelt(word, "ifndef")) {
        VEC_PUSH(scan->context, &scan->open, (OpenConditional){0});
        read_condition(scan, &VEC_LAST(&scan->open), word + 1, is_spelt(word, "ifndef"));
    } else if (!scan->open.count) {
        return;
    } else if (is_spelt(word, "elif") || is_spelt(word, "else")) {
        begin_next_branch(scan, &VEC_LAST(&scan->open));
        read_condition(scan, &VEC_LAST(&scan->open), word + 1, false);
    } else if (is_spelt(word, "endif")) {
        scan->open.count--;
    } else if (scan->error && word->loc == scan->error->loc) {
        add_ways_around(scan, &VEC_LAST(&scan->open));
    }
}

/* A name that follows another word, as in `struct S`, `float x` and `#define N`, is being declared.
 */
static bool declares(const Token *token, const char *name)
{
    const Token *before = token - 1;
    if (!is_spelt(token, name))
        return false;
    if (token->flags & TOKEN_IN_DIRECTIVE)
        return is_spelt(before, "define");
    return !(before->flags & TOKEN_IN_DIRECTIVE) && !is_spelt(before, "return") &&
           !is_spelt(before, "const") && (before->text || is_spelt(before, ">"));
}

static void add_way_in(ConditionScan *scan)
{
    Strings macros = {0};
    VEC_FOR (i, &scan->open) {
        VEC_FOR (j, &scan->open.items[i].to_enter)
            VEC_PUSH(scan->context, &macros, scan->open.items[i].to_enter.items[j]);
    }
    add_set(scan, macros);
}

static void scan_source(ConditionScan *scan, const Source *source)
{
    const char *name = scan->error ? scan->error->name : NULL;
    Tokens tokens = tokens_as_written(scan->context, source);
    scan->open.count = 0;
    for (uint32_t i = 1; i + 1 < tokens.count; i++) {
        const Token *token = &tokens.items[i];
        if (token[-1].kind == TOKEN_HASH && token[-1].flags & TOKEN_STARTS_LINE)
            read_directive(scan, token);
        else if (name && declares(token, name))
            add_way_in(scan);
    }
}

/* Lexing a file is slower than searching it, and most have nothing to say. */
static bool is_worth_scanning(const ConditionScan *scan, const Source *source)
{
    if (scan->error && !scan->error->name)
        return source == source_at(scan->context, scan->error->loc);
    if (source->is_repeat || !source_can_be_opened(source))
        return false;
    if (scan->error)
        return strstr(source->bytes, scan->error->name);
    const char *text = source->bytes;
    return rank_of(&(Strings){&text, 1, 0}) < COUNT_OF(own_words);
}

static void scan_job(Context *context, void *data)
{
    ConditionScan *scan = data;
    scan->context = context;
    context->diagnostics.is_muted = true;
    const Landmarks *marks = &scan->server->job->compilations.items[0]->preprocessed.landmarks;
    VEC_FOR (i, marks) {
        if (marks->items[i].kind == LANDMARK_DEFINITION)
            map_put(context, &scan->defined, marks->items[i].name, marks);
    }
    VEC_FOR (i, &context->sources) {
        if (is_worth_scanning(scan, context->sources.items[i]))
            scan_source(scan, context->sources.items[i]);
    }
}

static MacroSets scan_for(Server *server, const ProbeError *error)
{
    ConditionScan scan = {.server = server, .error = error};
    if (server->job && server->job->compilations.count)
        analysis_visit(server, scan_job, &scan);
    return scan.found;
}

MacroSets conditions_against(Server *server, const ProbeError *error)
{
    bool is_conditional =
        error->cause == CAUSE_UNKNOWN_NAME || error->cause == CAUSE_ERROR_DIRECTIVE;
    return is_conditional ? scan_for(server, error) : (MacroSets){0};
}

MacroSets conditions_for_target(Server *server)
{
    return scan_for(server, NULL);
}
