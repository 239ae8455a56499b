"""patina bench"""

import contextlib
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from pathlib import Path

from rich.console import Console
from rich.progress import Progress, TimeElapsedColumn

from patina_rtos import images
from patina_rtos.bench import linux, network, profile, report, scripts, suite, trace
from patina_rtos.bench.log import Measurement, read_log
from patina_rtos.bench.results import Results, Samples, read_results, summarise
from patina_rtos.bench.rows import CYCLE_BARS, NETWORK_ROWS, ROWS
from patina_rtos.bench.variants import CROWDS, FEATURES, VARIANTS, rows_of
from patina_rtos.board import DEFAULT_BOARD, Board, load_board
from patina_rtos.commands import check
from patina_rtos.commands.run import seconds
from patina_rtos.compose import build_system
from patina_rtos.diagnostics import CompositionError, Diagnostic, Where, did_you_mean, quote
from patina_rtos.script import load_system

_MOST_SAMPLES = 1_000_000
_MEASURE = object()  # --linux without a file
_CUT_OFF = 1

# What each way of working can take, beside --out. The first that applies counts.
_TAKES = {
    "from_log": {"compare"},
    "profile": {"board", "crowd", "variants"},
    "network": {"rows", "samples", "board", "compare", "timeout"},
    "script": {"board", "compare", "timeout", "set"},
}
_SUITE = {"rows", "samples", "variants", "load", "crowd", "linux", "board", "compare", "timeout"}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("script", metavar="SCRIPT", nargs="?", type=Path, help="a system that uses <patina/measure.h>")
    add("--out", metavar="DIR", type=Path, default=Path("build/bench"), help="default: build/bench")
    add("--rows", metavar="A,B", type=_any_rows, help=f"only these of: {', '.join(ROWS | NETWORK_ROWS)}")
    add("--network", action="store_true", help="measure the network's rows, in place of the suite's")
    add("--samples", metavar="N", type=_count, help=f"for each row; default: up to {suite.SAMPLES}")
    add(
        "--variants",
        metavar="A,B",
        type=_variants,
        help=f"repeat the rows only in these of: {', '.join(VARIANTS)}; default: {', '.join(FEATURES)}",
    )
    add("--load", action="store_true", help="repeat the rows beside hostile, less urgent components")
    add("--crowd", action="store_true", help="repeat the rows among many sleepers and timers")
    add(
        "--linux",
        metavar="FILE",
        nargs="?",
        const=_MEASURE,
        type=Path,
        help="add Linux, or a kept linux.json",
    )
    add("--compare", metavar="OLD.json", type=Path, help="show what changed since these results")
    add("--profile", metavar="A,B", type=_rows, help="list one sample's instructions and modelled cycles")
    add("--board", metavar="B", help="measure on this emulated board, or build an image for this real one")
    check.add_override_argument(parser)
    add("--from-log", metavar="FILE", type=Path, help="report on a capture of a board's console")
    add(
        "--timeout",
        metavar="SECONDS",
        type=seconds,
        help=f"for each boot; default: {suite.DEFAULT_TIMEOUT:g}",
    )


def _chosen(text: str, kind: str, known: Collection[str]) -> list[str]:
    names = text.replace(",", " ").split()
    for name in names or [""]:
        if name not in known:
            hint = did_you_mean(name, known) or f"choose from {', '.join(known)}"
            raise ArgumentTypeError(f"there is no {kind} {quote(name)}; {hint}")
    return [name for name in known if name in names]


def _rows(text: str) -> list[str]:
    return _chosen(text, "row", ROWS)


def _any_rows(text: str) -> list[str]:
    rows = _chosen(text, "row", ROWS | NETWORK_ROWS)
    if ROWS.keys() & rows and NETWORK_ROWS.keys() & rows:
        raise ArgumentTypeError(f"measure {', '.join(NETWORK_ROWS)} apart from the other rows")
    return rows


def _variants(text: str) -> list[str]:
    return _chosen(text, "variant", VARIANTS)


def _count(text: str) -> int:
    with contextlib.suppress(ValueError):
        if 1 <= int(text) <= _MOST_SAMPLES:
            return int(text)
    raise ArgumentTypeError(f"{quote(text)} is not a whole number from 1 to {_MOST_SAMPLES}")


def _refuse(message: str) -> CompositionError:
    return CompositionError(Diagnostic(None, message))


