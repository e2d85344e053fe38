// hlspv: dump --only ir -T cs_6_0
// hlspv: dump --only ir -T cs_6_0 -O0
// Nothing reads `unused`, so its loop and its buffer go too, unless at -O0.
RWStructuredBuffer<uint> data, other;

[numthreads(1, 1, 1)]
void main()
{
    uint unused = 0;
    while (unused < 9)
        unused += other[unused];
    data[0] = 1;
}
