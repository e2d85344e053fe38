"""Lanes that part ways keep their own values, and meet again where their construct ends."""

import json

from harness.command import CommandTest

THREADS = 24


class Reconvergence(CommandTest):
    def check(self, body, expected, before=""):
        """`expected` takes a thread, and the threads of its wave."""
        self.write(
            "a.hlsl",
            f"RWStructuredBuffer<uint> o;\n{before}\n[numthreads({THREADS}, 1, 1)]\n"
            f"void main(uint i : SV_DispatchThreadID) {{\n{body}\n}}\n",
        )
        for size in 4, 16, 128:
            with self.subTest(size=size):
                flags = f"-T cs_6_2 -w --json --elements o={THREADS} --wave-size {size}"
                waves = [
                    [k for k in range(THREADS) if k // size == i // size] for i in range(THREADS)
                ]
                self.assertEqual(
                    json.loads(self.succeed("run", *flags.split(), "a.hlsl"))["o"],
                    [expected(i, wave) for i, wave in enumerate(waves)],
                )

    def test_a_value_outlives_its_loop(self):
        body = "uint k = 0, v; do { v = k * k + i; } while (k++ < i % 5); o[i] = v;"
        self.check(body, lambda i, _: (i % 5) ** 2 + i)

    def test_an_inner_loop_feeds_an_outer_one(self):
        body = """uint v = 1;
            for (uint n = 0; n < 3; n++) { uint k = 0; do v = v * 2 + 1; while (k++ < i % 3); }
            o[i] = v;"""
        self.check(body, lambda i, _: 2 ** (3 * (i % 3 + 1) + 1) - 1)

    def test_lanes_break_out_in_their_own_turn(self):
        body = """uint together = 0;
            for (uint k = 0;; k++) if (k == i % 3) { together = WaveActiveCountBits(true); break; }
            o[i] = together * 100 + WaveActiveCountBits(true);"""
        self.check(body, lambda i, wave: sum(k % 3 == i % 3 for k in wave) * 100 + len(wave))

    def test_cases_fall_through(self):
        body = """uint v = 0;
            switch (i % 4) { case 2: v += 1; case 0: v += 10; break; default: v += 100; }
            o[i] = v;"""
        self.check(body, lambda i, _: [10, 100, 11, 100][i % 4])

    def test_early_returns_meet_in_the_caller(self):
        before = "[noinline] uint f(uint i) { for (uint k = 0; k < 9; k++) if (k == i) return k * 2; return 77; }"
        body = "uint v = f(i); o[i] = v * 100 + WaveActiveCountBits(true);"
        self.check(body, lambda i, wave: (i * 2 if i < 9 else 77) * 100 + len(wave), before)
