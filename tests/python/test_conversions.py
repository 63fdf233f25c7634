"""Graphs to and from other packages."""

import functools
import gc
import pickle
from pathlib import Path

import hgm
import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from scipy.sparse import csgraph

pytestmark = pytest.mark.filterwarnings("error::hgm.Note")
NAMES = [["Ada", "Bo", "NA", "Zoë, Jr.", "alone"], [7, 3, 10**12, -1, 5], [(0, 1), 2.5, "x", 1, ()]]


@pytest.fixture
def graph():
    return hgm.sample(500, alpha=1, mean_degree=4, seed=1)


def edge_set(pairs):
    return {frozenset(pair) for pair in pairs}


def test_scipy_shares_the_indices(graph):
    matrix, edges = graph.to_scipy(), graph.edges()
    assert np.shares_memory(matrix.indices, graph.to_scipy().indices)
    assert matrix.indices.dtype == matrix.indptr.dtype == np.int32 and matrix.dtype == np.float64
    with pytest.raises(ValueError):
        matrix.indices.flags.writeable = True
    own = graph.to_scipy(np.float32, copy=True)
    own.data[:] = 0
    own.eliminate_zeros()
    dense = graph.to_numpy()
    del graph
    gc.collect()
    matrix.check_format(full_check=True)
    assert (matrix != matrix.T).nnz == 0 and np.array_equal(matrix.toarray(), dense)
    assert np.array_equal(np.column_stack(sp.tril(matrix, format="csr").nonzero()), edges)


def test_scipys_own_algorithms_take_the_matrix(graph):
    matrix, stats = graph.to_scipy(), hgm.stats(graph)
    assert (matrix @ matrix * matrix).sum() == 6 * stats.triangles
    assert csgraph.connected_components(matrix)[0] == stats.components
    assert csgraph.dijkstra(matrix, indices=0).shape == (500,)
    assert csgraph.laplacian(matrix).diagonal().tolist() == graph.degrees().tolist()
    assert csgraph.minimum_spanning_tree(matrix).nnz == 500 - stats.components
    assert sp.linalg.eigsh(matrix, 1)[0][0] > 4
    complete = hgm.sample("er", 300, p=1).to_scipy()
    assert (complete @ complete)[0, 0] == 299


def test_every_way_out_leads_back(graph):
    matrix = graph.to_scipy()
    ways = [matrix, sp.coo_matrix(matrix), matrix.tocsc().astype(bool), sp.triu(matrix)]
    for way in [*ways, graph.to_networkx(), graph.to_igraph(), graph]:
        assert hgm.read(way) == graph
    assert hgm.read(graph.to_numpy(), quiet=True) == graph
    for way in [graph.edges(), graph.edges().tolist(), graph.to_pandas(), graph.to_edge_index()]:
        assert hgm.read(way, node_count=500, quiet=True) == graph
    seen = hgm.read(graph.edges())
    assert seen.names == np.flatnonzero(graph.degrees()).tolist()
    assert not hgm.stats(seen).node_count_stated and hgm.read(seen, node_count=500) == graph


def test_the_edge_index_has_both_directions(graph):
    index = graph.to_edge_index()
    assert index.dtype == np.int64 and index.flags.c_contiguous
    edges = graph.edges().tolist()
    assert index.T.tolist() == sorted(edges + [edge[::-1] for edge in edges])


def test_pytorch_geometric_takes_it():
    pytest.importorskip("torch_geometric")
    graph = hgm.sample("sbm", sizes=[50, 50], within=0.2, between=0.01, seed=1)
    data = graph.to_pyg()
    assert data.validate() and data.is_undirected() and data.is_coalesced()
    assert data.num_nodes == len(data.y) == 100
    assert hgm.read(data.edge_index, node_count=100, quiet=True) == graph


@pytest.mark.parametrize("names", NAMES)
def test_names_are_kept(names):
    theirs = nx.Graph()
    theirs.add_nodes_from(names)
    edges = [(names[a], names[b]) for a, b in [(0, 1), (1, 2), (2, 0), (3, 2)]]
    theirs.add_edges_from(edges)
    theirs.nodes[names[1]].update(age=3, height=1.5, code="007")
    graph = pickle.loads(pickle.dumps(hgm.read(theirs)))
    assert graph.names == names and nx.utils.graphs_equal(graph.to_networkx(), theirs)
    assert nx.utils.graphs_equal(hgm.read(graph.to_igraph()).to_networkx(), theirs)
    for pairs in [graph.to_pandas(), edges, theirs.edges]:
        assert edge_set(hgm.read(pairs).to_networkx().edges) == edge_set(edges)
    scores = hgm.centrality(theirs).to_pandas()
    assert scores.degree.to_dict() == dict(theirs.degree)
    shuffled = hgm.sample("configuration", network=theirs, seed=1)
    assert dict(shuffled.to_networkx().degree) == dict(theirs.degree)


