"""A short round of random programs. `python3 -m random_programs` runs as many as are wanted."""

import unittest

from random_programs.program import generate
from random_programs.trial import failures


class RandomPrograms(unittest.TestCase):
    def test_results(self):
        for seed in range(24):
            with self.subTest(seed=seed):
                self.assertEqual(failures(seed), [])

    def test_a_seed_fixes_the_program(self):
        self.assertEqual(generate(1).source, generate(1).source)
        self.assertNotEqual(generate(1).source, generate(2).source)
