import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import pytest

import fitcl


@pytest.fixture(scope="session", autouse=True)
def start_opencl() -> None:
    """From then on a function is built when it is made, whichever test comes first."""
    fitcl.devices()


@pytest.fixture
def run_program() -> Callable[..., str]:
    """Runs a function of programs.py in a new interpreter, and returns what it prints."""

    def run(*arguments: str, **variables: str) -> str:
        command = [sys.executable, str(Path(__file__).with_name("programs.py")), *arguments]
        ended = subprocess.run(
            command, env=os.environ | variables, capture_output=True, text=True, timeout=120
        )
        assert ended.returncode == 0, ended.stderr
        return ended.stdout

    return run
