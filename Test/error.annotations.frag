Texture2D a : register(banana);
Texture2D b : register(t0, spice1);
Texture2D c : register(ps, t0) : register(ps, t1);
float d : packoffset(c0);
cbuffer Block { float e : packoffset(s0); float2 f : packoffset(c1.xy); }
[[vk::bindnig(0)]] Texture2D g;
[[vk::binding(0, 1, 2)]] Texture2D h;
[[vk::binding("zero")]] Texture2D i;
[[vk::push_constant, vk::binding(0)]] cbuffer Pushed { float j; }

[domain(3)] [maxtessfactor]
float4 main() : SV_Target
{
    float local : register(c0);
    [[vk::binding(0)]] float bound;
    [unroll] if (local) {}
    [unroll] [loop] while (local) {}
    return 0;
}
