"""An image is always that of today's inputs, and archives link as a user expects."""

import os
import re
import shutil
import subprocess

import pytest

from patina_rtos import qemu
from patina_rtos.board import load_board
from patina_rtos.compiler import ask, common_flags, compiler, search_path
from patina_rtos.compose import build_system
from patina_rtos.compose.prebuilt import prebuild
from patina_rtos.script import load_system

LONG_AGO = (10**9, 10**9)
RETURNS_VALUE = "int main(void) { return VALUE; }\n"


class Folder:
    def __init__(self, path):
        self.path = path

    def write(self, name, text):
        """With a time stamp from before any build."""
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        os.utime(file, LONG_AGO)
        return file

    def script(self, keys="", sources='"app.c"'):
        self.write("system.toml", f"[component.app]\nsources = [{sources}]\n{keys}\n")

    def archive(self, name, *sources, mode="rcs"):
        objects = [f"{name}{index}.o" for index in range(len(sources))]
        for source, output in zip(sources, objects, strict=True):
            command = [*compiler(load_board()), *common_flags(), "-w", "-xc", "-c", "-", "-o", output]
            subprocess.run(command, input=source, text=True, cwd=self.path, check=True)
        if mode:
            subprocess.run(["arm-none-eabi-ar", mode, f"{name}.a", *objects], cwd=self.path, check=True)
            os.utime(self.path / f"{name}.a", LONG_AGO)

    def build(self):
        return build_system(load_system(self.path), self.path / "build")

    def status(self):
        return qemu.boot(self.build().elf, load_board(), on_line=print, timeout=60)


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path.resolve() / "a #1 $project, (2): b")


def test_files_that_are_put_back_with_an_older_time_stamp(folder):
    folder.script('cflags = ["@flags.txt"]')
    folder.write("app.c", f'#include "value.h"\n{RETURNS_VALUE}')
    folder.write("value.h", "#define VALUE (1 + EXTRA)\n")
    folder.write("flags.txt", "-DEXTRA=0")
    assert folder.status() == 1
    folder.write("value.h", "#define VALUE (2 + EXTRA)\n")
    assert folder.status() == 2
    folder.write("flags.txt", "-DEXTRA=1")
    assert folder.status() == 3
    folder.write("app.c", "int main(void) { return 4; }\n")
    assert folder.status() == 4


def test_files_that_only_the_assembler_reads(folder):
    folder.script(sources='"app.c", "blob.S", "plain.s"')
    folder.write("blob.S", '.section .rodata\n.global first\nfirst: .incbin "data/first byte.bin"\n')
    folder.write("plain.s", '.section .rodata\n.global second\nsecond:\n.include "second.inc"\n')
    folder.write(
        "app.c",
        '__asm__(".section .rodata\\nthird: .incbin \\"third.bin\\"\\n.text");\n'
        "extern const char first, second, third;\nint main(void) { return first + second + third; }\n",
    )
    contents = {"data/first byte.bin": "{:c}", "second.inc": ".byte {}\n", "third.bin": "{:c}"}
    for name, text in contents.items():
        folder.write(name, text.format(1))
    assert folder.status() == 3
    for changed, (name, text) in enumerate(contents.items(), 1):
        folder.write(name, text.format(2))
        assert folder.status() == 3 + changed


def test_a_new_header_that_hides_another_or_was_asked_after(folder):
    folder.script('include = ["near", "far"]\ncflags = ["-iquote", "later"]', sources='"src/app.c"')
    folder.write("near/unrelated.h", "")
    folder.write("far/config/value.h", "#define VALUE 1\n")
    optional = '#if __has_include("local.h")\n#include "local.h"\n#endif\n'
    folder.write("src/app.c", f'#include "config/value.h"\n#include <iso646.h>\n{optional}{RETURNS_VALUE}')
    assert folder.status() == 1
    hiding = [
        "near/config/value.h",
        "later/config/value.h",
        "src/config/value.h",
        "far/iso646.h",
        "far/local.h",
    ]
    for value, name in enumerate(hiding, 2):
        folder.write(name, f"#undef VALUE\n#define VALUE {value}\n")
        assert folder.status() == value, name


