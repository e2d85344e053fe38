/* Dispatches or draws, and shows what happens on the way: printf, the trace, and progress. */

#include "programs/cli/run/session.h"

#include <string.h>

enum { PICTURE_SIDE = 256, PRINTED_SIDE = 4, TRACE_COLUMN = 60, MOST_ATTRIBUTES = 64 };
enum { TRIANGLE_LIST = 3, TRIANGLE_STRIP = 4, DEPTH_LESS = 1, DEPTH_ALWAYS = 7 };

/* ---- How much to run ---- */

static bool has_storage_texture(const hlspv_program *program)
{
    const hlspv_run_variable *variable;
    for (size_t i = 0; (variable = hlspv_program_variable_at(program, i)) != NULL; i++) {
        if (variable->kind == HLSPV_RUN_STORAGE_IMAGE && variable->dimension != RUN_DIM_BUFFER)
            return true;
    }
    return false;
}

/* Without --size, a picture is as large as the first PNG that is read. */
static bool choose_picture_size(RunSession *session)
{
    RunRequest *request = &session->request;
    PngPicture picture = {NULL, PICTURE_SIDE, PICTURE_SIDE};
    for (size_t i = 0; i < request->values.count && !picture.pixels; i++) {
        const char *value = request->values.items[i].value;
        if (value[0] == '@' && path_has_ending(value, ".png") &&
            !picture_read(session, value + 1, &picture))
            return false;
    }
    memcpy(request->size, (uint32_t[]){picture.width, picture.height, 1}, sizeof request->size);
    return true;
}

/* The groups cover the storage textures, or else the textures are as large as the dispatch. */
static void choose_groups(RunSession *session, uint64_t threads[3])
{
    RunRequest *request = &session->request;
    uint32_t group[3];
    hlspv_program_group_size(session->compute->program, group);
    bool covers = request->size[0] && has_storage_texture(session->compute->program);
    for (int axis = 0; axis < 3; axis++) {
        if (!request->groups[axis])
            request->groups[axis] = covers ? (request->size[axis] - 1) / group[axis] + 1 : 1;
        threads[axis] = MIN((uint64_t)request->groups[axis] * group[axis], UINT32_MAX);
        if (!request->size[axis])
            request->size[axis] = (uint32_t)threads[axis];
    }
}

bool run_choose_extents(RunSession *session)
{
    RunRequest *request = &session->request;
    if (session->compute && (request->vertex_count || request->instance_count ||
                             request->is_strip || request->tests_depth))
        return run_refuse(session, "--vertices, --instances, --strip and --depth are for drawing, "
                                   "and this is a compute shader");
    if (!session->vertex && (request->vertex_count || request->instance_count || request->is_strip))
        return run_refuse(session,
                          "--vertices, --instances and --strip need a vertex shader\n"
                          "  help: --stage vs_6_0 VS FILE --stage ps_6_0 PS FILE gives both");
    if (!session->compute && request->groups[0])
        return run_refuse(session, "--dispatch is for a compute shader; --size gives the pixels");
    if (request->images.count && !request->size[0] && !request->groups[0] &&
        !choose_picture_size(session))
        return false;
    if (!session->compute && !request->size[0])
        memcpy(request->size, (uint32_t[]){PRINTED_SIDE, PRINTED_SIDE, 1}, sizeof request->size);

    uint64_t threads[3] = {request->size[0], request->size[1], 1};
    if (session->compute)
        choose_groups(session, threads);
    session->thread_count = MIN(MIN(threads[0] * threads[1], UINT32_MAX) * threads[2], UINT32_MAX);
    const uint32_t *traced = session->state.traced_thread;
    if (request->traces && (session->compute || session->pixel) &&
        (traced[0] >= threads[0] || traced[1] >= threads[1] || traced[2] >= threads[2]))
        return run_refuse(
            session, "--trace %u,%u,%u is outside the %ux%ux%u that run\n  help: %s gives more",
            traced[0], traced[1], traced[2], (uint32_t)threads[0], (uint32_t)threads[1],
            (uint32_t)threads[2], session->compute ? "--dispatch" : "--size");
    return true;
}

/* ---- What is shown on the way ---- */

/* With --json, standard output holds the object and nothing else. */
static String *commentary(RunSession *session)
{
    return session->request.is_json ? &session->outcome.errors : &session->outcome.output;
}

