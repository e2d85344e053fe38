/* Reads a file or standard input as the compiler would, whatever its encoding. */
#pragma once

#include "hlspv/hlspv.h"
#include "programs/client/strings.h"

/* A job's reader, which supplies standard input as the file "-". It keeps the input in the String
 * `user`, since several stages of a pipeline may name that file. */
hlspv_answer read_standard_input(void *user, hlspv_job *job, const hlspv_file_request *request);
/* The text of a file, or of standard input for "-", to be freed. If it cannot be read, the
 * result is null and `errors` says why. */
char *read_text(const char *path, String *errors);
/* Appends the bytes of a file as they are. Returns a problem, as platform.h's functions do. */
const char *read_bytes(const char *path, String *bytes);
