// Cases that fall into one another share a label, here with the default among them.
RWStructuredBuffer<int> data;

[numthreads(1, 1, 1)]
void main()
{
    switch (data[0]) {
    case 1:
        int shared_by_cases;
        data[1] = 1;
    default:
        data[2] = 2;
    case 3:
    case 4:
        shared_by_cases = 3;
        data[3] = shared_by_cases;
        break;
    case 5:
        data[5] = 5;
    }
}
