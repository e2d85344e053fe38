// hlspv: glslang -D -V -e main
// Expressions that glslang accepts and DXC does not.
struct Pair { float a; float2 b[2]; };

int kind(int x) { return 1; }
int kind(float x) { return 2; }
void first(out float x) { x = 1; }

float4 main(float4 v : V) : SV_Target
{
    Pair built = Pair(v.x, v.xy, v.zw);
    Pair padded = {1};
    float3 trimmed = float3(v.xy, v.zw);
    float2 row = (float2)float2x2(v);
    first(trimmed);
    return float4(built != padded) + kind(true) + 1.0hf;
}
