"""Runs the methods of buffers, atomics, barriers and loads by address."""

import struct
import unittest

from harness.compiler import hlsl, needs_current_tools
from harness.gpu import Buffer, Image, dispatch, floats, ints

VULKAN_1_2 = "-fspv-target-env=vulkan1.2"


class Bytes(unittest.TestCase):
    def test_words(self):
        source = """
            RWByteAddressBuffer data : register(u0);
            [numthreads(1, 1, 1)] void main() {
                uint size;
                data.GetDimensions(size);
                data.Store3(16, data.Load3(4).zyx);
                data.Store(28, size + data.Load(0));
            }"""
        data = Buffer(ints(1, 2, 3, 4, 0, 0, 0, 0))
        dispatch(hlsl(source, "cs"), {0: data})
        self.assertEqual(data.uints(), [1, 2, 3, 4, 4, 3, 2, 33])

    def test_a_struct_of_every_width(self):
        source = """
            struct Item { half a[3]; uint16_t b; double c; bool d; uint low : 4; uint high : 28; };
            RWByteAddressBuffer data : register(u0);
            [numthreads(1, 1, 1)] void main() {
                Item item = data.Load<Item>(0);
                item.a[1] += item.a[2];
                item.b += item.high;
                item.c *= item.low;
                data.Store(24, item);
                data.Store<uint16_t>(2, 0);
            }"""
        shape = "3eHdII"
        data = Buffer(struct.pack(shape, 1, 2, 3, 4, 1.5, 7, 0x53) + bytes(24))
        dispatch(hlsl(source, "cs", "-enable-16bit-types", VULKAN_1_2), {0: data})
        self.assertEqual(
            list(struct.iter_unpack(shape, data.read())),
            [(1, 0, 3, 4, 1.5, 7, 0x53), (1, 5, 3, 9, 4.5, 1, 0x53)],
        )

    def test_a_matrix_is_stored_by_columns(self):
        source = """
            RWByteAddressBuffer data : register(u0);
            [numthreads(1, 1, 1)] void main() {
                float2x3 m = data.Load<float2x3>(0);
                data.Store<float2x3>(0, float2x3(m[1], m[0] * 10));
            }"""
        data = Buffer(floats(1, 2, 3, 4, 5, 6))
        dispatch(hlsl(source, "cs"), {0: data})
        self.assertEqual(data.floats(), [2, 10, 4, 30, 6, 50])


class Structured(unittest.TestCase):
    def test_counters(self):
        source = """
            [[vk::binding(0), vk::counter_binding(1)]] ConsumeStructuredBuffer<uint> source;
            [[vk::binding(2), vk::counter_binding(3)]] AppendStructuredBuffer<uint> sink;
            [[vk::binding(4), vk::counter_binding(5)]] RWStructuredBuffer<uint2> counted;
            [numthreads(1, 1, 1)] void main() {
                sink.Append(source.Consume());
                sink.Append(source.Consume());
                sink.Append(counted.IncrementCounter());
                sink.Append(counted.DecrementCounter());
                uint count, stride;
                counted.GetDimensions(count, stride);
                sink.Append(100 * count + stride + counted.Load(1).y);
            }"""
        contents = [ints(7, 8, 9), ints(3), 24, ints(1), ints(0, 0, 0, 1000, 0, 0), ints(20)]
        buffers = dict(enumerate(map(Buffer, contents)))
        dispatch(hlsl(source, "cs"), buffers)
        self.assertEqual(buffers[2].uints(), [0, 9, 8, 20, 20, 1308])
        self.assertEqual([buffers[i].ints() for i in (1, 3, 5)], [[1], [6], [20]])


