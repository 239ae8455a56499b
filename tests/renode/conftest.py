import pytest


@pytest.fixture
def boot(command, tmp_path):
    def run(script, *options, timeout=300, **keys):
        options = ("--emulator", "renode", "--out", tmp_path / "my out", "--timeout", timeout, *options)
        return command("run", script, *options, merged=True, timeout=timeout + 300, **keys)

    return run
