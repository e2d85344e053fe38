/* A command line that gives a macro several values, as `-D QUALITY={0,1,2}` does, stands for one
 * command for each combination of them. */
#pragma once

#include "programs/client/strings.h"

/* One macro with several values. */
typedef struct {
    char *name; /* such as `{QUALITY}`, as the rest of the line refers to it */
    StringList values;
    size_t start, end; /* of the braces around its values, in the line */
    size_t chosen;
} Axis;

/* An iterator over the commands of one line. All zeros is one that has none. */
typedef struct {
    const char *line; /* borrowed from the caller */
    Axis *axes;
    size_t axis_count;
    bool has_more;
} Permutations;

void permutations_start(Permutations *p, const char *line);
/* The next command line, to be freed, or null after the last. */
char *permutations_next(Permutations *p);
void permutations_free(Permutations *p);
