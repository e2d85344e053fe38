struct Output {
    [[vk::location(0), vk::index(0)]] float4 colour : SV_Target0;
    [[vk::location(0), vk::index(1)]] float4 weight : SV_Target1;
};

Output main() { return (Output)1; }
