// hlspv: -T ps_6_0 -E main -HV 2018
// Before HLSL 2021, logic works on each component and structs convert by their layout.
struct Pair { float a, b; };
struct Same { float2 ab; };

static const int2 picked = bool2(true, false) ? int2(1, 2) : 3;

float4 main(float4 v : V) : SV_Target
{
    Pair pair = {v.xy};
    Same same = pair;
    bool4 inside = v > 0 && v < 1 || same.ab.x;
    return inside ? v.x : v.y > 0 ? 1 : picked.y;
}
