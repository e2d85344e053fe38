// hlspv: dump --only ir -T cs_6_0
// Only what is read later becomes a result, and only what an iteration changes a parameter.
RWStructuredBuffer<uint> data;

[numthreads(1, 1, 1)]
void main()
{
    uint sum = 0, step = data[0], scratch = 0;
    while (sum < 100) {
        scratch = data[sum];
        if (scratch) {
            scratch /= step;
            sum += scratch;
        }
        sum++;
    }
    data[0] = sum;
}
