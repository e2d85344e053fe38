struct Scale { float factor; };
[[vk::push_constant]] Scale scale;
[[vk::constant_id(3)]] const uint first = 2;
AppendStructuredBuffer<float2> results : register(u0, space1);

[numthreads(8, 1, 1)]
void main(uint id : SV_DispatchThreadID) { results.Append(scale.factor * (first + id)); }
