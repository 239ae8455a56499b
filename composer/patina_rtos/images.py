"""The files that a board boots from: for U-Boot, for the FSBL alone, and for a flash programmer."""

import filecmp
import os
import re
import shutil
import subprocess
from pathlib import Path

from patina_rtos.board import Board
from patina_rtos.chip import Bootgen
from patina_rtos.diagnostics import CompositionError, Diagnostic, Where
from patina_rtos.tools import find_tool
from patina_rtos.units import format_size

FIT, SCRIPT, BOOT_BIN, HEX = "system.itb", "boot.scr", "BOOT.BIN", "system.hex"

# The tools run in this folder, on files of fixed names, so no path of the user's enters their languages.
_WORKSHOP = "boot"
_USUAL_STAGING_ADDRESS = 0x0200_0000
_MEBIBYTE = 1 << 20
_BITSTREAM_MAGIC = bytes.fromhex("0009 0ff0 0ff0 0ff0 0ff0 0000 01")
_BITSTREAM_PART = re.compile(rb"\0b\0.([!-~]+)\0", re.DOTALL)

# U-Boot turns the MMU and the caches off only for Linux, which it starts only with a device tree.
_FIT_SOURCE = """\
/dts-v1/;
/ {{
    description = "Patina";
    #address-cells = <1>;
    images {{
        system {{
            description = "Patina system";
            data = /incbin/("../system.bin");
            type = "kernel";
            os = "linux";
            arch = "arm";
            compression = "none";
            load = <{address:#x}>;
            entry = <{address:#x}>;
            hash {{ algo = "crc32"; }};
        }};
        tree {{
            description = "Empty device tree";
            data = /incbin/("empty.dtb");
            type = "flat_dt";
            arch = "arm";
            compression = "none";
            hash {{ algo = "crc32"; }};
        }};
    }};
    configurations {{
        default = "patina";
        patina {{ description = "Patina"; kernel = "system"; fdt = "tree"; }};
    }};
}};
"""


def write_hex(board: Board, out: Path) -> Path:
    """From `out`/system.bin."""
    _run(
        _workshop(out),
        "arm-none-eabi-objcopy",
        "-Ibinary",
        "-Oihex",
        f"--change-addresses={board.flash_base}",
        "../system.bin",
        HEX,
    )
    return Path(shutil.copyfile(out / _WORKSHOP / HEX, out / HEX))


