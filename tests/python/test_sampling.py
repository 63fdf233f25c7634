"""One seed gives the same graph in Python as on the command line."""

import os
import pickle
from pathlib import Path

import hgm
import numpy as np
import pytest
from hgm import _native

P = [[0.1, 0.01], [0.01, 0.1]]
SPELLED = "'0.1,0.01;0.01,0.1'"
WEIGHTS = np.random.default_rng(1).gamma(2, 4, 400)
DEGREES = np.tile([1, 2, 3, 6], 100)
WIDE = np.full((20, 20), 0.01) + 0.2 * np.eye(20)
MODELS = [
    (None, dict(n=5000, alpha=2, mean_degree=16), "-n 5000 --alpha 2 --mean-degree 16"),
    (None, dict(n=1e2, alpha=np.float32(2), beta=5), "-n 100 --alpha 2 --beta 5"),
    (None, dict(n=900, latent="gamma:2,0.05"), "-n 900 --latent gamma:2,0.05"),
    (None, dict(theta=WEIGHTS / 50), "--theta theta.txt"),
    (None, dict(like="ring.tsv", n=2000), "--like ring.tsv -n 2000"),
    ("er", dict(n=300, p=0.1), "-n 300 -p 0.1"),
    ("chung_lu", dict(weights=WEIGHTS), "--weights weights.txt"),
    ("sbm", dict(sizes=[90, 60], probabilities=P), f"--sizes 90,60 --probabilities {SPELLED}"),
    ("sbm", dict(n=400, k=20, probabilities=WIDE), "-n 400 -k 20 --probabilities wide.txt"),
    (
        "dcsbm",
        dict(n=400, blocks=2, mean_degree=9, mixing=0.2, latent=["gamma:2,1", "beta:2,2"]),
        "-n 400 -k 2 --mean-degree 9 --mixing 0.2 --latent 'gamma:2,1;beta:2,2'",
    ),
    (
        "rsbm",
        dict(n=400, k=2, mean_degree=9, mixing=0.2, inside=WEIGHTS, outside="beta:1,5"),
        "-n 400 -k 2 --mean-degree 9 --mixing 0.2 --inside weights.txt --outside beta:1,5",
    ),
    (
        "additive",
        dict(sizes=(50, 50), within=0.1, between=0, alpha=2, beta=9),
        "--sizes 50,50 --within 0.1 --between 0 --alpha 2 --beta 9",
    ),
    ("graphon", dict(n=300, steps=P, widths=[1, 4]), f"-n 300 --steps {SPELLED} --widths 1,4"),
    ("latent-space", dict(n=300, intercept=-1, spread=5), "-n 300 --intercept -1 --spread 5"),
    (
        "mmsbm",
        dict(n=99, probabilities=P, alpha=0.1),
        f"-n 99 --probabilities {SPELLED} --alpha .1",
    ),
    ("mag", dict(n=300, attributes=1, affinity=P), f"-n 300 --attributes 1 --affinity {SPELLED}"),
    ("fitness", dict(n=300, mean_degree=8), "-n 300 --mean-degree 8"),
    ("ba", dict(n=3000, m=3), "-n 3000 -m 3"),
    ("bb", dict(n=300, edges_per_node=3), "-n 300 -m 3"),
    ("ws", dict(n=300, k=4, p=0.1), "-n 300 -k 4 -p 0.1"),
    ("ravasz-barabasi", dict(generations=3), "--generations 3"),
    ("noh", dict(replication=3, generations=4), "--replication 3 --generations 4"),
    ("configuration", dict(degrees=DEGREES), "--degrees degrees.txt"),
]
SMALL = dict(n=3000, alpha=2, mean_degree=16, seed=1)


def pairs(path):
    return np.fromfile(path, "<u4").reshape(-1, 2)


@pytest.mark.parametrize(("model", "options", "words"), MODELS)
def test_a_seed_gives_the_commands_graph(cli, model, options, words):
    files = {"theta": WEIGHTS / 50, "weights": WEIGHTS, "degrees": DEGREES, "wide": WIDE}
    for name, values in files.items():
        np.savetxt(f"{name}.txt", values, fmt="%.17g")
    cli.run("sample ba -n 200 -m 3 --seed 1 -o ring.tsv")
    graph = hgm.sample(model, seed=7, **options)
    outputs = "--theta-out t.txt " * (graph.theta is not None)
    outputs += "--labels-out l.txt" * (graph.labels is not None)
    name = (model or "").replace("_", "-")
    summary = cli.json(f"sample {name} {words} --seed 7 -o g.bin {outputs}")
    assert graph.edge_count == summary["edges"] > 0 and graph.node_count == summary["nodes"]
    assert np.array_equal(graph.edges(), pairs("g.bin"))
    assert graph.theta is None or np.array_equal(graph.theta, np.loadtxt("t.txt"))
    assert graph.labels is None or np.array_equal(graph.labels, np.loadtxt("l.txt"))
    assert graph.summary.expected_edges == summary["expected_edges"]
    assert pickle.loads(pickle.dumps(graph)) == graph