def test_names_from_a_file_survive_even_if_they_are_no_utf8():
    Path("a.tsv").write_bytes(b"source\ttarget\ncaf\xe9\ttea\ntea\tmilk\n")
    graph = pickle.loads(pickle.dumps(hgm.read("a.tsv")))
    hgm.convert(graph.to_networkx(), "b.tsv")
    assert b"caf\xe9" in Path("b.tsv").read_bytes() and graph.names[1:] == ["tea", "milk"]
    Path("c.tsv").write_text("1 2\n2 3\n")
    assert pickle.loads(pickle.dumps(hgm.read("c.tsv"))).names == range(1, 4)


def test_directions_count_where_they_can():
    arcs = nx.gnm_random_graph(60, 400, seed=1, directed=True)
    graph = hgm.read(arcs)
    assert graph.directed and nx.utils.edges_equal(graph.to_networkx().edges, arcs.edges)
    assert pickle.loads(pickle.dumps(graph)) == hgm.read(graph.to_igraph()) == graph
    assert hgm.read(graph.to_scipy(), directed=True) == graph
    ranks = hgm.centrality(arcs, measure="pagerank").table["pagerank"]
    assert ranks == pytest.approx(list(nx.pagerank(arcs, tol=1e-12).values()), abs=1e-8)
    with pytest.warns(hgm.Note, match="reverse edges"):
        assert hgm.fit(arcs).edges == arcs.to_undirected().number_of_edges()
    assert hgm.read(arcs, directed=False, quiet=True) == hgm.read(arcs.to_undirected())
    assert hgm.read(nx.path_graph(3), directed=True).edge_count == 4
    # p1 reads a matrix with its directions, though nothing else says that it has any.
    assert hgm.ergm.fit(graph.to_scipy(), model="p1", pseudo_likelihood=True).edges == 400


def test_what_a_simple_graph_lacks_is_noted():
    multiple = nx.MultiGraph([(0, 1), (0, 1), (1, 1), (1, 2, {"weight": 3})])
    with pytest.warns(hgm.Note, match="1 loop, 1 repeat, 1 weight") as caught:
        assert hgm.read(multiple).edge_count == 2
    assert len(caught) == 1 and caught[0].filename == __file__
    stored = sp.csr_array(([2.0, 2.0, 0.0], ([0, 1, 2], [1, 0, 0])), shape=(3, 3))
    with pytest.warns(hgm.Note, match="2 weights"):
        assert hgm.read(stored).edges().tolist() == [[1, 0]]
    assert stored.nnz == 3
    with pytest.warns(hgm.Note, match="weight"):
        hgm.read(igraph.Graph([(0, 1)], edge_attrs={"weight": [2]}))


def test_data_frames():
    frame = pd.DataFrame({"year": [1, 2], "To": ["b", "c"], "From": ["a", "b"]})
    with pytest.warns(hgm.Note, match="set aside: the column 'year'"):
        arcs = hgm.read(frame, directed=True)
    assert arcs.to_pandas().values.tolist() == [["a", "b"], ["b", "c"]]
    read = functools.partial(hgm.read, quiet=True)
    assert read(frame, columns=["To", "From"]) == read(frame, columns="2,3")
    with pytest.raises(ValueError, match="must be two of"):
        read(frame, columns=["To", "From", "year"])
    assert read(pd.DataFrame([[7, 8, 1], [8, 9, 1], [9, 3, 1]]), columns=[0, 1]).edge_count == 3
    graph = read(frame, nodes=pd.DataFrame({"name": ["c", "a", "b", "d"], "age": [3, 1, 2, 4]}))
    assert graph.names == list("abcd") and graph.attributes == {"age": [1, 2, 3, 4]}
    assert hgm.read(nx.to_pandas_adjacency(graph.to_networkx())) == graph


def test_nothing_that_a_node_has_is_lost():
    theirs = nx.path_graph([7, 1, 2])
    nx.set_node_attributes(theirs, {7: "x", 1: "y", 2: "z"}, "name")
    assert nx.utils.graphs_equal(hgm.read(hgm.read(theirs).to_igraph()).to_networkx(), theirs)
    graph = hgm.sample("dcsbm", 50, k=2, mean_degree=5, mixing=0.1, alpha=2, seed=1)
    hgm.convert(graph, "g.graphml")
    drawn = {"theta": graph.theta.tolist(), "label": graph.labels.tolist()}
    assert hgm.read("g.graphml").attributes == drawn


@pytest.mark.parametrize(
    ("network", "error", "words"),
    [
        (3, TypeError, "a network must be"),
        ({0: [1]}, TypeError, "not dict"),
        (sp.csr_array((2, 3)), ValueError, "must be square"),
        (np.zeros((5, 7)), ValueError, r"\(m, 2\)"),
        (np.array([[0, 1], [1, 2.5], [2, 3]]), ValueError, "element 3 .* not a whole number"),
        ([("a", "b"), ("c",)], ValueError, "edge 1"),
        ([("a", "b"), ("c", None)], ValueError, "edge 1"),
        (pd.DataFrame({"a": [1, 2], "b": [2, None]}), ValueError, "row 1 lacks"),
        (pd.DataFrame({"a": [1], "b": [2], "c": [3]}), ValueError, "columns is missing"),
        (nx.Graph([(1, "1")]), ValueError, "a name of its own"),
    ],
)
def test_what_is_no_network_is_refused(network, error, words):
    with pytest.raises(error, match=words):
        hgm.read(network)
