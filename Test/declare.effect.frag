// What an effect file or a ray tracing library says to its application is read and ignored.
string description = "tinted";
float4 tint : DIFFUSE < string label = "Tint"; vector<float, 2> range = {0, 1}; >;
Texture2D image < string file = "a.png"; >;
texture legacy < string file = "b.png"; >;
SamplerState smooth { Filter = MIN_MAG_MIP_LINEAR; AddressU = Wrap; };
sampler older = sampler_state { Texture = <legacy>; };
SamplerState sharp = { Filter = MIN_MAG_MIP_POINT; };
BlendState additive { BlendEnable[0] = TRUE; };
TriangleHitGroup group = {"", "closest"};

[RootSignature("DescriptorTable(SRV(t0)), " "StaticSampler(s0)")]
float4 main(float2 uv : TEXCOORD) : SV_Target
{
    return tint * image.Sample(smooth, uv);
}

PixelShader compiled = CompileShader(ps_5_0, main());
technique11 Render < string script = "Pass=p0;"; > {
    pass p0 { SetPixelShader(compiled); }
}
