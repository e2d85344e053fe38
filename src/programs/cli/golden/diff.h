/* The difference between two texts, by lines. */
#pragma once

#include "programs/cli/cli.h"

typedef struct {
    const char *text; /* without its line feed */
    int length;
    char sign; /* ' ' in both texts, '-' in the old alone, '+' in the new alone */
} DiffLine;

/* Every line of both texts, in order. It points into them. */
typedef struct {
    DiffLine *lines;
    size_t count;
} Diff;

Diff diff_texts(const char *old_text, const char *new_text);
/* Adds to a hash the lines that differ, whatever their indents. */
uint64_t diff_hash(const Diff *diff, uint64_t hash);
void diff_print_unified(const Diff *diff, const char *old_name, const char *new_name, String *out);
