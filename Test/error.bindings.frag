// hlspv: -T ps_6_6 -fvk-bind-register t0 0 0 0
// hlspv: -T ps_6_6 --bindings=unique
// hlspv: -T ps_6_6 -fvk-t-shift -1 0
float loose;
Texture2D first : register(t0);
Texture2D second : register(t0);
Texture2D unnumbered;
[[vk::combinedImageSampler]] SamplerState lonely : register(s1);

float4 main() : SV_Target { return first.Sample(lonely, loose) + second.Load(0); }
