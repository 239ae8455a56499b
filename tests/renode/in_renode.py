"""What QEMU cannot show, on the real boards' own images. Only `make test-renode` runs these."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from patina_rtos.paths import SOURCE_ROOT

HERE = Path(__file__).parent
EXAMPLES = SOURCE_ROOT / "composition"
DISCOVERY = ("--board", "stm32f4-discovery")


def test_the_sensor_node_lights_the_leds(boot):
    run = boot(EXAMPLES / "sensor-node", *DISCOVERY)
    assert run.returncode == 0
    assert "the LEDs show 11" in run.stdout and "200 samples, 0 missed" in run.stdout
    assert "in classify at" in run.stdout or "from classify at" in run.stdout


def test_the_thermostat_follows_its_button_and_its_sensor(boot):
    run = boot(EXAMPLES / "thermostat", "--renode-script", EXAMPLES / "thermostat/room.resc")
    assert run.stdout.splitlines() == [
        "[control] 18 of 16 degrees: heater off",
        "[control] 18 of 21 degrees: heater on",
        "[control] 20 of 21 degrees: heater on",
        "[control] 22 of 21 degrees: heater off",
        "patina: system ended with status 0",
    ]


def test_pins_and_buses(boot):
    assert "[app] passed" in boot(HERE / "drivers", "--renode-script", HERE / "drivers/wiring.resc").stdout


def test_alarms_keep_time(boot):
    defines = "component.app.defines={TIMER_MHZ = 84, LATEST_US = 150}"
    assert "[app] passed" in boot(HERE.parent / "stm32/clock", *DISCOVERY, "--set", defines).stdout


@pytest.mark.parametrize("board", ["stm32f4-discovery", "zedboard"])
def test_the_chips_watchdog(boot, board):
    run = boot(HERE / "watchdog", "--board", board, "--renode-script", HERE / f"watchdog/{board}.resc")
    assert run.stdout.splitlines()[:3] == [
        "[app] alive",
        "patina: reboot 1: the chip's watchdog reset the system",
        "[app] passed",
    ]


def test_input_reaches_the_second_uart(boot):
    run = boot(EXAMPLES / "echo", *DISCOVERY, "--realtime", typed="one µ\ntwo\nquit\n")
    assert run.returncode == 0 and "one µ" in run.stdout


def test_a_mistake_in_a_script_for_renode_ends_the_run(boot, tmp_path):
    (tmp_path / "my parts.resc").write_text("sysbus.nothing Press\n")
    run = boot(EXAMPLES / "hello", *DISCOVERY, "--renode-script", tmp_path / "my parts.resc")
    assert run.returncode == 2
    assert "No such command or device: sysbus.nothing" in run.stdout and "stopped at a command" in run.stdout


def sockets_below(pid):
    children = [
        c for tasks in Path(f"/proc/{pid}/task").iterdir() for c in (tasks / "children").read_text().split()
    ]
    own = [fd for child in children for fd in Path(f"/proc/{child}/fd").iterdir() if fd.is_socket()]
    return children, own


def test_it_opens_no_socket_and_leaves_nothing_after_a_time_out(tmp_path):
    (tmp_path / "app.c").write_text('#include <stdio.h>\nint main(void) { puts("up"); for (;;) {} }')
    (tmp_path / "system.toml").write_text('[component.app]\nsources = ["app.c"]')
    (scratch := tmp_path / "my scratch").mkdir()
    run = [
        sys.executable,
        "-m",
        "patina_rtos",
        "run",
        tmp_path,
        *DISCOVERY,
        "--emulator=renode",
        "--timeout=30",
    ]
    environment = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen(run, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, env=environment) as patina:
        assert patina.stdout.readline() == b"[app] up\n"
        (renode,), sockets = sockets_below(patina.pid)
        assert sockets == []
        assert patina.wait() == 124
    assert not Path(f"/proc/{renode}").exists() and list(scratch.iterdir()) == []
