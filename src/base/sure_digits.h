/* Where the search for a float's shortest spelling may begin. Nothing here needs a Context, so the
 * programs use it as well as the library. */
#pragma once

#include "base/common.h"

#include <float.h>

/* How many decimal digits always come back as they were, once read as a float of this width in bits
 * and about this size. So if fewer digits would spell the float, the rest of these are zeros. */
static inline int sure_digits(uint32_t width, double size)
{
    if (width == 32 && size >= FLT_MIN)
        return FLT_DIG;
    return width == 64 && size >= DBL_MIN ? DBL_DIG : 1;
}
