/* Converts between paths and URIs. */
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

/* Moves past the word if the text begins with it, in any letter case. */
static bool skip_word(const char **text, const char *word)
{
    size_t length = 0;
    while (word[length] && ascii_lower((*text)[length]) == word[length])
        length++;
    *text += word[length] ? 0 : length;
    return !word[length];
}

static const char *unescape(Context *context, const char *uri)
{
    Text text = {.context = context};
    for (; *uri; uri++) {
        int high = *uri == '%' ? hexadecimal_digit(uri[1]) : -1;
        int low = high < 0 ? -1 : hexadecimal_digit(uri[2]);
        text_append_char(&text, (char)(low < 0 ? *uri : high * 16 + low));
        uri += low < 0 ? 0 : 2;
    }
    return text_string(&text);
}

/* RFC 8089 lets this machine be `localhost`, an empty host or no host at all. Any other host is a
 * server of Windows' shares, and stays in the path as `//host`. */
const char *uri_to_path(Context *context, const char *uri)
{
    if (!skip_word(&uri, "file:"))
        return NULL;
    const char *path = unescape(context, uri);
    if (skip_word(&path, "//localhost/") || skip_word(&path, "///"))
        path--;
    const char *name = path + strspn(path, "/");
    if (has_drive(name))
        return name;
    return name == path ? NULL : MAX(path, name - strlen("//"));
}
