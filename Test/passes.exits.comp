// hlspv: dump --only ir -T cs_6_0
// The first return becomes an else. The second leaves two loops, and so needs a flag.
RWStructuredBuffer<uint> data;

uint find(uint wanted)
{
    if (!wanted)
        return 0;
    for (uint row = 0; row < 8; row++) {
        for (uint column = 0; column < 8; column++) {
            if (data[row * 8 + column] == wanted)
                return column;
        }
    }
    return 64;
}

[numthreads(1, 1, 1)]
void main()
{
    data[64] = find(data[64]);
}
