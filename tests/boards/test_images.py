import re
import shutil
import struct
import subprocess
from pathlib import Path

import pytest

from patina_rtos import qemu
from patina_rtos.board import built_in_boards, load_board
from patina_rtos.cli import main

CLOCK = Path(__file__).with_name("clock")
IMAGES = {"system.elf", "system.bin", "system.itb", "boot.scr", "BOOT.BIN"}
SEMIHOSTING_CALL = struct.pack("<I", 0xEF123456)
QEMU_TIMER_HZ = 100_000_000


def images_in(folder):
    return {path.name for path in folder.iterdir()} & IMAGES


def output_of(folder, *command):
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def program(path, address):
    """Stands in for an FSBL, which only Xilinx's tools can make."""
    flags = ["-nostdlib", f"-Wl,-n,-Ttext={address:#x}", "-xassembler", "-"]
    source = ".global _start\n_start: b _start\n.space 252\n"
    subprocess.run(["arm-none-eabi-gcc", *flags, "-o", path], input=source, text=True, check=True)
    return path


def bitstream(path, part="7z020clg484"):
    fields = zip(b"abcd", ["top", part, "2024/01/01", "00:00:00"], strict=True)
    header = b"".join(struct.pack(">BH", key, len(text) + 1) + text.encode() + b"\0" for key, text in fields)
    body = bytes.fromhex("ffffffff" * 8 + "000000bb 11220044 ffffffff ffffffff aa995566" + "20000000" * 51)
    magic = bytes.fromhex("0009 0ff0 0ff0 0ff0 0ff0 0000 01")
    path.write_bytes(magic + header + struct.pack(">BI", ord("e"), len(body)) + body)
    return path


@pytest.mark.parametrize("name", [name for name in built_in_boards() if not load_board(name).chip.flash])
def test_board_image_boots(build, name):
    board, out, lines = load_board(name), build(CLOCK, name), []
    uart = {"qemu-zynq": "uart0", "pynq-z1": "uart0", "pynq-z2": "uart0"}.get(name, "uart1")
    assert board.console == uart  # and QEMU shows that UART alone
    assert qemu.boot(out / "system.elf", board, timeout=60, on_line=lines.append) == 7

    # QEMU's timer keeps its own rate, so the board's shows as a clock that is slow by their ratio.
    measured = int(lines[0].removeprefix("[clock] "))
    assert measured == pytest.approx(1e6 * QEMU_TIMER_HZ / board.timer_hz, rel=0.001)

    is_emulator = name == "qemu-zynq"
    assert (SEMIHOSTING_CALL in (out / "system.elf").read_bytes()) == is_emulator
    assert images_in(out) == IMAGES - {"BOOT.BIN"} - ({"system.itb", "boot.scr"} if is_emulator else set())


def test_a_real_board_with_semihosting_gets_its_boot_images(build, tmp_path):
    board = tmp_path / "mine.toml"
    board.write_text(built_in_boards()["zedboard"].read_text().replace("hosting = false", "hosting = true"))
    out = build(CLOCK, str(board), "--fsbl", program(tmp_path / "fsbl.elf", 0))
    assert images_in(out) == IMAGES and SEMIHOSTING_CALL in (out / "system.elf").read_bytes()


@pytest.mark.parametrize("name", ["qemu-mps2", "qemu-mps2-64k"])
def test_each_flash_image_boots_and_is_reproducible(build, tmp_path, name):
    out, again = build(CLOCK, name), build(CLOCK, name, out=tmp_path / "again")
    output_of(out, "arm-none-eabi-objcopy", "-Iihex", "-Obinary", "--gap-fill=0xff", "system.hex", "hex.bin")
    assert (out / "hex.bin").read_bytes() == (out / "system.bin").read_bytes()

    for image in ("system.elf", "system.bin", "system.hex"):
        assert (out / image).read_bytes() == (again / image).read_bytes()
    for image in ("system.elf", "system.bin"):
        lines = []
        assert qemu.boot(out / image, load_board(name), timeout=60, on_line=lines.append) == 7
        assert int(lines[0].removeprefix("[clock] ")) == pytest.approx(1e6, rel=0.005)


