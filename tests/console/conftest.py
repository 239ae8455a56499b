import fcntl
import os
import re
import select
import subprocess
import sys
import termios
import time

import pyte
import pytest

PATIENCE_SECONDS = 180


class Terminal:
    """`patina` on a pseudo-terminal of 80 columns, and what a person would see there."""

    def __init__(self, *arguments):
        self._keyboard, self._line = os.openpty()
        os.set_blocking(self._keyboard, False)
        self.first_modes = self.modes
        self.screen = pyte.Screen(80, 200)
        self._stream, self.received = pyte.ByteStream(self.screen), b""
        self.process = subprocess.Popen(
            [sys.executable, "-m", "patina_rtos", *map(str, arguments)],
            stdin=self._line,
            stdout=self._line,
            stderr=self._line,
            env={name: value for name, value in os.environ.items() if name != "NO_COLOR"} | {"TERM": "xterm"},
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )

    @property
    def modes(self):
        return termios.tcgetattr(self._line)

    def _row(self, y):
        cells = self.screen.buffer[y]
        return "".join(cells[x].data for x in range(max(cells, default=-1) + 1)).rstrip()

    @property
    def rows(self):
        """Down to the cursor's."""
        return [self._row(y) for y in range(self.screen.cursor.y + 1)]

    def colour_of(self, words):
        return self.screen.buffer[next(y for y, row in enumerate(self.rows) if words in row)][0].fg

    def _receive(self, patience):
        if select.select([self._keyboard], [], [], patience)[0]:
            data = os.read(self._keyboard, 1 << 16)
            self.received += data
            self._stream.feed(data)

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert time.monotonic() < deadline, "\n".join(self.rows)
            has_ended = self.process.poll() is not None
            self._receive(0.02)
            assert not has_ended or select.select([self._keyboard], [], [], 0)[0] or condition(), "\n".join(
                self.rows
            )

    def shows(self, pattern):
        self.until(lambda: any(re.search(pattern, row) for row in self.rows))

    def rests_at(self, row, column=None):
        """Waits until this is the last row, with the cursor there or else at its end."""
        wanted = (row.rstrip(), len(row) if column is None else column)
        self.until(lambda: (self._row(self.screen.cursor.y), self.screen.cursor.x) == wanted)

    def clear(self):
        """All but the last row."""
        last, column = self.rows[-1], self.screen.cursor.x
        self.screen.reset()
        self.screen.draw(last)
        self.screen.cursor.x = column

    def paste(self, data):
        while data:
            self._receive(0)
            if select.select([], [self._keyboard], [], 0.02)[1]:
                data = data[os.write(self._keyboard, data) :]

    def type(self, text):
        """A byte at a time."""
        for byte in text.encode():
            self.paste(bytes([byte]))
            self._receive(0.002)

    def status(self):
        self.until(lambda: self.process.poll() is not None)
        self._receive(0)
        return self.process.returncode

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self._keyboard)
        os.close(self._line)


@pytest.fixture
def terminal():
    opened = []

    def start(*arguments):
        opened.append(Terminal(*arguments))
        return opened[-1]

    yield start
    for each in opened:
        each.close()
