/* Running a dispatch on several of the host's threads. */
#pragma once

#include "runner/machine/machine.h"

/* Tries to do all of a machine's work, which has not begun, on `state.thread_count` threads. True
 * if it is done or was cancelled. Otherwise the caller's memory is as it was, and the machine must
 * run the groups in turn. */
bool dispatch_in_parallel(Machine *machine);
/* Runs the group of that index, of `machine->group_counts`. False if there is a fault. */
bool dispatch_group(Machine *machine, uint64_t index);
