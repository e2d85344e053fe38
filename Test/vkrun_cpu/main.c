/* vkrun_cpu plays a script of the execution suite on the runner, in the place of a Vulkan driver.
 *
 *     vkrun_cpu --driver          print the version of lavapipe that it stands in for
 *     vkrun_cpu SCRIPT RESULTS    play SCRIPT, and write each read-back to RESULTS
 *
 * A script is a sequence of commands, each of which is described above its function. A read-back is
 * a 32-bit length and that many bytes. One process plays one script, so no object is freed.
 *
 * The suite expects values even of a shader whose behaviour is undefined, so the runner goes on
 * past the faults that a GPU hides. These variables of the environment change how it runs:
 *
 *     VKRUN_CHECKS=all     stop at each such fault
 *     VKRUN_CHECKS=d3d     the same, but allow what Direct3D defines
 *     VKRUN_THREADS=N      use N threads of the host, and not one
 *     VKRUN_WAVE_SIZE=N    use waves of N lanes, and not of lavapipe's 8
 */
#include "vkrun.h"

#include <stdlib.h>
#include <string.h>

enum { LAVAPIPE_WAVE_SIZE = 8 };

static const struct {
    const char *name;
    void (*play)(ScriptPlayer *p);
} commands[] = {
    {"buffer", play_buffer},       {"image", play_image},       {"sampler", play_sampler},
    {"write", play_write},         {"clear", play_clear},       {"copy", play_copy},
    {"read", play_read},           {"pipeline", play_pipeline}, {"shader", play_shader},
    {"bind", play_bind},           {"push", play_push},         {"stream", play_stream},
    {"attribute", play_attribute}, {"target", play_target},     {"depth", play_depth},
    {"viewport", play_viewport},   {"compute", play_compute},   {"graphics", play_graphics},
    {"dispatch", play_dispatch},   {"draw", play_draw},
};

static void play(ScriptPlayer *p, const char *command)
{
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        if (!strcmp(commands[i].name, command)) {
            commands[i].play(p);
            return;
        }
    }
    die("unknown command '%s'", command);
}

static uint32_t allowed_faults(const char *checks)
{
    if (!checks || !*checks)
        return 1U << HLSPV_FAULT_INDEX | 1U << HLSPV_FAULT_OUTSIDE | 1U << HLSPV_FAULT_UNSET |
               1U << HLSPV_FAULT_RACE | 1U << HLSPV_FAULT_BARRIER | 1U << HLSPV_FAULT_DIVISION |
               1U << HLSPV_FAULT_NON_UNIFORM;
    if (!strcmp(checks, "d3d"))
        return 1U << HLSPV_FAULT_OUTSIDE;
    if (strcmp(checks, "all") != 0)
        die("VKRUN_CHECKS is 'all' or 'd3d', and not '%s'", checks);
    return 0;
}

static hlspv_run_state settings_of_environment(void)
{
    const char *threads = getenv("VKRUN_THREADS"), *lanes = getenv("VKRUN_WAVE_SIZE");
    return (hlspv_run_state){.wave_size =
                                 lanes ? (uint32_t)strtoul(lanes, NULL, 10) : LAVAPIPE_WAVE_SIZE,
                             .thread_count = threads ? (uint32_t)strtoul(threads, NULL, 10) : 1,
                             .allowed = allowed_faults(getenv("VKRUN_CHECKS"))};
}

int main(int argc, char **argv)
{
    static ScriptPlayer player;

    if (argc == 2 && !strcmp(argv[1], "--driver"))
        return puts("hlspv's runner, in the place of lavapipe 26.2.3") == EOF;
    if (argc != 3)
        die("usage: vkrun_cpu --driver | vkrun_cpu SCRIPT RESULTS");

    ScriptData script = read_file(argv[1]);
    player.script = (char *)script.bytes;
    player.settings = settings_of_environment();
    player.settings.regions = player.regions;
    player.runner = hlspv_runner_create();
    if (!player.runner)
        die("out of memory");
    player.results = fopen(argv[2], "wb");
    if (!player.results)
        die("cannot write %s", argv[2]);
    for (const char *command; (command = next_command(&player));)
        play(&player, command);
    if (fclose(player.results))
        die("cannot write %s", argv[2]);
    hlspv_runner_destroy(player.runner);
    free(script.bytes);
    return 0;
}
