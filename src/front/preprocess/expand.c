/* Macro expansion. A macro's replacement is pushed as a frame of pending tokens, which are read
 * before any more of the file. So C's rescanning is just further reading, and a chain of macros
 * takes no room on the C stack. Only an argument, of a macro or of _Pragma, recurses. While a
 * macro's frame is on the stack, its name is marked TOKEN_NEVER_EXPANDS wherever it is read.
 *
 * An argument is a span of the tokens that hold it, and is copied only if it comes from the file or
 * crosses frames. Replacements and such copies each lie on a stack, so a typical expansion
 * allocates nothing. When a stack grows, its old storage stays in the arena, so spans into that
 * remain valid.
 *
 * A diagnostic shows the chain of macros behind a token. Most tokens of a body are consumed by
 * further expansion, so that chain is recorded only for those that leave it. Until then a token has
 * TOKEN_IS_IN_BODY and its Loc in the body, and the frames on the stack are its chain. To "trace"
 * it is to turn that chain into one expansion Loc, which must happen before its frame is popped.
 *
 *     #define INNER x          While `x` is read, the stack has two frames, whose `use_loc` is
 *     #define OUTER INNER      line 3. OUTER's has no `name_loc`, since it is named in the file.
 *     OUTER                    INNER's is line 2. The traced `x` leads from line 1 to 2 to 3. */

#include "front/preprocess/expand.h"
#include "base/language/options.h"

#include <string.h>

enum { USES_BETWEEN_POLLS = 1 << 16 };
/* Most shaders use too few macros to gain from memos, and most macros lead to too few others. */
enum { USES_BEFORE_MEMOS = 500, COSTLY_USES = 4 };

static inline void leave_frame(Preprocessor *p)
{
    const MacroFrame *frame = &VEC_POP(&p->frames);
    p->replacements.count = frame->outer_replacements;
    if (!frame->macro_name)
        return;
    MacroBinding *binding = &p->bindings.items[frame->macro_name->id];
    binding->is_expanding = false;
    binding->is_costly |= p->counts.uses - frame->outer_uses >= COSTLY_USES;
    if (frame->is_recorded)
        memo_end(p, frame->traced);
}

/* Pops the frames that are used up, and returns the one that has the next token, or null if that
 * comes from the file. An argument's frame is left for expand_argument to pop. */
static ALWAYS_INLINE MacroFrame *current_frame(Preprocessor *p)
{
    for (; p->frames.count; leave_frame(p)) {
        MacroFrame *frame = &VEC_LAST(&p->frames);
        if (frame->rest.first != frame->rest.end || frame->is_argument)
            return frame;
    }
    return NULL;
}

bool expand_is_idle(Preprocessor *p)
{
    return !current_frame(p);
}

void expand_skip_line(Preprocessor *p)
{
    lexer_skip_line(current_lexer(p));
    while (p->frames.count)
        leave_frame(p);
}

static bool is_expanding(const Preprocessor *p, const Name *name)
{
    return name && name->was_macro && name->id < p->bindings.capacity &&
           p->bindings.items[name->id].is_expanding;
}

static ALWAYS_INLINE Token read_raw(Preprocessor *p)
{
    MacroFrame *frame = current_frame(p);
    if (!frame)
        return read_file_token(p);
    if (frame->rest.first == frame->rest.end)
        return (Token){TOKEN_END, 0, frame->use_loc, NULL};
    Token token = *frame->rest.first++;
    if (is_expanding(p, token.text))
        token.flags |= TOKEN_NEVER_EXPANDS;
    return token;
}

/* Puts back the token that was read last. */
static void unread(Preprocessor *p, Token token)
{
    if (p->frames.count) {
        /* The TOKEN_END that ends an argument is made up by read_raw, so nothing was consumed. */
        if (token.kind != TOKEN_END)
            VEC_LAST(&p->frames).rest.first--;
        return;
    }
    VEC_PUSH(p->context, &p->replacements, token);
    const Token *copy = &VEC_LAST(&p->replacements);
    VEC_PUSH(
        p->context, &p->frames,
        (MacroFrame){.rest = {copy, copy + 1}, .outer_replacements = p->replacements.count - 1});
}

static inline bool accept_raw(Preprocessor *p, TokenKind kind)
{
    MacroFrame *frame = current_frame(p);
    if (frame) {
        bool is_there = frame->rest.first != frame->rest.end && frame->rest.first->kind == kind;
        if (is_there)
            frame->rest.first++;
        return is_there;
    }
    Token token = read_file_token(p);
    if (token.kind != kind)
        unread(p, token);
    return token.kind == kind;
}

