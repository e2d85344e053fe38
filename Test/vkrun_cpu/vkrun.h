/* What the files of vkrun_cpu share. main.c describes the program. */
#ifndef VKRUN_H
#define VKRUN_H

#include <hlspv/run.h>

#include <stdbool.h>
#include <stdio.h>

enum {
    MOST_OBJECTS = 512,
    MOST_DESCRIPTORS = 1 << 16,
    MOST_STREAMS = 32,
    MOST_ATTRIBUTES = 32,
    MOST_TARGETS = 8,
    PUSH_CONSTANT_BYTES = 128,
};

typedef struct {
    uint8_t *bytes;
    size_t size;
} ScriptData;

/* A buffer, an image or a sampler. Object 0 stays empty: it is the null descriptor. */
typedef struct {
    enum { OBJECT_NULL, OBJECT_BUFFER, OBJECT_IMAGE, OBJECT_SAMPLER } kind;
    ScriptData memory;
    size_t view_size; /* how much of a buffer the shaders see */
    uint32_t texel_size;
    hlspv_run_image image; /* of a buffer, its texels as one row */
    hlspv_run_sampler sampler;
} ScriptObject;

typedef struct {
    const ScriptObject *buffer;
    uint32_t stride;
} ScriptStream;

/* What the commands since the last `pipeline` have described. */
typedef struct {
    const hlspv_program *compute;
    hlspv_run_draw draw;
    hlspv_run_descriptor descriptors[MOST_DESCRIPTORS];
    hlspv_run_attribute attributes[MOST_ATTRIBUTES];
    ScriptStream streams[MOST_STREAMS];
    uint8_t push_constants[PUSH_CONSTANT_BYTES];
    uint32_t descriptor_count, target_count, viewport_count;
} ScriptPipeline;

typedef struct {
    char *script; /* what is left of it */
    FILE *results;
    hlspv_runner *runner;
    hlspv_run_state settings; /* all of a run's state that no pipeline changes */
    ScriptObject objects[MOST_OBJECTS];
    hlspv_run_region regions[MOST_OBJECTS]; /* of the buffers, as `settings` names them */
    ScriptPipeline pipeline;
} ScriptPlayer;

/* script.c. Each function ends the process with a message where it cannot do its job. */
_Noreturn void die(const char *format, ...);
_Noreturn void refuse(const char *feature);
void *allocate(size_t size);
size_t below(size_t index, size_t limit);
ScriptData read_file(const char *path);
/* Null at the script's end. */
char *next_command(ScriptPlayer *p);
char *next_word(ScriptPlayer *p);
uint32_t next_number(ScriptPlayer *p);
float next_float(ScriptPlayer *p);
ScriptObject *next_object(ScriptPlayer *p);
ScriptData next_data(ScriptPlayer *p);
/* Reads data of at most `size` bytes into `to`. */
void next_data_into(ScriptPlayer *p, void *to, size_t size);

/* objects.c */
void play_buffer(ScriptPlayer *p);
void play_image(ScriptPlayer *p);
void play_sampler(ScriptPlayer *p);
void play_write(ScriptPlayer *p);
void play_clear(ScriptPlayer *p);
void play_copy(ScriptPlayer *p);
void play_read(ScriptPlayer *p);

/* pipeline.c */
void play_pipeline(ScriptPlayer *p);
void play_shader(ScriptPlayer *p);
void play_bind(ScriptPlayer *p);
void play_push(ScriptPlayer *p);
void play_stream(ScriptPlayer *p);
void play_attribute(ScriptPlayer *p);
void play_target(ScriptPlayer *p);
void play_depth(ScriptPlayer *p);
void play_viewport(ScriptPlayer *p);
void play_compute(ScriptPlayer *p);
void play_graphics(ScriptPlayer *p);
void play_dispatch(ScriptPlayer *p);
void play_draw(ScriptPlayer *p);

#endif
