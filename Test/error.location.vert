void main([[vk::location(0)]] float4x4 world : WORLD, [[vk::location(2)]] float3 normal : NORMAL,
          [[vk::location(5)]] float a : A, [[vk::location(5)]] float b : B)
{
}
