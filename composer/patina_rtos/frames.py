"""Ethernet frames with IPv4 packets in them, as they cross a socket of QEMU's."""

import socket
import struct
from collections.abc import Iterator
from ipaddress import IPv4Address
from typing import NamedTuple

LONGEST_DATAGRAM = 65507
#: To everyone, from a local address, with an IPv4 packet.
ETHERNET_HEADER = bytes.fromhex("ffffffffffff 020000000002 0800")

_HEADER = struct.Struct("!BBHHHBBH4s4s")
_FRAGMENT_BYTES = 1480
_MORE_FRAGMENTS = 0x2000


class Packet(NamedTuple):
    source: IPv4Address
    target: IPv4Address
    protocol: int
    data: bytes


def send(wire: socket.socket, frame: bytes) -> None:
    wire.sendall(len(frame).to_bytes(4) + frame)


def receive(wire: socket.socket) -> bytes:
    def exactly(count: int) -> bytes:
        data = b""
        while len(data) < count:
            if not (part := wire.recv(count - len(data))):
                raise EOFError
            data += part
        return data

    return exactly(int.from_bytes(exactly(4)))


def checksum(data: bytes) -> int:
    return -int.from_bytes(data + b"\0" * (len(data) % 2)) % 0xFFFF


def of_packet(packet: Packet, identity: int = 0) -> Iterator[bytes]:
    for offset in range(0, max(len(packet.data), 1), _FRAGMENT_BYTES):
        part = packet.data[offset : offset + _FRAGMENT_BYTES]
        place = offset // 8 | _MORE_FRAGMENTS * (offset + len(part) < len(packet.data))
        fields = (0x45, 0, _HEADER.size + len(part), identity & 0xFFFF, place, 64, packet.protocol)
        ends = (packet.source.packed, packet.target.packed)
        yield ETHERNET_HEADER + _HEADER.pack(*fields, checksum(_HEADER.pack(*fields, 0, *ends)), *ends) + part


class Reassembly:
    """Of fragments that come in order, as one sender's do on a wire."""

    def __init__(self) -> None:
        self._identity, self._data = 0, b""

    def add(self, frame: bytes) -> Packet | None:
        """Gives the packet that this frame completes."""
        body = frame[len(ETHERNET_HEADER) :]
        if frame[12:14] != ETHERNET_HEADER[12:] or len(body) < _HEADER.size:
            return None
        version, _, length, identity, place, _, protocol, _, source, target = _HEADER.unpack_from(body)
        offset = place % _MORE_FRAGMENTS * 8
        if offset and (identity, offset) != (self._identity, len(self._data)):
            return None
        self._identity, self._data = identity, self._data[:offset] + body[version % 16 * 4 : length]
        return (
            None
            if place & _MORE_FRAGMENTS
            else Packet(IPv4Address(source), IPv4Address(target), protocol, self._data)
        )
