import json

from patina_rtos.cli import main


def test_no_file_is_overwritten(tmp_path, capsys):
    (tmp_path / "logger.c").write_text("mine")
    assert main(["new", str(tmp_path)]) == 2
    assert "already holds logger.c" in capsys.readouterr().err
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("logger.c", "mine")]


def test_a_fresh_repository_keeps_its_gitignore(tmp_path):
    (tmp_path / ".gitignore").write_text("mine")
    assert main(["new", str(tmp_path)]) == 0
    assert (tmp_path / ".gitignore").read_text() == "mine"
    assert main(["check", str(tmp_path)]) == 0


def test_a_file_is_no_folder(tmp_path, capsys):
    (tmp_path / "x").touch()
    assert main(["new", str(tmp_path / "x")]) == 2
    assert "File exists" in capsys.readouterr().err


def test_editor_files_are_renewed_alone(tmp_path):
    assert main(["new", str(tmp_path)]) == 0
    schema = tmp_path / (tmp_path / "system.toml").read_text().splitlines()[0].removeprefix("#:schema ")
    schema.unlink()
    (tmp_path / ".clangd").unlink()
    (tmp_path / "sensor.c").write_text("mine")

    assert main(["new", str(tmp_path), "--editor"]) == 0
    assert (tmp_path / "sensor.c").read_text() == "mine"
    assert "on_fault" in json.loads(schema.read_text())["$defs"]["ComponentTable"]["properties"]
    lines = (tmp_path / ".clangd").read_text().splitlines()
    flags = [json.loads(line.removeprefix("    - ")) for line in lines if line.startswith("    - ")]
    folders = [flag[flag.index("/") :] for flag in flags if flag.startswith(("-I", "-idirafter"))]
    for header in ("patina.h", "picolibc.h"):
        assert any((tmp_path / folder / header).exists() for folder in folders)
