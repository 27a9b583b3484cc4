"""Drives the viewer on a pseudo-terminal."""
import fcntl
import os
import pty
import select
import signal
import struct
import termios
import time
from dataclasses import dataclass

# The viewer ends each frame that has no statement pending with this, the end of synchronized output.
FRAME_END = b'\x1b[?2026l'
PROGRESS = b'Working'
LONGEST_WAIT = 300


@dataclass
class Reply:
    answered: float  # seconds until the result, or a sign of progress
    finished: float


class Viewer:
    def __init__(self, command, columns, lines):
        self.start = time.perf_counter()
        self.pid, self.terminal = pty.fork()
        if self.pid == 0:
            fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack('4H', lines, columns, 0, 0))
            os.execve(command[0], command, {'TERM': 'xterm-256color', 'LANG': 'C.UTF-8'})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        os.kill(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)
        os.close(self.terminal)

    def wait(self):
        answered, received = None, b''
        while FRAME_END not in received:
            if not select.select([self.terminal], [], [], LONGEST_WAIT)[0]:
                raise TimeoutError('the viewer finished no frame')
            received = received[-len(FRAME_END):] + os.read(self.terminal, 1 << 16)
            if not answered and (PROGRESS in received or FRAME_END in received):
                answered = time.perf_counter() - self.start
        return Reply(answered, time.perf_counter() - self.start)

    def press(self, key):
        # A late frame would be taken for this key's. The pause is also about that of a held-down key.
        while select.select([self.terminal], [], [], 0.02)[0]:
            os.read(self.terminal, 1 << 16)
        self.start = time.perf_counter()
        os.write(self.terminal, key.encode())
        return self.wait()
