/* What the runner's two fuzz targets share. */
#pragma once

#include <hlspv/run.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Aborts unless the runner keeps this promise. */
void expect(int is_kept, const char *promise);
/* Reads each byte of a string, so that the sanitizers see one that is not whole. */
void read_text(const char *text);
void read_fault(const hlspv_fault *fault);
/* The entry point's name may be null. The result is null if the module is refused. It reads all
 * that the runner says of the program. */
const hlspv_program *load_module(hlspv_runner *runner, const uint8_t *data, size_t size,
                                 const char *entry);
