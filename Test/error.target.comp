// hlspv: -T cs_6_6 -D SIZE=3 -D USE=ddx(x)
// hlspv: -T cs_6_6 -D SIZE=4 -D USE=ddx(x) -fspv-extension=SPV_KHR_multiview
// hlspv: -T cs_6_6 -D SIZE=4 -D USE=WaveActiveSum(x) -fspv-target-env=vulkan1.0
RWBuffer<float> values;

[numthreads(SIZE, 1, 1)]
void main()
{
    float x = values[0];
    values[0] = USE;
}
