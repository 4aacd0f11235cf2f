import os
import subprocess
from pathlib import Path

import pytest

SOME_UNKNOWN = 3


@pytest.fixture
def root():
    return Path(__file__).resolve().parents[2]


@pytest.fixture
def command(root):
    """Runs the binary that EXACTPATH_BINARY names, or that of `cargo build`, and returns its output."""
    binary = os.environ.get("EXACTPATH_BINARY", root / "target" / "debug" / "exactpath")

    def run(arguments, text=""):
        ended = subprocess.run([binary, *arguments.split()], input=text, capture_output=True, text=True, check=False)
        assert ended.returncode in (0, SOME_UNKNOWN), ended.stderr
        return ended.stdout

    return run
