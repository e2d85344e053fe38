RWTexture2D<float4> picture : register(u0);

[numthreads(8, 8, 1)]
void main(uint2 id : SV_DispatchThreadID) { picture[id] = picture[id] * 0.5; }
