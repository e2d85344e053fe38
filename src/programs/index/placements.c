/* Finds the location, binding or offset that each declaration was given, for hovers and inlay
 * hints. The facts are those of `hlspv explain`. */
#include "programs/index/index.h"

#include "report/explain/explanation.h"

static void add(const Index *index, DeclarationPlacements *placements, Loc loc, const char *label,
                const Text *details)
{
    DeclarationPlacement placement = {index_spelling(index, source_use(index->context, loc)), label,
                                      text_string(details)};
    if (placement.loc)
        VEC_PUSH(index->context, placements, placement);
}

static void add_item(const Index *index, DeclarationPlacements *placements, const char *role,
                     const ExplainedItem *item)
{
    Text details = {.context = index->context};
    text_format(&details, "%s`%s`: **%s**%s", role, item->name, item->outcome,
                item->is_live ? "" : " (not used)");
    VEC_FOR (i, &item->facts) {
        const Fact *fact = &item->facts.items[i];
        text_format(&details, "\n- %s, because %s", fact->what, reason_sentence(fact->reason));
    }
    add(index, placements, item->loc, item->outcome, &details);
}

/* Returns how many bytes of padding follow the span, after any spans that are nested in it. */
static uint32_t padding_after(const ExplainedItem *item, uint32_t position)
{
    const ByteSpan *span = &item->spans.items[position];
    for (const ByteSpan *next = span + 1; next < item->spans.items + item->spans.count; next++) {
        if (next->depth <= span->depth)
            return next->member || next->depth < span->depth ? 0 : next->size;
    }
    return 0;
}

static void add_members(const Index *index, DeclarationPlacements *placements,
                        const ExplainedItem *item)
{
    Context *context = index->context;
    Map seen = {0};
    VEC_FOR (i, &item->spans) {
        const ByteSpan *span = &item->spans.items[i];
        if (!span->member || span->loc == item->loc || map_get(&seen, MAP_KEY(span->loc)))
            continue;
        map_put(context, &seen, MAP_KEY(span->loc), span);
        uint32_t padding = padding_after(item, i);
        const char *label = string_format(context, "offset %u", span->offset);
        Text details = {.context = context};
        text_format(&details, "`%s` in `%s`: **%s**, %u bytes", span->member, item->name, label,
                    span->size);
        if (padding)
            text_format(&details, ", then %u of padding", padding);
        if (span->reason != REASON_NONE)
            text_format(&details, "\n- %s, because %s", label, reason_sentence(span->reason));
        if (padding)
            label = string_format(context, "%s, then %u bytes of padding", label, padding);
        add(index, placements, span->loc, label, &details);
    }
}

static void add_side(const Index *index, DeclarationPlacements *placements, const StageView *view,
                     const ExplainedItems *items, const char *side)
{
    const char *role =
        string_format(index->context, "%s %s ", stage_name(view->entry->stage), side);
    VEC_FOR (i, items)
        add_item(index, placements, role, &items->items[i]);
}

DeclarationPlacements index_placements(const Index *index)
{
    DeclarationPlacements placements = {0};
    if (!index->job->modules.count)
        return placements;
    Modules modules = modules_of(index->context, index->job->compilations);
    Explanation explanation = explanation_of(index->context, &modules);
    VEC_FOR (i, &explanation.stages) {
        const StageView *view = &explanation.stages.items[i];
        add_side(index, &placements, view, &view->inputs, "input");
        add_side(index, &placements, view, &view->outputs, "output");
    }
    VEC_FOR (i, &explanation.resources) {
        add_item(index, &placements, "", &explanation.resources.items[i]);
        add_members(index, &placements, &explanation.resources.items[i]);
    }
    return placements;
}
