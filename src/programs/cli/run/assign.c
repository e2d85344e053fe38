/* Applies each --set, in order: finds the place that its name means, and stores its values. */

#include "programs/cli/run/session.h"

#include <string.h>

/* A part of a resource. */
typedef struct {
    RunResource *resource;
    const hlspv_run_type *type;
    size_t offset;
} RunPlace;

StringList split_values(const char *text)
{
    static const char separators[] = ", \t\r\n";
    StringList words = {0};
    for (size_t length; *(text += strspn(text, separators)); text += length) {
        length = strcspn(text, separators);
        list_add(&words, format_new("%.*s", (int)length, text));
    }
    return words;
}

/* ---- Finding the place ---- */

static bool select_member(RunPlace *place, const char *name, size_t length)
{
    const hlspv_run_type *type = place->type;
    for (size_t i = 0; type->kind == HLSPV_RUN_STRUCT && i < type->count; i++) {
        const char *member = type->members[i].name;
        if (member && strlen(member) == length && memcmp(member, name, length) == 0) {
            place->type = part_at(type, i, &place->offset);
            return true;
        }
    }
    for (size_t i = 0; type->kind == HLSPV_RUN_VECTOR && i < MIN(type->count, 4); i++) {
        if (length == 1 && (*name == "xyzw"[i] || *name == "rgba"[i])) {
            place->type = part_at(type, i, &place->offset);
            return true;
        }
    }
    return false;
}

/* Follows a path such as `lights[2].colour`, which may also begin with a dot or a bracket. */
static bool follow_path(RunPlace *place, const char *path)
{
    size_t size = place->resource->size;
    while (*path && place->offset <= size) {
        if (*path == '[') {
            uint64_t index;
            path = read_decimal(path + 1, &index);
            if (*path++ != ']' || place->type->kind == HLSPV_RUN_STRUCT ||
                index >= part_count(place->type, size - place->offset))
                return false;
            place->type = part_at(place->type, (size_t)index, &place->offset);
        } else {
            path += *path == '.';
            size_t length = strcspn(path, ".[");
            if (!select_member(place, path, length))
                return false;
            path += length;
        }
    }
    return place->offset <= size;
}

/* A bare name is that of a member of a block, as the members of a cbuffer are named in HLSL. */
static bool find_place(RunResource *resource, const char *name, bool is_bare, RunPlace *place)
{
    *place = (RunPlace){resource, &resource->type, resource->offset};
    if (resource->variable->kind == HLSPV_RUN_OUTPUT)
        return false;
    if (is_bare)
        return resource->type.kind == HLSPV_RUN_STRUCT && follow_path(place, name);
    const char *rest = after_resource_name(resource, name);
    return rest && (!*rest || (resource->bytes && follow_path(place, rest)));
}

/* ---- Storing the values ---- */

bool assign_scalar(RunSession *session, const RunSetting *setting, const char *word,
                   const hlspv_run_type *type, void *bytes)
{
    if (type_is_number(type) && number_parse(type, word, bytes))
        return true;
    if (type->kind == HLSPV_RUN_BOOL)
        return run_refuse(session, "'%s' takes true or false, not '%s'", setting->name, word);
    return run_refuse(session, "'%s' takes a %u-bit %s where '%s' is given", setting->name,
                      number_width(type),
                      type->kind == HLSPV_RUN_FLOAT    ? "float"
                      : type->kind == HLSPV_RUN_SIGNED ? "signed integer"
                                                       : "unsigned integer",
                      word);
}

typedef struct {
    RunSession *session;
    const RunSetting *setting;
    StringList words;
    size_t count; /* of the scalars that were visited */
    bool is_ok;
} ScalarFiller;

static void fill_scalar(void *user, const hlspv_run_type *type, unsigned char *bytes)
{
    ScalarFiller *filler = user;
    if (filler->is_ok && filler->count < filler->words.count)
        filler->is_ok = assign_scalar(filler->session, filler->setting,
                                      filler->words.items[filler->count], type, bytes);
    filler->count++;
}

/* An array may be given its first elements only, and a struct its first members. A texture takes
 * all of its texels, or one for them all. */
