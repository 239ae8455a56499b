"""What the composer makes of the port's files, and what it refuses."""

import random
import re
from itertools import pairwise

import pytest

from patina_rtos import qemu, renode
from patina_rtos.board import built_in_boards, load_board
from patina_rtos.compose.mpu.packing import Block, Packer
from patina_rtos.diagnostics import CompositionError
from patina_rtos.emulator_console import User
from patina_rtos.script import load_system

BOARD = "stm32f4-discovery"
GPIO = '[component.gpio]\npackage = "gpio"\n'
APP = '[component.app]\nsources = ["app.c"]\n'


@pytest.fixture
def load(tmp_path):
    def run(script, board=BOARD):
        (tmp_path / "app.c").touch()
        (tmp_path / "system.toml").write_text(script)
        return load_system(tmp_path, board)

    return run


def test_gpio_takes_both_devices_and_pins_go_by_name(load):
    system = load(GPIO + APP + 'uses = ["gpio"]\naccess.gpio.write = ["PD12", "PI15", "button"]')
    driver = system.components["gpio"]
    assert (driver.devices, driver.limits.locks) == (("gpio", "exti"), 17)
    assert driver.instance.access["app"]["write"] == (60, 143, 0)
    assert system.components["app"].defines["GPIO_PD12"] == "60"


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (GPIO + APP + 'uses = ["gpio"]\naccess.gpio.read = [144]', "it must be from 0 to 143"),
        (GPIO + APP + 'devices = ["exti"]', "also needs a device that is compatible with 'st,stm32-exti'"),
        (GPIO + '[component.leds]\npackage = "leds"', "'gpio' already belongs to 'gpio'"),
        ('[system]\nwatchdog = "21s"\n' + APP, "lasts for at most 20s"),
        (
            "[device.mine]\naddress = 0x4002_3800\nsize = 1024\n" + APP,
            "overlaps the reset and clock controller",
        ),
        ('[component.bus]\npackage = "i2c"\n' + APP + 'uses = ["bus"]\naccess.bus.addresses = [0]', "from 8"),
    ],
)
def test_mistakes_in_scripts(load, script, words):
    with pytest.raises(CompositionError, match=re.escape(words)):
        load(script)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (
            "crystal_hz = 8_000_000",
            "crystal_hz = 7_000_000",
            "crystal_hz = 7000000 is not possible on stm32f4",
        ),
        ("crystal_hz = 8_000_000", "crystal_hz = true", "is not possible"),
        ("crystal_hz", "cristal_hz", "unknown key 'cristal_hz'"),
        ("timer_hz = 84_000_000", "timer_hz = 42_000_000", "choose from 84_000_000"),
        ("second_ram_end = 0x1001_0000", "second_ram_end = 0x1002_0000", "within 0x10000000 to 0x10010000"),
        ("second_ram_base = 0x1000_0000", "second_ram_base = 0x2000_0000", "must lie within"),
        ("second_ram_base = 0x1000_0000", "", "must lie within"),
        ('probe = "stlink"', 'probe = "a; shutdown"', "may use only"),
        ('soc = "stm32f4"', r'soc = "\u0000"', "holds a control character"),
    ],
)
def test_mistakes_in_boards(tmp_path, old, new, words):
    (tmp_path / "mine.toml").write_text(built_in_boards()[BOARD].read_text().replace(old, new))
    with pytest.raises(CompositionError, match=re.escape(words)):
        load_board(str(tmp_path / "mine.toml"))


def test_qemu_refuses_a_board_whose_time_it_cannot_keep(tmp_path):
    with pytest.raises(CompositionError, match="--emulator renode`, or the board netduinoplus2"):
        qemu.command_line(tmp_path, load_board(BOARD))


def test_renode_refuses_a_console_that_the_chip_lacks(tmp_path):
    text = built_in_boards()["zedboard"].read_text().replace('console = "uart1"', 'console = "fpga"')
    text += "[device.fpga]\naddress = 0x4000_0000\nsize = 4096\nirq = 61\nclock_hz = 50_000_000\n"
    (tmp_path / "mine.toml").write_text(text + 'compatible = "cdns,uart-r1p8"\n')
    with pytest.raises(CompositionError, match="only the chip's own UARTs"):
        renode.boot(tmp_path / "system.elf", load_board(str(tmp_path / "mine.toml")), User(print), 1)


@pytest.mark.parametrize("seed", range(20))
def test_two_banks_fit_exactly_when_the_total_says_so(seed):
    draw, first, second = random.Random(seed), range(0x20000, 0x28000), range(0x1C000, 0x20000)
    blocks = [
        Block(
            draw.randrange(32, 4000),
            writers=("app",),
            guard=draw.choice([0, 200]),
            needs_first_bank=n % 3 == 0,
        )
        for n in range(draw.randrange(5, 35))
    ]
    packer = Packer(first, second)
    packer.add_all(blocks)
    assert all(block.start >= first.start for block in blocks if block.needs_first_bank)
    assert any(block.start in second for block in blocks)
    fits = all(block.span.stop <= first.stop for block in blocks)
    assert fits == (packer.used <= len(first) + len(second))
    blocks.sort(key=lambda block: block.start)
    assert all(low.span.stop + high.guard <= high.start for low, high in pairwise(blocks))
