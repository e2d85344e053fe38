/* The C that the Python package loads through ctypes. It uses nothing of Python, so one build
 * serves every version. It does the two things that Python cannot: a whole compilation in one
 * foreign call, and a call on a stack that is known to be large enough. */
#ifndef HLSPV_PYTHON_GLUE_H
#define HLSPV_PYTHON_GLUE_H

#include <hlspv/run.h>
#include <stdbool.h>

/* stack.c: calls `work` on this thread if its stack has room for a job, and otherwise waits for it
 * on a new one. False if that cannot be started. */
bool call_with_room(void (*work)(void *), void *argument);

/* compile.c: a session is a cache, the job that is being set up, and the reply to the last. */
typedef struct GlueSession GlueSession;

/* Returns one more than an hlspv_answer. Anything else stops the job. */
typedef int GlueReader(const char *path);

enum { GLUE_REFLECTS = 1, GLUE_HAS_READER = 2, GLUE_REREADS = 4 };

HLSPV_API GlueSession *glue_create(GlueReader *reader);
HLSPV_API void glue_destroy(GlueSession *session);
HLSPV_API void glue_add_file(GlueSession *session, const char *path, const void *bytes,
                             size_t size);
/* Runs the job. `request` is `count` strings, each ended by a zero: default flags, a command line,
 * and then arguments. If `source` is not null, it is the file that the last of those names. Returns
 * the capacity of the reply, which moves only when that grows, or zero if there is no memory. */
HLSPV_API size_t glue_compile(GlueSession *session, const char *request, size_t count,
                              const void *source, size_t source_size, int options);
HLSPV_API const void *glue_reply(const GlueSession *session);

/* run.c: the runner's calls that may need much stack. Each returns false if it could not be made.
 * The fault, if any, is then the runner's. */
HLSPV_API bool glue_load(hlspv_runner *runner, const uint32_t *words, size_t word_count,
                         const char *entry, const hlspv_specialization *constants,
                         size_t constant_count, const hlspv_program **program);
HLSPV_API bool glue_dispatch(hlspv_runner *runner, const hlspv_program *program,
                             const hlspv_run_state *state, const uint32_t groups[3]);
HLSPV_API bool glue_draw(hlspv_runner *runner, const hlspv_run_draw *draw,
                         const hlspv_run_state *state);
/* A state's `progress`, whose `user` is an int that another thread sets. A callback in Python would
 * wait for the interpreter's lock after each group. */
HLSPV_API int glue_is_cancelled(void *user, uint64_t done, uint64_t total);

#endif
