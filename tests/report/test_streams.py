from pathlib import Path

import pytest

STREAMS = Path(__file__).with_name("streams")
STYLES = {"optimised": ["-O2"], "plain": ["-O0"]}
#: With the large frame that each must reach, if any.
KNOWN = {
    **dict.fromkeys(("plain_fputc", "plain_putchar", "plain_fgetc", "plain_fflush", "plain_ungetc")),
    "plain_fwrite": "put_large",
    "formats": None,
    "escapes": None,
    "copies": "put_large",
    "buffers": "write_block",
}
RECURSIVE = ("loops_by_argument", "loops_in_a_pair", "loops_by_variable", "loops_once_changed")
PROGRAMS = {
    "tail": "int patina_init(void) { return fputc(1, stderr); }",
    "own": """
static int put(char byte, FILE *stream) { return byte == '\\n' ? putchar('\\r') + 1 : 0; }
static FILE console = FDEV_SETUP_STREAM(put, NULL, NULL, _FDEV_SETUP_WRITE);
FILE *const stdout = &console;
int main(void) { return puts("a"); }
""",
    "made": """
static int put(char byte, FILE *stream) { return printf("%d", byte); }
int main(void)
{
    FILE *made = fdevopen(put, NULL, NULL), *opened = fopen("name", "r+");
    return fprintf(made, "%d", fgetc(opened)) + fseek(opened, 0, SEEK_SET) + fclose(made);
}
""",
}


@pytest.fixture(scope="module", params=["qemu-zynq", "qemu-mps2"])
def reported(request, tmp_path_factory, write, report):
    script = "".join(
        f'[component.{name}]\nsources = ["{STREAMS}/streams.c"]\nprovides = ["{STREAMS}/streams.h"]\n'
        f"cflags = {flags}\n"
        for name, flags in STYLES.items()
    )
    script += "".join(f'[component.{name}]\nsources = ["{name}.c"]\n' for name in PROGRAMS)
    files = {"system.toml": script} | {
        f"{name}.c": f"#include <stdio.h>\n{text}" for name, text in PROGRAMS.items()
    }
    return report(write(tmp_path_factory.mktemp("streams"), files), "--board", request.param)


def test_fputc_is_no_recursion(reported):
    assert reported.stacks("tail")["patina_init"]["verdict"] == "fits"


@pytest.mark.parametrize("style", STYLES)
def test_a_callback_may_use_other_streams(reported, style):
    stacks = reported.stacks(style)
    assert {entry: stacks[entry]["reason"] for entry in KNOWN} == dict.fromkeys(KNOWN)
    for entry, large in KNOWN.items():
        frames = {step["function"] for step in stacks[entry]["path"] if step["bytes"] > 1000}
        assert frames == {large} - {None}, entry


def test_a_callback_that_reads_may_write_to_its_own_stream(reported):
    assert reported.stacks("optimised")["echoes"]["verdict"] == "fits"


def test_streams_that_are_made_at_run_time(reported):
    assert reported.stacks("made")["main"]["verdict"] == "fits"


@pytest.mark.parametrize("style", STYLES)
def test_a_real_recursion_through_a_stream_is_found(reported, style):
    for stack in (*map(reported.stacks(style).get, RECURSIVE), reported.stacks("own")["main"]):
        assert stack["depth"] is None and stack["reason"].startswith("recursion: "), stack["entry"]
        assert all(line.startswith("recursion.put") for line in stack["settled_by"]), stack["entry"]
