/* The flags in the `traits` column of warnings.def, which explains them. */
#pragma once

enum {
    OFF = 0,
    ON = 1,
    FATAL = 2 | ON,
    OWN = 4,
    DXC_REFUSES = 8,
    GLSLANG_TOO = 16,
    GROUP = 32,
    UNUSABLE = 64,
    ERROR_BY_NAME = 128,
};
