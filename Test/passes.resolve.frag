// hlspv: dump --only ir -T ps_6_0
// Elements of one array become a selected index. Two globals need a branch around the use.
Texture2D layers[4], day, night;
SamplerState linearClamp;

float4 main(float2 uv : TEXCOORD, uint layer : LAYER) : SV_Target
{
    Texture2D ground = layers[0], sky = day;
    if (layer > 1) {
        ground = layers[NonUniformResourceIndex(layer)];
        sky = night;
    }
    return ground.SampleLevel(linearClamp, uv, 0) + sky.SampleLevel(linearClamp, uv, 0);
}
