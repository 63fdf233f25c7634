"""Each command gives in Python what it gives on the command line."""

import copy
import pickle
from pathlib import Path
from xml.etree import ElementTree

import hgm
import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hgm import _native

MODEL = dict(n=120, k=2, mean_degree=9, mixing=0.1, alpha=3, seed=1)
TERMS = "edges + gwesp(0.25, fixed=TRUE)"
# A call on the graph or its file, and the same as a command.
CALLS = [
    (
        lambda g: hgm.stats(g, diameter=True, labels="l.txt"),
        "stats g.tsv --diameter --labels l.txt",
    ),
    (lambda g: hgm.theory(50, alpha=1, beta=5, pmf=True), "theory -n 50 --alpha 1 --beta 5 --pmf"),
    (lambda g: hgm.fit(g, em=True, bayes=True, seed=1), "fit g.tsv --em --bayes --seed 1"),
    (lambda g: hgm.fit(g, latent="best"), "fit g.tsv --latent best"),
    (lambda g: hgm.fit(g, model="dcsbm", k=2, seed=1), "fit g.tsv --model dcsbm -k 2 --seed 1"),
    (lambda g: hgm.check(g, replicates=99, seed=1), "check g.tsv --replicates 99 --seed 1"),
    (lambda g: hgm.compare(g, "g.tsv"), "compare g.tsv g.tsv"),
    (
        lambda g: hgm.study([50, 99], alpha=2, beta=5, replicates=9, seed=1),
        "study -n 50,99 --alpha 2 --beta 5 --replicates 9 --seed 1",
    ),
    (
        lambda g: hgm.centrality(g, measure="pagerank", personalise=[1, 2], top=5),
        "centrality g.tsv --measure pagerank --personalise 1 --personalise 2 --top 5",
    ),
    (lambda g: hgm.communities(g, k=2, seed=1), "communities g.tsv -k 2 --seed 1"),
    (lambda g: hgm.communities(g, around=3), "communities g.tsv --around 3"),
    (lambda g: hgm.label(g, known={0: "a", 119: "b"}), "label g.tsv --known known.csv"),
    (lambda g: hgm.embed(g, dimensions=3), "embed g.tsv -d 3"),
    (
        lambda g: hgm.ergm.fit(g, TERMS, seed=1, goodness=True),
        f"ergm fit g.tsv --terms '{TERMS}' --seed 1 --goodness",
    ),
    (
        lambda g: hgm.ergm.sample(30, terms="edges", coefficients=-2, count=9, seed=1, keep=False),
        "ergm sample -n 30 --terms edges --coefficients -2 --count 9 --seed 1",
    ),
]


@pytest.fixture
def graph():
    Path("known.csv").write_text("node,label\n0,a\n119,b\n")
    return hgm.sample("dcsbm", **MODEL, output="g.tsv", labels_out="l.txt", keep=True)


def without(keys, json):
    return {key: value for key, value in json.items() if key not in keys}


@pytest.mark.parametrize(("call", "words"), CALLS, ids=[words for _, words in CALLS])
def test_results_and_figures_are_the_commands(cli, graph, call, words):
    expected = cli.json(f"{words} --plot plot.svg")
    for result in [call("g.tsv"), pickle.loads(pickle.dumps(call(graph)))]:
        assert without(["seconds"], result) == without(["seconds", "results"], expected)
        assert result.plot().svg == Path("plot.svg").read_text()
        page = result._repr_html_()
        assert "<table>" in page and "<img" in page
        for name, column in expected.get("results", {}).items():
            ours = [None if value != value else value for value in result.table[name].tolist()]
            assert ours == column or [None if v in (-1, None) else str(v) for v in ours] == column


def test_every_command_has_a_function():
    commands = set(_native.describe([])[2])
    assert commands <= set(hgm.__all__) and set(_native.describe(["ergm"])[2]) == {"fit", "sample"}


def test_the_other_commands(cli, graph):
    assert hgm.devices() == cli.json("devices")
    assert hgm.bench(n=2000, dense_nodes=1000).equal
    assert hgm.convert(graph, "a.mtx", no_header=True) == cli.json(
        "convert g.tsv b.mtx --no-header"
    )
    assert Path("a.mtx").read_bytes() == Path("b.mtx").read_bytes()
    cli.run("draw g.tsv -o a.svg --title Hi")
    hgm.draw(graph, title="Hi").plot().save("b.svg")
    assert Path("a.svg").read_text() == Path("b.svg").read_text()


