/* Vulkan numbers its formats of equal channels in a regular way: for each width, one channel to
 * four, and for each of those UINT, SINT and SFLOAT in a row. */
#include "report/vertex_format.h"

static const struct {
    uint32_t width;
    uint32_t first; /* the VkFormat of one unsigned channel */
    uint32_t step;  /* to the same with one more channel */
} widths[] = {{16, 74, 7}, {32, 98, 3}, {64, 110, 3}};

static const struct {
    const char *suffix;
    uint32_t distance; /* from UINT */
} classes[] = {
    [CLASS_UNSIGNED] = {"UINT", 0},
    [CLASS_SIGNED] = {"SINT", 1},
    [CLASS_FLOAT] = {"SFLOAT", 2},
};

VertexFormat vertex_format_of(Context *context, const Type *row)
{
    ScalarFormat format = type_format(row);
    ScalarClass kind = format_class(format);
    for (uint32_t i = 0; i < COUNT_OF(widths); i++) {
        if (widths[i].width != format_width(format))
            continue;
        Text name = {.context = context};
        text_append(&name, "VK_FORMAT_");
        for (uint32_t channel = 0; channel < row->leaf_count; channel++)
            text_format(&name, "%c%u", "RGBA"[channel], widths[i].width);
        text_format(&name, "_%s", classes[kind].suffix);
        uint32_t value = widths[i].first + (row->leaf_count - 1) * widths[i].step;
        return (VertexFormat){text_string(&name), value + classes[kind].distance};
    }
    return (VertexFormat){0};
}
