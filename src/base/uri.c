/* Between paths and URIs. */
#include "base/uri.h"

#include "base/text.h"

#include <string.h>

static const char scheme[] = "file://";

static bool is_letter(char c)
{
    return ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z';
}

static bool has_drive(const char *path)
{
    return is_letter(path[0]) && path[1] == ':';
}

const char *uri_from_path(Context *context, const char *path)
{
    Text uri = {.context = context};
    if (has_drive(path)) {
        text_format(&uri, "%s/%c:", scheme, path[0]);
        path += 2;
    } else if (path[0] == '/') {
        text_append(&uri, path[1] == '/' ? "file:" : scheme);
    }
    for (; *path; path++) {
        if (is_letter(*path) || ascii_is_digit(*path) || strchr("/\\-._~", *path))
            text_append_char(&uri, (char)(*path == '\\' ? '/' : *path));
        else
            text_format(&uri, "%%%02X", (unsigned char)*path);
    }
    return text_string(&uri);
}

/* Negative for a character that is no digit. */
static int hexadecimal_digit(char c)
{
    static const char digits[] = "0123456789abcdef";
    const char *digit = c ? strchr(digits, ascii_lower(c)) : NULL;
    return digit ? (int)(digit - digits) : -1;
}

const char *uri_to_path(Context *context, const char *uri)
{
    if (strncmp(uri, scheme, strlen(scheme)) != 0)
        return NULL;
    uri += strlen(scheme);
    Text path = {.context = context};
    text_append(&path, *uri == '/' ? "" : "//"); /* a host is a server of Windows' shares */
    for (; *uri; uri++) {
        int high = *uri == '%' ? hexadecimal_digit(uri[1]) : -1;
        int low = high < 0 ? -1 : hexadecimal_digit(uri[2]);
        text_append_char(&path, (char)(low < 0 ? *uri : high * 16 + low));
        uri += low < 0 ? 0 : 2;
    }
    return path.bytes + has_drive(path.bytes + 1);
}
