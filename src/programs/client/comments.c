/* Finds the `// hlspv:` comments at the top of a shader. */

#include "programs/client/comments.h"
#include "programs/client/permutations.h"
#include <stdlib.h>
#include <string.h>

static void add_permutations(StringList *cases, const char *text, size_t length)
{
    char *line = format_new("%.*s", (int)length, text);
    Permutations permutations = {0};
    permutations_start(&permutations, line);
    for (char *flags;
         cases->count <= MOST_CASES && (flags = permutations_next(&permutations)) != NULL;)
        list_add(cases, flags);
    permutations_free(&permutations);
    free(line);
}

void cases_in_comments(const char *text, StringList *cases)
{
    while (text += strspn(text, " \t\r\n\f"),
           text[0] == '/' && (text[1] == '/' || text[1] == '*')) {
        if (text[1] == '*') {
            const char *end = strstr(text + 2, "*/");
            text = end ? end + 2 : "";
            continue;
        }
        text += strspn(text, "/ \t");
        bool is_case = text_starts_with(text, "hlspv:");
        text += is_case ? strlen("hlspv:") : 0;
        text += strspn(text, " \t");
        size_t length = strcspn(text, "\r\n");
        while (length && (text[length - 1] == ' ' || text[length - 1] == '\t'))
            length--;
        if (is_case)
            add_permutations(cases, text, length);
        text += length;
    }
}
