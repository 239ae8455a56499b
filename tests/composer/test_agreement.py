"""Every source must see a served function as its stubs do, or the build says why it does not."""

import subprocess

import pytest

from patina_rtos.board import load_board
from patina_rtos.cli import main
from patina_rtos.compiler import common_flags, compiler

HEADER = """
#pragma once
#include <patina.h>
#ifndef NAME_BYTES
#define NAME_BYTES 16
#endif
#ifndef KEY_BYTES
#define KEY_BYTES 8
#endif
enum mode { OFF, ON };
struct entry { char name[NAME_BYTES]; enum mode mode; uint32_t size; };
int first(PATINA_OUT struct entry *entry);
int key(PATINA_OUT uint8_t bytes[KEY_BYTES], enum mode mode);
"""
BODIES = (
    "int first(struct entry *entry) { return 0; }\nint key(uint8_t *bytes, enum mode mode) { return 0; }\n"
)
SERVER = f'#include "store.h"\n{BODIES}'
CLIENT = (
    '#include "store.h"\nint main(void) { return first(&(struct entry){0}) + key((uint8_t[99]){0}, ON); }\n'
)


@pytest.fixture
def build(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(app="", store="", **files):
        script = f'[component.app]\nsources = ["app.c"]\nuses = ["store"]\n{app}\n'
        script += f'[component.store]\nsources = ["store.c"]\nprovides = ["store.h"]\n{store}\n'
        files = {"system_toml": script, "store_h": HEADER, "store_c": SERVER, "app_c": CLIENT, **files}
        for name, text in files.items():
            (tmp_path / name.replace("_", ".")).write_text(text)
        status = main(["build", "."])
        return status, [line for line in capsys.readouterr().err.splitlines() if line.startswith("store.h:")]

    return run


@pytest.mark.parametrize(
    ("changes", "difference", "cause"),
    [
        (
            {"app": 'cflags = ["-O0", "-g0", "-fpack-struct"]'},
            "'entry' points to 'struct entry', whose size there is 21, not 24",
            "-fpack-struct, which only 'app' is compiled with",
        ),
        (
            {"store": 'cflags = ["-Os", "-fno-short-enums"]', "app": 'cflags = ["-flto"]'},
            "'struct entry', whose member 'mode' is 'enum mode', whose size there is 1, not 4",
            "-fno-short-enums, which only 'store' is compiled with",
        ),
        (
            {"app": "defines = { NAME_BYTES = 8, OTHER = 1 }"},
            "'struct entry', whose size there is 16, not 24",
            "-DNAME_BYTES=8, which only 'app' is compiled with",
        ),
        (
            {"store": 'cflags = ["-include", "config.h"]', "config_h": "#define KEY_BYTES 32\n"},
            "'bytes' is 'uint8_t[8]' of size 8 there, not 'uint8_t[32]' of size 32",
            "-include config.h, which only 'store' is compiled with",
        ),
        (
            {"app_c": f"#define KEY_BYTES 4\n{CLIENT}"},
            "'bytes' is 'uint8_t[4]' of size 4 there",
            "the macro KEY_BYTES, as app.c has it",
        ),
        (
            {"store_c": f"#define NAME_BYTES 32\n{SERVER}"},
            "'store' defines first otherwise than 'store' serves it, in store.c",
            "the macro NAME_BYTES, as store.c has it",
        ),
        ({"app_c": f"#pragma pack(1)\n{CLIENT}"}, "whose size there is 21, not 24", "#pragma pack(1)"),
        (
            {"app": 'cflags = ["-gtoggle", "-ffile-prefix-map=/=/elsewhere/", "-DKEY_BYTES=4"]'},
            "in app.c: parameter 'bytes' is 'uint8_t[4]' of size 4 there",
            "-DKEY_BYTES=4, which only 'app' is compiled with",
        ),
    ],
)
def test_another_layout_is_refused_with_its_cause(build, changes, difference, cause):
    status, [message] = build(**changes)
    assert status == 2 and difference in message and message.endswith(f"; the cause is {cause}")


MEANINGS = """
#ifdef OTHER
enum command { READ, WRITE, ERASE, LAST = -1 };
typedef short sample;
#else
enum command { READ, ERASE, LAST = -1 };
typedef unsigned short sample;
#endif
struct order { enum command command : 4; };
struct block { sample samples[2]; };
struct flags { int level : 3; };
struct text { char letters[4]; };
int run(enum command command);
int queue(const struct order *order);
sample latest(void);
int fill(struct block *block);
int set(struct flags flags);
int say(struct text text);
"""


def test_the_same_layout_with_another_meaning_is_refused(build):
    functions = {
        "int run(enum command command)": "'enum command', whose ERASE there is 2, not 1",
        "int queue(const struct order *order)": "member 'command' is 'enum command', whose ERASE there is 2",
        "sample latest(void)": "its result is 'sample', which is signed only there",
        "int fill(struct block *block)": "member 'samples' is 'sample', which is signed only there",
        "int set(struct flags flags)": "member 'level' is 'int', which is unsigned only there",
        "int say(struct text text)": None,
    }
    status, messages = build(
        app='cflags = ["-DOTHER", "-funsigned-bitfields", "-fsigned-char"]',
        store_h=MEANINGS,
        store_c='#include "store.h"\n' + "".join(f"{head} {{ return 0; }}\n" for head in functions),
        app_c='#include "store.h"\nvoid *volatile all[] = {run, queue, latest, fill, set, say};\n'
        "int main(void) { return !all[0]; }",
    )
    assert status == 2
    differences = list(filter(None, functions.values()))
    for message, difference in zip(sorted(messages), differences, strict=True):
        cause = "-funsigned-bitfields" if "level" in difference else "-DOTHER"
        assert difference in message and f"; the cause is {cause}, which only 'app'" in message


def test_another_signature_is_refused_in_a_server_that_omits_its_header(build):
    wrong = {
        "int f0(int a, int b) { return a + b; }": "it has 2 parameters there, not 1",
        "int f1(float a) { return a; }": "parameter 'a' is 'float' there, not 'int'",
        "int f2(long long a) { return a; }": "parameter 'a' is 'long long int' of size 8 there",
        "int f3(unsigned a) { return a; }": "parameter 'a' is 'unsigned int' there, not 'int'",
        "void f4(int a) {}": "its result is 'void' there, not 'int'",
        "int f5(int *a) { return *a; }": "parameter 'a' is 'int *' there, not 'int'",
        "int f6 = 3;": "it is a variable there",
    }
    header = "".join(f"int f{index}(int a);\n" for index in range(len(wrong) + 1))
    source = "\n".join([*wrong, "long f7(const long a) { return a; }"])
    status, messages = build(store_h=header, store_c=source, app_c="int main(void) { return 0; }")
    assert status == 2
    for message, difference in zip(messages, wrong.values(), strict=True):
        assert difference in message and message.endswith("include store.h there, and follow its prototype")


def test_a_client_may_declare_a_function_itself_but_not_wrongly(build):
    call = "int main(void) { key((unsigned char[8]){0}, 1); return 0; }"
    assert build(app_c=f"void key(void *, unsigned char);\n{call}") == (0, [])
    status, [message] = build(app_c=f"int key(void *, double);\n{call}")
    assert status == 2 and "'app' sees key otherwise than 'store' serves it, in app.c" in message


def test_a_library_is_held_to_the_header_too(build, tmp_path):
    (tmp_path / "store.h").write_text(HEADER)
    (tmp_path / "packed.c").write_text(SERVER)
    subprocess.run(
        [*compiler(load_board()), *common_flags(), "-fpack-struct", "-w", "-c", "packed.c"], check=True
    )
    subprocess.run(["arm-none-eabi-ar", "rc", "packed.a", "packed.o"], check=True)
    status, [message] = build(store='libraries = ["packed.a"]', store_c="")
    assert status == 2 and "in packed.c" in message and "-fpack-struct" in message


def test_the_stand_in_for_a_file_call_serves_nothing(build):
    header = "#include <stddef.h>\nint write(int file, const void *bytes, size_t length);\n"
    status, [message] = build(store_h=header, store_c="", app_c="int main(void) { return 0; }")
    assert status == 2 and "'store' provides write, but none of its sources defines it" in message
