import textwrap

import pytest

from patina_rtos.cli import main
from patina_rtos.diagnostics import CompositionError
from patina_rtos.script import load_system


class Project:
    """A user's folder, which is also the current one."""

    def __init__(self, folder):
        self.folder = folder
        self.write("app.c", "int main(void) { return 0; }\n")

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).removeprefix("\n"), encoding="utf-8")
        return path

    def load(self, script, board=None, overrides=()):
        return load_system(self.write("system.toml", script), board, overrides)

    def mistakes(self, script, board=None, overrides=()):
        with pytest.raises(CompositionError) as caught:
            self.load(script, board, overrides)
        return str(caught.value).splitlines()


@pytest.fixture
def project(tmp_path, monkeypatch):
    folder = tmp_path.resolve() / "my project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("PATINA_CACHE", str(tmp_path / "cache"))
    return Project(folder)


@pytest.fixture
def patina(project, monkeypatch, capfd):
    """Runs a command on the project, with the cache that other tests have filled. Gives all that it says."""
    monkeypatch.delenv("PATINA_CACHE")

    def run(command, *options, status=0):
        returned = main([command, ".", *options, *["--timeout", "60"] * (command == "run")])
        said = "".join(capfd.readouterr())
        assert returned == status, said
        return said

    return run
