"""What the script, the build, the report and the trace say of handlers. The example is the system."""

import json
import shutil

import pytest

from patina_rtos.abi import SECTION
from patina_rtos.compose import build_system
from patina_rtos.diagnostics import CompositionError
from patina_rtos.paths import SOURCE_ROOT
from patina_rtos.script import load_system

PULSES = SOURCE_ROOT / "composition/pulses"


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(PULSES, tmp_path / "my pulses", ignore=shutil.ignore_patterns("build"))


def change(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("handlers.timer0", "handlers.timer1", "'timer1' is not among the devices of 'meter'"),
        ("handlers.timer0", "handlers.leds", "'leds' has no interrupt"),
        ("cost = 40", "cost = 401", "400"),
        ("cost = 40, ", "", "cost"),
        ('"10us"', '"999ns"', "min_interval"),
        ("component.load", "component.bpfmgr", "reserved"),
    ],
)
def test_a_script_is_refused(project, old, new, reason):
    change(project / "system.toml", old, new)
    with pytest.raises(CompositionError, match=reason):
        load_system(project)


@pytest.mark.parametrize(("interval", "warns"), [("3us", True), ("4us", False)])
def test_an_interval_that_a_run_can_fill_is_warned_of(tmp_path, interval, warns):
    (tmp_path / "app.c").touch()
    (tmp_path / "system.toml").write_text(
        '[component.app]\nsources = ["app.c"]\ndevices = ["tim2"]\n'
        f'handlers.tim2 = {{ cost = 400, min_interval = "{interval}" }}'
    )
    warnings = load_system(tmp_path, "stm32f4-discovery").warnings
    assert any("all of the CPU" in warning.message for warning in warnings) == warns


def test_the_build_checks_a_program_again_when_its_header_or_its_terms_change(project, command):
    assert command("build", project).returncode == 0
    too_dear = command("build", project, "--set=component.meter.handlers.timer0.cost=12")
    assert too_dear.returncode == 2 and "blink.bpf.c:" in too_dear.stderr and "costs" in too_dear.stderr

    change(project / "pulses.h", "uint32_t pulses;", "uint32_t before[64], pulses;")
    outside = command("build", project)
    assert (
        outside.returncode == 2 and "count.bpf.c:7: the handler is refused at instruction" in outside.stderr
    )


def test_the_example_loses_no_pulse_and_the_trace_shows_each(project, command):
    done = command("trace", project, "--board", "qemu-mps2-64k", "--out", project / "out")
    counts = [line.split() for line in done.stdout.splitlines() if " pulses in " in line]
    assert done.returncode == 0 and len(counts) == 6
    assert all(int(words[1]) == int(words[4]) // 20 for words in counts)

    summary = json.loads((project / "out/summary.json").read_bytes())
    assert summary["counts"]["handlers"] == int(counts[-1][1]) and summary["counts"]["interrupts"] == 6
    assert 50 < summary["cpu_ns_by_thread"]["meter.timer0 handler"]["meter"] / int(counts[-1][1]) < 200


def test_the_report_counts_a_handler_against_a_task_above_its_owner(project, command):
    task = '\npriority = 60\nsealed = true\n[task.top]\ncomponent = "load"\nperiod = "10ms"\nwcet = "1ms"\n'
    change(project / "system.toml", '["load.c"]\n', '["load.c"]' + task)
    done = command("report", project, "--out", project / "out")

    (top,) = json.loads((project / "out/report.json").read_bytes())["deadlines"]["tasks"]
    (delay,) = (each for each in top["delays"] if each["cause"] == "the handler of timer0")
    assert top["bound"] > 1_000_000 + delay["time"] > 1_000_000 + 100 * 40
    assert "'load' is sealed, but 'bpfmgr' can run any code as the kernel" in done.stderr
    assert "'bpfmgr', which is as trusted as the kernel" in done.stderr


def test_the_kernel_caches_no_memory_of_a_bus_master(tmp_path):
    (tmp_path / "main.c").write_text("int main(void) { return 0; }")
    (tmp_path / "system.toml").write_text(
        '[component.driver]\nsources = ["main.c"]\ndevices = ["gem0"]\n'
        'handlers.gem0 = { cost = 40, min_interval = "10us" }\n'
    )
    layout = build_system(load_system(tmp_path, "qemu-zynq"), tmp_path / "out").plan.layout
    assert layout.handler_states["gem0"].physical // SECTION < layout.dma["gem0"].physical // SECTION
