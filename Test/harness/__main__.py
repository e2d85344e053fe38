"""Runs a module of tests, as `python -m harness FILE`, so that no skip goes unseen.

CTest lists a module that skipped a test as not run. With HLSPV_FORBID_SKIPS set, it fails.
"""

import os
import sys
import unittest

SKIPPED = 77  # as Test/CMakeLists.txt tells CTest

result = unittest.main(module=None, exit=False).result
for test, reason in result.skipped:
    print(f"skipped {test}: {reason}")
if not result.wasSuccessful() or not result.testsRun + len(result.skipped):
    sys.exit(1)
if result.skipped:
    sys.exit(1 if os.environ.get("HLSPV_FORBID_SKIPS") else SKIPPED)
