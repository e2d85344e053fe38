/* Decides which differences of interface fail a comparison. Every one is reported all the same. */

#include "programs/cli/compare/compare.h"
#include "programs/cli/suite/suite.h"

#include <string.h>

/* What one compiler's module may have alone, with no effect on a host that worked with DXC's. A
 * null trait stands for the part itself. */
static const struct {
    const char *kind, *trait;
    ComparedSide side;
} harmless[] = {
    /* DXC declares these for code that it later removes, and for what the target has anyway. */
    {"capability", NULL, SIDE_DXC},
    {"extension", NULL, SIDE_DXC},
    /* DXC copies a payload that the shader leaves alone onto itself. */
    {"incoming payload", NULL, SIDE_DXC},
    /* Vulkan takes interpolation from the pixel shader's inputs alone. */
    {"output", "Flat", SIDE_HLSPV},
    {"output", "NoPerspective", SIDE_HLSPV},
    {"output", "Centroid", SIDE_HLSPV},
    {"output", "Sample", SIDE_HLSPV},
    /* These only rule out some of the results that DXC's module allows. */
    {"output", "Invariant", SIDE_HLSPV},
    {"resource", "Coherent", SIDE_HLSPV},
};

static bool is_harmless(const InterfaceDifference *difference)
{
    const char *trait = difference->trait ? difference->trait : "";
    for (size_t i = 0; i < COUNT_OF(harmless); i++) {
        if (strcmp(difference->kind, harmless[i].kind) == 0 &&
            strcmp(trait, harmless[i].trait ? harmless[i].trait : "") == 0 &&
            !difference->values[1 - harmless[i].side])
            return true;
    }
    return false;
}

void weigh_differences(const ComparisonSettings *settings, const ComparisonReport *report,
                       InterfaceDifferences *differences)
{
    for (size_t i = 0; i < differences->count; i++) {
        InterfaceDifference *difference = &differences->items[i];
        String text = {0};
        describe_difference(&text, report, difference);
        if (report->list && is_harmless(difference))
            difference->weight = WEIGHT_HARMLESS;
        else if (settings->accepted.count && filters_select(&settings->accepted, text.bytes))
            difference->weight = WEIGHT_ACCEPTED;
        string_free(&text);
    }
}

size_t count_weighing(const InterfaceDifferences *differences, DifferenceWeight weight)
{
    size_t count = 0;
    for (size_t i = 0; i < differences->count; i++)
        count += differences->items[i].weight == weight;
    return count;
}
