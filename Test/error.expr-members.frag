struct Light { float3 colour; float power() { return 1; } };

void main(float3 v : V)
{
    Light light = (Light)0;
    float2x2 m = 0;
    float list[2] = {1, 2};
    light.color;
    light.power;
    light.shine();
    light(1);
    v.w;
    v.xg;
    v.q;
    v.xxxxx;
    m._m02;
    m._11_m00;
    m.x;
    m._11_11_11_11_11;
    list.Length;
    list.x;
    list[2];
    v[-1];
    list[v];
    light[0];
}
