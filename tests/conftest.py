"""What the Python tests share."""

import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest


class Command:
    """The `hgm` that Cargo built, or the one that `HGM` names."""

    path = os.environ.get("HGM", str(Path(__file__).parents[1] / "target" / "debug" / "hgm"))

    def run(self, words, check=True):
        command = [self.path, *shlex.split(words)]
        done = subprocess.run(command, capture_output=True, text=True)
        assert not check or done.returncode == 0, done.stderr
        return done

    def json(self, words):
        return json.loads(self.run(f"{words} --json").stdout)

    def error(self, words):
        done = self.run(words, check=False)
        assert done.returncode != 0
        return done.stderr.splitlines()[0].removeprefix("error: ")


@pytest.fixture
def cli():
    return Command()


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
