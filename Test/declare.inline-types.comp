using Byte [[vk::ext_capability(/* Int8 */ 39)]] =
    vk::SpirvType</* OpTypeInt */ 21, 1, 1, vk::Literal<vk::integral_constant<uint, 8> >,
                  vk::Literal<vk::integral_constant<bool, false> > >;

[[vk::ext_type_def(0, /* OpTypeVector */ 23)]]
void define_pair([[vk::ext_reference]] uint component, [[vk::ext_literal]] int count);

[[vk::ext_instruction(/* OpUConvert */ 113)]] Byte narrow(uint value);
[[vk::ext_instruction(/* OpUConvert */ 113)]] vk::ext_result_id<uint> widen(Byte value);
[[vk::ext_instruction(/* OpCompositeConstruct */ 80)]] vk::ext_type<0> pair(uint x, uint y);
[[vk::ext_instruction(/* OpCompositeExtract */ 81)]]
uint part(vk::ext_type<0> pair, [[vk::ext_literal]] uint index);

RWStructuredBuffer<uint> data;

[numthreads(1, 1, 1)]
void main()
{
    uint component;
    define_pair(component, 2);
    Byte low = narrow(data[0]);
    data[0] = part(pair(data[1], widen(low)), 1);
}
