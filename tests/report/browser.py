"""Lays reports out in headless Chromium. `make test-report` runs this. Pictures go to build/report."""

import html
import json
import random
import re
import shutil
import subprocess
from itertools import combinations
from pathlib import Path

import pytest

HERE = Path(__file__).parent
PICTURES = HERE.parents[1] / "build" / "report"
NAME = '<img src=x onerror="document.title=1"> & </title>'

#: The report runs no script, so a page around it takes the measurements.
GAUGE = """
<iframe src="report.html" style="width: WIDTHpx; height: 800px" onload="measure(contentDocument)"></iframe>
<pre></pre><script>
function measure(page) {
  const all = selector => [...page.querySelectorAll(selector)];
  const box = item => { const r = item.getBoundingClientRect(); return [r.left, r.top, r.right, r.bottom]; };
  document.querySelector("pre").textContent = JSON.stringify({
    heading: page.querySelector("h1").textContent,
    foreign: all("script, img, link, iframe").length,
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    picture: box(page.querySelector("svg")),
    nodes: all("svg g").map(g => [g.textContent.trim(), box(g.children[0]), box(g.children[1])]),
    arrows: all("svg .arrow").map(box),
  });
}
</script>"""


def chromium(profile, *arguments):
    assert shutil.which("chromium"), "install Debian's chromium package"
    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    # Its sandbox does not start as root, which a container's user often is.
    command = ["chromium", "--headless", "--no-sandbox", *offline, f"--user-data-dir={profile}", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=200).stdout


def three():
    return {
        path.name: path.read_text(encoding="utf-8") for path in (HERE / "plant").iterdir() if path.is_file()
    }


def sensor_node():
    folder = HERE.parents[1] / "composition" / "sensor-node"
    files = {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir() if path.is_file()}
    files["system.toml"] += '[task.sample]\ncomponent = "sampler"\nperiod = "20ms"\nwcet = "50us"\n'
    return files


def unproven():
    source = "int (*volatile hook)(int);\nint walk(int n) { return n ? walk(n - 1) * walk(hook(n)) : 1; }\n"
    script = '[component.stated]\nsources = ["app.c"]\nrecursion.walk = 4\nindirect_calls.walk = []\n'
    script += '[component.silent]\nsources = ["app.c"]\n'
    return {"system.toml": script, "app.c": source + "int main(void) { return walk(!hook); }\n"}


def too_large():
    source = "volatile char samples[70000];\nint main(void) { return samples[1]; }\n"
    return {
        "system.toml": '[system]\nboard = "qemu-mps2-64k"\n[component.app]\nsources = ["app.c"]\n',
        "app.c": source,
    }


def thirty():
    """Ten servers, and twenty periodic clients of which some are chained by channels."""
    dice, files, script = random.Random(1), {}, ""
    servers = [f"service_{index}" for index in range(9)] + ["a_server_with_the_longest_name_"]
    for index, name in enumerate(servers):
        used = dice.sample(servers[:index], min(index, dice.randint(0, 1)))
        files[f"{name}.h"] = f"int {name}_get(void);\n"
        files[f"{name}.c"] = code(used, f"{name}_get", [])
        script += f'[component.{name}]\nsources = ["{name}.c"]\nprovides = ["{name}.h"]\nuses = {used}\n'
    links = [(index, index + 1) for index in range(0, 16, 2)] + [(1, 2), (3, 0)]
    for index in range(20):
        name, used = f"client-{index}", dice.sample(servers, dice.randint(index < 16, 2 * (index < 18)))
        opens = [f'patina_channel_retrieve_send(&end, "to-{b}")' for a, b in links if a == index]
        opens += [f'patina_channel_retrieve_recv(&end, "to-{b}")' for _, b in links if b == index]
        files[f"{name}.c"] = code(used, "main", opens)
        script += f'[component.{name}]\nsources = ["{name}.c"]\nuses = {used}\npriority = {50 - index}\n'
        script += f'[task.{name}]\ncomponent = "{name}"\nperiod = "{5 + index}ms"\nwcet = "600us"\n'
    script += "".join(f'[channel.to-{b}]\nfrom = "client-{a}"\nto = "client-{b}"\n' for a, b in links)
    return files | {"system.toml": script}


def code(servers, function, more):
    includes = "".join(f'#include "{server}.h"\n' for server in servers)
    result = " + ".join(["0", *(f"{server}_get()" for server in servers), *more])
    head = f"#include <patina.h>\n{includes}patina_endpoint_t end;\n"
    return f"{head}int {function}(void) {{ return {result}; }}\n"


def inside(inner, outer):
    return outer[0] <= inner[0] and outer[1] <= inner[1] and inner[2] <= outer[2] and inner[3] <= outer[3]


def apart(a, b):
    return a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]


@pytest.mark.parametrize(
    ("make", "count"), [(too_large, 1), (unproven, 2), (three, 3), (sensor_node, 4), (thirty, 30)]
)
def test_the_page_is_legible(make, count, tmp_path, write, report):
    files = make()
    script = files["system.toml"] + "[system]\n" * ("[system]" not in files["system.toml"])
    files["system.toml"] = script.replace("[system]\n", f"[system]\nname = '{NAME}'\n")
    reported = report(write(tmp_path / "<img src=y> system", files))
    authority, profile = reported.data["authority"], tmp_path / "profile"
    applications = {part["name"] for part in authority["parts"] if part["kind"] == "application"}
    assert len(applications) == count

    for width in (1200, 420):
        gauge = write(reported.folder, {"gauge.html": GAUGE.replace("WIDTH", str(width))}) / "gauge.html"
        output = chromium(profile, "--allow-file-access-from-files", "--dump-dom", gauge.as_uri())
        page = json.loads(html.unescape(re.search(r"<pre>(.*)</pre>", output)[1]))
        assert (page["heading"], page["foreign"], page["overflow"]) == (NAME, 0, 0)
        assert applications <= {name for name, _, _ in page["nodes"]}
        assert all(inside(label, box) and inside(box, page["picture"]) for _, box, label in page["nodes"])
        assert all(apart(a[1], b[1]) for a, b in combinations(page["nodes"], 2))
        assert len(page["arrows"]) == len(authority["links"])
        assert all(inside(arrow, page["picture"]) for arrow in page["arrows"])

    PICTURES.mkdir(parents=True, exist_ok=True)
    picture = [f"--screenshot={PICTURES / f'{count}.png'}", f"--window-size=1200,{3600 + 110 * count}"]
    chromium(profile, *picture, (reported.folder / "report.html").as_uri())
