"""A board on QEMU's restricted network, with a test that sends frames of its own."""

import contextlib
import queue
import re
import socket
import struct
import threading
import time
from ipaddress import IPv4Address

from patina_rtos import forwarding, frames, qemu

PATIENCE = 40
SYN, RESET, ACK = 0x02, 0x04, 0x10


class Board:
    def __init__(self, to_board, from_board, monitor):
        self.to_board, self.from_board, self.monitor = to_board, from_board, monitor
        to_board.settimeout(PATIENCE)
        self.lines, self.packets = [], queue.Queue()

    def listen(self):
        reassembly = frames.Reassembly()
        with contextlib.suppress(EOFError, OSError):
            while True:
                if packet := reassembly.add(frames.receive(self.from_board)):
                    self.packets.put(packet)

    def await_line(self, text, count=1):
        deadline = time.monotonic() + PATIENCE
        while sum(text in line for line in self.lines) < count:
            assert time.monotonic() < deadline, (text, self.lines[-20:])
            time.sleep(0.01)

    def await_packet(self, target, protocol):
        while True:
            packet = self.packets.get(timeout=PATIENCE)
            if (packet.target, packet.protocol) == (IPv4Address(target), protocol):
                return packet.data

    def send(self, *all_frames):
        for frame in all_frames:
            frames.send(self.to_board, frame)

    def set_link(self, state):
        for controller in ("cadence_gem.0", "lan9118.0"):
            self.tell_qemu(f"set_link {controller} {state}")

    def tell_qemu(self, command):
        self.monitor.sendall(command.encode() + b"\n")


@contextlib.contextmanager
def running(system, image, forwards, realtime):
    """The test's frames go past QEMU's own stack, which does not survive them."""
    with contextlib.ExitStack() as stack:
        user = stack.enter_context(forwarding.network(system, forwards))
        arguments, fds, ends = (
            [re.sub("^user,", "user,id=host,", each) for each in user.arguments],
            [*user.fds],
            [],
        )
        for name in ("to_board", "from_board", "monitor"):
            near, far = map(stack.enter_context, socket.socketpair())
            arguments += ["-chardev", f"socket,id={name},fd={far.fileno()}"]
            fds.append(far.fileno())
            ends.append(near)
        arguments += [
            "-object",
            "filter-redirector,id=in,netdev=host,queue=tx,indev=to_board",
            "-mon",
            "monitor",
        ]
        arguments += ["-object", "filter-mirror,id=out,netdev=host,queue=rx,outdev=from_board"]
        board = Board(*ends)
        options = {"on_line": board.lines.append, "on_remark": print, "realtime": realtime, "timeout": 500}
        options["network"] = qemu.Attachment(arguments, fds)
        emulator = threading.Thread(target=qemu.boot, args=(image.elf, system.board), kwargs=options)
        emulator.start()
        threading.Thread(target=board.listen, daemon=True).start()
        try:
            yield board
        finally:
            board.tell_qemu("quit")
            emulator.join()
            board.from_board.shutdown(socket.SHUT_RDWR)
            print(*board.lines[-40:], sep="\n")


def introduction(source, target):
    """An ARP request, from which the board learns where to answer."""
    own = frames.ETHERNET_HEADER[6:12]
    body = own + IPv4Address(source).packed + bytes(6) + IPv4Address(target).packed
    return frames.ETHERNET_HEADER[:12] + bytes.fromhex("0806 0001 0800 0604 0001") + body


def packet(source, target, protocol, data, identity=0):
    """Its frames, with a right checksum if it is long enough to have one."""
    source, target = IPv4Address(source), IPv4Address(target)
    at = {socket.IPPROTO_ICMP: 2, socket.IPPROTO_TCP: 16, socket.IPPROTO_UDP: 6}.get(protocol, len(data))
    if at + 2 <= len(data):
        ends = source.packed + target.packed + struct.pack("!HH", protocol, len(data))
        total = frames.checksum(
            ends * (protocol != socket.IPPROTO_ICMP) + data[:at] + bytes(2) + data[at + 2 :]
        )
        data = data[:at] + total.to_bytes(2) + data[at + 2 :]
    return list(frames.of_packet(frames.Packet(source, target, protocol, data), identity))


def segment(ports, flags, sequence=0, acknowledged=0, window=8192, size=None, data=b""):
    """`size` is the option for the longest segment."""
    options = b"" if size is None else struct.pack("!BBH", 2, 4, size)
    length = (5 + len(options) // 4) << 4
    return (
        struct.pack("!HHIIBBHI", *ports, sequence, acknowledged % 2**32, length, flags, window, 0)
        + options
        + data
    )


def datagram(ports, data):
    return struct.pack("!HHHH", *ports, 8 + len(data), 0) + data


def hostile_frames(random, target, port):
    """Without end: SYNs, pings, fragments, nonsense and frames of every length, many of them damaged."""
    while True:
        source, ports = (
            str(IPv4Address(target) + random.randrange(100, 130)),
            (random.randrange(1024, 65536), port),
        )
        filling = random.randbytes(random.choice([0, 50, 300, 4000, 9000]))
        protocol, data = random.choice([
            (socket.IPPROTO_TCP, segment(ports, SYN, size=random.randrange(1600))),
            (socket.IPPROTO_TCP, segment(ports, random.randrange(256), data=filling[:99])),
            (socket.IPPROTO_UDP, datagram((ports[0], random.choice([port, 68])), filling)),
            (socket.IPPROTO_ICMP, b"\x08" + bytes(random.choice([7, 1400, 3000]))),
            (random.randrange(256), random.randbytes(random.randrange(60))),
        ])  # fmt: skip
        if data and random.random() < 0.3:
            at = random.randrange(min(len(data), 28))
            data = data[:at] + random.randbytes(1) + data[at + 1 : random.choice([at + 1, len(data)])]
        made = [*packet(source, target, protocol, data, random.randrange(4)), introduction(source, target)]
        for frame in random.sample(made, random.randint(1, len(made))):
            if random.random() < 0.2:
                at = random.randrange(12, 34)
                frame = bytearray(frame[:at] + random.randbytes(1) + frame[at + 1 :])
                if frame[12:14] == frames.ETHERNET_HEADER[12:]:
                    frame[24:26] = frames.checksum(bytes(frame[14:24] + frame[26:34])).to_bytes(2)
            length = random.choice([len(frame)] * 12 + [14, 15, 33, 1515, 1519, 2000, 4000])
            yield bytes(frame[:length].ljust(length, b"\xa5"))
