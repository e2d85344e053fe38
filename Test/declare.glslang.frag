// hlspv: glslang -D -V -e main
// What glslang accepts and DXC does not.
layout(set = 2, binding = 3) Texture2D image;
layout(push_constant) cbuffer Pushed { layout(offset = 16) float4 tint; };
layout(constant_id = 7) const int mode = 1;
[[spv::format_r32f]] [[spv::nonwritable]] RWTexture2D<float> heights : layout(binding = 4);
const int COUNT = 2;

struct Pair { uniform float first = 1; float second; };

float pick(int which)
{
    if (which > 0) return 1;
}

float4 main(layout(location = 3) float2 uv : TEXCOORD) : SV_Target
{
    float values[COUNT];
    values = {uv.x, uv.y};
    [] do {} while (false)
    switch (mode) { case 0: values[0] = 0; break; default: }
    return tint * image[uint2(values[0], values[1])] * heights[uint2(0, 0)] * pick(mode);
}
