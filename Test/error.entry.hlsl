// hlspv: -T vs_6_0 -E mian
// hlspv: -T vs_6_0 -E declared
// hlspv: -T vs_6_0 -E twice
// hlspv: -T cs_6_0 -E main
// hlspv: -T lib_6_3
void declared();
void twice() {}
void twice(float x) {}
float main() { return 0; }

[shader("pixle")] void misspelt() {}
[shader("compute")] [numthreads(0, 1, 1)] void empty() {}
[shader("compute")] [numthreads(64, 64, 1)] void crowded() {}
[shader("raygeneration")] void rays() {}
[shader("pixel")] [[vk::stencil_ref_unchanged_back, vk::stencil_ref_less_equal_back]] void stencil() {}
