"""A short round of twins. `python3 -m random_programs --twins` runs as many as are wanted."""

import unittest
from dataclasses import replace

from harness.compiler import needs_current_tools
from random_programs.twins import trial

SEEDS = range(200)
# What only the second way may hold.
SPELLINGS = {
    "argument": r"\bf\d+_\d+_\d+\(g\d",
    "constant": r"vk::constant_id",
    "part": r"\bm\d+_\d+ : \d+;",
    "temporary": r" \? ",
    "call": r" Struct\d+_\d+::f\d",
    "template": r"template <typename T>",
    "storage": r"groupshared",
    "enum": r"\benum Enum",
    "flow": r"switch",
}


def source_of(twins, is_plain):
    return trial.write(twins, is_plain).source()


class RandomTwins(unittest.TestCase):
    @needs_current_tools
    def test_both_ways_agree(self):
        for seed in SEEDS:
            with self.subTest(seed=seed):
                self.assertEqual(trial.failures(seed), [])

    @needs_current_tools
    def test_a_result_depends_on_the_program(self):
        twin, flags = trial.twin_of(0), trial.flags_of(0)
        last = frozenset([twin.program.optional_count])
        whole, cut = (
            trial.results_of(trial.write([each], is_plain=True), flags.common)
            for each in (twin, replace(twin, left_out=last))
        )
        self.assertNotEqual(whole, cut)

    def test_each_axis_varies(self):
        twins = [trial.twin_of(seed) for seed in SEEDS]
        plain, varied = source_of(twins, is_plain=True), source_of(twins, is_plain=False)
        for axis in trial.AXES:
            with self.subTest(axis=axis):
                self.assertRegex(varied, SPELLINGS[axis])
                self.assertNotRegex(plain, SPELLINGS[axis])

    def test_a_seed_fixes_the_twin(self):
        first, again, other = (source_of([trial.twin_of(seed)], False) for seed in (1, 1, 2))
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)
