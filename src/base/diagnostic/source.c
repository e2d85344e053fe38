/* Gives out Locs, and finds the file, line and column of one. A file's lines are counted only when
 * a position in it is first asked for. */
#include "base/lasting.h"
#include "base/path.h"

/* A file's text in a cache, with the range of Locs that every compilation uses for it. A file that
 * one compilation includes several times needs a range for each reading, so those are chained.
 *
 * The source's path is only the file's name. Shaders in different folders reach one header by
 * different paths, such as `a/../b.h`, and share their work only if it has the same Locs. */
typedef struct KeptText {
    Source source;
    Words line_starts;
    uint64_t edition; /* the latest version stamp that was found to have this text */
    uint32_t last_use;
    struct KeptText *again;       /* the next reading of the same text within a compilation */
    struct KeptText *latest_used; /* in the first reading only: the last of the chain used so far */
} KeptText;

static bool is_same_text(const void *item, const void *key)
{
    const KeptText *kept = item, *wanted = key;
    const Source *a = &kept->source, *b = &wanted->source;
    bool is_same_edition = wanted->edition && wanted->edition == kept->edition;
    return a->length == b->length && !a->included_at == !b->included_at &&
           !strcmp(a->path, b->path) && (is_same_edition || !memcmp(a->bytes, b->bytes, a->length));
}

static KeptText *keep_reading(Lasting *lasting, Source source)
{
    KeptText *kept = NEW(&lasting->context, KeptText);
    kept->source = source;
    kept->source.start = lasting->next_source_loc + 1;
    lasting->next_source_loc += source.length + 1;
    return kept;
}

/* The Source that an earlier compilation had for this reading of this text, or else a new one. */
static Source keep_text(Lasting *lasting, Source source, uint64_t edition)
{
    enum { SAMPLED = 256 }; /* hashing the end tells command lines apart, which share a path */
    Context *home = &lasting->context;
    source.path = path_name(source.path);
    uint32_t sampled = MIN(source.length, SAMPLED);
    uint32_t hash = hash_bytes(source.bytes + source.length - sampled, sampled);
    hash = hash_combine(hash ^ hash_bytes(source.path, strlen(source.path)), source.length);
    KeptText *first = set_find(&lasting->texts, hash, is_same_text,
                               &(KeptText){.source = source, .edition = edition});
    if (!first) {
        source.path = arena_string(home, source.path, strlen(source.path));
        source.bytes = arena_string(home, source.bytes, source.length);
        first = keep_reading(lasting, source);
        first->source.kept_line_starts = &first->line_starts;
        set_add(home, &lasting->texts, hash, first);
    }
    KeptText *kept = first;
    if (first->last_use == lasting->job_number) {
        if (!first->latest_used->again)
            first->latest_used->again = keep_reading(lasting, first->source);
        kept = first->latest_used->again;
    }
    first->edition = edition;
    first->last_use = lasting->job_number;
    first->latest_used = kept;
    return kept->source;
}

/* With a cache, Locs are not in the order of reading, so the list that source_at searches is kept
 * sorted by insertion. */
static void sort_in(Context *context, Source *source)
{
    VEC_PUSH(context, &context->sources_by_loc, source);
    Source **place = &VEC_LAST(&context->sources_by_loc);
    for (; place > context->sources_by_loc.items && place[-1]->start > source->start; place--)
        place[0] = place[-1];
    *place = source;
}

Source *source_include(Context *context, const char *path, const char *bytes, size_t length,
                       uint64_t edition, Loc at)
{
    /* The end of a file is a location too. */
    LIMIT_CHECK(context, SOURCE_BYTES, context->source_bytes + length + 1, at);
    Source *source = NEW(context, Source);
    *source = (Source){.path = path,
                       .bytes = bytes,
                       .length = (uint32_t)length,
                       .start = (Loc)context->source_bytes + 1,
                       .included_at = at};
    if (context->lasting)
        *source = keep_text(context->lasting, *source, edition);
    source->path = path;
    source->included_at = at;
    source->index = context->sources.count;
    context->source_bytes += length + 1;
    VEC_PUSH(context, &context->sources, source);
    sort_in(context, source);
    return source;
}

Source *source_add(Context *context, const char *path, const char *bytes, size_t length)
{
    return source_include(context, path, bytes, length, 0, NO_LOC);
}

