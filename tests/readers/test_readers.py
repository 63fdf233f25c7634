"""Opens what hgm writes in its real readers, and reads what real writers wrote."""

import subprocess
from pathlib import Path

import duckdb
import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
import scipy.io
import scipy.sparse as sp
from conftest import Command

SAMPLE = "sample -n 300 --alpha 1 --mean-degree 4 --seed 1"
WEIGHTS = "--edge-weights uniform:1,255"


hgm = Command().json


def of_matrix(matrix):
    assert matrix.shape == (300, 300) and (matrix != matrix.T).nnz == 0
    return np.column_stack(sp.find(sp.tril(matrix)))


def of_networkx(graph):
    assert len(graph) == 300 and not graph.is_directed()
    return [(int(a), int(b), w) for a, b, w in graph.edges(data="weight", default=1)]


def of_igraph(graph):
    assert graph.vcount() == 300 and not graph.is_directed()
    return [(*edge.tuple, edge.attributes().get("weight", 1)) for edge in graph.es]


def of_parquet(name):
    table = pq.read_table(name)
    assert str(table.schema.field("source").type) == "int32"
    return table.to_pandas().to_numpy()


def of_npy(name):
    array = np.load(name)
    assert array.dtype.kind == "i"
    return array


def of_npz(name):
    matrix = sp.load_npz(name)
    matrix.check_format(full_check=True)
    assert matrix.format == "csr" and matrix.has_canonical_format
    return of_matrix(matrix)


def of_metis(name):
    checked = subprocess.run(["graphchk", name], capture_output=True, text=True)
    assert "The format of the graph is correct" in checked.stdout
    subprocess.run(["gpmetis", name, "2"], check=True, capture_output=True)
    assert len(Path(f"{name}.part.2").read_text().split()) == 300
    hgm(f"convert {name} back.el")
    return np.loadtxt("back.el")


def of_duckdb(name):
    return duckdb.sql(f"FROM '{name}'").fetchall()


READERS = [
    ("g.tsv", lambda name: nx.read_edgelist(name, nodetype=int, data=False).edges),
    ("g.tsv.gz", np.loadtxt),
    ("g.csv", lambda name: pd.read_csv(name).to_numpy()),
    ("g.csv.zst", of_duckdb),
    ("g.el", np.loadtxt),
    ("g.mtx", lambda name: of_matrix(scipy.io.mmread(name).tocsr())),
    ("g.mtx.gz", lambda name: of_matrix(scipy.io.mmread(name).tocsr())),
    ("g.graph", of_metis),
    ("g.graphml", lambda name: of_networkx(nx.read_graphml(name))),
    ("g.graphml", lambda name: of_igraph(igraph.Graph.Read_GraphML(name))),
    ("g.gml", lambda name: of_networkx(nx.read_gml(name))),
    ("g.gml", lambda name: of_igraph(igraph.Graph.Read_GML(name))),
    ("g.npy", of_npy),
    ("g.npz", of_npz),
    ("g.parquet", of_parquet),
    ("g.parquet", of_duckdb),
]


def normal(rows, width):
    ints = [[int(cell) for cell in row] for row in rows]
    return sorted((max(row[:2]), min(row[:2]), *row[2:width]) for row in ints)


@pytest.mark.parametrize("weights", ["", WEIGHTS])
@pytest.mark.parametrize(("name", "reader"), READERS)
def test_a_real_reader_finds_the_graph(name, reader, weights):
    hgm(f"{SAMPLE} {weights} -o expected.el")
    hgm(f"{SAMPLE} {weights} -o {name}")
    width = 3 if weights and name not in ("g.tsv", "g.graph") else 2
    assert normal(reader(name), width) == normal(np.loadtxt("expected.el"), width)


