"""The package, installed outside the checkout. Its dependencies are borrowed, so nothing is fetched."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SHIPPED = ("composer", "interfaces", "kernel", "components", "chips", "packages", "lib", "boards", "bench")
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]


class Installed:
    def __init__(self, folder, requirement):
        self.work, home = folder / "work", folder / "venv"
        self.work.mkdir()
        wheel = [
            "wheel",
            "--no-deps",
            "--no-index",
            "--no-build-isolation",
            "--wheel-dir",
            folder,
            requirement,
        ]
        subprocess.run([*PIP, *wheel], check=True)
        venv.create(home, symlinks=True)
        install = ["install", "--no-deps", "--no-index", *folder.glob("*.whl")]
        subprocess.run([*PIP, "--python", home / "bin/python", *install], check=True)
        # Python reads no .pth file in a folder that one names, so the checkout's editable install stays out.
        (packages,) = home.glob("lib/*/site-packages")
        (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

        path = f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}"
        self._environment = os.environ | {
            "PATH": path,
            "PATINA_CACHE": str(folder / "cache"),
            "PYTHONPATH": "",
        }
        assert str(home) in self.shell("patina boards")

    def shell(self, commands, folder="."):
        done = subprocess.run(
            ["sh", "-ec", commands],
            cwd=self.work / folder,
            env=self._environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == 0, commands + done.stdout + done.stderr
        return done.stdout

    def boot_a_scenario(self):
        scenarios = ROOT / "tests/system"
        shutil.copy(scenarios / "check.h", self.work)
        shutil.copytree(scenarios / "boot-invoke", self.work / "copy", ignore=shutil.ignore_patterns("build"))
        assert "[app] passed" in self.shell("patina run copy --timeout 60")

    def boot_a_shipped_package_and_an_own(self):
        shutil.copytree(
            ROOT / "composition/packages", self.work / "own", ignore=shutil.ignore_patterns("build")
        )
        assert "[app] the serial port gave back: 20" in self.shell("patina run own --timeout 60")


def follow_the_tutorial(installed):
    """`sh` blocks are run, `text` must be in what they print, and the others go to the file named before."""
    page = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
    folder, printed = ".", ""
    for before, kind, block in re.findall(r"([^\n]*)\n\n```(\w+)\n(.*?)```", page, re.DOTALL):
        if kind == "sh":
            printed = installed.shell(block + "pwd", folder)
            folder = printed.splitlines()[-1]
        elif kind == "text":
            assert all(line in printed for line in block.splitlines()), printed
        elif kind != "console":
            with (installed.work / folder / re.search(r"`(\S+)`:$", before)[1]).open("a") as file:
                file.write(f"\n{block}")
    return installed.work / folder


def test_from_a_wheel(tmp_path):
    installed = Installed(tmp_path, ROOT)
    installed.boot_a_scenario()
    installed.boot_a_shipped_package_and_an_own()

    project = follow_the_tutorial(installed)
    made = ("trace/timeline.png", "trace/trace.json", "report/report.html", "report/report.json")
    for name in (*made, "latency/*.png", "build/zc702/system.itb"):
        assert any(file.stat().st_size > 1000 for file in project.glob(name)), name


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="these sources are not in a git repository")
def test_from_a_git_url(tmp_path):
    """The other test boots what a wheel holds. This one shows that such a wheel leaves out no file."""
    installed = Installed(tmp_path, f"git+{ROOT.as_uri()}")
    installed.shell(f"patina check {shlex.quote(str(ROOT / 'composition/packages'))}")

    committed = subprocess.check_output(["git", "ls-tree", "-rz", "--name-only", "HEAD", *SHIPPED], cwd=ROOT)
    wanted = {
        name.removeprefix("composer/") if name.startswith("composer/") else f"patina_rtos/source/{name}"
        for name in committed.decode().split("\0")[:-1]
    }
    with zipfile.ZipFile(*tmp_path.glob("*.whl")) as wheel:
        assert {name for name in wheel.namelist() if name.startswith("patina_rtos/")} == wanted
