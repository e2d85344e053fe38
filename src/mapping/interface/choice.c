/* The table from words such as "tri" and "fractional_odd" to execution modes. Attributes use it,
 * and so do the flags of a generated hull shader. */
#include "mapping/interface/choice.h"

static const char *const subjects[] = {
    [CHOICE_DOMAIN] = "domain",
    [CHOICE_PARTITIONING] = "partitioning",
    [CHOICE_PATCH_TOPOLOGY] = "output topology",
    [CHOICE_MESH_TOPOLOGY] = "output topology",
};

static const struct {
    ModeChoice choice;
    const char *word;
    SpvExecutionMode mode; /* SpvExecutionModeMax for none */
} words[] = {
    {CHOICE_DOMAIN, "tri", SpvExecutionModeTriangles},
    {CHOICE_DOMAIN, "quad", SpvExecutionModeQuads},
    {CHOICE_DOMAIN, "isoline", SpvExecutionModeIsolines},
    {CHOICE_PARTITIONING, "integer", SpvExecutionModeSpacingEqual},
    /* Direct3D's tessellator also treats pow2 as integer, and leaves rounding the factors to the
     * shader. */
    {CHOICE_PARTITIONING, "pow2", SpvExecutionModeSpacingEqual},
    {CHOICE_PARTITIONING, "fractional_even", SpvExecutionModeSpacingFractionalEven},
    {CHOICE_PARTITIONING, "fractional_odd", SpvExecutionModeSpacingFractionalOdd},
    {CHOICE_PATCH_TOPOLOGY, "point", SpvExecutionModePointMode},
    {CHOICE_PATCH_TOPOLOGY, "line", SpvExecutionModeMax}, /* isolines imply it */
    {CHOICE_PATCH_TOPOLOGY, "triangle_cw", SpvExecutionModeVertexOrderCw},
    {CHOICE_PATCH_TOPOLOGY, "triangle_ccw", SpvExecutionModeVertexOrderCcw},
    {CHOICE_MESH_TOPOLOGY, "point", SpvExecutionModeOutputPoints},
    {CHOICE_MESH_TOPOLOGY, "line", SpvExecutionModeOutputLinesEXT},
    {CHOICE_MESH_TOPOLOGY, "triangle", SpvExecutionModeOutputTrianglesEXT},
};

const Mode *chosen_mode(const Entry *entry, ModeChoice choice)
{
    const Mode *mode = NULL;
    for (uint32_t i = 0; i < COUNT_OF(words) && !mode; i++) {
        if (words[i].choice == choice)
            mode = entry_find_mode(entry, words[i].mode);
    }
    return mode;
}

static void report_word(Context *context, ModeChoice choice, const char *word, Loc loc)
{
    Text list = {.context = context};
    for (uint32_t i = 0; i < COUNT_OF(words); i++) {
        if (words[i].choice == choice)
            text_format(&list, "%s'%s'", list.length ? ", " : "", words[i].word);
    }
    diag_error(context, loc, "'%s' is not a valid %s", word, subjects[choice]);
    diag_help(context, "choose one of %s", text_string(&list));
}

/* Checks the topology against the domain. "line" sets no mode, so with a triangle or quad domain it
 * would leave the triangles without a winding order. */
static void check_topology(Context *context, const Entry *entry, SpvExecutionMode topology, Loc loc)
{
    const Mode *domain = chosen_mode(entry, CHOICE_DOMAIN);
    if (!domain || topology == SpvExecutionModePointMode)
        return;
    bool is_isoline = domain->kind == SpvExecutionModeIsolines;
    if (is_isoline && topology != SpvExecutionModeMax &&
        has_rule(context, RULE_STAGE_ATTRIBUTES_CHECKED)) {
        diag_error(context, loc, "an isoline domain cannot make triangles");
        diag_help(context, "choose 'line' or 'point'");
    } else if (!is_isoline && topology == SpvExecutionModeMax) {
        diag_warning(context, WARNING_TESSELLATION_MODES, loc,
                     "this domain makes triangles, not lines");
        diag_help(context, "choose 'triangle_cw', 'triangle_ccw' or 'point'");
    }
}

void choose_mode(Context *context, Entry *entry, ModeChoice choice, const char *word, Loc loc)
{
    for (uint32_t i = 0; i < COUNT_OF(words); i++) {
        if (words[i].choice != choice || !ascii_equal_any_case(words[i].word, word))
            continue;
        if (choice == CHOICE_PATCH_TOPOLOGY)
            check_topology(context, entry, words[i].mode, loc);
        if (words[i].mode != SpvExecutionModeMax)
            entry_set_flag(context, entry, words[i].mode);
        return;
    }
    report_word(context, choice, word, loc);
}
