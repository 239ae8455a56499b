import pytest

from patina_rtos.cli import main

SERVER = """
#include "calls.h"
#include <alloca.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

int in_assembly(int);
int (*volatile pointer)(int);

__attribute__((noipa)) static int frame(int n) { volatile char bytes[3000]; bytes[n] = 1; return bytes[0]; }
__attribute__((noipa)) static int pong(int n);
__attribute__((noipa)) static int ping(int n) { return n ? pong(n - 1) * pong(n - 2) : 1; }
__attribute__((noipa)) static int pong(int n) { return n ? ping(n - 1) * ping(n - 2) : 1; }
static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

int nested(int n) { volatile char bytes[2000]; bytes[n] = 1; return frame(n) + bytes[0]; }
int tail(int n) { return frame(n); }
int divides(int n) { return 1000 / n + 1000 % n + (int)(1000000000000LL / n); }
int switches(int n)
{
    switch (n) {
    case 0: return divides(n) + 1; case 1: return n * 7 + rand(); case 2: return frame(n) + 2;
    case 3: return rand() - 4; case 4: return rand() * 3; case 5: return rand() ^ 9; default: return 0;
    }
}
int prints(int n) { char text[20]; snprintf(text, sizeof text, "%f", n / 3.0); return puts(text); }
int jumps(int n) { static jmp_buf back; if (!setjmp(back)) longjmp(back, frame(n)); return rand(); }
int recurses(int n) { return ping(n); }
int points(int n) { return pointer(n) + 1; }
int sorts(int n) { int pair[] = {n, 1}; qsort(pair, n, sizeof n, compare); return pair[0]; }
int varies(int n) { volatile char bytes[n]; bytes[0] = 1; return bytes[0]; }
int grows(int n) { while (n--) *(volatile char *)alloca(16) = 1; return 0; }
int assembles(int n) { return in_assembly(n); }
int pushes(int n) { __asm__ volatile("sub sp, sp, #512\\n add sp, sp, #512"); return n; }
"""
KNOWN = {
    "nested": 5000,
    "tail": 3000,
    "divides": 8,
    "switches": 3000,
    "prints": 300,
    "pushes": 512,
    "jumps": 3000,
}
UNKNOWN = {
    "recurses": "recursion: p",
    "points": "points makes an indirect call at ",
    "sorts": "",
    "varies": "varies has a frame of variable size",
    "grows": "grows grows its frame in a loop",
    "assembles": "in_assembly has no call frame information",
}
ASSEMBLY = ".global in_assembly\n.type in_assembly, %function\nin_assembly: push {r4, lr}\npop {r4, pc}\n"
STYLES = {"optimised": '["-O2"]', "plain": '["-O0"]', "thumb": '["-Os", "-mthumb"]'}


@pytest.fixture(scope="module", params=["qemu-zynq", "qemu-mps2"])
def reported(request, tmp_path_factory, write, report):
    script = "".join(
        f'[component.{name}]\nsources = ["server.c", "leaf.S"]\nprovides = ["calls.h"]\ncflags = {flags}\n'
        for name, flags in STYLES.items()
    )
    header = "".join(f"int {name}(int n);\n" for name in KNOWN | UNKNOWN)
    files = {"system.toml": script, "server.c": SERVER, "calls.h": header, "leaf.S": ASSEMBLY}
    return report(write(tmp_path_factory.mktemp("stacks"), files), "--board", request.param)


@pytest.mark.parametrize("style", STYLES)
def test_a_depth_is_the_sum_of_the_frames(reported, style):
    stacks = reported.stacks(style)
    for entry, frames in KNOWN.items():
        stack = stacks[entry]
        assert (entry, stack["reason"], stack["verdict"]) == (entry, None, "fits")
        assert frames <= stack["depth"] < frames + 300, entry
        assert stack["depth"] == sum(step["bytes"] for step in stack["path"])


@pytest.mark.parametrize("style", STYLES)
def test_what_cannot_be_bounded_is_unknown_and_says_why(reported, style):
    stacks = reported.stacks(style)
    for entry, reason in UNKNOWN.items():
        stack = stacks[entry]
        assert (entry, stack["depth"], stack["verdict"]) == (entry, None, "unknown")
        assert reason in stack["reason"]
    assert "server.c:" in stacks["points"]["reason"]
    assert stacks["varies"]["settled_by"] == []
    assert (reported.status, reported.data["passed"], reported.data["verdict"]) == (0, True, "unproven")


def test_every_entry_of_the_system_is_proven_to_fit(reported):
    own = [stack for stack in reported.data["stacks"] if stack["component"] not in STYLES]
    assert {"sched", "procmgr", "console", "constructor"} <= {stack["component"] for stack in own}
    assert [stack for stack in own if stack["verdict"] != "fits"] == []


DEEP = """
#include <patina.h>
#include <stdio.h>

__attribute__((noipa)) static int deep(void) { volatile char bytes[BYTES]; bytes[0] = 0; return bytes[0]; }
static int worker(void *unused) { volatile char bytes[9000]; bytes[0] = 0; return bytes[0]; }
static int put(char c, FILE *file) { volatile char bytes[2500]; bytes[0] = c; return bytes[0]; }
static FILE stream = FDEV_SETUP_STREAM(put, NULL, NULL, _FDEV_SETUP_WRITE);

int patina_init(void) { return fprintf(&stream, "%d", 1) < 0; }

int main(void)
{
    patina_thread_t thread;
    patina_thread_params_t params = {.priority = 1, .stack_size = 16384};
    patina_thread_create(&thread, worker, NULL, &params);
    return deep();
}
"""


def test_a_proven_overflow_warns_in_build_and_fails_the_report(tmp_path, write, report, capsys):
    def script(size):
        text = f'[component.app]\nsources = ["app.c"]\nstack = "4K"\ndefines = {{ BYTES = {size} }}\n'
        return str(write(tmp_path, {"system.toml": text, "app.c": DEEP}))

    for _ in ("built", "remembered"):
        assert main(["build", script(9000)]) == 0
        assert (
            "system.toml:3: warning: stack overflow in 'app': main needs at least 90"
            in capsys.readouterr().err
        )

    reported = report(script(9000))
    assert (reported.status, reported.data["passed"]) == (1, False)
    assert "the largest frame is that of deep" in reported.errors
    stacks = reported.stacks("app")
    assert {entry: stack["verdict"] for entry, stack in stacks.items()} == {
        "main": "overflows",
        "worker": "may overflow",  # Its size is chosen at run time.
        "patina_init": "fits",
    }
    assert "put" in [step["function"] for step in stacks["patina_init"]["path"]]

    capsys.readouterr()
    assert main(["build", script(1000)]) == 0
    assert capsys.readouterr().err == ""
