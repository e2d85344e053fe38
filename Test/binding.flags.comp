// hlspv: -T cs_6_0
// hlspv: -T cs_6_0 -spirv
// hlspv: -T cs_6_0 --bindings=unique
// hlspv: -T cs_6_0 -fvk-t-shift 10 all -fvk-u-shift 20 0 -fvk-auto-shift-bindings
// hlspv: -T cs_6_0 -auto-binding-space 3 -fvk-u-shift 1 3 -fvk-bind-globals 9 1 -fspv-preserve-bindings
float scale;
Buffer<float> source : register(t0);
Buffer<float> unused;
RWBuffer<float> target : register(u0);

[numthreads(1, 1, 1)]
void main() { target[0] = source[0] * scale; }
