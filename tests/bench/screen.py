"""Drives the viewer on a pseudo-terminal."""
import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios
import time
from dataclasses import dataclass

# The viewer ends each frame that has no statement pending with this, the end of synchronized output.
FRAME_END = b'\x1b[?2026l'
# Only changed cells are sent, so a count of matches so far may come as just "49+".
PROGRESS = re.compile(rb'Working|searching|\d\+')
LONGEST_WAIT = 300


@dataclass
class Reply:
    answered: float  # seconds until the result, or a sign of progress
    finished: float


class Viewer:
    def __init__(self, command, columns, lines):
        self.terminal, device = pty.openpty()
        fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack('4H', lines, columns, 0, 0))
        self.start = time.perf_counter()
        self.process = subprocess.Popen(command, stdin=device, stdout=device, stderr=device,
                                        env={'TERM': 'xterm-256color', 'LANG': 'C.UTF-8'})
        os.close(device)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.terminal)

    def wait(self):
        answered, received = None, b''
        while FRAME_END not in received:
            if not select.select([self.terminal], [], [], LONGEST_WAIT)[0]:
                raise TimeoutError('the viewer finished no frame')
            received = received[-len(FRAME_END):] + os.read(self.terminal, 1 << 16)
            if not answered and (PROGRESS.search(received) or FRAME_END in received):
                answered = time.perf_counter() - self.start
        return Reply(answered, time.perf_counter() - self.start)

    def press(self, key):
        # A late frame would be taken for this key's. The pause is also about that of a held-down key.
        while select.select([self.terminal], [], [], 0.02)[0]:
            os.read(self.terminal, 1 << 16)
        self.start = time.perf_counter()
        os.write(self.terminal, key.encode())
        return self.wait()
