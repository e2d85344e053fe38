/* The warnings of warnings.def, and what flags and pragmas make of them. */
#pragma once

#include "base/diagnostic/source.h"
#include "base/name.h"

typedef enum {
#define WARNING(id, name, within, traits, summary) WARNING_##id,
#include "base/diagnostic/warnings.def"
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
    bool are_dxcs;        /* --dxc-warnings */
    bool are_errors;      /* -WX */
    uint32_t error_limit; /* -ferror-limit; zero for the default */
} WarningOptions;

/* A `#pragma dxc diagnostic` that sets the level of a group, with those that it overrides. */
typedef struct WarningPragma {
    const char *group;
    WarningLevel level;
    const struct WarningPragma *earlier;
    const Name *key; /* the same for two that say the same, with all their earlier ones */
} WarningPragma;

/* What follows -W. */
const char *warning_name(Warning warning);
/* Warns, with a suggestion, unless hlspv or DXC has a group of this name. */
void warning_check_group(Context *context, Loc loc, const char *group);
/* Applies a flag to every row of the group. */
void warnings_request(WarningOptions *options, const char *group, WarningRequest request);
/* Puts a pragma, or none, in force from a place to the end of its source, or to the next mark. */
void warning_mark_pragma(Context *context, Source *source, Loc loc, const WarningPragma *pragma);
/* What the flags and the pragmas make of the warning at a place. */
WarningLevel warning_level(const Context *context, Warning warning, Loc loc);
/* Whether the warning would be reported at a place. Ask before an analysis that costs time. */
bool warning_is_on(const Context *context, Warning warning, Loc loc);
