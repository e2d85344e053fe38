"""A short round of random programs. `python3 -m random_programs` runs as many as are wanted."""

import unittest

from harness.compiler import needs_current_tools
from random_programs.program import generate
from random_programs.trial import failures, has_handles

SEEDS = range(36)


class RandomPrograms(unittest.TestCase):
    def check(self, seeds):
        for seed in seeds:
            with self.subTest(seed=seed):
                self.assertEqual(failures(seed), [])

    def test_results(self):
        self.check(seed for seed in SEEDS if not has_handles(seed))

    @needs_current_tools
    def test_results_through_handles(self):
        self.check(filter(has_handles, SEEDS))

    def test_a_seed_fixes_the_program(self):
        self.assertEqual(generate(1).source, generate(1).source)
        self.assertNotEqual(generate(1).source, generate(2).source)