@pytest.mark.parametrize(
    "flags",
    [
        ["-Inear", "-I/nowhere/far", "-idirafter../late", "-include", "first.h", "-DI=1", "-Wall", "-O0"],
        ["-Wp,-Ihidden", "-I", "apart"],
        ["-Xpreprocessor", "-Ipassed", "-isystem", "own"],
        ["@flags.txt"],
        ["-nostdinc"],
    ],
    ids=" ".join,
)
def test_the_search_path_is_the_compilers(folder, flags):
    folder.write("flags.txt", "-Ilisted")
    for name in ("first.h", "near/a.h", "../late/a.h", "hidden/a.h", "apart/a.h", "passed/a.h", "listed/a.h"):
        folder.write(name, "")
    command = [*compiler(load_board()), *flags]
    said = ask([*command, "-E", "-v", "-xc", "-"], folder.path).stderr
    listed = re.findall(r'^ (\S+)$|^ignoring nonexistent directory "(.*)"$', said, re.MULTILINE)
    wanted = {(folder.path / "".join(name)).resolve() for name in listed}
    assert {each.resolve() for each in search_path(command, folder.path)} == wanted


def test_nothing_is_made_again_without_a_change_and_what_is_damaged_is(folder):
    folder.script("defines = { VALUE = 5 }")
    folder.write("app.c", RETURNS_VALUE)

    def stamps():
        return {file: file.stat().st_mtime_ns for file in folder.path.glob("build/parts/*.elf")}

    folder.build()
    before = stamps()
    folder.build()
    assert stamps() == before and before
    for damaged in ("work/applications/app/0-app.o", "parts/sched.elf"):
        (folder.path / "build" / damaged).write_bytes(b"torn")
    assert folder.status() == 5


@pytest.mark.thorough
def test_another_compiler_at_the_same_path_and_a_cache_that_has_lost_files(folder, tmp_path, monkeypatch):
    """One test, since each starts from an empty cache."""
    real = shutil.which("arm-none-eabi-gcc")
    monkeypatch.setenv("PATINA_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    folder.script()
    folder.write("app.c", RETURNS_VALUE)
    for value in (1, 2):
        Folder(tmp_path).write(
            "bin/arm-none-eabi-gcc", f'#!/bin/sh\nexec "{real}" -DVALUE={value} "$@"\n'
        ).chmod(0o755)
        assert folder.status() == value

    cache = prebuild(load_board()).folder
    (cache / "library.o").unlink()
    (cache / "stubs/console.h").unlink()
    (cache / "memory.o").write_bytes(b"")
    assert folder.status() == 2
    (cache / "prebuilt").write_bytes(b"torn")
    assert folder.status() == 2


def test_archives_hold_the_entry_points_and_need_each_other_in_any_order(folder):
    folder.script('libraries = ["low.a", "high.a"]')
    folder.write("app.c", "int value;\n")
    entry_points = (
        "extern int value; int low(void); int main(void) { return value + low(); }",
        "extern int value; int patina_init(void) { value = 40; return 0; }",
    )
    folder.archive("high", *entry_points, "int high(void) { return 1; }")
    folder.archive("low", "int high(void); int low(void) { return high() + 1; }")
    assert folder.status() == 42
    folder.archive("low", "int low(void) { return 3; }")
    assert folder.status() == 43


def test_a_thin_archive_follows_its_members(folder):
    folder.script('libraries = ["thin.a"]')
    folder.write("app.c", "int value(void);\nint main(void) { return value(); }\n")
    folder.archive("thin", "int value(void) { return 1; }", mode="rcsT")
    assert folder.status() == 1
    folder.archive("thin", "int value(void) { return 2; }", mode=None)
    assert folder.status() == 2


def test_the_objects_of_a_component_may_be_more_than_a_command_line_holds(tmp_path):
    folder = Folder(tmp_path.resolve().joinpath(*["a folder with a long name " * 9] * 12))
    count = 60
    assert count * len(str(folder.path)) > 128 << 10
    folder.script(sources='"*.c"')
    for index in range(count):
        folder.write(
            f"{index}.c", "extern int sum;\n__attribute__((constructor)) static void add(void) { sum++; }\n"
        )
    folder.write("app.c", "int sum;\nint main(void) { return sum; }\n")
    assert folder.status() == count
