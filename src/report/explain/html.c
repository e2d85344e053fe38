/* The head, style sheet and escaping that all HTML explanations share. */
#include "report/explain/html.h"

#include <string.h>

/* A port's height is PORT_HEIGHT in explain/diagram.c. */
/* clang-format off */
static const char head[] =
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<title>hlspv explain</title>\n<style>\n"
    ":root{color-scheme:light dark;--ink:#1d2430;--soft:#535d6c;--paper:#fff;--card:#f3f5f8;"
    "--edge:#c9d0da;--builtin:#8f35aa;--location:#0a66aa;--a:#cfe6fa;--b:#d9f0d3}\n"
    "@media(prefers-color-scheme:dark){:root{--ink:#e4e9f0;--soft:#a5b0bf;--paper:#14181f;"
    "--card:#1e242e;--edge:#3b4554;--builtin:#d996ec;--location:#6db9f2;--a:#21486a;--b:#2c5230}}\n"
    "body{margin:0 auto;padding:.75rem;max-width:80rem;font:15px/1.45 system-ui,sans-serif;"
    "color:var(--ink);background:var(--paper);overflow-wrap:anywhere}\n"
    "h1{font-size:1.4rem}h2{font-size:1.15rem;margin:2rem 0 .4rem}\n"
    "h3{font-size:.95rem;color:var(--soft);margin:1rem 0 .3rem}\n"
    "code,.diagram,.bytes{font:12px/16px ui-monospace,monospace}code{font-size:13px}\n"
    "th,td{padding:.15rem 1rem .15rem 0;text-align:left}ul{margin:.2rem 0;padding-left:1.2rem}\n"
    ".soft{color:var(--soft)}.builtin{color:var(--builtin)}.location{color:var(--location)}\n"
    ".unused{font-style:italic;stroke-dasharray:4}\n"
    ":focus-visible{outline:2px solid var(--location);outline-offset:-2px}\n"
    ".diagram{display:flex;flex-wrap:wrap;gap:.75rem;align-items:flex-start}\n"
    ".joint{display:flex;flex:2 1 24rem;min-width:0;max-width:36rem;align-items:flex-start}\n"
    ".side{flex:1 1 11rem;min-width:0;max-width:17rem;background:var(--card);border-radius:6px}\n"
    ".side>*{box-sizing:border-box;height:40px;padding:4px 8px}.outputs{text-align:right}\n"
    ".side>*>*{display:block;overflow:hidden;text-overflow:ellipsis;white-space:nowrap}\n"
    ".port{border-top:1px solid var(--edge)}svg{flex:none}\n"
    "path{fill:none;stroke:currentColor;stroke-width:2}path:hover{stroke-width:4}\n"
    ".item{padding:.5rem .8rem;margin:.4rem 0;background:var(--card);border-radius:6px}\n"
    ".bytes{display:grid;grid-template-columns:2.8rem repeat(16,minmax(0,1fr));gap:2px;"
    "margin:.5rem 0;max-width:44rem}\n"
    ".bytes>*{padding:.25rem .3rem;overflow:hidden;text-overflow:ellipsis;white-space:nowrap}\n"
    ".bytes>.soft{grid-column:1;text-align:right}.a{background:var(--a)}.b{background:var(--b)}\n"
    ".padding{color:var(--soft);"
    "background:repeating-linear-gradient(45deg,var(--edge) 0 1px,transparent 1px 6px)}\n"
    "</style>\n";
/* clang-format on */

void html_begin(Text *text, const char *heading)
{
    text_format(text, "%s<main>\n<h1>%s</h1>\n", head, html_escaped(text->context, heading));
}

void html_end(Text *text)
{
    text_append(text, "</main>\n</html>\n");
}

const char *html_escaped(Context *context, const char *words)
{
    Text text = {.context = context};
    for (; words && *words; words++) {
        if (strchr("<>&\"'", *words))
            text_format(&text, "&#%d;", *words);
        else
            text_append_char(&text, *words);
    }
    return text_string(&text);
}

const char *html_origin(Context *context, Loc loc)
{
    Position at = source_position(context, loc);
    if (!at.source)
        return "";
    return string_format(context, " data-file=\"%s\" data-line=\"%u\"",
                         html_escaped(context, at.source->path), at.line_in_file);
}
