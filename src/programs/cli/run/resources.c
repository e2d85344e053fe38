/* Makes a resource for each variable of the shaders, with contents that need no flag, and binds
 * them for the runner. */

#include "programs/cli/run/session.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_DEFAULT_LENGTH = 1024, SEEDED_SCALARS = 4096, LEAST_SEEDED_LENGTH = 64 };
enum { DEFAULT_DESCRIPTORS = 16, MOST_DESCRIPTORS = 1 << 20 };
enum { MOST_RESOURCES = 1 << 13, MOST_TARGETS = 8, FILTER_LINEAR = 1, COMPARE_LESS_EQUAL = 3 };

bool resource_is_image(const RunResource *resource)
{
    hlspv_run_variable_kind kind = resource->variable->kind;
    return kind == HLSPV_RUN_SAMPLED_IMAGE || kind == HLSPV_RUN_COMBINED_IMAGE ||
           kind == HLSPV_RUN_STORAGE_IMAGE || (kind == HLSPV_RUN_OUTPUT && !resource->is_captured);
}

bool resource_is_picture(const RunResource *resource)
{
    return resource_is_image(resource) && resource->variable->dimension != RUN_DIM_BUFFER;
}

ResourceElements resource_elements(const RunResource *resource)
{
    const hlspv_run_type *type = &resource->type;
    if (!resource->bytes || resource->offset > resource->size)
        return (ResourceElements){.type = type};
    unsigned char *bytes = resource->bytes + resource->offset;
    size_t size = resource->size - resource->offset;
    if (type->kind != HLSPV_RUN_ARRAY || type->count)
        return (ResourceElements){type, bytes, 1, size};
    return (ResourceElements){type->element, bytes, part_count(type, size), type->stride};
}

const RunSetting *whole_setting(const RunSession *session, const RunResource *resource)
{
    const RunSettings *values = &session->request.values;
    for (size_t i = values->count; i--;) {
        const char *rest = after_resource_name(resource, values->items[i].name);
        if (rest && !*rest)
            return &values->items[i];
    }
    return NULL;
}

const RunSetting *length_setting(const RunSession *session, const RunResource *resource)
{
    const hlspv_run_variable *variable = resource->variable;
    /* With the bare name of an unbounded array, the flag counts its descriptors. */
    bool is_unbounded = variable->kind < HLSPV_RUN_INPUT && !variable->count &&
                        !text_ends_with(resource->name, "]");
    if (is_unbounded || variable->kind == HLSPV_RUN_OUTPUT)
        return NULL;
    return settings_find(&session->request.lengths, resource->name);
}

/* ---- Sizes ---- */

const hlspv_run_type *open_array(const hlspv_run_type *type, size_t *offset)
{
    if (type->kind == HLSPV_RUN_STRUCT && type->count)
        type = part_at(type, type->count - 1, offset);
    return type->kind == HLSPV_RUN_ARRAY && !type->count && type->stride ? type : NULL;
}

static bool read_length(RunSession *session, const RunSetting *setting, uint32_t most,
                        uint32_t *length)
{
    return parse_count(setting->value, most, length) ||
           run_refuse(session, "the length of '%s' must be a number from 1 to %u, not '%s'",
                      setting->name, most, setting->value);
}

/* How many elements hold what --set gives. */
static uint64_t length_of_setting(RunSession *session, const RunSetting *setting,
                                  const RunResource *resource)
{
    size_t start = resource->offset;
    const hlspv_run_type *array = open_array(&resource->type, &start);
    uint64_t given, fixed = start, each = array->stride;
    if (setting->value[0] != '@') {
        StringList words = split_values(setting->value);
        given = words.count;
        fixed = scalar_count(&resource->type);
        each = MAX(scalar_count(array->element), 1);
        list_free(&words);
    } else {
        given = platform_examine(run_path(session, setting->value + 1)).size;
    }
    return given > fixed ? (given - fixed + each - 1) / each : 0;
}

/* Seeded elements take time to fill, so there are fewer if they are large. */
static uint64_t least_length(const RunSession *session, const hlspv_run_type *array)
{
    if (!session->request.seed_count)
        return LEAST_DEFAULT_LENGTH;
    return MAX(SEEDED_SCALARS / MAX(scalar_count(array->element), 1), LEAST_SEEDED_LENGTH);
}

