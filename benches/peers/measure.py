"""Times processes and calls, and takes their peak memory.

An argument of a timer may be a function of nothing. It is called before the clock
starts, so that an input is made only if a chosen case needs it.
"""

import ctypes
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

TARGET = Path(__file__).resolve().parents[2] / "target"
HGM = TARGET / "release" / "hgm"
EXAMPLES = TARGET / "release" / "examples"


@dataclass
class Cost:
    """What some work took, and what it gave."""

    seconds: float
    peak: int
    answer: Any = None


# Does the work once. It takes the peak bytes only if asked, since that costs time.
Timer = Callable[[bool], Cost]


def made(argument: Any) -> Any:
    """The argument's value."""
    return argument() if callable(argument) else argument


def run(*command: Any) -> str:
    """Runs a command, and returns what it prints."""
    return subprocess.check_output([str(made(word)) for word in command], text=True)


def process(*command: Any) -> Timer:
    """Times a whole process. GNU time leaves this one's memory out of the peak."""

    def timer(with_peak: bool) -> Cost:
        words = [made(word) for word in command]
        with tempfile.NamedTemporaryFile() as peak:
            wrapper = ["time", "-f%M", "-o", peak.name] if with_peak else []
            start = time.perf_counter()
            output = run(*wrapper, *words)
            seconds = time.perf_counter() - start
            return Cost(seconds, 1024 * int(peak.read() or 0), output)

    return timer


def self_timed(*command: Any) -> Timer:
    """Runs a process that prints its own seconds first."""

    def timer(with_peak: bool) -> Cost:
        cost = process(*command)(with_peak)
        return replace(cost, seconds=float(cost.answer.split()[0]))

    return timer


def reset_peak() -> int:
    """Gives back free memory, and returns the bytes from which the peak starts anew."""
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    return own_peak()


def own_peak() -> int:
    """The peak bytes of this process."""
    status = Path("/proc/self/status").read_text()
    return 1024 * int(status.partition("VmHWM:")[2].split()[0])


def call(work: Callable[..., Any], *arguments: Any, **keywords: Any) -> Timer:
    """Times a call, without freeing its result.

    The peak is what the call adds, which leaves out memory that an allocator had kept.
    """

    def timer(with_peak: bool) -> Cost:
        values = [made(argument) for argument in arguments]
        named = {name: made(value) for name, value in keywords.items()}
        before = reset_peak() if with_peak else 0
        start = time.perf_counter()
        answer = work(*values, **named)
        seconds = time.perf_counter() - start
        return Cost(seconds, own_peak() - before if with_peak else 0, answer)

    return timer


def scaled(timer: Timer, factor: float) -> Timer:
    """The time of `factor` times as much work."""

    def scaled_timer(with_peak: bool) -> Cost:
        cost = timer(with_peak)
        return Cost(factor * cost.seconds, cost.peak)

    return scaled_timer


def typical(timer: Timer, patience: float, idle: float = 0) -> Cost:
    """The median of the rounds that fit in `patience` seconds, after one to warm up.

    If that one takes five times the patience, it is the only one. Each round waits `idle`
    seconds first.
    """
    time.sleep(idle)
    first = timer(True)
    times: list[float] = []
    end = time.perf_counter() + patience
    while first.seconds < 5 * patience and time.perf_counter() < end:
        time.sleep(idle)
        times.append(timer(False).seconds)
    return replace(first, seconds=statistics.median(times or [first.seconds]))
