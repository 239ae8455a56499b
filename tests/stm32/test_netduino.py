"""The port in QEMU. tests/renode has the pins, the buses and the watchdog."""

from pathlib import Path

import pytest

from patina_rtos.paths import SOURCE_ROOT

HERE = Path(__file__).parent


@pytest.fixture
def boot(command, tmp_path):
    def run(script, *options, **keys):
        options = ("--board", "netduinoplus2", "--out", tmp_path, "--timeout", 60, *options)
        return command("run", script, *options, **keys)

    return run


def test_the_sensor_node_runs_unchanged(boot):
    run = boot(SOURCE_ROOT / "composition/sensor-node")
    assert run.returncode == 0
    assert "[sampler] 200 samples, 0 missed" in run.stdout and "listening (restarts: 1)" in run.stdout


def test_alarms_keep_time(boot):
    assert "[app] passed" in boot(HERE / "clock").stdout


def test_the_uart_driver_takes_input_on_the_port_that_it_was_given(boot):
    chosen = ("--set", 'component.serial.devices=["uart4"]', "--set", "component.serial.options.buffer=512")
    typed = [f"line {number} {'x' * 50}" for number in range(20)]
    run = boot(SOURCE_ROOT / "composition/echo", "--realtime", *chosen, typed="\n".join([*typed, "quit\n"]))
    assert run.returncode == 0 and all(line in run.stdout for line in typed)
