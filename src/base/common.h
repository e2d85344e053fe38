/* The few definitions that every file needs. */
#pragma once

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* One compilation's memory, names, sources and diagnostics. See context.h. */
typedef struct Context Context;

/* The location of a byte of some source file; see source.h. Zero is no location. */
typedef uint32_t Loc;
#define NO_LOC ((Loc)0)

#define COUNT_OF(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

#if defined(__GNUC__) && !defined(_WIN32)
#define PRINTF_LIKE(pattern, first) __attribute__((format(printf, pattern, first)))
#else
#define PRINTF_LIKE(pattern, first)
#endif

/* ALWAYS_INLINE is for the few functions that run once a token. NEVER_INLINE is for a slow path,
 * whose registers and stack the fast path should not pay for, and for keeping large locals out of
 * the frames of a deep recursion. */
#ifdef __GNUC__
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
#else
#define ALWAYS_INLINE inline
#ifdef _MSC_VER
#define NEVER_INLINE __declspec(noinline)
#else
#define NEVER_INLINE
#endif
#endif

/* Hints that `size` bytes, at a distance from an object, will soon be used. The address need not be
 * valid. */
static ALWAYS_INLINE void prefetch(const void *object, intptr_t distance, size_t size)
{
#ifdef __GNUC__
    enum { LINE = 64 };
#pragma GCC unroll 4
    for (size_t i = 0; i < size; i += LINE)
        __builtin_prefetch((const void *)((uintptr_t)object + (uintptr_t)distance + i));
#else
    (void)object, (void)distance, (void)size;
#endif
}

static inline uint64_t round_up(uint64_t value, uint64_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

/* Unlike <ctype.h>, these ignore the locale. */
static inline bool ascii_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Reads the decimal digits that begin the text, and returns their end. If there are none, or they
 * need more than 32 bits, the value is above UINT32_MAX. */
static inline const char *read_decimal(const char *text, uint64_t *value)
{
    for (*value = ascii_is_digit(*text) ? 0 : UINT64_MAX; ascii_is_digit(*text); text++)
        *value = *value > UINT32_MAX ? *value : *value * 10 + (uint64_t)(*text - '0');
    return text;
}

/* False unless all of the text is a decimal number, of at most `most`. */
static inline bool parse_decimal(const char *text, uint32_t most, uint32_t *number)
{
    uint64_t value;
    bool is_number = !*read_decimal(text, &value) && value <= most;
    *number = is_number ? (uint32_t)value : 0;
    return is_number;
}

/* A letter, a digit or an underscore. */
static inline bool ascii_is_word(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || ascii_is_digit(c) || c == '_';
}

static inline char ascii_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline char ascii_upper(char c)
{
    return (char)(c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c);
}

static inline bool ascii_equal_any_case(const char *a, const char *b)
{
    for (; *a && ascii_lower(*a) == ascii_lower(*b); a++)
        b++;
    return !*a && !*b;
}
