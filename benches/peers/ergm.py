"""Exponential random graph models, beside statnet, installed as docs/ergm.md says."""

import json
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from case import Case, Outcome, Words, faster
from inputs import File, flags, table, written
from measure import HGM, TARGET, run, self_timed
from results import Figure

HERE = Path(__file__).resolve().parent
RSCRIPT = TARGET / "statnet" / "bin" / "Rscript"
MESA = "edges + nodematch('Grade') + nodematch('Race') + gwesp(0.25, fixed=TRUE)"
ESTIMATE = [-6.411, 1.987, 0.2886, 1.451]
SPARSE = "edges + nodematch('group') + gwesp(0.25, fixed=TRUE)"
PROPOSALS = 5 * 10**6


@cache
def mesa(part: str) -> str:
    """One of Mesa High's two tables, which come with statnet."""
    path = TARGET / "mesa" / f"faux_mesa_high.{part}.tsv"
    if not path.exists():
        run(RSCRIPT, HERE.parents[1] / "tests" / "ergm" / "mesa.R", path.parent)
    return str(path)


EDGES, NODES = partial(mesa, "edges"), partial(mesa, "nodes")


def statnet(task: str, *words: object) -> list[Any]:
    """The command for Mesa High. It uses one core, and leaves out starting R."""
    return [RSCRIPT, HERE / "statnet.R", task, EDGES, NODES, MESA, *words]


def sample(name: str, nodes: File, terms: str, values: list[float], **chain: Any) -> Case:
    """A case of `hgm ergm sample`."""
    model = {"nodes": nodes, "terms": terms, "coefficients": values, "seed": 1}
    rust = ["time_commands", "ergm-sample", nodes, terms, ",".join(map(str, values))]
    return Case(name, Words("ergm sample", **model, **chain), rust)


def fit(name: str, edges: File, nodes: File, terms: str, **options: Any) -> Case:
    """A default fit, with its log-likelihood."""
    words = Words("ergm fit", edges, nodes=nodes, terms=terms, seed=1, **options)
    return Case(name, words, ["time_commands", "ergm-fit", edges, nodes, terms])


def scatter(_: Outcome) -> Iterator[Figure]:
    """How much the estimates vary between six seeds, in standard errors."""
    command = HGM, "ergm", "fit", EDGES, "--nodes", NODES, "--terms", MESA, "--json"
    fits = [json.loads(run(*command, "-q", "--seed", seed))["terms"] for seed in range(6)]
    errors = np.array([term["standard_error"] for term in fits[0]])
    ours, theirs = (
        np.mean(np.var(np.array(estimates, float), 0, ddof=1) / errors**2) ** 0.5
        for estimates in (
            [[term["estimate"] for term in terms] for terms in fits],
            [run(*statnet("fit", seed)).split()[2:6] for seed in range(6)],
        )
    )
    cells = f"{ours:.1%}", f"statnet: {theirs:.1%}", f"{theirs / ours:.1f}×", "1×"
    yield Figure("", "cli", *cells, theirs / ours)


def beside_statnet() -> Iterator[Case]:
    """The cases of Mesa High."""
    chain = {"proposal": "tnt", "burn_in": PROPOSALS, "threads": 1}
    name = "Mesa High, 5·10⁶ tie/no-tie proposals, one thread"
    case = sample(name, NODES, MESA, ESTIMATE, **chain)
    rate = statnet("rate", 1, case.rust[-1], PROPOSALS)
    case.rust.append(PROPOSALS)
    case.peers, case.goals = {"statnet": self_timed(*rate)}, [faster(3)]
    yield case
    for name, threads in [("", {}), (", one thread", {"threads": 1})]:
        case = fit(f"Mesa High, fit{name}", EDGES, NODES, MESA, **threads)
        case.peers, case.goals = ({"statnet": self_timed(*statnet("fit", 1))}, [faster(10)])
        case.large = bool(threads)
        yield case
    case = fit("Mesa High, scatter between seeds, in standard errors", EDGES, NODES, MESA)
    case.goals, case.only, case.large = [scatter], ["cli"], True
    yield case


def sparse(count: int, edges: float) -> list[Case]:
    """Samples a clustered network with ten groups, and fits it."""
    nodes = table(lambda: np.c_[:count, np.arange(count) % 10], header="node\tgroup")
    truth = [edges, 2, round(-(edges + 3.4) / 3, 2)]
    model = {"nodes": nodes, "terms": SPARSE, "coefficients": truth, "seed": 1}
    command = HGM, "ergm", "sample", *flags(model), "-q", "-o"
    graph = written("tsv", lambda path: run(*command, path))
    drawn = sample(f"ERGM of {count:,} nodes, sample", nodes, SPARSE, truth)
    fitted = fit(f"ERGM of {count:,} nodes, fit", graph, nodes, SPARSE)
    drawn.large, fitted.large = count > 10_000, True
    if count > 10_000:
        drawn.only = fitted.only = ["cli"]
    return [drawn, fitted]


CASES = [
    *(beside_statnet() if RSCRIPT.exists() else []),
    *sparse(10_000, -9.2),
    *sparse(100_000, -11.5),
]
