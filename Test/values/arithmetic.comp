// hlspv: run -T cs_6_2 -enable-16bit-types --elements digests=4
// hlspv: run -T cs_6_2 -enable-16bit-types --elements digests=4 -O3 --wave-size 4
// Every build of the runner must give these very bits, whatever its C compiler makes of the loops.
// Each digest covers numbers of all sizes, with zeros, denormals, infinities and NaNs among them.
RWStructuredBuffer<uint> digests;

uint scramble(uint n)
{
    n = (n ^ n >> 15) * 0x2C1B3C6D;
    return (n ^ n >> 12) * 0x297A2D39 + 1;
}

// Half are any bits at all, and half lie between -4 and 4.
float any_float(uint seed)
{
    uint bits = scramble(scramble(seed));
    return bits & 256 ? asfloat(bits) : int(bits) / 536870912.0;
}

void add(uint index, float4 values)
{
    uint4 bits = asuint(values);
    InterlockedAdd(digests[index], scramble(scramble(scramble(bits.x) + bits.y) + bits.z) + bits.w);
}

[numthreads(256, 1, 1)]
void main(uint i : SV_GroupIndex)
{
    float a = any_float(i), b = any_float(i + 1000), c = any_float(i + 2000);
    float3 v = float3(a, b, c);
    add(0, float4(a * b + c, a / b, mad(a, b, c), fmod(a, b)));
    add(0, float4(sqrt(a), rsqrt(b), round(c), frac(a)));
    add(0, float4(min(a, b), lerp(a, b, c), smoothstep(a, b, c), int(a)));
    add(1, float4(exp(a), exp2(b), log(c), log2(a)));
    add(1, float4(sin(a), cos(b), tan(c), pow(a, b)));
    add(1, float4(asin(a), acos(b), atan(c), atan2(a, b)));
    add(1, float4(sinh(a), cosh(b), tanh(c), ldexp(a, b)));
    add(2, float4(normalize(v), dot(v, v.yzx)));
    add(2, float4(mul(float3x3(v, v.zxy, v.yxx), v), determinant(float3x3(v, v.zxy, v.yxx))));
    add(2, float4(cross(v, v.zxy), length(v)));
    add(3, float4(half(a) * half(b) + half(c), sin(half(a)), f16tof32(f32tof16(b)), half(a) / half(c)));
    add(3, float4(fma(double(a), double(b), double(c)), double(a) / b, int64_t(a), uint64_t(b)));
}
