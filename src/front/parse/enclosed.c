/* Calls whose callee is in parentheses, such as `(max)(a, b)` and `((box.min))()`. Authors write
 * these to keep a macro of that name from expanding.
 *
 * The AST has no value for a function, so the parentheses cannot yield one to be called afterwards.
 * Instead the parser looks past them, reads the arguments early, and builds the call inside the
 * parentheses. When it reaches the arguments again, it skips them. */
#include "front/parse/parser.h"

bool at_enclosed_arguments(const Parser *p, const Token *callee)
{
    OpenParentheses open = p->now.parentheses;
    uint32_t closed = 0;
    while (callee == open.first && closed < open.depth && peek(p, closed) == TOKEN_RIGHT_PAREN)
        closed++;
    return closed && peek(p, closed) == TOKEN_LEFT_PAREN;
}

ExprList parse_enclosed_arguments(Parser *p)
{
    Cursor closing = p->now.at;
    while (at(p, TOKEN_RIGHT_PAREN))
        advance(p);
    const Token *open = p->now.at.token;
    ExprList arguments = parse_arguments(p);
    p->now.read_ahead = (ReadAhead){open, p->now.at};
    rewind_to(p, closing);
    return arguments;
}

bool skip_enclosed_arguments(Parser *p)
{
    if (p->now.at.token != p->now.read_ahead.from)
        return false;
    rewind_to(p, p->now.read_ahead.to);
    p->now.read_ahead.from = NULL;
    return true;
}