def _check_combination(options: Namespace) -> None:
    def spelt(option: str) -> str:
        return "SCRIPT" if option == "script" else f"--{option.replace('_', '-')}"

    if options.set and not options.script:
        raise _refuse("--set needs a SCRIPT")
    if options.rows and options.network and options.rows[0] in ROWS:
        raise _refuse(f"--network has only the rows {', '.join(NETWORK_ROWS)}")
    given = [option for option in (*_TAKES, *sorted(_SUITE)) if getattr(options, option)]
    if given and given[0] in _TAKES:
        for other in given[1:]:
            if other not in _TAKES[given[0]]:
                raise _refuse(f"{spelt(other)} does not go with {spelt(given[0])}")


def run(options: Namespace) -> int:
    options.network |= bool(options.rows and options.rows[0] in NETWORK_ROWS)
    _check_combination(options)
    old = read_results(options.compare) if options.compare else None
    options.out = options.out.absolute()
    options.out.mkdir(parents=True, exist_ok=True)
    board = load_board(options.board or DEFAULT_BOARD)
    if options.profile:
        return _profile(options, board)
    if options.network and not board.benchmarked_in_qemu:
        raise _refuse(f"the network's rows need an emulated board, which {board.name} is not")
    if not board.benchmarked_in_qemu:
        return _build_for_board(options, board)

    if options.from_log:
        measurement = read_log(options.from_log)
        conditions = f" ({measurement.variant})" if measurement.variant not in (None, "plain") else ""
        results = _results(measurement, f"the log {options.from_log.name}{conditions}")
        runs = {"plain": measurement.series}
    elif options.network:
        with _progress() as progress:
            measurement, results, runs = _run_network(options, board, progress)
    elif options.script:
        with _progress() as progress:
            measurement, results, runs = _run_script(options, progress)
    else:
        rows = options.rows or scripts.rows_on(board)
        _check_suite(options, rows, board)
        with _progress() as progress:
            measurement, results, runs = _run_suite(options, rows, board, progress)

    if old and old.unit != results.unit:
        print(
            f"patina: no comparison: {options.compare} counts {old.unit}, not {results.unit}", file=sys.stderr
        )
        old = None
    report.show(results, old)
    print(Where(report.write(options.out, results, runs, old, of_suite=measurement.variant is not None)))
    if results.incomplete:
        print(f"patina: {results.incomplete}; the report holds only the complete series", file=sys.stderr)
    return _CUT_OFF if results.incomplete else 0


def _progress() -> Progress:
    columns = (*Progress.get_default_columns()[:3], TimeElapsedColumn())
    return Progress(*columns, console=Console(stderr=True), redirect_stdout=False)


@contextlib.contextmanager
def _task(progress: Progress, title: str) -> Iterator[Callable[[], None]]:
    task = progress.add_task(title, total=None)
    yield lambda: progress.advance(task)
    progress.update(task, total=1, completed=1)


def _results(measurement: Measurement, source: str) -> Results:
    rows = measurement.statistics()
    return Results(
        version=1, unit=measurement.unit, source=source, incomplete=measurement.incomplete, rows=rows
    )


_Outcome = tuple[Measurement, Results, dict[str, Samples]]


def _run_script(options: Namespace, progress: Progress) -> _Outcome:
    system = load_system(options.script, options.board, options.set)
    if not system.board.benchmarked_in_qemu:
        raise _refuse(
            f"the script is for board {system.board.name}; choose it, or an emulated one, with --board"
        )
    with _task(progress, "Measuring") as advance:
        image = build_system(system, options.out / "work/script")
        timeout = options.timeout or suite.DEFAULT_TIMEOUT
        measurement = suite.collect(
            system, image, options.out / "console.log", on_series=advance, timeout=timeout
        )
    return measurement, _results(measurement, f"system {system.name} in QEMU"), {"plain": measurement.series}


def _run_network(options: Namespace, board: Board, progress: Progress) -> _Outcome:
    rows, timeout = options.rows or list(NETWORK_ROWS), options.timeout or suite.DEFAULT_TIMEOUT
    with _task(progress, "Measuring") as advance:
        measurement = network.measure(
            rows, options.samples, options.board or DEFAULT_BOARD, options.out, advance, timeout
        )
    return (
        measurement,
        _results(measurement, f"the network's rows on {board.name}"),
        {"plain": measurement.series},
    )


def _check_variant(variant: str, rows: list[str], board: Board) -> None:
    """Of one that the user has named."""
    if not scripts.share_out(rows, board, variant):
        message = f"variant {quote(variant)} has none of these rows"
        raise CompositionError(Diagnostic(None, message, f"it has {', '.join(rows_of(variant))}"))


def _named_variants(options: Namespace) -> list[str]:
    return list(
        dict.fromkeys([*(options.variants or ()), *["load"] * options.load, *["crowd"] * options.crowd])
    )


