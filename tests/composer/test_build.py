import json
import subprocess
import sys

import pytest

APP = '#include <patina.h>\nint main(void) { patina_io_print("%s %s\\n", __FILE__, WORD); return 0; }\n'
SCRIPT = """[component.app]\nsources = ["app.c"]\ndefines = { WORD = '"$HOME; `x` #"' }\n"""


def patina(*arguments):
    command = [sys.executable, "-m", "patina_rtos", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, timeout=300)


def project(folder, **files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name.replace("_", ".")).write_text(text)
    return folder


def image(folder):
    return folder / "build/qemu-zynq/system.elf"


def test_image_is_the_same_from_any_folder_and_text_stays_text(tmp_path):
    plain = project(tmp_path / "plain", system_toml=SCRIPT, app_c=APP)
    odd = project(tmp_path / "my $pröject (1): a, b", system_toml=SCRIPT, app_c=APP)
    assert patina("build", plain).returncode == 0
    ran = patina("run", odd, "--timeout", 60)
    assert "[app] app.c $HOME; `x` #\n" in ran.stdout, ran.stderr
    assert image(plain).read_bytes() == image(odd).read_bytes()
    commands = json.loads((image(odd).parent / "compile_commands.json").read_text())
    assert str(odd / "app.c") in [command["file"] for command in commands]


def test_a_changed_header_is_noticed_and_a_failed_build_leaves_no_image(tmp_path):
    source = '#include "value.h"\nint main(void) { int unused; return VALUE; }\n'
    folder = project(tmp_path, system_toml=SCRIPT, app_c=source, value_h="#define VALUE 3\n")
    first = patina("run", folder, "--timeout", 60)
    assert first.returncode == 3 and "warning: unused variable" in first.stderr
    project(folder, value_h="#define VALUE 4\n")
    assert patina("run", folder, "--timeout", 60).returncode == 4

    project(folder, value_h="#define VALUE (\n")
    failed = patina("build", folder)
    assert failed.returncode == 2 and "app.c:2" in failed.stderr and "Traceback" not in failed.stderr
    assert not image(folder).exists() and not image(folder).with_suffix(".bin").exists()


@pytest.mark.parametrize(
    ("keys", "source", "expected"),
    [
        (
            'provides = ["api.h"]',
            "int other;",
            "api.h:1: 'app' provides serve, but none of its sources defines it",
        ),
        ("", "int nowhere(void);\nint main(void) { return nowhere(); }", "undefined reference to `nowhere'"),
        ("", "volatile char all[1023 << 20];\nint main(void) { return all[1]; }", "K of static variables"),
    ],
)
def test_what_only_the_linker_can_find_is_explained(tmp_path, keys, source, expected):
    script = f'[component.app]\nsources = ["app.c"]\n{keys}\n'
    failed = patina("build", project(tmp_path, system_toml=script, app_c=source, api_h="int serve(void);\n"))
    assert failed.returncode == 2 and expected in failed.stderr and "Traceback" not in failed.stderr


def test_a_component_that_nothing_would_run_is_pointed_out(tmp_path):
    script = f'{SCRIPT}[component.setup]\nsources = ["setup.c"]\n'
    sources = {"app_c": "int mian(void) { return 1; }\n", "setup_c": "int patina_init(void) { return 0; }\n"}
    built = patina("build", project(tmp_path, system_toml=script, **sources))
    (warning,) = built.stderr.splitlines()
    assert built.returncode == 0 and "system.toml:2: warning: 'app' has no main()" in warning


def test_a_system_that_waits_for_good_says_so(tmp_path):
    source = "#include <patina.h>\nint main(void) { return patina_thread_sleep_until(PATINA_FOREVER); }\n"
    folder = project(tmp_path, system_toml=SCRIPT, app_c=source)
    command = [sys.executable, "-m", "patina_rtos", "run", folder, "--timeout", "60"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as run:
        said = run.stderr.readline()
        run.terminate()
    assert said.startswith("patina: every thread is waiting")


def test_a_call_outside_uses_is_explained_when_the_header_is_elsewhere(tmp_path):
    project(tmp_path / "vault", api_h="int serve(void);\n", vault_c="int serve(void) { return 0; }\n")
    script = f'{SCRIPT}[component.vault]\nsources = ["vault/vault.c"]\nprovides = ["vault/api.h"]\n'
    source = '#include "api.h"\nint main(void) { return serve(); }\n'
    failed = patina("build", project(tmp_path, system_toml=script, app_c=source))
    assert failed.returncode == 2 and "'app' calls serve, which its `uses` does not allow" in failed.stderr


@pytest.mark.thorough
def test_a_hundred_components_call_down_one_chain(tmp_path):
    script = ""
    for index in range(100):
        script += f'[component.c{index}]\nsources = ["c{index}.c"]\nprovides = ["c{index}.h"]\n'
        script += f'uses = ["c{index - 1}"]\n' * (index > 0)
        below = f"f{index - 1}()" if index else "0"
        source = (
            f"int f{index - 1}(void);\n" * (index > 0) + f"int f{index}(void) {{ return {below} + 1; }}\n"
        )
        source += "int main(void) { return f99(); }\n" * (index == 99)
        project(tmp_path, **{f"c{index}_c": source, f"c{index}_h": f"int f{index}(void);\n"})
    ran = patina("run", project(tmp_path, system_toml=script), "--timeout", 120)
    assert ran.returncode == 100, ran.stdout + ran.stderr
