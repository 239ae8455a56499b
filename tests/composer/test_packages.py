"""Manifests, and the options and rights that a script gives their packages."""

import json

import pytest

from patina_rtos.cli import main
from patina_rtos.package.flags import unsafe_flags
from patina_rtos.package.header import package_header
from patina_rtos.package.manifest import load_shipped
from patina_rtos.script.schema import Script

HEAD = 'version = 1\ndescription = "A test"\n[component]\nsources = ["own.c"]\n'
STEP = '[option.step]\ntype = "integer"\n'
USE = '[component.server]\npackage = "./my pack"\n'
CLIENT = '[component.app]\nsources = ["app.c"]\nuses = ["server"]\n'
SETTINGS = """
[option]
step = { type = "integer", default = 1, min = 1, max = 100 }
room = { type = "size", default = "1K", max = "64K" }
pause = { type = "duration", default = "1ms" }
mode = { type = "string", default = "fast", choices = ["fast", "slow"] }
loud = { type = "boolean", default = false }
names = { type = "string[]", default = [] }
[access]
listen = { type = "integer[]", default = [], min = 1, exclusive = true }
"""


@pytest.fixture
def manifest(project):
    project.write("my pack/own.c", "")
    return lambda text: project.write("my pack/package.toml", text)


def test_a_manifest_gives_defaults_and_the_script_adds_or_overrides(project, manifest):
    project.write("my pack/inc/x.h", "")
    keys = 'stack = "2K"\nmemory = "4K"\non_fault = "restart"\nlimits = { locks = 3, timers = 5 }\n'
    path = manifest(
        HEAD + keys + 'defines = { A = 1, B = 1 }\ncflags = ["-Iinc"]\nperiod = "1s"\nbudget = "1ms"'
    )
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    own = (
        'stack = "4K"\nlimits.locks = 2\ndefines.B = 2\ncflags = ["-Og"]\nsources = ["app.c"]\nbudget = "2ms"'
    )
    server = project.load(USE + own).components["server"]
    assert (server.stack, server.memory, server.on_fault) == (4096, 4096, "restart")
    assert (server.limits.locks, server.limits.timers, server.budget, server.period) == (
        2,
        5,
        2 * 10**6,
        10**9,
    )
    assert (server.defines, server.cflags) == ({"A": "1", "B": "2"}, (f"-I{path.parent}/inc", "-Og"))
    assert [source.name for source in server.sources] == ["own.c", "app.c"]


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        *(
            (HEAD + f"{key} = {value}", 5, f"may not set '{key}', because only the script grants rights")
            for key, value in {
                "priority": 63,
                "max_priority": 63,
                "devices": '["gem0"]',
                "uses": '["app"]',
                "starts": '["app"]',
                "access": "{}",
            }.items()
        ),
        (HEAD + 'on_fault = "halt"', 5, "ends other components"),
        (HEAD + 'on_fault = "reboot"', 5, "ends other components"),
        (HEAD + "may_reboot = true", 5, "only the script grants rights"),
        (HEAD + "may_inspect = true", 5, "only the script grants rights"),
        (HEAD + 'may_restart = ["*"]', 5, "only the script grants rights"),
        (HEAD + "stdin = true", 5, "only the script grants rights"),
        (HEAD + "[device.own]\naddress = 0", 5, "may not set 'device'"),
        ('import = ["x.toml"]\n' + HEAD, 1, "may not set 'import'"),
        (HEAD + 'cflags = ["-O2",\n"-fplugin=./x.so"]', 6, "could run or load a program"),
        (HEAD + '[driver."a,b"]\ncflags = ["-B."]', 6, "could run or load a program"),
        (HEAD.replace("= 1", "= 2"), 1, "only manifests with 'version = 1'"),
        (HEAD + "provide = []", 5, "unknown key 'provide' in [component]; did you mean 'provides'?"),
        (HEAD + 'provides = ["gone.h"]', 5, "provides: 'gone.h' does not exist"),
        (HEAD + "[library]", 5, "either [component] or [library]"),
        (HEAD + STEP.replace("integer", "interger"), 6, "did you mean 'integer'?"),
        (HEAD + STEP + "default = 0\nmin = 1", 7, "default = 0 is out of range"),
        (HEAD + STEP.replace("integer", "pin") + 'default = "led"', 7, "must give pins by number"),
        (HEAD + STEP + 'min = "one"', 7, "must be a whole number"),
        (HEAD + STEP + "min = 2\nmax = 1", 7, "min = 2 is above max = 1"),
        (HEAD + STEP.replace("integer", "string") + "max = 1", 7, "max has no meaning for a string"),
        (HEAD + STEP.replace("step", '"a b"'), 5, "the name 'a b' must be"),
        (HEAD + STEP + STEP.replace("step", "STEP"), 7, "would have one name in C"),
        (HEAD + '[access.default]\ntype = "boolean"', 5, "cannot be a struct's member"),
        (HEAD + STEP + '[driver."a,b"]\ndivide.stop = { by = [1, 2] }', 8, "did you mean 'step'?"),
    ],
)
def test_wrong_manifest(project, manifest, text, line, words):
    manifest(text)
    [said] = project.mistakes(USE + USE.replace("server", "twin"))
    assert said.startswith(f"my pack/package.toml:{line}: ") and words in said


