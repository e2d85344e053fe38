// The resources of a struct take consecutive bindings.
struct Map { Texture2D image; SamplerState filter; };
struct Material { Map base; Map detail; };

Material material : register(t4);
Texture2D after;

float4 look(Map map, float2 uv) { return map.image.Sample(map.filter, uv); }

float4 main(float2 uv : TEXCOORD) : SV_Target
{
    return look(material.base, uv) * look(material.detail, uv) + after.Load(0);
}