def test_those_cases_have_every_model():
    models = {(model or "").replace("_", "-") for model, _, _ in MODELS}
    assert models == {"", *_native.describe(["sample"])[2]}


def test_backends_and_threads_agree():
    graph = hgm.sample(**SMALL, backend="cpu")
    assert hgm.sample(**SMALL, threads=3) == hgm.sample(**SMALL, threads=1) == graph
    assert hgm.sample(**SMALL, threads=3).summary.device.startswith("3 threads")
    assert hgm.sample(**SMALL | {"seed": 2}) != graph
    if not hgm.devices().adapters and "HGM_REQUIRE_GPU" not in os.environ:
        pytest.skip("there is no GPU adapter")
    on_gpu = hgm.sample(**SMALL, backend="gpu")
    assert on_gpu == graph and on_gpu.summary.backend == "gpu"


def test_a_loop_over_seeds_gives_the_commands_graphs(cli):
    seeds = [1, 2, 2**64 - 1, "1e3", 1]
    graphs = [hgm.sample(100, alpha=2, beta=5, seed=seed) for seed in seeds]
    for seed, graph in zip(seeds, graphs, strict=True):
        summary = cli.json(f"sample -n 100 --alpha 2 --beta 5 --seed {seed} -o g.bin")
        assert (
            np.array_equal(graph.edges(), pairs("g.bin")) and graph.summary.seed == summary["seed"]
        )
    assert len({hgm.sample(100, alpha=2, beta=5).summary.seed for _ in range(3)}) == 3
    with pytest.raises(ValueError, match="--seed"):
        [hgm.sample(100, alpha=2, beta=5, seed=seed) for seed in [1, -1]]


def test_a_drawn_seed_is_reported():
    graph = hgm.sample("ba", 100, m=2)
    assert hgm.sample("ba", 100, m=2, seed=graph.summary.seed) == graph


def test_files_are_the_commands_byte_for_byte(cli):
    words = f"sample sbm --sizes 90,60 --probabilities {SPELLED} --seed 1"
    cli.run(f"{words} -o a.tsv --edge-weights uniform:1,9 --degrees-out a.txt")
    options = dict(sizes=[90, 60], probabilities=P, seed=1, edge_weights="uniform:1,9")
    summary = hgm.sample("sbm", **options, output=Path("b.tsv"), degrees_out="b.txt")
    graph = hgm.sample("sbm", **options, o="c.tsv", degrees_out="c.txt", keep=True)
    for name in "bc":
        for extension in ["tsv", "txt"]:
            assert Path(f"{name}.{extension}").read_bytes() == Path(f"a.{extension}").read_bytes()
    assert summary.edges == graph.edge_count == graph.degrees().sum() / 2


def test_a_summary_needs_no_graph(cli):
    assert hgm.sample(**SMALL, keep=False).edges == hgm.sample(**SMALL).edge_count
    forecast = hgm.sample(1e9, alpha=2, mean_degree=16, dry_run=True)
    assert forecast == cli.json("sample -n 1e9 --alpha 2 --mean-degree 16 --dry-run")


@pytest.mark.parametrize("batch_size", [1, 999, 10**9])
def test_batches_are_the_graph_in_order(batch_size):
    batches = hgm.sample_batches(**SMALL, batch_size=batch_size)
    arrays = list(batches)
    assert all(len(array) == batch_size for array in arrays[:-1])
    assert np.array_equal(np.concatenate(arrays), hgm.sample(**SMALL).edges())
    assert batches.summary.edges == sum(map(len, arrays)) and arrays[0].dtype == np.int64


def test_batches_of_a_graph_that_fits_in_no_memory_can_be_left():
    options = dict(alpha=2, beta=5, seed=1, backend="cpu")
    batches = hgm.sample_batches(3e6, **options, batch_size=5000)
    first = next(batches)
    # Other work goes on while the batches wait, and the graph's start is a smaller graph.
    assert np.array_equal(first, hgm.sample(2000, **options).edges()[:5000])
    del batches
    assert list(hgm.sample_batches("er", 9, p=0)) == []
    with pytest.raises(ValueError, match="--alpha is -1"):
        next(hgm.sample_batches(10, alpha=-1, beta=1))


@pytest.mark.parametrize("density", [{"mean_degree": 16}, {"beta": 5}])
def test_shards_in_memory_join(density):
    options = dict(n=3000, alpha=2, seed=1) | density
    parts = [hgm.sample(**options, shard=(index, 3)).edges() for index in range(3)]
    assert np.array_equal(np.concatenate(parts), hgm.sample(**options).edges())


def test_graphs_with_no_nodes_or_edges():
    for nodes in [0, 1, 5]:
        graph = hgm.sample("er", nodes, p=0)
        assert graph.edges().shape == (0, 2) and graph.to_scipy().shape == (nodes, nodes)
        assert len(graph.to_networkx()) == graph.to_igraph().vcount() == nodes
        assert graph.to_edge_index().shape == (2, 0) and graph.to_pandas().empty
        assert pickle.loads(pickle.dumps(graph)) == graph