/* The place in the file of the token that was read last. For a token of a macro's body, that is
 * where the outermost macro is used. */
static Loc use_loc_of(const Preprocessor *p, Token token)
{
    return token.flags & TOKEN_IS_IN_BODY ? VEC_LAST(&p->frames).use_loc : token.loc;
}

/* The token without its chain of macros, as if it were written at `loc`. */
static Token placed_at(Token token, Loc loc)
{
    return (Token){token.kind, token.flags & SPACING, loc, token.text};
}

/* A Loc for the name of the innermost frame's macro, which leads through the macros around it to
 * the use in the file. Diagnostics follow this chain. Each frame's link is made once, on demand. */
static inline Loc trace_frames(Preprocessor *p)
{
    MacroFrame *last = &VEC_LAST(&p->frames), *frame = last;
    if (last->traced)
        return last->traced;
    /* The frames of one chain are those that stem from the same use in the file. */
    while (!frame->traced && frame > p->frames.items && frame[-1].use_loc == last->use_loc)
        frame--;
    for (Loc outer = last->use_loc; frame <= last; frame++) {
        if (!frame->traced)
            frame->traced =
                frame->name_loc ? source_expand(p->context, frame->name_loc, outer) : outer;
        outer = frame->traced;
    }
    return last->traced;
}

Loc expand_trace_use(Preprocessor *p, const MacroUse *use)
{
    return source_expand(
        p->context, use->name_loc,
        p->frames.count && VEC_LAST(&p->frames).use_loc == use->loc ? trace_frames(p) : use->loc);
}

/* If the token that was read last is from a macro's body, gives it an expansion Loc, which records
 * both its place in the body and the chain of macros that led there. */
static inline Token trace(Preprocessor *p, Token token)
{
    if (token.flags & TOKEN_IS_IN_BODY) {
        token.loc = p->in_directive ? use_loc_of(p, token)
                                    : source_expand(p->context, token.loc, trace_frames(p));
        token.flags &= (uint16_t)~TOKEN_IS_IN_BODY;
    }
    return token;
}

/* Arguments */

static inline void add_argument(Preprocessor *p, const Token *first, const Token *end)
{
    VEC_PUSH(p->context, &p->arguments, (Argument){.written = {first, end}});
}

/* The parenthesis that closes this one, or else `end`. A table spares the loop an unpredictable
 * branch. */
static const Token *find_closing_paren(const Token *token, const Token *end)
{
    static const int8_t steps[TOKEN_KIND_COUNT] = {
        [TOKEN_LEFT_PAREN] = 1, [TOKEN_RIGHT_PAREN] = -1};
    for (int32_t nesting = 1; nesting && ++token < end;)
        nesting += steps[token->kind];
    return token;
}

/* Splits the tokens after a macro's opening parenthesis into arguments. Returns what follows the
 * closing parenthesis, or null if that is not among these tokens. */
static const Token *split_arguments(Preprocessor *p, const MacroUse *use, TokenSpan tokens)
{
    /* How many more commas separate arguments. Any after those belong to __VA_ARGS__. */
    uint32_t commas = use->macro->is_variadic ? use->macro->parameter_count - 1 : UINT32_MAX;
    uint32_t braces = 0;
    p->arguments.count = use->first_argument;
    for (const Token *token = tokens.first, *first = token; token < tokens.end; token++) {
        if (token->kind == TOKEN_LEFT_PAREN) {
            if ((token = find_closing_paren(token, tokens.end)) == tokens.end)
                break;
        } else if (token->kind == TOKEN_RIGHT_PAREN) {
            add_argument(p, first, token);
            count_steps(p, (size_t)(token - tokens.first), use->loc);
            return token + 1;
        } else if (token->kind == TOKEN_LEFT_BRACE) {
            if (has_rule(p->context, RULE_BRACES_GROUP_ARGUMENTS))
                braces++;
        } else if (token->kind == TOKEN_RIGHT_BRACE && braces) {
            braces--;
        } else if (token->kind == TOKEN_COMMA && commas && !braces) {
            add_argument(p, first, token);
            first = token + 1;
            commas--;
        }
    }
    return NULL;
}

/* Reads a macro's arguments, from just after the opening parenthesis. They are split in place if
 * the current frame holds them all, and otherwise copied first. False if they are never closed. */
