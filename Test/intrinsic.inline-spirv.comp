// hlspv: -T cs_6_0 -E main -fspv-target-env=vulkan1.1
typedef vk::SpirvType<21, 1, 1, vk::Literal<vk::integral_constant<uint, 8> >,
                      vk::Literal<vk::integral_constant<bool, false> > > Byte;

[[vk::ext_instruction(113), vk::ext_capability(39)]] Byte narrow(uint value);
[[vk::ext_instruction(113)]] uint widen(Byte value);
[[vk::ext_instruction(43)]] Byte byte_constant([[vk::ext_literal]] uint value);
[[vk::ext_instruction(128)]] Byte add(Byte left, Byte right);
[[vk::ext_instruction(55, "GLSL.std.450"), vk::ext_decorate(0)]] uint pack_unorm(float4 value);
[[vk::ext_instruction(62)]] void store([[vk::ext_reference]] uint target, uint value,
                                       [[vk::ext_literal]] uint access);
RWStructuredBuffer<uint> data;

[[vk::ext_extension("SPV_KHR_float_controls"), vk::ext_capability(4465)]]
[numthreads(1, 1, 1)]
void main()
{
    vk::ext_execution_mode(4460, 32);
    vk::ext_execution_mode(4460, 32);
    store(data[0], widen(add(narrow(pack_unorm(data[1])), byte_constant(7))), 1);
}
