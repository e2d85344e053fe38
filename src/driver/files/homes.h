/* A file's home is the absolute path at which its text is on disk. A job that is to be replayed
 * needs one for each file that it read, even from memory. */
#pragma once

#include "driver/files/files.h"

typedef struct {
    Context *context;
    const char *working_folder;
    Strings include_folders;
    hlspv_saver *save;
    void *user;
    /* Each key is a Name. */
    Map by_identity, by_path; /* of a file of the job, to its home */
    Map taken;                /* the identities of the homes */
} Homes;

/* Gives the file a home: a file of the user's that has the same text, or else a saved copy. `name`
 * is how an #include spelled it, and is null for the main file. If it cannot be saved, the work is
 * abandoned. */
const char *homes_place(Homes *homes, const LoadedFile *file, const char *name);
/* The home of a file that has been placed. */
const char *homes_find(const Homes *homes, const LoadedFile *file);
/* The same, by the path that the job has for it. Null if there is no such file. */
const char *homes_known(const Homes *homes, const char *path);
/* The path as it would be written from any other working folder. */
const char *homes_absolute(const Homes *homes, const char *path);
/* Whether two absolute paths lead to one file. */
bool homes_are_one(const Homes *homes, const char *a, const char *b);
