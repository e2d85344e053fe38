/* NonSemantic.DebugPrintf. The format is C's, with `%v3f` for a vector and `l` for 64 bits. Here an
 * argument's own type gives its width and its components, so neither can be stated wrongly. */
#include "runner/watch/watcher.h"

#include <stdio.h>
#include <string.h>

enum { MOST_PRINTED_BYTES = 4096, MOST_FIELD_DIGITS = 2, MOST_FLAGS = 5 };

typedef struct {
    const char *format;
    uint32_t count;
    RunRegister arguments[];
} PrintCall;

/* What does not fit is cut off. */
typedef struct {
    char bytes[MOST_PRINTED_BYTES];
    size_t length;
} PrintedText;

typedef struct {
    char start[16]; /* the percent sign, the flags, the width and the precision */
    char letter;
} PrintConversion;

static void append(PrintedText *text, const char *bytes, size_t length)
{
    length = MIN(length, sizeof text->bytes - 1 - text->length);
    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = 0;
}

static const char *skip_some(const char *at, const char *set, size_t most)
{
    size_t length = strspn(at, set);
    return at + MIN(length, most);
}

/* Reads the conversion at a percent sign, and returns its end, or null if it is none. */
static const char *read_conversion(const char *start, PrintConversion *conversion)
{
    static const char digits[] = "0123456789";
    const char *at =
        skip_some(skip_some(start + 1, "-+ #0", MOST_FLAGS), digits, MOST_FIELD_DIGITS);
    if (*at == '.')
        at = skip_some(at + 1, digits, MOST_FIELD_DIGITS);
    *conversion = (PrintConversion){0};
    memcpy(conversion->start, start, (size_t)(at - start));
    if (*at == 'v')
        at = skip_some(at + 1, digits, 1);
    at = skip_some(at, "lh", 2);
    if (!*at || !strchr("diuoxXaAeEfFgG", *at))
        return NULL;
    conversion->letter = *at;
    /* Vulkan's layers spell a 64-bit integer `%ul` too. */
    return at + (at[0] == 'u' && at[1] == 'l' ? 2 : 1);
}

/* C libraries differ in how they spell what is not finite, and locales in the decimal point. */
static void format_real(char *out, size_t size, const PrintConversion *conversion, double value)
{
    if (value - value != 0) {
        snprintf(out, size, "%s", value > 0 ? "inf" : value < 0 ? "-inf" : "nan");
        return;
    }
    char pattern[24];
    snprintf(pattern, sizeof pattern, "%s%c", conversion->start, conversion->letter);
    snprintf(out, size, pattern, value);
    char *comma = strchr(out, ',');
    if (comma)
        *comma = '.';
}

static void append_scalar(PrintedText *text, const PrintConversion *conversion, Scalar value)
{
    char out[512], pattern[24];
    snprintf(pattern, sizeof pattern, "%sll%c", conversion->start, conversion->letter);
    if (strchr("uoxX", conversion->letter)) {
        snprintf(out, sizeof out, pattern, (unsigned long long)value.bits);
    } else if (strchr("di", conversion->letter)) {
        if (value.format != FORMAT_BOOL)
            value.format = format_of(CLASS_SIGNED, format_width(value.format));
        snprintf(out, sizeof out, pattern, (long long)scalar_integer(value));
    } else {
        format_real(out, sizeof out, conversion, scalar_real(scalar_convert(value, FORMAT_F64)));
    }
    append(text, out, strlen(out));
}

static void append_argument(PrintedText *text, const PrintConversion *conversion, const Wave *wave,
                            RunRegister argument, uint32_t lane)
{
    ScalarFormat format = argument.type->shape.format;
    for (uint32_t row = 0; row < argument.type->rows; row += format_width(format) == 64 ? 2 : 1) {
        if (row)
            append(text, ", ", 2);
        append_scalar(text, conversion,
                      (Scalar){format, lane_bits(wave, argument.row + row, format, lane)});
    }
}

/* A conversion that is malformed, or has no argument, is printed as it stands. */
static void format_call(PrintedText *text, const PrintCall *call, const Wave *wave, uint32_t lane)
{
    uint32_t used = 0;
    for (const char *at = call->format; *at && text->length < sizeof text->bytes - 1;) {
        PrintConversion conversion;
        const char *end =
            *at == '%' && used < call->count ? read_conversion(at, &conversion) : NULL;
        if (end) {
            append_argument(text, &conversion, wave, call->arguments[used++], lane);
            at = end;
        } else {
            append(text, at, 1);
            at += at[0] == '%' && at[1] == '%' ? 2 : 1;
        }
    }
}

static void run_printf(Wave *wave, const RunStep *step)
{
    const PrintCall *call = step->data;
    const hlspv_run_state *state = &wave->machine->state;
    for (uint32_t i = 0; i < call->count; i++) {
        RunRegister argument = call->arguments[i];
        if (!wave_require_set(wave, argument.row, argument.type->rows, "what is printed"))
            return;
    }
    if (!state->print)
        return;
    uint32_t lane;
    FOR_LANES (lane, lanes_without(wave->active, wave->helpers)) {
        PrintedText text;
        text.length = 0;
        text.bytes[0] = 0;
        format_call(&text, call, wave, lane);
        hlspv_run_site site = wave_site(wave, lane);
        state->print(state->user, &site, text.bytes);
    }
}

bool decode_printf(Decoder *decoder)
{
    const char *set = decode_extended_set(decoder);
    if (!set || strcmp(set, "NonSemantic.DebugPrintf") != 0)
        return false;
    const char *format = debug_text(decoder->loader, decoder->words, 0);
    uint32_t count = instruction_length(decoder->words) - EXTENDED_OPERANDS - 1;
    PrintCall *call = load_allocate(decoder->loader, 1, sizeof *call + count * sizeof(RunRegister));
    call->format = format;
    call->count = count;
    for (uint32_t i = 0; i < count; i++) {
        call->arguments[i] = decode_operand(decoder, EXTENDED_OPERANDS + 1 + i);
        if (!call->arguments[i].type->shape.rows)
            load_refuse(decoder->loader, "printf takes only scalars, vectors and matrices");
    }
    WatchedProgram *watched = decoder->program->watch;
    watched->prints = true;
    decode_step(decoder, run_printf, call);
    return true;
}
