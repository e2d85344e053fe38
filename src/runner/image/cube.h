/* The geometry of a cube map, whose faces are +X, -X, +Y, -Y, +Z and -Z. */
#pragma once

#include "base/common.h"

uint32_t cube_face(const double direction[3]);
/* Turns a vector into a face's own axes: its s, its t, and the one that points out through it. */
void cube_to_face(uint32_t face, const double vector[3], double turned[3]);
/* Takes a texel just beyond one edge of a face to the neighbouring face, and returns that. */
uint32_t cube_cross_edge(uint32_t face, int64_t size, int64_t texel[2]);
