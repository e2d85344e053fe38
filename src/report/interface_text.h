/* The Interface as the text of golden files. It shows no line numbers. */
#pragma once

#include "mapping/interface/interface.h"

/* For each entry, a line with its stage and name, and an indented line for each mode. */
void interface_print_modes(const Interface *interface, Text *text);
/* For each entry, the steps of the function that SPIR-V sees, in the style of the AST's dump. */
void interface_print_wrappers(const Interface *interface, Text *text);
/* The linker objects: each entry's inputs and outputs, then the resources and the constants. */
void interface_print_objects(const Interface *interface, Text *text);
