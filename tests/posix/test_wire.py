"""The Ethernet drivers and the stack, against a test that stands on the wire."""

import contextlib
import itertools
import random
import socket
import struct
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from patina_rtos.compose import build_system
from patina_rtos.forwarding import Forward, free_port
from patina_rtos.script import load_system

BOARD, STRANGER, NAME_SERVER = "192.0.2.7", "192.0.2.99", "192.0.2.53"
TCP, UDP = socket.IPPROTO_TCP, socket.IPPROTO_UDP


class Peer:
    def __init__(self, wires, board, stream_port, datagram_port):
        self.wires, self.board = wires, board
        self.streams, self.datagrams = ("127.0.0.1", stream_port), ("127.0.0.1", datagram_port)

    def connect(self):
        return socket.create_connection(self.streams, timeout=self.wires.PATIENCE)

    def ask(self, question):
        with socket.socket(type=socket.SOCK_DGRAM) as asker:
            asker.settimeout(0.5)
            asker.connect(self.datagrams)
            for _ in range(2 * self.wires.PATIENCE):
                asker.send(question)
                with contextlib.suppress(TimeoutError):
                    return asker.recv(9000)
        raise AssertionError("no answer")

    def order(self, text):
        self.send(STRANGER, UDP, self.wires.datagram((5000, 7), text.encode()))

    def restart(self, name):
        """The order can be lost in the load."""
        for _ in range(self.wires.PATIENCE):
            self.order(f"restart {name}")
            time.sleep(0.5)
            if f"[echo] restart {name}" in self.board.lines:
                return
        raise AssertionError("no restart")

    def send(self, source, protocol, data):
        self.board.send(*self.wires.packet(source, BOARD, protocol, data))

    def check_echo(self, stream, size, meanwhile=lambda: None):
        data, back = random.Random(size).randbytes(size), b""
        with ThreadPoolExecutor(1) as pool:
            pool.submit(stream.sendall, data)
            while len(back) < size:
                before, back = len(back), back + stream.recv(size)
                assert len(back) > before
                if before < size // 4 <= len(back):
                    meanwhile()
        assert back == data

    def check_service(self):
        for size in (0, 1, 1472, 4096):
            assert self.ask(b"\xee" * size) == b"\xee" * size
        with self.connect() as stream:
            self.check_echo(stream, 100_000)


def survive_hostile_frames(peer, count):
    for frame in itertools.islice(peer.wires.hostile_frames(random.Random(1), BOARD, 7), count):
        peer.board.send(frame)
        time.sleep(0.0002)  # so that most get past the controller
    peer.check_service()


def survive_half_open_connections(peer):
    wires = peer.wires
    peer.board.send(wires.introduction(STRANGER, BOARD))
    for port in range(2000, 2100):
        peer.send(STRANGER, TCP, wires.segment((port, 9 if port % 2 else 7), wires.SYN))
        while peer.board.await_packet(STRANGER, TCP)[2:4] != port.to_bytes(2):
            pass
    peer.check_service()


def survive_a_devious_peer(peer):
    """It opens with no window, changes the size of segments later, and takes little at a time."""
    wires, ports = peer.wires, (4000, 7)

    def answer():
        while (data := peer.board.await_packet(STRANGER, TCP))[2:4] != ports[0].to_bytes(2):
            pass
        return int.from_bytes(data[4:8]), int.from_bytes(data[8:12]), data[(data[12] >> 4) * 4 :]

    peer.send(STRANGER, TCP, wires.segment(ports, wires.SYN, window=0, size=1460))
    first = answer()[0] + 1
    for turn, (window, size) in enumerate([(0, None), (10, 1), (10, 1460), (4000, 8)]):
        peer.send(
            STRANGER, TCP, wires.segment(ports, wires.ACK, 1 + 600 * turn, first, window, size, b"d" * 600)
        )
        while answer()[1] < 1 + 600 * (turn + 1):
            pass
    peer.send(STRANGER, TCP, wires.segment(ports, wires.RESET, 2401))
    peer.check_service()


def ignore_forged_sources(peer):
    for source in ("127.0.0.1", BOARD):
        peer.send(source, UDP, peer.wires.datagram((5000, 7), b"restart net"))
    peer.check_service()
    assert sum("listening" in line for line in peer.board.lines) == 1


def resolve_a_name(peer):
    peer.board.send(peer.wires.introduction(NAME_SERVER, BOARD), peer.wires.introduction(STRANGER, BOARD))
    peer.order("resolve broker.test")
    question = peer.board.await_packet(NAME_SERVER, UDP)
    assert b"\x06broker\x04test" in question
    record = struct.pack("!HHHIH4B", 0xC00C, 1, 1, 60, 4, 198, 51, 100, 4)
    answer = question[8:10] + bytes.fromhex("8180 0001 0001 0000 0000") + question[20:] + record
    peer.send(NAME_SERVER, UDP, peer.wires.datagram((53, int.from_bytes(question[:2])), answer))
    assert peer.board.await_packet(STRANGER, UDP)[8:] == b"198.51.100.4"


def keep_connections(peer):
    def pull_the_cable():
        peer.board.set_link("off")
        peer.board.await_line("the link is down")
        peer.board.set_link("on")

    with peer.connect() as stream:
        peer.check_echo(stream, 200_000, pull_the_cable)
        peer.check_echo(stream, 200_001, lambda: peer.restart("ethernet"))


def carry_on_after_the_stack(peer):
    with peer.connect() as stream:
        peer.check_echo(stream, 1000)
        peer.restart("net")
        peer.board.await_line("listening", 2)
        with contextlib.suppress(ConnectionResetError):
            stream.sendall(b"to the old run")
            assert stream.recv(100) == b""
    peer.check_service()


@pytest.mark.parametrize("board_name", ["qemu-zynq", pytest.param("qemu-mps2", marks=pytest.mark.thorough)])
def test_the_network_outlasts_its_wire_and_its_parts(board_name, wires, is_full, tmp_path):
    system = load_system(Path(__file__).with_name("wire"), board_name)
    forwards = [Forward(free_port(), 7), Forward(free_port(socket.SOCK_DGRAM), 7, is_udp=True)]
    with wires.running(system, build_system(system, tmp_path), forwards, realtime=True) as board:
        board.await_line("listening")
        board.await_line(f"the address is {BOARD}")
        peer = Peer(wires, board, *(forward.host_port for forward in forwards))
        peer.check_service()
        for trial in (
            resolve_a_name,
            ignore_forged_sources,
            survive_a_devious_peer,
            survive_half_open_connections,
        ):
            trial(peer)
        keep_connections(peer)
        survive_hostile_frames(peer, 200_000 if is_full else 3000)
        carry_on_after_the_stack(peer)
    assert [line for line in board.lines if "fault" in line or "FAILED" in line] == []
