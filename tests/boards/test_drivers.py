import math
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from patina_rtos import qemu
from patina_rtos.board import load_board
from patina_rtos.diagnostics import CompositionError
from patina_rtos.package.header import package_header
from patina_rtos.paths import SOURCE_ROOT
from patina_rtos.script import load_system

HERE = Path(__file__).parent
EXAMPLES = SOURCE_ROOT / "composition"
UART = '[component.serial]\ndriver = "uart"\n'
GPIO = '[component.gpio]\ndriver = "gpio"\n'
APP = '[component.app]\nsources = ["app.c"]\n'
CLIENT = APP + 'uses = ["gpio"]\n'


@pytest.fixture
def load(tmp_path):
    def run(script, board=None):
        (tmp_path / "app.c").touch()
        (tmp_path / "system.toml").write_text(script)
        return load_system(tmp_path, board)

    return run


@pytest.mark.parametrize("board", ["qemu-zynq", "qemu-mps2"])
def test_uart_in_loopback(boot, board):
    assert boot(HERE / "serial", "--board", board) == (
        0,
        ["[client] passed", "patina: system ended with status 0"],
    )


@pytest.mark.parametrize("board", ["qemu-zynq", "zc702", "qemu-mps2"])
def test_echo_from_standard_input(boot, board):
    """More than the driver's buffer, all at once."""
    typed = [f"line {number} µ {'x' * 50}" for number in range(100)]
    keys = "".join(line + ["\r", "\n", "\r\n"][index % 3] for index, line in enumerate([*typed, "quit"]))
    status, lines = boot(EXAMPLES / "echo", "--realtime", "--board", board, typed=keys.encode())
    assert status == 0
    assert lines[1:-1] == [*(f"echo: {line}" for line in typed), "[echo] lines echoed: 100"]


def test_echo_from_a_keyboard(tmp_path):
    keyboard, terminal = os.openpty()
    command = [sys.executable, "-m", "patina_rtos", "run", EXAMPLES / "echo", "--realtime", "--timeout", "60"]
    with subprocess.Popen([*command, "--out", tmp_path], stdin=terminal, stdout=subprocess.PIPE) as run:
        assert run.stdout.readline().startswith(b"Type a line")
        os.write(keyboard, b"hello\r")
        assert run.stdout.readline() == b"echo: hello\r\n"
        os.write(keyboard, b"quit\r")
        assert run.wait() == 0
    os.close(keyboard)
    os.close(terminal)


@pytest.mark.parametrize("board", ["qemu-zynq", "qemu-mps2"])
def test_slow_line_holds_a_writer_back_and_loses_nothing(build, board):
    received = []

    def take_slowly(data):
        time.sleep(0.01 if received else 1)
        received.append(data)

    elf = build(HERE / "serial/flood.toml", board) / "system.elf"
    assert (
        qemu.boot(elf, load_board(board), timeout=60, realtime=True, on_line=print, on_other_uart=take_slowly)
        == 0
    )
    assert b"".join(received) == b"".join(b"%099d\n" % number for number in range(200))


def test_examples_without_their_hardware(boot):
    status, lines = boot(EXAMPLES / "blink")
    assert (status, lines[:-1]) == (0, ["[blink] pin 10 on", "[blink] pin 10 off"] * 5)
    status, lines = boot(EXAMPLES / "axi")
    assert status == 0 and "no AXI Timer answers" in lines[0]
    status, lines = boot(EXAMPLES / "echo")
    assert status == 0 and "needs --realtime" in lines[0]


def test_rights_per_pin_and_client(boot):
    status, lines = boot(HERE / "pins")
    assert status == 0
    assert sorted(lines[:-1]) == [
        "[motor] may rw0 rw31 rw32 r54 rw117",
        "[panel] may r0 rw53 r54 rw85 r86",
        "[stranger] may",
    ]


def test_gpio_against_a_model_of_its_registers(tmp_path):
    even, odd = list(range(0, 118, 2)), list(range(1, 118, 2))
    pins = [f"component.even.pins = {{ write = {even}, read = {odd} }}", f"component.odd.pins.write = {odd}"]
    system = load_system(HERE / "gpio_model", overrides=pins)
    driver = system.components["gpio"]
    (tmp_path / "package.h").write_text(package_header(system, driver, driver))
    folders = [
        f"-I{SOURCE_ROOT / name}"
        for name in ("packages/gpio/zynq", "packages/gpio/include", "interfaces/api")
    ]
    flags = [
        "-Wall",
        "-Wextra",
        "-Werror",
        "-Wno-unused-parameter",
        "-fsanitize=address,undefined",
        "-fno-sanitize-recover",
    ]
    sources = [SOURCE_ROOT / "packages/gpio" / name for name in ("gpio.c", "zynq/zynq.c")]
    flags += [f"-D{name}={value}" for name, value in driver.defines.items()]
    sources += [*HERE.glob("gpio_model/*.c")]
    subprocess.run(["cc", *flags, f"-I{tmp_path}", *folders, *sources, "-o", tmp_path / "model"], check=True)
    subprocess.run([tmp_path / "model"], check=True, timeout=60)


@pytest.mark.parametrize(("board", "clock"), [("zc702", 50e6), ("pynq-z2", 100e6), ("qemu-mps2", 25e6)])
@pytest.mark.parametrize("baud", [300, 9600, 115200, 921600])
def test_baud_divisors(load, board, clock, baud):
    divisors = load(UART + f"baud = {baud}", board).components["serial"].instance.divisors
    assert clock / math.prod(divisors.values()) == pytest.approx(baud, rel=0.005)


@pytest.mark.parametrize(
    ("script", "line", "words"),
    [
        ('[component.serial]\ndriver = "urat"', 2, "did you mean 'uart'?"),
        (UART + 'sources = ["app.c"]', 3, "gets these from Patina"),
        (UART + 'package = "uart"', 2, "another spelling of package"),
        (UART + "baud = 9600\noptions.baud = 9600", 3, "another spelling of options.baud"),
        (UART + 'devices = ["ttc0"]', 3, "it can drive 'uart1'"),
        (UART + 'devices = ["uart0"]', 3, "console"),
        ('[component.lights]\ndriver = "leds"', 1, "compatible with 'arm,mps2-fpgaio'"),
        (UART + "baud = 4_000_000", 3, "the nearest is 4166667"),
        (UART + UART.replace("serial", "second"), 3, "'uart1' already belongs to 'serial'"),
        ('[system]\nexit_with = "serial"\n' + UART, 2, "never ends"),
        (APP + "baud = 9600", 3, "belongs to a component with a `package`"),
        (APP + 'dma_memory = "1M"', 3, "owns no device with dma = true"),
        (APP + 'devices = ["gem0"]\ndma_memory = "2G"', 4, "dma_memory of component 'app' is 2G"),
        (APP + "pins = { write = [1] }", 3, "uses no package that serves pins"),
        (GPIO + CLIENT + "pins = { write = [118] }", 6, "from 0 to 117"),
        (GPIO + CLIENT + "pins = { wirte = [1] }", 6, "did you mean 'write'?"),
        (GPIO + CLIENT + 'pins = { write = ["led"] }', 6, "is not the board's label of a pin"),
        (
            GPIO + CLIENT + "pins.write = [1]\n" + CLIENT.replace(".app]", ".b]") + "pins.write = [1]",
            10,
            "pins.write: 'app' already has 1",
        ),
    ],
)
def test_mistake(load, script, line, words):
    with pytest.raises(CompositionError) as caught:
        load(script)
    assert words in str(caught.value)
    assert {diagnostic.where.line for diagnostic in caught.value.diagnostics} == {line}
