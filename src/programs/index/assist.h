/* Completion, hover and entry points for a host that has its own editor and no language server, as
 * the playground has. The host sets up a job as usual, and calls assist_prepare before hlspv_run.
 *
 * The path is as the job was given it. A line and a column count from zero, the column in UTF-16.
 * Each answer is JSON that lives as long as the job, and is `null` where there is nothing to say.
 */
#pragma once

#include "hlspv/hlspv.h"

void assist_prepare(hlspv_job *job);
/* {"column": where what is typed begins, "items": [{"text", "kind", "detail"}, ...]} */
const char *assist_complete(hlspv_job *job, const char *path, uint32_t line, uint32_t column);
/* {"column", "endColumn", "markdown"} */
const char *assist_hover(hlspv_job *job, const char *path, uint32_t line, uint32_t column);
/* Every function that could be the entry point, with the likely ones first:
 * [{"stage": such as "vs", or null if nothing tells, "entry": its name}, ...] */
const char *assist_entries(hlspv_job *job);
