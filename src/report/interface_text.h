/* The Interface as the text of golden files. It shows no line numbers. */
#pragma once

#include "mapping/interface/interface.h"
#include "report/header_texts.h"

/* For each entry, a line with its stage and name, and an indented line for each mode. */
void interface_print_modes(const Interface *interface, Text *text);
/* For each entry, the steps of its wrapper, in the style of the AST's dump. The wrapper is the
 * entry point in SPIR-V: it reads the inputs, calls the HLSL function and writes the outputs. */
void interface_print_wrappers(const Interface *interface, Text *text);
/* Each entry's inputs and outputs, then the resources and the specialization constants. The dump
 * calls these "linker objects", as glslang's does. If `main_path` is given, what headers declare is
 * left out, but for a line `uses NAME` for each that is in the module. */
void interface_print_objects(const Interface *interface, const char *main_path, Text *text);
/* The lines that interface_print_objects leaves out. They do not say what is unused, so that they
 * are the same for all the shaders that include the header. */
void interface_print_header_objects(const Interface *interface, const char *main_path,
                                    HeaderTexts *headers);
