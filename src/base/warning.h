/* The warnings of warnings.def, and what flags and pragmas make of them. */
#pragma once

#include "base/vector.h"

typedef enum {
#define WARNING(id, name, within, traits, summary) WARNING_##id,
#include "base/warnings.def"
#undef WARNING
    WARNING_COUNT
} Warning;

typedef enum { LEVEL_IGNORED, LEVEL_WARNING, LEVEL_ERROR } WarningLevel;

/* What a flag asks of a group: -WGROUP, -Wno-GROUP, -Werror=GROUP and -Wno-error=GROUP. */
typedef enum { REQUEST_ON, REQUEST_OFF, REQUEST_ERROR, REQUEST_NO_ERROR } WarningRequest;

typedef enum { CHOICE_UNSTATED, CHOICE_YES, CHOICE_NO } WarningChoice;

/* What the flags say. All zeros leaves each warning as its row has it. */
typedef struct {
    struct {
        uint8_t is_on, is_error; /* each a WarningChoice */
    } choices[WARNING_COUNT];
    bool are_silenced;    /* -w */
    bool are_errors;      /* -WX */
    uint32_t error_limit; /* -ferror-limit; zero for the default */
} WarningOptions;

/* Where `#pragma dxc diagnostic` has set the level of a group. A later range overrides an earlier.
 */
typedef struct {
    const char *group;
    WarningLevel level;
    Loc first, end;
} WarningRange;

/* What follows -W. */
const char *warning_name(Warning warning);
/* Warns, with a suggestion, unless hlspv or DXC has a group of this name. */
void warning_check_group(Context *context, Loc loc, const char *group);
/* Applies a flag to every row of the group. */
void warnings_request(WarningOptions *options, const char *group, WarningRequest request);
/* What the flags and the pragmas make of the warning at a place. */
WarningLevel warning_level(const Context *context, Warning warning, Loc loc);
/* Whether the warning would be reported at a place. Ask before an analysis that costs time. */
bool warning_is_on(const Context *context, Warning warning, Loc loc);