def test_a_result_prints_as_the_command_does(cli, graph):
    fit = hgm.fit(graph)
    assert f"{fit}\n" == cli.run("fit g.tsv --theta-out theta.tsv").stdout
    assert fit.likelihood.alpha == fit["likelihood"]["alpha"] and "likelihood" in dir(fit)
    assert type(fit.to_dict()["likelihood"]) is dict
    written = pd.read_csv("theta.tsv", sep="\t", index_col="node")
    pd.testing.assert_frame_equal(fit.to_pandas(), written, check_dtype=False)
    with pytest.raises(AttributeError, match="likelihood"):
        _ = fit.likelyhood


def test_a_users_text_stays_text_in_a_notebook():
    star = nx.star_graph(["<script>", "a&b", "c"])
    page = hgm.centrality(star)._repr_html_()
    assert "<script>" not in page and "&lt;script&gt;" in page
    ElementTree.fromstring(hgm.draw(star).plot().svg)


def test_results_feed_other_commands(cli, graph):
    cli.run("fit g.tsv --model sbm --labels l.txt --save fit.json")
    fit = pickle.loads(pickle.dumps(hgm.fit(graph, model="sbm", labels=graph.labels)))
    assert hgm.sample(fit=fit, seed=2) == hgm.sample(fit="fit.json", seed=2)
    assert hgm.sample(like=graph, n=900, seed=2) == hgm.sample(like="g.tsv", n=900, seed=2)
    assert hgm.fit(degrees=graph.degrees(), node_count=120).likelihood == hgm.fit(graph).likelihood
    found = hgm.communities(graph, k=2, seed=1)
    assert hgm.stats(graph, labels=found).modularity == found.modularity
    with pytest.raises(ValueError, match="not a fit"):
        hgm.sample(fit=found)


def test_labels_in_every_form():
    club = nx.relabel_nodes(nx.Graph(nx.karate_club_graph().edges), lambda node: f"m, {node}")
    sides = {name: nx.karate_club_graph().nodes[int(name[3:])]["club"] for name in club}
    nx.set_node_attributes(club, sides, "club")
    expected = hgm.stats(club, attribute="club").groups
    shuffled = pd.Series(sides).sort_index()
    in_order = list(sides.values())
    for labels in [sides, shuffled, shuffled.to_frame("label"), in_order, pd.Series(in_order)]:
        assert hgm.stats(club, labels=labels).groups == expected
    assert hgm.stats(club, labels=[None, np.nan, *in_order[2:]]).unlabelled == 2
    with pytest.raises(ValueError, match="3 labels, but the graph has 34 nodes"):
        hgm.stats(club, labels=[1, 2, 3])


def test_labels_go_to_their_own_nodes():
    club = nx.karate_club_graph()
    unordered, sides = nx.Graph(list(club.edges)), dict(club.nodes(data="club"))
    groups = [{node for node in club if sides[node] == side} for side in ["Mr. Hi", "Officer"]]
    expected = nx.community.modularity(unordered, groups)
    assert list(unordered) != list(club)
    clustering = igraph.Clustering([int(node in groups[1]) for node in unordered])
    for labels in [pd.Series(sides), groups, clustering]:
        assert hgm.stats(unordered, labels=labels).modularity == pytest.approx(expected)
    for known in [{0: "NA", 33: "EU"}, [0, *[-1] * 32, 1]]:
        spread = hgm.label(hgm.read(club, quiet=True), known=known)
        assert [label.known for label in spread.labels] == [1, 1]
    with pytest.raises(ValueError, match='"99" is not one of the graph'):
        hgm.stats(unordered, labels={99: "a"})
    assert copy.deepcopy(spread) is spread


def test_an_ergm_is_fitted_and_sampled_with_names_and_attributes(cli):
    club = nx.relabel_nodes(nx.karate_club_graph(), lambda node: ("member", node))
    fit = hgm.ergm.fit(club, "edges + nodematch('club')", quiet=True)
    assert [term.name for term in fit.terms] == ["edges", "nodematch.club"]
    graphs = hgm.ergm.sample(fit=fit, like=club, count=3, seed=1, quiet=True)
    assert len(graphs) == 3 and graphs[0] != graphs[1] and graphs[2].names == list(club)
    assert [g.edge_count for g in graphs] == graphs[0].summary.terms[0]["values"]
    with pytest.raises(ValueError, match="--like or --nodes"):
        hgm.ergm.sample(fit=fit)
    ring = nx.cycle_graph(20)
    drawn = hgm.ergm.sample(20, terms="edges", coefficients=[30], allowed=ring)
    assert drawn == hgm.read(ring)
    cli.run(f"ergm sample -n 50 --terms '{TERMS}' --coefficients -3,0.5 --seed 1 -o g.tsv")
    assert hgm.ergm.sample(50, terms=TERMS, coefficients=[-3, 0.5], seed=1) == hgm.read("g.tsv")
