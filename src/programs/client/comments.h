/* The command lines that a shader gives itself, in comments such as `// hlspv: -T ps_6_0`. `hlspv
 * golden` tests each, and the language server compiles with each. */
#pragma once

#include "programs/client/strings.h"

enum { MOST_CASES = 65536 }; /* of one shader */

/* Appends the flags of each such comment that comes before the first line of code, once for each
 * permutation. It stops one past MOST_CASES, so that the caller can tell that there were too many.
 */
void cases_in_comments(const char *text, StringList *cases);