def write_uboot_images(board: Board, out: Path) -> list[Path]:
    """From `out`/system.bin. The same input gives the same bytes."""
    workshop = _workshop(out)
    (workshop / "empty.dts").write_text("/dts-v1/;\n/ { #address-cells = <1>; #size-cells = <1>; };\n")
    _run(workshop, "dtc", "-o", "empty.dtb", "empty.dts")
    (workshop / "system.its").write_text(_FIT_SOURCE.format(address=board.ram_base))
    _run(workshop, "mkimage", "-f", "system.its", FIT)

    end = board.ram_base + (out / "system.bin").stat().st_size
    staging = max(_USUAL_STAGING_ADDRESS, -(-end // _MEBIBYTE) * _MEBIBYTE)
    load = f"load ${{devtype}} ${{devnum}}:${{distro_bootpart}} {staging:#x} ${{prefix}}{FIT}"
    (workshop / "boot.cmd").write_text(f"{load} && bootm {staging:#x}\n")
    _run(workshop, "mkimage", "-A", "arm", "-T", "script", "-C", "none", "-d", "boot.cmd", SCRIPT)
    return [Path(shutil.copyfile(workshop / name, out / name)) for name in (FIT, SCRIPT)]


def write_boot_bin(board: Board, out: Path, fsbl: Path, bitstream: Path | None) -> Path:
    workshop = _workshop(out)
    (workshop / "fsbl.elf").write_bytes(fsbl.read_bytes())
    partitions = ["[bootloader] fsbl.elf"]
    if bitstream:
        (workshop / "design.bit").write_bytes(bitstream.read_bytes())
        partitions.append("design.bit")
    partitions.append(f"[load={board.ram_base:#x}, startup={board.ram_base:#x}] ../system.bin")
    (workshop / "system.bif").write_text("\n".join(["patina: {", *partitions, "}\n"]))
    _run(
        workshop,
        "bootgen",
        "-arch",
        _bootgen(board).architecture,
        "-image",
        "system.bif",
        "-o",
        BOOT_BIN,
        "-w",
        "on",
    )
    return Path(shutil.copyfile(workshop / BOOT_BIN, out / BOOT_BIN))


def remove_images(out: Path) -> None:
    """Only those that were made here: `out` may be an SD card with the user's own BOOT.BIN."""
    for name in (FIT, SCRIPT, BOOT_BIN, HEX):
        ours, published = out / _WORKSHOP / name, out / name
        if os.path.isfile(ours) and os.path.isfile(published) and filecmp.cmp(ours, published, shallow=False):
            published.unlink()


def check_fsbl(board: Board, path: Path) -> None:
    """bootgen would accept almost anything, and the board would stay silent."""
    from elftools.common.exceptions import ELFError
    from elftools.elf.elffile import ELFFile

    def mistake(problem: str) -> CompositionError:
        hint = "give the fsbl.elf that Vitis or PetaLinux built for this board"
        return CompositionError(Diagnostic(Where(path), f"--fsbl: {problem}", hint))

    if not os.path.isfile(path):
        raise mistake("no such file")
    with path.open("rb") as file:
        try:
            elf = ELFFile(file)
            loaded = [segment for segment in elf.iter_segments("PT_LOAD") if segment["p_filesz"]]
        except (ELFError, OSError, ValueError):
            raise mistake("not an ELF file") from None
    if elf["e_machine"] != "EM_ARM" or elf["e_type"] != "ET_EXEC" or not loaded:
        raise mistake("not a program for 32-bit Arm")
    if any(segment["p_offset"] + segment["p_filesz"] > path.stat().st_size for segment in loaded):
        raise mistake("the file is cut short")
    end = max(segment["p_paddr"] + segment["p_filesz"] for segment in loaded)
    if end > (most := _bootgen(board).loader_size):
        raise mistake(
            f"it reaches {end:#x}, but an FSBL lies in the first {format_size(most)} of on-chip RAM"
        )


def check_bitstream(board: Board, path: Path) -> None:
    def mistake(problem: str) -> CompositionError:
        hint = "give the .bit file that Vivado wrote for this board"
        return CompositionError(Diagnostic(Where(path), f"--bitstream: {problem}", hint))

    if not os.path.isfile(path):
        raise mistake("no such file")
    with path.open("rb") as file:
        header = file.read(1024)
    part = _BITSTREAM_PART.search(header, len(_BITSTREAM_MAGIC))
    if not header.startswith(_BITSTREAM_MAGIC) or not part:
        raise mistake("not a bitstream")
    if _bootgen(board).part.lower().encode() not in part[1].lower():
        raise mistake(f"it is for a {part[1].decode()}, which is no {_bootgen(board).family}")


def _bootgen(board: Board) -> Bootgen:
    if not board.chip.facts.bootgen:
        raise CompositionError(Diagnostic(None, f"--fsbl: the chip of board {board.name} has no `bootgen`"))
    return board.chip.facts.bootgen


def _workshop(out: Path) -> Path:
    (out / _WORKSHOP).mkdir(exist_ok=True)
    return out / _WORKSHOP


def _run(folder: Path, tool: str, *arguments: str) -> None:
    result = subprocess.run(
        [find_tool(tool), *arguments],
        cwd=folder,
        env={"SOURCE_DATE_EPOCH": "0", **os.environ},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    )
    if result.returncode != 0:
        raise CompositionError(Diagnostic(None, f"{tool} failed:\n{result.stdout.strip()}"))
