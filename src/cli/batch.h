/* `hlspv batch`: many compilations in one process. */
#pragma once

#include "cli/list.h"

/* ---- batch_claims.c: which line writes each file ---- */

/* All zeros is empty. */
typedef struct {
    struct Claim *slots;
    size_t count, capacity;
} Claims;

/* Says in `problem` if another command has claimed one of the planned job's outputs. */
void claims_add(Claims *claims, const hlspv_job *plan, const char *command, uint64_t line_number,
                String *problem);

/* ---- batch_record.c: what each command last read and wrote, in a folder of small files ---- */

bool record_is_current(const char *folder, const char *command);
/* Keeps none if an input changed after `since`, for the job may have seen it as it was before. */
void record_save(const char *folder, const char *command, const hlspv_job *job,
                 const StringList *written, uint64_t since);
