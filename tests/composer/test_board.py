from pathlib import Path

import pytest

from patina_rtos.board import built_in_boards, load_board
from patina_rtos.diagnostics import CompositionError

VERSION_1 = Path(__file__).with_name("released")


def changed_board(project, old, new, name="mine.toml", board="zedboard", boards=None):
    text = (boards / f"{board}.toml" if boards else built_in_boards()[board]).read_text()
    assert old in text
    project.write(name, text.replace(old, new))
    return text[: text.index(old)].count("\n") + 1


EMULATORS = ["netduinoplus2", "qemu-mps2", "qemu-mps2-64k", "qemu-zynq"]


@pytest.mark.parametrize("quality", ["semihosting", "emulated", "benchmarked_in_qemu"])
def test_only_the_emulators_are_taken_for_one(quality):
    assert sorted(name for name in built_in_boards() if getattr(load_board(name), quality)) == EMULATORS


@pytest.mark.parametrize("name", EMULATORS[1:])  # The first has a timer that only QEMU has.
@pytest.mark.parametrize(
    ("keys", "emulated", "benchmarked_in_qemu"),
    [
        ("semihosting = true", False, True),
        ("semihosting = false", False, False),
        ("semihosting = true\nemulated = true", True, True),
        ("semihosting = false\nemulated = true", True, True),
        ("semihosting = true\nemulated = false", False, False),
    ],
)
def test_a_copy_is_emulated_only_if_it_says_so(project, name, keys, emulated, benchmarked_in_qemu):
    changed_board(project, "semihosting = true", keys, f"{name}.toml", name)
    board = load_board(f"{name}.toml")
    assert (board.emulated, board.benchmarked_in_qemu) == (emulated, benchmarked_in_qemu)


def test_own_board_is_relative_to_the_script_and_sets_the_defaults(project, monkeypatch):
    changed_board(project, 'stack = "16K"', 'stack = "2K"', "boards/mine.toml")
    monkeypatch.chdir("/")
    script = 'system.board = "boards/mine.toml"\ncomponent.app.sources = ["app.c"]'
    system = project.load(script)
    assert (system.board.name, system.components["app"].stack) == ("mine", 2048)
    assert project.load(script, board="pynq-z2").board.console == "uart0"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("version = 1", "version = 3", "only board files with 'version = 1' or 'version = 2'"),
        ("semihosting =", "semihost =", "unknown key 'semihost' in the file; did you mean 'semihosting'?"),
        ('console = "uart1"', 'console = "gpio"', "'gpio' is not one of the board's UARTs"),
        ("ram_end = 0x2000_0000", "ram_end = 0x0010_0000", "must be above ram_base"),
        ("ram_base = 0x0020_0000", "ram_base = 0x0020_1000", "is not a multiple of 1M"),
        ('page_size = "4K"', 'page_size = "1K"', "page_size must be 4096"),
        ('call_size = "1K"', "call_size = 1000", "not a power of two"),
        ("threads = 8, ", "", "needs the key 'threads'"),
        ("irq = 82", "irg = 82", "unknown key 'irg' in [device.uart1]"),
        ("irq = 82", "irq = 59", "already belongs to device 'uart0'"),
    ],
)
def test_mistake_in_a_board_file(project, old, new, words):
    line = changed_board(project, old, new, boards=VERSION_1)
    with pytest.raises(CompositionError) as caught:
        load_board("mine.toml")
    [message] = str(caught.value).splitlines()
    assert message.startswith(f"mine.toml:{line}: ") and words in message


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (", irq = 1 }", " }", "'uart0' needs the key 'irq'"),
        ("flash_base = 0x0000_0000", "flash_base = 0x0800_0000", "is not in the flash of mps2"),
        ('soc = "mps2"\n\nflash_base = 0x0000_0000\nflash_end = 0x0008_0000', 'soc = "mps2"', "'flash_end'"),
        ("semihosting = true", "cycle_counter = true", "cannot open its counter"),
        ("semihosting = true", "led = 3", "which mps2 lacks"),
    ],
)
def test_mistake_in_a_cortex_m_board_file(project, old, new, words):
    line = changed_board(project, old, new, board="qemu-mps2-64k", boards=VERSION_1)
    with pytest.raises(CompositionError) as caught:
        load_board("mine.toml")
    [message] = str(caught.value).splitlines()
    assert message.startswith(f"mine.toml:{line}: ") and words in message


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('soc = "zynq7000"', 'soc = "zynq700"', "did you mean 'zynq7000'?"),
        ("uart_clock_hz", "uar_clock_hz", "did you mean 'uart_clock_hz'?"),
        ("semihosting = false", "device.uart9.irq = 60", "needs the key 'address'; did you mean"),
        ("semihosting = false", "device.uart0.irq = 82", "already belongs to device"),
        ("semihosting = false", "device.uart0.pins = [{ number = 54 }]", "must be from 0 to 53"),
        (
            "semihosting = false",
            "device.uart0.pins = [{ number = 1, fuction = 1 }]",
            "did you mean 'function'?",
        ),
    ],
)
def test_mistake_in_what_a_board_says_of_its_chip(project, old, new, words):
    changed_board(project, old, new)
    with pytest.raises(CompositionError) as caught:
        load_board("mine.toml")
    [message] = str(caught.value).splitlines()
    assert message.startswith("mine.toml:") and words in message
