"""The models that only a CPU runs, to a CSR. By default, 10⁶ nodes and degree 16."""

from functools import cache
from typing import Any

import igraph
import networkit as nk
import numpy as np
from case import Case, Words, faster
from inputs import sampled, table
from measure import call
from models import DEGREE, NODES, by_blocks, by_networkit, kagen_csr
from sampling import AS_CSR, alam

HALF = DEGREE // 2
SIZE = {"n": NODES, "mean_degree": DEGREE}


def generator(name: str, rust: list[Any], words: Words, **more: Any) -> Case:
    """`rust` is the model's name in `time_generator`, and its setting if it has one."""
    size = words.options.get("n", NODES), words.options.get("k", DEGREE)
    words.options["seed"] = 1
    example = ["time_generator", rust[0], *size, 1, *rust[1:]]
    goals = [faster(2)] if "peers" in more else []
    return Case(name, words, example, goals=goals, cli=AS_CSR, **more)


def barabasi_albert() -> Case:
    """Not all of these peers redraw a repeated neighbour, as hgm does."""
    theirs = "BarabasiAlbertGenerator", HALF, NODES, 0
    return generator(
        "Barabási–Albert",
        ["ba"],
        Words("sample", "ba", n=NODES, m=HALF),
        peers={"NetworKit in parallel": by_networkit(*theirs, False)},
        slower={
            "NetworKit": by_networkit(*theirs, True),
            "igraph": call(igraph.Graph.Barabasi, NODES, HALF, implementation="bag"),
            "KaGen": call(lambda: kagen_csr().generate_ba(NODES, HALF)),
        },
    )


def watts_strogatz(name: str, p: float, n: int = NODES, k: int = DEGREE) -> Case:
    """The peers take the neighbours on one side."""
    peers = {"NetworKit": by_networkit("WattsStrogatzGenerator", n, k // 2, p)}
    other = {"igraph": call(igraph.Graph.Watts_Strogatz, 1, n, k // 2, p)}
    words = Words("sample", "ws", n=n, k=k, p=p)
    peers |= other if n < NODES else {}
    return generator(f"Watts–Strogatz, {name}", ["ws", p], words, peers=peers, slower=other)


def product() -> Case:
    """Given the fitnesses, this is Chung–Lu. The peers are not charged for them."""
    fitness = cache(lambda: 1 + np.random.default_rng(1).pareto(1.5, NODES))
    static = igraph.Graph.Static_Fitness
    return generator(
        "Static fitness, product rule, Pareto 2.5",
        ["product", 2.5],
        Words("sample", "fitness", fitness="pareto", exponent=2.5, **SIZE),
        peers={"Alam et al.": alam(table(lambda: np.round(fitness() * DEGREE / 3)))},
        slower={"igraph": call(static, NODES * HALF, lambda: fitness().tolist())},
    )


def shape(count: int) -> Any:
    """Blocks that keep about three quarters of their edges inside."""
    return 1 + (3 * count - 1) * np.eye(count)


def graphon(steps: int) -> Case:
    """Given the positions, a step function is a block model."""
    words = Words("sample", "graphon", steps=table(lambda: shape(steps)), **SIZE)
    name = f"Graphon, {steps} steps"
    return generator(name, ["graphon", steps], words, peers=by_blocks(shape(steps)))


def swaps(name: str, nodes: int, count: int, large: bool = False) -> Case:
    """Of a Barabási–Albert graph. Only the CLI and Python read it from a file."""
    file = sampled("bin", "ba", n=nodes, m=HALF)
    theirs = cache(lambda: nk.generators.BarabasiAlbertGenerator(HALF, nodes).generate())
    other = cache(lambda: igraph.Graph.Barabasi(nodes, HALF))
    switching = nk.randomization.EdgeSwitching
    peers = {"NetworKit": call(lambda graph: switching(graph, count, False).run(), theirs)}
    slower = {"igraph": call(lambda graph: graph.rewire(count * graph.ecount()), other)}
    return Case(
        f"Configuration, {name}",
        Words("sample", "configuration", network=file, swaps=count, seed=1),
        ["time_generator", "rewire", nodes, DEGREE, 1, count],
        peers if large else peers | slower,
        [faster(2)],
        slower,
        cli=AS_CSR,
        large=large,
    )


def alone(name: str, rust: list[Any], model: str, **options: Any) -> Case:
    """A model that no peer has."""
    return generator(name, rust, Words("sample", model, **options))


def latent_space(name: str, nodes: int, dimensions: int) -> Case:
    """The peers' geometric graphs have a sharp radius, which is another model."""
    options = SIZE | {"n": nodes, "dimensions": dimensions}
    rust = ["latent-space", dimensions]
    return alone(f"Latent space, {name}", rust, "latent-space", **options)


CASES = [
    barabasi_albert(),
    watts_strogatz("p = 0.1", 0.1),
    watts_strogatz("p = 1", 1),
    watts_strogatz("n = 1000, k = 990, p = 0.5", 0.5, 1000, 990),
    product(),
    graphon(10),
    graphon(1000),
    swaps("n = 30,000, ten swaps an edge", 30_000, 10),
    swaps("one swap an edge", NODES, 1, large=True),
    swaps("ten swaps an edge", NODES, 10, large=True),
    alone("Bianconi–Barabási", ["bb"], "bb", n=NODES, m=HALF),
    alone("Ravasz–Barabási, 5⁸ nodes", ["noh", 5], "ravasz-barabasi", generations=8),
    alone("Noh, M = 10", ["noh", 10], "noh", replication=10, generations=6),
    alone(
        "Static fitness, threshold rule",
        ["threshold"],
        "fitness",
        rule="threshold",
        fitness="exponential",
        **SIZE,
    ),
    alone(
        "Mixed membership, 10 blocks",
        ["mmsbm", 10],
        "mmsbm",
        probabilities=table(lambda: shape(10)),
        alpha=0.1,
        **SIZE,
    ),
    latent_space("2 dimensions", NODES, 2),
    latent_space("n = 10⁵, 5 dimensions", 10**5, 5),
    latent_space("n = 10⁵, 8 dimensions", 10**5, 8),
    alone(
        "20 multiplicative attributes",
        ["mag", 20],
        "mag",
        attributes=20,
        affinity="0.9,0.6;0.6,0.8",
        **SIZE,
    ),
]
