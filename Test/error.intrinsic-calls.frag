Texture2D image;
TextureCube cube;
RWByteAddressBuffer bytes;
SamplerState plain;
struct Pair { float a, b; };

float4 main(float2 uv : UV) : SV_Target
{
    Pair pair = {1, 2};
    lerp(1, 2);
    image.Sample(plain);
    image.Smaple(plain, uv);
    image.SampleCmp(plain, uv, 0);
    cube.Sample(plain, uv);
    sqrt(pair);
    cross(uv, uv);
    asuint(1.0l);
    transpose(uv);
    dot(float2x2(uv, uv), 1);
    sincos(uv.x, 1, pair.a);
    InterlockedAdd(pair.a, 1);
    bytes.Load<Texture2D>(0);
    image.Load<float>(0);
    printf("%f", pair);
    vk::RawBufferLoad(0, 3);
    noise(uv);
    return tex2D(image, uv);
}
