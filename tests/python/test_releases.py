import subprocess
import sys
from pathlib import Path

import pytest

PROGRAMS = sorted((Path(__file__).parents[1] / "releases").glob("*/python_program.py"))
assert PROGRAMS


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda program: program.parent.name)
def test_a_releases_program_prints_what_it_printed(program):
    result = subprocess.run(
        [sys.executable, program], cwd=program.parent / "files", capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stderr
    assert result.stdout == program.with_suffix(".txt").read_text()
