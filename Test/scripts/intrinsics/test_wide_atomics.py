"""Atomics that see memory as another type: 64 bits of a byte-address buffer, a float's bits."""

import struct
import unittest

from harness.compiler import diagnostics, hlsl
from harness.gpu import Buffer, dispatch, floats

VULKAN_1_2 = "-fspv-target-env=vulkan1.2"
THREADS = 64 * 8
MASK = 2**64 - 1


def value(thread):
    return (thread * 0x9E3779B97F4A7C15) & MASK


def signed(bits):
    return bits - (bits >> 63 << 64)


class SixtyFourBits(unittest.TestCase):
    def test_every_operation_from_many_threads(self):
        source = """
            RWByteAddressBuffer bytes;
            [numthreads(64, 1, 1)] void main(uint id : SV_DispatchThreadID) {
                uint64_t v = id * 0x9E3779B97F4A7C15ull, before;
                bytes.InterlockedAdd64(0, v);
                bytes.InterlockedMax64(8, v);
                bytes.InterlockedMax64(16, int64_t(v));
                bytes.InterlockedMin64(24, int64_t(v));
                bytes.InterlockedOr64(32, 1ull << id % 61);
                bytes.InterlockedAnd64(40, ~(1ull << id % 61));
                bytes.InterlockedXor64(48, v);
                bytes.InterlockedExchange64(56, v, before);
                bytes.InterlockedAdd64(64, before);
                bytes.InterlockedCompareExchange64(72, 0, 1ull << 40, before);
                if (before == 0) bytes.InterlockedAdd(80, 1);
                bytes.InterlockedCompareStore64(88, 1, 2);
            }"""
        values = [value(thread) for thread in range(THREADS)]
        parity = 0
        for v in values:
            parity ^= v
        for flags in [(), (VULKAN_1_2,), ("-O0",)]:
            buffer = Buffer(struct.pack("12Q", *[0] * 5, MASK, *[0] * 6))
            dispatch(hlsl(source, "cs", *flags), {0: buffer}, groups=(THREADS // 64, 1, 1))
            got = struct.unpack("2Q2q8Q", buffer.read())
            total = sum(values) & MASK
            extremes = (max(values), max(map(signed, values)), min(map(signed, values)))
            self.assertEqual(got[:7], (total, *extremes, 2**61 - 1, MASK - (2**61 - 1), parity))
            # Each value was either exchanged for another, or is the one that stayed.
            self.assertEqual((got[7] + got[8]) & MASK, total)
            self.assertEqual(got[9:], (1 << 40, 1, 0))

    def test_words_and_pairs_of_them_are_one_memory(self):
        source = """
            RWByteAddressBuffer buffers[2];
            void add(RWByteAddressBuffer b) { b.InterlockedAdd64(8, 0x100000001); }
            [numthreads(1, 1, 1)] void main(uint id : SV_GroupID) {
                buffers[id].Store2(8, uint2(0xFFFFFFFF, id));
                DeviceMemoryBarrier();
                add(buffers[NonUniformResourceIndex(id)]);
                DeviceMemoryBarrier();
                buffers[id].Store(0, buffers[id].Load(12));
            }"""
        buffers = [Buffer(16), Buffer(16)]
        dispatch(hlsl(source, "cs", VULKAN_1_2), {0: buffers}, groups=(2, 1, 1))
        self.assertEqual([b.ints() for b in buffers], [[2, 0, 0, 2], [3, 0, 0, 3]])


ADD = """
    void add(inout float target, float amount) {
        float seen = 0, before;
        for (;;) {
            InterlockedCompareExchangeFloatBitwise(target, seen, seen + amount, before);
            if (asuint(before) == asuint(seen)) return;
            seen = before;
        }
    }"""


class FloatBits(unittest.TestCase):
    def test_in_a_structured_buffer(self):
        source = (
            ADD
            + """
            struct S { float a; float4 v; row_major float2x2 r; column_major float2x2 c; };
            RWStructuredBuffer<S> items;
            [numthreads(8, 1, 1)] void main(uint id : SV_GroupIndex) {
                add(items[1].v[id % 2], 1);
                add(items[0].r[0][1], 2);
                add(items[0].c[0][1], 3);
                InterlockedCompareStoreFloatBitwise(items[0].a, -0.0, 5);
                InterlockedCompareStoreFloatBitwise(items[1].a, 0.0, 6);
            }"""
        )
        buffer = Buffer(2 * 64)
        dispatch(hlsl(source, "cs"), {0: buffer})
        expected = [0.0] * 32
        expected[9], expected[14], expected[16], expected[20], expected[21] = 16, 24, 6, 4, 4
        self.assertEqual(buffer.read(), floats(*expected))

    def test_in_groupshared_memory(self):
        source = (
            ADD
            + """
            struct S { uint count; float2 sums; };
            groupshared S shared_items[2];
            RWStructuredBuffer<float4> results;
            [numthreads(8, 1, 1)] void main(uint id : SV_GroupIndex) {
                S start = { 0, 0.5, 1.5 };
                if (id < 2) shared_items[id] = start;
                GroupMemoryBarrierWithGroupSync();
                add(shared_items[1].sums.y, id);
                InterlockedAdd(shared_items[1].count, 1);
                float before = 0;
                if (id == 0) InterlockedExchange(shared_items[1].sums.x, 7.0, before);
                GroupMemoryBarrierWithGroupSync();
                S end = shared_items[1];
                if (id == 0) results[0] = float4(end.count, end.sums, before);
            }"""
        )
        buffer = Buffer(16)
        dispatch(hlsl(source, "cs"), {0: buffer})
        self.assertEqual(buffer.read(), floats(8, 7, 29.5, 0.5))

    def test_a_texel_is_refused(self):
        source = """RWBuffer<float> b;
            void main() { InterlockedCompareStoreFloatBitwise(b[0], 0, 1); }"""
        status, text = diagnostics(source, "ps")
        self.assertEqual(status, 1)
        self.assertIn("test.hlsl:2:27: error: Vulkan cannot compare the bits of a texel", text)

    def test_a_function_of_that_name_is_still_the_author_s(self):
        source = """
            groupshared float x;
            void InterlockedCompareStoreFloatBitwise(inout float a, float b, float c) { a = c; }
            [numthreads(1, 1, 1)] void main() { InterlockedCompareStoreFloatBitwise(x, 0, 1); }"""
        self.assertNotIn("OpAtomic", hlsl(source, "cs").text())