static bool check_count(const ScalarFiller *filler, const RunPlace *place)
{
    const char *name = filler->setting->name;
    size_t given = filler->words.count, room = filler->count;
    if (given == room)
        return true;
    if (place->type == &place->resource->type && resource_is_picture(place->resource)) {
        size_t channels = place->resource->texel.count;
        return given == channels ||
               run_refuse(
                   filler->session,
                   "'%s' takes %zu values for one colour or %zu for all its texels, not %zu\n"
                   "  help: --elements %s=WxH gives its size",
                   name, channels, room, given, name);
    }
    bool is_array = place->type->kind == HLSPV_RUN_ARRAY;
    if (given > room || (!is_array && place->type->kind != HLSPV_RUN_STRUCT))
        return run_refuse(filler->session, "'%s' takes %zu value%s, not %zu", name, room,
                          room == 1 ? "" : "s", given);
    size_t each = is_array ? MAX(scalar_count(place->type->element), 1) : 1;
    return given % each == 0 ||
           run_refuse(filler->session, "'%s' takes %zu values for each element, but %zu are given",
                      name, each, given);
}

static bool assign_numbers(RunSession *session, const RunSetting *setting, const RunPlace *place)
{
    RunResource *resource = place->resource;
    ScalarFiller filler = {session, setting, split_values(setting->value), 0, true};
    value_visit(place->type, resource->bytes + place->offset, resource->size - place->offset,
                fill_scalar, &filler);
    bool is_ok = filler.is_ok && check_count(&filler, place);
    bool is_one_colour = place->type == &resource->type && resource_is_picture(resource) &&
                         filler.words.count < filler.count;
    size_t stride = resource->type.stride;
    for (size_t at = stride; is_one_colour && at < resource->size; at += stride)
        memcpy(resource->bytes + at, resource->bytes, stride);
    list_free(&filler.words);
    return is_ok;
}

static bool assign_file(RunSession *session, const RunSetting *setting, const RunPlace *place)
{
    RunResource *resource = place->resource;
    bool is_whole = place->type == &resource->type;
    /* A texture was made from its PNG, which gave its size. */
    if (is_whole && resource_is_picture(resource))
        return true;
    if (place->type->bit_count)
        return run_refuse(session, "'%s' is a bit field, so it takes a number and not a file",
                          setting->name);
    size_t size, offset = is_whole ? 0 : place->offset, room = resource->size - offset;
    if (!is_whole && place->type->size)
        room = MIN(room, place->type->size);
    const void *bytes = run_read_file(session, setting->value + 1, &size);
    if (!bytes)
        return false;
    /* A host pads its constants, so a block of them may be given more bytes than it reads. */
    bool may_be_padded = is_whole && resource->variable->kind != HLSPV_RUN_STORAGE_BUFFER &&
                         place->type->kind == HLSPV_RUN_STRUCT;
    if (size > room && !may_be_padded)
        return run_refuse(session, "'%s' has %zu bytes, but '%s' holds only %zu",
                          setting->value + 1, size, setting->name, room);
    memcpy(resource->bytes + offset, bytes, MIN(size, room));
    return true;
}

static bool is_among(const char *word, const char *const *words, uint32_t count, uint32_t *index)
{
    for (*index = 0; *index < count; ++*index) {
        if (strcmp(word, words[*index]) == 0)
            return true;
    }
    return false;
}

/* Each list is in the order of Vulkan's enumeration. */
static bool assign_sampler_word(hlspv_run_sampler *sampler, const char *word)
{
    static const char *const filters[] = {"nearest", "linear"};
    static const char *const modes[] = {"wrap", "mirror", "clamp", "border"};
    static const char *const comparisons[] = {"never",   "less",      "equal",         "less-equal",
                                              "greater", "not-equal", "greater-equal", "always"};
    uint32_t index;
    if (is_among(word, filters, COUNT_OF(filters), &index))
        sampler->mag_filter = sampler->min_filter = sampler->mipmap_mode = index;
    else if (is_among(word, modes, COUNT_OF(modes), &index))
        sampler->address_modes[0] = sampler->address_modes[1] = sampler->address_modes[2] = index;
    else if (is_among(word, comparisons, COUNT_OF(comparisons), &index))
        sampler->compare_op = index;
    else
        return false;
    return true;
}

static bool assign_sampler(RunSession *session, const RunSetting *setting, RunResource *resource)
{
    StringList words = split_values(setting->value);
    bool is_ok = true;
    for (size_t i = 0; i < words.count && is_ok; i++)
        is_ok = assign_sampler_word(&resource->sampler, words.items[i]) ||
                run_refuse(session,
                           "the sampler '%s' takes linear, nearest, wrap, mirror, clamp, border or "
                           "a comparison such as less-equal, not '%s'",
                           setting->name, words.items[i]);
    list_free(&words);
    return is_ok;
}

