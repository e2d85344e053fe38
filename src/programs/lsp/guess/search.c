/* Searches for flags under which a shader compiles. Each step takes the first error, lists the
 * changes that might remove it, and keeps the first that does. A change is a remedy, and a check of
 * the shader with it is a probe.
 *
 * The search must not explain away what the author is typing. So once a file has been searched, an
 * error in an open file gets no remedy. */
#include "programs/lsp/guess/guess.h"

#include <string.h>

/* Each probe is a compilation, and the editor waits for all of them. */
enum { MOST_PROBES = 24, MOST_SETS_TRIED = 4 };

/* What an error weighs, in ordinary ones. */
enum { DIRECTIVE_WEIGHT = 100, MISSING_WEIGHT = 10000 };

typedef struct {
    GuessedFlags flags;
    bool must_lessen; /* nothing speaks for it, so it has to leave fewer errors */
} Remedy;

typedef VEC(Remedy) Remedies;

typedef struct {
    GuessedFlags flags;
    ProbeErrors errors;
    uint32_t number; /* counts the probes of a search */
} Probe;

typedef struct {
    Server *server;
    const char *path;
    bool is_first;       /* for this shader */
    bool guesses_macros; /* the user has given no flags */
    uint32_t probe_count;
} FlagSearch;

static Probe check_with(FlagSearch *search, GuessedFlags flags)
{
    Recipe recipe = guess_probe(search->server, search->path, &flags);
    analysis_run(search->server, &recipe, GOAL_AST);
    return (Probe){flags, errors_of_job(search->server), ++search->probe_count};
}

/* The compiler says when 16-bit types are wanted, though often only in a warning. */
static Probe run_probe(FlagSearch *search, GuessedFlags flags)
{
    Probe probe = check_with(search, flags);
    hlspv_job *job = search->server->job;
    if (flags.has_16_bits || !strstr(hlspv_messages(job), "-enable-16bit-types") ||
        !language_has_rule(job->command.options.front.language, RULE_NATIVE_16_BITS))
        return probe;
    flags.has_16_bits = true;
    return check_with(search, flags);
}

/* A missing file hides every later error, as do flags that cannot go together, which have no place.
 * An #error is usually the cause of many. */
static uint32_t weight_of(const Probe *probe)
{
    uint32_t weight = 0;
    VEC_FOR (i, &probe->errors) {
        const ProbeError *error = &probe->errors.items[i];
        weight += error->cause == CAUSE_MISSING_FILE || !error->loc ? MISSING_WEIGHT
                  : error->cause == CAUSE_ERROR_DIRECTIVE           ? DIRECTIVE_WEIGHT
                                                                    : 1;
    }
    return weight;
}

static bool has_error(const Probe *probe, const char *key)
{
    VEC_FOR (i, &probe->errors) {
        if (strcmp(probe->errors.items[i].key, key) == 0)
            return true;
    }
    return false;
}

/* A macro may let in more code, and more errors with it, on the way to none. One that only changes
 * what is wrong with a line has the wrong value. */
static bool is_progress(const Probe *before, const Probe *after, const Remedy *remedy)
{
    if (!after->errors.count)
        return true;
    const ProbeError *old = before->errors.items, *now = after->errors.items;
    if (now->cause == CAUSE_FLAG_MACRO ||
        (now->cause == CAUSE_OTHER && old->is_macro && strcmp(now->line, old->line) == 0))
        return false;
    if (weight_of(after) < weight_of(before))
        return true;
    return !remedy->must_lessen && weight_of(after) < weight_of(before) + MISSING_WEIGHT / 2 &&
           !has_error(after, old->key);
}

/* ---- Remedies ---- */

static void add_language(FlagSearch *search, Remedies *remedies, const Probe *probe,
                         const char *language, bool is_advised)
{
    Remedy remedy = {probe->flags, !is_advised};
    remedy.flags.language = language;
    if (!probe->flags.language)
        VEC_PUSH(search->server->scratch, remedies, remedy);
}

static void add_macros(FlagSearch *search, Remedies *remedies, const Probe *probe, Strings macros,
                       bool must_lessen)
{
    Context *context = search->server->scratch;
    Remedy remedy = {probe->flags, must_lessen};
    remedy.flags.macros = (Strings){0};
    VEC_FOR (i, &probe->flags.macros)
        VEC_PUSH(context, &remedy.flags.macros, probe->flags.macros.items[i]);
    VEC_FOR (i, &macros)
        strings_add_once(context, &remedy.flags.macros, macros.items[i]);
    if (remedy.flags.macros.count > probe->flags.macros.count)
        VEC_PUSH(context, remedies, remedy);
}

static void add_sets(FlagSearch *search, Remedies *remedies, const Probe *probe, MacroSets sets)
{
    for (uint32_t i = 0; i < MIN(sets.count, MOST_SETS_TRIED); i++)
        add_macros(search, remedies, probe, sets.items[i], false);
}

/* A macro that no file defines is the build's. One that stands for a value is taken to be 1, and so
 * are those of the errors that follow, to save a probe for each. Failing that, it is an attribute
 * that may be left out, or a type. */
