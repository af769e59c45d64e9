import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def journey(tmp_path):
    """Runs a script that drives the real window."""
    if sys.platform == "linux" and "DISPLAY" not in os.environ:
        pytest.skip("needs a display, such as xvfb-run's")

    def run(script, *arguments):
        command = [sys.executable, Path(__file__).with_name(script), *arguments]
        environment = os.environ | {"SDL_AUDIODRIVER": "dummy"}
        result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=400)
        assert "journey finished" in result.stdout, result.stderr

    return run
