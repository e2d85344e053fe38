/* Calls whose callee is in parentheses, such as `(max)(a, b)` and `((box.min))()`, which keep a
 * macro of that name out. A function is no value that could leave the parentheses and be called. So
 * the call is made inside them, with arguments that are read ahead, and passed over later. */
#include "front/parse/parser.h"

bool at_enclosed_arguments(const Parser *p, const Token *callee)
{
    Group group = p->now.group;
    uint32_t closed = 0;
    while (callee == group.first && closed < group.depth && peek(p, closed) == TOKEN_RIGHT_PAREN)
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
