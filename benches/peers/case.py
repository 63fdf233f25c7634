"""A case is declared once. Its three interfaces and its rows follow from that."""

import json
import sys
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from inputs import Network, flags
from measure import EXAMPLES, HGM, Cost, Timer, made, process, self_timed, typical
from results import INTERFACES, Figure, duration, megabytes

LIBRARIES = ("rust", "python")


class Words:
    """A command as Python takes it, such as `Words("sample", "ba", n=1000, m=8)`."""

    def __init__(self, command: str, *arguments: Any, **options: Any):
        self.command, self.arguments, self.options = command, arguments, options

    def cli(self, extra: dict[str, Any]) -> Timer:
        """The whole process, which must read any network from its file."""
        # The command line has no `read`, so it converts to the cheapest format.
        command = self.command.replace("read", "convert").split()
        arguments, options = [], self.options | extra | {"quiet": True}
        for argument in self.arguments:
            is_network = isinstance(argument, Network)
            arguments.append(argument.path if is_network else argument)
            options |= argument.reading if is_network else {}
        return process(HGM, *command, *arguments, *flags(options))

    def python(self, then: str, loop: bool) -> Timer:
        """The call, with any network in memory."""
        arguments = [
            {"path": a.path, **a.reading} if isinstance(a, Network) else a for a in self.arguments
        ]
        given = [self.command, arguments, self.options, then, loop]
        script = Path(__file__).with_name("time_python.py")
        whole = self_timed(sys.executable, script, lambda: json.dumps(given, default=made))

        def timer(_: bool) -> Cost:
            cost = whole(False)
            return replace(cost, peak=int(cost.answer.split()[1]))

        return timer


@dataclass
class Outcome:
    """What a case took."""

    case: "Case"
    ours: dict[str, Cost]
    peers: dict[str, Cost]
    patience: float


Goal = Callable[[Outcome], Iterator[Figure]]


@dataclass
class Case:
    """One job. The first goal makes its own row, and others may add rows below it."""

    name: str
    words: Words | None
    # An example's name, and its arguments.
    rust: list[Any]
    peers: dict[str, Timer] = field(default_factory=dict)
    goals: list[Goal] = field(default_factory=list)
    # Peers that have been far slower than those, which only `--every-peer` times.
    slower: dict[str, Timer] = field(default_factory=dict)
    only: Collection[str] = tuple(INTERFACES)
    # Flags that only the command line needs.
    cli: dict[str, Any] = field(default_factory=dict)
    # A method that Python calls on the result.
    then: str = ""
    # Whether Python makes the call over and over, as a simulation would.
    loop: bool = False
    large: bool = False
    # The seconds to wait before each round.
    idle: float = 0

    def timer(self, interface: str) -> Timer | None:
        """The timer of an interface, if the case has it."""
        if interface not in self.only:
            return None
        if interface == "rust" and self.rust:
            example, *arguments = self.rust
            # To rayon, 0 threads means all.
            threads = self.words.options.get("threads", 0) if self.words else 0
            program = EXAMPLES / example
            return self_timed("env", f"RAYON_NUM_THREADS={threads}", program, *arguments)
        if interface == "cli" and self.words:
            return self.words.cli(self.cli)
        if interface == "python" and self.words:
            return self.words.python(self.then, self.loop)
        return None

    def measure(
        self, interfaces: Collection[str], patience: float, every_peer: bool
    ) -> list[Figure]:
        """Times our interfaces, and then each peer once for all of them."""

        def costs(timers: dict[str, Timer]) -> dict[str, Cost]:
            return {name: typical(one, patience, self.idle) for name, one in timers.items()}

        ours = costs({name: one for name in interfaces if (one := self.timer(name))})
        if not ours:
            return []
        peers = costs(self.peers | (self.slower if every_peer else {}))
        outcome = Outcome(self, ours, peers, patience)
        figures = (figure for goal in self.goals or [times] for figure in goal(outcome))
        return [replace(figure, case=self.name) for figure in figures]


def spent(cost: Cost) -> str:
    """The time and the peak memory."""
    return f"{duration(cost.seconds)}, {megabytes(cost.peak)}"


def times(outcome: Outcome) -> Iterator[Figure]:
    """A row with no goal."""
    return (Figure("", name, spent(cost)) for name, cost in outcome.ours.items())


def faster(goal: float, judged: Collection[str] = INTERFACES) -> Goal:
    """`goal` times as fast as the fastest peer.

    Where the command line must read a network, the peer is charged for reading it too.
    """

    def figures(outcome: Outcome) -> Iterator[Figure]:
        peer, theirs = min(outcome.peers.items(), key=lambda peer: peer[1].seconds)
        arguments = outcome.case.words.arguments if outcome.case.words else ()
        for name, cost in outcome.ours.items():
            read = [a for a in arguments if isinstance(a, Network) and name == "cli"]
            loading = sum(network.loading().seconds for network in read)
            ratio = (theirs.seconds + loading) / cost.seconds
            is_judged = name in judged
            yield Figure(
                "",
                name,
                spent(cost),
                f"{peer}: {spent(theirs)}",
                f"{ratio:.1f}×" if is_judged else f"({ratio:.1f}×)",
                f"{goal:g}×",
                ratio / goal if is_judged else None,
            )

    return figures


def within(seconds: float, judged: Collection[str] = INTERFACES) -> Goal:
    """A limit on the time."""

    def figures(outcome: Outcome) -> Iterator[Figure]:
        for figure in times(outcome):
            if figure.interface in judged:
                took = outcome.ours[figure.interface].seconds
                figure.result, figure.margin = duration(took), seconds / took
            yield replace(figure, goal=f"under {duration(seconds)}")

    return figures


def memory(limit: Callable[[], float], goal: str) -> Goal:
    """A limit on the peak bytes."""

    def figures(outcome: Outcome) -> Iterator[Figure]:
        for name, cost in outcome.ours.items():
            share = max(cost.peak, 1) / limit()
            cells = megabytes(cost.peak), megabytes(limit()), f"{share:.0%}", goal
            yield Figure("its peak memory", name, *cells, 1 / share)

    return figures


def costs_at_most(goal: float, other: Case, work: Callable[[], float], row: str) -> Goal:
    """At most `goal` times the time of `other`, allowing for `work` times its work."""

    def figures(outcome: Outcome) -> Iterator[Figure]:
        for name, cost in outcome.ours.items():
            if timer := other.timer(name):
                ratio = cost.seconds / typical(timer, outcome.patience).seconds / work()
                cells = other.name, f"{ratio:.2f}×", f"at most {goal:g}×"
                yield Figure(row, name, "", *cells, goal / ratio)

    return figures


def near_rust(outcome: Outcome) -> Iterator[Figure]:
    """Python takes at most 15% longer than Rust."""
    if outcome.ours.keys() >= set(LIBRARIES):
        ratio = outcome.ours["python"].seconds / outcome.ours["rust"].seconds
        cells = "Rust", f"{ratio:.2f}×", "at most 1.15×"
        yield Figure("its time from Python", "python", "", *cells, 1.15 / ratio)
