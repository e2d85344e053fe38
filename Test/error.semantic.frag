struct Input {
    float4 misspelt : SV_Positon;
    uint misplaced : SV_VertexID;
    float missing;
    float first : TEXCOORD;
    float second : texcoord0;
    linear int smooth : SMOOTH;
    int distance : SV_ClipDistance;
    float3 wide : SV_SampleIndex;
    [[vk::builtin("HelperInvocaton")]] bool helper : HELPER;
    [[vk::index(1)]] float blended : BLENDED;
    [[vk::location(-1)]] float negative : NEGATIVE;
};

float4 main(Input input, out float depth : SV_Depth, out float less : SV_DepthLessEqual,
            [[vk::index(2)]] out float own : OWN, out Texture2D image : SV_Target1) : COLOR
{
    depth = less = own = 0;
    return 0;
}
