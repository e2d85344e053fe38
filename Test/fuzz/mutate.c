/* Mutates a shader by tokens, operands and statements, so that it often remains HLSL. */
#include "../unit/random.h"
#include "words.h"

#include <ctype.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

enum { MOST_BYTES = 1 << 16 };

typedef struct {
    const char *start, *end;
} Span;

typedef struct {
    uint64_t random;
    Span text, tokens[MOST_BYTES];
    uint32_t token_count;
    char result[MOST_BYTES];
    size_t size;
} Mutator;

static bool is_word_byte(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static const char *token_end(const char *start, const char *end)
{
    const char *at = start + 1;
    bool is_number = ascii_is_digit(*start);
    if (is_word_byte(*start)) {
        while (at < end && (is_word_byte(*at) || (is_number && *at == '.')))
            at++;
    } else if (is_one_of(*start, "+-*/%<>=!&|^")) {
        while (at < end && (*at == *start || *at == '='))
            at++;
    }
    return at;
}

static void begin(Mutator *m, const uint8_t *data, size_t size)
{
    m->text = (Span){(const char *)data, (const char *)data + MIN(size, MOST_BYTES)};
    m->token_count = 0;
    for (const char *at = m->text.start, *end; at < m->text.end; at = end) {
        end = token_end(at, m->text.end);
        if (!isspace((unsigned char)*at))
            m->tokens[m->token_count++] = (Span){at, end};
    }
}

static char first_byte(const Mutator *m, uint32_t token)
{
    return (char)(token < m->token_count ? *m->tokens[token].start : '\0');
}

/* ---- Choosing a piece ---- */

/* A word, if the search finds one. */
static uint32_t any_word(Mutator *m, uint32_t around, uint32_t distance)
{
    uint32_t token =
        (around + m->token_count - below(&m->random, distance) % m->token_count) % m->token_count;
    while (token + 1 < m->token_count && !is_word_byte(first_byte(m, token)))
        token++;
    return token;
}

/* From a token to before the first of `stops` that is outside brackets, or to after a `;`. */
static Span span_until(const Mutator *m, uint32_t first, const char *stops)
{
    uint32_t last = first;
    for (int depth = 0; last + 1 < m->token_count; last++) {
        char c = first_byte(m, last);
        depth += is_one_of(c, "([{") - is_one_of(c, ")]}");
        if (depth <= 0 && (is_one_of(c, ";}") || is_one_of(first_byte(m, last + 1), stops)))
            break;
    }
    return (Span){m->tokens[first].start, m->tokens[last].end};
}

static Span any_operand(Mutator *m, uint32_t token)
{
    while (token + 1 < m->token_count && !is_one_of(first_byte(m, token - 1), "(,=+-*/[?"))
        token++;
    return span_until(m, token, below(&m->random, 2) ? ",;)]}:" : ",;)]}:.+-*/<>=?&|");
}

static Span any_statement(Mutator *m, uint32_t token)
{
    while (token > 0 && !is_one_of(first_byte(m, token - 1), ";{}"))
        token--;
    return span_until(m, token, "}");
}

/* ---- Writing what replaces it ---- */

static void put(Mutator *m, Span span)
{
    size_t size = MIN((size_t)(span.end - span.start), MOST_BYTES - m->size);
    memcpy(m->result + m->size, span.start, size);
    m->size += size;
}

static void put_text(Mutator *m, const char *text)
{
    put(m, (Span){text, text + strlen(text)});
}

static const char *any_of(Mutator *m, const Family *family)
{
    return family->words[below(&m->random, family->count)];
}

static void put_pattern(Mutator *m, const char *pattern, Span wrapped, uint32_t around)
{
    for (const char *c = pattern; *c; c++)
        put(m, *c == '$'   ? wrapped
               : *c == '@' ? m->tokens[any_word(m, around, 60)]
                           : (Span){c, c + 1});
}

static bool is_numeric_type(Span word)
{
    while (word.end > word.start && is_one_of(word.end[-1], "1234x"))
        word.end--;
    for (uint32_t i = 0; i < scalar_words.count; i++) {
        size_t length = strlen(scalar_words.words[i]);
        if (word.start + length == word.end && !memcmp(word.start, scalar_words.words[i], length))
            return true;
    }
    return false;
}

/* Changes the scalar or the shape. */
static void put_numeric_type(Mutator *m, Span word)
{
    static const char *const shapes[] = {"", "1", "2", "3", "4", "1x1", "1x3", "2x1", "2x2", "3x4"};
    const char *shape = word.end;
    while (is_one_of(shape[-1], "1234x"))
        shape--;
    if (below(&m->random, 2)) {
        put_text(m, any_of(m, &scalar_words));
        put(m, (Span){shape, word.end});
    } else {
        put(m, (Span){word.start, shape});
        put_text(m, shapes[below(&m->random, COUNT_OF(shapes))]);
    }
}

/* Null for a word of no family. */
static const char *relative_of(Mutator *m, Span word)
{
    size_t length = (size_t)(word.end - word.start);
    for (const Family *f = word_families; f < word_families + word_family_count; f++) {
        for (uint32_t i = 0; i < f->count; i++) {
            if (strncmp(f->words[i], word.start, length) == 0 && strlen(f->words[i]) == length)
                return below(&m->random, 2)
                           ? any_of(m, f)
                           : f->words[(i + f->count - 4 + below(&m->random, 9)) % f->count];
        }
    }
    return NULL;
}

static Span exchange_token(Mutator *m, uint32_t token)
{
    while (token + 1 < m->token_count && is_one_of(first_byte(m, token), "()[]{},;.:"))
        token++;
    Span word = m->tokens[token];
    const char *relative = relative_of(m, word);
    if (is_numeric_type(word) && below(&m->random, 8))
        put_numeric_type(m, word);
    else if (ascii_is_digit(*word.start))
        put_text(m, any_of(m, &number_words));
    else if (relative)
        put_text(m, relative);
    else
        put(m, m->tokens[any_word(m, token, below(&m->random, 2) ? 60 : m->token_count)]);
    return word;
}

/* Puts the new text in `result`, and returns the span that it replaces. */
static Span choose_edit(Mutator *m)
{
    uint32_t token = below(&m->random, m->token_count), other = below(&m->random, m->token_count);
    Span operand = any_operand(m, token), statement = any_statement(m, token);
    Span before = {statement.start, statement.start};
    const char *line_end = memchr(m->text.start, '\n', (size_t)(m->text.end - m->text.start));
    switch (below(&m->random, 16)) {
    case 0:
    case 1: put_pattern(m, any_of(m, &expression_patterns), operand, token); return operand;
    case 2: put(m, any_operand(m, other)); return operand;
    case 3: put_text(m, any_of(m, &number_words)); return operand;
    case 4:
    case 5: put_pattern(m, any_of(m, &statement_patterns), statement, token); return statement;
    case 6: put(m, any_statement(m, other)); return before;
    case 7:
        put_text(m, any_of(m, &qualifier_words));
        put_text(m, " ");
        return below(&m->random, 2) ? before : (Span){operand.start, operand.start};
    case 8:
        put_text(m, " ");
        put_text(m, any_of(m, &flag_words));
        return line_end ? (Span){line_end, line_end} : before;
    case 9:
        put_text(m, below(&m->random, 4) ? "[2]" : "[]");
        token = any_word(m, token, 1);
        return (Span){m->tokens[token].end, m->tokens[token].end};
    default: return exchange_token(m, token);
    }
}

/* Returns the size of `out`, which may be the text itself. Zero if the edit does not fit. */
static size_t apply_edit(const Mutator *m, Span replaced, uint8_t *out, size_t most)
{
    size_t head = (size_t)(replaced.start - m->text.start);
    size_t tail = (size_t)(m->text.end - replaced.end);
    if (head + m->size + tail > most)
        return 0;
    memmove(out, m->text.start, head);
    memmove(out + head + m->size, replaced.end, tail);
    memcpy(out + head, m->result, m->size);
    return head + m->size + tail;
}

static Mutator mutator;

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    Mutator *m = &mutator;
    m->random = seed;
    m->size = 0;
    begin(m, data, size);
    size_t edited =
        m->token_count && below(&m->random, 16) ? apply_edit(m, choose_edit(m), data, most) : 0;
    return edited ? edited : LLVMFuzzerMutate(data, size, most);
}

/* Inserts a statement or a declaration of the second shader into the first. */
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t most, unsigned seed)
{
    Mutator *m = &mutator;
    m->random = seed;
    m->size = 0;
    begin(m, second, second_size);
    if (m->token_count)
        put(m, any_statement(m, below(&m->random, m->token_count)));
    begin(m, first, first_size);
    /* libFuzzer would choose this for half of its trials, and few of them compile. */
    if (!m->token_count || below(&m->random, 8))
        return 0;
    const char *at = any_statement(m, below(&m->random, m->token_count)).start;
    return apply_edit(m, (Span){at, at}, out, most);
}
