/* The arithmetic of the atomic instructions, which images share. */
#pragma once

#include "base/arithmetic/scalar.h"

/* What an atomic instruction leaves in memory that held `old`. */
uint64_t atomic_combine(uint32_t op, ScalarFormat format, uint64_t old, uint64_t value,
                        uint64_t comparator);
