// Distances of any shape merge in order of index.
struct Output {
    float2 last : SV_ClipDistance7;
    float culled[2] : SV_CullDistance;
    float first : SV_ClipDistance1;
    [[vk::builtin("PointSize")]] float size : PSIZE;
};

Output main() { Output output = {2, 3, 4, 5, 1, 6}; return output; }
