/* What the pages of `hlspv explain` share. A page loads nothing, runs nothing and links nowhere. */
#pragma once

#include "base/context.h"

/* Everything up to the page's heading. */
void html_begin(Text *text, const char *heading);
void html_end(Text *text);
/* Escapes text for HTML, as all text from the shader must be. Null gives an empty string. */
const char *html_escaped(Context *context, const char *words);
/* The attributes that say where in the source an element comes from, for a page that embeds this
 * one: `data-file` and `data-line`. Empty for NO_LOC. */
const char *html_origin(Context *context, Loc loc);
