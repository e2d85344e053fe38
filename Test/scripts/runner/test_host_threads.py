"""A dispatch gives the same result on one thread of the host as on several.

Each is large enough to be spread over threads. CI also runs these under ThreadSanitizer.
"""

import json

from harness.command import CommandTest

COUNT = 65536
SOURCE = """
RWStructuredBuffer<uint> large, small;
RWStructuredBuffer<uint16_t> halves;
RWTexture2D<uint> picture;
[numthreads(64, 1, 1)] void main(uint id : SV_DispatchThreadID) {
    uint triple = 0;
    [unroll] for (int i = 0; i < 3; i++) triple += id;
    %s
}
"""


class HostThreads(CommandTest):
    def outcome(self, body, *more):
        self.write("a.hlsl", SOURCE % body)
        flags = f"run -T cs_6_2 -enable-16bit-types a.hlsl --json --dispatch {COUNT // 64},1,1"
        sizes = {"large": COUNT, "halves": COUNT, "picture": "256x256"}
        flags += "".join(f" --elements {name}={n}" for name, n in sizes.items() if name in body)
        one, many = (self.hlspv(*flags.split(), *more, "-j", n) for n in ("1", "3"))
        self.assertEqual(
            (one.returncode, one.stderr, hash(one.stdout)),
            (many.returncode, many.stderr, hash(many.stdout)),
        )
        return many

    def values(self, name, body, *more):
        return json.loads(self.outcome(body, *more).stdout)[name]

    def test_groups_that_are_independent(self):
        found = self.values("large", "large[id] += triple;", "--set", "large[70]=5")
        self.assertTrue(found == [3 * i + 5 * (i == 70) for i in range(COUNT)])

    def test_groups_that_share_a_word_run_again_from_the_same_memory(self):
        self.assertEqual(set(self.values("large", "large[id] += 1; small[0] = 5;")), {1})

    def test_far_groups_that_write_the_halves_of_a_word(self):
        found = self.values("halves", "halves[id % 32768 * 2 + id / 32768] = uint16_t(id);")
        self.assertTrue(found == [i // 2 + i % 2 * 32768 for i in range(COUNT)])

    def test_an_image(self):
        found = self.values("picture", "picture[uint2(id % 256, id / 256)] += triple;")
        self.assertTrue(found == list(range(0, 3 * COUNT, 3)))

    def test_a_race_between_the_first_group_and_the_last(self):
        result = self.outcome("large[id] = id; if (id == 65535) small[0] = large[0];")
        self.assertIn("after another group wrote it", result.stderr)

    def test_a_race_between_groups_that_run_at_once(self):
        for body in ["large[id % 64] = triple;", "picture[uint2(id % 64, 0)] = triple;"]:
            self.assertIn("in thread (64, 0, 0)", self.outcome(body).stderr)

    def test_the_first_fault_is_reported(self):
        result = self.outcome("large[id] = 1 / (id % 21845 - 21000);")
        self.assertIn("in thread (21000, 0, 0)", result.stderr)


class Memory(CommandTest):
    def test_it_does_not_grow_with_the_number_of_groups(self):
        """The limit counts all that the runner allocates, and is less than 16 bytes a group."""
        self.write(
            "a.hlsl",
            """RWStructuredBuffer<uint> total; groupshared uint tile[2];
            [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
                tile[i] = i;
                GroupMemoryBarrierWithGroupSync();
                InterlockedAdd(total[0], tile[1 - i]);
            }""",
        )
        flags = "--dispatch 300,300,1 --elements total=1 --wave-size 4 --max-memory 1"
        said = self.succeed("run", "-T", "cs_6_0", "a.hlsl", *flags.split())
        self.assertEqual(said, "total[0] = 90000\n")
