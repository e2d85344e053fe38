// An unused static costs nothing, and a constant table is one variable however often it is read.
RWStructuredBuffer<uint> data;

static const uint primes[] = {2, 3, 5, 7};
static float unused[64];
static uint ticket = data.IncrementCounter();

uint next()
{
    static uint count = data[0];
    return count++;
}

[numthreads(1, 1, 1)]
void main()
{
    data[1] = primes[next() % 4];
    data[2] = primes[next() % 4] + ticket;
}
