// hlspv: -T cs_6_0 -fspv-target-env=vulkan1.3
[[vk::constant_id(3)]] const uint width = 32;
RWBuffer<int> output;

[numthreads(width, 2, 1)]
void main(int2 thread : SV_DispatchThreadID) { output[thread.x] = thread.y; }
