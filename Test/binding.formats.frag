// hlspv: -T ps_6_0
// hlspv: -T ps_6_0 -spirv
// hlspv: -T ps_6_0 -spirv -fspv-use-unknown-image-format
RWTexture2D<float2> guessed;
RWTexture2D<float3> unguessable;
RWTexture2D<min16uint> narrow;
[[vk::image_format("rgba8")]] RWTexture2D<unorm float4> stated;
[[vk::input_attachment_index(2)]] SubpassInput<float4> previous;

void main(float4 at : SV_Position)
{
    float4 colour = previous.SubpassLoad();
    guessed[at.xy] = colour.xy;
    unguessable[at.xy] = colour.xyz;
    narrow[at.xy] = 1;
    stated[at.xy] = colour;
}
