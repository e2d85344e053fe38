/* A file named hlspv.flags gives flags to the shaders of its folder and of those below. The
 * language server, `hlspv golden` and `hlspv test` all read it through this header. */
#pragma once

#include "programs/client/strings.h"

#define PROJECT_FLAGS_NAME "hlspv.flags"

/* The paths in the file start from its own folder. They are rewritten for a job that runs in one of
 * these. */
typedef enum { RUNS_BESIDE_SHADER, RUNS_IN_WORKING_FOLDER } JobFolder;

/* All zeros is what a shader with no such file has. */
typedef struct {
    char *path;         /* of the nearest such file, or null */
    String line;        /* the flags, quoted; empty if there are errors */
    String errors;      /* as the command would print them */
    bool names_profile; /* -T is among them */
    StringList sought;  /* each path that was read, or at which a nearer file would be */
} ProjectFlags;

/* The shader may also be a folder, with a separator at its end. */
ProjectFlags project_flags_read(const char *shader, JobFolder job_folder);
/* Returns, to be freed, the command line with the flags put before its own, which so override them.
 * A line in glslang's or glslc's syntax is left as it is. */
char *project_flags_apply(const char *flags, const char *line);
void project_flags_free(ProjectFlags *flags);

/* Whether the argument is -T, in any of its spellings. */
bool is_profile_flag(const char *argument);
