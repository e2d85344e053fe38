/* What the programs share. It reaches the compiler through the public API alone. */
#pragma once

#include "base/path.h"
#include "hlspv/hlspv.h"
#include "platform/platform.h"

#include <stdarg.h>

typedef enum { EXIT_OK, EXIT_WRONG, EXIT_USAGE } ExitStatus;

/* ---- strings.c: memory from malloc. The process ends if there is none. ---- */

/* All zeros is empty. Otherwise the bytes end in a zero. */
typedef struct {
    char *bytes;
    size_t length, capacity;
} String;

/* Owns its strings. */
typedef struct {
    char **items;
    size_t count;
} StringList;

void *must_reallocate(void *memory, size_t size);
void *must_allocate_zeros(size_t count, size_t size);
/* Makes room for one more item in an array that holds `count`. */
void *grow_array(void *items, size_t count, size_t item_size);

void string_add(String *string, const char *bytes, size_t length);
void string_print(String *string, const char *format, ...) PRINTF_LIKE(2, 3);
void string_print_list(String *string, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
const char *string_text(const String *string);
void string_free(String *string);
char *format_new(const char *format, ...) PRINTF_LIKE(1, 2);

void list_add(StringList *list, char *item);
void list_sort(StringList *list);
/* The list is sorted. */
bool list_has(const StringList *list, const char *item);
void list_free(StringList *list);

bool text_starts_with(const char *text, const char *start);
bool text_ends_with(const char *text, const char *end);
/* A tidy copy of a path, to be freed. */
char *tidy_new(const char *path);
/* False if the text is not a number from 1 to `most`. */
bool parse_count(const char *text, uint32_t most, uint32_t *count);

/* ---- hashes.c ---- */

/* FNV-1a, which names the records of a batch, and so cannot change. */
#define EMPTY_HASH UINT64_C(0xCBF29CE484222325)
uint64_t hash_add(uint64_t hash, const void *bytes, size_t size);
uint64_t hash_add_any_case(uint64_t hash, const char *text);
uint64_t hash_text(const char *text);
/* The same for every path to a file, if it has a number. */
uint64_t hash_identity(FileFacts facts);

/* From a hash to a number, which is zero until it is put. All zeros is empty. */
typedef struct {
    struct HashEntry *entries;
    size_t count, capacity;
} HashMap;

uint64_t hash_map_get(const HashMap *map, uint64_t key);
void hash_map_put(HashMap *map, uint64_t key, uint64_t value);
void hash_map_free(HashMap *map);

/* ---- read.c ---- */

/* A job's reader for the file "-". It keeps the input in the String `user`, since several stages
 * may name it. */
hlspv_answer read_standard_input(void *user, hlspv_job *job, const hlspv_file_request *request);
/* The text of a file, or of standard input for "-", to be freed. If it cannot be read, the
 * result is null and `errors` says why. */
char *read_text(const char *path, String *errors);

/* ---- write.c ---- */

/* Prints "hlspv: error: ..." and returns EXIT_USAGE. */
ExitStatus complain(const char *format, ...) PRINTF_LIKE(1, 2);
/* Complains if it cannot. */
ExitStatus print_output(const char *text);
void print_errors(const char *text);
bool wants_colour(Stream stream);

/* Whether it is a path such as /dev/stdout, or the null that means the same. */
bool names_descriptor(const char *path, uint32_t *descriptor);
/* Where the path's own symbolic links lead, to be freed. Null if they go round in a loop. */
char *follow_links(const char *path);
/* A hash that all paths to one output share, whether or not it exists yet. Zero for a descriptor or
 * a device, which is written to and never replaced. */
uint64_t output_place(const char *path, bool makes_folders);
/* Replaces the files, or if one cannot be written adds why to `errors` and changes none. No
 * reader ever sees part of one. Missing folders are made if `makes_folders`. */
bool write_files(const hlspv_output *files, size_t count, bool makes_folders, String *errors);
bool write_file(const char *path, const void *bytes, size_t size, String *errors);
void make_parent_folders(char *path);
/* The same for all of a job's outputs. */
bool write_outputs(const hlspv_job *job, bool makes_folders, String *errors);
