// Inline SPIR-V can name a built-in, and put two varyings in one location.
float4 main([[vk::ext_decorate(11, 16)]] float2 sprite : SPRITE,
            [[vk::ext_decorate(30, 2)]] float low : LOW,
            [[vk::location(2), vk::ext_decorate(31, 3)]] float high : HIGH) : SV_Target
{
    return float4(sprite, low, high);
}
