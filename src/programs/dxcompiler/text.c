/* UTF-8, UTF-16 and UTF-32, without the C library, whose converters obey the locale. */

#include "programs/dxcompiler/text.h"

#include <string.h>

enum { REPLACEMENT = 0xFFFD, LAST_CHARACTER = 0x10FFFF, FIRST_PAIRED = 0x10000 };
enum { HIGH_SURROGATES = 0xD800, LOW_SURROGATES = 0xDC00, SURROGATE_BITS = 10 };

/* Text that is being read, in units of 1, 2 or 4 bytes. */
typedef struct {
    const uint8_t *next, *end;
    size_t unit;
    bool is_big_endian;
} Reader;

size_t code_page_unit(uint32_t code_page)
{
    return code_page == CODE_PAGE_UTF32 ? 4 : code_page == CODE_PAGE_UTF16 ? 2 : 1;
}

static uint32_t unit_at(const Reader *reader, const uint8_t *at)
{
    uint32_t value = 0;
    for (size_t i = 0; i < reader->unit; i++)
        value = value << 8 | at[reader->is_big_endian ? i : reader->unit - 1 - i];
    return value;
}

typedef struct {
    const char *bytes;
    uint8_t length;
    bool is_big_endian;
    uint32_t code_page;
} Mark;

/* Null if the text begins with no byte-order mark. */
static const Mark *find_mark(Buffer text)
{
    static const Mark marks[] = {{"\xFF\xFE\0\0", 4, false, CODE_PAGE_UTF32},
                                 {"\0\0\xFE\xFF", 4, true, CODE_PAGE_UTF32},
                                 {"\xEF\xBB\xBF", 3, false, CODE_PAGE_UTF8},
                                 {"\xFF\xFE", 2, false, CODE_PAGE_UTF16},
                                 {"\xFE\xFF", 2, true, CODE_PAGE_UTF16}};
    for (const Mark *mark = marks; mark < marks + COUNT_OF(marks); mark++) {
        if (text.size >= mark->length && memcmp(text.bytes, mark->bytes, mark->length) == 0)
            return mark;
    }
    return NULL;
}

static Buffer after_mark(Buffer text, const Mark *mark)
{
    return (Buffer){(const char *)text.bytes + mark->length, text.size - mark->length,
                    mark->code_page};
}

Buffer without_mark(Buffer text)
{
    const Mark *mark = find_mark(text);
    bool is_redundant = mark && mark->code_page == text.code_page && !mark->is_big_endian;
    return is_redundant ? after_mark(text, mark) : text;
}

static Reader start_reading(Buffer text)
{
    const Mark *mark = find_mark(text);
    if (mark)
        text = after_mark(text, mark);
    Reader reader = {.next = text.size ? text.bytes : "",
                     .unit = code_page_unit(text.code_page),
                     .is_big_endian = mark && mark->is_big_endian};
    reader.end = reader.next + text.size / reader.unit * reader.unit;
    while (reader.end > reader.next && unit_at(&reader, reader.end - reader.unit) == 0)
        reader.end -= reader.unit;
    return reader;
}

static bool is_surrogate(uint32_t code, uint32_t first)
{
    return code >> SURROGATE_BITS == first >> SURROGATE_BITS;
}

static uint32_t character_or_replacement(uint32_t code)
{
    bool is_half = is_surrogate(code, HIGH_SURROGATES) || is_surrogate(code, LOW_SURROGATES);
    return is_half || code > LAST_CHARACTER ? REPLACEMENT : code;
}

static uint32_t read_wide(Reader *reader)
{
    uint32_t code = unit_at(reader, reader->next);
    reader->next += reader->unit;
    bool may_pair = is_surrogate(code, HIGH_SURROGATES) && reader->next < reader->end;
    uint32_t next = may_pair ? unit_at(reader, reader->next) : 0;
    if (!is_surrogate(next, LOW_SURROGATES))
        return character_or_replacement(code);
    reader->next += reader->unit;
    return FIRST_PAIRED + ((code - HIGH_SURROGATES) << SURROGATE_BITS | (next - LOW_SURROGATES));
}

static uint32_t read_utf8(Reader *reader)
{
    uint32_t code = *reader->next++;
    if (code < 0x80)
        return code;
    uint32_t more = code >= 0xF0 ? 3 : code >= 0xE0 ? 2 : 1;
    if (code < 0xC2 || code > 0xF4)
        return REPLACEMENT;
    for (code &= 0x3FU >> more; more; more--) {
        if (reader->next == reader->end || (*reader->next & 0xC0) != 0x80)
            return REPLACEMENT;
        code = code << 6 | (*reader->next++ & 0x3FU);
    }
    return character_or_replacement(code);
}

static char *write_utf8(char *end, uint32_t code)
{
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    uint32_t more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < FIRST_PAIRED ? 2 : 3;
    *end++ = (char)(leads[more] | code >> 6 * more);
    while (more--)
        *end++ = (char)(0x80 | (code >> 6 * more & 0x3F));
    return end;
}

Buffer utf8_within(Buffer text)
{
    Reader reader = start_reading(text);
    return (Buffer){reader.unit == 1 ? reader.next : NULL, (size_t)(reader.end - reader.next),
                    CODE_PAGE_UTF8};
}

char *utf8_from_buffer(Interface *heap, Buffer text, size_t *length)
{
    Reader reader = start_reading(text);
    size_t size = (size_t)(reader.end - reader.next);
    char *utf8 = heap_allocate(heap, (reader.unit == 2 ? size / 2 * 3 : size) + 1), *end = utf8;
    if (!utf8)
        return NULL;
    if (reader.unit == 1)
        end = (char *)memcpy(utf8, reader.next, size) + size;
    while (reader.unit > 1 && reader.next < reader.end)
        end = write_utf8(end, read_wide(&reader));
    *end = '\0';
    *length = (size_t)(end - utf8);
    return utf8;
}

char *utf8_from_wide(Interface *heap, Wide text)
{
    size_t length;
    return utf8_from_buffer(heap, (Buffer){text, wcslen(text) * sizeof *text, CODE_PAGE_WIDE},
                            &length);
}

wchar_t *wide_from_utf8(Interface *heap, const char *text, size_t length, size_t *wide_length)
{
    Reader reader = {
        .next = (const uint8_t *)text, .end = (const uint8_t *)text + length, .unit = 1};
    wchar_t *wide = heap_allocate(heap, (length + 1) * sizeof *wide), *end = wide;
    if (!wide)
        return NULL;
    while (reader.next < reader.end) {
        uint32_t code = read_utf8(&reader);
        if (sizeof *wide == 2 && code >= FIRST_PAIRED) {
            *end++ = (wchar_t)(HIGH_SURROGATES + ((code - FIRST_PAIRED) >> SURROGATE_BITS));
            code = LOW_SURROGATES + code % (1U << SURROGATE_BITS);
        }
        *end++ = (wchar_t)code;
    }
    *end = L'\0';
    *wide_length = (size_t)(end - wide);
    return wide;
}
