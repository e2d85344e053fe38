// Stated offsets, loose globals and push constants.
cbuffer Packed : register(b1) {
    float2 first : packoffset(c0.z);
    float second : packoffset(c2.y);
    float third;
}

float3 tint;
float weights[2];
float bias;

[[vk::push_constant]] cbuffer Draw {
    float depth;
    float2 shift;
    float fade;
}

float4 main() : SV_Position { return third + bias + fade; }
