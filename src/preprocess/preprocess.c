/* Runs the preprocessor over a main file. */

#include "preprocess/preprocessor.h"

Tokens preprocess(Context *context, const LoadedFile *main_file, Loader loader)
{
    Preprocessor p = {.context = context, .loader = loader};
    include_enter(&p, include_add_file(&p, main_file), NO_LOC);
    predefine_macros(&p);

    Tokens tokens = {0};
    for (;;) {
        Token token = expand_next(&p);
        if (token.kind == TOKEN_STRAY) {
            report_stray(context, &token);
            continue;
        }
        token.flags |= p.packing;
        LIMIT_CHECK(context, TOKENS, tokens.count + 1, token.loc);
        VEC_PUSH(context, &tokens, token);
        if (token.kind == TOKEN_END) {
            pragmas_end(&p);
            return tokens;
        }
    }
}
