/* Text between UTF-8 and the encodings of DXC's callers. Each result is on the heap, ends in a
 * zero, and is null if there is no memory. */
#pragma once

#include "programs/dxcompiler/object.h"

/* Drops a byte-order mark, which overrides the code page, and the zeros at the end. Text in a code
 * page that is not Unicode's keeps its bytes, as the compiler reads those. */
char *utf8_from_buffer(ComInterface *heap, DxcBuffer text, size_t *length);
/* What that would copy, if the text needs no converting. Otherwise its bytes are null. */
DxcBuffer utf8_within(DxcBuffer text);
char *utf8_from_wide(ComInterface *heap, WideString text);
/* A byte that is not part of a character becomes U+FFFD. */
wchar_t *wide_from_utf8(ComInterface *heap, const char *text, size_t length, size_t *wide_length);

/* Drops the byte-order mark of the code page that the text is said to be in. */
DxcBuffer without_mark(DxcBuffer text);

/* How many bytes a zero takes in the code page. */
size_t code_page_unit(uint32_t code_page);
