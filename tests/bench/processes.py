"""Runs a program and measures it."""
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass


@dataclass
class Result:
    seconds: float
    mebibytes: float
    output: str = ''
    errors: str = ''


def run(command, keep_output=False):
    """None if the command fails. GNU time gives the peak memory, as a child of Python would start with Python's."""
    with tempfile.NamedTemporaryFile('r') as peak:
        start = time.perf_counter()
        done = subprocess.run(['/usr/bin/time', '-f', '%M', '-o', peak.name, *command], stdin=subprocess.DEVNULL,
                              stdout=subprocess.PIPE if keep_output else subprocess.DEVNULL, stderr=subprocess.PIPE,
                              text=True, errors='replace', check=False)
        seconds = time.perf_counter() - start
        return None if done.returncode else Result(seconds, int(peak.read()) / 1024, done.stdout, done.stderr)


def medians(commands, runs):
    """Runs the commands in turn, so that a busy spell on the machine slows them all alike."""
    rounds = [[run(command) for command in commands] for _ in range(runs)]
    return [Result(statistics.median(r.seconds for r in results), statistics.median(r.mebibytes for r in results))
            if all(results) else None for results in zip(*rounds)]
