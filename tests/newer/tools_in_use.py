"""For `make test-newer`: images are built and booted by the fetched tools, and not by the machine's."""

import os
import re
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from elftools.elf.elffile import ELFFile

from patina_rtos import qemu
from patina_rtos.compiler import compiler
from patina_rtos.compose import build_system
from patina_rtos.compose.toolchain import binutil
from patina_rtos.script import load_system

TOOLS = Path(os.environ["NEWER_TOOLS"]).resolve()
VERSIONS = {
    name.split(":")[0]: re.search(r"(?:\d+:)?(\d+(?:\.\d+)*)", version)[1]
    for name, version in map(str.split, (TOOLS / "versions").read_text().splitlines())
}
GCC, BINUTILS, PICOLIBC = (VERSIONS[f"{name}-arm-none-eabi"] for name in ("gcc", "binutils", "picolibc"))


@pytest.fixture(scope="module", params=["qemu-zynq", "qemu-mps2", "qemu-mps2-64k"])
def image(request, tmp_path_factory):
    system = load_system(Path(__file__).with_name("witness") / "system.toml", request.param)
    return build_system(system, tmp_path_factory.mktemp("witness"))


def compilers_of(part):
    """Every object that the linker took, the C library's too, names its compiler in this section."""
    with part.open("rb") as file:
        return set(ELFFile(file).get_section_by_name(".comment").data().decode().split("\0")) - {""}


def test_no_object_in_any_part_is_from_another_compiler(image):
    assert {"kernel", "sched", "witness"} <= image.parts.keys()
    for name, part in image.parts.items():
        majors = {re.search(r"\) (\d+)\.", text)[1] for text in compilers_of(part)}
        assert majors == {GCC.split(".")[0]}, name


def test_the_system_knows_the_fetched_versions_and_runs_in_the_fetched_qemu(image):
    lines, emulators = [], set()

    def on_line(line):
        lines.append(line)
        children = Path("/proc/thread-self/children").read_text().split()
        emulators.update(filter(Path.exists, (Path(f"/proc/{child}/exe").resolve() for child in children)))

    # Without semihosting QEMU outlives the system, so that it is there to be looked at.
    board = replace(image.plan.layout.board, semihosting=False)
    assert qemu.boot(image.elf, board, on_line=on_line, timeout=60) == 0
    assert lines[:2] == [f"[witness] gcc {GCC}", f"[witness] picolibc {PICOLIBC}"]
    assert emulators == {TOOLS / "root/usr/bin/qemu-system-arm"}


def test_a_link_runs_and_reads_only_fetched_files(image, tmp_path):
    source = Path(__file__).with_name("witness") / "witness.c"
    flags = ["-v", "-H", "-Wl,--trace", "--oslib=semihost", "-o", tmp_path / "witness.elf"]
    done = subprocess.run(
        [*compiler(image.plan.layout.board), source, *flags], capture_output=True, text=True, check=True
    )
    used = {Path(path).resolve() for path in re.findall(r"^[. ]*(/\S+)", done.stdout + done.stderr, re.M)}
    used = set(filter(Path.is_file, used))
    assert {"cc1", "collect2", "stdio.h", "libc.a", "libgcc.a"} <= {path.name for path in used}
    assert [path for path in used if not path.is_relative_to(TOOLS)] == []
    for tool in ("as", "ld"):
        command = [*compiler(image.plan.layout.board), f"-print-prog-name={tool}"]
        assert Path(subprocess.check_output(command, text=True).strip()).resolve().is_relative_to(TOOLS)
    assert BINUTILS in subprocess.check_output([binutil("objdump"), "--version"], text=True)
