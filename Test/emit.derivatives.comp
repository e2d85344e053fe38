// hlspv: -T cs_6_6 -D SIZE=2,2 -Gis -fspv-enable-maximal-reconvergence
// hlspv: -T cs_6_6 -D SIZE=4,1 -fspv-extension=SPV_NV_compute_shader_derivatives
RWBuffer<float> values;

[numthreads(SIZE, 1)]
void main(uint index : SV_GroupIndex)
{
    values[index] = ddx(values[index]) * 2;
}
