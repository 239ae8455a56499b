"""Pinned source, from a registry that is a folder here, and the bill of materials."""

import base64
import hashlib
import http.server
import io
import json
import os
import shutil
import tarfile
import threading

import pytest

from patina_rtos.cli import main
from patina_rtos.licences import is_known_expression
from patina_rtos.package import outside

SCRIPT = (
    '[component.app]\nsources = ["app.c"]\nlibraries = ["answer"]\n[library.answer]\npackage = "./answer"\n'
)
MANIFEST = """
version = 1
description = "Answers"
[source]
registry = "pypi"
name = "patina-test-answer"
version = "1.2"
sha256 = "{}"
licence = "MIT"
folder = "c"
[library]
sources = ["$source/*.c"]
include = ["$source"]
"""
FILES = {"top/c/answer.c": "int answer(void) { return 42; }\n", "top/c/answer.h": "int answer(void);\n"}


@pytest.fixture
def publish(project, monkeypatch):
    """Puts an archive into the registry, and pins it."""
    registry = project.folder.parent / "registry"
    registry.mkdir()
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(registry))
    monkeypatch.setattr(outside, "cache_dir", lambda: project.folder.parent / "fetched")
    project.write("app.c", "#include <answer.h>\nint main(void) { return answer(); }\n")
    project.write("system.toml", SCRIPT)

    def run(files=FILES, pinned=None):
        path = registry / "patina_test_answer-1.2.tar.gz"
        trap = f"open({str(project.folder / 'ran')!r}, 'w')"
        with tarfile.open(path, "w:gz") as archive:
            for name, text in (files | {"top/setup.py": trap}).items():
                member = tarfile.TarInfo(name)
                member.size = len(text)
                archive.addfile(member, io.BytesIO(text.encode()))
        digest = hashlib.sha256(path.read_bytes()).hexdigest()
        project.write("answer/package.toml", MANIFEST.format(pinned or digest))
        return registry, digest

    return run


def test_fetched_once_then_built_without_the_registry(project, publish, patina):
    registry, digest = publish()
    said = patina("fetch")
    assert "patina: fetching patina-test-answer 1.2 from pypi" in said
    shutil.rmtree(registry)
    assert "fetching" not in patina("run", status=42)
    assert not (project.folder / "ran").exists()

    patina("build", "--out", "out")
    bill = json.loads((project.folder / "out/sbom.spdx.json").read_text())
    packages = {package["name"]: package for package in bill["packages"]}
    assert packages.keys() >= {"my project", "app", "answer", "patina-rtos", "picolibc", "libgcc"}
    pinned = packages["patina-test-answer"]
    assert (pinned["versionInfo"], pinned["licenseDeclared"]) == ("1.2", "MIT")
    assert pinned["checksums"] == [{"algorithm": "SHA256", "checksumValue": digest}]
    image = hashlib.sha256((project.folder / "out/system.elf").read_bytes()).hexdigest()
    assert packages["my project"]["checksums"][0]["checksumValue"] == image
    assert [file["fileName"] for file in bill["files"]] == ["./app.c", "./answer/$source/answer.c"]
    related = {each["relatedSpdxElement"] for each in bill["relationships"]}
    assert related == {each["SPDXID"] for each in bill["packages"] + bill["files"]}

    project.write("app.c", "?")
    patina("build", "--out", "out", status=2)
    assert not (project.folder / "out/sbom.spdx.json").exists()


def test_an_own_copy_needs_no_registry_and_claims_no_version(project, publish, patina):
    shutil.rmtree(publish()[0])
    project.write("my copy/answer.c", "int answer(void) { return 7; }\n")
    project.write("my copy/answer.h", "int answer(void);\n")
    project.write("system.toml", SCRIPT + 'source = "my copy"')
    assert "fetching" not in patina("run", status=7)
    patina("build", "--out", "out")
    bill = json.loads((project.folder / "out/sbom.spdx.json").read_text())
    [copy] = [package for package in bill["packages"] if package["name"] == "patina-test-answer"]
    assert "versionInfo" not in copy and "own copy" in copy["comment"]


def test_a_library_that_nobody_names_fetches_nothing(project, publish, capsys):
    publish()
    assert main(["fetch", ".", "--set", "component.app.libraries=[]"]) == 0
    assert capsys.readouterr() == ("my project needs no outside source\n", "")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"pinned": "0" * 64}, f"the manifest pins {'0' * 64}, but patina_test_answer-1.2.tar.gz has the"),
        ({"files": FILES | {"top/../../../escaped": "x"}}, "leads out of it"),
    ],
)
def test_a_wrong_archive_leaves_nothing_in_the_cache(project, publish, arguments, words):
    publish(**arguments)
    [said] = project.mistakes(SCRIPT)
    assert (
        said.startswith("answer/package.toml:3: cannot use patina-test-answer 1.2 from pypi")
        and words in said
    )
    assert [path.name for path in (project.folder.parent / "fetched/sources").iterdir()] == [".lock"]


def test_without_the_registry_the_message_says_what_to_do(project, publish):
    next(publish()[0].iterdir()).unlink()
    [said] = project.mistakes(SCRIPT)
    assert "pip says: No matching distribution" in said and 'source = "FOLDER"' in said


def test_a_mirror_that_needs_a_password(project, publish, monkeypatch):
    [archive] = publish()[0].iterdir()

    class Mirror(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            is_known = self.headers["Authorization"] == f"Basic {base64.b64encode(b'team:word').decode()}"
            is_page = self.path.endswith("/")
            self.send_response(200 if is_known else 401)
            self.send_header("Content-Type", "text/html" if is_page else "application/gzip")
            self.end_headers()
            self.wfile.write(f'<a href="{archive.name}">it</a>'.encode() if is_page else archive.read_bytes())

    with http.server.HTTPServer(("127.0.0.1", 0), Mirror) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for name in ("PIP_NO_INDEX", "PIP_FIND_LINKS", "PIP_EXTRA_INDEX_URL", "PIP_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("PIP_CONFIG_FILE", "/dev/null")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("PIP_INDEX_URL", f"http://team:word@127.0.0.1:{server.server_port}/simple")
        try:
            [source] = project.load(SCRIPT).libraries["answer"].sources
        finally:
            server.shutdown()
    assert source.read_text() == FILES["top/c/answer.c"]


def test_only_what_spdx_knows_is_declared_as_a_licence():
    known = ["MIT", "MIT-0", "(MIT OR Apache-2.0) AND Zlib", "GPL-3.0-or-later WITH GCC-exception-3.1"]
    others = ["Proprietary", "BSD", "LicenseRef-Acme", "(MIT", "MIT OR", "MIT WITH Zlib", "MIT Zlib", "MITx"]
    assert [text for text in (*known, *others) if is_known_expression(text)] == known


def test_the_image_does_not_hold_the_path_of_the_cache(project, publish, patina):
    publish(FILES | {"top/c/answer.c": "#include <stdio.h>\nint answer(void) { return !puts(__FILE__); }\n"})
    project.write("app.c", "#include <answer.h>\nint main(void) { answer(); }\n")
    assert "[app] answer/answer.c\n" in patina("run")


def test_a_source_that_is_damaged_in_the_cache_is_fetched_again(project, publish):
    registry, _ = publish()
    [source] = project.load(SCRIPT).libraries["answer"].sources
    for damage in (source.unlink, lambda: source.write_text("edited")):
        damage()
        project.load(SCRIPT)
        assert source.read_text() == FILES["top/c/answer.c"]

    shutil.rmtree(registry)
    os.utime(source, (1, 1))  # as in a cache that was copied to a machine without a network
    project.load(SCRIPT)
