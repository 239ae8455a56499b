"""What the libc-* scenarios cannot say in a script: archives, other languages, and what an image holds."""

import re
import subprocess
from pathlib import Path

import pytest

from patina_rtos.board import load_board
from patina_rtos.compiler import LIBC_FLAGS, PUBLIC_HEADERS, compiler
from patina_rtos.compose import build_system
from patina_rtos.compose.toolchain import binutil
from patina_rtos.script import load_system

HERE = Path(__file__).parent
BOARDS = ["qemu-zynq", "qemu-mps2"]


def write(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text)


def make_archive(folder, board, members):
    """Built as its vendor would, with nothing of Patina's."""
    write(folder, members)
    subprocess.run([*compiler(load_board(board)), "-O2", "-c", *members], cwd=folder, check=True)
    objects = [Path(name).with_suffix(".o") for name in members]
    subprocess.run([binutil("ar"), "rcs", "vendor.a", *objects], cwd=folder, check=True)


OWN_NAMES = f"""
#include "{HERE / "check.h"}"
#include "store.h"
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int isatty(int descriptor) {{ return 11; }}
char *strtok(char *text, const char *separators) {{ return "own"; }}
int raise(int);

int main(void)
{{
    EQUAL(isatty(0), 11);
    OK(strcmp(strtok(NULL, ""), "own"));

    EQUAL(raise(1), 21);
    EQUAL(lrand48(), 22);
    CHECK(freopen("a", "r", stdin) == stdout && errno == 0);
    EQUAL(clock(), 23);

    EQUAL(unlink(1), 31);
    EQUAL(signal(1), 32);

    CHECK(rename("a", "b") == -1 && errno == ENOSYS);
    EQUAL(mrand48(), 1702803237);
    return passed();
}}
"""


def test_a_program_keeps_its_own_definitions(boot, tmp_path):
    """From a source, an archive and a server. Only the C library's clock() calls the archive's times()."""
    members = {
        "raise.c": "int raise(int number) { return 21; }",
        "lrand48.c": "long lrand48(void) { return 22; }",
        "freopen.c": "extern void *const stdout;\nvoid *freopen(void) { return stdout; }",
        "times.c": "long times(long *used) { used[0] = 23; return used[1] = used[2] = used[3] = 0; }",
    }
    make_archive(tmp_path, "qemu-zynq", members)
    script = """
        [component.store]
        sources = ["store.c"]
        provides = ["store.h"]
        [component.app]
        sources = ["app.c"]
        libraries = ["vendor.a"]
        uses = ["store"]
        """
    files = {
        "app.c": OWN_NAMES,
        "store.h": "int unlink(int number);\nint signal(int number);\n",
        "store.c": "int unlink(int number) { return 31; }\nint signal(int number) { return 32; }\n",
        "system.toml": script,
    }
    write(tmp_path, files)
    run = boot(tmp_path / "system.toml")
    assert (run.status, run.said_by("app")) == (0, ["passed"])


@pytest.mark.parametrize("board", BOARDS)
def test_longjmp_in_an_archive_restores_the_registers_or_faults(boot, tmp_path, board):
    jumps = HERE / "libc-corners/nested_jumps.h"
    member = f'#include "{jumps}"\nint nest(int depth) {{ return registers_lost_by_jumps(depth); }}\n'
    make_archive(tmp_path, board, {"nest.c": member})
    app = """
        #include <setjmp.h>
        #include <stdio.h>
        int nest(int depth);
        int main(void)
        {
            printf("%s jmp_buf\\n", sizeof(jmp_buf) < 104 ? "small" : "large");
            printf("%d lost\\n", nest(8));
            printf("%d lost\\n", nest(9));
        }
        """
    script = '[component.app]\nsources = ["app.c"]\nlibraries = ["vendor.a"]\n'
    write(tmp_path, {"app.c": app, "system.toml": script})
    size, shallow, deep = boot(tmp_path / "system.toml", "--board", board).said_by("app")
    assert shallow == "0 lost"
    assert deep.startswith("longjmp has lost d14 and d15" if size == "small jmp_buf" else "0 lost")


DURATIONS = """
#include <patina/time.h>
#include <setjmp.h>
#include <stdio.h>

enum { MILLISECOND = PATINA_MS(1) };
typedef char is_exact[PATINA_US(18446744073709551u) == 18446744073709551000u ? 1 : -1];
const patina_time_t half = PATINA_MS(0.5);
#if defined __cplusplus
static_assert(PATINA_US(62.5) == 62500, "");
#endif

int classify(patina_time_t duration, float rate, unsigned count)
{
    switch (duration) {
    case PATINA_MS(2):
        return PATINA_MS(1000 / rate) > half;
    default:
        return PATINA_US(count) > MILLISECOND;
    }
}
"""


@pytest.mark.parametrize("language", ["-xc -std=c99", "-xc -std=c11 -O2", "-xc++ -std=c++11"])
def test_durations_are_constants_in_strict_c_and_cpp(language):
    strict = ["-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Wdouble-promotion", "-Werror"]
    headers = [f"-I{PUBLIC_HEADERS}", *LIBC_FLAGS]
    command = [*compiler(load_board("qemu-mps2")), *language.split(), *strict, *headers]
    done = subprocess.run([*command, "-S", "-o-", "-"], input=DURATIONS, capture_output=True, text=True)
    assert done.stderr == ""
    assert re.search(r"\.word\s+500000\n", done.stdout)


INTEGERS = """
#include <patina.h>
#include <signal.h>
#include <stdlib.h>
static _Atomic struct { int words[3]; } shared;
int main(void)
{
    srand48(1);
    __typeof__((void)0, shared) copy = shared;
    return (int)(PATINA_MS(rand()) >> 8) + lrand48() + raise(SIGINT) + copy.words[1];
}
"""


@pytest.mark.parametrize("board", BOARDS)
def test_integer_code_gets_no_floating_point_and_nothing_that_it_does_not_call(tmp_path, board):
    write(
        tmp_path,
        {"app.c": INTEGERS, "system.toml": '[component.app]\nsources = ["app.c"]\ncflags = ["-O0"]\n'},
    )
    image = build_system(load_system(tmp_path / "system.toml", board), tmp_path / "out")
    listing = subprocess.run(
        [binutil("objdump"), "-dt", image.parts["app"]], capture_output=True, text=True, check=True
    ).stdout
    # A visitor's first entry clears the FPSCR.
    assert set(re.findall(r"\t(v[a-z]+)[.\t]", listing)) <= {"vmsr"}
    assert "<lrand48>:" in listing
    assert not re.findall(r"__aeabi_d\w+|stream_lock|parked|fail_with|patina_libc_fail|strtok", listing)