class Atomics(unittest.TestCase):
    def test_every_kind_of_memory(self):
        source = """
            RWStructuredBuffer<int> words : register(u0);
            RWByteAddressBuffer bytes : register(u1);
            RWTexture2D<uint> image : register(u2);
            groupshared uint total;
            [numthreads(16, 1, 1)] void main(uint lane : SV_GroupIndex) {
                if (lane == 0)
                    total = 0;
                GroupMemoryBarrierWithGroupSync();
                int value = int(lane) - 4;
                InterlockedAdd(total, lane);
                InterlockedMin(words[0], value);
                InterlockedMax(words[1], value);
                InterlockedXor(words[2], 3 << lane);
                bytes.InterlockedMin(0, value);
                bytes.InterlockedMax(4, uint(value));
                bytes.InterlockedAnd(8, ~(1 << lane));
                InterlockedOr(image[uint2(lane & 1, 0)], 1 << lane);
                Barrier(ALL_MEMORY, GROUP_SYNC | DEVICE_SCOPE);
                if (lane == 0) {
                    InterlockedExchange(words[3], total, words[4]);
                    InterlockedCompareExchange(words[5], 6, 60, words[6]);
                    InterlockedCompareStore(words[7], 0, 80);
                    float old;
                    bytes.InterlockedCompareExchangeFloatBitwise(12, 1.0, 2.0, old);
                    bytes.Store(16, uint(old));
                }
            }"""
        words = Buffer(ints(0, 0, 0, 4, 0, 6, 0, 8))
        raw = Buffer(ints(0, 0, -1, 0x3F800000, 0))
        image = Image(2, texel="I")
        dispatch(hlsl(source, "cs"), {0: words, 1: raw, 2: image})
        self.assertEqual(words.ints(), [-4, 11, 0x10001, 120, 4, 60, 6, 8])
        self.assertEqual(raw.ints(), [-4, -1, -0x10000, 0x40000000, 1])
        self.assertEqual(image.uints(), [0x5555, 0xAAAA])


class Addresses(unittest.TestCase):
    def test_raw_loads_and_stores(self):
        source = """
            struct Pair { float2 a; bool b; };
            [[vk::push_constant]] struct { uint64_t address; } push;
            [numthreads(1, 1, 1)] void main() {
                Pair pair = vk::RawBufferLoad<Pair>(push.address, 8);
                float2x2 m = vk::RawBufferLoad<float2x2>(push.address + 16);
                vk::RawBufferStore(push.address, mul(m, pair.a) * pair.b);
                vk::RawBufferStore<float2x2>(push.address + 16, transpose(m), 4);
            }"""
        data = Buffer(floats(1, 10, 5, 0, 1, 2, 3, 4))
        dispatch(hlsl(source, "cs", VULKAN_1_2), {}, push=struct.pack("Q", data.address))
        self.assertEqual(data.floats(), [31, 42, 5, 0, 1, 3, 2, 4])

    def test_a_linked_list(self):
        """It ends where it began: lavapipe loads through a null pointer though no lane is active."""
        source = """
            struct Node;
            typedef vk::BufferPointer<Node> Link;
            struct Node { Link next; uint value; };
            [[vk::push_constant]] struct { uint64_t address; } push;
            [numthreads(1, 1, 1)] void main() {
                Link first = Link(push.address);
                Link node = first.Get().next;
                for (; (uint64_t)node != push.address; node = node.Get().next)
                    InterlockedAdd(first.Get().value, node.Get().value);
                vk::reinterpret_pointer_cast<uint64_t>(first).Get() = (bool)node;
            }"""
        close = """
            [[vk::push_constant]] struct { uint64_t last, first; } push;
            [numthreads(1, 1, 1)] void main() { vk::RawBufferStore(push.last, push.first, 8); }"""
        third = Buffer(struct.pack("QQ", 0, 100))
        second = Buffer(struct.pack("QQ", third.address, 20))
        first = Buffer(struct.pack("QQ", second.address, 3))
        ends = struct.pack("QQ", third.address, first.address)
        dispatch(hlsl(close, "cs", VULKAN_1_2), {}, push=ends)
        dispatch(hlsl(source, "cs", VULKAN_1_2), {}, push=ends[8:])
        self.assertEqual(first.unpack("Q"), [1, 123])

    @needs_current_tools
    def test_two_pointers_may_lead_to_the_same_memory(self):
        source = """
            typedef vk::BufferPointer<uint4> Pointer;
            [[vk::push_constant]] struct { Pointer first, second; } push;
            [noinline] uint overwrite([[vk::aliased_pointer]] Pointer a, inout Pointer b,
                                      Pointer both[2], uint i) {
                a.Get().x = 1;
                b.Get().x += 20;
                both[i].Get().x += 300;
                return a.Get().x;
            }
            [numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {
                Pointer both[2] = { push.first, push.second }, second = push.second;
                push.first.Get().y = overwrite(push.first, second, both, i);
            }"""
        shader = hlsl(source, "cs", VULKAN_1_2)
        self.assertNotIn("Restrict", shader.text())
        self.assertRegex(shader.text(), r"OpDecorate %a Aliased\n")
        data = Buffer(16)
        dispatch(shader, {}, push=struct.pack("QQ", data.address, data.address))
        self.assertEqual(data.ints(), [321, 321, 0, 0])
