"""Drives the real GDB."""

import re
import socket
import subprocess
import sys

import pytest


def debug(*arguments):
    """In a process of its own, whose streams GDB shares."""
    command = [sys.executable, "-m", "patina_rtos", "debug", *arguments]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Traceback" not in done.stderr and "Python Exception" not in done.stderr, done.stderr
    return done


def test_from_a_breakpoint_in_a_server_to_its_client(waits, board):
    steps = {
        "early": ["patina threads"],
        "init": ["tbreak vault.c:patina_init", "continue", "patina backtrace"],
        "stop": ["break vault.c:vault_open", "continue"],
        "bt": ["bt"],
        "components": ["patina backtrace"],
        "threads": ["patina threads"],
        "waiter": ["patina backtrace app.2"],
        "client": ["frame function visit", "print on_the_stack", "print secret", "set var secret = 42"],
        "finish": ["frame function patina_serve_vault_open", "finish", "patina backtrace"],
        "fault": ["delete", "tbreak procmgr_fault", "continue", "patina backtrace"],
        "scheduler": ["tbreak sched_thread_wait", "continue", "patina backtrace"],
        "end": ["continue", "echo"],
    }
    orders = [order for name, orders in steps.items() for order in (rf"echo \n@{name}\n", *orders)]
    done = debug(waits, "--board", board, "--batch", *(f"--ex={order}" for order in orders))
    said = dict(re.findall(r"^@(\w+)\n(.*?)(?=^@|\Z)", done.stdout, re.MULTILINE | re.DOTALL))

    assert "no threads until the system is built" in done.stderr
    assert re.search(r"\[vault\] patina_init .*\[procmgr\] keep ", said["init"], re.DOTALL)
    assert re.search(
        r"#0 +vault_open \(code=7\).* visit \(\) at .*app\.c:13.* main \(\)", said["bt"], re.DOTALL
    )
    assert re.search(r"\[vault\] vault_open .*\[app\] visit .*\[app\] main ", said["components"], re.DOTALL)
    assert re.search(r"app\.0 +\w+ +running +10 \(lent 30\) +app > vault$", said["threads"], re.MULTILINE)
    assert re.search(r"app\.1 +\w+ +waiting +20 +app +the time 500\.000 ms", said["threads"])
    assert re.search(r"app\.2 +\w+ +waiting +30 +app +a mutex held by app\.0", said["threads"])
    assert "[app] contend at" in said["waiter"] and "vault" not in said["waiter"]
    assert "$1 = 1234\n$2 = 41" in said["client"]
    assert re.search(r"^#0 +\[app\] ", said["finish"], re.MULTILINE)
    assert re.search(r"\[vault\] vault_crash .*\[app\] main ", said["fault"], re.DOTALL)
    assert re.search(r"\[sched\] .*\[app\] main ", said["scheduler"], re.DOTALL)
    assert "patina: system ended with status 0" in done.stdout

    # The write reached the client, and stopping did not skip the clock to the sleeper's alarm.
    assert int(re.search(r"\[app\] answer 7, secret 42, at (\d+) ns", done.stdout)[1]) < 500_000_000


def test_a_server_listens_on_loopback_and_ends_with_its_debugger(waits):
    command = [sys.executable, "-m", "patina_rtos", "debug", waits, "--server", "--port", "0"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert any("waiting for GDB" in line for line in server.stderr)
            source, target = (server.stderr.readline().strip() for _ in range(2))
            assert re.fullmatch(r"target remote 127\.0\.0\.1:\d+", target)
            # A listener on every address would hold this one too.
            socket.create_server(("127.0.0.2", int(target.rpartition(":")[2]))).close()

            orders = (source, target, "break vault.c:vault_open", "continue", "bt")
            gdb = ["gdb-multiarch", "-nx", "-batch", *(f"--ex={order}" for order in orders)]
            assert " in visit ()" in subprocess.run(gdb, capture_output=True, text=True, timeout=60).stdout
            assert server.wait(30) == 0
        finally:
            server.kill()


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--port", "1"], "--port needs --server"), (["--server", "--port", "65536"], "is not a port")],
)
def test_mistaken_options(patina, options, message):
    assert message in patina("debug", ".", *options, status=2).stderr
