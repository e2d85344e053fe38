/* What a host could notice of a module, read from its words, and where two modules differ in it.
 * The words may come from any compiler, and may be damaged. */
#pragma once

#include "programs/cli/cli.h"

/* An interface is a tree. The root is the module; below it are its capabilities, entry points and
 * resources; below those are varyings and members. All its text is printable. */
typedef struct InterfacePart {
    const char *kind; /* such as "resource" or "member" */
    char *name;       /* empty if it has none */
    /* How a host that has no names finds it, such as "set 0, binding 2". It may be empty. */
    String slot;
    StringList traits, values; /* in pairs, such as "Offset" and "16" */
    struct InterfacePart *parts;
    size_t part_count;
} InterfacePart;

/* The one problem that a sound module may have. Compare it by address. */
extern const char interface_too_large[];

/* Returns null, or why the words cannot be read. In either case the root is to be freed. */
const char *interface_read(const uint32_t *words, size_t word_count, InterfacePart *root);
void interface_free(InterfacePart *root);

/* Only the first fails a comparison. Each difference has it, until the caller says otherwise. */
typedef enum { WEIGHT_FULL, WEIGHT_HARMLESS, WEIGHT_ACCEPTED, WEIGHT_COUNT } DifferenceWeight;

typedef struct {
    const char *kind; /* of the part */
    char *subject;    /* such as "resource lights.colour" */
    char *trait;      /* null if the part is in one module only; its value there is its slot */
    char *values[2];  /* null where a module lacks the part or the trait */
    DifferenceWeight weight;
} InterfaceDifference;

typedef struct {
    InterfaceDifference *items;
    size_t count;
} InterfaceDifferences;

InterfaceDifferences interface_compare(const InterfacePart roots[2]);
void interface_differences_free(InterfaceDifferences *differences);