static NEVER_INLINE bool collect_arguments(Preprocessor *p, const MacroUse *use)
{
    MacroFrame *frame = p->frames.count ? &VEC_LAST(&p->frames) : NULL;
    const Token *after = frame ? split_arguments(p, use, frame->rest) : NULL;
    if (after) {
        frame->rest.first = after;
        return true;
    }
    uint32_t first = p->argument_tokens.count;
    for (uint32_t nesting = 1; nesting;) {
        Token token = read_raw(p);
        if (token.kind == TOKEN_END) {
            diag_error(p->context, use->loc, "the arguments of macro '%s' are never closed",
                       use->name->text);
            unread(p, token);
            return false;
        }
        if (token.kind == TOKEN_LEFT_PAREN)
            nesting++;
        else if (token.kind == TOKEN_RIGHT_PAREN)
            nesting--;
        push_token(p, &p->argument_tokens, token, use->loc);
    }
    return split_arguments(p, use, span_from(&p->argument_tokens, first));
}

static NEVER_INLINE bool check_argument_count(Preprocessor *p, const MacroUse *use)
{
    const Macro *macro = use->macro;
    uint32_t given = p->arguments.count - use->first_argument;
    if (given == macro->parameter_count)
        return true;
    TokenSpan last = VEC_LAST(&p->arguments).written;
    bool is_empty = given == 1 && last.first == last.end;
    if (is_empty && macro->parameter_count == 0)
        return true;
    uint32_t needed = macro->is_variadic ? macro->parameter_count - 1 : macro->parameter_count;
    if (given == needed) { /* the variadic arguments are left out, which means none */
        add_argument(p, last.end, last.end);
        return true;
    }
    diag_error(p->context, use->loc, "macro '%s' takes %s%u argument%s, but is given %u",
               use->name->text, macro->is_variadic ? "at least " : "", needed,
               needed == 1 ? "" : "s", is_empty ? 0 : given);
    diag_note(p->context, macro->loc, "it is defined here");
    return false;
}

/* Returns the first token that expansion may change. The name of a function-like macro is left
 * alone if no parenthesis follows. After the last token one may still follow, unless the span
 * ends an argument. A name whose macro is being expanded stops the search too, since read_raw must
 * mark it. */
static ALWAYS_INLINE const Token *skip_plain(Preprocessor *p, TokenSpan tokens, bool ends_argument)
{
    const Token *token = tokens.first;
    for (; token < tokens.end; token++) {
        const Macro *macro = macro_find(p, token->text);
        if (macro &&
            (macro->kind != MACRO_FUNCTION || is_expanding(p, token->text) ||
             (token + 1 < tokens.end ? token[1].kind == TOKEN_LEFT_PAREN : !ends_argument)))
            break;
    }
    return token;
}

static Token read_expanded(Preprocessor *p, Destination destination);

/* Expands the macros in an argument. `loc` is where the outermost macro is used. */
static TokenSpan expand_argument(Preprocessor *p, TokenSpan written, Loc loc)
{
    TokenSpan rest = {skip_plain(p, written, true), written.end};
    if (rest.first == rest.end)
        return written;
    LIMIT_CHECK(p->context, MACRO_DEPTH, ++p->depth, loc);
    VEC_PUSH(p->context, &p->frames,
             (MacroFrame){rest, .use_loc = loc, .outer_replacements = p->replacements.count,
                          .is_argument = true});
    uint32_t first = p->argument_tokens.count;
    push_span(p, &p->argument_tokens, (TokenSpan){written.first, rest.first}, loc);
    Destination destination = {&p->argument_tokens, loc};
    for (Token token; (token = read_expanded(p, destination)).kind != TOKEN_END;) {
        /* If the frame's use is not `loc`, the token comes from a macro that is named in the
         * argument itself. Trace it now, since that macro's frame is about to be popped. Any other
         * token's chain is that of the macro being called, so it is traced when that macro's
         * replacement is read, and a run of such tokens can be copied at once. */
        MacroFrame *frame = &VEC_LAST(&p->frames);
        push_token(p, &p->argument_tokens, frame->use_loc == loc ? token : trace(p, token), loc);
        if (frame->use_loc == loc) {
            TokenSpan plain = {frame->rest.first, skip_plain(p, frame->rest, frame->is_argument)};
            push_span(p, &p->argument_tokens, plain, loc);
            frame->rest.first = plain.end;
        }
    }
    leave_frame(p);
    p->depth--;
    return span_from(&p->argument_tokens, first);
}

