/* Each command-line flag is a row of a table, with its spelling, its operands, its action and its
 * help. The parser, --help and the manual page all read the same rows. */
#pragma once

#include "driver/command/command.h"

typedef struct Flag Flag;

enum { MOST_OPERANDS = 4 };

/* One occurrence of a flag in the arguments, which is handed to the flag's action. */
typedef struct {
    Command *command;
    const Flag *flag;
    const char *operands[MOST_OPERANDS];
    /* The arguments after those. A flag with optional operands takes them from here. */
    const char *const *rest;
    uint32_t rest_count;
} FlagUse;

/* A single operand may also be joined to the name: directly to a name of up to three characters or
 * one that ends in `-` or `=`, after `=` to a longer one, and after a space to any. */
struct Flag {
    const char *name; /* null in a heading; a final `*` matches any ending */
    /* A word for each operand. Those in brackets are optional, and `apply` takes them itself. */
    const char *operands;
    void (*apply)(FlagUse *use);
    uint16_t field; /* an offset in Command */
    uint16_t value;
    const char *help; /* null if the row shares the help of the row above */
};

/* The offset of a field, which does not compile unless the field has the type. */
#define FIELD(Type, field) _Generic(&((Command *)0)->field, Type * : offsetof(Command, field))

/* The columns from `apply` to `value`. */
#define SET(field) flag_set, FIELD(bool, field), true
#define CLEAR(field) flag_set, FIELD(bool, field), false
#define CHOOSE(field, value) flag_choose, FIELD(uint32_t, field), value
#define STRING(field) flag_string, FIELD(const char *, field), 0
#define APPEND(field) flag_append, FIELD(Strings, field), 0
#define NUMBER(field) flag_number, FIELD(uint32_t, field), 0
#define CALL(function) function, 0, 0
#define CALL_WITH(function, value) function, 0, value
#define CALL_ON(function, field) function, offsetof(Command, field), 0
#define IGNORE NULL, 0, 0
#define REFUSE flag_refuse, 0, 0

/* A heading begins a topic of --help, and a row of zeros ends a table. */
#define TOPIC(word, title)            \
    {                                 \
        NULL, word, NULL, 0, 0, title \
    }
#define END_OF_FLAGS                 \
    {                                \
        NULL, NULL, NULL, 0, 0, NULL \
    }

extern const Flag dxc_flags[], glslang_flags[], glslc_flags[];
/* hlspv's own, which every syntax has. */
extern const Flag own_flags[];

/* Applies the flags among the arguments, and collects the others in the command's paths. */
void flags_apply(Command *command, const Flag *table, const char *const *arguments, uint32_t count);

/* recorded_line.c */
/* The flags that would compile this one shader again, each after a space. */
const char *recorded_command_line(const Command *command, const Options *options);
/* Whether the flag names an output, or says how one looks. */
bool flag_sets_output(const Flag *flag);
/* Appends a space and the argument, quoted so that base/quoting.h reads it back unchanged. */
void append_argument(Text *text, const char *argument);

/* The actions behind the macros above. */
void flag_set(FlagUse *use);
void flag_choose(FlagUse *use);
void flag_string(FlagUse *use);
void flag_append(FlagUse *use);
void flag_number(FlagUse *use);
/* Reports the flag as an error, with its help as the reason. */
void flag_refuse(FlagUse *use);
/* Takes any spelling of a Vulkan or SPIR-V version. */
void flag_target(FlagUse *use);
/* Asks for debug information with line numbers and the source text. */
void flag_debug(FlagUse *use);
void flag_help(FlagUse *use);
/* Applies the row's `value`, a WarningRequest, to the group of warnings that the operand names. */
void flag_warning(FlagUse *use);

void *flag_field(const FlagUse *use);
/* Takes the next of the remaining arguments, of which there must be one. */
const char *flag_take(FlagUse *use);
/* These report an operand that is wrong, and then give zero. */
uint32_t flag_read_number(const FlagUse *use, const char *operand, uint32_t most);
/* The choices are separated by `|`. Returns the index of the one that was given. */
uint32_t flag_read_choice(const FlagUse *use, const char *operand, const char *choices);
void flag_reject(const FlagUse *use, const char *operand, const char *expected);
