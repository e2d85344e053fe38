/* Watching a run: source lines, printf, the trace, and the faults that take more than one thread,
 * which are races, barriers that some threads miss, and descriptor indices that vary. */
#pragma once

#include "runner/machine/decode.h"
#include "runner/machine/machine.h"

/* Must be offered each instruction before any other decoder is. */
InstructionDecoder decode_watched;

/* Sets the hooks of the checks that the machine's state asks for. False, with a fault, if memory
 * runs out. */
bool watch_machine(Machine *machine);

/* Whether the machine records the memory that it touches, and neither prints nor traces. */
bool watch_allows_threads(const Machine *machine);
/* Whether one of two such machines touched a place in its mirror that the other wrote in its own.
 */
bool watch_finds_conflict(const Machine *a, const void *a_mirror, const Machine *b,
                          const void *b_mirror, uint64_t size);