static void expand_arguments(Preprocessor *p, const MacroUse *use)
{
    VEC_FOR (i, &use->macro->expanded_parameters) {
        uint32_t index = use->first_argument + use->macro->expanded_parameters.items[i];
        TokenSpan expanded = expand_argument(p, p->arguments.items[index].written, use->loc);
        p->arguments.items[index].expanded = expanded;
    }
}

/* Macros */

/* Makes the macro's body, with its arguments substituted, the next tokens to be read. This and the
 * other steps marked NEVER_INLINE keep their locals out of expand_macro, which recurses for each
 * nested argument: at the limit of nesting, a job must still fit in 1 MB of stack. */
static NEVER_INLINE void push_replacement(Preprocessor *p, MacroUse *use)
{
    uint32_t first = p->replacements.count;
    substitute(p, use);
    if (p->is_recording_memo)
        memo_note(p, span_from(&p->replacements, first));
    VEC_PUSH(p->context, &p->frames,
             (MacroFrame){.rest = span_from(&p->replacements, first),
                          .macro_name = use->name,
                          .use_loc = use->loc,
                          .name_loc = use->name_loc,
                          .outer_replacements = first,
                          .outer_uses = (uint32_t)p->counts.uses,
                          .is_recorded = use->is_recorded});
    p->bindings.items[use->name->id].is_expanding = true;
}

/* A memo keeps the chain of macros behind each token, from the use's name in a body on. In a
 * directive no chains are made. */
static bool may_have_memo(const Preprocessor *p, const MacroUse *use)
{
    return p->bindings.items[use->name->id].is_costly && p->counts.uses >= USES_BEFORE_MEMOS &&
           use->name_loc && use->destination.tokens && !(p->in_directive && use_is_traced(use));
}

/* Replaces a use whose arguments have been read. */
static void replace_use(Preprocessor *p, MacroUse *use)
{
    if (may_have_memo(p, use) && memo_replace(p, use))
        return;
    /* The space before the name goes to the next token that comes out, and to none of the
     * arguments'. */
    uint16_t spacing = p->modes.carried_flags;
    p->modes.carried_flags = 0;
    expand_arguments(p, use);
    push_replacement(p, use);
    p->modes.carried_flags = spacing;
    p->argument_tokens.count = use->outer_argument_tokens;
}

/* Replaces a use of a macro, whose name has just been read. Returns false, and expands nothing, if
 * the macro is function-like and no parenthesis follows. */
static bool expand_macro(Preprocessor *p, Macro *macro, Token *name, Destination destination)
{
    MacroUse use = {.macro = macro,
                    .name = name->text,
                    .destination = destination,
                    .loc = use_loc_of(p, *name),
                    .name_loc = name->flags & TOKEN_IS_IN_BODY ? name->loc : NO_LOC,
                    .first_argument = p->arguments.count,
                    .outer_argument_tokens = p->argument_tokens.count};
    bool is_function = macro->kind == MACRO_FUNCTION;
    if (is_function && !accept_raw(p, TOKEN_LEFT_PAREN)) {
        /* Looking for the parenthesis may have popped the frame that the name came from. Then the
         * name cannot be traced any more, and takes the place of the outermost use. There is always
         * a frame here: if the next token came from the file, `unread` has pushed one. */
        if (name->flags & TOKEN_IS_IN_BODY && VEC_LAST(&p->frames).use_loc != use.loc)
            *name = placed_at(*name, use.loc);
        return false;
    }
    LIMIT_CHECK(p->context, MACRO_USES, ++p->counts.uses, use.loc);
    if (p->counts.uses % USES_BETWEEN_POLLS == 0)
        context_poll(p->context);
    if (!macro->is_lexed)
        macro_lex(p, macro);
    /* A directive among the arguments must not take the space before the name. */
    uint16_t spacing = (name->flags | p->modes.carried_flags) & SPACING;
    p->modes.carried_flags = 0;
    bool is_sound = !is_function || (collect_arguments(p, &use) && check_argument_count(p, &use));
    p->modes.carried_flags = spacing;
    if (is_sound)
        replace_use(p, &use);
    else
        p->argument_tokens.count = use.outer_argument_tokens;
    p->arguments.count = use.first_argument;
    return true;
}

