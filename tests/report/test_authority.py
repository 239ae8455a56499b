import re
import shutil
from html.parser import HTMLParser
from pathlib import Path

import pytest

from patina_rtos.cli import main

PLANT = Path(__file__).parent / "plant"


@pytest.fixture(scope="module")
def plant(report):
    return report(PLANT)


def harms(part, key, party):
    return {(harm[party], harm["kind"]) for harm in part[key]}


def test_invocations_are_those_of_the_image(plant):
    assert (plant.status, plant.data["version"]) == (0, 1)
    edges = {(i["client"], i["server"], i["function"]) for i in plant.data["authority"]["invocations"]}
    assert {("control", "store", "store_put"), ("procmgr", "constructor", "constructor_reset")} <= edges
    assert ("control", "store", "store_erase") not in edges
    assert "timermgr" not in {server for _, server, _ in edges}


def test_memory_and_devices(plant):
    def access(name):
        return {area["what"]: area["access"] for area in plant.part(name)["memory"]}

    assert [access(name).get("region status") for name in ("driver", "control", "store")] == [
        "write",
        "read",
        None,
    ]
    assert access("driver")["DMA memory of gem0"] == "write"
    assert (access("store")["its code"], access("store")["its constants"]) == ("execute", "read")
    assert [device["name"] for device in plant.part("driver")["devices"]] == ["gem0", "ttc0"]
    assert plant.part("control")["devices"] == []


def test_harm_and_trust(plant):
    assert harms(plant.part("store"), "can_harm", "victim") == {("control", "service"), ("control", "time")}
    assert harms(plant.part("control"), "can_harm", "victim") == {("driver", "data")}
    assert ("kernel", "memory") in harms(plant.part("driver"), "can_harm", "victim")
    trusted = {name for name, _ in harms(plant.part("store"), "must_trust", "attacker")}
    assert {"driver", "kernel", "sched"} <= trusted
    assert trusted.isdisjoint({"control", "chanmgr"})


def test_unused_rights_and_dma_are_pointed_out(plant):
    unused = {(u["component"], u["right"], u["granted"]) for u in plant.data["authority"]["unused"]}
    assert unused == {
        ("driver", "drive ttc0", True),
        ("control", "call store_erase in store", False),
        ("control", "drive gpio", False),
        ("store", "open region status", False),
    }
    assert "system.toml:7: warning: 'driver' drives gem0, a DMA master" in plant.errors


def test_memory_adds_up(plant):
    memory = plant.data["memory"]
    parts = {part["name"]: part for part in memory["parts"]}
    assert (parts["driver"]["quota"], parts["store"]["quota"]) == (1 << 20, 0)
    assert parts["driver"]["buffers"] >= 64 << 10
    assert memory["shared"] == 3 * 4096
    # The kernel and the image end on a MiB, and each of a part's four pieces on a page.
    assert 0 < memory["padding"] < (2 << 20) + 4 * 4096 * len(parts)
    assert (plant.folder / "system.bin").stat().st_size < memory["used"] < memory["board"]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def test_names_and_paths_stay_text(tmp_path, write, report):
    name, source = "<script>alert(1)</script> {{ 7*7 }}", "<img src=x> & ü.c"
    script = f"[system]\nname = '{name}'\n[component.app]\nsources = ['{source}']\n"
    code = "int (*volatile pointer)(void);\nint main(void) { return pointer() + 1; }\n"
    reported = report(write(tmp_path / "<i>a b", {"system.toml": script, source: code}))
    page = Page(reported.folder / "report.html")
    assert page.tags.isdisjoint({"script", "img", "i", "link"})
    assert name in page.text
    assert re.search(f"indirect call at .*<i>a b/{re.escape(source)}:2", page.text)


def test_a_mistake_leaves_no_old_report(plant, tmp_path, write, capsys):
    old = Path(shutil.copy(plant.folder / "report.html", tmp_path))
    assert main(["report", str(write(tmp_path, {"system.toml": "[task.a]\n"})), "--out", str(tmp_path)]) == 2
    assert "needs the key 'period'" in capsys.readouterr().err
    assert not old.exists()
