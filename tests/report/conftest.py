import contextlib
import io
import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from patina_rtos.cli import main


@dataclass
class Reported:
    status: int
    errors: str
    folder: Path

    @property
    def data(self):
        return json.loads((self.folder / "report.json").read_bytes())

    def part(self, name):
        return next(part for part in self.data["authority"]["parts"] if part["name"] == name)

    def stacks(self, component):
        return {stack["entry"]: stack for stack in self.data["stacks"] if stack["component"] == component}


@pytest.fixture(scope="session")
def write():
    def files(folder, contents):
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in contents.items():
            (folder / name).write_text(text, encoding="utf-8")
        return folder

    return files


@pytest.fixture(scope="session")
def report(tmp_path_factory):
    """Runs `patina report` on a script."""

    def run(script, *options):
        out = tmp_path_factory.mktemp("report")
        with contextlib.redirect_stderr(io.StringIO()) as errors:
            status = main(["report", str(script), "--out", str(out), *options])
        print(errors.getvalue())  # pytest shows it if the test fails
        return Reported(status, errors.getvalue(), out)

    return run
