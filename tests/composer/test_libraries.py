"""Libraries and the flags that go with them, in images that boot."""

import json

import pytest

APP = '[component.app]\nsources = ["app.c"]\n'
PRINT = '#include <stdio.h>\n{}\nint main(void) {{ printf("is %d\\n", {}); }}\n'.format
UNUSED = "int {}(void) {{ int spare; return 1; }}\n".format


def test_once_for_all_or_once_for_each(project, patina):
    project.write("app.c", PRINT("int shared(void), own(void);", "shared() + own()"))
    project.write("once.c", "int shared(void) { return BASE; }\n")
    project.write("own.c", "#include <config.h>\nint own(void) { return TENS * 10 + ONES; }\n")
    project.write("a/config.h", "#define ONES 1\n")
    project.write("b/config.h", "#define ONES 2\n")
    project.write(
        "system.toml",
        """
        system.defines.BASE = 100
        library.shared.sources = ["once.c"]
        library.own = { sources = ["own.c"], per_user = true, defines.TENS = 5 }
        component.a = { sources = ["app.c"], libraries = ["own", "shared"], include = ["a"] }
        component.b = { sources = ["app.c"], libraries = ["shared", "own"], include = ["b"], defines.TENS=7 }
        """,
    )
    said = patina("run")
    assert "[a] is 151" in said and "[b] is 172" in said and "warning" not in said
    commands = json.loads((project.folder / "build/qemu-zynq/compile_commands.json").read_text())
    compiled = [command["file"].rpartition("/")[2] for command in commands]
    assert (compiled.count("once.c"), compiled.count("own.c")) == (1, 2)

    project.write("b/config.h", "#define ONES 3\n")
    assert "[b] is 273" in patina("run", "--set", "system.defines.BASE=200")


def test_libraries_may_need_each_other_serve_and_call_servers(project, patina):
    project.write("app.c", PRINT("int even(int);", "even(5)"))
    project.write("even.c", "int odd(int);\nint even(int n) { return n ? odd(n - 1) : 0; }\n")
    project.write(
        "odd.c", "#include <api.h>\nint even(int);\nint odd(int n) { return n ? even(n - 1) : ask(0); }\n"
    )
    project.write("api.h", "#include <kinds.h>\nint ask(kind_t kind);\n")
    project.write("impl/kinds.h", "typedef KIND kind_t;\n")
    project.write("impl/ask.c", "#include <api.h>\nint ask(kind_t kind) { return 42; }\n")
    project.write(
        "system.toml",
        """
        library.even = { sources = ["even.c"], libraries = ["odd"] }
        library.odd = { sources = ["odd.c"], libraries = ["even"], per_user = true }
        library.impl = { sources = ["impl/*.c"], include = ["impl"], defines.KIND = "short" }
        component.server = { libraries = ["impl"], provides = ["api.h"] }
        component.app = { sources = ["app.c"], libraries = ["even"], uses = ["server"], ldflags = ["-flto"] }
        system.cflags = ["-flto"]
        """,
    )
    assert "[app] is 42" in patina("run")


def test_warnings_show_only_when_asked_for_and_errors_always(project, patina):
    project.write("app.c", PRINT("#include <noisy.h>\nint noisy(void);", "noisy() + in_header()"))
    project.write("lib/noisy.h", "static inline " + UNUSED("in_header"))
    project.write("lib/noisy.c", UNUSED("noisy"))
    library = '[library.noisy]\nsources = ["lib/*.c"]\ninclude = ["lib"]\ncflags = ["-Werror"]\n'
    project.write("system.toml", APP + 'libraries = ["noisy"]\n' + library)
    assert "spare" not in patina("build")
    said = patina("build", "--set", "library.noisy.warnings=true", "--set", "library.noisy.cflags=[]")
    assert "noisy.c:1" in said and "noisy.h:1" in said
    project.write("lib/noisy.c", "int noisy(void) { return undeclared(); }\n")
    assert "implicit declaration of function" in patina("build", status=2)


def test_ldflags_reach_the_linker(project, patina):
    project.write("app.c", PRINT("int real(void);\nint __wrap_real(void) { return 2; }", "real()"))
    project.write("real.c", "int real(void) { return 1; }\n")
    project.write("system.toml", '[component.app]\nsources = ["**/*.c"]\nldflags = ["-Wl,--wrap=real"]')
    assert "[app] is 2" in patina("run", "--out", "deep/out")
    assert "[app] is 1" in patina("run", "--set", "component.app.ldflags=[]")


def test_the_systems_keys_come_before_a_components_own(project, patina):
    project.write("app.c", PRINT("#include <which.h>", "WHICH + FLAG + MACRO"))
    project.write("common/which.h", "#define WHICH 100\n")
    project.write("own/which.h", "#define WHICH 200\n")
    system = '[system]\ninclude = ["common"]\ncflags = ["-DFLAG=10"]\ndefines.MACRO = 1\n'
    project.write(
        "system.toml", system + APP + 'include = ["own"]\ncflags = ["-UFLAG", "-DFLAG=20"]\ndefines.MACRO = 2'
    )
    assert "[app] is 122" in patina("run")


def test_a_macro_that_a_library_and_its_user_see_differently_gets_a_warning(project, patina):
    library = '[library.json]\nsources = ["app.c"]\ndefines.DEPTH = 8\n'
    project.write("system.toml", APP + 'libraries = ["json"]\ndefines.DEPTH = 4\n' + library)
    assert (
        "system.toml:4: warning: 'app' has DEPTH as '4', but library 'json' is compiled with '8'"
        in patina("check")
    )
    assert "warning" not in patina("check", "--set", "library.json.per_user=true")


def test_exclude_takes_files_patterns_and_folders(project):
    for name in ("a.c", "b.c", "b_test.c", "tests/deep/c.c"):
        project.write(f"src/{name}", "")
    exclude = ["./src/a.c", "**/*_test.c", "src/tests", "b.c"]
    script = f'[component.app]\nsources = ["src/**/*.c"]\nexclude = {exclude}'
    system = project.load(script)
    assert [source.name for source in system.components["app"].sources] == ["b.c"]
    [warning] = map(str, system.warnings)
    assert warning.startswith("system.toml:3: warning: exclude: 'b.c' matches none of the sources")


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (
            'libraries = ["jsn"]\n[library.json]\nsources = ["app.c"]',
            "unknown library 'jsn'; did you mean 'json'?",
        ),
        ('libraries = ["uart"]', "libraries: 'uart' is a component, not a library"),
        ('libraries = ["gone.a"]', "libraries: 'gone.a' does not exist"),
        ('exclude = ["*.c"]', "exclude leaves 'app' no source"),
        ('ldflags = ["-u symbol"]', "give each an entry of its own"),
        ("[library.littlefs]\ndefines.LFS_NO_MALLOC = 1", 'to change that one, add package = "littlefs"'),
        ("[library.empty]", "[library.empty] needs the key 'sources'"),
    ],
)
def test_mistake(project, script, words):
    [said] = project.mistakes(APP + script)
    assert said.startswith("system.toml:3: ") and words in said


def test_settings_for_a_misspelt_library_get_a_warning(project):
    script = APP + 'libraries = ["json"]\n[library.json]\nsources = ["app.c"]'
    [warning] = map(str, project.load(script, overrides=["library.jsn.defines.DEPTH=4"]).warnings)
    assert "[library.jsn] has no effect" in warning and "did you mean 'json'?" in warning
    [said] = project.mistakes(script + '\nexclude = ["*.c"]')
    assert said == "system.toml:6: exclude leaves 'json' no source"
