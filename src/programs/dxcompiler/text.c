/* Converts between UTF-8, which the compiler uses, and the UTF-16 or UTF-32 of DXC's callers. */

#include "programs/dxcompiler/text.h"

#include "base/unicode.h"

#include <string.h>

size_t code_page_unit(uint32_t code_page)
{
    return code_page == CODE_PAGE_UTF32 ? 4 : code_page == CODE_PAGE_UTF16 ? 2 : 1;
}

typedef struct {
    const char *bytes;
    uint8_t length;
    bool is_big_endian;
    uint32_t code_page;
} ByteOrderMark;

/* Null if the text begins with no byte-order mark. */
static const ByteOrderMark *find_mark(DxcBuffer text)
{
    static const ByteOrderMark marks[] = {{"\xFF\xFE\0\0", 4, false, CODE_PAGE_UTF32},
                                          {"\0\0\xFE\xFF", 4, true, CODE_PAGE_UTF32},
                                          {"\xEF\xBB\xBF", 3, false, CODE_PAGE_UTF8},
                                          {"\xFF\xFE", 2, false, CODE_PAGE_UTF16},
                                          {"\xFE\xFF", 2, true, CODE_PAGE_UTF16}};
    for (const ByteOrderMark *mark = marks; mark < marks + COUNT_OF(marks); mark++) {
        if (text.size >= mark->length && memcmp(text.bytes, mark->bytes, mark->length) == 0)
            return mark;
    }
    return NULL;
}

static DxcBuffer after_mark(DxcBuffer text, const ByteOrderMark *mark)
{
    return (DxcBuffer){(const char *)text.bytes + mark->length, text.size - mark->length,
                       mark->code_page};
}

DxcBuffer without_mark(DxcBuffer text)
{
    const ByteOrderMark *mark = find_mark(text);
    bool is_redundant = mark && mark->code_page == text.code_page && !mark->is_big_endian;
    return is_redundant ? after_mark(text, mark) : text;
}

/* Returns the units of the text, without its byte-order mark and the zeros at its end. */
static CodeUnits units_of(DxcBuffer text)
{
    const ByteOrderMark *mark = find_mark(text);
    if (mark)
        text = after_mark(text, mark);
    CodeUnits units = {.next = text.size ? text.bytes : "",
                       .unit_size = code_page_unit(text.code_page),
                       .is_big_endian = mark && mark->is_big_endian};
    units.end = units.next + text.size / units.unit_size * units.unit_size;
    while (units.end > units.next && code_unit_at(&units, units.end - units.unit_size) == 0)
        units.end -= units.unit_size;
    return units;
}

DxcBuffer utf8_within(DxcBuffer text)
{
    CodeUnits units = units_of(text);
    return (DxcBuffer){units.unit_size == 1 ? units.next : NULL, (size_t)(units.end - units.next),
                       CODE_PAGE_UTF8};
}

char *utf8_from_buffer(ComInterface *heap, DxcBuffer text, size_t *length)
{
    CodeUnits units = units_of(text);
    size_t size = (size_t)(units.end - units.next);
    char *utf8 = heap_allocate(heap, (units.unit_size == 2 ? size / 2 * 3 : size) + 1), *end = utf8;
    if (!utf8)
        return NULL;
    if (units.unit_size == 1)
        end = (char *)memcpy(utf8, units.next, size) + size;
    while (units.unit_size > 1 && units.next < units.end) {
        uint32_t code = code_units_decode(&units);
        end = utf8_encode(end, unicode_is_character(code) ? code : REPLACEMENT_CHARACTER);
    }
    *end = '\0';
    *length = (size_t)(end - utf8);
    return utf8;
}

char *utf8_from_wide(ComInterface *heap, WideString text)
{
    size_t length;
    return utf8_from_buffer(heap, (DxcBuffer){text, wcslen(text) * sizeof *text, CODE_PAGE_WIDE},
                            &length);
}

wchar_t *wide_from_utf8(ComInterface *heap, const char *text, size_t length, size_t *wide_length)
{
    wchar_t *wide = heap_allocate(heap, (length + 1) * sizeof *wide), *end = wide;
    if (!wide)
        return NULL;
    for (size_t at = 0; at < length;) {
        uint32_t code = REPLACEMENT_CHARACTER, size = utf8_decode(text + at, length - at, &code);
        at += MAX(size, 1);
        if (sizeof *wide == 2 && code >= FIRST_PAIRED_CODE_POINT) {
            *end++ = (wchar_t)utf16_high_surrogate(code);
            code = utf16_low_surrogate(code);
        }
        *end++ = (wchar_t)code;
    }
    *end = L'\0';
    *wide_length = (size_t)(end - wide);
    return wide;
}
