// Swizzles, subscripts and the results of assignments, as things to assign to.
float4 main(float4 v : V, nointerpolation uint i : I) : SV_Target
{
    float2x3 m = 0;
    m._m01_m12 = v.ba;
    m._11 = m[1][v.x];
    v.wzy.xy += m[i].zz;
    ++(++v[i]);
    (v.x = 1) *= 2;
    return v;
}
