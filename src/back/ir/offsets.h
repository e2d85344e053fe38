/* The texel offsets of image instructions. */
#pragma once

#include "back/ir/ir.h"

/* Where the mask of image operands is among the arguments, if it has Offset; otherwise zero. */
uint32_t ir_offset_mask(const IrInst *inst);
/* Where the offset is among the arguments. `mask_index` is what ir_offset_mask gave. */
uint32_t ir_offset_index(const IrInst *inst, uint32_t mask_index);
bool ir_is_offset_constant(const IrInst *inst, uint32_t mask_index);
/* Whether it has a texel offset that Vulkan wants constant, and that is not yet. */
bool ir_has_variable_offset(const IrInst *inst);