@pytest.mark.parametrize(
    "flags",
    [
        *(
            "-fplugin=x.so",
            "-fplugin-arg-x-y",
            "-specs=x",
            "--specs=x",
            "-B.",
            "-wrapper sh",
            "@flags",
            "-D@flags",
        ),
        *(
            "-D @flags",
            "-include -fplugin=x",
            "-Wp,-fplugin=x",
            "-Wa,@flags",
            "-Xpreprocessor x",
            "--sysroot=x",
        ),
        *(
            "-fuse-ld=gold",
            "-fcompare-debug=-fplugin",
            "--plugin=x",
            "-o x",
            "-MF x",
            "-fdump-tree-all=x",
            "-I",
        ),
        *(
            "-Wl,-plugin,x",
            "-Wl,--plug=x",
            "-Wl,--wrap=x,-plugin,x",
            "-Wl,--error-handling-script=x",
            "-Wl,@x",
        ),
        *("-Xlinker -plugin", "-u @flags", "-Wl,-Map=x", "-flto=auto"),
    ],
)
@pytest.mark.parametrize("key", ["cflags", "ldflags"])
def test_flags_that_reach_the_host_are_refused(key, flags):
    assert 0 in unsafe_flags(key, flags.split())


def test_ordinary_flags_are_allowed():
    cflags = "-O3 -Os -g3 -std=c11 -Wno-unused -Wformat=2 -fno-strict-aliasing -fvisibility=hidden -mthumb"
    assert not list(unsafe_flags("cflags", f"{cflags} -DA=1 -U B -include a.h -isystem inc -flto".split()))
    assert not list(
        unsafe_flags("ldflags", ["-Wl,--wrap=a,--wrap,b", "-u", "c", "-lm", "-Wl,--defsym=d=0x10"])
    )


@pytest.mark.parametrize(
    ("script", "line", "words"),
    [
        (USE + "options.stpe = 1", 3, "unknown option 'stpe' of package 'my pack'; did you mean 'step'?"),
        (USE + "options.step = 101", 3, "options.step = 101 is out of range: it must be from 1 to 100"),
        (USE + "step = 2", 3, "for an option of the package, write options.step"),
        (USE + CLIENT + "access.listen = [1]", 6, "write access.SERVER = { RIGHT = VALUE }"),
        ('[component.app]\nlibraries = ["my pack"]', 2, 'for a folder write "./my pack"'),
        ('[component.app]\nlibraries = ["./my pack"]', 2, "libraries: 'my pack' is a component"),
        (USE + "options.step = true", 3, "must be a whole number"),
        (USE + 'options.room = "1M"', 3, "it must be from 0 bytes to 64K"),
        (USE + "options.pause = 5", 3, "has no unit"),
        (USE + 'options.mode = "slwo"', 3, 'is not one of "fast", "slow"; did you mean \'slow\'?'),
        (USE + "options.loud = 1", 3, "must be true or false"),
        (USE + 'options.names = "a"', 3, 'write ["a"]'),
        (USE + 'options.names = [\n"a",\n"b\\u0000"]', 5, "holds a null character"),
        (USE + f'options.names = ["{"x" * 4096}"]', 3, "longer than the limit of 4095 bytes"),
        (USE + f"options.names = {[''] * 1025}", 3, "more than the limit of 1024 entries"),
        (USE + 'source = "."', 3, "has no outside source"),
        (
            USE + CLIENT + "access.server.lisen = [1]",
            6,
            "unknown right 'lisen' of package 'my pack'; did you",
        ),
        (USE + CLIENT + "access.server.listen = [0]", 6, "access.server.listen: the entry 0 is out of range"),
        (USE + CLIENT + "access.sever.listen = [1]", 6, "'app' does not use 'sever'; did you mean 'server'?"),
        (CLIENT + 'access.server = {}\n[component.server]\nsources = ["app.c"]', 4, "defines no rights"),
        (
            USE
            + "".join(
                CLIENT.replace(".app", name) + "access.server.listen = [80]\n" for name in (".a", ".b")
            ),
            10,
            "access.server.listen: 'a' already has 80",
        ),
        (USE.replace("./", ""), 2, 'for a folder write package = "./my pack"'),
        (USE.replace('pack"', 'pakc"'), 2, "is not a folder with a package.toml; did you mean './my pack'?"),
        (USE.replace("./my pack", "urat"), 2, "is not a shipped package; did you mean 'uart'?"),
        (USE.replace("./my pack", "littlefs"), 2, "is a library, not a component"),
        (
            '[component.app]\nsources = ["app.c"]\noptions.step = 1',
            3,
            "belongs to a component with a `package`",
        ),
    ],
)
def test_wrong_use(project, manifest, script, line, words):
    manifest(HEAD + SETTINGS)
    [said] = project.mistakes(script)
    assert said.startswith(f"system.toml:{line}: ") and words in said


