"""Compares hgm's measures with those of igraph, NetworkX and NumPy."""

import os
import random
import shlex
from pathlib import Path

import igraph
import networkx as nx
import numpy as np
import pytest
from conftest import Command

RANDOM = {
    "sparse": lambda: nx.gnm_random_graph(300, 600, seed=1),
    "skewed": lambda: nx.barabasi_albert_graph(300, 2, seed=2),
    "disconnected": lambda: nx.gnm_random_graph(300, 170, seed=3),
    "bipartite": lambda: nx.bipartite.random_graph(100, 200, 0.02, seed=4),
    "directed": lambda: nx.gnm_random_graph(300, 1500, seed=5, directed=True),
    "dangling": lambda: nx.gnm_random_graph(300, 450, seed=6, directed=True),
    "periodic": lambda: nx.bipartite.random_graph(90, 200, 0.03, seed=7, directed=True),
}
LABELLED = ["karate", "dolphins", "ukfaculty", "polbooks", "football", "caltech"]
SHARED = [f"labelled/{name}.edges" for name in [*LABELLED, "polblogs"]] + [
    "formats/polblogs.gml --directed",
    "formats/ERDOS971.NET",
    "formats/fb-pages-food.edges",
    "formats/out.sociopatterns-infectious",
    "paper/CoAuthor.mtx",
    "paper/Fan.mtx",
]
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def hgm(*arguments):
    return Command().json(shlex.join(map(str, arguments)))


class Case:
    """One graph, in a file and in both libraries."""

    def __init__(self, name, folder):
        self.folder, path = folder, folder / "g.tsv"
        if name in RANDOM:
            graph = RANDOM[name]()
            nx.write_edgelist(graph, path, data=False)
        else:
            if "HGM_DATASETS" not in os.environ:
                pytest.skip("HGM_DATASETS is not set")
            file, *flags = name.split()
            source = Path(os.environ["HGM_DATASETS"], "networks", file)
            nodes = hgm("convert", source, folder / "g.bin", *flags)["nodes"]
            graph = nx.empty_graph(nodes, nx.DiGraph if flags else nx.Graph)
            pairs = np.fromfile(folder / "g.bin", np.uint32).reshape(-1, 2)
            graph.add_edges_from(pairs.tolist())
            nx.write_edgelist(graph, path, data=False)
        self.networkx, self.nodes = graph, len(graph)
        self.igraph = igraph.Graph(len(graph), list(graph.edges), graph.is_directed())
        self.flags = [path, "--node-count", len(graph)]
        self.flags += ["--directed"] * graph.is_directed()

    def run(self, command, *flags):
        return hgm(command, *self.flags, *flags)

    def scores(self, measure, *flags, column=None):
        results = self.run("centrality", "--measure", measure, *flags)["results"]
        assert results["node"] == [str(node) for node in range(self.nodes)]
        return results[column or measure]

    def labels(self, labels):
        path = self.folder / "labels.txt"
        path.write_text("".join(f"{node} {label}\n" for node, label in labels.items()))
        return path


@pytest.fixture(scope="module", params=[*RANDOM, *SHARED])
def case(request, tmp_path_factory):
    igraph.set_random_number_generator(random.Random(1))
    return Case(request.param, tmp_path_factory.mktemp("graph"))


def agree(ours, theirs):
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-8)


def test_degree(case):
    column = "in_degree" if case.igraph.is_directed() else None
    assert case.scores("degree", column=column) == case.igraph.indegree()


def test_pagerank(case):
    agree(case.scores("pagerank"), case.igraph.pagerank())
    agree(
        case.scores("pagerank", "--personalise=3", "--personalise=7", "--damping=0.95"),
        case.igraph.personalized_pagerank(reset_vertices=[3, 7], damping=0.95),
    )


def test_eigenvector(case):
    agree(case.scores("eigenvector"), case.igraph.eigenvector_centrality())


def test_hits(case):
    agree(case.scores("hits", column="authority"), case.igraph.authority_score())
    agree(case.scores("hits", column="hub"), case.igraph.hub_score())


def test_closeness(case):
    theirs = nx.closeness_centrality(case.networkx)
    agree(case.scores("closeness"), [theirs[node] for node in range(case.nodes)])


def test_betweenness(case):
    agree(case.scores("betweenness"), case.igraph.betweenness())
    if case.nodes < 100:
        theirs = nx.betweenness_centrality(case.networkx)
        agree(case.scores("betweenness", "--normalise"), list(theirs.values()))


def test_stats(case):
    graph, simple = case.networkx.to_undirected(), case.igraph.as_undirected()
    labels = {node: int(3 * node < case.nodes) for node in range(case.nodes)}
    ours = case.run("stats", "--diameter", "--labels", case.labels(labels))
    side = [node for node, label in labels.items() if label]
    theirs = {
        "assortativity": simple.assortativity_degree(),
        "largest_component": max(simple.connected_components().sizes()),
        "diameter": simple.diameter(),
        "cut": nx.cut_size(graph, side),
        "conductance": nx.conductance(graph, side),
        "normalised_cut": nx.normalized_cut_size(graph, side),
        "modularity": simple.modularity(list(labels.values())),
    }
    agree([ours[key] for key in theirs], list(theirs.values()))


def test_mutual_information(case):
    labels = {node: node % 4 for node in range(case.nodes)}
    ours = case.run("communities", "-k3", "--seed=1", "--labels", case.labels(labels))
    found = enumerate(ours["results"]["community"])
    pairs = [(labels[node], int(label)) for node, label in found if label]
    agree(ours["nmi"], igraph.compare_communities(*zip(*pairs, strict=True), method="nmi"))


def largest_component(case):
    graph = case.networkx.to_undirected()
    nodes = sorted(max(nx.connected_components(graph), key=len))
    return nodes, nx.to_numpy_array(graph, nodes)


def test_labels(case):
    nodes, adjacency = largest_component(case)
    known = case.labels({node: index % 3 for index, node in enumerate(nodes[:6])})
    ours = case.run("label", "--known", known)["results"]
    laplacian = np.diag(adjacency.sum(axis=1)) - adjacency
    given = adjacency[6:, :6] @ np.eye(3)[np.arange(6) % 3]
    scores = np.linalg.solve(laplacian[6:, 6:], given)
    agree([ours["confidence"][node] for node in nodes[6:]], scores.max(axis=1))
    chosen = [row[int(ours["label"][node])] for node, row in zip(nodes[6:], scores, strict=True)]
    agree(chosen, scores.max(axis=1))
    assert ours["label"].count(None) == case.nodes - len(nodes)


def test_embedding(case):
    nodes, adjacency = largest_component(case)
    degrees = adjacency.sum(axis=1)
    for flags, tau in [([], degrees.mean() - 1), (["--regularisation=0"], 0)]:
        ours, weights = case.run("embed", *flags), degrees + tau
        values = np.linalg.eigvalsh(adjacency / np.sqrt(np.outer(weights, weights)))
        agree(ours["eigenvalues"], values[[-2, -3]])
        vector = np.array([ours["results"]["x1"][node] for node in nodes])
        np.testing.assert_allclose(adjacency @ vector / weights, values[-2] * vector, atol=1e-7)
        agree(np.average(vector**2, weights=weights), 1)
