import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    """Each test works in a folder of its own, with the demo data in reach."""
    (tmp_path / "data").symlink_to(ROOT / "data")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def ctrl_c_after():
    """A background job inherits an ignored SIGINT, so set the handler that a terminal would give."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda seconds: threading.Timer(seconds, os.kill, (os.getpid(), signal.SIGINT)).start()
    signal.signal(signal.SIGINT, inherited)


@pytest.fixture
def program():
    return Path(sys.executable).with_name("fairodds")


@pytest.fixture
def command(program):
    def figures(arguments, status=0):
        done = subprocess.run([program, *arguments.split(), "--json", "--out", "by-command"], capture_output=True)
        assert done.returncode == status, done.stderr
        return json.loads(done.stdout)

    return figures
