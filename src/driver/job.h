/* The struct behind the public API's `hlspv_job`, and the functions that the driver's files share.
 * A job goes from api.c to run.c, which reads the arguments; to steps.c, which compiles; and to
 * outputs.c and messages.c, which make its results. */
#pragma once

#include "driver/command/command.h"
#include "driver/compilation.h"
#include "driver/files/homes.h"
#include "front/resume/resume.h"
#include "report/report.h"

struct hlspv_job {
    Context context;
    Files files;
    Strings arguments, defaults;
    const char *output_folder; /* null, or ends in a separator */
    Command command;
    CompilationList compilations;
    Workspace *workspace; /* the cache's workspace, if this job has borrowed it */
    hlspv_job *trial;     /* the job in which a replay is being tried */

    Canceller canceller; /* the Context has it only during the run */
    bool has_run, only_plans;
    hlspv_status failure; /* the status to return if there is an error at the current step */
    VEC(hlspv_module) modules;
    VEC(hlspv_output) outputs;
    const char *first_output; /* the first output other than a depfile, as the arguments name it */
    VEC(hlspv_diagnostic) diagnostics;
    VEC(hlspv_extent) extents; /* one for each diagnostic */
    const char *messages;
};

/* run.c: does all that the arguments ask. */
void job_run(hlspv_job *job);

/* How far a compilation goes. */
typedef enum { GOAL_TOKENS, GOAL_AST, GOAL_MODULE } Goal;

/* steps.c: compiles one shader, or the stages of a pipeline, which it leaves in their order. */
void job_compile(hlspv_job *job, CompilationList *stages, Goal goal);

/* parse.c: parses and checks a shader that has been preprocessed, with or without errors. */
void job_parse(hlspv_job *job, Compilation *c);

/* messages.c: fills the diagnostics and the messages, and adds the file that -Fe asks for. */
void job_publish_diagnostics(hlspv_job *job);

/* replay.c: as hlspv_make_replay. The caller destroys the job's trial. */
const hlspv_replay *job_replay(hlspv_job *job, const char *folder, hlspv_saver *save, void *user);

/* texts.c */
/* The compilations' modules, in the form that the reports take. */
Modules modules_of(Context *context, CompilationList compilations);
/* The text of hlspv_text. */
const char *describe(Context *context, CompilationList compilations, hlspv_text_kind kind);
/* The same text. For each of its lines, `lines` gets the line of the main file that it is about, or
 * zero. */
const char *describe_with_lines(Context *context, CompilationList stages, hlspv_text_kind kind,
                                Words *lines);
/* The host header that is to have this path, which is null for standard output. */
void describe_for_host(Context *context, CompilationList compilations, const char *path,
                       Text *text);
const char *describe_semantic(Context *context, const char *semantic, bool is_html);

/* outputs.c: makes the files that the arguments ask for. */
void job_make_outputs(hlspv_job *job, Goal goal);
/* Where an output goes, given the path that the arguments have for it. */
const char *job_output_path(hlspv_job *job, const char *path);
/* The target of the depfile's rule for this shader, or for its pipeline. */
const char *job_target(hlspv_job *job, const Compilation *c);
/* A null path, or "-", is standard output. */
void job_output_text(hlspv_job *job, const char *path, const char *text);

/* contents.c: gives an output the bytes that its kind holds for these compilations. */
void job_fill_output(hlspv_job *job, hlspv_output *output, CompilationList about);
