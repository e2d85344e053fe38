/* Macro expansion. What a macro produces becomes a frame that is read before the file, so
 * rescanning is just more reading, and a chain of macros takes no room on the C stack. Arguments
 * stay where they are whenever they can, and results lie on a stack, so nothing is allocated.
 *
 * Growing a stack leaves the old copy in the arena, so a Span of it stays good. */

#include "front/preprocess/expand.h"

#include <string.h>

enum { USES_BETWEEN_POLLS = 1 << 16 };
/* Most shaders use too few macros to gain from memos. */
enum { USES_BEFORE_MEMOS = 500 };

static inline void leave_frame(Preprocessor *p)
{
    const Frame *frame = &VEC_POP(&p->frames);
    if (frame->macro)
        p->bindings.items[frame->macro->id].is_expanding = false;
    p->results.count = frame->outer_results;
}

/* Where the next token is, or null for the file. */
static ALWAYS_INLINE Frame *current_frame(Preprocessor *p)
{
    for (; p->frames.count; leave_frame(p)) {
        Frame *frame = &VEC_LAST(&p->frames);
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
    Frame *frame = current_frame(p);
    if (!frame)
        return read_file_token(p);
    if (frame->rest.first == frame->rest.end)
        return (Token){TOKEN_END, 0, frame->use, NULL};
    Token token = *frame->rest.first++;
    if (is_expanding(p, token.text))
        token.flags |= TOKEN_NEVER_EXPANDS;
    return token;
}

/* Takes back the token that was read last. */
static void unread(Preprocessor *p, Token token)
{
    if (p->frames.count) {
        VEC_LAST(&p->frames).rest.first -= token.kind != TOKEN_END;
        return;
    }
    VEC_PUSH(p->context, &p->results, token);
    const Token *copy = &VEC_LAST(&p->results);
    VEC_PUSH(p->context, &p->frames,
             (Frame){.rest = {copy, copy + 1}, .outer_results = p->results.count - 1});
}

static inline bool accept_raw(Preprocessor *p, TokenKind kind)
{
    Frame *frame = current_frame(p);
    if (frame) {
        bool is_there = frame->rest.first != frame->rest.end && frame->rest.first->kind == kind;
        frame->rest.first += is_there;
        return is_there;
    }
    Token token = read_file_token(p);
    if (token.kind != kind)
        unread(p, token);
    return token.kind == kind;
}

/* Where the author wrote the token that was read last, or the name of the macro that made it. */
static Loc use_of(const Preprocessor *p, Token token)
{
    return token.flags & TOKEN_IS_IN_BODY ? VEC_LAST(&p->frames).use : token.loc;
}

/* The place of the innermost frame's macro, by way of the frames around it. */
static inline Loc trace_frames(Preprocessor *p)
{
    Frame *last = &VEC_LAST(&p->frames), *frame = last;
    if (last->traced)
        return last->traced;
    while (!frame->traced && frame > p->frames.items && frame[-1].use == last->use)
        frame--;
    for (Loc outer = last->use; frame <= last; outer = frame++->traced) {
        if (!frame->traced)
            frame->traced = frame->name ? source_expand(p->context, frame->name, outer) : outer;
    }
    return last->traced;
}

/* Gives the token that was read last a place that leads back to where its macro was used. */
static inline Token trace(Preprocessor *p, Token token)
{
    if (token.flags & TOKEN_IS_IN_BODY) {
        token.loc = p->in_directive ? use_of(p, token)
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

/* The parenthesis that closes this one, or else the end. The loop has no branch to guess. */
static const Token *find_partner(const Token *token, const Token *end)
{
    static const int8_t steps[TOKEN_KIND_COUNT] = {
        [TOKEN_LEFT_PAREN] = 1, [TOKEN_RIGHT_PAREN] = -1};
    for (int32_t nesting = 1; nesting && ++token < end;)
        nesting += steps[token->kind];
    return token;
}

/* Splits what follows an opening parenthesis. Returns what follows the closing one, or null if
 * that is not among these tokens. */
static const Token *split_arguments(Preprocessor *p, const Use *use, Span tokens)
{
    uint32_t commas = use->macro->is_variadic ? use->macro->parameter_count - 1 : UINT32_MAX;
    uint32_t braces = 0;
    p->arguments.count = use->first_argument;
    for (const Token *token = tokens.first, *first = token; token < tokens.end; token++) {
        if (token->kind == TOKEN_LEFT_PAREN) {
            if ((token = find_partner(token, tokens.end)) == tokens.end)
                break;
        } else if (token->kind == TOKEN_RIGHT_PAREN) {
            add_argument(p, first, token);
            count_steps(p, (size_t)(token - tokens.first), use->loc);
            return token + 1;
        } else if (token->kind == TOKEN_LEFT_BRACE) {
            braces += has_rule(p->context, RULE_BRACES_GROUP_ARGUMENTS);
        } else if (token->kind == TOKEN_RIGHT_BRACE) {
            braces -= braces > 0;
        } else if (token->kind == TOKEN_COMMA && commas && !braces) {
            add_argument(p, first, token);
            first = token + 1;
            commas--;
        }
    }
    return NULL;
}

/* Reads from just after the opening parenthesis. False if it is never closed. */
static NEVER_INLINE bool collect_arguments(Preprocessor *p, const Use *use)
{
    Frame *frame = p->frames.count ? &VEC_LAST(&p->frames) : NULL;
    const Token *after = frame ? split_arguments(p, use, frame->rest) : NULL;
    if (after) {
        frame->rest.first = after;
        return true;
    }
    uint32_t first = p->work.count;
    for (uint32_t nesting = 1; nesting;) {
        Token token = read_raw(p);
        if (token.kind == TOKEN_END) {
            diag_error(p->context, use->loc, "the arguments of macro '%s' are never closed",
                       use->name->text);
            unread(p, token);
            return false;
        }
        nesting += token.kind == TOKEN_LEFT_PAREN;
        nesting -= token.kind == TOKEN_RIGHT_PAREN;
        push_token(p, &p->work, token, use->loc);
    }
    return split_arguments(p, use, span_from(&p->work, first));
}

static NEVER_INLINE bool check_argument_count(Preprocessor *p, const Use *use)
{
    const Macro *macro = use->macro;
    uint32_t given = p->arguments.count - use->first_argument;
    if (given == macro->parameter_count)
        return true;
    Span last = VEC_LAST(&p->arguments).written;
    bool is_empty = given == 1 && last.first == last.end;
    if (is_empty && macro->parameter_count == 0)
        return true;
    uint32_t needed = macro->parameter_count - macro->is_variadic;
    if (given == needed) {
        add_argument(p, last.end, last.end);
        return true;
    }
    diag_error(p->context, use->loc, "macro '%s' takes %s%u argument%s, but is given %u",
               use->name->text, macro->is_variadic ? "at least " : "", needed,
               needed == 1 ? "" : "s", is_empty ? 0 : given);
    diag_note(p->context, macro->loc, "it is defined here");
    return false;
}

/* The first token that expansion may change. The name of a function-like macro is plain where no
 * parenthesis follows, which at the end of the tokens is known only if they end an argument. */
static ALWAYS_INLINE const Token *skip_plain(Preprocessor *p, Span tokens, bool ends_argument)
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

static Token read_expanded(Preprocessor *p);

Span expand_span(Preprocessor *p, Span written, const Token *active, Loc loc)
{
    Span rest = {active, written.end};
    LIMIT_CHECK(p->context, MACRO_DEPTH, ++p->depth, loc);
    VEC_PUSH(p->context, &p->frames,
             (Frame){rest, .use = loc, .outer_results = p->results.count, .is_argument = true});
    uint32_t first = p->work.count;
    push_span(p, &p->work, (Span){written.first, rest.first}, loc);
    for (Token token; (token = read_expanded(p)).kind != TOKEN_END;) {
        /* A macro that the author named in the argument is known only while its frame lasts. */
        Frame *frame = &VEC_LAST(&p->frames);
        push_token(p, &p->work, frame->use == loc ? token : trace(p, token), loc);
        if (frame->use == loc) {
            Span plain = {frame->rest.first, skip_plain(p, frame->rest, frame->is_argument)};
            push_span(p, &p->work, plain, loc);
            frame->rest.first = plain.end;
        }
    }
    leave_frame(p);
    p->depth--;
    return span_from(&p->work, first);
}

static Span expand_argument(Preprocessor *p, Span written, Loc loc)
{
    const Token *active = skip_plain(p, written, true);
    if (active == written.end)
        return written;
    if (p->tally.uses < USES_BEFORE_MEMOS)
        return expand_span(p, written, active, loc);
    return memo_expand(p, written, active, loc);
}

static void expand_arguments(Preprocessor *p, const Use *use)
{
    VEC_FOR (i, &use->macro->expanded_parameters) {
        uint32_t index = use->first_argument + use->macro->expanded_parameters.items[i];
        Span expanded = expand_argument(p, p->arguments.items[index].written, use->loc);
        p->arguments.items[index].expanded = expanded;
    }
}

/* Macros */

/* Makes the macro's body, with its arguments put in, the next tokens to be read. Like the
 * other steps of an expansion, it stays out of line: its caller recurses for each nested argument.
 */
static NEVER_INLINE void push_replacement(Preprocessor *p, Use *use, Loc name_in_body)
{
    uint32_t first = p->results.count;
    substitute(p, use);
    if (p->memos.is_noting)
        memo_note(p, span_from(&p->results, first));
    VEC_PUSH(p->context, &p->frames,
             (Frame){.rest = span_from(&p->results, first),
                     .macro = use->name,
                     .use = use->loc,
                     .name = name_in_body,
                     .outer_results = first});
    p->bindings.items[use->name->id].is_expanding = true;
}

/* False if it is function-like, and no parenthesis follows. */
static bool expand_macro(Preprocessor *p, Macro *macro, Token *name)
{
    Use use = {macro, name->text, use_of(p, *name), p->arguments.count, false};
    bool is_function = macro->kind == MACRO_FUNCTION;
    if (is_function && !accept_raw(p, TOKEN_LEFT_PAREN)) {
        /* The frame that held the name may have been left. */
        if (name->flags & TOKEN_IS_IN_BODY && VEC_LAST(&p->frames).use != use.loc)
            *name = (Token){name->kind, name->flags & SPACING, use.loc, name->text};
        return false;
    }
    LIMIT_CHECK(p->context, MACRO_USES, ++p->tally.uses, use.loc);
    if (p->tally.uses % USES_BETWEEN_POLLS == 0)
        context_poll(p->context);
    if (!macro->is_lexed)
        macro_lex(p, macro);
    uint32_t outer_work = p->work.count;
    uint16_t spacing = (name->flags | p->carried_flags) & SPACING;
    p->carried_flags = 0;
    if (!is_function || (collect_arguments(p, &use) && check_argument_count(p, &use))) {
        if (is_function)
            expand_arguments(p, &use);
        push_replacement(p, &use, name->flags & TOKEN_IS_IN_BODY ? name->loc : NO_LOC);
    }
    p->carried_flags = spacing;
    p->work.count = outer_work;
    p->arguments.count = use.first_argument;
    return true;
}

/* pragma-operator = "_Pragma" "(" string ")" */
static NEVER_INLINE void run_pragma_operator(Preprocessor *p, Loc loc)
{
    Token string = {0};
    passage_give_up(p);
    p->open_uses++;
    LIMIT_CHECK(p->context, MACRO_DEPTH, ++p->depth, loc);
    if (accept_raw(p, TOKEN_LEFT_PAREN) && (string = read_expanded(p)).kind == TOKEN_END)
        unread(p, string);
    string.loc = use_of(p, string);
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
 * Of the features that Clang can be asked about, all but one are C++'s. */
static void expand_feature_test(Preprocessor *p, Token *name)
{
    *name = (Token){name->kind, name->flags & SPACING, use_of(p, *name), name->text};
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
        passage_give_up(p);
        become_number(context, name, p->counter++);
    } else if (kind == MACRO_LINE) {
        become_number(context, name, source_position(context, use_of(p, *name)).line);
    } else if (kind == MACRO_FILE) {
        name->kind = TOKEN_STRING;
        name->text = string_literal(context, source_position(context, use_of(p, *name)).path);
    } else if (kind == MACRO_HAS_FEATURE) {
        expand_feature_test(p, name);
    } /* only #if gives __has_include a meaning */
}

/* Reads on from a token until it has one that is not a macro's use. */
static Token expand_macros_at(Preprocessor *p, Token token)
{
    for (;; token = read_raw(p)) {
        Macro *macro = token.flags & TOKEN_NEVER_EXPANDS ? NULL : macro_find(p, token.text);
        if (macro && macro_is_written(macro)) {
            p->open_uses++;
            bool is_expanded = expand_macro(p, macro, &token);
            p->open_uses--;
            if (is_expanded)
                continue;
        } else if (macro && macro->kind == MACRO_PRAGMA && !p->in_directive) {
            run_pragma_operator(p, use_of(p, token));
            continue;
        } else if (macro) {
            expand_built_in(p, macro->kind, &token);
        }
        token.flags |= p->carried_flags;
        p->carried_flags = 0;
        return token;
    }
}

static Token read_expanded(Preprocessor *p)
{
    return expand_macros_at(p, read_raw(p));
}

Token expand_from(Preprocessor *p, Token token)
{
    return trace(p, expand_macros_at(p, token));
}

void expand_copy_plain_tokens(Preprocessor *p)
{
    Span *rest = &VEC_LAST(&p->frames).rest;
    const Token *token = rest->first, *end = skip_plain(p, *rest, false);
    Tokens *tokens = &p->tokens;
    for (; token < end && tokens->count < tokens->capacity; token++) {
        if (token->kind == TOKEN_STRAY || token->kind == TOKEN_END)
            break;
        Token traced = trace(p, *token);
        traced.flags |= p->packing;
        tokens->items[tokens->count++] = traced;
    }
    rest->first = token;
}

Token expand_next(Preprocessor *p)
{
    return trace(p, read_expanded(p));
}

Token expand_next_raw(Preprocessor *p)
{
    return trace(p, read_raw(p));
}
