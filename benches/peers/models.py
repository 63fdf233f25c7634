"""The other models that have a plan, at 10⁶ nodes and degree 16, to a CSR."""

from functools import cache, partial
from typing import Any

import igraph
import kagen
import networkit as nk
import numpy as np
from case import LIBRARIES, Case, faster, times
from inputs import table
from measure import Timer, call
from sampling import Model, alam, like_beta

NODES, DEGREE = 10**6, 16


@cache
def kagen_csr() -> Any:
    """KaGen, set to give a CSR as we do."""
    generator = kagen.KaGen()
    generator.use_csr_representation()
    return generator


def by_networkit(generator: str, *arguments: Any) -> Timer:
    """One of NetworKit's generators."""
    return call(lambda: getattr(nk.generators, generator)(*arguments).generate())


def by_blocks(shape: Any) -> dict[str, Timer]:
    """Only igraph has a block model that does not visit every pair."""
    matrix = cache(lambda: (shape / shape.mean() * DEGREE / NODES).tolist())
    sizes = [NODES // len(shape)] * len(shape)
    return {"igraph": call(igraph.Graph.SBM, matrix, sizes)}


def erdos_renyi() -> Case:
    """All three peers have it."""
    p = DEGREE / (NODES - 1)
    return Model(["er", 0], "er", n=NODES, p=p).to_csr(
        "Erdős–Rényi",
        peers={"NetworKit": by_networkit("ErdosRenyiGenerator", NODES, p)},
        slower={
            "igraph": call(igraph.Graph.Erdos_Renyi, NODES, p),
            "KaGen": call(lambda: kagen_csr().generate_undirected_gnp(NODES, p)),
        },
        goals=[faster(5, LIBRARIES)],
    )


def chung_lu(name: str, exponent: float | None = None) -> Case:
    """Whole-number weights, which NetworKit needs: gamma, or Pareto with `exponent`.

    Only Rust has them in memory before the clock starts.
    """

    @cache
    def weights() -> Any:
        rng = np.random.default_rng(1)
        shape = 1 + rng.pareto(exponent - 1, NODES) if exponent else rng.gamma(2, 1, NODES)
        return np.round(shape * DEGREE / shape.mean()).tolist()

    file = table(weights)
    return Model(["chung-lu", file], "chung-lu", weights=file).to_csr(
        name,
        peers={"Alam et al.": alam(file)},
        slower={"igraph": call(igraph.Graph.Chung_Lu, weights, loops=False)},
        goals=[faster(10, ["rust"])],
    )


def blocks(name: str, model: Model, shape: Any = None) -> Case:
    """A block model, beside igraph's of this `shape` if it has one."""
    first = times if shape is None else faster(10, LIBRARIES)
    peers = {} if shape is None else by_blocks(shape)
    return model.to_csr(name, peers=peers, goals=[first, like_beta(model)])


def planted(kind: str, count: int, **weights: str) -> Model:
    """A fifth of the edges lie between blocks."""
    options = {"n": NODES, "blocks": count, "mean_degree": DEGREE, "mixing": 0.2}
    return Model([kind, count], kind, **options, **weights)


def shape(count: int, between: Any) -> Any:
    """A matrix that keeps four fifths of the edges within blocks."""
    return np.where(np.eye(count), 0.8 * count, between)


UNEVEN = shape(1000, 0.4 * (np.outer(*2 * [np.arange(1, 1001)]) * 0.618034 % 1))
MATRIX = table(lambda: UNEVEN * DEGREE / NODES, "%.6g")
FULL = Model(["matrix", 1000], "sbm", n=NODES, blocks=1000, probabilities=MATRIX)
thousand = partial(planted, count=1000)

CASES = [
    erdos_renyi(),
    chung_lu("Chung–Lu, gamma weights"),
    chung_lu("Chung–Lu, Pareto 2.5 weights with one above n", 2.5),
    blocks("10 planted blocks", planted("sbm", 10), shape(10, 0.2 / 0.9)),
    blocks("1000 planted blocks", thousand("sbm"), shape(1000, 0.2 / 0.999)),
    blocks("1000 blocks, all entries different", FULL, UNEVEN),
    blocks("1000 degree-corrected blocks", thousand("dcsbm", latent="gamma:2,1")),
    blocks("1000 regularised blocks", thousand("rsbm", inside="gamma:2,1", outside="gamma:1,1")),
    blocks("1000 additive blocks", thousand("additive", latent="beta:2,1500")),
]