def test_what_has_no_default_must_be_given(project, manifest):
    manifest(HEAD + STEP + '[access.home]\ntype = "string"')
    assert project.mistakes(USE + CLIENT) == [
        "system.toml:1: [component.server] needs options.step, for package 'my pack'; its type is integer",
        "system.toml:3: [component.app] needs access.server.home, for package 'my pack'; its type is string",
    ]


def test_a_library_package_has_options_of_its_own_and_may_name_another(project, manifest, patina):
    library = HEAD.replace("[component]", "[library]")
    manifest(library + 'libraries = ["../inner"]\n' + STEP)
    project.write(
        "my pack/own.c",
        "#include <package.h>\nint inner(void);\nint own(void) { return OPTION_STEP + inner(); }",
    )
    project.write("inner/package.toml", library + STEP + "default = 30")
    project.write("inner/own.c", "#include <package.h>\nint inner(void) { return OPTION_STEP; }")
    project.write("app.c", "int own(void);\nint main(void) { return own(); }")
    script = '[component.app]\nsources = ["app.c"]\nlibraries = ["own"]\n'
    project.write("system.toml", script + '[library.own]\npackage = "./my pack"\noptions.step = 4')
    patina("run", status=34)


def test_the_report_shows_rights_as_text(project, manifest, patina):
    manifest(HEAD + 'provides = ["own.h"]\n[access.folder]\ntype = "string"')
    project.write("my pack/own.h", "int own(void);")
    project.write("my pack/own.c", "int own(void) { return 0; }")
    project.write("system.toml", USE + CLIENT + 'access.server.folder = "<b>&"')
    patina("report", "--out", "out")
    parts = json.loads((project.folder / "out/report.json").read_text())["authority"]["parts"]
    assert (parts[0]["package"], parts[1]["access"]) == ("my pack", {"server": {"folder": '"<b>&"'}})
    assert "folder = &#34;&lt;b&gt;&amp;&#34;" in (project.folder / "out/report.html").read_text()


def test_packages_lists_every_option_and_right(capsys):
    assert main(["packages"]) == 0
    listings = {listing.split()[0]: listing for listing in capsys.readouterr().out.split("\n\n")}
    for name, package in load_shipped().items():
        assert all(f"option {option}: " in listings[name] for option in package.manifest.option)
        assert all(f"right {right}: " in listings[name] for right in package.manifest.access)
    assert "option baud: integer; default 115200; at least 50" in listings["uart"]


def test_the_editors_schema_has_the_keys():
    schema = Script.model_json_schema()
    keys = {name: set(table["properties"]) for name, table in schema["$defs"].items()}
    assert {"import", "library"} <= set(schema["properties"])
    assert {"package", "options", "access", "source", "exclude", "ldflags"} <= keys["ComponentTable"]
    assert {"package", "per_user", "warnings"} <= keys["LibraryTable"] and "cflags" in keys["SystemTable"]


def test_an_options_type_in_c_does_not_depend_on_its_value(project, manifest):
    wide = 'wide = { type = "integer", default = 5, max = 0x1_0000_0000 }\n'
    manifest(HEAD + SETTINGS.replace("[access]", wide + "[access]"))
    system = project.load(USE)
    lines = package_header(system, system.components["server"], None).splitlines()
    assert {"#define OPTION_STEP 1", "#define OPTION_ROOM 1024u", "#define OPTION_WIDE 5LL"} <= set(lines)
