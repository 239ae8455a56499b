"""Real U-Boot starts the ZC702 image from an SD card. `make test-uboot` builds U-Boot and runs this."""

import os
import struct
import subprocess
from pathlib import Path

import pytest

from patina_rtos import qemu
from patina_rtos.board import load_board

ROOT = Path(__file__).resolve().parents[2]
UBOOT = ROOT / "build/uboot/u-boot-dtb.bin"
BOARD = load_board("zc702")
SECTOR, FIRST_SECTOR, CARD_SECTORS = 512, 2048, 1 << 17

WAYS = {
    "boot.scr": None,
    "bootelf": "load mmc 0 0x2000000 system.elf; setenv autostart yes; dcache; icache; bootelf -p 0x2000000",
    "go": "load mmc 0 0x200000 system.bin; dcache; icache; go 0x200000",
}


def make_card(card, files):
    """One FAT32 partition."""
    partition = struct.pack("<B3xB3xII", 0x80, 0x0C, FIRST_SECTOR, CARD_SECTORS - FIRST_SECTOR)
    card.write_bytes(bytes(446) + partition.ljust(64, b"\0") + b"\x55\xaa")
    os.truncate(card, CARD_SECTORS * SECTOR)
    volume = f"{card}@@{FIRST_SECTOR * SECTOR}"
    subprocess.run(["mformat", "-F", "-i", volume, "-T", str(CARD_SECTORS - FIRST_SECTOR), "::"], check=True)
    subprocess.run(["mcopy", "-i", volume, *files, "::"], check=True)


def as_elf(binary, elf):
    """U-Boot runs from 64M."""

    subprocess.run(["arm-none-eabi-objcopy", "-Ibinary", "-Oelf32-littlearm", binary, f"{elf}.o"], check=True)
    subprocess.run(
        ["arm-none-eabi-ld", "-n", "-Tdata=0x4000000", "-e0x4000000", f"{elf}.o", "-o", elf], check=True
    )
    return elf


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    "script", [ROOT / "composition/blink", ROOT / "tests/boards/crash"], ids=lambda path: path.name
)
def test_same_output_as_a_direct_boot(build, tmp_path, script, way):
    out, expected = build(script, "zc702"), []
    status = qemu.boot(out / "system.elf", BOARD, timeout=60, icount_shift=4, on_line=expected.append)

    boot_script = out / "boot.scr"
    if WAYS[way]:
        boot_script, commands = tmp_path / "boot.scr", tmp_path / "commands"
        commands.write_text(WAYS[way])
        subprocess.run(
            ["mkimage", "-A", "arm", "-T", "script", "-C", "none", "-d", commands, boot_script], check=True
        )
    card = tmp_path / "card.img"
    make_card(card, [boot_script, *(out / f"system.{kind}" for kind in ("itb", "elf", "bin"))])

    lines = []

    def note(line):
        print(line)
        lines.append(line)

    drive = ["-drive", f"if=sd,format=raw,file={card}"]
    loader = as_elf(UBOOT, tmp_path / "u-boot.elf")
    # Slow instructions get U-Boot through its countdown and its delays sooner.
    assert qemu.boot(loader, BOARD, timeout=120, icount_shift=4, extra_args=drive, on_line=note) == status
    assert lines[-len(expected) :] == expected
    if WAYS[way]:
        assert "Data (writethrough) Cache is ON" in lines and "Instruction Cache is ON" in lines
    else:
        assert "Starting kernel ..." in lines
