"""Stands between GDB and QEMU's stub, and lets GDB reach every component's memory.

QEMU sees only what the stopped code may see. But no two components share an address, so an access that
QEMU refuses can be tried in physical memory, or in the other page tables. in_gdb.py says where those are.
"""

import contextlib
import re
import select
import socket
from collections.abc import Iterator, Sequence

from patina_rtos.abi import ABI, PAGE, SECTION

_MESSAGE = re.compile(rb"\$([^#]*)#..|(\x03)", re.DOTALL)
_ACCESS = re.compile(rb"(?:m([0-9a-f]+),([0-9a-f]+))|(?:M([0-9a-f]+),([0-9a-f]+):([0-9a-f]*))")
_TABLES = re.compile(rb"Qpatina\.tables:([0-9a-f]+(?:,[0-9a-f]+)*)")
_INTERRUPT, _FAILED = b"\x03", b"E14"

# The short-descriptor format.
_ROOT_TYPE, _ROOT_TABLE, _PAGE_PRESENT = 0x3, 0x1, 0x2


class _Peer:
    """One end of GDB's remote protocol. A stream loses nothing, so nothing is sent twice."""

    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self._unread = b""

    def send(self, packet: bytes) -> None:
        framed = packet if packet == _INTERRUPT else b"$%s#%02x" % (packet, sum(packet) % 256)
        self.connection.sendall(framed)

    def receive(self) -> Iterator[bytes]:
        """The packets that one read completes."""
        if not (data := self.connection.recv(1 << 16)):
            raise ConnectionResetError
        self._unread += data
        while message := _MESSAGE.search(self._unread):
            self._unread = self._unread[message.end() :]
            if not message[2]:
                self.connection.sendall(b"+")
            yield message[2] or message[1]

    def ask(self, packet: bytes) -> bytes:
        self.send(packet)
        while not (replies := list(self.receive())):
            pass
        return replies[-1]


class Relay:
    def __init__(self, qemu: socket.socket, memory: Sequence[range]) -> None:
        self._qemu, self._memory = _Peer(qemu), memory
        self._tables: list[int] = []

    def serve(self, connection: socket.socket) -> None:
        """Until either side hangs up."""
        gdb = _Peer(connection)
        with connection, contextlib.suppress(ConnectionError):
            while True:
                ready, _, _ = select.select([connection, self._qemu.connection], [], [])
                if self._qemu.connection in ready:
                    for packet in self._qemu.receive():
                        gdb.send(packet)
                if connection in ready:
                    for packet in gdb.receive():
                        self._take(packet, gdb)

    def end_qemu(self) -> None:
        """A running QEMU takes the first byte that it gets as an order to stop."""
        with contextlib.suppress(ConnectionError):
            self._qemu.send(_INTERRUPT)
            self._qemu.send(b"k")

    def _take(self, packet: bytes, gdb: _Peer) -> None:
        if tables := _TABLES.fullmatch(packet):
            self._tables = [int(table, 16) & -ABI["SPACE_ROOT_BYTES"] for table in tables[1].split(b",")]
            gdb.send(b"OK")
        elif access := _ACCESS.fullmatch(packet):
            reply = self._qemu.ask(packet)
            if reply == _FAILED:
                address, length = (
                    int(field, 16) for field in (access[1] or access[3], access[2] or access[4])
                )
                reply = self._access_elsewhere(address, length, access[5])
            gdb.send(reply)
        else:
            self._qemu.send(packet)

    def _access_elsewhere(self, address: int, length: int, written: bytes | None) -> bytes:
        """Data is in hexadecimal. A read may come back short."""
        self._qemu.ask(b"Qqemu.PhyMemMode:1")
        read, done = b"", 0
        while done < length and (physical := self._translate(address + done)) is not None:
            count = min(length - done, PAGE - physical % PAGE)
            if written is None:
                read += self._qemu.ask(b"m%x,%x" % (physical, count))
            else:
                self._qemu.ask(b"M%x,%x:%s" % (physical, count, written[2 * done : 2 * (done + count)]))
            done += count
        self._qemu.ask(b"Qqemu.PhyMemMode:0")
        return (read or _FAILED) if written is None else b"OK" if done == length else _FAILED

    def _translate(self, address: int) -> int | None:
        # The kernel's addresses are physical ones, and with an MPU so are all.
        if any(address in bank for bank in self._memory):
            return address
        for table in self._tables if address >= ABI["USER_START"] else ():
            entry = self._word(table + address // SECTION * 4)
            if entry & _ROOT_TYPE == _ROOT_TABLE:
                page = self._word((entry & -ABI["SPACE_TABLE_BYTES"]) + address % SECTION // PAGE * 4)
                if page & _PAGE_PRESENT:
                    return page & -PAGE | address % PAGE
        return None

    def _word(self, physical: int) -> int:
        return int.from_bytes(bytes.fromhex(self._qemu.ask(b"m%x,4" % physical).decode()), "little")