def test_igraph_and_numpy_read_the_bare_formats():
    hgm(f"{SAMPLE} -o g.el --nodes-out g.v")
    hgm(f"{SAMPLE} -o g.bin --both-directions")
    edges = igraph.Graph.Read_Edgelist("g.el", directed=False).get_edgelist()
    both = np.fromfile("g.bin", "<u4").reshape(-1, 2)
    assert normal(edges, 2) == normal(both[::2], 2) and (both[::2] == both[1::2, ::-1]).all()
    assert Path("g.v").read_text().split() == [str(node) for node in range(300)]


def test_names_and_attributes_reach_their_readers():
    graph = nx.DiGraph([('Zoë "Z" <z>', "a&b"), ("a&b", "c, d")])
    graph.add_node("alone", size=1e-7, zip="007", age=3)
    nx.write_graphml(graph, "in.graphml")
    for name, reader in [("g.graphml", nx.read_graphml), ("g.gml", nx.read_gml)]:
        hgm(f"convert in.graphml {name} --directed")
        back = reader(name)
        assert dict(back.nodes(data=True)) == dict(graph.nodes(data=True))
        assert set(back.edges) == set(graph.edges)
    for name, reader in [("g.csv", pd.read_csv), ("g.parquet", pd.read_parquet)]:
        hgm(f"convert in.graphml {name} --directed")
        assert set(reader(name).itertuples(index=False, name=None)) == set(graph.edges)


def edge_table(graph):
    return nx.to_pandas_edgelist(graph)


def sparse(graph, layout):
    return nx.to_scipy_sparse_array(graph, format=layout)


WRITERS = [
    ("g.txt", nx.write_edgelist),
    ("g.txt.gz", nx.write_weighted_edgelist),
    ("g.gml", nx.write_gml),
    ("g.graphml", nx.write_graphml),
    ("g.net", nx.write_pajek),
    ("g.gml", lambda g, name: igraph.Graph.from_networkx(g).write_gml(name)),
    ("g.xml", lambda g, name: igraph.Graph.from_networkx(g).write_graphml(name)),
    ("g.net", lambda g, name: igraph.Graph.from_networkx(g).write_pajek(name)),
    ("g.ncol", lambda g, name: igraph.Graph.from_networkx(g).write_ncol(name, None, None)),
    ("g.csv", lambda g, name: edge_table(g).to_csv(name)),
    ("g.csv", lambda g, name: edge_table(g).to_csv(name, sep=";", encoding="utf-16")),
    ("g.parquet", lambda g, name: edge_table(g).iloc[::-1, ::-1].to_parquet(name)),
    ("g.parquet", lambda g, name: edge_table(g).to_parquet(name, compression="zstd")),
    ("g.csv", lambda g, name: nx.to_pandas_adjacency(g).to_csv(name)),
    ("g.csv", lambda g, name: nx.to_pandas_adjacency(g).to_csv(name, index=False)),
    ("g.txt", lambda g, name: np.savetxt(name, nx.to_numpy_array(g))),
    ("g.npy", lambda g, name: np.save(name, nx.to_numpy_array(g))),
    ("g.npy", lambda g, name: np.save(name, np.column_stack(sp.find(sparse(g, "coo"))[:2]).T)),
    ("g.mtx", lambda g, name: scipy.io.mmwrite(name, sparse(g, "coo"))),
    ("g.mtx", lambda g, name: scipy.io.mmwrite(name, nx.to_numpy_array(g))),
    ("g.npz", lambda g, name: sp.save_npz(name, sparse(g, "csr"))),
    ("g.npz", lambda g, name: sp.save_npz(name, sparse(g, "csc"))),
    ("g.npz", lambda g, name: sp.save_npz(name, sparse(g, "coo"))),
]


@pytest.mark.parametrize(
    "graph", [nx.karate_club_graph(), nx.les_miserables_graph(), nx.florentine_families_graph()]
)
@pytest.mark.parametrize(("name", "writer"), WRITERS)
def test_hgm_reads_what_a_real_writer_wrote(name, writer, graph):
    writer(graph, name)
    stats = hgm(f"stats {name}")
    assert (stats["nodes"], stats["edges"]) == (len(graph), graph.number_of_edges())
    assert stats["transitivity"] == pytest.approx(nx.transitivity(graph))
