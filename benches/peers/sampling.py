"""The hierarchical model, beside NetworKit's fastest generators."""

from collections.abc import Callable
from functools import cache
from typing import Any

import networkit as nk
import numpy as np
from case import (
    LIBRARIES,
    Case,
    Goal,
    Words,
    costs_at_most,
    faster,
    memory,
    near_rust,
    times,
    within,
)
from inputs import File, output, sample, table
from measure import TARGET, Timer, call, self_timed

NETWORKIT = TARGET / "peers" / "bin" / "networkit"
# The command line's way to a symmetric CSR. It also has to write that out.
AS_CSR = {"format": "npz", "output": "/dev/null"}
AS_BIN = {"format": "bin", "output": "/dev/null"}


class Model:
    """A model as `hgm sample` and `time_csr` take it."""

    def __init__(self, rust: list[Any], *name: str, **options: Any):
        self.rust, self.name, self.options = rust, name, options
        self.edges = cache(lambda: int(sample(*name, **options)["edges"]))
        self.degrees = table(self._degrees)

    def _degrees(self) -> Any:
        """The whole-number expected degrees that NetworKit takes in place of θ.

        Zeros are left out: given many, it allocates until memory runs out.
        """
        sample(*self.name, **self.options, theta_out=(path := output("txt")()))
        theta = np.loadtxt(path)
        degrees = np.round(theta * theta.sum())
        return degrees[degrees > 0]

    def words(self, **more: Any) -> Words:
        """The words that sample it on the CPU."""
        return Words("sample", *self.name, **self.options, seed=1, backend="cpu", **more)

    def to_csr(self, name: str, threads: int = 0, **more: Any) -> Case:
        """The case that samples it into memory."""
        words = self.words(**({"threads": threads} if threads else {}))
        rust = ["time_csr", self.options.get("n", 10**6), 1, *self.rust]
        return Case(name, words, rust, cli=AS_CSR, **more)

    def to_file(self, name: str, path: File | None = None, **more: Any) -> Case:
        """The case that streams a Beta model to a file, or else as `bin` to nowhere."""
        words = self.words(output=path) if path else self.words(**AS_BIN)
        rust = ["write", self.options["n"], self.rust[1], words.options["output"]]
        return Case(name, words, ["time_commands", *rust], **more)


def beta_law(nodes: int, degree: float, alpha: float = 2) -> str:
    """The Beta law that gives a mean degree."""
    return f"beta:{alpha},{alpha * ((nodes - 1) / degree) ** 0.5 - alpha}"


def sparse(nodes: float, degree: float, alpha: float = 2) -> Model:
    """θ ~ Beta(α, β), with β from the mean degree."""
    law = beta_law(int(nodes), degree, alpha)
    return Model(["law", law], n=int(nodes), alpha=alpha, mean_degree=degree)


def dense(nodes: float) -> Model:
    """θ ~ Beta(2, 5), of density 8%."""
    return Model(["law", "beta:2,5"], n=int(nodes), alpha=2, beta=5)


def heavy(latent: str, **shape: float) -> Model:
    """Another law, at 10⁶ nodes and degree 16."""
    rust = [latent, *shape.values()]
    return Model(rust, n=10**6, latent=latent, mean_degree=16, **shape)


def alam(degrees: File, *out: File, threads: int = 0) -> Timer:
    """NetworKit's Chung–Lu generator of Alam et al., and with `out` its writer."""
    limit = [f"OMP_NUM_THREADS={threads}"] if threads else []
    return self_timed("env", *limit, NETWORKIT, "alam", degrees, *out)


def chung_lu(model: Model) -> dict[str, Timer]:
    """The generator that NetworKit offers in Python."""
    degrees = cache(lambda: np.loadtxt(model.degrees(), int).tolist())
    timer = call(lambda degrees: nk.generators.ChungLuGenerator(degrees).generate(), degrees)
    return {"NetworKit's ChungLuGenerator": timer}


def csr(name: str, model: Model, goal: float, *more: Goal, **options: Any) -> Case:
    """Both sides build a graph in memory."""
    peers = {"Alam et al.": alam(model.degrees, threads=options.get("threads", 0))}
    goals = [faster(goal, LIBRARIES), *more]
    return model.to_csr(name, peers=peers, goals=goals, **options)


def csr_bytes(model: Model) -> Callable[[], float]:
    """The size of its CSR."""
    return lambda: 8 * (model.edges() + model.options["n"])


