/* Text between UTF-8 and the encodings of DXC's callers. Each result is on the heap, ends in a
 * zero, and is null if there is no memory. */
#pragma once

#include "programs/dxcompiler/object.h"

/* Drops a byte-order mark, which overrides the code page, and the zeros at the end. Text in a code
 * page that is not Unicode's keeps its bytes, as the compiler reads those. */
char *utf8_from_buffer(Interface *heap, Buffer text, size_t *length);
/* What that would copy, if the text needs no converting. Otherwise its bytes are null. */
Buffer utf8_within(Buffer text);
char *utf8_from_wide(Interface *heap, Wide text);
/* A byte that is not part of a character becomes U+FFFD. */
wchar_t *wide_from_utf8(Interface *heap, const char *text, size_t length, size_t *wide_length);

/* Drops the byte-order mark of the code page that the text is said to be in. */
Buffer without_mark(Buffer text);

/* How many bytes a zero takes in the code page. */
size_t code_page_unit(uint32_t code_page);
