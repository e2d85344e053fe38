struct Draw { float depth; };
struct Holder { Texture2D image; };

[[vk::binding(1)]] float loose;
[[vk::push_constant]] Draw first;
[[vk::push_constant]] Draw second;
[[vk::shader_record_ext]] float notStruct;
[[vk::image_format("rgba16ff")]] RWTexture2D<float4> misspelt;
[[vk::image_format("r32ui")]] RWTexture2D<float> mismatched;
[[vk::binding(-1)]] Texture2D negative;
SubpassInput unnumbered;
Holder unbounded[];
[[vk::constant_id(0)]] const int base = 1;
[[vk::constant_id(1)]] const int derived = base + 1;

float4 main() : SV_Target { return 0; }
