[[vk::ext_instruction(249)]] void branch();
[[vk::ext_instruction(61)]] void load([[vk::ext_reference]] uint source);
[[vk::ext_instruction(62)]] uint store([[vk::ext_reference]] uint target, [[vk::ext_literal]] uint value);
[[vk::ext_instruction(44)]] uint2 composite(uint x, uint y);

RWTexture1D<uint2> data;

[[vk::ext_instruction(255)]] void stop(uint why);
[numthreads(1, 1, 1)]
void main(uint lane : SV_GroupIndex)
{
    branch();
    load(data[0].x);
    store(lane, lane);
    composite(lane, 0);
    vk::ext_execution_mode_id(38, lane, 1, 1);
    stop(lane);
}
