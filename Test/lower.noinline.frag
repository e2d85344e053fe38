// A [noinline] function stays a function, and shares the statics with its caller.
static float total = 1;

[noinline] float accumulate(float amount, out float before)
{
    before = total;
    return total += amount;
}

float4 main(float x : X) : SV_Target
{
    float before;
    float after = accumulate(x, before);
    return float4(before, after, total, 1);
}
