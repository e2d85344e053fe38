/* Reports what a run wrote: as lines of text, as JSON, or as PNG files. */

#include "programs/cli/run/session.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_JOINED = 4, FLUSHED_SIZE = 1 << 16 };

/* ---- Pictures ---- */

/* With no name, this is the first render target, or else the first storage texture. */
static RunResource *find_picture(const RunSession *session, const char *name)
{
    RunResource *found = NULL;
    for (size_t i = 0; i < session->resource_count; i++) {
        RunResource *resource = session->resources[i];
        const char *rest = *name ? after_resource_name(resource, name) : "";
        if (!resource->is_written || !resource_is_picture(resource) || !rest || *rest)
            continue;
        bool is_target =
            resource->variable->kind == HLSPV_RUN_OUTPUT && resource->location != UINT32_MAX;
        if (!found || (is_target && (found->variable->kind != HLSPV_RUN_OUTPUT ||
                                     resource->location < found->location)))
            found = resource;
    }
    return found;
}

bool run_choose_images(RunSession *session)
{
    const RunSettings *images = &session->request.images;
    for (size_t i = 0; i < images->count; i++) {
        const char *name = images->items[i].name;
        RunResource *picture = find_picture(session, name);
        if (!picture)
            return run_refuse(session,
                              "--image needs a render target or a storage texture%s%s%s, and the "
                              "shader writes none",
                              *name ? " named '" : "", name, *name ? "'" : "");
        picture->is_saved = session->is_console;
    }
    return true;
}

static bool save_pictures(RunSession *session)
{
    const RunSettings *images = &session->request.images;
    hlspv_output *files = run_keep(session, must_allocate_zeros(images->count + 1, sizeof *files));
    for (size_t i = 0; i < images->count; i++) {
        files[i].path = images->items[i].value;
        files[i].bytes =
            texture_to_png(session, find_picture(session, images->items[i].name), &files[i].size);
        if (!files[i].bytes)
            return false;
    }
    platform_defer_interrupts();
    bool is_written = write_files(files, images->count, false, &session->outcome.errors);
    platform_allow_interrupts();
    if (!is_written)
        session->outcome.status = EXIT_USAGE;
    return is_written;
}

/* ---- Values ---- */

/* How many bytes to show, from the value's start. A buffer of the default length is mostly room to
 * spare, so it is cut after its last byte that is not zero, but keeps an element for each thread.
 */
static size_t shown_size(const RunSession *session, const RunResource *resource)
{
    size_t size = resource->size - MIN(resource->offset, resource->size), start = 0;
    if (!resource->has_default_length || session->request.seed_count)
        return size;
    const hlspv_run_type *array = &resource->type;
    if (array->kind == HLSPV_RUN_STRUCT)
        array = part_at(array, array->count - 1, &start);
    uint64_t least = start + session->thread_count * array->stride;
    while (size > least && !resource->bytes[resource->offset + size - 1])
        size--;
    return start + (size_t)round_up(size - start, array->stride);
}

void print_element_index(String *text, const RunResource *resource, size_t first, size_t last)
{
    const hlspv_run_image *image = &resource->image;
    bool is_picture = resource_is_picture(resource);
    size_t width = is_picture ? image->width : SIZE_MAX, row = first / width;
    string_print(text, "[%zu", first % width);
    if (last > first)
        string_print(text, "..%zu", last % width);
    bool is_line =
        resource->variable->kind != HLSPV_RUN_OUTPUT && resource->variable->dimension == RUN_DIM_1D;
    if (is_picture && !is_line)
        string_print(text, ", %zu", row % image->height);
    if (is_picture && (image->depth > 1 || image->layers > 1))
        string_print(text, ", %zu", row / image->height);
    string_print(text, "]");
}

/* Each element has a line, but a long run of equal ones in a row shares one. Not so with a seed,
 * where the reader looks for the one that a comparison named. */
static void print_elements(RunSession *session, const RunResource *resource, size_t size)
{
    String *text = &session->outcome.output;
    const unsigned char *bytes = resource->bytes + resource->offset;
    size_t count = part_count(&resource->type, size), stride = resource->type.stride;
    size_t width = resource_is_picture(resource) ? resource->image.width : SIZE_MAX;
    for (size_t i = 0, end; i < count; i = end) {
        end = i + 1;
        while (end < count && end % width && !session->request.seed_count &&
               memcmp(bytes + i * stride, bytes + end * stride, stride) == 0)
            end++;
        end = end - i < LEAST_JOINED ? i + 1 : end;
        print_visible(text, resource->name, strlen(resource->name));
        print_element_index(text, resource, i, end - 1);
        string_print(text, " = ");
        value_print(text, resource->type.element, bytes + i * stride, stride);
        string_print(text, "\n");
        if (text->length > FLUSHED_SIZE)
            run_flush(session);
    }
}

static void print_resource(RunSession *session, const RunResource *resource, bool is_first)
{
    String *text = &session->outcome.output;
    const hlspv_run_type *type = &resource->type;
    const unsigned char *bytes = resource->bytes + resource->offset;
    size_t size = shown_size(session, resource);
    bool is_array = type->kind == HLSPV_RUN_ARRAY && !type->count;
    if (session->request.is_json) {
        string_print(text, "%s\n  ", is_first ? "" : ",");
        string_add_json(text, resource->name);
        string_print(text, ": %s", is_array ? "" : "[");
        value_print_json(text, type, bytes, size);
        string_print(text, "%s", is_array ? "" : "]");
    } else if (is_array) {
        print_elements(session, resource, size);
    } else {
        print_visible(text, resource->name, strlen(resource->name));
        string_print(text, " = ");
        value_print(text, type, bytes, size);
        string_print(text, "\n");
    }
}

void run_download(RunSession *session)
{
    for (size_t i = 0; i < session->resource_count; i++) {
        if (session->resources[i]->is_written && resource_is_image(session->resources[i]))
            texture_download(session->resources[i]);
    }
}

bool run_report(RunSession *session)
{
    run_download(session);
    if (session->is_console && !save_pictures(session))
        return false;
    bool is_json = session->request.is_json, is_first = true;
    string_print(&session->outcome.output, "%s", is_json ? "{" : "");
    for (size_t i = 0; i < session->resource_count; i++) {
        const RunResource *resource = session->resources[i];
        if (resource->is_written && resource->bytes && !resource->is_saved) {
            print_resource(session, resource, is_first);
            is_first = false;
        }
    }
    string_print(&session->outcome.output, "%s", !is_json ? "" : is_first ? "}\n" : "\n}\n");
    return true;
}
