import re

import pytest

from patina_rtos.cli import main
from patina_rtos.screen import Printer

APP = '[component.app]\nsources = ["app.c"]\n'


def test_check_accepts_a_folder(project, capsys):
    project.write("system.toml", APP)
    assert main(["check", str(project.folder), "--board", "zc702"]) == 0
    assert capsys.readouterr().out == "my project is valid for zc702: 1 component\n"


def test_check_reads_the_interfaces(project, capsys):
    project.write("list.h", "struct node { struct node *next; };\n\nint length(const struct node *head);")
    project.write("system.toml", APP + 'provides = ["list.h"]')
    assert main(["check", "system.toml"]) == 2
    assert capsys.readouterr().err.startswith("list.h:3: parameter 'head' of length")


def test_missing_compiler_is_named(project, capsys, monkeypatch):
    project.write("api.h", "int f(void);")
    project.write("system.toml", APP + 'provides = ["api.h"]')
    monkeypatch.setenv("PATH", "")
    assert main(["check", "."]) == 2
    assert "gcc-arm-none-eabi" in capsys.readouterr().err


@pytest.mark.parametrize("command", ["build", "run"])
@pytest.mark.parametrize(("options", "folder"), [([], "build/qemu-zynq"), (["--out", "out"], "out")])
def test_mistake_removes_the_stale_image(project, capsys, command, options, folder):
    stale = project.write(f"{folder}/system.elf", "")
    project.write("system.toml", APP + "priority = 64")
    assert main([command, ".", *options]) == 2
    assert capsys.readouterr().err.startswith("system.toml:3: priority = 64")
    assert not stale.exists()


def test_a_file_as_the_build_folder(project, capsys):
    project.write("system.toml", APP)
    assert main(["build", ".", "--out", "app.c"]) == 2
    assert capsys.readouterr().err.endswith("app.c: it is not a folder\n")


def test_version(capsys):
    with pytest.raises(SystemExit) as caught:
        main(["--version"])
    assert caught.value.code == 0 and re.fullmatch(r"patina \d+\.\d+\.\d+\n", capsys.readouterr().out)


def test_boards(capsys):
    assert main(["boards"]) == 0
    rows = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["zedboard", "Avnet", "ZedBoard", "cortex-a9", "512M", "uart1"] in rows


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(["biuld"], "did you mean 'build'?"), (["run", ".", "--timeout", "nan"], "not a positive number")],
)
def test_bad_command_line(capsys, arguments, words):
    with pytest.raises(SystemExit) as caught:
        main(arguments)
    assert caught.value.code == 2 and words in capsys.readouterr().err


def test_partial_line_is_not_printed_twice(capsys):
    printer = Printer(lambda line: [line, "  decoded"])
    printer.partial("name")
    printer.partial("name? ")
    printer.line("name? Ada")
    assert capsys.readouterr().out == "name? Ada\n  decoded\n"