static void add_unknown_macros(FlagSearch *search, Remedies *remedies, const Probe *probe)
{
    static const char *const other_values[] = {"", "float4"};
    Context *context = search->server->scratch;
    const ProbeError *first = probe->errors.items, *end = first + probe->errors.count;
    Strings macros = {0};
    for (const ProbeError *error = first; error < end && error->is_macro && !error->is_type;
         error++)
        strings_add_once(context, &macros, string_format(context, "%s=1", error->name));
    add_macros(search, remedies, probe, macros, false);
    for (size_t i = 0; first->is_macro && i < COUNT_OF(other_values); i++) {
        const char *macro = string_format(context, "%s=%s", first->name, other_values[i]);
        add_macros(search, remedies, probe, (Strings){&macro, 1, 0}, true);
    }
}

/* The probe must be the latest job. */
static Remedies remedies_for(FlagSearch *search, const Probe *probe)
{
    Server *server = search->server;
    const ProbeError *first = probe->errors.items;
    Remedies remedies = {0};
    if (!search->is_first && first->is_in_open_file)
        return remedies;
    bool advises_2018 = strstr(hlspv_messages(server->job), "-HV 2018");
    if (advises_2018)
        add_language(search, &remedies, probe, "2018", true);
    if (search->guesses_macros) {
        MacroSets ways = conditions_against(server, first);
        add_sets(search, &remedies, probe, ways);
        if (!first->is_in_open_file || !first->is_near_miss)
            add_sets(search, &remedies, probe, conditions_for_target(server));
        if (!ways.count)
            add_unknown_macros(search, &remedies, probe);
    }
    if (!advises_2018)
        add_language(search, &remedies, probe, "2018", false);
    add_language(search, &remedies, probe, "202x", false);
    return remedies;
}

/* ---- The search ---- */

/* Replaces the probe, which must be the latest job, with a better one if there is any. */
static bool improve(FlagSearch *search, Probe *probe)
{
    Remedies remedies = remedies_for(search, probe);
    for (uint32_t i = 0; i < remedies.count && search->probe_count < MOST_PROBES; i++) {
        Probe next = run_probe(search, remedies.items[i].flags);
        if (is_progress(probe, &next, &remedies.items[i])) {
            *probe = next;
            return true;
        }
    }
    return false;
}

/* Returns the probe with the lightest errors, and of equal ones the last. */
static Probe descend(FlagSearch *search, Probe probe)
{
    Probe best = probe;
    while (probe.errors.count && improve(search, &probe))
        best = weight_of(&probe) <= weight_of(&best) ? probe : best;
    return best;
}

static void remember(Server *server, Guess *guess, const Probe *probe)
{
    Context *memory = store_memory(&server->guesses);
    Strings known = guess->flags.macros;
    guess->flags = probe->flags;
    guess->flags.macros = known;
    VEC_FOR (i, &probe->flags.macros)
        strings_add_once(memory, &guess->flags.macros, probe->flags.macros.items[i]);
    bool is_lasting = probe->errors.count && !probe->errors.items[0].is_in_open_file;
    guess->given_up = is_lasting ? string_copy(memory, probe->errors.items[0].key) : NULL;
}

/* The probe must be the latest job. */
static bool has_misfit(Server *server, const Probe *probe)
{
    VEC_FOR (i, &probe->flags.macros) {
        if (macro_is_misfit(server, probe->flags.macros.items[i]))
            return true;
    }
    return probe->flags.macros.count && probe->errors.count &&
           probe->errors.items[0].cause == CAUSE_FLAG_MACRO;
}

static Probe start_afresh(FlagSearch *search, Guess *guess, const char *stated)
{
    search->is_first = true;
    *guess = (Guess){.stated = string_copy(store_memory(&search->server->guesses), stated)};
    return run_probe(search, guess->flags);
}

/* A guess lasts until the user gives other flags, or the author declares what it took for a macro.
 */
GuessedFlags search_flags(Server *server, const char *path)
{
    Guess *guess = STORE_AT(&server->guesses, path, Guess);
    const char *stated = guess_stated_flags(server, path);
    FlagSearch search = {server, path, .guesses_macros = !*stated};
    bool is_current = guess->stated && strcmp(guess->stated, stated) == 0;
    Probe probe = is_current ? run_probe(&search, guess->flags) : (Probe){0};
    if (!is_current || (!guess->had_misfit && has_misfit(server, &probe)))
        probe = start_afresh(&search, guess, stated);
    guess->flags.has_16_bits = probe.flags.has_16_bits;
    if (!probe.errors.count ||
        (guess->given_up && strcmp(guess->given_up, probe.errors.items[0].key) == 0))
        return guess->flags;

    probe = descend(&search, probe);
    if (probe.number != search.probe_count)
        run_probe(&search, probe.flags);
    remember(server, guess, &probe);
    guess->had_misfit = has_misfit(server, &probe);
    return guess->flags;
}

void guess_forget(Server *server, const char *path)
{
    Guess *guess = table_get(&server->guesses.table, path);
    if (guess)
        *guess = (Guess){0};
}

void guess_forget_disk(Server *server)
{
    VEC_FOR (i, &server->guesses.table.entries) {
        const TableEntry *entry = server->guesses.table.entries.items[i];
        ((Guess *)entry->value)->given_up = NULL;
        if (!document_at(server, entry->key))
            guess_forget(server, entry->key);
    }
}

Strings guess_macros(Server *server, const char *shader)
{
    const Guess *guess = table_get(&server->guesses.table, shader);
    return guess ? guess->flags.macros : (Strings){0};
}