/* A default length has room for each thread's element, or for its Store4 if they are words. */
static bool choose_length(RunSession *session, RunResource *resource, const hlspv_run_type *array,
                          uint64_t *length)
{
    const RunSetting *given = length_setting(session, resource);
    const RunSetting *values = whole_setting(session, resource);
    uint32_t count = 0;
    if (given) {
        bool is_ok = read_length(session, given, UINT32_MAX, &count);
        *length = count;
        return is_ok;
    }
    if (values) {
        *length = length_of_setting(session, values, resource);
    } else if (resource->variable->kind == HLSPV_RUN_INPUT) {
        *length = session->request.vertex_count ? session->request.vertex_count : 3;
    } else {
        *length =
            MAX(session->thread_count * (array->stride <= 4 ? 4 : 1), least_length(session, array));
        *length = MAX(*length, session->thread_count);
    }
    resource->has_default_length = !values;
    return true;
}

bool resource_allocate(RunSession *session, RunResource *resource)
{
    size_t start = resource->offset;
    const hlspv_run_type *array = open_array(&resource->type, &start);
    uint64_t size = (uint64_t)resource->offset + resource->type.size, length = 0;
    if (array && !choose_length(session, resource, array, &length))
        return false;
    if (array)
        size = start + MIN(length, UINT32_MAX) * array->stride;
    resource->bytes = run_allocate(session, resource->name, size, 1);
    resource->size = (size_t)size;
    return resource->bytes != NULL;
}

/* ---- Each kind ---- */

static bool make_buffer(RunSession *session, RunResource *resource)
{
    /* A structured buffer is a block that holds only an array, and a counter only a number. */
    const hlspv_run_type *type = resource->variable->type;
    if (resource->variable->kind == HLSPV_RUN_STORAGE_BUFFER && type->kind == HLSPV_RUN_STRUCT &&
        type->count == 1 &&
        (open_array(type, &(size_t){0}) || text_ends_with(resource->name, ".counter")))
        type = part_at(type, 0, &resource->offset);
    resource->type = *type;
    return resource_allocate(session, resource);
}

/* The stages may see different parts of the push constants, but there is one block of them. */
static bool make_push_constants(RunSession *session, RunResource *resource)
{
    if (!make_buffer(session, resource))
        return false;
    RunResource *largest = resource;
    for (size_t i = 0; i < session->resource_count; i++) {
        RunResource *other = session->resources[i];
        if (other->variable->kind == HLSPV_RUN_PUSH_CONSTANTS && other->size > largest->size)
            largest = other;
    }
    for (size_t i = 0; i < session->resource_count; i++) {
        if (session->resources[i]->variable->kind == HLSPV_RUN_PUSH_CONSTANTS)
            session->resources[i]->bytes = largest->bytes;
    }
    session->state.push_constants = largest->bytes;
    session->state.push_constant_size = largest->size;
    return true;
}

/* With no flag, a position makes a triangle, and any other float is red, green and blue in turn. */
static void fill_input(RunResource *resource)
{
    static const float corners[3][4] = {
        {0, -0.75F, 0.5F, 1}, {0.75F, 0.75F, 0.5F, 1}, {-0.75F, 0.75F, 0.5F, 1}};
    static const float colours[3][4] = {{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}};
    const hlspv_run_type *type = resource->variable->type;
    if (type->kind != HLSPV_RUN_VECTOR || type->element->kind != HLSPV_RUN_FLOAT)
        return;
    bool is_position =
        after_resource_name(resource, "position") || after_resource_name(resource, "SV_Position");
    for (size_t i = 0; i < resource->size / type->size; i++) {
        for (size_t c = 0; c < MIN(type->count, 4); c++)
            number_store(type->element, resource->bytes + i * type->size + c * type->stride,
                         (is_position ? corners : colours)[i % 3][c]);
    }
}

static bool make_input(RunSession *session, RunResource *resource)
{
    const hlspv_run_type *type = resource->variable->type;
    resource->alias = input_path(session, resource->shader, resource->variable->location);
    resource->type =
        (hlspv_run_type){.kind = HLSPV_RUN_ARRAY, .stride = type->size, .element = type};
    if (!resource_allocate(session, resource))
        return false;
    if (resource->has_default_length)
        fill_input(resource);
    return true;
}

