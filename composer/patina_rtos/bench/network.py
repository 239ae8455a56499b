"""The network's rows, each beside the same code in one component. This process is the other end."""

import contextlib
import socket
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from patina_rtos import forwarding
from patina_rtos.abi import numbers
from patina_rtos.bench import suite
from patina_rtos.bench.log import Measurement
from patina_rtos.bench.results import Samples
from patina_rtos.bench.rows import LINKED, NETWORK_ROWS
from patina_rtos.compose import build_system
from patina_rtos.model import System
from patina_rtos.paths import SOURCE_ROOT
from patina_rtos.script import load_system

SAMPLES = 50

_FOLDER = SOURCE_ROOT / "bench/network"
_TRAFFIC = numbers("bench/network/traffic.h")
_PATIENCE_S = 0.5


def systems(board: str, samples: int) -> dict[str, System]:
    """By what the names of their rows end in. The linked one takes the other's driver and device."""
    isolated, linked = (load_system(_FOLDER / name, board) for name in ("isolated.toml", "linked.toml"))
    defines = {"SAMPLES": str(samples), "INSTRUCTION_NS": str(1 << suite.icount_shift(isolated.board))}
    driver, whole = isolated.components["ethernet"], linked.components["traffic"]
    controller = (source for source in driver.sources if source.name != "ethernet.c")
    defines["DEVICE"] = f'"{driver.devices[0]}"'
    whole = replace(whole, sources=(*whole.sources, *controller), devices=driver.devices)
    return {
        ending: replace(
            system,
            components={**system.components, "traffic": replace(user, defines={**user.defines, **defines})},
        )
        for ending, system, user in (("", isolated, isolated.components["traffic"]), (LINKED, linked, whole))
    }


def _be_the_peer(stream_port: int, datagram_port: int, is_over: threading.Event) -> None:
    """The board ends each connection once it has its samples."""
    with contextlib.suppress(ConnectionError), socket.create_connection(("127.0.0.1", stream_port)) as stream:
        while not is_over.is_set():
            stream.sendall(bytes(1 << 16))
    with contextlib.suppress(ConnectionError), socket.create_connection(("127.0.0.1", stream_port)) as stream:
        while stream.recv(1 << 16):
            pass
    with socket.socket(type=socket.SOCK_DGRAM) as asker:
        asker.settimeout(_PATIENCE_S)
        while not is_over.is_set():
            asker.sendto(bytes(_TRAFFIC["DATAGRAM_BYTES"]), ("127.0.0.1", datagram_port))
            with contextlib.suppress(TimeoutError):
                asker.recv(_TRAFFIC["DATAGRAM_BYTES"])


def _collect(
    system: System, out: Path, stem: str, on_series: Callable[[], None], timeout: float
) -> Measurement:
    image = build_system(system, out / "work" / stem)
    ports, is_over = (forwarding.free_port(), forwarding.free_port(socket.SOCK_DGRAM)), threading.Event()
    forwards = [
        forwarding.Forward(port, _TRAFFIC["PORT"], is_udp)
        for port, is_udp in zip(ports, (False, True), strict=True)
    ]
    peer = threading.Thread(target=_be_the_peer, args=(*ports, is_over), daemon=True)

    awaited = ["the address is", "listening"]  # in either order

    def start_peer(line: str) -> None:
        for news in [news for news in awaited if news in line]:
            awaited.remove(news)
            if not awaited:
                peer.start()

    try:
        with forwarding.network(system, forwards) as network:
            log = out / f"console-{stem}.log"
            return suite.collect(
                system, image, log, on_series=on_series, on_line=start_peer, timeout=timeout, network=network
            )
    finally:
        is_over.set()


def measure(
    rows: Sequence[str],
    samples: int | None,
    board: str,
    out: Path,
    on_series: Callable[[], None],
    timeout: float,
) -> Measurement:
    series: Samples = {}
    for ending, system in systems(board, samples or SAMPLES).items():
        measurement = _collect(system, out, f"network{ending}", on_series, timeout)
        series |= {row + ending: values for row, values in measurement.series.items()}
    names = (row + ending for row in NETWORK_ROWS if row in rows for ending in ("", LINKED))
    return replace(measurement, series={name: series[name] for name in names})
