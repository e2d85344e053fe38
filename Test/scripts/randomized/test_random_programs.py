"""A short round of random programs. `python3 -m random_programs` runs as many as are wanted."""

import unittest

from harness.compiler import needs_current_tools
from random_programs.program import generate
from random_programs.trial import failures, subject_of


class RandomPrograms(unittest.TestCase):
    def check(self, subject):
        for seed in range(36):
            if subject_of(seed) == subject:
                with self.subTest(seed=seed):
                    self.assertEqual(failures(seed), [])

    def test_results(self):
        self.check(None)

    def test_threads_stay_together(self):
        self.check("waves")

    @needs_current_tools
    def test_results_through_handles(self):
        self.check("handles")

    def test_a_seed_fixes_the_program(self):
        self.assertEqual(generate(1).source, generate(1).source)
        self.assertNotEqual(generate(1).source, generate(2).source)
