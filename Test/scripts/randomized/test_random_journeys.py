"""A short round of journeys. `python3 -m random_programs --journeys` runs as many as are wanted."""

import unittest

from harness.compiler import needs_current_tools
from random_programs import journeys


@needs_current_tools
class RandomJourneys(unittest.TestCase):
    def test_the_cargo_arrives(self):
        for seed in range(96):
            with self.subTest(seed=seed):
                self.assertEqual(journeys.failures(seed), [])

    def test_a_seed_fixes_the_journey(self):
        self.assertEqual(journeys.program_of(1).source, journeys.program_of(1).source)
        self.assertNotEqual(journeys.program_of(1).source, journeys.program_of(5).source)
