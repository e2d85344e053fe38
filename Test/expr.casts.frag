// Flat casts, spreading, truncation, and a derived struct seen as its base.
struct a { float4 aa; float4 bb; };
struct b : a { float4 cc; };
struct c : b { float4 bb; };
struct Pair { int first; float second; };

float4 main(float4 v : V) : SV_Target
{
    c whole = (c)v.x;
    a part = whole;
    Pair pair = (Pair)v;
    int2 cells[2] = (int2[2])v;
    int flat[4] = cells;
    float2x2 corner = (float2x2)float3x3(v, v, 1);
    (float2)v = 0;
    (void)pair;
    return whole.bb + whole.aa + ((a)whole).bb + part.aa;
}
