"""The README's example passes as a file of tests."""

import re
import subprocess
import sys
from pathlib import Path


def test_example(tmp_path: Path) -> None:
    readme = (Path(__file__).parent.parent / "README.md").read_text()
    [example] = re.findall(r"```python\n(.*?)```", readme, re.S)
    (tmp_path / "test_example.py").write_text(example)
    done = subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path, capture_output=True)
    assert b" 3 passed" in done.stdout, done.stdout.decode()
