/* -Wglslang-values, which finds the places whose values change on moving from glslang's flags to
 * the native command. */
#pragma once

#include "base/diagnostic/diagnostic.h"
#include "base/language/language.h"

/* Whether the rule holds and the warning is on here. Ask before an analysis that costs time. */
bool glslang_value_is_wanted(const Context *context, Rule rule, Loc loc);
/* Warns that the value here depends on one of glslang's rules. Silent if that rule does not
 * hold. */
void lint_glslang_value(Context *context, Rule rule, Loc loc);
