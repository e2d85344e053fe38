// hlspv: -T ps_6_2 -E main -enable-16bit-types
// Every form of number, and the type that a literal takes from what it meets.
float4 main(nointerpolation uint n : N, float x : X) : SV_Target
{
    uint radixes[] = {255, 0xFF, 0377, 0b11111111, 'a', '\n', '\x41', '\101', '\''};
    float reals[] = {1., .5, 1e3, 2.5e-1f, 0x1.8p1, 1.#INF};
    uint sizes[] = {sizeof(1u), sizeof(1l), sizeof(1ull), sizeof(1.0h), sizeof(1.0l)};
    int64_t wide = 1 << 40;
    double exact = 0.1 * 3;
    half narrow = half(x) * 0.1;
    uint mask = 1 << n;
    uint top = 0x80000000 >> n;
    double chosen = x > 0 ? 0.1 : 0.2;
    float halved = (x > 0 ? 1 : 3) / 2;
    float scaled = -(x > 0 ? 1 : 3) / 2.0;
    bool compared = (x > 0 ? 1 : 3) < 2;
    float2 spread = (x > 0 ? 1 : 3).xx;
    return 1.5.xxxx;
}
