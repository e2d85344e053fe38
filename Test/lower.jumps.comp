// Each kind of jump, from inside an inlined call.
RWStructuredBuffer<int> data;

int find(int wanted)
{
    for (int i = 0; i < 8; i++) {
        if (data[i] < 0)
            continue;
        if (data[i] == 0)
            break;
        if (data[i] == wanted)
            return i;
    }
    return -1;
}

[numthreads(1, 1, 1)]
void main()
{
    data[8] = find(data[9]);
}
