"""Resources that reach their use through a choice, or through an array of another length."""

import unittest

from harness.compiler import diagnostics, hlsl
from harness.gpu import Buffer, dispatch, ints


class Choices(unittest.TestCase):
    def test_between_two_elements_of_a_heap(self):
        source = """
            [[vk::binding(1)]] RWStructuredBuffer<uint> results;
            [numthreads(1, 1, 1)] void main(uint id : SV_GroupID) {
                ByteAddressBuffer b = id ? ResourceDescriptorHeap[0] : ResourceDescriptorHeap[1];
                results[id] = b.Load(0);
            }"""
        out = Buffer(8)
        heap = [Buffer(ints(10)), Buffer(ints(11))]
        dispatch(hlsl(source, "cs"), {0: heap, 1: out}, groups=(2, 1, 1))
        self.assertEqual(out.ints(), [11, 10])

    def test_arrays_with_and_without_a_length_stand_for_each_other(self):
        source = """
            ByteAddressBuffer two[2] : register(t0), any[] : register(t1);
            RWStructuredBuffer<uint> results : register(u2);
            uint open(ByteAddressBuffer b[], uint i) { return b[i].Load(0); }
            uint closed(ByteAddressBuffer b[2], uint i) { return b[i].Load(0); }
            [numthreads(1, 1, 1)] void main() {
                ByteAddressBuffer copy[2] = any;
                results[0] = open(two, 1);
                results[1] = closed(any, 1);
                results[2] = open(copy, 0);
            }"""
        out = Buffer(12)
        two, unbounded = ([Buffer(ints(base + i)) for i in range(2)] for base in (10, 20))
        dispatch(hlsl(source, "cs"), {0: two, 1: unbounded, 2: out})
        self.assertEqual(out.ints(), [11, 21, 20])

    def test_an_array_with_no_length_cannot_be_copied(self):
        source = """
            Texture2D two[2];
            float4 f(Texture2D t[]) { t[0] = t[1]; return t[0][uint2(0, 0)]; }
            float4 main() : SV_Target { return f(two); }"""
        status, text = diagnostics(source, "ps")
        self.assertEqual(status, 1)
        self.assertIn("cannot be copied", text)