static void show_print(void *user, const hlspv_run_site *site, const char *words)
{
    (void)site;
    String *text = commentary(user);
    do {
        size_t length = strcspn(words, "\n");
        print_visible(text, words, length);
        string_print(text, "\n");
        words += length + (words[length] == '\n');
    } while (*words);
    run_flush(user);
}

static void show_assignment(void *user, const hlspv_run_assignment *assignment)
{
    RunSession *session = user;
    const hlspv_run_site *site = &assignment->site;
    String *text = commentary(session);
    size_t length = 0, start = text->length;
    const char *line = source_line(&session->traced, site, &length);
    if (site->file) {
        print_visible(text, site->file, strlen(site->file));
        string_print(text, ":%u: ", site->line);
    }
    if (line) {
        size_t indent = strspn(line, " \t");
        print_visible(text, line + indent, length - indent);
        size_t used = MIN(text->length - start, TRACE_COLUMN);
        string_print(text, "%*s // ", (int)(TRACE_COLUMN - used), "");
    }
    const char *name = without_varying_prefix(assignment->name);
    session->has_traced = true;
    print_visible(text, name, strlen(name));
    string_print(text, " = ");
    value_print(text, assignment->type, assignment->bytes, assignment->type->size);
    string_print(text, "\n");
    run_flush(session);
}

static int show_progress(void *user, uint64_t done, uint64_t total)
{
    enum { INTERVAL = 250 * 1000 * 1000 };
    RunSession *session = user;
    uint64_t now = platform_now();
    if (now - session->progress_time >= INTERVAL && total) {
        String line = {0};
        string_print(&line, "\rrunning: %d%%", (int)(100.0 * (double)done / (double)total));
        print_errors(line.bytes);
        string_free(&line);
        session->progress_time = now;
        session->shows_progress = true;
    }
    return 0;
}

/* ---- Drawing and dispatching ---- */

/* Adds an attribute for each scalar or vector of the input, at the locations that follow. */
static bool add_attributes(const RunResource *input, const hlspv_run_type *type, size_t offset,
                           uint32_t *location, hlspv_run_draw *draw, hlspv_run_attribute *list)
{
    bool is_vector = type->kind == HLSPV_RUN_VECTOR;
    if (!is_vector && !type_is_number(type)) {
        for (size_t i = 0; i < part_count(type, input->size); i++) {
            size_t place = offset;
            const hlspv_run_type *part = part_at(type, i, &place);
            if (!add_attributes(input, part, place, location, draw, list))
                return false;
        }
        return true;
    }
    if (draw->attribute_count == MOST_ATTRIBUTES || offset > input->size)
        return false;
    list[draw->attribute_count++] = (hlspv_run_attribute){
        .location = *location,
        .format = plain_format(is_vector ? type->element : type, is_vector ? type->count : 1),
        .bytes = input->bytes + offset,
        .size = input->size - offset,
        .stride = input->type.stride};
    *location += type->size > 16 ? 2 : 1;
    return true;
}

static size_t vertices_in(const RunResource *resource)
{
    bool is_input = resource->variable->kind == HLSPV_RUN_INPUT;
    return is_input ? part_count(&resource->type, resource->size) : 0;
}

static uint32_t choose_vertex_count(const RunSession *session)
{
    size_t count = 0;
    for (size_t i = 0; i < session->resource_count; i++) {
        if (!session->resources[i]->has_default_length)
            count = MAX(count, vertices_in(session->resources[i]));
    }
    uint32_t given = session->request.vertex_count;
    return given ? given : count > 1 ? (uint32_t)count : 3;
}

/* An input that has its default values, or just one, repeats them for as many vertices as run. */
static bool extend_input(RunSession *session, RunResource *input, uint32_t count)
{
    size_t present = vertices_in(input), stride = input->type.stride;
    if (present >= count)
        return true;
    if (!present || (!input->has_default_length && present != 1))
        return run_refuse(session, "'%s' has values for %zu vertices, but %u are drawn",
                          input->name, present, count);
    unsigned char *bytes = run_allocate(session, input->name, count, stride);
    for (size_t i = 0; bytes && i < count; i++)
        memcpy(bytes + i * stride, input->bytes + i % present * stride, stride);
    input->bytes = bytes;
    input->size = count * stride;
    return bytes != NULL;
}

