/* Columns as SARIF and the Language Server Protocol count them: in units of UTF-16, from zero.
 *
 * The compiler reads a file that is not UTF-8 as plain bytes, whereas an editor decodes it in some
 * code page. After a byte outside ASCII the two disagree about columns, so no edit may be proposed
 * there. */
#pragma once

#include "base/diagnostic/source.h"

/* Converts a column of the position's line, which counts bytes from one. */
uint32_t column_in_utf16(const Position *at, uint32_t column);
/* Whether only ASCII comes before the position on its line, so that all encodings agree on it. */
bool column_follows_ascii(const Position *at);
/* Whether all of the text is valid UTF-8. A few bytes of a code page may be so by chance. */
bool source_is_utf8(const Source *source);
