// hlspv: dump --only ir -T cs_6_0
// The struct is split. Its vector and its table become values; `ring` has a variable index.
RWStructuredBuffer<float> data;

struct State {
    float3 position;
    float table[2];
    float ring[4];
};

[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex)
{
    State state = (State)0;
    int last = 0;
    last++;
    state.position[id] = data[0];
    state.table[last] = data[1];
    state.ring[id] = data[2];
    data[3] = state.position.y + state.table[1] + state.ring[3];
}