static RunResource *add_resource(RunSession *session, const RunShader *shader,
                                 const hlspv_run_variable *variable, const char *name)
{
    if (session->resource_count == MOST_RESOURCES) {
        run_refuse(session, "the shaders have more than %d resources, which is the limit",
                   MOST_RESOURCES);
        return NULL;
    }
    RunResource *resource = run_keep(session, must_allocate_zeros(1, sizeof *resource));
    *resource = (RunResource){.name = name, .shader = shader, .variable = variable};
    resource->is_written = variable->kind == HLSPV_RUN_OUTPUT || variable->is_written;
    resource->is_captured =
        variable->kind == HLSPV_RUN_OUTPUT && shader && shader == session->vertex;
    resource->sampler = (hlspv_run_sampler){.mag_filter = FILTER_LINEAR,
                                            .min_filter = FILTER_LINEAR,
                                            .mipmap_mode = FILTER_LINEAR,
                                            .compares = true,
                                            .compare_op = COMPARE_LESS_EQUAL,
                                            .max_lod = 1000};
    session->resources =
        grow_array(session->resources, session->resource_count, sizeof(RunResource *));
    session->resources[session->resource_count++] = resource;
    bool is_ok = true;
    if (resource_is_image(resource))
        is_ok = texture_make(session, resource);
    else if (variable->kind == HLSPV_RUN_INPUT)
        is_ok = make_input(session, resource);
    else if (variable->kind == HLSPV_RUN_PUSH_CONSTANTS)
        is_ok = make_push_constants(session, resource);
    else if (variable->kind != HLSPV_RUN_SAMPLER && !resource->is_captured)
        is_ok = make_buffer(session, resource);
    if (is_ok && session->request.seed_count)
        resource_seed(session, resource);
    return is_ok ? resource : NULL;
}

/* An array of outputs is as many targets. */
static bool add_targets(RunSession *session, const RunShader *shader,
                        const hlspv_run_variable *variable, const char *name)
{
    bool is_array = variable->type->kind == HLSPV_RUN_ARRAY;
    for (uint32_t i = 0; i < (is_array ? variable->type->count : 1); i++) {
        if (variable->location + i >= MOST_TARGETS || variable->component)
            return run_refuse(session, "'%s' is not the whole of one of %d render targets", name,
                              MOST_TARGETS);
        const char *own = is_array ? run_keep(session, format_new("%s[%u]", name, i)) : name;
        RunResource *target = add_resource(session, shader, variable, own);
        if (!target)
            return false;
        target->location = variable->location + i;
    }
    return true;
}

/* ---- Descriptors ---- */

/* Two stages share a resource that they give one name. A uniform buffer is never written, so each
 * stage has its own, whose layout may differ. */
static RunResource *find_or_add(RunSession *session, const RunShader *shader,
                                const hlspv_run_variable *variable, const char *name)
{
    for (size_t i = 0; variable->kind != HLSPV_RUN_UNIFORM_BUFFER && i < session->resource_count;
         i++) {
        RunResource *other = session->resources[i];
        if (other->variable->kind == variable->kind &&
            other->variable->dimension == variable->dimension && strcmp(other->name, name) == 0 &&
            (other->shader != shader || variables_share_memory(other->variable, variable))) {
            other->is_written |= variable->is_written != 0;
            return other;
        }
    }
    return add_resource(session, shader, variable, name);
}

static bool is_mentioned(const RunSettings *settings, const char *name)
{
    for (size_t i = 0; i < settings->count; i++) {
        if (text_starts_with(settings->items[i].name, name))
            return true;
    }
    return false;
}

static void bind(RunSession *session, const hlspv_run_variable *variable, uint32_t element,
                 const RunResource *resource)
{
    hlspv_run_state *state = &session->state;
    bool is_image = resource_is_image(resource);
    session->descriptors =
        grow_array(session->descriptors, state->descriptor_count, sizeof *session->descriptors);
    session->descriptors[state->descriptor_count++] =
        (hlspv_run_descriptor){.set = variable->set,
                               .binding = variable->binding,
                               .element = element,
                               .bytes = is_image ? NULL : resource->bytes,
                               .size = is_image ? 0 : resource->size,
                               .image = is_image ? &resource->image : NULL,
                               .sampler = &resource->sampler};
    state->descriptors = session->descriptors;
}

/* In an array that is only read, the elements that no flag names share one resource, or with a
 * seed a few, so that a wrong index shows. */
static bool add_descriptors(RunSession *session, const RunShader *shader,
                            const hlspv_run_variable *variable, const char *name)
{
    const RunRequest *request = &session->request;
    uint32_t count = variable->count ? variable->count : DEFAULT_DESCRIPTORS;
    const RunSetting *given = variable->count ? NULL : settings_find(&request->lengths, name);
    if (given && !read_length(session, given, MOST_DESCRIPTORS, &count))
        return false;
    if (count > MOST_DESCRIPTORS - session->state.descriptor_count)
        return run_refuse(session, "with '%s', there are more than %d descriptors", name,
                          MOST_DESCRIPTORS);
    RunResource *rest[SEEDED_DESCRIPTORS] = {0};
    bool is_written = variable->count != 1 && is_memory_written(shader, variable);
    bool varies =
        request->seed_count && variable->count != 1 && !is_mentioned(&request->values, name);
    for (uint32_t i = 0; i < count; i++) {
        char *own = format_new("%s[%u]", name, i);
        bool is_mentioned_alone =
            is_mentioned(&request->values, own) || is_mentioned(&request->lengths, own);
        RunResource *resource;
        if (variable->count != 1 && (is_written || is_mentioned_alone)) {
            resource = find_or_add(session, shader, variable, run_keep(session, own));
        } else if (varies && i < SEEDED_DESCRIPTORS) {
            resource = rest[i] = find_or_add(session, shader, variable, run_keep(session, own));
        } else {
            free(own);
            RunResource **shared = &rest[varies ? i % SEEDED_DESCRIPTORS : 0];
            resource = *shared = *shared ? *shared : find_or_add(session, shader, variable, name);
        }
        if (!resource)
            return false;
        bind(session, variable, i, resource);
    }
    return true;
}

