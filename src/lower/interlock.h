/* Rasterizer-ordered views, which Vulkan orders by a critical section in the pixel shader. */
#pragma once

#include "lower/lowerer.h"

/* Runs after the passes, when it is known which views are used, and where. */
void interlock_ordered_views(Lowerer *l);
