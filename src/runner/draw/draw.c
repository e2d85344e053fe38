/* hlspv_runner_draw: checks the request, sets up the stages, and starts the draw. */
#include "base/arithmetic/float_state.h"
#include "runner/draw/drawing.h"

#include <stdlib.h>

static bool refuse(const Drawing *drawing, const char *subject, const char *flaw)
{
    fault_raise(drawing->record, HLSPV_FAULT_REFUSED, NULL, NULL, "%s %s", subject, flaw);
    return false;
}

static bool attach(const Drawing *drawing, ImageLevel *level, const hlspv_run_image *image,
                   bool is_depth)
{
    if (!image)
        return true;
    const char *subject = is_depth ? "the depth buffer" : "a target", *flaw = image_flaw(image);
    if (flaw)
        return refuse(drawing, subject, flaw);
    *level = image_level(image, 0);
    if (texel_is_depth(level->format) != is_depth || level->format->widths[0] > 32)
        return refuse(drawing, subject, "has a format that does not suit it");
    if (image->width < drawing->request->width || image->height < drawing->request->height)
        return refuse(drawing, subject, "is smaller than the area that is drawn");
    return true;
}

static bool set_up_output(Drawing *drawing)
{
    enum { LAST_COMPARE_OP = 7 };
    const hlspv_run_draw *request = drawing->request;
    const float whole[6] = {0, 0, (float)request->width, (float)request->height, 0, 1};
    if (!raster_viewport(&drawing->viewport, request->vertex ? request->viewport : whole,
                         request->width, request->height))
        return refuse(drawing, "the viewport or the area", "is too large");
    if (request->depth && request->depth_compare > LAST_COMPARE_OP)
        return refuse(drawing, "the depth test", "has an unknown comparison");
    for (uint32_t i = 0; i < MOST_TARGETS; i++) {
        if (!attach(drawing, &drawing->targets[i], request->targets[i], false))
            return false;
    }
    drawing->tests_early =
        !request->pixel ||
        module_execution_mode(&request->pixel->module, SpvExecutionModeEarlyFragmentTests);
    return attach(drawing, &drawing->depth, request->depth, true);
}

static bool set_up_stage(Drawing *drawing, DrawStage *stage, const hlspv_program *program,
                         uint32_t model)
{
    if (!program)
        return true;
    if (program->module.model != model)
        return refuse(drawing,
                      model == SpvExecutionModelVertex ? "the vertex shader" : "the pixel shader",
                      "is an entry point of another stage");
    stage->machine = machine_create(program, drawing->state, drawing->record);
    if (!stage->machine)
        return false;
    stage->machine->drawing = drawing;
    stage->wave = wave_create(stage->machine);
    return stage->wave && signature_read(&stage->inputs, stage->machine, HLSPV_RUN_INPUT) &&
           signature_read(&stage->outputs, stage->machine, HLSPV_RUN_OUTPUT);
}

bool drawing_tick(Drawing *drawing)
{
    enum { TICKS_BETWEEN_REPORTS = 64 };
    /* Either machine also reports by itself, from a wave that runs long. */
    Machine *first = drawing->vertex.machine ? drawing->vertex.machine : drawing->pixel.machine;
    Machine *last = drawing->pixel.machine ? drawing->pixel.machine : first;
    first->work_done = last->work_done = drawing->done;
    first->work_total = last->work_total = drawing->total;
    return drawing->ticks++ % TICKS_BETWEEN_REPORTS || machine_report_progress(first);
}

static bool run_drawing(Drawing *drawing)
{
    const hlspv_run_draw *request = drawing->request;
    if (!request->vertex && !request->pixel)
        return refuse(drawing, "the draw", "has no shader");
    return set_up_stage(drawing, &drawing->vertex, request->vertex, SpvExecutionModelVertex) &&
           set_up_stage(drawing, &drawing->pixel, request->pixel, SpvExecutionModelFragment) &&
           set_up_output(drawing) &&
           (request->vertex ? draw_vertices(drawing) : draw_cover(drawing));
}

const hlspv_fault *hlspv_runner_draw(hlspv_runner *runner, const hlspv_run_draw *draw,
                                     const hlspv_run_state *state)
{
    runner->record.is_raised = false;
    Drawing *drawing = calloc(1, sizeof *drawing);
    if (!drawing) {
        fault_raise(&runner->record, HLSPV_FAULT_LIMIT, NULL, NULL, "out of memory");
        return fault_of(&runner->record);
    }
    drawing->request = draw;
    drawing->state = state;
    drawing->record = &runner->record;

    FloatState kept;
    float_state_reset(&kept);
    run_drawing(drawing);
    float_state_restore(&kept);

    machine_destroy(drawing->vertex.machine);
    machine_destroy(drawing->pixel.machine);
    free(drawing);
    return fault_of(&runner->record);
}
