"""patina bench"""

import statistics
from argparse import ArgumentParser, Namespace
from pathlib import Path

from patina_rtos.bench import profile, suite, trace
from patina_rtos.bench.rows import ROWS
from patina_rtos.build import build_system


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--rows", type=lambda text: text.split(","), default=list(ROWS))
    parser.add_argument("--samples", type=int, default=10000)
    parser.add_argument("--out", type=Path, default=Path("build/bench"))
    parser.add_argument("--profile", type=lambda text: text.split(","))


def run(options: Namespace) -> int:
    out = options.out.absolute()
    if options.profile:
        for row, found in trace.trace_rows(options.profile, out / "work/plain").items():
            summary, listing = profile.describe(row, found)
            (out / f"profile-{row}.txt").write_text(listing)
            print(f"{summary}\n\nEvery instruction: {out / f'profile-{row}.txt'}\n")
        return 0
    system = suite.suite_system(options.rows, options.samples)
    measurement = suite.collect(system, build_system(system, out / "work/plain"), out / "console.log")
    for name, values in measurement.series.items():
        print(f"{name:24}{statistics.median_low(values):8}{max(values):8}  bar {ROWS[name].bar or '-'}")
    return 0
