/* The tokens of HLSL, as rules for re2c. The longest match wins, and then the earliest rule.
 * The rules read bytes, and only a zero byte stops them all. */

#include "front/preprocess/scan.h"

#define FOUND(kind) return *end = (const char *)cursor, (kind)

int scan(const char *start, const char **end)
{
    const unsigned char *cursor = (const unsigned char *)start, *marker = cursor;

    /*!re2c
    re2c:define:YYCTYPE = "unsigned char";
    re2c:define:YYCURSOR = cursor;
    re2c:define:YYMARKER = marker;
    re2c:yyfill:enable = 0;

    // UTF-8 for letters of other alphabets. Latin-1's signs and the blocks of punctuation and
    // symbols are left out, so that they are reported as stray characters. `more` is a
    // continuation byte, and `sequence` any character that is not ASCII.
    more     = [\x80-\xBF];
    foreign  = [\xC3] (more \ [\x97\xB7]) | [\xC4-\xDF] more
             | [\xE0\xE1\xE4-\xED] more more | [\xE3] [\x81-\xBF] more;
    sequence = [\xC2-\xDF] more | [\xE0-\xEF] more more | [\xF0-\xF4] more more more;
    mark     = "\xEF\xBB\xBF"; // the byte order mark, which is white space

    digit    = [0-9];
    hex      = [0-9a-fA-F];
    letter   = [a-zA-Z_$] | foreign;
    tail     = (letter | digit)*;
    splice   = "\\" [ \t\r]* "\n";
    escape   = "\\" [^\x00\r\n] | splice;
    string   = ["] ([^"\\\r\n\x00] | escape)*;
    character = ['] ([^'\\\r\n\x00] | escape)*;
    decimal  = (digit+ ("." digit*)? | "." digit+) ([eE] [+-]? digit+)?;
    hex_real = '0x' hex* ("." hex*)? [pP] [+-]? digit+;

    scalar   = "bool" | "int" | "uint" | "dword" | "half" | "float" | "double"
             | "min16float" | "min10float" | "min16int" | "min12int" | "min16uint"
             | ("int" | "uint" | "float") ("16" | "32" | "64") "_t"
             | "int8_t4_packed" | "uint8_t4_packed";
    shape    = [1-4] ("x" [1-4])?;

    [ \t\r\f\v]+ | mark { FOUND(SCAN_SPACE); }
    "\n"              { FOUND(SCAN_NEWLINE); }
    splice            { FOUND(SCAN_SPLICE); }
    "//"              { FOUND(SCAN_LINE_COMMENT); }
    "/*"              { FOUND(SCAN_BLOCK_COMMENT); }
    "\x00"            { FOUND(SCAN_ZERO_BYTE); }

    "("               { FOUND(TOKEN_LEFT_PAREN); }
    ")"               { FOUND(TOKEN_RIGHT_PAREN); }
    "["               { FOUND(TOKEN_LEFT_BRACKET); }
    "]"               { FOUND(TOKEN_RIGHT_BRACKET); }
    "{"               { FOUND(TOKEN_LEFT_BRACE); }
    "}"               { FOUND(TOKEN_RIGHT_BRACE); }
    ","               { FOUND(TOKEN_COMMA); }
    ";"               { FOUND(TOKEN_SEMICOLON); }
    ":"               { FOUND(TOKEN_COLON); }
    "::"              { FOUND(TOKEN_COLON_COLON); }
    "?"               { FOUND(TOKEN_QUESTION); }
    "."               { FOUND(TOKEN_DOT); }
    "..."             { FOUND(TOKEN_ELLIPSIS); }
    "->"              { FOUND(TOKEN_ARROW); }
    "#"               { FOUND(TOKEN_HASH); }
    "##"              { FOUND(TOKEN_HASH_HASH); }
    "+"               { FOUND(TOKEN_PLUS); }
    "-"               { FOUND(TOKEN_MINUS); }
    "*"               { FOUND(TOKEN_STAR); }
    "/"               { FOUND(TOKEN_SLASH); }
    "%"               { FOUND(TOKEN_PERCENT); }
    "&"               { FOUND(TOKEN_AMPERSAND); }
    "|"               { FOUND(TOKEN_BAR); }
    "^"               { FOUND(TOKEN_CARET); }
    "~"               { FOUND(TOKEN_TILDE); }
    "!"               { FOUND(TOKEN_BANG); }
    "<"               { FOUND(TOKEN_LESS); }
    ">"               { FOUND(TOKEN_GREATER); }
    "<<"              { FOUND(TOKEN_LESS_LESS); }
    ">>"              { FOUND(TOKEN_GREATER_GREATER); }
    "<="              { FOUND(TOKEN_LESS_EQUAL); }
    ">="              { FOUND(TOKEN_GREATER_EQUAL); }
    "=="              { FOUND(TOKEN_EQUAL_EQUAL); }
    "!="              { FOUND(TOKEN_BANG_EQUAL); }
    "&&"              { FOUND(TOKEN_AMPERSAND_AMPERSAND); }
    "||"              { FOUND(TOKEN_BAR_BAR); }
    "++"              { FOUND(TOKEN_PLUS_PLUS); }
    "--"              { FOUND(TOKEN_MINUS_MINUS); }
    "="               { FOUND(TOKEN_EQUAL); }
    "+="              { FOUND(TOKEN_PLUS_EQUAL); }
    "-="              { FOUND(TOKEN_MINUS_EQUAL); }
    "*="              { FOUND(TOKEN_STAR_EQUAL); }
    "/="              { FOUND(TOKEN_SLASH_EQUAL); }
    "%="              { FOUND(TOKEN_PERCENT_EQUAL); }
    "&="              { FOUND(TOKEN_AMPERSAND_EQUAL); }
    "|="              { FOUND(TOKEN_BAR_EQUAL); }
    "^="              { FOUND(TOKEN_CARET_EQUAL); }
    "<<="             { FOUND(TOKEN_LESS_LESS_EQUAL); }
    ">>="             { FOUND(TOKEN_GREATER_GREATER_EQUAL); }

    "break"           { FOUND(TOKEN_BREAK); }
    "case"            { FOUND(TOKEN_CASE); }
    "cbuffer"         { FOUND(TOKEN_CBUFFER); }
    "class"           { FOUND(TOKEN_CLASS); }
    "column_major"    { FOUND(TOKEN_COLUMN_MAJOR); }
    "const"           { FOUND(TOKEN_CONST); }
    "continue"        { FOUND(TOKEN_CONTINUE); }
    "default"         { FOUND(TOKEN_DEFAULT); }
    "discard"         { FOUND(TOKEN_DISCARD); }
    "do"              { FOUND(TOKEN_DO); }
    "else"            { FOUND(TOKEN_ELSE); }
    "enum"            { FOUND(TOKEN_ENUM); }
    "export"          { FOUND(TOKEN_EXPORT); }
    "extern"          { FOUND(TOKEN_EXTERN); }
    "false"           { FOUND(TOKEN_FALSE); }
    "for"             { FOUND(TOKEN_FOR); }
    "groupshared"     { FOUND(TOKEN_GROUPSHARED); }
    "if"              { FOUND(TOKEN_IF); }
    "in"              { FOUND(TOKEN_IN); }
    "inline"          { FOUND(TOKEN_INLINE); }
    "inout"           { FOUND(TOKEN_INOUT); }
    "interface"       { FOUND(TOKEN_INTERFACE); }
    "namespace"       { FOUND(TOKEN_NAMESPACE); }
    "nointerpolation" { FOUND(TOKEN_NOINTERPOLATION); }
    "operator"        { FOUND(TOKEN_OPERATOR); }
    "out"             { FOUND(TOKEN_OUT); }
    "packoffset"      { FOUND(TOKEN_PACKOFFSET); }
    "register"        { FOUND(TOKEN_REGISTER); }
    "return"          { FOUND(TOKEN_RETURN); }
    "row_major"       { FOUND(TOKEN_ROW_MAJOR); }
    "sizeof"          { FOUND(TOKEN_SIZEOF); }
    "snorm"           { FOUND(TOKEN_SNORM); }
    "static"          { FOUND(TOKEN_STATIC); }
    "struct"          { FOUND(TOKEN_STRUCT); }
    "switch"          { FOUND(TOKEN_SWITCH); }
    "tbuffer"         { FOUND(TOKEN_TBUFFER); }
    "template"        { FOUND(TOKEN_TEMPLATE); }
    "this"            { FOUND(TOKEN_THIS); }
    "true"            { FOUND(TOKEN_TRUE); }
    "typedef"         { FOUND(TOKEN_TYPEDEF); }
    "typename"        { FOUND(TOKEN_TYPENAME); }
    "uniform"         { FOUND(TOKEN_UNIFORM); }
    "unorm"           { FOUND(TOKEN_UNORM); }
    "unsigned"        { FOUND(TOKEN_UNSIGNED); }
    "using"           { FOUND(TOKEN_USING); }
    "void"            { FOUND(TOKEN_VOID); }
    "volatile"        { FOUND(TOKEN_VOLATILE); }
    "while"           { FOUND(TOKEN_WHILE); }

    scalar shape?     { FOUND(TOKEN_NUMERIC_TYPE); }
    letter tail       { FOUND(TOKEN_IDENTIFIER); }

    // In `1.xx`, the dot begins a swizzle.
    digit+ "." [xr] tail {
        for (cursor = (const unsigned char *)start; *cursor != '.';)
            cursor++;
        FOUND(TOKEN_NUMBER);
    }
    (decimal | hex_real | "1.#INF") tail { FOUND(TOKEN_NUMBER); }

    string ["]        { FOUND(TOKEN_STRING); }
    character [']     { FOUND(TOKEN_CHARACTER); }

    // A quote that nothing closes, as in prose that #if 0 hides, takes the rest of its line.
    string | character { FOUND(TOKEN_STRAY); }
    sequence          { FOUND(TOKEN_STRAY); }
    *                 { FOUND(TOKEN_STRAY); }
    */
}
