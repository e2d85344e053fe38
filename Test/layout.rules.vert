// hlspv: -T vs_6_0
// hlspv: -T vs_6_0 -fvk-use-dx-layout
// hlspv: -T vs_6_0 -fvk-use-gl-layout
// hlspv: -T vs_6_0 -fvk-use-scalar-layout
struct Small { float x; };
struct Mixed {
    float a;
    float2 b;
    float c[2];
    float d;
    float3 e;
    Small f;
    float g;
    float2x3 h;
    float i;
    row_major float3x2 j;
    float k;
    double l;
    bool m;
};

ConstantBuffer<Mixed> constants;
StructuredBuffer<Mixed> elements;

float4 main() : SV_Position { return constants.k + elements[1].k; }
