// hlspv: dump --only ir -T cs_6_0
// Known branches go, a vector written in parts is built once, and a small branch is a select.
RWStructuredBuffer<float4> data;

float4 scale(float4 value, int mode)
{
    switch (mode) {
    case 0: return value * float4(1, 1, 1, 1);
    default: return value * value.wwww;
    }
}

[numthreads(1, 1, 1)]
void main()
{
    int mode = 1;
    mode--;
    float4 a = scale(data[0], mode), b;
    b.zw = a.yx;
    b.x = a.w;
    b.y = floor(1.5);
    if (a.x > 0)
        b = -b;
    data[1] = scale(b, mode + 1);
}
