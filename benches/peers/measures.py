"""Centralities and communities, beside igraph, NetworKit and SciPy.

Graphs have degree 16. Even ones have θ ~ Beta(2, β), and skewed ones a Pareto law of
exponent 2.5. Answers are compared where they can be.
"""

from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import igraph
import networkit as nk
import numpy as np
import scipy.sparse
import scipy.sparse.linalg
import sklearn.cluster
import sklearn.metrics
from case import Case, Goal, Outcome, Words, faster, memory
from inputs import Network, output, table
from measure import Timer, call, scaled
from results import Figure

BLOCKS = 10
TENTH = ", from a tenth of the sources"
# The command line writes each node's result too.
TO_FILE = {"output": output("tsv")}


def blocks_of(network: Network) -> Any:
    """Each node's block, as `time_measures` has them."""
    return np.arange(network.nodes) // (network.nodes // BLOCKS)


def values_of(network: Network) -> Any:
    """What `time_measures` has just found."""
    return np.fromfile(Path(network.path()).with_suffix(".out"))


def agrees(network: Network) -> Goal:
    """No row, but each peer's answer must be ours to 1e-5 of the largest score."""

    def figures(outcome: Outcome) -> Iterator[Figure]:
        for peer, cost in outcome.peers.items():
            theirs = getattr(cost.answer, "scores", lambda cost=cost: cost.answer)()
            if theirs is not None and "rust" in outcome.ours:
                ours, theirs = values_of(network), np.atleast_1d(theirs)
                scale = ours.max() / theirs.max() if len(ours) > 1 else 1
                error = np.abs(scale * theirs - ours).max() / np.abs(ours).max()
                assert error < 1e-5, f"{outcome.case.name}: {peer} differs by {error}"
        yield from ()

    return figures


def measure(
    name: str,
    network: Network,
    words: Words | None,
    rust: list[Any],
    peers: dict[str, Timer],
    **more: Any,
) -> Case:
    """A measure with no words is part of `stats`, so only Rust can time it alone."""
    direction = "directed" if network.directed else "undirected"
    example = ["time_measures", network.path, network.nodes, direction, *rust]
    more.setdefault("goals", [faster(2), agrees(network)] if peers else [])
    return Case(name, words, example, peers, cli=TO_FILE, **more)


def centrality(
    name: str, network: Network, kind: str, peers: dict[str, Timer], **more: Any
) -> Case:
    """A case of `hgm centrality`."""
    words = Words("centrality", network, measure=kind)
    return measure(name, network, words, [kind], peers, **more)


def by_igraph(network: Network, method: str, **options: Any) -> Timer:
    """A method of igraph's graph."""
    return call(getattr(igraph.Graph, method), network.igraph, **options)


def by_networkit(network: Network, kind: Any, *options: Any, then: Any = None) -> Timer:
    """One of NetworKit's algorithms, and what `then` takes from it."""

    def work(*arguments: Any) -> Any:
        done = kind(*arguments).run()
        return then(done) if then else done

    return call(work, network.networkit, *options)


def walks(shape: str, network: Network) -> Iterator[Case]:
    """The measures that iterate. NetworKit stops at a larger error than we do."""
    large, kinds = network.directed and network.nodes > 10**5, nk.centrality
    yield centrality(
        f"PageRank, {shape}",
        network,
        "pagerank",
        {"igraph": by_igraph(network, "pagerank")},
        slower={"NetworKit": by_networkit(network, kinds.PageRank, 0.85, 1e-12)},
        large=large,
    )
    source = cache(lambda: int(network.pairs()[:, : 2 - network.directed].min()))
    yield measure(
        f"Personalised PageRank, {shape}",
        network,
        Words("centrality", network, measure="pagerank", personalise=source),
        ["personalised", source],
        {"igraph": by_igraph(network, "personalized_pagerank", reset_vertices=source)},
        large=network.nodes > 10**5,
    )
    peers = {
        "igraph": by_igraph(network, "eigenvector_centrality"),
        "NetworKit": by_networkit(network, kinds.EigenvectorCentrality, 1e-11),
    }
    yield centrality(f"Eigenvector, {shape}", network, "eigenvector", peers, large=large)
    if network.directed:
        peers = {"igraph": by_igraph(network, "authority_score")}
        yield centrality(f"HITS, {shape}", network, "hits", peers, large=large)


def summaries(shape: str, network: Network) -> Iterator[Case]:
    """The measures that take one pass."""
    peers = {
        "igraph": by_igraph(network, "degree"),
        "NetworKit": by_networkit(network, nk.centrality.DegreeCentrality),
    }
    yield centrality(f"Degree, {shape}", network, "degree", peers)
    degrees = cache(lambda: network.igraph().degree())
    mixing = nk.correlation.Assortativity
    peers = {
        "igraph": by_igraph(network, "assortativity_degree"),
        # It takes each edge one way round only, so its value differs.
        "NetworKit": by_networkit(network, mixing, degrees, then=lambda _: None),
    }
    yield measure(f"Assortativity, {shape}", network, None, ["assortativity"], peers)
    peers = {
        "igraph": call(lambda g: max(g.connected_components().sizes()), network.igraph),
        "NetworKit": by_networkit(
            network,
            nk.components.ConnectedComponents,
            then=lambda found: max(found.getComponentSizes().values()),
        ),
    }
    yield measure(f"Largest component, {shape}", network, None, ["components"], peers)
    blocks = cache(lambda: blocks_of(network).tolist())
    partition = cache(lambda: nk.Partition(network.nodes, blocks()))
    quality = nk.community.Modularity().getQuality
    peers = {
        "igraph": by_igraph(network, "modularity", membership=blocks),
        "NetworKit": call(quality, partition, network.networkit),
    }
    yield measure(f"Modularity, {shape}", network, None, ["modularity", BLOCKS], peers)


