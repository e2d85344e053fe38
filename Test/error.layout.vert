cbuffer Overlapping {
    float weights[2] : packoffset(c0);
    float inPadding : packoffset(c1.y);
    float2x2 inside : packoffset(c4.z);
}

struct Misplaced {
    [[vk::offset(2)]] float odd;
    [[vk::offset(12)]] float2 across;
};
StructuredBuffer<Misplaced> misplaced;

float4 main() : SV_Position { return 0; }
