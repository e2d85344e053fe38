/* Paths as SARIF and the Language Server Protocol spell them. */
#pragma once

#include "base/common.h"

/* A `file:` URI for an absolute path, and a relative reference for any other. */
const char *uri_from_path(Context *context, const char *path);
/* The absolute path of a `file:` URI, or null for any other text. */
const char *uri_to_path(Context *context, const char *uri);
