/* The scanner that re2c generates from grammar/tokens.re. */
#pragma once

#include "front/preprocess/token.h"

/* What the scanner finds besides tokens. Of a comment it reads only the two opening characters. */
enum {
    SCAN_SPACE = TOKEN_KIND_COUNT,
    SCAN_NEWLINE,
    SCAN_SPLICE,
    SCAN_LINE_COMMENT,
    SCAN_BLOCK_COMMENT,
    SCAN_ZERO_BYTE,
};

/* Whether a result of scan() is a TokenKind, and not one of the above. */
static inline bool scan_is_token(int kind)
{
    return kind < TOKEN_KIND_COUNT;
}

/* Returns a TokenKind or one of the above, and sets `end`. The text ends in a zero byte. */
int scan(const char *start, const char **end);
