/* Messages on standard input and output: some lines of headers, a blank line, and that many bytes
 * of JSON as Content-Length says. */
#include "lsp/server.h"

#include <stdlib.h>
#include <string.h>

/* A message may hold the largest source that the compiler takes, with escapes. */
enum { PIECE = 64 << 10, LONGEST_HEADERS = 8 << 10, LONGEST_BODY = 512 << 20 };

typedef struct {
    size_t headers; /* their length; zero until they are all there */
    size_t body;
    bool is_garbage;
} Envelope;

/* Searching, and not matching from the start of a line, finds the way back after a wrong length. */
static bool read_length(const char *headers, size_t size, size_t *length)
{
    static const char name[] = "content-length:";
    for (size_t at = 0, same = 0; at < size; at++) {
        same =
            ascii_lower(headers[at]) == name[same] ? same + 1 : ascii_lower(headers[at]) == name[0];
        if (name[same])
            continue;
        char *end = NULL;
        const char *digits = headers + at + 1 + strspn(headers + at + 1, " \t");
        unsigned long long value = strtoull(digits, &end, 10);
        *length = (size_t)value;
        return ascii_is_digit(*digits) && value <= LONGEST_BODY && strchr(" \t\r\n", *end);
    }
    return false;
}

static Envelope next_envelope(const Inbox *inbox)
{
    const char *start = string_text(&inbox->bytes) + inbox->position;
    size_t available = MIN(inbox->bytes.length - inbox->position, LONGEST_HEADERS);
    for (size_t at = 0; at < available; at++) {
        size_t blank = start[at] != '\n'                        ? 0
                       : text_starts_with(start + at, "\n\r\n") ? 3
                       : start[at + 1] == '\n'                  ? 2
                                                                : 0;
        if (blank) {
            Envelope envelope = {.headers = at + blank};
            envelope.is_garbage = !read_length(start, at, &envelope.body);
            envelope.body = envelope.is_garbage ? 0 : envelope.body;
            return envelope;
        }
    }
    /* Half is kept, since real headers may have begun in it. */
    bool is_endless = available == LONGEST_HEADERS;
    return (Envelope){is_endless ? LONGEST_HEADERS / 2 : 0, 0, is_endless};
}

bool transport_has_more(const Inbox *inbox)
{
    Envelope envelope = next_envelope(inbox);
    return envelope.headers &&
           envelope.headers + envelope.body <= inbox->bytes.length - inbox->position;
}

static bool read_more(Inbox *inbox)
{
    char piece[PIECE];
    size_t size = platform_await_input(piece, sizeof piece);
    if (!size)
        return false;
    if (inbox->position) {
        inbox->bytes.length -= inbox->position;
        memmove(inbox->bytes.bytes, inbox->bytes.bytes + inbox->position, inbox->bytes.length);
        inbox->position = 0;
    }
    string_add(&inbox->bytes, piece, size);
    return true;
}

Received transport_receive(Inbox *inbox, const char **body, size_t *length)
{
    while (!transport_has_more(inbox)) {
        if (!read_more(inbox))
            return RECEIVED_END;
    }
    Envelope envelope = next_envelope(inbox);
    *body = inbox->bytes.bytes + inbox->position + envelope.headers;
    *length = envelope.body;
    inbox->position += envelope.headers + envelope.body;
    return envelope.is_garbage ? RECEIVED_GARBAGE : RECEIVED_MESSAGE;
}

void transport_send(json_t *message)
{
    json_object_set_new(message, "jsonrpc", json_string("2.0"));
    char *body = json_dumps(message, JSON_COMPACT);
    json_decref(message);
    if (!body)
        return;
    char *framed = format_new("Content-Length: %zu\r\n\r\n%s", strlen(body), body);
    platform_print(STREAM_OUTPUT, framed, strlen(framed));
    free(framed);
    free(body);
}
