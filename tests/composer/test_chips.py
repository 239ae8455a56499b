"""Chips, drivers and libraries that lie outside the project."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from patina_rtos.board import built_in_boards, load_board
from patina_rtos.chip import shipped_chips
from patina_rtos.compose.prebuilt import prebuild
from patina_rtos.diagnostics import CompositionError

PRODUCT = Path(__file__).with_name("product")
RELEASED = sorted(Path(__file__).with_name("released").glob("*.toml"))
BOARDS = {"mps2": "qemu-mps2", "zynq7000": "qemu-zynq"}


def port(project, chip="mps2", old="", new=""):
    """Copies a chip and its board, and gives the line of a change to chip.toml."""
    folder = shutil.copytree(shipped_chips()[chip], project.folder / "ports/my chip")
    board = built_in_boards()[BOARDS[chip]].read_text()
    project.write("ports/board.toml", board.replace(f'soc = "{chip}"', 'soc = "./my chip"'))
    text = (folder / "chip.toml").read_text()
    assert old in text
    (folder / "chip.toml").write_text(text.replace(old, new))
    return text[: text.index(old)].count("\n") + 1


def test_a_product_adds_a_chip_a_driver_and_a_library(project, patina):
    port(
        project,
        old='compatible = "arm,cmsdk-timer"',
        new='compatible = ["acme,ticker", "arm,cmsdk-timer"], clock = "uart"',
    )
    shutil.copytree(PRODUCT, project.folder, dirs_exist_ok=True)
    project.write("ports/my chip/._timer.c", "What macOS leaves on a shared drive")
    (project.folder / "ports/my chip/.#timer.c").symlink_to("the lock of an editor")
    options = ("--board", "ports/board.toml")
    assert "[app] 5 ticks took 500 us, sum 15" in patina("run", *options)

    # The chip's own code is the one that runs, and a change to it is noticed. It touches no other part.
    (scheduler, *_) = prebuild(load_board("ports/board.toml")).objects["sched"]
    made = scheduler.stat().st_mtime_ns
    console = project.folder / "ports/my chip/console_uart.h"
    console.write_text(console.read_text().replace("= (uint8_t)byte", "= byte == '5' ? '#' : (uint8_t)byte"))
    assert "[app] # ticks took #00 us" in patina("run", *options)
    assert prebuild(load_board("ports/board.toml")).objects["sched"][0].stat().st_mtime_ns == made

    said = patina("check", *options, "--set", "component.ticker.devices=[]", status=2)
    assert "package 'ticker' needs `devices` to name its device; it can drive 'timer0', 'timer1'" in said


def test_a_port_that_cannot_reset_refuses_only_reboots(project):
    port(project)
    shutil.rmtree(project.folder / "ports/my chip/resets")
    script = (
        '[system]\nboard = "./ports/board.toml"\n[component.app]\nsources = ["app.c"]\nwatchdog = "1ms"\n'
    )
    assert project.load(script).extensions == {"hangs"}
    [message] = project.mistakes(script + 'on_fault = "reboot"')
    assert message.startswith("system.toml:6: on_fault: the port of chip 'my chip' cannot reset it")


@pytest.mark.parametrize(
    ("chip", "old", "new", "words"),
    [
        ("mps2", "version = 1", "version = 2", "only chip files with 'version = 1'"),
        ("mps2", 'cpu = "cortex-m4"', 'cpu = "cortex-m3"', "did you mean 'cortex-m4'?"),
        ("mps2", 'protection = "mpu"', 'protection = "mmu"', "protection must be 'mpu'"),
        ("mps2", "cycles_per_tick", "cycles_per_tik", "did you mean 'cycles_per_tick'?"),
        ("mps2", "last = 31", "last = 250", "last <= 239"),
        ("mps2", '"mps2-an386"', '"mps2-an386,accel=kvm"', "may use only letters"),
        ("mps2", '"uart1"]', '"uart9"]', "has no device 'uart9'"),
        ("mps2", "0x4000_1000", "0x4000_2000", "overlaps the dual timer, which the kernel keeps"),
        ("mps2", "irq = [2, 3]", "irq = [2, 8]", "already belongs to device 'timer0'"),
        ("zynq7000", "irq = 52", "irq = 27", "must be from 32 to 95"),
    ],
)
def test_mistake_in_a_chip_file(project, chip, old, new, words):
    line = port(project, chip, old, new)
    with pytest.raises(CompositionError) as caught:
        load_board("ports/board.toml")
    said = str(caught.value).splitlines()
    assert any(each.startswith(f"ports/my chip/chip.toml:{line}: ") and words in each for each in said), said


@pytest.mark.parametrize("file", RELEASED, ids=lambda file: file.stem)
def test_a_board_file_of_version_1_gives_the_same_board(file):
    old, new = load_board(str(file)), load_board(file.stem)
    listed = {name: new.devices[name] for name in old.devices}  # The chips have gained others since.
    assert replace(old, emulated=new.emulated) == replace(new, devices=listed)


def test_a_board_sets_up_the_pins_of_a_device_that_has_a_driver(project, patina):
    pins = (
        "\nemulated = true\ndevice.uart1.pins = [{ number = 48, function = 0x70, tristate = 0 }]\n[defaults]"
    )
    project.write("board.toml", built_in_boards()["qemu-zynq"].read_text().replace("\n[defaults]", pins))
    project.write("system.toml", 'system.board = "board.toml"\n[component.app]\nsources = ["app.c"]')
    plan = project.folder / "build/board/work/plans/kernel.c"
    patina("build")
    assert "0xf80007c0" not in plan.read_text()
    patina("run", "--set", "component.serial.package=uart")
    assert "{0xf80007c0u, 0xffffff01u, 224}" in plan.read_text()
