"""composition/gateway, as its users meet it."""

import contextlib
import json
import random
import re
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from patina_rtos.compose import build_system
from patina_rtos.forwarding import Forward, free_port
from patina_rtos.paths import SOURCE_ROOT
from patina_rtos.script import load_system

GATEWAY = SOURCE_ROOT / "composition/gateway"
ODD_NAME = '<img src=x onerror="document.title=1">\x1b é.txt'


@pytest.fixture
def gateway(tmp_path):
    """Gives its address. It ends as in a power cut: when this process is killed, so is QEMU."""

    @contextlib.contextmanager
    def run(flash, script=GATEWAY):
        command = [
            sys.executable,
            "-m",
            "patina_rtos",
            "run",
            script,
            "--out",
            tmp_path / "out",
            "--timeout",
            "400",
        ]
        command += ["--forward", f"{free_port()}:80", "--flash", flash]
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True) as patina:
            try:
                (address,) = re.findall(r"http://\S+", patina.stdout.readline())
                for _ in range(2):  # in either order
                    assert any(re.search("address is 10.0.2.15|listening on", line) for line in patina.stdout)
                threading.Thread(target=patina.stdout.read, daemon=True).start()
                yield address
            finally:
                patina.kill()

    return run


def curl(*arguments):
    options = ["--silent", "--show-error", "--noproxy", "*", "--max-time", "300", "--path-as-is"]
    return subprocess.run(["curl", *options, *arguments], check=True, stdout=subprocess.PIPE).stdout


@pytest.mark.thorough
def test_an_upload_outlasts_the_emulator(gateway, command, tmp_path):
    data, flash = random.Random(1).randbytes(1 << 20), tmp_path / "my flash,1.img"
    (tmp_path / "in").write_bytes(data)
    (tmp_path / "note").write_text("<script>1</script>")
    assert (
        command("files", GATEWAY, "--flash", flash, "put", tmp_path / "note", f"web/{ODD_NAME}").returncode
        == 0
    )

    with gateway(flash) as address:
        assert curl("--upload-file", tmp_path / "in", f"{address}files/big") == b"201 Created\n"
    with gateway(flash) as address:
        assert curl(f"{address}files/big") == data
        listing = curl(f"{address}files")
        assert b"<" not in listing
        assert {file["name"]: file["size"] for file in json.loads(listing)} == {"big": 1 << 20, ODD_NAME: 18}
        assert b"application/octet-stream" in curl("--head", f"{address}files/big")
        assert json.loads(curl(f"{address}status"))["cycles"] > 0
        assert b"<title>Patina gateway" in curl(address)
        assert curl("--upload-file", tmp_path / "note", f"{address}update/logger") == b"404 Not Found\n"
        for path in ("files/../logger/samples.csv", "files/%2e%2e%2flogger", "nothing"):
            assert curl(address + path) == b"404 Not Found\n"
        assert curl(f"{address}files/%00") == b"400 Bad Request\n"
        assert curl("--header", "X: " + "x" * 5000, address).startswith(b"431")
        refused = command("files", GATEWAY, "--flash", flash, "put", tmp_path / "note", "web/late")
        assert refused.returncode == 2 and "another program is using this image" in refused.stderr

    assert command("files", GATEWAY, "--flash", flash, "get", "web/big", tmp_path / "back").returncode == 0
    assert (tmp_path / "back").read_bytes() == data


def test_an_update_is_kept_once_it_is_confirmed(gateway, command, tmp_path):
    project = shutil.copytree(
        GATEWAY, tmp_path / "my gateway", ignore=shutil.ignore_patterns("build", "release.*")
    )
    script, flash, logger = project / "field.toml", tmp_path / "flash.img", project / "logger.c"
    source = logger.read_text()
    assert command("keygen", "release", cwd=project).returncode == 0

    def pack(version, old, new):
        logger.write_text(source.replace(old, new))
        options = ["--against", tmp_path / "out/system.elf", "--key", "release.key", "--version", version]
        assert command("pack", script, "logger", *options, cwd=project).returncode == 0
        logger.write_text(source)
        return project / f"logger-{version}.patina"

    def put(file):
        return int(curl("--upload-file", file, f"{address}update/logger").split()[0])

    with gateway(flash, script) as address:
        second = pack(
            2, "pread(file, bytes, size, (off_t)offset)", 'offset ? 0 : snprintf(bytes, size, "second")'
        )
        assert put(second) == 200
        assert (
            put(pack(3, "patina_endpoint_t samples;", "patina_endpoint_t samples;\n__builtin_trap();")) == 500
        )
        assert (put(second), put(logger)) == (409, 403)
        assert curl(f"{address}samples.csv") == b"second"
        assert json.loads(curl(f"{address}files")) == []
    with gateway(flash, script) as address:
        assert curl(f"{address}samples.csv") == b"second"


@pytest.mark.thorough
def test_the_loop_keeps_its_deadlines_under_a_flood_while_net_crashes(command, wires, is_full, tmp_path):
    script, crashes = Path(__file__).with_name("besieged"), 100 if is_full else 5
    assert command("report", script, "--out", tmp_path).returncode == 0
    report = json.loads((tmp_path / "report.json").read_bytes())
    (task,) = report["deadlines"]["tasks"]
    (web,) = (part for part in report["authority"]["parts"] if part["name"] == "web")
    assert task["meets_deadline"]
    assert (web["access"]["net"]["listen"], web["access"]["files"]["folder"]) == ("[80]", '"web"')
    doubts = (each["message"] for each in report["findings"] if each["section"] == "stacks")
    assert [doubt for doubt in doubts if "'web'" not in doubt] == []

    system, sent = load_system(script), 0
    forwards = [Forward(free_port(), 80)]
    with wires.running(system, build_system(system, tmp_path), forwards, realtime=False) as board:
        board.await_line("the address is")
        deadline = time.monotonic() + 280
        for sent, frame in enumerate(wires.hostile_frames(random.Random(2), "10.0.2.15", 80)):
            board.send(frame)
            if sent % 100 == 0 and sum("fault in net" in line for line in board.lines) > crashes:
                break
            assert time.monotonic() < deadline
    seen = [
        re.fullmatch(r"\[witness\] (\d+) cycles, (\d+) missed, worst (\d+)", line) for line in board.lines
    ]
    cycles, missed, worst = map(int, next(filter(None, reversed(seen))).groups())
    print(
        f"{sent} frames, {board.packets.qsize()} back, {cycles} cycles, worst {worst} of {task['bound']} ns"
    )
    assert cycles >= 100 * crashes and missed == 0 and worst <= task["bound"]
    assert board.packets.qsize() > 100, "the flood did not reach the stack"
    assert {line.split()[3] for line in board.lines if "fault in" in line} == {"net:"}
