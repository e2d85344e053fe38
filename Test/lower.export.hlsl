// hlspv: -T lib_6_3 -fspv-target-env=universal1.5
float twice(float x) { return x + x; }

export float scale(float x, inout int calls)
{
    calls++;
    return twice(x);
}
