/* Reads a stage out of a file's name. Projects write it as the ending, as a word of the name, or in
 * capitals at the name's end. */
#include "programs/lsp/guess/guess.h"

#include "base/path.h"

#include <string.h>

/* `ps`, the ending `psh`, `frag`, `fragment` or `pixel`. */
static Stage stage_of_word(Context *context, const char *word)
{
    for (Stage stage = STAGE_VERTEX; stage <= STAGE_COMPUTE; stage++) {
        const char *profile = stage_info(stage)->profile;
        if (ascii_equal_any_case(word, profile) || ascii_equal_any_case(word, stage_name(stage)) ||
            ascii_equal_any_case(word, string_format(context, "%sh", profile)))
            return stage;
    }
    return stage_from_word(word);
}

static Stage stage_in_capitals(Context *context, const char *word)
{
    size_t length = strlen(word);
    bool has_suffix = length > 2 && word[length - 1] == 'S' &&
                      ascii_lower(word[length - 2]) != word[length - 2] &&
                      ascii_lower(word[length - 3]) == word[length - 3];
    return has_suffix ? stage_of_word(context, word + length - 2) : STAGE_NONE;
}

/* The last word that names a stage decides, since `mesh_ps` is a pixel shader. */
Stage stage_from_name(Context *context, const char *path)
{
    static const char separators[] = "._- ";
    Stage found = STAGE_NONE;
    for (const char *rest = path_name(path); *rest; rest += strspn(rest, separators)) {
        const char *word = arena_string(context, rest, strcspn(rest, separators));
        Stage stage = stage_of_word(context, word);
        stage = stage ? stage : stage_in_capitals(context, word);
        found = stage ? stage : found;
        rest += strlen(word);
    }
    return found;
}
