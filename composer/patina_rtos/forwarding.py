"""An emulated network that leads nowhere but to some ports of 127.0.0.1."""

import contextlib
import re
import select
import socket
import struct
import threading
from argparse import ArgumentTypeError
from collections.abc import Iterator, Sequence
from ipaddress import IPv4Address, IPv4Interface
from typing import NamedTuple

from patina_rtos import frames
from patina_rtos.diagnostics import CompositionError, Diagnostic, quote
from patina_rtos.model import Instance, System
from patina_rtos.qemu import Attachment

_LOOPBACK = "127.0.0.1"
#: What QEMU's DHCP server gives out first.
_USUAL = IPv4Interface("10.0.2.15/24")
_PORTS = range(1, 1 << 16)
_HTTP_PORTS = (80, 8000, 8080)


class Forward(NamedTuple):
    host_port: int
    guest_port: int
    is_udp: bool = False

    @classmethod
    def parse(cls, text: str) -> "Forward":
        found = re.fullmatch(
            r"(?:127\.0\.0\.1:)?(\d{1,5})(?::(\d{1,5}))?(?:/(tcp|udp))?", text.strip().lower()
        )
        if found and int(found[1]) in _PORTS and int(found[2] or found[1]) in _PORTS:
            return cls(int(found[1]), int(found[2] or found[1]), found[3] == "udp")
        raise ArgumentTypeError(
            f"{quote(text)} is not two ports from 1 to 65535, as in 8080:80 or 5353:53/udp"
        )

    @property
    def protocol(self) -> str:
        return "UDP" if self.is_udp else "TCP"

    def __str__(self) -> str:
        place = f"{_LOOPBACK}:{self.host_port}"
        is_web = not self.is_udp and self.guest_port in _HTTP_PORTS
        place = f"http://{place}/" if is_web else place
        return f"{place} leads to {self.protocol} port {self.guest_port} of the board"


def _stack(system: System) -> Instance | None:
    """The shipped one, if it has a driver."""
    instances = (each.instance for each in system.components.values() if each.servers)
    return next(
        (each for each in instances if each and each.package.is_shipped and each.package.name == "net"), None
    )


def doubts(system: System, forwards: Sequence[Forward]) -> Iterator[str]:
    if stack := _stack(system):
        given = (rights["listen"] for rights in stack.access.values())
        ports = {port for each in given if isinstance(each, tuple) for port in each}
        closed = (each.guest_port for each in forwards if each.guest_port not in ports)
        yield from (f"no component may listen on port {port}" for port in dict.fromkeys(closed))
    elif not any(component.devices for component in system.components.values()):
        yield "no component drives an Ethernet controller"


def _addresses(system: System) -> tuple[IPv4Interface, IPv4Address, IPv4Address]:
    """The board's, the host's, and one that QEMU wants for a name server."""
    options = stack.options if (stack := _stack(system)) else {}
    if options.get("address", "dhcp") == "dhcp":
        return _USUAL, _USUAL.network[2], _USUAL.network[3]
    own = IPv4Interface(options["address"])
    if not 4 <= own.network.prefixlen <= 29:
        raise CompositionError(Diagnostic(None, f"--forward: QEMU needs a prefix from /4 to /29, not {own}"))
    routers = [IPv4Address(options["gateway"])] if options["gateway"] else []
    candidates = (*routers, *(own.network[index] for index in (1, 2, 3)))
    host, names, *_ = dict.fromkeys(each for each in candidates if each in own.network and each != own.ip)
    return own, host, names


def free_port(kind: int = socket.SOCK_STREAM) -> int:
    with socket.socket(type=kind) as probe:
        probe.bind((_LOOPBACK, 0))
        return int(probe.getsockname()[1])


def _bind(forward: Forward) -> socket.socket:
    port = socket.socket(type=socket.SOCK_DGRAM if forward.is_udp else socket.SOCK_STREAM)
    port.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, not forward.is_udp)
    try:
        port.bind((_LOOPBACK, forward.host_port))
    except OSError as error:
        port.close()
        message = f"--forward: cannot take {forward.protocol} port {forward.host_port}: {error.strerror}"
        raise CompositionError(Diagnostic(None, message, "choose another")) from None
    return port


class _DatagramRelay:
    """QEMU's restricted network drops all UDP that the guest sends, answers too. So this stands on the same
    wire as the host's address, and lets the guest answer those ports that have sent to it."""

    def __init__(
        self, wire: socket.socket, ports: dict[socket.socket, int], guest: IPv4Address, host: IPv4Address
    ) -> None:
        self._wire, self._ports, self._guest, self._host = wire, ports, guest, host
        self._askers: dict[tuple[int, int], socket.socket] = {}  # by the guest's port and their own
        self._reassembly, self._identity = frames.Reassembly(), 0

    def run(self) -> None:
        """Until the wire is shut."""
        with contextlib.suppress(ConnectionError, EOFError):
            while True:
                for source in select.select([self._wire, *self._ports], [], [])[0]:
                    self._pass_out() if source is self._wire else self._pass_in(source)

    def _pass_in(self, port: socket.socket) -> None:
        data, (address, asker) = port.recvfrom(frames.LONGEST_DATAGRAM)
        if address != _LOOPBACK:
            return
        self._askers[self._ports[port], asker] = port
        self._identity += 1
        datagram = struct.pack("!HHHH", asker, self._ports[port], 8 + len(data), 0) + data
        for frame in frames.of_packet(
            frames.Packet(self._host, self._guest, socket.IPPROTO_UDP, datagram), self._identity
        ):
            frames.send(self._wire, frame)

    def _pass_out(self) -> None:
        packet = self._reassembly.add(frames.receive(self._wire))
        if (
            packet
            and (packet.target, packet.protocol) == (self._host, socket.IPPROTO_UDP)
            and len(packet.data) >= 8
        ):
            own, asker, length = struct.unpack_from("!HHH", packet.data)
            if port := self._askers.get((own, asker)):
                with contextlib.suppress(OSError):  # It is UDP.
                    port.sendto(packet.data[8:length], (_LOOPBACK, asker))


@contextlib.contextmanager
def network(system: System, forwards: Sequence[Forward]) -> Iterator[Attachment]:
    own, host, names = _addresses(system)
    user = f"user,restrict=on,ipv6=off,net={own.network},host={host},dns={names},dhcpstart={own.ip}"
    with contextlib.ExitStack() as stack:
        datagram_ports, seen = {}, set()
        for forward in dict.fromkeys(forwards):
            if (forward.host_port, forward.is_udp) in seen:
                raise CompositionError(
                    Diagnostic(None, f"--forward: port {forward.host_port} is given twice")
                )
            seen.add((forward.host_port, forward.is_udp))
            if forward.is_udp:
                datagram_ports[stack.enter_context(_bind(forward))] = forward.guest_port
            else:
                _bind(forward).close()  # QEMU's own refusal would not say why.
                user += f",hostfwd=tcp:{_LOOPBACK}:{forward.host_port}-{own.ip}:{forward.guest_port}"
        if not datagram_ports:
            yield Attachment(("-nic", user))
            return

        wire, qemus_end = map(stack.enter_context, socket.socketpair())
        relay = threading.Thread(target=_DatagramRelay(wire, datagram_ports, own.ip, host).run, daemon=True)
        relay.start()
        stack.callback(relay.join)
        stack.callback(wire.shutdown, socket.SHUT_RDWR)
        fd = qemus_end.fileno()
        yield Attachment(("-net", "nic", "-net", user, "-net", f"socket,fd={fd}"), (fd,))
