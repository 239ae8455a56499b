import re
from pathlib import Path

from patina_rtos.cli import main

PAGE = Path(__file__).parents[2] / "docs/from-composite.md"


def test_the_pages_two_scripts(tmp_path, capsys):
    theirs, ours = re.findall(r"```toml\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    (tmp_path / "system.toml").write_text(theirs)
    assert main(["check", str(tmp_path)]) == 2
    assert PAGE.name in capsys.readouterr().err

    for name, text in {
        "system.toml": ours,
        "server.c": "",
        "client.c": "",
        "counter.h": "int next(void);",
    }.items():
        (tmp_path / name).write_text(text)
    assert main(["check", str(tmp_path)]) == 0