def stats(shape: str, network: Network, **more: Any) -> Case:
    """All of `hgm stats`, beside the peers' quickest ways to the triangles alone."""
    local = nk.centrality.LocalClusteringCoefficient

    def indexed() -> Any:
        network.networkit().indexEdges()
        return network.networkit()

    by_edge = call(lambda g: nk.sparsification.TriangleEdgeScore(g).run(), indexed)
    peers = {
        "igraph": by_igraph(network, "transitivity_undirected"),
        "NetworKit": by_networkit(network, local, True),
        "NetworKit by edge": by_edge,
    }
    name, rust = (f"Stats with triangles, {shape}", ["time_commands", "stats", network.path])
    return Case(name, Words("stats", network), rust, peers, [faster(2)], **more)


def paths(shape: str, network: Network) -> Iterator[Case]:
    """On 20,000 nodes. The peers would take minutes for all the sources."""
    kinds, some = nk.centrality, range(0, network.nodes, 10)
    variant = kinds.ClosenessVariant.GENERALIZED
    yield centrality(
        f"Closeness, {shape}",
        network,
        "closeness",
        {"NetworKit": by_networkit(network, kinds.Closeness, True, variant)},
        slower={"igraph" + TENTH: scaled(by_igraph(network, "closeness", vertices=some), 10)},
        large=shape == "even",
    )
    exact = nk.distance.Diameter, nk.distance.DiameterAlgo.EXACT
    peer = by_networkit(network, *exact, then=lambda found: found.getDiameter()[0])
    yield measure(f"Diameter, {shape}", network, None, ["diameter"], {"NetworKit": peer})
    estimate = by_networkit(network, kinds.EstimateBetweenness, len(some), False, True)
    peers = {
        "igraph" + TENTH: scaled(by_igraph(network, "betweenness", sources=some), 10),
        "NetworKit" + TENTH: scaled(estimate, 10),
    }
    yield centrality(f"Betweenness, {shape}", network, "betweenness", peers, large=True)


def eigenvectors(adjacency: Any, count: int, tolerance: float) -> Any:
    """SciPy's, of the matrix that we use and at the same tolerance."""
    degrees = adjacency.sum(axis=1)
    scale = scipy.sparse.diags_array((degrees + degrees.mean() - 1) ** -0.5)
    matrix = scale @ adjacency @ scale
    return scipy.sparse.linalg.eigsh(matrix, count, which="LA", tol=tolerance)[1]


def clustering(shape: str, network: Network, **more: Any) -> Case:
    """With the same scaling of rows, and one start of k-means."""

    def theirs(adjacency: Any) -> Any:
        points = eigenvectors(adjacency, BLOCKS, 1e-4)
        points /= np.linalg.norm(points, axis=1, keepdims=True).clip(1e-300)
        return sklearn.cluster.KMeans(BLOCKS, random_state=1).fit_predict(points)

    def quality(outcome: Outcome) -> Iterator[Figure]:
        score = partial(sklearn.metrics.normalized_mutual_info_score, blocks_of(network))
        if "rust" in outcome.ours:
            [peer] = outcome.peers.values()
            scores = f"{score(values_of(network)):.4f}", f"{score(peer.answer):.4f}"
            yield Figure("its NMI", "rust", *scores)

    return measure(
        f"Spectral clustering, 10 blocks, {shape}",
        network,
        Words("communities", network, k=BLOCKS, seed=1),
        ["spectral", BLOCKS],
        {"SciPy and scikit-learn": call(theirs, network.scipy)},
        goals=[faster(2), quality, memory(lambda: 2e9, "2 GB")],
        **more,
    )


def others(network: Network) -> Iterator[Case]:
    """The other commands, on 10⁵ nodes in blocks."""
    rows = np.c_[: network.nodes, blocks_of(network)][::100]
    words = Words("label", network, known=table(lambda: rows, header="node\tlabel"))
    yield measure("Label, n = 10⁵", network, words, ["label", BLOCKS], {})
    peers = {"SciPy": call(eigenvectors, network.scipy, 3, 1e-9)}
    words = Words("embed", network)
    yield measure("Embed, n = 10⁵", network, words, ["embed"], peers, goals=[faster(2)])
    words = Words("communities", network, k=BLOCKS, method="score+", seed=1)
    yield measure("SCORE+, n = 10⁵", network, words, ["score+", BLOCKS], {})
    words = Words("communities", network, around=0)
    yield measure("Community around a node, n = 10⁵", network, words, ["around"], {})


def cases() -> Iterator[Case]:
    """Each measure on an even graph and on a skewed one."""
    planted: dict[str, Any] = {"blocks": BLOCKS, "mixing": 0.3}
    skewed: dict[str, Any] = {"latent": "pareto", "exponent": 2.5}
    for shape, law in [("even", {"alpha": 2}), ("skewed", skewed)]:
        network = Network(n=10**6, **law)
        yield from summaries(shape, network)
        yield stats(shape, network)
        yield from walks(shape, network)
        yield from walks(f"directed, {shape}", Network(n=10**6, directed=True, **law))
        yield from paths(shape, Network(n=20_000, **law))
    yield from walks("directed, n = 10⁵", Network(n=10**5, directed=True, **skewed))
    yield stats("α = 0.02", Network(n=10**6, alpha=0.02), large=True)
    yield clustering("even", Network("sbm", n=10**6, **planted), large=True)
    yield clustering("skewed", Network("dcsbm", n=10**6, **planted, **skewed))
    yield from others(Network("sbm", n=10**5, **planted))
    drawn = Words("draw", Network("sbm", n=2000, **planted), output=output("svg"))
    yield Case("Draw, n = 2000", drawn, [])


CASES = list(cases())
