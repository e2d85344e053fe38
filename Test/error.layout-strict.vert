// hlspv: -T vs_6_0 -fvk-use-gl-layout
struct Point { float4 at; };
InputPatch<Point, 3> patch;
cbuffer Strict { float2 uv : packoffset(c1.y); }

float4 main() : SV_Position { return 0; }