def headline(name: str, model: Model, goal: float, *more: Goal) -> list[Case]:
    """A main job, and the same once a virtual machine has given its free pages back."""
    plan = 12 * model.options["n"]
    limit = memory(lambda: 2 * csr_bytes(model)() + plan, "2× the result, plus the plan")
    idle = csr(f"{name}, after idling", model, goal, idle=4, large=True)
    return [csr(name, model, goal, limit, *more), idle]


def per_edge(goal: float, model: Model, other: Model, case: Case) -> Goal:
    """A limit on the time an edge, over that of `other` in `case`."""
    return costs_at_most(goal, case, lambda: model.edges() / other.edges(), "its time an edge")


def like_beta(model: Model) -> Goal:
    """An edge costs at most three times what it does in the main job."""
    return per_edge(3, model, MAIN, MAIN.to_csr("Beta, degree 16"))


def stream(name: str, model: Model, goal: float, **more: Any) -> Case:
    """Against the enumerator's loop making as many edges, and keeping none."""
    peer = self_timed(NETWORKIT, "enumerate", model.options["n"], model.edges)
    return model.to_file(name, peers={"Enumerator": peer}, goals=[faster(goal)], **more)


def scale(name: str, model: Model, **more: Any) -> Case:
    """Against ourselves at 10⁶ nodes."""
    small = sparse(1e6, model.options["mean_degree"])
    cost = per_edge(2, model, small, small.to_file("n = 10⁶"))
    limit = memory(lambda: 32.0 * int(model.options["n"]), "32 bytes a node")
    return model.to_file(name, goals=[times, cost, limit], **more)


MAIN, BUSY, DENSE = sparse(1e6, 16), sparse(1e6, 100), dense(2e4)
PARETO, LOG_NORMAL = heavy("pareto", exponent=2.1), heavy("log-normal", sigma=2)
TINY = Words("sample", n=100, alpha=2, beta=5)
THIN = sparse(3e6, 2)

IN_MEMORY = [
    *headline("n = 10⁶, degree 16", MAIN, 15, near_rust),
    *headline("n = 10⁶, degree 100", BUSY, 15),
    *headline("n = 2·10⁴, Beta(2, 5)", DENSE, 30),
    Case(
        "n = 10⁶, degree 16, to SciPy",
        MAIN.words(),
        [],
        chung_lu(MAIN),
        [faster(20)],
        only=["python"],
        then="to_scipy",
    ),
    Case(
        "n = 100, in a loop",
        TINY,
        ["time_commands", "small", 100, "beta:2,5"],
        goals=[within(100e-6)],
        only=LIBRARIES,
        loop=True,
    ),
    csr("n = 10⁴, degree 16", sparse(1e4, 16), 10),
    # The generator of Alam et al. allocates until memory runs out on these degrees.
    THIN.to_csr("n = 3·10⁶, degree 2", peers=chung_lu(THIN), goals=[faster(10, LIBRARIES)]),
    csr("n = 10⁷, degree 16", sparse(1e7, 16), 10, large=True),
    csr("n = 10⁴, degree 2000", sparse(1e4, 2000), 20),
    csr("n = 10⁵, degree 2000", sparse(1e5, 2000), 10, large=True),
    *(
        csr(f"n = 25,000, density {percent}%", sparse(25_000, 250 * percent), 10)
        for percent in (1, 2, 4)
    ),
    csr("n = 10⁶, degree 16, α = 0.05", sparse(1e6, 16, 0.05), 10),
    csr("n = 10⁶, degree 16, Pareto 2.1", PARETO, 10, like_beta(PARETO)),
    csr("n = 10⁶, degree 16, log-normal σ = 2", LOG_NORMAL, 10, like_beta(LOG_NORMAL)),
    csr("n = 10⁶, degree 16, one thread", MAIN, 10, threads=1),
    csr("n = 2·10⁴, Beta(2, 5), one thread", DENSE, 20, threads=1),
]

STREAMED = [
    Case(
        "n = 100, the whole process",
        TINY,
        [],
        goals=[within(5e-3)],
        cli={"output": output("tsv")},
        only=["cli"],
    ),
    stream("n = 10⁶, degree 100, as bin", BUSY, 2),
    stream("n = 10⁵, Beta(2, 5), as bin", dense(1e5), 5),
    stream("n = 10⁵, degree 2000, as bin", sparse(1e5, 2000), 2),
    scale("n = 10⁷, degree 16, as bin", sparse(1e7, 16)),
    scale("n = 10⁸, degree 2, as bin", sparse(1e8, 2), large=True),
    scale("n = 10⁸, degree 16, as bin", sparse(1e8, 16), large=True),
]