static bool assign(RunSession *session, const RunSetting *setting, const RunPlace *place)
{
    if (place->resource->variable->kind == HLSPV_RUN_SAMPLER)
        return assign_sampler(session, setting, place->resource);
    return setting->value[0] == '@' ? assign_file(session, setting, place)
                                    : assign_numbers(session, setting, place);
}

/* ---- Every setting ---- */

enum { MOST_LISTED = 400 }; /* bytes of names, in a message */

/* Assigns to each resource that has the place: two stages may each have a copy of one. */
static bool assign_everywhere(RunSession *session, RunSetting *setting, bool is_bare)
{
    const RunResource *first = NULL;
    for (size_t i = 0; i < session->resource_count; i++) {
        RunResource *resource = session->resources[i];
        RunPlace place;
        if (!find_place(resource, setting->name, is_bare, &place))
            continue;
        if (is_bare && first && first->shader == resource->shader)
            return run_refuse(session, "both '%s' and '%s' have '%s'\n  help: write '%s.%s'",
                              first->name, resource->name, setting->name, first->name,
                              setting->name);
        first = resource;
        setting->is_used = true;
        if (!assign(session, setting, &place))
            return false;
    }
    return true;
}

static void list_specializations(RunSession *session, String *names)
{
    for (uint32_t i = 0; i < session->shader_count; i++) {
        const hlspv_run_variable *variable;
        for (size_t j = 0;
             names->length < MOST_LISTED &&
             (variable = hlspv_program_variable_at(session->shaders[i].program, j)) != NULL;
             j++) {
            if (variable->kind == HLSPV_RUN_SPECIALIZATION)
                string_print(names, "%s%s", names->length ? ", " : "",
                             variable_name(session, variable));
        }
    }
}

static bool refuse_unknown(RunSession *session, const char *what, const char *name)
{
    String names = {0};
    for (size_t i = 0; i < session->resource_count && names.length < MOST_LISTED; i++) {
        const RunResource *resource = session->resources[i];
        const hlspv_run_type *type = &resource->type;
        if (resource->variable->kind == HLSPV_RUN_OUTPUT)
            continue;
        string_print(&names, "%s%s", names.length ? ", " : "", resource->name);
        for (size_t j = 0; type->kind == HLSPV_RUN_STRUCT && j < type->count; j++)
            string_print(&names, "%s%s%s", j ? ", " : " {", type->members[j].name,
                         j + 1 == type->count ? "}" : "");
    }
    list_specializations(session, &names);
    run_refuse(session, "the shader uses %s '%s'", what, name);
    if (names.length) {
        string_print(&session->outcome.errors, "  help: it uses ");
        print_visible(&session->outcome.errors, names.bytes, names.length);
        string_print(&session->outcome.errors, "\n");
    }
    string_free(&names);
    return false;
}

/* The name may be that of a buffer, with an index past its end. */
static bool refuse_setting(RunSession *session, const char *name)
{
    for (size_t i = 0; i < session->resource_count; i++) {
        const RunResource *resource = session->resources[i];
        const char *rest = after_resource_name(resource, name);
        if (!rest || *rest != '[' || !ascii_is_digit(rest[1]) || resource_is_picture(resource) ||
            resource->type.kind != HLSPV_RUN_ARRAY || resource->offset > resource->size)
            continue;
        uint64_t index;
        read_decimal(rest + 1, &index);
        size_t length = part_count(&resource->type, resource->size - resource->offset);
        if (index >= length)
            return run_refuse(session,
                              "'%s' is past the end of '%s', whose length is %zu\n"
                              "  help: --elements %s=N gives its length",
                              name, resource->name, length, resource->name);
    }
    return refuse_unknown(session, "nothing named", name);
}

bool run_assign(RunSession *session)
{
    const RunSettings *values = &session->request.values, *lengths = &session->request.lengths;
    for (size_t i = 0; i < values->count; i++) {
        RunSetting *setting = &values->items[i];
        if (!assign_everywhere(session, setting, false) ||
            (!setting->is_used && !assign_everywhere(session, setting, true)))
            return false;
        if (!setting->is_used)
            return refuse_setting(session, setting->name);
    }
    for (size_t i = 0; i < lengths->count; i++) {
        if (!lengths->items[i].is_used)
            return refuse_unknown(session, "no buffer of open length or texture named",
                                  lengths->items[i].name);
    }
    return true;
}