static bool add_variable(RunSession *session, const RunShader *shader,
                         const hlspv_run_variable *variable)
{
    const char *name = variable_name(session, variable);
    bool is_built_in = variable->location == UINT32_MAX;
    bool takes_inputs =
        session->vertex ? shader == session->vertex : session->pixel && session->request.seed_count;
    switch (variable->kind) {
    case HLSPV_RUN_SPECIALIZATION: return true;
    case HLSPV_RUN_PUSH_CONSTANTS: return add_resource(session, shader, variable, name) != NULL;
    case HLSPV_RUN_INPUT:
        return is_built_in || !takes_inputs || add_resource(session, shader, variable, name);
    case HLSPV_RUN_OUTPUT:
        if (!session->pixel)
            return shader != session->vertex || add_resource(session, shader, variable, name);
        return is_built_in || shader != session->pixel ||
               add_targets(session, shader, variable, name);
    default: return add_descriptors(session, shader, variable, name);
    }
}

/* ---- What no variable stands for ---- */

/* A name such as 0x1000 makes a buffer of words at that address. */
static bool add_regions(RunSession *session, const RunSettings *settings)
{
    static const hlspv_run_type word = {.kind = HLSPV_RUN_UNSIGNED, .size = 4};
    static const hlspv_run_type words = {.kind = HLSPV_RUN_ARRAY, .stride = 4, .element = &word};
    static const hlspv_run_variable variable = {.kind = HLSPV_RUN_STORAGE_BUFFER,
                                                .name = "",
                                                .type = &words,
                                                .count = 1,
                                                .is_written = true};
    hlspv_run_state *state = &session->state;
    for (size_t i = 0; i < settings->count; i++) {
        const char *name = settings->items[i].name;
        char *end;
        uint64_t address = strtoull(name, &end, 16);
        bool is_new = text_starts_with(name, "0x") && !*end;
        for (size_t j = 0; j < state->region_count; j++)
            is_new &= session->regions[j].address != address;
        if (!is_new)
            continue;
        const RunResource *resource = add_resource(session, NULL, &variable, name);
        if (!resource)
            return false;
        session->regions =
            grow_array(session->regions, state->region_count, sizeof *session->regions);
        session->regions[state->region_count++] =
            (hlspv_run_region){address, resource->bytes, resource->size};
        state->regions = session->regions;
    }
    return true;
}

static bool add_depth(RunSession *session)
{
    enum { D32_SFLOAT = 126 };
    static const hlspv_run_type depth = {.kind = HLSPV_RUN_FLOAT, .size = 4};
    static const hlspv_run_variable variable = {
        .kind = HLSPV_RUN_OUTPUT, .name = "SV_Depth", .type = &depth};
    RunResource *resource = add_resource(session, NULL, &variable, variable.name);
    if (!resource)
        return false;
    resource->location = UINT32_MAX;
    resource->image.format = D32_SFLOAT;
    for (size_t at = 0; at < resource->size; at += depth.size)
        number_store(&depth, resource->bytes + at, 1);
    return true;
}

bool run_make_resources(RunSession *session)
{
    const RunRequest *request = &session->request;
    for (uint32_t i = 0; i < session->shader_count; i++) {
        const RunShader *shader = &session->shaders[i];
        const hlspv_run_variable *variable;
        for (size_t j = 0; (variable = hlspv_program_variable_at(shader->program, j)) != NULL;
             j++) {
            if (!add_variable(session, shader, variable))
                return false;
        }
    }
    if (!add_regions(session, &request->values) || !add_regions(session, &request->lengths) ||
        (request->tests_depth && !add_depth(session)) || !run_assign(session))
        return false;
    for (size_t i = 0; i < session->resource_count; i++) {
        RunResource *resource = session->resources[i];
        if (resource_is_image(resource) && !texture_upload(session, resource))
            return false;
    }
    return true;
}