def test_images_are_reproducible_and_start_at_ram_base(build, tmp_path):
    options = [
        "--fsbl",
        program(tmp_path / "my fsbl.elf", 0),
        "--bitstream",
        bitstream(tmp_path / "a, b.bit"),
    ]
    out, again = build(CLOCK, "zc702", *options), build(CLOCK, "zc702", *options, out=tmp_path / "again")
    for name in IMAGES:
        assert (out / name).read_bytes() == (again / name).read_bytes(), name

    listing = output_of(out, "mkimage", "-l", "system.itb")
    assert re.findall(r"(?:Load Address|Entry Point): +(\w+)", listing) == ["0x00200000"] * 2
    listing = output_of(out, "bootgen", "-arch", "zynq", "-read", "BOOT.BIN")
    partitions = listing.split("PARTITION HEADER TABLE (")[1:]
    assert [part.partition(")")[0] for part in partitions] == ["fsbl.elf.0", "design.bit.0", "system.bin.0"]
    assert re.findall(r"(?:load|exec)_addr \(\w+\) : (\w+)", partitions[2]) == ["0x00200000"] * 2
    for name in ("system.itb", "BOOT.BIN"):
        assert (out / "system.bin").read_bytes() in (out / name).read_bytes()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--fsbl gone.elf", "gone.elf: --fsbl: no such file"),
        ("--fsbl design.bit", "not an ELF file"),
        ("--fsbl /bin/sh", "not a program for 32-bit Arm"),
        ("--fsbl short.elf", "cut short"),
        ("--fsbl u-boot.elf", "192K of on-chip RAM"),
        ("--bitstream design.bit", "needs --fsbl"),
        ("--fsbl fsbl.elf --bitstream gone.bit", "--bitstream: no such file"),
        ("--fsbl fsbl.elf --bitstream fsbl.elf", "not a bitstream"),
        ("--fsbl fsbl.elf --bitstream artix.bit", "7a35tcpg236, which is no Zynq"),
        ("--fsbl fsbl.elf --board qemu-zynq", "no boot ROM"),
    ],
)
def test_wrong_boot_file(tmp_path, monkeypatch, capsys, options, words):
    monkeypatch.chdir(tmp_path)
    Path("short.elf").write_bytes(program(Path("fsbl.elf"), 0).read_bytes()[:200])
    program("u-boot.elf", 0x400_0000)
    bitstream(Path("design.bit"))
    bitstream(Path("artix.bit"), "7a35tcpg236")
    assert main(["build", str(CLOCK), "--board", "zc702", "--out", "out", *options.split()]) == 2
    assert words in capsys.readouterr().err


def test_no_image_outlives_its_source(build, tmp_path, monkeypatch):
    (tmp_path / "system.toml").write_text('[component.app]\nsources = ["app.c"]')
    source, fsbl = tmp_path / "app.c", program(tmp_path / "fsbl.elf", 0)
    source.write_text("int main(void) { return 1; }")
    out = build(tmp_path, "zc702", "--fsbl", fsbl)
    arguments = [str(tmp_path), "--board", "zc702", "--out", str(out)]

    source.write_text("int main(void) { return 3; }")
    with monkeypatch.context() as without_tools:
        which = shutil.which
        hidden = ("mkimage", "dtc", "bootgen")
        without_tools.setattr(shutil, "which", lambda name: None if name in hidden else which(name))
        assert main(["run", *arguments, "--timeout", "60"]) == 3
        assert images_in(out) == {"system.elf", "system.bin"}
        assert main(["build", *arguments]) == 2
        assert images_in(out) == set()

    assert images_in(build(tmp_path, "zc702", "--fsbl", fsbl)) == IMAGES
    (out / "boot.scr").write_text("the user's own")
    source.write_text("not C")
    assert main(["build", *arguments]) == 2
    assert images_in(out) == {"boot.scr"}


@pytest.mark.parametrize(
    "script",
    [
        "boards/devices/death.toml",
        "boards/serial",
        "system/api-memory",
        "system/api-channels",
        "system/boot-libc",
    ],
)
def test_nothing_counts_on_clean_ram(build, tmp_path, script):
    """QEMU's RAM starts as zeros, and a board's does not."""
    board_file = tmp_path / "small.toml"
    board_file.write_text(built_in_boards()["qemu-zynq"].read_text().replace("0x4000_0000", "0x0400_0000"))
    board, out = load_board(str(board_file)), build(CLOCK.parents[1] / script, str(board_file))
    start = board.ram_base + (out / "system.bin").stat().st_size
    (tmp_path / "junk").write_bytes(b"\xa5" * (board.ram_end - start))
    junk = ["-device", f"loader,file={tmp_path / 'junk'},addr={start:#x},force-raw=on"]

    clean, dirty = [], []
    assert qemu.boot(out / "system.elf", board, timeout=60, on_line=clean.append) == 0
    assert qemu.boot(out / "system.elf", board, timeout=60, on_line=dirty.append, extra_args=junk) == 0
    assert dirty == clean
    (tmp_path / "junk").unlink()
