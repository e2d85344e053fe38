/* Text between UTF-8 and the encodings of DXC's callers. Each result is on the heap, ends in a
 * zero, and is null if there is no memory. */
#pragma once

#include "programs/dxcompiler/object.h"

/* Converts text to UTF-8, without its byte-order mark or the zeros at its end. A mark overrides the
 * stated code page. Text in a legacy code page keeps its bytes, since the lexer reads bytes. */
char *utf8_from_buffer(ComInterface *heap, DxcBuffer text, size_t *length);
/* If the text needs no converting, returns the part of it that utf8_from_buffer would copy.
 * Otherwise the result's bytes are null. */
DxcBuffer utf8_within(DxcBuffer text);
char *utf8_from_wide(ComInterface *heap, WideString text);
/* A byte that is not part of a character becomes U+FFFD. */
wchar_t *wide_from_utf8(ComInterface *heap, const char *text, size_t length, size_t *wide_length);

/* Drops the byte-order mark of the code page that the text is said to be in. */
DxcBuffer without_mark(DxcBuffer text);

/* Returns the size of a code unit, in bytes. */
size_t code_page_unit(uint32_t code_page);
