void nothing() { return 1; }
float bare() { return; }

float4 main(int i : INDEX, float2 v : VALUE) : SV_Target
{
    break;
    switch (i) {
    case 1: continue;
    case 2 - 1: break;
    case i: break;
    default: break;
    default: break;
    }
    switch (v) { default: break; }
    _Static_assert(sizeof(v) == 4, "one word");
    static_assert(false);
    _Static_assert(i, "not known");
    return 0;
}
