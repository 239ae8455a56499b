"""Good scripts give the right model."""

import pytest

from patina_rtos.device import Device
from patina_rtos.model import Channel, Limits, Region, Use
from patina_rtos.script import load_system
from patina_rtos.script.schema import Script

APP = '[component.app]\nsources = ["app.c"]\n'


def test_defaults(project):
    system = project.load(APP)
    app = system.components["app"]
    assert (system.name, system.board.name) == ("my project", "qemu-zynq")
    assert (system.scheduler, system.exit_with) == ("fixed-priority", None)
    assert app.sources == (project.folder / "app.c",)
    assert (app.priority, app.max_priority, app.stack, app.memory) == (10, 10, 16 << 10, 1 << 20)
    assert app.limits == Limits(threads=8, locks=32, channels=8, timers=8, events=4, signals=16, regions=8)
    assert (app.on_fault, app.max_restarts, app.restart_delay) == ("stop", None, 10**6)
    assert (app.budget, app.period, app.starts_at_boot) == (None, None, True)


def test_every_key(project):
    for name in ("policy.c", "inc/kv.h", "libm.a"):
        project.write(name, "")
    system = project.load("""
        [system]
        name = "demo"
        board = "zc702"
        scheduler = "policy.c"
        exit_with = "zeta"

        [component.zeta]
        sources = ["app.c"]
        include = ["inc"]
        defines = { N = 3, STEP = 0.5, ON = true, TEXT = '"hi"', EMPTY = "" }
        cflags = ["-O3"]
        libraries = ["libm.a"]
        priority = 20
        max_priority = 30
        stack = "0x1000"
        memory = 0
        limits = { threads = 2, locks = 0 }
        budget = "250 µs"
        period = "2.5ms"
        uses = ["kv.get"]
        starts = ["child"]
        devices = ["uart0", "motor"]
        on_fault = "restart"
        max_restarts = 0
        restart_delay = "0s"

        [component.kv]
        sources = ["app.c"]
        provides = ["inc/kv.h"]

        [component.child]
        sources = ["app.c"]

        [channel.samples]
        from = "zeta"
        to = "kv"
        message_size = 960
        depth = 8
        transport = "copy"

        [region.frame]
        write = ["zeta"]
        read = ["kv", "zeta"]
        size = "16 KiB"

        [device.motor]
        address = 0x4000_0000
        size = "64K"
        irq = 61
        trigger = "edge"
        dma = true
    """)
    zeta, folder = system.components["zeta"], project.folder
    assert list(system.components) == ["zeta", "kv", "child"]
    assert (system.name, system.board.name, system.scheduler) == ("demo", "zc702", folder / "policy.c")
    assert (zeta.include, zeta.archives, zeta.cflags) == ((folder / "inc",), (folder / "libm.a",), ("-O3",))
    assert zeta.defines == {"N": "3", "STEP": "0.5", "ON": "1", "TEXT": '"hi"', "EMPTY": ""}
    assert (zeta.priority, zeta.max_priority, zeta.stack, zeta.memory) == (20, 30, 4096, 0)
    assert (zeta.limits.threads, zeta.limits.locks, zeta.limits.timers) == (2, 0, 8)
    assert (zeta.budget, zeta.period, zeta.max_restarts, zeta.restart_delay) == (250_000, 2_500_000, 0, 0)
    assert (zeta.uses, zeta.servers, zeta.devices) == ((Use("kv", "get"),), ("kv",), ("uart0", "motor"))
    assert zeta.may_call("kv", "get") and not zeta.may_call("kv", "put")
    assert system.components["kv"].provides == (folder / "inc/kv.h",)
    assert not system.components["child"].starts_at_boot
    assert system.channels["samples"] == Channel("samples", "zeta", "kv", 960, 8, "copy")
    assert system.regions["frame"] == Region("frame", ("zeta",), ("kv",), 16384)
    assert system.devices["motor"] == Device("motor", 0x4000_0000, 65536, (61,), "edge", True, (), None)


def test_globs_are_sorted_and_skip_the_build_folder(project):
    for name in ("src/b.c", "src/a.c", "src/a.h", "src/x.S", "build/qemu-zynq/stub.c", "odd[1].c"):
        project.write(name, "")
    app = project.load('component.app.sources = ["odd[1].c", "src/*", "**/*.c"]').components["app"]
    names = [str(source.relative_to(project.folder)) for source in app.sources]
    assert names == ["odd[1].c", "src/a.c", "src/b.c", "src/x.S", "app.c"]


def test_two_components_may_start_a_third(project):
    starter = '{ sources = ["app.c"], starts = ["app"] }'
    system = project.load(f"component.one = {starter}\ncomponent.two = {starter}\n{APP}")
    assert [component.starts_at_boot for component in system.components.values()] == [True, True, False]


def test_windows_file_gives_the_same_system_and_lines(project):
    clean = project.load(APP + "priority = 5\n")
    clean.script.write_bytes(b"\xef\xbb\xbf" + clean.script.read_bytes().replace(b"\n", b"\r\n"))
    saved = load_system(project.folder)
    assert saved == clean
    assert saved.where("component", "app", "priority").line == 3


@pytest.mark.parametrize(
    ("key", "line"),
    [
        (("component", "app"), 2),
        (("component", "app", "sources"), 3),
        (("component", "app", "sources", 1), 6),
        (("component", "app", "limits", "locks"), 8),
        (("component", "app", "memory"), 2),
        (("component", "other", "limits", "threads"), 11),
    ],
)
def test_line_of_a_key(project, key, line):
    system = project.load("""
        # memory = "1M" in a comment, with a wide character: €
        [ component . "app" ]
        sources = [
            "app.c", # one
            # and again
            "./app.c",
        ]
        limits.'locks' = 1
        [component.other]
        sources = ["app.c"]
        limits = { threads = 1 }
    """)
    assert str(system.where(*key)) == f"system.toml:{line}"


def test_json_schema_takes_sizes_as_numbers_or_strings():
    stack = Script.model_json_schema()["$defs"]["ComponentTable"]["properties"]["stack"]
    assert {"integer", "string"} <= {choice["type"] for choice in stack["anyOf"]}