/* pragma-operator = "_Pragma" "(" string ")" */
static NEVER_INLINE void run_pragma_operator(Preprocessor *p, Loc loc)
{
    Token string = {0};
    passage_cancel(p); /* replaying a passage would not run the pragma */
    p->open_uses++;
    LIMIT_CHECK(p->context, MACRO_DEPTH, ++p->depth, loc);
    if (accept_raw(p, TOKEN_LEFT_PAREN) &&
        (string = read_expanded(p, (Destination){0})).kind == TOKEN_END)
        unread(p, string);
    string.loc = use_loc_of(p, string);
    if (string.kind == TOKEN_STRING && accept_raw(p, TOKEN_RIGHT_PAREN))
        pragma_run_string(p, string);
    else
        diag_error(p->context, loc, "'_Pragma' takes a string in parentheses");
    p->depth--;
    p->open_uses--;
}

static void become_number(Context *context, Token *name, uint32_t value)
{
    name->kind = TOKEN_NUMBER;
    name->text = name_format(context, "%u", value);
}

/* feature-test = name "(" word ")"
 *
 * This is __has_feature and its like. They give 0 for every feature but the one named below. */
static void expand_feature_test(Preprocessor *p, Token *name)
{
    *name = placed_at(*name, use_loc_of(p, *name));
    p->open_uses++;
    Token word = accept_raw(p, TOKEN_LEFT_PAREN) ? read_raw(p) : (Token){.kind = TOKEN_STRAY};
    if (word.kind == TOKEN_END)
        unread(p, word);
    if (!token_is_word(&word) || !accept_raw(p, TOKEN_RIGHT_PAREN))
        diag_error(p->context, name->loc, "'%s' takes a name in parentheses", name->text->text);
    p->open_uses--;
    become_number(p->context, name, name_is(word.text, "hlsl_vk_buffer_pointer"));
}

static NEVER_INLINE void expand_built_in(Preprocessor *p, MacroKind kind, Token *name)
{
    Context *context = p->context;
    if (kind == MACRO_COUNTER) {
        become_number(context, name, p->counter++);
    } else if (kind == MACRO_LINE) {
        become_number(context, name, source_position(context, use_loc_of(p, *name)).line);
    } else if (kind == MACRO_FILE) {
        passage_cancel(p); /* another job may reach this text by another path */
        name->kind = TOKEN_STRING;
        const char *path = source_position(context, use_loc_of(p, *name)).path;
        name->text = string_literal(context, options_file_name(context->options, path));
    } else if (kind == MACRO_HAS_FEATURE) {
        expand_feature_test(p, name);
    } /* only #if gives __has_include a meaning */
}

/* Expands macros, starting at this token, until it reads a token that is not replaced, and returns
 * that. */
static Token expand_macros_at(Preprocessor *p, Token token, Destination destination)
{
    for (;; token = read_raw(p)) {
        Macro *macro = token.flags & TOKEN_NEVER_EXPANDS ? NULL : macro_find(p, token.text);
        if (macro && macro_is_user_defined(macro)) {
            p->open_uses++;
            bool is_expanded = expand_macro(p, macro, &token, destination);
            p->open_uses--;
            if (is_expanded)
                continue;
        } else if (macro && macro->kind == MACRO_PRAGMA && !p->in_directive) {
            run_pragma_operator(p, use_loc_of(p, token));
            continue;
        } else if (macro) {
            expand_built_in(p, macro->kind, &token);
        }
        token.flags |= p->modes.carried_flags;
        p->modes.carried_flags = 0;
        return token;
    }
}

static Token read_expanded(Preprocessor *p, Destination destination)
{
    return expand_macros_at(p, read_raw(p), destination);
}

Token expand_from(Preprocessor *p, Token token)
{
    /* Outside directives, the caller is the main loop. */
    Destination destination = {p->in_directive ? NULL : &p->tokens, NO_LOC};
    return trace(p, expand_macros_at(p, token, destination));
}

void expand_copy_plain_tokens(Preprocessor *p)
{
    TokenSpan *rest = &VEC_LAST(&p->frames).rest;
    const Token *token = rest->first, *end = skip_plain(p, *rest, false);
    Tokens *tokens = &p->tokens;
    for (; token < end && tokens->count < tokens->capacity; token++) {
        if (token->kind == TOKEN_STRAY || token->kind == TOKEN_END)
            break;
        Token traced = trace(p, *token);
        traced.flags |= p->modes.matrix_order;
        tokens->items[tokens->count++] = traced;
    }
    rest->first = token;
}

Token expand_next(Preprocessor *p)
{
    return expand_from(p, read_raw(p));
}

Token expand_next_raw(Preprocessor *p)
{
    return trace(p, read_raw(p));
}
