/* One table, Vulkan's "Cube map face and coordinate selection", gives both where a direction points
 * and which texels meet at an edge. */
#include "runner/image/cube.h"

enum { X, Y, Z };

static const struct {
    uint8_t axes[3];
    int signs[3];
} faces[] = {
    {{Z, Y, X}, {-1, -1, 1}}, {{Z, Y, X}, {1, -1, -1}}, {{X, Z, Y}, {1, 1, 1}},
    {{X, Z, Y}, {1, -1, -1}}, {{X, Y, Z}, {1, -1, 1}},  {{X, Y, Z}, {-1, -1, -1}},
};

/* In a tie, Z wins over Y, and Y over X. */
uint32_t cube_face(const double direction[3])
{
    uint32_t major = X;
    for (uint32_t axis = Y; axis <= Z; axis++) {
        if (direction[axis] * direction[axis] >= direction[major] * direction[major])
            major = axis;
    }
    return 2 * major + (direction[major] < 0);
}

void cube_to_face(uint32_t face, const double vector[3], double turned[3])
{
    for (uint32_t i = 0; i < 3; i++)
        turned[i] = vector[faces[face].axes[i]] * faces[face].signs[i];
}

/* In half texels from the cube's centre, a face is `size` away, and the centre of a texel beyond
 * its edge is one further out, so that it points at the neighbour. */
uint32_t cube_cross_edge(uint32_t face, int64_t size, int64_t texel[2])
{
    int64_t centre[3] = {2 * texel[0] + 1 - size, 2 * texel[1] + 1 - size, size};
    double direction[3], turned[3];
    for (uint32_t i = 0; i < 3; i++)
        direction[faces[face].axes[i]] = (double)(centre[i] * faces[face].signs[i]);
    uint32_t neighbour = cube_face(direction);
    cube_to_face(neighbour, direction, turned);
    for (uint32_t i = 0; i < 2; i++)
        texel[i] = MIN(((int64_t)turned[i] + size) / 2, size - 1);
    return neighbour;
}
