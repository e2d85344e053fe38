/* The Interface as the text of golden files. It shows no line numbers. */
#pragma once

#include "interface/interface.h"

/* For each entry, a line with its stage and name, and an indented line for each mode. */
void interface_print_modes(const Interface *interface, Text *text);
/* The linker objects: each entry's inputs and outputs, then the resources and the constants. */
void interface_print_objects(const Interface *interface, Text *text);
