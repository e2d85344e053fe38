float brightness;
StructuredBuffer<float> samples;

void produce(out float2 result) { result = 0; }

void main(float3 v : V)
{
    const float fixed = 1;
    brightness = 1;
    fixed++;
    samples[0] = 1;
    v.xx = 1;
    v + 1 = 2;
    v++ = 2;
    produce(v.xy * 2);
    produce(v);
}
