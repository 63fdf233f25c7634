"""The main jobs at each SIMD level, and beside the machine's own limits."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from case import Case, Goal, Outcome, times
from measure import EXAMPLES, run
from results import Figure
from sampling import DENSE, MAIN, Model, csr, csr_bytes

LIMITS = {
    "write_fresh": "writing to fresh pages",
    "write_warm": "writing to pages in use",
    "copy": "copying",
    "rng": "drawing random bits",
}
# Each level that can be below a machine's best, and the flag that shows that it is.
LEVELS = {"AVX2": "avx512f", "SSE4.2": "avx2", "SSE2": "sse4_2"}


@cache
def rates() -> dict[str, str]:
    """What `time_machine` measures, in bytes a second on all cores."""
    return dict(line.split() for line in run(EXAMPLES / "time_machine").splitlines())


def limits(model: Model) -> Goal:
    """Rows that set the bytes of CSR made in a second beside each limit."""

    def figures(outcome: Outcome) -> Iterator[Figure]:
        ours = csr_bytes(model)() / outcome.ours["rust"].seconds
        for name, work in LIMITS.items():
            limit = float(rates()[name])
            cells = f"{ours / 1e9:.2f} GB/s", f"{limit / 1e9:.1f} GB/s"
            yield Figure(f"its CSR, beside {work}", "rust", *cells, f"{ours / limit:.0%}")

    return figures


def cases(name: str, model: Model, goal: float) -> Iterator[Case]:
    """Only Rust can choose a level. Goals hold from AVX2 up."""
    yield model.to_csr(f"{name}, best SIMD", goals=[times, limits(model)], only=["rust"])
    flags = Path("/proc/cpuinfo").read_text().split()
    for level in (level for level, flag in LEVELS.items() if flag in flags):
        case = csr(f"{name}, {level}", model, goal, only=["rust"])
        case.rust.append(level)
        if level != "AVX2":
            case.peers, case.goals = {}, []
        yield case


CASES = [*cases("n = 10⁶, degree 16", MAIN, 15), *cases("n = 2·10⁴, Beta(2, 5)", DENSE, 30)]