def _check_suite(options: Namespace, rows: list[str], board: Board) -> None:
    """Before anything is built."""
    for variant in ("plain", *_named_variants(options)):
        _check_variant(variant, rows, board)
    if options.linux and board.cpu != "cortex-a9":
        raise _refuse(f"--linux measures a Cortex-A9, and board {board.name} has a {board.cpu}")


def _run_suite(options: Namespace, rows: list[str], board: Board, progress: Progress) -> _Outcome:
    board_name = options.board or DEFAULT_BOARD
    wanted = {*_named_variants(options), *(options.variants or FEATURES), *(CROWDS if options.crowd else ())}

    def measure(variant: str) -> Measurement:
        with _task(progress, f"Measuring: {variant}") as advance:
            timeout = options.timeout or suite.DEFAULT_TIMEOUT
            return suite.measure(rows, options.samples, variant, board_name, options.out, advance, timeout)

    baseline = None
    if options.linux:  # First, as it is the most likely to fail.
        with _task(progress, "Linux"):
            baseline = (
                linux.measure_once() if options.linux is _MEASURE else linux.read_baseline(options.linux)
            )
        baseline.write(options.out / "linux.json")
    with _task(progress, "Tracing"):
        traces = _traces_if_any(options, rows, board_name)

    measurement = measure("plain")
    results, runs = (
        _results(measurement, f"the benchmark suite on {board.name}"),
        {"plain": measurement.series},
    )
    for name, traced in traces.items():
        results.rows[name].kernel_entries = traced.kernel_entries
        results.rows[name].address_space_switches = traced.address_space_switches
        results.rows[name].modelled_cycles = traced.price.total()
        results.rows[name].cycle_bar = CYCLE_BARS[board.cpu].get(name)
    for variant in VARIANTS[1:]:
        if variant in wanted and scripts.share_out(rows, board, variant):
            varied = measure(variant)
            runs[variant] = varied.series
            results.add(variant, varied.statistics())
    if baseline:
        runs["linux"] = {name: samples for name, samples in baseline.samples().items() if name in rows}
        results.linux = summarise(runs["linux"])
    return measurement, results, runs


def _traces_if_any(options: Namespace, rows: list[str], board_name: str) -> dict[str, trace.Trace]:
    timeout = options.timeout or suite.DEFAULT_TIMEOUT
    try:
        return trace.trace_rows(rows, options.out / "work", "plain", board_name, timeout)
    except trace.TraceFailed as error:
        cause = error.diagnostics[0].message
        warning = f"warning: the results will lack entries and switches, and modelled cycles: {cause}"
        print(Diagnostic(None, warning), file=sys.stderr)
        return {}


def _profile(options: Namespace, board: Board) -> int:
    if not board.benchmarked_in_qemu:
        raise _refuse(f"--profile needs an emulated board, which {board.name} is not")
    out, board_name = options.out, options.board or DEFAULT_BOARD
    variants = _named_variants(options) or ["plain"]
    for variant in variants:
        _check_variant(variant, options.profile, board)
        if variant == "load":
            raise _refuse("--profile lists one sample, and under load no sample is like another")
    for variant in variants:
        mark = f"-{variant}" if options.variants and variant != "plain" else ""
        for row, traced in trace.trace_rows(options.profile, out / "work", variant, board_name).items():
            summary, listing = profile.describe(row + mark, traced)
            path = out / f"profile-{row}{mark}.txt"
            path.write_text(listing, encoding="utf-8")
            print(f"{summary}\n\nEvery instruction: {Where(path)}\n")
    return 0


def _build_for_board(options: Namespace, board: Board) -> int:
    variant, *others = _named_variants(options) or ["plain"]
    if options.linux or options.compare or others:
        raise _refuse("--board only builds one image: it takes no --linux or --compare, and one variant")
    if options.script:
        systems = {"script": load_system(options.script, options.board, options.set)}
    else:
        # The device that interrupts may have no clock, and an access to it could then hang the bus.
        rows = options.rows or [name for name in scripts.rows_on(board) if name != "interrupt"]
        _check_variant(variant, rows, board)
        systems = suite.suite_systems(rows, options.samples, variant, options.board)
    for stem, system in systems.items():
        out = options.out / stem if len(systems) > 1 else options.out
        images.remove_images(out)
        print(Where(build_system(replace(system, board=replace(board, cycle_counter=True)), out).elf))
        for path in (
            [images.write_hex(board, out)] if board.chip.flash else images.write_uboot_images(board, out)
        ):
            print(Where(path))
    print("Boot it, save the console to a file, and give that to `patina bench --from-log`.", file=sys.stderr)
    return 0
