import contextlib
import re
import socket
import subprocess

import pytest
from elftools.elf.elffile import ELFFile

from patina_rtos import qemu
from patina_rtos.cli import main

PATIENCE = 60  # seconds


@pytest.fixture
def build(tmp_path):
    """Builds a script for a board, and returns the folder."""

    def run(script, board, *options, out=tmp_path / "my out"):
        assert main(["build", str(script), "--board", board, "--out", str(out), *map(str, options)]) == 0
        return out

    return run


@pytest.fixture
def boot(tmp_path, command):
    """`patina run`. Returns the status and the lines."""

    def run(script, *options, typed=b""):
        out = tmp_path / "run"
        done = command("run", script, "--out", out, "--timeout", PATIENCE, *options, typed=typed.decode())
        return done.returncode, done.stdout.splitlines()

    return run


class Machine:
    """A QEMU under the control of its GDB stub."""

    def __init__(self, image, stub, console):
        self.image, self._stub, self._console = image, stub, console
        self.ask("qXfer:features:read:target.xml:0,fff")  # Without it the stub serves no single register.

    def ask(self, request):
        self._stub.sendall(b"$%s#%02x" % (request.encode(), sum(request.encode()) % 256))
        received = b""
        while not (reply := re.search(rb"\$([^#]*)#..", received)):
            received += (more := self._stub.recv(4096))
            if not more:
                return "W"  # as if QEMU had said that it ends
        return reply[1].decode()

    def address(self, part, symbol):
        with self.image.parts[part].open("rb") as file:
            (found,) = ELFFile(file).get_section_by_name(".symtab").get_symbol_by_name(symbol)
        return found["st_value"] & ~1

    def register(self, number):
        return int.from_bytes(bytes.fromhex(self.ask(f"p{number:x}")), "little")

    def set_register(self, number, value):
        assert self.ask(f"P{number:x}={value.to_bytes(4, 'little').hex()}") == "OK"

    def load(self, address):
        return int.from_bytes(bytes.fromhex(self.ask(f"m{address:x},4")), "little")

    def store(self, address, word):
        assert self.ask(f"M{address:x},4:{word.to_bytes(4, 'little').hex()}") == "OK"

    def step(self):
        assert self.ask("s").startswith("T"), self.console()

    def run_to(self, address):
        assert self.ask(f"Z1,{address:x},4") == "OK"
        assert self.ask("c").startswith("T"), self.console()
        assert self.ask(f"z1,{address:x},4") == "OK"

    def finish(self):
        """Runs until the system has ended QEMU, and gives the console's lines."""
        assert self.ask("c").startswith("W")
        return self.console().splitlines()

    def console(self):
        return self._console.read_text()


@pytest.fixture
def stopped(tmp_path):
    """`with stopped(image, board)` gives a Machine that has not run yet."""

    @contextlib.contextmanager
    def start(image, board):
        ours, theirs = socket.socketpair()
        ours.settimeout(PATIENCE)
        debugging = ["-S", "-chardev", f"socket,id=gdb,fd={theirs.fileno()}", "-gdb", "chardev:gdb"]
        # A QEMU that skips idle time also skips to the next alarm at every breakpoint.
        command = [*qemu.command_line(image.elf, board), *debugging, "-icount", "sleep=on"]
        console = tmp_path / "console.log"
        with ours, console.open("w") as output:
            with theirs:
                process = subprocess.Popen(
                    command, stdin=subprocess.DEVNULL, stdout=output, pass_fds=[theirs.fileno()]
                )
            try:
                yield Machine(image, ours, console)
            finally:
                process.kill()
                process.wait()
                print(console.read_text())  # pytest shows it if the test fails

    return start
