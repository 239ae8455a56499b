"""`import` and `--set`."""

import pytest

from patina_rtos import limits
from patina_rtos.cli import COMMANDS, main

APP = '[component.app]\nsources = ["app.c"]\n'


def test_tables_merge_and_any_other_value_is_replaced(project):
    project.write("a.toml", APP + 'cflags = ["-O1"]\ndefines = { A = 1, B = 1, C = 1 }\nlimits.locks = 3')
    project.write("b.toml", "[component.app]\ndefines = { B = 2, C = 2 }\nlimits.timers = 4")
    script = 'import = ["a.toml", "b.toml"]\n[component.app]\ncflags = ["-Og"]\ndefines.C = 3'
    app = project.load(script).components["app"]
    assert (app.defines, app.cflags) == ({"A": "1", "B": "2", "C": "3"}, ("-Og",))
    assert (app.limits.locks, app.limits.timers) == (3, 4)


def test_a_file_that_two_import_does_not_undo_the_first(project):
    project.write("base.toml", APP + "priority = 1")
    project.write("fast.toml", 'import = "base.toml"\ncomponent.app.priority = 2')
    project.write("small.toml", 'import = "./base.toml"\ncomponent.app.stack = "1K"')
    app = project.load('import = ["fast.toml", "small.toml"]').components["app"]
    assert (app.priority, app.stack) == (2, 1024)


def test_each_path_is_relative_to_the_file_that_it_stands_in(project):
    for name in ("main.c", "skip.c", "api.h", "policy.c", "config.h", "inc/x.h", "lib.a"):
        project.write(f"the base/{name}", "")
    project.write(
        "the base/own.toml", (project.load(APP).board.chip.folder / "../../boards/zc702.toml").read_text()
    )
    project.write(
        "the base/system.toml",
        """
        system = { board = "own.toml", scheduler = "policy.c" }
        [component.app]
        sources = ["main.c", "skip.c"]
        provides = ["api.h"]
        libraries = ["lib.a"]
        cflags = ["-Iinc", "-include", "config.h", "-include", "stdint.h"]
        ldflags = ["-Linc"]
        """,
    )
    system = project.load(
        'import = "the base"\n[component.app]\nexclude = ["the base/skip.c"]\ninclude = ["."]'
    )
    app, base = system.components["app"], project.folder / "the base"
    assert (system.board.name, system.scheduler) == ("own", base / "policy.c")
    assert (app.sources, app.provides, app.archives) == (
        (base / "main.c",),
        (base / "api.h",),
        (base / "lib.a",),
    )
    assert app.include == (project.folder,)
    assert app.cflags == (f"-I{base}/inc", "-include", f"{base}/config.h", "-include", "stdint.h")
    assert app.ldflags == (f"-L{base}/inc",)


def test_a_mistake_shows_in_the_file_that_has_it(project):
    (project.folder / "base.toml").write_bytes(
        b"\xef\xbb\xbf\r\n" + APP.encode() + b"priorty = 1\r\nstack = 1\r\n"
    )
    assert project.mistakes('import = ["base.toml"]\n[component.app]\nstack = "2K"\nuses = ["nobody"]') == [
        "base.toml:4: unknown key 'priorty' in [component.app]; did you mean 'priority'?",
        "system.toml:4: uses: unknown component 'nobody'; choose from app",
    ]


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (
            'import = ["bsae.toml"]',
            "system.toml:1: import 'bsae.toml' is not a script; did you mean 'base.toml'?",
        ),
        (
            'import = ["base.toml"]',
            "base.toml:2: import forms a cycle: system.toml -> base.toml -> system.toml",
        ),
        ('import = ["system.toml"]', "system.toml:1: import forms a cycle: system.toml -> system.toml"),
        ("import = [1]", "system.toml:1: import: the entry 1 must be a string in quotes"),
        (APP + 'import = ["base.toml"]', "system.toml:3: the key 'import' belongs at the top of the file"),
        (
            'imports = ["base.toml"]\n' + APP,
            "system.toml:1: unknown top-level key 'imports'; did you mean 'import'?",
        ),
    ],
)
def test_wrong_import(project, script, message):
    project.write("base.toml", '\n\nimport = ["./system.toml"]')
    [said] = project.mistakes(script)
    assert said.startswith(message)


def test_limits_of_depth_and_number(project):
    for index in range(limits.IMPORTED_FILES + 1):
        project.write(f"flat{index}.toml", APP)
        project.write(f"deep{index}.toml", f'import = "deep{index - 1}.toml"' if index else APP)
    flat = [f"flat{index}.toml" for index in range(limits.IMPORTED_FILES + 1)]
    assert project.load(f"import = {flat[1:]}").components
    assert "past the limit of 64 imported files" in project.mistakes(f"import = {flat}")[0]
    assert project.load(f'import = "deep{limits.IMPORT_DEPTH - 1}.toml"').components
    assert "deeper than the limit of 16" in project.mistakes(f'import = "deep{limits.IMPORT_DEPTH}.toml"')[0]


def test_set_takes_toml_values_and_plain_words(project, monkeypatch):
    overrides = [
        "component.app.priority=5",
        "component.app.priority = 0x20",
        "component.app.stack=2K",
        "component.app.defines.SUM=a==b",
        "component.app.defines.DAY=2026-01-01",
        "component.app.defines={ ON = true }",
        'component."new-one".sources=["my project/app.c"]',
        "system.board=zc702",
    ]
    monkeypatch.chdir(project.folder.parent)
    system = project.load(APP + "defines.KEPT = 1", overrides=overrides)
    app = system.components["app"]
    assert (app.priority, app.stack, system.board.name) == (32, 2048, "zc702")
    assert app.defines == {"KEPT": "1", "SUM": "a==b", "DAY": "2026-01-01", "ON": "1"}
    assert system.components["new-one"].sources == app.sources


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("priority", "patina: --set 'priority' names no key and value; write KEY=VALUE"),
        ("a b=1", "patina: --set 'a b=1' names no key and value"),
        ("component.app.priority=99", "--set component.app.priority: priority = 99 is out of range"),
        (
            "component.app.priorty=9",
            "--set component.app.priorty: unknown key 'priorty' in [component.app]; did",
        ),
        (
            "component.ap.priority=9",
            "--set component.ap.priority: [component.ap] needs the key 'sources'; did you",
        ),
        (
            "component.app.uses=[a, b]",
            "--set component.app.uses: '[a, b]' is not valid TOML; keep its quotes",
        ),
        ("import=other.toml", "--set import: only a script can import another"),
    ],
)
def test_wrong_set(project, override, message):
    [said] = project.mistakes(APP, overrides=[override])
    assert said.startswith(message)


# tests/updates has `pack`, which needs a system in the field.
@pytest.mark.parametrize(
    "command", sorted(COMMANDS.keys() - {"new", "boards", "packages", "keygen", "inspect", "pack"})
)
def test_every_command_that_takes_a_script_takes_set(project, capsys, command):
    project.write("system.toml", APP)
    needed = {"trace": ["--out", "out"], "monitor": ["--port", "none"], "files": ["--flash", "none", "ls"]}
    assert main([command, ".", "--set", "component.app.priority=99", *needed.get(command, [])]) == 2
    assert "priority = 99 is out of range" in capsys.readouterr().err