/* How many of the ascending keys, which are `stride` bytes apart, are at most `value`. */
static uint32_t count_at_most(const void *keys, size_t stride, uint32_t count, uint32_t value)
{
    uint32_t low = 0;
    while (low < count) {
        uint32_t middle = low + (count - low) / 2;
        if (*(const uint32_t *)((const char *)keys + middle * stride) <= value)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

Source *source_at(const Context *context, Loc loc)
{
    loc = source_use(context, loc);
    uint32_t low = 0;
    for (uint32_t high = context->sources.count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        if (context->sources_by_loc.items[middle]->start <= loc)
            low = middle;
        else
            high = middle;
    }
    return context->sources_by_loc.items[low];
}

const char *source_header_name(const Context *context, Loc loc, const char *main_path)
{
    const Source *source = loc == NO_LOC ? NULL : source_at(context, loc);
    bool is_header = source && source_is_file(source) && strcmp(source->path, main_path) != 0;
    return is_header ? path_name(source->path) : NULL;
}

static Words find_lines(Context *context, const Source *source)
{
    const char *bytes = source->bytes;
    Words starts = {0};
    VEC_PUSH(context, &starts, 0);
    for (uint32_t i = 0; (i += (uint32_t)strcspn(bytes + i, "\r\n")) < source->length; i++) {
        if (bytes[i] == '\n' || (bytes[i] == '\r' && bytes[i + 1] != '\n'))
            VEC_PUSH(context, &starts, i + 1);
    }
    return starts;
}

static void need_lines(Context *context, Source *source)
{
    Words *kept = source->kept_line_starts;
    if (kept && !kept->count)
        *kept = find_lines(lasting_home(context), source);
    source->line_starts = kept ? *kept : find_lines(context, source);
}

static uint32_t line_index(const Source *source, uint32_t offset)
{
    const Words *starts = &source->line_starts;
    uint32_t count = count_at_most(starts->items, sizeof(uint32_t), starts->count, offset);
    return count ? count - 1 : 0;
}

void source_mark_line(Context *context, Loc loc, uint32_t line, const char *path)
{
    Source *source = source_at(context, loc);
    const LineMark *latest = source->marks.count ? &VEC_LAST(&source->marks) : NULL;
    LineMark mark = {loc - source->start, line, path};
    if (latest && mark.offset <= latest->offset)
        return;
    if (!path)
        mark.path = latest ? latest->path : source->path;
    VEC_PUSH(context, &source->marks, mark);
}

static void apply_line_marks(Position *position, uint32_t offset)
{
    const Source *source = position->source;
    uint32_t count =
        count_at_most(source->marks.items, sizeof(LineMark), source->marks.count, offset);
    if (!count)
        return;
    const LineMark *mark = &source->marks.items[count - 1];
    position->path = mark->path;
    position->line += mark->line - 1 - line_index(source, mark->offset);
}

Loc source_expand(Context *context, Loc spelling, Loc outer)
{
    if (context->expansions.count == MOST_EXPANSIONS)
        return outer;
    VEC_PUSH(context, &context->expansions,
             (Expansion){spelling, outer, source_use(context, outer)});
    return FIRST_EXPANDED_LOC + context->expansions.count - 1;
}

const Expansion *source_expansion(const Context *context, Loc loc)
{
    return loc < FIRST_EXPANDED_LOC ? NULL : &context->expansions.items[loc - FIRST_EXPANDED_LOC];
}

Loc source_use(const Context *context, Loc loc)
{
    const Expansion *expansion = source_expansion(context, loc);
    return expansion ? expansion->use : loc;
}

Loc source_spelling(const Context *context, Loc loc)
{
    for (const Expansion *expansion; (expansion = source_expansion(context, loc)) != NULL;)
        loc = expansion->spelling;
    return loc;
}

Position source_position(Context *context, Loc loc)
{
    if (loc == NO_LOC || !context->sources.count)
        return (Position){0};
    loc = source_use(context, loc);
    Source *source = source_at(context, loc);
    if (!source->line_starts.count)
        need_lines(context, source);

    const Words *starts = &source->line_starts;
    uint32_t offset = MIN(loc - source->start, source->length);
    uint32_t index = line_index(source, offset);
    uint32_t start = MIN(starts->items[index], offset);
    uint32_t end = index + 1 < starts->count ? starts->items[index + 1] : source->length;
    while (end > start && (source->bytes[end - 1] == '\n' || source->bytes[end - 1] == '\r'))
        end--;

    Position position = {.source = source,
                         .path = source->path,
                         .line = index + 1,
                         .line_in_file = index + 1,
                         .column = offset - start + 1,
                         .line_text = source->bytes + start,
                         .line_length = end - start};
    apply_line_marks(&position, offset);
    return position;
}
