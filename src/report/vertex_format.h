/* The VkFormat that feeds a vertex input with no conversion. */
#pragma once

#include "front/types/type.h"

typedef struct {
    const char *name; /* as in VK_FORMAT_R32G32_SFLOAT */
    uint32_t value;
} VertexFormat;

/* `row` is a scalar or a vector. The name is null if no device can feed such an input. */
VertexFormat vertex_format_of(Context *context, const Type *row);