static bool add_captures(RunSession *session, hlspv_run_draw *draw)
{
    hlspv_run_capture *captures =
        run_keep(session, must_allocate_zeros(session->resource_count + 1, sizeof *captures));
    uint64_t count = (uint64_t)draw->vertex_count * draw->instance_count;
    draw->captures = captures;
    for (size_t i = 0; i < session->resource_count; i++) {
        RunResource *output = session->resources[i];
        const hlspv_run_type *type = output->variable->type;
        if (!output->is_captured)
            continue;
        output->type =
            (hlspv_run_type){.kind = HLSPV_RUN_ARRAY, .stride = type->size, .element = type};
        output->bytes = run_allocate(session, output->name, count, type->size);
        if (!output->bytes)
            return false;
        output->size = (size_t)count * type->size;
        captures[draw->capture_count++] =
            (hlspv_run_capture){output->variable, output->bytes, output->size};
    }
    return true;
}

/* A seeded pixel shader alone covers a slanted surface, and no depth that it writes hides its
 * colours. Its distance, its side and its number are inputs too, so they go by the seed. A w that
 * is a power of two leaves the other inputs as they are. */
static void seed_cover(hlspv_run_draw *draw, uint32_t seed)
{
    draw->cover_w = (float)(1U << seed % 4);
    draw->is_cover_back = seed % 5 >= 3;
    draw->cover_primitive = seed % 7;
    memcpy(draw->corner_depths, (float[]){0.25F, 0.875F, 0.5F}, sizeof draw->corner_depths);
    draw->depth_compare = DEPTH_ALWAYS;
}

static bool draw_triangles(RunSession *session)
{
    const RunRequest *request = &session->request;
    hlspv_run_attribute attributes[MOST_ATTRIBUTES];
    hlspv_run_draw draw = {
        .vertex = session->vertex ? session->vertex->program : NULL,
        .pixel = session->pixel ? session->pixel->program : NULL,
        .attributes = attributes,
        .topology = request->is_strip ? TRIANGLE_STRIP : TRIANGLE_LIST,
        .vertex_count = choose_vertex_count(session),
        .instance_count = MAX(request->instance_count, 1),
        .depth_compare = DEPTH_LESS,
        .writes_depth = request->tests_depth,
        .is_front_clockwise = true,
        .viewport = {0, 0, (float)request->size[0], (float)request->size[1], 0, 1},
        .width = request->size[0],
        .height = request->size[1]};
    if (request->seed_count && !session->vertex)
        seed_cover(&draw, request->seeds[0].number);
    if (!add_captures(session, &draw))
        return false;
    for (size_t i = 0; i < session->resource_count; i++) {
        RunResource *resource = session->resources[i];
        uint32_t location = resource->variable->location;
        if (resource->variable->kind == HLSPV_RUN_OUTPUT && !resource->is_captured)
            *(resource->location == UINT32_MAX ? &draw.depth : &draw.targets[resource->location]) =
                &resource->image;
        if (resource->variable->kind != HLSPV_RUN_INPUT)
            continue;
        if (!extend_input(session, resource, draw.vertex_count))
            return false;
        if (!add_attributes(resource, resource->type.element, 0, &location, &draw, attributes))
            return run_refuse(session, "the vertex inputs take more than %d locations",
                              MOST_ATTRIBUTES);
    }
    return !hlspv_runner_draw(session->runner, &draw, &session->state) || run_blame(session);
}

static bool dispatch_groups(RunSession *session)
{
    const uint32_t *groups = session->request.groups;
    return !hlspv_runner_dispatch(session->runner, session->compute->program, &session->state,
                                  groups[0], groups[1], groups[2]) ||
           run_blame(session);
}

bool run_execute(RunSession *session)
{
    hlspv_run_state *state = &session->state;
    state->user = session;
    state->print = session->is_silent ? NULL : show_print;
    state->trace = session->request.traces ? show_assignment : NULL;
    if (session->is_console && platform_is_terminal(STREAM_ERRORS))
        state->progress = show_progress;
    session->traced.folder = session->folder;
    session->progress_time = platform_now();
    run_flush(session);
    bool is_done = session->compute ? dispatch_groups(session) : draw_triangles(session);
    if (is_done && session->request.traces && !session->has_traced)
        string_print(&session->outcome.errors,
                     "hlspv: warning: the trace is empty, since that thread did not run, set no "
                     "variable, or is in a module without names\n");
    return is_done;
}
