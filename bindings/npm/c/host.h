/* What the module asks of JavaScript. host.js links these, and src/host.ts answers them. */
#pragma once

#include "hlspv/hlspv.h"

#include <stdbool.h>

/* After HOST_OTHER, host_last_problem has the words. */
typedef enum { HOST_OK, HOST_ABSENT, HOST_DENIED, HOST_EXISTS, HOST_OTHER } HostResult;

/* Fills ten numbers, in the order of FileFacts. */
HostResult host_examine(const char *path, uint64_t *facts);
HostResult host_read(const char *path, double offset, void *bytes, size_t *size);
/* Each name ends with a zero, and an empty one ends the list. It is to be freed. */
HostResult host_list(const char *folder, char **names);
/* Makes a new file. If `model` is not null, it has the permissions, the owner and the group. */
HostResult host_create(const char *path, const void *bytes, size_t size, const uint32_t *model);
HostResult host_overwrite(const char *path, const void *bytes, size_t size);
HostResult host_rename(const char *from, const char *to);
HostResult host_remove(const char *path);
HostResult host_make_folder(const char *path);
HostResult host_print(int stream, const void *bytes, size_t size);
HostResult host_read_input(void *bytes, size_t *size);
bool host_is_terminal(int stream);
double host_milliseconds(void);

/* Each of these texts is to be freed, and is null if there is none. */
char *host_follow_link(const char *path);
char *host_resolve(const char *path);
char *host_variable(const char *name);
char *host_program(void);
char *host_last_problem(void);

/* Pixels are four bytes each, and `shape` is the width and the height. Results are to be freed. */
HostResult host_decode_picture(const void *bytes, size_t size, uint32_t *shape, void **pixels);
HostResult host_encode_picture(const void *pixels, const uint32_t *shape, void **bytes,
                               size_t *size);

hlspv_answer host_find_file(hlspv_job *job, const hlspv_file_request *request);

/* The result as a problem of platform.h. Its words last until the next one. */
const char *host_problem(HostResult result);
