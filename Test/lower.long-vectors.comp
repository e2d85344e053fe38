// hlspv: dump --only ir -T cs_6_9
// hlspv: dump --only ir -T cs_6_9 -fspv-target-env=vulkan1.3 -fspv-extension=SPV_EXT_long_vector
// A vector of more than four components is in pieces, or whole where the extension is asked for.
typedef vector<float, 6> Six;
RWStructuredBuffer<Six> data;

[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex)
{
    Six v = data[0];
    v[i] = dot(v, v);
    data[1] = select(v < 1, abs(v), 2);
}
