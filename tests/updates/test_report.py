"""`patina report` judges a slot by its rights, and says what can still reach a sealed component."""

import json

import pytest

SCRIPT = """
[system]
update_keys = ["release.pub"]

[component.control]
sources = ["idle.c"]
priority = 30
[task.control]
component = "control"
period = "10ms"
wcet = "1ms"

[component.app]
sources = ["idle.c"]
slot = { code = "32K", data = "8K" }
sealed = true
max_priority = 40
devices = ["uart1"]

[component.vault]
sources = ["heap.c"]
sealed = true

[component.plain]
sources = ["heap.c"]
updates = ["app"]

[component.master]
sources = ["master.c"]
devices = ["engine"]

[device.engine]
address = 0x43C00000
size = "4K"
dma = true
"""
SOURCES = {
    "idle.c": "int main(void) { return 0; }",
    "heap.c": "#include <stdlib.h>\nvoid *volatile kept;\nint main(void) { kept = malloc(8); }",
    "master.c": '#include <patina.h>\npatina_device_t d;\nint main() { patina_device_open(&d, "engine"); }',
}


@pytest.fixture(scope="module")
def report(command, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    for name, text in {"system.toml": SCRIPT, **SOURCES}.items():
        (folder / name).write_text(text)
    command("keygen", "release", cwd=folder)

    def run(*settings):
        command("report", ".", "--out", "out", *(f"--set={each}" for each in settings), cwd=folder)
        data = json.loads((folder / "out/report.json").read_bytes())
        data["parts"] = {part["name"]: part for part in data["authority"]["parts"]}
        data["messages"] = [finding["message"] for finding in data["findings"]]
        return data

    return run


def test_a_slot_counts_with_all_its_rights(report):
    unbounded = report()
    assert [device["name"] for device in unbounded["parts"]["app"]["devices"]] == ["uart1"]
    assert any("'app' can be updated at priority 30 or above" in each for each in unbounded["messages"])
    assert not [each for each in unbounded["authority"]["unused"] if each["component"] == "app"]
    assert "'plain' may update app, but never does, so it gets no capability" in unbounded["messages"]
    assert unbounded["parts"]["slotmgr"]["kind"] == "system"
    app = next(part for part in unbounded["memory"]["parts"] if part["name"] == "app")
    assert app["data"] == 8 << 10 and app["buffers"] >= 64 << 10 and unbounded["memory"]["padding"] >= 0

    (task,) = report("component.app.budget=1ms", "component.app.period=10ms")["deadlines"]["tasks"]
    assert task["bound"] > 3_000_000 and "the trials of updates" in json.dumps(task)


def test_only_the_kernel_a_bus_master_and_the_writer_reach_what_is_sealed(report):
    data = report()

    def reaching(name):
        return {harm["attacker"] for harm in data["parts"][name]["must_trust"] if harm["kind"] == "memory"}

    assert reaching("plain") == {"kernel", "master", "constructor", "capmgr"}
    assert reaching("vault") == reaching("slotmgr") == {"kernel", "master"}
    assert reaching("app") == {"kernel", "master", "slotmgr"}
    assert sorted(each for each in data["messages"] if " is sealed" in each) == [
        "'app' is sealed, but 'master' can reach all memory by DMA",
        "'app' is sealed, but 'slotmgr' can replace its code with any other",
        "'vault' is sealed, but 'master' can reach all memory by DMA",
    ]
