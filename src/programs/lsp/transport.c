/* Reads messages from standard input and writes them to standard output. Each has some lines of
 * headers, a blank line, and as many bytes of JSON as its Content-Length says. */
#include "programs/lsp/protocol.h"

#include "base/unicode.h"

#include <stdlib.h>
#include <string.h>

/* A body has room for the largest source that the compiler takes, with its escapes. */
enum { PIECE = 64 << 10, LONGEST_HEADERS = 8 << 10, LONGEST_BODY = 512 << 20 };

typedef struct {
    size_t headers, body; /* their lengths; the first is zero until all the headers have come */
    bool is_garbage;      /* the headers give no length that can be used */
} Envelope;

/* The header is sought anywhere, and not only at the start of a line. After a message whose length
 * was wrong, that finds the next one. */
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
    /* A long run of bytes with no blank line is garbage. Only half of it is dropped, since real
     * headers may begin in the other half. */
    bool is_endless = available == LONGEST_HEADERS;
    return (Envelope){is_endless ? LONGEST_HEADERS / 2 : 0, 0, is_endless};
}

static void read_more(Inbox *inbox)
{
    char piece[PIECE];
    size_t size = platform_await_input(piece, sizeof piece);
    inbox->has_ended = !size;
    if (inbox->position) {
        inbox->bytes.length -= inbox->position;
        memmove(inbox->bytes.bytes, inbox->bytes.bytes + inbox->position, inbox->bytes.length);
        inbox->position = 0;
    }
    string_add(&inbox->bytes, piece, size);
}

enum { ESCAPE_LENGTH = 6 }; /* of `\uD83D` */

/* Whether the bytes begin with the escape of a surrogate whose second digit is one of these. */
static bool is_surrogate(const char *at, const char *end, const char *second_digits)
{
    return end - at >= ESCAPE_LENGTH && at[0] == '\\' && at[1] == 'u' &&
           ascii_lower(at[2]) == 'd' && at[3] && strchr(second_digits, ascii_lower(at[3]));
}

/* An editor's text may hold half of a surrogate pair, or a byte that is not UTF-8, and Jansson
 * refuses both. To lose the message would leave our text different from the editor's for good. So
 * each becomes U+FFFD, which takes one column as they do. */
static String with_valid_unicode(const char *at, const char *end)
{
    static const char high[] = "89ab", low[] = "cdef", replacement[] = "\xEF\xBF\xBD";
    String valid = {0};
    for (size_t size; at < end; at += size) {
        bool is_pair = is_surrogate(at, end, high) && is_surrogate(at + ESCAPE_LENGTH, end, low);
        bool is_half = !is_pair && (is_surrogate(at, end, high) || is_surrogate(at, end, low));
        if (is_pair || is_half)
            size = is_pair ? 2 * ESCAPE_LENGTH : ESCAPE_LENGTH;
        else if (end - at >= 2 && at[0] == '\\' && at[1] == '\\')
            size = 2;
        else
            size = utf8_length(at, (size_t)(end - at));
        if (is_half || !size)
            string_add(&valid, replacement, strlen(replacement));
        else
            string_add(&valid, at, size);
        size = MAX(size, 1);
    }
    return valid;
}

static Message parse(const char *body, size_t length)
{
    enum { FLAGS = JSON_DECODE_ANY | JSON_ALLOW_NUL };
    json_t *value = json_loadb(body, length, FLAGS, NULL);
    if (!value) {
        String valid = with_valid_unicode(body, body + length);
        value = json_loadb(string_text(&valid), valid.length, FLAGS, NULL);
        string_free(&valid);
    }
    return (Message){.body = value, .problem = value ? NULL : "the message is not JSON"};
}

static Message *waiting_at(Inbox *inbox, size_t index)
{
    return &inbox->waiting[(inbox->first + index) % MOST_WAITING_MESSAGES];
}

/* An answer from the editor has an id too, but that is one of the server's own numbers. */
static void cancel_if_named(Message *message, json_t *id)
{
    message->is_cancelled |= json_object_get(message->body, "method") &&
                             json_equal(json_object_get(message->body, "id"), id);
}

/* A cancellation takes effect as it arrives. Any other message waits its turn. */
static void admit(Inbox *inbox, Message message)
{
    const char *method = json_string_value(json_object_get(message.body, "method"));
    if (!method || strcmp(method, "$/cancelRequest") != 0 || json_object_get(message.body, "id")) {
        *waiting_at(inbox, inbox->count++) = message;
        return;
    }
    json_t *id = json_object_get(json_object_get(message.body, "params"), "id");
    cancel_if_named(&inbox->in_hand, id);
    for (size_t i = 0; i < inbox->count; i++)
        cancel_if_named(waiting_at(inbox, i), id);
    json_decref(message.body);
}

/* Returns false if the bytes that have been read hold no whole message. */
static bool take_message(Inbox *inbox)
{
    Envelope envelope = next_envelope(inbox);
    size_t size = envelope.headers + envelope.body;
    if (!envelope.headers || size > inbox->bytes.length - inbox->position)
        return false;
    const char *body = inbox->bytes.bytes + inbox->position + envelope.headers;
    inbox->position += size;
    admit(inbox, envelope.is_garbage ? (Message){.problem = "a message needs a Content-Length"}
                                     : parse(body, envelope.body));
    return true;
}

bool transport_read_ahead(Inbox *inbox)
{
    while (inbox->count < MOST_WAITING_MESSAGES) {
        if (take_message(inbox))
            continue;
        if (inbox->has_ended || !platform_has_input())
            break;
        read_more(inbox);
    }
    return inbox->count;
}

bool transport_receive(Inbox *inbox)
{
    json_decref(inbox->in_hand.body);
    inbox->in_hand = (Message){0};
    while (!transport_read_ahead(inbox)) {
        if (inbox->has_ended)
            return false;
        read_more(inbox);
    }
    inbox->in_hand = *waiting_at(inbox, 0);
    inbox->first = (inbox->first + 1) % MOST_WAITING_MESSAGES;
    inbox->count--;
    return true;
}

void transport_free(Inbox *inbox)
{
    json_decref(inbox->in_hand.body);
    for (size_t i = 0; i < inbox->count; i++)
        json_decref(waiting_at(inbox, i)->body);
    string_free(&inbox->bytes);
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
