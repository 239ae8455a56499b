"""Runs programs through lib/bpf on the host, under the sanitizers, and native code in the emulator."""

import bisect
import collections
import functools
import hashlib
import os
import re
import struct
import subprocess
from pathlib import Path
from typing import NamedTuple

from patina_rtos.board import load_board
from patina_rtos.files import exclusively
from patina_rtos.paths import cache_dir

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
FULL = os.environ.get("EVIDENCE") == "full"
SEED = int(os.environ.get("SEED", "1"))
CPUS = {"qemu-zynq": "cortex-a9", "qemu-mps2": "cortex-m4"}

_FLAGS = ["-std=gnu2x", "-O1", "-g", "-Wall", "-Wextra", "-Werror"]
_SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
_CODE_AT, _JOBS_AT = 0x10_0000, 0x20_0000
_JOB = struct.Struct("<III4x768s")


@functools.cache
def _trial_program():
    """Kept in the cache, so that the workers of one run build it once."""
    files = sorted([*ROOT.glob("lib/bpf/*.[ch]"), *HERE.glob("host/*"), ROOT / "tests/host/property.h"])
    digest = hashlib.sha256(b"".join(map(Path.read_bytes, [Path(__file__), *files]))).hexdigest()
    program = cache_dir() / "bpf-trial" / digest[:24]
    with exclusively(program.parent):
        if not program.exists():
            own = (HERE / "host/compile_flags.txt").read_text().split()
            sources, unfinished = [file for file in files if file.suffix == ".c"], program.with_suffix(".new")
            subprocess.run(
                ["gcc", *_FLAGS, *_SANITIZERS, *own, *sources, "-o", unfinished], cwd=ROOT, check=True
            )
            unfinished.replace(program)
    return program


def attempt(*arguments, stdin=b"", seed=SEED):
    """host/trial.c lists the arguments."""
    command = [_trial_program(), *map(str, (seed, *arguments))]
    environment = {"ASAN_OPTIONS": "detect_leaks=0:symbolize=0"}  # The leak checker needs ptrace.
    return subprocess.run(
        command, input=stdin, capture_output=True, timeout=1800 if FULL else 60, env=environment
    )


def trial(*arguments, **options):
    done = attempt(*arguments, **options)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


def judging(registers=64, state=256, other=32, cost=2**32 - 1, room=2**17):
    return "judge", registers, state, other, cost, room


class Verdict(NamedTuple):
    error: int
    refused_at: int
    cost: int
    reason: str


def judge(program, **terms):
    """A program that is accepted has also run 300 times in both interpreters, and kept every promise."""
    *numbers, reason = trial(*judging(**terms), stdin=program).rstrip("\n").split(" ", 3)
    return Verdict(*map(int, numbers), reason)


class Job(NamedTuple):
    code: bytes
    memory: bytes  # 256 bytes each of registers, state and other
    has_other: bool


class Done(NamedTuple):
    result: int
    memory: bytes
    instructions: int


def _one_at_a_time():
    options = subprocess.run(["qemu-system-arm", "-help"], capture_output=True, text=True, check=True).stdout
    return ["-accel", "tcg,one-insn-per-tb=on"] if "one-insn-per-tb" in options else ["-singlestep"]


def emulate(board, jobs, folder):
    """Takes up to 1,000 jobs. The instructions are counted in QEMU's log of each one that it runs."""
    places = f"-Wl,-e,start,--section-start=.vectors=0,-Ttext=0x100,--defsym=jobs={_JOBS_AT}"
    build = ["arm-none-eabi-gcc", *_FLAGS, f"-mcpu={CPUS[board]}", "-mthumb", "-nostdlib", places]
    subprocess.run([*build, HERE / "bare/runner.c", "-o", folder / "runner"], check=True)
    starts, code, table = [], bytearray(), bytearray()
    for job in jobs:
        starts.append(_CODE_AT + len(code))
        table += _JOB.pack(starts[-1] | 1, job.has_other, 0, job.memory)
        code += job.code
    (folder / "code").write_bytes(code)
    (folder / "jobs").write_bytes(table + bytes(_JOB.size))
    command = [
        *("qemu-system-arm", "-M", load_board(board).chip.facts.emulator.qemu_machine, "-kernel", "runner"),
        *("-nic", "none", "-display", "none", "-monitor", "none", "-serial", "null", "-semihosting"),
        *("-device", f"loader,file=code,addr={_CODE_AT},force-raw=on"),
        *("-device", f"loader,file=jobs,addr={_JOBS_AT},force-raw=on"),
        *(*_one_at_a_time(), "-d", "exec,nochain", "-dfilter", f"{_CODE_AT}+{len(code)}", "-D", "log"),
    ]
    ended = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=30)
    assert ended.returncode == 0, ended.stderr.decode()
    addresses = re.findall(r"^Trace .*?\[\w+/(\w+)/", (folder / "log").read_text(), re.MULTILINE)
    counts = collections.Counter(bisect.bisect(starts, int(address, 16)) - 1 for address in addresses)
    rows = _JOB.iter_unpack((folder / "done").read_bytes())
    return [Done(result, memory, counts[index]) for index, (_, _, result, memory) in enumerate(rows)]
