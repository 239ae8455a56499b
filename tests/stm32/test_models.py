"""The port's code on the host, against models of what the emulators leave out."""

import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from patina_rtos.board import load_board
from patina_rtos.compose.prebuilt import chip_header
from patina_rtos.paths import SOURCE_ROOT

MODELS = Path(__file__).with_name("models")
FLAGS = ["-std=gnu2x", "-Wall", "-Wextra", "-Werror", "-fsanitize=address,undefined", "-fno-sanitize-recover"]
FOLDERS = (MODELS, "lib", "lib/profile/compact", "interfaces", "interfaces/api", "packages/i2c/include")


def run(name, folder, *flags):
    includes = [f"-I{SOURCE_ROOT / each}" for each in (folder, *FOLDERS)]
    subprocess.run(["gcc", *FLAGS, *includes, *flags, MODELS / f"{name}.c", "-o", folder / name], check=True)
    subprocess.run([folder / name, "1"], check=True, timeout=60)


@pytest.mark.parametrize("crystal_hz", [0, 8_000_000, 25_000_000])
def test_clocks_and_watchdog(tmp_path, crystal_hz):
    board = load_board("stm32f4-discovery")
    board = replace(board, for_chip={**board.for_chip, "crystal_hz": crystal_hz})
    (tmp_path / "chip.h").write_text(chip_header(board))
    run("chip", tmp_path)


@pytest.mark.parametrize("hz", [100_000, 400_000])
def test_i2c_may_be_preempted_anywhere(tmp_path, hz):
    run("i2c", tmp_path, f"-DOPTION_HZ={hz}")
